//! A constraint item, and the kinds of constraint that it may be.

use super::value::Value;
use crate::Consistency;
use crate::engine::Op;

pub(super) struct Call<'a> {
    pub builtin: Builtin,
    pub arguments: &'a [Value],
    pub consistency: Option<Consistency>,
    /// The variable that an equation says that it defines.
    pub defines: Option<Value>,
    /// The name of the rule that it is part of.
    pub rule: Option<String>,
    /// The byte at which the file states it.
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
    /// The same as `left + shift op right`, between whole numbers.
    pub fn shifted(self) -> (Op, i64) {
        match self {
            Self::Eq => (Op::Eq, 0),
            Self::Ne => (Op::Ne, 0),
            Self::Le => (Op::Le, 0),
            Self::Lt => (Op::Le, 1),
            Self::Ge => (Op::Ge, 0),
            Self::Gt => (Op::Ge, -1),
        }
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
    Subcircuit,
    Graph(Shape),
    LexLess,
    LexLessEq,
    Cardinality,
    BinPacking,
    Diffn,
    /// The last four take starts and durations first, and any presences last.
    Cumulative,
    Disjunctive,
    Alternative,
    Span,
    Float(FloatKind),
}

/// Each takes its arguments as its namesake on integers does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FloatKind {
    Linear(Comparison),
    Plus,
    Times,
    Div,
    Pow,
    Abs,
    /// With the negative sign it is the minimum.
    Max(Sign),
    Element,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Plus,
    Minus,
}

/// Each takes the edges' two arrays of ends, the first node's index, whether it is directed,
/// the nodes, the edges, and then its terminals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Connected,
    Reachable,
    Tree,
    Path,
}

/// What a Boolean after the other arguments says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// There is none.
    Plain,
    /// It implies the constraint.
    Implied,
    /// It equals the constraint's truth.
    Reified,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Builtin {
    pub kind: Kind,
    pub mode: Mode,
}
