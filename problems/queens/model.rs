//! The model: one variable a row, whose value is the column of that row's queen.

use std::sync::Arc;

use ferz::{Entry, IntVar, Literal, Model, Solution, all_different};

use super::{Board, Square};

/// The N-queens model, to which a caller may add constraints of their own.
///
/// ```
/// use ferz::{Solver, problems::queens::Queens};
///
/// let queens = Queens::new(8);
/// let in_the_corner = queens.columns()[0].eq(0);
/// let count = Solver::new(queens.model()).assume([in_the_corner]).count()?;
/// assert_eq!(count.complete()?, 4);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Queens {
    pub(super) model: Model,
    pub(super) columns: Arc<[IntVar]>,
}

impl Queens {
    /// The model of a board `size` squares wide, with its rotations and reflections declared.
    pub fn new(size: usize) -> Self {
        let mut queens = Self::without_symmetries(size);
        let Self { model, columns } = &mut queens;
        let last = size as i64 - 1;
        model.symmetry(columns, move |row, column| (row, last - column));
        model.symmetry(columns, |row, column| (column as usize, row as i64));
        queens
    }

    pub(super) fn without_symmetries(size: usize) -> Self {
        let mut model = Model::new();
        let columns: Arc<[IntVar]> = model.int_vars(size, 0..size as i64).into();
        model.declare(Entry::list("columns", "row", Arc::clone(&columns)).ordinals());
        let by_row = || columns.iter().zip(0_i64..);
        model.post(all_different(columns.iter()));
        model.post(all_different(by_row().map(|(&column, row)| column + row)));
        model.post(all_different(by_row().map(|(&column, row)| column - row)));
        Self { model, columns }
    }

    /// The model, to solve or to clone and extend.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// For each row from the top, the column of its queen, from 0.
    pub fn columns(&self) -> &[IntVar] {
        &self.columns
    }

    /// That a queen stands on `square`, which is on the board.
    pub(super) fn stands_on(&self, square: Square) -> Literal {
        self.columns[square.row].eq(square.column as i64)
    }

    /// That the queens of `board`, which has this model's size, stand where they do.
    pub(super) fn clues(&self, board: &Board) -> Vec<Literal> {
        let queens = board.queens().iter();
        queens.map(|&queen| self.stands_on(queen)).collect()
    }

    /// The column of each row's queen in a solution of this model.
    pub(super) fn placement(&self, solution: &Solution) -> impl Iterator<Item = usize> {
        self.columns.iter().map(|&var| solution.value(var) as usize)
    }
}
