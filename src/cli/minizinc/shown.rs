//! Which of a model's declarations its output item shows.
//!
//! They are those that MiniZinc keeps in the `.ozn` file, its program for printing a solution.

use std::collections::HashSet;
use std::fs::File;

use logos::Logos;

use super::invocation::Invocation;
use crate::cli::ending::Ending;
use crate::cli::input::whole_text;

#[derive(Clone, Copy, PartialEq, Logos)]
#[logos(skip r"[ \t\r\n]+")]
#[logos(skip(r"%[^\n]*", allow_greedy = true))]
enum Token {
    #[regex(r"[A-Za-z0-9_[^\x00-\x7f]]+")]
    #[regex("'[^'\n]*'")]
    Name,
    #[token(":")]
    Colon,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[regex(r#"::|"([^"\\]|\\.)*""#)]
    Other,
}

/// Flattens the model as it is for `text` and `count`, and gives the names that printing needs.
pub(super) fn ask(invocation: &Invocation<'_>) -> Result<HashSet<String>, Ending> {
    let (mut command, ozn) = (invocation.command(), invocation.path("shown.ozn"));
    command.args(["--compile", "--fzn"]).arg(invocation.path("shown.fzn")).arg("--ozn").arg(&ozn);
    invocation.output(&mut command)?;
    let text = File::open(ozn).and_then(whole_text).map_err(|error| invocation.refuse(error))?;
    Ok(declared(&text))
}

/// The names that follow a colon outside all brackets, other than those of functions.
fn declared(ozn: &str) -> HashSet<String> {
    let mut tokens = Token::lexer(ozn).spanned().peekable();
    let (mut names, mut depth, mut previous) = (HashSet::new(), 0_usize, Err(()));
    while let Some((token, span)) = tokens.next() {
        let is_called = matches!(tokens.peek(), Some((Ok(Token::Open), _)));
        match token {
            Ok(Token::Open) => depth += 1,
            Ok(Token::Close) => depth = depth.saturating_sub(1),
            Ok(Token::Name) if depth == 0 && previous == Ok(Token::Colon) && !is_called => {
                names.insert(ozn[span].trim_matches('\'').into());
            }
            _ => {}
        }
        previous = token;
    }
    names
}
