//! `repair --moves`.

use super::{answer, assert_refused, records, run};

/// Both solutions lack all four of these queens.
const DIAGONAL: &str = "1 2 3 4\n";

fn diagonal(size: usize) -> String {
    (1..=size).map(|column| format!("{column} ")).collect()
}

#[test]
fn the_moves_allowed_decide_the_answer() {
    for (moves, status) in [
        ("1", "unrepairable"),
        ("3", "unrepairable"),
        ("4", "repaired"),
        ("99", "repaired"),
        ("any", "repaired"),
    ] {
        let report = &records(&format!("repair queens --moves {moves}"), DIAGONAL)[0];
        assert_eq!(report["status"], status, "{moves}");
        assert_eq!(report["optimal"] == true, status == "repaired");
    }
}

#[test]
fn every_format_shows_the_repair() {
    let repair = |format| answer(&format!("repair queens --moves any --format {format}"), DIAGONAL);
    let text = repair("text");
    assert!(text.contains("# proved optimal\n"));
    assert_eq!(text.matches("# move r").count(), 4);
    assert!(repair("svg").contains("after 4 moves"));
    assert!(repair("verdict").starts_with("NO\nYES\n"));
    for format in ["text", "json", "jsonl"] {
        assert!(answer("check queens", &repair(format)).starts_with("# valid"));
    }
}

#[test]
fn a_stopped_repair_is_marked() {
    let columns = (0..80_u64).map(|row| format!("{} ", row.pow(3) * 7919 % 1009 % 80 + 1));
    let arguments = "repair queens --moves any --time-limit 500ms --format jsonl";
    let stopped = run(arguments, &columns.collect::<String>());
    assert_eq!(stopped.status, 3);
    let report: serde_json::Value = stopped.out.parse().unwrap();
    assert!(report["optimal"] == false || report["status"] == "unknown");
}

#[test]
fn bad_counts_and_wide_boards_are_refused() {
    for moves in ["0", "many", "1.5"] {
        let arguments = format!("repair queens --moves {moves}");
        assert_refused(&arguments, DIAGONAL, "a number from 1, or `any`");
    }
    assert_refused("repair queens --moves 2", &diagonal(257), "at most 256");
    let report = &records("repair queens --moves 2", &diagonal(256))[0];
    assert_eq!(report["status"], "unrepairable");
}

#[test]
fn moves_bound_the_clues_changed() {
    for (option, status, changes) in [
        ("", "repaired", 2),
        ("--moves 1", "unrepairable", 0),
        ("--moves 2", "repaired", 2),
        ("--moves any", "repaired", 2),
    ] {
        let report = &records(&format!("repair sudoku {option}"), "1..1........2..2\n")[0];
        assert_eq!(report["status"], status, "{option}");
        assert_eq!(report["changes"].as_array().unwrap().len(), changes);
    }
}

/// Proving that 72 of these clues must go is out of reach.
#[test]
fn the_search_for_changes_ends_at_the_bound() {
    let ones = "1".repeat(81);
    for (moves, clues) in [(1, "1 clue"), (2, "2 clues")] {
        let out = answer(&format!("repair sudoku --moves {moves} --time-limit 30s"), &ones);
        let verdict = format!("# unrepairable: it is not enough to change {clues}\n");
        assert!(out.starts_with(&verdict), "{out}");
    }
}
