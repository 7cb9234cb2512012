//! Reads boards in the forms that people save, which `docs/boards.md` lists.
//!
//! `line` tells what each line is, `entries` queues the lines and JSON values, this module
//! settles which board a line begins, and `grid` collects its rows. They look ahead only where a
//! line has two readings, so a plain board is given out as soon as its last row arrives.

mod entries;
mod grid;
mod line;
#[cfg(test)]
mod tests;

use super::super::input::{InputError, Lines};
use super::board::{Board, BoardError, MAX_SIZE, Square};
use entries::Entries;
use grid::margin;
use line::{Entry, Row};

/// The most lines of words above one board. More than that is some other kind of file.
const MAX_TITLES: usize = 100;
/// The most blank lines, comments and rules that are looked past for the next line that counts.
const MAX_GAP: usize = 10_000;

/// The boards of the input, each with the line where it starts. Nothing follows an error.
///
/// With `sizes`, a size that no rows follow is an empty board; otherwise it is an error.
pub(crate) fn boards(
    lines: Lines,
    sizes: bool,
) -> impl Iterator<Item = Result<(usize, Board), InputError>> + Send {
    let mut reader = Some(Reader { entries: Entries::new(lines), sizes, sized_end: None });
    std::iter::from_fn(move || {
        let next = reader.as_mut()?.board().transpose();
        if !matches!(next, Some(Ok(_))) {
            reader = None;
        }
        next
    })
}

struct Reader {
    entries: Entries,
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

impl Reader {
    fn board(&mut self) -> Result<Option<(usize, Board)>, InputError> {
        let mut title = None;
        let mut titles = 0;
        loop {
            let sized_end = self.sized_end.take();
            let (line, entry) = self.entries.take();
            let board = match entry {
                Entry::Gap | Entry::Rule | Entry::Remark => None,
                Entry::Title { stray, .. } if titles < MAX_TITLES => {
                    title.get_or_insert((line, stray));
                    titles += 1;
                    None
                }
                Entry::Title { .. } | Entry::End => return self.end(title).map(|()| None),
                Entry::Fault { cause, .. } => return Err(InputError::at(line, cause)),
                Entry::Board(board) => (!self.is_heading(&board)).then_some(board),
                Entry::Size(size) => Some(self.sized(line, size)?),
                Entry::Row(row) => match row.number {
                    Some(size) if !self.starts_grid(&row, 0) => Some(self.sized(line, size)?),
                    _ if sized_end == Some(row.width) && !row.is_faint() => {
                        let cause = format!("this row is one too many for size {}", row.width);
                        return Err(InputError::at(line, cause));
                    }
                    _ => self.rows(line, row, None)?,
                },
            };
            if let Some(board) = board {
                return Ok(Some((line, board)));
            }
        }
    }

    /// The board that a size line announces.
    fn sized(&mut self, start: usize, size: usize) -> Result<Board, InputError> {
        let empty = Board::empty(size).map_err(|error| InputError::at(start, error))?;
        loop {
            let next = self.skip(0, |entry| matches!(entry, Entry::Title { .. }));
            if next == MAX_GAP {
                let cause = format!("{MAX_GAP} lines with no row follow this size");
                return Err(InputError::at(start, cause));
            }
            let belongs = match self.entries.peek(next) {
                Entry::Row(row) if row.number.is_some() => {
                    let row = row.clone();
                    let fits = row.width == size;
                    self.starts_grid(&row, next + 1) && size > 1
                        || fits && (!self.sizes || row.number == Some(0))
                }
                Entry::Board(board) => size > 1 || board.size() == 1,
                Entry::Row(_) | Entry::Fault { .. } => true,
                _ => false,
            };
            if !belongs {
                return match size {
                    _ if self.sizes => self.confirm_empty(size, next).map(|()| empty),
                    // This is how the one solution for size 1 is printed as a column number.
                    1 => Board::from_columns(&[0]).map_err(InputError::new),
                    _ => Err(self.cut_short(start, format!("no rows follow the size {size}"))),
                };
            }
            for _ in 0..next {
                self.entries.take();
            }
            match self.entries.take() {
                (line, Entry::Row(row)) => {
                    if let Some(board) = self.rows(line, row, Some(size))? {
                        return Ok(board);
                    }
                }
                (_, Entry::Board(board)) if self.is_heading(&board) => {}
                (_, Entry::Board(board)) if board.size() == size => return Ok(board),
                (line, Entry::Board(board)) => {
                    let found = board.size();
                    let cause =
                        format!("this board is {found} wide, but its size is given as {size}");
                    return Err(InputError::at(line, cause));
                }
                (line, Entry::Fault { cause, .. }) => return Err(InputError::at(line, cause)),
                _ => {}
            }
        }
    }

    /// Refuses a size without rows if what follows it, up to the entry `next`, may be its queens
    /// in a form that is not read. The answer for an empty board would then be the wrong one.
    fn confirm_empty(&mut self, size: usize, next: usize) -> Result<(), InputError> {
        let is_last = matches!(self.entries.peek(next), Entry::End);
        let mut unused = None;
        for (line, entry) in self.entries.ahead.range(..next) {
            let &Entry::Title { stray, squares_fit } = entry else { continue };
            if squares_fit.is_some_and(|least| least <= size) {
                let cause = "squares such as `a1` are not read; \
                    give the board as rows of `.` and `Q`, or as each row's column";
                return Err(InputError::at(*line, cause));
            }
            unused.get_or_insert((*line, stray));
        }
        if is_last { self.end(unused) } else { Ok(()) }
    }

    /// The fault at the end of the input, if it was cut short or a `title` has no board.
    fn end(&mut self, title: Option<(usize, char)>) -> Result<(), InputError> {
        let unused = title.map(|(line, stray)| {
            let stray = BoardError::Stray(stray);
            InputError::at(line, format!("no board follows this line; {stray}"))
        });
        self.entries.failure.take().or(unused).map_or(Ok(()), Err)
    }

    /// The board that begins with `first`, or `None` if that line is only decoration.
    fn rows(
        &mut self,
        line: usize,
        first: Row,
        size: Option<usize>,
    ) -> Result<Option<Board>, InputError> {
        let located = |board: Result<Board, BoardError>| match board {
            Ok(board) => Ok(Some(board)),
            Err(error) => Err(InputError::at(line, error)),
        };
        let ambiguous = |other: &str| {
            let cause = format!("these lines could be one board, or {other} each");
            Err(InputError::at(line, cause + "; put a size line above each board"))
        };
        if first.is_faint() {
            return match self.model_for(&first, size) {
                Some(model) => self.grid(line, first, model, size).map(Some),
                None => Ok(None),
            };
        }
        // `#1` and `# Q` are comments unless the board is 2 wide.
        if first.head[0] == '#' && first.width == 2 && self.run(&first, 0, |_| false) != Run::Rows {
            return Ok(None);
        }
        if first.ones && first.width > 1 && size.is_none_or(|size| size == first.width) {
            match self.run(&first, 0, |row| row.ones) {
                Run::Short => return located(Board::from_columns(&vec![0; first.width])),
                Run::Either if size.is_none() => return ambiguous("a list of columns"),
                _ => {}
            }
        } else if let Some(size) = size {
            if size > 1 && size.checked_mul(size) == Some(first.width) {
                return located(fold(&first, 0, size));
            }
        } else if let Some((skip, size)) = folding(&first) {
            match self.run(&first, 0, |row| folding(row).is_some()) {
                Run::Short => return located(fold(&first, skip, size)),
                Run::Either if skip == 0 => return ambiguous("a whole board"),
                Run::Either => return located(fold(&first, skip, size)),
                Run::Rows | Run::Broken => {}
            }
        }
        self.grid(line, first.clone(), first, size).map(Some)
    }

    /// The error for a board that stops early: the failure to read on, if that is the reason.
    fn cut_short(&mut self, line: usize, cause: String) -> InputError {
        let failure = self.entries.failure.take();
        failure.unwrap_or_else(|| InputError::at(line, cause))
    }

    /// The index of the first entry from `from` that is no gap or rule, nor passed by `also`.
    fn skip(&mut self, from: usize, also: impl Fn(&Entry) -> bool) -> usize {
        let found = (from..from + MAX_GAP).find(|&index| match self.entries.peek(index) {
            Entry::Gap | Entry::Rule => false,
            entry => !also(entry),
        });
        found.unwrap_or(from + MAX_GAP)
    }

    /// Looks at the entries from `from` that would complete a grid begun by `first`.
    fn run(&mut self, first: &Row, from: usize, two_readings: impl Fn(&Row) -> bool) -> Run {
        let mut index = from;
        for _ in 1..first.width {
            let adjacent = !matches!(self.entries.peek(index), Entry::Gap);
            index = self.skip(index, |entry| entry.divides(first));
            match self.entries.peek(index) {
                Entry::Fault { row: true, .. } if adjacent => return Run::Broken,
                Entry::Row(row) if row.width != first.width => {
                    let explained = !adjacent || two_readings(row) || row.number.is_some();
                    return if explained { Run::Short } else { Run::Broken };
                }
                Entry::Row(row) if two_readings(row) => index += 1,
                Entry::Row(_) => return Run::Rows,
                _ => return Run::Short,
            }
        }
        Run::Either
    }

    /// Whether a line such as `1000`, with the entries from `from` after it, is a row or a size.
    fn starts_grid(&mut self, row: &Row, from: usize) -> bool {
        match self.run(row, from, |row| row.number.is_some()) {
            Run::Rows => true,
            Run::Either => !self.sizes && row.width > 1,
            // A broken grid, unless it is a size with rows of its own.
            Run::Short | Run::Broken => {
                let next = self.skip(from, |entry| matches!(entry, Entry::Row(r) if r.is_faint()));
                matches!(self.entries.peek(next), Entry::Row(next)
                    if row.number > Some(MAX_SIZE) || !self.sizes && next.width == row.width)
            }
        }
    }

    /// Whether `board` is only `1 2 3 …` written over the columns of a grid.
    fn is_heading(&mut self, board: &Board) -> bool {
        let (size, queens) = (board.size(), board.queens());
        if size < 2 || queens.len() != size || queens.iter().any(|q| q.row != q.column) {
            return false;
        }
        let next = usize::from(matches!(self.entries.peek(0), Entry::Rule));
        matches!(self.entries.peek(next), Entry::Row(row)
            if !row.ones && row.separator.is_some() && margin(row, row, size).is_some())
    }
}

/// If `row` could be a whole board with its full number of queens: how many cells of it spell
/// the size, and the size. A line as short as `Q..Q` is far more likely to be one row.
fn folding(row: &Row) -> Option<(usize, usize)> {
    let (skip, size) = match (row.width, row.head) {
        (2, ['1', second]) if !second.is_ascii_digit() => (1, 1),
        (102, ['1', '0']) => (2, 10),
        (123, ['1', '1']) => (2, 11),
        (width, _) if width >= 16 && width.isqrt().pow(2) == width => (0, width.isqrt()),
        _ => return None,
    };
    let queens = row.queens.iter().filter(|&&cell| cell >= skip).count();
    (queens == size).then_some((skip, size))
}

/// Cuts the cells of `row` after the first `skip` into rows `size` wide.
fn fold(row: &Row, skip: usize, size: usize) -> Result<Board, BoardError> {
    let cells = row.queens.iter().filter_map(|cell| cell.checked_sub(skip));
    let squares = cells.map(|cell| Square { row: cell / size, column: cell % size });
    Board::new(size, squares)
}
