//! A line of cells.

use std::ops::Range;

/// What sets boxes apart, or the cells of a line that has no delimiter.
pub(crate) const BARS: [char; 6] = ['|', '!', '│', '┃', '║', '/'];

bitflags::bitflags! {
    /// Kinds of cell. Those that rules are drawn with too are told apart.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub(crate) struct Kinds: u8 {
        /// Nothing, between two separators.
        const BLANK = 1;
        const HASH = 1 << 1;
        const DASH = 1 << 2;
        const UNDERSCORE = 1 << 3;
        /// Any other symbol for an empty cell, such as `.` or `0`.
        const PLAIN = 1 << 4;
        /// A queen or a clue.
        const FILLED = 1 << 5;
        /// A character that is no cell.
        const STRAY = 1 << 6;
    }
}

impl Kinds {
    /// The empty cells that have a symbol.
    const MARKED: Self = Self::HASH.union(Self::DASH).union(Self::UNDERSCORE).union(Self::PLAIN);
    pub(crate) const EMPTY: Self = Self::MARKED.union(Self::BLANK);
}

/// A line of cells. Whether it is a row of a grid can depend on its neighbours.
#[derive(Clone, Default)]
pub(crate) struct Row {
    /// A character for each cell, and a space for a blank one.
    pub(crate) cells: String,
    pub(crate) width: usize,
    pub(crate) kinds: Kinds,
    /// What stands between its cells, if anything.
    pub(crate) separator: Option<char>,
    /// Whether its cells run together in several groups, as in `12. .34`.
    pub(crate) is_grouped: bool,
    /// Whether delimiters part groups of unequal length, as in `1,??,3`. Then a cell has a mistake.
    pub(crate) is_uneven: bool,
    /// The columns from its first cell that is not blank to its last.
    pub(crate) span: Range<usize>,
    /// Whether a label was taken off it.
    pub(crate) is_labelled: bool,
    /// Whether it could as well be decoration, as `----`, `####` and `,,,` could.
    pub(crate) may_be_rule: bool,
}

impl Row {
    /// The row cut down to `columns`, if only blank cells lie outside them.
    pub(super) fn crop(&self, columns: Range<usize>) -> Option<Self> {
        let Range { start, end } = self.span;
        let loses_cells = !self.is_blank() && (start < columns.start || columns.end < end);
        if loses_cells || self.width < columns.end {
            return None;
        }
        // Each blank cell is one byte.
        let bytes = columns.start..self.cells.len() - (self.width - columns.end);
        let cells = self.cells.get(bytes)?.to_owned();
        let mut kinds = self.kinds;
        kinds.set(Kinds::BLANK, cells.contains(' '));
        let span = start.saturating_sub(columns.start)..end.saturating_sub(columns.start);
        Some(Self { cells, width: columns.len(), kinds, span, ..*self })
    }

    pub(super) fn is_blank(&self) -> bool {
        self.span.is_empty()
    }

    /// Whether it has a blank cell between two that are not.
    pub(super) fn has_inner_blank(&self) -> bool {
        self.cells.trim().contains(' ')
    }

    /// Whether it has a symbol for an empty cell.
    pub(crate) fn is_marked(&self) -> bool {
        self.kinds.intersects(Kinds::MARKED)
    }

    /// Whether it has only filled cells, and so does not show how empty ones are drawn. One or two
    /// filled cells among blank ones do show it.
    pub(super) fn is_full(&self) -> bool {
        let is_long = self.span.len() > 2 || self.kinds == Kinds::FILLED;
        !self.is_marked() && is_long && !self.has_inner_blank()
    }

    /// Whether its first and last cells may be only the outside of a frame of bars.
    pub(super) fn is_framed(&self) -> bool {
        self.separator.is_some_and(|separator| separator != '/' && BARS.contains(&separator))
            && self.width > 3
            && self.cells.starts_with(' ')
            && self.cells.ends_with(' ')
    }

    /// The number of its cells, without the outside of any frame.
    pub(super) fn inner_width(&self) -> usize {
        if self.is_framed() { self.width - 2 } else { self.width }
    }
}
