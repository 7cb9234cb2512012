//! Labels of rows: numbers or letters that count along one side of a grid, or both.

use std::ops::Range;

use ferz::puzzle::InputError;

use super::cells::{SEPARATORS, is_gap, split, words};
use super::legend::{Entry, Legend};
use super::queue::Reader;
use super::row::{BARS, Kinds, Row};
use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer::{self, is_padding};

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Both,
    Right,
}

/// Where a label stands in its sequence: `3`, `c`, `r3` and `**3**` are all the third.
fn ordinal(label: &str) -> Option<usize> {
    let label = label.trim_matches(['*', ':', ')']);
    if let [letter @ (b'a'..=b'z' | b'A'..=b'Z')] = label.as_bytes() {
        return Some(usize::from(letter.to_ascii_lowercase() - b'a') + 1);
    }
    let number = label.trim_start_matches(|symbol: char| symbol.is_alphabetic() || symbol == '_');
    lexer::whole(number, u32::MAX as usize)
}

/// How many labels there are, if they count up from 0 or 1.
fn count_up<'a>(mut labels: impl Iterator<Item = &'a str>) -> Option<usize> {
    let first = ordinal(labels.next()?).filter(|&first| first < 2)?;
    let mut count = 1;
    for label in labels {
        if ordinal(label)? != first + count {
            return None;
        }
        count += 1;
    }
    Some(count)
}

/// How many columns a line labels after its first `corner` words. Each label is a word, or else a
/// character, as in `abcd`.
pub(super) fn heading(line: &str, corner: usize) -> Option<usize> {
    let labels = words(line).skip(corner);
    let characters = labels.clone().flat_map(|word| word.split_inclusive(|_| true));
    count_up(labels).filter(|&count| count > 1).or_else(|| count_up(characters))
}

/// The ordinal of a line's label on this `side`, and the rest of the line.
fn label(line: &str, side: Side) -> Option<(usize, &str)> {
    let mut rest = line.trim_matches(is_padding);
    if let Some(inside) = rest.strip_prefix(BARS) {
        rest = inside.strip_suffix(BARS).unwrap_or(inside);
    }
    match side {
        Side::Left => left_label(rest),
        Side::Right => right_label(rest),
        Side::Both => {
            let (right, rest) = right_label(rest)?;
            left_label(rest).filter(|&(left, _)| left == right)
        }
    }
}

fn left_label(line: &str) -> Option<(usize, &str)> {
    let line = line.trim_start_matches(is_gap);
    let (label, rest) = line.split_at(line.find(is_gap)?);
    let ordinal = ordinal(label)?;
    let rest = rest.trim_start_matches(is_padding);
    Some((ordinal, rest.strip_prefix(SEPARATORS).unwrap_or(rest)))
}

fn right_label(line: &str) -> Option<(usize, &str)> {
    let label = words(line).next_back()?;
    let ordinal = ordinal(label)?;
    let rest = line.trim_end_matches(is_gap).strip_suffix(label)?.trim_end_matches(is_padding);
    Some((ordinal, rest.strip_suffix(SEPARATORS).unwrap_or(rest)))
}

impl<L: Legend> Reader<L> {
    /// Makes plain rows of the lines from `from`, if they are a labelled grid whose size `fits`.
    /// `heading` is the index of the line that labels its columns, if there is one.
    pub(super) fn drop_row_labels(
        &mut self,
        from: usize,
        heading: Option<usize>,
        fits: impl Fn(usize) -> bool,
    ) -> Result<bool, InputError> {
        let may_have_label = match self.peek(from) {
            Entry::Row(row) => row.width > 3 && !row.is_labelled,
            Entry::Title | Entry::Fault(_) | Entry::Size(_) => true,
            // Under a heading, what looks like a list of columns may be a label and a row.
            Entry::Whole(_) => from > 0,
            _ => false,
        };
        if !may_have_label {
            return Ok(false);
        }
        let mut sides = [Side::Left, Side::Both, Side::Right].into_iter();
        let found = sides.find_map(|side| self.labelled_rows(from, side));
        let Some(rows) = found.filter(|rows| fits(rows.len())) else { return Ok(false) };
        if sides.any(|side| self.labelled_rows(from, side).is_some()) {
            fail!(
                self.ahead[from].line,
                "the first and the last column both count along these rows, so either could be \
                their labels; delete the labels"
            );
        }
        if let Some(used) = self.used_if_cells(&rows) {
            let Some(heading) = heading else {
                fail!(
                    self.ahead[from].line,
                    "the numbers that count along these rows could be labels, or {cell}s; delete \
                    the labels or the blank columns, or write each empty {cell} as `.`",
                    cell = L::CELL
                );
            };
            if self.heads_all(heading, from, used, rows.len()) {
                return Ok(false);
            }
        } else if from == 0 && rows.iter().all(|(_, row)| row.is_blank()) {
            // Numbers with nothing beside them label nothing.
            return Ok(false);
        }
        for (index, row) in rows {
            self.ahead[index].entry =
                Entry::Row(Row { is_labelled: true, may_be_rule: false, ..row });
        }
        Ok(true)
    }

    /// The columns that some labelled rows fill, if their labels could be cells of a grid with a blank margin.
    fn used_if_cells(&self, rows: &[(usize, Row)]) -> Option<Range<usize>> {
        let (mut start, mut end) = (usize::MAX, 0);
        for (index, _) in rows {
            let whole = self.ahead[*index].entry.row()?;
            if whole.is_marked() || whole.kinds.contains(Kinds::STRAY) {
                return None;
            }
            (start, end) = (start.min(whole.span.start), end.max(whole.span.end));
        }
        Some(start..end).filter(|used| used.len() <= rows.len())
    }

    /// Whether a heading has just `size` words, of which one stands over each `used` column of the row `first`.
    fn heads_all(&self, heading: usize, first: usize, used: Range<usize>, size: usize) -> bool {
        let Some(row) = self.ahead[first].entry.row() else { return false };
        let fields = lexer::record(&self.ahead[heading].text, row.separator);
        fields.len() == row.width
            && fields.iter().filter(|field| !field.is_empty()).count() == size
            && fields.get(used).is_some_and(|above| above.iter().all(|field| !field.is_empty()))
    }

    /// The indices of the lines from `from` whose labels count up from 0 or 1, or down to 1.
    fn counted_lines(&mut self, from: usize, side: Side) -> Option<Vec<usize>> {
        let (first, _) = label(&self.ahead[from].text, side)?;
        let counts_up = first < 2;
        // A square grid has no more rows than its first line has bytes.
        let most = self.ahead[from].text.len();
        let (mut indices, mut last, mut end) = (vec![from], first, from + 1);
        while (counts_up || last > 1) && indices.len() < most {
            // A lone line above a gap is a puzzle by itself, unless it stands under a heading.
            let passes_gaps = indices.len() > 1 || from > 0;
            let index =
                self.skip(end, |entry| entry.may_be_rule() || entry.is_gap() && passes_gaps);
            let next = if counts_up { last + 1 } else { last - 1 };
            if label(&self.item(index).text, side).is_none_or(|(found, _)| found != next) {
                break;
            }
            indices.push(index);
            (last, end) = (next, index + 1);
        }
        (counts_up || last == 1).then_some(indices)
    }

    /// The rows from `from` with their indices and without their labels, if they make a square grid.
    fn labelled_rows(&mut self, from: usize, side: Side) -> Option<Vec<(usize, Row)>> {
        let indices = self.counted_lines(from, side)?;
        let size = indices.len();
        if size < 3 || !L::is_size(size) {
            return None;
        }
        let mut rows = Vec::new();
        for &index in &indices {
            let (_, rest) = label(&self.ahead[index].text, side)?;
            // The cells are those next to the label.
            let row = split::<L>(rest);
            let start = if side == Side::Right { row.width.checked_sub(size)? } else { 0 };
            let row = row.crop(start..start + size)?;
            if row.kinds.contains(Kinds::STRAY) || row.is_uneven {
                return None;
            }
            rows.push((index, row));
        }
        // The labels are cells after all if the rest has no blank cell but is a column short.
        let span = &rows[0].1.span;
        let is_solid = |row: &Row| row.span == *span && !row.has_inner_blank();
        if span.len() + 1 == size && rows.iter().all(|(_, row)| is_solid(row)) {
            return None;
        }
        // They are also cells if one more row follows, which neither starts nor heads another grid.
        let (first, _) = label(&self.ahead[from].text, side)?;
        let after = self.skip(indices[size - 1] + 1, |_| false);
        let after = self.item(after);
        let goes_on = after.entry.row().is_some_and(|row| row.width > size && !row.may_be_rule)
            && label(&after.text, side).is_none_or(|(found, _)| found != first)
            && heading(&after.text, 0) != Some(size);
        (!goes_on).then_some(rows)
    }
}
