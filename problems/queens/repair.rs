//! One-move repair: the model, in which all queens but one stay and that one moves legally.

use ferz::{Branching, Options, Outcome, Solver, ValueOrder, VarOrder, clause, predicate};

use super::{Board, Error, Queens, Square};

/// What [`repair`] makes of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repair {
    /// The board is a solution as it stands.
    Valid,
    /// The moves turn the board into a solution.
    #[non_exhaustive]
    Repaired {
        /// In an order in which they can be played.
        moves: Vec<Move>,
        /// The board after them.
        board: Board,
    },
    /// No move turns the board into a solution.
    Unrepairable,
    /// The search was stopped before it could tell.
    Unknown,
}

/// A queen's move along its row, column or diagonal to an empty square. It may pass other queens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// Where the queen stood.
    pub from: Square,
    /// Where it ends.
    pub to: Square,
}

impl Move {
    fn is_legal(self) -> bool {
        let down = self.from.row.abs_diff(self.to.row);
        let across = self.from.column.abs_diff(self.to.column);
        down == 0 || across == 0 || down == across
    }
}

/// Turns `board` into a solution with one move. Of several, it takes the one whose queen comes
/// first in reading order.
///
/// ```
/// use ferz::Options;
/// use ferz::problems::queens::{self, Board, Repair};
///
/// let board = Board::from_rows(&[".Q..", "...Q", "Q...", "...Q"])?;
/// let Repair::Repaired { board, .. } = queens::repair(&board, Options::new())?.complete()? else {
///     panic!("the last queen can step left");
/// };
/// assert_eq!(board.rows(), [".Q..", "...Q", "Q...", "..Q."]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the board has not as many queens as rows, or is too large to search.
pub fn repair(board: &Board, options: Options) -> Result<Outcome<Repair>, Error> {
    let (size, given) = (board.size(), board.queens());
    if given.len() != size {
        let queens = given.len();
        return Err(Error::QueenCount { queens, size });
    }
    super::searchable(size)?;

    let mut queens = Queens::without_symmetries(size);
    let mover = queens.model.int_var(0..size as i64);
    for (stays, number) in queens.clues(board).into_iter().zip(0..) {
        queens.model.post(clause([mover.eq(number), stays]));
    }
    let start = given.to_vec();
    let is_legal = move |columns: &[i64]| difference(&start, columns).is_none_or(Move::is_legal);
    queens.model.post(predicate(&queens.columns, is_legal));
    queens.model.minimize(mover);
    // Halving the candidates keeps the other half in place, so most are ruled out together.
    let halves = Branching::new([mover]).value_order(ValueOrder::Split);
    queens.model.branch(halves.var_order(VarOrder::Input));

    let outcome = Solver::new(&queens.model).options(options).solve()?;
    let repair = match outcome.so_far() {
        None if outcome.is_complete() => Repair::Unrepairable,
        None => Repair::Unknown,
        Some(solution) => match difference(given, &solution.values(&queens.columns)) {
            None => Repair::Valid,
            Some(only) => Repair::Repaired {
                moves: vec![only],
                board: Board::from_columns(&queens.placement(solution).collect::<Vec<_>>())?,
            },
        },
    };
    Ok(outcome.map(|_| repair))
}

/// The first queen of `start`, which is in reading order, that `columns` lacks, and the first square
/// that `columns` adds.
fn difference(start: &[Square], columns: &[i64]) -> Option<Move> {
    let square = |row: usize| Square {
        row,
        column: columns[row] as usize,
    };
    let from = *start.iter().find(|&&queen| queen != square(queen.row))?;
    let is_new = |square: &Square| start.binary_search(square).is_err();
    let to = (0..columns.len()).map(square).find(is_new)?;
    Some(Move { from, to })
}
