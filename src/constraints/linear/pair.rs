//! `x = y`, `x ≠ y` and `x ≤ y` on two views, at domain strength, each under an optional condition.

use crate::engine::{
    Consequences, Context, Event, Fail, IntVar, Literal, Op, Priority, Propagator, Reason, Setup,
    Status,
};

struct Pair {
    x: IntVar,
    y: IntVar,
    condition: Option<Literal>,
}

impl Pair {
    fn consequences(&self, op: Op, all: &mut Consequences<'_>) {
        if all.applies(self.condition) == Some(true) {
            all.add(&[(1, self.x), (-1, self.y)], op, 0);
        }
    }
}

pub(super) fn post(x: IntVar, y: IntVar, op: Op, condition: Option<Literal>, setup: &mut Setup) {
    let pair = Pair { x, y, condition };
    if op == Op::Eq {
        setup.add(Equal(pair), Priority::Fast).on(Event::Domain, [x, y]).on_true(condition);
    } else if op == Op::Le && setup.learns {
        setup.add_precedence(x, y, condition);
    } else if op == Op::Le {
        setup.add(LessEqual(pair), Priority::Fast).on(Event::Min, [x, -y]).on_true(condition);
    } else if condition.is_some() || !setup.try_add_differences(&[x, y]) {
        setup.add(NotEqual(pair), Priority::Fast).on(Event::Fixed, [x, y]).on_true(condition);
    }
}

/// The relation cannot hold, so its condition must not.
pub(super) fn refute(condition: Option<Literal>, context: &mut Context) -> Result<Status, Fail> {
    context.refute(condition).map(|()| Status::Entailed)
}

struct Equal(Pair);

impl Propagator for Equal {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let Pair { x, y, condition } = self.0;
        match context.applies(condition) {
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
        reason.add_each(self.0.condition);
        reason.add_disjoint(self.0.x, self.0.y);
    }

    fn consequences(&self, all: &mut Consequences<'_>) {
        self.0.consequences(Op::Eq, all);
    }
}

struct NotEqual(Pair);

impl Propagator for NotEqual {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let Pair { x, y, condition } = self.0;
        let (fixed, other) = if context.is_fixed(x) { (x, y) } else { (y, x) };
        match (context.applies(condition), context.value(fixed)) {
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
        reason.add_each(self.0.condition);
        reason.add_domain(self.0.x);
        reason.add_domain(self.0.y);
    }
}

/// It knows when it is entailed, which counting needs. While learning, the graph of precedences serves.
struct LessEqual(Pair);

impl Propagator for LessEqual {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let Pair { x, y, condition } = self.0;
        match context.applies(condition) {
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

    fn consequences(&self, all: &mut Consequences<'_>) {
        self.0.consequences(Op::Le, all);
    }
}
