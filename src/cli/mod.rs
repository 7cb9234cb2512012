//! The command line, for any list of [problems](crate::puzzle): see [`run`].

// The `args` of a verb become a checked `request`.
// One thread reads instances into a `backlog`, a `pool` of threads answers them in batches with the
// `verbs`, `writers` put each solution or `finding` into a format, and the main thread prints
// each batch's `spool` to the `output`, in the order of the input.

mod answer;
mod args;
mod backlog;
mod bench;
pub(crate) mod built;
mod catalog;
mod choices;
mod count;
#[cfg(feature = "python")]
pub(crate) mod embedded;
mod ending;
mod finding;
// The entry point of `fzn-ferz` is not part of the library's interface.
#[doc(hidden)]
pub mod fzn;
mod input;
mod live;
mod method;
mod minizinc;
mod output;
mod pool;
mod priorities;
mod program;
mod progress;
mod request;
mod saving;
mod search;
mod spool;
mod stored;
mod subject;
mod task;
mod trace;
mod verbs;
mod watch;
mod writers;

use std::env;
use std::ffi::OsString;
use std::num::NonZero;
use std::process::ExitCode;
use std::time::Instant;

use self::answer::Start;
use self::args::{Command, Minizinc, VerbCommand};
use self::ending::{Ending, Totals};
use self::program::Program;
use self::request::{Request, VerbFlags};
use self::watch::Watch;
use crate::puzzle::{Problem, Verb};

/// Runs the command that the process's arguments give, on one of these problems or on a MiniZinc model.
///
/// It is all that `main` has to do, and the first thing: it handles signals, may leave threads running,
/// and starts this program again to talk to MiniZinc. Help and completions use the name under which
/// the program was started.
///
/// ```no_run
/// // This is the `ferz` command.
/// fn main() -> std::process::ExitCode {
///     ferz::cli::run(ferz::problems::ALL)
/// }
/// ```
pub fn run(problems: &[&'static Problem]) -> ExitCode {
    run_with(problems, env::args_os().collect()).into()
}

/// Gives the exit status. The first of the `words` is the program's name.
pub(crate) fn run_with(problems: &[&'static Problem], words: Vec<OsString>) -> u8 {
    if let Some(relayed) = crate::minizinc::relay() {
        return relayed.is_err().into();
    }
    let started = Instant::now();
    let mut totals = Totals::default();
    let program = Program::new(problems).started_as(words.first());
    let result = match program.parse(words) {
        Ok(arguments) => dispatch(&program, arguments.command, started, &mut totals),
        Err(usage) if usage.use_stderr() => {
            let _ = usage.print();
            return ending::ERROR;
        }
        Err(help) => help.print().map_err(Ending::unwritten),
    };
    ending::conclude(result, &totals)
}

/// The model in a FlatZinc text, or the line of its fault, for the fuzz target.
#[cfg(feature = "_fuzzing")]
#[doc(hidden)]
pub fn read_flatzinc(source: &str) -> Result<crate::Model, usize> {
    let program = crate::flatzinc::read(source).map_err(|error| error.line)?;
    Ok(program.model().clone())
}

/// Reads the instances in `text` with the reader that `choice` picks, for the fuzz target.
/// The error is the line of the first fault, if it has one.
#[cfg(feature = "_fuzzing")]
#[doc(hidden)]
pub fn read_instances(choice: u8, text: &[u8]) -> Result<(), Option<usize>> {
    use crate::problems;
    use crate::puzzle::{Format, Lines, Question};
    let (choice, count) = (usize::from(choice), problems::ALL.len());
    let problem = problems::ALL[choice % count];
    let verb = Some(Verb::ALL[choice / count % Verb::ALL.len()]);
    let question = Question {
        verb: (verb.filter(|&verb| problem.verbs.contains(&verb))).unwrap_or(Verb::Solve),
        format: Format::Text,
        is_colored: false,
        is_listing: false,
        option: None,
    };
    let lines = Lines::new(std::io::Cursor::new(text.to_vec()));
    let mut instances = (problem.read)(lines, question);
    instances.try_for_each(|item| item.map(drop).map_err(|error| error.line))
}

fn dispatch(
    program: &Program,
    command: Command,
    started: Instant,
    totals: &mut Totals,
) -> Result<(), Ending> {
    match command {
        Command::Verb(verb) => answer(request(*verb)?, started, totals),
        Command::Merge { files } => stored::merge::run(&files),
        Command::Bench(bench) => bench::run(&program.name, &bench, started),
        Command::Problems => catalog::problems(program).map_err(Ending::unwritten),
        Command::Minizinc(Minizinc::Install { dir }) => minizinc::install::run(dir),
        Command::Completions { shell } => {
            catalog::completions(program, shell).map_err(Ending::unwritten)
        }
    }
}

fn request(command: VerbCommand) -> Result<Request, Ending> {
    let none = VerbFlags::default();
    let (verb, common, flags) = match command {
        VerbCommand::Solve {
            common,
            all,
            all_optimal,
            gap,
            limit,
            sample,
            up_to_symmetry,
            start,
            trace,
        } => {
            trace::validate(&trace, &common.search)?;
            let most = limit.or(sample).map(NonZero::get);
            let flags = VerbFlags {
                listing: most.or((all || all_optimal).then_some(u64::MAX)),
                samples: sample.is_some(),
                gap,
                all_optimal,
                up_to_symmetry,
                answer: start,
                trace,
                ..none
            };
            (Verb::Solve, common, flags)
        }
        VerbCommand::Count { common, all_optimal, limit, up_to_symmetry, storage } => {
            let count_limit = limit.map(NonZero::get);
            let flags = VerbFlags { all_optimal, count_limit, up_to_symmetry, storage, ..none };
            (Verb::Count, common, flags)
        }
        VerbCommand::Check { common, answer, redundant } => {
            (Verb::Check, common, VerbFlags { answer, seeks_redundant: redundant, ..none })
        }
        VerbCommand::Repair { common, moves, answer, priorities } => {
            (Verb::Repair, common, VerbFlags { moves, answer, priorities, ..none })
        }
        VerbCommand::Hint { common, answer, all } => {
            (Verb::Hint, common, VerbFlags { answer, all_steps: all, ..none })
        }
        VerbCommand::Generate { common, count, clues, symmetric, grade } => {
            let flags =
                VerbFlags { puzzles: count.get(), clues, is_symmetric: symmetric, grade, ..none };
            (Verb::Generate, common, flags)
        }
    };
    Request::new(verb, common, flags)
}

fn answer(mut request: Request, started: Instant, totals: &mut Totals) -> Result<(), Ending> {
    let wants_stats = request.stats;
    let question = request.question;
    let watch = Watch::start(started, request.time_limit).map_err(Ending::unstarted)?;
    let unanswered = writers::unanswered(&request);
    let subject = request.subject.clone();
    let start = request.flags.answer.clone();
    let start =
        start.map(|path| watch.wait_for(move || Start::read(path, &subject, question.verb))?);
    let source = start.transpose().and_then(|start| {
        request.start = start;
        request.source(None, &watch)
    });
    let source = source.inspect_err(|ending| {
        if let Ending::Stopped(_) = ending {
            let _ = output::print_now(unanswered.as_bytes());
        }
    });
    let source = request.check_instances(source?);
    let batches = pool::start(request, source, &watch).map_err(Ending::unstarted)?;
    let result = output::print(&batches, question, &unanswered, &watch, totals);
    if wants_stats {
        totals.print_stats(started.elapsed());
    }
    result
}
