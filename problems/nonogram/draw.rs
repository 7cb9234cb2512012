//! A nonogram with its clues and marks, in each format.

use std::collections::HashMap;

use ferz::Solution;
use ferz::puzzle::{Anchor, Cells, Color, Drawing, Marks, Picture, Printed, legible, write_line};
use serde_json::{Value, json};

use super::{NonogramInstance, symbol};

const SIDE: f64 = 18.0;

/// A line's runs, and its ink and tint if it is marked.
struct Clue {
    runs: Vec<usize>,
    mark: Option<(Color, Color)>,
}

impl Clue {
    /// The numbers to write, from the grid outwards.
    fn numbers(&self) -> impl Iterator<Item = usize> {
        let zero = self.runs.is_empty().then_some(0);
        self.runs.iter().rev().copied().chain(zero)
    }
}

pub(super) struct MarkedGrid<'a> {
    title: Option<&'a str>,
    rows: Vec<Clue>,
    columns: Vec<Clue>,
    /// Rows of `#`, `.`, and `?` where two solutions differ or nothing is known. There may be none.
    cells: Vec<String>,
    /// If the cells are a draft, those that a hint or a clash marks, by row and column.
    draft: Option<HashMap<(usize, usize), Color>>,
    is_colored: bool,
}

impl<'a> MarkedGrid<'a> {
    pub(super) fn solved(puzzle: &'a NonogramInstance, solution: &Solution) -> Self {
        let marks = Marks::default().with_solution(solution);
        Self::new(puzzle, &marks)
    }

    pub(super) fn new(puzzle: &'a NonogramInstance, marks: &Marks) -> Self {
        let clue = |line| {
            let change = marks.solution.filter(|_| marks.changed.clues.contains(&line));
            let fault = (Color::FAULT, Color::FAULT_TINT);
            let fault = marks.clash.clues.contains(&line).then_some(fault);
            let reason =
                marks.reason.clues.contains(&line).then_some((Color::INK, Color::REASON_TINT));
            Clue {
                runs: puzzle.runs(line, change),
                mark: change.map(|_| (Color::CHANGE, Color::CHANGE_TINT)).or(fault).or(reason),
            }
        };
        let mut rows: Vec<_> = (0..puzzle.clues.lines().count()).map(clue).collect();
        let columns = rows.split_off(puzzle.clues.rows.len());
        let merge = |(one, other): (String, String)| {
            let pairs = one.chars().zip(other.chars());
            pairs.map(|(a, b)| if a == b { a } else { '?' }).collect()
        };
        let mut cells = marks.solution.map_or_else(Vec::new, |solution| {
            let others = puzzle.rows(marks.other.unwrap_or(solution));
            puzzle.rows(solution).zip(others).map(merge).collect()
        });
        let mut draft = None;
        if cells.is_empty() && (marks.hint.is_some() || !marks.added.is_empty()) {
            let width = columns.len();
            let mut symbols = vec!['?'; rows.len() * width];
            for given in marks.added.iter().chain(&marks.hint) {
                symbols[given.cell] = symbol(given.value);
            }
            cells = symbols.chunks(width).map(String::from_iter).collect();
            let marked = (marks.clash.givens.iter().map(|given| (given.cell, Color::FAULT)))
                .chain(marks.reason.givens.iter().map(|given| (given.cell, Color::SOLVED)))
                .chain(marks.hint.map(|given| (given.cell, Color::CHANGE)));
            draft = Some(marked.map(|(at, color)| ((at / width, at % width), color)).collect());
        }
        let title = puzzle.clues.title.as_deref();
        Self { title, rows, columns, cells, draft, is_colored: puzzle.is_colored }
    }

    /// A cell is two characters wide, so the columns' numbers are told apart by colour.
    fn terminal(&self, out: &mut Vec<u8>) {
        let is_wide = (self.columns.iter().flat_map(Clue::numbers)).any(|number| number > 99);
        let width = 2 + usize::from(is_wide);
        for level in (0..depth(&self.columns)).rev() {
            let number = |(column, clue): (usize, &Clue)| {
                let text = clue.numbers().nth(level).map(|number| number.to_string());
                let text = format!("{:>width$}", text.unwrap_or_default());
                let ground = [Color::PAPER, Color::RULE][column % 2];
                let (ink, ground) = clue.mark.unwrap_or((Color::INK, ground));
                ink.paint(text, Some(ground))
            };
            write_line(out, String::from_iter(self.columns.iter().enumerate().map(number)));
        }
        for (row, clue) in self.rows.iter().enumerate() {
            let cell = |column| match (self.cross(row, column), self.fill(row, column)) {
                (Some(ink), ground) => {
                    ink.paint(format!("{:>width$}", '×'), ground.or(Some(Color::PAPER)))
                }
                (_, Some(color)) => color.paint("█".repeat(width), Some(color)),
                _ => Color::RULE.paint(format!("{:>width$}", '·'), Some(Color::PAPER)),
            };
            let mut numbers: Vec<_> = clue.numbers().map(|number| number.to_string()).collect();
            numbers.reverse();
            let numbers = match clue.mark {
                Some((ink, tint)) => ink.paint(numbers.join(" "), Some(tint)),
                None => numbers.join(" "),
            };
            let cells: String = (0..self.columns.len()).map(cell).collect();
            write_line(out, format_args!("{cells} {numbers}"));
        }
    }

    fn marked(&self, row: usize, column: usize) -> Option<Color> {
        self.draft.as_ref()?.get(&(row, column)).copied()
    }

    /// The ink of the cross in a draft's cell that is known to be empty.
    fn cross(&self, row: usize, column: usize) -> Option<Color> {
        (self.draft.is_some() && self.cells[row].as_bytes()[column] == b'.')
            .then(|| self.marked(row, column).unwrap_or(Color::MUTED))
    }

    fn fill(&self, row: usize, column: usize) -> Option<Color> {
        match self.cells.get(row).map(|cells| cells.as_bytes()[column]) {
            Some(b'#') => self.marked(row, column).or(Some(Color::INK)),
            Some(b'?') if self.draft.is_none() => Some(Color::SOLVED),
            _ => (self.rows[row].mark.or(self.columns[column].mark)).map(|(_, tint)| tint),
        }
    }

    pub(super) fn picture(&self, notes: &[String]) -> Picture {
        let (height, width) = (self.rows.len(), self.columns.len());
        let (left, top) = (depth(&self.rows), depth(&self.columns));
        let sheet = Cells::new((0.0, 0.0), SIDE);
        let size = sheet.corner(top + height, left + width);
        let mut picture = Picture::new(self.title.unwrap_or("Nonogram"), size);
        let rows = (top..).zip(&self.rows).map(|(row, clue)| (clue, (row, left), (0, 1)));
        let columns = (left..).zip(&self.columns).map(|(at, clue)| (clue, (top, at), (1, 0)));
        for (clue, (row, column), (up, back)) in rows.chain(columns) {
            for (step, number) in (1..).zip(clue.numbers()) {
                let (row, column) = (row - step * up, column - step * back);
                if let Some((_, tint)) = clue.mark {
                    picture.cell(sheet, row, column, tint);
                }
                let size = if number < 100 { 11.0 } else { 9.0 };
                picture.label(sheet.center(row, column), number, size, Anchor::Middle, Color::INK);
            }
        }
        let origin = sheet.corner(top, left);
        let grid = Cells::new(origin, SIDE);
        for row in 0..height {
            let fills: Vec<_> = (0..width).map(|column| self.fill(row, column)).collect();
            let mut column = 0;
            for run in fills.chunk_by(|a, b| a == b) {
                if let Some(color) = run[0] {
                    let size = (run.len() as f64 * SIDE, SIDE);
                    picture.rectangle(grid.corner(row, column), size, color);
                }
                column += run.len();
            }
            for (column, ink) in (0..width).filter_map(|at| Some((at, self.cross(row, at)?))) {
                picture.label(grid.center(row, column), '×', 16.0, Anchor::Middle, ink);
            }
        }
        picture.rule(grid, (height, width), (5, 5));
        if let Some(verdict) = notes.first() {
            picture.note(verdict);
        }
        picture
    }
}

impl Drawing for MarkedGrid<'_> {
    fn write_text(&self, out: &mut Vec<u8>) {
        if let Some(title) = self.title {
            write_line(out, format_args!("# {}", legible(title)));
        }
        if self.is_colored {
            return self.terminal(out);
        }
        for row in &self.cells {
            write_line(out, row);
        }
    }

    fn write_json(&self, out: &mut Vec<u8>) -> Printed {
        let runs = |clues: &[Clue]| Value::from_iter(clues.iter().map(|clue| &clue.runs[..]));
        let (rows, columns) = (runs(&self.rows), runs(&self.columns));
        let puzzle = json!({"title": self.title, "rows": rows, "columns": columns});
        Ok(serde_json::to_writer(out, &puzzle)?)
    }
}

/// The most numbers in one clue.
fn depth(clues: &[Clue]) -> usize {
    let counts = clues.iter().map(|clue| clue.numbers().count());
    counts.max().unwrap_or(0)
}
