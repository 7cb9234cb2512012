//! What built-in constraints tell of their meaning, for the searches that do not propagate them.

use super::Task;
use crate::engine::{IntVar, Literal, Op};

/// The form of a constraint, over its [`vars`](super::Constraint::vars).
pub enum Shape<'a> {
    /// Only `holds` knows.
    Opaque,
    /// Another constraint says the same.
    Redundant,
    /// `Σ factors·vars + constant op 0`, if the condition holds, and if it is equivalent, only then.
    Linear {
        factors: &'a [i64],
        constant: i128,
        op: Op,
        condition: Option<Literal>,
        is_equivalent: bool,
    },
    AtLeast(usize, Vec<Literal>),
    AllDifferent,
    /// The last variables count how many of the others take each of these values.
    Cardinality(&'a [i64]),
    /// The first variable is the largest of these.
    Maximum(Vec<IntVar>),
    /// The second variable is the entry at the first.
    Lookup(&'a [i64]),
    /// The variable at this position is a function of the others' values.
    Function(usize, fn(&[i64]) -> Option<i64>),
    /// The variables are read in order, by an automaton with this many states.
    Automaton(usize),
    /// Tasks with their demands, and the capacity that they share. An amount that is missing is 1.
    Resource(Vec<(Task, Option<IntVar>)>, Option<IntVar>),
}

impl Shape<'_> {
    /// The position of the variable that the others determine.
    pub(crate) fn result(&self) -> Option<usize> {
        match *self {
            Self::Maximum(_) => Some(0),
            Self::Lookup(_) => Some(1),
            Self::Function(position, _) => Some(position),
            Self::Linear { factors, is_equivalent: true, .. } => Some(factors.len()),
            _ => None,
        }
    }
}

/// The position of the variable with this index, if `vars` name it exactly once.
pub(crate) fn sole_position(vars: &[IntVar], index: usize) -> Option<usize> {
    let mut positions = (0..vars.len()).filter(|&at| vars[at].index() == index);
    positions.next().filter(|_| positions.next().is_none())
}
