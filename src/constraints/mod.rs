//! The constraints, one file or folder each: meaning, propagator, tests.

mod all_different;
mod at_least;
mod clause;
#[cfg(test)]
pub(crate) mod harness;
mod linear;
mod predicate;
mod regular;
mod scheduling;
mod table;

pub use all_different::{AllDifferent, all_different};
pub use at_least::at_least;
pub use clause::clause;
pub use linear::{Operand, Relation, Sum};
pub use predicate::predicate;
pub use regular::regular;
pub use scheduling::{cumulative, disjunctive};
pub use table::table;

use crate::engine::IntVar;

/// Gathers variables that were passed by value or by reference.
fn collect(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Vec<IntVar> {
    vars.into_iter().map(Into::into).collect()
}
