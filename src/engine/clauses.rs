//! Disjunctions of literals, propagated by two watched literals.
//!
//! The model's clauses and the nogoods of restarts share this store. Clauses are added at the root.

use smallvec::SmallVec;

use super::context::Context;
use super::domains::Domains;
use super::propagator::Fail;
use super::queue::{CLAUSES, Subscriber};
use super::trail::Reversible;
use super::var::{IntVar, Literal, Op};

/// A literal without a view, filed under the one event that can make it false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(4))]
struct Atom {
    /// Four times the variable's index, plus its form: `x ≤ value`, `-x ≤ value`, [`EQ`] or [`NE`].
    list: u32,
    value: i64,
}

const EQ: u32 = 2;
const NE: u32 = 3;

/// For each form of atom, the subscriber list (min, domain, max, fixed) of its event.
pub(super) const EVENT_OF_FORM: [u32; 4] = [0, 2, 1, 3];

impl Atom {
    /// The literal must be open. An equality at a bound becomes an inequality, which wakes less.
    fn new(literal: Literal, domains: &Domains) -> Self {
        let Literal { var, op, value } = literal;
        let (var, op, value) = match op {
            Op::Ge => (-var, Op::Le, -value),
            Op::Eq if value == domains.min(var) => (var, Op::Le, value),
            Op::Eq if value == domains.max(var) => (-var, Op::Le, -value),
            Op::Ne if value == domains.min(var) => (-var, Op::Le, -value - 1),
            Op::Ne if value == domains.max(var) => (var, Op::Le, value - 1),
            _ => (var, op, value),
        };
        let (form, value) = match op {
            Op::Eq => (EQ, var.unapply(value)),
            Op::Ne => (NE, var.unapply(value)),
            _ => (var.sign() as u32, value - var.offset),
        };
        Self { list: 4 * var.index() as u32 + form, value }
    }

    #[inline]
    fn var(self) -> IntVar {
        IntVar::new(0, self.list as usize / 4)
    }

    #[inline]
    fn is_false(self, domains: &Domains) -> bool {
        match self.list & 3 {
            EQ => !domains.contains(self.var(), self.value),
            NE => domains.value(self.var()) == Some(self.value),
            side => domains.of(self.var()).bounds[side as usize & 1] > self.value,
        }
    }

    #[inline]
    fn is_true(self, domains: &Domains) -> bool {
        match self.list & 3 {
            EQ => domains.value(self.var()) == Some(self.value),
            NE => !domains.contains(self.var(), self.value),
            side => -domains.of(self.var()).bounds[!side as usize & 1] <= self.value,
        }
    }

    fn enforce(self, context: &mut Context) -> Result<(), Fail> {
        match self.list & 3 {
            EQ => context.fix(self.var(), self.value),
            NE => context.remove(self.var(), self.value),
            0 => context.set_max(self.var(), self.value),
            _ => context.set_max(-self.var(), self.value),
        }
    }
}

/// A clause's entry in the list of a literal that it watches.
#[derive(Clone, Copy, Debug)]
struct Watch {
    /// The watched atom's value; the list gives the rest of it.
    value: i64,
    /// Another atom of the clause. While it is true, the clause need not be read.
    blocker: Atom,
    /// The clause's place in `atoms`. A binary clause is wholly in its watches, and has length 0.
    start: u32,
    len: u32,
    /// Where, among the unwatched atoms, the next search for an open one starts. Searching in a
    /// circle keeps a long clause from taking quadratic time.
    resume: u32,
}

#[derive(Debug, Default)]
struct List {
    watches: Vec<Watch>,
    /// How many watches, at the front, are on false atoms and have been dealt with. A variable with
    /// many values has many events, and would otherwise visit those again at each.
    spent: Option<Reversible>,
}

#[derive(Debug, Default)]
pub(super) struct Clauses {
    /// The longer clauses end to end, each with its two watched atoms first.
    atoms: Vec<Atom>,
    lists: Vec<List>,
    /// The variables of the clause that failed last.
    pub conflict: Vec<u32>,
}

impl Clauses {
    pub fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    /// The number of atoms in clauses of three or more.
    pub fn stored(&self) -> usize {
        self.atoms.len()
    }

    /// Adds a clause, and passes `subscribe` each list that it may come to be in.
    pub fn add(
        &mut self,
        literals: impl IntoIterator<Item = Literal>,
        context: &mut Context,
        subscribe: impl FnMut(u32),
    ) -> Result<(), Fail> {
        let mut atoms = SmallVec::<[Atom; 8]>::new();
        for literal in literals {
            match context.truth(literal) {
                Some(true) => return Ok(()),
                Some(false) => {}
                None => atoms.push(Atom::new(literal, context)),
            }
        }
        atoms.sort_unstable();
        atoms.dedup();
        let (first, second) = match atoms[..] {
            [] => return Err(Fail),
            [only] => return only.enforce(context),
            [first, second, ..] => (first, second),
        };
        let (start, mut len) = (self.atoms.len() as u32, 0);
        if atoms.len() > 2 {
            self.atoms.extend_from_slice(&atoms);
            len = atoms.len() as u32;
        }
        self.lists.resize_with(4 * context.slots.len(), List::default);
        for (atom, blocker) in [(first, second), (second, first)] {
            let list = &mut self.lists[atom.list as usize].watches;
            // Most lists stay this short, and a vector's first growth would be to four.
            list.reserve_exact(usize::from(list.is_empty()));
            list.push(Watch { value: atom.value, blocker, start, len, resume: 0 });
        }
        atoms.iter().map(|atom| atom.list).for_each(subscribe);
        Ok(())
    }

    /// Has every watch visited, since values removed during set-up wake nobody.
    pub fn wake_all(&self, context: &mut Context) {
        for (tag, _) in (0..).zip(&self.lists).filter(|(_, list)| !list.watches.is_empty()) {
            context.queue.add_notice(Subscriber { propagator: CLAUSES, tag });
        }
    }

    /// Visits the clauses that watch an atom of `list`, after its event. Returns how many there were.
    pub fn notify(&mut self, list: u32, context: &mut Context) -> Result<u32, Fail> {
        let Some(own) = self.lists.get_mut(list as usize).filter(|own| !own.watches.is_empty())
        else {
            return Ok(0);
        };
        let first = own.spent.map_or(0, |spent| context.get(spent) as usize);
        let (mut at, mut spent) = (first, first);
        loop {
            let watches = &mut self.lists[list as usize].watches;
            let Some(skipped) = first_false(list, &watches[at..], context) else {
                break;
            };
            at += skipped;
            if watches[at].blocker.is_true(context) || !self.visit(list, at, context)? {
                self.lists[list as usize].watches.swap(at, spent);
                (at, spent) = (at + 1, spent + 1);
            }
        }
        let own = &mut self.lists[list as usize];
        if spent > first && context.slots[list as usize / 4].domain.size > 1 {
            let cell = *own.spent.get_or_insert_with(|| context.add_cell(0));
            context.set(cell, spent as i64);
        }
        Ok((own.watches.len() - first) as u32)
    }

    /// Finds another atom to watch in place of a false one, or else enforces the clause's last.
    /// Returns whether the watch has left the list.
    #[inline]
    fn visit(&mut self, list: u32, at: usize, context: &mut Context) -> Result<bool, Fail> {
        let watches = &mut self.lists[list as usize].watches;
        let watch = watches[at];
        let watched = Atom { list, value: watch.value };
        let clause = &mut self.atoms[watch.start as usize..][..watch.len as usize];
        let mut other = watch.blocker;
        if let [first, second, rest @ ..] = clause {
            if *first == watched {
                std::mem::swap(first, second);
            }
            other = *first;
            if other.is_true(context) {
                watches[at].blocker = other;
                return Ok(false);
            }
            let resume = watch.resume as usize;
            let mut circle = (resume..rest.len()).chain(0..resume);
            if let Some(open) = circle.find(|&at| !rest[at].is_false(context)) {
                std::mem::swap(second, &mut rest[open]);
                watches.swap_remove(at);
                let moved =
                    Watch { value: second.value, blocker: other, resume: open as u32 + 1, ..watch };
                self.lists[second.list as usize].watches.push(moved);
                return Ok(true);
            }
        }
        other.enforce(context).map(|()| false).inspect_err(|_| {
            let pair = [watched, other];
            let atoms = if clause.is_empty() { &pair[..] } else { clause };
            self.conflict.clear();
            self.conflict.extend(atoms.iter().map(|atom| atom.list / 4));
        })
    }
}

/// The place of the first watch whose atom is false. The variable is read once for all of them.
#[inline]
fn first_false(list: u32, watches: &[Watch], domains: &Domains) -> Option<usize> {
    let mut values = watches.iter().map(|watch| watch.value);
    let domain = &domains.slots[list as usize / 4].domain;
    match list & 3 {
        EQ if domain.bits != 0 => values.position(|value| {
            let at = (value - domain.min()) as u64;
            at >= 64 || domain.bits >> at & 1 == 0
        }),
        EQ | NE => values.position(|value| Atom { list, value }.is_false(domains)),
        side => values.position(|value| domain.bounds[side as usize & 1] > value),
    }
}
