//! Rewriting a model into one that is quicker to search, with the way back to the stated one.
//!
//! To add a pass, give it a file, a row in [`PASSES`] and a case in `tests.rs`. It may draw only on
//! [`Rewrite::laws`], the statements that the question cannot drop.
//!
//! The stated variables keep their numbers, and new ones come after them.
//! A variable that a pass eliminates is left fixed, and an [`Undo`] gives it its value again.

mod aliases;
mod bounds;
mod constants;
mod definitions;
mod disjunctions;
mod flatten;
mod functions;
mod lanes;
mod literals;
mod optional;
mod polarity;
mod probing;
mod redundancy;
mod rewrite;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod unflatten;
mod views;

use std::borrow::Cow;
use std::ops::Deref;

use rustc_hash::FxHashSet;

#[cfg(feature = "cli")]
pub(crate) use aliases::Aliases;
#[cfg(feature = "cli")]
pub(crate) use bounds::infer_bounds;
#[cfg(feature = "cli")]
pub(crate) use flatten::flatten;
pub(crate) use flatten::post_flat;
pub(crate) use literals::tied_literal;
pub(crate) use rewrite::Question;
use rewrite::{Rewrite, Undo};
#[cfg(feature = "cli")]
pub(crate) use unflatten::unflatten;

use crate::budget::Budget;
use crate::constraints::clause;
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::model::{Model, Solution};
use crate::parts::{Part, Parts};

struct Pass {
    run: fn(&mut Rewrite<'_, '_>),
    keeps: Keeps,
}

/// What a pass leaves as it was. That decides which questions it may serve.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keeps {
    /// The model as its author wrote it. The FlatZinc reader runs these passes, even if presolve is off.
    StatedModel,
    /// Every solution, one for one. Most new passes keep this.
    Solutions,
    /// Every assignment of the [observed](Rewrite::observed) variables that is part of a solution.
    Observed,
    /// A best solution, or some solution if there is no objective. It runs only when one is sought.
    Optimum,
    /// The same. It is too dear for a model that one short search may solve, and so runs only under an objective, and if this part is in use.
    Best(Part),
}

/// The passes, in the order in which they run.
const PASSES: &[Pass] = &[
    Pass { run: constants::fold, keeps: Keeps::StatedModel },
    Pass { run: views::merge, keeps: Keeps::StatedModel },
    Pass { run: literals::substitute, keeps: Keeps::StatedModel },
    Pass { run: constants::fold, keeps: Keeps::StatedModel },
    Pass { run: bounds::infer, keeps: Keeps::StatedModel },
    Pass { run: functions::substitute, keeps: Keeps::Best(Part::Substitution) },
    Pass { run: probing::probe, keeps: Keeps::Best(Part::Probing) },
    Pass { run: definitions::trace_objective, keeps: Keeps::Optimum },
    Pass { run: lanes::separate, keeps: Keeps::Optimum },
    Pass { run: disjunctions::gather, keeps: Keeps::Optimum },
    Pass { run: optional::share_starts, keeps: Keeps::Solutions },
    Pass { run: polarity::weaken, keeps: Keeps::Observed },
];

/// A model as the solver searches it. It reads as that [`Model`].
pub(crate) struct Presolved<'a> {
    pub stated: &'a Model,
    model: Cow<'a, Model>,
    undo: Vec<Undo>,
    /// The position of the stated goal that is its objective.
    pub goal: usize,
    /// Whether a pass that keeps only some solution has changed it.
    may_lack_solutions: bool,
}

impl<'a> Presolved<'a> {
    /// Flattens the nested expressions, and unless presolve has no `parts`, runs the passes that suit the question.
    /// `named` are the literals that come with the question, such as assumptions. They keep their meaning.
    pub fn new(
        stated: &'a Model,
        question: Question,
        named: &[&[Literal]],
        parts: Option<Parts>,
        budget: Budget,
    ) -> Result<Self, Error> {
        Self::holding(stated, &[], question, named, parts, budget)
    }

    /// The same where the first goals are held to some values, and the next is the objective.
    pub fn holding(
        stated: &'a Model,
        held: &[i64],
        question: Question,
        named: &[&[Literal]],
        parts: Option<Parts>,
        budget: Budget,
    ) -> Result<Self, Error> {
        let mut model = Cow::Borrowed(stated);
        if question == Question::Solve && stated.goals.len() > 1 {
            model.to_mut().pursue(held);
        }
        flatten::flatten(&mut model, question)?;
        let mut rewrite = Rewrite::new(model, stated.vars().len(), question, named);
        rewrite.budget = budget;
        let optimises = question == Question::Solve && stated.optimizes();
        let mut may_lack_solutions = optimises;
        for pass in PASSES {
            let suits = match pass.keeps {
                Keeps::StatedModel => !stated.is_unflattened,
                Keeps::Solutions | Keeps::Observed => true,
                Keeps::Optimum => question == Question::Solve,
                Keeps::Best(part) => optimises && parts.is_some_and(|parts| parts.has(part)),
            };
            if parts.is_some() && suits && rewrite.model.has_values() {
                let size = |rewrite: &Rewrite<'_, '_>| {
                    (rewrite.model.statements.len(), rewrite.undo.len())
                };
                let before = size(&rewrite);
                (pass.run)(&mut rewrite);
                may_lack_solutions |= pass.keeps == Keeps::Optimum && size(&rewrite) != before;
            }
        }
        let (model, undo) = rewrite.finish();
        Ok(Self { stated, model, undo, goal: held.len(), may_lack_solutions })
    }

    /// The same with one more clause on the stated variables, unless that could lose a solution or names one that is eliminated.
    pub fn with_clause(&self, literals: &[Literal]) -> Option<Self> {
        let eliminated: FxHashSet<usize> = self.undo.iter().map(Undo::index).collect();
        if self.may_lack_solutions
            || literals.iter().any(|literal| eliminated.contains(&literal.var.index()))
        {
            return None;
        }
        let mut model = self.model.clone();
        model.to_mut().post(clause(literals));
        Some(Self { model, undo: self.undo.clone(), ..*self })
    }

    /// Whether it has variables that the stated model lacks.
    pub fn has_auxiliaries(&self) -> bool {
        self.model.vars().len() > self.stated.vars().len()
    }

    /// The values of the stated variables, given those of a solution of this model.
    pub fn restore(&self, mut values: Vec<i64>) -> Vec<i64> {
        for undo in self.undo.iter().rev() {
            undo.apply(&mut values);
        }
        values.truncate(self.stated.vars().len());
        values
    }

    /// The solution of the stated model that these values of this model's variables stand for.
    pub fn solution(&self, values: Vec<i64>) -> Solution {
        self.stated.solution(self.restore(values))
    }

    /// Whether values of this model's variables stand for a solution of the stated model.
    /// It is judged there, so that a fault of presolve shows too.
    pub fn accepts(&self, values: &[i64]) -> bool {
        match &self.model {
            Cow::Borrowed(stated) => stated.accepts(values),
            Cow::Owned(model) => {
                let stated = self.restore(values.to_vec());
                let has_cost = |objective: IntVar| {
                    let goal = &self.stated.goals[self.goal];
                    goal.read(&stated) == Some(goal.directed(objective.read(values)))
                };
                self.stated.accepts(&stated) && model.objective.is_none_or(has_cost)
            }
        }
    }
}

impl Deref for Presolved<'_> {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}
