//! In place of the driver, on systems without Unix sockets.

use std::io;
use std::path::{Path, PathBuf};

use crate::cli::ending::Ending;
use crate::cli::watch::Watch;
use crate::problems::problem::Refusal;

pub(super) enum Driver {}

impl Driver {
    pub(super) fn start(
        _: &Path,
        _: &[PathBuf],
        _: bool,
        _: &Watch,
    ) -> Result<(String, Option<Self>), Ending> {
        let advice = "on this system, run `ferz minizinc install`, then `minizinc --solver ferz`";
        Err(Ending::Failed(format!("cannot run a .mzn model; {advice}")))
    }

    pub(super) fn format(&mut self, _: &[u8], _: &mut Vec<u8>) -> Result<(), Refusal> {
        match *self {}
    }
}

pub(in crate::cli) fn relay() -> Option<io::Result<()>> {
    None
}
