//! Lines of numbers: a size, or the column of each row's queen.

use super::super::board::{Board, BoardError, MAX_SIZE};
use super::one_line;
use crate::problems::kit::grid::titles::excerpt;
use crate::problems::kit::grid::{Entry, cells};
use crate::problems::kit::lexer::{self, Gaps, is_digits};

/// What may part the numbers, besides white space. `/` would make a list of a FEN.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];
const GAPS: Gaps = Gaps::new(&SEPARATORS);

const ZEROS: &str = "these columns could count from 0, or 0 could mean a row with no queen; \
    count from 1, or give the board as rows of `.` and `Q`";
const MIXED: &str = "some lists of columns count from 0, and others could count from 1, or from 0 \
    as well; count all from 1";

/// From where a list counts its columns.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Origin {
    /// It has a 0.
    Zero,
    /// It names the last column from 1.
    #[default]
    One,
    /// It is read from 1, but would fit the board from 0 too.
    Either,
}

/// A size, or a list of columns that cannot be a row of 0 and 1. `last` is the origin of the list before.
pub(super) fn numbers(line: &str, last: &mut Origin) -> Option<Entry<Board>> {
    let starts_with_digit =
        line.trim_start_matches(cells::is_gap).starts_with(|first: char| first.is_ascii_digit());
    if !starts_with_digit || !line.bytes().any(|byte| matches!(byte, b'2'..=b'9')) {
        return None;
    }
    let mut words = GAPS.words(line);
    if let (Some(word), None) = (words.next(), words.next()) {
        // A size can have a whole board of 0 and 1 run on to it.
        let is_size = is_digits(word) && one_line::boards(word).is_none();
        return is_size.then(|| Entry::Size(word.parse().unwrap_or(usize::MAX)));
    }
    let mut columns = Vec::new();
    for word in GAPS.words(line) {
        if columns.len() == MAX_SIZE {
            return Some(Entry::Fault(BoardError::Size.to_string()));
        }
        columns.push(lexer::whole(word, usize::MAX)?);
    }
    let size = columns.len();
    let zeros = columns.iter().filter(|&&column| column == 0).count();
    let greatest = columns.iter().copied().max()?;
    if columns == [greatest; 2] && greatest > 2 {
        return Some(Entry::Size(greatest));
    }
    if greatest > size || greatest == size && zeros > 0 || has_empty_cell(line) {
        return None;
    }
    if zeros > 1 {
        return one_line::boards(line).is_none().then(|| Entry::Fault(ZEROS.into()));
    }
    let origin = match zeros {
        0 if greatest == size => Origin::One,
        0 => Origin::Either,
        _ => Origin::Zero,
    };
    if let (Origin::Zero, Origin::Either) | (Origin::Either, Origin::Zero) = (*last, origin) {
        return Some(Entry::Fault(MIXED.into()));
    }
    *last = origin;
    if origin != Origin::Zero {
        for column in &mut columns {
            *column -= 1;
        }
    }
    Some(Entry::whole(Board::from_columns(&columns)))
}

/// Whether a number is left out before the last. Tabs or a bar at the start are no cell.
fn has_empty_cell(line: &str) -> bool {
    let line = line.trim_start();
    let list = line.strip_prefix('|').unwrap_or(line).trim_end_matches(cells::is_gap);
    let is_separator = |byte: &u8| matches!(byte, b'\t' | b';' | b',' | b'|');
    // Nearly every list has a digit before each separator, which is quick to check without a branch.
    let (bytes, mut is_usual) = (list.as_bytes(), !list.starts_with(SEPARATORS));
    for (before, byte) in bytes.iter().zip(bytes.iter().skip(1)) {
        is_usual &= before.is_ascii_digit() | !is_separator(byte);
    }
    !is_usual && bytes.split(is_separator).any(|cell| !cell.iter().any(u8::is_ascii_digit))
}

/// Why a line of numbers is no list of columns.
pub(super) fn fault(line: &str) -> String {
    let words = cells::words(line);
    let size = words.clone().count();
    let column = |word| lexer::whole(word, size);
    let counts_from_one = words.clone().any(|word| column(word) == Some(size));
    let stray = words.clone().find(|word| column(word).is_none());
    match stray.or_else(|| words.clone().find(|word| counts_from_one && column(word) == Some(0))) {
        Some(word) => format!(
            "`{}` is not a column: a list of {size} numbers counts them 1 to {size}, or 0 to {}",
            excerpt(word),
            size - 1
        ),
        None => "this list of column numbers has an empty cell".to_owned(),
    }
}
