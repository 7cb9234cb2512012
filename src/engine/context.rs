//! Every change to a domain or to reversible state, and the trail that undoes them.

use std::ops::Deref;

use super::domains::{Domain, Domains, Slot};
use super::holes::Holes;
use super::propagator::Fail;
use super::queue::Queue;
use super::var::{IntVar, Literal, Op};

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

/// The lengths of the four trails when a level was opened.
#[derive(Clone, Copy, Debug)]
struct Level {
    domains: usize,
    holes: usize,
    cells: usize,
    entailed: usize,
}

/// What a propagator works on: it reads like [`Domains`], and removes values.
///
/// A change that would leave a variable without values returns [`Fail`] instead.
#[derive(Debug, Default)]
pub struct Context {
    pub(super) domains: Domains,
    pub(super) queue: Queue,
    /// Each reversible number with the depth at which it was last saved.
    cells: Vec<(i64, u32)>,
    /// Counts the changes to domains.
    pub(super) changes: u64,
    levels: Vec<Level>,
    saved_domains: Vec<Saved<Domain>>,
    saved_holes: Vec<(usize, i64, i64)>,
    saved_cells: Vec<Saved<i64>>,
}

impl Deref for Context {
    type Target = Domains;

    #[inline]
    fn deref(&self) -> &Domains {
        &self.domains
    }
}

impl Context {
    /// Removes the values below `bound`.
    #[inline]
    pub fn set_min(&mut self, var: IntVar, bound: i64) -> Result<(), Fail> {
        if bound <= self.min(var) {
            return Ok(());
        }
        if bound > self.max(var) {
            return Err(Fail);
        }
        self.raise(var, bound);
        Ok(())
    }

    /// Removes the values above `bound`.
    #[inline]
    pub fn set_max(&mut self, var: IntVar, bound: i64) -> Result<(), Fail> {
        self.set_min(-var, bound.saturating_neg())
    }

    /// Removes every value but `value`.
    #[inline]
    pub fn fix(&mut self, var: IntVar, value: i64) -> Result<(), Fail> {
        if !self.contains(var, value) {
            return Err(Fail);
        }
        if !self.is_fixed(var) {
            self.commit(var.index(), Domain::word(var.unapply(value), 1, 1));
        }
        Ok(())
    }

    /// Removes `value`.
    #[inline]
    pub fn remove(&mut self, var: IntVar, value: i64) -> Result<(), Fail> {
        if !self.contains(var, value) {
            return Ok(());
        }
        let domain = *self.of(var);
        if domain.bits == 0 {
            return self.remove_range(var, value, value);
        }
        let bits = domain.bits ^ 1 << (var.unapply(value) - domain.min());
        if bits == 0 {
            return Err(Fail);
        }
        self.commit(
            var.index(),
            Domain::word(domain.min(), bits, domain.size - 1),
        );
        Ok(())
    }

    /// Removes the values from `first` to `last`, both included.
    pub fn remove_range(&mut self, var: IntVar, first: i64, last: i64) -> Result<(), Fail> {
        let (min, max) = (self.min(var), self.max(var));
        if first > last || last < min || first > max {
            return Ok(());
        } else if first <= min {
            return self.set_min(var, last.min(max) + 1);
        } else if last >= max {
            return self.set_max(var, first - 1);
        }
        let (index, mut domain) = (var.index(), *self.of(var));
        let (a, b) = (var.unapply(first), var.unapply(last));
        let (mut first, last) = (a.min(b), a.max(b));
        if domain.bits != 0 {
            let gap = u64::MAX >> (63 - (last - first)) << (first - domain.min());
            return self.keep_bits(index, !gap);
        }
        while first <= last {
            first = self.skip(index, first, true);
            if first > last {
                break;
            }
            let end = if first == last {
                last
            } else {
                self.run_end(var.base(), first).min(last)
            };
            self.domains.holes[index].insert(first, end);
            if !self.levels.is_empty() {
                self.saved_holes.push((index, first, end));
            }
            domain.size -= (end - first + 1) as u64;
            first = end + 1;
        }
        if domain.size != self.size(var) {
            self.commit(index, domain);
        }
        Ok(())
    }

    /// Makes a literal true.
    #[inline]
    pub fn enforce(&mut self, literal: Literal) -> Result<(), Fail> {
        let Literal { var, op, value } = literal;
        match op {
            Op::Eq => self.fix(var, value),
            Op::Ne => self.remove(var, value),
            Op::Le => self.set_max(var, value),
            Op::Ge => self.set_min(var, value),
        }
    }

    /// Removes the values of `var` that `other` lacks, at a cost for each run and not for each value.
    pub(crate) fn intersect(&mut self, var: IntVar, other: IntVar) -> Result<(), Fail> {
        self.set_min(var, self.min(other))?;
        self.set_max(var, self.max(other))?;
        if !self.of(other).has_holes() {
            return Ok(());
        } else if self.of(other).bits != 0 {
            let origin = self.min(other);
            return self.keep_word(var, origin, self.word(other, origin));
        }
        let mut from = self.min(var);
        while let Some(first) = self.value_from(other, from) {
            self.remove_range(var, from, first - 1)?;
            match self.value_from(var, self.run_end(other, first) + 1) {
                Some(next) => from = next,
                None => break,
            }
        }
        Ok(())
    }

    /// Keeps the values that lie in `runs`, which are sorted by their first values and may overlap.
    pub(crate) fn keep_runs(&mut self, var: IntVar, runs: &[(i64, i64)]) -> Result<(), Fail> {
        let last = runs.iter().map(|run| run.1).max().ok_or(Fail)?;
        self.set_min(var, runs[0].0)?;
        self.set_max(var, last)?;
        let mut covered = runs[0].1;
        for &(first, last) in &runs[1..] {
            if first > covered {
                self.remove_range(var, covered + 1, first - 1)?;
            }
            covered = covered.max(last);
        }
        Ok(())
    }

    /// Keeps the values whose bit is in `mask`, in the window of [`Domains::word`].
    #[inline]
    pub(crate) fn keep_word(&mut self, var: IntVar, origin: i64, mask: u64) -> Result<(), Fail> {
        let mask = mask >> (self.min(var) - origin);
        let unused = self.of(var).bits.leading_zeros();
        let mask = if var.sign() == 0 {
            mask
        } else {
            mask.reverse_bits() >> unused
        };
        self.keep_bits(var.index(), mask)
    }

    /// Keeps the values that `keep` accepts, asking about each one.
    pub(crate) fn retain(
        &mut self,
        var: IntVar,
        mut keep: impl FnMut(&Domains, i64) -> bool,
    ) -> Result<(), Fail> {
        let min = self.min(var);
        if self.of(var).bits != 0 {
            let (mut rest, mut mask) = (self.word(var, min), 0);
            while rest != 0 {
                let bit = rest.trailing_zeros();
                mask |= u64::from(keep(self, min + i64::from(bit))) << bit;
                rest &= rest - 1;
            }
            return self.keep_word(var, min, mask);
        }
        let mut next = Some(min);
        while let Some(value) = next {
            if !keep(self, value) {
                self.remove(var, value)?;
            }
            next = self.value_from(var, value + 1);
        }
        Ok(())
    }

    /// The value of a reversible number.
    #[inline]
    pub fn get(&self, cell: Reversible) -> i64 {
        self.cells[cell.0 as usize].0
    }

    /// Sets a reversible number until the search backtracks past this node.
    #[inline]
    pub fn set(&mut self, cell: Reversible, value: i64) {
        let depth = self.levels.len() as u32;
        let (old, stamp) = std::mem::replace(&mut self.cells[cell.0 as usize], (value, depth));
        if stamp != depth {
            self.saved_cells.push(Saved {
                index: cell.0,
                stamp,
                value: old,
            });
        }
    }

    /// Intersects a word domain with a mask in its own layout.
    #[inline(always)]
    pub(super) fn keep_bits(&mut self, index: usize, mask: u64) -> Result<(), Fail> {
        let domain = &self.slots[index].domain;
        let bits = domain.bits & mask;
        if bits == 0 {
            return Err(Fail);
        }
        if bits != domain.bits {
            self.commit(
                index,
                Domain::word(domain.min(), bits, bits.count_ones().into()),
            );
        }
        Ok(())
    }

    /// Raises a view's minimum to a `bound` above it and at most its maximum.
    fn raise(&mut self, var: IntVar, bound: i64) {
        let (index, old, up) = (var.index(), *self.of(var), var.sign() == 0);
        let raw = var.unapply(bound);
        let new = if !old.has_holes() {
            if up {
                Domain::interval(raw, old.max())
            } else {
                Domain::interval(old.min(), raw)
            }
        } else if old.bits != 0 {
            let at = raw - old.min();
            let bits = old.bits
                & if up {
                    u64::MAX << at
                } else {
                    u64::MAX >> (63 - at)
                };
            Domain::word(old.min(), bits, bits.count_ones().into())
        } else {
            self.narrowed(index, self.skip(index, raw, up), up)
        };
        self.commit(index, new);
    }

    /// A wide domain with holes, cut at a value that it has. It turns into a word if it fits one.
    fn narrowed(&self, index: usize, edge: i64, up: bool) -> Domain {
        let (old, holes) = (&self.slots[index].domain, &self.holes[index]);
        let (min, max) = if up {
            (edge, old.max())
        } else {
            (old.min(), edge)
        };
        let (low, high) = if up {
            (old.min(), edge)
        } else {
            (edge, old.max())
        };
        let size = old.size + holes.count(low, high) - (high - low) as u64;
        let mut bits = 0;
        let mut first = min;
        while max - min < 64 && first <= max {
            first = holes.skip(first, true);
            let last = holes.run_end(first, max);
            bits |= u64::MAX >> (63 - (last - first)) << (first - min);
            first = last + 1;
        }
        Domain {
            bounds: [min, -max],
            bits,
            size,
        }
    }

    /// Installs a smaller domain: saves the old one once a level, and wakes the subscribers.
    #[inline(always)]
    fn commit(&mut self, index: usize, new: Domain) {
        let depth = self.levels.len() as u32;
        let slot = &mut self.domains.slots[index];
        let old = std::mem::replace(&mut slot.domain, new);
        if slot.stamp != depth {
            self.saved_domains.push(Saved {
                index: index as u32,
                stamp: slot.stamp,
                value: old,
            });
            slot.stamp = depth;
        }
        self.changes += 1;
        let lists = &slot.subscribers;
        let from = lists[usize::from(old.bounds[0] == new.bounds[0])];
        let to = lists[2 + usize::from(old.bounds[1] != new.bounds[1])];
        if from != to {
            self.queue.wake(from, to);
        }
        if new.size == 1 {
            self.queue.wake(lists[3], lists[4]);
        }
    }

    /// A reversible number that has had `value` since the root.
    pub(super) fn add_cell(&mut self, value: i64) -> Reversible {
        self.cells.push((value, 0));
        Reversible(self.cells.len() as u32 - 1)
    }

    pub(super) fn add_var(&mut self, min: i64, max: i64) {
        let domain = Domain::interval(min, max);
        self.domains.slots.push(Slot {
            domain,
            stamp: 0,
            subscribers: [0; 5],
        });
        self.domains.holes.push(Holes::new(min, max));
    }

    /// At the root, lets huge domains that propagation has shrunk keep their holes as bits.
    pub(crate) fn settle(&mut self) {
        for (slot, holes) in self.domains.slots.iter().zip(&mut self.domains.holes) {
            if matches!(holes, Holes::Runs(_)) && !slot.domain.has_holes() {
                *holes = Holes::new(slot.domain.min(), slot.domain.max());
            }
        }
    }

    /// Opens a level. Propagation must be at its fixpoint.
    #[inline]
    pub(crate) fn push_level(&mut self) {
        self.levels.push(Level {
            domains: self.saved_domains.len(),
            holes: self.saved_holes.len(),
            cells: self.saved_cells.len(),
            entailed: self.queue.entailed(),
        });
    }

    /// Undoes all that happened since there were `depth` open levels.
    pub(crate) fn backtrack(&mut self, depth: usize) {
        let Some(&level) = self.levels.get(depth) else {
            return;
        };
        self.levels.truncate(depth);
        for saved in self.saved_domains[level.domains..].iter().rev() {
            let slot = &mut self.domains.slots[saved.index as usize];
            (slot.domain, slot.stamp) = (saved.value, saved.stamp);
        }
        self.saved_domains.truncate(level.domains);
        for saved in self.saved_cells[level.cells..].iter().rev() {
            self.cells[saved.index as usize] = (saved.value, saved.stamp);
        }
        self.saved_cells.truncate(level.cells);
        for &(index, first, last) in &self.saved_holes[level.holes..] {
            self.domains.holes[index].remove(first, last);
        }
        self.saved_holes.truncate(level.holes);
        self.queue.reset(level.entailed);
    }

    /// The indices of the variables that changed in the innermost level.
    pub(crate) fn changed(&self) -> impl ExactSizeIterator<Item = usize> + '_ {
        let start = self.levels.last().map_or(0, |level| level.domains);
        self.saved_domains[start..]
            .iter()
            .map(|saved| saved.index as usize)
    }
}
