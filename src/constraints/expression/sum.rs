//! Integer expressions, and the comparisons that make relations of them.

use std::fmt;

use super::{Expression, Node, Operator, Relation};
use crate::constraints::Values;
use crate::constraints::body::Linear;
use crate::constraints::linear::{self, Terms};
use crate::engine::{IntVar, Literal, Op};

/// An integer expression, built with `+`, `-`, `*`, `/`, `%` and [`Iterator::sum`].
///
/// Its parts are constants, variables, and truths such as `x.eq(3)`, which count 1 or 0. Compare it to get a
/// [`Relation`] to post. Division rounds towards zero, and a comparison that divides by zero, or looks up a position that is not there, is false.
/// If its coefficients overflow, the solver answers [`Error::OutOfRange`](crate::Error::OutOfRange).
///
/// ```
/// # use ferz::{Model, Solver, Sum};
/// let mut model = Model::new();
/// let coins = model.int_vars(3, 0..);
/// let total: Sum = coins.iter().zip([1, 2, 5]).map(|(&coins, worth)| worth * coins).sum();
/// model.post(total.eq(10));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 10);
///
/// let kinds: Sum = coins.iter().map(|coins| coins.gt(0)).sum();
/// model.post(kinds.eq(3));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Sum {
    terms: Terms,
    constant: i128,
    /// The parts that are not linear, each with its factor.
    nested: Vec<(i64, Expression)>,
}

impl Sum {
    /// Its absolute value.
    pub fn abs(self) -> Sum {
        Self::of(self.into_expression().then(Node::Apply(Operator::Abs)))
    }

    /// The larger of this and `other`.
    pub fn max(self, other: impl Into<Sum>) -> Sum {
        self.apply(Operator::Max(2), other.into())
    }

    /// The smaller of this and `other`.
    pub fn min(self, other: impl Into<Sum>) -> Sum {
        -(-self).max(-other.into())
    }

    /// The largest of some sums. That of none has no value, like a quotient by zero.
    pub fn max_of(operands: impl IntoIterator<Item = impl Into<Sum>>) -> Sum {
        let operands = Vec::from_iter(operands.into_iter().map(Into::into));
        match operands.len() {
            0 => Self::lookup(0, []),
            count => Self::call(Operator::Max(count), operands),
        }
    }

    /// The smallest of some sums.
    pub fn min_of(operands: impl IntoIterator<Item = impl Into<Sum>>) -> Sum {
        -Self::max_of(operands.into_iter().map(|operand| -operand.into()))
    }

    /// The entry of a table at a position, counting from 0.
    pub fn lookup(position: impl Into<Sum>, table: impl IntoIterator<Item = i64>) -> Sum {
        Self::call(Operator::Lookup(table.into_iter().collect()), [position.into()])
    }

    /// The one of some sums that is at a position, counting from 0.
    pub fn element(
        position: impl Into<Sum>,
        entries: impl IntoIterator<Item = impl Into<Sum>>,
    ) -> Sum {
        let mut operands = Vec::from_iter(entries.into_iter().map(Into::into));
        let operator = Operator::Element(operands.len());
        operands.push(position.into());
        Self::call(operator, operands)
    }

    fn call(operator: Operator, operands: impl IntoIterator<Item = Sum>) -> Sum {
        let operands = operands.into_iter().map(Self::into_expression).reduce(Expression::join);
        Self::of(operands.expect("an operator has an operand").then(Node::Apply(operator)))
    }

    fn of(expression: Expression) -> Self {
        Self { nested: vec![(1, expression)], ..Self::default() }
    }

    fn overflowed() -> Self {
        IntVar::OVERFLOWED.into()
    }

    /// The variable, if it is nothing more.
    pub(crate) fn as_var(&self) -> Option<IntVar> {
        match self.terms[..] {
            [(1, var)] if self.constant == 0 && self.nested.is_empty() => Some(var),
            _ => None,
        }
    }

    pub(crate) fn constant(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }

    pub(crate) fn as_constant(&self) -> Option<i128> {
        (self.terms.is_empty() && self.nested.is_empty()).then_some(self.constant)
    }

    /// Whether it is at most a multiple of one variable, plus a constant.
    #[cfg(feature = "cli")]
    pub(crate) fn is_short(&self) -> bool {
        self.terms.len() <= 1 && self.nested.is_empty()
    }

    /// Whether some values of its variables might leave it without one.
    pub(crate) fn is_partial(&self) -> bool {
        let is_total = |operator: &Operator| {
            matches!(operator, Operator::Times | Operator::Max(_) | Operator::Abs)
        };
        let mut nodes = self.nested.iter().flat_map(|(_, expression)| &expression.nodes);
        nodes.any(|node| matches!(node, Node::Apply(operator) if !is_total(operator)))
    }

    /// Its value, given that of each variable.
    pub(crate) fn value(&self, value: Values<'_>) -> Option<i128> {
        let linear = linear::total(&self.terms, self.constant, value)?;
        self.nested.iter().try_fold(linear, |total, (factor, expression)| {
            total.checked_add(expression.value(value)?.checked_mul((*factor).into())?)
        })
    }

    /// A bound on its absolute value, given one for each variable.
    pub(crate) fn magnitude(&self, of: &dyn Fn(IntVar) -> f64) -> f64 {
        let linear = self.terms.iter().map(|&(factor, var)| (factor, of(var)));
        let nested =
            self.nested.iter().map(|(factor, expression)| (*factor, expression.magnitude(of)));
        let total: f64 =
            linear.chain(nested).map(|(factor, size)| (factor as f64).abs() * size).sum();
        total + (self.constant as f64).abs()
    }

    pub(super) fn add_sum(&mut self, mut other: Sum) {
        // The shorter lists are moved, so that a fold from either side takes about linear time.
        if other.terms.len() + other.nested.len() > 16 + self.terms.len() + self.nested.len() {
            std::mem::swap(self, &mut other);
        }
        self.terms.extend_from_slice(&other.terms);
        self.nested.append(&mut other.nested);
        match self.constant.checked_add(other.constant) {
            Some(constant) => self.constant = constant,
            None => *self = Self::overflowed(),
        }
    }

    pub(super) fn scaled(self, scale: i128) -> Sum {
        self.checked_scaled(scale).unwrap_or_else(Self::overflowed)
    }

    /// `None` if a factor overflows.
    pub(crate) fn checked_scaled(mut self, scale: i128) -> Option<Sum> {
        if scale == 1 {
            return Some(self);
        }
        let linear = self.terms.iter_mut().map(|(factor, _)| factor);
        for factor in linear.chain(self.nested.iter_mut().map(|(factor, _)| factor)) {
            *factor = scale.checked_mul((*factor).into())?.try_into().ok()?;
        }
        Some(Self { constant: self.constant.checked_mul(scale)?, ..self })
    }

    pub(super) fn times(self, other: Sum) -> Sum {
        self.checked_times(other).unwrap_or_else(Self::overflowed)
    }

    pub(crate) fn checked_times(self, other: Sum) -> Option<Sum> {
        match (self.as_constant(), other.as_constant()) {
            (_, Some(scale)) => self.checked_scaled(scale),
            (Some(scale), _) => other.checked_scaled(scale),
            _ => Some(self.apply(Operator::Times, other)),
        }
    }

    pub(super) fn apply(self, operator: Operator, other: Sum) -> Sum {
        Self::call(operator, [self, other])
    }

    pub(crate) fn into_expression(self) -> Expression {
        let Self { terms, constant, nested } = self;
        let factors = nested.iter().map(|&(factor, _)| factor).collect();
        let root = Node::Sum { terms: Box::new(terms), constant, factors };
        match nested.into_iter().map(|(_, operand)| operand).reduce(Expression::join) {
            Some(operands) => operands.then(root),
            None => Expression::leaf(root),
        }
    }

    /// States `self + shift op right`. An equation with a variable alone on one side defines that variable.
    pub(crate) fn compare(self, shift: i64, op: Op, right: Sum) -> Relation {
        let alone = right.as_var().or(self.as_var()).filter(|_| op == Op::Eq);
        let mut difference = self - right + shift;
        if !difference.nested.is_empty() {
            return Relation::new(difference.into_expression().then(Node::Compare(op)));
        }
        difference.terms.shrink_to_fit();
        let mut linear = Linear::new(difference.terms, difference.constant, op);
        if let Some(var) = alone {
            linear.define(var);
        }
        Relation::new(linear)
    }
}

impl From<IntVar> for Sum {
    fn from(var: IntVar) -> Self {
        Self { terms: [(1, var)].into_iter().collect(), ..Self::default() }
    }
}

impl From<&IntVar> for Sum {
    fn from(var: &IntVar) -> Self {
        Self::from(*var)
    }
}

impl From<i64> for Sum {
    fn from(constant: i64) -> Self {
        Self::constant(constant.into())
    }
}

impl From<Literal> for Sum {
    fn from(literal: Literal) -> Self {
        Self::of(Expression::leaf(Node::Literal(literal)))
    }
}

impl From<&Literal> for Sum {
    fn from(literal: &Literal) -> Self {
        Self::from(*literal)
    }
}

impl From<Relation> for Sum {
    fn from(relation: Relation) -> Self {
        Self::of(relation.into_expression())
    }
}

impl<T: Into<Sum>> std::iter::Sum<T> for Sum {
    fn sum<I: Iterator<Item = T>>(parts: I) -> Self {
        let mut sum = Self::default();
        for part in parts {
            sum.add_sum(part.into());
        }
        sum
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.clone().into_expression().fmt(f)
    }
}

impl fmt::Debug for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sum({self})")
    }
}

/// What a variable can be compared with: a constant gives a [`Literal`], and anything else a [`Relation`].
/// It cannot be implemented outside this crate.
pub trait Operand: sealed::Sealed {
    /// The constraint that the comparison makes.
    type Comparison;

    #[doc(hidden)]
    fn compare(self, left: sealed::Left) -> Self::Comparison;
}

mod sealed {
    pub trait Sealed {}

    /// A variable plus a constant, and the comparison that follows.
    pub struct Left {
        pub(super) var: super::IntVar,
        pub(super) shift: i64,
        pub(super) op: super::Op,
    }
}

impl sealed::Sealed for i64 {}

impl Operand for i64 {
    type Comparison = Literal;

    fn compare(self, left: sealed::Left) -> Literal {
        Literal::new(left.var, left.op, self.saturating_sub(left.shift))
    }
}

/// Lets a variable be compared with each of these types, as with a [`Sum`].
macro_rules! operands {
    ($($right:ty),+) => {$(
        impl sealed::Sealed for $right {}

        impl Operand for $right {
            type Comparison = Relation;

            fn compare(self, left: sealed::Left) -> Relation {
                Sum::from(left.var).compare(left.shift, left.op, self.into())
            }
        }
    )+};
}

operands!(IntVar, Sum, Literal, Relation);

/// Defines each comparison on both types, as `left + shift op right`.
macro_rules! comparisons {
    ($($name:ident $words:literal $shift:literal $op:ident;)+) => {
        impl IntVar {$(
            #[doc = concat!("States that this variable is ", $words, " a constant, a variable or a sum.")]
            #[must_use]
            pub fn $name<R: Operand>(&self, right: R) -> R::Comparison {
                right.compare(sealed::Left { var: *self, shift: $shift, op: Op::$op })
            }
        )+}

        impl Sum {$(
            #[doc = concat!("States that this sum is ", $words, " a constant, a variable or a sum.")]
            pub fn $name(self, right: impl Into<Sum>) -> Relation {
                self.compare($shift, Op::$op, right.into())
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
