//! Handles on variables, and atomic statements about them.

use std::fmt;
use std::ops::{Add, Neg, Not, Sub};

/// An integer variable, or a view of one: `x + 3` and `-x` are handles on `x` and cost nothing.
///
/// A Boolean is a variable with the values 0 and 1. A handle works with the model that made it
/// and with that model's clones; any other model answers [`Error::ForeignVariable`].
///
/// [`Error::ForeignVariable`]: crate::Error::ForeignVariable
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntVar {
    pub(super) offset: i64,
    /// Twice the variable's index, plus one if the view negates it.
    side: u32,
    /// The model's identity, or [`Self::OVERFLOWED`]'s.
    model: u32,
}

impl IntVar {
    /// The largest magnitude of a variable's value, 2^60. A view may be shifted by as much again.
    pub const LIMIT: i64 = 1 << 60;

    /// The result of arithmetic that left the range. Models refuse it.
    pub(crate) const OVERFLOWED: Self = Self::new(0, 0);

    pub(crate) const fn new(model: u32, index: usize) -> Self {
        Self { offset: 0, side: 2 * index as u32, model }
    }

    pub(crate) fn model(self) -> u32 {
        self.model
    }

    /// The position of the underlying variable in its model.
    #[inline]
    pub(crate) fn index(self) -> usize {
        (self.side >> 1) as usize
    }

    /// 1 if the view negates its variable, else 0.
    #[inline]
    pub(crate) fn sign(self) -> usize {
        (self.side & 1) as usize
    }

    /// The view's value when its variable takes `raw`.
    #[inline]
    pub(crate) fn apply(self, raw: i64) -> i64 {
        self.offset + if self.sign() == 1 { -raw } else { raw }
    }

    /// The view's value among the raw values of all variables.
    #[inline]
    pub(crate) fn read(self, values: &[i64]) -> i64 {
        self.apply(values[self.index()])
    }

    /// The variable's value when the view takes `value`, whose magnitude is at most 2^62.
    #[inline]
    pub(crate) fn unapply(self, value: i64) -> i64 {
        let shifted = value - self.offset;
        if self.sign() == 1 { -shifted } else { shifted }
    }

    /// The same view of `view`, where that stands in for the underlying variable.
    pub(crate) fn of(self, view: Self) -> Self {
        (if self.sign() == 1 { -view } else { view }) + self.offset
    }

    /// The view that undoes this one: its [`Self::apply`] is this one's [`Self::unapply`].
    pub(crate) fn inverse(self) -> Self {
        Self { offset: self.unapply(0), ..self }
    }

    /// The underlying variable itself.
    pub(crate) fn base(self) -> Self {
        Self::new(self.model, self.index())
    }
}

impl Add<i64> for IntVar {
    type Output = Self;

    fn add(self, shift: i64) -> Self {
        match self.offset.checked_add(shift) {
            Some(offset) if offset.unsigned_abs() <= Self::LIMIT as u64 => Self { offset, ..self },
            _ => Self::OVERFLOWED,
        }
    }
}

impl Sub<i64> for IntVar {
    type Output = Self;

    fn sub(self, shift: i64) -> Self {
        self.add(shift.saturating_neg())
    }
}

impl Neg for IntVar {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { offset: -self.offset, side: self.side ^ 1, ..self }
    }
}

impl Add<IntVar> for i64 {
    type Output = IntVar;

    fn add(self, var: IntVar) -> IntVar {
        var + self
    }
}

impl Sub<IntVar> for i64 {
    type Output = IntVar;

    fn sub(self, var: IntVar) -> IntVar {
        -var + self
    }
}

/// Lets constraints take variables by value or by reference.
impl From<&IntVar> for IntVar {
    fn from(var: &IntVar) -> Self {
        *var
    }
}

/// A comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Eq,
    Ne,
    Le,
    Ge,
}

impl Op {
    pub(crate) fn holds<T: Ord>(self, left: T, right: T) -> bool {
        match self {
            Self::Eq => left == right,
            Self::Ne => left != right,
            Self::Le => left <= right,
            Self::Ge => left >= right,
        }
    }

    /// The opposite comparison, and what it adds to the right side.
    pub(crate) fn negated(self) -> (Self, i64) {
        match self {
            Self::Eq => (Self::Ne, 0),
            Self::Ne => (Self::Eq, 0),
            Self::Le => (Self::Ge, 1),
            Self::Ge => (Self::Le, -1),
        }
    }
}

/// A comparison of a variable with a constant, such as `x.le(3)`; `!literal` is its opposite.
///
/// Decisions, assumptions and clauses are made of literals, and a literal is itself a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    pub(crate) var: IntVar,
    pub(crate) op: Op,
    pub(crate) value: i64,
}

impl Literal {
    /// No view reaches 2^62, so clamping the constant there keeps the meaning and rules out overflow.
    #[inline]
    pub(crate) fn new(var: IntVar, op: Op, value: i64) -> Self {
        let value = value.clamp(-4 * IntVar::LIMIT, 4 * IntVar::LIMIT);
        Self { var, op, value }
    }

    /// Whether the literal is true when its variable's view takes `value`.
    pub(crate) fn accepts(self, value: i64) -> bool {
        self.op.holds(value, self.value)
    }

    /// The same statement about `view`, where that stands in for the literal's underlying variable.
    pub(crate) fn about(self, view: IntVar) -> Self {
        let Self { var, op, value } = self;
        let signed = if var.sign() == 1 { -view } else { view };
        Self::new(signed, op, value - var.offset)
    }

    /// The same statement about the underlying variable itself.
    pub(crate) fn on_base(self) -> Self {
        let op = match (self.op, self.var.sign()) {
            (Op::Le, 1) => Op::Ge,
            (Op::Ge, 1) => Op::Le,
            (op, _) => op,
        };
        Self::new(self.var.base(), op, self.var.unapply(self.value))
    }

    /// Whether the literal is true among the raw values of all variables.
    pub(crate) fn holds_in(self, values: &[i64]) -> bool {
        self.accepts(self.var.read(values))
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        let (op, step) = self.op.negated();
        Self::new(self.var, op, self.value + step)
    }
}

impl From<&Literal> for Literal {
    fn from(literal: &Literal) -> Self {
        *literal
    }
}

/// A Boolean variable as the literal that says it is true (at least 1).
impl From<IntVar> for Literal {
    fn from(var: IntVar) -> Self {
        Self::new(var, Op::Ge, 1)
    }
}

impl From<&IntVar> for Literal {
    fn from(var: &IntVar) -> Self {
        Self::from(*var)
    }
}

/// A variable prints by its position in the model, as `x3`, and a view as `-x3 + 2`.
impl fmt::Display for IntVar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, index) = (if self.sign() == 1 { "-" } else { "" }, self.index());
        match self.offset {
            0 => write!(f, "{sign}x{index}"),
            offset @ ..0 => write!(f, "{sign}x{index} - {}", -offset),
            offset => write!(f, "{sign}x{index} + {offset}"),
        }
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Eq => "=",
            Self::Ne => "!=",
            Self::Le => "<=",
            Self::Ge => ">=",
        })
    }
}

/// A literal prints as `x3 <= 5`.
impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.var, self.op, self.value)
    }
}
