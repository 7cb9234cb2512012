//! What the search does besides for a lesson: a textbook's assignments, and telling a trace of each node.

use super::backtrack::{Search, State};
use crate::budget::Budget;
use crate::engine::Literal;
use crate::trace::{Failure, Origin, Step, Trace};

impl Search {
    /// Makes the node of a textbook's search where `literal` holds.
    #[cold]
    pub(super) fn assign(&mut self, literal: Literal, budget: &mut Budget) {
        let Some(textbook) = &mut self.textbook else { return };
        let applied = textbook.assign(literal, &mut self.engine, budget);
        let culprits = applied.is_err().then(|| textbook.culprits());
        let failed = !self.node(Origin::Decision(literal), applied, budget);
        self.brancher.observe(&self.engine, literal, failed);
        if let Some(culprits) = culprits {
            self.brancher.weigh(culprits.into_iter().chain([literal.var.index()]));
        }
    }

    #[inline]
    pub(super) fn tell_parent(&self) {
        self.trace.iter().for_each(|trace| trace.tell(Step::Parent(self.domains())));
    }

    #[cold]
    pub(super) fn tell_node(&self, trace: &Trace, origin: Origin, is_propagated: bool) {
        let failure = matches!(self.state, State::Closed | State::Conflict).then(|| {
            let mut culprits =
                self.textbook.as_ref().map_or(Vec::new(), |textbook| textbook.culprits());
            // Otherwise the engine still holds an earlier conflict.
            if culprits.is_empty() && (is_propagated || self.textbook.is_some()) {
                self.engine.for_each_in_conflict(|index| culprits.push(index));
            }
            Failure {
                emptied: self.textbook.as_ref().and_then(|textbook| textbook.emptied()),
                culprits,
            }
        });
        let depth = self.path.depth() - usize::from(matches!(origin, Origin::Decision(_)));
        trace.tell(Step::Node { origin, depth, domains: self.domains(), failure });
    }
}
