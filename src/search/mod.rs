//! Backtracking over the general kernel: heuristics, restarts, optimisation and splitting.

mod backtrack;
mod brancher;
mod restarts;
mod split;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod trace;

pub(crate) use backtrack::{Search, Strategy};
pub use restarts::Restarts;
pub(crate) use split::{Cut, Splitter, log_size};
