//! Boards that name their queens over several lines: chess squares, and CSPLib's parameters.

use ferz::puzzle::InputError;

use super::super::board::{Board, Square};
use super::line::{Entry, Reader, as_size};
use crate::problems::kit::fault::fail;
use crate::problems::kit::grid::MAX_GAP;
use crate::problems::kit::grid::cells::words;
use crate::problems::kit::lexer::{self, Gaps, is_digits};

/// What parts the words of CSPLib's parameters.
const GAPS: Gaps = Gaps::new(&['=', ',']);

const CHESSBOARD: usize = 8;

const PARAMETERS: &str =
    "a board's parameters are `letting n = 8` and `letting init = [[row, column], …]`, from 0";

/// A square as chess names it. Both count from 1, at the bottom left.
pub(super) struct Named {
    file: usize,
    rank: usize,
}

/// Takes the next lines if they name the queens of a board, which may be `given` wide.
pub(super) fn board(
    reader: &mut Reader,
    given: Option<usize>,
) -> Result<Option<Board>, InputError> {
    let item = reader.item(0);
    let line = item.line;
    match item.entry {
        Entry::Title if item.text.starts_with("letting ") => parameters(reader, line).map(Some),
        Entry::Title | Entry::Fault(_) => squares(reader, line, given),
        _ => Ok(None),
    }
}

/// The squares of a line such as `a1 Qc2`.
pub(super) fn named_squares(line: &str) -> Option<Vec<Named>> {
    let square = |word: &str| {
        let (file, rank) = word.split_at(word.find(|symbol: char| symbol.is_ascii_digit())?);
        let (&[file] | &[b'Q', file]) = file.as_bytes() else { return None };
        if !file.is_ascii_alphabetic() || !is_digits(rank) {
            return None;
        }
        let file = usize::from(file.to_ascii_lowercase() - b'a') + 1;
        let rank = rank.parse().unwrap_or(usize::MAX);
        (rank > 0).then_some(Named { file, rank })
    };
    let squares: Vec<Named> = words(lexer::uncommented(line)).map(square).collect::<Option<_>>()?;
    (!squares.is_empty()).then_some(squares)
}

/// The width of the smallest board that has these squares.
fn least_size(squares: &[Named]) -> usize {
    squares.iter().map(|square| square.file.max(square.rank)).max().unwrap_or(0)
}

/// Takes lines such as `a1 c2`, unless they are titles.
fn squares(
    reader: &mut Reader,
    line: usize,
    given: Option<usize>,
) -> Result<Option<Board>, InputError> {
    let (mut squares, mut lines) = (Vec::new(), 0);
    while let Some(more) = named_squares(&reader.item(lines).text) {
        // A line with all of a board's queens is a board by itself.
        let is_whole = more.len() > 3 && more.len() >= given.unwrap_or(least_size(&more));
        if is_whole && lines > 0 {
            break;
        }
        squares.extend(more);
        lines += 1;
        if is_whole {
            break;
        }
        if lines > MAX_GAP {
            fail!(line, "a board is over the limit of {MAX_GAP} lines of squares");
        }
    }
    if lines == 0 {
        return Ok(None);
    }
    let (least, count) = (least_size(&squares), squares.len());
    let next = reader.skip(lines, Entry::is_gap);
    let is_title = match reader.peek(next) {
        Entry::Row(row) if as_size(row).is_none() => next == lines || count == 1,
        Entry::End => false,
        Entry::Whole(_) => count == 1,
        _ => count == 1 && given.is_none_or(|size| size < least),
    };
    let size = match given {
        _ if is_title => return Ok(None),
        Some(size) if least <= size => size,
        Some(size) => fail!(line, "these squares need a board {least} wide, not {size}"),
        None if least > 3 && count == least => least,
        None if least.max(count) == CHESSBOARD => CHESSBOARD,
        None => fail!(
            line,
            "these squares could be on a board {least} wide, or on a wider one; put its size on a \
            line above them"
        ),
    };
    for _ in 0..lines {
        reader.take();
    }
    let square = |named: &Named| Square { row: size - named.rank, column: named.file - 1 };
    let board = Board::new(size, squares.iter().map(square));
    board.map(Some).map_err(|why| InputError::at(line, why))
}

/// Takes `letting n = 8` and `letting init = [[row, column], …]`, in either order.
fn parameters(reader: &mut Reader, line: usize) -> Result<Board, InputError> {
    let number = |word: &str| lexer::whole(word, usize::MAX);
    let (mut size, mut queens) = (None, Vec::new());
    let (mut has_list, mut is_in_list) = (false, false);
    loop {
        let item = reader.take();
        // The index set of a list follows `;`, and a comment follows `$`.
        let code = item.text.split([';', '$']).next().unwrap_or_default();
        let words = GAPS.words(code).filter(|&word| word != "be");
        let is_understood = match Vec::from_iter(words.take(4))[..] {
            ["letting", "n", value] if size.is_none() => {
                size = number(value);
                size.is_some()
            }
            ["letting", "init"] if !has_list => {
                (has_list, is_in_list) = (true, true);
                true
            }
            [row, column] if is_in_list => match (number(row), number(column)) {
                (Some(row), Some(column)) => {
                    queens.push(Square { row, column });
                    true
                }
                _ => false,
            },
            [] => {
                is_in_list &= !matches!(item.entry, Entry::Remark);
                !matches!(item.entry, Entry::End)
            }
            _ => false,
        };
        if !is_understood {
            return Err(reader.cut_short(line.max(item.line), PARAMETERS.into()));
        }
        if let Some(size) = size
            && has_list
            && !is_in_list
        {
            return Board::new(size, queens).map_err(|why| InputError::at(line, why));
        }
    }
}
