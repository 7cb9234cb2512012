//! Blank cells around a grid: a spreadsheet's margins, trailing separators, the outside of a frame.
//!
//! Where empty cells are blank too, the grid's size and its place have to be inferred.

use std::ops::Range;

use ferz::puzzle::InputError;

use super::labels::heading;
use super::legend::Legend;
use super::queue::{Above, Hint, MAX_MARGIN, Reader};
use super::row::{Kinds, Row};
use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer;

/// The lines in which a grid lies, and the part of them that is not blank.
struct Sheet {
    /// Where its rows stand in the queue.
    indices: Vec<usize>,
    /// All columns but the outside of a frame.
    columns: Range<usize>,
    /// How many rows the grid could lie in. They go on past the sheet, if another grid follows.
    room: usize,
    used_rows: Range<usize>,
    used_columns: Range<usize>,
}

impl Sheet {
    fn new(indices: Vec<usize>, rows: &[&Row], columns: Range<usize>) -> Self {
        let spans = rows.iter().filter(|row| !row.is_blank()).map(|row| &row.span);
        let left = spans.clone().map(|span| span.start).min().unwrap_or(0);
        let right = spans.map(|span| span.end).max().unwrap_or(0);
        let top = rows.iter().position(|row| !row.is_blank()).unwrap_or(0);
        let bottom = rows.iter().rposition(|row| !row.is_blank()).map_or(0, |last| last + 1);
        Self {
            room: indices.len(),
            indices,
            columns,
            used_rows: top..bottom,
            used_columns: left..right,
        }
    }

    /// The side of the smallest square that holds every filled cell.
    fn least_size(&self) -> usize {
        self.used_rows.len().max(self.used_columns.len())
    }

    fn is_framed(&self) -> bool {
        self.columns.start > 0
    }
}

impl<L: Legend> Reader<L> {
    /// Finds the columns of the grid that starts here and has blank cells, as `sample` has, and
    /// drops the rows above it. What fits no reading is left whole, to be refused later.
    pub(super) fn margins(
        &mut self,
        sample: &Row,
        given: Option<usize>,
    ) -> Result<Range<usize>, InputError> {
        let (grid, line, hint) = (L::GRID, self.ahead[0].line, self.hint.take());
        let edit = || format!("or write each empty {} as `.`", L::CELL);
        let sheet = self.sheet(sample, given, hint);
        let Sheet { columns, used_rows, used_columns, .. } = &sheet;
        let width = columns.len();
        if *used_rows == (0..width) && used_columns == columns {
            return Ok(sheet.columns);
        }

        let cells = self.rows_at(&sheet.indices).into_iter().flat_map(|row| row.cells.chars());
        let filled: Vec<char> = cells.filter(|&cell| L::kind(cell) == Kinds::FILLED).collect();
        let fitting = sheet.least_size()..=width.min(sheet.indices.len());
        let solid =
            Some(used_columns.len()).filter(|&size| size > 3 && size * size == filled.len());
        let known =
            given.or(hint.map(|hint| hint.size)).or(solid).filter(|size| fitting.contains(size));
        let mut sizes = fitting.clone().filter(|&size| match known {
            Some(known) => size == known,
            None if size == width => L::is_size(size),
            None => !sheet.is_framed() && L::looks_whole(size, &filled),
        });
        let Some(size) = sizes.next() else {
            let has_margin = used_rows.start > 0 || used_columns.len() < width;
            if has_margin && used_rows.len() > width && given.is_none() {
                let indices = self.find_rows(0, 0, width * MAX_MARGIN, sample);
                let mut last = self.rows_at(&indices).into_iter().rev().take(width);
                if !indices.len().is_multiple_of(width) || last.all(Row::is_blank) {
                    fail!(
                        line,
                        "these could be {grid}s {width} wide, or {grid}s with blank margins; put a \
                        blank line between them, {}",
                        edit()
                    );
                }
            }
            return Ok(columns.start..columns.start + given.unwrap_or(width));
        };
        // Where a sheet surely has some margin, any size that fits is a reading.
        let (height, is_open) = (sheet.indices.len(), known.is_none() && !sheet.is_framed());
        let follows_smaller = matches!(self.above, Above::Grid { size, .. } if size < width);
        let has_surplus = is_open && (height != width || size != width || follows_smaller);
        let larger = fitting.rev().find(|&large| large > size && L::admits(large, &filled));
        if let Some(large) = sizes.next_back().or(larger.filter(|_| has_surplus)) {
            fail!(
                line,
                "this could be a {size} by {size} {grid} with a blank margin, or a {large} by \
                {large} one; put the line `{size}x{size}` or `{large}x{large}` above it, {}",
                edit()
            );
        }

        // The one place for the grid along a side, which has the `used` part among `all`.
        let place = |side: &str, used: &Range<usize>, all: &Range<usize>| {
            let first = used.end.saturating_sub(size).max(all.start);
            if first < used.start.min(all.end - size) {
                fail!(
                    line,
                    "this {grid} could start in {side} {} or a later one; delete the blank \
                    {side}s around it, {}",
                    first - all.start + 1,
                    edit()
                );
            }
            Ok(first)
        };
        let top = place("row", used_rows, &(0..sheet.room))?;
        let left = match hint.and_then(|hint| hint.first_column) {
            Some(left) => left,
            None => place("column", used_columns, columns)?,
        };
        let is_inset = is_open && used_rows.start > top && used_columns.start > left;
        // The filled rows may also belong to two smaller grids, one above the other.
        let may_hold = |less: usize| less >= used_rows.len() || has_surplus && 2 * less <= height;
        if (has_surplus || is_inset)
            && (used_columns.len()..size).any(|less| may_hold(less) && L::admits(less, &filled))
        {
            fail!(
                line,
                "this could be a {size} by {size} {grid}, or a smaller one with a blank margin; \
                put its size above it, as in `{size}x{size}`, {}",
                edit()
            );
        }
        if is_open
            && top > 0
            && (height == 2 * size || height > 2 * size && !L::looks_whole(size, &filled))
        {
            fail!(
                line,
                "this could be one {grid} between blank rows, or two; delete the blank rows around \
                it, {}",
                edit()
            );
        }
        // The grid could start a row higher if its last row is blank. A board could also be wider.
        let may_be_wider = !L::WAITS && known.is_none() && used_rows.end < width;
        let fits_above =
            |column| used_rows.end < size || may_be_wider && !used_columns.contains(&column);
        self.check_title(sample, fits_above)?;
        self.ahead.drain(..sheet.indices[top]);
        Ok(left..left + size)
    }

    /// The rows that start at the next entry, up to the end of the first grid's blank surroundings.
    fn sheet(&mut self, sample: &Row, given: Option<usize>, hint: Option<Hint>) -> Sheet {
        // A grid that fills its sheet is known from as many rows as it has columns.
        let indices = self.find_rows(0, sample.width.max(4) - 2, sample.width, sample);
        let rows = self.rows_at(&indices);
        let is_framed = given != Some(sample.width)
            && rows.iter().all(|row| row.is_framed() || row.width != sample.width);
        let columns = if is_framed { 1..sample.width - 1 } else { 0..sample.width };
        let width = columns.len();
        let first = Sheet::new(indices, &rows, columns.clone());
        if first.used_rows == (0..width) && first.used_columns == columns {
            return first;
        }

        // A gap ends the sheet only once there are rows enough for a grid.
        let is_short = first.used_rows.len() < first.used_columns.len();
        let least =
            if is_short { width.min(first.used_rows.start + first.used_columns.len()) } else { 0 };
        let mut indices = self.find_rows(0, least, 2 * width + MAX_MARGIN, sample);
        // A grid that has a heading ends before the heading of the next.
        if let Some(Hint { size, first_column: Some(_) }) = hint
            && let Some(end) = (size..indices.len())
                .find(|&end| heading(&self.ahead[indices[end]].text, 0) == Some(size))
        {
            indices.truncate(end);
        }
        let rows = self.rows_at(&indices);
        let all = Sheet::new(indices, &rows, columns.clone());

        // Of several grids, the first ends at a blank row.
        let top = all.used_rows.start;
        if all.used_rows.len() > width
            && let Some(end) =
                (top + all.used_columns.len()..=top + width).find(|&end| rows[end].is_blank())
        {
            return Sheet {
                room: all.room,
                ..Sheet::new(all.indices[..end].into(), &rows[..end], columns)
            };
        }
        all
    }

    /// Refuses a title that could be the first row with a mistake. It has the fields of a row, and at
    /// most a word in each, of which one stands in a column where a cell `fits`.
    fn check_title(&self, sample: &Row, fits: impl Fn(usize) -> bool) -> Result<(), InputError> {
        let Above::Title { line, text } = &self.above else { return Ok(()) };
        let fields = lexer::record(text, sample.separator);
        let is_row =
            fields.len() == sample.width && !fields.iter().any(|field| field.contains(' '));
        if is_row && (0..fields.len()).any(|column| !fields[column].is_empty() && fits(column)) {
            fail!(
                *line,
                "this line is a title, or the first row with a mistake; correct it, or start a \
                title with `#`"
            );
        }
        Ok(())
    }
}
