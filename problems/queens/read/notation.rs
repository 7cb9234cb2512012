//! Boards that name their queens: chess squares, FEN, and CSPLib's parameters.

use super::super::board::{Board, Square};
use super::{Entry, Reader};
use crate::problems::kit::grid::row::{is_number, value, words};
use crate::problems::kit::grid::{MAX_GAP, fail};
use crate::problems::kit::input::InputError;

/// The board of a position such as `1Q2/3Q/Q3/2Q1 w - - 0 1`, if the line is one.
pub(super) fn fen(text: &str) -> Option<Result<Board, String>> {
    let mut words = text.split([' ', '\t', '"', ',']).filter(|word| !word.is_empty());
    let position = words.find(|word| !word.trim_end_matches(':').eq_ignore_ascii_case("fen"))?;
    let size = position.split('/').count();
    let is_fen = |c: char| c.is_ascii_digit() || "/KQRBNP".contains(c.to_ascii_uppercase());
    (size > 3 && position.chars().all(is_fen)).then(|| {
        let mut queens = Vec::new();
        for (row, rank) in position.split('/').enumerate() {
            let mut column: usize = 0;
            for run in rank.split_inclusive(char::is_alphabetic) {
                let (empty, piece) = run.split_at(run.trim_end_matches(char::is_alphabetic).len());
                column = column.saturating_add(if empty.is_empty() { 0 } else { value(empty) });
                match piece {
                    "Q" | "q" => queens.push(Square { row, column }),
                    "" => {}
                    _ => return Err(format!("this FEN has a `{piece}`, but only queens are read")),
                }
                column = column.saturating_add(piece.len());
            }
            if column != size {
                return Err(format!("this FEN has {size} ranks, but `{rank}` is {column} wide"));
            }
        }
        Board::new(size, queens).map_err(|why| why.to_string())
    })
}

/// The file and rank, from 1, of each square on a line such as `a1 Qc2`.
fn named(text: &str) -> Option<Vec<[usize; 2]>> {
    let square = |word: &str| {
        let (file, rank) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
        let (&[file] | &[b'Q', file]) = file.as_bytes() else { return None };
        (file.is_ascii_alphabetic() && is_number(rank) && value(rank) > 0)
            .then(|| [usize::from(file & 31), value(rank)])
    };
    let names = words(text.split('#').next()?).map(square);
    names.collect::<Option<Vec<_>>>().filter(|squares| !squares.is_empty())
}

fn extent(squares: &[[usize; 2]]) -> usize {
    squares.iter().flatten().copied().max().unwrap_or(0)
}

/// Takes the next lines if they name the queens of a board, which may be `given` wide.
pub(super) fn board(
    reader: &mut Reader,
    given: Option<usize>,
) -> Result<Option<Board>, InputError> {
    let item = reader.item(0);
    let line = item.line;
    let found = match item.entry {
        Entry::Title(_) if item.text.starts_with("letting ") => Some(parameters(reader, line)?),
        Entry::Title(_) | Entry::Fault { .. } => squares(reader, line, given)?,
        _ => None,
    };
    let board = found.map(|(size, queens)| Board::new(size, queens));
    board.transpose().map_err(|why| InputError::at(line, why))
}

/// The size of a board, and its queens.
type Named = (usize, Vec<Square>);

/// Lines such as `a1 c2`, unless they are titles.
fn squares(
    reader: &mut Reader,
    line: usize,
    given: Option<usize>,
) -> Result<Option<Named>, InputError> {
    let (mut squares, mut lines, mut is_whole) = (Vec::new(), 0, false);
    while !is_whole && let Some(more) = named(&reader.item(lines).text) {
        // A line with all of a board's queens is that board.
        is_whole = more.len() > 3 && more.len() >= given.unwrap_or(extent(&more));
        if !is_whole || lines == 0 {
            squares.extend(more);
            lines += 1;
        }
        if lines > MAX_GAP {
            fail!(line, "a board is over the limit of {MAX_GAP} lines of squares");
        }
    }
    let (least, count) = (extent(&squares), squares.len());
    let is_full = least > 3 && count == least;
    let next = if lines == 0 { return Ok(None) } else { reader.skip(lines, Entry::is_gap) };
    let is_title = match reader.peek(next) {
        Entry::Row(row) if super::number(row).is_none() => next == lines || count == 1,
        Entry::End => false,
        Entry::Whole(_) => count == 1,
        _ => count == 1 && given.is_none_or(|size| size < least),
    };
    let size = match given.or(is_full.then_some(least)).or((least.max(count) == 8).then_some(8)) {
        _ if is_title => return Ok(None),
        Some(size) if least <= size => size,
        Some(size) => fail!(line, "these squares need a board {least} wide, not {size}"),
        None => fail!(
            line,
            "these squares could be on a board {least} wide, or on a wider one; \
            put its size on a line above them"
        ),
    };
    (0..lines).for_each(|_| drop(reader.take()));
    let queens = squares.iter().map(|&[file, rank]| Square { row: size - rank, column: file - 1 });
    Ok(Some((size, queens.collect())))
}

/// `letting n = 8` and `letting init = [[row, column], …]`, in either order.
fn parameters(reader: &mut Reader, line: usize) -> Result<Named, InputError> {
    let (mut size, mut queens, mut is_open) = (None, None, false);
    loop {
        let item = reader.take();
        let text = item.text.split([';', '$']).next().unwrap_or_default();
        let words = text.split([' ', '\t', '=', ',']).filter(|word| !["", "be"].contains(word));
        match (&words.take(4).collect::<Vec<_>>()[..], &mut queens) {
            (["letting", "n", n], _) if size.is_none() && is_number(n) => size = Some(value(n)),
            (["letting", "init"], None) => (queens, is_open) = (Some(Vec::new()), true),
            ([row, column], Some(queens)) if is_open && is_number(row) && is_number(column) => {
                queens.push(Square { row: value(row), column: value(column) });
            }
            ([], _) if item.line > 0 => is_open &= !matches!(item.entry, Entry::Remark),
            _ => return Err(reader.cut_short(line.max(item.line), PARAMETERS.into())),
        }
        if let Some(size) = size.filter(|_| !is_open)
            && let Some(queens) = queens.take()
        {
            return Ok((size, queens));
        }
    }
}

const PARAMETERS: &str =
    "a board's parameters are `letting n = 8` and `letting init = [[row, column], …]`, from 0";
