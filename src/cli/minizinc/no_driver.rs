//! In place of the driver, on systems other than Unix.

use std::io;

use super::invocation::Invocation;
use crate::cli::ending::Ending;
use crate::problems::kit::problem::Refusal;

pub(super) enum Driver {}

impl Driver {
    pub(super) fn start(_: &Invocation<'_>, _: bool) -> Result<(String, Option<Self>), Ending> {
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
