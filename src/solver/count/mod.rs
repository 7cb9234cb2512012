//! Counting. A count is a list of [`parts`] and a [`tally`] of those that are finished; a [`crew`]
//! of threads moves each from the one to the other. At any moment the two are the whole count, so
//! they can be shown, stored or dealt out to machines.

mod crew;
#[cfg(feature = "cli")]
mod deal;
mod pace;
mod parts;
mod tally;

pub(crate) use super::orbits::Branch;
pub(crate) use parts::Part;
pub(crate) use tally::Tally;

use std::ops::ControlFlow;

use super::plan::{Question, Run};
use super::symmetry::Group;
use super::{Outcome, Solver, orbits};
use crate::engine::IntVar;
use crate::error::Error;
use parts::Cutter;

/// Enough parts that the last one to finish leaves the other threads little to wait for.
const PARTS_PER_THREAD: usize = 192;

/// Looks at the unfinished parts and the tally of the others several times a second, and may stop the count.
pub(crate) type Observer<'a> = &'a mut (dyn FnMut(&[Part], &Tally) -> ControlFlow<()> + Send);

/// A count at some moment.
#[derive(Clone, Default)]
pub(crate) struct Work {
    pub branches: Vec<Branch>,
    /// The unfinished parts.
    pub parts: Vec<Part>,
    pub tally: Tally,
    /// What was found in parts that were stopped midway, and are still in `parts`.
    pub glimpsed: Tally,
}

/// A count that is ready to start.
pub(crate) struct Count<'a> {
    run: Run<'a>,
    group: Option<Group>,
    /// Whether to cut parts even where the search would branch on a hidden variable. That may
    /// repeat work, but a part that cannot be cut is neither shared out nor saved.
    pub always_cuts: bool,
    /// Once this many solutions are found, the count is cancelled.
    pub limit: Option<u128>,
    /// Taken from the model's table whichever kernel runs, so that every kernel gets the same parts.
    tie_order: Vec<IntVar>,
}

impl<'a> Count<'a> {
    pub fn new(solver: &Solver<'a>) -> Result<Self, Error> {
        let run = Run::new(solver, Question::Count)?;
        let group = run.symmetries()?;
        let is_free = !run.options.names_heuristic() && run.model.branchings.is_empty();
        let tie_order = is_free.then(|| run.any_table()).flatten().map(|table| table.tie_order());
        let tie_order = tie_order.unwrap_or_default();
        Ok(Self { run, group, always_cuts: false, limit: None, tie_order })
    }

    /// The count before any search, with a part for each branch.
    pub fn whole(&self) -> Work {
        let options = &self.run.options;
        let branches = (self.group.as_ref())
            .filter(|group| options.symmetry && (!options.up_to_symmetry || group.all_survive()))
            .and_then(|group| orbits::branches(&self.run, group))
            .unwrap_or_else(|| vec![Branch::default()]);
        Work {
            parts: (0..branches.len()).map(|at| Part::new(at, Vec::new())).collect(),
            branches,
            ..Work::default()
        }
    }

    /// Whether a limit has stopped the count. If so, [`Self::whole`] may have missed the symmetries,
    /// and [`Self::deal`] have made another plan.
    #[cfg(feature = "cli")]
    pub fn is_stopped(&self) -> bool {
        self.run.budget.stop().is_some()
    }

    /// Cuts the work into about `target` parts, smallest first, unless it is stopped.
    fn split(&mut self, work: &mut Work, target: usize) {
        let cutter = Cutter {
            model: self.run.model,
            branches: &work.branches,
            always_cuts: self.always_cuts,
            tie_order: &self.tie_order,
        };
        let Run { search, budget, .. } = &mut self.run;
        let parts = cutter.split(&work.parts, target, search, budget);
        if budget.stop().is_none() {
            work.parts = parts;
        }
    }

    /// Counts until no part is left, or until it is stopped. With an observer, parts are kept short.
    pub fn finish(
        mut self,
        mut work: Work,
        observer: Option<Observer<'_>>,
    ) -> Result<Outcome<Work>, Error> {
        let threads = self.run.options.thread_count();
        self.split(&mut work, (threads - 1) * PARTS_PER_THREAD);
        if self.run.budget.stop().is_none() {
            crew::run(&mut self, &mut work, observer)?;
        }
        Ok(self.run.outcome(work))
    }
}

impl Outcome<Work> {
    /// The number of solutions found. `is_whole` says that the work was all of a count.
    pub(crate) fn total(&self, is_whole: bool) -> Result<Outcome<u128>, Error> {
        let mut tally = self.found.tally.clone();
        tally.absorb(&self.found.glimpsed)?;
        Ok(Outcome {
            bound: None,
            found: tally.total(is_whole && self.is_complete())?,
            stop: self.stop,
            stats: self.stats,
        })
    }
}
