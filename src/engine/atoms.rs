//! The facts that clauses use, interned, each with a truth value that follows the domains.
//!
//! An atom exists only once a clause or a conflict has named it, so a wide domain costs nothing.

use std::ops::Not;

use super::domains::Slot;
use super::fact::{Fact, HOLE, MIN};

/// A variable with more values than this loses the atoms that no clause uses any more.
pub(super) const DENSE_SPAN: i64 = 256;

/// Twice the number of a fact of the form `x ≥ v` or `x ≠ v`, plus one for its opposite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Atom(pub(super) u32);

impl Atom {
    /// Holds at the root. It also stands for no atom.
    pub(super) const TRUE: Self = Self(0);

    pub fn new(number: usize) -> Self {
        Self(2 * number as u32)
    }

    /// What it shares with its opposite.
    #[inline]
    pub fn number(self) -> usize {
        self.0 as usize / 2
    }
}

impl Not for Atom {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    fact: Fact,
    /// The change in the log that decided it, while it is decided.
    change: u32,
}

/// A variable's bounds and its holes, each by increasing value.
type Table = [Vec<(i64, Atom)>; 2];

#[derive(Debug)]
pub(super) struct Atoms {
    records: Vec<Record>,
    /// By atom.
    truths: Vec<Option<bool>>,
    /// By number: whether the atom was last false.
    was_false: Vec<bool>,
    /// A slot's `atoms` is its place here, or for a Boolean the atom itself. 0 is none.
    tables: Vec<Table>,
    /// The atoms that became true, and how many of them the clauses have heard of.
    trail: Vec<Atom>,
    head: usize,
    /// By level, the atoms that were made after they were decided there.
    late: Vec<Vec<Atom>>,
    free: Vec<Atom>,
}

impl Default for Atoms {
    fn default() -> Self {
        Self {
            records: vec![Record::default()],
            truths: vec![Some(true), Some(false)],
            was_false: vec![false],
            tables: vec![Table::default()],
            trail: Vec::new(),
            head: 0,
            late: Vec::new(),
            free: Vec::new(),
        }
    }
}

impl Atoms {
    /// How many numbers are in use, or have been.
    pub fn len(&self) -> usize {
        self.records.len()
    }

    #[inline]
    pub fn truth(&self, atom: Atom) -> Option<bool> {
        self.truths[atom.0 as usize]
    }

    #[inline]
    pub fn fact(&self, atom: Atom) -> Fact {
        let fact = self.records[atom.number()].fact;
        if atom.0 & 1 == 0 { fact } else { !fact }
    }

    #[inline]
    pub fn change(&self, atom: Atom) -> u32 {
        self.records[atom.number()].change
    }

    /// The atom or its opposite, whichever held last.
    pub fn phase(&self, atom: Atom) -> Atom {
        Atom(atom.0 & !1 | u32::from(self.was_false[atom.number()]))
    }

    /// The atom of a canonical fact, if it has one.
    #[inline]
    pub fn find(&self, fact: Fact, slot: &Slot) -> Option<Atom> {
        let sign = fact.form() as u32 & 1;
        if slot.is_boolean {
            return (slot.atoms != 0).then_some(Atom(slot.atoms | sign));
        }
        let value = if sign == 0 { fact } else { !fact }.value;
        let list = &self.tables[slot.atoms as usize][fact.form() / 2];
        list.get(seek(list, value)).filter(|it| it.0 == value).map(|it| Atom(it.1.0 | sign))
    }

    /// Makes the atom of a canonical fact that has none. It starts undecided.
    pub fn insert(&mut self, fact: Fact, slot: &mut Slot) -> Atom {
        let sign = fact.form() as u32 & 1;
        let fact = if sign == 0 { fact } else { !fact };
        let atom = self.free.pop().unwrap_or_else(|| {
            self.records.push(Record::default());
            self.truths.extend([None; 2]);
            self.was_false.push(fact.form() == MIN);
            Atom::new(self.records.len() - 1)
        });
        self.records[atom.number()].fact = fact;
        self.truths[atom.0 as usize..][..2].fill(None);
        slot.is_tracked = true;
        if slot.is_boolean {
            slot.atoms = atom.0;
        } else {
            if slot.atoms == 0 {
                slot.atoms = self.tables.len() as u32;
                self.tables.push(Table::default());
            }
            let list = &mut self.tables[slot.atoms as usize][fact.form() / 2];
            list.insert(seek(list, fact.value), (fact.value, atom));
        }
        Atom(atom.0 | sign)
    }

    /// Makes a new atom true, as of an earlier change.
    pub fn backdate(&mut self, atom: Atom, change: u32, level: usize) {
        self.set(atom, change);
        if self.late.len() <= level {
            self.late.resize_with(level + 1, Vec::new);
        }
        self.late[level].push(atom);
    }

    #[inline]
    fn set(&mut self, atom: Atom, change: u32) {
        (self.truths[atom.0 as usize], self.truths[(!atom).0 as usize]) = (Some(true), Some(false));
        self.records[atom.number()].change = change;
    }

    /// Makes an undecided atom true.
    #[inline]
    pub fn assign(&mut self, atom: Atom, change: u32) {
        self.set(atom, change);
        self.trail.push(atom);
    }

    pub fn has_holes(&self, table: u32) -> bool {
        !self.tables[table as usize][HOLE / 2].is_empty()
    }

    /// Decides the undecided atoms of a form whose values lie from `first` to `last`.
    #[inline]
    pub fn assign_range(&mut self, table: u32, form: usize, first: i64, last: i64, change: u32) {
        let list = &self.tables[table as usize][form / 2];
        for &(_, atom) in list[seek(list, first)..].iter().take_while(|it| it.0 <= last) {
            let atom = Atom(atom.0 | form as u32 & 1);
            if self.truths[atom.0 as usize].is_none() {
                self.truths[atom.0 as usize] = Some(true);
                self.truths[(!atom).0 as usize] = Some(false);
                self.records[atom.number()].change = change;
                self.trail.push(atom);
            }
        }
    }

    /// The next true atom that the clauses have not heard of.
    #[inline]
    pub fn next_pending(&mut self) -> Option<Atom> {
        let atom = *self.trail.get(self.head)?;
        self.head += 1;
        Some(atom)
    }

    #[inline]
    pub fn has_pending(&self) -> bool {
        self.head < self.trail.len()
    }

    /// The mark to pass to [`Self::backtrack`]. What the root decided is never undone.
    #[inline]
    pub fn mark(&mut self, is_root: bool) -> usize {
        if is_root {
            self.trail.drain(..std::mem::take(&mut self.head));
        }
        self.trail.len()
    }

    #[inline]
    pub fn backtrack(&mut self, mark: usize, depth: usize, from: usize) {
        if mark < self.trail.len() || depth + 1 < self.late.len() {
            self.undo(mark, depth, from);
        }
    }

    #[inline(never)]
    fn undo(&mut self, mark: usize, depth: usize, from: usize) {
        let late = self.late.iter_mut().take(from + 1).skip(depth + 1);
        for atom in self.trail.drain(mark..).chain(late.flat_map(|late| late.drain(..))) {
            self.truths[atom.0 as usize & !1..][..2].fill(None);
            self.was_false[atom.number()] = atom.0 & 1 == 1;
        }
        self.head = self.head.min(mark);
    }

    /// Frees the atoms that `is_used` rejects, among those of wide variables that no level decides.
    pub fn collect(&mut self, is_used: impl Fn(Atom) -> bool) {
        let mut is_held = vec![false; self.len()];
        self.late.iter_mut().take(1).for_each(Vec::clear);
        self.trail
            .iter()
            .chain(self.late.iter().flatten())
            .for_each(|it| is_held[it.number()] = true);
        for list in self.tables.iter_mut().flatten() {
            if list.first().zip(list.last()).is_some_and(|(a, b)| b.0 - a.0 > DENSE_SPAN) {
                for (_, atom) in list.extract_if(.., |it| !is_held[it.1.number()] && !is_used(it.1))
                {
                    // While it is free it reads as decided, so nothing branches on it.
                    self.truths[atom.0 as usize..][..2].fill(Some(false));
                    self.free.push(atom);
                }
            }
        }
    }
}

/// The first place with at least this value. Most lists have no gaps, and need no search.
#[inline]
fn seek(list: &[(i64, Atom)], value: i64) -> usize {
    let guess = list.first().map_or(0, |first| (value - first.0).max(0) as usize);
    match list.get(guess) {
        Some(found) if found.0 != value && guess > 0 => list.partition_point(|it| it.0 < value),
        None if guess > 0 => list.partition_point(|it| it.0 < value),
        _ => guess,
    }
}
