//! N-queens: place N queens on an N by N board so that none attacks another.
//!
//! ```
//! use ferz::{Options, problems::queens};
//!
//! assert_eq!(queens::count(8, Options::new())?.complete()?, 92);
//!
//! let solutions = queens::solutions(4, Options::new())?;
//! assert_eq!(solutions[0], [".Q..", "...Q", "Q...", "..Q."]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod check;
#[cfg(feature = "cli")]
mod draw;
#[cfg(feature = "cli")]
mod judge;
mod model;
#[cfg(feature = "cli")]
mod print;
#[cfg(feature = "cli")]
pub(crate) mod problem;
#[cfg(feature = "cli")]
pub(super) mod read;
mod repair;

use ferz::{Options, Outcome, Solver};

pub use self::board::{Board, BoardError, Square};
pub use self::check::Check;
pub use self::model::Queens;
use self::repair::MAX_REARRANGED;
pub use self::repair::{Move, Repair, repair};

/// The widest board for complete search, which keeps a bit for each square. Finding one solution
/// and checking do not need it.
const MAX_SEARCHED: usize = 10_000;

/// Why a question about queens cannot be answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board has no squares, or too many to search.
    #[error("a board to count, list or repair is from 1 to {MAX_SEARCHED} wide, not {0}")]
    Size(usize),
    /// The board is too wide for a repair of several moves.
    #[error("a board to repair with several moves is at most {MAX_REARRANGED} wide, not {0}")]
    SizeForMoves(usize),
    /// Moving queens cannot make up for missing or surplus ones.
    #[error("repair needs exactly {size} queens on a board {size} wide, but this one has {queens}")]
    #[non_exhaustive]
    QueenCount {
        /// The number of queens on the board.
        queens: usize,
        /// The width of the board.
        size: usize,
    },
    /// There is no such board.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The solver cannot serve the request with these options.
    #[error(transparent)]
    Solver(#[from] ferz::Error),
}

/// Every solution, as rows of `.` and `Q`. Unless `options` choose a heuristic, they come in
/// lexicographic order of the queens' columns, top row first.
///
/// # Errors
///
/// If `size` is 0 or too large to search, the chosen kernel cannot serve it, or a limit stops the
/// search. To keep a partial list, or to stream a long one, give [`Queens::model`] to a [`Solver`].
pub fn solutions(size: usize, options: Options) -> Result<Vec<Vec<String>>, Error> {
    let queens = Queens::new(searchable(size)?);
    let mut solutions = Solver::new(queens.model()).options(options).solutions()?;
    let row = |column| ".".repeat(column) + "Q" + &".".repeat(size - 1 - column);
    let rows = |solution| queens.placement(&solution).map(row).collect();
    let boards = solutions.by_ref().map(rows).collect();
    match solutions.stop() {
        None => Ok(boards),
        Some(stop) => Err(ferz::Error::Stopped(stop).into()),
    }
}

/// The number of solutions.
///
/// # Errors
///
/// If `size` is 0 or too large to search, or the chosen kernel cannot serve it.
pub fn count(size: usize, options: Options) -> Result<Outcome<u128>, Error> {
    let queens = Queens::new(searchable(size)?);
    Ok(Solver::new(queens.model()).options(options).count()?)
}

/// Whether `board` is a solution; if not, which queens attack, or whether it can be completed.
///
/// # Errors
///
/// If the chosen kernel cannot serve it.
pub fn check(board: &Board, options: Options) -> Result<Outcome<Check>, Error> {
    Queens::new(board.size()).check(board, options)
}

fn searchable(size: usize) -> Result<usize, Error> {
    match size {
        1..=MAX_SEARCHED => Ok(size),
        _ => Err(Error::Size(size)),
    }
}
