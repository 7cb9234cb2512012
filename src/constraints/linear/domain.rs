//! `a·x + b·y = z + c` at domain strength, which is how a matrix is indexed by two variables.

use crate::engine::{Context, Event, Fail, IntVar, Priority, Propagator, Setup, Status};
use crate::model::Constraint;

/// Pairs of values are tried one by one, so it waits until there are at most this many.
const MAX_PAIRS: u64 = 1 << 12;

/// Requires `a·x + b·y = z + c`. It prunes nothing in large domains, so post the relation as well.
pub(crate) fn supported_sum([a, b, c]: [i64; 3], vars: [IntVar; 3]) -> impl Constraint {
    Supported { a, b, c, vars, supports: Default::default() }
}

#[derive(Clone)]
struct Supported {
    a: i64,
    b: i64,
    c: i64,
    vars: [IntVar; 3],
    /// Room for each variable's supported values, as runs of one.
    supports: [Vec<(i64, i64)>; 3],
}

impl Supported {
    fn result(&self, x: i64, y: i64) -> Option<i64> {
        let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
        (product(self.a, x) + product(self.b, y) - i128::from(self.c)).try_into().ok()
    }
}

impl Constraint for Supported {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        self.result(values[0], values[1]) == Some(values[2])
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        setup.add(self.clone(), Priority::Slow).on(Event::Domain, self.vars);
        Ok(())
    }
}

impl Propagator for Supported {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let [x, y, z] = self.vars;
        if context.size(x).saturating_mul(context.size(y)) > MAX_PAIRS {
            return Ok(Status::Fixpoint);
        }
        self.supports.iter_mut().for_each(Vec::clear);
        for (u, v) in context.values(x).flat_map(|u| context.values(y).map(move |v| (u, v))) {
            if let Some(w) = self.result(u, v).filter(|&w| context.contains(z, w)) {
                for (supports, value) in self.supports.iter_mut().zip([u, v, w]) {
                    supports.push((value, value));
                }
            }
        }
        for (supports, var) in self.supports.iter_mut().zip(self.vars) {
            supports.sort_unstable();
            context.keep_runs(var, supports)?;
        }
        Ok(Status::Fixpoint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};

    #[test]
    fn every_value_is_supported() {
        check(Strength::Domain, |case| {
            let (vars, [a, b, c]) = (case.vars(3), [(); 3].map(|()| case.int(-3..=3)));
            let sum = supported_sum([a, b, c], [vars[0], vars[1], vars[2]]);
            case.post(sum, &vars, move |v| a * v[0] + b * v[1] == v[2] + c);
        });
    }
}
