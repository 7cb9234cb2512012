//! The linear equations and inequalities that some propagators require of the current domains.

use std::ops::Deref;

use super::elimination::{Row, has_no_solution};
use crate::engine::{Domains, IntVar, Op};

/// What [`Propagator::consequences`](crate::Propagator::consequences) appends to. It reads as the domains.
/// Users cannot name it, and so cannot override that.
pub struct Consequences<'a> {
    domains: &'a Domains,
    rows: Vec<Row>,
    /// Of each of these, at least one row holds.
    choices: Vec<Vec<Row>>,
    /// The number of the next unknown that is no variable.
    fresh: usize,
}

impl Deref for Consequences<'_> {
    type Target = Domains;

    fn deref(&self) -> &Domains {
        self.domains
    }
}

impl<'a> Consequences<'a> {
    pub(super) fn new(domains: &'a Domains) -> Self {
        Self { domains, rows: Vec::new(), choices: Vec::new(), fresh: domains.slots.len() }
    }

    /// That a sum compares so with `bound`. A disequality says nothing.
    pub(crate) fn add(&mut self, terms: &[(i128, IntVar)], op: Op, bound: i128) {
        let row = self.row(terms, op, bound);
        self.rows.extend(row);
    }

    /// `x + gap ≤ y`.
    pub(crate) fn add_precedence(&mut self, x: IntVar, gap: i64, y: IntVar) {
        self.add(&[(1, y), (-1, x)], Op::Ge, gap.into());
    }

    /// `x + gap ≤ y` for at least one of some `(x, gap, y)`.
    pub(crate) fn add_any(&mut self, cases: impl IntoIterator<Item = (IntVar, i64, IntVar)>) {
        let row = |(x, gap, y): (_, i64, _)| self.row(&[(1, y), (-1, x)], Op::Ge, gap.into());
        let rows: Option<Vec<Row>> = cases.into_iter().map(row).collect();
        self.choices.extend(rows);
    }

    /// That `x - y` is a multiple of `modulus`.
    pub(crate) fn add_congruence(&mut self, x: IntVar, y: IntVar, modulus: i64) {
        let Some(row) = self.row(&[(1, x), (-1, y)], Op::Eq, 0) else { return };
        self.rows.extend(row.plus(modulus.into(), &Row::unknown(self.fresh)));
        self.fresh += 1;
    }

    /// `None` if a number overflows.
    fn row(&self, terms: &[(i128, IntVar)], op: Op, bound: i128) -> Option<Row> {
        let sign = match op {
            Op::Le | Op::Eq => 1,
            Op::Ge => -1,
            Op::Ne => return None,
        };
        let (mut unknowns, mut constant) = (Vec::new(), bound.checked_mul(-sign)?);
        for &(factor, var) in terms {
            let (factor, value) = (factor.checked_mul(sign)?, self.value(var));
            let shift = factor.checked_mul(value.unwrap_or(var.apply(0)).into())?;
            constant = constant.checked_add(shift)?;
            if value.is_none() {
                let direction = i128::from(var.apply(1) - var.apply(0));
                unknowns.push((var.index(), factor.checked_mul(direction)?));
            }
        }
        Row::new(unknowns, constant, op == Op::Eq)
    }

    /// Whether about so many `steps` show that they have no solution within the bounds of the domains.
    pub(super) fn are_contradictory(mut self, mut steps: usize) -> bool {
        let all = self.rows.iter().chain(self.choices.iter().flatten());
        let mut indices = Vec::from_iter(all.flat_map(Row::unknowns));
        indices.sort_unstable();
        indices.dedup();
        for index in indices.into_iter().filter(|&index| index < self.domains.slots.len()) {
            let var = IntVar::new(0, index);
            self.add(&[(1, var)], Op::Ge, self.min(var).into());
            self.add(&[(1, var)], Op::Le, self.max(var).into());
        }
        let Self { mut rows, mut choices, .. } = self;
        while !has_no_solution(&rows, None, &mut steps) {
            let before = rows.len();
            for cases in &mut choices {
                cases.retain(|case| !has_no_solution(&rows, Some(case), &mut steps));
                if cases.is_empty() {
                    return true;
                }
            }
            rows.extend(choices.extract_if(.., |cases| cases.len() == 1).flatten());
            if rows.len() == before {
                return false;
            }
        }
        true
    }
}
