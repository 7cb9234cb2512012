//! What a worker is told, and what it answers.

use crate::budget::Budget;
use crate::engine::IntVar;
use crate::model::Model;
use crate::search::{Nogood, Payoff, Search, Strategy};

/// The question, and the searches that the options make of it.
pub(crate) struct Config<'a> {
    pub model: &'a Model,
    /// The search that starts, and one that learns, if there is to be more than the first.
    pub first: Strategy,
    pub learner: Option<Strategy>,
    /// Whether the model has tasks to put in order.
    pub schedules: bool,
    /// Whether a complete search takes part. If none does, local search must give up at last.
    pub proves: bool,
}

impl Config<'_> {
    /// The search that learns and its objective, taken apart for a worker that bounds that itself.
    pub(super) fn learner_and_objective(&self) -> Option<(Strategy, IntVar)> {
        let mut strategy = Strategy { start: Vec::new(), ..self.learner.clone()? };
        strategy.objective.take().map(|objective| (strategy, objective))
    }

    /// A search without learning, at its root, where the objective is below `value`.
    /// `None` if that fails, or is stopped.
    pub(super) fn root(&self, value: i64, budget: &mut Budget) -> Option<Search> {
        let mut strategy =
            Strategy { learns: false, objective: None, trace: None, ..self.first.clone() };
        strategy.assumptions.extend(self.first.objective.map(|objective| objective.lt(value)));
        Search::new(self.model, &strategy, budget).ok().filter(|it| !it.is_unsatisfiable())
    }
}

/// What is known at the start of a round. Objectives are values of the view to minimise.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub config: &'a Config<'a>,
    pub best: Option<&'a [i64]>,
    pub value: i64,
    pub bound: i64,
    /// Whether each solution is to be reported at once.
    pub is_alone: bool,
}

/// What a worker has found in a round.
pub(super) struct Report {
    /// Its best solution, if that is better than the round's.
    pub solution: Option<Vec<i64>>,
    /// No solution that is better than both of those is below this.
    pub bound: i64,
    pub nogoods: Vec<Nogood>,
    /// Whether it has come closer to its own goal, which earns it more work.
    pub has_advanced: bool,
    /// If it can do no more: the value that a solution must beat for it to go on. `MIN` retires it.
    pub waits_below: Option<i64>,
    pub payoff: Payoff,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            solution: None,
            bound: i64::MIN,
            nogoods: Vec::new(),
            has_advanced: false,
            waits_below: None,
            payoff: Payoff::default(),
        }
    }
}

impl Report {
    pub fn retirement() -> Self {
        Self { waits_below: Some(i64::MIN), ..Self::default() }
    }
}

pub(super) trait Worker: Send {
    /// Works until the budget has counted `until`, or a little longer.
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report;

    /// Takes a nogood from another worker.
    fn receive(&mut self, _: Nogood) {}
}
