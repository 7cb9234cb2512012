//! Products, quotients, remainders and powers, by reasoning on bounds.
//!
//! One propagator serves them all. It splits the operands by sign, lets the operation narrow the
//! magnitudes in each case, and keeps the hull of the cases.

mod operations;
mod power;
mod shaving;
mod span;
#[cfg(test)]
mod tests;

use self::operations::{Div, Modulo, Operation, Times, include, ratio};
use self::power::{Power, Square};
use self::shaving::Shaving;
use self::span::Span;
use super::{Builtin, Relation, Scope, Substitution, Values};
use crate::engine::{
    Consequences, Context, Event, Fail, IntVar, Priority, Propagator, Reason, Setup, Status,
};

/// Requires `result` to be `x * y`.
///
/// ```
/// # use ferz::{Model, Solver, times};
/// let mut model = Model::new();
/// let (x, y, twelve) = (model.int_var(1..), model.int_var(1..), model.constant(12));
/// model.post(times(x, y, twelve));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 6);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn times(x: IntVar, y: IntVar, result: IntVar) -> Relation {
    Relation::new(Arithmetic { function: Function::Times, x, y, result })
}

/// Requires `result` to be `x / y`, rounded towards zero, and so `y` not to be zero.
pub fn div(x: IntVar, y: IntVar, result: IntVar) -> Relation {
    Relation::new(Arithmetic { function: Function::Div, x, y, result })
}

/// Requires `result` to be `x % y`, which has the sign of `x`, and so `y` not to be zero.
///
/// ```
/// # use ferz::{Model, Solver, modulo};
/// let mut model = Model::new();
/// let (x, seven, two) = (model.int_var(-20..=20), model.constant(7), model.constant(2));
/// model.post(modulo(x, seven, two));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 3); // 2, 9 and 16
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn modulo(x: IntVar, y: IntVar, result: IntVar) -> Relation {
    Relation::new(Arithmetic { function: Function::Modulo, x, y, result })
}

/// Requires `result` to be `x` to the power `y`.
///
/// Zero to the power zero is 1. A negative `y` means `1 / pow(x, -y)`, rounded towards zero.
pub fn pow(x: IntVar, y: IntVar, result: IntVar) -> Relation {
    Relation::new(Arithmetic { function: Function::Power, x, y, result })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Function {
    Times,
    Div,
    Modulo,
    Power,
}

/// `result` is the function of `x` and `y`.
#[derive(Clone)]
pub(crate) struct Arithmetic {
    pub function: Function,
    pub x: IntVar,
    pub y: IntVar,
    pub result: IntVar,
}

impl Builtin for Arithmetic {
    fn scope(&self) -> Scope<'_> {
        [self.x, self.y, self.result].into_iter().collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        [self.x, self.y, self.result] = [self.x, self.y, self.result].map(|var| by.var(var));
    }

    fn holds(&self, value: Values<'_>) -> bool {
        self.compute(value) == Some(value(self.result))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let vars = [self.x, self.y, self.result];
        match self.function {
            Function::Times => Narrowing(vars, Times).post(setup),
            Function::Div => Narrowing(vars, Div).post(setup),
            Function::Modulo => Narrowing(vars, Modulo).post(setup),
            Function::Power => Narrowing(vars, Power).post(setup),
        }
    }

    fn result(&self) -> Option<IntVar> {
        Some(self.result)
    }

    fn compute(&self, value: Values<'_>) -> Option<i64> {
        let (x, y) = (value(self.x), value(self.y));
        match self.function {
            Function::Times => Times::apply(x, y),
            Function::Div => Div::apply(x, y),
            Function::Modulo => Modulo::apply(x, y),
            Function::Power => Power::apply(x, y),
        }
    }

    fn decomposition(&self) -> Option<Relation> {
        let Self { function, x, y, result } = *self;
        match function {
            Function::Times => Some(result.eq(x * y)),
            Function::Div => Some(result.eq(x / y)),
            Function::Modulo => Some(result.eq(x % y)),
            Function::Power => None,
        }
    }
}

/// The propagator of an operation, on the two operands and the result.
#[derive(Clone, Copy)]
struct Narrowing<O>([IntVar; 3], O);

impl<O: Operation> Narrowing<O> {
    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let [x, y, z] = self.0;
        if let Some(sign) = ratio(x, y).filter(|_| O::IS_PRODUCT) {
            return Narrowing([x, x, if sign == 1 { z } else { -z }], Square).post(setup);
        }
        O::prepare(self.0, setup)?;
        setup.add(*self, Priority::Fast).on(Event::Bounds, self.0);
        let repeats = |a: IntVar, b: IntVar| a.index() == b.index() && !setup.is_fixed(a);
        if let Some((var, _)) = [(x, z), (y, z), (x, y)][..if O::IS_UNARY { 1 } else { 3 }]
            .iter()
            .find(|pair| repeats(pair.0, pair.1))
        {
            // Narrowing alone creeps on `x / (x + 1)`, and would never give a slow one its turn.
            let priority = match O::DIVIDES && repeats(x, y) {
                true => Priority::Fast,
                false => Priority::Slow,
            };
            setup
                .add(Shaving { operation: *self, repeated: *var }, priority)
                .on(Event::Bounds, self.0);
        }
        Ok(())
    }
}

/// Narrows spans of any signs.
#[inline]
fn narrow<O: Operation>([x, y, z]: [Span; 3]) -> Option<[Span; 3]> {
    if x.min >= 0 && y.min >= 0 {
        return O::narrow_signed([x, y, z], [false, false]);
    }
    let mut hull = None;
    for negative in [[false, false], [false, true], [true, false], [true, true]] {
        let magnitudes =
            |span: Span, negative| span.negated_if(negative).within(i64::from(negative), i64::MAX);
        if let (Some(x), Some(y)) = (magnitudes(x, negative[0]), magnitudes(y, negative[1])) {
            let signed =
                |[x, y, z]: [Span; 3]| [x.negated_if(negative[0]), y.negated_if(negative[1]), z];
            include(&mut hull, O::narrow_signed([x, y, z], negative).map(signed));
        }
    }
    hull
}

impl<O: Operation> Propagator for Narrowing<O> {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let old = self.0.map(|var| Span::of(var, context));
        let new = narrow::<O>(old).ok_or(Fail)?;
        for (var, span) in self.0.into_iter().zip(new) {
            context.set_min(var, span.min)?;
            context.set_max(var, span.max)?;
        }
        let [x, y, _] = old.map(Span::value);
        if x.is_some() && y.is_some() || O::ABSORBS_ZERO && (x == Some(0) || y == Some(0)) {
            return Ok(Status::Entailed);
        }
        Ok(Status::Again)
    }

    fn consequences(&self, all: &mut Consequences<'_>) {
        O::consequences(self.0, all);
    }

    /// Cites the bounds without which narrowing would not fail.
    fn explain(&self, reason: &mut Reason<'_>) {
        let sides = self.0.map(|var| [var, -var]);
        let mut bounds = sides.map(|sides| sides.map(|side| reason.min(side)));
        let fails = |bounds: [[i64; 2]; 3]| {
            narrow::<O>(bounds.map(|[min, negated]| Span::new(min, -negated))).is_none()
        };
        // If one narrowing does not show the failure, every bound is needed.
        let is_shown = fails(bounds);
        for (at, side) in (0..6).map(|place| (place / 2, place % 2)) {
            let own = std::mem::replace(&mut bounds[at][side], reason.free_min(sides[at][side]));
            if own != bounds[at][side] && !(is_shown && fails(bounds)) {
                bounds[at][side] = own;
                reason.add(sides[at][side].ge(own));
            }
        }
    }
}
