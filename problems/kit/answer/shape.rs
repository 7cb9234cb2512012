//! The variables that an answer is asked for, and how some of their values are written as one.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::form::{Form, Place, Type, element};
use super::value::BLANK;

/// A declaration, or a part of one. Variables go by their names in [`Form::places`].
pub(crate) enum Shape {
    Variable(String, Type),
    /// Each possible member, and its variable.
    Set(Vec<(String, String)>, Type),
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
        let kind = || self.declared.get(path).cloned().unwrap_or_default();
        match self.places.get(name) {
            Some(Place::Variable(..)) => Shape::Variable(name.into(), kind()),
            Some(Place::Set(members)) => {
                let all = members.iter().map(|word| (word.clone(), format!("({word} in {name})")));
                Shape::Set(all.filter(|(_, flag)| self.places.contains_key(flag)).collect(), kind())
            }
            Some(Place::Array(indices)) => {
                let count = indices.iter().map(Vec::len).product();
                let names = (0..count).map(|at| element(name, indices, at));
                let items = names.map(|name| self.shape(&name, &self.element_path(&name, path)));
                Shape::Array(indices.clone(), items.collect())
            }
            Some(Place::Parameter(_)) | None => {
                let prefix = format!("{path}.");
                let fields = self.declared.keys().filter_map(|path| path.strip_prefix(&prefix));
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
            Self::Variable(name, _) => vec![vec![name]],
            Self::Set(members, _) if members.is_empty() => Vec::new(),
            Self::Set(members, _) => vec![members.iter().map(|(_, name)| &**name).collect()],
            Self::Array(_, items) => items.iter().flat_map(Self::groups).collect(),
            Self::Fields(fields) => fields.iter().flat_map(|it| it.1.groups()).collect(),
        }
    }

    pub(crate) fn is_blank(&self, values: &Values<'_>) -> bool {
        self.groups().iter().all(|group| !values.contains_key(group[0]))
    }

    /// As MiniZinc's JSON. Where `null` would say that an optional variable is absent, a blank is `_`.
    pub(crate) fn json(&self, values: &Values<'_>) -> Value {
        let tagged = |word: &str| match literal(word) {
            Value::String(word) => json!({ "e": word }),
            other => other,
        };
        match self {
            Self::Variable(name, kind) => match values.get(&**name) {
                Some(word) => tagged(word),
                None if kind.is_optional => BLANK.into(),
                None => Value::Null,
            },
            Self::Set(..) if self.is_blank(values) => Value::Null,
            Self::Set(members, _) => {
                json!({ "set": Value::from_iter(held(members, values).map(tagged)) })
            }
            Self::Array(indices, items) => {
                let items = items.iter().map(|item| item.json(values)).collect();
                let nest = |items: Vec<Value>, dimension: &Vec<_>| {
                    items.chunks(dimension.len().max(1)).map(Value::from).collect()
                };
                indices.iter().skip(1).rev().fold(items, nest).into()
            }
            Self::Fields(fields) => {
                let all = fields.iter().map(|(name, it)| (name.clone(), it.json(values)));
                if is_tuple(fields) { all.map(|it| it.1).collect() } else { all.collect() }
            }
        }
    }
}

/// The members that a set holds.
pub(super) fn held<'a>(
    members: &'a [(String, String)],
    values: &Values<'_>,
) -> impl Iterator<Item = &'a str> {
    let is_held = |name: &str| values.get(name).is_some_and(|word| word == "true");
    members.iter().filter(move |it| is_held(&it.1)).map(|it| &*it.0)
}

pub(super) fn is_tuple(fields: &[(String, Shape)]) -> bool {
    fields.first().is_some_and(|first| first.0 == "1")
}

/// A value in JSON: a number, a Boolean, `null` if it is absent, or else its name.
pub(crate) fn literal(word: &str) -> Value {
    let plain = word.parse::<i64>().map(Value::from).or(word.parse::<bool>().map(Value::from));
    plain.unwrap_or_else(|_| (word != ABSENT).then_some(word).into())
}
