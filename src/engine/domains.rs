//! The current values of every variable, and the questions one can ask about them.

use super::holes::Holes;
use super::var::{IntVar, Literal, Op};

/// The current domains hold no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fail;

/// The reversible part of a variable. It is never empty: a change that would empty it fails.
#[derive(Clone, Copy, Debug)]
pub(super) struct Domain {
    /// The minimum and the negated maximum, so that a negating view only swaps the two.
    pub bounds: [i64; 2],
    /// If the bounds span at most 64 values, bit `i` says that `min + i` is present.
    /// Otherwise 0, and the missing values are in the variable's [`Holes`].
    pub bits: u64,
    pub size: u64,
}

impl Domain {
    /// The `size` values `origin + i` for each bit `i` of `bits`, which is not 0.
    #[inline]
    pub fn word(origin: i64, bits: u64, size: u64) -> Self {
        let low = bits.trailing_zeros();
        let bounds = [origin + i64::from(low), -origin - i64::from(bits.ilog2())];
        Self { bounds, bits: bits >> low, size }
    }

    pub fn interval(min: i64, max: i64) -> Self {
        let size = (max - min + 1) as u64;
        let bits = if size <= 64 { u64::MAX >> (64 - size) } else { 0 };
        Self { bounds: [min, -max], bits, size }
    }

    #[inline]
    pub fn min(&self) -> i64 {
        self.bounds[0]
    }

    #[inline]
    pub fn max(&self) -> i64 {
        -self.bounds[1]
    }

    #[inline]
    pub fn has_holes(&self) -> bool {
        self.size != (self.max() - self.min() + 1) as u64
    }
}

/// All that a change to a variable touches, in one cache line.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Slot {
    pub domain: Domain,
    /// The depth at which the domain was last saved on the trail.
    pub stamp: u32,
    /// Where the subscribers to min, domain, max and fixed events start, and where they end.
    pub subscribers: [u32; 5],
    /// Where its atoms are.
    pub atoms: u32,
    /// Whether a change must be logged, or may decide an atom.
    pub is_tracked: bool,
    /// Whether it was declared with two values, so that one atom says all about it.
    pub is_boolean: bool,
}

impl Slot {
    pub fn new(min: i64, max: i64) -> Self {
        let (domain, is_boolean) = (Domain::interval(min, max), min + 1 == max);
        Self { domain, stamp: 0, subscribers: [0; 5], atoms: 0, is_tracked: false, is_boolean }
    }
}

/// The values that each variable can still take at one node of the search.
///
/// Its methods expect variables of the model being solved, and may panic on others.
#[derive(Debug)]
#[cfg_attr(test, derive(Clone))]
pub struct Domains {
    pub(super) slots: Vec<Slot>,
    pub(super) holes: Vec<Holes>,
    /// The number of the model's variables. The rest are the engine's own.
    pub(super) stated: usize,
}

impl Domains {
    #[inline]
    pub(super) fn of(&self, var: IntVar) -> &Domain {
        &self.slots[var.index()].domain
    }

    /// The smallest value.
    #[inline]
    pub fn min(&self, var: IntVar) -> i64 {
        var.offset + self.of(var).bounds[var.sign()]
    }

    /// The largest value.
    #[inline]
    pub fn max(&self, var: IntVar) -> i64 {
        var.offset - self.of(var).bounds[var.sign() ^ 1]
    }

    /// The number of values, at least 1.
    #[inline]
    pub fn size(&self, var: IntVar) -> u64 {
        self.of(var).size
    }

    /// Whether one value is left.
    #[inline]
    pub fn is_fixed(&self, var: IntVar) -> bool {
        self.size(var) == 1
    }

    /// The value, if only one is left.
    #[inline]
    pub fn value(&self, var: IntVar) -> Option<i64> {
        self.is_fixed(var).then(|| self.min(var))
    }

    /// Whether `value` is still possible.
    #[inline(always)]
    pub fn contains(&self, var: IntVar, value: i64) -> bool {
        self.min(var) <= value
            && value <= self.max(var)
            && self.has(var.index(), var.unapply(value))
    }

    /// Whether a variable has a value that lies within its bounds.
    #[inline]
    pub(super) fn has(&self, index: usize, raw: i64) -> bool {
        let domain = &self.slots[index].domain;
        if domain.bits != 0 {
            domain.bits >> (raw - domain.min()) & 1 == 1
        } else {
            !self.holes[index].contains(raw)
        }
    }

    /// The truth of a condition. The lack of one is true.
    #[inline(always)]
    pub(crate) fn applies(&self, condition: Option<Literal>) -> Option<bool> {
        let Some(literal) = condition else { return Some(true) };
        self.truth(literal)
    }

    /// Whether the literal is already true, already false, or (`None`) still open.
    #[inline(always)]
    pub fn truth(&self, literal: Literal) -> Option<bool> {
        let Literal { var, op, value } = literal;
        match op {
            Op::Eq | Op::Ne if !self.contains(var, value) => Some(op == Op::Ne),
            Op::Eq | Op::Ne => self.is_fixed(var).then_some(op == Op::Eq),
            Op::Le if self.max(var) <= value => Some(true),
            Op::Le => (self.min(var) > value).then_some(false),
            Op::Ge if self.min(var) >= value => Some(true),
            Op::Ge => (self.max(var) < value).then_some(false),
        }
    }

    /// The values in increasing order.
    pub fn values(&self, var: IntVar) -> impl Iterator<Item = i64> + '_ {
        std::iter::successors(Some(self.min(var)), move |value| self.value_from(var, value + 1))
    }

    /// The smallest value that is at least `from`.
    #[inline]
    pub(crate) fn value_from(&self, var: IntVar, from: i64) -> Option<i64> {
        let from = from.max(self.min(var));
        (from <= self.max(var))
            .then(|| var.apply(self.skip(var.index(), var.unapply(from), var.sign() == 0)))
    }

    /// The nearest value that is present, from one within the bounds, upwards or downwards.
    #[inline]
    pub(super) fn skip(&self, index: usize, raw: i64, up: bool) -> i64 {
        let domain = &self.slots[index].domain;
        let at = raw - domain.min();
        match (domain.bits, up) {
            (0, _) if domain.has_holes() => self.holes[index].skip(raw, up),
            (0, _) => raw,
            (bits, true) => raw + i64::from((bits >> at).trailing_zeros()),
            (bits, false) => raw - i64::from((bits << (63 - at)).leading_zeros()),
        }
    }

    /// The last value of the unbroken run that goes up from `value`, which is present.
    pub(crate) fn run_end(&self, var: IntVar, value: i64) -> i64 {
        let domain = self.of(var);
        let (raw, bound) = (var.unapply(value), var.unapply(self.max(var)));
        let at = raw - domain.min();
        match (domain.bits, var.sign()) {
            _ if !domain.has_holes() => self.max(var),
            (0, _) => var.apply(self.holes[var.index()].run_end(raw, bound)),
            (bits, 0) => value + i64::from((bits >> at).trailing_ones()) - 1,
            (bits, _) => value + i64::from((bits << (63 - at)).leading_ones()) - 1,
        }
    }

    /// The unbroken runs of values, first to last, in increasing order.
    pub(crate) fn runs(&self, var: IntVar) -> impl Iterator<Item = (i64, i64)> + '_ {
        let run = move |first| (first, self.run_end(var, first));
        let next = move |&(_, last): &(i64, i64)| self.value_from(var, last + 1).map(run);
        std::iter::successors(Some(run(self.min(var))), next)
    }

    /// The value with `rank` smaller ones; `rank` is less than the size.
    pub(crate) fn nth(&self, var: IntVar, rank: u64) -> i64 {
        let mut rest = rank as i64;
        for (first, last) in self.runs(var) {
            if rest <= last - first {
                return first + rest;
            }
            rest -= last - first + 1;
        }
        self.max(var)
    }

    /// The domain as a word whose bit `i` stands for `origin + i`. It must fit that window.
    #[inline]
    pub(crate) fn word(&self, var: IntVar, origin: i64) -> u64 {
        let bits = self.of(var).bits;
        let bits = if var.sign() == 0 { bits } else { bits.reverse_bits() >> bits.leading_zeros() };
        bits << (self.min(var) - origin)
    }

    /// Like [`Self::word`], for any domain: values outside the window are left out.
    #[inline]
    pub(crate) fn window(&self, var: IntVar, origin: i64) -> u64 {
        let min = self.min(var);
        if min > origin + 63 || self.max(var) < origin {
            return 0;
        } else if self.of(var).bits != 0 {
            let bits = self.word(var, min);
            return bits << (min - origin).max(0) >> (origin - min).max(0);
        }
        let (mut bits, mut from) = (0, origin);
        while let Some(first) = self.value_from(var, from).filter(|&first| first < origin + 64) {
            let last = self.run_end(var, first).min(origin + 63);
            bits |= u64::MAX >> (63 - (last - first)) << (first - origin);
            from = last + 1;
        }
        bits
    }

    /// Whether two variables have a value in common.
    pub(crate) fn intersects(&self, x: IntVar, y: IntVar) -> bool {
        let mut from = self.min(x);
        while let Some(value) = self.value_from(y, from) {
            match self.value_from(x, value) {
                Some(next) if next == value => return true,
                Some(next) => from = next,
                None => break,
            }
        }
        false
    }

    /// The number of the model's variables.
    pub(crate) fn stated(&self) -> usize {
        self.stated
    }

    /// The size of every variable in the model's order.
    pub(crate) fn sizes(&self) -> impl Iterator<Item = u64> + '_ {
        self.slots[..self.stated].iter().map(|slot| slot.domain.size)
    }

    /// The minimum of every variable in the model's order: at a solution, its values.
    pub(crate) fn assignment(&self) -> impl Iterator<Item = i64> + '_ {
        self.minima().take(self.stated)
    }

    /// [`Self::assignment`], followed by the engine's own variables.
    pub(crate) fn minima(&self) -> impl Iterator<Item = i64> + '_ {
        self.slots.iter().map(|slot| slot.domain.min())
    }
}
