//! Checking: the model, with the board's queens assumed to stand where they do.
//!
//! The engine decides. The scan for attacks only explains a refusal in the puzzle's own terms.

use ferz::{Options, Outcome, Solver};

use super::{Board, Error, Queens, Square};

/// What [`check`](super::check) finds a board to be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// The board is a solution.
    Valid,
    /// Queens attack each other: every two that are neighbours on a row, column or diagonal, in
    /// reading order.
    Attacks(Vec<[Square; 2]>),
    /// The board is partly filled, and more queens make it a solution.
    Completable,
    /// No queens attack each other, but no solution contains them all.
    Uncompletable,
    /// The search was stopped before it could tell.
    Unknown,
}

impl Queens {
    /// Checks a board of this model's size.
    pub(super) fn check(&self, board: &Board, options: Options) -> Result<Outcome<Check>, Error> {
        let solver = Solver::new(self.model()).options(options);
        let outcome = solver.assume(self.clues(board)).solve()?;
        let is_complete = outcome.is_complete();
        Ok(outcome.map(|solution| match solution {
            Some(_) if board.queens().len() == board.size() => Check::Valid,
            Some(_) => Check::Completable,
            None if !is_complete => Check::Unknown,
            None => match attacks(board) {
                pairs if pairs.is_empty() => Check::Uncompletable,
                pairs => Check::Attacks(pairs),
            },
        }))
    }
}

/// Pairs each queen with the last one seen on each of its four lines, so there are at most four
/// pairs a queen.
pub(super) fn attacks(board: &Board) -> Vec<[Square; 2]> {
    let size = board.size();
    let lines: [&dyn Fn(Square) -> usize; 4] = [
        &|square| square.row,
        &|square| square.column,
        &|square| square.row + square.column,
        &|square| square.row + size - square.column,
    ];
    let mut pairs = Vec::new();
    for line_of in lines {
        let mut last_seen = vec![None; 2 * size];
        for &queen in board.queens() {
            if let Some(earlier) = last_seen[line_of(queen)].replace(queen) {
                pairs.push([earlier, queen]);
            }
        }
    }
    pairs.sort_unstable();
    pairs
}
