//! A running `minizinc`, which flattens the model and then formats its solutions.
//!
//! MiniZinc runs a second ferz as its solver, which only [`relay`]s: the FlatZinc to this process,
//! and the solutions back. Compiling to an `.ozn` file would be simpler, but MiniZinc 2.6 loses
//! the names of enums on that way, and fails on optional variables.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, iter};

use tempfile::TempDir;

use super::{UNSATISFIABLE, has_extension, install};
use crate::cli::ending::Ending;
use crate::cli::input;
use crate::cli::watch::Watch;
use crate::problems::problem::Refusal;

/// The environment variable that makes ferz a relay, and names its socket.
const RELAY: &str = "FERZ_INTERNAL_RELAY";

/// Ends each reply. The usual dashes would not do, since an output item may draw such a line.
/// It is a comment, which MiniZinc echoes, so the relay also announces itself with it.
const MARK: &str = "% ferz: end of reply 6f1c0b52e9a4";

/// Stands for a model that MiniZinc refutes without calling a solver.
const REFUTED: &str = "constraint bool_eq(false, true); solve satisfy;";

pub(super) struct Driver {
    solutions: UnixStream,
    replies: BufReader<ChildStdout>,
    _process: Process,
}

/// Ends the process when dropped. If ferz exits first, it ends when the socket closes.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Driver {
    /// The FlatZinc, and a driver unless there is nothing to solve. No file outlasts this call.
    ///
    /// With `as_json`, solutions are formatted as JSON instead of by the output item.
    pub(super) fn start(
        model: &Path,
        data: &[PathBuf],
        as_json: bool,
        watch: &Watch,
    ) -> Result<(String, Option<Self>), Ending> {
        let folder = TempDir::with_prefix("ferz-").map_err(unwritten)?;
        let socket = folder.path().join("relay");
        let listener = UnixListener::bind(&socket).map_err(unwritten)?;
        let mut command = command(model, data, folder.path(), watch)?;
        if as_json {
            command.args(["--output-mode", "json"]);
        }
        let mut process = Process(command.env(RELAY, socket).spawn().map_err(unstarted)?);
        let mut replies = BufReader::new(process.0.stdout.take().expect("it is piped"));
        let flattened = watch.wait_for(move || {
            let mut said = Vec::new();
            let is_relayed = read_reply(&mut replies, &mut said).is_ok();
            if !is_relayed && said.trim_ascii_end().ends_with(UNSATISFIABLE.as_bytes()) {
                return Ok(None);
            }
            let _ = io::stderr().write_all(&said);
            if !is_relayed {
                return Err(io::Error::other("MiniZinc could not flatten the model"));
            }
            let (stream, _) = listener.accept()?;
            Ok(Some((input::whole_text(&stream)?, stream, replies)))
        })?;
        match flattened {
            Ok(Some((text, solutions, replies))) => {
                Ok((text, Some(Self { solutions, replies, _process: process })))
            }
            Ok(None) => Ok((REFUTED.into(), None)),
            Err(why) => Err(Ending::Failed(format!("{}: {why}", model.display()))),
        }
    }

    /// Appends the output for one solution, given as a FlatZinc solver prints it.
    pub(super) fn format(&mut self, solution: &[u8], out: &mut Vec<u8>) -> Result<(), Refusal> {
        let sent = self.solutions.write_all(solution);
        let replied = sent.and_then(|()| read_reply(&mut self.replies, out));
        replied.map_err(|_| "MiniZinc could not evaluate the model's output item".into())
    }
}

/// Acts as MiniZinc's solver, if that is what this process was started for.
pub(in crate::cli) fn relay() -> Option<io::Result<()>> {
    let (socket, flat) = (env::var_os(RELAY)?, env::args_os().next_back()?);
    let run = || {
        let (mut stream, mut out) = (UnixStream::connect(socket)?, io::stdout().lock());
        writeln!(out, "{MARK}")?;
        io::copy(&mut File::open(flat)?, &mut stream)?;
        stream.shutdown(Shutdown::Write)?;
        // Not `io::copy`: on Linux it splices, which locks the pipe while it waits for the socket.
        let mut chunk = [0; 1 << 16];
        loop {
            match stream.read(&mut chunk)? {
                0 => return Ok(()),
                length => out.write_all(&chunk[..length])?,
            }
        }
    };
    Some(run())
}

fn command(
    model: &Path,
    data: &[PathBuf],
    folder: &Path,
    watch: &Watch,
) -> Result<Command, Ending> {
    // Under the usual name, MiniZinc would prefer a ferz that is installed.
    let solver = env::current_exe().and_then(|own| install::write(folder, "ferz-relay", &own));
    let mut command = Command::new("minizinc");
    command.arg("--solver").arg(solver.map_err(unwritten)?);
    command.args(["-a", "--non-unique", "--soln-sep", MARK]);
    for (number, path) in iter::once(model).chain(data.iter().map(PathBuf::as_path)).enumerate() {
        let extension =
            ["mzn", "json"].into_iter().find(|known| has_extension(path, known)).unwrap_or("dzn");
        let (text, is_plain) = read(path, watch)?;
        if is_plain && path.extension().is_some_and(|own| own == extension) {
            command.arg(undashed(path));
            continue;
        }
        // MiniZinc goes by a file's exact extension, and knows no byte-order mark.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let copy = folder.join(format!("{number}-{stem}.{extension}"));
        fs::write(&copy, text).map_err(unwritten)?;
        let includes = Path::new(".").join(path).with_file_name("");
        command.arg(copy).arg("-I").arg(includes);
    }
    command.env("TMPDIR", folder).stdin(Stdio::null()).stdout(Stdio::piped());
    // Out of reach of the terminal's Ctrl-C, after which the best solution is still to be formatted.
    command.process_group(0);
    Ok(command)
}

/// The path in a form that is not taken for an option.
fn undashed(path: &Path) -> PathBuf {
    let is_dashed = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    Path::new(if is_dashed { "." } else { "" }).join(path)
}

/// The text of a file or of standard input, and whether reading the path again gives just that.
fn read(path: &Path, watch: &Watch) -> Result<(Vec<u8>, bool), Ending> {
    let owned = path.to_owned();
    let read = watch.wait_for(move || {
        if owned.as_os_str() == "-" {
            let text = input::whole(input::stdin("the model takes data in .dzn form"))?;
            return Ok((text, false));
        }
        let text = input::whole(File::open(&owned)?)?;
        let is_plain = owned.is_file() && fs::read(&owned)? == text;
        Ok((text, is_plain))
    });
    read?.map_err(|error| unread(path, error))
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

fn unstarted(error: io::Error) -> Ending {
    Ending::Failed(match error.kind() {
        io::ErrorKind::NotFound => {
            "a .mzn model needs the `minizinc` program, which is not on the \
            PATH; install it with `apt-get install minizinc` or `brew install minizinc`, or from \
            https://www.minizinc.org/downloads/"
                .into()
        }
        _ => format!("cannot run `minizinc`: {error}"),
    })
}

fn unread(path: &Path, error: io::Error) -> Ending {
    Ending::Failed(format!("{}: cannot read it: {error}", path.display()))
}

fn unwritten(error: io::Error) -> Ending {
    let folder = env::temp_dir();
    Ending::Failed(format!("cannot use the temporary folder {}: {error}", folder.display()))
}
