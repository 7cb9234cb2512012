//! Linear =, ≠ and ≤: plain, half-reified and reified.
//!
//! A reified relation is two half-reified ones. Each half is put in a normal form when it is posted,
//! and gets the cheapest propagator that serves it.

mod bounds;
#[cfg(feature = "cli")]
mod domain;
mod form;
mod pair;
mod sum;

#[cfg(feature = "cli")]
pub(crate) use domain::supported_sum;
use smallvec::SmallVec;
pub use sum::{Operand, Sum};

use crate::engine::{Domains, Fail, IntVar, Literal, Op, Setup};
use crate::error::Error;
use crate::model::{Constraint, Shape};
use form::Form;

/// A comparison between linear expressions, such as `(x + 2 * y).le(z)`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Relation {
    /// The terms' variables, then the condition's, if there is one.
    vars: SmallVec<[IntVar; 3]>,
    coefficients: SmallVec<[i64; 2]>,
    /// The relation is `terms + constant op 0`.
    constant: i128,
    op: Op,
    condition: Option<Condition>,
}

/// A literal less its variable.
#[derive(Clone, Copy, Debug)]
struct Condition {
    op: Op,
    value: i64,
    /// Whether the relation must be false when the literal is.
    is_equivalent: bool,
}

impl Relation {
    fn new(sum: Sum, op: Op) -> Self {
        Self {
            vars: sum.terms.iter().map(|term| term.1).collect(),
            coefficients: sum.terms.iter().map(|term| term.0).collect(),
            constant: sum.constant,
            op,
            condition: None,
        }
    }

    /// Requires the relation only when `condition` is true (half reification).
    pub fn only_if(self, condition: impl Into<Literal>) -> impl Constraint {
        self.reified(condition.into(), false)
    }

    /// Requires `condition` to be true exactly when the relation is (reification).
    pub fn iff(self, condition: impl Into<Literal>) -> impl Constraint {
        self.reified(condition.into(), true)
    }

    fn reified(mut self, Literal { var, op, value }: Literal, is_equivalent: bool) -> Self {
        self.vars.push(var);
        Self { condition: Some(Condition { op, value, is_equivalent }), ..self }
    }

    fn terms(&self) -> impl Iterator<Item = (i64, IntVar)> + '_ {
        self.coefficients.iter().copied().zip(self.vars.iter().copied())
    }

    fn sum(&self, values: &[i64]) -> Option<i128> {
        let terms = self.coefficients.iter().zip(values);
        terms
            .map(|(&a, &v)| i128::from(a) * i128::from(v))
            .try_fold(self.constant, i128::checked_add)
    }

    fn literal(&self) -> Option<Literal> {
        self.condition.map(|Condition { op, value, .. }| Literal {
            var: self.vars[self.coefficients.len()],
            op,
            value,
        })
    }
}

impl Constraint for Relation {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    /// A sum past 128 bits does not hold; `post` refuses any relation that could reach one.
    fn holds(&self, values: &[i64]) -> bool {
        self.sum(values).is_some_and(|sum| {
            let holds = self.op.holds(sum, 0);
            match self.condition {
                Some(Condition { op, value, is_equivalent })
                    if !op.holds(values[self.coefficients.len()], value) =>
                {
                    !(is_equivalent && holds)
                }
                _ => holds,
            }
        })
    }

    fn violations(&self, values: &[i64]) -> u64 {
        let distance = |sum: i128| sum.unsigned_abs().try_into().ok();
        match self.holds(values) {
            true => 0,
            false => self.sum(values).and_then(distance).unwrap_or(u64::MAX).max(1),
        }
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Linear {
            factors: &self.coefficients,
            constant: self.constant,
            op: self.op,
            condition: self.literal(),
            is_equivalent: self.condition.is_some_and(|it| it.is_equivalent),
        }
    }

    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let (mut fixed, mut open, mut last) = (self.constant, 0, None);
        let (mut least, mut most) = (0, 0);
        // The sums fit, or posting would have refused the relation.
        for (factor, var) in self.terms().map(|(factor, var)| (i128::from(factor), var)) {
            let [low, high] =
                [domains.min(var), domains.max(var)].map(|it| factor * i128::from(it));
            if low == high {
                fixed += low;
            } else {
                (least, most) = (least + low.min(high), most + low.max(high));
                (open, last) = (open + 1, Some((factor, var)));
            }
        }
        let can_vanish = || match last.filter(|_| open == 1) {
            _ if fixed + least > 0 || fixed + most < 0 => false,
            Some((factor, var)) => {
                fixed % factor == 0 && domains.contains(var, (-fixed / factor) as i64)
            }
            None => true,
        };
        let always = |op, step: i64| match op {
            Op::Le => fixed + most <= step.into(),
            Op::Ge => fixed + least >= step.into(),
            Op::Eq => open == 0 && fixed == 0,
            Op::Ne => !can_vanish(),
        };
        let truth = domains.applies(self.literal());
        let is_equivalent = self.condition.is_some_and(|it| it.is_equivalent);
        let (opposite, step) = self.op.negated();
        residue.extend([fixed as i64, (fixed >> 64) as i64, truth.map_or(2, i64::from)]);
        truth != Some(false) && !always(self.op, 0)
            || truth != Some(true) && is_equivalent && !always(opposite, step)
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let Some(form) = Form::new(self.terms(), self.constant, setup) else {
            return setup.refuse(Error::OutOfRange);
        };
        if let Some(literal) =
            self.literal().filter(|_| self.condition.is_some_and(|c| c.is_equivalent))
        {
            let (op, step) = self.op.negated();
            form.clone().shifted(step).post(op, Some(!literal), setup)?;
        }
        form.post(self.op, self.literal(), setup)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Case, Strength, check};

    type Test = fn(i128, i128) -> bool;
    type Compare = fn(Sum, Sum) -> Relation;
    const COMPARISONS: [(Compare, Test); 6] = [
        (Sum::eq, |a, b| a == b),
        (Sum::ne, |a, b| a != b),
        (Sum::le, |a, b| a <= b),
        (Sum::lt, |a, b| a < b),
        (Sum::ge, |a, b| a >= b),
        (Sum::gt, |a, b| a > b),
    ];

    /// A random relation, its variables, and its meaning. `scale` multiplies both sides.
    fn relation(
        case: &mut Case,
        comparison: usize,
        scale: i64,
    ) -> (Relation, Vec<IntVar>, impl Fn(&[i64]) -> bool + use<>) {
        let vars = case.some_vars(0..=4);
        let most = case.int(1..=3);
        let factors: Vec<i64> = vars
            .iter()
            .map(|_| case.int(-most..=most) * scale + case.int(0..=1) * (scale / 7))
            .collect();
        let right = case.int(-6..=6) * scale;
        let (compare, test) = COMPARISONS[comparison];
        let left: Sum = vars.iter().zip(&factors).map(|(&var, &a)| a * var).sum();
        let holds = move |v: &[i64]| {
            test(v.iter().zip(&factors).map(|(&v, &a)| v as i128 * a as i128).sum(), right.into())
        };
        (compare(left, right.into()), vars, holds)
    }

    #[test]
    fn plain() {
        for (comparison, scale) in (0..6).flat_map(|at| [(at, 1), (at, 1 << 59)]) {
            check(if comparison == 0 { Strength::Checked } else { Strength::Domain }, |case| {
                let (relation, vars, holds) = relation(case, comparison, scale);
                case.post(relation, &vars, holds);
            });
        }
    }

    #[test]
    fn reified_and_half_reified() {
        for (comparison, scale) in (0..6).flat_map(|at| [(at, 1), (at, 1 << 59)]) {
            check(if comparison < 2 { Strength::Checked } else { Strength::Domain }, |case| {
                let (relation, mut vars, holds) = relation(case, comparison, scale);
                let (last, var) = (vars.len(), case.var());
                let (literal, test) = case.literal(var);
                vars.push(var);
                if case.int(0..=1) == 0 {
                    case.post(relation.iff(literal), &vars, move |v| test(v[last]) == holds(v));
                } else {
                    case.post(relation.only_if(literal), &vars, move |v| {
                        !test(v[last]) || holds(v)
                    });
                }
            });
        }
    }

    #[test]
    fn long_sums() {
        check(Strength::Checked, |case| {
            let vars: Vec<IntVar> = (0..7).map(|at| case.var_in(0..=1 + at / 6)).collect();
            let factors: Vec<i64> = vars.iter().map(|_| case.int(-2..=3)).collect();
            let left: Sum = vars.iter().zip(&factors).map(|(&var, &a)| a * var).sum();
            let (right, (compare, test)) =
                (case.int(-1..=4), COMPARISONS[case.int(0..=5) as usize]);
            let sum = move |v: &[i64]| v.iter().zip(&factors).map(|(v, a)| v * a).sum::<i64>();
            case.post(compare(left, right.into()), &vars, move |v| {
                test(sum(v).into(), right.into())
            });
        });
    }

    #[test]
    fn equality_of_two_views_keeps_holes() {
        check(Strength::Domain, |case| {
            let vars = case.vars(2);
            case.post(vars[0].eq(vars[1]), &vars, |v| v[0] == v[1]);
        });
    }
}
