//! Magic squares: 1 to N² in a square whose rows, columns and two diagonals have one sum.

mod model;
mod read;

use ferz::puzzle::{Given, Instance, Printed, Problem, Puzzle, Question, located};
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
    /// In reading order, with 0 for a blank.
    values: Vec<i64>,
}

impl Square {
    fn new(values: Vec<i64>, question: Question) -> Self {
        let size = values.len().isqrt();
        Self { magic: Magic::new(size, question), values }
    }
}

impl Instance for Square {
    fn model(&self) -> &Model {
        &self.magic.model
    }

    fn write_json(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        let values = solution.values(self.magic.cells.vars());
        Ok(serde_json::to_writer(out, &Vec::from_iter(values.chunks(self.magic.cells.width())))?)
    }

    fn footprint(&self) -> usize {
        256 * self.values.len()
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

impl Puzzle for Square {
    fn givens(&self) -> Vec<Given> {
        let cells = (0..).zip(&self.values).map(|(cell, &value)| Given::new(cell, value));
        cells.filter(|given| given.value > 0).collect()
    }
}
