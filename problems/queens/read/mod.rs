//! Reads boards in the forms that people save, which `docs/boards.md` lists.
//!
//! The grid reader finds rows, and [`line`] tells it what a square is. This module joins each board
//! to the titles and the size above it. [`rows`] settles what a line such as `1000` begins.

mod columns;
mod fen;
mod line;
mod notation;
mod one_line;
mod rows;
#[cfg(test)]
mod tests;

use ferz::puzzle::{InputError, Line, Lines};

use self::line::{Entry, Reader, stray};
use super::board::{Board, BoardError};
use crate::problems::kit::fault::fail;
use crate::problems::kit::grid::cells::words;
use crate::problems::kit::grid::{Item, MAX_GAP};

/// The most lines of words above one board. More than that is some other kind of file.
const MAX_TITLES: usize = 100;

/// The boards of the input, each with the line where it starts. An error is the last item to use.
///
/// With `takes_sizes`, a size that no rows follow is an empty board; otherwise it is an error.
pub(crate) fn boards(
    lines: Lines,
    takes_sizes: bool,
) -> impl Iterator<Item = Result<(usize, Board), InputError>> + Send {
    let mut boards =
        Boards { reader: Reader::new(lines), takes_sizes, title: None, last_size: None };
    std::iter::from_fn(move || boards.board().transpose())
}

struct Boards {
    reader: Reader,
    takes_sizes: bool,
    /// The first line of words since the last board or size.
    title: Option<Line>,
    /// The size of the last board, if it was a grid under a size line and nothing has come since.
    last_size: Option<usize>,
}

/// A line that gives the size of a board.
struct SizeLine {
    line: usize,
    size: usize,
    /// The title above it.
    title: Option<Line>,
}

impl Boards {
    fn board(&mut self) -> Result<Option<(usize, Board)>, InputError> {
        let mut above: Option<SizeLine> = None;
        let (mut titles, mut lines_under_size) = (0, 0);
        loop {
            let given = above.as_ref().map(|above| above.size);
            let Some(Item { line, text, entry }) = self.next_item(given)? else {
                return above.map(|above| self.board_without_rows(above)).transpose();
            };
            match entry {
                Entry::Whole(board) => {
                    self.check_board(line, &text, &board, given)?;
                    self.title = None;
                    return Ok(Some((above.map_or(line, |above| above.line), board)));
                }
                Entry::Size(size) => {
                    Board::empty(size).map_err(|why| InputError::at(line, why))?;
                    above = Some(SizeLine { line, size, title: self.title.take() });
                }
                Entry::Title if titles < MAX_TITLES || given.is_some() => {
                    self.title.get_or_insert(Line::new(line, text));
                    titles += 1;
                }
                Entry::Title | Entry::End => return self.check_end().map(|()| None),
                Entry::Fault(cause) => fail!(line, "{cause}"),
                Entry::Gap | Entry::Rule | Entry::Remark | Entry::Row(_) => {}
            }
            if let Some(above) = &above {
                if lines_under_size == MAX_GAP {
                    fail!(above.line, "{MAX_GAP} lines with no row follow this size");
                }
                lines_under_size += 1;
            }
        }
    }

    /// Takes the next line, or all the lines of a board. It is `None` if that would be no part of the
    /// board whose size is `given`.
    fn next_item(&mut self, given: Option<usize>) -> Result<Option<Item<Board>>, InputError> {
        let reader = &mut self.reader;
        let top = reader.item(0).line;
        reader.drop_labels()?;
        let line = reader.item(0).line;
        let last_size = self.last_size.take().filter(|_| line == top);
        let item = |entry| Ok(Some(Item { line, text: String::new(), entry }));

        if let Some(board) = notation::board(reader, given)? {
            return item(Entry::Whole(board));
        }
        if given.is_some_and(|size| !rows::is_under_size(reader, size, self.takes_sizes)) {
            return Ok(None);
        }
        let Some(row) = reader.peek(0).row() else { return Ok(Some(reader.take())) };
        let width = if row.is_marked() { row.span.len() } else { row.width };
        let is_surplus = last_size == Some(width) && !row.may_be_rule;
        if let Some(size) = line::as_size(row)
            && given.is_none()
            && !rows::starts_grid(reader, self.takes_sizes)
        {
            reader.take();
            return item(Entry::Size(size));
        }
        if is_surplus {
            fail!(line, "this row is one too many for size {width}");
        }
        if let Some(entry) = rows::lone_line(reader, given)? {
            reader.take();
            return item(entry);
        }
        let Some(board) = rows::grid(reader, given)? else { return item(Entry::Rule) };
        self.last_size = given.filter(|&size| size > 1);
        item(Entry::Whole(board))
    }

    fn check_board(
        &mut self,
        line: usize,
        text: &str,
        board: &Board,
        given: Option<usize>,
    ) -> Result<(), InputError> {
        let width = board.size();
        if width == 2 && words(text).eq(["2", "2"]) && self.reader.peek(0).row().is_some() {
            fail!(line, "this line is a size or a list; write `2x2`, or a blank line under it");
        }
        match given {
            Some(size) if size != width => {
                fail!(line, "this board is {width} wide, but its size is given as {size}")
            }
            _ => Ok(()),
        }
    }

    /// The board of a size that no rows follow. Words under it may be its queens in a form that is
    /// not read, or a mistyped size, and to pass over them would give the wrong answers.
    fn board_without_rows(&mut self, above: SizeLine) -> Result<(usize, Board), InputError> {
        let SizeLine { line, size, title } = above;
        if (self.takes_sizes || self.title.is_some()) && matches!(self.reader.peek(0), Entry::End) {
            self.check_end()?;
        }
        let board = if self.takes_sizes {
            if let Some(under) = &self.title
                && !title.is_some_and(|title| are_in_series(&title.text, &under.text))
            {
                fail!(
                    under.number,
                    "this line is a title, or a size or a board with a mistake; correct it, or \
                    start a title with `#`"
                );
            }
            Board::empty(size)
        } else if size == 1 {
            // This is how the one solution for size 1 is printed as a column number.
            Board::from_columns(&[0])
        } else {
            return Err(self.reader.cut_short(line, format!("no rows follow the size {size}")));
        };
        Ok((line, board.map_err(InputError::new)?))
    }

    /// The fault at the end of the input, if it was cut short or a title has no board.
    fn check_end(&mut self) -> Result<(), InputError> {
        if let Some(failure) = self.reader.failure.take() {
            return Err(failure);
        }
        if let Some(Line { number, text, .. }) = self.title.take() {
            let stray = BoardError::Stray(stray(&text).unwrap_or('='));
            fail!(number, "no board follows this line; {stray}");
        }
        Ok(())
    }
}

/// Whether two titles start with the same word, or both end in a number, as `Case 1` does.
fn are_in_series(one: &str, other: &str) -> bool {
    let is_numbered = |title: &str| {
        title.trim_end_matches(|last: char| !last.is_alphanumeric()).ends_with(char::is_numeric)
    };
    words(one).next() == words(other).next() || is_numbered(one) && is_numbered(other)
}
