//! Puzzles modelled on the public API, with their readers and printers.

#[cfg(feature = "cli")]
#[allow(dead_code)]
pub(crate) mod input;
pub mod queens;
