//! Opening levels, and going back to one.

use super::super::log::DECISION;
use super::super::trail::{Marks, Reversible};
use super::Context;

impl Context {
    /// The value of a reversible number.
    #[inline]
    pub fn get(&self, cell: Reversible) -> i64 {
        self.trail.get(cell)
    }

    /// Sets a reversible number until the search backtracks past this node.
    #[inline]
    pub fn set(&mut self, cell: Reversible, value: i64) {
        self.trail.set(cell, value);
    }

    /// The number of open levels.
    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.trail.depth()
    }

    /// The levels opened and the backtracks so far.
    pub(crate) fn moves(&self) -> u64 {
        self.trail.steps
    }

    /// The indices of the variables that changed in the innermost level. A wide one may come more than once.
    pub(crate) fn changed(&self) -> impl Iterator<Item = usize> + '_ {
        self.trail.changed()
    }

    /// Opens a level. Propagation must be at its fixpoint.
    #[inline]
    pub(crate) fn push_level(&mut self) {
        let (atoms, log) = (self.atoms.mark(self.depth() == 0), self.log.changes.len());
        self.trail.push_level(Marks { atoms, log, entailed: self.queue.entailed() });
    }

    /// Undoes all that happened since there were `depth` open levels.
    pub(crate) fn backtrack(&mut self, depth: usize) {
        let from = self.depth();
        let Some(marks) = self.trail.backtrack(depth, &mut self.domains) else { return };
        self.atoms.backtrack(marks.atoms, depth, from);
        self.log.backtrack(marks.log);
        self.queue.reset(marks.entailed);
        self.cause = DECISION;
    }
}
