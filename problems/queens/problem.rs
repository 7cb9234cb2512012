//! Queens on the command line.

use std::io::Cursor;
use std::sync::Arc;

use ferz::{IntVar, Literal, Model, Options, Outcome, Solution};
use serde_json::Value;

use super::super::answer::{self, Filled, Form};
use super::super::arguments::{is_size, size};
use super::super::input::{InputError, Lines};
use super::super::picture::{Color, SVG};
use super::super::problem::{
    About, Blanks, End, Format, Instance, Instances, Marks, Problem, Puzzle, Question, Refusal,
    Verb, write_line,
};
use super::board::MAX_SIZE;
use super::draw::Scene;
use super::print::{self, COLUMNS, LISTING, VERDICT};
use super::{Board, Check, MAX_SEARCHED, Queens, Square, read};

/// The `queens` problem.
pub(crate) struct QueensProblem;

impl Problem for QueensProblem {
    fn about(&self) -> About {
        About {
            name: "queens",
            summary: "place N queens on an N by N board so that none attacks another",
            expects: |verb| match takes_sizes(verb) {
                true => "a size, or a file of sizes or boards",
                false => "a file of boards",
            },
            declines: |_| None,
            own_formats: |verb| match verb {
                Verb::Solve => &[COLUMNS, LISTING, SVG],
                Verb::Repair => &[VERDICT, SVG],
                Verb::Check | Verb::Hint | Verb::Generate => &[SVG],
                Verb::Count => &[],
            },
            answers: |text| {
                let boards = read::boards(Lines::new(Cursor::new(text.to_owned())), false);
                boards.map(|found| Ok(columns(&found?.1))).collect()
            },
            ..About::default()
        }
    }

    fn parse(
        &self,
        argument: &str,
        question: Question,
    ) -> Option<Result<Box<dyn Instance>, InputError>> {
        (is_size(argument) && takes_sizes(question.verb))
            .then(|| {
                let most = if question.seeks_one() { MAX_SIZE } else { MAX_SEARCHED };
                let board = Board::empty(size(argument, most)?)?;
                pose(board, question, &mut None)
            })
            .map(|posed| posed.map_err(|why| InputError::new(why.to_string())))
    }

    fn read(&self, lines: Lines, question: Question) -> Instances {
        let mut last_model = None;
        let boards = read::boards(lines, takes_sizes(question.verb));
        Box::new(boards.map(move |item| {
            let (line, board) = item?;
            match pose(board, question, &mut last_model) {
                Ok(instance) => Ok((Some(line), instance)),
                Err(why) => Err(InputError::at(line, why.to_string())),
            }
        }))
    }

    /// The judge's format is any number of cases up to the end of the file.
    fn allows_empty_input(&self, question: Question) -> bool {
        question.format == Format::Own(VERDICT)
    }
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

/// Makes an instance of `board`. Consecutive boards of one size share `last_model`.
fn pose(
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
    Ok(Box::new(Posed { queens, board, is_colored: question.is_colored }))
}

struct Posed {
    queens: Arc<Queens>,
    board: Board,
    is_colored: bool,
}

impl Instance for Posed {
    fn model(&self) -> &Model {
        self.queens.model()
    }

    fn assumptions(&self) -> Vec<Literal> {
        self.queens.clues(&self.board)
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

    fn writes_null(&self) -> bool {
        false
    }

    fn write_solution(
        &self,
        solution: &Solution,
        format: Format,
        out: &mut Vec<u8>,
    ) -> Result<(), Refusal> {
        let columns = self.queens.placement(solution);
        if self.is_colored || format == Format::Own(SVG) {
            let board = &Board::from_columns(&columns.collect::<Vec<_>>())?;
            let scene = Scene { board, attacks: &[], moves: &[], marked: &[] };
            print::show(&scene, &[], format, self.is_colored, out);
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
                let (board, attacks) = (&self.board, &super::check::attacks(&self.board));
                let scene = Scene { board, attacks, moves: &[], marked: &[] };
                scene.picture(&["no solution".into()], out);
            }
            _ => {}
        }
    }

    fn blanks(&self) -> Option<&dyn Blanks> {
        Some(self)
    }

    fn check(
        &self,
        options: Options,
        format: Format,
        out: &mut Vec<u8>,
    ) -> Result<Outcome<bool>, Refusal> {
        let outcome = self.queens.check(&self.board, options)?;
        print::check(&self.board, outcome.so_far(), format, self.is_colored, out);
        Ok(outcome.map(|check| check == Check::Valid))
    }

    fn repair(
        &self,
        moves: Option<usize>,
        options: Options,
        format: Format,
        out: &mut Vec<u8>,
    ) -> Result<Outcome<()>, Refusal> {
        let most = moves.unwrap_or(1);
        let outcome = super::repair(&self.board, most, options)?;
        print::repair(&self.board, most, &outcome, format, self.is_colored, out);
        Ok(outcome.map(drop))
    }
}

/// For `hint` and `generate`. A board's `check` and `repair` are its own.
impl Puzzle for Posed {
    fn clue_name(&self, clue: usize) -> String {
        self.place(self.board.queens()[clue].row, 0).0
    }

    fn clue_value(&self, clue: usize, solution: Option<&Solution>) -> Value {
        let Square { row, column } = self.board.queens()[clue];
        self.place(row, solution.map_or(column as i64, |it| it.value(self.cells()[row]))).1
    }

    fn places(&self, solution: &Solution) -> Vec<(String, Value)> {
        let columns = solution.values(self.cells()).into_iter().enumerate();
        columns.map(|(row, column)| self.place(row, column)).collect()
    }

    fn draw(&self, marks: &Marks, format: Format, out: &mut Vec<u8>) -> Result<(), Refusal> {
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
        let scene = Scene { board, attacks: &[], moves: &[], marked: &marked };
        print::show(&scene, &notes, format, self.is_colored, out);
        Ok(())
    }
}

impl Blanks for Posed {
    fn cells(&self) -> &[IntVar] {
        self.queens.columns()
    }

    fn place(&self, row: usize, column: i64) -> (String, Value) {
        (format!("row {}", row + 1), (column + 1).into())
    }

    fn with_values(&self, values: &[(usize, i64)]) -> Box<dyn Blanks> {
        let board = self.board.with(values.iter().copied().map(square));
        Box::new(Self { queens: Arc::clone(&self.queens), board, is_colored: self.is_colored })
    }

    fn statement(&self, row: usize, column: i64) -> String {
        format!("the queen of row {} is in column {}", row + 1, column + 1)
    }

    fn prizes_few(&self) -> bool {
        true
    }
}

fn square((row, column): (usize, i64)) -> Square {
    Square { row, column: column as usize }
}
