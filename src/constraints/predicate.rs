//! Any condition, given as a closure, propagated by forward checking.

use std::sync::Arc;

use super::statement::gather;
use super::{Builtin, Relation, Scope, Substitution, Values};
use crate::engine::{Context, Event, Fail, IntVar, Priority, Propagator, Setup, Status};

/// The last unfixed variable is filtered only if it has at most this many values.
const MAX_FILTERED: u64 = 1 << 12;

/// Requires `holds` to accept the values of `vars`, which it gets in the same order.
///
/// It is asked about each value of the last unfixed variable, so it prunes late: prefer a built-in
/// constraint where one fits.
///
/// ```
/// # use ferz::{Model, Solver, predicate};
/// let mut model = Model::new();
/// let sides = model.int_vars(3, 1..=13);
/// model.post(predicate(&sides, |v| v[0] < v[1] && v[0] * v[0] + v[1] * v[1] == v[2] * v[2]));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 3);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn predicate(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    holds: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
) -> Relation {
    Relation::new(Predicate::new(super::collect(vars), holds))
}

#[derive(Clone)]
pub(crate) struct Predicate {
    vars: Vec<IntVar>,
    holds: Arc<Test>,
    /// Room for the values, in the propagator's copy.
    values: Vec<i64>,
}

type Test = dyn Fn(&[i64]) -> bool + Send + Sync;

impl Predicate {
    pub fn new(vars: Vec<IntVar>, holds: impl Fn(&[i64]) -> bool + Send + Sync + 'static) -> Self {
        Self { vars, holds: Arc::new(holds), values: Vec::new() }
    }
}

impl Builtin for Predicate {
    fn scope(&self) -> Scope<'_> {
        Scope::Listed(&self.vars)
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.vars(&mut self.vars);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        (self.holds)(&gather(&self.vars, value))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        setup.add(self.clone(), Priority::Slow).on(Event::Fixed, &self.vars);
        Ok(())
    }
}

impl Propagator for Predicate {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let Self { vars, holds, values } = self;
        let mut open = vars.iter().filter(|&&var| !context.is_fixed(var)).map(|var| var.base());
        let last = open.next();
        if last.is_some_and(|last| context.size(last) > MAX_FILTERED || open.any(|var| var != last))
        {
            return Ok(Status::Fixpoint);
        }
        values.clear();
        values.extend(vars.iter().map(|&var| context.min(var)));
        let Some(last) = last else {
            return if holds(values) { Ok(Status::Entailed) } else { Err(Fail) };
        };
        context.retain(last, |_, raw| {
            for (value, var) in values.iter_mut().zip(&*vars).filter(|(_, var)| var.base() == last)
            {
                *value = var.apply(raw);
            }
            holds(values)
        })?;
        Ok(Status::Entailed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};

    #[test]
    fn closure_holds() {
        check(Strength::Checked, |case| {
            let vars = case.some_vars(0..=4);
            let holds = |v: &[i64]| v.iter().zip(1..).map(|(v, i)| v * v * i).sum::<i64>() % 3 != 1;
            case.post(predicate(&vars, holds), &vars, holds);
        });
    }
}
