//! A square board with any number of queens on it, stored as the list of their squares.

/// The largest size of a board.
pub const MAX_SIZE: usize = 20_000_000;

/// A square, counted from 0 at the top left. Squares sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// The row, from the top.
    pub row: usize,
    /// The column, from the left.
    pub column: usize,
}

/// Why a board could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The size is 0, or above the limit of 20,000,000.
    #[error("the size of a board must be from 1 to {MAX_SIZE}")]
    Size,
    /// A queen stands outside the board.
    #[error("row {}, column {} (counted from 0) is off the board", .0.row, .0.column)]
    OffBoard(Square),
    /// A row's length differs from the number of rows.
    #[error("row {} has {squares} squares, but the board has {size} rows", .row + 1)]
    #[non_exhaustive]
    Ragged {
        /// The row, from 0.
        row: usize,
        /// Its length.
        squares: usize,
        /// The number of rows.
        size: usize,
    },
    /// A character stands for neither a queen nor an empty square.
    #[error("stray character {0:?}: write a queen as `Q` and an empty square as `.`")]
    Stray(char),
}

/// A board with queens on it. A row may hold several queens or none.
///
/// ```
/// use ferz::problems::queens::Board;
///
/// let board = Board::from_columns(&[1, 3, 0, 2])?;
/// assert_eq!(board.rows(), [".Q..", "...Q", "Q...", "..Q."]);
/// # Ok::<(), ferz::problems::queens::BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: usize,
    /// Sorted, distinct and on the board.
    queens: Vec<Square>,
}

impl Board {
    /// A board with no queens. Fails unless `size` is from 1 to 20,000,000.
    pub fn empty(size: usize) -> Result<Self, BoardError> {
        Self::new(size, [])
    }

    /// A board with a queen on each of `squares`, which may come in any order and may repeat.
    pub fn new(size: usize, squares: impl IntoIterator<Item = Square>) -> Result<Self, BoardError> {
        if !(1..=MAX_SIZE).contains(&size) {
            return Err(BoardError::Size);
        }
        let mut queens: Vec<Square> = squares.into_iter().collect();
        if let Some(&square) = queens.iter().find(|q| q.row.max(q.column) >= size) {
            return Err(BoardError::OffBoard(square));
        }
        queens.sort_unstable();
        queens.dedup();
        Ok(Self { size, queens })
    }

    /// A board with one queen in each row, given by its column from 0.
    pub fn from_columns(columns: &[usize]) -> Result<Self, BoardError> {
        let squares = columns.iter().enumerate();
        Self::new(columns.len(), squares.map(|(row, &column)| Square { row, column }))
    }

    /// A board from its rows, one character a square: a queen is one of `QqXx1*♛♕`, and an
    /// empty square one of `.0Oo_-#·`.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, BoardError> {
        let size = rows.len();
        let mut queens = Vec::new();
        for (row, text) in rows.iter().enumerate() {
            let mut squares = 0;
            for (column, symbol) in text.as_ref().chars().enumerate() {
                if is_queen(symbol).ok_or(BoardError::Stray(symbol))? {
                    queens.push(Square { row, column });
                }
                squares += 1;
            }
            if squares != size {
                return Err(BoardError::Ragged { row, squares, size });
            }
        }
        Self::new(size, queens)
    }

    /// This board with more queens, on empty squares of it.
    #[cfg(feature = "cli")]
    pub(super) fn with(&self, squares: impl IntoIterator<Item = Square>) -> Self {
        let mut queens: Vec<_> = self.queens.iter().copied().chain(squares).collect();
        queens.sort_unstable();
        Self { size: self.size, queens }
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The queens' squares, in reading order.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// The rows as strings of `.` and `Q`. They take a byte for every square.
    pub fn rows(&self) -> Vec<String> {
        let mut rows = vec![".".repeat(self.size); self.size];
        for &Square { row, column } in &self.queens {
            rows[row].replace_range(column..=column, "Q");
        }
        rows
    }
}

/// Whether `symbol` is a queen or an empty square; `None` if it is neither.
pub(super) fn is_queen(symbol: char) -> Option<bool> {
    match symbol {
        'Q' | 'q' | 'X' | 'x' | '1' | '*' | '♛' | '♕' => Some(true),
        '.' | '0' | 'O' | 'o' | '_' | '-' | '#' | '·' => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queens_are_distinct_and_in_reading_order() {
        let squares = [(2, 0), (0, 2), (0, 1), (2, 0)].map(|(row, column)| Square { row, column });
        let board = Board::new(3, squares).unwrap();
        assert_eq!(board.queens(), [squares[2], squares[1], squares[0]]);
        assert_eq!(board.rows(), [".QQ", "...", "Q.."]);
        assert_eq!(Board::from_rows(&["·♛x", "0-_", "1o#"]), Ok(board));
    }

    #[test]
    fn bad_boards_are_errors() {
        assert_eq!(Board::empty(MAX_SIZE).unwrap().size(), MAX_SIZE);
        for size in [0, MAX_SIZE + 1, usize::MAX] {
            assert_eq!(Board::empty(size), Err(BoardError::Size));
        }
        let off = BoardError::OffBoard(Square { row: 1, column: 2 });
        assert_eq!(Board::from_columns(&[0, 2]), Err(off));
        assert_eq!(Board::from_rows(&["?"]), Err(BoardError::Stray('?')));
        let ragged = Board::from_rows(&["..", "..."]).unwrap_err().to_string();
        assert_eq!(ragged, "row 2 has 3 squares, but the board has 2 rows");
    }
}
