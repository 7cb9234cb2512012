//! Constructs that older versions of MiniZinc flatten wrongly, in ways that no library can prevent.

use std::collections::HashSet;

use super::error::Error;
use super::files::ModelFile;
use super::invocation::Invocation;
use super::lexer::Kind;
use super::tokens::{Span, Tokens};

/// Refuses a model with a construct that the installed MiniZinc flattens wrongly.
pub(super) fn refuse_faulty(invocation: &Invocation<'_>) -> Result<(), Error> {
    let files = &*invocation.own_files;
    let mut global = HashSet::new();
    for ModelFile { tokens, .. } in files {
        for item in tokens.items() {
            global.extend(tokens.top(item).filter_map(|at| declared_optional(tokens, at)));
        }
    }
    for ModelFile { name, tokens, .. } in files {
        let require = |version: [u32; 3], at: usize, construct: &str, edit: &str| {
            if invocation.version()? >= version {
                return Ok(());
            }
            let ([major, minor, patch], line) = (version, tokens.line(at));
            Err(Error::Failed(format!(
                "{name}:{line}: {construct} needs MiniZinc {major}.{minor}.{patch} or later, since \
                earlier versions flatten it wrongly; or {edit}"
            )))
        };
        // As a constraint, it only narrows the domain, and so holds where the value is absent.
        if let Some(operand) =
            tokens.items().into_iter().find_map(|item| membership(tokens, item, &global))
        {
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

/// The name that is declared by a type `var opt …`, if one starts at a position.
fn declared_optional(tokens: &Tokens, at: usize) -> Option<&str> {
    if tokens.get(at) != "var" || tokens.get(at + 1) != "opt" {
        return None;
    }
    Some(tokens.name(tokens.find(at..tokens.len(), ":")? + 1))
}

/// In an item, the first left operand of `in` that is an optional variable or an element of one, unless the
/// test is plainly under a condition. `global` has the optional names that the model declares at its top level.
fn membership(tokens: &Tokens, item: Span, global: &HashSet<&str>) -> Option<Span> {
    let mut local: HashSet<&str> =
        item.clone().filter_map(|at| declared_optional(tokens, at)).collect();
    for at in item.start + 1..item.end {
        let is_optional = |at| global.contains(tokens.name(at)) || local.contains(tokens.name(at));
        let has_brackets = matches!(tokens.get(at + 1), "[" | "(");
        let mut operand = at..if has_brackets { tokens.after(at + 1) } else { at + 1 };
        if is_bracketed(tokens, &operand) {
            operand = at - 1..operand.end + 1;
        }
        if tokens.get(operand.end) != "in" {
            continue;
        }
        let before = operand.start.saturating_sub(1);
        let is_generator = operand.len() == 1
            && match tokens.get(before) {
                "|" | "," => true,
                "(" => tokens.get(tokens.after(before)) == "(",
                _ => false,
            };
        if is_generator && is_optional(operand.end + 1) {
            local.insert(tokens.name(at));
        } else if !is_generator && is_optional(at) && !is_conditional(tokens, before) {
            return Some(operand);
        }
    }
    None
}

/// Whether an expression has brackets of its own, which are not those of a call.
fn is_bracketed(tokens: &Tokens, span: &Span) -> bool {
    let (opening, before) = (span.start - 1, span.start.saturating_sub(2));
    let is_call = tokens.is(before, Kind::Word)
        && !matches!(tokens.get(before), "constraint" | "then" | "else" | "in");
    tokens.get(opening) == "(" && tokens.after(opening) == span.end + 1 && !is_call
}

/// Whether what follows a token is plainly reified.
fn is_conditional(tokens: &Tokens, at: usize) -> bool {
    let follows_occurs = || {
        let opening = (0..at)
            .rev()
            .find(|&opening| tokens.after(opening) == at && tokens.get(opening) == "(");
        opening.is_some_and(|opening| tokens.get(opening.saturating_sub(1)) == "occurs")
    };
    match tokens.get(at) {
        r"\/" | "<->" | "not" | "xor" | "where" | "if" | "elseif" => true,
        "->" => tokens.get(at.saturating_sub(1)) == ")" && follows_occurs(),
        _ => false,
    }
}

/// The position of the first `let` that has a constraint item, and is under `not` or within a formula before `->`.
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
            "(" if tokens.get(tokens.after(at)) == "->" && tokens.get(at + 1) != "let" => {
                end = end.max(tokens.after(at))
            }
            "let" if at < end && tokens.find(tokens.inside(at + 1), "constraint").is_some() => {
                return Some(at);
            }
            _ => {}
        }
    }
    None
}
