//! Constraints as linear rows over values and tests, for local search and for the relaxation.

mod costs;

use std::ops::{Add, AddAssign};

use rustc_hash::FxHashMap;

pub(crate) use costs::Costs;

use crate::constraints::{Body, Condition, Statement};
use crate::engine::{Domains, IntVar, Literal, Op};
use crate::model::Model;
use crate::presolve::tied_literal;

/// No row sums to more than this, so its arithmetic is exact in `i64` and in `f64`.
const MAX_REACH: i128 = 1 << 52;
/// A cardinality constraint on more values is not spelt out, value by value.
const MAX_SPELT: u64 = 256;

/// The value of a variable, or 1 if it passes a test and 0 if not. No view is left in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Term {
    pub index: usize,
    pub test: Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Test {
    None,
    Is(i64),
    AtMost(i64),
}

impl Test {
    #[inline]
    pub fn of(self, value: i64) -> i64 {
        match self {
            Self::None => value,
            Self::Is(other) => i64::from(value == other),
            Self::AtMost(other) => i64::from(value <= other),
        }
    }
}

/// `Σ factor·term op limit`, where `op` is not `≥`. Terms are in order, and differ.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub terms: Vec<(Term, i64)>,
    pub op: Op,
    pub limit: i64,
}

/// A sum under construction. It saturates, and is then too large to become a row.
#[derive(Clone, Default)]
pub(crate) struct Total {
    terms: Vec<(Term, i128)>,
    constant: i128,
    reach: i128,
}

impl Total {
    /// A sum of terms that are 0 or 1.
    pub fn of(terms: impl IntoIterator<Item = (i64, Term)>) -> Self {
        let terms =
            Vec::from_iter(terms.into_iter().map(|(factor, term)| (term, i128::from(factor))));
        Self { reach: terms.iter().map(|term| term.1.abs()).sum(), terms, constant: 0 }
    }

    pub fn plus(mut self, constant: i128) -> Self {
        self.constant = self.constant.saturating_add(constant);
        self.reach = self.reach.saturating_add(constant.saturating_abs());
        self
    }

    pub fn times(mut self, factor: i64) -> Self {
        let times = |number: i128| number.saturating_mul(factor.into());
        self.terms.iter_mut().for_each(|term| term.1 = times(term.1));
        Self { constant: times(self.constant), reach: times(self.reach).saturating_abs(), ..self }
    }
}

impl AddAssign for Total {
    fn add_assign(&mut self, other: Self) {
        self.terms.extend(other.terms);
        self.constant = self.constant.saturating_add(other.constant);
        self.reach = self.reach.saturating_add(other.reach);
    }
}

impl Add for Total {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

/// Writes rows that hold within some domains.
pub(crate) struct Writer<'a> {
    model: &'a Model,
    domains: &'a Domains,
    /// The variables of two values that stand for a test, with the test for the greater.
    pub aliases: FxHashMap<usize, Literal>,
    pub rows: Vec<Row>,
    /// The tests that are left for cardinality constraints and bin packings.
    room: usize,
}

impl<'a> Writer<'a> {
    pub fn new(model: &'a Model, domains: &'a Domains, max_tests: usize) -> Self {
        let mut aliases = FxHashMap::default();
        for (indicator, test) in
            model.statements.iter().filter_map(|statement| tied_literal(statement, model))
        {
            // A flag far from zero would not fit in the row that defines it.
            let fits = i128::from(indicator.apply(0).abs()) < MAX_REACH / 4;
            if fits && !domains.is_fixed(indicator) && domains.size(test.var) > 2 {
                aliases.entry(indicator.index()).or_insert(if indicator.sign() == 0 {
                    test
                } else {
                    !test
                });
            }
        }
        Self { model, domains, aliases, rows: Vec::new(), room: max_tests }
    }

    /// Writes rows that say all that a statement does, and returns true, or else some that follow from it.
    pub fn restate(&mut self, statement: &Statement) -> bool {
        if let Some(parts) = statement.as_clauses() {
            return parts.into_iter().all(|part| {
                let total = self.tests(part.literals.into_iter().map(|literal| (1, literal)));
                self.write(total.plus(-(part.count as i128)), Op::Ge, None)
            });
        }
        match (&statement.body, statement.condition) {
            (Body::Linear(linear), condition) => {
                let total = self.values(linear.terms.iter().copied()).plus(linear.constant);
                let mut is_whole = true;
                if let Some(Condition { literal, is_equivalence: true }) = condition {
                    let (op, step) = linear.op.negated();
                    is_whole = self.write(total.clone().plus((-step).into()), op, Some(!literal));
                }
                self.write(total, linear.op, condition.map(|condition| condition.literal))
                    && is_whole
            }
            (Body::Cardinality(cardinality), None)
                if cardinality.counts.len() as u64 <= MAX_SPELT =>
            {
                let items: Vec<_> = cardinality.vars.iter().map(|&var| (var, 1)).collect();
                self.tally(&items, &cardinality.counts)
            }
            (Body::BinPacking(packing), None) => self
                .tally(&packing.items, &Vec::from_iter((0..).zip(packing.loads.iter().copied()))),
            _ => false,
        }
    }

    /// Writes that each total is the weight of the variables that have its value, if there is room for their tests.
    fn tally(&mut self, items: &[(IntVar, i64)], totals: &[(i64, IntVar)]) -> bool {
        let Some(room) = self.room.checked_sub(items.len() * totals.len()) else { return false };
        self.room = room;
        totals.iter().all(|&(value, var)| {
            let total = self.tests(items.iter().map(|&(item, weight)| (weight, item.eq(value))));
            self.write(self.add_value(total, -1, var), Op::Eq, None)
        })
    }

    /// Writes that an alias is its test. That row is never too large.
    pub fn define(&mut self, index: usize) {
        let (var, test) = (self.model.var(index), self.aliases.remove(&index));
        let total = self.add_value(self.tests(test.map(|test| (1, test))), -1, var);
        self.write(total.plus(self.domains.min(var).into()), Op::Eq, None);
        self.aliases.extend(test.map(|test| (index, test)));
    }

    pub fn values(&self, terms: impl IntoIterator<Item = (i64, IntVar)>) -> Total {
        let add = |total, (factor, var): (i64, _)| self.add_value(total, factor.into(), var);
        terms.into_iter().fold(Total::default(), add)
    }

    pub fn tests(&self, terms: impl IntoIterator<Item = (i64, Literal)>) -> Total {
        let add = |total, (factor, test): (i64, _)| self.add_test(total, factor.into(), test);
        terms.into_iter().fold(Total::default(), add)
    }

    fn add_value(&self, total: Total, factor: i128, var: IntVar) -> Total {
        let (base, slope) = (var.base(), if var.sign() == 0 { factor } else { -factor });
        let (min, max) = (self.domains.min(base), self.domains.max(base));
        let at_min = factor.saturating_mul(var.apply(min).into());
        match self.aliases.get(&var.index()) {
            _ if min == max => total.plus(at_min),
            Some(&test) => self.add_test(total.plus(at_min), slope, test),
            None => {
                let mut total = total.plus(factor.saturating_mul(var.apply(0).into()));
                let reach = slope.abs().saturating_mul(min.abs().max(max.abs()).into());
                total.reach = total.reach.saturating_add(reach);
                total.terms.push((Term { index: var.index(), test: Test::None }, slope));
                total
            }
        }
    }

    fn add_test(&self, mut total: Total, factor: i128, literal: Literal) -> Total {
        let (Literal { var, op, value }, base) = (literal, literal.var.base());
        if let Some(truth) = self.domains.truth(literal) {
            return total.plus(factor * i128::from(truth));
        } else if is_flag(base, self.domains) {
            let (min, max) = (self.domains.min(base), self.domains.max(base));
            let flag = if literal.accepts(var.apply(max)) { base - min } else { max - base };
            return self.add_value(total, factor, flag);
        }
        let raw = var.unapply(value);
        let (test, is_negated) = match (op, var.sign()) {
            (Op::Eq | Op::Ne, _) => (Test::Is(raw), op == Op::Ne),
            (Op::Le, 0) | (Op::Ge, 1) => (Test::AtMost(raw), false),
            _ => (Test::AtMost(raw - 1), true),
        };
        total.reach = total.reach.saturating_add(factor.abs());
        total
            .terms
            .push((Term { index: var.index(), test }, if is_negated { -factor } else { factor }));
        total.plus(factor * i128::from(is_negated))
    }

    /// Writes `total op 0`, unless that always holds. A condition lifts the limit out of reach while it is false.
    /// Returns false if it has no linear form, or is too large.
    pub fn write(&mut self, total: Total, op: Op, condition: Option<Literal>) -> bool {
        let truth = self.domains.applies(condition);
        match (op, truth) {
            (_, Some(false)) => return true,
            (Op::Ge, _) => return self.write(total.times(-1), Op::Le, condition),
            (Op::Ne, None) => return false,
            (Op::Eq, None) => {
                return self.write(total.clone(), Op::Le, condition)
                    & self.write(total, Op::Ge, condition);
            }
            _ => {}
        }
        let Some(row) = self.row(total.clone(), op) else { return false };
        let most = |&(term, factor): &(Term, i64)| {
            let (min, max) = self.range(term);
            (factor * min).max(factor * max)
        };
        let excess = i128::from(row.terms.iter().map(most).sum::<i64>() - row.limit);
        match condition.filter(|_| truth.is_none()) {
            _ if op == Op::Le && excess <= 0 || row.terms.is_empty() && op.holds(0, row.limit) => {}
            Some(condition) => {
                return self.write(self.add_test(total, excess, condition).plus(-excess), op, None);
            }
            None => self.rows.push(row),
        }
        true
    }

    /// `total op 0`, unless it is too large.
    pub fn row(&self, mut total: Total, op: Op) -> Option<Row> {
        if total.reach > MAX_REACH {
            return None;
        }
        total.terms.sort_unstable_by_key(|term| term.0);
        let merge = |same: &[(Term, i128)]| {
            (same[0].0, same.iter().map(|&(_, factor)| factor as i64).sum())
        };
        let terms = total.terms.chunk_by(|a, b| a.0 == b.0).map(merge);
        let terms = terms.filter(|term| term.1 != 0).collect();
        Some(Row { terms, op, limit: -total.constant as i64 })
    }

    fn range(&self, term: Term) -> (i64, i64) {
        if term.test == Test::None {
            let var = self.model.var(term.index);
            (self.domains.min(var), self.domains.max(var))
        } else {
            (0, 1)
        }
    }
}

/// Whether a variable has just two values, next to each other.
pub(crate) fn is_flag(var: IntVar, domains: &Domains) -> bool {
    domains.max(var) - domains.min(var) == 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::global_cardinality;

    #[test]
    fn it_spells_out_only_so_much() {
        let mut model = Model::new();
        let (vars, count) = (model.int_vars(50, 0..250), model.int_var(0..50));
        let setup = model.setup();
        let mut writer = Writer::new(&model, &setup, 1 << 12);
        let cardinality = global_cardinality(&vars, (0..50).map(|value| (value, count))).statement;
        assert!(writer.restate(&cardinality) && !writer.restate(&cardinality));
    }
}
