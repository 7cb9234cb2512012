//! How a run ends: what is said on standard error, and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use super::progress::History;
use crate::puzzle::Refusal;
use crate::{Error, Stats, Stop, WorkerStats};

const NOT_PASSED: u8 = 1;
pub(super) const ERROR: u8 = 2;

pub(super) const INTERNAL_ERROR: &str = "internal error; please report it";

/// Why a run ends before every instance is answered.
pub(super) enum Ending {
    Failed(String),
    /// A failure that is about the instance, whose place is yet to be added.
    Refused(String),
    Stopped(Cause),
    /// Nobody reads the output any more.
    PipeClosed,
}

impl From<Error> for Ending {
    fn from(error: Error) -> Self {
        Self::refused(error)
    }
}

impl From<Refusal> for Ending {
    fn from(why: Refusal) -> Self {
        Self::refused(why)
    }
}

impl Ending {
    pub(super) fn refused(why: impl Display) -> Self {
        Self::Refused(why.to_string())
    }

    pub(super) fn unread(path: &Path, error: io::Error) -> Self {
        Self::Failed(format!("{}: cannot read it: {error}", path.display()))
    }

    pub(super) fn unsaved(path: &Path, error: io::Error) -> Self {
        Self::Failed(format!("{}: cannot write it: {error}", path.display()))
    }

    pub(super) fn unwritten(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::Failed(format!("cannot write the output: {error}")),
        }
    }

    pub(super) fn wrong_solution() -> Self {
        Self::Failed(format!("{}: {INTERNAL_ERROR}", Stop::WrongSolution))
    }

    pub(super) fn unstarted(error: io::Error) -> Self {
        Self::Failed(format!("cannot start the search: {error}"))
    }
}

/// What stopped a run short of its answer.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    TimeLimit,
    /// The only cause after which later instances are still answered.
    InstanceLimit,
    GaveUp,
    /// Local search gave up after some solution.
    Stalled,
    /// `generate` has tried as many solutions or puzzles as it will.
    OutOfDraws,
    #[cfg_attr(not(unix), allow(dead_code))]
    Hangup,
    Interrupt,
    Terminate,
}

impl Cause {
    pub(super) fn status(self) -> u8 {
        match self {
            Self::TimeLimit
            | Self::InstanceLimit
            | Self::GaveUp
            | Self::Stalled
            | Self::OutOfDraws => 3,
            Self::Hangup => 129,
            Self::Interrupt => 130,
            Self::Terminate => 143,
        }
    }

    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::TimeLimit => "the time limit was reached",
            Self::GaveUp => "local search gave up, so whether a solution exists is unknown",
            Self::InstanceLimit => "the time limit for an instance was reached",
            Self::Stalled => "local search gave up, so whether a better solution exists is unknown",
            Self::OutOfDraws => "the limit on tries was reached, and another --seed may do better",
            Self::Hangup => "hung up",
            Self::Interrupt => "interrupted",
            Self::Terminate => "terminated",
        }
    }
}

/// What the answers so far add up to.
#[derive(Default)]
pub(super) struct Totals {
    pub(super) stats: Stats,
    pub(super) some_did_not_pass: bool,
    /// Whether an instance reached its own time limit.
    pub(super) some_ran_out: bool,
    /// That of the last optimisation.
    pub(super) history: Option<History>,
}

impl Totals {
    pub(super) fn add(&mut self, later: Self) {
        self.stats += later.stats;
        self.some_did_not_pass |= later.some_did_not_pass;
        self.some_ran_out |= later.some_ran_out;
        self.history = later.history.or(self.history.take());
    }

    /// The lines of `--stats`.
    pub(super) fn print_stats(&self, elapsed: Duration) {
        let stats = &self.stats;
        tell(format_args!(
            "kernel: {}\nnodes: {}\nfailures: {}\npropagations: {}\nrestarts: {}\npeak_depth: {}\n\
             conflicts: {}\nnogoods: {}\nbackjumps: {}\nseconds: {:.6}",
            stats.kernel,
            stats.nodes,
            stats.failures,
            stats.propagations,
            stats.restarts,
            stats.peak_depth,
            stats.conflicts,
            stats.nogoods,
            stats.backjumps,
            elapsed.as_secs_f64(),
        ));
        let names = ["objective", "bound", "seconds_to_first", "seconds_to_best"];
        for (name, figure) in names.iter().zip(self.history.iter().flat_map(History::figures)) {
            tell(format_args!("{name}: {}", figure.as_deref().unwrap_or("none")));
        }
        for WorkerStats { worker, solutions, bounds, work, .. } in stats.workers() {
            tell(format_args!(
                "worker.{worker}: solutions={solutions} bounds={bounds} work={work}"
            ));
        }
    }
}

/// Says why the run ended, if that needs saying, and gives the exit status.
pub(super) fn conclude(result: Result<(), Ending>, totals: &Totals) -> u8 {
    match result {
        Ok(()) | Err(Ending::PipeClosed) if totals.some_did_not_pass => NOT_PASSED,
        Ok(()) | Err(Ending::PipeClosed) => 0,
        Err(Ending::Failed(message) | Ending::Refused(message)) => {
            tell(format_args!("error: {message}"));
            ERROR
        }
        Err(Ending::Stopped(cause)) => {
            let why = cause.describe();
            tell(format_args!("stopped: {why}; the answer is partial"));
            cause.status()
        }
    }
}

/// Prints a line on standard error. If that fails there is nowhere left to say so.
pub(super) fn tell(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
