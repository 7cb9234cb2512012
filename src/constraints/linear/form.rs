//! The normal form of a linear relation, and the choice of its propagator.

use smallvec::SmallVec;

use super::bounds::{self, gcd};
use super::pair;
use crate::engine::{Domains, Fail, IntVar, Literal, Op, Setup};

/// `Σ terms` against `bound`. Coefficients are positive, and the variables are distinct and unfixed.
#[derive(Clone, Debug)]
pub(super) struct Form {
    terms: SmallVec<[(i128, IntVar); 4]>,
    bound: i128,
    /// Whether every partial sum and difference that a propagator forms fits an `i64`.
    is_narrow: bool,
}

impl Form {
    /// `None` if the arithmetic could leave 128 bits.
    pub fn new(
        given: impl Iterator<Item = (i64, IntVar)>,
        constant: i128,
        domains: &Domains,
    ) -> Option<Self> {
        let mut terms = SmallVec::<[(i128, IntVar); 4]>::new();
        let (mut bound, mut reach) = (constant.checked_neg()?, constant.checked_abs()?);
        for (a, var) in given {
            let (a, base, offset) = (i128::from(a), var.base(), i128::from(var.apply(0)));
            let magnitude = i128::from(domains.max(base).max(-domains.min(base)));
            reach = reach.checked_add(a.abs() * (magnitude + offset.abs()))?;
            bound -= a * domains.value(var).map_or(offset, i128::from);
            if !domains.is_fixed(var) {
                terms.push((if var.sign() == 1 { -a } else { a }, base));
            }
        }
        terms.sort_unstable_by_key(|term| term.1.index());
        terms.dedup_by(|next, kept| {
            kept.0 += if next.1 == kept.1 { next.0 } else { 0 };
            next.1 == kept.1
        });
        terms.retain(|term| term.0 != 0);
        terms.iter_mut().filter(|term| term.0 < 0).for_each(|term| *term = (-term.0, -term.1));
        (reach < i128::MAX / 8).then_some(Self {
            terms,
            bound,
            is_narrow: reach < (i64::MAX / 8).into(),
        })
    }

    pub fn shifted(self, step: i64) -> Self {
        Self { bound: self.bound + i128::from(step), ..self }
    }

    /// Posts `Σ terms op bound`, to hold whenever `condition` does.
    pub fn post(
        mut self,
        mut op: Op,
        condition: Option<Literal>,
        setup: &mut Setup,
    ) -> Result<(), Fail> {
        let condition = match condition.map(|literal| setup.truth(literal)) {
            Some(Some(false)) => return Ok(()),
            Some(Some(true)) => None,
            // With every bound in one form, testing a condition is a branch that predicts well.
            _ => condition.map(|literal| match literal.op {
                Op::Le => Literal::new(-literal.var, Op::Ge, -literal.value),
                _ => literal,
            }),
        };
        if op == Op::Ge {
            self.terms.iter_mut().for_each(|term| term.1 = -term.1);
            (self.bound, op) = (-self.bound, Op::Le);
        }
        let unless = condition.map(|literal| !literal);
        let divisor = self.terms.iter().fold(0, |divisor, term| gcd(divisor, term.0));
        if divisor == 0 || (op != Op::Le && divisor > 1 && self.bound % divisor != 0) {
            let holds = if divisor == 0 { op.holds(0, self.bound) } else { op == Op::Ne };
            return if holds { Ok(()) } else { setup.add_clause(unless) };
        }
        if divisor > 1 {
            self.terms.iter_mut().for_each(|term| term.0 /= divisor);
            self.bound = self.bound.div_euclid(divisor);
        }
        if setup.learns && self.is_narrow && self.terms.len() > setup.tuning.propagators.split_sum {
            self.split(op, setup)?;
        }
        let bound = self.bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        match self.terms[..] {
            [(_, var)] => {
                return setup.add_clause(unless.into_iter().chain([Literal::new(var, op, bound)]));
            }
            [(1, x), (1, y)] if bound.unsigned_abs() <= IntVar::LIMIT as u64 => {
                pair::post(x, bound - y, op, condition, setup);
            }
            _ if self.is_narrow => {
                bounds::post::<i64>(&self.terms, self.bound, op, condition, setup)
            }
            _ => bounds::post::<i128>(&self.terms, self.bound, op, condition, setup),
        }
        Ok(())
    }

    /// Replaces the terms by partial sums of about the square root of their number. That shortens
    /// reasons, and lets a nogood speak of a partial sum in place of its terms.
    fn split(&mut self, op: Op, setup: &mut Setup) -> Result<(), Fail> {
        let terms = std::mem::take(&mut self.terms);
        for part in terms.chunks(terms.len().isqrt()) {
            let divisor = part.iter().fold(0, |divisor, term| gcd(divisor, term.0));
            let mut terms: SmallVec<_> = part.iter().map(|&(a, var)| (a / divisor, var)).collect();
            let end = |of: fn(&Domains, IntVar) -> i64| {
                terms.iter().map(|&(a, var)| a as i64 * of(setup, var)).sum()
            };
            let (min, max) = (end(Domains::min), end(Domains::max));
            let total = setup.auxiliary(min, max);
            terms.push((1, -total));
            // The total doubles the reach, for which a narrow form has the room.
            let part = Self { terms, bound: 0, is_narrow: true };
            part.post(if op == Op::Le { op } else { Op::Eq }, None, setup)?;
            self.terms.push((divisor, total));
        }
        Ok(())
    }
}
