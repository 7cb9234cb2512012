//! What a square and a line mean on a board.

use super::super::board::{Board, BoardError, MAX_SIZE, is_queen};
use super::{Entry, Reader, notation};
use crate::problems::kit::fields::looks_numeric;
use crate::problems::kit::grid::row::{Row, is_number, is_padding, split, value, words};
use crate::problems::kit::grid::titles::may_be_data;
use crate::problems::kit::grid::{Legend, dimensions};
use crate::problems::kit::input::MAX_LINE;
use crate::problems::kit::pieces::{Kind, Piece};

const ZEROS: &str = "these columns could count from 0, or 0 could mean a row with no queen; \
    count from 1, or give the board as rows of `.` and `Q`";
const MIXED: &str = "some lists of columns count from 0, and others could count from 1, or from 0 as well; count all from 1";

#[derive(Default)]
pub(super) struct Squares {
    /// Whether the last list of columns counted them from 0, and whether it could have either way.
    from_zero: bool,
    was_open: bool,
}

impl Legend for Squares {
    type Whole = Board;
    const NOUNS: [&str; 2] = ["board", "square"];
    const KEYS: &[&str] = &["board", "puzzle", "givens"];
    const MAX_LINE: usize = MAX_LINE;
    const FAINT: u8 = Row::EMPTY & !Row::PLAIN;
    const WAITS: bool = false;

    fn kind(cell: char) -> u8 {
        match cell {
            ' ' => Row::BLANK,
            '#' => Row::HASH,
            '-' => Row::DASH,
            '_' => Row::UNDERSCORE,
            _ => is_queen(cell).map_or(Row::STRAY, |it| if it { Row::FILLED } else { Row::PLAIN }),
        }
    }

    /// Numeric libraries write 0 and 1 as `0.`, `1.000e+00` or `True`.
    fn cell(word: &str) -> Option<char> {
        match word.as_bytes() {
            [digit @ (b'0' | b'1'), b'.' | b'e' | b'E', ..] => {
                (word.parse() == Ok(f64::from(digit - b'0'))).then_some(char::from(*digit))
            }
            b"True" | b"TRUE" | b"true" => Some('1'),
            b"False" | b"FALSE" | b"false" => Some('0'),
            _ => None,
        }
    }

    fn is_in_pairs(text: &str) -> bool {
        words(text).nth(1).is_none() && words(text).any(|word| word.chars().count() > 1)
    }

    fn is_size(_: usize) -> bool {
        true
    }

    fn admits(size: usize, _: &[char]) -> bool {
        size > 1
    }

    fn suits(size: usize, queens: &[char]) -> bool {
        size > 3 && queens.len() == size
    }

    fn classify(&mut self, piece: &Piece, mut emit: impl FnMut(Entry)) {
        let mut text = piece.text.trim_matches(is_padding);
        let is_row = |row: &str| row.chars().nth(1).is_some() && Reader::stray(row).is_none();
        if piece.kind == Kind::List && text.contains("\",") && words(text).take(1).all(is_row) {
            return emit(Entry::whole(Board::from_rows(&words(text).collect::<Vec<_>>())));
        }
        if let Some((before, comment)) = text.rsplit_once('#')
            && before.ends_with([' ', '\t'])
            && !text.starts_with('#')
            && has_word(comment)
        {
            text = before.trim_end();
        }
        if text.is_empty() || text.starts_with("$ ") {
            return emit(Entry::Gap);
        } else if let Some(entry) = dimensions(text).map(Entry::Size).or_else(|| self.numbers(text))
        {
            return emit(entry);
        }
        let row = split::<Self>(text);
        if row.kinds & Row::STRAY == 0 && !row.is_grouped {
            emit(Entry::Row(row));
        } else if text.chars().all(is_ruling) {
            emit(Entry::Rule);
        } else if let Some(boards) = whole_boards(text) {
            boards.into_iter().map(Entry::Whole).for_each(emit);
        } else {
            emit(notation::fen(text).map_or_else(|| prose(text), Entry::whole));
        }
    }
}

fn is_ruling(c: char) -> bool {
    is_padding(c) || "-=_+|:~`#,;\t—–".contains(c) || ('─'..='╿').contains(&c)
}

impl Squares {
    /// A size, or a list of column numbers that cannot be a row of 0 and 1.
    fn numbers(&mut self, text: &str) -> Option<Entry> {
        let mut list: Vec<usize> = Vec::new();
        let (mut in_number, mut binary, mut separators) = (false, true, 0);
        for byte in text.bytes() {
            match byte {
                b'0'..=b'9' => {
                    if !in_number {
                        if separators > 1 {
                            return None;
                        }
                        if list.len() == MAX_SIZE {
                            return Some(Entry::fault(BoardError::Size));
                        }
                        list.push(0);
                    }
                    let last = list.last_mut()?;
                    let digit = usize::from(byte - b'0');
                    *last = last.saturating_mul(10).saturating_add(digit);
                    binary &= digit < 2;
                    separators = 0;
                }
                b' ' | b'"' | b'\'' => {}
                b',' | b';' | b'\t' if list.is_empty() => {}
                b',' | b';' | b'|' | b'\t' => separators += 1,
                _ => return None,
            }
            in_number = byte.is_ascii_digit();
        }
        let size = list.len();
        let (zeros, has_last) = (list.iter().filter(|&&it| it == 0).count(), list.contains(&size));
        match list[..] {
            _ if binary => None,
            // A size can have a whole board of 0 and 1 run on to it.
            [size] => whole_boards(text).is_none().then_some(Entry::Size(size)),
            [rows, columns] if rows == columns && rows > 2 => Some(Entry::Size(rows)),
            _ if list.iter().any(|&it| it > size) || zeros > 0 && has_last => None,
            _ if text.starts_with([',', ';']) => None,
            _ if zeros > 1 => whole_boards(text).is_none().then(|| Entry::fault(ZEROS)),
            _ if self.from_zero && zeros == 0 && !has_last => Some(Entry::fault(MIXED)),
            _ if self.was_open && zeros > 0 => Some(Entry::fault(MIXED)),
            _ => {
                (self.from_zero, self.was_open) = (zeros > 0, zeros == 0 && !has_last);
                list.iter_mut().for_each(|column| *column -= 1 - zeros);
                Some(Entry::whole(Board::from_columns(&list)))
            }
        }
    }
}

/// Boards on one line, each with or without its size: `2 Q. ..`, `Q. ..`, `2Q...`, `2 Q . . .`.
fn whole_boards(text: &str) -> Option<Vec<Board>> {
    let mut rest = words(text).peekable();
    let mut boards = Vec::new();
    while let Some(&first) = rest.peek() {
        let sized = is_number(first)
            && (rest.clone().nth(1)).is_some_and(|row| row.chars().count() == value(first));
        let size = match rest.next_if(|_| sized) {
            Some(size) => value(size),
            None => first.chars().count(),
        };
        let rows: Vec<&str> = rest.by_ref().take(size).collect();
        match Board::from_rows(&rows) {
            Ok(board) if rows.len() == size && (sized || size > 1) => boards.push(board),
            _ => return sized_cells(text).map(|board| vec![board]),
        }
    }
    (!boards.is_empty()).then_some(boards)
}

/// A size and then all the cells, with nothing to mark the ends of the rows.
fn sized_cells(text: &str) -> Option<Board> {
    let lengths = words(text).skip(1).map(|word| word.chars().count());
    if lengths.clone().count() > 1 && lengths.max() > Some(1) {
        return None;
    }
    let all: String = words(text).collect();
    (1..=5).find_map(|digits| {
        let (size, cells) = all.split_at_checked(digits)?;
        let size: usize = size.parse().ok().filter(|&size| size > 1)?;
        // `21000` is a size, not a board 2 wide.
        let is_size = is_number(text) && text.len() <= 10;
        let fits =
            Some(cells.chars().count()) == size.checked_mul(size) && Reader::stray(cells).is_none();
        (fits && !is_size).then(|| super::fold(cells, size).ok())?
    })
}

fn is_foreign_letter(c: char) -> bool {
    c.is_alphabetic() && is_queen(c).is_none()
}

/// Whether some run of letters has two that are not squares.
fn has_word(text: &str) -> bool {
    (text.split(|c: char| !c.is_alphabetic()))
        .any(|run| run.chars().filter(|&c| is_foreign_letter(c)).count() > 1)
}

/// Tells comments, remarks and titles from rows and lists of numbers that have a mistake.
fn prose(text: &str) -> Entry {
    // `N = 12` has words, but `Z0.0` and `l2` have a mistake.
    let squares = text.matches(|symbol| is_queen(symbol).is_some()).count();
    let is_named = text.starts_with(is_foreign_letter) && squares < 3 && !looks_numeric(text);
    let has_words = has_word(text) || is_named;
    let is_comment = has_words || text.matches('#').count() < 2 || text.starts_with("## ");
    if text.starts_with('#') && is_comment {
        return Entry::Gap;
    } else if matches!(text, "YES" | "NO" | "null" | "no solution")
        || text.ends_with("-Queen problem.") && text.contains(" solution(s) for the ")
    {
        return Entry::Remark;
    } else if has_words && !may_be_data(text) {
        return Entry::Title(None);
    }
    let (count, numbers) = (words(text).count(), words(text).filter(|w| is_number(w)).count());
    let cause = match Reader::stray(text) {
        _ if text.parse::<f64>().is_ok() => format!("{}, in digits alone", BoardError::Size),
        Some('2'..='9') if 3 * numbers > 2 * count => bad_list(text, count),
        Some('2'..='9') if count > 1 && text.starts_with(|first: char| first.is_ascii_digit()) => {
            "the squares on this line do not make a board of the size before them".to_owned()
        }
        Some('\u{fffd}') => "this line is not valid UTF-8; save the file as UTF-8".to_owned(),
        Some(stray) if has_words => format!("{}; start a title with `#`", BoardError::Stray(stray)),
        Some(stray) => BoardError::Stray(stray).to_string(),
        None => "the groups of squares on this line make neither a row nor a square board".into(),
    };
    Entry::Fault { cause, row: !has_words }
}

fn bad_list(text: &str, size: usize) -> String {
    let bad = words(text).find(|word| !is_number(word) || value(word) > size);
    let bad = bad.or(words(text)
        .find(|&word| word == "0")
        .filter(|_| words(text).any(|it| value(it) == size)));
    match bad {
        Some(word) => {
            let word: String = word.chars().take(20).flat_map(char::escape_debug).collect();
            format!(
                "`{word}` is not a column: a list of {size} numbers counts them 1 to {size}, or 0 to {}",
                size - 1
            )
        }
        None => "this list of column numbers has an empty cell".to_owned(),
    }
}
