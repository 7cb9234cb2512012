//! Comparing settings on the same models.
//!
//! A [`benchmark`] makes the runs, checks their answers against each other, and is the only record
//! of them. [`ranking`] adds them up. [`Comparison`] is its public face, and `ferz bench` the other.

mod benchmark;
mod comparison;
pub(crate) mod ranking;
pub(crate) mod runs;
pub(crate) mod table;

#[cfg(feature = "cli")]
pub(crate) use self::benchmark::Benchmark;
pub use self::comparison::Comparison;
