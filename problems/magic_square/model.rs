//! The model: a variable for each cell, all different, and a sum for each line.

use ferz::{Branching, IntVar, Model, Sum, ValueOrder, all_different};

use crate::problems::kit::problem::{Question, Verb};

pub(super) struct Magic {
    pub(super) model: Model,
    /// In reading order.
    pub(super) cells: Vec<IntVar>,
}

impl Magic {
    pub(super) fn new(size: usize, question: Question) -> Self {
        let mut model = Model::new();
        let area = (size * size) as i64;
        let cells = model.int_vars(size * size, 1..=area);
        model.post(all_different(&cells));

        // Each line as its first cell, and the step to the next.
        let rows = (0..size).map(|row| (format!("row {}", row + 1), row * size, 1));
        let columns = (0..size).map(|column| (format!("column {}", column + 1), column, size));
        let diagonals = [
            ("the falling diagonal".into(), 0, size + 1),
            ("the rising diagonal".into(), size - 1, size - 1),
        ];
        for (name, first, step) in rows.chain(columns).chain(diagonals) {
            let line: Sum = (0..size).map(|at| cells[first + at * step]).sum();
            let is_magic = line.eq(size as i64 * (area + 1) / 2);
            match question.verb {
                Verb::Hint => model.rule(name, is_magic),
                _ => model.post(is_magic),
            }
        }

        let transpose = move |at, value| (at % size * size + at / size, value);
        let flip = move |at, value| ((size - 1 - at / size) * size + at % size, value);
        model.symmetry(&cells, transpose);
        model.symmetry(&cells, flip);
        if question.verb != Verb::Count && !question.is_listing {
            // Small values first would leave only large ones for the last lines.
            model.branch(Branching::new(&cells).value_order(ValueOrder::Random));
        }
        Self { model, cells }
    }
}
