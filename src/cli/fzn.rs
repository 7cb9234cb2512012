//! `fzn-ferz`: MiniZinc's standard flags, output and statistics.

use std::mem;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;

use super::ending::{self, Ending, Totals, tell};
use super::input;
use super::method::MethodArgs;
use super::output::print_now;
use super::progress::{Recorder, Step};
use super::search::{self, Searched};
use super::watch::Watch;
use crate::flatzinc::{self, Program, ReadError, SOLUTION_END};
use crate::puzzle::write_line;
use crate::{Solution, Solver, Stop, WorkerStats};

const UNKNOWN: &str = "=====UNKNOWN=====";

/// Solves a FlatZinc model. To use it from MiniZinc, run `ferz minizinc install`.
#[derive(Parser)]
#[command(name = "fzn-ferz", version, args_override_self = true)]
#[command(after_help = "Example:\n  fzn-ferz -a -t 10000 model.fzn")]
struct Arguments {
    /// The FlatZinc file, or `-` for standard input
    file: PathBuf,
    /// Print every solution, or every improving one
    #[arg(short, long)]
    all_solutions: bool,
    /// Stop after this many solutions of a model without an objective; 0 is no limit
    #[arg(short, long, value_name = "COUNT")]
    num_solutions: Option<u64>,
    /// Print every improving solution
    #[arg(short, long)]
    intermediate: bool,
    /// Let the solver choose the search
    #[arg(short, long)]
    free_search: bool,
    #[command(flatten)]
    method: MethodArgs,
    /// Print statistics
    #[arg(short, long)]
    statistics: bool,
    /// Report each better solution or bound on standard error
    #[arg(short, long)]
    verbose: bool,
    /// The threads to search on
    #[arg(short, long, value_name = "THREADS", default_value_t = 1)]
    parallel: usize,
    /// The seed of every random choice
    #[arg(short, long, value_name = "SEED", default_value_t = 0, allow_negative_numbers = true)]
    random_seed: i128,
    /// Stop after this many milliseconds, reading included; 0 is no limit
    #[arg(short, long, value_name = "MS", default_value_t = 0)]
    time_limit: u64,
}

/// Runs the command that the process's arguments give.
pub fn main() -> ExitCode {
    run_with(std::env::args_os().collect()).into()
}

/// Gives the exit status. The first of the `words` is the program's name.
pub(crate) fn run_with(words: Vec<std::ffi::OsString>) -> u8 {
    let started = Instant::now();
    ending::conclude(run(&Arguments::parse_from(words), started), &Totals::default())
}

fn run(arguments: &Arguments, started: Instant) -> Result<(), Ending> {
    let limit = Some(Duration::from_millis(arguments.time_limit)).filter(|limit| !limit.is_zero());
    let watch = Watch::start(started, limit).map_err(Ending::unstarted)?;
    let path = arguments.file.clone();
    let program = match watch.wait_for(move || read(&path)) {
        Err(Ending::Stopped(_)) => return print_line(UNKNOWN).or(Ok(())),
        read => read?.map_err(Ending::Failed)?,
    };
    for warning in program.warnings() {
        tell(format_args!("warning: {warning}"));
    }
    let init_time = started.elapsed();
    if arguments.verbose {
        tell(format_args!("read {:?} in {init_time:.1?}", program.model()));
    }
    let mut options = arguments
        .method
        .options()
        .free_search(arguments.free_search)
        .threads(arguments.parallel)
        .seed(arguments.random_seed as u64);
    if arguments.verbose {
        let show = move |step: Step| tell(step.line(started));
        options = Recorder::default().follow(options, program.unbounded(), show);
    }
    let solver = Solver::new(program.model()).options(watch.limit(options));
    let searched = answer(arguments, &program, &solver).map_err(|ending| match ending {
        Ending::Refused(why) => Ending::Failed(format!("{}: {why}", arguments.file.display())),
        ending => ending,
    })?;
    if arguments.statistics {
        print(statistics(&program, &searched, init_time).as_bytes())?;
    }
    let Searched { standing, stats, .. } = &searched;
    if standing.has_solution() && !standing.is_optimal() {
        tell(format_args!("not proved optimal: {standing}"));
    }
    standing.doubts(true).into_iter().filter(|_| standing.has_solution()).for_each(tell);
    if arguments.verbose {
        tell(format_args!("searched {} nodes in {:.1?}", stats.nodes, stats.elapsed));
    }
    // The process is about to end, which frees a large model much faster.
    mem::forget((searched, solver));
    mem::forget(program);
    Ok(())
}

fn read(path: &Path) -> Result<Program, String> {
    let program = flatzinc::read(&input::read(path, None)?);
    program.map_err(|ReadError { line, message, .. }| input::locate(path, Some(line), message))
}

/// Searches, and prints the solutions and the line that closes them.
fn answer<'m>(
    arguments: &Arguments,
    program: &Program,
    solver: &Solver<'m>,
) -> Result<Searched<'m>, Ending> {
    let (optimises, sound) = (program.model().optimizes(), program.unbounded());
    let most = match (optimises, arguments.num_solutions) {
        (false, Some(count @ 1..)) => count,
        (false, None) if !arguments.all_solutions => 1,
        _ => u64::MAX,
    };
    let prints_each = most > 1
        && (arguments.all_solutions || arguments.intermediate || arguments.num_solutions.is_some());
    let mut text = Vec::new();
    let mut print_solution = |solution: &Solution| {
        text.clear();
        program.write_solution(solution, &mut text);
        write_line(&mut text, SOLUTION_END);
        print(&text)
    };
    let each = |solution: &Solution, _| if prints_each { print_solution(solution) } else { Ok(()) };
    let searched = match most {
        1 => search::solve(solver, &sound)?,
        _ => search::list(solver, &sound, most, each)?,
    };
    if searched.stop == Some(Stop::WrongSolution) {
        return Err(Ending::wrong_solution());
    }
    searched.last.as_ref().filter(|_| !prints_each).map(print_solution).transpose()?;
    let mut is_exhausted = searched.is_exhausted;
    if is_exhausted
        && let Err(ReadError { line, message, .. }) =
            program.confirm_exhausted(searched.best(), searched.count.into())
    {
        tell(format_args!("warning: {}:{line}: {message}", arguments.file.display()));
        is_exhausted = false;
    }
    let unknown = (searched.count == 0).then_some(UNKNOWN);
    flatzinc::closing(is_exhausted, searched.count).or(unknown).map_or(Ok(()), print_line)?;
    Ok(searched)
}

fn statistics(program: &Program, searched: &Searched<'_>, init_time: Duration) -> String {
    let Searched { count, standing, stats, .. } = searched;
    let seconds = |time: Duration| format!("{:.6}", time.as_secs_f64());
    let mut lines = vec![
        ("initTime", seconds(init_time)),
        ("solveTime", seconds(stats.elapsed)),
        ("solutions", count.to_string()),
        ("variables", program.model().vars().len().to_string()),
        ("kernel", format!("\"{}\"", stats.kernel)),
        ("propagations", stats.propagations.to_string()),
        ("nodes", stats.nodes.to_string()),
        ("failures", stats.failures.to_string()),
        ("conflicts", stats.conflicts.to_string()),
        ("nogoods", stats.nogoods.to_string()),
        ("backjumps", stats.backjumps.to_string()),
        ("restarts", stats.restarts.to_string()),
        ("peakDepth", stats.peak_depth.to_string()),
    ];
    if let Some(first) = standing.0.first() {
        lines.extend(first.objective().map(|value| ("objective", value.to_string())));
        lines.extend(first.bound().map(|value| ("objectiveBound", value.to_string())));
    }
    let lines = lines.iter().map(|(name, value)| format!("%%%mzn-stat: {name}={value}\n"));
    // MiniZinc takes only identifiers as names.
    let workers = stats.workers().into_iter().map(|WorkerStats { worker, work, .. }| {
        format!("%%%mzn-stat: work_{}={work}\n", worker.name().replace('-', "_"))
    });
    lines.chain(workers).collect::<String>() + "%%%mzn-stat-end\n"
}

fn print_line(line: &str) -> Result<(), Ending> {
    print(format!("{line}\n").as_bytes())
}

fn print(text: &[u8]) -> Result<(), Ending> {
    print_now(text).map_err(Ending::unwritten)
}
