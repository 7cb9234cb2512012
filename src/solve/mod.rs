//! Solving and listing. A [`plan`] says what runs for a request: a [`portfolio`] of [`workers`]
//! for one solution or the best, and otherwise one tree, which is a [`run`].

mod goals;
mod incremental;
mod listing;
mod options;
mod outcome;
pub(crate) mod plan;
pub(crate) mod portfolio;
pub(crate) mod run;
mod score;
mod solutions;
pub(crate) mod split;
pub(crate) mod stream;
pub(crate) mod symmetry;
pub(crate) mod workers;

pub use incremental::{Answer, Incremental};
pub use options::{Learning, Options};
pub use outcome::{BigCount, Outcome};
pub use score::{Progress, Score};
pub use solutions::Solutions;
pub use workers::{Worker, WorkerStats};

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
    pub(crate) model: &'a Model,
    pub(crate) options: Options,
    pub(crate) assumptions: Vec<Literal>,
    pub(crate) start: Vec<Literal>,
    /// The values at which the model's first goals are held, so that the next is the objective.
    pub(crate) held: Vec<i64>,
}

impl<'a> Solver<'a> {
    /// A solver with the default [`Options`].
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            options: Options::new(),
            assumptions: Vec::new(),
            start: Vec::new(),
            held: Vec::new(),
        }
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

    /// Like [`Self::solve`], but it gives `None` if there is no solution by the end of a head start, nor a proof.
    #[cfg(feature = "cli")]
    pub(crate) fn solve_if_easy(&self) -> Result<Option<Outcome<Option<Solution>>>, Error> {
        let mut stream = stream::Stream::new(self, Question::Solve)?;
        let is_easy = stream.is_ready_by(self.options.limits.tuning.explain.head_start, None);
        Ok(is_easy.then(|| self.finish(Solutions(solutions::Source::Stream(stream)))))
    }

    /// One solution, or the best one if the model has an objective or goals. `None` if none was found.
    pub fn solve(&self) -> Result<Outcome<Option<Solution>>, Error> {
        Ok(self.finish(Solutions::new(self, Question::Solve)?))
    }

    fn finish(&self, mut solutions: Solutions<'_>) -> Outcome<Option<Solution>> {
        let optimises = self.model.optimizes();
        let found = if optimises { solutions.by_ref().last() } else { solutions.next() };
        let stop = solutions.stop().filter(|_| optimises || found.is_none());
        Outcome { found, scores: solutions.scores(), stop, stats: solutions.stats() }
    }

    /// Every solution, lazily; or, if the model has an objective, each better than the last.
    ///
    /// They come in the order of the chosen heuristic, or else of the model's search, or else in
    /// lexicographic order of the variables as they were created.
    pub fn solutions(&self) -> Result<Solutions<'a>, Error> {
        let question = if self.model.optimizes() { Question::Solve } else { Question::List };
        Solutions::new(self, question)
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
        Ok(Outcome {
            found: (),
            scores: Vec::new(),
            stop: solutions.stop(),
            stats: solutions.stats(),
        })
    }

    /// The first mistake in the model, the assumptions or the start.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.model.validate(self.assumptions.iter().chain(&self.start).map(|literal| literal.var))
    }
}
