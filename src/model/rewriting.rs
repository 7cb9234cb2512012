//! The changes to a whole model that presolve makes.

use std::sync::Arc;

use super::{Goal, Model};
use crate::constraints::Substitution;
use crate::engine::{IntVar, Literal};

impl Model {
    /// The variables that the objective and the model's own search name.
    pub(crate) fn searched_vars(&self) -> impl Iterator<Item = IntVar> + '_ {
        let steps = self.branchings.iter().take(self.stated_steps).flat_map(|step| &step.vars);
        let held = self.neighbourhood.iter().flat_map(|(vars, _)| vars);
        let started = self.start.iter().map(|literal| literal.var);
        let goals = self.goals.iter().filter_map(Goal::view);
        steps.chain(held).copied().chain(goals).chain(started)
    }

    /// Replaces variables in the statements, the objective, the projection and the search.
    /// Symmetries and the schema stay as they are. `is_replaced` tells which variables change.
    pub(crate) fn substitute(
        &mut self,
        by: &dyn Substitution,
        is_replaced: impl Fn(IntVar) -> bool,
    ) {
        for statement in &mut self.statements {
            // One that other models share is copied only if it changes.
            if Arc::strong_count(statement) == 1
                || statement.scope().iter().any(|&var| is_replaced(var))
            {
                Arc::make_mut(statement).substitute(by);
            }
        }
        by.vars(self.objective.as_mut_slice());
        for goal in &mut self.goals {
            if let Some(var) = goal.value.as_var() {
                goal.value = by.var(var).into();
            }
        }
        by.vars(self.projection.as_deref_mut().unwrap_or_default());
        for step in &mut self.branchings {
            by.vars(&mut step.vars);
        }
        if let Some((vars, _)) = &mut self.neighbourhood {
            by.vars(vars);
        }
        for value in &mut self.start {
            *value = value.about(by.var(value.var.base()));
        }
    }

    /// Leaves a variable that nothing names any more one value, so that no search sees it.
    pub(crate) fn retire(&mut self, index: usize) {
        self.bounds[index] = (0, 0);
        self.gaps.remove(&index);
    }

    /// Keeps the variables at these indices, in this order, and returns what each old one has become.
    /// Nothing may name the others. The model has no names, symmetries or constraints of a user's own.
    #[cfg(feature = "cli")]
    pub(crate) fn renumber(&mut self, kept: &[usize]) -> Vec<Option<IntVar>> {
        let mut images = vec![None; self.bounds.len()];
        for (new, &old) in kept.iter().enumerate() {
            images[old] = Some(self.var(new));
        }
        self.bounds = kept.iter().map(|&old| self.bounds[old]).collect();
        let moved = |index: usize| images[index].map(IntVar::index);
        let gaps = std::mem::take(&mut self.gaps).into_iter();
        self.gaps = gaps.filter_map(|(index, gaps)| Some((moved(index)?, gaps))).collect();
        self.unbounded = self.unbounded.iter().filter_map(|&index| moved(index)).collect();
        self.unbounded.sort_unstable();
        self.substitute(&Views(|index: usize| images[index]), |_| true);
        images
    }
}

/// Replaces each variable for whose index the function gives a view.
pub(crate) struct Views<F>(pub F);

impl<F: Fn(usize) -> Option<IntVar>> Substitution for Views<F> {
    fn var(&self, var: IntVar) -> IntVar {
        self.0(var.index()).map_or(var, |view| var.of(view))
    }

    fn literal(&self, literal: Literal) -> Literal {
        self.0(literal.var.index()).map_or(literal, |view| literal.about(view))
    }
}
