//! `count --shard` and `merge`.

use std::fs;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{answer, assert_refused, run};

const SAMPLE: &str = include_str!("../stored/queens-8.shards.jsonl");

const CYCLE: &str = "p edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n";

fn shards(job: &str, input: &str, of: usize) -> Vec<String> {
    let shard = |index| answer(&format!("count {job} --shard {index}/{of}"), input);
    (1..=of).map(shard).collect()
}

/// A record that is changed, with the checksum that the manual gives.
pub(super) fn resealed(record: &str, change: impl FnOnce(&mut Value)) -> String {
    let mut record: Value = record.parse().unwrap();
    change(&mut record);
    record["checksum"] = "".into();
    record["checksum"] = format!("{:x}", Sha256::digest(record.to_string())).into();
    record.to_string()
}

fn fingerprint(job: &str, input: &str) -> Value {
    shards(job, input, 1)[0].parse::<Value>().unwrap()["fingerprint"].take()
}

#[test]
fn shards_add_up() {
    for (job, input, total) in [
        ("queens 1", "", 1),
        ("queens 3", "", 0),
        ("queens 10", "", 724),
        ("queens 9 --kernel general", "", 352),
        ("queens 9 --no-symmetry --var-order random", "", 352),
        ("queens 10 --up-to-symmetry", "", 92),
        ("sudoku 4", "", 288),
        ("magic-square 3", "", 8),
        ("cryptarithm SEND+MORE=MONEY", "", 1),
        ("coloring --colors 4", CYCLE, 240),
    ] {
        for of in [1, 5] {
            let merged = answer("merge", &shards(job, input, of).concat());
            assert_eq!(merged, format!("{total}\n"), "{job} in {of}");
        }
    }
}

#[test]
fn a_model_is_cut_on_its_outputs_and_known_by_its_tokens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.fzn");
    let job = path.to_str().unwrap();
    let model = "var -9..90: x :: output_var; var 0..9: y :: output_var; var 0..9: z;\n\
        constraint int_lin_le([1, 2, -1], [x, y, z], 20);\n\
        solve :: int_search([z], input_order, indomain_min, complete) satisfy;\n";
    fs::write(&path, model).unwrap();
    let all = shards(job, "", 4);
    assert!(all.iter().all(|shard| !shard.contains("\"tally\":[]")));
    let total: i32 = (0..=9).map(|y| 39 - 2 * y).sum();
    assert_eq!(answer("merge", &all.concat()), format!("{total}\n"));

    let own = fingerprint(job, "");
    assert_eq!(&own.as_str().unwrap()[..16], "84996602267834e6");
    fs::write(&path, model.replace('\n', " % note\r\n").replace(", ", ",")).unwrap();
    assert_eq!(fingerprint(job, ""), own);
    fs::write(&path, model.replace("2, -1]", "2, -2]")).unwrap();
    assert_ne!(fingerprint(job, ""), own);
}

#[test]
fn parts_name_a_models_outputs_by_position_and_as_they_are_shown() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.fzn");
    let model = "var 0..1: hidden; var 0..1: x; var int: y; var 0..1: z;\n\
        array [1..2] of var int: shown :: output_array([1..2]) = [7, y];\n\
        constraint int_lin_eq([1, 1], [x, y], 100); constraint int_lin_le([1, 1, 1], [hidden, x, z], 2);\n\
        solve :: int_search([hidden, z], input_order, indomain_min, complete) satisfy;\n";
    fs::write(&path, model).unwrap();
    let parts = |shard: &String| shard.parse::<Value>().unwrap()["shard"]["parts"].to_string();
    let all = shards(path.to_str().unwrap(), "", 2);
    let mut parts: Vec<_> = all.iter().map(parts).collect();
    parts.sort();
    assert_eq!(parts, [r#"[[0,[[1,"eq",100]]]]"#, r#"[[0,[[1,"ne",100]]]]"#]);
    assert_eq!(answer("merge", &all.concat()), "2\n");
}

#[test]
fn fingerprints_tell_instances_apart() {
    let graph = |text: &str| fingerprint("coloring --colors 3", text);
    assert_eq!(graph(CYCLE), graph(&CYCLE.replace("5 1\n", "1 5\r\n")));
    assert_ne!(graph(CYCLE), graph(&CYCLE.replace("5 1", "5 2")));
    let sum = |text: &str| fingerprint("cryptarithm", text);
    assert_eq!(sum("AB+BA=CC"), sum("ab + ba = cc"));
    assert_ne!(sum("AB+BA=CC"), sum("AB+AB=CC"));
    let picture = |columns| {
        fingerprint("nonogram", &format!("width 2\nheight 2\nrows\n2\n1\ncolumns\n{columns}\n"))
    };
    assert_ne!(picture("2\n1"), picture("1\n2"));
    let board = |row| fingerprint("queens", &format!("{row}\n....\n....\n....\n"));
    assert_ne!(board("Q..."), board(".Q.."));
}

/// If this fails, what a problem's model states has changed, and the checkpoints that users hold need a migration.
#[test]
fn the_fingerprints_of_puzzles_are_the_same_in_every_version() {
    for (job, input, start) in [
        ("sudoku", "12..\n....\n....\n...1\n", "fceafa87c6f49f92"),
        ("nonogram", "width 2\nheight 2\nrows\n2\n1\ncolumns\n2\n1\n", "0242942c417b8266"),
        ("coloring --colors 3", "p edge 3 2\ne 1 2\ne 2 3\n", "ef616b9cc5da842e"),
        ("cryptarithm", "AB + BA = CC", "648058be9ba4be94"),
        ("magic-square", "3", "b55d6704770d821d"),
    ] {
        assert_eq!(&fingerprint(job, input).as_str().unwrap()[..16], start, "{job}");
    }
}

#[test]
fn threads_and_kernels_do_not_change_a_shard() {
    let shard = |options| answer(&format!("count queens 11 --shard 2/3 {options}"), "");
    assert_eq!(shard("--threads 1"), shard("--threads 3"));
    assert_eq!(shard("--threads 1"), shard("--kernel general"));
}

#[test]
fn stored_shards_merge_however_they_are_saved() {
    assert_eq!(answer("merge", SAMPLE), "92\n");
    let resaved = SAMPLE.lines().rev().map(|line| {
        let mut value: Value = line.parse().unwrap();
        value.sort_all_objects();
        format!("\u{feff}{value:#}").replace('\n', "\r\n")
    });
    assert_eq!(answer("merge -", &resaved.collect::<String>()), "92\n");
}

#[test]
fn stored_shards_of_version_2_merge() {
    assert_eq!(answer("merge", include_str!("../stored/queens-16.shards.jsonl")), "14772512\n");
    // The ways to colour a path of 100 vertices with 4 colours.
    let total = num_bigint::BigUint::from(3_u8).pow(99) * 4_u8;
    assert_eq!(answer("merge", include_str!("../stored/path.shards.jsonl")), format!("{total}\n"));
}

#[test]
fn stored_shards_of_version_3_merge() {
    assert_eq!(answer("merge", include_str!("../stored/queens-9-v3.shards.jsonl")), "352\n");
}

#[test]
fn merge_names_what_is_wrong() {
    let [a, b, c] = SAMPLE.lines().collect::<Vec<_>>()[..] else { panic!("three shards") };
    let refused = |lines: &[&str], cause| assert_refused("merge", &lines.join("\n"), cause);
    refused(&[a, c], "missing shard(s) 2 of 3");
    refused(&[a, b, c, b], "<stdin>:4: shard 2/3 is repeated: it is also at <stdin>:2");
    refused(&[a, b, &c[..99]], "<stdin>:3: it is damaged");
    refused(&[a, &b.replace("\"tally\":[[\"", "\"tally\":[[\"1"), c], "<stdin>:2: it is damaged");
    refused(&[&a.replace("\"version\":1", "\"version\":4"), b, c], "newer ferz");
    refused(&["92"], "not a ferz-shard");
    refused(&[], "empty");
    for job in [
        "9 --shard 1/3",
        "8 --shard 1/4",
        "8 --shard 1/3 --no-symmetry",
        "8 --shard 1/3 --up-to-symmetry",
    ] {
        let other = answer(&format!("count queens {job}"), "");
        refused(&[other.trim(), b, c], "<stdin>:1: shard 1/");
    }
    let short = resealed(a, |it| drop(it["shard"]["parts"].as_array_mut().unwrap().pop()));
    refused(&[&short, b, c], "not the plan");
    refused(&[&resealed(a, |it| it["shard"]["index"] = 0.into())], "out of range");
    refused(&[&resealed(a, |it| it["tally"][0][0] = "0".into())], "out of range");
    assert_refused("merge absent.json", "", "absent.json: cannot read it");
}

#[test]
fn a_stopped_shard_prints_nothing() {
    let run = run("count queens 24 --shard 1/2 --time-limit 100ms", "");
    assert_eq!((run.status, &*run.out), (3, ""));
}

#[test]
fn bad_requests_are_refused() {
    for shard in ["0/3", "4/3", "3", "1/10001", "a/b"] {
        assert_refused(&format!("count queens 8 --shard {shard}"), "", "I from 1 to N");
    }
    assert_refused("count queens --shard 1/2", "8\n9\n", "one instance");
}
