//! How a finished command went, and what it takes to stop one.

use std::process::Output;

/// Lets the commands that start from now on take signals, even if the tests inherited them as
/// ignored. A handler, unlike that, is not inherited.
#[cfg(unix)]
pub(crate) fn unignore_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT};
    for signal in [SIGHUP, SIGINT] {
        let always = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal, always).unwrap();
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().expect("it exits by itself, in time"),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    /// The output of a command that must have succeeded.
    #[track_caller]
    pub(crate) fn answer(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }
}
