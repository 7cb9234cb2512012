//! The `ferz` binary, run as a user runs it.

mod answers;
mod bench;
mod boards;
mod checkpoints;
mod coloring;
mod job_shop;
mod moves;
mod nonogram;
mod pictures;
mod refusals;
mod shards;
mod small_puzzles;
mod streaming;
mod stress;
mod sudoku;
mod tree;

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

/// Asserts that a command ends with status 2, and a message that holds `cause`.
#[track_caller]
fn assert_refused(arguments: &str, input: &str, cause: &str) {
    let Run { status, err, .. } = run(arguments, input);
    assert!(status == 2 && err.contains(cause), "{input}: {err}");
}

/// What a command that must succeed prints in `jsonl`.
fn records(arguments: &str, input: &str) -> Vec<serde_json::Value> {
    let out = answer(&format!("{arguments} --format jsonl"), input);
    out.lines().map(|line| line.parse().unwrap()).collect()
}
