//! An array read at a variable position, at domain strength.

mod constants;
mod variables;

pub(crate) use constants::Lookup;
pub use constants::lookup;
pub(crate) use variables::Element;
pub use variables::element;

use super::{Relation, all_of};
use crate::engine::IntVar;

/// The entry at `index`, if there is one.
fn entry<T: Copy>(array: &[T], index: i64) -> Option<T> {
    array.get(usize::try_from(index).ok()?).copied()
}

/// That `index` is the position of one of some relations, and that this one holds.
fn selects(index: IntVar, cases: impl ExactSizeIterator<Item = Relation>) -> Relation {
    let is_within = index.ge(0) & index.lt(cases.len() as i64);
    is_within & all_of(cases.zip(0..).map(|(case, at)| case.only_if(index.eq(at))))
}
