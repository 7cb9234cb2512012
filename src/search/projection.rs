//! Telling solutions apart by some of the variables, the *shown* ones, whatever the search's order.
//!
//! A solution closes every choice made after the shown variables were fixed. Only solutions below an
//! earlier choice on a hidden variable can repeat, and only those are remembered.

use std::collections::HashSet;

use super::brancher::first_fail;
use crate::engine::{Domains, IntVar, Literal};

/// The search's order gives way once repeated solutions outnumber the new ones by this many.
const MIN_REPEATS: usize = 64;

/// Its depths are numbers of choices, and each holds while the search stays at or below it.
pub(super) struct Projection {
    shown: Vec<IntVar>,
    is_shown: Vec<bool>,
    /// Where all shown variables were found fixed.
    fixed_at: Option<usize>,
    /// Where a hidden variable was first branched on before that.
    repeats_from: Option<usize>,
    /// Whether shown variables are branched on first from there on.
    is_reordered: bool,
    seen: HashSet<Vec<i64>>,
    repeats: usize,
}

/// What a solution is, and where the search goes on.
pub(super) enum Verdict {
    /// By refuting the last of at most this many choices.
    New(usize),
    Repeat(usize),
    /// A repeat too many. The node at this depth is searched afresh.
    Reopen(usize),
}

impl Projection {
    pub fn new(shown: Vec<IntVar>, count: usize) -> Self {
        let mut is_shown = vec![false; count];
        shown.iter().for_each(|var| is_shown[var.index()] = true);
        let (fixed_at, repeats_from, seen) = (None, None, HashSet::new());
        Self { shown, is_shown, fixed_at, repeats_from, is_reordered: false, seen, repeats: 0 }
    }

    #[inline]
    pub fn hides(&self, index: usize) -> bool {
        self.is_shown.get(index) != Some(&true)
    }

    pub fn may_repeat(&self) -> bool {
        self.repeats_from.is_some()
    }

    /// A decision that must come before the search's own.
    #[inline]
    pub fn decide(&self, domains: &Domains) -> Option<Literal> {
        (self.is_reordered && self.may_repeat()).then(|| first_fail(&self.shown, domains))?
    }

    /// Hears of a decision that is about to be made under `depth` others.
    #[inline]
    pub fn branch(&mut self, decision: Literal, depth: usize, domains: &Domains) {
        if self.fixed_at.is_some() || !self.hides(decision.var.index()) {
        } else if self.shown.iter().all(|&var| domains.is_fixed(var)) {
            self.fixed_at = Some(depth);
        } else if !self.may_repeat() {
            (self.repeats_from, self.is_reordered, self.repeats) = (Some(depth), false, 0);
            self.seen.clear();
        }
    }

    /// Returns to a depth, or to before any.
    #[inline]
    pub fn backtrack(&mut self, depth: Option<usize>) {
        self.fixed_at = self.fixed_at.filter(|&at| Some(at) <= depth);
        self.repeats_from = self.repeats_from.filter(|&at| Some(at) <= depth);
    }

    pub fn judge(&mut self, solution: &Domains) -> Verdict {
        let depth = self.fixed_at.take().unwrap_or(usize::MAX);
        let Some(first) = self.repeats_from else {
            return Verdict::New(depth);
        };
        let values = self.shown.iter().map(|&var| solution.min(var)).collect();
        if !self.seen.contains(&values) {
            if !self.is_reordered {
                self.seen.insert(values);
            }
            return Verdict::New(depth);
        }
        self.repeats += 1;
        if self.is_reordered || self.repeats <= MIN_REPEATS + self.seen.len() {
            return Verdict::Repeat(depth);
        }
        self.is_reordered = true;
        Verdict::Reopen(first)
    }
}
