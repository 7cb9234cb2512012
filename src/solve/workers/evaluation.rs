//! Judging a huge assignment that the assumptions give whole, without an engine.

use super::contract::{Opened, Opening};
use crate::budget::{Budget, Kernel};
use crate::engine::Op;

/// From so many variables, an engine costs much more than a look at each constraint.
const HUGE: usize = 1 << 12;

pub(super) fn open(opening: &Opening<'_>, budget: &mut Budget) -> Opened {
    let Opening { model, assumptions, is_named, .. } = *opening;
    if assumptions.len() < model.vars().len().max(if is_named { 0 } else { HUGE }) {
        return Opened::Unsuited;
    }
    let mut values = vec![i64::MIN; model.vars().len()];
    for given in assumptions.iter().filter(|literal| literal.op == Op::Eq) {
        values[given.var.index()] = given.var.unapply(given.value);
    }
    let is_given = values.iter().enumerate().all(|(index, &value)| model.allows(index, value));
    if !is_given
        || !model.has_values()
        || !assumptions.iter().all(|literal| literal.holds_in(&values))
    {
        return Opened::Unsuited;
    }
    let broken = model.statements.iter().find(|statement| !statement.holds_in(&values));
    // Only an engine can tell whether any other constraint is broken, or is to be refused.
    if broken.is_some_and(|statement| statement.as_all_different().is_none()) {
        return Opened::Unsuited;
    }
    budget.pay(values.len(), 16);
    (budget.stats.kernel, budget.stats.nodes) = (Kernel::General, 1);
    budget.stats.failures = broken.is_some().into();
    if broken.is_some() { Opened::Refuted } else { Opened::Solved(values, None) }
}
