//! The model: a variable for each cell, all different, and a sum for each line.

use ferz::puzzle::{Question, Verb};
use ferz::{Branching, Entry, Grid, Model, Sum, ValueOrder, all_different};

pub(super) struct Magic {
    pub(super) model: Model,
    pub(super) cells: Grid,
}

impl Magic {
    pub(super) fn new(size: usize, question: Question) -> Self {
        let mut model = Model::new();
        let area = (size * size) as i64;
        let cells = Grid::from_fn(size, size, |_, _| model.int_var(1..=area));
        model.declare(Entry::cells("square", &cells));
        model.post(all_different(&cells));

        let rows = (1..).map(|number| format!("row {number}")).zip(cells.rows());
        let columns = (1..).map(|number| format!("column {number}")).zip(cells.columns());
        let diagonals = ["the falling diagonal", "the rising diagonal"].map(String::from);
        let diagonals = diagonals.into_iter().zip(cells.diagonals());
        for (name, line) in rows.chain(columns).chain(diagonals) {
            let line: Sum = line.into_iter().sum();
            let is_magic = line.eq(size as i64 * (area + 1) / 2);
            match question.verb {
                Verb::Hint => model.rule(name, is_magic),
                _ => model.post(is_magic),
            }
        }

        let transpose = move |at, value| (at % size * size + at / size, value);
        let flip = move |at, value| ((size - 1 - at / size) * size + at % size, value);
        model.symmetry(cells.vars(), transpose);
        model.symmetry(cells.vars(), flip);
        if question.verb != Verb::Count && !question.is_listing {
            // Small values first would leave only large ones for the last lines.
            model.branch(Branching::new(&cells).value_order(ValueOrder::Random));
        }
        Self { model, cells }
    }
}
