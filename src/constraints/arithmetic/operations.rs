//! What each operation means, and how it narrows the spans of `x`, `y` and the result `z`.

use super::span::Span;
use crate::constraints::order::precede;
use crate::engine::{Consequences, Fail, IntVar, Op, Setup};

pub(super) trait Operation: Copy + Send + Sync + 'static {
    /// Whether `y` only repeats `x`.
    const IS_UNARY: bool = false;
    /// Whether a zero operand decides the result, whatever the other is.
    const ABSORBS_ZERO: bool = false;
    /// Whether it is posted as a square if `y` is `x` or `-x`.
    const IS_PRODUCT: bool = false;
    /// Whether the result is linear in the operands while their quotient stays the same.
    const DIVIDES: bool = false;

    /// The result, if there is one and it fits.
    fn apply(x: i64, y: i64) -> Option<i64>;

    /// Narrows spans that hold no negative value. It is exact when `x` and `y` are single values.
    fn narrow(spans: [Span; 3]) -> Option<[Span; 3]>;

    /// Narrows the magnitudes `x` and `y` of operands with these signs, and the signed `z`.
    #[inline]
    fn narrow_signed([x, y, z]: [Span; 3], negative: [bool; 2]) -> Option<[Span; 3]> {
        narrow_magnitudes::<Self>([x, y, z], negative[0] != negative[1])
    }

    /// Prunes at the root what narrowing would miss, above all where a variable is repeated.
    fn prepare(_vars: [IntVar; 3], _setup: &mut Setup) -> Result<(), Fail> {
        Ok(())
    }

    /// Appends linear relations that follow within the current bounds.
    fn consequences(_vars: [IntVar; 3], _all: &mut Consequences<'_>) {}
}

/// Narrows the magnitudes `x` and `y`, and a result `z` whose sign is known.
#[inline]
pub(super) fn narrow_magnitudes<O: Operation>(
    [x, y, z]: [Span; 3],
    negative: bool,
) -> Option<[Span; 3]> {
    let [x, y, z] = O::narrow([x, y, z.negated_if(negative).within(0, i64::MAX)?])?;
    Some([x, y, z.negated_if(negative)])
}

/// Widens `hull` to hold `spans`.
#[inline]
pub(super) fn include(hull: &mut Option<[Span; 3]>, spans: Option<[Span; 3]>) {
    if let Some(spans) = spans {
        let old = hull.unwrap_or([Span::EMPTY; 3]);
        *hull = Some([0, 1, 2].map(|at| old[at].hull(spans[at])));
    }
}

/// 1 if `y` is `x`, and -1 if it is `-x`.
pub(super) fn ratio(x: IntVar, y: IntVar) -> Option<i64> {
    (x == y).then_some(1).or((x == -y).then_some(-1))
}

#[derive(Clone, Copy)]
pub(super) struct Times;

impl Operation for Times {
    const IS_PRODUCT: bool = true;
    const ABSORBS_ZERO: bool = true;

    fn apply(x: i64, y: i64) -> Option<i64> {
        x.checked_mul(y)
    }

    #[inline]
    fn narrow([x, y, z]: [Span; 3]) -> Option<[Span; 3]> {
        let x = x.factors(y, z)?;
        let y = y.factors(x, z)?;
        let product = x.times(y);
        Some([x, y, z.within(product.min, product.max)?])
    }

    /// McCormick's planes: the distances of the operands from two bounds have a product of known sign.
    fn consequences([x, y, z]: [IntVar; 3], all: &mut Consequences<'_>) {
        let ends = |var| {
            [(all.min(var), true), (all.max(var), false)]
                .map(|(end, is_min)| (i128::from(end), is_min))
        };
        let (is_linear, x_ends, y_ends) = (all.is_fixed(x) || all.is_fixed(y), ends(x), ends(y));
        for ((a, is_low), (b, is_other_low)) in
            x_ends.into_iter().flat_map(|a| y_ends.map(|b| (a, b)))
        {
            let op = match is_low == is_other_low {
                _ if is_linear => Op::Eq,
                true => Op::Le,
                false => Op::Ge,
            };
            all.add(&[(b, x), (a, y), (-1, z)], op, a * b);
        }
    }

    fn prepare([x, y, z]: [IntVar; 3], setup: &mut Setup) -> Result<(), Fail> {
        for (x, y) in [(x, y), (y, x)] {
            if let Some(ratio) = ratio(x, z) {
                setup.add_clause([x.eq(0), y.eq(ratio)])?;
            } else if x.index() == z.index() {
                // With z = ±x + c, x divides c.
                let limit = z.apply(x.unapply(0)).abs();
                setup.keep_runs(x, &[(-limit, -1), (1, limit)])?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Div;

impl Operation for Div {
    const DIVIDES: bool = true;

    fn apply(x: i64, y: i64) -> Option<i64> {
        x.checked_div(y)
    }

    /// y·z ≤ x < y·(z + 1).
    #[inline]
    fn narrow([x, y, z]: [Span; 3]) -> Option<[Span; 3]> {
        let next = |z: Span| Span::new(z.min, z.max + 1);
        let y = y.within(1, i64::MAX)?;
        let y = y.factors(next(z), Span::new(x.min + 1, x.max))?;
        let z = z.within(x.min / y.max, x.max / y.min)?;
        let product = y.times(next(z));
        Some([x.within(product.min, product.max - 1)?, y, z])
    }

    fn consequences([x, y, z]: [IntVar; 3], all: &mut Consequences<'_>) {
        let (least, most) = (i128::from(all.min(y)), i128::from(all.max(y)));
        if all.min(x) >= 0 && least > 0 {
            all.add(&[(1, x), (-least, z)], Op::Ge, 0);
            all.add(&[(1, x), (-most, z)], Op::Le, most - 1);
        }
    }

    fn prepare([x, y, z]: [IntVar; 3], setup: &mut Setup) -> Result<(), Fail> {
        setup.remove(y, 0)?;
        if let Some(ratio) = ratio(x, y) {
            setup.fix(z, ratio)?;
        }
        if let Some(ratio) = ratio(x, z) {
            setup.add_clause([x.eq(0), y.eq(ratio)])?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Modulo;

impl Operation for Modulo {
    const DIVIDES: bool = true;

    fn apply(x: i64, y: i64) -> Option<i64> {
        x.checked_rem(y)
    }

    /// x = quotient·y + z, with z < y.
    #[inline]
    fn narrow([x, y, z]: [Span; 3]) -> Option<[Span; 3]> {
        let y = y.within(z.min + 1, i64::MAX)?;
        let z = z.within(0, x.max.min(y.max - 1))?;
        let product = Span::new(x.min - z.max, x.max - z.min).within(0, i64::MAX)?;
        let quotient = Span::new(x.min / y.max, x.max / y.min).factors(y, product)?;
        let y = y.factors(quotient, product)?;
        let y = y.within(x.min / (quotient.max + 1) + 1, i64::MAX)?;
        let multiples = quotient.times(y);
        let product = product.within(multiples.min, multiples.max)?;
        let x = x.within(product.min + z.min, product.max + z.max)?;
        Some([x, y, z.within(x.min - product.max, x.max - product.min)?])
    }

    #[inline]
    fn narrow_signed(spans: [Span; 3], negative: [bool; 2]) -> Option<[Span; 3]> {
        narrow_magnitudes::<Self>(spans, negative[0])
    }

    fn consequences([x, y, z]: [IntVar; 3], all: &mut Consequences<'_>) {
        if let Some(modulus) = all.value(y) {
            all.add_congruence(x, z, modulus);
        }
        if all.min(x) >= 0 && all.min(y) > 0 {
            all.add_precedence(z, 0, x);
            all.add_precedence(z, 1, y);
        }
    }

    fn prepare([x, y, z]: [IntVar; 3], setup: &mut Setup) -> Result<(), Fail> {
        setup.remove(y, 0)?;
        if ratio(x, y).is_some() {
            setup.fix(z, 0)?;
        }
        if x.index() == z.index() && x != z {
            // With z = x + c, y divides c. With z = c - x, both lie between 0 and c.
            let limit = z.apply(x.unapply(0)).abs();
            setup.keep_runs(if x.sign() == z.sign() { y } else { x }, &[(-limit, limit)])?;
        }
        if y.index() == z.index() {
            // |z| < |y|, so y + z has the sign of y - z, and one of them is constant.
            let z = if y.sign() == z.sign() { z } else { -z };
            let (y, z) = if y.apply(0) > z.apply(0) { (y, z) } else { (-y, -z) };
            precede(setup, z, 1, y)?;
            precede(setup, -z, 1, y)?;
        }
        Ok(())
    }
}
