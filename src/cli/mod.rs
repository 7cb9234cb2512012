//! The `ferz` command line.
//!
//! One thread reads instances into a `backlog`, `workers` answer them in batches with the
//! `verbs`, and the main thread prints each batch's `output` in the order of the input.

mod args;
mod backlog;
mod bench;
mod count;
mod ending;
pub mod fzn;
mod input;
mod minizinc;
mod output;
mod solve;
mod tree;
mod verbs;
mod watch;
mod workers;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;

use self::args::{Action, Arguments, Request, Subject};
use self::ending::{Ending, Tally};
use self::watch::Watch;
use crate::problems::problem::Verb;
use crate::{Stats, problems};

/// Runs the command that the process's arguments give.
pub fn main() -> ExitCode {
    if let Some(relayed) = minizinc::driver::relay() {
        return relayed.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let started = Instant::now();
    let mut tally = Tally::default();
    let result = match Arguments::try_parse() {
        Ok(arguments) => arguments.into_action().and_then(|action| match action {
            Action::Answer(request) => answer(*request, started, &mut tally),
            Action::Bench(bench) => bench::run(&bench, started),
            Action::Merge(files) => count::merge::run(&files),
            Action::ListProblems => list_problems().map_err(Ending::unwritten),
            Action::Install(folder) => minizinc::install::run(folder),
        }),
        Err(usage) if usage.use_stderr() => {
            let _ = usage.print();
            return ExitCode::from(ending::ERROR);
        }
        Err(help) => help.print().map_err(Ending::unwritten),
    };
    ExitCode::from(ending::conclude(result, &tally))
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
    use problems::problem::{Format, Question};
    let (choice, count) = (usize::from(choice), problems::ALL.len());
    let problem = problems::ALL[choice % count];
    let verb = Some(Verb::ALL[choice / count % Verb::ALL.len()]);
    let question = Question {
        verb: (verb.filter(|&verb| problem.declines(verb).is_none())).unwrap_or(Verb::Solve),
        format: Format::Text,
        is_colored: false,
        is_listing: false,
        colors: None,
    };
    let lines = problems::input::Lines::new(io::Cursor::new(text.to_vec()));
    let mut instances = problem.read(lines, question);
    instances.try_for_each(|item| item.map(drop).map_err(|error| error.line))
}

fn answer(request: Request, started: Instant, tally: &mut Tally) -> Result<(), Ending> {
    let wants_stats = request.stats;
    let question = request.question;
    let watch = Watch::start(started, request.time_limit).map_err(Ending::unstarted)?;
    let source = request.storage.admit(input::source(&request, &watch)?);
    let batches = workers::start(request, source, &watch).map_err(Ending::unstarted)?;
    let result = output::print(&batches, question, &watch, tally);
    if wants_stats {
        print_stats(&tally.stats, started.elapsed());
    }
    result
}

fn print_stats(stats: &Stats, elapsed: Duration) {
    ending::tell(format_args!(
        "kernel: {}\nnodes: {}\nfailures: {}\npropagations: {}\nrestarts: {}\npeak_depth: {}\n\
         seconds: {:.6}",
        stats.kernel,
        stats.nodes,
        stats.failures,
        stats.propagations,
        stats.restarts,
        stats.peak_depth,
        elapsed.as_secs_f64(),
    ));
}

fn list_problems() -> io::Result<()> {
    let mut out = io::stdout().lock();
    for &problem in problems::ALL {
        writeln!(out, "{}: {}", problem.name(), problem.summary())?;
        for verb in Verb::ALL
            .into_iter()
            .filter(|&verb| problem.declines(verb).is_none())
        {
            let (name, expects) = (verb.name(), problem.expects(verb));
            let formats = Subject::Builtin(problem).format_names(verb);
            writeln!(out, "  {name:<6}  {expects}; formats: {formats}")?;
        }
    }
    writeln!(
        out,
        "FILE.mzn, FILE.fzn: a MiniZinc or FlatZinc model of your own"
    )?;
    for verb in [Verb::Solve, Verb::Count] {
        let formats = Subject::Model(PathBuf::new()).format_names(verb);
        writeln!(
            out,
            "  {:<6}  any data files of a .mzn model; formats: {formats}",
            verb.name()
        )?;
    }
    out.flush()
}
