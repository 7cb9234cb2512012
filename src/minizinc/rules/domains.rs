//! Declarations whose domain restricts a definition, as in `var 0..8: n = sum(x)`. Such a domain is a constraint.

use crate::minizinc::definitions::Definitions;
use crate::minizinc::tokens::{Span, Tokens};

/// A declaration that is taken apart.
pub(super) struct Loosened<'a> {
    pub name: &'a str,
    /// The declaration without its domain.
    pub declaration: String,
    /// The constraint that the variable is in its domain.
    pub constraint: String,
}

/// Takes apart an item that declares a variable with a domain.
pub(super) fn loosen<'a>(
    tokens: &'a Tokens,
    item: Span,
    definitions: &Definitions,
) -> Option<Loosened<'a>> {
    let colon = tokens.find(item.clone(), ":")?;
    let var = tokens.find(item.start..colon, "var")?;
    let first = (var + 1..colon).find(|&at| !matches!(tokens.get(at), "opt" | "set" | "of"))?;
    let word = tokens.name(first);
    let is_type = matches!(word, "int" | "bool" | "float" | "tuple" | "record")
        || word.starts_with('$')
        || definitions.synonyms.contains(word);
    let is_variable =
        matches!(tokens.get(item.start), "var" | "array" | "list") && tokens.get(colon + 2) != "(";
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
