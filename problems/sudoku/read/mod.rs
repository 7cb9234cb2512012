//! Puzzles from text, one at a time. The grid reader finds rows, [`line`] tells it what a cell is,
//! and [`symbols`] gives the cells values.

mod line;
mod saved;
mod symbols;

use self::line::Cells;
use self::symbols::{Cell, spell};
use super::grid::{Grid, SIZES, box_height};
use crate::problems::kit::grid::{self, fail};
use crate::problems::kit::input::{InputError, Lines};

type Reader = grid::Reader<Cells>;
type Entry = grid::Entry<Grid>;

/// The puzzles in a text, each with the line on which it starts. An error is the last item to use.
pub(super) fn grids(
    lines: Lines,
) -> impl Iterator<Item = Result<(usize, Grid), InputError>> + Send {
    let (mut reader, mut small) = (Reader::new(lines), 0);
    std::iter::from_fn(move || next(&mut reader, &mut small).transpose())
}

/// `small` counts the rows ahead that are known to be 4 by 4 puzzles.
fn next(reader: &mut Reader, small: &mut usize) -> Result<Option<(usize, Grid)>, InputError> {
    let mut title = None;
    reader.hint = None;
    loop {
        if *small == 0 {
            reader.drop_labels()?;
            *small = small_puzzles(reader)?;
        }
        let line = reader.item(0).line;
        if *small == 0 && matches!(reader.peek(0), Entry::Row(_)) {
            match rows(reader, line) {
                Ok(None) => continue,
                Err(mut error)
                    if title == Some(line - 1) && error.message.contains("ends after") =>
                {
                    error.message.push_str("; the line above it was read as a title");
                    return Err(error);
                }
                grid => return grid.map(|grid| Some((line, grid?))),
            }
        }
        let entry = match reader.take().entry {
            Entry::Row(row) if !row.is_faint => {
                *small -= 1;
                symbols::puzzle(&spell(&row.cells))
            }
            entry => entry,
        };
        match entry {
            Entry::Whole(grid) => return Ok(Some((line, grid))),
            Entry::Fault { cause, .. } => return Err(InputError::at(line, cause)),
            Entry::Title(_) => title = Some(line),
            Entry::Size(given) => (title, reader.hint) = (Some(line), Some((given, None))),
            Entry::End if reader.legend.0.xml.is_some() => {
                let cause = InputError::new("this XML ends before its </opensudoku>");
                return Err(reader.failure.take().unwrap_or(cause));
            }
            Entry::End => {
                let unused = |line| {
                    InputError::at(line, "no puzzle follows this line; start a note with `#`")
                };
                return reader.failure.take().or(title.map(unused)).map_or(Ok(None), Err);
            }
            _ => {}
        }
    }
}

/// The grid that starts with the next row, or `None` if that is only decoration.
fn rows(reader: &mut Reader, start: usize) -> Result<Option<Grid>, InputError> {
    let (mut cells, mut lines, mut boxes) = (Vec::new(), Vec::new(), Vec::new());
    let size = reader.grid(None, |item, row| {
        let width = row.width;
        if box_height(width).is_none() {
            fail!(start, "this row has {width} cells; {SIZES}");
        }
        cells.extend(row.cells.chars().map(Cell::of));
        lines.push(item.line);
        boxes.push(line::box_width(&item.text, row.width));
        Ok(())
    })?;
    let Some(size) = size else { return Ok(None) };
    let mut grid =
        symbols::decode(&cells).map_err(|(index, why)| InputError::at(lines[index / size], why))?;
    if let Some(width) =
        boxes[0].filter(|_| size.isqrt().pow(2) != size && boxes.iter().all(|it| *it == boxes[0]))
    {
        grid.box_height = size / width;
    }
    Ok(Some(grid))
}

/// How many of the next rows are whole 4 by 4 puzzles, and not the start of a 16 by 16 grid.
fn small_puzzles(reader: &mut Reader) -> Result<usize, InputError> {
    let (mut index, mut count, mut repeats, mut is_either) = (0, 0, false, true);
    while count < 16 {
        let item = reader.item(index);
        let Entry::Row(row) = &item.entry else { return Ok(count) };
        let mut clues = spell(&row.cells);
        if row.width != 16
            || row.is_labelled
            || !clues.iter().all(|cell| cell.fits(4))
            || count == 0 && row.is_faint
        {
            return Ok(if row.width < 12 { count } else { 0 });
        }
        clues.retain(|cell| matches!(cell, Cell::Number(1..) | Cell::Letter(..b'X')));
        repeats |= (1..clues.len()).any(|at| clues[..at].contains(&clues[at]));
        is_either &= !clues.is_empty() && line::box_width(&item.text, 16).is_none();
        count += 1;
        // Only a whole band of a 16 by 16 grid can be followed by a gap.
        let passes = |it: &Entry| count < 16 && (it.is_faint() || it.is_gap() && count % 4 == 0);
        index = reader.skip(index + 1, passes);
    }
    if is_either && !repeats {
        let cause = "these lines could be one 16 by 16 grid or sixteen 4 by 4 puzzles; \
            put `|` between the boxes, or a blank line between the puzzles";
        return Err(InputError::at(reader.item(0).line, cause));
    }
    Ok(if repeats { count } else { 0 })
}
