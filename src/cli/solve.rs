//! `solve`: one solution, a listing, or the best one and whether it is proved.

use std::fmt::Display;

use serde::Serialize;
use serde_json::Value;

use super::ending::{Cause, Ending};
use super::output::{PARTIAL, UNKNOWN};
use super::progress::Standing;
use super::report::json_of;
use super::subject::Subject;
use super::task::Task;
use super::{search, trace};
use crate::count;
use crate::problems::kit::picture::{Picture, SVG};
use crate::problems::kit::problem::{End, Format, write_line};
use crate::{IntVar, Solution, Solver};

pub(super) fn answer(task: &Task) -> Result<(), Ending> {
    let start = task.start_values()?;
    let (options, tracer) = trace::start(task)?;
    let solver = task.solver_with(options).start(start);
    let mut printer = Printer::new(task, None);
    let searched = match task.instance.objective() {
        Some(objective) if task.request.flags.all_optimal => match printer.prove(&solver) {
            Ok(Some(best)) => return list_optimal(task, &best, best.value(objective)),
            proved => proved.map(|_| true),
        },
        Some(_) if task.request.flags.samples => {
            let why = "it has an objective; add --all-optimal to draw from its optimal solutions";
            return Err(Ending::refused(format_args!("cannot sample: {why}")));
        }
        _ => printer.search(&solver),
    };
    printer.end(&searched);
    let drawn = match (tracer, &searched) {
        (Some(it), Ok(_) | Err(Ending::Stopped(_))) => trace::finish(&it, task, searched.is_err()),
        _ => Ok(()),
    };
    task.spool.set_pending(false);
    drawn.and(searched.map(drop))
}

/// Lists the solutions that are as good as `best`, or if it is stopped before any, `best` itself.
fn list_optimal(task: &Task, best: &Solution, value: i64) -> Result<(), Ending> {
    let (searched, count) = task.at_optimum(value, |task, solver| {
        let mut printer = Printer::new(task, Some(value));
        (printer.search(solver), printer.count)
    });
    let mut printer = Printer { count, ..Printer::new(task, Some(value)) };
    if count == 0 && matches!(searched, Err(Ending::Stopped(_))) {
        printer.print(best, true)?;
    }
    printer.end(&searched);
    task.spool.set_pending(false);
    searched.map(drop)
}

/// A solution of an optimisation, in JSON.
#[derive(Serialize)]
struct Best {
    objective: i64,
    optimal: bool,
    bound: Option<i64>,
    #[serde(flatten)]
    solution: Value,
}

struct Printer<'a> {
    task: &'a Task<'a>,
    /// The proved optimum, if the solutions that reach it are being listed.
    optimum: Option<i64>,
    /// The solutions printed.
    count: u64,
    /// Room for one solution.
    text: Vec<u8>,
    standing: Standing,
}

impl<'a> Printer<'a> {
    fn new(task: &'a Task<'a>, optimum: Option<i64>) -> Self {
        let standing = Standing { objective: optimum, bound: optimum };
        Self { task, optimum, count: 0, text: Vec::new(), standing }
    }

    /// The objective, if each solution is to improve on the last.
    fn objective(&self) -> Option<IntVar> {
        self.task.instance.objective().filter(|_| self.optimum.is_none())
    }

    /// An optimal solution, which it prints only if the proof is cut short.
    fn prove(&mut self, solver: &Solver<'_>) -> Result<Option<Solution>, Ending> {
        let task = self.task;
        task.spool.set_pending(true);
        let searched = search::solve(solver, self.objective(), &task.instance.soundness())?;
        self.standing = searched.standing;
        let proved = task.conclude(&searched);
        if let Some(best) = searched.best().filter(|_| proved.is_err()) {
            self.print(best, false)?;
        }
        proved.map(|()| searched.last)
    }

    /// Prints the solutions that were asked for, or else the last, and says whether the search was exhausted.
    fn search(&mut self, solver: &Solver<'_>) -> Result<bool, Ending> {
        let (task, objective) = (self.task, self.objective());
        let (listing, sound) = (task.request.flags.listing, task.instance.soundness());
        if let Some(size) = listing.filter(|_| task.request.flags.samples) {
            return self.sample(solver, size);
        }
        // JSON says of each solution whether it is optimal, which only the search after it tells.
        let lags = listing.is_none() || (objective.is_some() && task.is_json());
        // A puzzle's optimum is one line of `jsonl`, so that the lines match the instances.
        let is_one_line =
            task.format() == Format::Jsonl && matches!(task.request.subject, Subject::Builtin(_));
        let mut previous = None;
        let each = |solution: &Solution, bound| {
            task.spool.set_pending(true);
            let earlier = (lags && listing.is_some() && !is_one_line)
                .then(|| previous.replace(solution.clone()))
                .flatten();
            if let Some(due) = if lags { earlier.as_ref() } else { Some(solution) } {
                if objective.is_some() {
                    self.standing = Standing::of(Some(solution), objective, bound, &sound);
                }
                self.print(due, false)?;
            }
            // The last solution of an optimisation is followed by its bound.
            task.spool.set_pending(objective.is_some());
            Ok(())
        };
        let searched = match (objective, listing) {
            (None, None) => search::solve(solver, None, &sound)?,
            _ => search::list(solver, objective, &sound, listing.unwrap_or(u64::MAX), each)?,
        };
        if objective.is_some() {
            self.standing = searched.standing;
        }
        let ended = task.conclude(&searched);
        if let Some(last) = searched.last.as_ref().filter(|_| lags) {
            task.spool.set_pending(true);
            self.print(last, searched.is_exhausted && ended.is_ok())?;
        }
        ended.map(|()| searched.is_exhausted)
    }

    fn sample(&mut self, solver: &Solver<'_>, size: u64) -> Result<bool, Ending> {
        let task = self.task;
        let outcome = count::sample(solver, size.try_into().unwrap_or(usize::MAX))?;
        let (solutions, total) = outcome.so_far();
        if outcome.is_complete() || !solutions.is_empty() {
            task.instance.confirm_exhausted(None, total.try_into().unwrap_or(u128::MAX))?;
        }
        task.spool.set_pending(true);
        solutions.iter().try_for_each(|solution| self.print(solution, false))?;
        task.record(outcome.stop(), outcome.stats()).map(|()| self.count == 0)
    }

    fn print(&mut self, solution: &Solution, is_optimal: bool) -> Result<(), Ending> {
        let (task, format) = (self.task, self.task.format());
        let objective = self.objective().map(|var| solution.value(var)).or(self.optimum);
        let write = |out: &mut _| task.instance.write_solution(solution, format, out);
        self.text.clear();
        match objective.filter(|_| task.is_json()) {
            Some(objective) => {
                let (optimal, bound) = (is_optimal || self.optimum.is_some(), self.standing.bound);
                let best = Best { objective, optimal, bound, solution: json_of(write)? };
                serde_json::to_writer(&mut self.text, &best).map_err(Ending::refused)?;
            }
            None => write(&mut self.text)?,
        }
        task.spool.write(|out| {
            match (format, self.count) {
                (Format::Json, 0) => out.push(b'['),
                (Format::Json, _) => out.extend_from_slice(b",\n "),
                _ => task.separate(self.count, out),
            }
            if let Some(value) = objective {
                self.remark(format_args!("objective: {value}"), out);
            }
            out.extend_from_slice(&self.text);
            if format == Format::Jsonl {
                out.push(b'\n');
            }
        });
        self.count += 1;
        Ok(())
    }

    /// Ends the answer, given whether the search was exhausted.
    fn end(&self, searched: &Result<bool, Ending>) {
        match *searched {
            Ok(is_exhausted) => self.close(is_exhausted),
            Err(Ending::Stopped(cause)) => self.mark_partial(cause),
            // Each solution says that it is not known to be optimal.
            Err(_) if self.task.format() == Format::Json && self.has_best() => {
                self.task.spool.write(|out| write_line(out, ']'));
            }
            Err(_) => {}
        }
    }

    fn has_best(&self) -> bool {
        self.count > 0 && self.objective().is_some()
    }

    fn close(&self, is_exhausted: bool) {
        let (task, count) = (self.task, self.count);
        let mut end = Vec::new();
        if count > 0 && task.instance.objective().is_some() {
            let is_proved = is_exhausted || self.optimum.is_some();
            let proof = if is_proved { "proved" } else { "not proved" };
            if !is_proved {
                self.remark_on_bound(&mut end);
            }
            match task.format() {
                Format::Own(SVG) => write_line(&mut end, format_args!("{proof} optimal")),
                _ => self.remark(format_args!("{proof} optimal"), &mut end),
            }
        }
        match task.format() {
            Format::Json => write_line(&mut end, if count == 0 { "[]" } else { "]" }),
            Format::Jsonl if count == 0 => write_line(&mut end, "null"),
            Format::Jsonl => {}
            format => {
                let ended = End { count, is_exhausted };
                task.instance.write_end(ended, format, &mut end);
            }
        }
        if count > 0 {
            task.spool.write(|out| out.append(&mut end));
        } else if end.is_empty() && task.format() == Format::Own(SVG) {
            Picture::new("No solution", (0.0, 0.0)).write(&mut end);
            task.print(&end);
        } else if end.is_empty() {
            task.spool.note(task.locate("no solution"));
        } else {
            task.print(&end);
        }
    }

    /// A JSON listing is left open, so that no parser takes it for the whole answer. The best
    /// solution so far needs no such mark, since it says that it is not known to be optimal.
    /// Where other answers follow, each instance must end its own and keep its place.
    fn mark_partial(&self, cause: Cause) {
        let (task, count) = (self.task, self.count);
        let goes_on = matches!(cause, Cause::InstanceLimit);
        let has_best = self.has_best();
        task.print_stop(cause, |out| match task.format() {
            Format::Text => {
                if has_best {
                    self.remark_on_bound(out);
                }
                task.separate(count, out);
                self.remark(PARTIAL, out);
            }
            Format::Json if has_best => write_line(out, ']'),
            Format::Json if count > 0 && goes_on => write_line(out, format_args!(",\n {UNKNOWN}]")),
            Format::Json if count > 0 => out.push(b'\n'),
            _ if count == 0 && goes_on && self.has_line_for_each() => {
                out.extend(task.placeholder().bytes());
            }
            _ => out.extend(task.request.unanswered().bytes()),
        });
        let mut note = match has_best {
            true => "the best solution so far is not proved optimal".into(),
            false => format!("partial listing: {count} solution(s) so far"),
        };
        if has_best || self.standing.bound.is_some() {
            note += &format!("; {}", self.standing);
        }
        task.spool.note(task.locate(note));
    }

    /// Whether an instance without a solution has a line that says so.
    fn has_line_for_each(&self) -> bool {
        (self.task.request.subject.about().has_line_for_each)(self.task.format())
    }

    fn remark_on_bound(&self, out: &mut Vec<u8>) {
        self.remark(format_args!("bound: {}", self.standing.bound_and_gap()), out);
    }

    /// Appends a comment line, in the one format that has them.
    fn remark(&self, remark: impl Display, out: &mut Vec<u8>) {
        if self.task.format() == Format::Text {
            let mark = self.task.request.subject.comment_mark();
            write_line(out, format_args!("{mark} {remark}"));
        }
    }
}
