//! What a cell and a line mean in a sudoku.

use super::super::grid::{Grid, MAX_SIZE, SIZES, box_height};
use super::Entry;
use super::saved::Saved;
use super::symbols::{Cell, NUMBERS, puzzle, spell};
use crate::problems::kit::grid::row::{BARS, DELIMITERS, Row, is_padding, split, words};
use crate::problems::kit::grid::titles::{may_be_data, odd_word};
use crate::problems::kit::grid::{Legend, dimensions};
use crate::problems::kit::pieces::Piece;

#[derive(Default)]
pub(super) struct Cells(pub(super) Saved);

impl Legend for Cells {
    type Whole = Grid;
    const NOUNS: [&str; 2] = ["grid", "cell"];
    const KEYS: &[&str] = &["puzzle", "givens"];
    const MAX_LINE: usize = 16 << 20;
    const FAINT: u8 = Row::BLANK | Row::DASH;
    const WAITS: bool = true;

    fn kind(cell: char) -> u8 {
        match Cell::of(cell) {
            Cell::Blank(' ') => Row::BLANK,
            Cell::Blank('-') => Row::DASH,
            Cell::Blank(_) | Cell::Number(0) | Cell::Letter(b'X') => Row::PLAIN,
            Cell::Stray(_) => Row::STRAY,
            _ => Row::FILLED,
        }
    }

    /// Spreadsheets and NumPy write `5` as `5.0`, `5.` or `5.000e+00`.
    fn cell(word: &str) -> Option<char> {
        if matches!(word, ".." | "__" | "null" | "None" | "nan" | "NaN" | "NA" | "<NA>") {
            return Some('.');
        }
        let (digits, rest) = word.split_at(word.find(['.', 'e', 'E']).unwrap_or(word.len()));
        let is_whole = matches!(rest, "" | "." | ".0" | ".00") || rest.contains('+');
        let float: f64 = word.parse().ok().filter(|_| is_whole && matches!(digits.len(), 1 | 2))?;
        let number = Some(float as u32).filter(|&it| it < 100 && f64::from(it) == float)?;
        char::from_digit(number, 10).or(char::from_u32(NUMBERS + number))
    }

    /// Pairs such as `12|34` are two cells each, unless there are enough of them to be a row.
    /// `5.` is one cell only among its like.
    fn is_in_pairs(text: &str) -> bool {
        let (count, has) = (words(text).count(), |length| words(text).any(|it| it.len() == length));
        let is_float = |it: &str| it.ends_with('.') && it != ".." || it == "nan";
        let are_floats = count > 3 && !text.contains(BARS) && words(text).all(is_float);
        let has_float = words(text).any(|it| it.len() > 1 && it != "nan" && is_float(it));
        (has_float || !has(1) && (1..9).contains(&count) && (has(2) || count < 4)) && !are_floats
    }

    fn is_size(size: usize) -> bool {
        box_height(size).is_some()
    }

    fn admits(size: usize, clues: &[char]) -> bool {
        Self::is_size(size) && clues.iter().all(|&clue| Cell::of(clue).fits(size))
    }

    /// With one solution, a puzzle has all its values among the clues, or all but one.
    fn suits(size: usize, clues: &[char]) -> bool {
        let mut values: Vec<char> = clues.iter().map(char::to_ascii_uppercase).collect();
        values.sort_unstable();
        values.dedup();
        Self::admits(size, &values) && (size - 1..=size).contains(&values.len())
    }

    fn classify(&mut self, piece: &Piece, mut emit: impl FnMut(Entry)) {
        if !self.0.reads(piece, &mut emit) {
            emit(content(&piece.text).unwrap_or_else(Entry::fault));
        }
    }
}

fn content(line: &str) -> Result<Entry, String> {
    let bare = line.trim_matches(|c| is_padding(c) || c == '\t');
    // A spreadsheet saves an empty line as its separators. Three or more may be a row of blanks.
    let line = line.split_once('#').map_or(line, |(before, _)| before);
    let is_blank = line.chars().all(|c| is_padding(c) || DELIMITERS.contains(&c));
    let is_comment = ["#", "//", "%", "```"].iter().any(|mark| bare.starts_with(mark));
    if is_blank && line.matches(DELIMITERS).count() < 3
        || is_comment
        || matches!(bare, "no solution" | "null")
    {
        return Ok(Entry::Gap);
    }
    if is_rule(line) {
        return Ok(Entry::Rule);
    } else if let Some(cells) = record(line)? {
        return Ok(puzzle(&cells));
    } else if let Some(size) =
        dimensions(line).or(line.trim_matches(is_padding).parse().ok().filter(|_| bare.len() < 3))
        && box_height(size).is_some()
    {
        return Ok(Entry::Size(size));
    }
    let row = split::<Cells>(line);
    // Where blanks have a symbol, empty fields at the end are only padding.
    let cells = spell(if row.is_marked() && side(row.width).is_none() {
        row.cells.trim()
    } else {
        &row.cells
    });
    let side = side(cells.len()).filter(|&side| side > 4);
    if row.is_faint && cells.len() < 4 {
        Ok(Entry::Rule)
    } else if is_title(line, &cells, side.unwrap_or(cells.len())) {
        if !may_be_data(line) {
            return Ok(Entry::Title(Some(row)));
        }
        Err(format!("`{}` is not a cell; correct it, or start a title with `#`", odd_word(line)))
    } else if side.is_some() {
        Ok(puzzle(&cells))
    } else if row.span.len() > MAX_SIZE + 1 {
        Err(wrong_length(cells.len()))
    } else {
        Ok(Entry::Row(row))
    }
}

/// The size of the grid that has `count` cells.
fn side(count: usize) -> Option<usize> {
    Some(count.isqrt()).filter(|&side| side * side == count && box_height(side).is_some())
}

fn wrong_length(count: usize) -> String {
    format!(
        "this line has {count} cells, which is neither a row nor a whole puzzle (81 for 9 by 9); {SIZES}"
    )
}

/// Dashes alone may also be a row of blanks, so they are a rule here only if no row is that long.
fn is_rule(line: &str) -> bool {
    let is_drawn =
        |symbol| matches!(symbol, '+' | '=' | '\u{2500}'..='\u{257f}') && !BARS.contains(&symbol);
    let is_part =
        |symbol: char| is_drawn(symbol) || "-.:*' \t".contains(symbol) || BARS.contains(&symbol);
    let has_dashes = line.contains("---");
    line.chars().all(is_part)
        && (line.contains(is_drawn)
            || has_dashes
                && (line.contains(['.', ':', '*', '\''])
                    || line.len() > MAX_SIZE
                        && words(line).map(str::len).sum::<usize>() > MAX_SIZE))
}

/// A puzzle in one word, among others such as its rating, its hash and its solution.
fn record(line: &str) -> Result<Option<Vec<Cell>>, String> {
    let is_gap = |symbol: char| symbol.is_whitespace() || ",;:|\"'".contains(symbol);
    let words: Vec<&str> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
    // Sixteen symbols may be a row, unless they have company that is not fifteen more such rows.
    let least = if (2..16).contains(&words.len()) { 16 } else { MAX_SIZE + 1 };
    let long = words.iter().filter(|word| word.len() >= 12).map(|word| spell(word));
    let (mut grids, mut others): (Vec<_>, Vec<_>) = long.partition(|cells| {
        side(cells.len()).is_some_and(|side| {
            // A hash in hexadecimal is no puzzle.
            let has_digit = cells.iter().any(|cell| matches!(cell, Cell::Number(1..)));
            let is_hash =
                |cell: &Cell| side < 10 && has_digit && matches!(cell, Cell::Letter(..b'X'));
            cells.len() >= least && cells.iter().all(|cell| cell.fits(side) && !is_hash(cell))
        })
    });
    let longest = grids.iter().map(Vec::len).max().unwrap_or(0);
    grids.retain(|cells| cells.len() == longest);
    let blanks = |cells: &[Cell]| {
        let count = |is_blank: fn(&&Cell) -> bool| cells.iter().filter(is_blank).count();
        let doubtful = count(|cell| matches!(cell, Cell::Number(0) | Cell::Letter(b'X')));
        let is_symbol = longest >= 100 && doubtful == longest.isqrt();
        count(|cell| matches!(cell, Cell::Blank(_))) + if is_symbol { 0 } else { doubtful }
    };
    if grids.iter().filter(|cells| blanks(cells) > 0).count() > 1 {
        return Err("this line holds several puzzles; give each a line of its own".into());
    }
    // A mistyped puzzle must not be passed over in favour of the solution beside it.
    others.retain(|cells| {
        let is_blank = |cell: &&Cell| match cell {
            Cell::Blank('.' | '_') | Cell::Number(0) => true,
            // On a line with no grid, these frame a title.
            Cell::Blank(_) | Cell::Letter(b'X') => longest > 0,
            _ => false,
        };
        cells.len() > if longest > 0 { longest / 3 } else { MAX_SIZE }
            && cells.iter().filter(is_blank).count() > cells.len() / 4
    });
    let open = grids.iter().position(|cells| blanks(cells) > 0);
    match (open, others.pop()) {
        (Some(at), _) => Ok(Some(grids.swap_remove(at))),
        (None, Some(cells)) if side(cells.len()).is_none() => Err(wrong_length(cells.len())),
        (None, Some(cells)) => Ok(Some(cells)),
        (None, None) => Ok(grids.into_iter().next()),
    }
}

fn is_title(line: &str, cells: &[Cell], size: usize) -> bool {
    let letters =
        || line.chars().filter(|symbol| symbol.is_alphabetic() && !matches!(symbol, 'x' | 'X'));
    let has_words = cells
        .iter()
        .filter(|cell| match cell {
            Cell::Letter(letter) => *letter != b'X',
            Cell::Stray(symbol) => symbol.is_alphabetic(),
            _ => false,
        })
        .count()
        >= 2;
    let is_mixed = letters().any(char::is_lowercase) && letters().any(char::is_uppercase);
    let has_digit = cells.iter().any(|cell| matches!(cell, Cell::Number(1..)));
    let is_foreign = box_height(size).is_none()
        || size < 10 && has_digit
        || !cells.iter().all(|cell| cell.fits(size));
    cells.len() < 4 || has_words && (is_mixed || is_foreign)
}

pub(super) fn box_width(line: &str, size: usize) -> Option<usize> {
    let boxes = line.split(BARS).filter(|part| !part.trim().is_empty());
    let count = boxes.count();
    let is_boxed = (2..size).contains(&count) && size.is_multiple_of(count);
    // With a bar after every cell, blanks may be spaces.
    (is_boxed && line.matches(BARS).count() <= count + 1).then(|| size / count)
}
