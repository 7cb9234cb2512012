//! `count --checkpoint`.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::shards::resealed;
use super::{answer, assert_refused, command, run};

const SAMPLE: &str = include_str!("../stored/queens-14.checkpoint.json");

struct Saved {
    folder: TempDir,
    path: PathBuf,
}

impl Saved {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("count.json");
        Self { folder, path }
    }

    fn count(&self, job: &str) -> String {
        format!("count {job} --checkpoint {}", self.path.display())
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap_or_default()
    }

    fn is_midway(&self) -> bool {
        let record = self.text().parse::<Value>();
        record.is_ok_and(|it| it["tally"] != json!([]) && it["unfinished"] != json!([]))
    }
}

#[test]
fn a_count_that_is_killed_again_and_again_gets_the_right_total() {
    let saved = Saved::new();
    let start = |options: &str| {
        let mut command = command(&saved.count(&format!("queens 16 {options}")));
        command.stdout(Stdio::null()).spawn().unwrap()
    };
    // The general kernel is slow enough to be caught between saves on any machine.
    for (threads, awaits_save, delay) in
        [(1, false, 0), (2, false, 20), (1, true, 0), (3, true, 150)]
    {
        let before = saved.text();
        let mut child = start(&format!("--kernel general --threads {threads}"));
        while awaits_save && (saved.text() == before || !saved.is_midway()) {
            assert!(child.try_wait().unwrap().is_none());
            thread::sleep(Duration::from_millis(5));
        }
        thread::sleep(Duration::from_millis(delay));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert!(saved.is_midway());
    assert_eq!(answer(&saved.count("queens 16"), ""), "14772512\n");
    let again = run(&saved.count("queens 16 --stats"), "");
    assert!(again.out == "14772512\n" && again.err.contains("nodes: 1\n"));
}

#[test]
fn orderly_stops_lose_nothing_and_count_nothing_twice() {
    for (job, total) in [("queens 13", "73712\n"), ("queens 13 --up-to-symmetry", "9233\n")] {
        let shard = |index| {
            let saved = Saved::new();
            let count = saved.count(&format!("{job} --shard {index}/2"));
            for threads in 1..=3 {
                let options = format!("--kernel general --time-limit 30ms --threads {threads}");
                assert!([0, 3].contains(&run(&format!("{count} {options}"), "").status));
            }
            answer(&count, "")
        };
        assert_eq!(answer("merge", &(shard(1) + &shard(2))), total);
    }
}

#[test]
fn two_runs_on_one_file_leave_it_whole() {
    let saved = Saved::new();
    let count = saved.count("queens 15");
    thread::scope(|scope| {
        for run in [(); 2].map(|()| scope.spawn(|| run(&count, ""))) {
            let run = run.join().unwrap();
            assert!(run.out == "2279184\n" || run.err.contains("another run"));
        }
    });
    assert_eq!(answer(&count, ""), "2279184\n");
}

#[test]
fn the_stored_sample_resumes_under_other_options() {
    let saved = Saved::new();
    for options in ["", "--no-symmetry --threads 3"] {
        fs::write(&saved.path, format!("\u{feff}{}", SAMPLE.replace(',', ",\r\n"))).unwrap();
        assert!(SAMPLE.contains("\"tally\":[[\""));
        assert_eq!(answer(&saved.count(&format!("queens 14 {options}")), ""), "365596\n");
    }
}

#[test]
fn the_stored_sample_of_version_2_resumes_with_a_join_or_without() {
    let (saved, sample) = (Saved::new(), include_str!("../stored/queens-16.checkpoint.json"));
    for options in ["", "--memory 0"] {
        fs::write(&saved.path, sample).unwrap();
        assert!(saved.is_midway() && sample.contains("\"weight\":8"));
        assert_eq!(answer(&saved.count(&format!("queens 16 {options}")), ""), "14772512\n");
    }
}

#[test]
fn the_stored_sample_of_version_3_resumes() {
    let saved = Saved::new();
    fs::write(&saved.path, include_str!("../stored/queens-13-v3.checkpoint.json")).unwrap();
    assert!(saved.is_midway());
    assert_eq!(answer(&saved.count("queens 13"), ""), "73712\n");
}

#[test]
fn a_wrong_file_is_refused_and_left_alone() {
    let saved = Saved::new();
    let refused = |job, text: &str, cause| {
        fs::write(&saved.path, text).unwrap();
        assert_refused(&saved.count(job), "", cause);
        assert_eq!(saved.text(), text);
    };
    for job in ["queens 13", "queens 14 --up-to-symmetry", "queens 14 --shard 1/2"] {
        refused(job, SAMPLE, "another count");
    }
    for text in ["", &SAMPLE[..200], &SAMPLE.repeat(2), &SAMPLE.replacen("eq", "ne", 1)] {
        refused("queens 14", text, "damaged");
    }
    refused("queens 14", "{}", "not a ferz-checkpoint");
    refused("queens 14", &SAMPLE.replace("\"version\":1", "\"version\":4"), "newer ferz");
    for part in [json!([99, []]), json!([0, [[14, "eq", 0]]]), json!([0, [[0, "le", i64::MIN]]])] {
        refused("queens 14", &resealed(SAMPLE, |it| it["unfinished"][0] = part), "range");
    }
    let orbit = resealed(SAMPLE, |it| it["branches"][0]["orbit"][0][0] = 99.into());
    refused("queens 14", &orbit, "range");
}

#[test]
fn an_unwritable_path_is_refused_before_searching() {
    let saved = Saved::new();
    let count = format!("count queens 27 --checkpoint {}", saved.folder.path().display());
    assert_refused(&count, "", "not a regular file");
    assert_refused(&format!("{count}/absent/count.json"), "", "cannot write");
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_last_file_whole() {
    let saved = Saved::new();
    fs::write(&saved.path, SAMPLE).unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_ferz")]);
    shell.args(saved.count("queens 14").split_whitespace());
    let run = super::Run::from(shell.output().unwrap());
    assert!(run.status == 2 && run.err.contains("cannot save"), "{}", run.err);
    assert_eq!(saved.text(), SAMPLE);
    assert_eq!(fs::read_dir(saved.folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let saved = Saved::new();
    let inner = saved.folder.path().join("inner");
    let (link, target) = (inner.join("link.json"), inner.join("target.json"));
    fs::create_dir(&inner).unwrap();
    symlink("inner/link.json", &saved.path).unwrap();
    symlink("target.json", &link).unwrap();
    assert_eq!(answer(&saved.count("queens 8"), ""), "92\n");
    assert!(saved.path.is_symlink() && link.is_symlink() && target.is_file());

    for mode in [0o600, 0o666] {
        fs::write(&target, SAMPLE).unwrap();
        fs::set_permissions(&target, PermissionsExt::from_mode(mode)).unwrap();
        assert_eq!(answer(&saved.count("queens 14"), ""), "365596\n");
        assert!(saved.path.is_symlink() && saved.text() != SAMPLE);
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}
