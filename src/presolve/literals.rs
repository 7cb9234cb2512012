//! Replaces a Boolean that stands for a comparison such as `x = 3` by that literal.
//! The Boolean stays, tied to its literal, only if something needs it as a number.

use std::sync::Arc;

use super::aliases::Tie;
use super::rewrite::{Question, Rewrite, Undo};
use crate::constraints::{Statement, Substitution};
use crate::engine::{IntVar, Literal};
use crate::model::Model;

/// The ties of flags to literals on wider variables.
struct Flags {
    /// The variable of each one's name is the flag's indicator.
    ties: Vec<Tie>,
    /// By variable, the position of its tie.
    positions: Vec<Option<u32>>,
}

impl Flags {
    fn tie(&self, var: IntVar) -> Option<&Tie> {
        self.positions[var.index()].map(|at| &self.ties[at as usize])
    }
}

impl Substitution for Flags {
    fn var(&self, var: IntVar) -> IntVar {
        var
    }

    fn literal(&self, literal: Literal) -> Literal {
        let Some(tie) = self.tie(literal.var) else { return literal };
        let holds_at = |truth: i64| literal.accepts(literal.var.apply(tie.name.var.unapply(truth)));
        match (holds_at(0), holds_at(1)) {
            (false, true) => tie.literal,
            (true, false) => !tie.literal,
            _ => literal,
        }
    }
}

pub(super) fn substitute(rewrite: &mut Rewrite<'_, '_>) {
    rewrite.set_aliases_aside(|law| Tie::of(law).is_some());
    let mut ties = std::mem::take(&mut rewrite.aliases.ties);
    if ties.is_empty() {
        return;
    }
    let mut is_needed = needed_outside(rewrite);
    let model = rewrite.model.to_mut();
    let (mut positions, mut count) = (vec![None; model.vars().len()], 0);
    ties.retain_mut(|tie| {
        match tie.indicator(model).filter(|flag| positions[flag.index()].is_none()) {
            Some(indicator) => {
                (positions[indicator.index()], tie.name) = (Some(count), indicator.into());
                count += 1;
                true
            }
            None => {
                model.statements.push(tie.statement().into());
                false
            }
        }
    });
    let flags = Flags { ties, positions };
    for statement in &mut model.statements {
        if statement.scope().iter().any(|&var| flags.tie(var).is_some()) {
            Arc::make_mut(statement).substitute(&flags);
            statement.scope().iter().for_each(|var| is_needed[var.index()] = true);
        }
    }
    for tie in flags.ties {
        let Tie { name: Literal { var: indicator, .. }, literal, .. } = tie;
        if is_needed[indicator.index()] {
            model.statements.push(tie.statement().into());
        } else {
            model.retire(indicator.index());
            rewrite.undo.push(Undo::Literal { indicator, literal });
        }
    }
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

impl Tie {
    /// The view of its flag that is 1 when the literal is true, if the literal's variable is no flag itself.
    fn indicator(&self, model: &Model) -> Option<IntVar> {
        let (min, max) = model.bounds(self.literal.var);
        model.indicator(self.name).filter(|_| max - min > 1)
    }
}

/// If a statement says that a flag is equivalent to a literal on a wider variable: the flag's indicator, and the literal.
pub(crate) fn tied_literal(statement: &Statement, model: &Model) -> Option<(IntVar, Literal)> {
    let tie = Tie::of(statement)?;
    Some((tie.indicator(model)?, tie.literal))
}
