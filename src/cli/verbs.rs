//! `solve`, `count`, `check` and `repair`, for one instance of any problem.

use std::fmt::Display;

use super::args::Request;
use super::ending::{Cause, Ending, Tally};
use super::input;
use super::output::Spool;
use super::watch::Watch;
use crate::problems::problem::{Format, Instance, Verb, write_line};
use crate::{Options, Solution, Solver, Stats, Stop};

/// One instance to answer, and where the answer goes.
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
    pub(super) fn answer(&self, tally: &mut Tally) -> Result<(), Ending> {
        match self.request.question.verb {
            Verb::Solve => self.solve(tally),
            Verb::Count => self.count(tally),
            Verb::Check => self.check(tally),
            Verb::Repair => self.repair(tally),
        }
    }

    fn solve(&self, tally: &mut Tally) -> Result<(), Ending> {
        let mut listed = 0;
        let result = if let Some(most) = self.request.listing {
            let solver = self.solver();
            let mut solutions = solver.solutions().map_err(|error| self.refuse(error))?;
            while listed < most
                && let Some(solution) = solutions.next()
            {
                self.print_solution(&solution, listed);
                listed += 1;
            }
            // Threads search ahead, and may have been stopped after all that was asked for.
            let stop = solutions.stop().filter(|_| listed < most);
            self.account(stop, &solutions.stats(), tally)
        } else {
            let outcome = self.solver().solve().map_err(|error| self.refuse(error))?;
            if let Some(solution) = outcome.so_far() {
                self.print_solution(solution, 0);
                listed = 1;
            }
            self.account(outcome.stop(), outcome.stats(), tally)
        };
        match result {
            Ok(()) => self.close_listing(listed),
            Err(_) => self.mark_partial(listed),
        }
        result
    }

    fn print_solution(&self, solution: &Solution, earlier: u64) {
        let format = self.format();
        self.spool.write(|out| {
            match (format, earlier) {
                (Format::Json, 0) => out.push(b'['),
                (Format::Json, _) => out.extend_from_slice(b",\n "),
                _ => self.separate(earlier, out),
            }
            self.instance.write_solution(solution, format, out);
            if format == Format::Jsonl {
                out.push(b'\n');
            }
        });
    }

    fn close_listing(&self, listed: u64) {
        let mut end = Vec::new();
        match self.format() {
            Format::Json => write_line(&mut end, if listed == 0 { "[]" } else { "]" }),
            format => self.instance.write_end(listed, format, &mut end),
        }
        if listed > 0 {
            self.spool.write(|out| out.append(&mut end));
        } else if end.is_empty() {
            self.spool.note(self.locate("no solution"));
        } else {
            self.print(&end);
        }
    }

    /// A JSON array is left open, so that no parser takes it for the whole answer.
    fn mark_partial(&self, listed: u64) {
        self.spool.write(|out| match self.format() {
            Format::Text => {
                self.separate(listed, out);
                write_line(out, "# partial: the search was stopped");
            }
            Format::Json if listed > 0 => out.push(b'\n'),
            _ => {}
        });
        let note = format!("partial listing: {listed} solution(s) so far");
        self.spool.note(self.locate(note));
    }

    /// A bare number is also JSON, so every format prints the same.
    fn count(&self, tally: &mut Tally) -> Result<(), Ending> {
        let outcome = self.solver().count().map_err(|error| self.refuse(error))?;
        let count = outcome.so_far();
        if outcome.is_complete() {
            self.spool.write(|out| write_line(out, count));
        } else {
            let note = format!("partial count: {count} solution(s) so far");
            self.spool.note(self.locate(note));
        }
        self.account(outcome.stop(), outcome.stats(), tally)
    }

    fn check(&self, tally: &mut Tally) -> Result<(), Ending> {
        let mut text = Vec::new();
        let outcome = self
            .instance
            .check(self.options(), self.format(), &mut text);
        let outcome = outcome.map_err(|error| self.refuse(error))?;
        self.print(&text);
        tally.some_did_not_pass |= !outcome.so_far();
        self.account(outcome.stop(), outcome.stats(), tally)
    }

    fn repair(&self, tally: &mut Tally) -> Result<(), Ending> {
        let mut text = Vec::new();
        let outcome = self
            .instance
            .repair(self.options(), self.format(), &mut text);
        let outcome = outcome.map_err(|error| self.refuse(error))?;
        self.print(&text);
        self.account(outcome.stop(), outcome.stats(), tally)
    }

    fn format(&self) -> Format {
        self.request.question.format
    }

    fn options(&self) -> Options {
        self.request.options.clone().threads(self.threads)
    }

    fn solver(&self) -> Solver<'_> {
        Solver::new(self.instance.model())
            .options(self.options())
            .assume(self.instance.assumptions())
    }

    /// Prints the whole answer to the instance.
    fn print(&self, text: &[u8]) {
        if !text.is_empty() {
            self.spool.write(|out| {
                self.separate(0, out);
                out.extend_from_slice(text);
            });
        }
    }

    /// Appends the separator, if an instance or `earlier` solutions came before.
    fn separate(&self, earlier: u64, out: &mut Vec<u8>) {
        if earlier > 0 || !self.is_first {
            out.extend(self.instance.separator(self.format()).bytes());
        }
    }

    /// Records a search's effort, and ends the run if the search was stopped.
    fn account(&self, stop: Option<Stop>, stats: &Stats, tally: &mut Tally) -> Result<(), Ending> {
        tally.stats += *stats;
        let cause = || self.watch.cause().unwrap_or(Cause::TimeLimit);
        stop.map_or(Ok(()), |_| Err(Ending::Stopped(cause())))
    }

    fn refuse(&self, why: impl Display) -> Ending {
        Ending::Failed(self.locate(why))
    }

    /// An instance given as an argument needs no pointing out.
    fn locate(&self, message: impl Display) -> String {
        match self.line {
            Some(_) => input::locate(self.request, self.line, &message.to_string()),
            None => message.to_string(),
        }
    }
}
