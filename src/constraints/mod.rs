//! The constraints, one file or folder each: meaning, propagator, tests.

mod all_different;
mod arithmetic;
mod at_least;
mod circuit;
mod clause;
mod element;
mod extremum;
mod global_cardinality;
#[cfg(test)]
pub(crate) mod harness;
mod inverse;
mod lex;
mod linear;
#[cfg(feature = "cli")]
mod member;
mod order;
mod predicate;
mod ranks;
mod regular;
mod scc;
mod scheduling;
mod table;
mod xor;

pub use all_different::{AllDifferent, all_different};
pub use arithmetic::{div, modulo, pow, times};
pub use at_least::at_least;
pub use circuit::circuit;
pub use clause::clause;
pub use element::{element, lookup};
pub use extremum::{abs, maximum, minimum};
pub use global_cardinality::global_cardinality;
pub use inverse::inverse;
pub use lex::{lex_less, lex_less_eq};
pub use linear::{Operand, Relation, Sum};
pub use predicate::predicate;
pub use regular::regular;
pub use scheduling::{
    alternative, cumulative, disjunctive, optional_cumulative, optional_disjunctive, span,
};
pub use table::table;
pub use xor::xor;
#[cfg(feature = "cli")]
pub(crate) use {linear::supported_sum, member::member};

use crate::engine::IntVar;

/// Gathers variables that were passed by value or by reference.
fn collect(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Vec<IntVar> {
    vars.into_iter().map(Into::into).collect()
}
