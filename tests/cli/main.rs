//! The `ferz` binary, run as a user runs it.

mod ambiguity;
mod answers;
mod bench;
mod blanks;
mod boards;
mod checkpoints;
mod coloring;
mod counts;
#[cfg(unix)]
mod examples;
mod finished;
mod forms;
mod grids;
mod help;
mod job_shop;
#[cfg(unix)]
mod manual;
mod method;
mod moves;
mod nonogram;
mod optimal;
mod outputs;
mod paths;
mod pictures;
#[cfg(unix)]
mod recipes;
mod refusals;
mod shards;
mod singles;
mod small_puzzles;
mod starts;
mod stops;
mod streaming;
mod stress;
mod sudoku;
mod trace;
mod tree;

use std::process::Command;
use std::time::Duration;

use self::finished::Run;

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
#[track_caller]
fn answer(arguments: &str, input: &str) -> String {
    run(arguments, input).answer()
}

/// Asserts that a command ends with status 2, and a message that holds `cause`.
#[track_caller]
fn assert_refused(arguments: &str, input: &str, cause: &str) {
    let Run { status, err, .. } = run(arguments, input);
    assert!(status == 2 && err.contains(cause), "{input}: {err}");
}

/// Asserts that each text gets status 2, no answer, and a message that holds its cause.
#[track_caller]
fn assert_all_refused(arguments: &str, cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let run = run(arguments, text);
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.contains(cause),
            "{text}\n{run:?}"
        );
    }
}

/// What a command that must succeed prints in `jsonl`.
fn records(arguments: &str, input: &str) -> Vec<serde_json::Value> {
    let out = answer(&format!("{arguments} --format jsonl"), input);
    out.lines().map(|line| line.parse().unwrap()).collect()
}
