//! The input as a queue of entries, into which a reader can look ahead.

use std::collections::VecDeque;

use ferz::puzzle::{InputError, Lines};

use super::legend::{Entry, Legend};
use super::row::Row;
use crate::problems::kit::pieces::{Kind, PAIRS, Piece, Pieces};

/// The most blank lines, comments and rules that are looked past for the next line that counts.
pub(crate) const MAX_GAP: usize = 10_000;

/// The most blank rows above a grid.
pub(super) const MAX_MARGIN: usize = 100;

/// An entry, with the line that it was made of.
pub(crate) struct Item<T> {
    pub(crate) line: usize,
    pub(crate) text: String,
    pub(crate) entry: Entry<T>,
}

/// Where the next grid lies, as a size line or a heading suggests.
#[derive(Clone, Copy)]
pub(crate) struct Hint {
    pub(crate) size: usize,
    pub(crate) first_column: Option<usize>,
}

/// What was taken last, apart from decoration.
pub(super) enum Above {
    Grid { size: usize, is_labelled: bool },
    Title { line: usize, text: String },
    Other,
}

pub(crate) struct Reader<L: Legend> {
    pieces: Pieces,
    pub(crate) legend: L,
    pub(super) ahead: VecDeque<Item<L::Whole>>,
    pub(super) above: Above,
    pub(crate) hint: Option<Hint>,
    /// Why reading stopped early. From there on every entry is `End`.
    pub(crate) failure: Option<InputError>,
}

impl<L: Legend> Reader<L> {
    pub(crate) fn new(lines: Lines) -> Self {
        Self {
            pieces: Pieces::new(lines, L::KEYS, L::MAX_LINE),
            legend: L::default(),
            ahead: VecDeque::new(),
            above: Above::Other,
            hint: None,
            failure: None,
        }
    }

    /// The item at `index`, where the next to be taken is at 0. This waits until it has arrived.
    #[inline]
    pub(crate) fn item(&mut self, index: usize) -> &Item<L::Whole> {
        while self.ahead.len() <= index {
            self.read_piece();
        }
        &self.ahead[index]
    }

    pub(crate) fn peek(&mut self, index: usize) -> &Entry<L::Whole> {
        &self.item(index).entry
    }

    pub(crate) fn take(&mut self) -> Item<L::Whole> {
        self.item(0);
        let item = self.ahead.pop_front().expect("an item has just been read");
        match &item.entry {
            Entry::Rule => {}
            Entry::Row(row) if row.may_be_rule => {}
            Entry::Title => self.above = Above::Title { line: item.line, text: item.text.clone() },
            _ => self.above = Above::Other,
        }
        item
    }

    /// The index of the first entry from `from` that is neither a rule nor one that `passes`.
    pub(crate) fn skip(&mut self, from: usize, passes: impl Fn(&Entry<L::Whole>) -> bool) -> usize {
        let counts = |&index: &usize| match self.peek(index) {
            Entry::Rule => false,
            entry => !passes(entry),
        };
        (from..from + MAX_GAP).find(counts).unwrap_or(from + MAX_GAP)
    }

    /// The indices of up to `most` rows from `from`, without what is decoration beside `sample`.
    /// A gap ends them, once there are `least`.
    pub(super) fn find_rows(
        &mut self,
        mut from: usize,
        least: usize,
        most: usize,
        sample: &Row,
    ) -> Vec<usize> {
        let mut indices = Vec::new();
        while indices.len() < most {
            let index = self.skip(from, |entry| match entry {
                Entry::Row(row) => L::is_decoration(row, sample),
                _ => entry.is_gap() && indices.len() < least,
            });
            if self.peek(index).row().is_none() {
                break;
            }
            indices.push(index);
            from = index + 1;
        }
        indices
    }

    /// The rows at indices that [`Self::find_rows`] gave.
    pub(super) fn rows_at(&self, indices: &[usize]) -> Vec<&Row> {
        indices.iter().filter_map(|&index| self.ahead[index].entry.row()).collect()
    }

    /// The error for a grid that stops early: the failure to read on, if that is the reason.
    pub(crate) fn cut_short(&mut self, line: usize, cause: String) -> InputError {
        self.failure.take().unwrap_or_else(|| InputError::at(line, cause))
    }

    fn read_piece(&mut self) {
        if self.failure.is_none() {
            match self.pieces.next() {
                Ok(Some(piece)) => return self.push(piece),
                Ok(None) => {}
                Err(error) => self.failure = Some(error),
            }
        }
        self.ahead.push_back(Item { line: 0, text: String::new(), entry: Entry::End });
    }

    fn push(&mut self, piece: Piece) {
        let (line, first) = (piece.line, self.ahead.len());
        let mut emit = |entry| self.ahead.push_back(Item { line, text: String::new(), entry });
        match piece.kind {
            Kind::Close => emit(Entry::Remark),
            Kind::Name => emit(Entry::Title),
            Kind::List { is_pair: true, .. } => emit(Entry::Fault(PAIRS.into())),
            _ => self.legend.classify(&piece, emit),
        }
        // Of several puzzles on one line, none has the line's text.
        if self.ahead.len() == first + 1 {
            self.ahead[first].text = piece.text;
        }
    }
}
