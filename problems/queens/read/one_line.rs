//! Boards whose squares all stand on one line.

use super::super::board::{Board, BoardError, MAX_SIZE, Square, is_queen};
use crate::problems::kit::grid::cells::words;
use crate::problems::kit::lexer::is_digits;

/// Where the queens are among `cells`.
pub(super) fn queen_columns(cells: &str) -> impl Iterator<Item = usize> {
    let queens = cells.chars().enumerate().filter(|&(_, cell)| is_queen(cell) == Some(true));
    queens.map(|(column, _)| column)
}

/// Cuts `cells` into rows `size` wide.
pub(super) fn fold(cells: &str, size: usize) -> Result<Board, BoardError> {
    let square = |cell| Square { row: cell / size, column: cell % size };
    Board::new(size, queen_columns(cells).map(square))
}

/// The board with its full number of queens that `cells` could be. A size that is spelled with `0`
/// and `1` may come first. A line as short as `Q..Q` is far more likely to be one row.
pub(super) fn full_board(cells: &str) -> Option<Board> {
    let (digits, size) = match (cells.chars().count(), cells.as_bytes()) {
        (2, [b'1', second, ..]) if !second.is_ascii_digit() => (1, 1),
        (102, [b'1', b'0', ..]) => (2, 10),
        (123, [b'1', b'1', ..]) => (2, 11),
        (count @ 16.., _) if count.isqrt().pow(2) == count => (0, count.isqrt()),
        _ => return None,
    };
    fold(&cells[digits..], size).ok().filter(|board| board.queens().len() == size)
}

/// The boards of a line, each with or without its size: `2 Q. ..`, `Q. ..`, `2Q...`, `2 Q . . .`.
pub(super) fn boards(line: &str) -> Option<Vec<Board>> {
    rows_as_words(line).or_else(|| Some(vec![size_and_cells(line)?]))
}

fn rows_as_words(line: &str) -> Option<Vec<Board>> {
    let mut rest = words(line).peekable();
    let mut boards = Vec::new();
    while let Some(&first) = rest.peek() {
        let width_of_second = rest.clone().nth(1).map(|row| row.chars().count());
        let size = match size(first).filter(|&size| Some(size) == width_of_second) {
            Some(size) => {
                rest.next();
                size
            }
            None => Some(first.chars().count()).filter(|&size| size > 1)?,
        };
        let rows: Vec<&str> = rest.by_ref().take(size).collect();
        boards.push(Board::from_rows(&rows).ok().filter(|_| rows.len() == size)?);
    }
    (!boards.is_empty()).then_some(boards)
}

/// A size and then all the cells, with nothing to mark the ends of the rows.
fn size_and_cells(line: &str) -> Option<Board> {
    // `21000` is a size, not a board 2 wide.
    let is_size = is_digits(line) && line.len() <= 10;
    let is_grouped =
        words(line).nth(2).is_some() && words(line).skip(1).any(|word| word.chars().count() > 1);
    if is_size || is_grouped {
        return None;
    }
    let symbols: String = words(line).collect();
    (1..=5).find_map(|digits| {
        let (number, cells) = symbols.split_at_checked(digits)?;
        let size = size(number).filter(|&size| size > 1)?;
        let has_all = size.checked_mul(size) == Some(cells.chars().count());
        if has_all && cells.chars().all(|cell| is_queen(cell).is_some()) {
            fold(cells, size).ok()
        } else {
            None
        }
    })
}

/// A size among squares is in digits alone, since `.` is a square.
fn size(word: &str) -> Option<usize> {
    word.parse().ok().filter(|&size| size <= MAX_SIZE && is_digits(word))
}
