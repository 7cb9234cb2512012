//! The symbols of a grid, and which value each stands for.

use super::super::grid::{Grid, SIZES, Symbols};
use crate::problems::kit::grid;

pub(super) type Entry = grid::Entry<Grid>;

/// In a row, a number of two digits is this much above its value: a character of private use.
const NUMBERS: u32 = 0xe000;

/// A cell as it is written. What `0` and the letters mean depends on the whole grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Blank(char),
    Number(u32),
    /// An ASCII capital.
    Letter(u8),
    Stray(char),
}

impl Cell {
    /// The greatest number that a word is taken for. Three digits are three cells.
    pub(super) const MAX_NUMBER: u32 = 99;

    /// The character that stands for a number in a row.
    pub(super) fn symbol_for(number: u32) -> Option<char> {
        char::from_digit(number, 10).or(char::from_u32(NUMBERS + number))
    }

    pub(super) fn of(symbol: char) -> Self {
        match symbol {
            ' ' | '.' | '_' | '-' | '*' | '?' | '·' => Self::Blank(symbol),
            '0'..='9' => Self::Number(symbol as u32 - '0' as u32),
            '\u{e000}'..='\u{e063}' => Self::Number(symbol as u32 - NUMBERS),
            'a'..='z' | 'A'..='Z' => Self::Letter(symbol.to_ascii_uppercase() as u8),
            _ => Self::Stray(symbol),
        }
    }

    /// Whether it can stand in a grid of `size`, in some set of symbols.
    pub(super) fn fits(self, size: usize) -> bool {
        match self {
            Self::Blank(_) | Self::Letter(b'X') => true,
            Self::Number(number) => number as usize <= size,
            Self::Letter(letter) => usize::from(letter - b'A') < size,
            Self::Stray(_) => false,
        }
    }
}

pub(super) fn spell(cells: &str) -> Vec<Cell> {
    cells.chars().map(Cell::of).collect()
}

pub(super) fn puzzle(cells: &[Cell]) -> Entry {
    Entry::whole(decode(cells).map_err(|(_, why)| why))
}

/// The grid with these cells, or the index of a cell at fault and the cause.
pub(super) fn decode(cells: &[Cell]) -> Result<Grid, (usize, String)> {
    let size = cells.len().isqrt();
    let mut grid = Grid::empty(size).ok_or_else(|| (0, SIZES.to_owned()))?;
    let has = |test: fn(&Cell) -> bool| cells.iter().any(test);
    let has_letter = has(|cell| matches!(cell, Cell::Letter(letter) if *letter != b'X'));
    grid.symbols = match (has_letter, has(|cell| matches!(cell, Cell::Number(1..)))) {
        (true, false) => Symbols::Letters,
        (true, true) if size > 9 => Symbols::DigitsThenLetters,
        _ => Symbols::Numbers,
    };
    let symbols = grid.symbols;
    let number = |cell: Cell| match (cell, symbols) {
        (Cell::Letter(b'X'), _) if symbols != Symbols::Letters || size < 24 => None,
        (Cell::Letter(letter), Symbols::Letters) => Some(usize::from(letter - b'A') + 1),
        (Cell::Letter(letter), _) => Some(usize::from(letter - b'A') + 10),
        (Cell::Number(number), _) => Some(number as usize),
        (Cell::Blank(_), _) => None,
        (Cell::Stray(_), _) => Some(usize::MAX),
    };
    let zero = cells.iter().position(|&cell| cell == Cell::Number(0));
    if let Some(zero) = zero.filter(|_| symbols != Symbols::Letters) {
        let has_top = cells.iter().any(|&cell| number(cell) == Some(size));
        let has_blank = cells.iter().any(|&cell| number(cell).is_none());
        let repeats =
            |row: &[Cell]| row.iter().filter(|&&cell| cell == Cell::Number(0)).count() > 1;
        let is_repeated = cells.chunks(size).any(repeats);
        let is_doubtful = match size > 9 {
            true => has_blank && has_top,
            false => has_blank && !has_top && !is_repeated,
        };
        if is_doubtful {
            let (name, top) = (cell_name(zero, size), grid.symbol(size as u8));
            let cause = format!(
                "the 0 at {name} could be a blank or a value; write every blank alike, and values from 1 to {top}"
            );
            return Err((zero, cause));
        }
        grid.is_from_zero = size > 9 && !has_top && (has_blank || !is_repeated);
    }
    for (index, &cell) in cells.iter().enumerate() {
        let value =
            number(cell).map_or(0, |number| number.saturating_add(grid.is_from_zero.into()));
        if value > size {
            let written = match cell {
                Cell::Number(number) => number.to_string(),
                Cell::Letter(letter) => char::from(letter).into(),
                Cell::Blank(symbol) | Cell::Stray(symbol) => symbol.escape_debug().to_string(),
            };
            let (name, low, high) =
                (cell_name(index, size), grid.symbol(1), grid.symbol(size as u8));
            let cause = format!(
                "{name} is `{written}`, but a {size} by {size} sudoku has values from {low} to {high}, and `.` for a blank"
            );
            return Err((index, cause));
        }
        grid.cells[index] = value as u8;
    }
    Ok(grid)
}

/// The name of a cell, counted in reading order, such as `r1c3`.
fn cell_name(cell: usize, width: usize) -> String {
    format!("r{}c{}", cell / width + 1, cell % width + 1)
}
