//! The `ferz` command line.
//!
//! The `args` of a verb become a checked `request`.
//! One thread reads instances into a `backlog`, `workers` answer them in batches with the
//! `verbs`, and the main thread prints each batch's `output` in the order of the input.

mod args;
mod backlog;
mod bench;
mod catalog;
mod clues;
mod count;
mod ending;
mod follow;
pub mod fzn;
mod history;
mod input;
mod inquiry;
mod live;
mod minizinc;
mod names;
mod optimal;
mod output;
mod report;
mod request;
mod solve;
mod standing;
mod start;
mod storage;
mod subject;
mod task;
mod verbs;
mod watch;
mod workers;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;

use self::args::{Arguments, Command, Minizinc};
use self::ending::{Ending, Totals};
use self::request::Request;
use self::start::Start;
use self::watch::Watch;
use crate::problems::problem::Verb;

/// Runs the command that the process's arguments give.
pub fn main() -> ExitCode {
    if let Some(relayed) = minizinc::driver::relay() {
        return relayed.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let started = Instant::now();
    let mut totals = Totals::default();
    let result = match Arguments::try_parse() {
        Ok(arguments) => run(arguments.command, started, &mut totals),
        Err(usage) if usage.use_stderr() => {
            let _ = usage.print();
            return ExitCode::from(ending::ERROR);
        }
        Err(help) => help.print().map_err(Ending::unwritten),
    };
    ExitCode::from(ending::conclude(result, &totals))
}

/// The model in a FlatZinc text, or the line of its fault, for the fuzz target.
#[cfg(fuzzing)]
pub fn read_flatzinc(source: &str) -> Result<crate::Model, usize> {
    let program = crate::flatzinc::read(source).map_err(|error| error.line)?;
    Ok(program.model().clone())
}

/// Reads the instances in `text` with the reader that `choice` picks, for the fuzz target.
/// The error is the line of the first fault, if it has one.
#[cfg(fuzzing)]
pub fn read_instances(choice: u8, text: &[u8]) -> Result<(), Option<usize>> {
    use crate::problems::{
        self,
        problem::{Format, Question},
    };
    let (choice, count) = (usize::from(choice), problems::ALL.len());
    let problem = problems::ALL[choice % count];
    let verb = Some(Verb::ALL[choice / count % Verb::ALL.len()]);
    let question = Question {
        verb: (verb.filter(|&verb| problem.verbs.contains(&verb))).unwrap_or(Verb::Solve),
        format: Format::Text,
        is_colored: false,
        is_listing: false,
        colors: None,
    };
    let lines = problems::input::Lines::new(std::io::Cursor::new(text.to_vec()));
    let mut instances = (problem.read)(lines, question);
    instances.try_for_each(|item| item.map(drop).map_err(|error| error.line))
}

fn run(command: Command, started: Instant, totals: &mut Totals) -> Result<(), Ending> {
    let (request, file) = match command {
        Command::Solve {
            job,
            all,
            all_optimal,
            limit,
            sample,
            up_to_symmetry,
            null,
            start,
            follow,
        } => {
            follow.admit(&job.search)?;
            let request = Request::new(Verb::Solve, job)?
                .listing(
                    limit.or(sample).map(NonZero::get).or((all || all_optimal).then_some(u64::MAX)),
                )
                .up_to_symmetry(up_to_symmetry);
            (
                Request {
                    follow,
                    writes_null: null,
                    samples: sample.is_some(),
                    all_optimal,
                    ..request
                },
                start,
            )
        }
        Command::Count { job, all_optimal, limit, up_to_symmetry, storage } => {
            // Whatever can be solved has optimal solutions to count.
            let like = if all_optimal { Verb::Solve } else { Verb::Count };
            let request =
                Request::admitted_as(like, Verb::Count, job)?.up_to_symmetry(up_to_symmetry);
            let count_limit = limit.map(NonZero::get);
            (Request { storage, all_optimal, count_limit, ..request }, None)
        }
        Command::Check { job, answer, redundant } => {
            (Request { seeks_redundant: redundant, ..Request::new(Verb::Check, job)? }, answer)
        }
        Command::Repair { job, moves, answer } => {
            (Request { moves, ..Request::new(Verb::Repair, job)? }, answer)
        }
        Command::Hint { job, answer } => (Request::new(Verb::Hint, job)?, answer),
        Command::Generate { job, count } => {
            (Request { puzzles: count.get(), ..Request::new(Verb::Generate, job)? }, None)
        }
        Command::Merge { files } => return count::merge::run(&files),
        Command::Bench(bench) => return bench::run(&bench, started),
        Command::Problems => return catalog::problems().map_err(Ending::unwritten),
        Command::Minizinc(Minizinc::Install { dir }) => return minizinc::install::run(dir),
        Command::Completions { shell } => {
            return catalog::completions(shell).map_err(Ending::unwritten);
        }
    };
    request.admit(file.as_deref())?;
    answer(request, file, started, totals)
}

fn answer(
    mut request: Request,
    start: Option<PathBuf>,
    started: Instant,
    totals: &mut Totals,
) -> Result<(), Ending> {
    let wants_stats = request.stats;
    let question = request.question;
    let watch = Watch::start(started, request.time_limit).map_err(Ending::unstarted)?;
    let unanswered = request.unanswered();
    let subject = request.subject.clone();
    let start = start.map(|path| watch.wait_for(move || Start::read(path, &subject))?);
    let source = start.transpose().and_then(|start| {
        request.start = start;
        request.source(&watch)
    });
    let source = source.inspect_err(|ending| {
        if let Ending::Stopped(_) = ending {
            output::show_stop(&mut std::io::stdout(), &unanswered);
        }
    });
    let source = request.storage.admit(source?);
    let batches = workers::start(request, source, &watch).map_err(Ending::unstarted)?;
    let result = output::print(&batches, question, &unanswered, &watch, totals);
    if wants_stats {
        totals.print_stats(started.elapsed());
    }
    result
}
