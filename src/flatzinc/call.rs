//! A constraint item, and the kinds of constraint that it may be.

use super::value::Value;
use crate::Consistency;

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub builtin: Builtin,
    pub consistency: Option<Consistency>,
    /// An array of the arguments.
    pub arguments: Value,
    pub at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comparison {
    Eq,
    Ne,
    Le,
    Lt,
    Ge,
    Gt,
}

impl Comparison {
    pub fn opposite(self) -> Self {
        [Self::Ne, Self::Eq, Self::Gt, Self::Ge, Self::Lt, Self::Le][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Of two integers, or of a weighted sum and an integer.
    Linear(Comparison),
    /// Of two Booleans.
    Boolean(Comparison),
    And,
    Or,
    Clause,
    Xor,
    Member,
    Plus,
    Times,
    Div,
    Mod,
    Pow,
    Abs,
    Min,
    Max,
    Element,
    AllDifferent,
    Table,
    Regular,
    Inverse,
    Circuit,
    LexLess,
    LexLessEq,
    Cardinality,
    /// The last four take starts and durations first, and any presences last.
    Cumulative,
    Disjunctive,
    Alternative,
    Span,
}

/// What a Boolean after the other arguments says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// There is none.
    Plain,
    /// It implies the constraint.
    Implied,
    /// The constraint implies it. No file says this, but a reification may be weakened to it.
    Implies,
    /// It equals the constraint's truth.
    Reified,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Builtin {
    pub kind: Kind,
    pub mode: Mode,
}
