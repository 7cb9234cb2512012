//! What a search takes from others that work on the same model, and what it gives them.
//!
//! All of it holds for the solutions that are better than the best one known.

use super::backtrack::Search;
use super::learner::Nogood;
use crate::budget::Budget;
use crate::engine::{Fail, Literal};
use crate::trace::Origin;

/// A search that does not return to its root holds no more nogoods than this for it.
const MAX_IMPORTED: usize = 1 << 14;

impl Search {
    /// Makes free search try a solution's values first.
    pub fn follow(&mut self, values: &[i64]) {
        self.brancher.phases.follow(values.iter().copied());
    }

    /// Asks only for improvements on a solution, unless it has one that is as good.
    pub fn improve_on(&mut self, values: &[i64]) {
        let value =
            self.objective.as_ref().map(|objective| (objective.var.read(values), objective.bound));
        if let Some((value, _)) = value.filter(|(value, bound)| value <= bound) {
            self.follow(values);
            self.improve(value);
        }
    }

    /// No solution that it has still to find is below this.
    pub fn lower_bound(&self) -> i64 {
        self.objective.as_ref().map_or(i64::MIN, |objective| objective.least)
    }

    /// Keeps a nogood until the search is next at its root.
    pub fn receive(&mut self, nogood: Nogood) {
        if self.imported.len() < MAX_IMPORTED || nogood.len() == 1 && self.imported.pop().is_some()
        {
            self.imported.push(nogood);
        }
    }

    /// Starts over with one more clause, and keeps what it has learnt.
    pub fn restrict(&mut self, clause: &[Literal], budget: &mut Budget) {
        if !self.is_done() {
            self.backtrack(0);
            let added = self.engine.restrict(clause);
            self.node(Origin::Root, added.map_err(Into::into), budget);
        }
    }

    pub(super) fn add_imported(&mut self) -> Result<(), Fail> {
        let count = if self.engine.context.depth() == 0 { self.imported.len() } else { 0 };
        self.imported
            .drain(..count)
            .try_for_each(|nogood| self.engine.add_nogood(nogood.iter().copied()))
    }

    /// The short nogoods that it has learnt since it was last asked. It keeps none before that.
    pub fn take_nogoods(&mut self) -> Vec<Nogood> {
        self.learner
            .as_mut()
            .and_then(|learner| learner.exported.replace(Vec::new()))
            .unwrap_or_default()
    }

    /// Starts over in the neighbourhood where `held` holds and the objective is at most `bound`. Its nogoods
    /// leave those facts out, so they are short, and they are forgotten with it.
    /// No later bound is above `ceiling`, and some solution is not.
    pub fn explore(&mut self, held: &[Literal], bound: i64, ceiling: i64, budget: &mut Budget) {
        self.floor = 0;
        self.backtrack(0);
        self.engine.forget();
        if let Some(learner) = &mut self.learner {
            learner.analysis.trust_first_level();
        }
        let Some(objective) = &mut self.objective else { return };
        objective.reset(ceiling);
        let within = objective.var.le(bound);
        self.node(Origin::Root, Ok(()), budget);
        self.objective.iter_mut().for_each(|objective| objective.reset(bound));
        self.runs.start(true);
        self.enter([held.iter().chain([&within])], budget);
        budget.burn(self.engine.take_cost());
    }
}
