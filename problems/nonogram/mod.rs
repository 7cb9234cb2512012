//! Nonograms: fill cells so that each row and column shows the runs that its clue lists.

mod draw;
mod model;
mod read;

use std::sync::OnceLock;

use ferz::{IntVar, Literal, Model, Solution};
use serde_json::{Value, json};

use self::model::Nonogram;
use crate::problems::kit::answer::{self, BLANK, Filled, Form};
use crate::problems::kit::input::InputError;
use crate::problems::kit::picture::SVG;
use crate::problems::kit::problem::{
    Format, Instance, Marks, Printed, Problem, Puzzle, Question, Verb, cell_name, located,
};

pub(super) const PROBLEM: Problem = Problem {
    name: "nonogram",
    summary: "fill a grid so that each row and column shows the runs in its clue",
    expects: |_| "a .non, .nin, .mk or JSON file",
    verbs: &[Verb::Solve, Verb::Count, Verb::Check, Verb::Repair, Verb::Hint],
    why_not: Some((
        Verb::Generate,
        "its clues follow from a picture; `check` says whether they are enough",
    )),
    read: |lines, Question { is_colored, .. }| {
        located(read::puzzles(lines), move |clues| {
            NonogramInstance::new(clues, Vec::new(), is_colored)
        })
    },
    answers: |text| {
        Ok(answer::paragraphs(text, |line| (!line.starts_with("# ")).then(|| line.into())))
    },
    own_formats: |verb| if verb == Verb::Count { &[] } else { &[SVG] },
    hints_from_answer: true,
    ..Problem::DEFAULT
};

/// The lengths of the runs in each line. There is at least one row and one column.
#[derive(Clone)]
struct Clues {
    title: Option<String>,
    rows: Vec<Vec<usize>>,
    columns: Vec<Vec<usize>>,
}

impl Clues {
    fn lines(&self) -> impl Iterator<Item = &Vec<usize>> {
        self.rows.iter().chain(&self.columns)
    }

    /// Whether the rows fill as many cells as the columns do.
    fn is_balanced(&self) -> bool {
        let filled = |lines: &[Vec<usize>]| lines.iter().flatten().sum::<usize>();
        filled(&self.rows) == filled(&self.columns)
    }
}

struct NonogramInstance {
    clues: Clues,
    /// The cells that are given, with their values. As clues they come before the lines,
    /// so that a reason leans on them rather than on more lines.
    known: Vec<(usize, i64)>,
    /// Built by the thread that answers, not the one that reads.
    nonogram: OnceLock<Nonogram>,
    is_colored: bool,
}

impl NonogramInstance {
    fn new(clues: Clues, known: Vec<(usize, i64)>, is_colored: bool) -> Self {
        Self { clues, known, nonogram: OnceLock::new(), is_colored }
    }

    fn nonogram(&self) -> &Nonogram {
        self.nonogram.get_or_init(|| Nonogram::new(&self.clues))
    }

    /// A row, or past the rows a column, in `#` and `.`.
    fn line(&self, line: usize, solution: &Solution) -> String {
        self.nonogram().lines[line].iter().map(|&cell| symbol(solution.value(cell))).collect()
    }

    fn rows(&self, solution: &Solution) -> impl Iterator<Item = String> {
        (0..self.clues.rows.len()).map(|row| self.line(row, solution))
    }

    /// The runs of a line in `solution`, or else in its clue.
    fn runs(&self, line: usize, solution: Option<&Solution>) -> Vec<usize> {
        let Some(solution) = solution else {
            return self.clues.lines().nth(line).cloned().unwrap_or_default();
        };
        let cells = self.line(line, solution);
        let lengths = cells.split('.').map(str::len);
        lengths.filter(|&length| length > 0).collect()
    }
}

impl Instance for NonogramInstance {
    fn model(&self) -> &Model {
        &self.nonogram().model
    }

    fn identity(&self) -> String {
        serde_json::json!([self.clues.rows, self.clues.columns]).to_string()
    }

    fn assumptions(&self) -> Vec<Literal> {
        let Nonogram { follows, cells, .. } = self.nonogram();
        let known = self.known.iter().map(|&(at, value)| cells[at].eq(value));
        known.chain(follows.iter().copied()).collect()
    }

    fn start(&self, answer: &Value) -> Result<Filled, InputError> {
        let cell = |symbol| match symbol {
            '#' => json!(1),
            '.' => json!(0),
            '?' => json!(BLANK),
            other => json!(other),
        };
        let row = |row: &Value| {
            row.as_str().map_or_else(|| row.clone(), |it| it.chars().map(cell).collect())
        };
        let is_drawn = answer.get(0).is_some_and(Value::is_string)
            || answer[0].get(0).is_some_and(Value::is_string);
        let rows = answer::last(answer, 1).as_array().filter(|_| is_drawn);
        let rows: Option<Value> = rows.map(|rows| rows.iter().map(row).collect());
        let sizes = [self.clues.rows.len(), self.clues.columns.len()];
        Form::array("cells", &sizes, self.cells().iter().copied())
            .fill(rows.as_ref().unwrap_or(answer))
    }

    fn footprint(&self) -> usize {
        let bytes = |runs: &Vec<usize>| size_of_val(runs) + size_of_val(&runs[..]);
        self.clues.lines().map(bytes).sum()
    }

    fn write_solution(&self, solution: &Solution, format: Format, out: &mut Vec<u8>) -> Printed {
        if matches!(format, Format::Json | Format::Jsonl) {
            return Ok(serde_json::to_writer(out, &Value::from_iter(self.rows(solution)))?);
        }
        let marks = Marks { solution: Some(solution), ..Marks::default() };
        self.draw(&marks, format, out)
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

fn symbol(value: i64) -> char {
    if value == 1 { '#' } else { '.' }
}

impl Puzzle for NonogramInstance {
    fn cells(&self) -> &[IntVar] {
        &self.nonogram().cells
    }

    fn cell_name(&self, cell: usize) -> String {
        cell_name(cell, self.clues.columns.len())
    }

    fn givens(&self) -> Vec<(usize, i64)> {
        self.known.clone()
    }

    fn with_givens(&self, more: &[(usize, i64)]) -> Option<Box<dyn Puzzle>> {
        Some(Box::new(Self::new(self.clues.clone(), [&self.known, more].concat(), self.is_colored)))
    }

    fn spell(&self, value: i64) -> Value {
        json!(symbol(value))
    }

    fn statement(&self, cell: usize, value: i64) -> String {
        format!("{} is {}", self.cell_name(cell), if value == 1 { "filled" } else { "empty" })
    }

    fn other_clues(&self, solution: Option<&Solution>) -> Vec<(String, Value)> {
        let rows = (1..=self.clues.rows.len()).map(|row| format!("row {row}"));
        let columns = (1..=self.clues.columns.len()).map(|column| format!("column {column}"));
        rows.chain(columns).zip((0..).map(|line| self.runs(line, solution).into())).collect()
    }

    /// Ruling out a second solution can take far longer than finding the first.
    fn seeks_second(&self) -> bool {
        false
    }

    fn draw(&self, marks: &Marks, format: Format, out: &mut Vec<u8>) -> Printed {
        let scene = draw::Scene::new(self, marks);
        match format {
            Format::Text if self.is_colored => scene.terminal(out),
            Format::Text => scene.text(out),
            Format::Json | Format::Jsonl => serde_json::to_writer(out, &scene.json())?,
            Format::Own(_) => scene.picture(marks.caption, out),
        }
        Ok(())
    }
}
