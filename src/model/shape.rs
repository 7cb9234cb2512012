//! What built-in constraints tell of their meaning, for the searches that do not propagate them.

use std::iter::once;

use super::Model;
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
    /// Tasks, and the capacity that they share. It is 1 if there is none.
    Resource(Vec<Usage>, Option<IntVar>),
}

/// A task on a resource. Unless it says otherwise, it is present and needs one unit.
#[derive(Clone, Copy)]
pub struct Usage {
    pub start: IntVar,
    pub duration: IntVar,
    pub demand: Option<IntVar>,
    pub presence: Option<Literal>,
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

impl Model {
    /// The open variables that a plan consists of, each once: those of the model's search, or else
    /// those that it shows and does not compute, or else all that it does not compute, or else all.
    pub(crate) fn decisions(&self, is_open: impl Fn(IntVar) -> bool) -> Vec<IntVar> {
        let mut is_result = vec![false; self.vars().len()];
        for constraint in self.constraints() {
            let result = constraint.shape().result().map(|at| constraint.vars()[at]);
            result.into_iter().for_each(|var| is_result[var.index()] = true);
        }
        let is_given = |var: &IntVar| !is_result[var.index()];
        // Where variables are unbounded, the last two steps only keep the search away from them.
        let steps =
            self.branchings.len().saturating_sub(2 * usize::from(!self.unbounded.is_empty()));
        let tiers: [Vec<IntVar>; 3] = [
            self.branchings[..steps].iter().flat_map(|step| step.vars.iter().copied()).collect(),
            self.projection.iter().flatten().copied().filter(is_given).collect(),
            self.vars().filter(is_given).collect(),
        ];
        let distinct = |vars: Vec<IntVar>| {
            let mut is_seen = vec![false; self.vars().len()];
            self.objective.iter().for_each(|var| is_seen[var.index()] = true);
            let is_new = |var: &IntVar| !std::mem::replace(&mut is_seen[var.index()], true);
            vars.into_iter().map(IntVar::base).filter(|&var| is_open(var)).filter(is_new).collect()
        };
        let mut tiers = tiers.into_iter().chain(once(self.vars().collect())).map(distinct);
        tiers.find(|vars: &Vec<IntVar>| vars.len() > 1).unwrap_or_default()
    }
}
