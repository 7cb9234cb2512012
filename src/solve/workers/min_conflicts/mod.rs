//! Min-conflicts search for one solution of a huge, loose model.
//!
//! It makes a greedy first assignment, then moves variables that are in conflict. Where an
//! all-different makes variables a permutation, they swap values, and it is never broken.
//! It can find a solution, but never shows that there is none.

mod conflicts;
mod moves;
mod walk;

use super::contract::{Opened, Opening};
use crate::budget::{Budget, Kernel};
use crate::constraints::Statement;
use crate::engine::{IntVar, Literal, Op};
use crate::model::Model;
use crate::trace::Trace;
use crate::tuning::MinConflicts;
use conflicts::Conflicts;
use moves::Moves;
use walk::Walk;

/// Searches while it holds the values of the start, if it is asked for or suits the model.
pub(super) fn open(opening: &Opening<'_>, budget: &mut Budget) -> Opened {
    let tuning = &budget.tuning().min_conflicts;
    let Opening { model, assumptions, start, is_named, seed, trace } = *opening;
    if !is_named && model.vars().len() < tuning.huge {
        return Opened::Unsuited;
    }
    let (local, is_asked) = (Local::new(model, assumptions), is_named && start.is_empty());
    if !is_asked && !local.suits(tuning) {
        return Opened::Unsuited;
    }
    let held = if start.is_empty() { Vec::new() } else { [assumptions, start].concat() };
    let local = if start.is_empty() { local } else { Local::new(model, &held) };
    budget.stats.kernel = Kernel::Local;
    let found = local.search(seed, if is_asked { tuning.attempts } else { 1 }, trace, budget);
    found.map_or(Opened::GaveUp, |values| Opened::Solved(values, None))
}

/// A model under assumptions, in the terms of local search.
struct Local<'a> {
    model: &'a Model,
    assumptions: &'a [Literal],
    /// The raw values of the variables that never move. The others hold their minimum.
    values: Vec<i64>,
    is_frozen: Vec<bool>,
}

impl<'a> Local<'a> {
    fn new(model: &'a Model, assumptions: &'a [Literal]) -> Self {
        let bounds = model.vars().map(|var| model.bounds(var));
        let (mut values, mut is_frozen): (Vec<_>, Vec<_>) =
            bounds.map(|(min, max)| (min, min == max)).unzip();
        let posted = model.statements.iter().filter_map(|statement| statement.as_literal());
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

    /// Whether the model is huge and loose, and every move is cheap to judge.
    fn suits(&self, tuning: &MinConflicts) -> bool {
        let is_free = |var: &IntVar| !self.is_frozen[var.index()];
        let (mut free, mut values, mut mentions) = (0, 0, 0);
        for (min, max) in self.model.vars().filter(is_free).map(|var| self.model.bounds(var)) {
            (free, values) = (free + 1, values + (max - min + 1) as u128);
        }
        let are_cheap = self.model.statements.iter().all(|statement| {
            let vars = statement.scope();
            mentions += vars.iter().filter(|var| is_free(var)).count() as u128;
            vars.len() <= 1
                || conflicts::counted_range(self.model, statement).is_some()
                || self.is_easy_pair(statement)
        });
        are_cheap && free >= tuning.huge && values >= tuning.loose * mentions
    }

    /// Whether a constraint is on two variables, and holds for most of a few spread-out values.
    /// That tells `x ≠ y` from `x < y`, which is tight however large the domains are.
    fn is_easy_pair(&self, statement: &Statement) -> bool {
        let [x, y] = statement.scope()[..] else {
            return false;
        };
        let ends = |var| <[i64; 2]>::from(self.model.bounds(var));
        let ([x_min, x_max], [y_min, y_max]) = (ends(x), ends(y));
        let holds_at =
            |x_value, y_value| statement.holds(&|var| if var == x { x_value } else { y_value });
        holds_at(x_min, y_max) && holds_at(x_max, y_min)
    }

    /// The raw values of a solution, checked against the model, unless all `attempts` stall or the
    /// budget stops them.
    fn search(
        &self,
        seed: u64,
        attempts: u64,
        trace: Option<&Trace>,
        budget: &mut Budget,
    ) -> Option<Vec<i64>> {
        if !self.model.has_values() {
            return None;
        }
        (0..attempts).find_map(|attempt| {
            if !budget.spend(0, 0) {
                return None;
            }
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
