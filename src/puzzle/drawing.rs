//! How a puzzle is shown beside a verdict, and what is marked in it.

use std::error::Error;
use std::fmt::Display;

use crate::Solution;

/// Why an instance cannot be answered.
pub type Refusal = Box<dyn Error + Send + Sync>;

/// The result of appending to the output.
pub type Printed = Result<(), Refusal>;

/// A cell with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Given {
    /// The position of its variable in the model's schema.
    pub cell: usize,
    /// The value of that variable.
    pub value: i64,
}

impl Given {
    /// Says that the variable at the position `cell` of the schema has this value.
    pub const fn new(cell: usize, value: i64) -> Self {
        Self { cell, value }
    }
}

/// Some of a puzzle's givens, other clues and rules.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Cells with their values.
    pub givens: Vec<Given>,
    /// Positions in [`Puzzle::clues`](super::Puzzle::clues).
    pub clues: Vec<usize>,
    /// Positions in [`Model::rules`](crate::Model::rules).
    pub rules: Vec<usize>,
}

/// What a drawing shows besides the puzzle's own clues.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Marks<'a> {
    /// More givens, each in a blank of its own: those of an answer, or those that were generated.
    pub added: &'a [Given],
    /// The solution that goes with the verdict.
    pub solution: Option<&'a Solution>,
    /// A second solution, to be marked where it differs.
    pub other: Option<&'a Solution>,
    /// What cannot all hold.
    pub clash: Selection,
    /// What is to be shown as it is in `solution`.
    pub changed: Selection,
    /// A blank to be shown with its value.
    pub hint: Option<Given>,
    /// What forces that value.
    pub reason: Selection,
}

impl<'a> Marks<'a> {
    /// The same marks, with this solution.
    #[must_use]
    pub fn with_solution(self, solution: &'a Solution) -> Self {
        Self { solution: Some(solution), ..self }
    }
}

/// A puzzle with its marks, as it is printed. The writer of each format takes what it needs, and adds the verdict.
pub trait Drawing {
    /// Appends whole lines. Where it can be, this is text that reads back as the puzzle.
    fn write_text(&self, out: &mut Vec<u8>);

    /// Appends one JSON value, without a line break.
    fn write_json(&self, out: &mut Vec<u8>) -> Printed;

    /// Appends whole lines in one of the problem's own formats.
    fn write_own(&self, _format: &str, _out: &mut Vec<u8>) {}
}

/// Appends a line to the output, which cannot fail.
pub fn write_line(out: &mut Vec<u8>, line: impl Display) {
    out.extend_from_slice(line.to_string().as_bytes());
    out.push(b'\n');
}
