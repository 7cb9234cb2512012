//! Rust's operators on decimals, and between floats and the integer expressions.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Decimal, Node};
use crate::constraints::{Relation, Sum, arithmetic_operators};
use crate::engine::{IntVar, Literal};

impl<T: Into<Decimal>> Add<T> for Decimal {
    type Output = Decimal;

    fn add(self, other: T) -> Decimal {
        self.join(other.into()).then(Node::Plus)
    }
}

impl<T: Into<Decimal>> Sub<T> for Decimal {
    type Output = Decimal;

    fn sub(self, other: T) -> Decimal {
        self.add(-other.into())
    }
}

impl<T: Into<Decimal>> Mul<T> for Decimal {
    type Output = Decimal;

    fn mul(self, other: T) -> Decimal {
        self.join(other.into()).then(Node::Times)
    }
}

impl Div<f64> for Decimal {
    type Output = Decimal;

    fn div(self, divisor: f64) -> Decimal {
        self.mul(Self::leaf(Node::Reciprocal(divisor)))
    }
}

impl Neg for Decimal {
    type Output = Decimal;

    fn neg(self) -> Decimal {
        self.then(Node::Negated)
    }
}

impl<T: Into<Decimal>> std::iter::Sum<T> for Decimal {
    fn sum<I: Iterator<Item = T>>(parts: I) -> Self {
        parts.map(Into::into).reduce(Add::add).unwrap_or_else(|| 0.into())
    }
}

arithmetic_operators! {
    Decimal from
    f64: [Add add, Sub sub, Mul mul] with IntVar, Sum, Literal, Relation, Decimal;
    i64: [Add add, Sub sub, Mul mul] with Decimal;
    IntVar: [Add add, Sub sub, Mul mul] with f64, Decimal;
    Sum: [Add add, Sub sub, Mul mul] with f64, Decimal;
    Literal: [Mul mul] with f64, Decimal;
    Relation: [Mul mul] with f64, Decimal;
    IntVar: [Div div] with f64;
    Sum: [Div div] with f64;
}
