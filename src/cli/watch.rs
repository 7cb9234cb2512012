//! Signals and the time limit: the two things that stop a run from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::ending::{Cause, Ending, INTERNAL_ERROR};
use crate::{Cancel, Options};

/// How long after a signal the process may still be held up, by a pipe that nobody empties.
const LAST_RESORT: Duration = Duration::from_secs(1);

/// How often a wait looks whether the run must stop.
const POLL: Duration = Duration::from_millis(2);

#[derive(Clone)]
pub(super) struct Watch {
    signalled: Arc<AtomicBool>,
    terminated: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Watch {
    pub(super) fn start(started: Instant, time_limit: Option<Duration>) -> io::Result<Self> {
        let watch = Self {
            signalled: Arc::default(),
            terminated: Arc::default(),
            deadline: time_limit.and_then(|limit| started.checked_add(limit)),
        };
        // Handlers run in this order, so whoever sees `signalled` also sees which signal it was.
        flag::register(SIGTERM, Arc::clone(&watch.terminated))?;
        flag::register(SIGTERM, Arc::clone(&watch.signalled))?;
        flag::register(SIGINT, Arc::clone(&watch.signalled))?;

        let guard = watch.clone();
        thread::Builder::new().spawn(move || guard.exit_if_stuck())?;
        Ok(watch)
    }

    /// `options` with which a search stops when the run does.
    pub(super) fn limit(&self, options: Options) -> Options {
        let options = options.cancel(Cancel::from(Arc::clone(&self.signalled)));
        match self.deadline {
            Some(deadline) => options.deadline(deadline),
            None => options,
        }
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
        let (sender, receiver) = mpsc::channel();
        let started = thread::Builder::new().spawn(move || sender.send(job()));
        started.map_err(Ending::unstarted)?;
        loop {
            match (receiver.recv_timeout(POLL), self.cause()) {
                (Ok(result), _) => return Ok(result),
                (_, Some(cause)) => return Err(Ending::Stopped(cause)),
                (Err(RecvTimeoutError::Timeout), None) => {}
                (Err(RecvTimeoutError::Disconnected), None) => {
                    return Err(Ending::Failed(INTERNAL_ERROR.into()));
                }
            }
        }
    }

    fn signal(&self) -> Option<Cause> {
        let which = || match self.terminated.load(Ordering::SeqCst) {
            true => Cause::Terminate,
            false => Cause::Interrupt,
        };
        self.signalled.load(Ordering::SeqCst).then(which)
    }

    fn exit_if_stuck(&self) -> ! {
        loop {
            let signal = self.signal();
            thread::sleep(LAST_RESORT);
            if let Some(cause) = signal {
                process::exit(cause.status().into());
            }
        }
    }
}
