//! Pencil marks: what is known of each variable, and what each mark rests on.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::book::Book;
use crate::budget::Budget;
use crate::engine::{Domains, Engine, IntVar, Literal, Op};
use crate::error::Error;

/// The positions of clues, rules and steps.
pub(super) type Cited = BTreeSet<usize>;

/// What a mark rests on, besides what it cites.
#[derive(Clone)]
pub(super) enum Premises {
    /// Earlier marks.
    Marks(Vec<u32>),
    /// Those that the unit with this number needs, which are worked out only if they are asked for.
    Of(u32),
}

impl Premises {
    pub const NONE: Self = Self::Marks(Vec::new());
}

struct Mark {
    literal: Literal,
    cited: Vec<usize>,
    premises: Premises,
}

pub(super) struct Marks {
    /// It has no propagators, and only holds the domains.
    engine: Engine,
    log: Vec<Mark>,
    /// By variable, its marks in order.
    marks_of: Vec<Vec<u32>>,
    /// By variable, the position of the clue or the step that gives its value.
    placings: Vec<Option<usize>>,
    /// The length of the log where each supposition began.
    suppositions: Vec<usize>,
}

impl Marks {
    /// The marks of the rules that are one literal. The model must have a solution.
    pub fn new(book: &Book) -> Result<Self, Error> {
        let (mut setup, count) = (book.model.setup(), book.model.vars().len());
        let _ = book.model.post_domains(&mut setup);
        let mut marks = Self {
            engine: setup.finish()?,
            log: Vec::new(),
            marks_of: vec![Vec::new(); count],
            placings: vec![None; count],
            suppositions: Vec::new(),
        };
        for &(literal, rule) in &book.facts {
            marks.add(literal, book.position(rule), Premises::NONE);
        }
        Ok(marks)
    }

    pub fn domains(&self) -> &Domains {
        &self.engine.context
    }

    pub fn len(&self) -> usize {
        self.log.len()
    }

    /// The index of the variable that a mark is about.
    pub fn var_at(&self, mark: usize) -> usize {
        self.log[mark].literal.var.index()
    }

    /// Adds a mark, unless its truth is known.
    pub fn add(
        &mut self,
        literal: Literal,
        cited: impl IntoIterator<Item = usize>,
        premises: Premises,
    ) {
        if self.domains().truth(literal).is_none() && self.engine.context.enforce(literal).is_ok() {
            self.marks_of[literal.var.index()].push(self.log.len() as u32);
            self.log.push(Mark { literal, cited: cited.into_iter().collect(), premises });
        }
    }

    /// Adds a clue or a step. Where it gives a value, all that rests on its variable rests on it from now on.
    pub fn give(&mut self, literal: Literal, position: Option<usize>) {
        self.add(literal, position, Premises::NONE);
        if literal.op == Op::Eq && self.placings[literal.var.index()].is_none() {
            self.placings[literal.var.index()] = position;
        }
    }

    /// The marks that say all that is known of a variable.
    pub fn of(&self, index: usize) -> &[u32] {
        self.before(index, self.log.len())
    }

    fn before(&self, index: usize, time: usize) -> &[u32] {
        let all = &self.marks_of[index];
        match &all[..all.partition_point(|&mark| (mark as usize) < time)] {
            [.., last] if self.log[*last as usize].literal.op == Op::Eq => {
                std::slice::from_ref(last)
            }
            marks => marks,
        }
    }

    /// The first mark that rules out a value, unless its domain does.
    pub fn excluding(&self, var: IntVar, value: i64) -> Option<u32> {
        let raw = var.unapply(value);
        self.marks_of[var.index()].iter().copied().find(|&mark| {
            let literal = self.log[mark as usize].literal;
            !literal.accepts(literal.var.apply(raw))
        })
    }

    /// The marks on a unit's variables before a time, oldest first.
    fn on_scope(&self, scope: &[usize], time: usize) -> Vec<u32> {
        let mut marks: Vec<u32> =
            scope.iter().flat_map(|&index| self.before(index, time)).copied().collect();
        marks.sort_unstable();
        marks
    }

    fn literals(&self, marks: &[u32]) -> impl Iterator<Item = Literal> {
        marks.iter().map(|&mark| self.log[mark as usize].literal)
    }

    /// Adds all that a unit says by itself. Returns false if the marks leave it no solution.
    pub fn apply(
        &mut self,
        number: u32,
        book: &mut Book,
        budget: &mut Budget,
    ) -> Result<bool, Error> {
        let cited = book.position(book.units[number as usize].rule);
        let (unit, model) = book.wake(number);
        let marks = unit.scope.iter().flat_map(|&index| self.literals(self.of(index)));
        let found = unit.filter(&Vec::from_iter(marks), self.domains(), model, budget)?;
        if let Some(stop) = budget.stop() {
            return Err(Error::Stopped(stop));
        }
        let Some(found) = found else { return Ok(false) };
        for literal in found {
            self.add(literal, cited, Premises::Of(number));
        }
        Ok(true)
    }

    /// Later marks hold only until [`Self::retract`].
    pub fn suppose(&mut self) {
        self.engine.context.push_level();
        self.suppositions.push(self.log.len());
    }

    pub fn retract(&mut self) {
        let start = self.suppositions.pop().unwrap_or(self.log.len());
        for mark in self.log.drain(start..) {
            self.marks_of[mark.literal.var.index()].pop();
        }
        self.engine.context.backtrack(self.suppositions.len());
    }

    /// The marks before a time that leave a unit no solution, along with the opposite of a conclusion.
    pub fn needed(
        &self,
        number: u32,
        conclusion: Option<Literal>,
        time: usize,
        book: &mut Book,
        budget: &mut Budget,
    ) -> Result<Vec<u32>, Error> {
        let (unit, model) = book.wake(number);
        let marks = self.on_scope(&unit.scope, time);
        let opposite = conclusion.map(|literal| !literal);
        let facts: Vec<Literal> = opposite.into_iter().chain(self.literals(&marks)).collect();
        let core = unit.core(&facts, model, budget)?.into_iter();
        let skipped = usize::from(opposite.is_some());
        let needed = core.filter_map(|at| Some(marks[at.checked_sub(skipped)?])).collect();
        budget.stop().map_or(Ok(needed), |stop| Err(Error::Stopped(stop)))
    }

    /// The clues, rules and steps that some marks rest on.
    pub fn trace(
        &mut self,
        marks: &[u32],
        book: &mut Book,
        budget: &mut Budget,
    ) -> Result<Cited, Error> {
        let (mut open, mut seen, mut cited) = (marks.to_vec(), FxHashSet::default(), Cited::new());
        while let Some(at) = open.pop().map(|at| at as usize) {
            let literal = self.log[at].literal;
            if !seen.insert(at) {
                continue;
            } else if let Some(position) = self.placings[literal.var.index()] {
                cited.insert(position);
                continue;
            }
            if let Premises::Of(unit) = self.log[at].premises {
                let needed = self.needed(unit, Some(literal), at, book, budget)?;
                self.log[at].premises = Premises::Marks(needed);
            }
            if let Premises::Marks(premises) = &self.log[at].premises {
                open.extend(premises);
            }
            cited.extend(&self.log[at].cited);
        }
        Ok(cited)
    }
}
