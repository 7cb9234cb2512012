//! The solutions of one search, which has at most one objective.

use std::sync::Arc;
use std::time::Instant;

use super::listing::{self, Listing};
use super::plan::{Plan, Question};
use super::portfolio::{self, Portfolio};
use super::run::Run;
use super::symmetry::Group;
use super::workers::contract::Opened;
use super::workers::{Rest, Worker};
use super::{Score, Solver};
use crate::budget::{Budget, Kernel, Stats, Stop};
use crate::engine::Literal;
use crate::error::Error;
use crate::model::Solution;
use crate::packed::Packed;
use crate::presolve::Presolved;
use crate::search::Search;

pub(crate) struct Stream<'a> {
    model: Arc<Presolved<'a>>,
    source: Source<'a>,
    /// The whole group, if only the least solution of each class is wanted.
    classes: Option<Group>,
    scratch: Vec<i64>,
    budget: Budget,
    /// The effort of the workers that opened, and gave up.
    opening: Stats,
    start: Instant,
}

#[expect(clippy::large_enum_variant, reason = "there is one for a whole search")]
enum Source<'a> {
    /// The answer of a worker that opened, in the stated variables, and what is left of its search.
    Opened(Option<Vec<i64>>, Option<Box<Rest>>),
    Portfolio(Portfolio<'a>),
    /// One tree in its order, on this thread or on several, and at its end.
    Tree(Search, Option<Packed>),
    Threads(Listing),
    Ended,
}

impl<'a> Stream<'a> {
    pub fn new(solver: &Solver<'a>, question: Question) -> Result<Self, Error> {
        let plan = Plan::new(solver, question)?;
        let mut stream = Self {
            model: plan.model.clone(),
            source: Source::Ended,
            classes: None,
            scratch: Vec::new(),
            budget: plan.budget(),
            opening: Stats::default(),
            start: plan.began,
        };
        if plan.workers.is_empty() {
            stream.start_tree(Run::new(plan)?)?;
        } else {
            stream.start_portfolio(&plan)?;
        }
        Ok(stream)
    }

    fn start_tree(&mut self, mut run: Run<'a>) -> Result<(), Error> {
        self.classes = run.symmetries()?;
        self.source = match Listing::start(&mut run) {
            Some(listing) => Source::Threads(listing),
            None => {
                let mut packed = run.packed.map(Packed::new);
                if let Some(packed) = &mut packed {
                    packed.start_listing(run.search.domains());
                }
                Source::Tree(run.search, packed)
            }
        };
        self.budget = run.budget;
        Ok(())
    }

    fn start_portfolio(&mut self, plan: &Plan<'a, '_>) -> Result<(), Error> {
        let mut opened = portfolio::open(plan, plan.stated_start(), &mut self.budget);
        let is_open =
            matches!(opened, Opened::Unsuited | Opened::GaveUp) && self.budget.stop().is_none();
        if is_open && !plan.seats().is_empty() {
            let mut budget = plan.budget();
            match Portfolio::start(plan, &mut budget) {
                Ok(portfolio) => {
                    budget.stats.kernel = if plan.options.kernel == Kernel::Local {
                        Kernel::Local
                    } else {
                        Kernel::General
                    };
                    self.opening = std::mem::replace(&mut self.budget, budget).stats;
                    self.source = Source::Portfolio(portfolio);
                    return Ok(());
                }
                Err(Error::TooLarge(_)) if matches!(opened, Opened::GaveUp) => {}
                Err(error) => return Err(error),
            }
        }
        // A start that no search can mend is given up.
        if is_open && !plan.stated_start().is_empty() {
            opened = portfolio::open(plan, &[], &mut self.budget);
        }
        match opened {
            Opened::Solved(values, rest) => self.source = Source::Opened(Some(values), rest),
            Opened::Refuted => self.source = Source::Opened(None, None),
            Opened::Unsuited if is_open => {
                let names: Vec<String> = plan.workers.iter().map(Worker::to_string).collect();
                return Err(Error::Unsupported(format!(
                    "the worker `{}` does not suit this model; add another, such as `plain`",
                    names.join("` or `")
                )));
            }
            Opened::Unsuited | Opened::GaveUp => self.budget.halt(Stop::GaveUp),
        }
        Ok(())
    }

    pub fn stop(&self) -> Option<Stop> {
        let is_proved = match &self.source {
            Source::Opened(..) => true,
            Source::Portfolio(portfolio) => portfolio.is_finished(),
            _ => false,
        };
        self.budget.stop().filter(|_| !is_proved)
    }

    pub fn stats(&self) -> Stats {
        let mut stats = self.opening;
        stats += self.budget.stats;
        Stats { elapsed: self.start.elapsed(), ..stats }
    }

    pub fn score(&self) -> Option<Score> {
        if let Source::Portfolio(portfolio) = &self.source { portfolio.score() } else { None }
    }

    /// As [`Portfolio::restrict`], if the search that gave the solution can go on.
    pub fn restrict(&mut self, clause: &[Literal]) -> bool {
        match &mut self.source {
            Source::Portfolio(portfolio) => portfolio.restrict(clause, &mut self.budget),
            Source::Opened(found, rest) => {
                let holds = |values: &[i64]| clause.iter().any(|literal| literal.holds_in(values));
                match rest.take().map(|rest| rest.find(self.model.stated, holds, &mut self.budget))
                {
                    Some(Opened::Solved(values, _)) => *found = Some(values),
                    Some(Opened::Refuted) => *found = None,
                    _ => return false,
                }
                true
            }
            _ => false,
        }
    }

    /// Whether the next solution, or the end, is at hand once a portfolio has done this much work in all, or by a `pause`.
    pub fn is_ready_by(&mut self, work: u64, pause: Option<Instant>) -> bool {
        match &mut self.source {
            Source::Portfolio(portfolio) => portfolio.work_until(work, pause, &mut self.budget),
            _ => true,
        }
    }

    fn next_values(&mut self) -> Option<Vec<i64>> {
        let budget = &mut self.budget;
        let values = match &mut self.source {
            Source::Portfolio(portfolio) => return portfolio.next(budget),
            Source::Opened(..) | Source::Ended => None,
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

impl Iterator for Stream<'_> {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        if let Source::Opened(found, _) = &mut self.source {
            return found.take().map(|values| self.model.stated.solution(values));
        }
        loop {
            let (values, scratch) = (self.next_values()?, &mut self.scratch);
            if self.classes.as_ref().is_none_or(|group| group.is_least(&values, None, scratch)) {
                return Some(self.model.solution(values));
            }
        }
    }
}
