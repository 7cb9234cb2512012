//! Squares from text: a size alone is an empty square, and a longer line is the first of as many rows as it has cells.

use std::iter::{self, Peekable};

use super::MAX_SIZE;
use crate::problems::kit::arguments;
use crate::problems::kit::fields::whole;
use crate::problems::kit::input::{InputError, Lines};
use crate::problems::kit::picture::legible;
use crate::problems::kit::pieces::{Kind, Piece, Pieces};

const BLANKS: [&str; 9] = ["", ".", "_", "?", "-", "*", "null", "nan", "NaN"];
const EDIT: &str = "delete what is not part of the square, or else write `.` in its first cell";
const SIZE: &str = "the size on this line is an empty square, or that of the square under it; \
    put a blank line under it, or delete it";

/// Each square's first line, and its cells in reading order, with 0 for a blank.
pub(super) fn squares(lines: Lines) -> impl Iterator<Item = Result<(usize, Vec<i64>), InputError>> {
    let mut pieces = Pieces::new(lines, &["puzzle", "givens"], 16 << 20);
    let mut pieces = iter::from_fn(move || pieces.next().transpose()).peekable();
    iter::from_fn(move || square(&mut pieces).transpose())
}

fn square(
    pieces: &mut Peekable<impl Iterator<Item = Result<Piece, InputError>>>,
) -> Result<Option<(usize, Vec<i64>)>, InputError> {
    let (mut cells, mut first) = (Vec::new(), None);
    // Whether the first row and column have held nothing so far, not even a blank's symbol.
    let mut has_margin = true;
    while let Some(line) = pieces.next().transpose()? {
        let is_note = ["sep=", "```"].iter().any(|mark| line.text.starts_with(mark));
        if is_note || matches!(line.kind, Kind::Name | Kind::Close) {
            continue;
        }
        let fault = |why| InputError::at(line.number, why);
        let row = fields(&line.text, first.is_some());
        match (&row[..], first) {
            ([], None) => continue,
            ([], _) if line.text.contains('#') => continue,
            ([], _) => break,
            ([size], None) if !matches!(*size, "." | "_" | "null") => {
                let size = arguments::size(size, MAX_SIZE).map_err(fault)?;
                if let Some(Ok(next)) = pieces.peek()
                    && size > 1
                    && fields(&next.text, false).len() == size
                {
                    return Err(fault(SIZE.into()));
                }
                return Ok(Some((line.number, vec![0; size * size])));
            }
            _ => {}
        }
        let (start, size) = *first.get_or_insert((line.number, row.len()));
        if size > MAX_SIZE {
            return Err(fault(format!("a square is at most {MAX_SIZE} wide, not {size}")));
        } else if row.len() != size {
            return Err(fault(format!(
                "this row has {} cells, but the square is {size} wide",
                row.len()
            )));
        } else if start == line.number && are_labels(&row) {
            return Err(fault(format!("this line labels the columns, or is a row; {EDIT}")));
        }
        let edge = if start == line.number { &row[..] } else { &row[..1] };
        has_margin &= edge.iter().all(|field| field.is_empty());
        // The first row may have been meant as a size.
        let fault = |why| match start == line.number {
            true => fault(format!("the size must be one whole number; or if this is a row, {why}")),
            false => fault(why),
        };
        for field in row {
            cells.push(value(field, size * size).map_err(fault)?);
        }
        if cells.len() == size * size {
            let most = cells.iter().max().map_or(0, |&it| it as usize);
            if has_margin && (1..=(size - 1).pow(2)).contains(&most) {
                let why = format!("the first row and column are a margin, or blanks; {EDIT}");
                return Err(InputError::at(start, why));
            }
            return Ok(Some((start, cells)));
        }
    }
    let Some((start, size)) = first else { return Ok(None) };
    let rows = cells.len() / size;
    let why = format!(
        "this square is {size} wide, but ends after row {rows}; a size stands alone on its line, \
         and a separator at the end of a row adds a blank"
    );
    Err(InputError::at(start, why))
}

/// Whether a row counts up as a data frame's heading does. No magic square has such a row.
fn are_labels(row: &[&str]) -> bool {
    let count_from =
        |first: u64| row[1..].iter().zip(first..).all(|(it, at)| whole(it) == Some(at));
    row.len() > 2
        && matches!(row[0], "" | "0")
        && (count_from(1) || row[0].is_empty() && count_from(0))
}

/// Between two commas, semicolons or tabs, nothing is a blank. One tab beside a size is only space.
fn fields(line: &str, is_row: bool) -> Vec<&str> {
    let line = line.split('#').next().unwrap_or_default();
    let words: Vec<_> = line.split_whitespace().collect();
    let has_tabs = line.matches('\t').count() > usize::from(!is_row && words.len() < 2);
    match [',', ';'].into_iter().find(|&it| line.contains(it)).or(has_tabs.then_some('\t')) {
        Some(separator) => {
            line.split(separator).map(|field| field.trim().trim_matches('"')).collect()
        }
        None => words,
    }
}

fn value(field: &str, area: usize) -> Result<i64, String> {
    let value = whole(field).filter(|&value| value <= area as u64).map(|value| value as i64);
    value.or(BLANKS.contains(&field).then_some(0)).ok_or_else(|| {
        format!("a cell is a number from 1 to {area}, or `.` for a blank, not `{}`", legible(field))
    })
}
