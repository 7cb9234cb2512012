//! The complete searches as workers: from above, by branch and bound, and from below, by probing.

use super::contract::{Config, Report, Round, Work};
use crate::budget::Budget;
use crate::engine::{IntVar, Literal};
use crate::search::{Nogood, Search};

pub(super) fn plain(round: &Round<'_>, budget: &mut Budget) -> Option<Search> {
    Search::new(&round.config.model, &round.config.first, budget).ok()
}

pub(super) fn learning(round: &Round<'_>, budget: &mut Budget) -> Option<Search> {
    Search::new(&round.config.model, round.config.learner.as_ref()?, budget).ok()
}

impl Work for Search {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        if let Some(best) = round.best {
            self.improve_on(best);
        }
        let mut report = Report::default();
        while self.next_until(until, budget) {
            report.solution = Some(self.domains().assignment().collect());
            if round.is_alone || round.config.first.objective.is_none() {
                break;
            }
        }
        report.bound = if self.is_done() { i64::MAX } else { self.lower_bound() };
        Report { nogoods: self.take_nogoods(), payoff: self.payoff, ..report }
    }

    fn receive(&mut self, nogood: Nogood) {
        self.receive(nogood);
    }

    fn restrict(&mut self, clause: &[Literal], budget: &mut Budget) -> bool {
        self.restrict(clause, budget);
        true
    }
}

/// Asks for a solution a little above the bound: the further, the more easily the last was refuted.
pub(super) struct Prober {
    search: Search,
    objective: IntVar,
    /// The best value that it has heard of.
    value: i64,
    step: i64,
    /// The value that it is asking for, and the work that this has taken.
    probe: Option<(i64, u64)>,
    /// The work after which a long step is shortened.
    patience: u64,
}

impl Prober {
    pub fn new(config: &Config<'_>, budget: &mut Budget) -> Option<Self> {
        let (strategy, objective) = config.learner_and_objective()?;
        let search = Search::new(&config.model, &strategy, budget).ok()?;
        let patience = budget.tuning().portfolio.round;
        Some(Self { search, objective, value: i64::MAX, step: 0, probe: None, patience })
    }
}

impl Work for Prober {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        let (search, objective) = (&mut self.search, self.objective);
        if let Some(best) = round.best.filter(|_| round.value < self.value) {
            self.value = round.value;
            search.follow(best);
            search.receive([objective.lt(round.value)].into());
        }
        let mut report = Report { bound: round.bound, ..Report::default() };
        let top = self.value.min(round.config.model.bounds(objective).1 + 1);
        while report.bound < top && report.solution.is_none() && budget.lasts(until) {
            let is_current = |probe: &(i64, u64)| (report.bound..top).contains(&probe.0);
            let (probe, spent) = self.probe.take().filter(is_current).unwrap_or_else(|| {
                self.step = self.step.min((top - 1 - report.bound) / 2);
                search.receive([objective.ge(report.bound)].into());
                search.assume(&[objective.le(report.bound + self.step)], budget);
                (report.bound + self.step, 0)
            });
            let start = budget.work();
            if search.next_until(until, budget) {
                report.solution = Some(search.domains().assignment().collect());
            } else if search.is_done() {
                report.bound = if search.core().is_empty() { top } else { probe + 1 };
                self.step = 2 * self.step + 1;
            } else if spent > self.patience && probe > report.bound {
                (self.step, self.patience) = (self.step / 4, self.patience + self.patience / 2);
            } else {
                self.probe = Some((probe, spent + budget.work() - start));
            }
        }
        report.has_advanced = report.solution.is_some() || closes_gap(report.bound, round);
        if report.bound >= top {
            report.bound = i64::MAX;
        }
        Report { nogoods: search.take_nogoods(), ..report }
    }

    fn receive(&mut self, nogood: Nogood) {
        self.search.receive(nogood);
    }
}

/// Whether a bound is worth more work like that which gave it.
pub(super) fn closes_gap(bound: i64, round: &Round<'_>) -> bool {
    let gap = round.value.saturating_sub(round.bound);
    bound.saturating_sub(round.bound) > gap / 16
}
