//! What a square and a line mean on a board.

use super::super::board::{Board, BoardError, is_queen};
use super::columns::{self, Origin};
use super::{fen, one_line};
use crate::problems::kit::grid::cells::{dimensions, split, words};
use crate::problems::kit::grid::titles::may_be_data;
use crate::problems::kit::grid::{self, Kinds, Legend, Row};
use crate::problems::kit::lexer::{self, is_digits, is_padding};
use crate::problems::kit::pieces::{Kind, Piece};

pub(super) type Reader = grid::Reader<Squares>;
pub(super) type Entry = grid::Entry<Board>;

#[derive(Default)]
pub(super) struct Squares {
    /// From where the last list of columns counted them.
    origin: Origin,
}

impl Legend for Squares {
    type Whole = Board;
    const GRID: &str = "board";
    const CELL: &str = "square";
    const KEYS: &[&str] = &["board", "puzzle", "givens"];
    const MAX_LINE: usize = ferz::puzzle::Lines::MAX_LINE;
    const RULINGS: Kinds = Kinds::EMPTY.difference(Kinds::PLAIN);
    const WAITS: bool = false;

    fn kind(cell: char) -> Kinds {
        match (cell, is_queen(cell)) {
            (' ', _) => Kinds::BLANK,
            ('#', _) => Kinds::HASH,
            ('-', _) => Kinds::DASH,
            ('_', _) => Kinds::UNDERSCORE,
            (_, Some(false)) => Kinds::PLAIN,
            (_, Some(true)) => Kinds::FILLED,
            (_, None) => Kinds::STRAY,
        }
    }

    fn cell(word: &str) -> Option<char> {
        let is_queen = match word.as_bytes() {
            // `01` is two squares.
            [_, b'0'..=b'9', ..] => return None,
            [b'0' | b'1', ..] => lexer::whole(word, 1)? == 1,
            _ => lexer::truth(word)?,
        };
        Some(if is_queen { '1' } else { '0' })
    }

    /// Alone on its line, `1.0` is three squares.
    fn runs_together(line: &str) -> bool {
        let mut words = words(line);
        matches!((words.next(), words.next()), (Some(word), None) if word.chars().count() > 1)
    }

    fn is_size(_: usize) -> bool {
        true
    }

    fn admits(size: usize, _: &[char]) -> bool {
        size > 1
    }

    fn looks_whole(size: usize, queens: &[char]) -> bool {
        size > 3 && queens.len() == size
    }

    fn classify(&mut self, piece: &Piece, mut emit: impl FnMut(Entry)) {
        let text =
            without_comment(piece.text.trim_matches(|symbol| symbol != '"' && is_padding(symbol)));
        if matches!(piece.kind, Kind::List { .. }) && are_row_strings(text) {
            return emit(Entry::whole(Board::from_rows(&Vec::from_iter(words(text)))));
        }
        // `$` starts a comment in CSPLib's parameters.
        if text.chars().all(is_padding) || text.starts_with("$ ") {
            return emit(Entry::Gap);
        }
        if let Some(size) = dimensions(text) {
            return emit(Entry::Size(size));
        }
        if let Some(entry) = columns::numbers(text, &mut self.origin) {
            return emit(entry);
        }
        let row = split::<Self>(text);
        if !row.kinds.contains(Kinds::STRAY) && !row.is_grouped {
            emit(Entry::Row(row));
        } else if text.chars().all(is_ruling) {
            emit(Entry::Rule);
        } else if let Some(boards) = one_line::boards(text) {
            boards.into_iter().map(Entry::Whole).for_each(emit);
        } else if let Some(board) = fen::board(text) {
            emit(Entry::whole(board));
        } else {
            emit(prose(text.trim_matches(is_padding)));
        }
    }
}

/// The value of a row that is also a number, as `10` is.
pub(super) fn as_size(row: &Row) -> Option<usize> {
    let is_number = row.cells == "0" || row.cells.starts_with('1') && is_digits(&row.cells);
    let is_plain = row.separator.is_none() && !row.is_labelled;
    (is_number && is_plain).then(|| row.cells.parse().unwrap_or(usize::MAX))
}

/// The first character of a line that is no square.
pub(super) fn stray(line: &str) -> Option<char> {
    words(line).flat_map(str::chars).find(|&symbol| is_queen(symbol).is_none())
}

/// Whether the inside of a list is rows in quotes.
fn are_row_strings(list: &str) -> bool {
    let is_row = |word: &str| word.chars().count() > 1 && stray(word).is_none();
    list.contains("\",") && words(list).next().is_some_and(is_row)
}

/// A line without the comment at its end. Since `#` is a square too, a comment has to have a word.
fn without_comment(line: &str) -> &str {
    match line.rsplit_once('#') {
        Some((before, comment))
            if before.ends_with([' ', '\t']) && !line.starts_with('#') && has_word(comment) =>
        {
            before.trim_end()
        }
        _ => line,
    }
}

fn is_ruling(symbol: char) -> bool {
    is_padding(symbol) || "-=_+|:~`#,;\t—–".contains(symbol) || ('─'..='╿').contains(&symbol)
}

fn is_foreign_letter(symbol: char) -> bool {
    symbol.is_alphabetic() && is_queen(symbol).is_none()
}

/// Whether some run of letters has two that are not squares.
fn has_word(text: &str) -> bool {
    let mut runs = text.split(|symbol: char| !symbol.is_alphabetic());
    runs.any(|run| run.matches(is_foreign_letter).count() > 1)
}

/// Tells comments, remarks and titles from rows and lists of numbers that have a mistake.
fn prose(line: &str) -> Entry {
    // `N = 12` has words, but `Z0.0` and `l2` have a mistake.
    let squares = line.matches(|symbol| is_queen(symbol).is_some()).count();
    let is_named =
        line.starts_with(is_foreign_letter) && squares < 3 && !lexer::looks_numeric(line);
    let has_words = has_word(line) || is_named;
    // `#Q#Z` is a row with a mistake.
    let is_comment = has_words || line.matches('#').count() < 2 || line.starts_with("## ");
    let ends_listing = line.ends_with("-Queen problem.") && line.contains(" solution(s) for the ");
    if line.starts_with('#') && is_comment {
        Entry::Gap
    } else if ends_listing || matches!(line, "YES" | "NO" | "null" | "no solution") {
        Entry::Remark
    } else if has_words && !may_be_data(line) {
        Entry::Title
    } else {
        Entry::Fault(fault(line, has_words))
    }
}

/// What is wrong with a line that has no reading.
fn fault(line: &str, has_words: bool) -> String {
    let count = words(line).count();
    let numbers = words(line).filter(|word| is_digits(word)).count();
    match stray(line) {
        _ if line.parse::<f64>().is_ok() => format!("{}, in digits alone", BoardError::Size),
        Some('2'..='9') if 3 * numbers > 2 * count => columns::fault(line),
        Some('2'..='9') if count > 1 && line.starts_with(|first: char| first.is_ascii_digit()) => {
            "the squares on this line do not make a board of the size before them".to_owned()
        }
        Some('\u{fffd}') => "this line is not valid UTF-8; save the file as UTF-8".to_owned(),
        Some(stray) if has_words => format!("{}; start a title with `#`", BoardError::Stray(stray)),
        Some(stray) => BoardError::Stray(stray).to_string(),
        None => "the groups of squares on this line make neither a row nor a square board".into(),
    }
}
