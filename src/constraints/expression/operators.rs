//! Rust's operators on variables, literals, sums and relations.
//!
//! Each is defined once, on [`Sum`] or on [`Relation`]. Any other operand is first turned into one of those.

use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Sub};

use super::{Node, Operator, Relation, Sum};
use crate::constraints::AllDifferent;
use crate::engine::{IntVar, Literal};

impl<T: Into<Sum>> AddAssign<T> for Sum {
    fn add_assign(&mut self, other: T) {
        self.add_sum(other.into());
    }
}

impl<T: Into<Sum>> Add<T> for Sum {
    type Output = Sum;

    fn add(mut self, other: T) -> Sum {
        self.add_sum(other.into());
        self
    }
}

impl<T: Into<Sum>> Sub<T> for Sum {
    type Output = Sum;

    fn sub(self, other: T) -> Sum {
        self.add(other.into().scaled(-1))
    }
}

impl<T: Into<Sum>> Mul<T> for Sum {
    type Output = Sum;

    fn mul(self, other: T) -> Sum {
        self.times(other.into())
    }
}

impl<T: Into<Sum>> Div<T> for Sum {
    type Output = Sum;

    fn div(self, other: T) -> Sum {
        self.apply(Operator::Div, other.into())
    }
}

impl<T: Into<Sum>> Rem<T> for Sum {
    type Output = Sum;

    fn rem(self, other: T) -> Sum {
        self.apply(Operator::Modulo, other.into())
    }
}

impl Neg for Sum {
    type Output = Sum;

    fn neg(self) -> Sum {
        self.scaled(-1)
    }
}

/// Defines operators for a left side and each of some right sides, by turning the left side into the type of the result.
macro_rules! arithmetic_operators {
    ($result:ident from $($left:ty: $operators:tt with $($right:ty),+;)+) => {
        $($(arithmetic_operators!(@pair $result, $left, $right, $operators);)+)+
    };
    (@pair $result:ident, $left:ty, $right:ty, [$($operator:ident $method:ident),+]) => {$(
        impl $operator<$right> for $left {
            type Output = $result;

            fn $method(self, right: $right) -> $result {
                $result::from(self).$method(right)
            }
        }
    )+};
}

pub(crate) use arithmetic_operators;

// A variable plus or minus a constant is a view, and not a sum.
arithmetic_operators! {
    Sum from
    IntVar: [Add add, Sub sub] with IntVar, Sum, Literal, Relation;
    IntVar: [Mul mul, Div div, Rem rem] with i64, IntVar, Sum, Literal, Relation;
    i64: [Add add, Sub sub] with Sum, Literal, Relation;
    i64: [Mul mul, Div div, Rem rem] with IntVar, Sum, Literal, Relation;
    Literal: [Add add, Sub sub, Mul mul] with i64, IntVar, Sum, Literal, Relation;
    Relation: [Add add, Sub sub, Mul mul] with i64, IntVar, Sum, Literal, Relation;
}

impl IntVar {
    /// Its absolute value.
    pub fn abs(self) -> Sum {
        Sum::from(self).abs()
    }

    /// The larger of this and `other`.
    pub fn max(self, other: impl Into<Sum>) -> Sum {
        Sum::from(self).max(other)
    }

    /// The smaller of this and `other`.
    pub fn min(self, other: impl Into<Sum>) -> Sum {
        Sum::from(self).min(other)
    }
}

impl Not for Relation {
    type Output = Relation;

    fn not(self) -> Relation {
        self.negated()
    }
}

impl Not for AllDifferent {
    type Output = Relation;

    fn not(self) -> Relation {
        Relation::from(self).negated()
    }
}

/// The literal that says that a Boolean variable is false.
impl Not for IntVar {
    type Output = Literal;

    fn not(self) -> Literal {
        !Literal::from(self)
    }
}

/// Defines `&`, `|` and `^` for each type that can be true or false.
macro_rules! connectives {
    ($($left:ty),+) => {$(
        impl<T: Into<Relation>> BitAnd<T> for $left {
            type Output = Relation;

            fn bitand(self, right: T) -> Relation {
                Relation::from(self).connect(right.into(), Node::And)
            }
        }

        impl<T: Into<Relation>> BitOr<T> for $left {
            type Output = Relation;

            fn bitor(self, right: T) -> Relation {
                Relation::from(self).connect(right.into(), Node::Or)
            }
        }

        impl<T: Into<Relation>> BitXor<T> for $left {
            type Output = Relation;

            fn bitxor(self, right: T) -> Relation {
                Relation::from(self).iff(right.into().negated())
            }
        }
    )+};
}

connectives!(Relation, Literal, IntVar, AllDifferent);

/// Gives the other types that can be true or false the named connectives of [`Relation`].
macro_rules! named_connectives {
    ($($left:ty),+) => {$(
        impl $left {
            /// Requires this only when `condition` is true (half reification).
            pub fn only_if(self, condition: impl Into<Relation>) -> Relation {
                Relation::from(self).only_if(condition)
            }

            /// Requires `consequence` whenever this is true.
            pub fn implies(self, consequence: impl Into<Relation>) -> Relation {
                Relation::from(self).implies(consequence)
            }

            /// Requires `other` to be true exactly when this is.
            pub fn iff(self, other: impl Into<Relation>) -> Relation {
                Relation::from(self).iff(other)
            }
        }
    )+};
}

named_connectives!(Literal, IntVar, AllDifferent);
