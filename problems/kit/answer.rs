//! Solutions as the puzzles print them, and as they come back in `--start` and `--answer`.

use ferz::Datum;
use ferz::puzzle::write_line;

/// Appends numbers as one line of text.
pub(crate) fn write_row(values: &[i64], out: &mut Vec<u8>) {
    write_line(out, values.iter().map(i64::to_string).collect::<Vec<_>>().join(" "));
}

/// The items of a list of plain values, or those of the last such list in a listing.
pub(crate) fn last_list(answer: &Datum) -> &[Datum] {
    match answer {
        Datum::List(items) => match (items.first(), items.last()) {
            (Some(Datum::List(first)), Some(last)) if !first.is_empty() => last_list(last),
            _ => items,
        },
        _ => &[],
    }
}
