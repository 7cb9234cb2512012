//! Boards as text, as JSON and as lists of columns. All of it reads back.

use std::iter;

use ferz::puzzle::Format;

use super::{Board, Square};

/// The widest board that `text` draws square by square, where columns would do.
const MAX_DRAWN: usize = 64;

/// The widest board that any format spells out square by square.
const MAX_SPELLED: usize = 10_000;

pub(super) fn is_drawn(size: usize) -> bool {
    size <= MAX_DRAWN
}

/// Refuses a format in which one board would run to gigabytes.
pub(super) fn check_width(size: usize, format: Format) -> Result<(), String> {
    match format {
        Format::Json | Format::Jsonl | Format::Svg if size > MAX_SPELLED => Err(format!(
            "{} shows the whole board, so it takes boards up to {MAX_SPELLED} wide, not {size}; \
             use `--format text`",
            format.name()
        )),
        _ => Ok(()),
    }
}

/// A board with a queen in each row, as text.
pub(super) fn solution(size: usize, columns: impl Iterator<Item = usize>, out: &mut Vec<u8>) {
    if is_drawn(size) {
        grid(size, columns.enumerate().map(|(row, column)| Square { row, column }), b".Q", out);
    } else {
        column_numbers(columns, out);
    }
}

/// Any board. Only one with a queen in each row can be given as columns.
pub(super) fn text(board: &Board, out: &mut Vec<u8>) {
    let (size, queens) = (board.size(), board.queens());
    if !is_drawn(size) && queens.iter().map(|queen| queen.row).eq(0..size) {
        column_numbers(queens.iter().map(|queen| queen.column), out);
    } else if size <= MAX_SPELLED {
        grid(size, queens.iter().copied(), b".Q", out);
    }
}

/// `marks` are the characters of an empty square and of a queen.
pub(super) fn grid(
    size: usize,
    queens: impl Iterator<Item = Square>,
    marks: &[u8; 2],
    out: &mut Vec<u8>,
) {
    let [empty, queen] = *marks;
    let (start, stride) = (out.len(), size + 1);
    out.resize(start + size * stride, empty);
    let rows = &mut out[start..];
    for row in rows.chunks_exact_mut(stride) {
        row[size] = b'\n';
    }
    for Square { row, column } in queens {
        rows[row * stride + column] = queen;
    }
}

/// Written in place, as a listing has millions of rows and none needs escaping.
pub(super) fn json_rows(size: usize, columns: impl Iterator<Item = usize>, out: &mut Vec<u8>) {
    let (start, stride) = (out.len(), size + 3);
    out.extend(iter::repeat_n(b'.', size * stride));
    for (row, column) in out[start..].chunks_exact_mut(stride).zip(columns) {
        row[0] = b',';
        row[1] = b'"';
        row[2 + column] = b'Q';
        row[2 + size] = b'"';
    }
    out[start] = b'[';
    out.push(b']');
}

/// One line of columns from 1. Numbers below 100 take no branch on their length, which would be
/// mispredicted half the time.
pub(super) fn column_numbers(columns: impl Iterator<Item = usize>, out: &mut Vec<u8>) {
    for number in columns.map(|column| column + 1) {
        if number < 100 {
            let is_short = usize::from(number < 10);
            let digits = [b'0' + number as u8 / 10, b'0' + number as u8 % 10, b' ', 0];
            let end = out.len() + 3 - is_short;
            out.extend_from_slice(&(u32::from_le_bytes(digits) >> (8 * is_short)).to_le_bytes());
            out.truncate(end);
        } else {
            out.extend_from_slice(number.to_string().as_bytes());
            out.push(b' ');
        }
    }
    out.pop();
    out.push(b'\n');
}
