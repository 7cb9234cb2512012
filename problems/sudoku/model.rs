//! The rules of sudoku: a variable for each cell, all different in each row, column and box.

use ferz::{
    Branching, Consistency, IntVar, Model, Restarts, ValueOrder, VarOrder, all_different, clause,
};

/// The rules for one shape of grid. A puzzle's clues are assumptions, such as `cells[2].eq(7)`.
pub(super) struct Sudoku {
    pub(super) model: Model,
    /// In reading order, with values from 1.
    pub(super) cells: Vec<IntVar>,
}

impl Sudoku {
    /// A grid whose boxes are `height` by `width` cells.
    ///
    /// With `names_rules`, each of its [`units`] is a rule, stated as people reason about it.
    pub(super) fn new(height: usize, width: usize, names_rules: bool) -> Self {
        let size = height * width;
        let mut model = Model::new();
        let cells = model.int_vars(size * size, 1..=size as i64);
        for (kind, number, unit) in units(height, width) {
            let unit: Vec<_> = unit.into_iter().map(|at| cells[at]).collect();
            if !names_rules {
                model.post(all_different(unit).consistency(Consistency::Domain));
                continue;
            }
            let name = format!("{kind} {number}");
            for (at, &cell) in unit.iter().enumerate() {
                unit[..at].iter().for_each(|&other| model.rule(&name, cell.ne(other)));
                model.rule(&name, clause(unit.iter().map(|cell| cell.eq(at as i64 + 1))));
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

/// Each row, column and box: its kind, its number and the positions of its cells.
pub(super) fn units(
    height: usize,
    width: usize,
) -> impl Iterator<Item = (&'static str, usize, Vec<usize>)> {
    let size = height * width;
    (0..size).flat_map(move |unit| {
        let corner = unit / height * height * size + unit % height * width;
        [
            ("row", unit + 1, (0..size).map(|at| unit * size + at).collect()),
            ("column", unit + 1, (0..size).map(|at| at * size + unit).collect()),
            (
                "box",
                unit + 1,
                (0..size).map(|at| corner + at / width * size + at % width).collect(),
            ),
        ]
    })
}
