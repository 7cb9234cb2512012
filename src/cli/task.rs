//! One instance to answer, with what every verb needs to search and to print.

use std::fmt::Display;

use super::ending::{Cause, Ending, Tally};
use super::output::Spool;
use super::request::Request;
use super::watch::Watch;
use crate::problems::problem::{Format, Instance};
use crate::{Options, Solution, Solver, Stats, Stop};

pub(super) struct Task<'a> {
    pub(super) request: &'a Request,
    pub(super) watch: &'a Watch,
    pub(super) instance: &'a dyn Instance,
    pub(super) line: Option<usize>,
    /// Whether nothing is printed before this answer.
    pub(super) is_first: bool,
    pub(super) threads: usize,
    pub(super) spool: &'a Spool,
}

impl Task<'_> {
    pub(super) fn format(&self) -> Format {
        self.request.question.format
    }

    pub(super) fn options(&self) -> Options {
        self.request.options.clone().threads(self.threads)
    }

    pub(super) fn solver(&self) -> Solver<'_> {
        let (request, mut options) = (self.request, self.options());
        if let Some(tree) = &request.tree {
            options = tree.follow(options);
        }
        Solver::new(self.instance.model()).options(options).assume(self.instance.assumptions())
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

    /// Appends the separator, if an instance or `earlier` solutions came before.
    pub(super) fn separate(&self, earlier: u64, out: &mut Vec<u8>) {
        if earlier > 0 || !self.is_first {
            out.extend(self.instance.separator(self.format()).bytes());
        }
    }

    /// Records a search's effort, and ends the run if the search was stopped.
    pub(super) fn account(
        &self,
        stop: Option<Stop>,
        stats: &Stats,
        tally: &mut Tally,
    ) -> Result<(), Ending> {
        tally.stats += *stats;
        let cause = |stop| match stop {
            Stop::GaveUp | Stop::WrongSolution => Cause::GaveUp,
            _ => self.watch.cause().unwrap_or(Cause::TimeLimit),
        };
        stop.map_or(Ok(()), |stop| Err(Ending::Stopped(cause(stop))))
    }

    pub(super) fn confirm_exhausted(
        &self,
        last: Option<&Solution>,
        count: u128,
    ) -> Result<(), Ending> {
        self.instance.confirm_exhausted(last, count).map_err(|why| self.refuse(why))
    }

    pub(super) fn refuse(&self, why: impl Display) -> Ending {
        Ending::Failed(self.locate(why))
    }

    /// An instance given as an argument needs no pointing out.
    pub(super) fn locate(&self, message: impl Display) -> String {
        match self.line {
            Some(_) => self.request.locate(self.line, &message.to_string()),
            None => message.to_string(),
        }
    }
}
