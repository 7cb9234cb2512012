//! What a search does, step by step, for whoever prints or draws it.

use std::fmt;
use std::sync::Arc;

use crate::engine::{Domains, Literal};

/// How the search came to a node.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// At the start, or at a restart.
    Root,
    Decision(Literal),
    /// The opposite of a decision that led to nothing more.
    Refutation(Literal),
    /// What a new nogood forces.
    Backjump(Literal),
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// The variable that has no value left, if that is known.
    pub emptied: Option<usize>,
    /// The indices of the variables of the constraint that failed.
    pub culprits: Vec<usize>,
}

pub(crate) enum Step<'a> {
    /// The domains from which the next node starts.
    Parent(&'a Domains),
    /// A node, under so many decisions besides its own.
    Node { origin: Origin, depth: usize, domains: &'a Domains, failure: Option<Failure> },
    /// The last node is a solution, with the literal that gives the objective's value.
    Solution(Option<Literal>),
    /// A conflict shows that one of these must hold.
    Nogood(Vec<Literal>),
    /// Local search has come to these values, with so many conflicts.
    Move(&'a [i64], u128),
    /// Local search starts afresh.
    Attempt,
}

/// Hears the steps of one search, on one thread.
#[derive(Clone)]
pub(crate) struct Trace(pub Arc<dyn Fn(&Step<'_>) + Send + Sync>);

impl Trace {
    #[cold]
    #[inline(never)]
    pub fn tell(&self, step: Step<'_>) {
        self.0(&step);
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Trace")
    }
}
