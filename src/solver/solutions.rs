//! The lazy iterator over solutions.

use std::fmt;
use std::iter::FusedIterator;

use super::Solver;
use super::crew::Crew;
use super::listing::{self, Listing};
use super::plan::{Question, Run};
use super::symmetry::Group;
use crate::budget::{Kernel, Stats, Stop};
use crate::error::Error;
use crate::model::{Branching, Solution, ValueOrder, VarOrder};
use crate::packed::Packed;

/// The solutions of a model, found as they are asked for.
///
/// It ends both when there are no more and when a limit stops it: ask [`Self::stop`] which.
#[must_use]
pub struct Solutions<'a>(Source<'a>);

#[expect(clippy::large_enum_variant, reason = "there is one for a whole search")]
enum Source<'a> {
    Tree(Tree<'a>),
    Crew(Crew<'a>),
}

impl<'a> Solutions<'a> {
    pub(super) fn new(solver: &Solver<'a>, question: Question) -> Result<Self, Error> {
        let run = Run::new(solver, question)?;
        Ok(Self(match question == Question::Solve && run.budget.stats.kernel != Kernel::Packed {
            true => Source::Crew(Crew::new(solver, run)),
            false => Source::Tree(Tree::new(run)?),
        }))
    }

    /// Why the search was stopped, if it was. If the iterator ended and this is `None`, then every
    /// solution was given, or the last one is optimal.
    pub fn stop(&self) -> Option<Stop> {
        match &self.0 {
            Source::Tree(tree) => tree.run.budget.stop(),
            Source::Crew(crew) => crew.stop(),
        }
    }

    /// The effort so far.
    pub fn stats(&self) -> Stats {
        match &self.0 {
            Source::Tree(tree) => tree.run.stats(),
            Source::Crew(crew) => crew.stats(),
        }
    }

    /// As [`Outcome::bound`](super::Outcome::bound), so far.
    pub fn bound(&self) -> Option<i64> {
        match &self.0 {
            Source::Tree(_) => None,
            Source::Crew(crew) => crew.bound(),
        }
    }
}

/// The solutions of one tree, in its order.
struct Tree<'a> {
    run: Run<'a>,
    packed: Option<Packed>,
    threads: Option<Listing>,
    /// The whole group, if only the least solution of each class is wanted.
    classes: Option<Group>,
    scratch: Vec<i64>,
    has_ended: bool,
}

impl<'a> Tree<'a> {
    fn new(mut run: Run<'a>) -> Result<Self, Error> {
        let classes = run.symmetries()?;
        let count = run.options.thread_count();
        let can_split = run.question == Question::List
            && !run.strategy.learns
            && run.strategy.steps.iter().all(is_memoryless);
        let threads = (count > 1 && can_split).then(|| Listing::start(&mut run, count)).flatten();
        let mut packed = run.table.clone().filter(|_| threads.is_none()).map(Packed::new);
        packed.iter_mut().for_each(|packed| packed.start_listing(run.search.domains()));
        Ok(Self { run, packed, threads, classes, scratch: Vec::new(), has_ended: false })
    }

    fn next(&mut self) -> Option<Solution> {
        let run = &mut self.run;
        while !self.has_ended && run.budget.burn(64) {
            let values = match &mut self.threads {
                Some(threads) => threads.next(&mut run.budget),
                None => listing::next_in(&mut run.search, self.packed.as_mut(), &mut run.budget),
            };
            let Some(values) = values else { break };
            if self
                .classes
                .as_ref()
                .is_none_or(|group| group.is_least(&values, None, &mut self.scratch))
            {
                return Some(run.model.solution(values));
            }
        }
        (self.has_ended, self.threads) = (true, None);
        None
    }
}

/// Whether a step decides from the domains alone, so that any thread would decide the same.
fn is_memoryless(step: &Branching) -> bool {
    !matches!(step.var_order, Some(VarOrder::DomWdeg | VarOrder::Activity | VarOrder::Random))
        && step.value_order != Some(ValueOrder::Random)
}

impl Iterator for Solutions<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        match &mut self.0 {
            Source::Tree(tree) => tree.next(),
            Source::Crew(crew) => crew.next(),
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
