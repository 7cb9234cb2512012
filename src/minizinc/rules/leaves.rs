//! The leaves of a model's constraints, which are the parts with no further name in them, and the forms that they take.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// What a leaf becomes.
#[derive(Clone, Copy)]
pub(super) enum Leaf<'a> {
    Guarded,
    /// Nothing, as when its rule is dropped.
    Dropped,
    /// Nothing, and no trace of it. This is for finding the leaves that do not flatten.
    Erased,
    /// A call that lists its rule, for a leaf that cannot be guarded.
    Listed,
    /// Itself in the rule with this name, which is a string literal, and else nothing.
    Only(&'a str),
}

impl Leaf<'_> {
    /// The leaf `text` in this form. `name` is an expression for the name of its rule.
    pub fn write(self, text: &str, name: &str) -> String {
        match self {
            // The `let` makes a guard also for a rule that always holds.
            Self::Guarded => format!(
                "(let {{ var int: 'ferz on' = 'ferz guard'({name}) }} in ('ferz on' = 1 -> ({text})))"
            ),
            Self::Dropped | Self::Erased => "true".into(),
            Self::Listed => format!("('ferz apart'({name}) = 1)"),
            Self::Only(rule) => format!("if {name} = {rule} then ({text}) else true endif"),
        }
    }
}

/// What rewriting has met so far. Leaves are numbered in the same way whatever they become.
#[derive(Default)]
pub(super) struct Found {
    pub leaves: usize,
    /// The leaves that no guard would hold back, since they call a function that promises to be total.
    pub promising: BTreeSet<usize>,
    /// Warnings about names that are on no constraint.
    pub strays: BTreeSet<String>,
    /// The leaves that say that something around further names is defined, each with its place.
    pub definedness: BTreeMap<usize, String>,
    /// The leaves in predicates.
    pub called: Vec<Range<usize>>,
    pub shared_lets: Vec<SharedLet>,
}

/// A `let` whose free variable may be in several rules.
pub(super) struct SharedLet {
    pub place: String,
    pub leaves: Range<usize>,
    /// Whether it calls a predicate with more leaves.
    pub has_calls: bool,
}

impl Found {
    /// Why a leaf cannot be flattened apart from the others, if it cannot.
    pub fn objection(&self, leaf: usize) -> Option<String> {
        if let Some(place) = self.definedness.get(&leaf) {
            return Some(format!(
                "{place}: MiniZinc cannot reify this definition or argument, which several rules \
                share; define it at the top level, or name only the whole constraint"
            ));
        }
        // Only the model's own variables have labels, by which flattenings are joined.
        let is_called = self.called.iter().any(|leaves| leaves.contains(&leaf));
        let shares =
            |local: &&SharedLet| local.leaves.contains(&leaf) || local.has_calls && is_called;
        let SharedLet { place, .. } = self.shared_lets.iter().find(shares)?;
        Some(format!(
            "{place}: a variable of this `let` may be shared by several rules, one of which \
            MiniZinc cannot reify; declare it at the top level, or name only the whole `let`"
        ))
    }
}
