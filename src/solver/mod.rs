//! The questions one can ask of a model, and the choice of a kernel for each.

pub(crate) mod count;
mod first;
mod incremental;
mod inquiry;
mod listing;
mod optimiser;
mod options;
mod orbits;
mod outcome;
mod plan;
mod solutions;
mod split;
mod symmetry;

pub use incremental::{Answer, Incremental};
pub use inquiry::{Diagnosis, Generated, Hint, Inquiry, Relaxation};
pub use options::{Learning, Options};
pub use outcome::{BigCount, Outcome, Progress};
pub use solutions::Solutions;

use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::model::{Model, Solution};
use plan::Question;

/// Solves, lists or counts a model. It borrows the model and keeps nothing between calls.
///
/// ```
/// use ferz::{Model, Solver};
///
/// let mut model = Model::new();
/// let (x, y) = (model.int_var(0..10), model.int_var(0..10));
/// model.post((3 * x + 2 * y).le(20));
/// model.maximize(x);
/// let best = Solver::new(&model).assume([y.ge(4)]).solve()?.complete()?;
/// assert_eq!(best.map(|best| best.value(x)), Some(4));
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver<'a> {
    model: &'a Model,
    options: Options,
    assumptions: Vec<Literal>,
    start: Vec<Literal>,
}

impl<'a> Solver<'a> {
    /// A solver with the default [`Options`].
    pub fn new(model: &'a Model) -> Self {
        Self { model, options: Options::new(), assumptions: Vec::new(), start: Vec::new() }
    }

    /// Replaces the options.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Considers only solutions in which these literals hold, as well as any assumed before.
    pub fn assume(mut self, literals: impl IntoIterator<Item = impl Into<Literal>>) -> Self {
        self.assumptions.extend(literals.into_iter().map(Into::into));
        self
    }

    /// Tries these values first, as well as any given before. They need not be complete or feasible:
    /// if they are a solution it is the first one, and otherwise the search stays close to them.
    /// Counting and listing take no start.
    pub fn start(mut self, values: impl IntoIterator<Item = (IntVar, i64)>) -> Self {
        self.start.extend(values.into_iter().map(|(var, value)| var.eq(value)));
        self
    }

    /// One solution, or the best one if the model has an objective. `None` if none was found.
    pub fn solve(&self) -> Result<Outcome<Option<Solution>>, Error> {
        first::solve(self)
    }

    /// Every solution, lazily; or, if the model has an objective, each better than the last.
    ///
    /// They come in the order of the chosen heuristic, or else of the model's search, or else in
    /// lexicographic order of the variables as they were created.
    pub fn solutions(&self) -> Result<Solutions<'a>, Error> {
        let question =
            if self.model.objective.is_some() { Question::Solve } else { Question::List };
        Solutions::new(self, question)
    }

    /// The number of solutions, or [`Error::TooLarge`] if there are 2^128 or more. An objective is ignored.
    pub fn count(&self) -> Result<Outcome<u128>, Error> {
        let outcome = self.count_big()?;
        let count = outcome.so_far().to_u128().ok_or_else(Error::count_overflow)?;
        Ok(outcome.map(|_| count))
    }

    /// The number of solutions, however large.
    ///
    /// ```
    /// # use ferz::{Model, Solver};
    /// let mut model = Model::new();
    /// let days = model.int_vars(365, 1..=3);
    /// days.windows(2).for_each(|pair| model.post(pair[0].ne(pair[1])));
    /// let count = Solver::new(&model).count_big()?.complete()?;
    /// assert_eq!((count.to_u128(), count.to_string().len()), (None, 111));
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn count_big(&self) -> Result<Outcome<BigCount>, Error> {
        let mut count = count::Count::new(self)?;
        let work = count.whole();
        Ok(count.finish(work, None)?.total(true)?.map(BigCount))
    }

    /// Draws `count` solutions from the [seed](Options::seed), each uniformly and independently, so one may come twice.
    /// There are none if the model has none. It counts first, and an objective is ignored.
    ///
    /// ```
    /// # use ferz::{Model, Solver, all_different};
    /// let mut model = Model::new();
    /// let cards = model.int_vars(5, 1..=5);
    /// model.post(all_different(&cards));
    /// let shuffles = Solver::new(&model).sample(1000)?.complete()?;
    /// let aces = shuffles.iter().filter(|shuffle| shuffle.value(cards[0]) == 1).count();
    /// assert!((150..250).contains(&aces));
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn sample(&self, count: usize) -> Result<Outcome<Vec<Solution>>, Error> {
        Ok(count::sample(self, count)?.map(|(solutions, _)| solutions))
    }

    /// Lists every solution and checks that each declared symmetry maps it to a solution.
    /// It answers [`Error::FalseSymmetry`] if one does not. Call it from tests, on small instances.
    pub fn verify_symmetries(&self) -> Result<Outcome<()>, Error> {
        let whole = self.clone().options(self.options.clone().up_to_symmetry(false));
        let mut solutions = Solutions::new(&whole, Question::List)?;
        let generators = symmetry::Group::generators(self.model)?;
        for solution in solutions.by_ref() {
            if !generators.images(&solution.values).all(|image| self.model.accepts(&image)) {
                return Err(Error::FalseSymmetry);
            }
        }
        Ok(Outcome { found: (), bound: None, stop: solutions.stop(), stats: solutions.stats() })
    }

    /// The first mistake in the model, the assumptions or the start.
    fn validate(&self) -> Result<(), Error> {
        self.model.validate(self.assumptions.iter().chain(&self.start).map(|literal| literal.var))
    }
}
