//! Cutting a search tree into subproblems, each a list of literals, in the order of the search.
//!
//! Cuts follow the search's own decisions, so the subproblems together explore the same tree.

use super::backtrack::Search;
use crate::budget::Budget;
use crate::engine::Literal;

/// A subproblem that propagation did not refute.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub literals: Vec<Literal>,
    /// The logarithm of the number of assignments left, in [`Self::BIT`]s.
    pub size: u64,
    /// The decision that halves it. A decision on a hidden variable would not keep solutions apart.
    decision: Option<Literal>,
}

impl Cut {
    /// The size of a variable with two values.
    pub const BIT: u64 = 16;

    /// Propagates a subproblem, as one node. `None` if it fails.
    pub fn new(search: &mut Search, literals: Vec<Literal>, budget: &mut Budget) -> Option<Self> {
        let is_new = !literals.is_empty();
        // One at a time, as a search that came this way would have propagated them.
        let is_open = search.enter(literals.chunks(1), budget);
        budget.spend(is_new.into(), (is_new && !is_open && budget.stop().is_none()).into());
        is_open.then(|| Self {
            literals,
            size: search.domains().sizes().map(log_size).sum(),
            decision: search.decision().filter(|decision| !search.is_hidden(decision.var)),
        })
    }

    pub fn can_halve(&self) -> bool {
        self.decision.is_some()
    }

    /// The halves that do not fail, in order, or itself if it cannot be halved.
    pub fn halves(self, search: &mut Search, budget: &mut Budget) -> Vec<Self> {
        let Some(decision) = self.decision else {
            return vec![self];
        };
        let half = |literal| Self::new(search, [&self.literals[..], &[literal]].concat(), budget);
        [decision, !decision].into_iter().filter_map(half).collect()
    }
}

/// A base-2 logarithm with four bits of fraction, in integers, so that every processor agrees.
pub(crate) fn log_size(size: u64) -> u64 {
    let whole = size.ilog2();
    u64::from(whole) * Cut::BIT + (size << (63 - whole) >> 59 & 15)
}

/// Yields subproblems lazily, for a listing, and adapts their size to the work that they turn out to be.
pub(crate) struct Splitter {
    /// What is left, last in the search's order first.
    pending: Vec<Cut>,
    max_size: u64,
    /// Deeper cuts would cost more to enter than they are likely to save.
    min_size: u64,
}

impl Splitter {
    pub fn new(search: &mut Search, budget: &mut Budget) -> Self {
        let pending: Vec<Cut> = Cut::new(search, Vec::new(), budget).into_iter().collect();
        let size = pending.first().map_or(0, |root| root.size);
        Self {
            pending,
            max_size: size.saturating_sub(12 * Cut::BIT),
            min_size: size.saturating_sub(64 * Cut::BIT),
        }
    }

    pub fn next(&mut self, search: &mut Search, budget: &mut Budget) -> Option<Cut> {
        const MAX_LITERALS: usize = 256;
        loop {
            let cut = self.pending.pop()?;
            if cut.size <= self.max_size || !cut.can_halve() || cut.literals.len() >= MAX_LITERALS {
                return Some(cut);
            }
            self.pending.extend(cut.halves(search, budget).into_iter().rev());
        }
    }

    /// Makes later subproblems larger or smaller than one of `size`.
    pub fn resize(&mut self, size: u64, larger: bool) {
        self.max_size = if larger {
            self.max_size + Cut::BIT / 4
        } else {
            self.max_size.min(size.saturating_sub(Cut::BIT)).max(self.min_size)
        };
    }
}
