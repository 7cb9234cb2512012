//! Bounds reasoning on a sum, in `i64` where that is known to fit and in `i128` otherwise.

use std::ops::{Add, Div, Mul, Rem, Sub};

use super::equal::{refute, required};
use super::form::Form;
use crate::engine::{
    Context, Event, Fail, IntVar, Literal, Op, Priority, Propagator, Setup, Status,
};

pub(super) trait Number:
    Copy
    + Ord
    + Send
    + 'static
    + From<i64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
{
    /// Converts a number that the form has shown to fit.
    fn fit(number: i128) -> Self;
    /// Converts a number that is known to lie within a domain's span.
    fn narrow(self) -> i64;
}

impl Number for i64 {
    fn fit(number: i128) -> Self {
        number as i64
    }

    fn narrow(self) -> i64 {
        self
    }
}

impl Number for i128 {
    fn fit(number: i128) -> Self {
        number
    }

    fn narrow(self) -> i64 {
        self as i64
    }
}

pub(super) fn post<N: Number>(form: &Form, op: Op, condition: Option<Literal>, setup: &mut Setup) {
    let terms = form
        .terms
        .iter()
        .map(|&(a, var)| (N::fit(a), var))
        .collect();
    let linear = Linear {
        terms,
        bound: N::fit(form.bound),
        op,
        condition,
    };
    let priority = if form.terms.len() <= 3 {
        Priority::Fast
    } else {
        Priority::Medium
    };
    let event = match op {
        Op::Eq => Event::Bounds,
        Op::Ne => Event::Fixed,
        _ => Event::Min,
    };
    setup
        .add(linear, priority)
        .on(event, form.terms.iter().map(|term| term.1))
        .on_true(condition);
}

struct Linear<N> {
    terms: Box<[(N, IntVar)]>,
    bound: N,
    op: Op,
    condition: Option<Literal>,
}

impl<N: Number> Propagator for Linear<N> {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let required = required(self.condition, context);
        if required == Some(false) {
            return Ok(Status::Entailed);
        }
        let zero = N::from(0);
        // How far the sum's minimum is below the bound, and its maximum above it.
        let (mut below, mut spread, mut widest) = (self.bound, zero, zero);
        for &(a, var) in &self.terms {
            let (min, max) = (context.min(var), context.max(var));
            let width = a * N::from(max - min);
            (below, spread, widest) = (below - a * N::from(min), spread + width, widest.max(width));
        }
        let above = spread - below;
        let is_out = below < zero || above < zero;
        let (is_false, is_true) = match self.op {
            Op::Eq => (is_out, spread == zero),
            Op::Ne => (below == zero && spread == zero, is_out),
            _ => (below < zero, above <= zero),
        };
        if is_false {
            return refute(self.condition, context);
        } else if is_true {
            return Ok(Status::Entailed);
        } else if required.is_none() {
            return Ok(Status::Fixpoint);
        }
        match self.op {
            Op::Ne if widest == spread => self.remove_last(below, context),
            Op::Eq if widest > below.min(above) => {
                self.cap(below, above, context).map(|()| Status::Again)
            }
            Op::Le if widest > below => self.cap(below, widest, context).map(|()| Status::Fixpoint),
            _ => Ok(Status::Fixpoint),
        }
    }
}

impl<N: Number> Linear<N> {
    /// Keeps each term within `rise` of its minimum, and within `fall` of its maximum.
    #[inline]
    fn cap(&self, rise: N, fall: N, context: &mut Context) -> Result<(), Fail> {
        for &(a, var) in &self.terms {
            let (min, max) = (context.min(var), context.max(var));
            let width = a * N::from(max - min);
            if width > rise {
                context.set_max(var, min + (rise / a).narrow())?;
            }
            if width > fall {
                context.set_min(var, max - (fall / a).narrow())?;
            }
        }
        Ok(())
    }

    /// With one variable unfixed, removes the value that is `slack` above the sum's minimum.
    fn remove_last(&self, slack: N, context: &mut Context) -> Result<Status, Fail> {
        let last = self.terms.iter().find(|term| !context.is_fixed(term.1));
        if let Some(&(a, var)) = last.filter(|term| slack % term.0 == N::from(0)) {
            context.remove(var, context.min(var) + (slack / a).narrow())?;
        }
        Ok(Status::Entailed)
    }
}
