//! Disjunctions of atoms, propagated by two watched literals.
//!
//! The model's clauses and the search's nogoods share one store. Nogoods lie in tiers by their
//! literal block distance (LBD), the number of levels that they span, and the least useful are deleted.

use smallvec::SmallVec;

use super::atoms::Atom;
use super::context::Context;
use super::domains::Fail;
use super::fact::Fact;
use super::log::CLAUSES;

/// A clause is a header of these four words, and then its atoms, with the watched two first.
const LEN: usize = 0;
/// Where the next search for an open atom starts. Going in a circle keeps long clauses linear.
const RESUME: usize = 1;
const LBD: usize = 2;
/// The number of reductions before it last took part in a conflict.
const USED: usize = 3;
const HEADER: usize = 4;

/// Marks the place of a clause of two, which need not be read to be propagated.
const BINARY: u32 = 1 << 31;

/// Past this many words of nogoods, no tier is safe. It bounds the memory of a search.
const MAX_WORDS: usize = 1 << 24;

/// In place of the levels that it spans, this marks a clause that no reduction may delete.
const FOR_GOOD: u32 = 0;

#[derive(Clone, Copy, Debug)]
struct Watch {
    /// Another atom of the clause. While it is true, the clause need not be read.
    blocker: Atom,
    clause: u32,
}

#[derive(Debug, Default)]
pub(super) struct Clauses {
    words: Vec<u32>,
    /// For each atom, the clauses to visit when it turns false.
    watches: Vec<Vec<Watch>>,
    /// Where the nogoods start, and how many atoms there were before them.
    first_nogood: usize,
    stated_atoms: usize,
    reductions: u32,
    /// The nogoods learnt since the last reduction, and how many may be.
    fresh: usize,
    interval: usize,
}

impl Clauses {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Says that all clauses from now on are nogoods.
    pub fn seal(&mut self, context: &Context) {
        (self.first_nogood, self.stated_atoms) = (self.words.len(), context.atoms.len());
        self.interval = context.tuning.engine.first_reduction;
    }

    #[inline]
    pub fn atoms(&self, clause: u32) -> impl Iterator<Item = Atom> + '_ {
        let at = clause as usize;
        self.words[at + HEADER..][..self.words[at + LEN] as usize].iter().map(|&word| Atom(word))
    }

    /// At the root, the facts of a clause that are open. `None` if it holds, or has been made to.
    pub fn simplify(
        facts: impl IntoIterator<Item = Fact>,
        context: &mut Context,
    ) -> Result<Option<SmallVec<[Fact; 8]>>, Fail> {
        let mut open = SmallVec::<[Fact; 8]>::new();
        for fact in facts {
            match context.truth(fact.into()) {
                Some(true) => return Ok(None),
                Some(false) => {}
                None => open.push(fact.canonical(&context.slots[fact.index()].domain)),
            }
        }
        open.sort_unstable();
        open.dedup();
        match open[..] {
            [] => Err(Fail),
            [only] => context.enforce(only.into()).map(|()| None),
            _ => Ok(Some(open)),
        }
    }

    /// Adds a clause at the root.
    pub fn add(
        &mut self,
        facts: impl IntoIterator<Item = Fact>,
        context: &mut Context,
    ) -> Result<(), Fail> {
        if let Some(open) = Self::simplify(facts, context)? {
            let atoms: SmallVec<[Atom; 8]> = open.iter().map(|&it| context.intern(it)).collect();
            self.push(&atoms, atoms.len(), context);
        }
        Ok(())
    }

    /// Like [`Self::add`], for a clause that does not follow from the others, and so is never deleted.
    pub fn add_for_good(
        &mut self,
        facts: impl IntoIterator<Item = Fact>,
        context: &mut Context,
    ) -> Result<(), Fail> {
        let clause = self.words.len();
        self.add(facts, context)?;
        if let Some(lbd) = self.words.get_mut(clause + LBD) {
            *lbd = FOR_GOOD;
        }
        Ok(())
    }

    /// Adds a nogood whose first atom is open, and whose second is the last to have turned false.
    /// It makes the first true.
    pub fn learn(&mut self, atoms: &[Atom], lbd: usize, context: &mut Context) -> Result<(), Fail> {
        self.fresh += 1;
        let clause = self.push(atoms, lbd, context);
        imply(atoms[0], clause, context)
    }

    fn push(&mut self, atoms: &[Atom], lbd: usize, context: &Context) -> u32 {
        let clause = self.words.len() as u32;
        self.words.extend([atoms.len() as u32, 2, lbd as u32, self.reductions]);
        self.words.extend(atoms.iter().map(|atom| atom.0));
        self.watches.resize_with(2 * context.atoms.len(), Vec::new);
        self.attach(clause);
        clause
    }

    fn attach(&mut self, clause: u32) {
        let words = &self.words[clause as usize..];
        let clause = if words[LEN] == 2 { clause | BINARY } else { clause };
        if words[LEN] > 1 {
            for own in 0..2 {
                let list = &mut self.watches[words[HEADER + own] as usize];
                // Most lists stay this short, and a vector's first growth would be to four.
                list.reserve_exact(usize::from(list.capacity() == 0));
                list.push(Watch { blocker: Atom(words[HEADER + 1 - own]), clause });
            }
        }
    }

    /// Records that a clause took part in a conflict.
    #[inline]
    pub fn touch(&mut self, clause: u32) {
        self.words[clause as usize + USED] = self.reductions;
    }

    /// Visits the clauses of every atom that has turned false, and returns the cost of that.
    /// After a failure, the context's note is the clause at fault.
    pub fn propagate(&mut self, context: &mut Context) -> Result<u32, Fail> {
        let mut cost = 0_usize;
        while let Some(atom) = context.atoms.next_pending() {
            let lost = !atom;
            let Some(list) = self.watches.get_mut(lost.0 as usize).filter(|it| !it.is_empty())
            else {
                continue;
            };
            let mut list = std::mem::take(list);
            cost += 16 + 10 * list.len();
            let visited = self.visit(lost, &mut list, context);
            self.watches[lost.0 as usize] = list;
            visited?;
        }
        Ok(cost.try_into().unwrap_or(u32::MAX))
    }

    #[inline]
    fn visit(
        &mut self,
        lost: Atom,
        list: &mut Vec<Watch>,
        context: &mut Context,
    ) -> Result<(), Fail> {
        let (mut kept, mut next, mut result) = (0, 0, Ok(()));
        while let Some(&(mut watch)) = list.get(next) {
            next += 1;
            let mut truth = context.atoms.truth(watch.blocker);
            if truth != Some(true) && watch.clause & BINARY == 0 {
                let (header, rest) = self.words[watch.clause as usize..].split_at_mut(HEADER);
                let atoms = &mut rest[..header[LEN] as usize];
                watch.blocker = Atom(atoms[0] ^ atoms[1] ^ lost.0);
                truth = context.atoms.truth(watch.blocker);
                if truth != Some(true) {
                    let is_open = |&word: &u32| context.atoms.truth(Atom(word)) != Some(false);
                    let resume = header[RESUME] as usize;
                    let open = (atoms[resume..].iter().position(is_open).map(|at| resume + at))
                        .or_else(|| atoms[2..resume].iter().position(is_open).map(|at| 2 + at));
                    if let Some(open) = open {
                        header[RESUME] = open as u32;
                        (atoms[0], atoms[1], atoms[open]) = (watch.blocker.0, atoms[open], lost.0);
                        self.watches[atoms[1] as usize].push(watch);
                        continue;
                    }
                }
            }
            list[kept] = watch;
            kept += 1;
            if truth != Some(true) && imply(watch.blocker, watch.clause & !BINARY, context).is_err()
            {
                result = Err(Fail);
                break;
            }
        }
        list.drain(kept..next);
        result
    }

    /// Deletes the less useful half of the nogoods, and the atoms that only they used, if it is time.
    pub fn reduce(&mut self, context: &mut Context) {
        let is_full = self.words.len() - self.first_nogood > MAX_WORDS;
        if self.fresh < self.interval && !is_full {
            return;
        }
        let word = |clause: u32, field| self.words[clause as usize + field];
        let nogoods = self.nogoods();
        let is_reason = |cause, note| cause == CLAUSES && note as usize >= self.first_nogood;
        let reasons = context.log.changes.iter().filter(|it| is_reason(it.cause, it.note));
        let mut reasons: Vec<u32> = reasons.map(|change| change.note).collect();
        reasons.sort_unstable();
        let is_safe = |clause| match word(clause, LBD) {
            _ if reasons.binary_search(&clause).is_ok() => true,
            FOR_GOOD => true,
            _ if is_full || word(clause, LEN) == 1 => false,
            lbd if lbd <= context.tuning.engine.core_lbd => true,
            lbd => {
                lbd <= context.tuning.engine.middle_lbd
                    && word(clause, USED) + context.tuning.engine.middle_age > self.reductions
            }
        };
        let (mut kept, mut rest): (Vec<u32>, Vec<u32>) =
            nogoods.iter().partition(|&&it| is_safe(it));
        rest.sort_by_key(|&it| (self.reductions - word(it, USED), word(it, LBD), word(it, LEN)));
        // Counted in words, so that a full store always halves.
        let mut room = rest.iter().map(|&it| HEADER + word(it, LEN) as usize).sum::<usize>() / 2;
        kept.extend(rest.into_iter().take_while(|&it| {
            room = room.saturating_sub(HEADER + word(it, LEN) as usize);
            room > 0
        }));
        kept.sort_unstable();
        self.compact(&nogoods, &kept, context);
        (self.fresh, self.reductions) = (0, self.reductions + 1);
        self.interval =
            context.tuning.engine.last_reduction.min(self.interval + self.interval / 16);
    }

    /// At the root, deletes every nogood.
    pub fn forget(&mut self, context: &mut Context) {
        if self.words.len() > self.first_nogood {
            self.compact(&self.nogoods(), &[], context);
            self.fresh = 0;
        }
    }

    fn nogoods(&self) -> Vec<u32> {
        let is_clause = |at: &usize| *at < self.words.len();
        let after =
            |&at: &usize| Some(at + HEADER + self.words[at + LEN] as usize).filter(is_clause);
        let first = Some(self.first_nogood).filter(is_clause);
        std::iter::successors(first, after).map(|at| at as u32).collect()
    }

    /// Moves the nogoods that are `kept` together, and watches them afresh.
    fn compact(&mut self, nogoods: &[u32], kept: &[u32], context: &mut Context) {
        let mut watched: Vec<Atom> =
            nogoods.iter().flat_map(|&it| self.atoms(it).take(2)).collect();
        watched.sort_unstable();
        watched.dedup();
        for atom in watched {
            let list = &mut self.watches[atom.0 as usize];
            list.retain(|watch| ((watch.clause & !BINARY) as usize) < self.first_nogood);
            list.shrink_to(2 * list.len() + 64);
        }
        let (mut end, mut places) = (self.first_nogood, Vec::with_capacity(kept.len()));
        let mut is_used = vec![false; context.atoms.len()];
        for &clause in kept {
            self.atoms(clause).for_each(|atom| is_used[atom.number()] = true);
            let words = HEADER + self.words[clause as usize + LEN] as usize;
            self.words.copy_within(clause as usize..clause as usize + words, end);
            self.attach(end as u32);
            places.push(end as u32);
            end += words;
        }
        self.words.truncate(end);
        for change in context.log.changes.iter_mut().filter(|change| change.cause == CLAUSES) {
            change.note = kept.binary_search(&change.note).map_or(change.note, |at| places[at]);
        }
        context.atoms.collect(|atom| atom.number() < self.stated_atoms || is_used[atom.number()]);
    }
}

/// Makes true the last atom of a clause that can be.
#[inline]
fn imply(atom: Atom, clause: u32, context: &mut Context) -> Result<(), Fail> {
    (context.cause, context.note) = (CLAUSES, clause);
    context.enforce(context.atoms.fact(atom).into())
}
