//! What a worker is told, and what it answers.

use std::sync::Arc;

use super::packed::Rest;
use crate::budget::Budget;
use crate::engine::{IntVar, Literal};
use crate::model::Model;
use crate::presolve::Presolved;
use crate::relaxation::Estimate;
use crate::search::{Nogood, Payoff, Search, Strategy};
use crate::trace::Trace;

/// What the table of workers may ask about a request.
pub(crate) struct Situation {
    pub optimises: bool,
    pub has_tasks: bool,
    pub has_circuit: bool,
    pub has_packing: bool,
    /// Whether the model names a neighbourhood of its own.
    pub has_neighbourhood: bool,
    pub has_start: bool,
    /// Whether the first search gets helpers: the options describe no one search, and do not ask for the local kernel.
    pub has_helpers: bool,
    /// Whether the workers may leave the model's own search.
    pub is_free: bool,
    /// Whether the options ask for the local kernel.
    pub is_local: bool,
    /// Whether local search takes part in the rounds.
    pub has_local_search: bool,
    /// Whether the choice of a kernel is left to the solver.
    pub is_kernel_auto: bool,
    /// Whether the model or a limit on failures expects a search by backtracking.
    pub expects_backtracking: bool,
    pub must_learn: bool,
    pub may_learn: bool,
    pub is_textbook: bool,
    pub is_traced: bool,
    /// What the options ask for that only the general kernel does.
    pub needs_engine: Option<&'static str>,
}

impl Situation {
    /// Whether the local searches for one kind of model run. They would not stay near a start.
    pub(super) fn wants_specialists(&self) -> bool {
        self.has_local_search && (self.optimises || !self.has_start)
    }

    /// Two variants that differ in their seed, so that a main method can use two threads.
    pub(super) fn twins_if_optimising(&self) -> &'static [u64] {
        if self.optimises { &[0, 1] } else { &[0] }
    }

    pub(super) fn objection_to_opening(&self) -> Option<&'static str> {
        if self.optimises { Some("it does not optimise") } else { self.needs_engine }
    }

    pub(super) fn objection_to_helpers(&self) -> Option<&'static str> {
        (self.is_textbook || self.is_traced)
            .then_some("a textbook's search or a trace follows one search")
    }

    pub(super) fn objection_to_tasks(&self) -> Option<&'static str> {
        self.objection_to_helpers().or((!self.has_tasks).then_some("the model has no tasks"))
    }

    pub(super) fn objection_to_learning(&self) -> Option<&'static str> {
        // A textbook's search that is told to learn is refused with a reason of its own.
        let is_barred = !self.may_learn || self.is_textbook && !self.must_learn;
        is_barred.then_some("learning is off")
    }

    /// For the workers that learn while they close the gap of an objective.
    pub(super) fn objection_to_improving(&self) -> Option<&'static str> {
        let own = (!self.optimises).then_some("the model has no objective");
        own.or(self.objection_to_helpers()).or(self.objection_to_learning())
    }
}

/// What a worker that opens is told.
#[derive(Clone, Copy)]
pub(crate) struct Opening<'a> {
    /// The model as it was stated.
    pub model: &'a Model,
    pub assumptions: &'a [Literal],
    pub start: &'a [Literal],
    /// Whether the options ask for this worker, so that it is to try even where it does not suit.
    pub is_named: bool,
    pub seed: u64,
    pub trace: Option<&'a Trace>,
}

/// What a worker that opens answers.
pub(crate) enum Opened {
    /// It has not tried, since the model is not of its kind.
    Unsuited,
    GaveUp,
    /// A value for each stated variable. They are shown as they are, so the worker itself must have
    /// tested them against the model and the assumptions. The packed kernel can go on to further solutions.
    Solved(Vec<i64>, Option<Box<Rest>>),
    /// It has proved that there is no solution.
    Refuted,
}

/// A worker that opens: it runs once, alone, before any engine is built.
pub(crate) type Open = fn(&Opening<'_>, &mut Budget) -> Opened;

/// Makes a variant of a worker. It gives `None` if that does not suit the model, or the budget has stopped.
pub(crate) type Build = fn(u64, &Round<'_>, &mut Budget) -> Option<Box<dyn Work>>;

pub(super) fn boxed(worker: Option<impl Work + 'static>) -> Option<Box<dyn Work>> {
    Some(Box::new(worker?))
}

/// The question, and the searches that the options make of it.
pub(crate) struct Config<'a> {
    pub model: Arc<Presolved<'a>>,
    /// The search that starts, and one that learns, if there is to be more than the first.
    pub first: Strategy,
    pub learner: Option<Strategy>,
    /// The bounds of the objective after propagation at the root.
    pub range: Option<[i64; 2]>,
    /// Whether the model has tasks to put in order.
    pub schedules: bool,
    /// Whether the options let a worker learn that can do without.
    pub may_learn: bool,
    /// Whether the model is nearly all linear.
    pub is_linear: bool,
    /// Whether a complete search takes part. If none does, local search must give up at last.
    pub proves: bool,
}

impl Config<'_> {
    /// Whether some complete search may leave the model's own.
    pub fn is_free(&self) -> bool {
        self.learner.as_ref().unwrap_or(&self.first).is_free
    }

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
        Search::new(&self.model, &strategy, budget).ok().filter(|root| !root.is_unsatisfiable())
    }
}

/// What is known at the start of a round. Objectives are values of the view to minimise.
#[derive(Clone, Copy)]
pub(crate) struct Round<'a> {
    pub config: &'a Config<'a>,
    /// The best solution so far.
    pub best: Option<&'a [i64]>,
    /// Its objective, or `i64::MAX` before the first solution.
    pub value: i64,
    /// No solution has an objective below this.
    pub bound: i64,
    /// The solution of the relaxation's root.
    pub estimates: Option<&'a [Estimate]>,
    /// Whether each solution is to be reported at once.
    pub is_alone: bool,
}

impl Round<'_> {
    /// The part of the gap between the root's bound and the best solution that a bound closes, from 0 to 1.
    pub fn closed_by(&self, bound: f64) -> f64 {
        let Some([least, most]) = self.config.range else { return 0.0 };
        let gap = (self.value.min(most + 1) - least).max(1);
        ((bound - least as f64) / gap as f64).clamp(0.0, 1.0)
    }
}

/// What a worker has found in a round.
pub(crate) struct Report {
    /// Its best solution, if that is better than the round's: a value for each variable of the presolved model.
    /// One that breaks the model or the assumptions of [`Config::first`] stops the whole run.
    pub solution: Option<Vec<i64>>,
    /// A proof that no solution lies below this, apart from its own and the round's best.
    /// `i64::MIN` claims nothing, and `i64::MAX` claims that the search is complete.
    pub bound: i64,
    pub nogoods: Vec<Nogood>,
    /// Whether it has come closer to its own goal, which earns it more work.
    pub has_advanced: bool,
    /// If it can do no more: the value that a solution must beat for it to go on. `MIN` retires it.
    pub waits_below: Option<i64>,
    pub payoff: Payoff,
    /// From 0 to 1, what earns it a lasting share: the [part of the gap](Round::closed_by) that its own reasoning
    /// has closed, or for a worker that leads, how far the model is of its kind.
    pub merit: f64,
    /// The solution of the relaxation's root.
    pub estimates: Option<Arc<[Estimate]>>,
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
            merit: 0.0,
            estimates: None,
        }
    }
}

impl Report {
    pub fn retirement() -> Self {
        Self { waits_below: Some(i64::MIN), ..Self::default() }
    }
}

/// A worker that works in rounds.
///
/// It charges its work to the budget, reads no clock, and draws random numbers from the seed of
/// [`Config::first`], so that a run repeats. Unless [`Config::proves`], a worker that proves nothing
/// must at last answer [`Report::retirement`], or the run never ends.
pub(crate) trait Work: Send {
    /// Works until the budget has counted `until`, or a little longer.
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report;

    /// Takes a nogood from another worker.
    fn receive(&mut self, _: Nogood) {}

    /// Takes a clause that the model has gained, and returns whether it can. If not, it is built anew.
    fn restrict(&mut self, _clause: &[Literal], _budget: &mut Budget) -> bool {
        false
    }
}
