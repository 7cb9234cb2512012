//! Reversible numbers, and undoing changes on backtracking.
//!
//! A domain or a number is saved once a level: its stamp is the depth at which it was last saved.

use super::context::Context;
use super::domains::{Domain, Slot};
use super::log::DECISION;

/// A number that is restored on backtracking. [`Setup::reversible`](super::Setup::reversible) makes one.
#[derive(Clone, Copy, Debug)]
pub struct Reversible(u32);

/// An undo entry: a position, with the value and the stamp that it had.
#[derive(Clone, Copy, Debug)]
struct Saved<T> {
    index: u32,
    stamp: u32,
    value: T,
}

/// The lengths of the trails when a level was opened.
#[derive(Clone, Copy, Debug)]
struct Level {
    domains: usize,
    holes: usize,
    cells: usize,
    entailed: usize,
    atoms: usize,
    log: usize,
}

#[derive(Debug, Default)]
pub(super) struct Trail {
    /// Each reversible number with its stamp.
    cells: Vec<(i64, u32)>,
    levels: Vec<Level>,
    /// Counts the levels opened and the backtracks, which tells nodes of the search apart.
    pub steps: u64,
    saved_domains: Vec<Saved<Domain>>,
    saved_holes: Vec<(usize, i64, i64)>,
    saved_cells: Vec<Saved<i64>>,
}

impl Trail {
    /// Call it before a domain changes.
    #[inline(always)]
    pub fn save_domain(&mut self, index: usize, slot: &mut Slot) {
        let depth = self.levels.len() as u32;
        if slot.stamp != depth {
            self.saved_domains.push(Saved {
                index: index as u32,
                stamp: slot.stamp,
                value: slot.domain,
            });
            slot.stamp = depth;
        }
    }

    /// Call it with each run of holes that is inserted.
    #[inline]
    pub fn save_hole(&mut self, index: usize, first: i64, last: i64) {
        if !self.levels.is_empty() {
            self.saved_holes.push((index, first, last));
        }
    }
}

impl Context {
    /// The value of a reversible number.
    #[inline]
    pub fn get(&self, cell: Reversible) -> i64 {
        self.trail.cells[cell.0 as usize].0
    }

    /// Sets a reversible number until the search backtracks past this node.
    #[inline]
    pub fn set(&mut self, cell: Reversible, value: i64) {
        let depth = self.trail.levels.len() as u32;
        let (old, stamp) =
            std::mem::replace(&mut self.trail.cells[cell.0 as usize], (value, depth));
        if stamp != depth {
            self.trail.saved_cells.push(Saved { index: cell.0, stamp, value: old });
        }
    }

    /// A reversible number that has had `value` since the root.
    pub(super) fn add_cell(&mut self, value: i64) -> Reversible {
        self.trail.cells.push((value, 0));
        Reversible(self.trail.cells.len() as u32 - 1)
    }

    /// The number of open levels.
    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.trail.levels.len()
    }

    /// Opens a level. Propagation must be at its fixpoint.
    #[inline]
    pub(crate) fn push_level(&mut self) {
        self.trail.steps += 1;
        let atoms = self.atoms.mark(self.depth() == 0);
        self.trail.levels.push(Level {
            atoms,
            log: self.log.changes.len(),
            domains: self.trail.saved_domains.len(),
            holes: self.trail.saved_holes.len(),
            cells: self.trail.saved_cells.len(),
            entailed: self.queue.entailed(),
        });
    }

    /// Undoes all that happened since there were `depth` open levels.
    pub(crate) fn backtrack(&mut self, depth: usize) {
        let Some(&level) = self.trail.levels.get(depth) else {
            return;
        };
        self.atoms.backtrack(level.atoms, depth, self.trail.levels.len());
        self.log.backtrack(level.log);
        self.trail.levels.truncate(depth);
        self.trail.steps += 1;
        self.cause = DECISION;
        for saved in self.trail.saved_domains[level.domains..].iter().rev() {
            let slot = &mut self.domains.slots[saved.index as usize];
            (slot.domain, slot.stamp) = (saved.value, saved.stamp);
        }
        self.trail.saved_domains.truncate(level.domains);
        for saved in self.trail.saved_cells[level.cells..].iter().rev() {
            self.trail.cells[saved.index as usize] = (saved.value, saved.stamp);
        }
        self.trail.saved_cells.truncate(level.cells);
        for &(index, first, last) in &self.trail.saved_holes[level.holes..] {
            self.domains.holes[index].remove(first, last);
        }
        self.trail.saved_holes.truncate(level.holes);
        self.queue.reset(level.entailed);
    }

    /// The indices of the variables that changed in the innermost level.
    pub(crate) fn changed(&self) -> impl ExactSizeIterator<Item = usize> + '_ {
        let start = self.trail.levels.last().map_or(0, |level| level.domains);
        self.trail.saved_domains[start..].iter().map(|saved| saved.index as usize)
    }
}
