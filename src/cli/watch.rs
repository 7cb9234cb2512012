//! Signals and the time limit: the two things that stop a run from outside.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io, process, thread};

use signal_hook::consts::{SIGABRT, SIGINT, SIGTERM};
use signal_hook::flag;

use super::ending::{self, Cause, Ending, Totals};
use crate::interrupt::Interrupt;
use crate::{Cancel, Options};

const SIGNALS: &[(c_int, Cause)] = &[
    (SIGINT, Cause::Interrupt),
    (SIGTERM, Cause::Terminate),
    #[cfg(unix)]
    (signal_hook::consts::SIGHUP, Cause::Hangup),
];

/// How long a stopped run may still be held up, by a pipe that nobody empties.
const LAST_RESORT: Duration = Duration::from_millis(1500);

/// How often the last resort looks whether the run must stop, and how long it waits to say why.
const GUARD_POLL: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(super) struct Watch {
    signalled: Arc<AtomicBool>,
    /// The latest signal's position in [`SIGNALS`].
    latest: Arc<AtomicUsize>,
    deadline: Option<Instant>,
    pub(super) started: Instant,
}

impl Watch {
    /// One that hears no signal.
    pub(super) fn new(started: Instant, time_limit: Option<Duration>) -> Self {
        let deadline = time_limit.and_then(|limit| started.checked_add(limit));
        Self { signalled: Arc::default(), latest: Arc::default(), deadline, started }
    }

    pub(super) fn start(started: Instant, time_limit: Option<Duration>) -> io::Result<Self> {
        let watch = Self::new(started, time_limit);
        // Rust aborts when memory runs out, after saying so.
        flag::register_conditional_shutdown(
            SIGABRT,
            ending::ERROR.into(),
            Arc::new(AtomicBool::new(true)),
        )?;
        let ignored = ignored_signals();
        for (position, &(signal, cause)) in SIGNALS.iter().enumerate() {
            // Where there is no telling, a hangup is left alone, so that `nohup` works.
            if ignored.map_or(matches!(cause, Cause::Hangup), |bits| bits >> (signal - 1) & 1 == 1)
            {
                continue;
            }
            // Handlers run in this order, so whoever sees `signalled` also sees which signal it was.
            flag::register_usize(signal, Arc::clone(&watch.latest), position)?;
            flag::register(signal, Arc::clone(&watch.signalled))?;
        }

        let guard = watch.clone();
        thread::Builder::new().spawn(move || guard.exit_if_stuck())?;
        Ok(watch)
    }

    /// `options` with which a search stops when the run does.
    pub(super) fn limit(&self, options: Options) -> Options {
        self.interrupt().limit(options)
    }

    /// What stops other work when the run must stop.
    pub(super) fn interrupt(&self) -> Interrupt {
        Interrupt { cancel: Cancel::from(Arc::clone(&self.signalled)), deadline: self.deadline }
    }

    /// How the run ends once its [interrupt](Self::interrupt) has come.
    pub(super) fn stopped(&self) -> Ending {
        Ending::Stopped(self.cause().unwrap_or(Cause::Interrupt))
    }

    /// When something that starts now and may last for `limit` must end, unless the run ends first.
    pub(super) fn end_of(&self, limit: Duration) -> Option<Instant> {
        Instant::now().checked_add(limit).filter(|&end| self.deadline.is_none_or(|own| end < own))
    }

    /// Stops every search, as an interrupt does.
    pub(super) fn cancel(&self) {
        self.signalled.store(true, Ordering::SeqCst);
    }

    /// Why the run must stop, if it must.
    pub(super) fn cause(&self) -> Option<Cause> {
        let late = || self.deadline.is_some_and(|end| Instant::now() >= end);
        self.signal().or_else(|| late().then_some(Cause::TimeLimit))
    }

    /// Runs a job that may block, and abandons it if the run must stop first.
    pub(super) fn wait_for<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Ending> {
        let result = self.interrupt().wait_for(job).map_err(Ending::unstarted)?;
        result.ok_or_else(|| self.stopped())
    }

    fn signal(&self) -> Option<Cause> {
        let which = || SIGNALS[self.latest.load(Ordering::SeqCst)].1;
        self.signalled.load(Ordering::SeqCst).then(which)
    }

    fn exit_if_stuck(&self) -> ! {
        loop {
            if let Some(cause) = self.cause() {
                thread::sleep(LAST_RESORT);
                // On a thread of its own, since standard error may be the same full pipe.
                let explain =
                    move || ending::conclude(Err(Ending::Stopped(cause)), &Totals::default());
                let _ = thread::Builder::new().spawn(explain);
                thread::sleep(GUARD_POLL);
                process::exit(cause.status().into());
            }
            thread::sleep(GUARD_POLL);
        }
    }
}

/// A bit for each signal that this process ignores, as `nohup` and a script's `&` arrange.
/// Only Linux tells that to safe code.
fn ignored_signals() -> Option<u128> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let bits = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(bits.trim(), 16).ok()
}
