//! How a puzzle is shown beside a verdict, and what is marked in it.

use std::error::Error;

use ferz::Solution;

use crate::problems::kit::picture::Picture;

/// Why an instance cannot be answered.
pub(crate) type Refusal = Box<dyn Error + Send + Sync>;

/// The result of appending to the output.
pub(crate) type Printed = Result<(), Refusal>;

/// A cell with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Given {
    /// The position of its variable in the model's schema.
    pub(crate) cell: usize,
    pub(crate) value: i64,
}

/// Some of a puzzle's givens, other clues and rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    pub(crate) givens: Vec<Given>,
    /// Positions in [`Puzzle::clues`](super::Puzzle::clues).
    pub(crate) clues: Vec<usize>,
    /// Positions in [`Model::rules`](ferz::Model::rules).
    pub(crate) rules: Vec<usize>,
}

/// What a drawing shows besides the puzzle's own clues.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks<'a> {
    /// More givens, each in a blank of its own: those of an answer, or those that were generated.
    pub(crate) added: &'a [Given],
    pub(crate) solution: Option<&'a Solution>,
    /// A second solution, to be marked where it differs.
    pub(crate) other: Option<&'a Solution>,
    /// What cannot all hold.
    pub(crate) clash: Selection,
    /// What is to be shown as it is in `solution`.
    pub(crate) changed: Selection,
    /// A blank to be shown with its value.
    pub(crate) hint: Option<Given>,
    /// What forces that value.
    pub(crate) reason: Selection,
}

/// A puzzle with its marks. The writer of each format takes what it needs, and adds the verdict.
pub(crate) trait Drawing {
    /// Appends whole lines. Where it can be, this is text that reads back as the puzzle.
    fn write_text(&self, out: &mut Vec<u8>);

    /// Appends one JSON value, without a line break.
    fn write_json(&self, out: &mut Vec<u8>) -> Printed;

    /// A picture, if the problem has the format `svg`. The first of the `notes` is the verdict.
    fn picture(&self, _notes: &[String]) -> Option<Picture> {
        None
    }

    /// Appends whole lines in one of the problem's own formats.
    fn write_own(&self, _format: &str, _out: &mut Vec<u8>) {}
}
