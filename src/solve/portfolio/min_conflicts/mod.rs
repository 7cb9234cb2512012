//! The local kernel: min-conflicts search for one solution of a huge, loose model.
//!
//! It makes a greedy first assignment, then moves variables that are in conflict. Where an
//! all-different makes variables a permutation, they swap values, and it is never broken.
//! It can find a solution, but never shows that there is none.

mod conflicts;
mod moves;
mod walk;

use crate::budget::Budget;
use crate::engine::{IntVar, Literal, Op};
use crate::model::{Constraint, Model, Shape};
use crate::trace::Trace;
use conflicts::Conflicts;
use moves::Moves;
use walk::Walk;

/// A model is huge from this many free variables,
const HUGE: usize = 128;
/// and loose if they have, on average, this many values for each constraint on them.
const LOOSE: u128 = 32;

/// A model under assumptions, in the terms of local search.
pub(crate) struct Local<'a> {
    model: &'a Model,
    assumptions: &'a [Literal],
    /// The raw values of the variables that never move. The others hold their minimum.
    values: Vec<i64>,
    is_frozen: Vec<bool>,
}

impl<'a> Local<'a> {
    pub fn new(model: &'a Model, assumptions: &'a [Literal]) -> Self {
        let bounds = model.vars().map(|var| model.bounds(var));
        let (mut values, mut is_frozen): (Vec<_>, Vec<_>) =
            bounds.map(|(min, max)| (min, min == max)).unzip();
        let posted = model.constraints().iter().filter_map(|constraint| as_literal(&**constraint));
        for literal in
            posted.chain(assumptions.iter().copied()).filter(|literal| literal.op == Op::Eq)
        {
            let (index, raw) = (literal.var.index(), literal.var.unapply(literal.value));
            if model.allows(index, raw) {
                (values[index], is_frozen[index]) = (raw, true);
            }
        }
        Self { model, assumptions, values, is_frozen }
    }

    /// Whether a model could suit, judged without reading it.
    pub fn may_suit(model: &Model) -> bool {
        model.vars().len() >= HUGE
    }

    /// Whether the model is huge and loose, and every move is cheap to judge.
    pub fn suits(&self) -> bool {
        let is_free = |var: &IntVar| !self.is_frozen[var.index()];
        let (mut free, mut values, mut mentions) = (0, 0, 0);
        for (min, max) in self.model.vars().filter(is_free).map(|var| self.model.bounds(var)) {
            (free, values) = (free + 1, values + (max - min + 1) as u128);
        }
        let are_cheap = self.model.constraints().iter().all(|constraint| {
            let vars = constraint.vars();
            mentions += vars.iter().filter(|var| is_free(var)).count() as u128;
            vars.len() <= 1
                || conflicts::counted_range(self.model, &**constraint).is_some()
                || self.is_easy_pair(&**constraint)
        });
        are_cheap && free >= HUGE && values >= LOOSE * mentions
    }

    /// Whether a constraint is on two variables, and holds for most of a few spread-out values.
    /// That tells `x ≠ y` from `x < y`, which is tight however large the domains are.
    fn is_easy_pair(&self, constraint: &dyn Constraint) -> bool {
        let &[x, y] = constraint.vars() else {
            return false;
        };
        let ends = |var| <[i64; 2]>::from(self.model.bounds(var));
        let ([x_min, x_max], [y_min, y_max]) = (ends(x), ends(y));
        constraint.holds(&[x_min, y_max]) && constraint.holds(&[x_max, y_min])
    }

    /// The raw values of a solution, checked against the model, unless all `attempts` stall or the
    /// budget stops them.
    pub fn search(
        &self,
        seed: u64,
        attempts: u64,
        trace: Option<&Trace>,
        budget: &mut Budget,
    ) -> Option<Vec<i64>> {
        self.model.has_values().then_some(())?;
        (0..attempts).find_map(|attempt| {
            budget.spend(0, 0).then_some(())?;
            budget.stats.restarts += u64::from(attempt > 0);
            let moves = Moves::new(self.model, &self.is_frozen, &self.values)?;
            let conflicts = Conflicts::new(self, &moves);
            let values =
                Walk::new(conflicts, moves, seed, attempt).run(&self.is_frozen, trace, budget)?;
            let holds = |literal: &Literal| literal.holds_in(&values);
            (self.assumptions.iter().all(holds) && self.model.accepts(&values)).then_some(values)
        })
    }
}

/// The literal that a constraint comes to, if it is one.
fn as_literal(constraint: &dyn Constraint) -> Option<Literal> {
    match (constraint.vars().len() == 1).then(|| constraint.shape())? {
        Shape::AtLeast(1, literals) if literals.len() == 1 => Some(literals[0]),
        _ => None,
    }
}
