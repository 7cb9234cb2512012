//! Linear expressions, and the operators and comparisons that build constraints from them.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use super::Relation;
use crate::engine::{IntVar, Literal, Op};

/// A linear expression, built with `+`, `-`, `*` by a constant, and [`Iterator::sum`].
///
/// Compare it to get a [`Relation`] to post. If its coefficients overflow, the solver answers
/// [`Error::OutOfRange`](crate::Error::OutOfRange).
///
/// ```
/// # use ferz::{Model, Solver, Sum};
/// let mut model = Model::new();
/// let coins = model.int_vars(3, 0..);
/// let total: Sum = coins.iter().zip([1, 2, 5]).map(|(&coins, worth)| worth * coins).sum();
/// model.post(total.eq(10));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 10);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sum {
    pub(super) terms: Vec<(i64, IntVar)>,
    pub(super) constant: i128,
}

impl Sum {
    fn overflowed() -> Self {
        IntVar::OVERFLOWED.into()
    }
}

impl From<IntVar> for Sum {
    fn from(var: IntVar) -> Self {
        Self { terms: vec![(1, var)], constant: 0 }
    }
}

impl From<&IntVar> for Sum {
    fn from(var: &IntVar) -> Self {
        Self::from(*var)
    }
}

impl From<i64> for Sum {
    fn from(constant: i64) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }
}

impl<T: Into<Sum>> std::iter::Sum<T> for Sum {
    fn sum<I: Iterator<Item = T>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

impl<T: Into<Sum>> AddAssign<T> for Sum {
    fn add_assign(&mut self, other: T) {
        let other = other.into();
        self.terms.extend(other.terms);
        match self.constant.checked_add(other.constant) {
            Some(constant) => self.constant = constant,
            None => *self = Self::overflowed(),
        }
    }
}

impl<T: Into<Sum>> Add<T> for Sum {
    type Output = Sum;

    fn add(mut self, other: T) -> Sum {
        self += other;
        self
    }
}

impl<T: Into<Sum>> Sub<T> for Sum {
    type Output = Sum;

    fn sub(self, other: T) -> Sum {
        self.add(-other.into())
    }
}

impl Mul<i64> for Sum {
    type Output = Sum;

    fn mul(mut self, factor: i64) -> Sum {
        let scaled = self
            .terms
            .iter_mut()
            .try_for_each(|term| term.0.checked_mul(factor).map(|a| term.0 = a));
        match scaled.and(self.constant.checked_mul(factor.into())) {
            Some(constant) => Self { constant, ..self },
            None => Self::overflowed(),
        }
    }
}

impl Neg for Sum {
    type Output = Sum;

    fn neg(self) -> Sum {
        self * -1
    }
}

/// Defines operators that first turn their left side into a [`Sum`].
macro_rules! through_sum {
    ($($trait:ident $method:ident $left:ty, $right:ty;)+) => {$(
        impl $trait<$right> for $left {
            type Output = Sum;

            fn $method(self, right: $right) -> Sum {
                Sum::from(self).$method(right)
            }
        }
    )+};
}

through_sum! {
    Add add IntVar, IntVar;
    Add add IntVar, Sum;
    Add add i64, Sum;
    Sub sub IntVar, IntVar;
    Sub sub IntVar, Sum;
    Sub sub i64, Sum;
    Mul mul IntVar, i64;
}

impl Mul<IntVar> for i64 {
    type Output = Sum;

    fn mul(self, var: IntVar) -> Sum {
        var * self
    }
}

impl Mul<Sum> for i64 {
    type Output = Sum;

    fn mul(self, sum: Sum) -> Sum {
        sum * self
    }
}

/// What a variable can be compared with: a constant gives a [`Literal`], and a variable or a
/// [`Sum`] gives a [`Relation`]. It cannot be implemented outside this crate.
pub trait Operand: sealed::Sealed {
    /// The constraint that the comparison makes.
    type Comparison;

    #[doc(hidden)]
    fn compare(self, left: sealed::Left) -> Self::Comparison;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for i64 {}
    impl Sealed for super::IntVar {}
    impl Sealed for super::Sum {}

    /// A variable plus a constant, and the comparison that follows.
    pub struct Left(pub(super) super::IntVar, pub(super) i64, pub(super) super::Op);
}

impl Operand for i64 {
    type Comparison = Literal;

    fn compare(self, sealed::Left(var, shift, op): sealed::Left) -> Literal {
        Literal::new(var, op, self.saturating_sub(shift))
    }
}

impl Operand for IntVar {
    type Comparison = Relation;

    fn compare(self, left: sealed::Left) -> Relation {
        Sum::from(self).compare(left)
    }
}

impl Operand for Sum {
    type Comparison = Relation;

    fn compare(self, sealed::Left(var, shift, op): sealed::Left) -> Relation {
        Relation::new(var - self + shift, op)
    }
}

/// Defines each comparison on both types, as `left + shift op right`.
macro_rules! comparisons {
    ($($name:ident $words:literal $shift:literal $op:ident;)+) => {
        impl IntVar {$(
            #[doc = concat!("States that this variable is ", $words, " a constant, a variable or a sum.")]
            #[must_use]
            pub fn $name<R: Operand>(&self, right: R) -> R::Comparison {
                right.compare(sealed::Left(*self, $shift, Op::$op))
            }
        )+}

        impl Sum {$(
            #[doc = concat!("States that this sum is ", $words, " a constant, a variable or a sum.")]
            pub fn $name(self, right: impl Into<Sum>) -> Relation {
                Relation::new(self - right + $shift, Op::$op)
            }
        )+}
    };
}

comparisons! {
    eq "equal to" 0 Eq;
    ne "different from" 0 Ne;
    le "at most" 0 Le;
    lt "less than" 1 Le;
    ge "at least" 0 Ge;
    gt "greater than" -1 Ge;
}
