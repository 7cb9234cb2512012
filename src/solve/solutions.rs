//! The lazy iterator over solutions.

use std::fmt;
use std::iter::FusedIterator;
use std::time::Instant;

use super::Solver;
use super::listing::{self, Listing};
use super::optimiser::Optimiser;
use super::plan::{Question, Run};
use super::symmetry::Group;
use crate::budget::{Budget, Kernel, Stats, Stop};
use crate::error::Error;
use crate::model::{Model, Solution};
use crate::packed::Packed;
use crate::search::Search;

/// The solutions of a model, found as they are asked for.
///
/// It ends both when there are no more and when a limit stops it: ask [`Self::stop`] which.
#[must_use]
pub struct Solutions<'a> {
    model: &'a Model,
    source: Source<'a>,
    /// The whole group, if only the least solution of each class is wanted.
    classes: Option<Group>,
    scratch: Vec<i64>,
    budget: Budget,
    start: Instant,
}

#[expect(clippy::large_enum_variant, reason = "there is one for a whole search")]
enum Source<'a> {
    Portfolio(Optimiser<'a>),
    /// One tree in its order, on this thread or on several, and at its end.
    Tree(Search, Option<Packed>),
    Threads(Listing),
    Ended,
}

impl<'a> Solutions<'a> {
    pub(crate) fn new(solver: &Solver<'a>, question: Question) -> Result<Self, Error> {
        let mut run = Run::new(solver, question)?;
        let (classes, start) = (run.symmetries()?, run.start);
        let (source, budget) =
            if question == Question::Solve && run.budget.stats.kernel != Kernel::Packed {
                let (optimiser, budget) = Optimiser::new(solver, run);
                (Source::Portfolio(optimiser), budget)
            } else if let Some(listing) = Listing::start(&mut run) {
                (Source::Threads(listing), run.budget)
            } else {
                let mut packed = run.table.map(Packed::new);
                packed.iter_mut().for_each(|packed| packed.start_listing(run.search.domains()));
                (Source::Tree(run.search, packed), run.budget)
            };
        Ok(Self { model: solver.model, source, classes, scratch: Vec::new(), budget, start })
    }

    /// Why the search was stopped, if it was. If the iterator ended and this is `None`, then every
    /// solution was given, or the last one is optimal.
    pub fn stop(&self) -> Option<Stop> {
        let is_proved = matches!(&self.source, Source::Portfolio(it) if it.is_finished());
        self.budget.stop().filter(|_| !is_proved)
    }

    /// The effort so far.
    pub fn stats(&self) -> Stats {
        Stats { elapsed: self.start.elapsed(), ..self.budget.stats }
    }

    /// As [`Outcome::bound`](super::Outcome::bound), so far.
    pub fn bound(&self) -> Option<i64> {
        if let Source::Portfolio(optimiser) = &self.source { optimiser.bound() } else { None }
    }

    fn next_values(&mut self) -> Option<Vec<i64>> {
        let budget = &mut self.budget;
        let values = match &mut self.source {
            Source::Portfolio(optimiser) => return optimiser.next(budget, self.start),
            Source::Ended => None,
            _ if !budget.burn(64) => None,
            Source::Tree(search, packed) => listing::next_in(search, packed.as_mut(), budget),
            Source::Threads(listing) => listing.next(budget),
        };
        if values.is_none() {
            self.source = Source::Ended;
        }
        values
    }
}

impl Iterator for Solutions<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        loop {
            let (values, scratch) = (self.next_values()?, &mut self.scratch);
            if self.classes.as_ref().is_none_or(|group| group.is_least(&values, None, scratch)) {
                return Some(self.model.solution(values));
            }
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
