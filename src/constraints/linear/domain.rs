//! `a·x + b·y + … = z + c` at domain strength, which is how a matrix is indexed by variables.

use super::Linear;
use crate::engine::{Context, Event, Fail, IntVar, Priority, Propagator, Reason, Setup, Status};

/// Tuples of values are tried one by one, so it waits until there are at most this many.
const MAX_TUPLES: u64 = 1 << 12;

/// Adds the propagator, if the equation has three to five terms, of which one has a unit factor.
/// It prunes nothing in large domains, so the equation needs its bounds propagator as well.
pub(super) fn post(equation: &Linear, setup: &mut Setup) {
    let mut terms = equation.terms.to_vec();
    // The widest variable with a unit factor is computed, and the values of the others are tried.
    terms.sort_by_key(|&(factor, var)| {
        (factor.unsigned_abs() == 1, setup.max(var) - setup.min(var))
    });
    let c = i64::try_from(-equation.constant);
    let (Some((unit @ (1 | -1), z)), 2..=4, Ok(c)) = (terms.pop(), terms.len(), c) else { return };
    let sizes = terms.iter().map(|&(_, var)| setup.size(var));
    let tuples = sizes.fold(1, u64::saturating_mul).min(MAX_TUPLES) as u32;
    let (factors, mut vars): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
    vars.push(if unit == 1 { -z } else { z });
    let supported =
        Supported { supports: vec![Vec::new(); vars.len()], factors, vars: vars.clone(), c };
    setup.add(supported, Priority::Slow).on(Event::Domain, vars).costs(
        512 + 4 * tuples,
        0,
        tuples / 4,
    );
}

struct Supported {
    factors: Vec<i64>,
    /// Those of the terms, and then `z`.
    vars: Vec<IntVar>,
    c: i64,
    /// Room for each variable's supported values, as runs of one.
    supports: Vec<Vec<(i64, i64)>>,
}

impl Supported {
    /// Records the values of the terms from `at` on that complete `sum`. Returns whether any do.
    fn complete(&mut self, at: usize, sum: i128, context: &Context) -> bool {
        let var = self.vars[at];
        let Some(&factor) = self.factors.get(at) else {
            let result = i64::try_from(sum).ok().filter(|&it| context.contains(var, it));
            self.supports[at].extend(result.map(|value| (value, value)));
            return result.is_some();
        };
        let mut is_any = false;
        for value in context.values(var) {
            if self.complete(at + 1, sum + i128::from(factor) * i128::from(value), context) {
                self.supports[at].push((value, value));
                is_any = true;
            }
        }
        is_any
    }

    /// Cites the terms' domains, and that `z` lacks each of their sums.
    fn explain_tuples(&self, reason: &mut Reason<'_>) {
        let (z, mut sums) = (self.vars[self.factors.len()], vec![-i128::from(self.c)]);
        for (&factor, &var) in self.factors.iter().zip(&self.vars) {
            reason.add_domain(var);
            if reason.max(var) - reason.min(var) > MAX_TUPLES as i64 {
                return reason.add_all();
            } else if !reason.is_focus(z) {
                let terms: Vec<_> =
                    reason.values(var).map(|it| i128::from(factor) * i128::from(it)).collect();
                sums =
                    sums.iter().flat_map(|sum| terms.iter().map(move |term| sum + term)).collect();
            }
        }
        if reason.is_focus(z) {
            return reason.add_domain(z);
        }
        sums.into_iter()
            .filter_map(|sum| i64::try_from(sum).ok())
            .for_each(|sum| reason.add(z.ne(sum)));
    }
}

impl Propagator for Supported {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let sizes = self.vars[..self.factors.len()].iter().map(|&var| context.size(var));
        if sizes.fold(1, u64::saturating_mul) > MAX_TUPLES {
            return Ok(Status::Fixpoint);
        }
        self.supports.iter_mut().for_each(Vec::clear);
        self.complete(0, -i128::from(self.c), context);
        for (supports, &var) in self.supports.iter_mut().zip(&self.vars) {
            supports.sort_unstable();
            context.keep_runs(var, supports)?;
        }
        Ok(Status::Fixpoint)
    }

    /// With all but two variables fixed, each value of one leaves one for the other, and one of the
    /// two is gone.
    fn explain(&self, reason: &mut Reason<'_>) {
        let factors = self.factors.iter().chain(&[-1]).map(|&factor| i128::from(factor));
        let mut terms: Vec<_> = factors.zip(self.vars.iter().copied()).collect();
        let span = |var: IntVar| -reason.root_min(-var) - reason.root_min(var);
        terms.sort_by_key(|&(_, var)| {
            (reason.value(var).is_none(), !reason.is_focus(var), span(var))
        });
        let (rest, pair) = terms.split_at(terms.len() - 2);
        let [(b, y), (c, z)] = if span(pair[0].1) <= span(pair[1].1) {
            [pair[0], pair[1]]
        } else {
            [pair[1], pair[0]]
        };
        let fixed = rest.iter().map(|&(a, x)| reason.value(x).map(|value| a * i128::from(value)));
        let Some(sum) =
            fixed.sum::<Option<i128>>().filter(|_| c != 0 && span(y) <= MAX_TUPLES as i64)
        else {
            return self.explain_tuples(reason);
        };
        rest.iter().for_each(|&(_, x)| reason.add_domain(x));
        for v in reason.root_min(y)..=-reason.root_min(-y) {
            let rest = i128::from(self.c) - sum - b * i128::from(v);
            if let (Ok(w), 0) = (i64::try_from(rest / c), rest % c) {
                reason.add_either(y.ne(v), z.ne(w));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Relation;
    use crate::constraints::harness::{Strength, check};
    use crate::engine::Op;

    #[test]
    fn every_value_is_supported() {
        check(Strength::Domain, |case| {
            let (vars, c) = (case.some_vars(3..=4), case.int(-3..=3));
            let terms: Vec<_> = vars[1..].iter().map(|&var| (case.int(-3..=3), var)).collect();
            let all = terms.iter().copied().chain([(-1, vars[0])]).collect();
            let mut equation = Linear::new(all, (-c).into(), Op::Eq);
            equation.has_domain_strength = true;
            case.post(Relation::new(equation), &vars, move |v| {
                terms.iter().zip(&v[1..]).map(|(term, v)| term.0 * v).sum::<i64>() == v[0] + c
            });
        });
    }
}
