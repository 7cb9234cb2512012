//! Tells titles, which are passed over, from rows and puzzles that have a mistake or a label.

use super::super::fields::looks_numeric;
use super::labels::heading;
use super::row::{DELIMITERS, is_padding};

/// Whether a line that has words in it may still be a row or a puzzle.
pub(crate) fn may_be_data(text: &str) -> bool {
    let words = words(text);
    let data: Vec<bool> = words.iter().map(|word| is_data(word)).collect();
    let count = data.iter().filter(|&&is_data| is_data).count();
    // `Puzzle,1,,` is a title, but `,n/a,1,` and `first,Q,,` are rows.
    let others = words.len() - count + usize::from(text.starts_with(char::is_alphabetic));
    let is_row = is_delimited(text) && words.len() > 1 && (count >= others || words.contains(&"Q"));
    let is_list =
        count >= 3 * (words.len() - count).max(1) || data.windows(4).any(|run| run == [true; 4]);
    let are_labels = heading(text, 0).max(heading(text, 1)) > Some(2);
    (is_row || is_list) && !are_labels || text.split([' ', '\t', ',', ';']).any(is_run_of_cells)
}

/// The first word that is no cell, cut short for a message.
pub(crate) fn odd_word(text: &str) -> String {
    let is_odd = |symbol: char| symbol.is_alphabetic() && !is_cell(symbol);
    let word = words(text).into_iter().find(|word| word.contains(is_odd)).unwrap_or(text);
    word.chars().take(20).flat_map(char::escape_debug).collect()
}

fn is_delimited(text: &str) -> bool {
    text.matches(DELIMITERS).count() >= 3
}

/// The fields of a spreadsheet's row that are not blank, or else the words of a line.
fn words(text: &str) -> Vec<&str> {
    let is_delimited = is_delimited(text);
    let others = if is_delimited { "[]" } else { "[] |" };
    let parts = |symbol| DELIMITERS.contains(&symbol) || others.contains(symbol);
    let words = text.split(parts).map(|word| word.trim_matches(is_padding));
    words.filter(|word| !word.is_empty()).collect()
}

/// The symbols of cells that titles are not made of, nor framed with.
fn is_cell(symbol: char) -> bool {
    symbol.is_ascii_digit() || ".·Q♛♕".contains(symbol)
}

/// How many symbols of a word are cells, and how many it has.
fn share(word: &str) -> (usize, usize) {
    (word.matches(is_cell).count(), word.chars().count())
}

/// Whether a word is a number, a square such as `a2`, or cells.
fn is_data(word: &str) -> bool {
    let (cells, length) = share(word);
    2 * cells >= length || looks_numeric(word)
}

/// Whether a word is nearly all cells, and no date or number: it is long, has blanks in a row,
/// or has the ranks of a FEN.
fn is_run_of_cells(word: &str) -> bool {
    let (cells, length) = share(word);
    let has_blanks = word.trim_end_matches('.').contains("..");
    let has_ranks = word.matches('/').count() >= 3 && word.contains('Q');
    4 * cells >= 3 * length && (length >= 15 || has_blanks) || has_ranks
}
