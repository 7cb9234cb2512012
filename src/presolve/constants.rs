//! Folds fixed variables into sums, clauses and conditions, and what then speaks of one variable into its domain.

use std::sync::Arc;

use super::rewrite::Rewrite;
use crate::constraints::{Body, Statement};
use crate::engine::{IntVar, Literal, Op};
use crate::model::Model;

pub(super) fn fold(rewrite: &mut Rewrite<'_, '_>) {
    let mut settled = Vec::new();
    for at in 0..rewrite.model.statements.len() {
        let statement = &rewrite.model.statements[at];
        if is_switched_off(statement, &rewrite.model) {
            settled.push(at);
            continue;
        }
        if has_constants(statement, &rewrite.model) {
            let model = rewrite.model.to_mut();
            let mut statements = std::mem::take(&mut model.statements);
            take_out_constants(Arc::make_mut(&mut statements[at]), model);
            model.statements = statements;
        }
        if rewrite.is_law(&rewrite.model.statements[at]) && absorb(at, rewrite) {
            settled.push(at);
        }
    }
    rewrite.remove(settled);
}

/// The truth of a literal whose variable is fixed. The engine drops other decided literals when it posts them.
fn fixed_truth(literal: Literal, model: &Model) -> Option<bool> {
    model.value(literal.var).map(|value| literal.accepts(value))
}

/// Whether it is the half of a reification whose condition is false.
fn is_switched_off(statement: &Statement, model: &Model) -> bool {
    statement.condition.is_some_and(|condition| {
        !condition.is_equivalence && fixed_truth(condition.literal, model) == Some(false)
    })
}

fn condition_truth(statement: &Statement, model: &Model) -> Option<bool> {
    fixed_truth(statement.condition?.literal, model)
}

/// Whether its condition, or a part of its sum or clause, is fixed.
fn has_constants(statement: &Statement, model: &Model) -> bool {
    let is_fixed = |var: IntVar| model.value(var).is_some();
    condition_truth(statement, model).is_some()
        || match &statement.body {
            Body::Linear(linear) => linear.terms.iter().any(|&(_, var)| is_fixed(var)),
            Body::AtLeast(at_least) => {
                at_least.literals.iter().any(|literal| is_fixed(literal.var))
            }
            _ => false,
        }
}

fn take_out_constants(statement: &mut Statement, model: &Model) {
    let truth = condition_truth(statement, model);
    match (truth, statement.body.reifiable()) {
        (Some(true), _) => statement.condition = None,
        (Some(false), Some(reifiable)) => {
            (statement.body, statement.condition) = (reifiable.negation(), None)
        }
        _ => {}
    }
    match &mut statement.body {
        Body::Linear(linear) => linear.fold(|var| model.value(var)),
        Body::AtLeast(at_least) => at_least.fold(|literal| fixed_truth(literal, model)),
        _ => {}
    }
}

/// Takes the law at a position into the domains, if they can say all that it does. Returns whether they now do.
fn absorb(at: usize, rewrite: &mut Rewrite<'_, '_>) -> bool {
    let statement = &rewrite.model.statements[at];
    if let Some(literal) = statement.as_literal() {
        return require(literal, rewrite);
    }
    match statement.unconditional() {
        Some(Body::AtLeast(at_least)) if at_least.count == 0 => true,
        Some(Body::AtLeast(at_least)) if at_least.count > at_least.literals.len() => {
            refute(rewrite)
        }
        Some(Body::AtLeast(at_least)) if at_least.is_conjunction() => {
            let literals = at_least.literals.clone();
            literals.iter().filter(|&&literal| require(literal, rewrite)).count() == literals.len()
        }
        Some(Body::Linear(linear)) if linear.terms.is_empty() => {
            linear.op.holds(linear.constant, 0) || refute(rewrite)
        }
        Some(Body::Member(member)) => {
            let member = member.clone();
            rewrite.model.to_mut().restrict(member.var, &member.runs)
        }
        _ => false,
    }
}

/// Takes a law that nothing satisfies into the domains.
fn refute(rewrite: &mut Rewrite<'_, '_>) -> bool {
    rewrite.model.to_mut().refute();
    true
}

/// Makes a literal true by narrowing its variable, and returns whether it has. It makes no hole,
/// since searches that do not propagate do better on whole ranges.
fn require(literal: Literal, rewrite: &mut Rewrite<'_, '_>) -> bool {
    let Literal { var, op, value } = literal;
    let (min, max) = rewrite.model.range(var);
    let run = match op {
        _ if rewrite.model.truth(literal) == Some(true) => return true,
        Op::Eq => (value, value),
        Op::Le => (i64::MIN, value),
        Op::Ge => (value, i64::MAX),
        Op::Ne if min == i128::from(value) => (value + 1, i64::MAX),
        Op::Ne if max == i128::from(value) => (i64::MIN, value - 1),
        Op::Ne => return false,
    };
    rewrite.model.to_mut().restrict(var, &[run])
}
