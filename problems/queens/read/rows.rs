//! What a line of squares begins. `1000` may be a size or a row, `1 1 1` a row or a list of columns,
//! and `.Q.....QQ.....Q.` a row or a whole board, so the lines under it decide.

use ferz::puzzle::InputError;

use super::super::board::{Board, MAX_SIZE, Square};
use super::line::{Entry, Reader, Squares, as_size};
use super::notation::named_squares;
use super::one_line::{fold, full_board, queen_columns};
use crate::problems::kit::fault::fail;
use crate::problems::kit::grid::{Legend, Row};

/// What follows a row that also has another reading.
#[derive(PartialEq)]
enum Sequel {
    /// A line of its width that can only be a row.
    Rows,
    /// Enough lines for a grid, but all with the other reading too.
    Either,
    /// Too few lines for a grid, and then what may be a row with a mistake.
    Broken,
    /// Too few lines for a grid.
    Short,
}

/// Looks at the entries that would complete a grid begun by the next row.
fn sequel(reader: &mut Reader, has_other_reading: impl Fn(&Row) -> bool) -> Sequel {
    let Some(first) = reader.peek(0).row().cloned() else { return Sequel::Short };
    let is_passed = |entry: &Entry| match entry {
        Entry::Row(row) => Squares::is_decoration(row, &first),
        _ => entry.is_gap(),
    };
    let mut index = 1;
    for _ in 1..first.width {
        let is_adjacent = !reader.peek(index).is_gap();
        index = reader.skip(index, is_passed);
        let item = reader.item(index);
        let may_be_mistake = match &item.entry {
            Entry::Row(row) if row.width != first.width => {
                !has_other_reading(row) && as_size(row).is_none()
            }
            Entry::Row(row) if has_other_reading(row) => {
                index += 1;
                continue;
            }
            Entry::Row(_) => return Sequel::Rows,
            Entry::Fault(_) => named_squares(&item.text).is_none(),
            _ => false,
        };
        return if is_adjacent && may_be_mistake { Sequel::Broken } else { Sequel::Short };
    }
    Sequel::Either
}

/// Whether the next line, such as `1000`, is a row and not a size.
pub(super) fn starts_grid(reader: &mut Reader, takes_sizes: bool) -> bool {
    let Some(first) = reader.peek(0).row() else { return false };
    let (width, is_too_large) = (first.width, as_size(first) > Some(MAX_SIZE));
    match sequel(reader, |row| as_size(row).is_some()) {
        Sequel::Rows => true,
        Sequel::Either => !takes_sizes && width > 1,
        // It is a broken grid, unless it is a size with rows of its own.
        Sequel::Short | Sequel::Broken => {
            let next = reader.skip(1, |entry| entry.is_gap() || entry.may_be_rule());
            let next = reader.peek(next).row();
            next.is_some_and(|row| is_too_large || !takes_sizes && row.width == width)
        }
    }
}

/// Whether the next entry is part of the board that a line has given as `size`.
pub(super) fn is_under_size(reader: &mut Reader, size: usize, takes_sizes: bool) -> bool {
    match reader.peek(0) {
        Entry::Row(row) => {
            let Some(number) = as_size(row) else { return true };
            let fits = row.width == size && (!takes_sizes || number == 0);
            starts_grid(reader, takes_sizes) && size > 1 || fits
        }
        Entry::Whole(board) => size > 1 || board.size() == 1,
        Entry::Remark | Entry::Size(_) | Entry::End => false,
        _ => true,
    }
}

/// What the next row is by itself, if it starts no grid: a whole board, or a comment.
pub(super) fn lone_line(
    reader: &mut Reader,
    given: Option<usize>,
) -> Result<Option<Entry>, InputError> {
    let item = reader.item(0);
    let line = item.line;
    let Some(first) = item.entry.row().filter(|row| !row.may_be_rule && !row.is_labelled) else {
        return Ok(None);
    };
    let (width, cells) = (first.width, squares(first));
    let ambiguous = |other: &str| {
        fail!(
            line,
            "these lines could be one board, or {other} each; put a size line above each board"
        )
    };
    if width == 2 && cells.starts_with('#') {
        // `#1` and `# Q` are comments unless the board is 2 wide.
        return Ok((sequel(reader, |_| false) != Sequel::Rows).then_some(Entry::Gap));
    }
    if is_ones(first) && width > 1 && given.is_none_or(|size| size == width) {
        return match sequel(reader, is_ones) {
            Sequel::Short => Ok(Some(Entry::whole(Board::from_columns(&vec![0; width])))),
            Sequel::Either if given.is_none() => ambiguous("a list of columns"),
            _ => Ok(None),
        };
    }
    if let Some(size) = given {
        // The row `|Q|Q|` has four cells too, with the outside of its frame.
        let is_framed = size == 2 && cells.contains(' ');
        let has_all =
            size > 1 && size.checked_mul(size) == Some(cells.chars().count()) && !is_framed;
        return Ok(has_all.then(|| Entry::whole(fold(cells, size))));
    }
    let Some(board) = full_board(cells) else { return Ok(None) };
    let spells_size = board.size().pow(2) < cells.chars().count();
    match sequel(reader, |row| full_board(&row.cells).is_some()) {
        Sequel::Either if !spells_size => ambiguous("a whole board"),
        Sequel::Short | Sequel::Either => Ok(Some(Entry::Whole(board))),
        Sequel::Rows | Sequel::Broken => Ok(None),
    }
}

/// Takes the grid that starts with the next row. It is `None` if that row was only decoration.
pub(super) fn grid(reader: &mut Reader, given: Option<usize>) -> Result<Option<Board>, InputError> {
    let line = reader.item(0).line;
    let (mut queens, mut height, mut has_several_symbols) = (Vec::new(), 0, false);
    let size = reader.grid(given, |_, row| {
        queens.extend(queen_columns(&row.cells).map(|column| Square { row: height, column }));
        if queens.len() > MAX_SIZE {
            fail!(line, "this board is over the limit of {MAX_SIZE} queens");
        }
        if height == 0 && queens.len() == row.width {
            has_several_symbols = row.cells.chars().min() != row.cells.chars().max();
        }
        height += 1;
        Ok(())
    })?;
    let Some(size) = size else { return Ok(None) };
    if size > 2 && has_several_symbols && queens.len() == size * size {
        fail!(line, "this board has no empty square: `Q`, `X`, `*` and `1` all mean a queen");
    }
    Board::new(size, queens).map(Some).map_err(|why| InputError::at(line, why))
}

/// The cells of a row, without any margin.
fn squares(row: &Row) -> &str {
    if row.is_marked() { row.cells.trim() } else { &row.cells }
}

/// Whether a row is also a list of column numbers, as `1 1 1` is.
fn is_ones(row: &Row) -> bool {
    row.separator.is_some() && !row.is_labelled && row.cells.chars().all(|cell| cell == '1')
}
