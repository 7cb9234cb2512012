//! Questions about a model's rules and a puzzle's clues, each answered by a series of searches.

mod clash;
mod generate;
mod nearest;
mod oracle;
mod path;
mod prices;
mod relax;
mod rotation;
#[cfg(test)]
mod samples;
mod shrink;
mod turns;

use std::collections::BTreeMap;
use std::fmt;
use std::time::Instant;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

pub use self::clash::Diagnosis;
#[cfg(feature = "cli")]
pub(crate) use self::generate::Need;
pub use self::generate::{Generated, Recipe, Setter};
use self::oracle::Oracle;
pub use self::path::{Hint, Pattern, SolvingPath, Step};
pub use self::relax::Relaxation;
use crate::budget::Stats;
use crate::decimal::Fraction;
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::model::{Model, Solution};
use crate::solve::{Options, Outcome, Solver};

/// Questions about some *clues*, such as given values, and about a model's [rules](Model::rule).
///
/// Answers name both by position: first the clues, and then the rules. The solver's assumptions hold
/// throughout, only [`Self::repair`] heeds an objective, and limits apply to each question. Solutions are told apart by
/// the [projected](Model::project) variables. What one question learns is kept for the next.
///
/// Of the solver's options, the seed, the threads and the limits reach every search. The rest steer only the
/// searches for a first or second solution, and short ones among clues alone; all others choose for themselves,
/// and may learn. A [start](Solver::start) is ignored.
///
/// ```
/// use ferz::{Diagnosis, Model, Solver, all_different};
///
/// let mut model = Model::new();
/// let [ann, bob, cat] = [(); 3].map(|()| model.int_var(1..=3));
/// model.post(all_different([ann, bob, cat]));
/// model.rule("Ann is before Bob", ann.lt(bob));
/// model.rule("Cat is not last", cat.ne(3));
/// let mut inquiry = Solver::new(&model).inquiry(&[bob.eq(2)])?;
/// assert_eq!(inquiry.diagnose()?.complete()?, Diagnosis::Clash(vec![0, 1, 2]));
/// assert_eq!((inquiry.rule(0), inquiry.rule(2)), (None, Some("Cat is not last")));
/// # Ok::<(), ferz::Error>(())
/// ```
#[must_use]
pub struct Inquiry<'a> {
    model: &'a Model,
    options: Options,
    oracle: Oracle<'a>,
    clues: Vec<Literal>,
    /// By position, what dropping it costs where that is not 1. One that is kept has no cost.
    weights: BTreeMap<usize, Option<Fraction>>,
    random: Xoshiro256PlusPlus,
}

impl<'a> Solver<'a> {
    /// Prepares for questions about `clues` and the model's rules.
    pub fn inquiry(&self, clues: &[Literal]) -> Result<Inquiry<'a>, Error> {
        self.validate()?;
        self.model.validate(clues.iter().map(|clue| clue.var))?;
        Ok(Inquiry {
            model: self.model,
            options: self.options.clone(),
            oracle: Oracle::new(self, clues, &[])?,
            clues: clues.to_vec(),
            weights: BTreeMap::new(),
            random: Xoshiro256PlusPlus::seed_from_u64(self.options.seed),
        })
    }

    /// [`Inquiry::diagnose`], where only `clues` are blamed.
    ///
    /// ```
    /// # use ferz::{Diagnosis, Model, Solver, all_different};
    /// let mut model = Model::new();
    /// let cells = model.int_vars(3, 1..=3);
    /// model.post(all_different(&cells));
    /// let clues = [cells[0].eq(2), cells[1].eq(3), cells[2].eq(2)];
    /// let diagnosis = Solver::new(&model).diagnose(&clues)?.complete()?;
    /// assert_eq!(diagnosis, Diagnosis::Clash(vec![0, 2]));
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn diagnose(&self, clues: &[Literal]) -> Result<Outcome<Diagnosis>, Error> {
        self.inquiry(clues)?.diagnose_among(0..clues.len())
    }

    /// [`Inquiry::drop_clues`], however many it takes.
    pub fn relax(&self, clues: &[Literal]) -> Result<Outcome<Option<Relaxation>>, Error> {
        self.inquiry(clues)?.drop_clues(usize::MAX)
    }
}

impl<'a> Inquiry<'a> {
    /// The name of the rule at a position, or `None` if a clue is there.
    pub fn rule(&self, position: usize) -> Option<&'a str> {
        Some(self.model.rules().get(position.checked_sub(self.clues.len())?)?)
    }

    /// The projected variables in which two solutions differ.
    pub fn differences(&self, one: &Solution, other: &Solution) -> Vec<IntVar> {
        self.shown().into_iter().filter(|&var| one.get(var) != other.get(var)).collect()
    }

    fn shown(&self) -> Vec<IntVar> {
        self.model.projection.clone().unwrap_or_else(|| self.model.vars().collect())
    }

    /// The number of positions.
    fn len(&self) -> usize {
        self.clues.len() + self.model.rules().len()
    }

    /// Lets `ask` improve on `found` until it returns or is stopped.
    fn run<T>(
        &mut self,
        mut found: T,
        ask: impl FnOnce(&mut Self, &mut T) -> Result<(), Error>,
    ) -> Result<Outcome<T>, Error> {
        let start = Instant::now();
        self.oracle.begin(self.options.limits(start));
        let stop = match ask(self, &mut found) {
            Err(Error::Stopped(stop)) => Some(stop),
            ended => ended.map(|()| None)?,
        };
        let stats = Stats { elapsed: start.elapsed(), ..self.oracle.stats };
        Ok(Outcome { found, scores: Vec::new(), stop, stats })
    }
}

impl fmt::Debug for Inquiry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inquiry").field("model", self.model).finish_non_exhaustive()
    }
}
