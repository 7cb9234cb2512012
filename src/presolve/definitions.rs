//! Says which variable an equation defines, where the model has not, for the sums that make up the objective.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::rewrite::Rewrite;
use crate::constraints::body::Linear;
use crate::constraints::{Body, Builtin};
use crate::engine::{IntVar, Op};
use crate::model::Model;

/// Follows equations from the objective to its terms, and from each of those to theirs.
pub(super) fn trace_objective(rewrite: &mut Rewrite<'_, '_>) {
    let Some(objective) = rewrite.model.objective else { return };
    // By variable, the equations that may define it. Those that say so come first.
    let mut candidates = FxHashMap::<usize, VecDeque<usize>>::default();
    for (at, law) in rewrite.laws() {
        let Some(Body::Linear(equation @ Linear { op: Op::Eq, .. })) = law.unconditional() else {
            continue;
        };
        if let Some(result) = equation.result() {
            candidates.entry(result.index()).or_default().push_front(at);
        }
        for total in totals(equation, objective, &rewrite.model) {
            candidates.entry(total.index()).or_default().push_back(at);
        }
    }
    let mut is_used = vec![false; rewrite.model.statements.len()];
    let mut open = vec![objective];
    while let Some(var) = open.pop() {
        let equations = candidates.remove(&var.index()).unwrap_or_default();
        let Some(at) = equations.into_iter().find(|&at| !is_used[at]) else { continue };
        is_used[at] = true;
        let statement = &rewrite.model.statements[at];
        open.extend_from_slice(&statement.scope());
        if statement.defines().map(IntVar::index) != Some(var.index())
            && let Body::Linear(equation) = &mut rewrite.statement_mut(at).body
        {
            equation.define(var);
        }
    }
}

/// The variables that may be an equation's total: the objective, and unless it names its total, the widest terms.
fn totals(equation: &Linear, objective: IntVar, model: &Model) -> Vec<IntVar> {
    let width = |&(factor, var): &(i64, IntVar)| {
        let (min, max) = model.bounds(var);
        i128::from(factor).abs() * i128::from(max - min)
    };
    let widest = equation.terms.iter().map(width).fold(2, i128::max);
    let is_total = |term: &&(i64, IntVar)| {
        let (factor, var) = **term;
        let is_widest = equation.result().is_none() && width(term) == widest;
        factor.unsigned_abs() == 1 && (var.index() == objective.index() || is_widest)
    };
    equation.terms.iter().filter(is_total).map(|&(_, var)| var).collect()
}
