//! Intervals of integers.
//!
//! Values stay within 2^61 in magnitude, so a sum or difference of a few is exact. A product
//! saturates, and is then still beyond every value after adding or subtracting one.

use std::ops::Neg;

use crate::engine::{Domains, IntVar};

/// The integers from `min` to `max`, both included. It may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub min: i64,
    pub max: i64,
}

impl Span {
    pub const EMPTY: Self = Self::new(i64::MAX, -i64::MAX);

    pub const fn new(min: i64, max: i64) -> Self {
        Self { min, max }
    }

    #[inline]
    pub fn of(var: IntVar, domains: &Domains) -> Self {
        Self::new(domains.min(var), domains.max(var))
    }

    #[inline]
    pub fn value(self) -> Option<i64> {
        (self.min == self.max).then_some(self.min)
    }

    /// The part from `min` to `max`, unless it is empty.
    #[inline]
    pub fn within(self, min: i64, max: i64) -> Option<Self> {
        let part = Self::new(self.min.max(min), self.max.min(max));
        (part.min <= part.max).then_some(part)
    }

    /// The smallest span that holds both.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    #[inline]
    pub fn negated_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }

    /// The products with `other`. Neither has negative values.
    #[inline]
    pub fn times(self, other: Self) -> Self {
        Self::new(self.min.saturating_mul(other.min), self.max.saturating_mul(other.max))
    }

    /// The part that can give `product` with some real number in `other`. None of the three has
    /// negative values. Division is slow, so it is done only for a bound that moves.
    #[inline]
    pub fn factors(mut self, other: Self, product: Self) -> Option<Self> {
        if self.min.saturating_mul(other.max) < product.min {
            self.min = (product.min - 1).checked_div(other.max)? + 1;
        }
        if self.max.saturating_mul(other.min) > product.max {
            self.max = product.max / other.min;
        }
        (self.min <= self.max).then_some(self)
    }
}

impl Neg for Span {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.max, -self.min)
    }
}
