//! Repair as an optimisation: the solution that is the fewest moves away from a given board.

mod reach;

use ferz::{Branching, IntVar, Options, Outcome, Solver, Sum, ValueOrder, VarOrder, clause};

use self::reach::{Reach, is_in_line};
use super::check::attacks;
use super::{Board, Error, Queens, Square};

/// The widest board on which a repair may take several moves.
pub(super) const MAX_REARRANGED: usize = 256;

/// Repairs of up to this many moves are sought first. They are quick to rule out, and on a wide board
/// slow to come down to from a longer one.
const FEW_MOVES: i64 = 4;

/// What [`repair`] makes of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repair {
    /// The board is a solution as it stands.
    Valid,
    /// The moves turn the board into a solution. If the search was complete, no fewer do.
    #[non_exhaustive]
    Repaired {
        /// In an order in which they can be played.
        moves: Vec<Move>,
        /// The board after them.
        board: Board,
    },
    /// The moves allowed cannot turn the board into a solution.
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

/// Turns `board` into a solution by moving as few queens as possible, each once, and at most
/// `most_moves` of them; `usize::MAX` allows any number. Of several one-move repairs, it takes the
/// one whose queen comes first in reading order. A stopped search gives the best repair so far.
///
/// ```
/// use ferz::Options;
/// use ferz::problems::queens::{self, Board, Repair};
///
/// let board = Board::from_rows(&[".Q..", "...Q", "Q...", "...Q"])?;
/// let repair = queens::repair(&board, 1, Options::new())?.complete()?;
/// let Repair::Repaired { board, .. } = repair else {
///     panic!("the last queen can step left");
/// };
/// assert_eq!(board.rows(), [".Q..", "...Q", "Q...", "..Q."]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the board has not as many queens as rows, or is too wide: 10,000 is the limit for one move,
/// and 256 for more.
pub fn repair(
    board: &Board,
    most_moves: usize,
    mut options: Options,
) -> Result<Outcome<Repair>, Error> {
    let (size, given) = (board.size(), board.queens());
    if given.len() != size {
        let queens = given.len();
        return Err(Error::QueenCount { queens, size });
    }
    super::searchable(size)?;
    if most_moves > 1 && size > MAX_REARRANGED {
        return Err(Error::SizeForMoves(size));
    }

    let queens = nearest(board, most_moves.min(size));
    // A single move must end every attack, so all queens stay but two that attack each other.
    let attack = attacks(board).first().copied();
    let mut stays = Vec::new();
    if most_moves == 1 {
        let is_bystander = |queen: &&Square| attack.is_none_or(|pair| !pair.contains(queen));
        stays.extend(given.iter().filter(is_bystander).map(|&queen| queens.stands_on(queen)));
        // Propagation settles the rest in less time than presolve takes.
        options = options.presolve(false);
    }
    let outcome = Solver::new(&queens.model).options(options).assume(stays).solve()?;
    let repair = match outcome.so_far() {
        None if outcome.is_complete() => Repair::Unrepairable,
        None => Repair::Unknown,
        Some(solution) => match reach::moves(given, &solution.values(&queens.columns)) {
            None => Repair::Unknown,
            Some(moves) if moves.is_empty() => Repair::Valid,
            Some(moves) => Repair::Repaired {
                moves,
                board: Board::from_columns(&queens.placement(solution).collect::<Vec<_>>())?,
            },
        },
    };
    Ok(outcome.map(|_| repair))
}

/// The model whose best solution is the repaired board.
fn nearest(board: &Board, most_moves: usize) -> Queens {
    let mut queens = Queens::without_symmetries(board.size());
    let (size, stays) = (board.size() as i64, queens.clues(board));
    let model = &mut queens.model;
    let moves = model.int_var(0..=most_moves as i64);
    model.post(Reach::new(board.queens(), &queens.columns, moves));

    // Which queen moves, if just one does, breaks the tie.
    let mover = model.int_var(0..size);
    model.post(clause([moves.eq(1), mover.eq(0)]));
    for (stays, number) in stays.into_iter().zip(0..) {
        model.post(clause([mover.eq(number), stays, moves.ge(2)]));
    }
    let cost = model.int_var(0..size * (size + 1));
    model.post((size * moves + mover).eq(cost));
    model.minimize(cost);

    if most_moves > 1 {
        start_from(board, moves, &mut queens);
    }
    // Halving the candidates keeps the other half in place, so most are ruled out together.
    let halves = Branching::new([mover, moves]).value_order(ValueOrder::Split);
    queens.model.branch(halves.var_order(VarOrder::Input));
    queens
}

/// Adds what a search for several moves needs: it tries to keep each queen where it is, counts
/// those that leave, and leaves out the squares that no queen can reach.
fn start_from(board: &Board, moves: IntVar, queens: &mut Queens) {
    let (size, mut given) = (board.size(), board.queens().to_vec());
    let in_line = |square| board.queens().iter().filter(move |&&from| is_in_line(from, square));
    for square in (0..size).flat_map(|row| (0..size).map(move |column| Square { row, column })) {
        if in_line(square).next().is_none() {
            queens.model.post(!queens.stands_on(square));
        }
    }
    // The least attacked queens are the likeliest to stay, so they are tried first.
    given.sort_by_cached_key(|&queen| in_line(queen).count());
    let stays: Vec<_> = given.iter().map(|&queen| queens.stands_on(queen)).collect();
    let model = &mut queens.model;
    let vacated = model.int_vars(size, 0..=1);
    for (stays, vacated) in stays.into_iter().zip(&vacated) {
        model.post(clause([stays, vacated.eq(1)]));
        model.post(clause([!stays, vacated.eq(0)]));
    }
    model.post(vacated.iter().sum::<Sum>().le(moves));
    let is_far = model.bool_var();
    model.post(clause([is_far.eq(1), moves.le(FEW_MOVES)]));
    model.branch(Branching::new([is_far]));
    model.branch(Branching::new(vacated.iter().chain(&*queens.columns)));
}
