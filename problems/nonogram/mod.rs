//! Nonograms: fill cells so that each row and column shows the runs that its clue lists.

mod draw;
mod model;
mod read;

use std::sync::OnceLock;

use ferz::puzzle::{
    Drawing, Given, Instance, Marks, Picture, Printed, Problem, Puzzle, Question, Refusal, Scene,
    Verb, located,
};
use ferz::{Datum, Literal, Model, Solution};

use self::draw::MarkedGrid;
use self::model::Nonogram;
use crate::problems::kit::answer::last_list;

pub(super) const PROBLEM: Problem = Problem::new(
    "nonogram",
    "fill a grid so that each row and column shows the runs in its clue",
    |lines, Question { is_colored, .. }| {
        located(read::puzzles(lines), move |clues| NonogramInstance {
            clues,
            nonogram: OnceLock::new(),
            is_colored,
        })
    },
)
.expects(|_| "a .non, .nin, .mk or JSON file")
.verbs(&[Verb::Solve, Verb::Count, Verb::Check, Verb::Repair, Verb::Hint])
.why_not(|verb, _| {
    (verb == Verb::Generate)
        .then_some("its clues follow from a picture; `check` says whether they are enough")
})
.answers(|text| Ok(drafts(text)))
.hints_from_answer();

/// The rows of each run of lines that are not blank.
fn drafts(text: &str) -> Vec<Datum> {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let mut drafts = Vec::new();
    for paragraph in lines.split(|line| line.is_empty()) {
        let rows = paragraph.iter().filter(|line| !line.starts_with("# "));
        let rows: Vec<_> = rows.map(|&row| Datum::Label(row.into())).collect();
        if !rows.is_empty() {
            drafts.push(Datum::List(rows));
        }
    }
    drafts
}

/// The lengths of the runs in each line. There is at least one row and one column.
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
    /// Built by the thread that answers, not the one that reads.
    nonogram: OnceLock<Nonogram>,
    is_colored: bool,
}

impl NonogramInstance {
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

    /// A row may be a string of `#`, `.` and `?`.
    fn reshape(&self, answer: &Datum) -> Result<Option<Datum>, Refusal> {
        let rows = last_list(answer);
        if !matches!(rows.first(), Some(Datum::Label(_))) {
            return Ok(None);
        }
        let cell =
            |symbol| if symbol == '?' { Datum::Absent } else { Datum::Label(String::from(symbol)) };
        let row = |row: &Datum| match row {
            Datum::Label(symbols) => Datum::List(symbols.chars().map(cell).collect()),
            _ => row.clone(),
        };
        Ok(Some(Datum::List(rows.iter().map(row).collect())))
    }

    fn footprint(&self) -> usize {
        let bytes = |runs: &Vec<usize>| size_of_val(runs) + size_of_val(&runs[..]);
        self.clues.lines().map(bytes).sum()
    }

    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        MarkedGrid::solved(self, solution).write_text(out);
        Ok(())
    }

    fn write_json(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        Ok(serde_json::to_writer(out, &Vec::from_iter(self.rows(solution)))?)
    }

    fn picture(&self, scene: &Scene<'_>) -> Picture {
        if scene.verb() == Verb::Solve && scene.marks().solution.is_none() {
            return Picture::new("No solution", (0.0, 0.0));
        }
        MarkedGrid::new(self, scene.marks()).picture(scene.notes())
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

fn symbol(value: i64) -> char {
    if value == 1 { '#' } else { '.' }
}

impl Puzzle for NonogramInstance {
    fn draw<'a>(&'a self, marks: &Marks<'a>) -> Box<dyn Drawing + 'a> {
        Box::new(MarkedGrid::new(self, marks))
    }

    /// The clue of each row, and then of each column.
    fn clues(&self) -> Vec<Literal> {
        self.nonogram().follows.clone()
    }

    fn describe_clue(&self, line: usize, solution: Option<&Solution>) -> (String, Datum) {
        let name = match line.checked_sub(self.clues.rows.len()) {
            None => format!("row {}", line + 1),
            Some(column) => format!("column {}", column + 1),
        };
        let runs = self.runs(line, solution).into_iter();
        (name, Datum::List(runs.map(|length| Datum::Integer(length as i64)).collect()))
    }

    fn statement(&self, Given { cell, value, .. }: Given) -> Option<String> {
        let name = self.model().schema().name(cell)?;
        Some(format!("{name} is {}", if value == 1 { "filled" } else { "empty" }))
    }

    /// Ruling out a second solution can take far longer than finding the first.
    fn seeks_second(&self) -> bool {
        false
    }
}
