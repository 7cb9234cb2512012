//! Backtracking over the general kernel: heuristics, restarts, optimisation and splitting.

mod backtrack;
mod brancher;
mod restarts;
mod split;

pub(crate) use backtrack::{Search, Strategy};
pub use restarts::Restarts;
pub(crate) use split::{Cut, Splitter};
