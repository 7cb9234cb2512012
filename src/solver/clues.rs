//! Questions about a puzzle's clues, each answered by a series of ordinary searches.

use std::borrow::Cow;
use std::time::Instant;

use super::{Options, Outcome, Solver};
use crate::budget::{Stats, Stop};
use crate::constraints::{Sum, clause};
use crate::engine::Literal;
use crate::error::Error;
use crate::model::{Model, Solution};

/// Leaving out a block of clues is only a shortcut, and can make a search far harder, so it is
/// given up after this many failures.
const BLOCK_FAILURES: u64 = 200;

/// What [`Solver::diagnose`] makes of a set of clues.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Diagnosis {
    /// They have exactly this solution.
    Unique(Solution),
    /// They have these two solutions, and perhaps more.
    Several(Solution, Solution),
    /// The clues at these positions cannot all hold. If the search was complete, any fewer of them can.
    Clash(Vec<usize>),
    /// The search was stopped before it could tell.
    Unknown,
}

/// The fewest clues to drop so that a solution exists, from [`Solver::relax`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relaxation {
    dropped: Vec<usize>,
    solution: Solution,
}

impl Relaxation {
    /// The positions of the clues to drop, in increasing order.
    pub fn dropped(&self) -> &[usize] {
        &self.dropped
    }

    /// A solution that satisfies all the other clues.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }
}

impl Solver<'_> {
    /// Whether `clues` leave no solution, one or several; and if none, which of them clash.
    ///
    /// The solver's assumptions hold throughout, an objective is ignored, and limits cover the whole call.
    ///
    /// ```
    /// # use ferz::{Diagnosis, Model, Solver, all_different};
    /// let mut model = Model::new();
    /// let cells = model.int_vars(3, 1..=3);
    /// model.post(all_different(&cells));
    /// let clues = [cells[0].eq(2), cells[1].eq(3), cells[2].eq(2)];
    /// let diagnosis = Solver::new(&model).diagnose(&clues)?.complete()?;
    /// assert_eq!(diagnosis, Diagnosis::Clash(vec![0, 2]));
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn diagnose(&self, clues: &[Literal]) -> Result<Outcome<Diagnosis>, Error> {
        Series::run(self, clues, Diagnosis::Unknown, |series, diagnosis| {
            let mut all: Vec<usize> = (0..clues.len()).collect();
            let Some(first) = series.solve(&all)? else {
                let shrunk = series.shrink(&mut all);
                *diagnosis = Diagnosis::Clash(all);
                return shrunk;
            };
            let mut other = series.model.clone().into_owned();
            let visible = other.projection.clone().unwrap_or_else(|| other.vars().collect());
            other.post(clause(visible.iter().map(|var| var.ne(first.value(*var)))));
            series.model = Cow::Owned(other);
            *diagnosis = match series.solve(&all)? {
                Some(second) => Diagnosis::Several(first, second),
                None => Diagnosis::Unique(first),
            };
            Ok(())
        })
    }

    /// The fewest of `clues` to drop so that a solution exists. `None` if dropping all of them is not
    /// enough, or if the search was stopped.
    ///
    /// It collects sets of clues that clash, and drops the fewest that meet every set, until what is
    /// left has a solution (implicit hitting sets). Otherwise it is like [`Self::diagnose`].
    pub fn relax(&self, clues: &[Literal]) -> Result<Outcome<Option<Relaxation>>, Error> {
        self.relax_within(clues, usize::MAX)
    }

    /// As [`Self::relax`], but `None` as soon as it is known that dropping `most` is not enough.
    pub(crate) fn relax_within(
        &self,
        clues: &[Literal],
        most: usize,
    ) -> Result<Outcome<Option<Relaxation>>, Error> {
        Series::run(self, clues, None, |series, relaxation| {
            let mut hitting = Model::new();
            let is_dropped = hitting.int_vars(clues.len(), 0..=1);
            let mut fewest = 0;
            while fewest <= most {
                let mut bounded = hitting.clone();
                bounded.post(is_dropped.iter().sum::<Sum>().le(fewest as i64));
                let mut options = Options::new();
                options.limits = series.options.limits.clone();
                let Some(choice) =
                    series.account(Solver::new(&bounded).options(options).solve()?)?
                else {
                    fewest += 1;
                    continue;
                };
                let (dropped, mut kept): (Vec<_>, _) =
                    (0..clues.len()).partition(|&at| choice.value(is_dropped[at]) == 1);
                if let Some(solution) = series.solve(&kept)? {
                    *relaxation = Some(Relaxation { dropped, solution });
                    return Ok(());
                }
                // Trying each clue alone is cheaper than shrinking even one clash.
                if fewest > 1 {
                    series.shrink(&mut kept)?;
                }
                if kept.is_empty() {
                    return Ok(());
                }
                hitting.post(clause(kept.iter().map(|&at| is_dropped[at])));
            }
            Ok(())
        })
    }
}

/// Searches under subsets of the clues, which share their limits and add up their effort.
struct Series<'a> {
    model: Cow<'a, Model>,
    assumptions: &'a [Literal],
    clues: &'a [Literal],
    options: Options,
    stats: Stats,
}

impl<'a> Series<'a> {
    /// Lets `ask` improve on `found` until it returns or is stopped.
    fn run<T>(
        solver: &'a Solver<'_>,
        clues: &'a [Literal],
        mut found: T,
        ask: impl FnOnce(&mut Self, &mut T) -> Result<(), Error>,
    ) -> Result<Outcome<T>, Error> {
        let start = Instant::now();
        let mut model = Cow::Borrowed(solver.model);
        if model.objective.is_some() {
            model.to_mut().objective = None;
        }
        let mut options = solver.options.clone();
        options.limits = options.limits(start);
        let mut series = Self {
            model,
            assumptions: &solver.assumptions,
            clues,
            options,
            stats: Stats::default(),
        };
        let stop: Option<Stop> = match ask(&mut series, &mut found) {
            Err(Error::Stopped(stop)) => Some(stop),
            ended => ended.map(|()| None)?,
        };
        Ok(Outcome {
            found,
            bound: None,
            stop,
            stats: Stats { elapsed: start.elapsed(), ..series.stats },
        })
    }

    fn account(&mut self, outcome: Outcome<Option<Solution>>) -> Result<Option<Solution>, Error> {
        self.stats += outcome.stats;
        if let Some(left) = &mut self.options.limits.failures {
            *left = left.saturating_sub(outcome.stats.failures);
        }
        outcome.complete()
    }

    fn solve(&mut self, kept: &[usize]) -> Result<Option<Solution>, Error> {
        let solver =
            Solver::new(&self.model).options(self.options.clone()).assume(self.assumptions);
        let outcome = solver.assume(kept.iter().map(|&at| self.clues[at])).solve()?;
        self.account(outcome)
    }

    /// Whether the clues are shown to clash, within an `allowance` of failures if one is given.
    fn clashes(&mut self, kept: &[usize], allowance: Option<u64>) -> Result<bool, Error> {
        let left = self.options.limits.failures;
        let Some(allowance) =
            allowance.filter(|&allowance| left.is_none_or(|left| allowance < left))
        else {
            return Ok(self.solve(kept)?.is_none());
        };
        self.options.limits.failures = Some(allowance);
        let found = self.solve(kept);
        let spent = allowance - self.options.limits.failures.unwrap_or(0);
        self.options.limits.failures = left.map(|left| left - spent);
        match found {
            Err(Error::Stopped(Stop::FailureLimit)) => Ok(false),
            found => Ok(found?.is_none()),
        }
    }

    /// Shrinks a clashing set until it is minimal, by trying to leave out ever smaller blocks.
    /// It still clashes if the search is stopped midway.
    fn shrink(&mut self, clash: &mut Vec<usize>) -> Result<(), Error> {
        let mut block = clash.len().next_power_of_two();
        loop {
            block = (block / 2).max(1);
            let mut end = clash.len();
            while end > 0 {
                let start = end.saturating_sub(block);
                let rest = [&clash[..start], &clash[end..]].concat();
                if self.clashes(&rest, (block > 1).then_some(BLOCK_FAILURES))? {
                    *clash = rest;
                }
                end = start;
            }
            if block == 1 {
                return Ok(());
            }
        }
    }
}
