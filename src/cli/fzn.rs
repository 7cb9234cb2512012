//! `fzn-ferz`: MiniZinc's standard flags, output and statistics.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use clap::Parser;

use super::ending::{self, Ending, Totals, tell};
use super::input::whole_text;
use super::names::one_of;
use super::standing::{self, Standing};
use super::watch::Watch;
use crate::flatzinc::{self, Program, ReadError};
use crate::{Error, Learning, Options, Solution, Solver, Stats, Stop};

const UNKNOWN: &str = "=====UNKNOWN=====\n";
/// How often the time limit and signals are looked at while the file is read.
const POLL: Duration = Duration::from_millis(10);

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
    /// Whether to learn from failures
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    #[arg(value_parser = one_of(Learning::ALL, |learning| learning.name()))]
    learning: Learning,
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
    let started = Instant::now();
    let result = run(&Arguments::parse(), started);
    ExitCode::from(ending::conclude(result, &Totals::default()))
}

fn run(arguments: &Arguments, started: Instant) -> Result<(), Ending> {
    let limit = Some(Duration::from_millis(arguments.time_limit)).filter(|limit| !limit.is_zero());
    let watch = Watch::start(started, limit).map_err(Ending::unstarted)?;
    let program = read_on_time(&arguments.file, &watch)?;
    for warning in program.warnings() {
        tell(format_args!("warning: {warning}"));
    }
    let init_time = started.elapsed();
    if arguments.verbose {
        tell(format_args!("read {:?} in {init_time:.1?}", program.model()));
    }
    let mut options = Options::new()
        .free_search(arguments.free_search)
        .learning(arguments.learning)
        .threads(arguments.parallel)
        .seed(arguments.random_seed as u64);
    if arguments.verbose {
        let show = |seconds, standing| tell(standing::line(seconds, standing));
        options = standing::follow(options, started, program.soundness(), show);
    }
    let standing = Standing::default();
    let mut report =
        Report { program: &program, text: Vec::new(), solutions: 0, last: None, standing };
    let stats = report.search(arguments, watch.limit(options))?;
    if arguments.statistics {
        report.add_statistics(&stats, init_time);
    }
    report.flush()?;
    if report.standing.objective.is_some() && !report.standing.is_optimal() {
        tell(format_args!("not proved optimal: {}", report.standing));
    }
    if arguments.verbose {
        tell(format_args!("searched {} nodes in {:.1?}", stats.nodes, stats.elapsed));
    }
    // The process is about to end, which frees a large model much faster.
    mem::forget(program);
    Ok(())
}

/// Reads the file, or ends the process with no answer if the run is stopped first.
fn read_on_time(path: &Path, watch: &Watch) -> Result<Program, Ending> {
    let (reading, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let guard = move || {
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if watch.cause().is_some() {
                    let _ = io::stdout().write_all(UNKNOWN.as_bytes());
                    process::exit(0);
                }
            }
        };
        (thread::Builder::new().spawn_scoped(scope, guard)).map_err(Ending::unstarted)?;
        let program = read(path);
        drop(reading);
        program.map_err(Ending::Failed)
    })
}

fn read(path: &Path) -> Result<Program, String> {
    let (name, text) = match path == Path::new("-") {
        true => ("<stdin>".into(), whole_text(io::stdin())),
        false => (path.to_string_lossy(), File::open(path).and_then(whole_text)),
    };
    let text = text.map_err(|error| format!("{name}: cannot read it: {error}"))?;
    flatzinc::read(&text).map_err(|ReadError { line, message }| format!("{name}:{line}: {message}"))
}

/// What goes to standard output.
struct Report<'a> {
    program: &'a Program,
    /// What is not yet printed.
    text: Vec<u8>,
    solutions: u64,
    last: Option<Solution>,
    standing: Standing,
}

impl Report<'_> {
    fn search(&mut self, arguments: &Arguments, options: Options) -> Result<Stats, Ending> {
        let optimises = self.program.objective().is_some();
        let wanted = match arguments.num_solutions {
            Some(count @ 1..) if !optimises => count,
            None if !optimises && !arguments.all_solutions => 1,
            _ => u64::MAX,
        };
        let solver = Solver::new(self.program.model()).options(options);
        let refused =
            |error: Error| Ending::Failed(format!("{}: {error}", arguments.file.display()));
        let prints_each = !optimises
            || arguments.all_solutions
            || arguments.intermediate
            || arguments.num_solutions.is_some();

        let (stop, bound, stats) = if wanted == 1 {
            let outcome = solver.solve().map_err(refused)?;
            let ending = (outcome.stop(), None, *outcome.stats());
            self.last = outcome.into_so_far();
            self.solutions = self.last.is_some().into();
            ending
        } else {
            let mut solutions = solver.solutions().map_err(refused)?;
            while self.solutions < wanted
                && let Some(solution) = solutions.next()
            {
                (self.solutions, self.last) = (self.solutions + 1, Some(solution));
                if prints_each {
                    self.add_solution();
                    self.flush()?;
                }
            }
            let ending = (solutions.stop(), solutions.bound(), solutions.stats());
            mem::forget(solutions);
            ending
        };
        if stop == Some(Stop::WrongSolution) {
            return Err(Ending::wrong_solution());
        }
        let best = self.last.as_ref().zip(self.program.objective());
        let objective = best.map(|(best, objective)| best.value(objective));
        self.standing = Standing::new(objective, bound, &self.program.soundness());
        let mut is_exhausted = self.solutions < wanted && stop.is_none();
        if wanted == 1 || !prints_each {
            self.add_solution();
        }
        if is_exhausted
            && let Err(ReadError { line, message }) =
                self.program.confirm_exhausted(self.last.as_ref(), self.solutions.into())
        {
            tell(format_args!("warning: {}:{line}: {message}", arguments.file.display()));
            is_exhausted = false;
        }
        self.text.extend_from_slice(match (is_exhausted, self.solutions) {
            (true, 0) => b"=====UNSATISFIABLE=====\n",
            (true, _) => b"==========\n",
            (false, 0) => UNKNOWN.as_bytes(),
            (false, _) => b"",
        });
        Ok(stats)
    }

    fn add_solution(&mut self) {
        if let Some(solution) = &self.last {
            self.program.write_solution(solution, &mut self.text);
            self.text.extend_from_slice(b"----------\n");
        }
    }

    fn add_statistics(&mut self, stats: &Stats, init_time: Duration) {
        let seconds = |time: Duration| format!("{:.6}", time.as_secs_f64());
        let mut lines = vec![
            ("initTime", seconds(init_time)),
            ("solveTime", seconds(stats.elapsed)),
            ("solutions", self.solutions.to_string()),
            ("variables", self.program.model().vars().len().to_string()),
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
        let Standing { objective, bound } = self.standing;
        lines.extend(objective.map(|value| ("objective", value.to_string())));
        lines.extend(bound.map(|value| ("objectiveBound", value.to_string())));
        for (name, value) in lines {
            self.text.extend(format!("%%%mzn-stat: {name}={value}\n").bytes());
        }
        self.text.extend_from_slice(b"%%%mzn-stat-end\n");
    }

    fn flush(&mut self) -> Result<(), Ending> {
        let mut out = io::stdout().lock();
        let result = out.write_all(&self.text).and_then(|()| out.flush());
        self.text.clear();
        result.map_err(Ending::unwritten)
    }
}
