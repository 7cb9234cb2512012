//! Exact numbers, and the one that a float was written as.

use std::fmt;

use num_rational::Ratio;

/// A float that prints with at most this many digits is the decimal that it prints as.
const WRITTEN_DIGITS: usize = 14;
/// A longer one is a decimal of this many digits if it is as near to one as a few roundings leave it.
const SHORT_DIGITS: usize = 12;
const ROUNDINGS: f64 = 4e-15;
/// Or it is a fraction that is within this share of it, and this many times nearer than chance would have it.
const NEAR: f64 = 1e-10;
const UNLIKELY: i128 = 10_000;

/// An exact rational number. It prints as a decimal, with up to 17 digits.
///
/// ```
/// use ferz::Fraction;
///
/// assert_eq!(Fraction::from_f64(0.1 + 0.2), Fraction::new(3, 10));
/// assert_eq!(Fraction::from_f64(1.0 / 3.0), Fraction::new(1, 3));
/// assert_eq!(Fraction::new(1845, 100).map(|cost| cost.to_string()).as_deref(), Some("18.45"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(pub(crate) Ratio<i128>);

impl Fraction {
    /// `None` unless the denominator is positive.
    pub fn new(numerator: i128, denominator: i128) -> Option<Self> {
        (denominator > 0 && numerator > i128::MIN).then(|| Self(Ratio::new(numerator, denominator)))
    }

    /// The number that a float was written as, or `None` if it is not finite or 128 bits do not hold that.
    ///
    /// Up to 14 digits, that is the decimal that it prints as. More digits come from arithmetic in floats, so it is then
    /// the short decimal or fraction that it is very near to, if there is one.
    pub fn from_f64(float: f64) -> Option<Self> {
        let (digits, printed) = read(&format!("{float:e}"))?;
        if digits <= WRITTEN_DIGITS || float.fract() == 0.0 {
            return printed;
        } else if is_residue(float) {
            return Some(0.into());
        }
        let short = read(&format!("{float:.*e}", SHORT_DIGITS - 1))?.1;
        let short = short.filter(|short| short.is_within(ROUNDINGS, float));
        short.or_else(|| printed?.short_convergent()).or(printed)
    }

    /// The numerator, in lowest terms.
    pub fn numerator(self) -> i128 {
        *self.0.numer()
    }

    /// The denominator, in lowest terms. It is positive.
    pub fn denominator(self) -> i128 {
        *self.0.denom()
    }

    /// The nearest float, or one next to that.
    pub fn to_f64(self) -> f64 {
        self.numerator() as f64 / self.denominator() as f64
    }

    fn is_within(self, share: f64, float: f64) -> bool {
        (self.to_f64() - float).abs() <= share * float.abs()
    }

    /// The first convergent of its continued fraction that is near, and is followed by a huge quotient.
    fn short_convergent(self) -> Option<Self> {
        let (mut rest, mut divisor) = (self.numerator().abs(), self.denominator());
        let (mut before, mut last) = ((0, 1), (1, 0));
        while divisor != 0 {
            let quotient = rest / divisor;
            let convergent = Self::new(last.0 * self.numerator().signum(), last.1);
            if quotient >= UNLIKELY
                && convergent.is_some_and(|near| near.is_within(NEAR, self.to_f64()))
            {
                return convergent;
            }
            (before, last) = (last, (quotient * last.0 + before.0, quotient * last.1 + before.1));
            (rest, divisor) = (divisor, rest % divisor);
        }
        None
    }
}

/// The number of digits in a text such as `-1.25e-3`, and its value if that fits.
fn read(text: &str) -> Option<(usize, Option<Fraction>)> {
    let (mantissa, exponent) = text.split_once('e')?;
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count();
    let whole: i128 = mantissa.replace('.', "").parse().ok()?;
    let shift = exponent.parse::<i32>().ok()? + 1 - digits as i32;
    let value = 10_i128.checked_pow(shift.unsigned_abs()).and_then(|power| match shift {
        ..0 => Fraction::new(whole, power),
        _ => Fraction::new(whole.checked_mul(power)?, 1),
    });
    Some((digits, value))
}

/// Whether a tiny number is a few last bits, as what is left of `0.1 + 0.2 - 0.3` is.
fn is_residue(float: f64) -> bool {
    let leading_bit = f64::from_bits(float.to_bits() & 0x7ff << 52);
    let last_bits = float.abs() / leading_bit * 64.0;
    float.abs() < 1e-9 && (last_bits - last_bits.round()).abs() < 1e-12
}

impl From<i64> for Fraction {
    fn from(whole: i64) -> Self {
        Self(Ratio::from_integer(whole.into()))
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_integer() { self.numerator().fmt(f) } else { self.to_f64().fmt(f) }
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

/// For the command line's JSON. It is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
impl serde::Serialize for Fraction {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match i64::try_from(self.numerator()) {
            Ok(whole) if self.0.is_integer() => serializer.serialize_i64(whole),
            _ => serializer.serialize_f64(self.to_f64()),
        }
    }
}
