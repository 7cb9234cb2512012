//! `solve`: one solution, a listing, or the best one and whether it is proved.

use crate::cli::ending::{Cause, Ending};
use crate::cli::progress::Standing;
use crate::cli::subject::Subject;
use crate::cli::task::Task;
use crate::cli::writers::{Listed, Listing, Proof, Writer};
use crate::cli::{search, trace};
use crate::count;
use crate::puzzle::{Format, Given};
use crate::{Solution, Solver};

pub(super) fn answer(task: &Task) -> Result<(), Ending> {
    let schema = task.instance.model().schema();
    let start = task.start_values()?.into_iter();
    let start = start.filter_map(|Given { cell, value }| Some((schema.var(cell)?, value)));
    let (options, tracer) = trace::start(task)?;
    let solver = task.solver_with(options).start(start);
    let mut printer = Printer::new(task, None);
    let searched = match task.model.optimizes() {
        true if task.request.flags.all_optimal => match printer.prove(&solver) {
            Ok(Some(best)) => return list_optimal(task, &best, &printer.standing),
            proved => proved.map(|_| true),
        },
        true if task.request.flags.samples => {
            let why = "it has an objective; add --all-optimal to draw from its optimal solutions";
            return Err(Ending::refused(format_args!("cannot sample: {why}")));
        }
        _ => printer.search(&solver),
    };
    printer.end(&searched);
    let drawn = match (tracer, &searched) {
        (Some(tracer), Ok(_) | Err(Ending::Stopped(_))) => {
            trace::finish(&tracer, task, searched.is_err())
        }
        _ => Ok(()),
    };
    task.spool.set_pending(false);
    drawn.and(searched.map(drop))
}

/// Lists the solutions that are as good as `best`, or if it is stopped before any, `best` itself.
fn list_optimal(task: &Task, best: &Solution, optimum: &Standing) -> Result<(), Ending> {
    let (searched, count) = task.at_optimum(optimum, |task, solver| {
        let mut printer = Printer::new(task, Some(optimum));
        (printer.search(solver), printer.count)
    });
    let mut printer = Printer { count, ..Printer::new(task, Some(optimum)) };
    if count == 0 && matches!(searched, Err(Ending::Stopped(_))) {
        printer.print(best, true)?;
    }
    printer.end(&searched);
    task.spool.set_pending(false);
    searched.map(drop)
}

/// Runs the search, and hands its solutions to the format's writer.
struct Printer<'a> {
    task: &'a Task<'a>,
    writer: &'static dyn Writer,
    /// Whether each solution is to improve on the last, and whether each reaches a proved optimum.
    improves: bool,
    is_at_optimum: bool,
    /// The solutions printed.
    count: u64,
    /// Room for one solution.
    text: Vec<u8>,
    standing: Standing,
}

impl<'a> Printer<'a> {
    fn new(task: &'a Task<'a>, optimum: Option<&Standing>) -> Self {
        Self {
            task,
            writer: task.writer(),
            improves: optimum.is_none() && task.model.optimizes(),
            is_at_optimum: optimum.is_some(),
            count: 0,
            text: Vec::new(),
            standing: optimum.cloned().unwrap_or_default(),
        }
    }

    /// An optimal solution, which it prints only if the proof is cut short.
    fn prove(&mut self, solver: &Solver<'_>) -> Result<Option<Solution>, Ending> {
        let task = self.task;
        task.spool.set_pending(true);
        let searched = search::solve(solver, &task.instance.soundness())?;
        self.standing = searched.standing.clone();
        let proved = task.conclude(&searched);
        if let Some(best) = searched.best().filter(|_| proved.is_err()) {
            self.print(best, false)?;
        }
        proved.map(|()| searched.last)
    }

    /// Prints the solutions that were asked for, or else the last, and says whether the search was exhausted.
    fn search(&mut self, solver: &Solver<'_>) -> Result<bool, Ending> {
        let (task, improves) = (self.task, self.improves);
        let (listing, sound) = (task.request.flags.listing, task.instance.soundness());
        // A program that follows the progress also hears each better solution.
        let is_followed = improves && task.request.is_embedded && task.request.progress;
        let listing = listing.or(is_followed.then_some(u64::MAX));
        if let Some(size) = listing.filter(|_| task.request.flags.samples) {
            return self.sample(solver, size);
        }
        let lags = listing.is_none() || (improves && self.writer.marks_optimum());
        // A puzzle's optimum is one line of `jsonl`, so that the lines match the instances.
        let is_one_line =
            task.format() == Format::Jsonl && matches!(task.request.subject, Subject::Problem(_));
        let mut previous = None;
        let each = |solution: &Solution, scores| {
            task.spool.set_pending(true);
            let mut earlier = None;
            if lags && listing.is_some() && !is_one_line {
                earlier = previous.replace(solution.clone());
            }
            if let Some(due) = if lags { earlier.as_ref() } else { Some(solution) } {
                if improves {
                    self.standing = Standing::new(scores, &sound);
                }
                self.print(due, false)?;
            }
            // The last solution of an optimisation is followed by its bound.
            task.spool.set_pending(improves);
            Ok(())
        };
        let searched = match (improves, listing) {
            (false, None) => search::solve(solver, &sound)?,
            _ => search::list(solver, &sound, listing.unwrap_or(u64::MAX), each)?,
        };
        if improves {
            self.standing = searched.standing.clone();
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
        let own = self.improves.then(|| self.standing.with(solution, self.task.model));
        let standing = own.as_ref().or(self.is_at_optimum.then_some(&self.standing));
        let is_optimal = is_optimal || self.is_at_optimum;
        let listed = Listed { solution, earlier: self.count, standing, is_optimal };
        self.text.clear();
        self.writer.solution(self.task, &listed, &mut self.text)?;
        self.task.spool.write(|out| out.extend_from_slice(&self.text));
        self.count += 1;
        Ok(())
    }

    /// Ends the answer, given whether the search was exhausted.
    fn end(&self, searched: &Result<bool, Ending>) {
        match *searched {
            Ok(is_exhausted) => self.close(is_exhausted),
            Err(Ending::Stopped(cause)) => self.interrupt(cause),
            Err(_) => self.task.spool.write(|out| self.writer.abandon(&self.unfinished(), out)),
        }
    }

    /// The solutions so far. Those that reach a proved optimum need no word on the bound.
    fn unfinished(&self) -> Listing<'_> {
        let has_best = self.count > 0 && self.improves;
        let proof = has_best.then_some(Proof { standing: &self.standing, is_optimal: false });
        Listing { count: self.count, proof }
    }

    fn close(&self, is_exhausted: bool) {
        let (task, mut listing, mut end) = (self.task, self.unfinished(), Vec::new());
        let is_proved = self.is_at_optimum || is_exhausted && self.improves;
        if self.count > 0 && is_proved {
            listing.proof = Some(Proof { standing: &self.standing, is_optimal: true });
        }
        self.writer.close(task, &listing, is_exhausted, &mut end);
        if self.count == 0 && is_exhausted && task.request.subject.file().is_some() {
            task.spool.note("there is no solution; `ferz check` with the same model and data says which rules clash".into());
        }
        if self.count == 0 && end.is_empty() {
            return task.spool.note(task.locate("no solution"));
        }
        task.spool.write(|out| {
            if self.count == 0 {
                task.separate(0, out);
            }
            out.append(&mut end);
        });
    }

    fn interrupt(&self, cause: Cause) {
        let (task, listing) = (self.task, self.unfinished());
        task.print_stop(cause, |out| self.writer.interrupt(task, &listing, cause, out));
        let mut note = match listing.proof {
            Some(_) => "the best solution so far is not proved optimal".into(),
            None => format!("partial listing: {} solution(s) so far", self.count),
        };
        if listing.proof.is_some() || self.standing.has_bound() {
            note += &format!("; {}", self.standing);
        }
        task.spool.note(task.locate(note));
    }
}
