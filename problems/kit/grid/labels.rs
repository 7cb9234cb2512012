//! Labels of rows and columns: numbers or letters that count along the sides of a grid.

use super::row::{BARS, DELIMITERS, Row, is_gap, is_padding, split, words};
use super::{Entry, InputError, Legend, MAX_MARGIN, Reader, fail};

/// Where a label stands in its sequence: `3`, `c`, `r3` and `**3**` are all the third.
fn ordinal(word: &str) -> Option<usize> {
    let word = word.trim_matches(['*', ':', ')']);
    match word.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter & 31)),
        _ if word.ends_with(".0") || word.contains('+') => word
            .parse()
            .ok()
            .filter(|it: &f32| it.fract() == 0.0 && *it >= 0.0)
            .map(|it| it as usize),
        _ => word.trim_start_matches(|c: char| c.is_alphabetic() || c == '_').parse().ok(),
    }
}

/// How many columns a line labels after `corner` words, if they count up from 0 or 1.
pub(super) fn heading(text: &str, corner: usize) -> Option<usize> {
    let count = |mut labels: &mut dyn Iterator<Item = &str>| {
        let first = ordinal(labels.next()?).filter(|&first| first < 2)?;
        (&mut labels).try_fold(1, |count, it| (ordinal(it)? == first + count).then_some(count + 1))
    };
    let mut words = words(text).skip(corner);
    let mut letters = words.clone().flat_map(|word| word.split_inclusive(|_| true));
    count(&mut words).filter(|&it| it > 1).or_else(|| count(&mut letters))
}

/// The label of a row and the rest of its line, if it has one on just these sides.
fn label(line: &str, [left, right]: [bool; 2]) -> Option<(usize, &str)> {
    let is_separator = |c| DELIMITERS.contains(&c) || BARS.contains(&c);
    let (mut text, mut found) = (line.trim_matches(is_padding), None);
    if let Some(inner) = text.strip_prefix(BARS) {
        text = inner.strip_suffix(BARS).unwrap_or(inner);
    }
    if right {
        let word = words(text).next_back()?;
        found = Some(ordinal(word)?);
        text = text.trim_end_matches(is_gap).strip_suffix(word)?.trim_end_matches(is_padding);
        text = text.strip_suffix(is_separator).unwrap_or(text);
    }
    if left {
        text = text.trim_start_matches(is_gap);
        let (word, rest) = text.split_at(text.find(is_gap)?);
        found = ordinal(word.trim_end_matches('.')).filter(|&own| found.is_none_or(|it| it == own));
        text = rest.trim_start_matches(is_padding);
        text = text.strip_prefix(is_separator).unwrap_or(text);
    }
    Some((found?, text))
}

impl<L: Legend> Reader<L> {
    /// Drops the labels of any grid that starts at the next entry, or those under the last one.
    pub(crate) fn drop_labels(&mut self) -> Result<(), InputError> {
        if self.is_blank_header() {
            self.ahead.drain(..2);
        }
        let is_blank = |&index: &usize| match self.peek(index) {
            Entry::Row(row) => {
                row.span.is_empty() && !row.is_labelled || index == 1 && row.is_faint
            }
            entry => index == 1 && matches!(entry, Entry::Rule),
        };
        let at = (0..MAX_MARGIN).take_while(is_blank).count();
        let (above, item) = (self.above, self.item(at));
        // A line of one word has no label, and is a heading only if it starts as one.
        let is_plain = || {
            !item.text.contains(is_gap)
                && !["01", "12", "ab", "AB"].iter().any(|it| item.text.starts_with(it))
        };
        if matches!(item.entry, Entry::Gap | Entry::Rule | Entry::Remark) || is_plain() {
            return Ok(());
        }
        let least = if item.entry.row().is_some() { 3 } else { 2 };
        let [bare, cornered] = [0, 1].map(|it| heading(&item.text, it).filter(|&n| n >= least));
        let is_title = matches!(item.entry, Entry::Title(_));
        let corner = item.entry.row().filter(|row| row.span.start > 0).map(|row| row.width - 1);
        let next = bare.or(cornered).map(|_| self.skip(at + 1, |it| it.is_gap() || it.is_faint()));
        let fits = |size| bare == Some(size) || cornered == Some(size);
        let start = match next {
            Some(next) if self.unlabel(next, fits) => next,
            _ if bare.map_or(Ok(false), |it| self.heads(at, it))? => {
                self.skip(at + 1, Entry::is_gap)
            }
            _ if above.is_some_and(|it| bare == Some(it.0) && (it.1 || is_title)) => at + 1,
            _ if self.unlabel(at, |_| true) => at,
            _ if corner > Some(3) && self.unlabel(at + 1, |size| corner == Some(size)) => {
                fail!(
                    self.ahead[at].line,
                    "the rows under this line have labels, so it could be a \
                    row or the labels of the columns; number it in order, or start it with `.`"
                )
            }
            _ => 0,
        };
        self.above = self.above.filter(|_| start == 0);
        self.ahead.drain(..start);
        Ok(())
    }

    /// A Markdown table must have a header, and people leave it blank.
    fn is_blank_header(&mut self) -> bool {
        let is_framed = |it: &Entry<_>| it.row().is_some_and(Row::is_framed);
        let first = self.peek(0).row().filter(|row| row.is_framed() && row.span.is_empty());
        first.map(|row| row.width - 2).is_some_and(|size| {
            let rows = (2..size + 3).take_while(|&it| is_framed(self.peek(it))).count();
            rows == size && size > 1 && self.ahead[1].text.contains('-')
        })
    }

    /// Makes plain rows of the lines from `from`, if they are a labelled grid whose size `fits`.
    fn unlabel(&mut self, from: usize, fits: impl Fn(usize) -> bool) -> bool {
        let sides = [[true, false], [true, true], [false, true]];
        let rows = sides.into_iter().find_map(|sides| self.labelled(from, sides));
        let Some(rows) = rows.filter(|rows| fits(rows.len())) else { return false };
        for (index, row) in rows {
            self.ahead[index].entry = Entry::Row(Row { is_labelled: true, is_faint: false, ..row });
        }
        true
    }

    /// The rows from `from` without their labels, if those count them all, up or down.
    fn labelled(&mut self, from: usize, sides: [bool; 2]) -> Option<Vec<(usize, Row)>> {
        match self.peek(from) {
            Entry::Row(row) if row.width > 3 && !row.is_labelled => {}
            Entry::Title(_) | Entry::Fault { .. } | Entry::Size(_) => {}
            Entry::Whole(_) if from > 0 => {}
            _ => return None,
        }
        let first = label(&self.ahead[from].text, sides)?.0;
        let (mut lines, mut last, mut end) = (vec![from], first, from + 1);
        while (first < 2 || last > 1) && lines.len() < self.ahead[from].text.len() {
            let index = self.skip(end, |it| it.is_faint() || it.is_gap() && lines.len() > 1);
            let next = if first < 2 { last + 1 } else { last - 1 };
            if label(&self.item(index).text, sides).is_none_or(|(found, _)| found != next) {
                break;
            }
            (last, end) = (next, index + 1);
            lines.push(index);
        }
        let size =
            Some(lines.len()).filter(|&it| it > 2 && L::is_size(it) && first.min(last) < 2)?;
        let rows = lines.into_iter().map(|index| {
            let row = split::<L>(label(&self.ahead[index].text, sides)?.1);
            Some((index, row.crop(0..size).filter(|row| row.kinds & Row::STRAY == 0)?))
        });
        let rows: Vec<_> = rows.collect::<Option<_>>()?;
        // The labels are cells if the rest is a column short, or if one more row follows.
        let span = &rows[0].1.span;
        let is_short = (span.len() + 1 == size || from == 0 && span.is_empty())
            && rows.iter().all(|it| it.1.span == *span);
        let after = self.skip(end, |_| false);
        let after = self.item(after);
        let goes_on = after.entry.row().is_some_and(|row| row.width > size && !row.is_faint)
            && label(&after.text, sides).is_none_or(|it| it.0 != first)
            && heading(&after.text, 0) != Some(size);
        (!is_short && !goes_on).then_some(rows)
    }

    /// Whether the line `at`, which counts to `size`, only labels the columns of a grid.
    fn heads(&mut self, at: usize, size: usize) -> Result<bool, InputError> {
        let text = self.ahead[at].text.clone();
        let dots =
            text.split_inclusive(is_gap).map(|it| match it.trim_start_matches(|c| !is_gap(c)) {
                gap if gap.len() < it.len() => format!(".{gap}"),
                gap => gap.into(),
            });
        let mut head = split::<L>(&dots.collect::<String>());
        let could_be_row = self.peek(at).row().is_some();
        let (most, gaps) = if could_be_row { (2 * size, size - 1) } else { (1, 0) };
        let shown = self.skip(at + 1, Entry::is_faint);
        let empty = if head.is_framed() { Row::BLANK } else { Row::EMPTY };
        head.kinds = self.peek(shown).row().map_or(Row::EMPTY, |row| row.kinds | empty);
        let rows = self.rows(at + 1, most, gaps, &head);
        let first = words(&text).next();
        let is_rare = size > 4 || first == Some("0");
        let repeats = is_rare && rows.get(size).is_some_and(|&it| self.ahead[it].text == text);
        let rows: Vec<&Row> = rows.iter().filter_map(|&it| self.ahead[it].entry.row()).collect();
        let fits = |row: &&Row| row.span.len() == size || row.crop(head.span.clone()).is_some();
        let height = rows.iter().rposition(|row| !row.span.is_empty()).map_or(0, |last| last + 1);
        // Whether blank rows at the end may be empty ones of the grid.
        let has_blanks = rows[..height].iter().any(|row| row.cells.trim().contains(' '))
            || !rows.iter().any(|row| row.is_marked());
        let has_letters = rows.iter().any(|row| row.cells.contains(char::is_alphabetic));

        let heads = if head.span.len() != size || !rows.iter().take(size).all(fits) {
            false
        } else if !could_be_row {
            rows.iter().any(|row| row.separator.is_some() && row.cells.contains(|c| c != '1'))
        } else if height < size && rows.len() >= size && (has_blanks || first == Some("0")) {
            if first == Some("1") || has_letters && first != Some("0") {
                fail!(
                    self.ahead[at].line,
                    "this line could be the first row, or the labels of the \
                    columns; delete the labels, or else the empty rows under the grid"
                );
            }
            true
        } else {
            height == size || repeats
        };
        self.hint = heads.then_some((size, Some(head.span.start))).or(self.hint);
        Ok(heads)
    }
}
