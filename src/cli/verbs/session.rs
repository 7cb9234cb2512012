//! Runs the searches and flattenings of one verb, and prints what it finds.
//!
//! A user's model comes flattened as it is, which propagates best but has no rules. It is flattened
//! again, with its rules guarded, only when something is to be blamed. A built-in puzzle has its
//! rules from the start.

use super::focus::Focus;
use super::frame::{Frame, laws};
use crate::cli::ending::{Cause, Ending};
use crate::cli::finding::Finding;
use crate::cli::task::Task;
use crate::cli::writers::Report;
use crate::minizinc::rules::Scope;
use crate::puzzle::{Given, Instance};
use crate::{Error, Inquiry, Literal, Model, Outcome, Solution, Solver};

pub(super) struct Session<'a> {
    pub(super) task: &'a Task<'a>,
    /// Why the latest result is partial, if it is.
    pub(super) stop: Option<Cause>,
    /// The givens that `--answer` adds to a puzzle.
    pub(super) added: Vec<Given>,
    pub(super) focus: Focus,
    /// How many findings have been printed.
    printed: u64,
}

impl<'a> Session<'a> {
    pub(super) fn new(task: &'a Task<'a>) -> Result<Self, Ending> {
        let added =
            if task.instance.puzzle().is_some() { task.start_values()? } else { Vec::new() };
        let focus = Focus::new(&task.request.flags, task.instance)?;
        Ok(Self { task, stop: None, added, focus, printed: 0 })
    }

    /// The frame of the task's own instance.
    pub(super) fn frame(&self) -> Result<Frame<'a>, Ending> {
        match self.task.instance.puzzle() {
            Some(puzzle) => Ok(Frame::of_puzzle(puzzle, &self.focus, &self.added)),
            None => self.model_frame(None),
        }
    }

    fn model_frame(&self, reopened: Option<Box<dyn Instance>>) -> Result<Frame<'a>, Ending> {
        let instance = reopened.as_deref().unwrap_or(self.task.instance);
        let answer = self.task.request.start.as_ref().map(|answer| answer.fill(instance));
        let answer = answer.transpose()?.unwrap_or_default();
        if reopened.is_none() {
            answer.lost.iter().for_each(|lost| self.task.spool.note(format!("warning: {lost}")));
        }
        Ok(Frame::of_model(self.task.instance, reopened, &self.focus, answer))
    }

    /// Whether [`Self::frame`] lacks the model's rules, so that it cannot say what is to blame.
    pub(super) fn hides_rules(&self) -> bool {
        self.task.request.subject.is_model()
    }

    /// Flattens the model again.
    pub(super) fn flatten(&self, scope: Scope) -> Result<Frame<'a>, Ending> {
        self.model_frame(Some(self.open(scope)?))
    }

    /// The model with its named rules; or with each item as a rule, if it names none or its laws clash.
    pub(super) fn flatten_rules(&mut self, is_satisfiable: bool) -> Result<Frame<'a>, Ending> {
        let named = self.open(Scope::Named)?;
        let serves = !named.model().rules().is_empty()
            && (is_satisfiable || self.solve(&laws(named.model()), &[])?.is_some());
        if serves { self.model_frame(Some(named)) } else { self.flatten(Scope::Items) }
    }

    fn open(&self, scope: Scope) -> Result<Box<dyn Instance>, Ending> {
        let Task { request, watch, spool, .. } = *self.task;
        // A stopped run then waits until MiniZinc's files are removed.
        spool.set_pending(true);
        let source = request.source(Some(scope), watch);
        spool.set_pending(false);
        request.only_instance(source?)
    }

    pub(super) fn solver<'m>(&self, model: &'m Model) -> Solver<'m> {
        Solver::new(model).options(self.task.options())
    }

    pub(super) fn inquiry<'m>(
        &self,
        model: &'m Model,
        clues: &[Literal],
    ) -> Result<Inquiry<'m>, Ending> {
        Ok(self.solver(model).inquiry(clues)?)
    }

    pub(super) fn solve(
        &mut self,
        model: &Model,
        clues: &[Literal],
    ) -> Result<Option<Solution>, Ending> {
        self.complete(self.solver(model).assume(clues).solve())
    }

    /// Runs a search whose result is worth printing even if it is partial, as it is if [`Self::stop`] is then set.
    pub(super) fn so_far<T>(
        &mut self,
        search: impl FnOnce() -> Result<Outcome<T>, Error>,
    ) -> Result<T, Ending> {
        // A large search takes a while to wind down.
        self.task.spool.set_pending(true);
        self.record(search()?)
    }

    /// Notes a search's effort and whether it was stopped, and gives what it found.
    pub(super) fn record<T>(&mut self, outcome: Outcome<T>) -> Result<T, Ending> {
        match self.task.record(outcome.stop(), outcome.stats()) {
            Err(Ending::Stopped(cause)) => self.stop = Some(cause),
            ended => ended?,
        }
        // A stopped run then waits until the result is formatted.
        self.task.spool.set_pending(self.stop.is_some());
        Ok(outcome.into_so_far())
    }

    /// The result of a search that is of no use unless it is complete.
    pub(super) fn complete<T>(&mut self, outcome: Result<Outcome<T>, Error>) -> Result<T, Ending> {
        let found = self.record(outcome?)?;
        self.go_on().map(|()| found)
    }

    /// Ends the verb if a search was stopped.
    pub(super) fn go_on(&self) -> Result<(), Ending> {
        self.stop.map_or(Ok(()), |cause| Err(Ending::Stopped(cause)))
    }

    pub(super) fn is_complete(&self) -> bool {
        self.stop.is_none()
    }

    /// How a search ends that has found nothing, where something is known to exist.
    pub(super) fn missing(&self) -> Ending {
        let why = "the model has other solutions once its rules are guarded; please report it";
        self.stop.map_or_else(|| Ending::refused(why), Ending::Stopped)
    }

    /// Prints a finding that is not the verb's last word.
    pub(super) fn print(&mut self, finding: &Finding<'_>) -> Result<(), Ending> {
        let text = self.format(finding)?;
        self.task.spool.write(|out| out.extend(text));
        self.printed += 1;
        Ok(())
    }

    /// Prints the last finding, which says itself if its search was stopped, and ends the verb.
    pub(super) fn conclude(&self, finding: Option<&Finding<'_>>) -> Result<(), Ending> {
        self.task.spool.set_pending(true);
        let text = finding.map(|finding| self.format(finding)).transpose()?.unwrap_or_default();
        match self.stop {
            Some(cause) => self.task.print_stop(cause, |out| out.extend(text)),
            None => self.task.spool.write(|out| out.extend(text)),
        }
        self.go_on()
    }

    /// The finding, after the separator that it needs. A format may have nothing to say of it.
    fn format(&self, finding: &Finding<'_>) -> Result<Vec<u8>, Ending> {
        let mut text = Vec::new();
        self.task.separate(self.printed, &mut text);
        let separator = text.len();
        let report = Report { task: self.task, finding, added: &self.added, focus: &self.focus };
        self.task.writer().report(&report, &mut text)?;
        if text.len() == separator {
            text.clear();
        }
        Ok(text)
    }
}
