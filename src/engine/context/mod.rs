//! Every change to a domain.

mod levels;
mod publish;

use std::ops::Deref;

use self::publish::Action;
use super::atoms::Atoms;
use super::domains::{Domain, Domains, Fail, Slot};
use super::holes::Holes;
use super::log::{DECISION, Log};
use super::queue::{ON_DOMAIN, ON_FIXED, ON_MAX, ON_MIN, Queue};
use super::trail::Trail;
use super::var::{IntVar, Literal, Op};
use crate::tuning::Tuning;

/// What a propagator works on: it reads like [`Domains`], and removes values.
///
/// A change that would leave a variable without values returns [`Fail`] instead.
#[derive(Debug)]
pub struct Context {
    pub(super) domains: Domains,
    pub(super) queue: Queue,
    pub(super) trail: Trail,
    /// Counts the changes to domains.
    pub(super) changes: u64,
    pub(super) atoms: Atoms,
    pub(super) log: Log,
    /// What is making changes, and its note, as the log will keep them.
    pub(super) cause: u32,
    pub(super) note: u32,
    pub(crate) tuning: &'static Tuning,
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
        self.raise(var, bound, Action::Raise(var.sign(), bound - var.offset));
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
            self.commit(var.index(), Domain::word(var.unapply(value), 1, 1), Action::Fix);
        }
        Ok(())
    }

    /// Removes `value`.
    #[inline]
    pub fn remove(&mut self, var: IntVar, value: i64) -> Result<(), Fail> {
        if self.contains(var, value) { self.remove_present(var, value) } else { Ok(()) }
    }

    #[inline(never)]
    fn remove_present(&mut self, var: IntVar, value: i64) -> Result<(), Fail> {
        let domain = *self.of(var);
        if domain.bits == 0 {
            return self.remove_from_wide(var, value);
        }
        let bits = domain.bits ^ 1 << (var.unapply(value) - domain.min());
        if bits == 0 {
            return Err(Fail);
        }
        self.commit(var.index(), Domain::word(domain.min(), bits, domain.size - 1), Action::Sift);
        Ok(())
    }

    #[inline(never)]
    fn remove_from_wide(&mut self, var: IntVar, value: i64) -> Result<(), Fail> {
        let (index, raw) = (var.index(), var.unapply(value));
        if self.trail.save_removal(index, &self.domains.slots[index], raw) {
            self.remove_unsaved(index, raw);
        } else if value == self.min(var) {
            self.raise(var, value + 1, Action::Remove(raw));
        } else if value == self.max(var) {
            self.raise(-var, 1 - value, Action::Remove(raw));
        } else {
            self.remove_range(var, value, value)?;
        }
        Ok(())
    }

    /// Removes a value from a domain that stays wide, once the trail knows of it.
    fn remove_unsaved(&mut self, index: usize, raw: i64) {
        let mut domain = self.slots[index].domain;
        match raw {
            _ if raw == domain.min() => domain.bounds[0] = self.skip(index, raw + 1, true),
            _ if raw == domain.max() => domain.bounds[1] = -self.skip(index, raw - 1, false),
            _ => self.domains.holes[index].insert(raw, raw),
        }
        domain.size -= 1;
        self.install(index, domain, Action::Sift);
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
            let end = if first == last { last } else { self.run_end(var.base(), first).min(last) };
            self.domains.holes[index].insert(first, end);
            self.trail.save_hole(index, first, end);
            if self.slots[index].is_tracked {
                self.publish_holes(index, first, end);
            }
            domain.size -= (end - first + 1) as u64;
            first = end + 1;
        }
        if domain.size != self.size(var) {
            self.commit(index, domain, Action::Sift);
        }
        Ok(())
    }

    /// Makes a literal true.
    #[inline(always)]
    pub fn enforce(&mut self, literal: Literal) -> Result<(), Fail> {
        let Literal { var, op, value } = literal;
        match op {
            Op::Eq => self.fix(var, value),
            Op::Ne => self.remove(var, value),
            Op::Le => self.set_max(var, value),
            Op::Ge => self.set_min(var, value),
        }
    }

    /// Makes a condition false, and fails if there is none.
    #[inline]
    pub(crate) fn refute(&mut self, condition: Option<Literal>) -> Result<(), Fail> {
        self.enforce(!condition.ok_or(Fail)?)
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
        let mask = if var.sign() == 0 { mask } else { mask.reverse_bits() >> unused };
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

    /// Intersects a word domain with a mask in its own layout.
    #[inline(always)]
    pub(super) fn keep_bits(&mut self, index: usize, mask: u64) -> Result<(), Fail> {
        let domain = &self.slots[index].domain;
        let bits = domain.bits & mask;
        if bits == 0 {
            return Err(Fail);
        }
        if bits != domain.bits {
            let new = Domain::word(domain.min(), bits, bits.count_ones().into());
            self.commit(index, new, Action::Sift);
        }
        Ok(())
    }

    /// Raises a view's minimum to a `bound` above it and at most its maximum.
    fn raise(&mut self, var: IntVar, bound: i64, action: Action) {
        let (index, old, up) = (var.index(), *self.of(var), var.sign() == 0);
        let raw = var.unapply(bound);
        let new = if !old.has_holes() {
            if up { Domain::interval(raw, old.max()) } else { Domain::interval(old.min(), raw) }
        } else if old.bits != 0 {
            let at = raw - old.min();
            let bits = old.bits & if up { u64::MAX << at } else { u64::MAX >> (63 - at) };
            Domain::word(old.min(), bits, bits.count_ones().into())
        } else {
            self.narrowed(index, self.skip(index, raw, up), up)
        };
        self.commit(index, new, action);
    }

    /// A wide domain with holes, cut at a value that it has. It turns into a word if it fits one.
    fn narrowed(&self, index: usize, edge: i64, up: bool) -> Domain {
        let (old, holes) = (&self.slots[index].domain, &self.holes[index]);
        let (min, max) = if up { (edge, old.max()) } else { (old.min(), edge) };
        let (low, high) = if up { (old.min(), edge) } else { (edge, old.max()) };
        let size = old.size + holes.count(low, high) - (high - low) as u64;
        let mut bits = 0;
        let mut first = min;
        while max - min < 64 && first <= max {
            first = holes.skip(first, true);
            let last = holes.run_end(first, max);
            bits |= u64::MAX >> (63 - (last - first)) << (first - min);
            first = last + 1;
        }
        Domain { bounds: [min, -max], bits, size }
    }

    /// Installs a smaller domain: saves the old one once a level, and wakes the subscribers.
    #[inline(always)]
    fn commit(&mut self, index: usize, new: Domain, action: Action) {
        self.trail.save_domain(index, &mut self.domains.slots[index]);
        self.install(index, new, action);
    }

    #[inline(always)]
    fn install(&mut self, index: usize, new: Domain, action: Action) {
        let slot = &mut self.domains.slots[index];
        let old = std::mem::replace(&mut slot.domain, new);
        self.changes += 1;
        let lists = &slot.subscribers;
        let from = lists[if old.bounds[0] == new.bounds[0] { ON_DOMAIN } else { ON_MIN }];
        let to = lists[if old.bounds[1] == new.bounds[1] { ON_MAX } else { ON_FIXED }];
        if from != to {
            self.queue.wake(from, to);
        }
        if new.size == 1 {
            self.queue.wake(lists[ON_FIXED], lists[ON_FIXED + 1]);
        }
        if slot.is_tracked {
            self.publish(index, old.bounds, old.bits, action);
        }
    }

    /// Starts from the bounds of each variable.
    pub(super) fn new(bounds: impl ExactSizeIterator<Item = (i64, i64)>) -> Self {
        let (slots, holes): (Vec<_>, _) =
            bounds.map(|(min, max)| (Slot::new(min, max), Holes::new(min, max))).unzip();
        Self {
            domains: Domains { stated: slots.len(), slots, holes },
            queue: Queue::default(),
            trail: Trail::default(),
            changes: 0,
            atoms: Atoms::default(),
            log: Log::default(),
            cause: DECISION,
            note: 0,
            tuning: &Tuning::DEFAULT,
        }
    }

    /// At the root, lets huge domains that propagation has shrunk keep their holes as bits.
    pub(crate) fn settle(&mut self) {
        for (slot, holes) in self.domains.slots.iter().zip(&mut self.domains.holes) {
            if matches!(holes, Holes::Runs(_)) && !slot.domain.has_holes() {
                *holes = Holes::new(slot.domain.min(), slot.domain.max());
            }
        }
    }
}
