//! Ready-made problems, each a folder written on the public API alone. `kit` holds what they share.

#[cfg(feature = "cli")]
mod coloring;
#[cfg(feature = "cli")]
mod cryptarithm;
#[cfg(feature = "cli")]
mod golomb;
#[cfg(feature = "cli")]
mod job_shop;
#[cfg(feature = "cli")]
mod kit;
#[cfg(feature = "cli")]
mod magic_square;
#[cfg(feature = "cli")]
mod nonogram;
pub mod queens;
#[cfg(feature = "cli")]
mod sudoku;

/// The problems that the `ferz` command has.
#[cfg(feature = "cli")]
pub const ALL: &[&ferz::puzzle::Problem] = &[
    &queens::problem::PROBLEM,
    &sudoku::problem::PROBLEM,
    &nonogram::PROBLEM,
    &coloring::PROBLEM,
    &cryptarithm::PROBLEM,
    &magic_square::PROBLEM,
    &golomb::PROBLEM,
    &job_shop::PROBLEM,
];
