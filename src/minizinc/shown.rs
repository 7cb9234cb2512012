//! What a model's output item shows, and so what tells its solutions apart.
//!
//! MiniZinc says so in the `.ozn` file, its program for printing a solution.

use std::collections::HashSet;

use super::files::read_text;
use super::invocation::Invocation;
use super::lexer::{Kind, Lexer};
use super::tokens::{Span, Tokens};

/// What starts the name of each output that [`with_outputs`] adds. No MiniZinc identifier has two underscores first.
pub(super) const OUTPUT: &str = "__shown_";

const FILE: &str = "shown.ozn";

pub(crate) struct Shown(Tokens);

impl Shown {
    /// Makes the invocation's commands write the file for [`Self::read`].
    pub fn request(invocation: &mut Invocation<'_>) {
        let path = invocation.path(FILE);
        invocation.add_arguments(["--ozn".into(), path.into()]);
    }

    /// What the last command wrote. It writes nothing for a model that MiniZinc refutes.
    pub fn read(invocation: &Invocation<'_>) -> Self {
        let text = read_text(&invocation.path(FILE));
        Self(Tokens::new(text.unwrap_or_default()))
    }

    /// Whether the FlatZinc's outputs can differ where the printed variables do not. They can for an
    /// absent Boolean, which has a value all the same, and where a piece of a variable is computed from others.
    pub fn has_loose_outputs(&self) -> bool {
        let tokens = &self.0;
        let is_loose = |item: Span| match [0, 1, 2].map(|at| tokens.get(item.start + at)) {
            ["opt", "bool", _] => true,
            ["bool" | "int", ":", name] => {
                name.starts_with("X_INTRODUCED_") && tokens.find(item, "(").is_some()
            }
            _ => false,
        };
        tokens.items().into_iter().any(is_loose)
    }

    /// The names that follow a colon outside all brackets, other than those of functions.
    pub fn declarations(&self) -> HashSet<String> {
        let tokens = &self.0;
        let names =
            tokens.top(0..tokens.len()).filter(|&at| tokens.get(at) == ":").map(|at| at + 1);
        let names = names.filter(|&at| {
            tokens.is(at, Kind::Word) && !matches!(tokens.get(at + 1), "(" | "[" | "{")
        });
        names.map(|at| tokens.name(at).into()).collect()
    }
}

/// A variable that the output item shows, in terms of the FlatZinc's names and constants.
pub(crate) struct Variable<'a> {
    pub value: &'a str,
    /// `int`, `bool` or `float`.
    pub kind: &'a str,
    /// For an optional variable, the Boolean that says whether it occurs.
    pub occurs: Option<&'a str>,
}

/// The FlatZinc with one more output for each variable. That of an absent variable is 0 or false.
pub(super) fn with_outputs(flat: &str, variables: &[Variable<'_>]) -> String {
    let (items, solve_item) = flat.split_at(flat.rfind("\nsolve").unwrap_or(0));
    let mut text = String::from(items);
    for (number, &Variable { value, kind, occurs }) in variables.iter().enumerate() {
        let name = format!("{OUTPUT}{number}");
        text += &format!("\nvar {kind}: {name} :: output_var");
        text += &match occurs.filter(|_| kind != "float") {
            None => format!(" = {value};"),
            Some(occurs) if kind == "bool" => {
                format!("; constraint array_bool_and([{occurs},{value}],{name});")
            }
            Some(occurs) => format!(
                "; var 0..1: {name}_occurs; constraint bool2int({occurs},{name}_occurs); \
                constraint int_times({name}_occurs,{value},{name});"
            ),
        };
    }
    text + solve_item
}

/// The FlatZinc with no outputs but those of [`with_outputs`], and without its labels.
/// It cannot be printed, but a count needs nothing else to tell its solutions apart.
pub(super) fn with_only_outputs(flat: &str, variables: &[Variable<'_>]) -> String {
    let mut text = String::new();
    for item in flat.split_inclusive('\n') {
        let is_label =
            Lexer::new(item).nth(1).is_some_and(|name| name.text.starts_with("ferz_name_"));
        if is_label {
            continue;
        }
        let mut pairs = Lexer::new(item).zip(Lexer::new(item).skip(1));
        let output = pairs.find(|(sign, name)| {
            sign.text == "::" && matches!(name.text, "output_var" | "output_array")
        });
        match output {
            // The reader ignores an annotation that it does not know.
            Some((_, name)) => text.extend([&item[..name.start], "was_", &item[name.start..]]),
            None => text += item,
        }
    }
    with_outputs(&text, variables)
}
