//! What the search does differently with a linear relaxation.

use super::backtrack::{Search, State};
use super::objective::Objective;
use super::strategy::Strategy;
use crate::budget::Budget;
use crate::engine::{Halt, Lemma};
use crate::model::Model;
use crate::relaxation::{Effort, Relaxation, Settings, Step};
use crate::trace::Origin;

impl Search {
    /// At the root, gives it the relaxation of the model and strategy that it was made from, if there is one.
    pub fn add_relaxation(
        &mut self,
        model: &Model,
        strategy: &Strategy,
        effort: Effort,
        budget: &mut Budget,
    ) {
        if self.is_open() {
            let settings = Settings { effort, parts: strategy.parts, seed: strategy.seed };
            let made = Relaxation::new(model, strategy.objective, self.domains(), settings, budget);
            self.relaxation = made.map(Box::new);
        }
        if self.is_aimed_by_relaxation() {
            self.objective.iter_mut().for_each(Objective::stop_probing);
        }
    }

    /// Whether it has a relaxation that knows the objective, and so leads it towards the optimum.
    pub(super) fn is_aimed_by_relaxation(&self) -> bool {
        self.relaxation.as_ref().is_some_and(|relaxation| relaxation.has_objective())
    }

    /// Gives the relaxation a turn at the open node. Returns false once it has nothing to add there.
    #[inline]
    pub(super) fn relax(&mut self, budget: &mut Budget) -> bool {
        self.relaxation.is_some() && self.consult_relaxation(budget)
    }

    #[inline(never)]
    fn consult_relaxation(&mut self, budget: &mut Budget) -> bool {
        let Some(relaxation) = &mut self.relaxation else { return false };
        let bound = self.objective.as_ref().map(|objective| objective.var.le(objective.bound));
        let lemma = match bound.filter(|&bound| self.engine.context.truth(bound) != Some(true)) {
            Some(bound) => Lemma::of_facts([bound]),
            None => match relaxation.step(&mut self.engine, budget) {
                Step::Lemma(lemma) => lemma,
                Step::Again => return true,
                Step::Done => return false,
            },
        };
        if let Some(exported) = self.learner.as_mut().and_then(|learner| learner.exported.as_mut())
            && self.path.depth() == 0
        {
            exported.extend(lemma.conclusions.iter().filter_map(|it| Some([it.0?].into())));
        }
        let applied = self.engine.apply(&lemma);
        self.node(Origin::Root, applied.map_err(Halt::from), budget);
        true
    }

    /// Asks only for less than `best`, and keeps its tree, which was dear. If the gap has halved
    /// since it left the root, much more can be fixed there, so it restarts at its next failure.
    pub(super) fn improve_in_place(&mut self, best: i64) {
        let Some(objective) = &mut self.objective else { return };
        objective.improve(best);
        if objective.bound < objective.least.midpoint(objective.most) {
            self.runs.limit(1);
        }
        // The node of its own solution will now fail.
        if self.state == State::Closed {
            self.state = State::Open;
        }
    }
}
