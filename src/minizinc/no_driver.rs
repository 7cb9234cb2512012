//! In place of the driver, on systems other than Unix.

use std::io;

use super::error::Error;
use super::invocation::Invocation;

pub(crate) enum Driver {}

impl Driver {
    pub fn start(_: &Invocation<'_>, _: bool) -> Result<(String, Option<Self>), Error> {
        let advice = "on this system, run `ferz minizinc install`, then `minizinc --solver ferz`";
        Err(Error::Failed(format!("cannot run a .mzn model; {advice}")))
    }

    pub fn format(&mut self, _: &[u8], _: &mut Vec<u8>) -> Result<(), &'static str> {
        match *self {}
    }
}

pub(crate) fn relay() -> Option<io::Result<()>> {
    None
}
