//! Marking the constraints of rules in FlatZinc, with the annotation that the reader takes them by.

use std::collections::{HashMap, HashSet};

use super::names::{self, Naming};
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

/// A string literal without its quotes.
fn contents(literal: &str) -> &str {
    literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default()
}

/// The FlatZinc of a model whose leaves are guarded or listed.
pub(super) struct Guarded {
    tokens: Tokens,
    /// By its key, the name of each rule, except for the parts that require nothing.
    names: HashMap<String, String>,
    /// The keys of the rules that have a leaf to be flattened by itself, each with its name.
    pub rigid: Vec<(String, String)>,
}

impl Guarded {
    pub fn new(flat: String) -> Self {
        let tokens = Tokens::new(flat);
        let keyed = |predicate: &'static str| -> Vec<(&str, &str)> {
            calls(&tokens, move |name| name == predicate)
                .filter_map(|arguments| Some((*arguments.first()?, contents(arguments.last()?))))
                .collect()
        };
        let guards = keyed("ferz_rule_guard");
        let listed: Vec<&str> = keyed("ferz_rule_apart").into_iter().map(|(_, key)| key).collect();

        let mut mentions: HashMap<&str, usize> =
            guards.iter().map(|&(guard, _)| (guard, 0)).collect();
        for at in 0..tokens.len() {
            if let Some(count) = mentions.get_mut(tokens.get(at)) {
                *count += 1;
            }
        }
        // A guard that is only declared and named holds back nothing, as in the turn for a cell without a clue.
        let is_idle = |guard: &str, key: &str| {
            names::is_part(key) && guard.parse::<i64>().is_err() && mentions[guard] <= 2
        };
        let active: Vec<&str> = guards
            .iter()
            .filter(|(guard, key)| !is_idle(guard, key))
            .map(|&(_, key)| key)
            .collect();

        let naming = Naming::new(&active, &listed);
        let all: Vec<&str> = guards.iter().map(|&(_, key)| key).chain(listed.clone()).collect();
        let names = naming.names(&all);
        let mut seen = HashSet::new();
        let rigid = (listed.iter().filter(|key| seen.insert(naming.rule(key))))
            .map(|key| (naming.rule(key).into(), names[key].clone()))
            .collect();
        let names = active.iter().map(|&key| (key.into(), names[key].clone())).collect();
        Self { tokens, names, rigid }
    }

    /// The model with its guards marked. `apart` has the FlatZinc of each [rigid](Self::rigid) rule. It is
    /// added on variables of its own, which it makes equal to the model's that have the same labels.
    pub fn mark(&self, apart: &[String]) -> String {
        let (tokens, mut text) = (&self.tokens, String::new());
        let labelled = calls(tokens, is_label)
            .filter_map(|arguments| Some((*arguments.last()?, *arguments.first()?)));
        let labelled: HashMap<&str, &str> = labelled.collect();
        for item in tokens.items() {
            match (tokens.get(item.start), tokens.get(item.start + 1)) {
                ("constraint", "ferz_rule_apart") => {}
                ("constraint", "ferz_rule_guard") => {
                    let arguments = arguments(tokens, &item);
                    let [guard, key] = [0, 1].map(|at| {
                        arguments.get(at).map_or("", |argument| tokens.text(argument.clone()))
                    });
                    text += &format!("constraint int_eq({guard},1)");
                    if let Some(name) = self.names.get(contents(key)) {
                        text += &format!("::{RULE}(\"{name}\")");
                    }
                    text += ";\n";
                }
                (kind, _) => {
                    if kind == "solve" {
                        for (number, ((_, name), own)) in self.rigid.iter().zip(apart).enumerate() {
                            let (own, name) = (Tokens::new(own.clone()), format!("\"{name}\""));
                            add_apart(&own, number, &name, &labelled, &mut text);
                        }
                    }
                    text.extend([tokens.text(item), ";\n"]);
                }
            }
        }
        text
    }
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
