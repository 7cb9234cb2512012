//! The solving path: forced values one by one, each by the weakest reasoning that finds any.
//!
//! The model is cut into [`parts`], which a [`book`] gathers into [`unit`]s. Level 1 is in [`singles`], levels 2 and 3 are in
//! [`rules`], and level 4 is a [`search`]. Each of the first three keeps its own pencil [`marks`], so that no step is
//! called easy because a harder one has prepared it.

mod blanks;
mod book;
mod marks;
mod parts;
mod rules;
mod search;
mod singles;
#[cfg(test)]
mod tests;
mod unit;

use self::blanks::Blanks;
pub(super) use self::book::Book;
use self::marks::Cited;
use self::rules::{Desk, Rules};
use self::singles::Singles;
use super::Inquiry;
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::model::Solution;
use crate::solve::Outcome;

/// What [`Inquiry::hint`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// A blank variable has the same value in every solution.
    Forced {
        /// The variable.
        var: IntVar,
        /// Its value.
        value: i64,
        /// The positions of the clues and rules that force it. If the search was complete, each is needed.
        reason: Vec<usize>,
    },
    /// Every variable has its value, and this is the solution.
    Finished(Solution),
    /// Each blank variable can take more than one value.
    Open,
    /// There is no solution, as [`Diagnosis::Clash`](super::Diagnosis::Clash) would say.
    Clash(Vec<usize>),
    /// The search was stopped before it could tell.
    Unknown,
}

/// How a [`Step`] is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pattern {
    /// Level 1: the values that are placed rule out all others of the variable.
    LastValue,
    /// Level 1: they leave a value no other place among variables that must differ.
    LastPlace {
        /// The position of the rule that says so. A law has none.
        rule: Option<usize>,
        /// The value as that rule sees it. It is one more than the step's own if the rule is about `x + 1`.
        value: i64,
    },
    /// Level 2: the rules remove values in turn, each by itself and at full strength.
    Rules,
    /// Level 3: values are supposed one at a time, and level 2 refutes them.
    Contradiction,
    /// Level 4: it takes a search.
    Search,
}

/// A blank, the value that it must have, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The variable.
    pub var: IntVar,
    /// Its value.
    pub value: i64,
    /// What forces it, in order: the positions of clues and rules, and past those, of the earlier steps.
    pub reason: Vec<usize>,
    /// The weakest reasoning that finds it.
    pub pattern: Pattern,
}

impl Pattern {
    /// From 1 to 4.
    pub fn level(self) -> u8 {
        match self {
            Self::LastValue | Self::LastPlace { .. } => 1,
            Self::Rules => 2,
            Self::Contradiction => 3,
            Self::Search => 4,
        }
    }
}

/// What [`Inquiry::path`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolvingPath {
    /// Each is as easy as any that was left.
    pub steps: Vec<Step>,
    /// What a hint would say after them. That is never [`Hint::Forced`].
    pub end: Hint,
}

impl SolvingPath {
    const EMPTY: Self = Self { steps: Vec::new(), end: Hint::Unknown };

    /// The highest level of its steps. It is 1 if there are none.
    pub fn grade(&self) -> u8 {
        self.steps.iter().map(|step| step.pattern.level()).max().unwrap_or(1)
    }
}

/// A step before it is taken.
struct Found {
    value: Literal,
    cited: Cited,
    pattern: Pattern,
}

/// What is known at some point of a path.
struct Progress {
    solution: Solution,
    blanks: Blanks,
    /// The blanks that have only one value to begin with.
    constants: Vec<IntVar>,
    singles: Singles,
    rules: Rules,
    has_looked_for_free: bool,
}

impl Progress {
    /// Each clue comes with its position, if a reason is to name it.
    fn new(
        book: &Book,
        shown: &[IntVar],
        clues: &[(Literal, Option<usize>)],
        solution: Solution,
    ) -> Result<Self, Error> {
        let literals = clues.iter().map(|&(literal, _)| literal);
        let blanks = Blanks::new(shown, literals, book.model.vars().len());
        let mut constants: Vec<_> =
            blanks.vars().filter(|&var| book.model.value(var).is_some()).collect();
        constants.reverse();
        let (singles, rules) = (Singles::new(book)?, Rules::new(book)?);
        let mut progress =
            Self { solution, blanks, constants, singles, rules, has_looked_for_free: false };
        for &(literal, position) in clues {
            progress.give(literal, position);
        }
        Ok(progress)
    }

    fn give(&mut self, literal: Literal, position: Option<usize>) {
        self.singles.give(literal, position, &self.blanks);
        self.rules.give(literal, position);
    }
}

impl Inquiry<'_> {
    /// A projected variable that is blank but forced, with a minimal reason. One is blank unless a clue says
    /// that it equals a value. It is the first step of the [path](Self::path).
    pub fn hint(&mut self) -> Result<Outcome<Hint>, Error> {
        self.run(Hint::Unknown, |inquiry, hint| {
            let mut path = SolvingPath::EMPTY;
            let followed = inquiry.follow(1, &[], &mut path);
            let Some(Step { var, value, mut reason, .. }) = path.steps.pop() else {
                *hint = path.end;
                return followed;
            };
            let shrunk = inquiry.shrink(&mut reason, &[], &[var.ne(value)]);
            *hint = Hint::Forced { var, value, reason };
            shrunk
        })
    }

    /// The path as far as its first step, whose reason is shortened with a bounded effort; and whether that reason is minimal.
    #[cfg(feature = "cli")]
    pub(crate) fn first_step(
        &mut self,
        start: &[Literal],
    ) -> Result<Outcome<(SolvingPath, bool)>, Error> {
        self.run((SolvingPath::EMPTY, false), |inquiry, (path, is_minimal)| {
            inquiry.follow(1, start, path)?;
            if let Some(Step { var, value, reason, .. }) = path.steps.first_mut() {
                *is_minimal = inquiry.trim(reason, (*var).eq(*value))?;
            }
            Ok(())
        })
    }

    /// Every forced value in turn, as a person might find them. If it is stopped, it has the steps so far.
    ///
    /// ```
    /// use ferz::{Model, Pattern, Solver, all_different};
    ///
    /// let mut model = Model::new();
    /// let [x, y, z] = [(); 3].map(|()| model.int_var(1..=3));
    /// model.rule("all differ", all_different([x, y, z]));
    /// model.rule("y is below z", y.lt(z));
    /// let path = Solver::new(&model).inquiry(&[x.eq(2)])?.path()?.complete()?;
    /// assert_eq!((path.steps.len(), path.grade()), (2, 2));
    /// assert_eq!(path.steps[1].pattern, Pattern::LastValue);
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn path(&mut self) -> Result<Outcome<SolvingPath>, Error> {
        self.path_from(&[])
    }

    /// [`Self::path`], where the search for a solution tries some values first.
    pub(crate) fn path_from(&mut self, start: &[Literal]) -> Result<Outcome<SolvingPath>, Error> {
        self.run(SolvingPath::EMPTY, |inquiry, path| inquiry.follow(usize::MAX, start, path))
    }

    /// Takes up to `most` steps.
    fn follow(
        &mut self,
        most: usize,
        start: &[Literal],
        path: &mut SolvingPath,
    ) -> Result<(), Error> {
        let mut all: Vec<usize> = (0..self.len()).collect();
        let Some(solution) = self.oracle.solve(&all, start)? else {
            let shrunk = self.shrink(&mut all, &[], &[]);
            path.end = Hint::Clash(all);
            return shrunk;
        };
        let mut book = self.book(&[])?;
        let assumed = self.oracle.assumptions.iter().map(|&literal| (literal, None));
        let clues: Vec<_> =
            self.clues.iter().copied().zip((0..).map(Some)).chain(assumed).collect();
        let mut progress = Progress::new(&book, &self.shown(), &clues, solution)?;
        while path.steps.len() < most {
            let position = self.len() + path.steps.len();
            if progress.blanks.is_empty() {
                path.end = Hint::Finished(progress.solution);
                break;
            }
            let Some(Found { value, cited, pattern }) =
                self.easiest(&mut progress, position, &mut book)?
            else {
                path.end = Hint::Open;
                break;
            };
            // Whatever is forced has the value that it has in any solution, which checks the reasoning.
            if !value.holds_in(&progress.solution.values) {
                return Err(Error::Stopped(crate::Stop::WrongSolution));
            }
            let var = progress.blanks.fill(value.var);
            progress.give(value, Some(position));
            self.oracle.add_step(value);
            let (value, reason) = (progress.solution.value(var), cited.into_iter().collect());
            path.steps.push(Step { var, value, reason, pattern });
        }
        Ok(())
    }

    /// The model as the levels read it. Clues may be about the `given` variables too.
    pub(super) fn book(&self, given: &[IntVar]) -> Result<Book, Error> {
        let named = self.clues.iter().chain(&self.oracle.assumptions).map(|literal| literal.var);
        let observed = self.shown().into_iter().chain(named).chain(given.iter().copied());
        Book::new(self.model, observed, self.clues.len())
    }

    /// The next step, given the first `known` positions.
    fn easiest(
        &mut self,
        progress: &mut Progress,
        known: usize,
        book: &mut Book,
    ) -> Result<Option<Found>, Error> {
        let Progress { solution, blanks, constants, singles, rules, has_looked_for_free } =
            progress;
        if let Some(var) = constants.pop() {
            let value = var.eq(solution.value(var));
            return Ok(Some(Found { value, cited: Cited::new(), pattern: Pattern::LastValue }));
        }
        let mut found = self.oracle.spend(|_, budget| {
            let candidates = budget.tuning().explain.hint_candidates;
            match singles.next(blanks, candidates, book, budget)? {
                Some(found) => Ok(Some(found)),
                None => rules.next(&mut Desk { book, blanks, solution, budget }),
            }
        })?;
        if found.is_none() && !std::mem::replace(has_looked_for_free, true) {
            self.look_for_free(blanks, known, solution)?;
        }
        if found.is_none() && blanks.vars().any(|var| !blanks.is_free(var.index())) {
            found = self.oracle.spend(|_, budget| {
                rules.next_by_supposing(&mut Desk { book, blanks, solution, budget })
            })?;
        }
        match found {
            Some(found) => Ok(Some(found)),
            None => self.search_step(blanks, known, solution),
        }
    }

    /// The grade of the puzzle with these further `givens`, whose only solution this is, if that grade is at most `most`.
    pub(super) fn grade(
        &mut self,
        givens: &[Literal],
        solution: &Solution,
        most: u8,
        book: &mut Book,
    ) -> Result<Option<u8>, Error> {
        let clues = self.clues.iter().chain(&self.oracle.assumptions).chain(givens);
        let clues: Vec<_> = clues.map(|&literal| (literal, None)).collect();
        let mut progress = Progress::new(book, &self.shown(), &clues, solution.clone())?;
        for var in std::mem::take(&mut progress.constants) {
            progress.blanks.fill(var);
        }
        self.oracle.spend(|_, budget| {
            while let Some(found) = progress.singles.next(&progress.blanks, 0, book, budget)? {
                progress.blanks.fill(found.value.var);
                progress.give(found.value, None);
            }
            let Progress { blanks, rules, .. } = &mut progress;
            let desk = &mut Desk { book, blanks, solution, budget };
            for grade in 1..=most {
                let is_solved = match grade {
                    1 => desk.blanks.is_empty(),
                    2 | 3 => rules.solves(grade == 3, desk)?,
                    _ => true,
                };
                if is_solved {
                    return Ok(Some(grade));
                }
            }
            Ok(None)
        })
    }
}
