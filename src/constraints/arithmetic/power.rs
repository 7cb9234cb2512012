//! Powers. Few exponents give a result in range, so each is tried in turn.

use super::operations::{Operation, Times, include, narrow_magnitudes};
use super::span::Span;
use crate::engine::{Consequences, IntVar};

/// From this exponent on, only the powers of -1, 0 and 1 are in range.
const HUGE: i64 = 62;

#[derive(Clone, Copy)]
pub(super) struct Power;

impl Operation for Power {
    fn apply(x: i64, y: i64) -> Option<i64> {
        match (x, y) {
            (-1 | 1, _) => Some(if y % 2 == 0 { 1 } else { x }),
            (0, ..=-1) => None,
            (0, 1..) | (_, ..=-1) => Some(0),
            _ => x.checked_pow(y.try_into().ok()?),
        }
    }

    /// The exponents are one value, or all huge.
    fn narrow([x, y, z]: [Span; 3]) -> Option<[Span; 3]> {
        let exponent = y.min.min(HUGE) as u32;
        if exponent == 0 {
            return Some([x, y, z.within(1, 1)?]);
        }
        let [x, z] = narrow_power(x, exponent, z)?;
        Some([x, y, z])
    }

    fn narrow_signed([x, y, z]: [Span; 3], negative: [bool; 2]) -> Option<[Span; 3]> {
        let mut hull = None;
        let with_parity =
            |y: Span, odd: i64| y.within(y.min + (y.min + odd) % 2, y.max - (y.max + odd) % 2);
        if negative[1] {
            let zero = x.within(2, i64::MAX).zip(z.within(0, 0));
            hull = zero.map(|(x, z)| [x, y, z]);
            for odd in [0, 1] {
                let unit = if negative[0] && odd == 1 { -1 } else { 1 };
                let spans = || Some([x.within(1, 1)?, with_parity(y, odd)?, z.within(unit, unit)?]);
                include(&mut hull, spans());
            }
            return hull;
        }
        let small = (y.min..=y.max.min(HUGE - 1)).map(|y| Span::new(y, y));
        let huge = (0..2).filter_map(|odd| with_parity(y.within(HUGE, i64::MAX)?, odd));
        for y in small.chain(huge) {
            let spans = narrow_magnitudes::<Self>([x, y, z], negative[0] && y.min % 2 == 1);
            include(&mut hull, spans);
        }
        hull
    }
}

/// A product whose two factors are one view.
#[derive(Clone, Copy)]
pub(super) struct Square;

impl Operation for Square {
    const IS_UNARY: bool = true;

    fn consequences(vars: [IntVar; 3], all: &mut Consequences<'_>) {
        Times::consequences(vars, all);
    }

    fn apply(x: i64, _: i64) -> Option<i64> {
        x.checked_mul(x)
    }

    #[inline]
    fn narrow([x, _, z]: [Span; 3]) -> Option<[Span; 3]> {
        let [x, z] = narrow_power(x, 2, z)?;
        Some([x, x, z])
    }

    #[inline]
    fn narrow_signed(spans: [Span; 3], negative: [bool; 2]) -> Option<[Span; 3]> {
        narrow_magnitudes::<Self>(spans, false).filter(|_| negative[0] == negative[1])
    }
}

/// Narrows `z = x^exponent`, for a positive exponent and no negative values.
#[inline]
fn narrow_power(mut x: Span, exponent: u32, z: Span) -> Option<[Span; 2]> {
    let power = |x: i64| x.saturating_pow(exponent);
    if power(x.min) < z.min {
        x = x.within(root(z.min - 1, exponent) + 1, x.max)?;
    }
    if power(x.max) > z.max {
        x = x.within(x.min, root(z.max, exponent))?;
    }
    Some([x, z.within(power(x.min), power(x.max))?])
}

/// The largest number whose power is at most `value`, found bit by bit.
fn root(value: i64, exponent: u32) -> i64 {
    let bits = (i64::BITS - value.leading_zeros()).div_ceil(exponent);
    (0..bits).rev().fold(0, |root, bit| {
        let larger: i64 = root | 1 << bit;
        if larger.saturating_pow(exponent) <= value { larger } else { root }
    })
}
