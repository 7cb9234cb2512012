//! Short sums on raw variables, and the differences that they imply.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::interval::Interval;
use crate::constraints::{Body, Function};
use crate::engine::{Domains, IntVar, Op};
use crate::model::Model;

/// A sum with more terms, a larger factor or a larger constant is not read. The rest cannot overflow.
pub(super) const MAX_TERMS: usize = 8;
const MAX_FACTOR: i128 = 1 << 20;
const MAX_CONSTANT: i128 = 1 << 100;
/// A chain of differences is followed this far, and not through a variable that has more of them.
const MAX_DEPTH: usize = 6;
const MAX_DEGREE: usize = 16;

/// `Σ factor·variable + constant` is at most 0, or is 0. Variables are indices, and differ.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct ShortSum {
    pub terms: SmallVec<[(i128, usize); 4]>,
    pub constant: i128,
    pub is_equation: bool,
}

impl ShortSum {
    /// `None` if the relation is `≠`, or too large.
    pub fn new(terms: &[(i64, IntVar)], constant: i128, op: Op) -> Option<Self> {
        let sign = match op {
            Op::Le | Op::Eq => 1,
            Op::Ge => -1,
            Op::Ne => return None,
        };
        let is_small = |&(factor, _): &(i64, IntVar)| i128::from(factor).abs() <= MAX_FACTOR;
        if terms.len() > MAX_TERMS || !terms.iter().all(is_small) {
            return None;
        }
        let constant = (-MAX_CONSTANT..MAX_CONSTANT).contains(&constant).then_some(constant)?;
        let mut sum =
            Self { terms: SmallVec::new(), constant: sign * constant, is_equation: op == Op::Eq };
        for &(factor, var) in terms {
            let factor = sign * i128::from(factor);
            sum.constant += factor * i128::from(var.apply(0));
            sum.add(if var.sign() == 0 { factor } else { -factor }, var.index());
        }
        Some(sum)
    }

    /// The sums that follow from a constraint, given the values that are known.
    pub fn implied_by(body: &Body, value: impl Fn(IntVar) -> Option<i64>) -> SmallVec<[Self; 1]> {
        let equal = |factor, x, y| Self::new(&[(factor, x), (-1, y)], 0, Op::Eq);
        let sum = match body {
            Body::Linear(linear) => Self::new(&linear.terms, linear.constant, linear.op),
            Body::Element(element) => value(element.index)
                .and_then(|at| element.array.get(usize::try_from(at).ok()?))
                .and_then(|&entry| equal(1, entry, element.result)),
            Body::Arithmetic(product) if product.function == Function::Times => {
                [(product.x, product.y), (product.y, product.x)]
                    .into_iter()
                    .find_map(|(factor, var)| equal(value(factor)?, var, product.result))
            }
            Body::Maximum(maximum) => {
                let below = |&var| Self::new(&[(1, var), (-1, maximum.result)], 0, Op::Le);
                return maximum.candidates.iter().filter_map(below).collect();
            }
            _ => None,
        };
        sum.into_iter().collect()
    }

    fn add(&mut self, factor: i128, index: usize) {
        match self.terms.iter().position(|&(_, other)| other == index) {
            Some(at) => self.terms[at].0 += factor,
            None => self.terms.push((factor, index)),
        }
        self.terms.retain(|&mut (factor, _)| factor != 0);
    }

    /// The factor of a variable, which is 0 if it is not named.
    pub fn factor(&self, index: usize) -> i128 {
        self.terms.iter().find(|&&(_, other)| other == index).map_or(0, |&(factor, _)| factor)
    }

    /// Moves the terms whose raw value is known into the constant.
    pub fn fold(&mut self, value: impl Fn(usize) -> Option<i64>) {
        let constant = &mut self.constant;
        self.terms.retain(|&mut (factor, index)| {
            value(index).map(|value| *constant += factor * i128::from(value)).is_none()
        });
    }

    /// Cancels a variable by an equation in which it has a unit factor. Returns false if the result is too large.
    pub fn eliminate(&mut self, index: usize, equation: &Self) -> bool {
        let times = -self.factor(index) * equation.factor(index);
        self.constant += times * equation.constant;
        for &(factor, other) in &equation.terms {
            self.add(times * factor, other);
        }
        self.constant.abs() <= MAX_CONSTANT
            && self.terms.iter().all(|&(factor, _)| factor.abs() <= MAX_FACTOR)
    }

    /// What it allows of `to - from`, with its other terms anywhere within their bounds. A side that is left out
    /// counts as 0. `None` unless the factors of the sides are opposite units.
    pub fn difference(
        &self,
        from: Option<usize>,
        to: Option<usize>,
        domains: &Domains,
    ) -> Option<Interval> {
        let factors = [to.map(|to| self.factor(to)), from.map(|from| -self.factor(from))];
        let sign = factors[0].or(factors[1]).filter(|sign| sign.abs() == 1)?;
        if factors[1].is_some_and(|factor| factor != sign) {
            return None;
        }
        let (mut least, mut most) = (self.constant, self.constant);
        for &(factor, index) in &self.terms {
            if Some(index) != from && Some(index) != to {
                let Interval { low, high } = Interval::of(Some(index), domains);
                let [low, high] = [low, high].map(|end| factor * i128::from(end));
                (least, most) = (least + low.min(high), most + low.max(high));
            }
        }
        let signed = Interval::between(if self.is_equation { -most } else { i128::MIN }, -least);
        Some(if sign == 1 { signed } else { -signed })
    }
}

/// The differences between variables that hold whichever arcs are taken.
pub(super) struct Differences {
    /// By variable, each other one, and what that may be less this one.
    links: FxHashMap<usize, Vec<(usize, Interval)>>,
}

impl Differences {
    pub fn new(model: &Model, root: &Domains) -> Self {
        let mut links = FxHashMap::<usize, Vec<_>>::default();
        for statement in &model.statements {
            if root.applies(statement.condition.map(|condition| condition.literal)) != Some(true) {
                continue;
            }
            for mut sum in ShortSum::implied_by(&statement.body, |var| root.value(var)) {
                sum.fold(|index| root.value(IntVar::new(0, index)));
                for &(_, from) in &sum.terms {
                    for &(_, to) in &sum.terms {
                        if let Some(difference) = sum.difference(Some(from), Some(to), root) {
                            links.entry(from).or_default().push((to, difference));
                        }
                    }
                }
            }
        }
        Self { links }
    }

    /// Whether any of them names a variable.
    pub fn name(&self, index: usize) -> bool {
        self.links.contains_key(&index)
    }

    /// The variables that short chains lead to, each with what it may be less `source`. A chain stops at one that `is_end`.
    pub fn around(
        &self,
        source: usize,
        is_end: impl Fn(usize) -> bool,
    ) -> FxHashMap<usize, Interval> {
        let mut found = FxHashMap::from_iter([(source, Interval::ZERO)]);
        let mut frontier = vec![source];
        for _ in 0..MAX_DEPTH {
            for from in std::mem::take(&mut frontier) {
                let links = self.links.get(&from).map_or(&[][..], Vec::as_slice);
                if from != source && (is_end(from) || links.len() > MAX_DEGREE) {
                    continue;
                }
                let so_far = found[&from];
                for &(to, link) in links {
                    let known = found.entry(to).or_insert(Interval::ANY);
                    let narrower = chained(so_far, link).intersection(*known);
                    if std::mem::replace(known, narrower) != narrower && !frontier.contains(&to) {
                        frontier.push(to);
                    }
                }
            }
        }
        found
    }
}

/// The sum of two differences. An end that is open stays so.
fn chained(first: Interval, second: Interval) -> Interval {
    let Interval { low, high } = first + second;
    let is_open_below = first.low.min(second.low) == Interval::ANY.low;
    let is_open_above = first.high.max(second.high) == Interval::ANY.high;
    Interval::between(
        if is_open_below { i128::MIN } else { low.into() },
        if is_open_above { i128::MAX } else { high.into() },
    )
}
