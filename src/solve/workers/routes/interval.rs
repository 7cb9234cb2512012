//! Closed intervals of loads and times.

use std::ops::{Add, Neg, Sub};

use crate::engine::{Domains, IntVar};

/// No one excess counts for more, so that their sum over a tour cannot overflow.
const MAX_EXCESS: i64 = 1 << 40;

/// The ends of a value lie within ±2^60, and those of a difference within ±2^61. So one can be added to the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    /// Any difference of two values.
    pub const ANY: Self = Self { low: -2 * IntVar::LIMIT, high: 2 * IntVar::LIMIT };
    pub const ZERO: Self = Self { low: 0, high: 0 };

    /// The differences between these ends.
    pub fn between(low: i128, high: i128) -> Self {
        let end = |end: i128| end.clamp(Self::ANY.low.into(), Self::ANY.high.into()) as i64;
        Self { low: end(low), high: end(high) }
    }

    /// The bounds of the variable at an index. Without a variable, the value is 0.
    pub fn of(index: Option<usize>, domains: &Domains) -> Self {
        let Some(var) = index.map(|index| IntVar::new(0, index)) else { return Self::ZERO };
        Self { low: domains.min(var), high: domains.max(var) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// The part that lies in a window, or else the window's nearest end.
    #[inline]
    pub fn within(self, window: Self) -> Self {
        let end = |end: i64| end.max(window.low).min(window.high);
        Self { low: end(self.low), high: end(self.high) }
    }

    /// How far it is from reaching a window.
    #[inline]
    pub fn excess(self, window: Self) -> i64 {
        (self.low - window.high).max(window.low - self.high).clamp(0, MAX_EXCESS)
    }
}

impl Add for Interval {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }
}

impl Neg for Interval {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl Sub for Interval {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}
