//! Queens on the command line.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::Arc;

use ferz::puzzle::{
    Color, Drawing, Format, Given, InputError, Instance, Instances, Judged, Lines, Marks, Picture,
    Printed, Problem, Puzzle, Question, Refusal, Scene, Verb,
};
use ferz::{Datum, Model, Options, Solution};

use super::board::MAX_SIZE;
use super::draw::MarkedBoard;
use super::judge::{Checked, Repaired};
use super::{Board, MAX_SEARCHED, Queens, Square, print, read};
use crate::problems::kit::answer::last_list;
use crate::problems::kit::arguments::{is_size, size};

const COLUMNS: Format = Format::Own("columns");
const LISTING: Format = Format::Own("listing");
const VERDICT: Format = Format::Own("verdict");

pub(crate) const PROBLEM: Problem = Problem::new(
    "queens",
    "place N queens on an N by N board so that none attacks another",
    instances,
)
.expects(|verb| match takes_sizes(verb) {
    true => "a size, or a file of sizes or boards",
    false => "a file of boards",
})
.parse(|text, question| {
    (is_size(text) && takes_sizes(question.verb))
        .then(|| empty(text, question).map_err(|why| why.to_string()))
})
.answers(answers)
.own_formats(|verb| match verb {
    Verb::Solve => &[COLUMNS, LISTING],
    Verb::Repair => &[VERDICT],
    _ => &[],
})
// The judge's format is any number of cases up to the end of the file.
.allows_empty_input(|question| question.format == VERDICT)
.examples(&[
    "solve queens 8",
    "solve queens 8 --all --format columns",
    "count queens 16",
    "check queens board.txt",
    "repair queens board.txt --moves any",
    "bench queens 8..40 --var-order input,dom --seeds 5",
]);

pub(crate) fn answers(text: &str) -> Result<Vec<Datum>, InputError> {
    let boards = read::boards(Lines::new(Cursor::new(text.to_owned())), false);
    boards.map(|found| Ok(columns(&found?.1))).collect()
}

fn instances(lines: Lines, question: Question) -> Instances {
    let mut last_model = None;
    Box::new(read::boards(lines, takes_sizes(question.verb)).map(move |item| {
        let (line, board) = item?;
        let made = instance(board, question, &mut last_model);
        Ok((Some(line), made.map_err(|why| InputError::at(line, why.to_string()))?))
    }))
}

fn empty(text: &str, question: Question) -> Result<Box<dyn Instance>, Refusal> {
    let most = if question.seeks_one() { MAX_SIZE } else { MAX_SEARCHED };
    instance(Board::empty(size(text, most)?)?, question, &mut None)
}

/// The column of a queen in each row, from 1, or a blank.
fn columns(board: &Board) -> Datum {
    let mut columns = vec![Datum::Absent; board.size()];
    for queen in board.queens() {
        columns[queen.row] = Datum::Integer(queen.column as i64 + 1);
    }
    Datum::List(columns)
}

fn takes_sizes(verb: Verb) -> bool {
    matches!(verb, Verb::Solve | Verb::Count | Verb::Generate)
}

/// Consecutive boards of one size share `last_model`.
fn instance(
    board: Board,
    question: Question,
    last_model: &mut Option<Arc<Queens>>,
) -> Result<Box<dyn Instance>, Refusal> {
    let size = board.size();
    if question.verb != Verb::Check && !question.seeks_one() {
        super::searchable(size)?;
    }
    if question.verb != Verb::Count {
        print::check_width(size, question.format)?;
    }
    last_model.take_if(|queens| queens.columns().len() != size);
    let queens = Arc::clone(last_model.get_or_insert_with(|| Arc::new(Queens::new(size))));
    Ok(Box::new(QueensInstance { queens, board, is_colored: question.is_colored }))
}

struct QueensInstance {
    queens: Arc<Queens>,
    board: Board,
    is_colored: bool,
}

impl QueensInstance {
    fn marked(&self, marks: &Marks<'_>) -> MarkedBoard<'_> {
        let board = self.board.with(marks.added.iter().chain(&marks.hint).map(square));
        let mut marked = MarkedBoard::of(Cow::Owned(board), self.is_colored);
        for (queens, tint) in [
            (&marks.clash.givens[..], Color::FAULT_TINT),
            (&marks.reason.givens[..], Color::REASON_TINT),
            (marks.hint.as_slice(), Color::CHANGE_TINT),
        ] {
            marked.tinted.extend(queens.iter().map(|queen| (square(queen), tint)));
        }
        marked
    }

    fn solved(&self, solution: &Solution) -> Result<MarkedBoard<'_>, Refusal> {
        let board = Board::from_columns(&Vec::from_iter(self.queens.placement(solution)))?;
        Ok(MarkedBoard::of(Cow::Owned(board), self.is_colored))
    }
}

impl Instance for QueensInstance {
    fn model(&self) -> &Model {
        self.queens.model()
    }

    /// A board may be strings of `.` and `Q`.
    fn reshape(&self, answer: &Datum) -> Result<Option<Datum>, Refusal> {
        let mut rows = Vec::new();
        for row in last_list(answer) {
            let Datum::Label(row) = row else { return Ok(None) };
            rows.push(row.as_str());
        }
        if rows.is_empty() {
            return Ok(None);
        }
        Ok(Some(columns(&Board::from_rows(&rows)?)))
    }

    /// As in a board's file, columns count from 0 if one of them is 0, which was read as left of the first.
    fn adapt(&self, mut values: Vec<Given>) -> Vec<Given> {
        if values.iter().any(|queen| queen.value == -1) {
            for queen in &mut values {
                queen.value = queen.value.saturating_add(1);
            }
        }
        values
    }

    fn footprint(&self) -> usize {
        size_of_val(self.board.queens()) + size_of_val(self.queens.columns())
    }

    fn separator(&self, format: Format) -> &'static str {
        match format {
            Format::Text if print::is_drawn(self.board.size()) => "\n",
            VERDICT => "\n",
            _ => "",
        }
    }

    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        if self.is_colored {
            self.solved(solution)?.write_text(out);
        } else {
            print::solution(self.board.size(), self.queens.placement(solution), out);
        }
        Ok(())
    }

    fn write_json(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        print::json_rows(self.board.size(), self.queens.placement(solution), out);
        Ok(())
    }

    fn picture(&self, scene: &Scene<'_>) -> Picture {
        let mut marked = self.marked(scene.marks());
        if scene.verb() == Verb::Solve {
            match scene.marks().solution.map(|solution| self.solved(solution)) {
                Some(Ok(solved)) => marked = solved,
                _ => marked.attacked = Some(&self.board),
            }
        }
        marked.picture(scene.notes())
    }

    fn write_own(&self, _columns: &str, solution: &Solution, out: &mut Vec<u8>) {
        print::column_numbers(self.queens.placement(solution), out);
    }

    fn closing_line(&self, format: &str, count: u64) -> Option<String> {
        let size = self.board.size();
        let line = || format!("{count} solution(s) for the {size}-Queen problem.");
        (format == LISTING.name()).then(line)
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

impl Puzzle for QueensInstance {
    fn draw<'a>(&'a self, marks: &Marks<'a>) -> Box<dyn Drawing + 'a> {
        Box::new(self.marked(marks))
    }

    fn givens(&self) -> Vec<Given> {
        let given = |queen: &Square| Given::new(queen.row, queen.column as i64);
        self.board.queens().iter().map(given).collect()
    }

    fn statement(&self, queen: Given) -> Option<String> {
        Some(format!("the queen of row {} is in column {}", queen.cell + 1, queen.value + 1))
    }

    fn prizes_few(&self) -> bool {
        true
    }

    fn judge(
        &self,
        verb: Verb,
        moves: Option<usize>,
        options: Options,
    ) -> Result<Option<Judged<'_>>, Refusal> {
        let (board, is_colored) = (&self.board, self.is_colored);
        Ok(match verb {
            Verb::Check => {
                let outcome = self.queens.check(board, options)?;
                Some(outcome.map(|check| Box::new(Checked { board, check, is_colored }) as _))
            }
            Verb::Repair => {
                let most = moves.unwrap_or(1);
                let outcome = super::repair(board, most, options)?;
                let is_complete = outcome.is_complete();
                let judged =
                    |repair| Repaired { given: board, repair, most, is_complete, is_colored };
                Some(outcome.map(|repair| Box::new(judged(repair)) as _))
            }
            _ => None,
        })
    }
}

fn square(queen: &Given) -> Square {
    Square { row: queen.cell, column: queen.value as usize }
}
