//! Constructs that older versions of MiniZinc flatten wrongly, in ways that no library can prevent.

use std::collections::HashSet;

use super::files::ModelFile;
use super::invocation::Invocation;
use super::tokens::{Span, Tokens};
use crate::cli::ending::Ending;

/// Refuses a model with a construct that the installed MiniZinc flattens wrongly.
pub(super) fn refuse_faulty(invocation: &Invocation<'_>) -> Result<(), Ending> {
    let files = &*invocation.own_files;
    let optional: HashSet<&str> =
        files.iter().flat_map(|file| declared_optional(&file.tokens)).collect();
    for ModelFile { name, tokens, .. } in files {
        let require = |version: [u32; 3], at: usize, construct: &str, edit: &str| {
            if invocation.version()? >= version {
                return Ok(());
            }
            let ([major, minor, patch], line) = (version, tokens.line(at));
            Err(Ending::Failed(format!(
                "{name}:{line}: {construct} needs MiniZinc {major}.{minor}.{patch} or later, since \
                earlier versions flatten it wrongly; or {edit}"
            )))
        };
        // As a constraint, it only narrows the domain, and so holds where the value is absent.
        if let Some(operand) = membership(tokens, &optional) {
            let edit =
                format!(r"write `occurs({0}) /\ deopt({0}) in …`", tokens.text(operand.clone()));
            require([2, 7, 0], operand.start, "`in` on an optional value", &edit)?;
        }
        // Each of its constraints is negated too.
        if let Some(at) = negated_let(tokens) {
            let edit = "move the `let` into a predicate";
            require([2, 8, 5], at, "a negated `let` with a constraint in it", edit)?;
        }
    }
    Ok(())
}

/// The names of the variables, arrays and parameters of predicates that are declared `var opt`.
fn declared_optional(tokens: &Tokens) -> impl Iterator<Item = &str> {
    let types =
        (0..tokens.len()).filter(|&at| tokens.get(at) == "var" && tokens.get(at + 1) == "opt");
    types.filter_map(|at| Some(tokens.name(tokens.find(at..tokens.len(), ":")? + 1)))
}

/// The first left operand of a test with `in` that is one of these names, perhaps with indices or arguments.
fn membership(tokens: &Tokens, optional: &HashSet<&str>) -> Option<Span> {
    let operand = |at: usize| {
        let has_brackets = matches!(tokens.get(at + 1), "[" | "(");
        let end = if has_brackets { tokens.after(at + 1) } else { at + 1 };
        let may_be_generator = !has_brackets
            && match tokens.get(at - 1) {
                "|" | "," => true,
                "(" => tokens.get(tokens.after(at - 1)) == "(",
                _ => false,
            };
        (tokens.get(end) == "in" && !may_be_generator).then_some(at..end)
    };
    (1..tokens.len()).filter(|&at| optional.contains(tokens.name(at))).find_map(operand)
}

/// The position of the first `let` that has a constraint item, and is under `not` or in brackets before `->`.
fn negated_let(tokens: &Tokens) -> Option<usize> {
    // The position after the operands of the negations so far.
    let mut end = 0;
    for at in 0..tokens.len() {
        match tokens.get(at) {
            "not" => {
                let is_operand = |&next: &usize| next == at + 1 || tokens.get(next) == "(";
                let operand = tokens.top(at + 1..tokens.len()).take_while(is_operand);
                end = end.max(operand.last().map_or(0, |last| tokens.after(last)));
            }
            "(" if tokens.get(tokens.after(at)) == "->" => end = end.max(tokens.after(at)),
            "let" if at < end && tokens.find(tokens.inside(at + 1), "constraint").is_some() => {
                return Some(at);
            }
            _ => {}
        }
    }
    None
}
