//! Magic squares: 1 to N² in a square whose rows, columns and two diagonals have one sum.

mod model;
mod read;

use ferz::puzzle::{
    Drawing, Given, Instance, Marks, Printed, Problem, Puzzle, Question, located, write_line,
};
use ferz::{Model, Solution};

use self::model::Magic;
use crate::problems::kit::arguments::{is_size, size};

const MAX_SIZE: usize = 50;

pub(super) const PROBLEM: Problem = Problem::new(
    "magic-square",
    "fill an N by N square with 1, 2, 3, ... so that every line has the same sum",
    |lines, question| located(read::squares(lines), move |values| Square::new(values, question)),
)
.expects(|_| "a size, or a file of sizes or partly filled squares")
.parse(|text, question| {
    let empty = |size| Box::new(Square::new(vec![0; size * size], question)) as _;
    is_size(text).then(|| size(text, MAX_SIZE).map(empty))
});

struct Square {
    magic: Magic,
    givens: Cells,
}

impl Square {
    fn new(values: Vec<i64>, question: Question) -> Self {
        let size = values.len().isqrt();
        Self { magic: Magic::new(size, question), givens: Cells { size, values } }
    }

    fn solved(&self, solution: &Solution) -> Cells {
        Cells { size: self.givens.size, values: solution.values(self.magic.cells.vars()) }
    }
}

impl Instance for Square {
    fn model(&self) -> &Model {
        &self.magic.model
    }

    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        self.solved(solution).write_text(out);
        Ok(())
    }

    fn write_json(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        self.solved(solution).write_json(out)
    }

    fn footprint(&self) -> usize {
        256 * self.givens.values.len()
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

impl Puzzle for Square {
    fn givens(&self) -> Vec<Given> {
        let cells = (0..).zip(&self.givens.values).map(|(cell, &value)| Given::new(cell, value));
        cells.filter(|given| given.value > 0).collect()
    }

    fn draw<'a>(&'a self, marks: &Marks<'a>) -> Box<dyn Drawing + 'a> {
        let mut cells = self.givens.clone();
        for given in marks.added.iter().chain(&marks.hint) {
            cells.values[given.cell] = given.value;
        }
        if let Some(solution) = marks.solution {
            for given in &marks.changed.givens {
                cells.values[given.cell] = solution.value(self.magic.cells.vars()[given.cell]);
            }
        }
        Box::new(cells)
    }
}

/// A square of numbers.
#[derive(Clone)]
struct Cells {
    size: usize,
    /// In reading order, with 0 for a blank.
    values: Vec<i64>,
}

impl Drawing for Cells {
    fn write_text(&self, out: &mut Vec<u8>) {
        let width = self.values.len().to_string().len();
        let cell = |&value: &i64| match value {
            0 => format!("{:>width$}", '.'),
            _ => format!("{value:>width$}"),
        };
        for row in self.values.chunks(self.size) {
            write_line(out, row.iter().map(cell).collect::<Vec<_>>().join(" "));
        }
    }

    fn write_json(&self, out: &mut Vec<u8>) -> Printed {
        let values: Vec<_> =
            self.values.iter().map(|&value| (value > 0).then_some(value)).collect();
        Ok(serde_json::to_writer(out, &Vec::from_iter(values.chunks(self.size)))?)
    }
}
