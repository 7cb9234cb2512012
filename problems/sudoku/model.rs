//! The rules of sudoku: a variable for each cell, all different in each row, column and box.

use ferz::{Branching, Consistency, IntVar, Model, Restarts, ValueOrder, VarOrder, all_different};

/// The rules for one shape of grid. A puzzle's clues are assumptions, such as `cells[2].eq(7)`.
pub(super) struct Sudoku {
    pub(super) model: Model,
    /// In reading order, with values from 1.
    pub(super) cells: Vec<IntVar>,
}

impl Sudoku {
    /// A grid whose boxes are `height` by `width` cells.
    pub(super) fn new(height: usize, width: usize) -> Self {
        let size = height * width;
        let mut model = Model::new();
        let cells = model.int_vars(size * size, 1..=size as i64);
        let cell = |row: usize, column: usize| cells[row * size + column];
        for unit in 0..size {
            let (top, left) = (unit / height * height, unit % height * width);
            let row = all_different((0..size).map(|at| cell(unit, at)));
            let column = all_different((0..size).map(|at| cell(at, unit)));
            let block =
                all_different((0..size).map(|at| cell(top + at / width, left + at % width)));
            for group in [row, column, block] {
                model.post(group.consistency(Consistency::Domain));
            }
        }
        let search = Branching::new(&cells).var_order(VarOrder::DomWdeg);
        model.branch(search.value_order(ValueOrder::Min));
        // In a large grid, one bad early choice can cost more than all the rest of the search.
        if size > 16 {
            model.restarts(Restarts::Luby);
        }
        Self { model, cells }
    }
}
