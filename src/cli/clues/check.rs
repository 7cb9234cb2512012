//! `check`: whether a puzzle has no solution, one or several.

use serde_json::{Value, json};

use super::puzzle::{clues, draw};
use crate::cli::report::{Report, STOPPED, counted};
use crate::problems::kit::problem::{Format, Marks, Puzzle, Refusal, plain};
use crate::{Diagnosis, Options, Outcome, Solution, Solver};

/// Passes the puzzle if it has one solution.
pub(super) fn verdict(
    puzzle: &dyn Puzzle,
    options: Options,
    format: Format,
    out: &mut Vec<u8>,
) -> Result<Outcome<bool>, Refusal> {
    let outcome = Solver::new(puzzle.model()).options(options).diagnose(&puzzle.assumptions())?;
    let mut marks = Marks::default();
    let report = match outcome.so_far() {
        Diagnosis::Unique(solution) => {
            marks.solution = Some(solution);
            Report::new("unique", "this puzzle has exactly one solution")
        }
        Diagnosis::Several(first, second) => {
            (marks.solution, marks.other) = (Some(first), Some(second));
            several(puzzle, [first, second])
        }
        Diagnosis::Clash(clash) => {
            marks.clash = clash;
            none(puzzle, clash, outcome.is_complete())
        }
        _ => Report::new("unknown", STOPPED),
    };
    draw(report, puzzle, marks, format, out)?;
    Ok(outcome.map(|diagnosis| matches!(diagnosis, Diagnosis::Unique(_))))
}

fn several(puzzle: &dyn Puzzle, solutions: [&Solution; 2]) -> Report {
    let differences: Vec<_> = (puzzle.cells().iter().enumerate())
        .map(|(cell, &var)| (cell, solutions.map(|solution| solution.value(var))))
        .filter(|(_, [one, other])| one != other)
        .map(|(cell, values)| (puzzle.cell_name(cell), values.map(|value| puzzle.spell(value))))
        .collect();
    let lines = (differences.iter())
        .map(|(name, [one, other])| format!("{name} is {} or {}", plain(one), plain(other)));
    let entries = differences.iter().map(|(name, values)| json!({"place": name, "values": values}));
    let meaning = format!("two solutions differ in {}", counted(differences.len(), "place"));
    Report::new("several", meaning)
        .differences(lines)
        .field("differences", Value::from_iter(entries))
}

fn none(puzzle: &dyn Puzzle, clash: &[usize], is_minimal: bool) -> Report {
    let meaning = match (clash.len(), is_minimal) {
        (0, _) => "there is no solution, whatever the clues".into(),
        (1, _) => "this clue cannot hold".into(),
        (count, true) => format!("these {count} clues clash, and each is needed"),
        (count, false) => format!("these {count} clues clash; {STOPPED}, so fewer may"),
    };
    let clues = clues(puzzle, None);
    let clash = clash.iter().map(|&clue| &clues[clue]);
    Report::new("none", meaning)
        .lines(clash.clone().map(|(name, value)| format!("{name} is {}", plain(value))))
        .field("clash", Value::from_iter(clash.map(|(name, _)| name.as_str())))
        .field("minimal", is_minimal)
}
