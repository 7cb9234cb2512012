//! The one normal form of a literal: no view, and one of four forms.

use std::ops::Not;

use super::domains::Domain;
use super::var::{IntVar, Literal, Op};

/// `x ≥ value`, `-x ≥ value`, `x ≠ value` and `x = value`. The first two are a variable's *sides*.
pub(super) const MIN: usize = 0;
pub(super) const MAX: usize = 1;
pub(super) const HOLE: usize = 2;
pub(super) const FIXED: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(Rust, packed(4))]
pub(super) struct Fact {
    /// Four times the variable's index, plus the form.
    key: u32,
    pub value: i64,
}

impl Fact {
    #[inline]
    pub fn new(index: usize, form: usize, value: i64) -> Self {
        Self { key: (4 * index + form) as u32, value }
    }

    #[inline]
    pub fn index(self) -> usize {
        self.key as usize / 4
    }

    #[inline]
    pub fn form(self) -> usize {
        self.key as usize % 4
    }

    /// An equality or a hole at an end of the `root` domain is a bound.
    #[inline]
    pub fn canonical(self, root: &Domain) -> Self {
        let side = match self.form() {
            MIN | MAX => return self,
            _ if self.value == root.min() => MIN,
            _ if self.value == root.max() => MAX,
            _ => return self,
        };
        let past = Self::new(self.index(), side, root.bounds[side] + 1);
        if self.form() == HOLE { past } else { !past }
    }

    /// The weakest bound on `side` that implies this hole, or this bound itself.
    #[inline]
    pub fn as_bound(self, side: usize) -> Self {
        match (self.form(), side) {
            (HOLE, MIN) => Self::new(self.index(), MIN, self.value + 1),
            (HOLE, _) => Self::new(self.index(), MAX, 1 - self.value),
            _ => self,
        }
    }

    /// Whether it implies another fact about the same variable.
    #[inline]
    pub fn implies(self, other: Self) -> bool {
        match (self.form(), other.form()) {
            (FIXED, MIN) => self.value >= other.value,
            (FIXED, MAX) => -self.value >= other.value,
            (FIXED, HOLE) => self.value != other.value,
            (side @ (MIN | MAX), form) if form == side || form == HOLE => {
                self.value >= other.as_bound(side).value
            }
            _ => self == other,
        }
    }
}

impl Not for Fact {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        let value = if self.form() < HOLE { 1 - self.value } else { self.value };
        Self { key: self.key ^ 1, value }
    }
}

impl From<Literal> for Fact {
    #[inline]
    fn from(Literal { var, op, value }: Literal) -> Self {
        match op {
            Op::Ge => Self::new(var.index(), var.sign(), value - var.offset),
            Op::Le => Self::new(var.index(), var.sign() ^ 1, var.offset - value),
            Op::Ne => Self::new(var.index(), HOLE, var.unapply(value)),
            Op::Eq => Self::new(var.index(), FIXED, var.unapply(value)),
        }
    }
}

/// The literal is for the engine's own use: it belongs to no model.
impl From<Fact> for Literal {
    #[inline]
    fn from(fact: Fact) -> Self {
        let var = IntVar::new(0, fact.index());
        let (var, op) = [(var, Op::Ge), (-var, Op::Ge), (var, Op::Ne), (var, Op::Eq)][fact.form()];
        Self { var, op, value: fact.value }
    }
}
