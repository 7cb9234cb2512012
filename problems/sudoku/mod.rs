//! Sudoku, from 4 by 4 to 25 by 25.

mod drawing;
mod grid;
mod model;
mod print;
pub(crate) mod problem;
mod read;
mod role;
