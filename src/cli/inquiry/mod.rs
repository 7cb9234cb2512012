//! `check`, `repair`, `hint` and `generate` for a model of the user's own.
//!
//! A model comes flattened as it is, which propagates best but has no rules. It is flattened again,
//! with its rules guarded, only when something is to be blamed. Two [`Flattening`]s have nothing in
//! common but names.

mod check;
mod flattening;
mod generate;
mod hint;
mod repair;

use self::flattening::Flattening;
use super::ending::{Cause, Ending};
use super::report::{Report, STOPPED, json_of};
use super::task::Task;
use crate::minizinc::rules::Scope;
use crate::problems::kit::problem::{Format, Instance, Verb};
use crate::{Error, Inquiry, Literal, Model, Outcome, Solution, Solver};

pub(super) fn answer(task: &Task) -> Result<(), Ending> {
    let mut session = Session { task, stop: None };
    let verb = task.request.question.verb;
    let plain = session.flattening(None)?;
    let report = match verb {
        Verb::Check => check::answer(&mut session, &plain),
        Verb::Repair => repair::answer(&mut session, &plain),
        Verb::Hint => hint::answer(&mut session, &plain),
        _ => generate::answer(&mut session, &plain),
    };
    let report = match report {
        Err(Ending::Stopped(cause)) => {
            session.stop = Some(cause);
            Report::new("unknown", STOPPED)
        }
        report => report?,
    };
    let is_judged = verb == Verb::Check && session.is_complete();
    task.totals.borrow_mut().some_did_not_pass |= is_judged && !report.passes();
    // What `generate` prints is a `.dzn` file.
    let mark = if verb == Verb::Generate { '%' } else { '#' };
    task.print_verdict(&report.write_marked(task.format(), mark), session.go_on())
}

/// Runs the searches and flattenings of one verb.
struct Session<'a> {
    task: &'a Task<'a>,
    /// Why the latest result is partial, if it is.
    stop: Option<Cause>,
}

impl Session<'_> {
    /// That of a reopened instance, or else of the task's.
    fn flattening(&mut self, reopened: Option<Box<dyn Instance>>) -> Result<Flattening, Ending> {
        let instance = reopened.as_deref().unwrap_or(self.task.instance);
        let flattening = Flattening::new(instance, self.task.request.start.as_ref())?;
        Ok(Flattening { reopened, ..flattening })
    }

    fn instance<'f>(&'f self, flattening: &'f Flattening) -> &'f dyn Instance {
        flattening.reopened.as_deref().unwrap_or(self.task.instance)
    }

    /// Flattens the model again.
    fn flatten(&mut self, scope: Scope) -> Result<Flattening, Ending> {
        self.flattening(Some(self.open(scope)?))
    }

    fn open(&self, scope: Scope) -> Result<Box<dyn Instance>, Ending> {
        let Task { request, watch, spool, .. } = *self.task;
        // A stopped run then waits until MiniZinc's files are removed.
        spool.set_pending(true);
        let source = request.source(Some(scope), watch);
        spool.set_pending(false);
        let read = source?().next().expect("a model is one instance");
        let (_, instance) =
            read.map_err(|error| Ending::Failed(request.locate(error.line, &error.message)))?;
        Ok(instance)
    }

    /// The model with its named rules; or with each item as a rule, if it names none or its laws clash.
    fn flatten_rules(&mut self, is_satisfiable: bool) -> Result<Flattening, Ending> {
        let named = self.open(Scope::Named)?;
        let serves = !named.model().rules().is_empty()
            && (is_satisfiable || self.solve(&laws(named.model()), &[])?.is_some());
        if serves { self.flattening(Some(named)) } else { self.flatten(Scope::Items) }
    }

    fn inquiry<'m>(&self, model: &'m Model, clues: &[Literal]) -> Result<Inquiry<'m>, Ending> {
        let solver = Solver::new(model).options(self.task.options());
        Ok(solver.inquiry(clues)?)
    }

    fn solve(&mut self, model: &Model, clues: &[Literal]) -> Result<Option<Solution>, Ending> {
        let solver = Solver::new(model).options(self.task.options());
        self.complete(solver.assume(clues).solve())
    }

    /// Runs a search whose result is worth printing even if it is partial, as it is if [`Self::stop`] is then set.
    fn so_far<T>(
        &mut self,
        search: impl FnOnce() -> Result<Outcome<T>, Error>,
    ) -> Result<T, Ending> {
        // A large search takes a while to wind down.
        self.task.spool.set_pending(true);
        self.record(search()?)
    }

    fn record<T>(&mut self, outcome: Outcome<T>) -> Result<T, Ending> {
        match self.task.record(outcome.stop(), outcome.stats()) {
            Err(Ending::Stopped(cause)) => self.stop = Some(cause),
            ended => ended?,
        }
        // A stopped run then waits until the result is formatted.
        self.task.spool.set_pending(self.stop.is_some());
        Ok(outcome.into_so_far())
    }

    fn complete<T>(&mut self, outcome: Result<Outcome<T>, Error>) -> Result<T, Ending> {
        let found = self.record(outcome?)?;
        self.go_on().map(|()| found)
    }

    fn go_on(&self) -> Result<(), Ending> {
        self.stop.map_or(Ok(()), |cause| Err(Ending::Stopped(cause)))
    }

    fn is_complete(&self) -> bool {
        self.stop.is_none()
    }

    /// Checks that unbounded variables leave it proved that there are only `count` solutions.
    fn confirm(&self, flattening: &Flattening, count: u128) -> Result<(), Ending> {
        Ok(self.instance(flattening).confirm_exhausted(None, count)?)
    }

    /// How a search ends that has found nothing, where something is known to exist.
    fn missing(&self) -> Ending {
        let why = "the model has other solutions once its rules are guarded; please report it";
        self.stop.map_or_else(|| Ending::refused(why), Ending::Stopped)
    }

    /// Adds solutions as `solve` prints them: in JSON, as a list if the `key` is `solutions`.
    fn with_solutions(
        &self,
        report: Report,
        key: &str,
        flattening: &Flattening,
        solutions: &[&Solution],
    ) -> Result<Report, Ending> {
        let format = self.task.format();
        let write =
            |solution, out: &mut _| self.instance(flattening).write_solution(solution, format, out);
        if format == Format::Text {
            let mut body = Vec::new();
            solutions.iter().try_for_each(|it| write(it, &mut body))?;
            return Ok(report.body(body));
        }
        let values = solutions.iter().map(|it| json_of(|out| write(it, out)));
        let mut values: Vec<_> = values.collect::<Result<_, _>>()?;
        Ok(report.field(key, if key == "solutions" { values.into() } else { values.remove(0) }))
    }
}

/// The model without its rules.
fn laws(model: &Model) -> Model {
    let mut laws = model.clone();
    laws.take_rules();
    laws.objective = None;
    laws
}
