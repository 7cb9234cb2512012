//! A result together with whether the search that gave it was complete.

use std::fmt;

use num_bigint::BigUint;

use super::Score;
use crate::budget::{Stats, Stop};
use crate::error::Error;

/// What a search found, and whether that is the whole answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Outcome<T> {
    pub(crate) found: T,
    pub(crate) scores: Vec<Score>,
    pub(crate) stop: Option<Stop>,
    pub(crate) stats: Stats,
}

impl<T> Outcome<T> {
    /// The answer, or [`Error::Stopped`] if the search did not finish.
    pub fn complete(self) -> Result<T, Error> {
        self.stop.map_or(Ok(self.found), |stop| Err(Error::Stopped(stop)))
    }

    /// Whether the search finished: a count is exact, an optimum proved, and `None` means no solution.
    pub fn is_complete(&self) -> bool {
        self.stop.is_none()
    }

    /// Why the search did not finish, if it did not.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// What was found, finished or not: the best solution yet, or a lower bound on the count.
    pub fn so_far(&self) -> &T {
        &self.found
    }

    /// [`Self::so_far`], by value.
    pub fn into_so_far(self) -> T {
        self.found
    }

    /// No solution has a better objective than this. It is the optimum once that is proved, and `None`
    /// if nothing was optimised, or if there is no solution. Of several goals it is the first one's, and
    /// a decimal is rounded to a whole number that is still a bound.
    pub fn bound(&self) -> Option<i64> {
        self.scores.first()?.rounded().1
    }

    /// For each goal, its exact value and bound, and whether it is proved.
    pub fn scores(&self) -> &[Score] {
        &self.scores
    }

    /// The effort of the search.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Converts what was found, and keeps the rest.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome {
            found: convert(self.found),
            scores: self.scores,
            stop: self.stop,
            stats: self.stats,
        }
    }
}

/// A count of any size, from [`Solver::count_big`](super::Solver::count_big). It prints in decimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BigCount(pub(crate) BigUint);

impl BigCount {
    /// The count, if it is below 2^128.
    pub fn to_u128(&self) -> Option<u128> {
        u128::try_from(&self.0).ok()
    }
}

impl From<u128> for BigCount {
    fn from(count: u128) -> Self {
        Self(count.into())
    }
}

impl fmt::Display for BigCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
