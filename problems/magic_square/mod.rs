//! Magic squares: 1 to N² in a square whose rows, columns and two diagonals have one sum.

use ferz::{Branching, IntVar, Model, Solution, Sum, ValueOrder, all_different};
use serde_json::Value;

use super::answer::{Filled, Form};
use super::arguments::{self, Posed};
use super::input::{InputError, Lines};
use super::problem::{About, Format, Instance, Instances, Problem, Question, Refusal, write_line};

const MAX_SIZE: usize = 50;

struct Square {
    model: Model,
    size: usize,
    cells: Vec<IntVar>,
}

impl Square {
    fn new(size: usize, question: Question) -> Self {
        let mut model = Model::new();
        let area = (size * size) as i64;
        let cells = model.int_vars(size * size, 1..=area);
        model.post(all_different(&cells));

        // Each line as its first cell, and the step to the next.
        let rows = (0..size).map(|row| (row * size, 1));
        let columns = (0..size).map(|column| (column, size));
        for (first, step) in rows.chain(columns).chain([(0, size + 1), (size - 1, size - 1)]) {
            let line: Sum = (0..size).map(|at| cells[first + at * step]).sum();
            model.post(line.eq(size as i64 * (area + 1) / 2));
        }

        let transpose = move |at, value| (at % size * size + at / size, value);
        let flip = move |at, value| ((size - 1 - at / size) * size + at % size, value);
        model.symmetry(&cells, transpose);
        model.symmetry(&cells, flip);
        if question.seeks_one() {
            // Small values first would leave only large ones for the last lines.
            model.branch(Branching::new(&cells).value_order(ValueOrder::Random));
        }
        Self { model, size, cells }
    }
}

impl Instance for Square {
    fn model(&self) -> &Model {
        &self.model
    }

    fn start(&self, answer: &Value) -> Result<Filled, InputError> {
        Form::array("square", &[self.size; 2], self.cells.iter().copied()).fill(answer)
    }

    fn footprint(&self) -> usize {
        256 * self.cells.len()
    }

    fn write_solution(
        &self,
        solution: &Solution,
        format: Format,
        out: &mut Vec<u8>,
    ) -> Result<(), Refusal> {
        let values = solution.values(&self.cells);
        let rows: Vec<_> = values.chunks(self.size).collect();
        if format != Format::Text {
            return Ok(serde_json::to_writer(out, &rows)?);
        }
        let width = values.len().to_string().len();
        for row in rows {
            let row: Vec<_> = row.iter().map(|value| format!("{value:width$}")).collect();
            write_line(out, row.join(" "));
        }
        Ok(())
    }
}

fn pose(size: &str, question: Question) -> Posed {
    let size = arguments::size(size, MAX_SIZE)?;
    Ok(Box::new(Square::new(size, question)))
}

/// The `magic-square` problem.
pub(crate) struct MagicSquare;

impl Problem for MagicSquare {
    fn about(&self) -> About {
        About {
            name: "magic-square",
            summary: "fill an N by N square with 1, 2, 3, ... so that every line has the same sum",
            expects: |_| "a size, or a file of sizes",
            ..About::default()
        }
    }

    fn parse(
        &self,
        argument: &str,
        question: Question,
    ) -> Option<Result<Box<dyn Instance>, InputError>> {
        arguments::is_size(argument).then(|| pose(argument, question).map_err(InputError::new))
    }

    fn read(&self, lines: Lines, question: Question) -> Instances {
        arguments::one_a_line(lines, move |size| pose(size, question))
    }
}
