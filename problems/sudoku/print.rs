//! A grid as text, as one line, and as JSON.

use ferz::Datum;

use super::grid::{Grid, Symbols};
use super::role::Role;

/// Rows with bars and rules between the boxes, so that their shape reads back.
/// With `roles` they are in colour, but for the clues, which keep the terminal's own.
pub(super) fn text(grid: &Grid, cells: &[u8], roles: Option<&[Role]>, out: &mut Vec<u8>) {
    let width =
        if grid.symbols == Symbols::Numbers { grid.symbol(grid.size as u8).len() } else { 1 };
    let dashes = "-".repeat(grid.box_width() * (width + 1) - 1);
    let rule = vec![dashes; grid.box_height].join("-+-") + "\n";
    for (index, &value) in cells.iter().enumerate() {
        let (row, column) = (index / grid.size, index % grid.size);
        out.extend_from_slice(match column {
            0 if row > 0 && row.is_multiple_of(grid.box_height) => rule.as_bytes(),
            0 => b"",
            _ if column.is_multiple_of(grid.box_width()) => b" | ",
            _ => b" ",
        });
        let padded = || format!("{:>width$}", grid.symbol(value));
        match roles.map(|roles| roles[index]).filter(|&role| role != Role::Clue).map(Role::colors) {
            Some((ink, tint)) => out.extend(ink.paint(padded(), tint).bytes()),
            None if width == 1 => out.push(grid.character(value)),
            None => out.extend(padded().bytes()),
        }
        if column + 1 == grid.size {
            out.push(b'\n');
        }
    }
}

pub(super) fn line(grid: &Grid, cells: &[u8], out: &mut Vec<u8>) {
    out.extend(cells.iter().map(|&value| grid.character(value)));
    out.push(b'\n');
}

/// Rows of numbers, and of blanks.
pub(super) fn rows(grid: &Grid) -> Datum {
    let number = |&value: &u8| match value {
        0 => Datum::Absent,
        _ => Datum::Integer(grid.number(value).into()),
    };
    let rows =
        grid.cells.chunks(grid.size).map(|row| Datum::List(row.iter().map(number).collect()));
    Datum::List(rows.collect())
}

/// Rows of numbers. A blank is 0, or `null` where 0 is a value.
pub(super) fn json(grid: &Grid, cells: &[u8], out: &mut Vec<u8>) -> serde_json::Result<()> {
    let number = |&value: &u8| (value > 0 || !grid.is_from_zero).then(|| grid.number(value));
    let numbers: Vec<Option<u8>> = cells.iter().map(number).collect();
    serde_json::to_writer(out, &numbers.chunks(grid.size).collect::<Vec<_>>())
}
