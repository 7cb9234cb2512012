//! The `ferz` binary, run as a user runs it.

mod answers;
mod boards;
mod nonogram;
mod pictures;
mod refusals;
mod streaming;
mod sudoku;

use std::process::{Command, Output};
use std::time::Duration;

/// How a finished command went.
struct Run {
    status: i32,
    out: String,
    err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().expect("ferz exits by itself"),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ferz"));
    command.args(arguments.split_whitespace());
    command
}

fn run(arguments: &str, input: &str) -> Run {
    let mut command = assert_cmd::Command::from_std(command(arguments));
    command.timeout(Duration::from_secs(60)).write_stdin(input);
    command.output().unwrap().into()
}

/// The output of a command that must succeed.
fn answer(arguments: &str, input: &str) -> String {
    let run = run(arguments, input);
    assert_eq!(run.status, 0, "ferz {arguments}: {}", run.err);
    run.out
}
