//! Sudoku on the command line.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use ferz::{IntVar, Model, Solution};
use serde_json::Value;

use super::drawing::{self, Role};
use super::grid::{Grid, SIZES, Symbols};
use super::model::{Sudoku, units};
use super::print;
use super::read;
use crate::problems::kit::answer::{Filled, Form};
use crate::problems::kit::input::{InputError, Lines};
use crate::problems::kit::lexer::is_digits;
use crate::problems::kit::picture::SVG;
use crate::problems::kit::problem::{
    End, Format, Instance, Marks, Parsed, Printed, Problem, Puzzle, Question, Verb, cell_name,
    located, write_line,
};

const LINE: &str = "line";

pub(crate) const PROBLEM: Problem = Problem {
    name: "sudoku",
    summary: "fill a grid so that no value repeats in a row, a column or a box",
    expects: |_| "a file of puzzles, one puzzle on a line, or the size of an empty grid",
    verbs: &Verb::ALL,
    read: |lines, question| {
        let mut models = HashMap::new();
        located(read::grids(lines), move |grid| instance(grid, question, &mut models))
    },
    parse,
    answers: |text| {
        let grids = read::grids(Lines::new(Cursor::new(text.to_owned())));
        grids.map(|found| Ok(print::rows(&found?.1))).collect()
    },
    own_formats: |verb| match verb {
        Verb::Solve | Verb::Generate => &[LINE, SVG],
        Verb::Check | Verb::Repair | Verb::Hint => &[SVG],
        Verb::Count => &[],
    },
    has_line_for_each: |format| matches!(format, Format::Jsonl | Format::Own(LINE)),
    ..Problem::DEFAULT
};

fn parse(text: &str, question: Question) -> Option<Parsed> {
    let is_spelled = |byte: u8| byte.is_ascii_digit() || byte == b'.' || byte == b'_';
    let grid = if text.len() >= 16 && text.bytes().all(is_spelled) && !Path::new(text).exists() {
        let found = read::grids(Lines::new(Cursor::new(text.to_owned()))).next()?;
        found.map(|(_, grid)| grid).map_err(|error| error.message)
    } else if is_digits(text) {
        text.parse().ok().and_then(Grid::empty).ok_or_else(|| SIZES.into())
    } else {
        return None;
    };
    Some(grid.map(|grid| Box::new(instance(grid, question, &mut HashMap::new())) as _))
}

/// Grids with boxes of one shape share one of the `models`.
fn instance(
    grid: Grid,
    question: Question,
    models: &mut HashMap<(usize, usize), Arc<Sudoku>>,
) -> SudokuInstance {
    let shape = models.entry((grid.box_height, grid.box_width()));
    let names_rules = question.verb == Verb::Hint;
    let rules = shape
        .or_insert_with_key(|&(height, width)| Arc::new(Sudoku::new(height, width, names_rules)));
    SudokuInstance::new(rules, grid, question.is_colored)
}

struct SudokuInstance {
    rules: Arc<Sudoku>,
    grid: Grid,
    /// The cell of each clue.
    given: Vec<usize>,
    is_colored: bool,
}

impl SudokuInstance {
    fn new(rules: &Arc<Sudoku>, grid: Grid, is_colored: bool) -> Self {
        let given = (0..grid.cells.len()).filter(|&at| grid.cells[at] > 0).collect();
        Self { rules: Arc::clone(rules), grid, given, is_colored }
    }

    fn values(&self, solution: &Solution) -> Vec<u8> {
        let cells = self.rules.cells.iter();
        cells.map(|&cell| solution.value(cell) as u8).collect()
    }

    fn roles(&self) -> Vec<Role> {
        let role = |&value: &u8| if value > 0 { Role::Clue } else { Role::Solved };
        self.grid.cells.iter().map(role).collect()
    }
}

impl Instance for SudokuInstance {
    fn model(&self) -> &Model {
        &self.rules.model
    }

    fn identity(&self) -> String {
        self.grid.box_height.to_string()
    }

    fn value_text(&self, _variable: usize, value: i64) -> String {
        self.grid.symbol(value as u8)
    }

    fn start(&self, answer: &Value) -> Result<Filled, InputError> {
        let (size, shift) = (self.grid.size, i64::from(self.grid.is_from_zero));
        let cells = self.rules.cells.iter().map(|&cell| cell - shift);
        let mut filled = Form::array("grid", &[size; 2], cells).fill(answer)?;
        filled.given.retain(|cell| cell.value != 0 || self.grid.is_from_zero);
        Ok(filled)
    }

    fn footprint(&self) -> usize {
        size_of::<Self>() + self.grid.cells.len() + size_of_val(&self.given[..])
    }

    fn write_solution(&self, solution: &Solution, format: Format, out: &mut Vec<u8>) -> Printed {
        let (grid, values) = (&self.grid, self.values(solution));
        match format {
            Format::Text => {
                print::text(grid, &values, self.is_colored.then(|| self.roles()).as_deref(), out)
            }
            Format::Json | Format::Jsonl => print::json(grid, &values, out)?,
            Format::Own(LINE) => print::line(grid, &values, out),
            Format::Own(_) => drawing::svg(grid, &values, &self.roles(), "solved", out),
        }
        Ok(())
    }

    fn write_end(&self, end: End, format: Format, out: &mut Vec<u8>) {
        match format {
            _ if end.count > 0 || !end.is_exhausted => {}
            Format::Own(LINE) => write_line(out, "no solution"),
            Format::Own(_) => {
                drawing::svg(&self.grid, &self.grid.cells, &self.roles(), "no solution", out)
            }
            _ => write_line(out, "# no solution"),
        }
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

impl Puzzle for SudokuInstance {
    fn cells(&self) -> &[IntVar] {
        &self.rules.cells
    }

    fn cell_name(&self, cell: usize) -> String {
        cell_name(cell, self.grid.size)
    }

    fn givens(&self) -> Vec<(usize, i64)> {
        self.given.iter().map(|&at| (at, self.grid.cells[at].into())).collect()
    }

    fn with_givens(&self, more: &[(usize, i64)]) -> Option<Box<dyn Puzzle>> {
        let mut grid = self.grid.clone();
        more.iter().for_each(|&(at, value)| grid.cells[at] = value as u8);
        Some(Box::new(Self::new(&self.rules, grid, self.is_colored)))
    }

    /// The puzzle's own symbol, as a number if it is one.
    fn spell(&self, value: i64) -> Value {
        match self.grid.symbols {
            Symbols::Numbers => self.grid.number(value as u8).into(),
            _ => self.grid.symbol(value as u8).into(),
        }
    }

    /// Text and JSON hold the clues alone, so that they read back as the puzzle.
    fn draw(&self, marks: &Marks, format: Format, out: &mut Vec<u8>) -> Printed {
        let (grid, mut roles) = (&self.grid, self.roles());
        let mut clues = grid.cells.clone();
        let (cited, rules) =
            marks.because.split_at(marks.because.partition_point(|&at| at < self.given.len()));
        for &rule in rules {
            let unit = units(grid.box_height, grid.box_width()).nth(rule - self.given.len());
            unit.into_iter().flat_map(|unit| unit.2).for_each(|at| roles[at] = Role::Ruled);
        }
        cited.iter().for_each(|&clue| roles[self.given[clue]] = Role::Cited);
        if let Some((at, value)) = marks.hint {
            (roles[at], clues[at]) = (Role::Hinted, value as u8);
        }
        let solved = marks.solution.map_or_else(|| clues.clone(), |solution| self.values(solution));
        for &clue in marks.clash {
            roles[self.given[clue]] = Role::Clashing;
        }
        for at in marks.changed.iter().map(|&clue| self.given[clue]) {
            (roles[at], clues[at]) = (Role::Changed(clues[at]), solved[at]);
        }
        let other = marks.other.map_or_else(Vec::new, |other| self.values(other));
        for at in (0..other.len()).filter(|&at| other[at] != solved[at]) {
            roles[at] = Role::Differing(other[at]);
        }
        match format {
            Format::Text => print::text(grid, &clues, self.is_colored.then_some(&roles), out),
            Format::Json | Format::Jsonl => print::json(grid, &clues, out)?,
            Format::Own(LINE) => print::line(grid, &clues, out),
            Format::Own(_) => drawing::svg(grid, &solved, &roles, marks.caption, out),
        }
        Ok(())
    }
}
