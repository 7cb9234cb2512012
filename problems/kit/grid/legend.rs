//! What a puzzle tells the grid reader: the meaning of its cells and its lines.

use super::row::{Kinds, Row};
use crate::problems::kit::pieces::Piece;

pub(crate) trait Legend: Default {
    /// A puzzle that stands on one line.
    type Whole;
    /// What messages call a grid.
    const GRID: &str;
    /// What messages call a cell.
    const CELL: &str;
    /// The fields of a JSON object that may hold the grid.
    const KEYS: &[&str];
    /// The longest line, in bytes.
    const MAX_LINE: usize;
    /// The kinds of empty cell that rules are drawn with too.
    const RULINGS: Kinds;
    /// Whether a grid waits for the line after it. If so, rows that do not add up to whole grids
    /// show a misreading. If not, every doubt must be settled within the grid.
    const WAITS: bool;

    fn kind(cell: char) -> Kinds;

    /// The character that stands for a word of several, such as `1.0`, if the word is one cell.
    fn cell(word: &str) -> Option<char>;

    /// Whether each character of this line is a cell, although each word could be one.
    fn runs_together(line: &str) -> bool;

    fn is_size(size: usize) -> bool;

    /// Whether a puzzle of `size` can have these filled cells.
    fn admits(size: usize, filled: &[char]) -> bool;

    /// Whether these filled cells are what a whole puzzle of `size` would have.
    fn looks_whole(size: usize, filled: &[char]) -> bool;

    /// Gives the entries of a line to `emit`: one, unless it holds several puzzles.
    fn classify(&mut self, piece: &Piece, emit: impl FnMut(Entry<Self::Whole>));

    /// Whether `row` is decoration in a grid that has the row `sample`. A line such as `----` is an
    /// empty row only if the sample has that separator, width and empty cell.
    fn is_decoration(row: &Row, sample: &Row) -> bool {
        if !row.may_be_rule {
            return false;
        }
        // A board's row of queens alone does not show how empty squares are drawn.
        let mut kinds = if !Self::WAITS && sample.is_full() { Kinds::EMPTY } else { sample.kinds };
        let mut is_as_wide = row.width == sample.width;
        if !row.is_blank() {
            // Its blank cells may be a margin.
            kinds |= Kinds::BLANK;
            is_as_wide |= row.span.len() == sample.span.len();
        }
        let is_parted_alike = row.separator == sample.separator || sample.is_grouped;
        !(is_parted_alike && is_as_wide && kinds.contains(row.kinds))
    }
}

/// The meaning of a line, as far as the line alone can tell.
pub(crate) enum Entry<T> {
    /// A blank line or a comment.
    Gap,
    /// A ruled line that cannot be a row.
    Rule,
    Title,
    /// The end of a list, or what ferz prints after a puzzle or in place of one.
    Remark,
    Size(usize),
    Row(Row),
    Whole(T),
    /// A line that has no reading, with the cause.
    Fault(String),
    End,
}

impl<T> Entry<T> {
    pub(crate) fn whole(puzzle: Result<T, impl ToString>) -> Self {
        match puzzle {
            Ok(puzzle) => Self::Whole(puzzle),
            Err(cause) => Self::Fault(cause.to_string()),
        }
    }

    pub(crate) fn row(&self) -> Option<&Row> {
        if let Self::Row(row) = self { Some(row) } else { None }
    }

    pub(crate) fn is_gap(&self) -> bool {
        matches!(self, Self::Gap)
    }

    /// Whether it is a row that could as well be decoration.
    pub(crate) fn may_be_rule(&self) -> bool {
        self.row().is_some_and(|row| row.may_be_rule)
    }
}
