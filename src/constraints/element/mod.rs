//! An array read at a variable position, at domain strength.

mod constants;
mod variables;

pub use constants::lookup;
pub use variables::element;

/// The entry at `index`, if there is one.
fn entry(array: &[i64], index: i64) -> Option<i64> {
    array.get(usize::try_from(index).ok()?).copied()
}
