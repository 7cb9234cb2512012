//! The roles in a portfolio, and one worker's place in it.

use super::ROUND;
use super::cores::Cores;
use super::neighbourhoods::Neighbourhoods;
use super::relaxation::LinearRelaxation;
use super::shop::Shop;
use super::tabu::Tabu;
use super::tree::Prober;
use super::worker::{Report, Round, Worker};
use crate::budget::Budget;
use crate::search::{Nogood, Payoff, Search};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The complete search that the options ask for, and one that learns beside it.
    First,
    Learner,
    /// Tabu search on violations.
    Tabu,
    /// Tabu search on the orders of a shop. The number tells twins apart.
    Shop(u64),
    /// Adaptive neighbourhood search, and the model's own.
    Neighbourhoods(u64),
    StatedNeighbourhood,
    /// Three ways to raise the bound.
    Relaxation,
    Cores,
    Prober,
}

impl Role {
    /// `None` if the role does not suit the model, or the budget has stopped.
    fn build(self, round: &Round<'_>, budget: &mut Budget) -> Option<Box<dyn Worker>> {
        let config = round.config;
        Some(match self {
            Self::Learner => {
                Box::new(Search::new(config.model, config.learner.as_ref()?, budget).ok()?)
            }
            Self::Prober => Box::new(Prober::new(config, budget)?),
            Self::Neighbourhoods(twin) => Box::new(Neighbourhoods::new(Some(twin), round, budget)?),
            Self::StatedNeighbourhood => Box::new(Neighbourhoods::new(None, round, budget)?),
            Self::Relaxation => Box::new(LinearRelaxation::new(round, budget)?),
            Self::Cores => Box::new(Cores::new(config, budget)?),
            Self::Tabu => Box::new(Tabu::new(round, budget)?),
            Self::Shop(twin) => Box::new(Shop::new(twin, round, budget)?),
            Self::First => return None,
        })
    }

    /// Whether its engine learns on the model as it is, and so has the same variables of its own
    /// as any other that does.
    fn is_learner(self) -> bool {
        matches!(self, Self::Learner | Self::Prober)
    }
}

pub(super) struct Member {
    pub role: Role,
    /// It is made when it is first given work.
    worker: Option<Box<dyn Worker>>,
    pub share: Share,
    /// It rests until the best solution is below this.
    waits_below: Option<i64>,
}

impl Member {
    pub fn new(role: Role) -> Self {
        let needs_solution = matches!(role, Role::Neighbourhoods(_) | Role::StatedNeighbourhood);
        let waits_below = needs_solution.then_some(i64::MAX);
        Self { role, worker: None, share: Share::default(), waits_below }
    }

    /// Takes a search as its worker, if its role is that of one.
    pub fn adopt(&mut self, search: Search) {
        if matches!(self.role, Role::First | Role::Learner) {
            self.worker = Some(Box::new(search));
        }
    }

    pub fn is_built(&self) -> bool {
        self.worker.is_some()
    }

    pub fn is_active(&self, value: i64) -> bool {
        self.waits_below.is_none_or(|limit| value < limit)
    }

    pub fn retire(&mut self) {
        (self.waits_below, self.worker) = (Some(i64::MIN), None);
    }

    pub fn has_retired(&self) -> bool {
        self.waits_below == Some(i64::MIN)
    }

    pub fn work(&mut self, round: &Round<'_>, slice: u64, budget: &mut Budget) -> Report {
        let start = budget.work();
        if self.worker.is_none() {
            self.worker = self.role.build(round, budget);
        }
        let mut report = match &mut self.worker {
            Some(worker) if budget.stop().is_none() => worker.work(round, start + slice, budget),
            _ => Report::retirement(),
        };
        // A search that is stopped looks exhausted.
        if budget.stop().is_some() {
            report.bound = i64::MIN;
        }
        self.waits_below = report.waits_below;
        if self.has_retired() {
            self.worker = None;
        }
        self.share.charge(budget.work() - start, &report);
        report
    }

    /// Hands over the nogoods that are of use to it. Only the first `stated` variables are the model's.
    pub fn deliver(&mut self, nogoods: &[Nogood], from: Role, stated: usize) {
        let (role, Some(worker)) = (self.role, &mut self.worker) else { return };
        for nogood in nogoods {
            let is_stated = nogood.iter().all(|literal| literal.var.index() < stated);
            if role.is_learner() && (is_stated || from.is_learner())
                || is_stated && nogood.len() == 1
            {
                worker.receive(nogood.clone());
            }
        }
    }
}

/// What a member has had of the work, and done with it.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    /// The work that it is owed.
    pub credit: f64,
    pub spent: u64,
    /// What it had spent when it last advanced.
    advanced_at: u64,
    /// Its share of the recent solutions.
    pub wins: f64,
    pub payoff: Payoff,
}

impl Share {
    pub fn charge(&mut self, work: u64, report: &Report) {
        self.credit = (self.credit - work as f64).min(0.0);
        self.spent += work;
        self.payoff = report.payoff;
        if report.has_advanced {
            self.advanced_at = self.spent;
        }
    }

    /// Records who has found a better solution.
    pub fn score(&mut self, has_won: bool) {
        self.wins += (f64::from(has_won) - self.wins) / 4.0;
    }

    /// From 1 down to 0. It is an eighth after as much work as led to the last advance, and a `setup` more.
    pub fn freshness(&self, setup: u64) -> f64 {
        let patience = (ROUND + setup + self.advanced_at) as f64;
        (patience / (patience + (self.spent - self.advanced_at) as f64)).powi(3)
    }
}
