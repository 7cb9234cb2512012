//! Replaces a Boolean that stands for a comparison such as `x = 3` by that literal.
//! The Boolean stays, tied to its literal, only if something needs it as a number.

use std::sync::Arc;

use super::rewrite::{Question, Rewrite, Undo};
use crate::constraints::{Condition, Statement, Substitution};
use crate::engine::{IntVar, Literal};
use crate::model::Model;

/// A flag, and the statement that ties it to a literal.
struct Tie {
    /// The view of the flag that is 1 exactly when the literal is true.
    indicator: IntVar,
    literal: Literal,
    /// The statement's position.
    at: usize,
}

struct Ties {
    all: Vec<Tie>,
    /// By variable, the position of its tie.
    positions: Vec<Option<u32>>,
}

impl Ties {
    fn of(&self, var: IntVar) -> Option<&Tie> {
        self.positions[var.index()].map(|at| &self.all[at as usize])
    }
}

impl Substitution for Ties {
    fn var(&self, var: IntVar) -> IntVar {
        var
    }

    fn literal(&self, literal: Literal) -> Literal {
        let Some(tie) = self.of(literal.var) else { return literal };
        let holds_at =
            |truth: i64| literal.accepts(literal.var.apply(tie.indicator.unapply(truth)));
        match (holds_at(0), holds_at(1)) {
            (false, true) => tie.literal,
            (true, false) => !tie.literal,
            _ => literal,
        }
    }
}

pub(super) fn substitute(rewrite: &mut Rewrite<'_, '_>) {
    let mut ties = Ties { all: Vec::new(), positions: Vec::new() };
    for (at, law) in rewrite.laws() {
        let Some((indicator, literal)) = law.tie(&rewrite.model) else { continue };
        ties.positions.resize(rewrite.model.vars().len(), None);
        if ties.of(indicator).is_none() {
            ties.positions[indicator.index()] = Some(ties.all.len() as u32);
            ties.all.push(Tie { indicator, literal, at });
        }
    }
    if ties.all.is_empty() {
        return;
    }
    let mut is_needed = needed_outside(rewrite);
    let mut own_ties = ties.all.iter().map(|tie| tie.at).peekable();
    for (at, statement) in rewrite.model.to_mut().statements.iter_mut().enumerate() {
        let names_flag =
            |statement: &Statement| statement.scope().iter().any(|&var| ties.of(var).is_some());
        if own_ties.next_if_eq(&at).is_none() && names_flag(statement) {
            Arc::make_mut(statement).substitute(&ties);
            statement.scope().iter().for_each(|var| is_needed[var.index()] = true);
        }
    }
    let mut dropped = Vec::new();
    for &Tie { indicator, at, .. } in
        ties.all.iter().filter(|tie| !is_needed[tie.indicator.index()])
    {
        rewrite
            .undo
            .push(Undo::Truth { indicator, statement: rewrite.model.statements[at].clone() });
        rewrite.model.to_mut().retire(indicator.index());
        dropped.push(at);
    }
    rewrite.remove(dropped);
}

/// By variable, whether anything but a statement needs it. A count does not need a flag that it can do without.
fn needed_outside(rewrite: &Rewrite<'_, '_>) -> Vec<bool> {
    if rewrite.question != Question::Count || rewrite.model.projection.is_some() {
        return rewrite.observed();
    }
    let mut is_needed = rewrite.pinned();
    rewrite.model.searched_vars().for_each(|var| is_needed[var.index()] = true);
    is_needed
}

impl Statement {
    /// If it says that a flag is equivalent to a literal on a wider variable: the flag's indicator, and the literal.
    pub(crate) fn tie(&self, model: &Model) -> Option<(IntVar, Literal)> {
        let Some(Condition { literal: flag, is_equivalence: true }) = self.condition else {
            return None;
        };
        let literal = self.body.as_literal()?;
        let (min, max) = model.bounds(literal.var);
        // Past the range, a literal's constant is not what was stated.
        let suits = max - min > 1 && literal.value.unsigned_abs() <= IntVar::LIMIT as u64;
        Some((model.indicator(flag).filter(|_| suits)?, literal))
    }
}
