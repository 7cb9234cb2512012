//! The complete searches as workers: from above, by branch and bound, and from below, by probing.

use super::worker::{Brief, News, Turn, Worker};
use crate::budget::Budget;
use crate::engine::IntVar;
use crate::search::{Nogood, Search, Strategy};

impl Worker for Search {
    fn work(&mut self, turn: &Turn<'_>, until: u64, budget: &mut Budget) -> News {
        turn.best.into_iter().for_each(|best| self.improve_on(best));
        let mut news = News::default();
        while self.next_until(until, budget) {
            news.solution = Some(self.domains().assignment().collect());
            if turn.is_alone || turn.brief.first.objective.is_none() {
                break;
            }
        }
        news.bound = if self.is_done() { i64::MAX } else { self.lower_bound() };
        News { nogoods: self.take_nogoods(), payoff: self.payoff, ..news }
    }

    fn receive(&mut self, nogood: Nogood) {
        self.receive(nogood);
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
    pub fn new(brief: &Brief<'_>, budget: &mut Budget) -> Option<Self> {
        let learner = brief.learner.clone()?;
        let objective = learner.objective?;
        let strategy = Strategy { objective: None, start: Vec::new(), ..learner };
        let search = Search::new(brief.model, &strategy, budget).ok()?;
        let patience = super::ROUND;
        Some(Self { search, objective, value: i64::MAX, step: 0, probe: None, patience })
    }
}

impl Worker for Prober {
    fn work(&mut self, turn: &Turn<'_>, until: u64, budget: &mut Budget) -> News {
        let (search, objective) = (&mut self.search, self.objective);
        if let Some(best) = turn.best.filter(|_| turn.value < self.value) {
            self.value = turn.value;
            search.follow(best);
            search.receive([objective.lt(turn.value)].into());
        }
        let mut news = News { bound: turn.bound, ..News::default() };
        let top = self.value.min(turn.brief.model.bounds(objective).1 + 1);
        while news.bound < top && news.solution.is_none() && budget.lasts(until) {
            let is_current = |probe: &(i64, u64)| (news.bound..top).contains(&probe.0);
            let (probe, spent) = self.probe.take().filter(is_current).unwrap_or_else(|| {
                self.step = self.step.min((top - 1 - news.bound) / 2);
                search.receive([objective.ge(news.bound)].into());
                search.assume(&[objective.le(news.bound + self.step)], budget);
                (news.bound + self.step, 0)
            });
            let start = budget.work();
            if search.next_until(until, budget) {
                news.solution = Some(search.domains().assignment().collect());
            } else if search.is_done() {
                news.bound = if search.core().is_empty() { top } else { probe + 1 };
                self.step = 2 * self.step + 1;
            } else if spent > self.patience && probe > news.bound {
                (self.step, self.patience) = (self.step / 4, self.patience + self.patience / 2);
            } else {
                self.probe = Some((probe, spent + budget.work() - start));
            }
        }
        news.has_advanced = news.solution.is_some() || closes_gap(news.bound, turn);
        if news.bound >= top {
            news.bound = i64::MAX;
        }
        News { nogoods: search.take_nogoods(), ..news }
    }

    fn receive(&mut self, nogood: Nogood) {
        self.search.receive(nogood);
    }
}

/// Whether a bound is worth more work like that which gave it.
pub(super) fn closes_gap(bound: i64, turn: &Turn<'_>) -> bool {
    let gap = turn.value.saturating_sub(turn.bound);
    bound.saturating_sub(turn.bound) > gap / 16
}
