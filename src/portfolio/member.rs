//! The roles in a portfolio, and one worker's place in it.

use super::cores::Cores;
use super::neighbourhoods::Neighbourhoods;
use super::relaxation::Relaxation;
use super::shares::Account;
use super::shop::Shop;
use super::tabu::Tabu;
use super::tree::Prober;
use super::worker::{News, Turn, Worker};
use crate::budget::Budget;
use crate::search::{Nogood, Search};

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
    fn hire(self, turn: &Turn<'_>, budget: &mut Budget) -> Option<Box<dyn Worker>> {
        let brief = turn.brief;
        Some(match self {
            Self::Learner => {
                Box::new(Search::new(brief.model, brief.learner.as_ref()?, budget).ok()?)
            }
            Self::Prober => Box::new(Prober::new(brief, budget)?),
            Self::Neighbourhoods(twin) => Box::new(Neighbourhoods::new(Some(twin), turn, budget)?),
            Self::StatedNeighbourhood => Box::new(Neighbourhoods::new(None, turn, budget)?),
            Self::Relaxation => Box::new(Relaxation::new(turn, budget)?),
            Self::Cores => Box::new(Cores::new(brief, budget)?),
            Self::Tabu => Box::new(Tabu::new(turn, budget)?),
            Self::Shop(twin) => Box::new(Shop::new(twin, turn, budget)?),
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
    pub account: Account,
    /// It rests until the best solution is below this.
    waits_below: Option<i64>,
}

impl Member {
    pub fn new(role: Role) -> Self {
        let needs_solution = matches!(role, Role::Neighbourhoods(_) | Role::StatedNeighbourhood);
        let waits_below = needs_solution.then_some(i64::MAX);
        Self { role, worker: None, account: Account::default(), waits_below }
    }

    /// Takes a search as its worker, if its role is that of one.
    pub fn adopt(&mut self, search: Search) {
        if matches!(self.role, Role::First | Role::Learner) {
            self.worker = Some(Box::new(search));
        }
    }

    pub fn is_hired(&self) -> bool {
        self.worker.is_some()
    }

    pub fn is_awake(&self, value: i64) -> bool {
        self.waits_below.is_none_or(|limit| value < limit)
    }

    pub fn retire(&mut self) {
        (self.waits_below, self.worker) = (Some(i64::MIN), None);
    }

    pub fn has_retired(&self) -> bool {
        self.waits_below == Some(i64::MIN)
    }

    pub fn work(&mut self, turn: &Turn<'_>, slice: u64, budget: &mut Budget) -> News {
        let start = budget.work();
        if self.worker.is_none() {
            self.worker = self.role.hire(turn, budget);
        }
        let mut news = match &mut self.worker {
            Some(worker) if budget.stop().is_none() => worker.work(turn, start + slice, budget),
            _ => News::retirement(),
        };
        // A search that is stopped looks exhausted.
        if budget.stop().is_some() {
            news.bound = i64::MIN;
        }
        self.waits_below = news.waits_below;
        if self.has_retired() {
            self.worker = None;
        }
        self.account.charge(budget.work() - start, &news);
        news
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
