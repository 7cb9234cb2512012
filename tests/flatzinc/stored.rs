//! Checkpoints and shards of `.mzn` models.

use std::fs;

use serde_json::Value;

use crate::{FERZ, Folder, Run};

pub(crate) const TOUR: &str = "tour.mzn tour.dzn -D most=5";
/// The number of its solutions, by brute force.
pub(crate) const TOURS: &str = "70992\n";

const MODEL: &str = include_str!("../stored/tour.mzn");
const LOADS: &str = include_str!("../stored/tour-loads.mzn");
const WHOLE: &str = include_str!("../stored/tour-v3.checkpoint.json");
const FIRST_SHARD: &str = include_str!("../stored/tour-v3-shard-1.checkpoint.json");
const SECOND_SHARD: &str = include_str!("../stored/tour-v3-shard-2.json");

pub(crate) fn tour_folder() -> Folder {
    let data = include_str!("../stored/tour.dzn");
    Folder::with(&[("tour.mzn", MODEL), ("tour-loads.mzn", LOADS), ("tour.dzn", data)])
}

/// Runs ferz with no `minizinc` but one that the folder may have.
fn run_without_minizinc(folder: &Folder, arguments: &str) -> Run {
    let mut command = folder.command(FERZ, arguments);
    command.env("PATH", folder.path(""));
    folder.finish(command, "")
}

fn merge(folder: &Folder, shards: &str) -> Run {
    folder.finish(folder.command(FERZ, "merge"), shards)
}

/// The samples keep the FlatZinc of MiniZinc 2.6.4 and of the library of their day.
#[cfg(unix)]
#[test]
fn the_samples_resume_under_a_minizinc_that_cannot_flatten_the_model() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tour_folder();
    let script = r#"#!/bin/sh
        case "$*" in *--config-dirs) echo '{"mznStdlibDir": "elsewhere"}';; *) exit 1;; esac"#;
    folder.write("minizinc", script);
    fs::set_permissions(folder.path("minizinc"), PermissionsExt::from_mode(0o755)).unwrap();
    folder.write("whole.json", WHOLE);
    folder.write("shard.json", FIRST_SHARD);
    let count = |options: &str| run_without_minizinc(&folder, &format!("count {TOUR} {options}"));
    assert_eq!(count("--checkpoint new.json").status, 2);
    // The second round opens what the first saved.
    for _ in 0..2 {
        assert_eq!(count("--checkpoint whole.json").answer(), TOURS);
        let first = count("--shard 1/2 --checkpoint shard.json").answer();
        assert_eq!(merge(&folder, &(first + SECOND_SHARD)).answer(), TOURS);
    }
}

#[test]
fn comments_layout_and_which_file_holds_what_do_not_matter() {
    let model = MODEL.replace("include \"tour-loads.mzn\";", "most\t=5 /* by road */;");
    let model = model.replace(" <= ", "<=").replace(";\n", " ; % ; \"\r\n\r\n");
    let folder = Folder::with(&[("a.mzn", LOADS), ("b.mzn", &model), ("whole.json", WHOLE)]);
    let run = run_without_minizinc(&folder, "count b.mzn a.mzn -D n=7 --checkpoint whole.json");
    assert_eq!(run.answer(), TOURS);
}

#[test]
#[ignore = "needs minizinc"]
fn a_changed_source_or_a_damaged_flatzinc_is_refused() {
    let refused = |arguments: &str, (file, text): (&str, &str), cause: &str| {
        let folder = tour_folder();
        folder.write("whole.json", WHOLE);
        folder.write(file, text);
        let before = folder.read("whole.json");
        let run = folder.run(FERZ, &format!("count {arguments} --checkpoint whole.json"));
        assert!(run.status == 2 && run.err.contains(cause), "{file}: {run:?}");
        assert_eq!(folder.read("whole.json"), before);
    };
    refused(TOUR, ("tour.mzn", &MODEL.replace("<=", "<")), "another count");
    refused(TOUR, ("tour-loads.mzn", &LOADS.replace("| 1, 4 ", "")), "another count");
    refused(TOUR, ("tour.dzn", "n = 6;"), "another count");
    refused("tour.mzn tour.dzn -D most=6", ("tour.mzn", MODEL), "another count");
    refused("tour.mzn n.json -D most=5", ("n.json", r#"{"n": 6}"#), "another count");
    refused(TOUR, ("whole.json", &WHOLE.replacen("int_lin_le", "int_lin_ne", 1)), "damaged");
}

#[cfg(unix)]
#[test]
#[ignore = "needs minizinc"]
fn an_edit_to_a_file_that_a_linked_model_includes_is_noticed() {
    let folder = Folder::with(&[]);
    fs::create_dir(folder.path("real")).unwrap();
    folder.write("real/m.mzn", "include \"part.mzn\";");
    folder.write("real/part.mzn", "var 1..3: x;");
    std::os::unix::fs::symlink("real/m.mzn", folder.path("link.mzn")).unwrap();
    assert_eq!(folder.run(FERZ, "count link.mzn --checkpoint saved.json").answer(), "3\n");
    folder.write("real/part.mzn", "var 1..4: x;");
    let run = folder.run(FERZ, "count link.mzn --checkpoint saved.json");
    assert!(run.status == 2 && run.err.contains("another count"), "{run:?}");
}

#[test]
#[ignore = "needs minizinc"]
fn shards_merge_only_if_they_count_the_same_flatzinc() {
    // The two sources are the same, but their outputs are in different orders.
    let (x, y) = ("var 1..2: x;", "var 1..2: y;");
    let folder = Folder::with(&[("xy.mzn", &[x, y].concat()), ("yx.mzn", &[y, x].concat())]);
    let shard = |arguments: &str| folder.run(FERZ, &format!("count {arguments}")).answer();
    let first = shard("xy.mzn --shard 1/2");
    assert_eq!(merge(&folder, &(first.clone() + &shard("xy.mzn --shard 2/2"))).answer(), "4\n");
    let run = merge(&folder, &(first + &shard("yx.mzn --shard 2/2")));
    assert!(run.status == 2 && run.err.contains("flattened differently"), "{run:?}");
}

#[test]
#[ignore = "needs minizinc"]
fn the_kept_flatzinc_tells_solutions_apart_as_the_output_item_does() {
    let model = "array[1..2] of var opt bool: b; var opt 1..2: x; var 1..5: hidden; \
        mzn_absent_zero = false; output [show(b), show(x)];";
    let folder = Folder::with(&[("m.mzn", model)]);
    assert_eq!(folder.run(FERZ, "count m.mzn --checkpoint saved.json").answer(), "27\n");
    let record: Value = folder.read("saved.json").parse().unwrap();
    folder.write("kept.fzn", record["flatzinc"]["text"].as_str().unwrap());
    assert_eq!(folder.run(FERZ, "count kept.fzn").answer(), "27\n");
}

#[test]
#[ignore = "needs minizinc"]
fn a_large_flatzinc_is_written_once_and_a_save_that_is_cut_short_is_passed_over() {
    let model = "var 1..9: x; var 1..9: y; \
        constraint [1000000 + i mod 2 | i in 1..50000][5000 * x + y] = 1000000;";
    let folder = Folder::with(&[("m.mzn", model)]);
    let count = "count m.mzn --checkpoint saved.json";
    assert_eq!(folder.run(FERZ, count).answer(), "36\n");
    let saved = folder.read("saved.json");
    let (first, later) = saved.split_once('\n').unwrap();
    assert!(
        first.len() > 400_000 && later.contains("\"unfinished\":[]") && !later.contains("\"text\"")
    );

    // A finished count is not saved again.
    assert_eq!(run_without_minizinc(&folder, count).answer(), "36\n");
    assert_eq!(folder.read("saved.json"), saved);
    let torn = &later[..later.len() / 2];
    for (text, is_finished) in
        [(format!("{first}\n{torn}"), false), (format!("{saved}{torn}"), true)]
    {
        folder.write("saved.json", &text);
        assert_eq!(run_without_minizinc(&folder, count).answer(), "36\n");
        assert_eq!(folder.read("saved.json") == text, is_finished);
    }
    folder.write("saved.json", format!("{saved}{WHOLE}"));
    assert!(folder.run(FERZ, count).err.contains("damaged"));
}
