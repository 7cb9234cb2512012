//! Collects the rows of one grid, and tells its empty rows from rules.

use super::row::{DELIMITERS, Row};
use super::titles::odd_word;
use super::{Entry, InputError, Item, Legend, MAX_MARGIN, Reader, fail};

impl<L: Legend> Reader<L> {
    /// Takes the grid that starts at the next entry, and gives each row to `keep` with its line.
    /// Tells its size, or `None` if that entry was only decoration.
    pub(crate) fn grid(
        &mut self,
        given: Option<usize>,
        mut keep: impl FnMut(&Item<L::Whole>, &Row) -> Result<(), InputError>,
    ) -> Result<Option<usize>, InputError> {
        let Some(mut model) = self.model(given) else {
            self.take();
            return Ok(None);
        };
        let columns = match model.kinds & Row::BLANK > 0 && !model.is_labelled {
            true => self.margins(&model, given)?,
            false if model.is_labelled => 0..given.unwrap_or(model.width),
            false => model.span.start..model.span.start + given.unwrap_or(model.span.len()),
        };
        let ([noun, cell], start, size) = (L::NOUNS, self.ahead[0].line, columns.len());
        // Blank cells are placed by the separators alone, so every row needs as many.
        let (width, is_placed) = (model.width, model.kinds & Row::BLANK > 0);
        let fit = |row: &Row| match row.span.len() == size {
            true => row.crop(row.span.clone()),
            false => row.crop(columns.clone()).filter(|_| L::WAITS || row.width == width),
        };
        // Set once a line was taken as part of the grid that may not be.
        let is_delimited = model.separator.is_some_and(|it| DELIMITERS.contains(&it));
        let is_cut = given.is_none() && size < width && (is_placed || is_delimited);
        let blanks =
            if is_delimited { "blank cells may be squares" } else { "outer bars may be a frame" };
        let mut doubt = is_cut.then(|| format!("its {blanks} or not"));
        let (mut rows, mut gaps) = (0, Vec::new());
        let short =
            |rows| format!("this {noun} ends after {rows} row(s), but it is {size} {cell}s wide");
        while rows < size {
            let item = self.take();
            let (line, text) = (item.line, &item.text);
            let row = match &item.entry {
                Entry::Row(row) if !row.belongs::<L>(&model) => continue,
                Entry::Row(row) => row,
                Entry::Title(Some(row))
                    if row.width == width || !text.contains(char::is_alphabetic) =>
                {
                    row
                }
                Entry::Gap if given.is_none() && gaps.last() != Some(&rows) => {
                    gaps.push(rows);
                    doubt = Some(format!("it may end at line {line} with rows missing"));
                    continue;
                }
                Entry::Gap | Entry::Rule => continue,
                Entry::Fault { cause, .. } => fail!(line, "{cause}"),
                Entry::Title(_) => {
                    let (word, short) = (odd_word(text), short(rows));
                    fail!(line, "`{word}` is not a {cell}; or if this line is a title, {short}")
                }
                _ => {
                    let mut cause = short(rows);
                    if is_placed && given.is_none() && rows > 1 {
                        cause += "; if it has a margin or a trailing separator, ";
                        cause += &format!("put the line `{rows}x{rows}` above it");
                    }
                    return Err(self.cut_short(start, cause));
                }
            };
            let cut = (row.width != size || is_placed && size != width).then(|| fit(row));
            let Some(row) = cut.as_ref().map_or(Some(row), Option::as_ref) else {
                let count = if is_placed {
                    row.width - 2 * usize::from(row.is_framed())
                } else {
                    row.span.len()
                };
                let cells = format!("{count} {cell}{}", if count == 1 { "" } else { "s" });
                match given.filter(|_| rows == 0) {
                    Some(_) => fail!(line, "this row has {cells}, but its size is given as {size}"),
                    None => fail!(line, "this row has {cells}, but the {noun} is {size} wide"),
                }
            };
            if row.is_faint && row.kinds != Row::HASH {
                doubt = Some(format!("line {line} may be an empty row or a divider"));
            }
            model.kinds |= row.kinds;
            keep(&item, row)?;
            rows += 1;
        }
        (self.above, self.hint) = (Some((size, model.is_labelled)), None);
        if is_placed && !model.is_labelled && !model.is_marked() && !L::WAITS {
            self.check_blank_rows(&model, size)?;
        }
        if model.is_labelled || doubt.is_none() && !L::WAITS {
            return Ok(Some(size));
        }
        let next = self.skip(0, |it| {
            it.is_faint() && (L::WAITS || !it.row().is_some_and(|row| row.is_framed() && is_placed))
        });
        let Some(mut next) = self.peek(next).row().filter(|row| fit(row).is_some()).cloned() else {
            return Ok(Some(size));
        };
        if let Some(doubt) = doubt.filter(|_| !L::WAITS) {
            fail!(
                start,
                "cannot tell where this {noun} ends: {doubt}; put a blank line between {noun}s"
            );
        }
        // Gaps may part the bands, or all the rows. Any other may be the end of a short grid.
        if let (Some(&band @ 1..), Some(&last)) = (gaps.first(), gaps.last())
            && (size % band > 0 || !gaps.into_iter().eq((band..size).step_by(band)))
        {
            return Err(InputError::at(start, short(last)));
        }
        next.kinds |= Row::EMPTY;
        let rows = size + self.rows(0, size, size, &next).len();
        if rows < 2 * size {
            fail!(start, "this {noun} has {rows} rows, but it is {size} {cell}s wide");
        }
        Ok(Some(size))
    }

    /// Refuses blank rows under a grid of blank cells, if they are enough for an empty one.
    fn check_blank_rows(&mut self, model: &Row, size: usize) -> Result<(), InputError> {
        let rows = self.rows(0, size, 0, model);
        let is_blank =
            |&at: &usize| self.ahead[at].entry.row().is_some_and(|row| row.span.is_empty());
        if rows.len() == size && rows.iter().all(is_blank) {
            fail!(
                self.ahead[rows[0]].line,
                "these blank rows could be an empty board, or the rest of a sheet; put the line \
                `{size}x{size}` above an empty board, or else delete them"
            );
        }
        Ok(())
    }

    /// If the next entry is the first row of a grid, a row that shows how that grid is drawn.
    /// It has the kind `BLANK` only if blank cells may be part of the grid.
    fn model(&mut self, given: Option<usize>) -> Option<Row> {
        let first = self.peek(0).row()?.clone();
        let frame = 2 * usize::from(first.is_framed());
        let inside = if first.is_marked() { first.span.len() } else { first.width - frame };
        let (mut model, mut alike, mut rows) = (None::<Row>, 0, 0);
        for index in 0..3 * first.width + MAX_MARGIN {
            match self.peek(index) {
                Entry::Row(row) if row.is_faint => alike += usize::from(first.belongs::<L>(row)),
                Entry::Row(row) => {
                    let model = model.get_or_insert_with(|| row.clone());
                    (model.kinds, rows) = (model.kinds | row.kinds, rows + 1);
                    if row.kinds & Row::EMPTY > 0 && !row.is_full() || rows >= inside {
                        break;
                    }
                }
                Entry::Rule => {}
                _ => break,
            }
            if rows == 0 && alike == inside && !first.span.is_empty() {
                break;
            }
        }
        let size = given.unwrap_or(inside);
        // Blank rows directly under a grid are the rest of its sheet, or the margin of the next.
        let is_empty_grid = alike >= size
            && (size > 1 || given.is_some())
            && (size..=size + 2).contains(&first.width)
            && !L::WAITS
            && (self.above.is_none() || !first.span.is_empty());
        let mut model = model.or_else(|| is_empty_grid.then(|| first.clone()))?;
        // Where empty cells have a symbol, blank ones at the ends are a margin, unless others show
        // that they are cells.
        if model.is_marked() && model.kinds & Row::BLANK > 0 && !model.cells.trim().contains(' ') {
            let next = self
                .peek(1)
                .row()
                .filter(|row| !first.is_faint && !row.is_faint && !row.is_framed());
            if given.or(next.map(|row| row.span.len()).filter(|&it| it > model.span.len()))
                != Some(model.width)
            {
                model.kinds &= !Row::BLANK;
            }
        }
        first.belongs::<L>(&model).then_some(model)
    }
}
