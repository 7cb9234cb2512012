//! A running `minizinc`, which flattens the model and then formats its solutions.
//!
//! MiniZinc runs a second ferz as its solver, which only [`relay`]s: the FlatZinc to this process,
//! and the solutions back. Compiling to an `.ozn` file would be simpler, but MiniZinc 2.6 loses
//! the names of enums on that way, and fails on optional variables.

use std::env;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::process::ChildStdout;

use super::error::Error;
use super::files::read_text;
use super::invocation::{Invocation, NOT_FLATTENED, Process};
use crate::flatzinc::UNSATISFIABLE;

/// The environment variable that makes ferz a relay, and names the pipe that brings it solutions.
const RELAY: &str = "FERZ_INTERNAL_RELAY";

/// The one that names the file to which the relay copies the FlatZinc.
const FLATZINC: &str = "FERZ_INTERNAL_FLATZINC";

/// Ends each reply. The usual dashes would not do, since an output item may draw such a line.
/// It is a comment, which MiniZinc echoes, so the relay also announces itself with it.
const MARK: &str = "% ferz: end of reply 6f1c0b52e9a4";

/// Stands for a model that MiniZinc refutes without calling a solver.
const REFUTED: &str = "constraint bool_eq(false, true); solve satisfy;";

pub(crate) struct Driver {
    solutions: PipeWriter,
    replies: BufReader<ChildStdout>,
    /// If ferz exits without dropping it, it ends when the pipe of solutions closes.
    _process: Process,
}

impl Driver {
    /// The FlatZinc, and a driver unless there is nothing to solve. It needs no file after this call.
    ///
    /// With `as_json`, solutions are formatted as JSON instead of by the output item.
    pub fn start(
        invocation: &Invocation<'_>,
        as_json: bool,
    ) -> Result<(String, Option<Self>), Error> {
        let (reader, solutions) = io::pipe().map_err(Error::unstarted)?;
        // Unlike the original, a duplicate stays open in MiniZinc, and so in the relay.
        let inherited = rustix::io::dup(reader).map_err(|error| Error::unstarted(error.into()))?;
        let (mut command, flat) = (invocation.command(), invocation.path("relayed.fzn"));
        command.env(RELAY, format!("/dev/fd/{}", inherited.as_raw_fd())).env(FLATZINC, &flat);
        command.args(["-a", "--non-unique", "--soln-sep", MARK]);
        if as_json {
            command.args(["--output-mode", "json"]);
        }
        let (process, replies) = Process::start(&mut command)?;
        let flattened = invocation.wait_for(move || {
            let (mut replies, mut said) = (BufReader::new(replies), Vec::new());
            let is_relayed = read_reply(&mut replies, &mut said).is_ok();
            if !is_relayed && said.trim_ascii_end().ends_with(UNSATISFIABLE.as_bytes()) {
                return Ok(None);
            }
            let _ = io::stderr().write_all(&said);
            if !is_relayed {
                return Err(io::Error::other(NOT_FLATTENED));
            }
            Ok(Some((read_text(&flat)?, replies)))
        })?;
        Ok(match flattened.map_err(|why| invocation.refuse(why))? {
            Some((text, replies)) => (text, Some(Self { solutions, replies, _process: process })),
            None => (REFUTED.into(), None),
        })
    }

    /// Appends the output for one solution, given as a FlatZinc solver prints it.
    pub fn format(&mut self, solution: &[u8], out: &mut Vec<u8>) -> Result<(), &'static str> {
        let sent = self.solutions.write_all(solution);
        let replied = sent.and_then(|()| read_reply(&mut self.replies, out));
        replied.map_err(|_| "MiniZinc could not evaluate the model's output item")
    }
}

/// Acts as MiniZinc's solver, if that is what this process was started for.
/// A program that starts a [`Driver`] must call this before all else, and exit if it gives a result.
pub(crate) fn relay() -> Option<io::Result<()>> {
    let (pipe, copy) = (env::var_os(RELAY)?, env::var_os(FLATZINC)?);
    let flat = env::args_os().next_back()?;
    let run = || {
        let (mut solutions, mut out) = (File::open(pipe)?, io::stdout().lock());
        fs::copy(flat, copy)?;
        writeln!(out, "{MARK}")?;
        // Not `io::copy`: on Linux it splices, which may lock one pipe while it waits for the other.
        let mut chunk = [0; 1 << 16];
        loop {
            match solutions.read(&mut chunk)? {
                0 => return Ok(()),
                length => out.write_all(&chunk[..length])?,
            }
        }
    };
    Some(run())
}

/// Appends the lines up to the next [`MARK`].
fn read_reply(replies: &mut impl BufRead, reply: &mut Vec<u8>) -> io::Result<()> {
    while replies.read_until(b'\n', reply)? > 0 {
        if let Some(text) = reply.trim_ascii_end().strip_suffix(MARK.as_bytes()) {
            reply.truncate(text.len());
            return Ok(());
        }
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}
