//! Reversible numbers, and undoing changes on backtracking.
//!
//! A domain or a number is saved once a level: its stamp is the depth at which it was last saved.

use super::domains::{Domain, Domains, Slot};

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
    removals: usize,
    cells: usize,
    marks: Marks,
}

/// The lengths of the stacks that others undo themselves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Marks {
    pub entailed: usize,
    pub atoms: usize,
    pub log: usize,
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
    /// Single values that left wide domains before the level saved them. A large permutation has very many.
    removals: Vec<(u32, i32)>,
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

    /// Whether a value is now on record as removed from a wide domain, which then need not be saved.
    #[inline]
    pub fn save_removal(&mut self, index: usize, slot: &Slot, raw: i64) -> bool {
        let is_light =
            slot.stamp != self.levels.len() as u32 && !slot.is_tracked && slot.domain.size > 128;
        let raw = i32::try_from(raw).ok().filter(|_| is_light);
        self.removals.extend(raw.map(|raw| (index as u32, raw)));
        raw.is_some()
    }

    /// Call it with each run of holes that is inserted.
    #[inline]
    pub fn save_hole(&mut self, index: usize, first: i64, last: i64) {
        if !self.levels.is_empty() {
            self.saved_holes.push((index, first, last));
        }
    }

    #[inline]
    pub fn get(&self, cell: Reversible) -> i64 {
        self.cells[cell.0 as usize].0
    }

    #[inline]
    pub fn set(&mut self, cell: Reversible, value: i64) {
        let depth = self.levels.len() as u32;
        let (old, stamp) = std::mem::replace(&mut self.cells[cell.0 as usize], (value, depth));
        if stamp != depth {
            self.saved_cells.push(Saved { index: cell.0, stamp, value: old });
        }
    }

    /// A reversible number that has had `value` since the root.
    pub fn add_cell(&mut self, value: i64) -> Reversible {
        self.cells.push((value, 0));
        Reversible(self.cells.len() as u32 - 1)
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub fn push_level(&mut self, marks: Marks) {
        self.steps += 1;
        self.levels.push(Level {
            domains: self.saved_domains.len(),
            holes: self.saved_holes.len(),
            removals: self.removals.len(),
            cells: self.saved_cells.len(),
            marks,
        });
    }

    /// Restores the domains and numbers of the time when there were `depth` open levels, if there are more.
    #[inline]
    pub fn backtrack(&mut self, depth: usize, domains: &mut Domains) -> Option<Marks> {
        let level = *self.levels.get(depth)?;
        if self.removals.len() > level.removals {
            self.restore_by_level(depth, domains);
        }
        self.levels.truncate(depth);
        self.steps += 1;
        self.restore_domains(level.domains, domains);
        for saved in self.saved_cells[level.cells..].iter().rev() {
            self.cells[saved.index as usize] = (saved.value, saved.stamp);
        }
        self.saved_cells.truncate(level.cells);
        for &(index, first, last) in &self.saved_holes[level.holes..] {
            domains.holes[index].remove(first, last);
        }
        self.saved_holes.truncate(level.holes);
        Some(level.marks)
    }

    #[inline(always)]
    fn restore_domains(&mut self, from: usize, domains: &mut Domains) {
        for saved in self.saved_domains[from..].iter().rev() {
            let slot = &mut domains.slots[saved.index as usize];
            (slot.domain, slot.stamp) = (saved.value, saved.stamp);
        }
        self.saved_domains.truncate(from);
    }

    /// Within a level, a variable's removals come before its domain is saved.
    #[cold]
    fn restore_by_level(&mut self, depth: usize, domains: &mut Domains) {
        for at in (depth..self.levels.len()).rev() {
            let level = self.levels[at];
            self.restore_domains(level.domains, domains);
            for (index, raw) in self.removals.drain(level.removals..).rev() {
                let (domain, raw) = (&mut domains.slots[index as usize].domain, i64::from(raw));
                if domain.min() < raw && raw < domain.max() {
                    domains.holes[index as usize].remove(raw, raw);
                }
                domain.bounds = [domain.bounds[0].min(raw), domain.bounds[1].min(-raw)];
                domain.size += 1;
            }
        }
    }

    pub fn changed(&self) -> impl Iterator<Item = usize> + '_ {
        let (domains, removals) = self.levels.last().map_or((0, 0), |it| (it.domains, it.removals));
        let saved = self.saved_domains[domains..].iter().map(|saved| saved.index as usize);
        saved.chain(self.removals[removals..].iter().map(|it| it.0 as usize))
    }
}
