//! Which of a model's declarations have a definition. MiniZinc's lists of them do not say.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::files::ModelFile;
use super::tokens::{Span, Tokens};

/// The names that the user's files define.
#[derive(Default)]
pub(crate) struct Definitions {
    pub all: HashSet<String>,
    /// Those that an assignment item defines in full, apart from their declaration.
    pub assigned: HashSet<String>,
    /// The variables that are declared, with a definition or without.
    pub variables: HashSet<String>,
    /// Those that are marked as outputs.
    pub marked: HashSet<String>,
    /// Those that are marked `output_only`, and so may depend on the solution.
    pub for_output: HashSet<String>,
    /// Those of `type` items.
    pub synonyms: HashSet<String>,
    /// Those whose type is `any`.
    pub inferred: HashSet<String>,
    /// For each variable that is declared as an array, the number of its dimensions.
    pub dimensions: BTreeMap<String, usize>,
    /// For each variable, the file and the line that declare it.
    pub places: HashMap<String, String>,
}

pub(crate) fn find(files: &[ModelFile]) -> Definitions {
    let (mut definitions, mut synonyms) = (Definitions::default(), HashMap::new());
    for tokens in files.iter().map(|file| &file.tokens) {
        for item in tokens.items().into_iter().filter(|item| tokens.get(item.start) == "type") {
            synonyms.insert(tokens.name(item.start + 1), dimensions(tokens, item.start + 3));
        }
    }
    for ModelFile { tokens, name: file, .. } in files {
        for item in tokens.items() {
            let equals = tokens.find(item.clone(), "=");
            let head = item.start..equals.unwrap_or(item.end);
            let has = |word| tokens.find(head.clone(), word).is_some();
            // An assignment starts with the name, and in a declaration it follows the type.
            let name = match tokens.find(head.clone(), ":") {
                Some(colon) => tokens.name(colon + 1),
                None if has("type") => tokens.name(item.start + 1),
                None if head.len() == 1 => tokens.name(item.start),
                None => continue,
            };
            let is_variable = has("var") && !has("function") && !has("type");
            if is_variable {
                definitions
                    .places
                    .insert(name.into(), format!("{file}:{}", tokens.line(item.start)));
            }
            // An element may be a record, or be of a type that has a name.
            let may_vary = head
                .clone()
                .any(|at| tokens.get(at) == "var" || synonyms.contains_key(tokens.name(at)));
            let count = dimensions(tokens, item.start)
                .or_else(|| *synonyms.get(tokens.name(item.start))?);
            if let Some(count) = count.filter(|_| may_vary && has(":")) {
                definitions.dimensions.insert(name.into(), count);
            }
            for (names, belongs) in [
                (&mut definitions.all, equals.is_some()),
                (&mut definitions.assigned, head.len() == 1 && gives_whole_value(tokens, item)),
                (&mut definitions.variables, is_variable),
                (&mut definitions.inferred, tokens.get(head.start) == "any"),
                (&mut definitions.marked, has("add_to_output") || has("output")),
                (&mut definitions.for_output, has("output_only")),
                (&mut definitions.synonyms, has("type")),
            ] {
                if belongs {
                    names.insert(name.into());
                }
            }
        }
    }
    definitions
}

/// The number of dimensions of the type at a position, if that is an array.
fn dimensions(tokens: &Tokens, at: usize) -> Option<usize> {
    (tokens.get(at) == "array").then(|| tokens.split(tokens.inside(at + 1), &[","]).len())
}

/// Whether an item gives a value that has no anonymous variable in it.
pub(super) fn gives_whole_value(tokens: &Tokens, mut item: Span) -> bool {
    tokens.find(item.clone(), "=").is_some() && item.all(|at| tokens.get(at) != "_")
}
