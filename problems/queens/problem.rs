//! Queens on the command line.

use std::io::Cursor;
use std::sync::Arc;

use ferz::{IntVar, Model, Options, Outcome, Solution};
use serde_json::Value;

use super::board::MAX_SIZE;
use super::draw::Scene;
use super::print::{self, COLUMNS, LISTING, VERDICT};
use super::{Board, Check, MAX_SEARCHED, Queens, Square, read};
use crate::problems::kit::answer::{self, Filled, Form};
use crate::problems::kit::arguments::{is_size, size};
use crate::problems::kit::input::{InputError, Lines};
use crate::problems::kit::picture::{Color, SVG};
use crate::problems::kit::problem::{
    End, Format, Instance, Instances, Marks, Printed, Problem, Puzzle, Question, Refusal, Verb,
    write_line,
};

pub(crate) const PROBLEM: Problem = Problem {
    name: "queens",
    summary: "place N queens on an N by N board so that none attacks another",
    expects: |verb| match takes_sizes(verb) {
        true => "a size, or a file of sizes or boards",
        false => "a file of boards",
    },
    verbs: &Verb::ALL,
    read: instances,
    parse: |text, question| {
        (is_size(text) && takes_sizes(question.verb))
            .then(|| empty(text, question).map_err(|why| why.to_string()))
    },
    answers: |text| {
        let boards = read::boards(Lines::new(Cursor::new(text.to_owned())), false);
        boards.map(|found| Ok(columns(&found?.1))).collect()
    },
    own_formats: |verb| match verb {
        Verb::Solve => &[COLUMNS, LISTING, SVG],
        Verb::Repair => &[VERDICT, SVG],
        Verb::Check | Verb::Hint | Verb::Generate => &[SVG],
        Verb::Count => &[],
    },
    // The judge's format is any number of cases up to the end of the file.
    allows_empty_input: |question| question.format == Format::Own(VERDICT),
    ..Problem::DEFAULT
};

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

/// The column of a queen in each row, from 1, or `null`.
fn columns(board: &Board) -> Value {
    let mut columns = vec![Value::Null; board.size()];
    board.queens().iter().for_each(|queen| columns[queen.row] = (queen.column + 1).into());
    columns.into()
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

impl Instance for QueensInstance {
    fn model(&self) -> &Model {
        self.queens.model()
    }

    fn variables(&self) -> Vec<(String, IntVar)> {
        let rows = (1..).zip(self.queens.columns());
        rows.map(|(row, &column)| (format!("row {row}"), column + 1)).collect()
    }

    fn start(&self, answer: &Value) -> Result<Filled, InputError> {
        let mut answer = answer::last(answer, 1).clone();
        let rows: Option<Vec<_>> =
            answer.as_array().and_then(|rows| rows.iter().map(Value::as_str).collect());
        if let Some(rows) = rows {
            answer = columns(&Board::from_rows(&rows).map_err(InputError::new)?);
        }
        // As in a board's file, columns count from 0 if one of them is 0.
        let first = i64::from(!answer.as_array().is_some_and(|all| all.contains(&0.into())));
        let columns = self.queens.columns().iter().map(|&column| column + first);
        Form::array("columns", &[self.board.size()], columns).fill(&answer)
    }

    fn footprint(&self) -> usize {
        size_of_val(self.board.queens()) + size_of_val(self.queens.columns())
    }

    fn separator(&self, format: Format) -> &'static str {
        match format {
            Format::Text if print::is_drawn(self.board.size()) => "\n",
            Format::Own(VERDICT) => "\n",
            _ => "",
        }
    }

    fn write_solution(&self, solution: &Solution, format: Format, out: &mut Vec<u8>) -> Printed {
        let columns = self.queens.placement(solution);
        if self.is_colored || format == Format::Own(SVG) {
            let board = &Board::from_columns(&columns.collect::<Vec<_>>())?;
            print::show(&Scene::of(board), &[], format, self.is_colored, out);
        } else {
            print::solution(self.board.size(), columns, format, out);
        }
        Ok(())
    }

    fn write_end(&self, End { count, .. }: End, format: Format, out: &mut Vec<u8>) {
        let size = self.board.size();
        match format {
            Format::Own(LISTING) => {
                write_line(out, format_args!("{count} solution(s) for the {size}-Queen problem."))
            }
            Format::Text if count == 0 => write_line(out, "# no solution"),
            Format::Own(SVG) if count == 0 => {
                let attacks = &super::check::attacks(&self.board);
                Scene { attacks, ..Scene::of(&self.board) }.picture(&["no solution".into()], out);
            }
            _ => {}
        }
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

impl Puzzle for QueensInstance {
    fn cells(&self) -> &[IntVar] {
        self.queens.columns()
    }

    fn cell_name(&self, row: usize) -> String {
        format!("row {}", row + 1)
    }

    fn draw(&self, marks: &Marks, format: Format, out: &mut Vec<u8>) -> Printed {
        let (queens, hinted) = (self.board.queens(), marks.hint.map(square));
        let board = &self.board.with(hinted);
        if matches!(format, Format::Json | Format::Jsonl) {
            return Ok(serde_json::to_writer(out, &board.rows())?);
        }
        let marked: Vec<_> = (marks.clash.iter().map(|&clue| (queens[clue], Color::FAULT_TINT)))
            .chain(marks.because.iter().map(|&clue| (queens[clue], Color::REASON_TINT)))
            .chain(hinted.map(|square| (square, Color::CHANGE_TINT)))
            .collect();
        let notes = Vec::from_iter((format != Format::Text).then(|| marks.caption.into()));
        let scene = Scene { marked: &marked, ..Scene::of(board) };
        print::show(&scene, &notes, format, self.is_colored, out);
        Ok(())
    }

    fn givens(&self) -> Vec<(usize, i64)> {
        self.board.queens().iter().map(|queen| (queen.row, queen.column as i64)).collect()
    }

    fn with_givens(&self, more: &[(usize, i64)]) -> Option<Box<dyn Puzzle>> {
        let board = self.board.with(more.iter().copied().map(square));
        Some(Box::new(Self { queens: Arc::clone(&self.queens), board, ..*self }))
    }

    fn spell(&self, column: i64) -> Value {
        (column + 1).into()
    }

    fn statement(&self, row: usize, column: i64) -> String {
        format!("the queen of row {} is in column {}", row + 1, column + 1)
    }

    fn prizes_few(&self) -> bool {
        true
    }

    /// A board is judged by its attacks, and repaired by moving queens.
    fn verdict(
        &self,
        verb: Verb,
        moves: Option<usize>,
        options: Options,
        format: Format,
        out: &mut Vec<u8>,
    ) -> Result<Option<Outcome<bool>>, Refusal> {
        if verb == Verb::Check {
            let outcome = self.queens.check(&self.board, options)?;
            print::check(&self.board, outcome.so_far(), format, self.is_colored, out);
            return Ok(Some(outcome.map(|check| check == Check::Valid)));
        }
        let most = moves.unwrap_or(1);
        let outcome = super::repair(&self.board, most, options)?;
        print::repair(&self.board, most, &outcome, format, self.is_colored, out);
        Ok(Some(outcome.map(|_| true)))
    }
}

fn square((row, column): (usize, i64)) -> Square {
    Square { row, column: column as usize }
}
