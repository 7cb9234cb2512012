//! One row or constraint under local search: how far it is from holding, and what would mend it.

use std::sync::Arc;

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::constraints::Statement;
use crate::engine::{Domains, IntVar, Op};
use crate::rows::{Row, Term, Test};

/// The violation of a clause, and the most of anything. With the largest weight, no sum of them overflows.
pub(super) const UNIT: i64 = 256;
const MAX_VIOLATION: i64 = 1 << 22;
pub(super) const MAX_WEIGHT: i64 = 1 << 14;
/// A search for a term that can mend a row reads at most this many.
const MAX_SCAN: usize = 256;

pub(super) enum Kind {
    /// Its `scale` is a unit of violation divided by its mean factor.
    Row {
        terms: Vec<(Term, i64)>,
        op: Op,
        scale: f32,
    },
    Maximum {
        result: IntVar,
        candidates: Vec<IntVar>,
    },
    Other(Arc<Statement>),
}

pub(super) struct Node {
    pub kind: Kind,
    /// The indices of its open variables.
    pub scope: Vec<u32>,
    /// The position of the dependent that it sets, and in a row, its factor.
    pub owner: Option<(u32, i64)>,
    /// A row's sum less its limit, the largest candidate, or a constraint's violations.
    pub level: i64,
    /// Whether the level is yet to be read again. A row's never is: each change adds to it.
    pub is_stale: bool,
    /// Its violation and its weight, as the penalty counts them.
    pub violation: i64,
    pub weight: i64,
}

/// The work that is not yet paid for.
#[derive(Default)]
pub(super) struct Scratch {
    pub cost: usize,
}

impl Node {
    pub fn new(kind: Kind, mut scope: Vec<u32>) -> Self {
        scope.sort_unstable();
        scope.dedup();
        Self { kind, scope, owner: None, level: 0, is_stale: false, violation: 0, weight: 1 }
    }

    /// Its level is that of a sum of 0.
    pub fn of_row(Row { terms, op, limit }: Row) -> Self {
        let sum: f32 = terms.iter().map(|&(_, factor)| factor.abs() as f32).sum();
        let scale = UNIT as f32 / (sum / terms.len().max(1) as f32).max(1.0);
        let scope = terms.iter().map(|(term, _)| term.index as u32).collect();
        Self { level: -limit, ..Self::new(Kind::Row { terms, op, scale }, scope) }
    }

    /// The factor of a variable's value in a row.
    pub fn factor_of(&self, index: usize) -> i64 {
        let Kind::Row { terms, .. } = &self.kind else { return 0 };
        let at = terms.binary_search_by_key(&Term { index, test: Test::None }, |&(term, _)| term);
        at.map_or(0, |at| terms[at].1)
    }

    /// How far it is from holding.
    #[inline]
    pub fn measure(&mut self, values: &[i64], scratch: &mut Scratch) -> i64 {
        if self.is_stale {
            self.reread(values, scratch);
        }
        let (distance, scale) = match self.kind {
            Kind::Row { op: Op::Ne, .. } => return UNIT * i64::from(self.level == 0),
            Kind::Row { op: Op::Eq, scale, .. } => (self.level.abs(), scale),
            Kind::Row { scale, .. } => (self.level, scale),
            Kind::Maximum { result, .. } => {
                (self.level.saturating_sub(result.read(values)).saturating_abs(), UNIT as f32)
            }
            Kind::Other(_) => (self.level, UNIT as f32),
        };
        match distance {
            ..=0 => 0,
            _ => {
                MAX_VIOLATION.min(((distance as f32 * scale / 2.0) as i64).saturating_add(UNIT / 2))
            }
        }
    }

    /// Reads a stale level, once for any number of changes.
    fn reread(&mut self, values: &[i64], Scratch { cost }: &mut Scratch) {
        self.is_stale = false;
        match &self.kind {
            Kind::Row { .. } => {}
            Kind::Maximum { candidates, .. } => {
                *cost += candidates.len();
                self.level =
                    candidates.iter().fold(i64::MIN, |most, var| most.max(var.read(values)));
            }
            Kind::Other(statement) => {
                *cost += 32 + 8 * self.scope.len();
                self.level =
                    statement.violations(&|var| var.read(values)).min(MAX_VIOLATION as u64) as i64;
            }
        }
    }

    /// The least and the greatest value of its dependent that satisfy it.
    #[inline]
    pub fn allowed(
        &mut self,
        index: usize,
        values: &[i64],
        domains: &Domains,
        scratch: &mut Scratch,
    ) -> (i64, i64) {
        match self.kind {
            Kind::Row { op, .. } => {
                let factor = self.owner.map_or(1, |owner| owner.1);
                let edge = values[index] + (-self.level).div_euclid(factor.abs()) * factor.signum();
                match (op, factor > 0) {
                    (Op::Eq, _) => (edge, edge),
                    (_, true) => (i64::MIN, edge),
                    (_, false) => (edge, i64::MAX),
                }
            }
            Kind::Maximum { result, .. } => {
                if self.is_stale {
                    self.reread(values, scratch);
                }
                only(result, Some(self.level))
            }
            Kind::Other(ref statement) => {
                scratch.cost += 32 + 4 * self.scope.len();
                allowed_by(statement, index, values, domains)
            }
        }
    }

    /// One of its variables, if possible one that can help, and a test whose other outcome would.
    /// The index is `usize::MAX` if it has none.
    pub fn culprit(
        &self,
        values: &[i64],
        domains: &Domains,
        random: &mut impl Rng,
        scratch: &mut Scratch,
    ) -> (usize, Option<Test>) {
        let Kind::Row { terms, .. } = &self.kind else {
            let is_top = |index: &&u32| match &self.kind {
                Kind::Maximum { .. } => values[**index as usize].abs() == self.level.abs(),
                _ => true,
            };
            let mut tries = std::iter::from_fn(|| self.scope.choose(random)).take(16);
            let index = tries.find(is_top).or(self.scope.first());
            return (index.map_or(usize::MAX, |&index| index as usize), None);
        };
        let helps = |&&(Term { index, test }, factor): &&(Term, i64)| {
            let is_to_fall = (factor > 0) == (self.level > 0);
            let var = IntVar::new(0, index);
            match test {
                Test::None => {
                    values[index] != if is_to_fall { domains.min(var) } else { domains.max(var) }
                }
                test => (test.of(values[index]) == 1) == is_to_fall,
            }
        };
        let mut helpful = std::iter::from_fn(|| terms.choose(random)).take(4).find(helps);
        if helpful.is_none() {
            // Of many terms, as few as one may be set.
            let (before, after) =
                terms.split_at(random.random_range(0..=terms.len() as u32) as usize);
            helpful = after
                .iter()
                .chain(before)
                .take(MAX_SCAN)
                .inspect(|_| scratch.cost += 2)
                .find(helps);
        }
        match helpful.or_else(|| terms.choose(random)) {
            Some(&(Term { index, test: Test::None }, factor)) => {
                let shift = (self.level.abs() - 1) / factor.abs() + 1;
                let value = values[index] - shift * self.level.signum() * factor.signum();
                (index, Some(Test::Is(value)))
            }
            Some(&(term, _)) => (term.index, Some(term.test)),
            None => (usize::MAX, None),
        }
    }
}

/// [`Node::allowed`], for the result of a function, or else by trying both ends of the domain.
fn allowed_by(
    statement: &Statement,
    index: usize,
    values: &[i64],
    domains: &Domains,
) -> (i64, i64) {
    let own = IntVar::new(0, index);
    let (min, max) = (domains.min(own), domains.max(own));
    let with = |raw: i64| {
        move |var: IntVar| if var.index() == index { var.apply(raw) } else { var.read(values) }
    };
    match statement.unconditional().and_then(|body| body.result()) {
        Some(result) if result.index() == index => only(result, statement.body.compute(&with(min))),
        _ => {
            let breaks = |raw: i64| i64::from(!statement.holds(&with(raw)));
            (min + breaks(min), max - breaks(max))
        }
    }
}

/// The range of a variable in which its view has this value, or any if there is none.
fn only(view: IntVar, value: Option<i64>) -> (i64, i64) {
    let raw = value.map(|value| view.unapply(value.clamp(-4 * IntVar::LIMIT, 4 * IntVar::LIMIT)));
    raw.map_or((i64::MIN, i64::MAX), |raw| (raw, raw))
}
