//! `x = y`, `x ≠ y` and `x ≤ y` on two views, at domain strength, each under an optional condition.

use crate::engine::{
    Context, Domains, Event, Fail, Inequalities, IntVar, Literal, Op, Priority, Propagator, Reason,
    Setup, Status,
};

pub(super) fn post(x: IntVar, y: IntVar, op: Op, condition: Option<Literal>, setup: &mut Setup) {
    if op == Op::Eq {
        setup
            .add(Equal { x, y, condition }, Priority::Fast)
            .on(Event::Domain, [x, y])
            .on_true(condition);
    } else if op == Op::Le && setup.learns {
        setup.add_precedence(x, y, condition);
    } else if op == Op::Le {
        setup
            .add(LessEqual { x, y, condition }, Priority::Fast)
            .on(Event::Min, [x, -y])
            .on_true(condition);
    } else if condition.is_some() || !setup.try_add_differences(&[x, y]) {
        setup
            .add(NotEqual { x, y, condition }, Priority::Fast)
            .on(Event::Fixed, [x, y])
            .on_true(condition);
    }
}

/// Whether a relation is required (`Some(true)`), waived, or waits on its condition.
#[inline(always)]
pub(super) fn required(condition: Option<Literal>, domains: &Domains) -> Option<bool> {
    let Some(literal) = condition else { return Some(true) };
    domains.truth(literal)
}

/// The relation cannot hold, so its condition must not.
pub(super) fn refute(condition: Option<Literal>, context: &mut Context) -> Result<Status, Fail> {
    context.enforce(!condition.ok_or(Fail)?)?;
    Ok(Status::Entailed)
}

struct Equal {
    x: IntVar,
    y: IntVar,
    condition: Option<Literal>,
}

impl Propagator for Equal {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let Self { x, y, condition } = *self;
        match required(condition, context) {
            Some(false) => Ok(Status::Entailed),
            None if context.intersects(x, y) => Ok(Status::Fixpoint),
            None => refute(condition, context),
            Some(true) => {
                context.intersect(x, y)?;
                context.intersect(y, x)?;
                Ok(if context.is_fixed(x) { Status::Entailed } else { Status::Fixpoint })
            }
        }
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        self.condition.into_iter().for_each(|condition| reason.add(condition));
        reason.add_disjoint(self.x, self.y);
    }

    fn precedences(&self, domains: &Domains, all: &mut Inequalities) {
        if required(self.condition, domains) == Some(true) {
            all.0.extend(
                [[self.x, self.y], [self.y, self.x]].map(|pair| (pair.map(|var| (1, var)), 0)),
            );
        }
    }
}

struct NotEqual {
    x: IntVar,
    y: IntVar,
    condition: Option<Literal>,
}

impl Propagator for NotEqual {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let Self { x, y, condition } = *self;
        let (fixed, other) = if context.is_fixed(x) { (x, y) } else { (y, x) };
        match (required(condition, context), context.value(fixed)) {
            (Some(false), _) => {}
            (_, None) => return Ok(Status::Fixpoint),
            (Some(true), Some(value)) => context.remove(other, value)?,
            (None, Some(value)) if !context.contains(other, value) => {}
            (None, _) if context.is_fixed(other) => return refute(condition, context),
            (None, _) => return Ok(Status::Fixpoint),
        }
        Ok(Status::Entailed)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        self.condition.into_iter().for_each(|condition| reason.add(condition));
        reason.add_domain(self.x);
        reason.add_domain(self.y);
    }
}

/// It knows when it is entailed, which counting needs. While learning, the graph of precedences serves.
struct LessEqual {
    x: IntVar,
    y: IntVar,
    condition: Option<Literal>,
}

impl Propagator for LessEqual {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let Self { x, y, condition } = *self;
        match required(condition, context) {
            Some(false) => return Ok(Status::Entailed),
            None if context.min(x) > context.max(y) => return refute(condition, context),
            None => {}
            Some(true) => {
                context.set_min(y, context.min(x))?;
                context.set_max(x, context.max(y))?;
            }
        }
        Ok(if context.max(x) <= context.min(y) { Status::Entailed } else { Status::Fixpoint })
    }

    fn precedences(&self, domains: &Domains, all: &mut Inequalities) {
        all.0.extend(
            (required(self.condition, domains) == Some(true))
                .then_some(([(1, self.x), (1, self.y)], 0)),
        );
    }
}
