//! Level 1: the last value for a variable, and the last place for a value.
//!
//! Only values that are placed rule out others: among variables that must differ, or in a part of which they leave one variable open.

use std::collections::VecDeque;

use super::book::Book;
use super::marks::{Cited, Marks, Premises};
use super::unit::MAX_TRIED;
use super::{Blanks, Found, Pattern};
use crate::budget::Budget;
use crate::engine::{IntVar, Literal};
use crate::error::Error;

/// A value that is ready to be placed.
struct Single {
    /// It is of the underlying variable.
    value: Literal,
    premises: Vec<u32>,
    /// Without one, it is the variable's last value.
    place: Option<LastPlace>,
}

/// The part in which a value has only one place. A view makes that value another than the variable's own.
#[derive(Clone, Copy)]
struct LastPlace {
    part: u32,
    value: i64,
}

impl Single {
    /// The position of the rule in which it is a last place.
    fn rule(&self, book: &Book) -> Option<usize> {
        book.position(book.units[self.place?.part as usize].rule)
    }
}

pub(super) struct Singles {
    marks: Marks,
    is_placed: Vec<bool>,
    /// By variable, whether it has too many values for its parts to try each.
    is_wide: Vec<bool>,
    /// The variables that are placed, and whose parts have not heard of it.
    placed: Vec<usize>,
    /// The marks before this one have been looked at.
    seen: usize,
    /// By part, how many of its variables are not placed, as far as it has heard.
    open: Vec<usize>,
    /// The parts that have one variable left and have not been applied, and those whose marks have changed.
    due: Vec<u32>,
    changed: Vec<u32>,
    is_changed: Vec<bool>,
    ready: VecDeque<Single>,
}

impl Singles {
    pub fn new(book: &Book) -> Result<Self, Error> {
        let (mut marks, count) = (Marks::new(book)?, book.distinct.len());
        let open: Vec<usize> = book.units[..count].iter().map(|unit| unit.scope.len()).collect();
        for (distinct, unit) in book.distinct.iter().zip(&book.units) {
            let vars = distinct.iter().flat_map(|distinct| &distinct.vars);
            for taken in vars.clone().filter_map(|&var| book.model.value(var)) {
                for &var in vars.clone() {
                    marks.add(var.ne(taken), book.position(unit.rule), Premises::NONE);
                }
            }
        }
        Ok(Self {
            is_placed: vec![false; book.model.vars().len()],
            is_wide: book.model.vars().map(|var| marks.domains().size(var) > MAX_TRIED).collect(),
            placed: Vec::new(),
            seen: 0,
            due: (0..count as u32).rev().filter(|&part| open[part as usize] == 1).collect(),
            changed: (0..count as u32).rev().collect(),
            is_changed: vec![true; count],
            ready: VecDeque::new(),
            marks,
            open,
        })
    }

    /// Adds a clue or a step.
    pub fn give(&mut self, literal: Literal, position: Option<usize>, blanks: &Blanks) {
        self.marks.give(literal, position);
        if self.marks.domains().is_fixed(literal.var) && !blanks.has(literal.var.index()) {
            self.place(literal.var.index());
        }
    }

    fn place(&mut self, index: usize) {
        if !std::mem::replace(&mut self.is_placed[index], true) {
            self.placed.push(index);
        }
    }

    /// A blank that is a single. Among the first `candidates`, it is one with the shortest reason.
    pub fn next(
        &mut self,
        blanks: &Blanks,
        candidates: usize,
        book: &mut Book,
        budget: &mut Budget,
    ) -> Result<Option<Found>, Error> {
        while self.advance(blanks, book, budget)? {}
        let mut first = Vec::new();
        while first.len() < candidates.max(1)
            && let Some(single) = self.ready.pop_front()
        {
            if blanks.has(single.value.var.index()) {
                first.push(single);
            }
        }
        let mut best: Option<Found> = None;
        for single @ Single { value, premises, place } in &first {
            let rule = single.rule(book);
            let mut cited = Cited::from_iter(rule);
            if candidates > 0 {
                cited.extend(self.marks.trace(premises, book, budget)?);
            }
            if best.as_ref().is_none_or(|best| cited.len() < best.cited.len()) {
                let pattern = match *place {
                    Some(LastPlace { value, .. }) => Pattern::LastPlace { rule, value },
                    None => Pattern::LastValue,
                };
                best = Some(Found { value: *value, cited, pattern });
            }
        }
        first.into_iter().rev().for_each(|single| self.ready.push_front(single));
        Ok(best)
    }

    /// Draws one more conclusion, and returns false if none is left.
    fn advance(
        &mut self,
        blanks: &Blanks,
        book: &mut Book,
        budget: &mut Budget,
    ) -> Result<bool, Error> {
        if !budget.burn(64) {
            return budget.stop().map_or(Ok(false), |stop| Err(Error::Stopped(stop)));
        } else if let Some(index) = self.placed.pop() {
            self.tell_parts(index, book);
        } else if let Some(part) = self.due.pop() {
            self.marks.apply(part, book, budget)?;
        } else if self.seen < self.marks.len() {
            self.seen += 1;
            self.look_at(self.seen - 1, blanks, book);
        } else if let Some(part) = self.changed.pop() {
            self.is_changed[part as usize] = false;
            self.find_last_places(part, blanks, book, budget);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn tell_parts(&mut self, index: usize, book: &Book) {
        for &part in book.parts_of.get(index as u32) {
            self.open[part as usize] -= 1;
            let Some(distinct) = &book.distinct[part as usize] else {
                self.due.extend((self.open[part as usize] == 1).then_some(part));
                continue;
            };
            let rule = book.position(book.units[part as usize].rule);
            for &placed in distinct.vars.iter().filter(|var| var.index() == index) {
                let (value, premises) =
                    (self.marks.domains().min(placed), self.marks.of(index).to_vec());
                for &var in &distinct.vars {
                    self.marks.add(var.ne(value), rule, Premises::Marks(premises.clone()));
                }
            }
        }
    }

    /// Notes what a new mark may lead to.
    fn look_at(&mut self, mark: usize, blanks: &Blanks, book: &Book) {
        let var = book.model.var(self.marks.var_at(mark));
        let is_narrowed = self.is_wide[var.index()] && self.marks.domains().size(var) <= MAX_TRIED;
        self.is_wide[var.index()] &= !is_narrowed;
        for &part in book.parts_of.get(var.index() as u32) {
            if !std::mem::replace(&mut self.is_changed[part as usize], true) {
                self.changed.push(part);
            }
            // A part that was applied before can now try each value.
            if is_narrowed && self.open[part as usize] == 1 {
                self.due.push(part);
            }
        }
        let premises = self.marks.of(var.index());
        if let Some(value) = self.marks.domains().value(var)
            && premises.last() == Some(&(mark as u32))
        {
            let single = Single { value: var.eq(value), premises: premises.to_vec(), place: None };
            self.offer(single, blanks, book);
        }
    }

    fn find_last_places(&mut self, part: u32, blanks: &Blanks, book: &Book, budget: &mut Budget) {
        let Some(distinct) = &book.distinct[part as usize] else { return };
        budget.pay(distinct.needed.len(), distinct.vars.len() as u64);
        for &value in &distinct.needed {
            let mut places =
                distinct.vars.iter().filter(|&&var| self.marks.domains().contains(var, value));
            if let (Some(&place), None) = (places.next(), places.next())
                && !self.is_placed[place.index()]
                && book.model.value(place).is_none()
            {
                let excluding = |&var: &IntVar| self.marks.excluding(var, value);
                let premises = distinct.vars.iter().filter_map(excluding).collect();
                let (value, place) = (place.eq(value).on_base(), Some(LastPlace { part, value }));
                self.offer(Single { value, premises, place }, blanks, book);
            }
        }
    }

    /// A blank waits for its turn. Any other variable is placed without a word.
    fn offer(&mut self, single: Single, blanks: &Blanks, book: &Book) {
        let (value, rule) = (single.value, single.rule(book));
        if blanks.has(value.var.index()) {
            return self.ready.push_back(single);
        }
        self.marks.add(value, rule, Premises::Marks(single.premises));
        self.place(value.var.index());
    }
}
