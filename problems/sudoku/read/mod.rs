//! Puzzles from text, one at a time: [`line`] tells what each line is, this module gathers rows
//! into grids, and [`symbols`] gives them values.

mod line;
mod symbols;

use std::collections::VecDeque;
use std::mem;

use self::line::{Cell, Content, NOTHING};
use super::super::input::{InputError, Line, Lines};
use super::super::pieces::Pieces;
use super::grid::{Grid, MAX_SIZE, SIZES, box_height};

/// A grid, and the line on which it starts.
type Found = (usize, Grid);

struct Row {
    line: usize,
    cells: Vec<Cell>,
    box_width: Option<usize>,
    follows_space: bool,
}

impl Row {
    /// Dashes or separators alone are decoration, unless the grid writes its blanks that way.
    fn is_doubtful(&self) -> bool {
        let is_all = |blank| self.cells.iter().all(|&cell| cell == blank);
        is_all(Cell::Blank('-')) || is_all(NOTHING)
    }
}

/// The puzzles in a text. An error is the last item.
pub(super) struct Grids {
    pieces: Pieces,
    rows: Vec<Row>,
    follows_space: bool,
    /// A whole grid. A surplus row directly under it would show that it was misread.
    held: Option<Found>,
    /// What is wrong if a row does follow `held` directly: it has a gap where a short grid ended.
    shortfall: Option<InputError>,
    /// The line of a title that awaits its puzzle.
    title: Option<usize>,
    ready: VecDeque<Result<Found, InputError>>,
    has_ended: bool,
}

impl Iterator for Grids {
    type Item = Result<Found, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.has_ended {
            if let Err(error) = self.advance() {
                self.has_ended = true;
                self.ready.push_back(Err(error));
            }
        }
        self.ready.pop_front()
    }
}

impl Grids {
    pub(super) fn new(lines: Lines) -> Self {
        Self {
            pieces: Pieces::new(lines),
            rows: Vec::new(),
            follows_space: false,
            held: None,
            shortfall: None,
            title: None,
            ready: VecDeque::new(),
            has_ended: false,
        }
    }

    fn advance(&mut self) -> Result<(), InputError> {
        let piece = self.pieces.next().inspect_err(|_| self.release())?;
        let Some(Line { number, text }) = piece else {
            self.has_ended = true;
            self.close()?;
            let cause = "no puzzle follows this line; start a note with `#`";
            return self.title.map_or(Ok(()), |line| Err(InputError::at(line, cause)));
        };
        let content = line::content(&text).inspect_err(|_| self.release());
        match content.map_err(|why| InputError::at(number, why))? {
            Content::Rule => {}
            Content::Space | Content::Remark => {
                self.follows_space = true;
                // Only a whole band of a 16 by 16 grid can be followed by a gap.
                if self.width().is_none()
                    || self.are_small_puzzles() && !self.rows.len().is_multiple_of(4)
                {
                    self.close()?;
                }
            }
            Content::Title(cells) if self.is_faulty_row(&cells) => {
                self.add(number, cells, None)?;
            }
            Content::Title(_) => {
                self.close()?;
                self.title = Some(number);
            }
            Content::Row(cells, box_width) => self.add(number, cells, box_width)?,
            Content::Puzzle(cells) => {
                self.close()?;
                self.add_puzzle(number, &cells)?;
            }
        }
        Ok(())
    }

    fn sure_rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| !row.is_doubtful())
    }

    fn width(&self) -> Option<usize> {
        self.sure_rows().next().map(|row| row.cells.len())
    }

    /// Whether `row` is part of the grid being read, and not decoration.
    fn counts(&self, row: &Row) -> bool {
        !row.is_doubtful()
            || self.width() == Some(row.cells.len())
                && self.sure_rows().any(|sure| sure.cells.contains(&row.cells[0]))
    }

    fn height(&self) -> usize {
        self.rows.iter().filter(|row| self.counts(row)).count()
    }

    /// Whether each row so far could be a whole 4 by 4 puzzle.
    fn are_small_puzzles(&self) -> bool {
        self.width() == Some(16)
            && self.sure_rows().all(|row| row.cells.iter().all(|cell| cell.fits(4)))
    }

    /// Whether what looks like a title is more likely the next row of the grid being read.
    fn is_faulty_row(&self, cells: &[Cell]) -> bool {
        let fits = |width| {
            cells.len() == width || cells.iter().all(|cell| !matches!(cell, Cell::Letter(_)))
        };
        self.width().is_some_and(fits) && !self.are_small_puzzles()
    }

    /// Hands on the held grid, unless some row stands directly under it.
    fn release(&mut self) {
        if self.width().is_none() {
            self.ready.extend(self.held.take().map(Ok));
        }
    }

    fn add_puzzle(&mut self, line: usize, cells: &[Cell]) -> Result<(), InputError> {
        let grid = symbols::decode(cells).map_err(|(_, why)| InputError::at(line, why))?;
        self.ready.push_back(Ok((line, grid)));
        self.title = None;
        Ok(())
    }

    fn add(
        &mut self,
        line: usize,
        cells: Vec<Cell>,
        box_width: Option<usize>,
    ) -> Result<(), InputError> {
        let mut row = Row { line, cells, box_width, follows_space: self.follows_space };
        if row.is_doubtful() {
            if self.rows.len() > 3 * MAX_SIZE {
                return Ok(());
            }
        } else if let Some(width) = self.width() {
            while row.cells.len() > width && row.cells.pop_if(|cell| *cell == NOTHING).is_some() {}
            let count = row.cells.len();
            if count != width && self.are_small_puzzles() && count < 12 {
                self.close()?;
            } else if count != width {
                let first = self.sure_rows().next().map_or(line, |first| first.line);
                let cause =
                    format!("this row has {count} cells, but the one on line {first} has {width}");
                return Err(InputError::at(line, cause));
            }
        } else if let Some(error) = self.shortfall.take() {
            return Err(error);
        } else if box_height(row.cells.len()).is_none() {
            let cause = format!("this row has {} cells; {SIZES}", row.cells.len());
            return Err(InputError::at(line, cause));
        }
        self.follows_space = false;
        self.rows.push(row);
        match self.width() {
            Some(width) if self.height() >= width => self.complete(width),
            _ => Ok(()),
        }
    }

    /// Makes a grid of the rows, which are enough for one.
    fn complete(&mut self, size: usize) -> Result<(), InputError> {
        let rows: Vec<&Row> = self.rows.iter().filter(|row| self.counts(row)).collect();
        let start = rows[0].line;
        if rows.len() > size {
            let cause =
                "the empty rows of this grid cannot be told from decoration; write blanks as `.`";
            return Err(InputError::at(start, cause));
        }
        let cells: Vec<Cell> = rows.iter().flat_map(|row| row.cells.clone()).collect();
        if self.are_small_puzzles() {
            let clues = |row: &Row| -> Vec<Cell> {
                let is_clue =
                    |cell: &Cell| matches!(cell, Cell::Number(1..) | Cell::Letter(..b'X'));
                row.cells.iter().copied().filter(is_clue).collect()
            };
            let repeats =
                |clues: Vec<Cell>| (1..clues.len()).any(|at| clues[..at].contains(&clues[at]));
            if rows.iter().any(|row| repeats(clues(row))) {
                return self.close();
            }
            if rows.iter().all(|row| row.box_width.is_none() && !clues(row).is_empty()) {
                let cause = "these lines could be one 16 by 16 grid or sixteen 4 by 4 puzzles; \
                    put `|` between the boxes, or a blank line between the puzzles";
                return Err(InputError::at(start, cause));
            }
        }
        // Gaps may part the bands or all the rows. Any other may be the end of a short grid.
        if let Some(band) = (1..size).find(|&at| rows[at].follows_space) {
            let is_regular = |at: usize| rows[at].follows_space == at.is_multiple_of(band);
            if !size.is_multiple_of(band) || !(1..size).all(is_regular) {
                let last = (1..size).rfind(|&at| rows[at].follows_space);
                self.shortfall = Some(too_short(start, last.unwrap_or(band), size));
            }
        }
        let decoded = symbols::decode(&cells);
        let mut grid =
            decoded.map_err(|(index, why)| InputError::at(rows[index / size].line, why))?;
        let box_width = rows[0].box_width;
        if let Some(width) = box_width.filter(|_| {
            size.isqrt().pow(2) != size && rows.iter().all(|row| row.box_width == box_width)
        }) {
            grid.box_height = size / width;
        }
        self.ready.extend(self.held.replace((start, grid)).map(Ok));
        self.rows.clear();
        self.title = None;
        Ok(())
    }

    /// Settles what has been read, since no more rows of it can follow.
    fn close(&mut self) -> Result<(), InputError> {
        if self.are_small_puzzles() {
            self.ready.extend(self.held.take().map(Ok));
            let rows = mem::take(&mut self.rows);
            let mut puzzles = rows.iter().filter(|row| !row.is_doubtful());
            return puzzles.try_for_each(|row| self.add_puzzle(row.line, &row.cells));
        }
        if let Some(first) = self.sure_rows().next() {
            let (height, width) = (self.height(), first.cells.len());
            return Err(match &self.held {
                Some((start, grid)) if grid.size == width => {
                    let rows = width + height;
                    InputError::at(
                        *start,
                        format!("this grid has {rows} rows, but it is {width} cells wide"),
                    )
                }
                _ => {
                    let mut error = too_short(first.line, height, width);
                    if self.title.is_some_and(|title| title + 1 == first.line) {
                        error.message.push_str("; the line above it was read as a title");
                    }
                    error
                }
            });
        }
        self.release();
        self.rows.clear();
        self.shortfall = None;
        Ok(())
    }
}

fn too_short(start: usize, height: usize, width: usize) -> InputError {
    let cause = format!("this grid ends after {height} row(s), but it is {width} cells wide");
    InputError::at(start, cause)
}
