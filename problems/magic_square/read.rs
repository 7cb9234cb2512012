//! Squares from text. A size alone is an empty square, and a longer line is the first of as many rows
//! as it has cells.

use std::iter::{self, Peekable};

use ferz::puzzle::{InputError, Lines, legible};

use super::MAX_SIZE;
use crate::problems::kit::arguments;
use crate::problems::kit::fault::fail;
use crate::problems::kit::lexer;
use crate::problems::kit::pieces::{Kind, PAIRS, Piece, Pieces};

/// The most bytes in a line, a list or an object.
const MAX_LINE: usize = 16 << 20;

const BLANKS: [&str; 6] = ["", ".", "_", "?", "-", "*"];
const EDIT: &str = "delete what is not part of the square, or else write `.` in its first cell";

/// A square's first line, and its cells in reading order, with 0 for a blank.
type Square = (usize, Vec<i64>);

pub(super) fn squares(lines: Lines) -> impl Iterator<Item = Result<Square, InputError>> {
    let mut pieces = Pieces::new(lines, &["puzzle", "givens"], MAX_LINE);
    let pieces = iter::from_fn(move || pieces.next().transpose());
    let mut pieces = pieces.filter(|piece| !piece.as_ref().is_ok_and(is_note)).peekable();
    iter::from_fn(move || square(&mut pieces).transpose())
}

/// Whether a piece is a comment, or what a program writes around a square.
fn is_note(piece: &Piece) -> bool {
    let text = piece.text.trim_start();
    matches!(piece.kind, Kind::Name | Kind::Close)
        || ["#", "sep=", "```"].iter().any(|mark| text.starts_with(mark))
}

fn square(
    pieces: &mut Peekable<impl Iterator<Item = Result<Piece, InputError>>>,
) -> Result<Option<Square>, InputError> {
    let first = loop {
        match pieces.next().transpose()? {
            Some(piece) if fields(&piece.text).is_empty() => {}
            Some(piece) => break piece,
            None => return Ok(None),
        }
    };
    let (start, row) = (first.line, fields(&first.text));
    if let Some(size) = size_field(&first.text, &row) {
        let size = arguments::size(size, MAX_SIZE).map_err(|why| InputError::at(start, why))?;
        if size > 1 && matches!(pieces.peek(), Some(Ok(next)) if fields(&next.text).len() == size) {
            fail!(
                start,
                "the size on this line is an empty square, or that of the square under it; put a \
                blank line under it, or delete it"
            );
        }
        return Ok(Some((start, vec![0; size * size])));
    }
    let size = row.len();
    if let Kind::List { is_pair: true, .. } = first.kind {
        fail!(start, "{PAIRS}");
    }
    if size > MAX_SIZE {
        fail!(start, "a square is at most {MAX_SIZE} wide, not {size}");
    }
    if are_labels(&row) {
        fail!(start, "this line labels the columns, or is a row; {EDIT}");
    }
    let mut cells = match values(&row) {
        Ok(cells) => cells,
        Err(why) => fail!(start, "the size must be one whole number; or if this is a row, {why}"),
    };
    // Whether the first row and column hold nothing, not even a blank's symbol.
    let mut has_margin = row.iter().all(|field| field.is_empty());
    for height in 1..size {
        let next = pieces.next().transpose()?.filter(|next| !fields(&next.text).is_empty());
        let Some(Piece { line, text, .. }) = next else {
            fail!(
                start,
                "this square is {size} wide, but ends after row {height}; a size stands alone on \
                its line, and a separator at the end of a row adds a blank"
            );
        };
        let row = fields(&text);
        if row.len() != size {
            fail!(line, "this row has {} cells, but the square is {size} wide", row.len());
        }
        has_margin &= row[0].is_empty();
        cells.extend(values(&row).map_err(|why| InputError::at(line, why))?);
    }
    let greatest = cells.iter().max().map_or(0, |&value| value as usize);
    if has_margin && (1..=(size - 1).pow(2)).contains(&greatest) {
        fail!(start, "the first row and column are a margin, or blanks; {EDIT}");
    }
    Ok(Some((start, cells)))
}

/// Between two commas, semicolons or tabs, nothing is a blank.
fn fields(line: &str) -> Vec<&str> {
    let record = |line| lexer::record(line, lexer::separator(line, &[';', ',', '\t']));
    let fields = record(lexer::uncommented(line));
    // A spreadsheet may hold a whole row in one cell.
    if let [cell] = fields[..] { record(cell) } else { fields }
}

/// The field of a `line` that is meant as a size. One tab beside a size is only space.
fn size_field<'a>(line: &str, fields: &[&'a str]) -> Option<&'a str> {
    match *fields {
        ["." | "_" | "null"] => None,
        [size] => Some(size),
        ["", size] | [size, ""] if !size.is_empty() && !line.contains([',', ';']) => Some(size),
        _ => None,
    }
}

/// Whether a row counts up as a data frame's heading does. No magic square has such a row.
fn are_labels(row: &[&str]) -> bool {
    let [corner, labels @ ..] = row else { return false };
    let count_from = |first: usize| {
        labels
            .iter()
            .zip(first..)
            .all(|(label, place)| lexer::whole(label, MAX_SIZE) == Some(place))
    };
    labels.len() > 1
        && (matches!(*corner, "" | "0") && count_from(1) || corner.is_empty() && count_from(0))
}

fn values(row: &[&str]) -> Result<Vec<i64>, String> {
    let area = row.len().pow(2) as i64;
    let value = |field: &&str| match lexer::whole(field, area) {
        Some(value) => Ok(value),
        None if BLANKS.contains(field) || lexer::is_missing(field) => Ok(0),
        None => Err(format!(
            "a cell is a number from 1 to {area}, or `.` for a blank, not `{}`",
            legible(field)
        )),
    };
    row.iter().map(value).collect()
}
