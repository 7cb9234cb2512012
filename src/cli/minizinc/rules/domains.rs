//! Declarations whose domain restricts a definition, as in `var 0..8: n = sum(x)`. Such a domain is a constraint.

use std::collections::HashSet;

use super::files::ModelFile;
use crate::cli::minizinc::tokens::{Span, Tokens};

/// A declaration that is taken apart.
pub(super) struct Loosened<'a> {
    pub name: &'a str,
    /// The declaration without its domain.
    pub declaration: String,
    /// The constraint that the variable is in its domain.
    pub constraint: String,
}

/// What the rest of a model says about a declaration.
pub(super) struct Domains<'a> {
    /// The names that `type` items define.
    synonyms: HashSet<&'a str>,
    /// The top-level variables that an assignment item defines.
    assigned: HashSet<&'a str>,
}

impl<'a> Domains<'a> {
    pub fn new(files: &'a [ModelFile]) -> Self {
        let (mut synonyms, mut assigned) = (HashSet::new(), HashSet::new());
        for ModelFile { tokens, .. } in files {
            for item in tokens.items() {
                if tokens.get(item.start) == "type" {
                    synonyms.insert(tokens.name(item.start + 1));
                } else if tokens.get(item.start + 1) == "=" && is_definition(tokens, item.clone()) {
                    assigned.insert(tokens.name(item.start));
                }
            }
        }
        Self { synonyms, assigned }
    }

    /// Takes apart an item of the model, if it is such a declaration.
    pub fn loosen_item(&self, tokens: &'a Tokens, item: Span) -> Option<Loosened<'a>> {
        let loosened = self.loosen(tokens, item.clone())?;
        (is_definition(tokens, item) || self.assigned.contains(loosened.name)).then_some(loosened)
    }

    /// Takes apart an item of a `let`, if it is such a declaration.
    pub fn loosen_local(&self, tokens: &'a Tokens, item: Span) -> Option<Loosened<'a>> {
        self.loosen(tokens, item.clone()).filter(|_| is_definition(tokens, item))
    }

    fn loosen(&self, tokens: &'a Tokens, item: Span) -> Option<Loosened<'a>> {
        let colon = tokens.find(item.clone(), ":")?;
        let var = tokens.find(item.start..colon, "var")?;
        let first = (var + 1..colon).find(|&at| !matches!(tokens.get(at), "opt" | "set" | "of"))?;
        let word = tokens.name(first);
        let is_type = matches!(word, "int" | "bool" | "float" | "tuple" | "record")
            || word.starts_with('$')
            || self.synonyms.contains(word);
        let is_variable = matches!(tokens.get(item.start), "var" | "array" | "list")
            && tokens.get(colon + 2) != "(";
        if is_type || !is_variable {
            return None;
        }
        let (kind, name) = (tokens.text(item.start..colon), tokens.get(colon + 1));
        let any_value = format!("enum_of({})", tokens.text(first..colon));
        Some(Loosened {
            name: tokens.name(colon + 1),
            declaration: tokens.edit(item, [(first..colon, any_value)]),
            constraint: format!("let {{ {kind}: 'ferz defined' = {name} }} in true"),
        })
    }
}

/// Whether an item gives a whole value. Only the domain bounds an anonymous variable.
fn is_definition(tokens: &Tokens, mut item: Span) -> bool {
    tokens.find(item.clone(), "=").is_some() && item.all(|at| tokens.get(at) != "_")
}
