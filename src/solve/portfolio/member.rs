//! One worker's place in a portfolio.

use crate::budget::Budget;
use crate::engine::Literal;
use crate::search::{Nogood, Payoff, Search};
use crate::solve::workers::contract::{Report, Round, Work};
use crate::solve::workers::{Needs, Role, Stage, Worker};

pub(super) struct Member {
    pub name: Worker,
    pub variant: u64,
    pub role: Role,
    /// It is made when it is first given work.
    worker: Option<Box<dyn Work>>,
    pub account: Account,
    /// It rests until the best solution is below this.
    waits_below: Option<i64>,
    pub awaits_estimates: bool,
}

impl Member {
    /// `None` for a worker that only opens.
    pub fn new(name: Worker, variant: u64) -> Option<Self> {
        let Stage::Rounds(role) = name.row().stage else { return None };
        let waits_below = (role.needs == Needs::Solution).then_some(i64::MAX);
        let awaits_estimates = role.needs == Needs::Estimates;
        Some(Self {
            name,
            variant,
            role,
            worker: None,
            account: Account::default(),
            waits_below,
            awaits_estimates,
        })
    }

    /// Takes a search that is already built as its worker.
    pub fn adopt(&mut self, search: Search) {
        self.worker = Some(Box::new(search));
    }

    pub fn is_built(&self) -> bool {
        self.worker.is_some()
    }

    pub fn is_active(&self, value: i64) -> bool {
        !self.awaits_estimates && self.waits_below.is_none_or(|limit| value < limit)
    }

    pub fn retire(&mut self) {
        (self.waits_below, self.worker) = (Some(i64::MIN), None);
    }

    /// Hears of a clause that the model has gained.
    pub fn restrict(&mut self, clause: &[Literal], budget: &mut Budget) {
        self.worker.take_if(|worker| !worker.restrict(clause, budget));
    }

    pub fn has_retired(&self) -> bool {
        self.waits_below == Some(i64::MIN)
    }

    pub fn work(&mut self, round: &Round<'_>, slice: u64, budget: &mut Budget) -> Report {
        let start = budget.work();
        if self.worker.is_none() {
            self.worker = (self.role.build)(self.variant, round, budget);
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
        let work = budget.work() - start;
        self.account.charge(work, &report);
        let effort = &mut budget.stats.efforts[self.name as usize];
        (effort.turns, effort.work) = (effort.turns + 1, effort.work + work);
        report
    }

    /// Hands over the nogoods that are of use to it. Only the first `stated` variables are the model's.
    pub fn deliver(&mut self, nogoods: &[Nogood], from: Role, stated: usize) {
        let (role, Some(worker)) = (self.role, &mut self.worker) else { return };
        for nogood in nogoods {
            let is_stated = nogood.iter().all(|literal| literal.var.index() < stated);
            if role.shares_nogoods && (is_stated || from.shares_nogoods)
                || is_stated && nogood.len() == 1
            {
                worker.receive(nogood.clone());
            }
        }
    }
}

/// What a member has had of the work, and done with it.
#[derive(Clone, Copy, Default)]
pub(super) struct Account {
    /// The work that it is owed.
    pub credit: f64,
    pub spent: u64,
    /// What it had spent when it last advanced.
    advanced_at: u64,
    /// Its share of the recent solutions.
    pub wins: f64,
    pub payoff: Payoff,
    pub merit: f64,
    pub has_estimates: bool,
}

impl Account {
    pub fn charge(&mut self, work: u64, report: &Report) {
        self.credit = (self.credit - work as f64).min(0.0);
        self.spent += work;
        (self.payoff, self.merit) = (report.payoff, report.merit);
        self.has_estimates = report.estimates.is_some();
        if report.has_advanced {
            self.advanced_at = self.spent;
        }
    }

    /// Records who has found a better solution.
    pub fn score(&mut self, has_won: bool) {
        self.wins += (f64::from(has_won) - self.wins) / 4.0;
    }

    /// From 1 down to 0. It is an eighth after as much work as led to the last advance, and the `grace` more.
    pub fn freshness(&self, grace: u64) -> f64 {
        let patience = (grace + self.advanced_at) as f64;
        (patience / (patience + (self.spent - self.advanced_at) as f64)).powi(3)
    }
}
