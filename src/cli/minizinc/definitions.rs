//! Which of a model's declarations have a definition. MiniZinc's lists of them do not say.

use std::collections::HashSet;

use super::invocation::Invocation;
use super::tokens::Tokens;

/// Names that the given files define. Those of included files are not among them.
#[derive(Default)]
pub(super) struct Definitions {
    pub(super) all: HashSet<String>,
    /// Those that are marked `output_only`, and so may depend on the solution.
    pub(super) for_output: HashSet<String>,
}

pub(super) fn find(invocation: &Invocation<'_>) -> Definitions {
    let mut definitions = Definitions::default();
    for (_, text) in invocation.models() {
        let tokens = Tokens::new(String::from_utf8_lossy(text).into());
        for item in tokens.items() {
            let words = Vec::from_iter(tokens.top(item).map(|at| tokens.get(at)));
            let Some(sign) = words.iter().position(|&word| word == "=") else { continue };
            // An assignment starts with the name, and in a declaration it follows the type.
            let name = match (&words[..sign], words[..sign].iter().position(|&word| word == ":")) {
                (&[name], _) => name,
                (_, Some(colon)) => words[colon + 1],
                _ => continue,
            };
            let name = name.trim_matches('\'');
            definitions.all.insert(name.into());
            if words[..sign].contains(&"output_only") {
                definitions.for_output.insert(name.into());
            }
        }
    }
    definitions
}
