//! Counting. A count is a list of [parts](crate::solve::split) and a [`tally`] of those that are finished; [`workers`]
//! move each from the one to the other. At any moment the two are the whole count, so they can be
//! shown, stored or shared among machines. A part is counted by the [`method`] that suits the model.

mod components;
mod counter;
mod cut;
mod method;
mod orbits;
mod pace;
mod sample;
#[cfg(feature = "cli")]
pub(crate) mod stored;
mod tally;
#[cfg(test)]
mod tests;
mod workers;

pub(crate) use crate::solve::split::{Branch, Part};
pub(crate) use sample::sample;
pub(crate) use tally::Tally;

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::budget::{Kernel, Stop};
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::model::Solution;
use crate::packed::Compiled;
use crate::presolve::Presolved;
use crate::solve::plan::{Plan, Question};
use crate::solve::run::Run;
use crate::solve::split::Splitter;
use crate::solve::symmetry::Group;
use crate::solve::{BigCount, Outcome, Solver};
use counter::Counter;
use method::Method;

/// Looks at the unfinished parts and the tally of the others several times a second, and may stop the count.
pub(crate) type Observer<'a> = &'a mut (dyn FnMut(&[Part], &Tally) -> ControlFlow<()> + Send);

/// A count at some moment.
#[derive(Clone, Default)]
pub(crate) struct Work {
    pub branches: Vec<Branch>,
    /// The unfinished parts.
    pub parts: Vec<Part>,
    pub tally: Tally,
    /// What was found in parts that were stopped midway, and are still in `parts`.
    pub partial: Tally,
}

/// What all threads need to cut parts and to count them.
pub(crate) struct Scheme<'a> {
    model: Arc<Presolved<'a>>,
    method: Method,
    kernel: Kernel,
    /// The compiled model, if the packed kernel is to run.
    packed: Option<Compiled>,
    memory: usize,
    /// The whole group, if classes are counted in place of solutions.
    classes: Option<Group>,
    /// Taken from the model's table whichever kernel runs, so that every kernel gets the same parts.
    tie_order: Vec<IntVar>,
    /// Whether the caller needs the parts themselves, to store them or to draw from them. They are then cut even where the
    /// search would branch on a hidden variable, which may repeat work; and a method chosen since cuts them alike under every kernel.
    pub needs_parts: bool,
    /// Once this many solutions are found, the count is cancelled.
    pub limit: Option<u128>,
}

/// A count that is ready to start.
pub(crate) struct Count<'a> {
    run: Run<'a>,
    /// The symmetries that may shorten it.
    group: Option<Group>,
    pub scheme: Scheme<'a>,
}

impl Solver<'_> {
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
        let mut count = Count::new(self)?;
        let work = count.whole();
        Ok(count.finish(work, None)?.total(true)?.map(BigCount))
    }

    /// Draws `count` solutions from the [seed](crate::Options::seed), each uniformly and independently, so one may come twice.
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
        Ok(sample(self, count)?.map(|(solutions, _)| solutions))
    }
}

impl<'a> Count<'a> {
    pub fn new(solver: &Solver<'a>) -> Result<Self, Error> {
        Self::for_question(solver, Question::Count)
    }

    /// A count whose parts are to be stored.
    #[cfg(feature = "cli")]
    pub fn stored(solver: &Solver<'a>) -> Result<Self, Error> {
        Self::for_question(solver, Question::StoredCount)
    }

    fn for_question(solver: &Solver<'a>, question: Question) -> Result<Self, Error> {
        let run = Run::new(Plan::new(solver, question)?)?;
        let (mut group, options) = (run.symmetries()?, &run.options);
        let classes = group.as_ref().filter(|_| options.up_to_symmetry).cloned();
        group.take_if(|group| !options.symmetry || options.up_to_symmetry && !group.all_survive());
        let is_free = !options.names_heuristic() && run.model.branchings.is_empty();
        let tie_order = is_free.then(|| run.any_table()).flatten().map(|table| table.tie_order());
        let scheme = Scheme {
            model: run.model.clone(),
            method: Method::Visit,
            kernel: options.kernel,
            packed: run.packed.clone(),
            memory: options.memory,
            classes,
            tie_order: tie_order.unwrap_or_default(),
            needs_parts: question == Question::StoredCount,
            limit: None,
        };
        Ok(Self { run, group, scheme })
    }

    /// Chooses a method, and gives the count with a part for each branch. A small one may be finished already.
    pub fn whole(&mut self) -> Work {
        let by_orbits = self.group.as_ref().and_then(|group| orbits::branches(&self.run, group));
        let mut work = Work::new(by_orbits);
        if !self.has_choice()
            || self.run.table().is_none() && !self.scheme.needs_parts && self.try_out(&mut work)
        {
            return work;
        }
        self.choose();
        self.work_for_method(work)
    }

    fn work_for_method(&mut self, by_orbits: Work) -> Work {
        match &self.scheme.method {
            Method::Visit => by_orbits,
            Method::Components(..) => Work::new(None),
            Method::Join(table, classes) => {
                let Run { search, budget, .. } = &mut self.run;
                search.enter::<&[Literal]>([], budget);
                let lines: Vec<_> = classes.lines(table, search.domains()).collect();
                // A symmetry does not say how it moves auxiliary variables, which the lines may hold.
                let group = self.group.clone().filter(|_| !self.scheme.model.has_auxiliaries());
                Work::new(group.and_then(|group| orbits::by_lines(&lines, group)))
            }
        }
    }

    /// Options that describe a search get just that search, so that its figures can be compared.
    fn has_choice(&self) -> bool {
        let Run { options, search, .. } = &self.run;
        options.objection_to_other_kernels().is_none()
            && self.scheme.classes.is_none()
            && self
                .scheme
                .limit
                .is_none_or(|limit| limit > self.run.budget.tuning().count.few_wanted)
            && !search.is_unsatisfiable()
    }

    fn choose(&mut self) {
        let Scheme { needs_parts, kernel, limit, .. } = self.scheme;
        let Run { model, search, .. } = &self.run;
        // A table knows no projection: parts that were cut between a join's classes would share solutions.
        let hides =
            model.vars().any(|var| search.is_hidden(var) && !search.domains().is_fixed(var));
        let table = if needs_parts && !hides { self.run.any_table() } else { self.run.table() };
        if needs_parts && table.is_none() {
            // Such a count is not tried out, but the estimate starts from where that would stop.
            let (search, mut budget) =
                (&mut self.run.search, self.run.budget.trial(self.run.budget.tuning().count.trial));
            if search.enter::<&[Literal]>([], &mut budget) {
                while search.next_block(&mut budget).is_some() {}
            }
        }
        self.scheme.method = Method::choose(
            &mut self.run,
            table,
            limit,
            needs_parts || kernel != Kernel::Packed,
            needs_parts,
        );
        if matches!(self.scheme.method, Method::Components(..)) && kernel != Kernel::Packed {
            self.run.budget.stats.kernel = Kernel::General;
        }
    }

    /// Finishes the work if that takes only a moment.
    fn try_out(&mut self, work: &mut Work) -> bool {
        let (mut budget, mut tally) =
            (self.run.budget.trial(self.run.budget.tuning().count.trial), Tally::default());
        let mut counter = Counter::new(&self.scheme, &mut self.run.search, 0, 1);
        let splitter = Splitter { rule: &self.scheme, branches: &work.branches };
        for part in &work.parts {
            if budget.stop().is_none() && splitter.visit(part, counter.search, &mut budget) {
                tally.absorb(&counter.count(&work.branches[part.branch], &mut budget));
            }
        }
        if budget.stop().is_none() {
            self.run.budget.join(&budget);
            // What has reached the limit may be only a part of each branch.
            let is_cut = self.scheme.limit.is_some_and(|limit| tally.so_far() >= limit.into());
            if is_cut {
                self.run.budget.halt(Stop::Cancelled);
            }
            (work.parts, work.tally) = (Vec::new(), tally);
        }
        work.parts.is_empty()
    }

    /// Cuts the work into about `target` parts, smallest first, unless it is stopped.
    fn split(&mut self, work: &mut Work, target: usize) {
        let Run { search, budget, .. } = &mut self.run;
        let splitter = Splitter { rule: &self.scheme, branches: &work.branches };
        let parts = splitter.largest_first(&work.parts, target, search, budget);
        if budget.stop().is_none() {
            work.parts = parts;
        }
    }

    /// A join has only the threads that there is room for, as one without room would sweep, which is far slower.
    fn threads(&self) -> usize {
        let room = match &self.scheme.method {
            Method::Join(_, classes) if self.scheme.packed.is_some() => {
                self.scheme.memory / classes.tally_bytes().saturating_mul(4)
            }
            _ => usize::MAX,
        };
        self.run.options.thread_count().min(room).max(1)
    }

    /// Counts until no part is left, or until it is stopped. With an observer, parts are kept short.
    pub fn finish(
        &mut self,
        mut work: Work,
        observer: Option<Observer<'_>>,
    ) -> Result<Outcome<Work>, Error> {
        let threads = self.threads();
        // A join's parts are of nearly one size, and each lists placements anew.
        let parts = self.run.budget.tuning().count.parts_per_thread
            / if matches!(self.scheme.method, Method::Join(..)) { 8 } else { 1 };
        self.split(&mut work, (threads - 1) * parts);
        if self.run.budget.stop().is_none() {
            workers::run(self, &mut work, observer)?;
        }
        Ok(self.run.outcome(work))
    }
}

impl Work {
    fn new(branches: Option<Vec<Branch>>) -> Self {
        let branches = branches.unwrap_or_else(|| vec![Branch::WHOLE]);
        let parts = (0..branches.len()).map(|at| Part::new(at, Vec::new())).collect();
        Self { parts, branches, ..Self::default() }
    }
}

impl Outcome<Work> {
    /// The number of solutions found. `is_whole` says that the work was all of a count.
    pub(crate) fn total(&self, is_whole: bool) -> Result<Outcome<BigUint>, Error> {
        let mut tally = self.found.tally.clone();
        tally.absorb(&self.found.partial);
        let found = if is_whole && self.is_complete() { tally.total()? } else { tally.so_far() };
        Ok(Outcome { scores: Vec::new(), found, stop: self.stop, stats: self.stats })
    }
}
