//! Many questions about one model, each under its own assumptions, with what was learnt kept.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use super::plan::{Plan, Question};
use super::{Learning, Options, Outcome, Solver};
use crate::budget::{Budget, Kernel};
use crate::engine::Literal;
use crate::error::Error;
use crate::model::Solution;
use crate::presolve::Presolved;
use crate::search::{Search, Strategy};

/// What [`Incremental::solve`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// A solution in which every assumption holds.
    Solution(Solution),
    /// The assumptions at these positions, in increasing order, cannot all hold. Fewer might clash
    /// too. It is empty only if there is no solution at all.
    Core(Vec<usize>),
    /// The search was stopped.
    Unknown,
}

/// A search that learns, and keeps its nogoods from one question to the next.
///
/// ```
/// use ferz::{Answer, Model, Solver};
///
/// let mut model = Model::new();
/// let [x, y, z] = [(); 3].map(|()| model.int_var(0..10));
/// model.post((x + y).le(8));
/// let mut search = Solver::new(&model).incremental()?;
/// let answer = search.solve(&[x.ge(5), z.eq(1), y.ge(4)])?.complete()?;
/// assert_eq!(answer, Answer::Core(vec![0, 2]));
/// assert!(matches!(search.solve(&[x.ge(5), y.ge(3)])?.complete()?, Answer::Solution(_)));
/// # Ok::<(), ferz::Error>(())
/// ```
#[must_use]
pub struct Incremental<'a> {
    model: Arc<Presolved<'a>>,
    options: Options,
    strategy: Strategy,
    /// Made by the first question that is not stopped meanwhile.
    search: Option<Search>,
}

impl<'a> Solver<'a> {
    /// A search for many questions. The solver's assumptions hold in all of them, its time and failure
    /// limits apply to each, and an objective is ignored. It always learns, in the general kernel.
    pub fn incremental(&self) -> Result<Incremental<'a>, Error> {
        let options = &self.options;
        if !matches!(options.kernel, Kernel::Auto | Kernel::General) {
            return Err(options.kernel.cannot_serve("it does not learn"));
        } else if options.learning == Learning::Off {
            return Err(Error::Unsupported("cores need learning, which is off".into()));
        }
        let plan = Plan::new(self, Question::Assume)?;
        Ok(Incremental {
            strategy: plan.strategy(true)?,
            model: plan.model,
            options: options.clone(),
            search: None,
        })
    }
}

impl Incremental<'_> {
    /// A solution in which `assumptions` hold, or some of them that cannot.
    pub fn solve(&mut self, assumptions: &[Literal]) -> Result<Outcome<Answer>, Error> {
        let model = &self.model;
        model.stated.validate(assumptions.iter().map(|literal| literal.var))?;
        let start = Instant::now();
        let mut budget = Budget::new(self.options.limits(start));
        if self.search.is_none() {
            let search = Search::new(model, &self.strategy, &mut budget)?;
            self.search = budget.stop().is_none().then_some(search);
        }
        let found = self.search.as_mut().map_or(Answer::Unknown, |search| {
            search.assume(assumptions, &mut budget);
            match search.next(&mut budget) {
                true => Answer::Solution(model.solution(search.domains().assignment().collect())),
                false if budget.stop().is_some() => Answer::Unknown,
                false => Answer::Core(search.core().to_vec()),
            }
        });
        (budget.stats.kernel, budget.stats.elapsed) = (Kernel::General, start.elapsed());
        let stop = budget.stop().filter(|_| found == Answer::Unknown);
        Ok(Outcome { found, scores: Vec::new(), stop, stats: budget.stats })
    }
}

impl fmt::Debug for Incremental<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Incremental").field("model", self.model.stated).finish_non_exhaustive()
    }
}
