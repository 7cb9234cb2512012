//! One instance to answer, with what every verb needs to search and to print.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use super::ending::{Cause, Ending, Totals, tell};
use super::live::has_terminal;
use super::progress::{Recorder, Standing, Step};
use super::request::Request;
use super::search::Searched;
use super::spool::Spool;
use super::verbs::projected;
use super::watch::Watch;
use super::writers::{self, Writer, events};
use crate::puzzle::{Format, Given, Instance};
use crate::{Model, Options, Restarts, Solver, Stats, Stop};

pub(super) struct Task<'a> {
    pub(super) request: &'a Request,
    pub(super) watch: &'a Watch,
    pub(super) instance: &'a dyn Instance,
    /// The instance's model, with the projection that the request asks for.
    pub(super) model: &'a Model,
    pub(super) line: Option<usize>,
    /// How many instances came before this one.
    pub(super) index: u64,
    pub(super) threads: usize,
    /// When the instance's own time limit passes, if that is before the run's.
    pub(super) deadline: Option<Instant>,
    pub(super) spool: &'a Arc<Spool>,
    pub(super) recorder: &'a Recorder,
    /// Those of the instance's batch.
    pub(super) totals: &'a RefCell<Totals>,
}

impl Task<'_> {
    pub(super) fn format(&self) -> Format {
        self.request.question.format
    }

    pub(super) fn writer(&self) -> &'static dyn Writer {
        if self.request.is_embedded { &events::Events } else { writers::of(self.format()) }
    }

    /// What `--start` or `--answer` says of the instance.
    pub(super) fn start_values(&self) -> Result<Vec<Given>, Ending> {
        let Some(start) = &self.request.start else { return Ok(Vec::new()) };
        let warn = |why| self.spool.note(format!("warning: {}", self.locate(why)));
        start.values(self.instance, self.index, warn)
    }

    pub(super) fn options(&self) -> Options {
        let options = self.request.options.clone().threads(self.threads);
        match self.deadline {
            Some(deadline) => options.deadline(deadline),
            None => options,
        }
    }

    pub(super) fn solver(&self) -> Solver<'_> {
        self.solver_with(self.options())
    }

    pub(super) fn solver_with(&self, mut options: Options) -> Solver<'_> {
        if self.model.optimizes() {
            options = self.show_progress(options);
        }
        Solver::new(self.model).options(options).assume(self.instance.assumptions())
    }

    /// Lets `answer` list or count the solutions that reach an optimum, in a model without an objective.
    pub(super) fn at_optimum<T>(
        &self,
        optimum: &Standing,
        answer: impl FnOnce(&Task, &Solver<'_>) -> T,
    ) -> T {
        let values = Vec::from_iter(optimum.0.iter().filter_map(|score| score.value));
        let whole = self.instance.with_all_optima(values[0], self.request.flags.up_to_symmetry);
        let instance = whole.as_deref().unwrap_or(self.instance);
        // Both instances have the same names, and those have been checked.
        let projected =
            whole.as_deref().and_then(|whole| projected(whole, &self.request.flags).ok());
        let mut model = projected.map_or_else(|| self.model.clone(), Cow::into_owned);
        let goals = model.goals.clone();
        model.drop_objective();
        for (goal, value) in goals.into_iter().zip(values) {
            model.post(goal.value.eq(value));
        }
        // Restarts were for the search for the optimum.
        let solver = Solver::new(&model).options(self.options().restarts(Restarts::None));
        answer(&Task { instance, ..*self }, &solver.assume(instance.assumptions()))
    }

    fn show_progress(&self, options: Options) -> Options {
        let (started, sound) = (self.watch.started, self.instance.soundness());
        if self.request.is_embedded {
            let spool = Arc::clone(self.spool);
            let show = move |step| spool.write(|out| events::progress(step, started, out));
            if self.request.progress { self.recorder.follow(options, sound, show) } else { options }
        } else if self.request.progress {
            let place = self.locate("");
            let show = move |step: Step| tell(format_args!("{place}{}", step.line(started)));
            self.recorder.follow(options, sound, show)
        } else if has_terminal() {
            let spool = Arc::clone(self.spool);
            self.recorder.follow(options, sound, move |step| spool.show(step.to_string()))
        } else if self.request.stats {
            self.recorder.follow(options, sound, drop)
        } else {
            options
        }
    }

    /// Appends the separator, if an instance or `earlier` solutions came before.
    pub(super) fn separate(&self, earlier: u64, out: &mut Vec<u8>) {
        if earlier > 0 || self.index > 0 {
            out.extend(self.instance.separator(self.format()).bytes());
        }
    }

    /// Lets `append` end the answer to a stopped search.
    pub(super) fn print_stop(&self, cause: Cause, append: impl FnOnce(&mut Vec<u8>)) {
        match cause {
            Cause::InstanceLimit => self.spool.write(append),
            _ => self.spool.write_stop(append),
        }
    }

    /// How the answer ends, if its search was stopped.
    pub(super) fn ending(&self, stop: Option<Stop>) -> Option<Ending> {
        let limit = self.deadline.map_or(Cause::TimeLimit, |_| Cause::InstanceLimit);
        Some(match stop? {
            // That is what was asked for.
            Stop::Gap => return None,
            Stop::WrongSolution => Ending::wrong_solution(),
            Stop::GaveUp => Ending::Stopped(Cause::GaveUp),
            _ => Ending::Stopped(self.watch.cause().unwrap_or(limit)),
        })
    }

    /// Records a search's effort, and ends the answer if the search was stopped.
    pub(super) fn record(&self, stop: Option<Stop>, stats: &Stats) -> Result<(), Ending> {
        self.totals.borrow_mut().stats += *stats;
        self.ending(stop).map_or(Ok(()), Err)
    }

    /// As [`Self::record`], and checks that an exhausted search proves what it seems to.
    pub(super) fn conclude(&self, searched: &Searched<'_>) -> Result<(), Ending> {
        match self.record(searched.stop, &searched.stats) {
            Ok(()) if searched.is_exhausted => {
                Ok(self.instance.confirm_exhausted(searched.best(), searched.count.into())?)
            }
            Err(Ending::Stopped(Cause::GaveUp)) if searched.best().is_some() => {
                Err(Ending::Stopped(Cause::Stalled))
            }
            ended => ended,
        }
    }

    /// An instance given as an argument needs no pointing out.
    pub(super) fn locate(&self, message: impl Display) -> String {
        match self.line {
            Some(_) => self.request.locate(self.line, message),
            None => message.to_string(),
        }
    }
}
