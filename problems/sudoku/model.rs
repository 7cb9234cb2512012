//! The rules of sudoku: a variable for each cell, all different in each row, column and box.

use ferz::{Consistency, Grid, IntVar, Model, all_different};

/// The rules for one shape of grid. A puzzle's clues are assumptions, such as `cells[(0, 2)].eq(7)`.
pub(super) struct Sudoku {
    pub(super) model: Model,
    /// Their values count from 1.
    pub(super) cells: Grid,
}

impl Sudoku {
    /// A grid whose boxes are `height` by `width` cells.
    ///
    /// With `names_rules`, each of its [`units`] is a rule.
    pub(super) fn new(height: usize, width: usize, names_rules: bool) -> Self {
        let size = height * width;
        let mut model = Model::new();
        let cells = Grid::from_fn(size, size, |_, _| model.int_var(1..=size as i64));
        for (name, unit) in units(&cells, height, width) {
            let distinct = all_different(unit).consistency(Consistency::Domain);
            if names_rules { model.rule(name, distinct) } else { model.post(distinct) }
        }
        Self { model, cells }
    }
}

/// The name and the cells of each row, column and box.
pub(super) fn units(
    cells: &Grid,
    height: usize,
    width: usize,
) -> impl Iterator<Item = (String, Vec<IntVar>)> {
    cells.blocks(height, width).enumerate().flat_map(|(at, block)| {
        let units = [("row", cells.row(at)), ("column", cells.column(at)), ("box", block)];
        units.map(|(kind, unit)| (format!("{kind} {}", at + 1), unit))
    })
}
