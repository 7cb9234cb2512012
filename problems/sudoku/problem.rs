//! Sudoku on the command line.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use ferz::puzzle::{
    Drawing, Format, Given, InputError, Instance, Lines, Marks, Parsed, Picture, Printed, Problem,
    Puzzle, Question, Scene, Verb, located,
};
use ferz::{Datum, Entry, Model, Solution};

use super::drawing::{MarkedGrid, picture};
use super::grid::{Grid, SIZES, Symbols};
use super::model::{Sudoku, units};
use super::print;
use super::read;
use super::role::Role;
use crate::problems::kit::lexer::is_digits;

const LINE: Format = Format::Own("line");

pub(crate) const PROBLEM: Problem = Problem::new(
    "sudoku",
    "fill a grid so that no value repeats in a row, a column or a box",
    |lines, question| {
        let mut models = HashMap::new();
        located(read::grids(lines), move |grid| instance(grid, question, &mut models))
    },
)
.expects(|_| "a file of puzzles, one puzzle on a line, or the size of an empty grid")
.parse(parse)
.answers(answers)
.own_formats(|verb| if matches!(verb, Verb::Solve | Verb::Generate) { &[LINE] } else { &[] })
.has_line_for_each(|format| format == LINE)
.examples(&[
    "solve sudoku puzzles.txt",
    "check sudoku puzzles.txt",
    "repair sudoku puzzles.txt --format jsonl",
    "hint sudoku draft.sdk",
    "generate sudoku 9 --count 10 --seed 1",
]);

pub(crate) fn answers(text: &str) -> Result<Vec<Datum>, InputError> {
    let grids = read::grids(Lines::new(Cursor::new(text.to_owned())));
    grids.map(|found| Ok(print::rows(&found?.1))).collect()
}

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

/// What two grids must agree in to share a model and its names.
#[derive(PartialEq, Eq, Hash)]
struct Style {
    size: usize,
    box_height: usize,
    symbols: Symbols,
    is_from_zero: bool,
}

fn instance(
    grid: Grid,
    question: Question,
    models: &mut HashMap<Style, Arc<Sudoku>>,
) -> SudokuInstance {
    let Grid { size, box_height, symbols, is_from_zero, .. } = grid;
    let rules = models.entry(Style { size, box_height, symbols, is_from_zero });
    let rules = Arc::clone(rules.or_insert_with(|| Arc::new(named_model(&grid, question.verb))));
    SudokuInstance { rules, grid, is_colored: question.is_colored }
}

/// The model of a grid. The cells that it names count as the grid does, and have its symbols.
fn named_model(grid: &Grid, verb: Verb) -> Sudoku {
    let mut sudoku = Sudoku::new(grid.box_height, grid.box_width(), verb == Verb::Hint);
    let shift = i64::from(grid.is_from_zero);
    let view = |row, column| sudoku.cells[(row, column)] - shift;
    let mut entry = Entry::cells("grid", &ferz::Grid::from_fn(grid.size, grid.size, view));
    if grid.symbols != Symbols::Numbers {
        entry = entry.labels(1 - shift, (1..=grid.size as u8).map(|value| grid.symbol(value)));
    }
    sudoku.model.declare(entry);
    sudoku
}

struct SudokuInstance {
    rules: Arc<Sudoku>,
    grid: Grid,
    is_colored: bool,
}

impl SudokuInstance {
    fn values(&self, solution: &Solution) -> Vec<u8> {
        self.rules.cells.vars().iter().map(|&cell| solution.value(cell) as u8).collect()
    }

    /// The value of a given, counted from 1 as the grid holds it.
    fn value(&self, given: Given) -> u8 {
        given.value as u8 + u8::from(self.grid.is_from_zero)
    }

    fn marked(&self, marks: &Marks<'_>) -> MarkedGrid<'_> {
        let mut clues = self.grid.cells.clone();
        for &given in marks.added {
            clues[given.cell] = self.value(given);
        }
        let (roles, solved) = (Role::of_cells(&clues), marks.solution.map(|one| self.values(one)));
        let mut marked =
            MarkedGrid { grid: &self.grid, clues, solved, roles, is_colored: self.is_colored };
        self.mark_units(&marks.reason.rules, &mut marked);
        for given in &marks.reason.givens {
            marked.roles[given.cell] = Role::Cited;
        }
        if let Some(hint) = marks.hint {
            marked.roles[hint.cell] = Role::Hinted;
            marked.clues[hint.cell] = self.value(hint);
        }
        for given in &marks.clash.givens {
            marked.roles[given.cell] = Role::Clashing;
        }
        if let Some(solved) = &marked.solved {
            for &Given { cell, .. } in &marks.changed.givens {
                marked.roles[cell] = Role::Changed(marked.clues[cell]);
                marked.clues[cell] = solved[cell];
            }
            let other = marks.other.map_or_else(Vec::new, |other| self.values(other));
            for cell in (0..other.len()).filter(|&cell| other[cell] != solved[cell]) {
                marked.roles[cell] = Role::Differing(other[cell]);
            }
        }
        marked
    }

    /// Marks the cells of the rows, columns and boxes that are these rules.
    fn mark_units(&self, rules: &[usize], marked: &mut MarkedGrid<'_>) {
        let cells = &self.rules.cells;
        for &rule in rules {
            let mut units = units(cells, self.grid.box_height, self.grid.box_width());
            let Some((_, unit)) = units.nth(rule) else { continue };
            for (role, cell) in marked.roles.iter_mut().zip(cells) {
                if unit.contains(cell) {
                    *role = Role::Ruled;
                }
            }
        }
    }
}

impl Instance for SudokuInstance {
    fn model(&self) -> &Model {
        &self.rules.model
    }

    fn identity(&self) -> String {
        self.grid.box_height.to_string()
    }

    /// Unless it is a value, 0 is a blank.
    fn adapt(&self, mut values: Vec<Given>) -> Vec<Given> {
        values.retain(|given| given.value != 0 || self.grid.is_from_zero);
        values
    }

    fn footprint(&self) -> usize {
        size_of::<Self>() + self.grid.cells.len()
    }

    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        let roles = self.is_colored.then(|| Role::of_cells(&self.grid.cells));
        print::text(&self.grid, &self.values(solution), roles.as_deref(), out);
        Ok(())
    }

    fn write_json(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        Ok(print::json(&self.grid, &self.values(solution), out)?)
    }

    fn picture(&self, scene: &Scene<'_>) -> Picture {
        picture(&self.marked(scene.marks()), scene.notes().first().map_or("solved", String::as_str))
    }

    fn write_own(&self, _line: &str, solution: &Solution, out: &mut Vec<u8>) {
        print::line(&self.grid, &self.values(solution), out);
    }

    fn closing_line(&self, _line: &str, count: u64) -> Option<String> {
        (count == 0).then(|| "no solution".into())
    }

    fn puzzle(&self) -> Option<&dyn Puzzle> {
        Some(self)
    }
}

impl Puzzle for SudokuInstance {
    fn givens(&self) -> Vec<Given> {
        let mut givens = Vec::with_capacity(self.grid.cells.len());
        for (cell, &value) in self.grid.cells.iter().enumerate() {
            if value > 0 {
                givens.push(Given::new(cell, self.grid.number(value).into()));
            }
        }
        givens
    }

    fn draw<'a>(&'a self, marks: &Marks<'a>) -> Box<dyn Drawing + 'a> {
        Box::new(self.marked(marks))
    }
}
