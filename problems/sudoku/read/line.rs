//! What a cell and a line mean in a sudoku.

use super::super::grid::{Grid, MAX_SIZE, box_height};
use super::record::{record, side, wrong_length};
use super::saved::Saved;
use super::symbols::{Cell, Entry, puzzle, spell};
use crate::problems::kit::grid::cells::{dimensions, split, words};
use crate::problems::kit::grid::titles::{excerpt, may_be_data, odd_word};
use crate::problems::kit::grid::{BARS, Kinds, Legend};
use crate::problems::kit::lexer::{self, DELIMITERS, is_padding};
use crate::problems::kit::pieces::Piece;

/// The width of the smallest sudoku.
pub(super) const MIN_SIZE: usize = 4;

#[derive(Default)]
pub(super) struct Cells {
    pub(super) saved: Saved,
}

impl Legend for Cells {
    type Whole = Grid;
    const GRID: &str = "grid";
    const CELL: &str = "cell";
    const KEYS: &[&str] = &["puzzle", "givens"];
    const MAX_LINE: usize = 16 << 20;
    const RULINGS: Kinds = Kinds::BLANK.union(Kinds::DASH);
    const WAITS: bool = true;

    fn kind(cell: char) -> Kinds {
        match Cell::of(cell) {
            Cell::Blank(' ') => Kinds::BLANK,
            Cell::Blank('-') => Kinds::DASH,
            Cell::Blank(_) | Cell::Number(0) | Cell::Letter(b'X') => Kinds::PLAIN,
            Cell::Stray(_) => Kinds::STRAY,
            _ => Kinds::FILLED,
        }
    }

    fn cell(word: &str) -> Option<char> {
        match word.as_bytes() {
            // `003` is three cells.
            [_, b'0'..=b'9', b'0'..=b'9', ..] => None,
            [b'0'..=b'9', ..] => Cell::symbol_for(lexer::whole(word, Cell::MAX_NUMBER)?),
            // Beside numbers of two digits, a blank may be as wide.
            b".." | b"__" => Some('.'),
            _ => lexer::is_missing(word).then_some('.'),
        }
    }

    /// Pairs such as `12|34` are two cells each, unless there are enough of them to be a row.
    /// `5.` is one cell only among its like.
    fn runs_together(line: &str) -> bool {
        let is_float = |word: &str| word.len() > 1 && word.ends_with('.') && word != "..";
        let has_length = |length| words(line).any(|word| word.len() == length);
        let count = words(line).count();
        if words(line).any(is_float) {
            let are_floats = words(line).all(|word| is_float(word) || word == "nan");
            return !are_floats || count < MIN_SIZE || line.contains(BARS);
        }
        (1..9).contains(&count) && !has_length(1) && (has_length(2) || count < MIN_SIZE)
    }

    fn is_size(size: usize) -> bool {
        box_height(size).is_some()
    }

    fn admits(size: usize, clues: &[char]) -> bool {
        Self::is_size(size) && clues.iter().all(|&clue| Cell::of(clue).fits(size))
    }

    /// With one solution, a puzzle has all its values among the clues, or all but one.
    fn looks_whole(size: usize, clues: &[char]) -> bool {
        let mut values: Vec<char> = clues.iter().map(char::to_ascii_uppercase).collect();
        values.sort_unstable();
        values.dedup();
        Self::admits(size, &values) && (size - 1..=size).contains(&values.len())
    }

    fn classify(&mut self, piece: &Piece, mut emit: impl FnMut(Entry)) {
        if !self.saved.reads(piece, &mut emit) {
            emit(entry(&piece.text));
        }
    }
}

fn entry(text: &str) -> Entry {
    let bare = text.trim_matches(|symbol| is_padding(symbol) || symbol == '\t');
    let line = lexer::uncommented(text);
    // A spreadsheet saves an empty line as its separators. Three or more may be a row of blanks.
    let is_blank =
        lexer::SHEET.words(line).next().is_none() && line.matches(DELIMITERS).count() < 3;
    if is_blank
        || bare.starts_with('#')
        || bare.starts_with("```")
        || matches!(bare, "no solution" | "null")
    {
        return Entry::Gap;
    }
    if is_rule(line) {
        return Entry::Rule;
    }
    match record(line) {
        Ok(Some(cells)) => return puzzle(&cells),
        Ok(None) => {}
        Err(cause) => return Entry::Fault(cause),
    }
    // Beside a tab, a number is a cell.
    let number = if bare.len() < 3 { line.trim_matches(is_padding).parse().ok() } else { None };
    match dimensions(line).or(number) {
        Some(size) if Cells::is_size(size) => Entry::Size(size),
        _ => row_or_title(line),
    }
}

/// The entry for a line whose cells, if it has any, are not one word.
fn row_or_title(line: &str) -> Entry {
    let row = split::<Cells>(line);
    // Where blanks have a symbol, empty fields at the ends are only padding.
    let is_padded = row.is_marked() && side(row.width).is_none();
    let cells = spell(if is_padded { row.cells.trim() } else { &row.cells });
    // Sixteen cells are taken for a row until the lines around them are known.
    let side = side(cells.len()).filter(|&side| side > MIN_SIZE);
    let is_ornament = || line.chars().all(|symbol| symbol == ' ' || "*_?·-".contains(symbol));
    if row.width < MIN_SIZE && (row.may_be_rule || is_ornament()) {
        Entry::Rule
    } else if has_words(line, &cells, side.unwrap_or(cells.len())) {
        if may_be_data(line) {
            let word = odd_word(line);
            return Entry::Fault(format!(
                "`{word}` is not a cell; correct it, or start a title with `#`"
            ));
        }
        Entry::Title
    } else if row.is_uneven {
        let word = excerpt(words(line).max_by_key(|word| word.len()).unwrap_or(line));
        Entry::Fault(format!("`{word}` is not a cell; correct it, or start a title with `#`"))
    } else if side.is_some() {
        puzzle(&cells)
    } else if row.span.len() > MAX_SIZE + 1 {
        Entry::Fault(wrong_length(cells.len()))
    } else {
        Entry::Row(row)
    }
}

/// Dashes alone may also be a row of blanks, so they are a rule here only if no row is that long.
fn is_rule(line: &str) -> bool {
    let is_drawn = |symbol| matches!(symbol, '+' | '=' | '─'..='╿') && !BARS.contains(&symbol);
    let is_part =
        |symbol| is_drawn(symbol) || "-.:*' \t".contains(symbol) || BARS.contains(&symbol);
    if !line.chars().all(is_part) {
        return false;
    }
    let has_corners = line.contains(['.', ':', '*', '\'']);
    let is_long = words(line).map(str::len).sum::<usize>() > MAX_SIZE;
    line.contains(is_drawn) || line.contains("---") && (has_corners || is_long)
}

/// Whether the letters of a line are words, and not the values of a grid of `size`.
fn has_words(line: &str, cells: &[Cell], size: usize) -> bool {
    let is_letter = |cell: &&Cell| match cell {
        Cell::Letter(letter) => *letter != b'X',
        Cell::Stray(symbol) => symbol.is_alphabetic(),
        _ => false,
    };
    let count = cells.iter().filter(is_letter).count();
    if cells.len() < MIN_SIZE {
        // `A` and `1)` are titles, but `1.` and `53` may be what is left of a puzzle.
        return count > 0 || cells.iter().any(|cell| matches!(cell, Cell::Stray(_)));
    }
    if count < 2 {
        return false;
    }
    let letters = line.chars().filter(|symbol| !matches!(symbol, 'x' | 'X'));
    let has_both_cases =
        letters.clone().any(char::is_lowercase) && letters.clone().any(char::is_uppercase);
    // Only a grid past 9 by 9 has both digits and letters.
    let has_digit = size < 10 && cells.iter().any(|cell| matches!(cell, Cell::Number(1..)));
    has_both_cases
        || has_digit
        || !Cells::is_size(size)
        || !cells.iter().all(|cell| cell.fits(size))
}

/// The width of the boxes, if bars part a row of `size` cells evenly.
pub(super) fn box_width(line: &str, size: usize) -> Option<usize> {
    let parts = lexer::fields(line, |symbol| BARS.contains(&symbol));
    let boxes = parts.clone().filter(|part| !part.is_empty()).count();
    let is_even = (2..size).contains(&boxes) && size.is_multiple_of(boxes);
    // With a bar after every cell, blanks may be spaces.
    (is_even && parts.count() <= boxes + 2).then(|| size / boxes)
}
