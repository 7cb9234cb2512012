//! Marking the constraints of rules in FlatZinc, with the annotation that the reader takes them by.

use std::collections::{HashMap, HashSet};

use super::rewrite::Scope;
use crate::flatzinc::RULE;
use crate::minizinc::lexer::Kind;
use crate::minizinc::tokens::{Span, Tokens, quoted};

/// A FlatZinc model whose named constraints are marked, and under a wider scope the others too. No line moves.
pub(crate) fn mark_names(text: String, file: &str, scope: Scope) -> String {
    let mut marks: Vec<(usize, String)> = Vec::new();
    let tokens = Tokens::new(text);
    for item in tokens.items().into_iter().filter(|item| tokens.get(item.start) == "constraint") {
        let named = |kind| {
            tokens
                .top(item.clone())
                .find(|&at| tokens.get(at) == kind && tokens.is(at + 2, Kind::Text))
        };
        let name = named("mzn_expression_name").or_else(|| named("mzn_constraint_name"));
        let place =
            (scope != Scope::Named).then(|| quoted(&format!("{file}:{}", tokens.line(item.start))));
        let name = name.map(|at| tokens.get(at + 2).into()).or(place);
        marks.extend(name.map(|name| (item.end, format!("::{RULE}({name})"))));
    }
    tokens.insert(marks)
}

/// Those of a constraint item.
fn arguments(tokens: &Tokens, item: &Span) -> Vec<Span> {
    tokens.split(tokens.inside(item.start + 2), &[","])
}

/// The items that call a predicate, each with its arguments.
fn calls<'a>(
    tokens: &'a Tokens,
    is_wanted: impl Fn(&str) -> bool + 'a,
) -> impl Iterator<Item = Vec<&'a str>> {
    let is_call = move |item: &Span| {
        tokens.get(item.start) == "constraint" && is_wanted(tokens.get(item.start + 1))
    };
    let texts =
        |item| arguments(tokens, &item).into_iter().map(|argument| tokens.text(argument)).collect();
    tokens.items().into_iter().filter(is_call).map(texts)
}

fn is_label(predicate: &str) -> bool {
    matches!(predicate, "ferz_name_int" | "ferz_name_bool")
}

/// The names, as string literals, of the rules that have a part to be flattened by itself.
pub(super) fn listed(flat: &str) -> Vec<String> {
    let (tokens, mut seen) = (Tokens::new(flat.into()), HashSet::new());
    let names = calls(&tokens, |name| name == "ferz_rule_apart")
        .filter_map(|mut arguments| arguments.pop());
    names.filter(|name| seen.insert(*name)).map(String::from).collect()
}

/// A guarded model with its guards marked. Each rule that was flattened apart is added on variables of its
/// own, which it makes equal to the model's that have the same labels.
pub(super) fn mark_guards(flat: &str, apart: &[(String, String)]) -> String {
    let (tokens, mut text) = (Tokens::new(flat.into()), String::new());
    let labelled = calls(&tokens, is_label)
        .filter_map(|arguments| Some((*arguments.last()?, *arguments.first()?)));
    let labelled: HashMap<&str, &str> = labelled.collect();
    for item in tokens.items() {
        match (tokens.get(item.start), tokens.get(item.start + 1)) {
            ("constraint", "ferz_rule_apart") => {}
            ("constraint", "ferz_rule_guard") => {
                let arguments = arguments(&tokens, &item);
                let [guard, name] = [0, 1].map(|at| {
                    arguments.get(at).map_or("", |argument| tokens.text(argument.clone()))
                });
                text += &format!("constraint int_eq({guard},1)::{RULE}({name});\n");
            }
            (kind, _) => {
                if kind == "solve" {
                    for (number, (name, own)) in apart.iter().enumerate() {
                        add_apart(&Tokens::new(own.clone()), number, name, &labelled, &mut text);
                    }
                }
                text.extend([tokens.text(item), ";\n"]);
            }
        }
    }
    text
}

fn add_apart(
    tokens: &Tokens,
    number: usize,
    name: &str,
    labelled: &HashMap<&str, &str>,
    text: &mut String,
) {
    // Nothing of it is shown.
    let mut own: HashSet<&str> = ["output_var", "output_array"].into();
    let renamed = |span: Span, own: &HashSet<&str>| {
        let words = span.clone().filter(|&at| own.contains(tokens.get(at)));
        tokens.edit(
            span,
            words.map(|at| (at..at + 1, format!("__apart_{number}_{}", tokens.get(at)))),
        )
    };
    for item in tokens.items() {
        let (kind, predicate) = (tokens.get(item.start), tokens.get(item.start + 1));
        if kind == "constraint" && is_label(predicate) {
            let arguments = arguments(tokens, &item);
            if let Some(other) =
                arguments.last().and_then(|label| labelled.get(tokens.text(label.clone())))
            {
                let (kind, subject) =
                    (&predicate["ferz_name_".len()..], renamed(arguments[0].clone(), &own));
                *text += &format!("constraint {kind}_eq({subject},{other})::{RULE}({name});\n");
            }
        } else if kind == "constraint" && !predicate.starts_with("ferz_name_") {
            *text += &format!("{}::{RULE}({name});\n", renamed(item, &own));
        } else if !matches!(kind, "constraint" | "predicate" | "solve") {
            own.extend(
                tokens
                    .top(item.clone())
                    .find(|&at| tokens.get(at) == ":")
                    .map(|at| tokens.get(at + 1)),
            );
            *text += &format!("{};\n", renamed(item, &own));
        }
    }
}
