//! The event log: each change to a domain as one fact, with its cause. It is written only while
//! learning, and never at the root.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::atoms::Atom;
use super::context::Context;
use super::domains::{Domain, Domains};
use super::fact::{FIXED, Fact, HOLE, MAX, MIN};

/// A cause is a propagator's number, or one of these.
pub(super) const CLAUSES: u32 = u32::MAX;
pub(super) const DIFFERENCES: u32 = u32::MAX - 1;
pub(super) const DECISION: u32 = u32::MAX - 2;
/// The variable's own earlier changes: a bound skips holes, two bounds meet, or a value sets both.
pub(super) const DOMAIN: u32 = u32::MAX - 3;

/// The place of a fact that holds at the root, and of one that does not hold.
pub(super) const ROOT: u32 = 0;
pub(super) const NEVER: u32 = u32::MAX;

/// A longer run of holes is one change, a *gap*, which no nogood can name.
const MAX_HOLES: i64 = 64;

/// The log holds this many changes, and a few for each variable. Only bounds that creep make more.
const MAX_CHANGES: usize = if cfg!(test) { 1 << 12 } else { 1 << 22 };

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Change {
    pub fact: Fact,
    /// The variable's previous change of this form.
    pub previous: u32,
    /// The bound before it, or the last value of a run of holes.
    pub other: i64,
    pub cause: u32,
    /// What the cause wanted to remember.
    pub note: u32,
    pub level: u32,
}

impl Change {
    pub fn is_gap(&self) -> bool {
        self.fact.form() == HOLE && self.other != { self.fact.value }
    }
}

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

#[derive(Debug)]
pub(super) struct History {
    pub root: Domain,
    /// The last change of each form.
    pub last: [u32; 4],
    /// For each side, where a walk back last ended. Analysis goes back in time, so without these a
    /// bound that has crept would be walked again at each of its steps.
    cursors: [AtomicU32; 2],
}

/// A fact that holds, with the change that made it so, and its atom if that is known.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Premise {
    pub fact: Fact,
    pub change: u32,
    pub atom: Atom,
}

#[derive(Debug, Default)]
pub(super) struct Log {
    /// The first stands for the root. There is none unless the engine learns.
    pub changes: Vec<Change>,
    pub vars: Vec<History>,
    /// The place of each single hole in a domain that is wide at the root, where there may be many.
    wide_holes: FxHashMap<Fact, u32>,
    /// Whether there has ever been a gap.
    pub has_gaps: bool,
    /// The most changes that it holds. Later ones are lost, until a backtrack makes room.
    limit: usize,
}

impl Log {
    #[inline]
    pub fn backtrack(&mut self, len: usize) {
        if len < self.changes.len() {
            for change in self.changes.drain(len..).rev() {
                self.vars[change.fact.index()].last[change.fact.form()] = change.previous;
                if change.fact.form() == HOLE && self.vars[change.fact.index()].root.bits == 0 {
                    self.wide_holes.remove(&change.fact);
                }
            }
        }
    }

    /// A variable's holes, latest first, each with its place.
    #[inline]
    pub fn holes(&self, index: usize) -> impl Iterator<Item = (u32, &Change)> {
        let mut at = self.vars[index].last[HOLE];
        std::iter::from_fn(move || {
            let change = &self.changes[at as usize];
            (at != ROOT).then(|| (std::mem::replace(&mut at, change.previous), change))
        })
    }

    /// The bound of a side before the change at `time`.
    #[inline]
    pub fn bound(&self, index: usize, side: usize, time: u32) -> i64 {
        let history = &self.vars[index];
        let mut at = history.last[side];
        if at >= time {
            at = self.shortcut(index, side, |at| at >= time);
            while self.changes[at as usize].previous >= time {
                at = self.changes[at as usize].previous;
            }
            history.cursors[side].store(at, Relaxed);
            at = self.changes[at as usize].previous;
        }
        if at == ROOT { history.root.bounds[side] } else { self.changes[at as usize].fact.value }
    }

    /// Where to start a walk back along a side: at its cursor if that `suits`, or else at its end.
    #[inline]
    fn shortcut(&self, index: usize, side: usize, suits: impl Fn(u32) -> bool) -> u32 {
        let (last, cursor) =
            (self.vars[index].last[side], self.vars[index].cursors[side].load(Relaxed));
        let is_own = |fact: Fact| (fact.index(), fact.form()) == (index, side);
        let is_live = ROOT < cursor && cursor < last && is_own(self.changes[cursor as usize].fact);
        if is_live && suits(cursor) { cursor } else { last }
    }

    /// Finds the first change that made a fact true.
    #[inline]
    pub fn locate(&self, fact: Fact, domains: &Domains) -> Premise {
        let (index, history) = (fact.index(), &self.vars[fact.index()]);
        let fact = fact.canonical(&history.root);
        let value = fact.value;
        let change = match fact.form() {
            FIXED if self.changes[history.last[FIXED] as usize].fact == fact => history.last[FIXED],
            FIXED => NEVER,
            HOLE if value < history.root.min() || value > history.root.max() => ROOT,
            HOLE => self.locate_hole(fact, domains),
            side => self.locate_bound(index, side, value),
        };
        Premise { fact, change, atom: Atom::TRUE }
    }

    #[inline]
    fn locate_bound(&self, index: usize, side: usize, bound: i64) -> u32 {
        let history = &self.vars[index];
        let mut at = history.last[side];
        if history.root.bounds[side] >= bound {
            return ROOT;
        } else if at == ROOT || self.changes[at as usize].fact.value < bound {
            return NEVER;
        }
        if self.changes[at as usize].other >= bound {
            at = self.shortcut(index, side, |at| self.changes[at as usize].fact.value >= bound);
        }
        while self.changes[at as usize].other >= bound {
            at = self.changes[at as usize].previous;
        }
        at
    }

    fn locate_hole(&self, fact: Fact, domains: &Domains) -> u32 {
        let (index, value) = (fact.index(), fact.value);
        let (root, now) = (&self.vars[index].root, &domains.slots[index].domain);
        if root.bits != 0 && root.bits >> (value - root.min()) & 1 == 0 {
            return ROOT;
        } else if now.min() <= value && value <= now.max() && domains.has(index, value) {
            return NEVER;
        }
        let single = (root.bits == 0).then(|| self.wide_holes.get(&fact).copied()).flatten();
        let mut listed = self.holes(index).take_while(|_| root.bits != 0 || self.has_gaps);
        let covers = |(_, hole): &(u32, &Change)| hole.fact.value <= value && value <= hole.other;
        match single.or_else(|| Some(listed.find(covers)?.0)) {
            Some(at) => at,
            None if root.bits == 0 && domains.holes[index].contains(value) => ROOT,
            None => {
                let side = if value < now.min() { MIN } else { MAX };
                self.locate_bound(index, side, fact.as_bound(side).value)
            }
        }
    }
}

impl Context {
    /// Whether changes are logged, so that propagators may be asked for reasons.
    #[inline]
    pub(crate) fn is_learning(&self) -> bool {
        !self.log.changes.is_empty()
    }

    /// Whether changes may be missing from the log, so that nothing can be explained.
    pub(crate) fn is_log_full(&self) -> bool {
        self.log.changes.len() >= self.log.limit
    }

    /// Keeps a number with the changes and the failure that follow, for [`Reason::note`](super::Reason).
    #[inline]
    pub(crate) fn note(&mut self, note: usize) {
        self.note = note as u32;
    }

    /// Starts the log, at the root.
    pub(super) fn start_log(&mut self) {
        self.log.changes.push(Change::default());
        self.log.limit = MAX_CHANGES + 8 * self.slots.len();
        for slot in &mut self.domains.slots {
            slot.is_tracked = true;
            self.log.vars.push(History {
                root: slot.domain,
                last: [ROOT; 4],
                cursors: Default::default(),
            });
        }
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
        let (at, level) = (self.log.changes.len() as u32, self.depth() as u32);
        if level == 0 || at as usize >= self.log.limit {
            return ROOT;
        }
        let previous = std::mem::replace(&mut self.log.vars[fact.index()].last[fact.form()], at);
        self.log.changes.push(Change { fact, previous, other, cause, note: self.note, level });
        if fact.form() == HOLE && self.log.vars[fact.index()].root.bits == 0 {
            self.log.wide_holes.insert(fact, at);
        }
        at
    }

    /// The atom of a fact that the root leaves open. Below the root the fact must hold.
    pub(super) fn intern(&mut self, fact: Fact) -> Atom {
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
