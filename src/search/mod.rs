//! Backtracking over the general kernel: heuristics, restarts, optimisation and splitting.

mod backtrack;
mod brancher;
mod leader;
mod learning;
mod objective;
mod path;
#[cfg(test)]
pub(crate) mod planter;
mod projection;
mod runs;
mod sharing;
mod split;
#[cfg(test)]
mod tests;
mod vsids;

pub(crate) use backtrack::{Search, Strategy};
#[cfg(feature = "cli")]
pub(crate) use brancher::outwards_from_zero;
pub(crate) use learning::Payoff;
pub(crate) use sharing::Nogood;
pub(crate) use split::{Cut, Splitter, log_size};
