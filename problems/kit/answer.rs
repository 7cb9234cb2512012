//! Solutions as they come back in `--start` and `--answer`.

use ferz::Datum;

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
