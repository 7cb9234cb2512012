//! Telling the log and the atoms of each change to a domain.

use super::super::atoms::Atom;
use super::super::fact::{FIXED, Fact, HOLE, MAX, MIN};
use super::super::log::{Change, DOMAIN, ROOT};
use super::Context;

/// A longer run of holes is one change, a *gap*, which no nogood can name.
const MAX_HOLES: i64 = 64;

/// What a domain was asked to do. The rest of what happens to it follows from that.
#[derive(Clone, Copy)]
pub(super) enum Action {
    /// A side, and its new bound.
    Raise(usize, i64),
    Fix,
    /// The values missing from a word, or none if the holes are published already.
    Sift,
    /// One value at an end of a wide domain.
    Remove(i64),
}

impl Context {
    /// Whether changes are logged, so that propagators may be asked for reasons.
    #[inline]
    pub(crate) fn is_learning(&self) -> bool {
        !self.log.changes.is_empty()
    }

    /// Whether changes may be missing from the log, so that nothing can be explained.
    pub(crate) fn is_log_full(&self) -> bool {
        self.log.is_full()
    }

    /// Keeps a number with the changes and the failure that follow, for [`Reason::note`](crate::Reason).
    #[inline]
    pub(crate) fn note(&mut self, note: usize) {
        self.note = note as u32;
    }

    /// Starts the log, at the root.
    pub(in crate::engine) fn start_log(&mut self) {
        self.log.start(&self.domains, self.tuning.engine.max_changes);
        self.domains.slots.iter_mut().for_each(|slot| slot.is_tracked = true);
    }

    /// Logs the change from a domain with these bounds and bits to the current one, and decides its atoms.
    #[inline(never)]
    pub(super) fn publish(&mut self, index: usize, mut from: [i64; 2], bits: u64, action: Action) {
        let slot = &self.domains.slots[index];
        let (new, table) = (slot.domain, slot.atoms);
        if self.depth() == 0 && self.is_learning() {
            self.log.vars[index].root = new;
        }
        if slot.is_boolean {
            let side = usize::from(new.min() == from[MIN]);
            let at = self.write(Fact::new(index, side, new.bounds[side]), from[side], self.cause);
            if table != 0 {
                self.atoms.assign(Atom(table | side as u32), at);
            }
            return;
        }
        match action {
            Action::Raise(side, bound) => {
                self.publish_bound(index, side, from[side], bound, self.cause);
                from[side] = bound;
            }
            Action::Fix => self.publish_value(index, new.min(), self.cause),
            Action::Remove(value) => self.publish_holes(index, value, value),
            Action::Sift if bits != 0 && (self.is_learning() || self.atoms.has_holes(table)) => {
                let mut lost = bits ^ new.bits << (new.min() - from[MIN]);
                while lost != 0 {
                    let value = from[MIN] + i64::from(lost.trailing_zeros());
                    let at = self.write(Fact::new(index, HOLE, value), value, self.cause);
                    self.atoms.assign_range(table, HOLE, value, value, at);
                    lost &= lost - 1;
                }
            }
            Action::Sift => {}
        }
        for side in [MIN, MAX] {
            if new.bounds[side] > from[side] {
                self.publish_bound(index, side, from[side], new.bounds[side], DOMAIN);
            }
        }
        if new.size == 1 && !matches!(action, Action::Fix) {
            self.publish_value(index, new.min(), DOMAIN);
        }
    }

    /// Publishes the removal of a run of values that were all present.
    pub(super) fn publish_holes(&mut self, index: usize, first: i64, last: i64) {
        let table = self.domains.slots[index].atoms;
        let step = if last - first < MAX_HOLES && self.is_learning() { 0 } else { last - first };
        self.log.has_gaps |= step > 0 && self.depth() > 0;
        for value in first..=last - step {
            let at = self.write(Fact::new(index, HOLE, value), value + step, self.cause);
            self.atoms.assign_range(table, HOLE, value, value + step, at);
        }
    }

    #[inline]
    fn publish_bound(&mut self, index: usize, side: usize, old: i64, new: i64, cause: u32) {
        let at = self.write(Fact::new(index, side, new), old, cause);
        let table = self.domains.slots[index].atoms;
        if table != 0 {
            let (first, last) = if side == MIN { (old, new - 1) } else { (1 - new, -old) };
            let shift = i64::from(side == MIN);
            self.atoms.assign_range(table, side, first + shift, last + shift, at);
            self.atoms.assign_range(table, HOLE, first, last, at);
        }
    }

    #[inline]
    fn publish_value(&mut self, index: usize, value: i64, cause: u32) {
        let at = self.write(Fact::new(index, FIXED, value), value, cause);
        self.atoms.assign_range(self.domains.slots[index].atoms, FIXED, value, value, at);
    }

    /// Appends a change if the log is being written, and returns its place.
    #[inline(always)]
    fn write(&mut self, fact: Fact, other: i64, cause: u32) -> u32 {
        let level = self.depth() as u32;
        if level == 0 || self.log.is_full() {
            return ROOT;
        }
        self.log.push(Change { fact, previous: ROOT, other, cause, note: self.note, level })
    }

    /// The atom of a fact that the root leaves open. Below the root the fact must hold.
    pub(in crate::engine) fn intern(&mut self, fact: Fact) -> Atom {
        let index = fact.index();
        let slot = &mut self.domains.slots[index];
        let fact = fact.canonical(self.log.vars.get(index).map_or(&slot.domain, |it| &it.root));
        if let Some(atom) = self.atoms.find(fact, slot) {
            return atom;
        }
        let atom = self.atoms.insert(fact, slot);
        if self.depth() > 0 {
            let change = self.log.locate(fact, &self.domains).change;
            self.atoms.backdate(atom, change, self.log.changes[change as usize].level as usize);
        }
        atom
    }
}
