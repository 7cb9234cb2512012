//! Backtracking over the general kernel: heuristics, restarts and optimisation.

mod backtrack;
mod brancher;
mod guide;
mod learner;
mod learning;
mod objective;
mod odds;
mod path;
#[cfg(test)]
pub(crate) mod planter;
mod projection;
mod relaxing;
mod runs;
mod sharing;
mod strategy;
mod teaching;
#[cfg(test)]
mod tests;
mod vsids;

pub(crate) use backtrack::Search;
#[cfg(feature = "cli")]
pub(crate) use brancher::outwards_from_zero;
pub(crate) use learner::Nogood;
pub(crate) use odds::{Payoff, Trees, odds};
pub(crate) use strategy::Strategy;
