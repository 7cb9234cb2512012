//! A record of the first nodes of a search, from which its tree is drawn.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::Literal;

/// Later nodes are not recorded.
const MAX_NODES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Open,
    Failure,
    /// With the literal that gives the objective's value, if there is one.
    Solution(Option<Literal>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// The parent's position, and what was assumed on the way from it. A root has none.
    pub origin: Option<(usize, Literal)>,
    pub fate: Fate,
}

#[derive(Debug, Default)]
pub(crate) struct Record {
    /// In the order of the search.
    pub nodes: Vec<Node>,
    /// The number of nodes that came after those.
    pub omitted: u64,
    /// The last node at each depth.
    forks: Vec<usize>,
}

/// A handle on the record of one search, on one thread of the general kernel.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace(Arc<Mutex<Record>>);

impl Trace {
    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a node that lies under `depth` choices. Its `origin` is its parent's depth, and what
    /// was assumed on the way. A root has none.
    #[cold]
    #[inline(never)]
    pub(super) fn add(&self, origin: Option<(usize, &Literal)>, depth: usize, has_failed: bool) {
        let record = &mut *self.record();
        if record.nodes.len() == MAX_NODES {
            record.omitted += 1;
            return;
        }
        let origin = origin.and_then(|(above, &branch)| Some((*record.forks.get(above)?, branch)));
        record.forks.resize(depth, 0);
        record.forks.push(record.nodes.len());
        let fate = if has_failed { Fate::Failure } else { Fate::Open };
        record.nodes.push(Node { origin, fate });
    }

    /// Marks the last node as a solution.
    #[cold]
    pub(super) fn solve(&self, objective: Option<Literal>) {
        let record = &mut *self.record();
        if let (Some(last), 0) = (record.nodes.last_mut(), record.omitted) {
            last.fate = Fate::Solution(objective);
        }
    }
}
