//! Tells titles, which are passed over, from rows and puzzles that have a mistake or a label.

use super::labels::heading;
use crate::problems::kit::lexer::{self, DELIMITERS, Gaps};

/// What parts the words of a title.
const GAPS: Gaps = Gaps::new(&[',', ';', '|', '[', ']']);

/// Whether a line that has words in it may still be a row or a puzzle.
pub(crate) fn may_be_data(line: &str) -> bool {
    // A list in quotes is still a list.
    let line = &line.replace(['"', '\''], " ");
    let words = words(line);
    let is_data: Vec<bool> = words.iter().map(|word| is_data(word)).collect();
    let data = is_data.iter().filter(|&&is_data| is_data).count();
    let others = words.len() - data;
    // `Puzzle,1,,` is a title, but `,n/a,1,` and `first,Q,,` are rows.
    let is_half_data = data >= others + usize::from(line.starts_with(char::is_alphabetic));
    let is_row = is_delimited(line) && words.len() > 1 && (is_half_data || words.contains(&"Q"));
    let is_list = data >= 3 * others.max(1) || is_data.windows(4).any(|run| run == [true; 4]);
    let is_heading = heading(line, 0).max(heading(line, 1)) > Some(2);
    (is_row || is_list) && !is_heading || lexer::SHEET.words(line).any(is_run_of_cells)
}

/// The first word that is no cell, cut short for a message.
pub(crate) fn odd_word(line: &str) -> String {
    let is_odd = |symbol: char| symbol.is_alphabetic() && !is_cell(symbol);
    excerpt(words(line).into_iter().find(|word| word.contains(is_odd)).unwrap_or(line))
}

/// The start of a word, fit for a message.
pub(crate) fn excerpt(word: &str) -> String {
    word.chars().take(20).flat_map(char::escape_debug).collect()
}

fn is_delimited(line: &str) -> bool {
    line.matches(DELIMITERS).count() >= 3
}

/// The fields of a spreadsheet's row that are not blank, or else the words of a line.
fn words(line: &str) -> Vec<&str> {
    if !is_delimited(line) {
        return GAPS.words(line).collect();
    }
    let fields =
        lexer::fields(line, |symbol| DELIMITERS.contains(&symbol) || matches!(symbol, '[' | ']'));
    fields.filter(|field| !field.is_empty()).collect()
}

/// The symbols of cells that titles are not made of, nor framed with.
fn is_cell(symbol: char) -> bool {
    symbol.is_ascii_digit() || ".·Q♛♕".contains(symbol)
}

/// Whether a word is a number, a square such as `a2`, or cells.
fn is_data(word: &str) -> bool {
    2 * word.matches(is_cell).count() >= word.chars().count() || lexer::looks_numeric(word)
}

/// Whether a word is nearly all cells, and no date or number: it is long, has blanks in a row,
/// or has the ranks of a FEN.
fn is_run_of_cells(word: &str) -> bool {
    let (cells, length) = (word.matches(is_cell).count(), word.chars().count());
    let has_blanks = word.trim_end_matches('.').contains("..");
    let has_ranks = word.matches('/').count() >= 3 && word.contains('Q');
    4 * cells >= 3 * length && (length >= 15 || has_blanks) || has_ranks
}
