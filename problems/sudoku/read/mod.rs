//! Puzzles from text, one at a time. The grid reader finds rows, [`line`] tells it what a cell is,
//! and [`symbols`] gives the cells values.

mod line;
mod record;
mod saved;
mod symbols;

use ferz::puzzle::{InputError, Lines};

use self::line::{Cells, MIN_SIZE, box_width};
use self::symbols::{Cell, Entry, spell};
use super::grid::{Grid, SIZES, box_height};
use crate::problems::kit::fault::fail;
use crate::problems::kit::grid::{Hint, Reader};

/// The puzzles in a text, each with the line on which it starts. An error is the last item to use.
pub(super) fn grids(
    lines: Lines,
) -> impl Iterator<Item = Result<(usize, Grid), InputError>> + Send {
    let mut puzzles = Puzzles { reader: Reader::new(lines), small_ahead: 0 };
    std::iter::from_fn(move || puzzles.puzzle().transpose())
}

struct Puzzles {
    reader: Reader<Cells>,
    /// How many of the rows ahead are known to be whole 4 by 4 puzzles.
    small_ahead: usize,
}

impl Puzzles {
    fn puzzle(&mut self) -> Result<Option<(usize, Grid)>, InputError> {
        // The line of the last title or size, and the last size with its line.
        let (mut title, mut given) = (None, None);
        self.reader.hint = None;
        loop {
            let (line, entry) = self.next_entry(title)?;
            match entry {
                Entry::Whole(grid) => match given {
                    Some((line, size)) if size != grid.size => fail!(
                        line,
                        "this line gives the size {size}, but the next puzzle is {} wide; correct \
                        it, or start a title with `#`",
                        grid.size
                    ),
                    _ => return Ok(Some((line, grid))),
                },
                Entry::Fault(cause) => fail!(line, "{cause}"),
                Entry::Title => title = Some(line),
                Entry::Size(size) => {
                    if let Some((earlier, _)) = given.replace((line, size)) {
                        fail!(earlier, "no puzzle follows this size; start a title with `#`");
                    }
                    title = Some(line);
                    self.reader.hint = Some(Hint { size, first_column: None });
                }
                Entry::End => return self.check_end(title).map(|()| None),
                Entry::Gap | Entry::Rule | Entry::Remark | Entry::Row(_) => {}
            }
        }
    }

    /// Takes the next line, or all the lines of a grid. The last `title` helps to explain a fault.
    fn next_entry(&mut self, title: Option<usize>) -> Result<(usize, Entry), InputError> {
        if self.small_ahead == 0 {
            self.reader.drop_labels()?;
            self.small_ahead = self.count_small_puzzles()?;
        }
        let line = self.reader.item(0).line;
        if self.small_ahead == 0 && self.reader.peek(0).row().is_some() {
            let grid = self.grid(line).map_err(|mut error| {
                if title == Some(line - 1) && error.message.contains("ends after") {
                    error.message.push_str("; the line above it was read as a title");
                }
                error
            })?;
            return Ok((line, grid.map_or(Entry::Rule, Entry::Whole)));
        }
        match self.reader.take().entry {
            Entry::Row(row) if !row.may_be_rule => {
                self.small_ahead -= 1;
                Ok((line, symbols::puzzle(&spell(&row.cells))))
            }
            entry => Ok((line, entry)),
        }
    }

    /// Takes the grid that starts with the next row. It is `None` if that row was only decoration.
    fn grid(&mut self, start: usize) -> Result<Option<Grid>, InputError> {
        let (mut cells, mut lines) = (Vec::new(), Vec::new());
        // The width of the boxes, while the bars of every row agree on it.
        let mut barred = None;
        let size = self.reader.grid(None, |item, row| {
            let width = row.width;
            if width < MIN_SIZE {
                fail!(
                    start,
                    "this line is too short for a row; correct it, or start a title with `#`"
                );
            }
            if box_height(width).is_none() {
                fail!(start, "this row has {width} cells; {SIZES}");
            }
            let boxes_may_be_square = width.isqrt().pow(2) == width;
            if !boxes_may_be_square {
                barred = box_width(&item.text, width)
                    .filter(|&own| lines.is_empty() || barred == Some(own));
            }
            cells.extend(row.cells.chars().map(Cell::of));
            lines.push(item.line);
            Ok(())
        })?;
        let Some(size) = size else { return Ok(None) };
        let decoded = symbols::decode(&cells);
        let mut grid = decoded.map_err(|(index, why)| InputError::at(lines[index / size], why))?;
        if let Some(width) = barred {
            grid.box_height = size / width;
        }
        Ok(Some(grid))
    }

    /// How many of the next rows are whole 4 by 4 puzzles, and not the start of a 16 by 16 grid.
    fn count_small_puzzles(&mut self) -> Result<usize, InputError> {
        let (mut index, mut count) = (0, 0);
        // Whether some line repeats a clue, as no row does, and whether each could be a puzzle.
        let (mut repeats, mut may_be_puzzles) = (false, true);
        while count < 16 {
            let item = self.reader.item(index);
            let Entry::Row(row) = &item.entry else { return Ok(count) };
            let fits = row.width == 16 && row.cells.chars().all(|cell| Cell::of(cell).fits(4));
            if !fits || row.is_labelled || count == 0 && row.may_be_rule {
                // A row of nearly sixteen cells belongs to a large grid, with the rows above it.
                return Ok(if row.width < 12 { count } else { 0 });
            }
            let mut clues = spell(&row.cells);
            clues.retain(|cell| matches!(cell, Cell::Number(1..) | Cell::Letter(..b'X')));
            repeats |= (1..clues.len()).any(|later| clues[..later].contains(&clues[later]));
            may_be_puzzles &= !clues.is_empty() && box_width(&item.text, 16).is_none();
            count += 1;
            // Only a whole band of a 16 by 16 grid can be followed by a gap.
            index = self.reader.skip(index + 1, |entry| {
                count < 16 && (entry.may_be_rule() || entry.is_gap() && count % 4 == 0)
            });
        }
        if may_be_puzzles && !repeats {
            fail!(
                self.reader.item(0).line,
                "these lines could be one 16 by 16 grid or sixteen 4 by 4 puzzles; put `|` between \
                the boxes, or a blank line between the puzzles"
            );
        }
        Ok(if repeats { count } else { 0 })
    }

    /// The fault at the end of the input, if it was cut short or a `title` has no puzzle.
    fn check_end(&mut self, title: Option<usize>) -> Result<(), InputError> {
        if let Some(failure) = self.reader.failure.take() {
            return Err(failure);
        }
        if self.reader.legend.saved.is_in_xml() {
            return Err(InputError::new("this XML ends before its </opensudoku>"));
        }
        match title {
            Some(line) => fail!(line, "no puzzle follows this line; start a note with `#`"),
            None => Ok(()),
        }
    }
}
