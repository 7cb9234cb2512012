//! Which of a model's declarations its output item shows.
//!
//! They are those that MiniZinc keeps in the `.ozn` file, its program for printing a solution.

use std::collections::HashSet;
use std::fs::File;

use super::invocation::Invocation;
use super::tokens::{Kind, Tokens};
use crate::cli::ending::Ending;
use crate::cli::input::whole_text;

/// Flattens the model as it is for `text` and `count`, and gives the names that printing needs.
pub(super) fn ask(invocation: &Invocation<'_>) -> Result<HashSet<String>, Ending> {
    let (mut command, ozn) = (invocation.command(), invocation.path("shown.ozn"));
    command.args(["--compile", "--fzn"]).arg(invocation.path("shown.fzn")).arg("--ozn").arg(&ozn);
    invocation.output(&mut command)?;
    let text = File::open(ozn).and_then(whole_text).map_err(|error| invocation.refuse(error))?;
    Ok(declared(text))
}

/// The names that follow a colon outside all brackets, other than those of functions.
fn declared(ozn: String) -> HashSet<String> {
    let tokens = Tokens::new(ozn);
    let names = tokens.top(0..tokens.len()).filter(|&at| tokens.get(at) == ":").map(|at| at + 1);
    let names = names
        .filter(|&at| tokens.is(at, Kind::Word) && !matches!(tokens.get(at + 1), "(" | "[" | "{"));
    names.map(|at| tokens.get(at).trim_matches('\'').into()).collect()
}
