//! One instance to answer, with what every verb needs to search and to print.

use std::cell::RefCell;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use super::ending::{Cause, Ending, Totals, tell};
use super::history::Recorder;
use super::live::has_terminal;
use super::output::{Spool, UNKNOWN};
use super::request::Request;
use super::standing;
use super::watch::Watch;
use crate::problems::problem::{Format, Instance};
use crate::{Options, Solver, Stats, Stop};

pub(super) struct Task<'a> {
    pub(super) request: &'a Request,
    pub(super) watch: &'a Watch,
    pub(super) instance: &'a dyn Instance,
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
        if self.instance.objective().is_some() {
            options = self.show_progress(options);
        }
        Solver::new(self.instance.model()).options(options).assume(self.instance.assumptions())
    }

    fn show_progress(&self, options: Options) -> Options {
        let (started, sound) = (self.watch.started, self.instance.soundness());
        if self.request.progress {
            let place = self.locate("");
            self.recorder.follow(options, sound, move |standing| {
                let seconds = started.elapsed().as_secs_f64();
                tell(format_args!("{place}{}", standing::line(seconds, standing)));
            })
        } else if has_terminal() {
            let spool = Arc::clone(self.spool);
            self.recorder.follow(options, sound, move |it| spool.show(it.to_string()))
        } else if self.request.stats {
            self.recorder.follow(options, sound, drop)
        } else {
            options
        }
    }

    /// Prints the whole answer to the instance.
    pub(super) fn print(&self, text: &[u8]) {
        if !text.is_empty() {
            self.spool.write(|out| {
                self.separate(0, out);
                out.extend_from_slice(text);
            });
        }
    }

    /// Prints a verdict, which says itself if its search was stopped, and passes `ended` on.
    pub(super) fn print_verdict(
        &self,
        text: &[u8],
        ended: Result<(), Ending>,
    ) -> Result<(), Ending> {
        match ended {
            Ok(()) => self.print(text),
            Err(Ending::Stopped(cause)) => self.print_stop(cause, |out| {
                if !text.is_empty() {
                    self.separate(0, out);
                }
                out.extend_from_slice(text);
            }),
            Err(_) => {}
        }
        ended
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

    /// The line that keeps an unanswered instance's place, in a format of one line for each.
    pub(super) fn placeholder(&self) -> String {
        let is_json = matches!(self.format(), Format::Json | Format::Jsonl);
        format!("{}\n", if is_json { UNKNOWN } else { "unknown" })
    }

    /// How the answer ends, if its search was stopped.
    pub(super) fn ending(&self, stop: Option<Stop>) -> Option<Ending> {
        let limit = self.deadline.map_or(Cause::TimeLimit, |_| Cause::InstanceLimit);
        Some(match stop? {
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

    /// An instance given as an argument needs no pointing out.
    pub(super) fn locate(&self, message: impl Display) -> String {
        match self.line {
            Some(_) => self.request.locate(self.line, &message.to_string()),
            None => message.to_string(),
        }
    }
}
