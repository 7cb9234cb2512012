//! Labels of columns: a line that counts up, above a grid or under it.

use ferz::puzzle::InputError;

use super::cells::{is_gap, split, words};
use super::labels::heading;
use super::legend::{Entry, Legend};
use super::queue::{Above, Hint, MAX_MARGIN, Reader};
use super::row::{Kinds, Row};
use crate::problems::kit::fault::fail;

impl<L: Legend> Reader<L> {
    /// Drops the labels of any grid that starts at the next entry, or those under the last grid.
    pub(crate) fn drop_labels(&mut self) -> Result<(), InputError> {
        if self.is_blank_header() {
            self.ahead.drain(..2);
        }
        let top = (0..MAX_MARGIN).take_while(|&index| self.is_margin(index)).count();
        if let Some(start @ 1..) = self.after_labels(top)? {
            self.ahead.drain(..start);
            self.above = Above::Other;
        }
        Ok(())
    }

    /// A Markdown table must have a header, and people leave it blank.
    fn is_blank_header(&mut self) -> bool {
        let size = match self.peek(0) {
            Entry::Row(row) if row.is_blank() && row.is_framed() => row.inner_width(),
            _ => return false,
        };
        let is_framed = |&index: &usize| self.peek(index).row().is_some_and(Row::is_framed);
        let rows = (2..size + 3).take_while(is_framed).count();
        rows == size && self.ahead[1].text.contains('-')
    }

    /// Whether an entry is a blank row, or the rule under a blank header.
    fn is_margin(&mut self, index: usize) -> bool {
        match self.peek(index) {
            Entry::Row(row) => row.is_blank() && !row.is_labelled || index == 1 && row.may_be_rule,
            Entry::Rule => index == 1,
            _ => false,
        }
    }

    /// If the line `top` is a heading or starts a labelled grid, the index from which to read on.
    /// The labels of the rows are then taken off.
    fn after_labels(&mut self, top: usize) -> Result<Option<usize>, InputError> {
        let item = self.item(top);
        // A line of one word has no label, and is a heading only if it starts as one does.
        let starts_heading =
            ["01", "12", "ab", "AB"].iter().any(|start| item.text.starts_with(start));
        if matches!(item.entry, Entry::Gap | Entry::Rule | Entry::Remark)
            || !starts_heading && !item.text.contains(is_gap)
        {
            return Ok(None);
        }
        let (line, is_title) = (item.line, matches!(item.entry, Entry::Title));
        // The row `0 1` is too short to be taken for a heading.
        let least = if item.entry.row().is_some() { 3 } else { 2 };
        let columns = heading(&item.text, 0).filter(|&count| count >= least);
        let columns_after_corner = heading(&item.text, 1).filter(|&count| count >= least);
        let cells_after_blank =
            item.entry.row().filter(|row| row.span.start > 0).map(|row| row.width - 1);

        if columns.is_some() || columns_after_corner.is_some() {
            let next = self.skip(top + 1, |entry| entry.is_gap() || entry.may_be_rule());
            let fits = |size| [columns, columns_after_corner].contains(&Some(size));
            if self.drop_row_labels(next, Some(top), fits)? {
                return Ok(Some(next));
            }
        }
        if let Some(columns) = columns
            && self.heads_plain_rows(top, columns)?
        {
            return Ok(Some(self.skip(top + 1, Entry::is_gap)));
        }
        if self.drop_row_labels(top, None, |_| true)? {
            return Ok(Some(top));
        }
        if let Above::Grid { size, is_labelled } = self.above
            && columns == Some(size)
            && (is_labelled || is_title)
        {
            return Ok(Some(top + 1));
        }
        if let Some(cells @ 4..) = cells_after_blank
            && self.drop_row_labels(top + 1, None, |size| size == cells)?
        {
            fail!(
                line,
                "the rows under this line have labels, so it could be a row or the labels of the \
                columns; number it in order, or start it with `.`"
            );
        }
        Ok(None)
    }

    /// Whether the line `top`, which counts to `size`, labels the columns of rows that have no labels.
    fn heads_plain_rows(&mut self, top: usize, size: usize) -> Result<bool, InputError> {
        let sample = self.sample_under(top);
        let could_be_row = self.ahead[top].entry.row().is_some();
        let indices = match could_be_row {
            true => self.find_rows(top + 1, size - 1, 2 * size, &sample),
            false => self.find_rows(top + 1, 0, 1, &sample),
        };
        let rows = self.rows_at(&indices);
        let fits = |row: &&Row| row.span.len() == size || row.crop(sample.span.clone()).is_some();
        let heads = if sample.span.len() != size || !rows.iter().take(size).all(fits) {
            false
        } else if could_be_row {
            L::is_size(size) && self.is_surplus_row(top, size, &indices)?
        } else {
            // Above `1000` or `1 1 1`, it may be a board's list of columns.
            rows.iter().any(|row| row.separator.is_some() && row.cells.contains(|cell| cell != '1'))
        };
        if heads {
            self.hint = Some(Hint { size, first_column: Some(sample.span.start) });
        }
        Ok(heads)
    }

    /// What a row looks like that has a cell under each word of the line `top`.
    fn sample_under(&mut self, top: usize) -> Row {
        let mut dots = String::new();
        for symbol in self.ahead[top].text.chars() {
            if is_gap(symbol) {
                dots.push(symbol);
            } else if !dots.ends_with('.') {
                dots.push('.');
            }
        }
        let mut sample = split::<L>(&dots);
        let first = self.skip(top + 1, Entry::may_be_rule);
        sample.kinds = match self.peek(first) {
            // In a Markdown table, the dashes under the header are no row.
            Entry::Row(row) if sample.is_framed() => row.kinds | Kinds::BLANK,
            Entry::Row(row) => row.kinds | Kinds::EMPTY,
            _ => Kinds::EMPTY,
        };
        sample
    }

    /// Whether the rows at `indices` are a whole grid without the line `top`, such as `1 2 3 4`.
    fn is_surplus_row(
        &self,
        top: usize,
        size: usize,
        indices: &[usize],
    ) -> Result<bool, InputError> {
        let item = &self.ahead[top];
        // The same line may head the next grid.
        let again = (size..indices.len()).find(|&at| self.ahead[indices[at]].text == item.text);
        let rows = self.rows_at(&indices[..again.unwrap_or(indices.len())]);
        let first_label = words(&item.text).next();
        let is_from_zero = first_label == Some("0");
        let height = rows.iter().rposition(|row| !row.is_blank()).map_or(0, |last| last + 1);
        let has_blank_cells =
            rows.iter().any(|row| row.has_inner_blank()) || !rows.iter().any(|row| row.is_marked());
        // Blank rows at the end are then empty rows of the grid, or the rest of the sheet.
        let ends_blank = height < size && rows.len() >= size && (has_blank_cells || is_from_zero);
        // Only `1 2 3 4` is likely to come again as a row.
        let may_be_twice = again.is_some() && size == 4 && !is_from_zero;
        let has_letters = rows.iter().any(|row| row.cells.contains(char::is_alphabetic));
        let is_like_row = !is_from_zero && (first_label == Some("1") || has_letters);
        if is_like_row && (ends_blank || may_be_twice && has_blank_cells) {
            fail!(
                item.line,
                "this line could be the first row, or the labels of the columns; delete the \
                labels, or else the empty rows under the grid"
            );
        }
        Ok(ends_blank || height == size && (!may_be_twice || has_blank_cells))
    }
}
