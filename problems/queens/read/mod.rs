//! Reads boards in the forms that people save, which `docs/boards.md` lists.
//!
//! The grid reader finds rows, and `line` tells it what a square is. This module settles which
//! board a line begins, since `1000` may be a size or a row, and `1 1 1` a row or a list.

mod line;
mod notation;
#[cfg(test)]
mod tests;

use super::board::{Board, BoardError, MAX_SIZE, Square, is_queen};
use crate::problems::kit::grid::row::{Row, is_number, value, words};
use crate::problems::kit::grid::{self, Item, MAX_GAP, fail};
use crate::problems::kit::input::{InputError, Lines};
use line::Squares;

type Reader = grid::Reader<Squares>;
type Entry = grid::Entry<Board>;
/// The first line of words that awaits a board.
type Title = Option<(usize, String)>;

/// The most lines of words above one board. More than that is some other kind of file.
const MAX_TITLES: usize = 100;

/// The boards of the input, each with the line where it starts. An error is the last item to use.
///
/// With `sizes`, a size that no rows follow is an empty board; otherwise it is an error.
pub(crate) fn boards(
    lines: Lines,
    sizes: bool,
) -> impl Iterator<Item = Result<(usize, Board), InputError>> + Send {
    let mut boards = Boards { reader: Reader::new(lines), sizes, sized_end: None };
    std::iter::from_fn(move || boards.board().transpose())
}

struct Boards {
    reader: Reader,
    sizes: bool,
    /// The size of the last board, if it was a grid under a size line and nothing has come since.
    sized_end: Option<usize>,
}

/// What follows a row that also has another reading.
#[derive(PartialEq)]
enum Run {
    /// A line of its width that can only be a row.
    Rows,
    /// Enough lines for a grid, but all with the other reading too.
    Either,
    /// Too few lines for a grid, and then what may be a row with a mistake.
    Broken,
    /// Too few lines for a grid.
    Short,
}

impl Boards {
    fn board(&mut self) -> Result<Option<(usize, Board)>, InputError> {
        // The size that was given and the first title, each with its line.
        let (mut size, mut title) = (None::<(usize, usize)>, None);
        let (mut titles, mut passed) = (0, 0);
        loop {
            let (given, top) = (size.map(|it| it.1), self.reader.item(0).line);
            self.reader.drop_labels()?;
            let line = self.reader.item(0).line;
            let sized_end = self.sized_end.take().filter(|_| line == top);
            let (start, mut text) = (size.map_or(line, |it| it.0), String::new());
            let entry = if let Some(board) = notation::board(&mut self.reader, given)? {
                Entry::Whole(board)
            } else if let Some(size) = given.filter(|&size| !self.belongs(size)) {
                return self.bare(start, size, title).map(|board| Some((start, board)));
            } else if let Some(row) = self.reader.peek(0).row() {
                let width = if row.is_marked() { row.span.len() } else { row.width };
                let is_surplus = sized_end == Some(width) && !row.is_faint;
                match number(row).filter(|_| given.is_none() && !self.starts_grid()) {
                    Some(number) => {
                        self.reader.take();
                        Entry::Size(number)
                    }
                    _ if is_surplus => fail!(line, "this row is one too many for size {width}"),
                    _ => self.rows(line, given)?,
                }
            } else {
                let entry;
                Item { text, entry, .. } = self.reader.take();
                entry
            };
            passed += 1;
            match entry {
                Entry::Title(_) if titles < MAX_TITLES || given.is_some() => {
                    (title, titles) = (title.or(Some((line, text))), titles + 1);
                }
                Entry::Title(_) | Entry::End => return self.end(title).map(|()| None),
                Entry::Fault { cause, .. } => fail!(line, "{cause}"),
                Entry::Whole(_)
                    if words(&text).eq(["2", "2"]) && self.reader.peek(0).row().is_some() =>
                {
                    fail!(
                        line,
                        "this line is a size or a list; write `2x2`, or a blank line under it"
                    )
                }
                Entry::Whole(board) => match (board.size(), given) {
                    (found, Some(size)) if found != size => {
                        fail!(line, "this board is {found} wide, but its size is given as {size}")
                    }
                    _ => return Ok(Some((start, board))),
                },
                Entry::Size(number) => {
                    Board::empty(number).map_err(|why| InputError::at(line, why))?;
                    (size, title, passed) = (Some((line, number)), None, 0);
                }
                _ => {}
            }
            if passed == MAX_GAP && size.is_some() {
                fail!(start, "{MAX_GAP} lines with no row follow this size");
            }
        }
    }

    /// Whether the next entry is part of the board that a line has given as `size`.
    fn belongs(&mut self, size: usize) -> bool {
        let sizes = self.sizes;
        match self.reader.peek(0) {
            Entry::Row(row) if number(row).is_some() => {
                let fits = row.width == size && (!sizes || number(row) == Some(0));
                self.starts_grid() && size > 1 || fits
            }
            Entry::Whole(board) => size > 1 || board.size() == 1,
            Entry::Remark | Entry::Size(_) | Entry::End => false,
            _ => true,
        }
    }

    /// The board of a size that no rows follow. Words at the end may be its queens in a form that
    /// is not read, and the answer for an empty board would then be the wrong one.
    fn bare(&mut self, start: usize, size: usize, title: Title) -> Result<Board, InputError> {
        if (self.sizes || title.is_some()) && matches!(self.reader.peek(0), Entry::End) {
            self.end(title)?;
        }
        match size {
            _ if self.sizes => Board::empty(size).map_err(InputError::new),
            // This is how the one solution for size 1 is printed as a column number.
            1 => Board::from_columns(&[0]).map_err(InputError::new),
            _ => Err(self.reader.cut_short(start, format!("no rows follow the size {size}"))),
        }
    }

    /// The fault at the end of the input, if it was cut short or a `title` has no board.
    fn end(&mut self, title: Title) -> Result<(), InputError> {
        let unused = title.map(|(line, text)| {
            let stray = BoardError::Stray(Reader::stray(&text).unwrap_or('='));
            InputError::at(line, format!("no board follows this line; {stray}"))
        });
        self.reader.failure.take().or(unused).map_or(Ok(()), Err)
    }

    /// The board that begins with the next row, or a rule if that is only decoration.
    fn rows(&mut self, line: usize, size: Option<usize>) -> Result<Entry, InputError> {
        let Some(first) = self.reader.peek(0).row().cloned() else { return Ok(Entry::Rule) };
        let cells = if first.is_marked() { first.cells.trim() } else { &first.cells };
        let ambiguous = |other: &str| {
            fail!(
                line,
                "these lines could be one board, or {other} each; put a size line above each board"
            )
        };
        let alone = if first.is_faint || first.is_labelled {
            None
        } else if first.width == 2 && cells.starts_with('#') {
            // `#1` and `# Q` are comments unless the board is 2 wide.
            (self.run(|_| false) != Run::Rows).then_some(Entry::Gap)
        } else if is_ones(&first) && first.width > 1 && size.is_none_or(|it| it == first.width) {
            match self.run(is_ones) {
                Run::Short => Some(Entry::whole(Board::from_columns(&vec![0; first.width]))),
                Run::Either if size.is_none() => return ambiguous("a list of columns"),
                _ => None,
            }
        } else if let Some(size) = size {
            // The row `|Q|Q|` has four cells too, with the outside of its frame.
            (size > 1 && size * size == cells.chars().count() && (size > 2 || !cells.contains(' ')))
                .then(|| Entry::whole(fold(cells, size)))
        } else if let Some((skip, size)) = folding(cells) {
            match self.run(|row| folding(&row.cells).is_some()) {
                Run::Either if skip == 0 => return ambiguous("a whole board"),
                Run::Short | Run::Either => Some(Entry::whole(fold(&cells[skip..], size))),
                Run::Rows | Run::Broken => None,
            }
        } else {
            None
        };
        if let Some(entry) = alone {
            self.reader.take();
            return Ok(entry);
        }
        let (mut queens, mut rows) = (Vec::new(), 0);
        let found = self.reader.grid(size, |_, row| {
            queens.extend(columns(&row.cells).map(|column| Square { row: rows, column }));
            rows += 1;
            if queens.len() > MAX_SIZE {
                fail!(line, "this board is over the limit of {MAX_SIZE} queens");
            }
            Ok(())
        })?;
        let Some(found) = found else { return Ok(Entry::Rule) };
        if found > 2
            && queens.len() == found * found
            && cells.trim().chars().min() != cells.chars().max()
        {
            fail!(line, "this board has no empty square: `Q`, `X`, `*` and `1` all mean a queen");
        }
        self.sized_end = size.filter(|&size| size > 1);
        Ok(Entry::whole(Board::new(found, queens)))
    }

    /// Looks at the entries that would complete a grid begun by the next row.
    fn run(&mut self, two_readings: impl Fn(&Row) -> bool) -> Run {
        let Some(first) = self.reader.peek(0).row().cloned() else { return Run::Short };
        let divides = |it: &Entry| it.row().is_some_and(|row| !row.belongs::<Squares>(&first));
        let mut index = 1;
        for _ in 1..first.width {
            let adjacent = !self.reader.peek(index).is_gap();
            index = self.reader.skip(index, |it| it.is_gap() || divides(it));
            match self.reader.peek(index) {
                Entry::Fault { row: true, .. } if adjacent => return Run::Broken,
                Entry::Row(row) if row.width != first.width => {
                    let explained = !adjacent || two_readings(row) || number(row).is_some();
                    return if explained { Run::Short } else { Run::Broken };
                }
                Entry::Row(row) if two_readings(row) => index += 1,
                Entry::Row(_) => return Run::Rows,
                _ => return Run::Short,
            }
        }
        Run::Either
    }

    /// Whether the next line, such as `1000`, is a row and not a size.
    fn starts_grid(&mut self) -> bool {
        let (width, value) =
            self.reader.peek(0).row().map_or((0, None), |it| (it.width, number(it)));
        match self.run(|row| number(row).is_some()) {
            Run::Rows => true,
            Run::Either => !self.sizes && width > 1,
            // A broken grid, unless it is a size with rows of its own.
            Run::Short | Run::Broken => {
                let next = self.reader.skip(1, |it| it.is_gap() || it.is_faint());
                let next = self.reader.peek(next).row();
                next.is_some_and(|it| value > Some(MAX_SIZE) || !self.sizes && it.width == width)
            }
        }
    }
}

/// The value of a row that is also a number, as `10` is.
fn number(row: &Row) -> Option<usize> {
    let is_plain = row.separator.is_none() && !row.is_labelled;
    (is_plain && (row.cells == "0" || row.cells.starts_with('1') && is_number(&row.cells)))
        .then(|| value(&row.cells))
}

/// Whether a row is also a list of column numbers, as `1 1 1` is.
fn is_ones(row: &Row) -> bool {
    row.separator.is_some() && !row.is_labelled && row.cells.chars().all(|cell| cell == '1')
}

/// Where the queens are among `cells`.
fn columns(cells: &str) -> impl Iterator<Item = usize> {
    cells.chars().enumerate().filter(|it| is_queen(it.1) == Some(true)).map(|it| it.0)
}

/// If `cells` could be a whole board with its full number of queens: how many cells of it spell
/// the size, and the size. A line as short as `Q..Q` is far more likely to be one row.
fn folding(cells: &str) -> Option<(usize, usize)> {
    let (skip, size) = match (cells.chars().count(), cells.as_bytes()) {
        (2, [b'1', second, ..]) if !second.is_ascii_digit() => (1, 1),
        (102, [b'1', b'0', ..]) => (2, 10),
        (123, [b'1', b'1', ..]) => (2, 11),
        (width, _) if width >= 16 && width.isqrt().pow(2) == width => (0, width.isqrt()),
        _ => return None,
    };
    (columns(&cells[skip..]).count() == size).then_some((skip, size))
}

/// Cuts `cells` into rows `size` wide.
fn fold(cells: &str, size: usize) -> Result<Board, BoardError> {
    Board::new(size, columns(cells).map(|cell| Square { row: cell / size, column: cell % size }))
}
