//! Reads square grids as people save them, for any puzzle that has a [`Legend`].
//!
//! [`row`] cuts a line into cells, and the legend tells what the line is. Lines wait in a queue, where
//! [`labels`] and [`margins`] take off what surrounds a grid, and [`rows`] collects it. Each looks
//! ahead only where a line has two readings, so a plain grid is given out as its last row arrives.

mod labels;
mod margins;
pub(crate) mod row;
mod rows;
#[cfg(test)]
mod tests;
pub(crate) mod titles;

use std::collections::VecDeque;

use self::row::Row;
use super::input::{InputError, Lines};
use super::pieces::{Kind, Piece, Pieces};

/// The most blank lines, comments and rules that are looked past for the next line that counts.
pub(crate) const MAX_GAP: usize = 10_000;

/// The most blank rows above a grid.
const MAX_MARGIN: usize = 100;

/// Returns the error for a fault on a line.
macro_rules! fail {
    ($line:expr, $cause:literal) => {
        return Err(InputError::at($line, format!($cause)))
    };
}
pub(crate) use fail;

/// What a puzzle's cells and lines mean.
pub(crate) trait Legend: Default {
    /// A puzzle that stands on one line.
    type Whole;
    /// What messages call a grid and a cell.
    const NOUNS: [&str; 2];
    /// The fields of a JSON object that may hold the grid.
    const KEYS: &[&str];
    const MAX_LINE: usize;
    /// The kinds of empty cell that rules are also drawn with.
    const FAINT: u8;
    /// Whether a grid waits for the line after it. If so, rows that do not add up to whole grids
    /// show a misreading. If not, every doubt must be settled within the grid.
    const WAITS: bool;

    /// Which of the kinds in [`Row`] a cell is.
    fn kind(cell: char) -> u8;
    /// The cell that a word of several characters is.
    fn cell(word: &str) -> Option<char>;
    /// Whether the words of a line are two cells each, though each could be one.
    fn is_in_pairs(text: &str) -> bool;
    fn is_size(size: usize) -> bool;
    /// Whether a puzzle of `size` can have these filled cells.
    fn admits(size: usize, filled: &[char]) -> bool;
    /// Whether these filled cells are what a puzzle of `size` would have.
    fn suits(size: usize, filled: &[char]) -> bool;
    /// Gives the entries of a line to `emit`: one, unless it holds several puzzles.
    fn classify(&mut self, piece: &Piece, emit: impl FnMut(Entry<Self::Whole>));
}

/// The meaning of a line, as far as the line alone can tell.
pub(crate) enum Entry<T> {
    /// A blank line or a comment.
    Gap,
    Rule,
    /// Words, with their cells if inside a grid they would be a row.
    Title(Option<Row>),
    /// The end of a list, or what ferz prints after a puzzle or in place of one.
    Remark,
    Size(usize),
    Row(Row),
    Whole(T),
    /// A line that has no reading. `row` says that it was probably meant as one.
    Fault {
        cause: String,
        row: bool,
    },
    End,
}

impl<T> Entry<T> {
    pub(crate) fn row(&self) -> Option<&Row> {
        if let Self::Row(row) = self { Some(row) } else { None }
    }

    pub(crate) fn is_gap(&self) -> bool {
        matches!(self, Self::Gap)
    }

    pub(crate) fn is_faint(&self) -> bool {
        self.row().is_some_and(|row| row.is_faint)
    }

    pub(crate) fn fault(cause: impl ToString) -> Self {
        Self::Fault { cause: cause.to_string(), row: true }
    }

    pub(crate) fn whole(puzzle: Result<T, impl ToString>) -> Self {
        puzzle.map_or_else(Self::fault, Self::Whole)
    }
}

pub(crate) struct Item<T> {
    pub(crate) line: usize,
    pub(crate) text: String,
    pub(crate) entry: Entry<T>,
}

/// The input as a queue of entries.
pub(crate) struct Reader<L: Legend> {
    pieces: Pieces,
    pub(crate) legend: L,
    ahead: VecDeque<Item<L::Whole>>,
    /// The size of the last grid, while only decoration has come since, and whether it had labels.
    above: Option<(usize, bool)>,
    /// The size of the next grid and its first column, if a line above it suggests them.
    pub(crate) hint: Option<(usize, Option<usize>)>,
    /// Why reading stopped early. From there on every entry is `End`.
    pub(crate) failure: Option<InputError>,
}

impl<L: Legend> Reader<L> {
    pub(crate) fn new(lines: Lines) -> Self {
        let pieces = Pieces::new(lines, L::KEYS, L::MAX_LINE);
        let (legend, ahead) = (L::default(), VecDeque::new());
        Self { pieces, legend, ahead, above: None, hint: None, failure: None }
    }

    pub(crate) fn item(&mut self, index: usize) -> &Item<L::Whole> {
        while self.ahead.len() <= index {
            let next = if self.failure.is_some() { Ok(None) } else { self.pieces.next() };
            let (line, first) =
                (next.iter().flatten().next().map_or(0, |it| it.number), self.ahead.len());
            let mut push = |entry| self.ahead.push_back(Item { line, text: String::new(), entry });
            let Ok(Some(piece)) = next else {
                push(Entry::End);
                self.failure = self.failure.take().or(next.err());
                continue;
            };
            match piece.kind {
                Kind::Close => push(Entry::Remark),
                Kind::Name => push(Entry::Title(None)),
                _ => self.legend.classify(&piece, push),
            }
            if self.ahead.len() == first + 1 {
                self.ahead[first].text = piece.text;
            }
        }
        &self.ahead[index]
    }

    pub(crate) fn peek(&mut self, index: usize) -> &Entry<L::Whole> {
        &self.item(index).entry
    }

    pub(crate) fn take(&mut self) -> Item<L::Whole> {
        if !matches!(self.peek(0), Entry::Rule) && !self.peek(0).is_faint() {
            self.above = None;
        }
        self.ahead.pop_front().unwrap_or(Item { line: 0, text: String::new(), entry: Entry::End })
    }

    /// The index of the first entry from `from` that is no rule, nor passed by `also`.
    pub(crate) fn skip(&mut self, from: usize, also: impl Fn(&Entry<L::Whole>) -> bool) -> usize {
        let found = (from..from + MAX_GAP).find(|&index| match self.peek(index) {
            Entry::Rule => false,
            entry => !also(entry),
        });
        found.unwrap_or(from + MAX_GAP)
    }

    /// The indices of up to `most` rows from `from` that are no decoration beside `model`. Gaps
    /// are passed until `gaps` rows are found.
    pub(crate) fn rows(
        &mut self,
        mut from: usize,
        most: usize,
        gaps: usize,
        model: &Row,
    ) -> Vec<usize> {
        let next = |count| {
            let is_rule = |it: &Entry<_>| it.row().is_some_and(|row| !row.belongs::<L>(model));
            from = self.skip(from, |it| is_rule(it) || it.is_gap() && count < gaps) + 1;
            self.peek(from - 1).row().map(|_| from - 1)
        };
        (0..most).map_while(next).collect()
    }

    /// The first character of a line that is no cell.
    pub(crate) fn stray(text: &str) -> Option<char> {
        row::words(text).flat_map(str::chars).find(|&c| L::kind(c) == Row::STRAY)
    }

    /// The error for a grid that stops early: the failure to read on, if that is the reason.
    pub(crate) fn cut_short(&mut self, line: usize, cause: String) -> InputError {
        self.failure.take().unwrap_or_else(|| InputError::at(line, cause))
    }
}

/// The size in a line such as `9x9`.
pub(crate) fn dimensions(text: &str) -> Option<usize> {
    let text = Some(text.trim_matches(row::is_gap)).filter(|text| text.len() < 32)?;
    let (rows, columns) = text
        .split_once(['x', 'X', '×'])
        .filter(|it| it.0.trim() == it.1.trim() && !it.0.starts_with(['0', '+']))?;
    rows.trim().parse().ok().filter(|_| columns != "1")
}
