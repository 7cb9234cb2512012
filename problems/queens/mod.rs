//! N-queens.

mod board;
#[cfg(feature = "cli")]
#[allow(dead_code)]
mod read;

pub use board::{Board, BoardError, MAX_SIZE, Square};
