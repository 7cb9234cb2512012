//! Giving up on work that may block, such as reading a pipe or waiting for another program.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::budget::Cancel;
use crate::solve::Options;

/// How often a wait looks whether it must stop.
const POLL: Duration = Duration::from_millis(2);

/// The two things that stop work from outside. The default never stops it.
#[derive(Clone, Default)]
pub(crate) struct Interrupt {
    pub cancel: Cancel,
    pub deadline: Option<Instant>,
}

impl Interrupt {
    /// `options` with which a search stops at this interrupt.
    pub fn limit(&self, options: Options) -> Options {
        let options = options.cancel(self.cancel.clone());
        match self.deadline {
            Some(deadline) => options.deadline(deadline),
            None => options,
        }
    }

    /// Runs a job on a thread of its own. If the interrupt comes first, the job is abandoned and this gives `None`.
    pub fn wait_for<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<Option<T>> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || sender.send(job()))?;
        loop {
            match receiver.recv_timeout(POLL) {
                Ok(result) => return Ok(Some(result)),
                Err(_) if self.has_come() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(io::Error::other("internal error; please report it"));
                }
            }
        }
    }

    fn has_come(&self) -> bool {
        self.cancel.is_cancelled() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}
