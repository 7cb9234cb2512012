//! Half reification: `b ↔ c` becomes `b → c` if no other constraint minds `b` being true, and
//! `¬b → ¬c` if none minds it being false. That keeps the solutions on all other variables.
//!
//! MiniZinc could do this, but version 2.6.4 does it wrongly.

use super::rewrite::{Rewrite, Undo};
use crate::constraints::{Body, Condition, Statement};
use crate::engine::{IntVar, Literal, Op};
use crate::model::Model;

/// Which way a variable may move to break a constraint.
#[derive(Clone, Copy)]
enum Danger {
    Falling,
    Rising,
    Either,
}

/// How many uses of a variable may break if it falls, and how many if it rises.
#[derive(Clone, Copy, Default)]
struct Uses {
    if_falling: u32,
    if_rising: u32,
}

/// The uses of each variable.
struct Census(Vec<Uses>);

impl Census {
    /// Adds `step` uses of a view.
    fn count(&mut self, var: IntVar, danger: Danger, step: i32) {
        let Uses { if_falling, if_rising } = &mut self.0[var.index()];
        let (lower, higher) =
            if var.sign() == 0 { (if_falling, if_rising) } else { (if_rising, if_falling) };
        if !matches!(danger, Danger::Rising) {
            *lower = lower.saturating_add_signed(step);
        }
        if !matches!(danger, Danger::Falling) {
            *higher = higher.saturating_add_signed(step);
        }
    }

    fn of(&self, var: IntVar) -> Uses {
        let Uses { if_falling, if_rising } = self.0[var.index()];
        if var.sign() == 0 {
            Uses { if_falling, if_rising }
        } else {
            Uses { if_falling: if_rising, if_rising: if_falling }
        }
    }
}

/// Halves each reification that one direction serves for, from the outermost inwards.
pub(super) fn weaken(rewrite: &mut Rewrite<'_, '_>) {
    let mut open: Vec<usize> = rewrite
        .laws()
        .filter(|(_, law)| reified_flag(law, &rewrite.model).is_some())
        .map(|(at, _)| at)
        .collect();
    if open.is_empty() {
        return;
    }
    let is_observed = rewrite.observed();
    let mut census = Census(vec![Uses::default(); is_observed.len()]);
    for statement in &rewrite.model.statements {
        for_each_use(statement, &rewrite.model, |var, danger| census.count(var, danger, 1));
    }
    // By variable, the position of its reification.
    let mut definitions: Vec<Option<u32>> = vec![None; is_observed.len()];
    for &at in &open {
        if let Some(flag) = rewrite.model.statements[at].defines() {
            definitions[flag.index()] = Some(at as u32);
        }
    }
    while let Some(at) = open.pop() {
        let whole = rewrite.model.statements[at].clone();
        let Some(indicator) = reified_flag(&whole, &rewrite.model) else { continue };
        // The reification itself counts once each way.
        let Uses { if_falling, if_rising } = census.of(indicator);
        if is_observed[indicator.index()] || if_falling > 1 && if_rising > 1 {
            continue;
        }
        let half = match whole.body.reifiable() {
            Some(body) if if_rising > 1 => Statement {
                body: body.negation(),
                condition: Some(Condition::only_if(indicator.le(0))),
                ..*whole
            },
            _ => Statement::clone(&whole).under(Condition::only_if(indicator.ge(1))),
        };
        for_each_use(&whole, &rewrite.model, |var, danger| census.count(var, danger, -1));
        for_each_use(&half, &rewrite.model, |var, danger| {
            census.count(var, danger, 1);
            open.extend(definitions[var.index()].map(|at| at as usize));
        });
        rewrite.model.to_mut().statements[at] = half.into();
        rewrite.undo.push(Undo::Truth { indicator, statement: whole });
    }
}

/// The indicator of a full reification that may be halved. A single literal is left whole, since that costs
/// nothing, and so is a long parity, whose halves are dearer than the whole.
fn reified_flag(statement: &Statement, model: &Model) -> Option<IntVar> {
    let Some(Condition { literal, is_equivalence: true }) = statement.condition else {
        return None;
    };
    match &statement.body {
        Body::Xor(xor) if xor.literals.len() != 2 => None,
        body if body.reifiable().is_none() || body.as_literal().is_some() => None,
        _ => model.indicator(literal),
    }
}

/// Visits each variable of a statement, with the way in which it may break that.
fn for_each_use(statement: &Statement, model: &Model, mut visit: impl FnMut(IntVar, Danger)) {
    let mut visit_needed = |literal: Literal| match model.indicator(literal) {
        Some(indicator) => visit(indicator, Danger::Falling),
        None => visit(literal.var, Danger::Either),
    };
    match statement.condition {
        Some(Condition { is_equivalence: true, .. }) => {
            return statement.scope().iter().for_each(|&var| visit(var, Danger::Either));
        }
        Some(Condition { literal, .. }) => visit_needed(!literal),
        None => {}
    }
    match &statement.body {
        Body::AtLeast(at_least) => at_least.literals.iter().copied().for_each(visit_needed),
        Body::Linear(linear) if matches!(linear.op, Op::Le | Op::Ge) => {
            for &(factor, var) in &linear.terms {
                let helps = (factor > 0) == (linear.op == Op::Ge);
                visit(var, if helps { Danger::Falling } else { Danger::Rising });
            }
        }
        body => body.scope().iter().for_each(|&var| visit(var, Danger::Either)),
    }
}
