//! A result together with whether the search that gave it was complete.

use crate::budget::{Stats, Stop};
use crate::error::Error;

/// What a search found, and whether that is the whole answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Outcome<T> {
    pub(super) found: T,
    pub(super) stop: Option<Stop>,
    pub(super) stats: Stats,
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

    /// The effort of the search.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Converts what was found, and keeps the rest.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome { found: convert(self.found), stop: self.stop, stats: self.stats }
    }
}
