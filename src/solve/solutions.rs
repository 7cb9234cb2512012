//! The lazy iterator over solutions.

use std::fmt;
use std::iter::FusedIterator;

use super::goals::Goals;
use super::plan::Question;
use super::stream::Stream;
use super::{Score, Solver};
use crate::budget::{Stats, Stop};
use crate::error::Error;
use crate::model::Solution;

/// The solutions of a model, found as they are asked for.
///
/// It ends both when there are no more and when a limit stops it: ask [`Self::stop`] which.
#[must_use]
pub struct Solutions<'a>(pub(super) Source<'a>);

#[expect(clippy::large_enum_variant, reason = "there is one for a whole search")]
pub(super) enum Source<'a> {
    Stream(Stream<'a>),
    Goals(Goals<'a>),
}

impl<'a> Solutions<'a> {
    pub(super) fn new(solver: &Solver<'a>, question: Question) -> Result<Self, Error> {
        Ok(Self(match question == Question::Solve && solver.model.goals.len() > 1 {
            true => Source::Goals(Goals::new(solver)?),
            false => Source::Stream(Stream::new(solver, question)?),
        }))
    }

    /// Why the search was stopped, if it was. If the iterator ended and this is `None`, then every
    /// solution was given, or the last one is optimal.
    pub fn stop(&self) -> Option<Stop> {
        match &self.0 {
            Source::Stream(stream) => stream.stop(),
            Source::Goals(goals) => goals.stop(),
        }
    }

    /// The effort so far.
    pub fn stats(&self) -> Stats {
        match &self.0 {
            Source::Stream(stream) => stream.stats(),
            Source::Goals(goals) => goals.stats(),
        }
    }

    /// As [`Outcome::bound`](super::Outcome::bound), so far.
    pub fn bound(&self) -> Option<i64> {
        self.scores().first()?.rounded().1
    }

    /// As [`Outcome::scores`](super::Outcome::scores), so far.
    pub fn scores(&self) -> Vec<Score> {
        match &self.0 {
            Source::Stream(stream) => Vec::from_iter(stream.score()),
            Source::Goals(goals) => goals.scores(),
        }
    }
}

impl Iterator for Solutions<'_> {
    type Item = Solution;

    #[inline]
    fn next(&mut self) -> Option<Solution> {
        match &mut self.0 {
            Source::Stream(stream) => stream.next(),
            Source::Goals(goals) => goals.next(),
        }
    }
}

impl FusedIterator for Solutions<'_> {}

impl fmt::Debug for Solutions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions")
            .field("stop", &self.stop())
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
