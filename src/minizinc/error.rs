//! Why a model was not flattened.

use std::io;
use std::path::Path;

#[derive(Debug)]
pub(crate) enum Error {
    /// A message for the user, with its place if it has one.
    Failed(String),
    /// The invocation's interrupt came first.
    Stopped,
}

impl Error {
    pub(super) fn unread(path: &Path, error: io::Error) -> Self {
        Self::Failed(format!("{}: cannot read it: {error}", path.display()))
    }

    pub(super) fn unstarted(error: io::Error) -> Self {
        Self::Failed(format!("cannot run `minizinc`: {error}"))
    }
}
