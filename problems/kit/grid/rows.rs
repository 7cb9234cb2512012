//! Collects the rows of one grid, and tells its empty rows from rules.

use std::borrow::Cow;
use std::ops::Range;

use ferz::puzzle::InputError;

use super::legend::{Entry, Legend};
use super::queue::{Above, Item, MAX_MARGIN, Reader};
use super::row::{Kinds, Row};
use super::titles::odd_word;
use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer::DELIMITERS;

/// A grid whose rows are being taken.
struct Draft {
    /// The line of its first row.
    start: usize,
    /// A row that shows how the grid is drawn.
    sample: Row,
    /// The cells of each line that are not margin.
    columns: Range<usize>,
    /// Whether empty cells are blank, so that only the separators place them.
    has_blank_cells: bool,
    /// The size that a line above it gave.
    given: Option<usize>,
    /// How many rows have been taken.
    height: usize,
    /// The height at each place where a blank line or a comment parts the rows.
    gaps: Vec<usize>,
    /// Why the grid could end elsewhere, if something was taken as part of it that may not be.
    doubt: Option<String>,
}

impl Draft {
    fn size(&self) -> usize {
        self.columns.len()
    }

    /// A row without its margin, if it has the grid's width.
    fn fit<'a, L: Legend>(&self, row: &'a Row) -> Option<Cow<'a, Row>> {
        let size = self.size();
        if row.width == size && (!self.has_blank_cells || self.sample.width == size) {
            Some(Cow::Borrowed(row))
        } else if row.span.len() == size {
            row.crop(row.span.clone()).map(Cow::Owned)
        } else if L::WAITS || row.width == self.sample.width {
            row.crop(self.columns.clone()).map(Cow::Owned)
        } else {
            None
        }
    }

    fn wrong_width<L: Legend>(&self, row: &Row) -> String {
        let count = if self.has_blank_cells { row.inner_width() } else { row.span.len() };
        let cells = format!("{count} {}{}", L::CELL, if count == 1 { "" } else { "s" });
        match self.given {
            Some(size) if self.height == 0 => {
                format!("this row has {cells}, but its size is given as {size}")
            }
            _ => format!("this row has {cells}, but the {} is {} wide", L::GRID, self.size()),
        }
    }

    fn too_short<L: Legend>(&self, height: usize) -> String {
        let (grid, cell, size) = (L::GRID, L::CELL, self.size());
        format!("this {grid} ends after {height} row(s), but it is {size} {cell}s wide")
    }
}

impl<L: Legend> Reader<L> {
    /// Takes the grid that starts at the next entry, and gives each row to `keep` with its line.
    /// Tells its size, or `None` if that entry was only decoration.
    pub(crate) fn grid(
        &mut self,
        given: Option<usize>,
        mut keep: impl FnMut(&Item<L::Whole>, &Row) -> Result<(), InputError>,
    ) -> Result<Option<usize>, InputError> {
        let Some(sample) = self.sample(given) else {
            self.take();
            return Ok(None);
        };
        let mut draft = self.draft(sample, given)?;
        while draft.height < draft.size() {
            let item = self.take();
            let Some(row) = self.next_row(&item, &mut draft)? else { continue };
            let Some(row) = draft.fit::<L>(row) else {
                fail!(item.line, "{}", draft.wrong_width::<L>(row));
            };
            if row.may_be_rule && row.kinds != Kinds::HASH {
                draft.doubt = Some(format!("line {} may be an empty row or a divider", item.line));
            }
            keep(&item, &row)?;
            draft.sample.kinds |= row.kinds;
            draft.height += 1;
        }
        let is_labelled = draft.sample.is_labelled;
        self.above = Above::Grid { size: draft.size(), is_labelled };
        self.hint = None;
        if !is_labelled {
            self.check_blank_rows_under(&draft)?;
            self.check_rows_under(&draft)?;
        }
        Ok(Some(draft.size()))
    }

    /// If the next entry is the first row of a grid, a row that shows how that grid is drawn.
    /// It has the kind `BLANK` only if blank cells may be part of the grid.
    fn sample(&mut self, given: Option<usize>) -> Option<Row> {
        let first = self.peek(0).row()?.clone();
        let size = if first.is_marked() { first.span.len() } else { first.inner_width() };
        let mut sample: Option<Row> = None;
        // The lines so far that are surely rows, and those that could be rules and are like the first.
        let (mut sure, mut alike) = (0, 0);
        for index in 0..3 * first.width + MAX_MARGIN {
            match self.peek(index) {
                Entry::Row(row) if row.may_be_rule => {
                    alike += usize::from(!L::is_decoration(&first, row));
                    if sure == 0 && alike == size && !first.is_blank() {
                        break;
                    }
                }
                Entry::Row(row) => {
                    sample.get_or_insert_with(|| row.clone()).kinds |= row.kinds;
                    sure += 1;
                    if row.kinds.intersects(Kinds::EMPTY) && !row.is_full() || sure >= size {
                        break;
                    }
                }
                Entry::Rule => {}
                _ => break,
            }
        }
        let mut sample = match sample {
            Some(sample) => sample,
            None if self.is_empty_grid(&first, alike, given.unwrap_or(size), given.is_some()) => {
                first.clone()
            }
            None => return None,
        };
        if sample.is_marked() && sample.kinds.contains(Kinds::BLANK) && !sample.has_inner_blank() {
            // Beside symbols for empty cells, blank cells at the ends are a margin, unless the size
            // or the next row shows that they are cells.
            let next = self
                .peek(1)
                .row()
                .filter(|row| !first.may_be_rule && !row.may_be_rule && !row.is_framed());
            let wider = next.map(|row| row.span.len()).filter(|&cells| cells > sample.span.len());
            sample.kinds.set(Kinds::BLANK, given.or(wider) == Some(sample.width));
        }
        (!L::is_decoration(&first, &sample)).then_some(sample)
    }

    /// Whether `count` lines like `first`, which could all be rules, are an empty grid of `size`.
    fn is_empty_grid(&self, first: &Row, count: usize, size: usize, is_given: bool) -> bool {
        // Blank rows directly under a grid are the rest of its sheet, or the margin of the next.
        let is_rest_of_sheet = first.is_blank() && matches!(self.above, Above::Grid { .. });
        let is_square = count >= size && (size..=size + 2).contains(&first.width);
        !L::WAITS && is_square && (size > 1 || is_given) && !is_rest_of_sheet
    }

    /// Finds the columns of the grid that starts at the next entry.
    fn draft(&mut self, sample: Row, given: Option<usize>) -> Result<Draft, InputError> {
        let has_blank_cells = sample.kinds.contains(Kinds::BLANK);
        let columns = if sample.is_labelled {
            0..given.unwrap_or(sample.width)
        } else if has_blank_cells {
            self.margins(&sample, given)?
        } else {
            sample.span.start..sample.span.start + given.unwrap_or(sample.span.len())
        };
        let mut doubt = None;
        if given.is_none() && columns.len() < sample.width {
            if sample.separator.is_some_and(|separator| DELIMITERS.contains(&separator)) {
                doubt = Some(format!("its blank cells may be {}s or not", L::CELL));
            } else if has_blank_cells {
                doubt = Some("its outer bars may be a frame or not".into());
            }
        }
        let start = self.ahead[0].line;
        Ok(Draft {
            start,
            sample,
            columns,
            has_blank_cells,
            given,
            height: 0,
            gaps: Vec::new(),
            doubt,
        })
    }

    /// The row that an item inside a grid is, or `None` if it is to be passed over.
    fn next_row<'a>(
        &mut self,
        item: &'a Item<L::Whole>,
        draft: &mut Draft,
    ) -> Result<Option<&'a Row>, InputError> {
        let (line, height) = (item.line, draft.height);
        match &item.entry {
            Entry::Row(row) if !L::is_decoration(row, &draft.sample) => Ok(Some(row)),
            Entry::Gap if draft.given.is_none() && draft.gaps.last() != Some(&height) => {
                draft.gaps.push(height);
                draft.doubt = Some(format!("it may end at line {line} with rows missing"));
                Ok(None)
            }
            Entry::Row(_) | Entry::Gap | Entry::Rule => Ok(None),
            Entry::Fault(cause) => fail!(line, "{cause}"),
            Entry::Title => {
                let (word, short) = (odd_word(&item.text), draft.too_short::<L>(height));
                fail!(line, "`{word}` is not a {}; or if this line is a title, {short}", L::CELL)
            }
            _ => {
                let mut cause = draft.too_short::<L>(height);
                if draft.has_blank_cells && draft.given.is_none() && height > 1 {
                    cause += "; if it has a margin or a trailing separator, ";
                    cause += &format!("put the line `{height}x{height}` above it");
                }
                Err(self.cut_short(draft.start, cause))
            }
        }
    }

    /// Refuses blank rows under a board of blank cells, if they are enough for an empty one.
    fn check_blank_rows_under(&mut self, draft: &Draft) -> Result<(), InputError> {
        if L::WAITS || !draft.has_blank_cells || draft.sample.is_marked() {
            return Ok(());
        }
        let size = draft.size();
        let indices = self.find_rows(0, 0, size, &draft.sample);
        if indices.len() == size && self.rows_at(&indices).into_iter().all(Row::is_blank) {
            fail!(
                self.ahead[indices[0]].line,
                "these blank rows could be an empty board, or the rest of a sheet; put the line \
                `{size}x{size}` above an empty board, or else delete them"
            );
        }
        Ok(())
    }

    /// Refuses a row directly under a grid, unless it surely starts another.
    fn check_rows_under(&mut self, draft: &Draft) -> Result<(), InputError> {
        if !L::WAITS && draft.doubt.is_none() {
            return Ok(());
        }
        let (grid, cell, size) = (L::GRID, L::CELL, draft.size());
        let may_be_empty_row = |row: &Row| !L::WAITS && draft.has_blank_cells && row.is_framed();
        let next =
            self.skip(0, |entry| entry.may_be_rule() && !entry.row().is_some_and(may_be_empty_row));
        let mut next = match self.peek(next) {
            Entry::Row(row) if draft.fit::<L>(row).is_some() => row.clone(),
            _ => return Ok(()),
        };
        if let Some(doubt) = &draft.doubt
            && !L::WAITS
        {
            fail!(
                draft.start,
                "cannot tell where this {grid} ends: {doubt}; put a blank line between {grid}s"
            );
        }
        // Gaps may part the bands, or all the rows. Any other may be the end of a short grid.
        if let (Some(&band @ 1..), Some(&last)) = (draft.gaps.first(), draft.gaps.last()) {
            let between_bands = (band..size).step_by(band);
            if !size.is_multiple_of(band) || !between_bands.eq(draft.gaps.iter().copied()) {
                fail!(draft.start, "{}", draft.too_short::<L>(last));
            }
        }
        next.kinds |= Kinds::EMPTY;
        let rows = size + self.find_rows(0, size, size, &next).len();
        if rows < 2 * size {
            fail!(draft.start, "this {grid} has {rows} rows, but it is {size} {cell}s wide");
        }
        Ok(())
    }
}
