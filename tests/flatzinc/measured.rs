//! The models in `models/`, which the performance page times, at sizes with known answers.

use super::{FERZ, Folder};

fn run(verb: &str, files: &[&str], options: &str) -> String {
    let (folder, models) =
        (Folder::with(&[]), env!("CARGO_MANIFEST_DIR").to_owned() + "/tests/flatzinc/models");
    let mut command = folder.command(FERZ, &format!("{verb} {options}"));
    command.args(files.iter().map(|file| format!("{models}/{file}")));
    folder.finish(command, "").out
}

#[test]
#[ignore = "needs minizinc"]
fn counts_are_the_published_ones() {
    for (model, n, count) in [
        ("balanced-matrices.mzn", 6, 297_200),
        ("derangements.mzn", 10, 1_334_961),
        ("dominoes.mzn", 8, 12_988_816),
        ("grid-colorings.mzn", 5, 580_986),
        ("queens-pairs.mzn", 8, 92),
        ("shifts.mzn", 10, 17_711),
        ("subset-sums.mzn", 20, 15_272),
    ] {
        assert_eq!(run("count", &[model], &format!("-D n={n}")), format!("{count}\n"), "{model}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn plans_are_proved_best_or_impossible() {
    let best = run("solve", &["flexible-shop.mzn"], "-D jobs=10 --format jsonl");
    assert!(best.starts_with(r#"{"objective":92,"optimal":true"#), "{best}");
    let none = run("solve", &["roster.mzn", "roster-holiday.dzn"], "");
    assert_eq!(none, "=====UNSATISFIABLE=====\n");
}
