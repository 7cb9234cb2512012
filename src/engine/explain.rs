//! The reason for each kind of change, and for a failure, as premises.

use std::ops::RangeInclusive;

use super::fact::{FIXED, Fact};
use super::fixpoint::Engine;
use super::log::{CLAUSES, Change, DECISION, DIFFERENCES, DOMAIN, LEMMA, Premise, ROOT};
use super::reason::Reason;
use super::var::{IntVar, Literal};

impl Engine {
    /// Appends earlier facts that imply a premise, which may be weaker than the change that made it.
    #[inline]
    pub(super) fn explain(&self, premise: Premise, out: &mut Vec<Premise>) {
        let change = &self.context.log.changes[premise.change as usize];
        let start = out.len();
        match change.cause {
            DECISION => {}
            CLAUSES => self.add_clause(change.note, out),
            LEMMA => self.lemmas.explain(change.note, out),
            DOMAIN => self.add_history(premise, change, out),
            cause => self.ask(cause, premise.change, Some(!premise.fact), change.note, out),
        }
        if self.context.log.has_gaps {
            self.open_gaps(start, out);
        }
        #[cfg(test)]
        self.check_planted(&out[start..], Some(premise.fact));
    }

    /// Appends facts that cannot hold together, after a failure below the root.
    pub(super) fn explain_failure(&self, out: &mut Vec<Premise>) {
        let (start, now, note) =
            (out.len(), self.context.log.changes.len() as u32, self.context.note);
        match self.culprit {
            Some(CLAUSES) => self.add_clause(note, out),
            Some(LEMMA) => self.lemmas.explain(note, out),
            Some(cause) => self.ask(cause, now, None, note, out),
            None => unreachable!("a decision is open, and a bound is set at the root"),
        }
        if self.context.log.has_gaps {
            self.open_gaps(start, out);
        }
        #[cfg(test)]
        self.check_planted(&out[start..], None);
    }

    #[inline]
    fn add_clause(&self, clause: u32, out: &mut Vec<Premise>) {
        let atoms = &self.context.atoms;
        for atom in self.clauses.atoms(clause).map(|atom| !atom) {
            if atoms.truth(atom) == Some(true) && atoms.change(atom) != ROOT {
                out.push(Premise { fact: atoms.fact(atom), change: atoms.change(atom), atom });
            }
        }
    }

    fn add_history(&self, premise: Premise, change: &Change, out: &mut Vec<Premise>) {
        let (fact, log) = (premise.fact, &self.context.log);
        let mut reason = Reason::new(&self.context, premise.change, None, 0, out);
        let fixed = log.vars[fact.index()].last[FIXED];
        if fact.form() == FIXED {
            reason.add_both_bounds(fact);
        } else if fixed != ROOT && fixed < premise.change {
            let fact = log.changes[fixed as usize].fact;
            out.push(Premise { fact, change: fixed, ..Premise::default() });
        } else {
            let Literal { var, value, .. } = fact.as_bound(change.fact.form()).into();
            reason.add(var.ge(change.other));
            reason.add_holes(var, change.other, value - 1);
        }
    }

    fn ask(
        &self,
        cause: u32,
        time: u32,
        supposed: Option<Fact>,
        note: u32,
        out: &mut Vec<Premise>,
    ) {
        let start = out.len();
        let mut reason = Reason::new(&self.context, time, supposed, note, out);
        if cause == DIFFERENCES {
            return self.differences.explain(supposed.is_none(), &mut reason);
        }
        self.entries[cause as usize].propagator.explain(&mut reason);
        if reason.is_lacking {
            out.truncate(start);
            self.add_scope(cause, time, out);
        }
    }

    /// Appends the domains, at a time, of all that a propagator's constraint names and it watches.
    fn add_scope(&self, propagator: u32, time: u32, out: &mut Vec<Premise>) {
        let entry = &self.entries[propagator as usize];
        let mut reason = Reason::new(&self.context, time, None, 0, out);
        let named = &self.named[entry.named.start as usize..entry.named.end as usize];
        for &index in named.iter().chain(self.scope(propagator)) {
            reason.add_domain(IntVar::new(0, index as usize));
        }
    }

    /// Replaces each premise from `start` on that is a gap by the domains that caused it.
    #[cold]
    pub(super) fn open_gaps(&self, mut start: usize, out: &mut Vec<Premise>) {
        let (mut opened, changes) = (Vec::<RangeInclusive<u32>>::new(), &self.context.log.changes);
        while let Some(&Premise { change: time, .. }) = out.get(start) {
            let change = &changes[time as usize];
            if !change.is_gap() {
                start += 1;
                continue;
            }
            out.swap_remove(start);
            if !opened.iter().rev().any(|times| times.contains(&time)) {
                // All that a propagator did in one go follows from the domains before it.
                let is_own = |at: &u32| changes[*at as usize].cause == change.cause;
                let first = (1..time).rev().take_while(is_own).last().unwrap_or(time);
                let last = (time..changes.len() as u32).take_while(is_own).last().unwrap_or(time);
                opened.push(first..=last);
                self.add_scope(change.cause, first, out);
            }
        }
    }
}
