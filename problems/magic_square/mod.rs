//! Magic squares: 1 to N² in a square whose rows, columns and two diagonals have one sum.

mod model;
mod read;

use std::sync::Arc;

use ferz::{IntVar, Model, Solution};
use serde_json::Value;

use self::model::Magic;
use crate::problems::kit::answer::{Filled, Form};
use crate::problems::kit::arguments::{is_size, size};
use crate::problems::kit::input::InputError;
use crate::problems::kit::problem::{
    Format, Instance, Marks, Printed, Problem, Puzzle, Question, Verb, cell_name, located,
    write_line,
};

const MAX_SIZE: usize = 50;

pub(super) const PROBLEM: Problem = Problem {
    name: "magic-square",
    summary: "fill an N by N square with 1, 2, 3, ... so that every line has the same sum",
    expects: |_| "a size, or a file of sizes or partly filled squares",
    verbs: &Verb::ALL,
    read: |lines, question| located(read::squares(lines), move |it| Square::new(it, question)),
    parse: |text, question| {
        let empty = |size| Box::new(Square::new(vec![0; size * size], question)) as _;
        is_size(text).then(|| size(text, MAX_SIZE).map(empty))
    },
    ..Problem::DEFAULT
};

#[derive(Clone)]
struct Square {
    magic: Arc<Magic>,
    size: usize,
    /// In reading order, with 0 for a blank.
    values: Vec<i64>,
}

impl Square {
    fn new(values: Vec<i64>, question: Question) -> Self {
        let size = values.len().isqrt();
        Self { magic: Arc::new(Magic::new(size, question)), size, values }
    }

    fn write(&self, values: &[i64], format: Format, out: &mut Vec<u8>) -> Printed {
        let values: Vec<_> = values.iter().map(|&value| (value > 0).then_some(value)).collect();
        let rows: Vec<_> = values.chunks(self.size).collect();
        if format != Format::Text {
            return Ok(serde_json::to_writer(out, &rows)?);
        }
        let width = values.len().to_string().len();
        let cell = |value: &Option<i64>| {
            format!("{:>width$}", value.map_or(".".into(), |it| it.to_string()))
        };
        for row in rows {
            write_line(out, row.iter().map(cell).collect::<Vec<_>>().join(" "));
        }
        Ok(())
    }
}

impl Instance for Square {
    fn model(&self) -> &Model {
        &self.magic.model
    }

    fn start(&self, answer: &Value) -> Result<Filled, InputError> {
        Form::array("square", &[self.size; 2], self.cells().iter().copied()).fill(answer)
    }

    fn write_solution(&self, solution: &Solution, format: Format, out: &mut Vec<u8>) -> Printed {
        self.write(&solution.values(self.cells()), format, out)
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

impl Puzzle for Square {
    fn cells(&self) -> &[IntVar] {
        &self.magic.cells
    }

    fn cell_name(&self, cell: usize) -> String {
        cell_name(cell, self.size)
    }

    fn draw(&self, marks: &Marks, format: Format, out: &mut Vec<u8>) -> Printed {
        let (mut values, givens) = (self.values.clone(), self.givens());
        let changed = marks.changed.iter().map(|&clue| givens[clue].0);
        let changed = changed.filter_map(|at| Some((at, marks.solution?.value(self.cells()[at]))));
        changed.chain(marks.hint).for_each(|(at, value)| values[at] = value);
        self.write(&values, format, out)
    }

    fn givens(&self) -> Vec<(usize, i64)> {
        self.values.iter().copied().enumerate().filter(|&(_, value)| value > 0).collect()
    }

    fn with_givens(&self, more: &[(usize, i64)]) -> Option<Box<dyn Puzzle>> {
        let mut square = self.clone();
        more.iter().for_each(|&(at, value)| square.values[at] = value);
        Some(Box::new(square))
    }
}
