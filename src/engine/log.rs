//! The event log: each change to a domain as one fact, with its cause. It is written only while
//! learning, and never at the root.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::atoms::Atom;
use super::domains::{Domain, Domains};
use super::fact::{FIXED, Fact, HOLE, MAX, MIN};

/// A cause is a propagator's number, or one of these.
pub(super) const CLAUSES: u32 = u32::MAX;
pub(super) const DIFFERENCES: u32 = u32::MAX - 1;
pub(super) const DECISION: u32 = u32::MAX - 2;
pub(super) const LEMMA: u32 = u32::MAX - 3;
/// The variable's own earlier changes: a bound skips holes, two bounds meet, or a value sets both.
pub(super) const DOMAIN: u32 = u32::MAX - 4;

/// The place of a fact that holds at the root, and of one that does not hold.
pub(super) const ROOT: u32 = 0;
pub(super) const NEVER: u32 = u32::MAX;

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
    /// Starts it, at the root.
    pub fn start(&mut self, domains: &Domains, max_changes: usize) {
        self.changes.push(Change::default());
        self.limit = max_changes + 8 * domains.slots.len();
        let history = |root| History { root, last: [ROOT; 4], cursors: Default::default() };
        self.vars.extend(domains.slots.iter().map(|slot| history(slot.domain)));
    }

    /// Whether changes may be missing. One that was never started is full.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.changes.len() >= self.limit
    }

    /// Appends a change, linked to the last of its form, and returns its place.
    #[inline(always)]
    pub fn push(&mut self, change: Change) -> u32 {
        let (at, fact) = (self.changes.len() as u32, change.fact);
        let previous = std::mem::replace(&mut self.vars[fact.index()].last[fact.form()], at);
        self.changes.push(Change { previous, ..change });
        if fact.form() == HOLE && self.vars[fact.index()].root.bits == 0 {
            self.wide_holes.insert(fact, at);
        }
        at
    }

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
