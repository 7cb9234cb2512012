//! Ready-made problems, each written on the public API alone.

#[cfg(feature = "cli")]
pub(crate) mod answer;
#[cfg(feature = "cli")]
mod arguments;
#[cfg(feature = "cli")]
mod coloring;
#[cfg(feature = "cli")]
mod cryptarithm;
#[cfg(feature = "cli")]
mod fields;
#[cfg(feature = "cli")]
mod golomb;
#[cfg(feature = "cli")]
mod grid;
#[cfg(feature = "cli")]
pub(crate) mod input;
#[cfg(feature = "cli")]
mod job_shop;
#[cfg(feature = "cli")]
mod magic_square;
#[cfg(feature = "cli")]
mod nonogram;
#[cfg(feature = "cli")]
pub(crate) mod picture;
#[cfg(feature = "cli")]
mod pieces;
#[cfg(feature = "cli")]
pub(crate) mod problem;
pub mod queens;
#[cfg(feature = "cli")]
mod sudoku;

/// The problems that the command line knows.
#[cfg(feature = "cli")]
pub(crate) const ALL: &[&problem::Problem] = &[
    &queens::problem::PROBLEM,
    &sudoku::problem::PROBLEM,
    &nonogram::PROBLEM,
    &coloring::PROBLEM,
    &cryptarithm::PROBLEM,
    &magic_square::PROBLEM,
    &golomb::PROBLEM,
    &job_shop::PROBLEM,
];
