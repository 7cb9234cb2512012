//! Level 2: each rule by itself, at full strength, in turn until none removes a value.
//! Level 3: a value is supposed, and removed if level 2 then finds a contradiction.

use std::collections::VecDeque;

use super::book::Book;
use super::marks::{Cited, Marks, Premises};
use super::unit::{MAX_SEARCHED, MAX_TRIED};
use super::{Blanks, Found, Pattern};
use crate::budget::Budget;
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::model::Solution;

pub(super) struct Rules {
    marks: Marks,
    /// The marks before this one have woken their units.
    seen: usize,
    /// The units that are due: the small ones, which go first, and the large ones.
    queues: [VecDeque<u32>; 2],
    is_due: Vec<bool>,
    /// The indices of the variables that the marks have fixed, in order.
    fixed: VecDeque<usize>,
    /// What level 3 has found so far. Level 2 must do without it.
    refuted: Vec<(Literal, Cited)>,
}

/// What each function here works with.
pub(super) struct Desk<'a> {
    pub book: &'a mut Book,
    pub blanks: &'a Blanks,
    /// Its values cannot be refuted.
    pub solution: &'a Solution,
    pub budget: &'a mut Budget,
}

impl Rules {
    pub fn new(book: &Book) -> Result<Self, Error> {
        let mut rules = Self {
            marks: Marks::new(book)?,
            seen: 0,
            queues: Default::default(),
            is_due: vec![false; book.units.len()],
            fixed: VecDeque::new(),
            refuted: Vec::new(),
        };
        book.strongest.iter().for_each(|&unit| rules.schedule(unit, book));
        Ok(rules)
    }

    /// Adds a clue or a step.
    pub fn give(&mut self, literal: Literal, position: Option<usize>) {
        self.marks.give(literal, position);
    }

    fn schedule(&mut self, unit: u32, book: &Book) {
        if !std::mem::replace(&mut self.is_due[unit as usize], true) {
            let is_large = book.units[unit as usize].scope.len() > MAX_SEARCHED;
            self.queues[usize::from(is_large)].push_back(unit);
        }
    }

    /// Wakes the units of the new marks, but for the one that has made them.
    fn wake(&mut self, author: Option<u32>, desk: &Desk<'_>) {
        for mark in self.seen..self.marks.len() {
            let index = self.marks.var_at(mark);
            for &unit in desk.book.strongest_of.get(index as u32) {
                if Some(unit) != author {
                    self.schedule(unit, desk.book);
                }
            }
            let is_fixed = self.marks.domains().is_fixed(desk.book.model.var(index));
            if is_fixed && desk.blanks.has(index) && self.fixed.back() != Some(&index) {
                self.fixed.push_back(index);
            }
        }
        self.seen = self.marks.len();
    }

    /// Applies units until `enough` blanks are fixed, or none is due. Returns the unit that has no solution, if one has none.
    fn propagate(&mut self, enough: usize, desk: &mut Desk<'_>) -> Result<Option<u32>, Error> {
        self.fixed.retain(|&index| desk.blanks.has(index));
        self.wake(None, desk);
        while self.fixed.len() < enough
            && let Some(unit) = self.queues.iter_mut().find_map(VecDeque::pop_front)
        {
            self.is_due[unit as usize] = false;
            if !self.marks.apply(unit, desk.book, desk.budget)? {
                return Ok(Some(unit));
            }
            self.wake(Some(unit), desk);
        }
        Ok(None)
    }

    /// A blank that level 2 fixes. Of the first few, it is one with the shortest reason.
    pub fn next(&mut self, desk: &mut Desk<'_>) -> Result<Option<Found>, Error> {
        let candidates = desk.budget.tuning().explain.hint_candidates;
        self.propagate(candidates, desk)?;
        let mut best: Option<Found> = None;
        for index in Vec::from_iter(self.fixed.iter().copied().take(candidates)) {
            let (var, marks) = (desk.book.model.var(index), self.marks.of(index).to_vec());
            let cited = self.marks.trace(&marks, desk.book, desk.budget)?;
            if best.as_ref().is_none_or(|best| cited.len() < best.cited.len()) {
                let value = var.eq(self.marks.domains().min(var));
                best = Some(Found { value, cited, pattern: Pattern::Rules });
            }
        }
        Ok(best)
    }

    /// A blank that level 3 fixes, where level 2 fixes none. It gives up after a bounded effort.
    pub fn next_by_supposing(&mut self, desk: &mut Desk<'_>) -> Result<Option<Found>, Error> {
        let until = desk.budget.work() + desk.budget.tuning().explain.supposing_work;
        self.marks.suppose();
        for (literal, cited) in &self.refuted {
            self.marks.add(*literal, cited.iter().copied(), Premises::NONE);
        }
        let found = loop {
            if let Some(found) = self.next(desk)? {
                break Some(Found { pattern: Pattern::Contradiction, ..found });
            }
            let Some(wrong) = self.soonest_refuted(until, desk)? else { break None };
            let cited = self.refutation(wrong, desk)?;
            self.marks.add(!wrong, cited.iter().copied(), Premises::NONE);
            self.refuted.push((!wrong, cited));
        };
        self.retract();
        Ok(found)
    }

    /// Goes back to before the last supposition, where no unit was due and no blank was fixed.
    fn retract(&mut self) {
        self.marks.retract();
        self.seen = self.marks.len();
        self.fixed.clear();
        for unit in self.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            self.is_due[unit as usize] = false;
        }
    }

    /// The values that may be wrong, those of the blanks with the fewest first.
    fn suspects(&self, desk: &Desk<'_>) -> Vec<Literal> {
        let (domains, book) = (self.marks.domains(), &*desk.book);
        let is_shared = |var: &IntVar| !book.strongest_of.get(var.index() as u32).is_empty();
        let mut vars: Vec<IntVar> = book.model.vars().filter(is_shared).collect();
        vars.retain(|&var| (2..=MAX_TRIED).contains(&domains.size(var)));
        vars.sort_by_key(|&var| (!desk.blanks.has(var.index()), domains.size(var)));
        let others = |var: IntVar| {
            let right = desk.solution.values.get(var.index()).copied();
            domains
                .values(var)
                .filter(move |&value| Some(value) != right && !desk.blanks.may_be(var, value))
                .map(move |value| var.eq(value))
        };
        vars.into_iter().flat_map(others).collect()
    }

    /// Supposes a value, and propagates it. The caller must retract it.
    fn suppose(&mut self, value: Literal, desk: &mut Desk<'_>) -> Result<Option<u32>, Error> {
        self.marks.suppose();
        self.marks.add(value, None, Premises::NONE);
        self.propagate(usize::MAX, desk)
    }

    /// The number of marks that it takes to refute a value, if level 2 does.
    fn refute(&mut self, value: Literal, desk: &mut Desk<'_>) -> Result<Option<usize>, Error> {
        let start = self.marks.len();
        let length = self.suppose(value, desk)?.map(|_| self.marks.len() - start);
        self.retract();
        Ok(length)
    }

    /// Of the first few values that can be refuted, the one that takes the fewest marks.
    fn soonest_refuted(
        &mut self,
        until: u64,
        desk: &mut Desk<'_>,
    ) -> Result<Option<Literal>, Error> {
        let mut refuted = Vec::new();
        for value in self.suspects(desk) {
            if refuted.len() == desk.budget.tuning().explain.hint_candidates
                || desk.budget.work() >= until
            {
                break;
            }
            refuted.extend(self.refute(value, desk)?.map(|length| (length, value)));
        }
        Ok(refuted.into_iter().min_by_key(|&(length, _)| length).map(|(_, value)| value))
    }

    /// What a value contradicts. Should level 2 not find that a second time, it is all that is known.
    fn refutation(&mut self, value: Literal, desk: &mut Desk<'_>) -> Result<Cited, Error> {
        let cited = match self.suppose(value, desk)? {
            Some(unit) => {
                let needed =
                    self.marks.needed(unit, None, self.marks.len(), desk.book, desk.budget)?;
                let mut cited = self.marks.trace(&needed, desk.book, desk.budget)?;
                cited.extend(desk.book.position(desk.book.units[unit as usize].rule));
                cited
            }
            None => (0..desk.book.first_rule + desk.book.model.rules().len()).collect(),
        };
        self.retract();
        Ok(cited)
    }

    /// Whether level 2 fixes every blank, or level 3 if `supposes`. It gives no reasons, and keeps what level 3 finds.
    pub fn solves(&mut self, supposes: bool, desk: &mut Desk<'_>) -> Result<bool, Error> {
        loop {
            self.propagate(usize::MAX, desk)?;
            let start = self.marks.len();
            let is_fixed =
                |marks: &Marks| desk.blanks.vars().all(|var| marks.domains().is_fixed(var));
            if is_fixed(&self.marks) || !supposes {
                return Ok(is_fixed(&self.marks));
            }
            for value in self.suspects(desk) {
                if self.marks.domains().truth(value).is_none()
                    && self.refute(value, desk)?.is_some()
                {
                    self.marks.add(!value, None, Premises::NONE);
                    self.propagate(usize::MAX, desk)?;
                }
            }
            if self.marks.len() == start {
                return Ok(false);
            }
        }
    }
}
