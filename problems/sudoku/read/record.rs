//! A puzzle in one word, alone on its line or beside a rating, a hash, a count or its solution.

use super::super::grid::{MAX_SIZE, SIZES, box_height};
use super::symbols::{Cell, spell};
use crate::problems::kit::lexer::Gaps;

/// What parts the fields of a record.
const GAPS: Gaps = Gaps::new(&[',', ';', ':', '|']);

/// The fewest bytes in a word that may be a puzzle, or one with some cells missing.
const MIN_WORD: usize = 12;

/// The size of the grid that has `count` cells.
pub(super) fn side(count: usize) -> Option<usize> {
    Some(count.isqrt()).filter(|&side| side * side == count && box_height(side).is_some())
}

pub(super) fn wrong_length(count: usize) -> String {
    format!(
        "this line has {count} cells, which is neither a row nor a whole puzzle (81 for 9 by 9); {SIZES}"
    )
}

/// The cells of the puzzle, if the line has one.
pub(super) fn record(line: &str) -> Result<Option<Vec<Cell>>, String> {
    let words: Vec<&str> = GAPS.words(line).collect();
    // Sixteen symbols may be a row, unless they have company that is not fifteen more such rows.
    let least = if (2..16).contains(&words.len()) { 16 } else { MAX_SIZE + 1 };
    let long_words = words.iter().filter(|word| word.len() >= MIN_WORD).map(|word| spell(word));
    let (mut grids, others): (Vec<_>, Vec<_>) =
        long_words.partition(|cells| cells.len() >= least && is_grid(cells));
    let longest = grids.iter().map(Vec::len).max();
    grids.retain(|cells| Some(cells.len()) == longest);

    if let Some(open) = grids.iter().position(|cells| has_blanks(cells)) {
        if grids[open + 1..].iter().any(|cells| has_blanks(cells)) {
            return Err("this line holds several puzzles; give each a line of its own".into());
        }
        return Ok(Some(grids.swap_remove(open)));
    }
    // A mistyped puzzle must not be passed over in favour of the solution beside it.
    match others.into_iter().rfind(|cells| is_mistyped(cells, longest)) {
        Some(cells) if side(cells.len()).is_none() => Err(wrong_length(cells.len())),
        Some(cells) => Ok(Some(cells)),
        None => Ok(grids.into_iter().next()),
    }
}

fn is_grid(cells: &[Cell]) -> bool {
    let Some(side) = side(cells.len()) else { return false };
    // Up to 9 by 9, digits among letters are a hash in hexadecimal.
    let is_hash = side < 10
        && cells.iter().any(|cell| matches!(cell, Cell::Letter(..b'X')))
        && cells.iter().any(|cell| matches!(cell, Cell::Number(1..)));
    !is_hash && cells.iter().all(|cell| cell.fits(side))
}

/// Whether a grid is a puzzle, and not a solution. In a large solution `0` or `X` is a value,
/// which then comes once in each row.
fn has_blanks(cells: &[Cell]) -> bool {
    if cells.iter().any(|cell| matches!(cell, Cell::Blank(_))) {
        return true;
    }
    let doubtful = cells.iter().filter(|cell| matches!(cell, Cell::Number(0) | Cell::Letter(b'X')));
    let (count, side) = (doubtful.count(), cells.len().isqrt());
    count > 0 && (side < 10 || count != side)
}

/// Whether a word that is no grid has the length and the blanks of a puzzle. The line may have a
/// solution too, with so many cells.
fn is_mistyped(cells: &[Cell], solution: Option<usize>) -> bool {
    let is_blank = |cell: &&Cell| match cell {
        Cell::Blank('.' | '_') | Cell::Number(0) => true,
        // On a line with no grid, these frame a title.
        Cell::Blank(_) | Cell::Letter(b'X') => solution.is_some(),
        _ => false,
    };
    let is_long = cells.len() > solution.map_or(MAX_SIZE, |count| count / 3);
    is_long && cells.iter().filter(is_blank).count() > cells.len() / 4
}
