//! Linear =, ≠ and ≤: plain, half-reified and reified.
//!
//! A reified relation is two half-reified ones. Each half is put in a normal form when it is posted,
//! and gets the cheapest propagator that serves it.

mod bounds;
mod domain;
mod form;
mod pair;

use std::fmt;

use smallvec::SmallVec;

use super::statement::{Needs, Reifiable};
use super::{Body, Builtin, Condition, Scope, Substitution, Values};
use crate::engine::{Domains, Fail, IntVar, Literal, Op, Setup};
use crate::error::Error;
pub(crate) use bounds::gcd;
use form::Form;

/// Variables, each after its factor.
pub(crate) type Terms = SmallVec<[(i64, IntVar); 2]>;

/// `Σ terms + constant op 0`.
#[derive(Clone)]
pub(crate) struct Linear {
    pub terms: Terms,
    pub constant: i128,
    pub op: Op,
    /// The position of the term that an equation defines. Its factor is 1 or -1.
    result: Option<u32>,
    /// Whether an equation of a few terms is to remove every value that has no support.
    pub has_domain_strength: bool,
}

impl Linear {
    pub fn new(terms: Terms, constant: i128, op: Op) -> Self {
        Self { terms, constant, op, result: None, has_domain_strength: false }
    }

    /// Records that the other terms give `var` its value, if this is an equation in which that has a unit factor.
    pub fn define(&mut self, var: IntVar) {
        let is_own = |&(factor, view): &(i64, IntVar)| {
            factor.unsigned_abs() == 1 && view.index() == var.index()
        };
        if let (Some(at), Op::Eq) = (self.terms.iter().position(is_own), self.op) {
            self.result = Some(at as u32);
        }
    }

    /// The term that it defines.
    pub fn defined_term(&self) -> Option<(i64, IntVar)> {
        self.result.map(|at| self.terms[at as usize])
    }

    /// Whether the term that it defines has room for every value of the others. `None` if it defines none, or that overflows.
    pub fn has_room(&self, bounds: impl Fn(IntVar) -> (i64, i64)) -> Option<bool> {
        let ends = |(factor, var): (i64, IntVar)| {
            let [a, b] =
                <[i64; 2]>::from(bounds(var)).map(|it| i128::from(factor) * i128::from(it));
            (a.min(b), a.max(b))
        };
        let (low, high) = ends(self.defined_term()?);
        let (mut least, mut most) = (self.constant, self.constant);
        for (low, high) in self.terms.iter().copied().map(ends) {
            (least, most) = (least.checked_add(low)?, most.checked_add(high)?);
        }
        Some(most.checked_sub(high - low)? <= 0 && least.checked_add(high - low)? >= 0)
    }

    /// Moves the terms that have a known value into the constant, unless that overflows.
    pub fn fold(&mut self, value: impl Fn(IntVar) -> Option<i64>) {
        let Some(constant) = total(&self.terms, self.constant, &|var| value(var).unwrap_or(0))
        else {
            return;
        };
        let result = self.result();
        self.terms.retain(|&mut (_, var)| value(var).is_none());
        (self.constant, self.result) = (constant, None);
        if let Some(result) = result {
            self.define(result);
        }
    }

    /// The literal that it comes to, if it has one term, with a unit factor.
    pub fn as_literal(&self) -> Option<Literal> {
        let value = i64::try_from(self.constant.checked_neg()?).ok();
        match self.terms[..] {
            [(1, var)] => Some(Literal::new(var, self.op, value?)),
            [(-1, var)] => Some(Literal::new(-var, self.op, value?)),
            _ => None,
        }
    }

    /// `None` if the arithmetic could leave 128 bits.
    fn form(&self, setup: &Setup) -> Option<Form> {
        Form::new(self.terms.iter().copied(), self.constant, setup)
    }
}

/// `Σ terms + constant`, unless that passes 128 bits.
pub(super) fn total(terms: &Terms, constant: i128, value: Values<'_>) -> Option<i128> {
    let mut products =
        terms.iter().map(|&(factor, var)| i128::from(factor) * i128::from(value(var)));
    products.try_fold(constant, i128::checked_add)
}

pub(super) fn substitute(terms: &mut Terms, by: &dyn Substitution) {
    for (_, var) in terms {
        *var = by.var(*var);
    }
}

impl Builtin for Linear {
    fn scope(&self) -> Scope<'_> {
        self.terms.iter().map(|&(_, var)| var).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        substitute(&mut self.terms, by);
    }

    /// A sum past 128 bits does not hold; `post` refuses any relation that could reach one.
    fn holds(&self, value: Values<'_>) -> bool {
        total(&self.terms, self.constant, value).is_some_and(|sum| self.op.holds(sum, 0))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let Some(form) = self.form(setup) else { return setup.refuse(Error::OutOfRange) };
        form.post(self.op, None, setup)?;
        if self.has_domain_strength && self.op == Op::Eq {
            domain::post(self, setup);
        }
        Ok(())
    }

    fn violations(&self, value: Values<'_>) -> u64 {
        match total(&self.terms, self.constant, value) {
            Some(sum) if self.op.holds(sum, 0) => 0,
            Some(sum) => u64::try_from(sum.unsigned_abs()).unwrap_or(u64::MAX).max(1),
            None => u64::MAX,
        }
    }

    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        self.residue_under(Needs::TO_HOLD, domains, residue)
    }

    fn result(&self) -> Option<IntVar> {
        self.defined_term().map(|(_, var)| var)
    }

    fn compute(&self, value: Values<'_>) -> Option<i64> {
        let (unit, result) = self.defined_term()?;
        let excess = total(&self.terms, self.constant, value)?.checked_mul(unit.into())?;
        i128::from(value(result)).checked_sub(excess)?.try_into().ok()
    }

    fn reifiable(&self) -> Option<&dyn Reifiable> {
        Some(self)
    }
}

impl Reifiable for Linear {
    fn negation(&self) -> Body {
        let (op, step) = self.op.negated();
        // A constant that saturates is refused when it is posted.
        Self::new(self.terms.clone(), self.constant.saturating_sub(step.into()), op).into()
    }

    fn post_under(&self, condition: Condition, setup: &mut Setup) -> Result<(), Fail> {
        let Some(form) = self.form(setup) else { return setup.refuse(Error::OutOfRange) };
        if condition.is_equivalence {
            let (op, step) = self.op.negated();
            form.clone().shifted(step).post(op, Some(!condition.literal), setup)?;
        }
        form.post(self.op, Some(condition.literal), setup)
    }

    /// The total of the fixed terms.
    fn residue_under(&self, needs: Needs, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let (mut fixed, mut open, mut last) = (self.constant, 0, None);
        let (mut least, mut most) = (0, 0);
        // The sums fit, or posting would have refused the relation.
        for &(factor, var) in &self.terms {
            let factor = i128::from(factor);
            let [low, high] =
                [domains.min(var), domains.max(var)].map(|end| factor * i128::from(end));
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
        let (opposite, step) = self.op.negated();
        residue.extend([fixed as i64, (fixed >> 64) as i64]);
        needs.to_hold && !always(self.op, 0) || needs.to_fail && !always(opposite, step)
    }
}

/// What comes before a term with this factor, such as ` - 3 * `.
pub(super) fn signed(factor: i64, is_first: bool) -> String {
    let sign = match (factor < 0, is_first) {
        (true, true) => "-",
        (true, false) => " - ",
        (false, true) => "",
        (false, false) => " + ",
    };
    match factor.unsigned_abs() {
        1 => sign.into(),
        size => format!("{sign}{size} * "),
    }
}

/// The terms and the constant as text, at the start of a sum or after other terms.
pub(super) fn write_terms(terms: &Terms, constant: i128, is_first: bool) -> String {
    let mut text = String::new();
    for &(factor, var) in terms {
        text += &signed(factor, is_first && text.is_empty());
        text += &if var == var.base() { var.to_string() } else { format!("({var})") };
    }
    match constant {
        _ if is_first && text.is_empty() => constant.to_string(),
        0 => text,
        ..0 => format!("{text} - {}", constant.unsigned_abs()),
        _ => format!("{text} + {constant}"),
    }
}

impl fmt::Display for Linear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let left = write_terms(&self.terms, 0, true);
        write!(f, "{left} {} {}", self.op, self.constant.saturating_neg())
    }
}

#[cfg(test)]
mod tests {
    use crate::constraints::harness::{Case, Strength, check};
    use crate::{IntVar, Relation, Sum};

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
