//! Decimals as integers: a sum over a denominator.

use num_integer::Integer;

use super::Fraction;
use crate::constraints::{Relation, Sum, all_of, clause};
use crate::engine::{IntVar, Op};
use crate::error::Error;

/// An objective is exact if its denominator is at most this, or its numerator cannot pass the other,
/// up to which the relaxation reads a sum.
const SHORT_DENOMINATOR: i128 = 1_000_000_000;
const EASY_NUMERATOR: f64 = (1_u64 << 52) as f64;
/// Otherwise its numbers are rounded so that its greatest value has about this many digits.
const ROUNDED_DIGITS: f64 = 12.0;
const MAX_PLACES: f64 = 30.0;

/// How the floats in an expression are read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precision {
    Exact,
    /// Rounded to so many places after the point.
    Places(u32),
}

/// What the integer values of a variable or a sum stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    pub denominator: i128,
    /// If numbers were rounded, a power of ten that no difference between two values is wrong by.
    pub precision: Option<Fraction>,
}

/// The least and the greatest value of a number, but for the errors of floats.
#[derive(Clone, Copy)]
pub(crate) struct Span(pub f64, pub f64);

/// A number that may depend on variables. No operation fails: one that overflows leaves it without a numerator.
#[derive(Clone)]
pub(crate) struct Scaled {
    numerator: Option<Sum>,
    denominator: i128,
    pub span: Span,
    /// The most that rounding has moved it.
    error: f64,
    /// The float in it that takes the most digits, and how many. That is to blame for an overflow.
    longest: (u32, f64),
}

impl Precision {
    /// Finds the best precision for some numbers that may be rounded, and what `lower` makes of them there.
    pub fn choose<T>(
        mut lower: impl FnMut(Self) -> (T, Vec<Scaled>),
    ) -> Result<(T, Vec<Scaled>), Error> {
        let (state, exact) = lower(Self::Exact);
        let Some(hard) = exact.iter().find(|number| number.needs_rounding() && !number.is_easy())
        else {
            return Ok((state, exact));
        };
        let magnitude = exact.iter().map(|number| number.span.magnitude()).fold(0.0, f64::max);
        let places = (ROUNDED_DIGITS - magnitude.log10().ceil()).clamp(0.0, MAX_PLACES) as u32;
        let mut rounded = (0..=places).rev().map(|places| lower(Self::Places(places)));
        rounded
            .find(|(_, numbers)| numbers.iter().all(Scaled::is_easy))
            .ok_or_else(|| hard.overflow())
    }

    /// A float as a fraction, and how far that is from it.
    fn read(self, float: f64) -> Option<(Fraction, f64)> {
        let Self::Places(places) = self else { return Some((Fraction::from_f64(float)?, 0.0)) };
        let power = 10_i128.pow(places);
        let scaled = Some((float * power as f64).round()).filter(|scaled| scaled.abs() < 1e36)?;
        let fraction = Fraction::new(scaled as i128, power)?;
        Some((fraction, (fraction.to_f64() - float).abs()))
    }
}

impl Unit {
    #[cfg(feature = "cli")]
    pub const WHOLE: Self = Self { denominator: 1, precision: None };

    pub fn fraction(self, numerator: i64) -> Fraction {
        Fraction(num_rational::Ratio::new(numerator.into(), self.denominator))
    }

    /// The integer that stands for a number, if there is one.
    #[cfg(feature = "cli")]
    pub fn numerator(self, number: Fraction) -> Option<i64> {
        let (times, rest) = self.denominator.div_rem(&number.denominator());
        number.numerator().checked_mul(times).filter(|_| rest == 0)?.try_into().ok()
    }
}

impl Span {
    pub fn magnitude(self) -> f64 {
        self.0.abs().max(self.1.abs())
    }

    /// The least span that holds these numbers, or 0 if there are none.
    fn around(numbers: impl IntoIterator<Item = f64>) -> Self {
        let spans = numbers.into_iter().map(|number| Self(number, number));
        spans.reduce(|a, b| Self(a.0.min(b.0), a.1.max(b.1))).unwrap_or(Self(0.0, 0.0))
    }
}

impl Scaled {
    pub fn whole(sum: Sum, span: Span) -> Self {
        Self { numerator: Some(sum), denominator: 1, span, error: 0.0, longest: (0, 1.0) }
    }

    /// A number of which only the span is known.
    #[cfg(feature = "cli")]
    pub fn unknown(span: Span) -> Self {
        Self { numerator: None, ..Self::whole(Sum::default(), span) }
    }

    pub fn number(float: f64, precision: Precision) -> Self {
        let read = precision.read(float);
        let length = |(it, _): (Fraction, f64)| {
            (it.numerator().unsigned_abs() | it.denominator().unsigned_abs()).ilog2()
        };
        Self {
            numerator: read.map(|(fraction, _)| Sum::constant(fraction.numerator())),
            denominator: read.map_or(1, |(fraction, _)| fraction.denominator()),
            span: Span(float, float),
            error: read.map_or(0.0, |(_, error)| error),
            longest: (read.map_or(u32::MAX, length), float),
        }
    }

    /// One over a float.
    pub fn reciprocal(float: f64, precision: Precision) -> Self {
        let (mut inverse, exact) =
            (Self::number(1.0 / float, precision), Self::number(float, precision));
        if precision == Precision::Exact {
            let top = exact.numerator.as_ref().and_then(Sum::as_constant).filter(|&top| top != 0);
            inverse.numerator = top.map(|top| Sum::constant(top.signum() * exact.denominator));
            inverse.denominator = top.map_or(1, i128::abs);
        }
        Self { longest: (inverse.longest.0.max(exact.longest.0), float), ..inverse }
    }

    pub fn plus(self, other: Self) -> Self {
        let (span, error) = (
            Span(self.span.0 + other.span.0, self.span.1 + other.span.1),
            self.error + other.error,
        );
        Self { error, ..Self::combine([self, other], span, |sums| sums.into_iter().sum()) }
    }

    pub fn negated(self) -> Self {
        let numerator = self.numerator.and_then(|sum| sum.checked_scaled(-1));
        Self { numerator, span: Span(-self.span.1, -self.span.0), ..self }
    }

    pub fn times(self, other: Self) -> Self {
        let (a, b) = (self.span, other.span);
        let denominator = self.denominator.checked_mul(other.denominator);
        let factors = self.numerator.zip(other.numerator).filter(|_| denominator.is_some());
        Self {
            numerator: factors.and_then(|(left, right)| left.checked_times(right)),
            denominator: denominator.unwrap_or(1),
            span: Span::around([a.0 * b.0, a.0 * b.1, a.1 * b.0, a.1 * b.1]),
            error: self.error * (b.magnitude() + other.error) + other.error * a.magnitude(),
            longest: longer(self.longest, other.longest),
        }
    }

    pub fn abs(self) -> Self {
        let span = Span(self.span.0.max(-self.span.1).max(0.0), self.span.magnitude());
        Self { numerator: self.numerator.map(Sum::abs), span, ..self }
    }

    pub fn max_of(operands: Vec<Self>) -> Self {
        let end = |end: fn(&Self) -> f64| Span::around(operands.iter().map(end)).1;
        let span = Span(end(|number| number.span.0), end(|number| number.span.1));
        Self::combine(operands, span, Sum::max_of)
    }

    pub fn element(position: Sum, entries: Vec<Self>) -> Self {
        let span = Span::around(entries.iter().flat_map(|entry| [entry.span.0, entry.span.1]));
        Self::combine(entries, span, |sums| {
            let table: Option<Vec<i128>> = sums.iter().map(Sum::as_constant).collect();
            match table {
                Some(table) => lookup(position, &table),
                None => Sum::element(position, sums),
            }
        })
    }

    /// Brings some numbers over one denominator, and joins their numerators into one that is as near as the farthest.
    fn combine<L>(operands: L, span: Span, join: impl FnOnce(Vec<Sum>) -> Sum) -> Self
    where
        L: IntoIterator<Item = Self> + AsRef<[Self]>,
    {
        let all = operands.as_ref().iter();
        let multiple = |common: i128, it: &Self| {
            (common / common.gcd(&it.denominator)).checked_mul(it.denominator)
        };
        let common = all.clone().try_fold(1, multiple);
        let error = all.clone().map(|number| number.error).fold(0.0, f64::max);
        let longest = all.map(|number| number.longest).fold((0, 1.0), longer);
        let scale = |it: Self| it.numerator?.checked_scaled(common? / it.denominator);
        let numerator = operands.into_iter().map(scale).collect::<Option<_>>().map(join);
        Self { numerator, denominator: common.unwrap_or(1), span, error, longest }
    }

    /// States `self + shift·ε op right`, for an ε that is less than any difference. So `<` is `Le` with a shift of 1.
    pub fn compare(self, shift: i64, op: Op, right: Self) -> Relation {
        let constant = |it: &Self| it.numerator.as_ref().and_then(Sum::as_constant);
        // A limit need not share the denominator, however long it is.
        let limit = constant(&right).and_then(|limit| limit.checked_mul(self.denominator));
        let (Some(limit), Some(left)) = (limit, &self.numerator) else {
            let difference = self.plus(right.negated());
            return match difference.numerator {
                Some(sum) => sum.compare(shift, op, Sum::default()),
                None => Relation::mistaken(difference.overflow()),
            };
        };
        let (floor, rest) = limit.div_mod_floor(&right.denominator);
        let (left, floor) = (left.clone(), Sum::constant(floor));
        match op {
            _ if rest == 0 => left.compare(shift, op, floor),
            Op::Le => left.le(floor),
            Op::Ge => left.gt(floor),
            // A number that has no value is neither equal nor unequal.
            Op::Ne if left.is_partial() => left.clone().le(floor.clone()) | left.gt(floor),
            Op::Ne => all_of(Vec::<Relation>::new()),
            Op::Eq => clause(Vec::<Relation>::new()),
        }
    }

    /// The greatest absolute value of its numerator, roughly.
    pub fn size(&self) -> f64 {
        (self.span.magnitude() + self.error) * self.denominator as f64
    }

    /// Whether it has overflowed, or is exact at the cost of a long denominator.
    pub fn needs_rounding(&self) -> bool {
        self.numerator.is_none() || self.denominator > SHORT_DENOMINATOR && self.error == 0.0
    }

    fn is_easy(&self) -> bool {
        self.numerator.is_some() && self.size() <= EASY_NUMERATOR
    }

    /// Replaces its numerator.
    #[cfg(feature = "cli")]
    pub fn map(self, change: impl FnOnce(Sum) -> Option<Sum>) -> Self {
        Self { numerator: self.numerator.and_then(change), ..self }
    }

    /// A zero that has the span of all of these, and the denominator that they share.
    #[cfg(feature = "cli")]
    pub fn among(cases: Vec<Self>) -> Self {
        let span = Span::around(cases.iter().flat_map(|case| [case.span.0, case.span.1]));
        Self::combine(cases, span, |_| Sum::default())
    }

    /// Its numerator, and what that stands for.
    pub fn into_parts(self) -> Result<(Sum, Unit), Error> {
        let exponent =
            (self.error > 0.0).then(|| (2.0 * self.error).log10().ceil().clamp(-36.0, 36.0) as i32);
        let power = |exponent: i32| Fraction(num_rational::Ratio::from_integer(10).pow(exponent));
        let unit = Unit { denominator: self.denominator, precision: exponent.map(power) };
        match self.numerator {
            Some(sum) => Ok((sum, unit)),
            None => Err(self.overflow()),
        }
    }

    /// The error that it is, if its integers do not fit.
    pub fn overflow(&self) -> Error {
        let float = self.longest.1;
        match float.is_finite() && float != 0.0 {
            false => Error::Invalid(format!(
                "a decimal has the number {float:?}, or divides by it, and so has no value"
            )),
            true => Error::TooLarge(format!(
                "the scale that makes whole numbers of decimals such as {float:?} would overflow; \
                 round them to fewer places, or narrow the variables' domains"
            )),
        }
    }
}

fn longer(a: (u32, f64), b: (u32, f64)) -> (u32, f64) {
    if b.0 > a.0 { b } else { a }
}

/// Entries that no variable could hold are looked up in pieces.
fn lookup(position: Sum, table: &[i128]) -> Sum {
    const PIECE: i64 = 1 << 32;
    let pieces = |piece: fn(i128) -> i128| {
        Sum::lookup(position.clone(), table.iter().map(|&entry| piece(entry) as i64))
    };
    let fit = |limit: i128| table.iter().all(|entry| entry.unsigned_abs() < limit as u128);
    if fit(IntVar::LIMIT.into()) {
        pieces(|entry| entry)
    } else if fit(i128::from(IntVar::LIMIT) * i128::from(PIECE)) {
        pieces(|entry| entry / i128::from(PIECE)) * PIECE
            + pieces(|entry| entry % i128::from(PIECE))
    } else {
        IntVar::OVERFLOWED.into()
    }
}
