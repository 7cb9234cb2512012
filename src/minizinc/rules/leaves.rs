//! The leaves of a model's constraints, which are the parts with no further rule in them, and the forms that they take.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::names;
use super::split::Site;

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
    /// Itself in the rule with this key, and else nothing.
    Only(&'a str),
}

impl Leaf<'_> {
    /// The leaf `text` in this form. `key` is an expression for the key of its rule.
    pub fn write(self, text: &str, key: &str) -> String {
        match self {
            // The `let` makes a guard also for a rule that always holds.
            Self::Guarded => format!(
                "(let {{ var int: 'ferz on' = 'ferz guard'({key}) }} in ('ferz on' = 1 -> ({text})))"
            ),
            Self::Dropped | Self::Erased => "true".into(),
            Self::Listed => format!("('ferz apart'({key}) = 1)"),
            Self::Only(rule) => {
                format!("if {} then ({text}) else true endif", names::belongs(key, rule))
            }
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
    pub splits: Vec<Split>,
}

/// An expression without a name that is split into parts.
pub(super) struct Split {
    pub site: Site,
    pub leaves: Range<usize>,
    /// Whether it is all of an item, or of a predicate's body.
    pub is_outermost: bool,
    /// Whether its parts may share a free variable, which would not join their flattenings.
    pub shares_variable: bool,
}

impl Split {
    pub fn has_any(&self, leaves: &BTreeSet<usize>) -> bool {
        leaves.range(self.leaves.clone()).next().is_some()
    }
}

/// A `let` whose free variable may be in several rules.
pub(super) struct SharedLet {
    pub place: String,
    pub leaves: Range<usize>,
    /// Whether it calls a predicate with more leaves.
    pub has_calls: bool,
}

impl Found {
    /// The expressions that cannot be split if these leaves are flattened apart.
    pub fn inseparable(&self, rigid: &BTreeSet<usize>) -> Vec<Site> {
        let is_inseparable = |split: &&Split| split.shares_variable && split.has_any(rigid);
        self.splits.iter().filter(is_inseparable).map(|split| split.site.clone()).collect()
    }

    pub fn outermost(&self) -> impl Iterator<Item = &Split> {
        self.splits.iter().filter(|split| split.is_outermost)
    }

    /// How many of these leaves are in expressions that are split.
    pub fn count_parts(&self, leaves: &BTreeSet<usize>) -> usize {
        self.outermost().map(|split| leaves.range(split.leaves.clone()).count()).sum()
    }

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
