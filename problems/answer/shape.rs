//! The variables that an answer is asked for, and how some of their values are written as one.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::form::{BLANK, Form, Place, element};

/// A declaration, or a part of one. Variables go by their names in [`Form::places`].
pub(crate) enum Shape {
    Variable(String),
    /// Each possible member, and its variable.
    Set(Vec<(String, String)>),
    Array(Vec<Vec<String>>, Vec<Shape>),
    /// A record, or a tuple if the fields are numbers.
    Fields(Vec<(String, Shape)>),
}

/// The values to write, by the names of their variables. The others are blank.
pub(crate) type Values<'a> = HashMap<&'a str, String>;

/// How an optional variable without a value is written.
pub(crate) const ABSENT: &str = "<>";

impl Form {
    /// The declarations in [`Self::sought`].
    pub(crate) fn shapes(&self) -> Vec<(String, Shape)> {
        self.sought.iter().map(|name| (name.clone(), self.shape(name, name))).collect()
    }

    /// `path` is `name` without its indices.
    fn shape(&self, name: &str, path: &str) -> Shape {
        match self.places.get(name) {
            Some(Place::Variable(..)) => Shape::Variable(name.into()),
            Some(Place::Set(members)) => {
                let all = members.iter().map(|it| (it.clone(), format!("({it} in {name})")));
                Shape::Set(all.filter(|it| self.places.contains_key(&it.1)).collect())
            }
            Some(Place::Array(indices)) => {
                let count = indices.iter().map(Vec::len).product();
                let items = (0..count).map(|at| self.shape(&element(name, indices, at), path));
                Shape::Array(indices.clone(), items.collect())
            }
            None => {
                let prefix = format!("{path}.");
                let fields = self.declared.iter().filter_map(|it| it.strip_prefix(&prefix));
                let mut fields: Vec<_> = fields.filter(|it| !it.contains('.')).collect();
                fields.sort_unstable_by_key(|&field| (field.parse::<usize>().ok(), field));
                let shape = |it| self.shape(&format!("{name}.{it}"), &format!("{prefix}{it}"));
                Shape::Fields(fields.into_iter().map(|it| (it.into(), shape(it))).collect())
            }
        }
    }
}

impl Shape {
    /// The variables, in groups that an answer gives whole or not at all: one variable, or one set.
    pub(crate) fn groups(&self) -> Vec<Vec<&str>> {
        match self {
            Self::Variable(name) => vec![vec![name]],
            Self::Set(members) if members.is_empty() => Vec::new(),
            Self::Set(members) => vec![members.iter().map(|it| &*it.1).collect()],
            Self::Array(_, items) => items.iter().flat_map(Self::groups).collect(),
            Self::Fields(fields) => fields.iter().flat_map(|it| it.1.groups()).collect(),
        }
    }

    pub(crate) fn is_blank(&self, values: &Values<'_>) -> bool {
        self.groups().iter().all(|group| !values.contains_key(group[0]))
    }

    /// As MiniZinc's JSON. Where `null` would say that an optional variable is absent, a blank is `_`.
    pub(crate) fn json(&self, values: &Values<'_>, form: &Form) -> Value {
        let tagged = |word: &str| match literal(word) {
            Value::String(word) => json!({ "e": word }),
            other => other,
        };
        match self {
            Self::Variable(name) => match values.get(&**name) {
                Some(word) => tagged(word),
                None if form.places.contains_key(&format!("occurs({name})")) => BLANK.into(),
                None => Value::Null,
            },
            Self::Set(_) if self.is_blank(values) => Value::Null,
            Self::Set(members) => {
                json!({ "set": Value::from_iter(held(members, values).map(tagged)) })
            }
            Self::Array(indices, items) => {
                let items = items.iter().map(|item| item.json(values, form)).collect();
                let nest = |items: Vec<Value>, dimension: &Vec<_>| {
                    items.chunks(dimension.len().max(1)).map(Value::from).collect()
                };
                indices.iter().skip(1).rev().fold(items, nest).into()
            }
            Self::Fields(fields) => {
                let all = fields.iter().map(|(name, it)| (name.clone(), it.json(values, form)));
                if is_tuple(fields) { all.map(|it| it.1).collect() } else { all.collect() }
            }
        }
    }

    /// As a value in a `.dzn` file.
    pub(crate) fn dzn(&self, values: &Values<'_>) -> String {
        match self {
            Self::Variable(name) => values.get(&**name).map_or(BLANK.into(), |word| quoted(word)),
            Self::Set(_) | Self::Fields(_) if self.is_blank(values) => BLANK.into(),
            Self::Set(members) => format!("{{{}}}", list(held(members, values).map(quoted))),
            Self::Array(indices, items) => {
                array(indices, items.iter().map(|item| item.dzn(values)).collect())
            }
            Self::Fields(fields) => {
                let label =
                    |name| if is_tuple(fields) { String::new() } else { quoted(name) + ": " };
                format!("({},)", list(fields.iter().map(|it| label(&it.0) + &it.1.dzn(values))))
            }
        }
    }
}

fn array(indices: &[Vec<String>], items: Vec<String>) -> String {
    let is_plain = indices.iter().all(|it| it.first().is_none_or(|first| first == "1"));
    let rows = |between: &str| {
        let width = items.iter().map(|item| item.chars().count()).max().unwrap_or(0);
        let row = |row: &[String]| list(row.iter().map(|item| format!("{item:>width$}")));
        let rows = items.chunks(indices.last().map_or(1, Vec::len).max(1)).map(row);
        rows.collect::<Vec<_>>().join(between)
    };
    match indices {
        _ if items.is_empty() => "[]".into(),
        [_] if is_plain => format!("[{}]", items.join(", ")),
        [only] => {
            format!("[{}]", list(only.iter().zip(&items).map(|(at, it)| quoted(at) + ": " + it)))
        }
        [_, _] if is_plain => format!("\n  [| {} |]", rows("\n   | ")),
        _ => {
            let range =
                |it: &Vec<String>| format!("{}..{}", quoted(&it[0]), quoted(&it[it.len() - 1]));
            let ranges = list(indices.iter().map(range));
            format!("array{}d({ranges}, [\n  {}])", indices.len(), rows(",\n  "))
        }
    }
}

fn held<'a>(members: &'a [(String, String)], values: &Values<'_>) -> impl Iterator<Item = &'a str> {
    let is_held = |name: &str| values.get(name).is_some_and(|word| word == "true");
    members.iter().filter(move |it| is_held(&it.1)).map(|it| &*it.0)
}

fn is_tuple(fields: &[(String, Shape)]) -> bool {
    fields.first().is_some_and(|first| first.0 == "1")
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// A value in JSON: a number, a Boolean, `null` if it is absent, or else its name.
pub(crate) fn literal(word: &str) -> Value {
    let plain = word.parse::<i64>().map(Value::from).or(word.parse::<bool>().map(Value::from));
    plain.unwrap_or_else(|_| (word != ABSENT).then_some(word).into())
}

/// A name or a value, in quotes if MiniZinc needs them.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = word.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && word.chars().all(|it| it.is_ascii_alphanumeric() || "_(),".contains(it));
    if is_plain || !literal(word).is_string() { word.into() } else { format!("'{word}'") }
}
