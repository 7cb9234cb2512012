//! What the verbs derive from a [`Puzzle`].

use std::collections::HashMap;

use serde_json::Value;

use crate::cli::report::{Report, json_of};
use crate::problems::kit::problem::{Format, Marks, Printed, Puzzle};
use crate::{IntVar, Solution};

/// The name of each clue, and what it says, or else what it would have to say to agree with `solution`.
pub(super) fn clues(puzzle: &dyn Puzzle, solution: Option<&Solution>) -> Vec<(String, Value)> {
    let given = |(cell, value): (usize, i64)| {
        let value = solution.map_or(value, |solution| solution.value(puzzle.cells()[cell]));
        (puzzle.cell_name(cell), puzzle.spell(value))
    };
    puzzle.givens().into_iter().map(given).chain(puzzle.other_clues(solution)).collect()
}

/// The cell of each variable.
pub(super) fn cells_by_var(puzzle: &dyn Puzzle) -> HashMap<IntVar, usize> {
    puzzle.cells().iter().copied().zip(0..).collect()
}

/// Appends a report with the puzzle that it is about. A picture has only the report's first line.
pub(super) fn draw(
    report: Report,
    puzzle: &dyn Puzzle,
    marks: Marks,
    format: Format,
    out: &mut Vec<u8>,
) -> Printed {
    let marks = Marks { caption: report.caption(), ..marks };
    let report = match format {
        Format::Own(_) => return puzzle.draw(&marks, format, out),
        Format::Text => {
            let mut drawing = Vec::new();
            puzzle.draw(&marks, format, &mut drawing)?;
            report.body(drawing)
        }
        Format::Json | Format::Jsonl => {
            let drawing = json_of(|out| puzzle.draw(&marks, format, out))?;
            let solutions = (marks.solution.into_iter().chain(marks.other))
                .map(|solution| json_of(|out| puzzle.write_solution(solution, format, out)))
                .collect::<Result<Value, _>>()?;
            report.field("puzzle", drawing).field("solutions", solutions)
        }
    };
    out.extend(report.write(format));
    Ok(())
}
