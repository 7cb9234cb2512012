//! The givens of a puzzle that was made from a user's model, in the shape of its schema.

use serde_json::{Value, json};

use super::writer::Report;
use crate::cli::answer::read::BLANK;
use crate::cli::finding::Generated;
use crate::minizinc::Interface;
use crate::model::schema::layout::{Layout, Part};
use crate::{Datum, Schema};

pub(super) struct Givens<'a> {
    schema: &'a Schema,
    pub(super) interface: &'a Interface,
    generated: &'a Generated<'a>,
    report: &'a Report<'a>,
}

impl<'a> Givens<'a> {
    pub(super) fn new(report: &'a Report<'a>, generated: &'a Generated<'a>) -> Self {
        let instance = report.instance();
        Self {
            schema: instance.model().schema(),
            interface: instance.interface(),
            generated,
            report,
        }
    }

    /// The declarations that are handed out, and that have variables.
    pub(super) fn declarations(&self) -> impl Iterator<Item = Part<'a>> {
        let is_handed =
            |part: &Part<'_>| self.report.focus.is_clue(&part.name, self.report.instance());
        self.schema.parts().filter(move |part| part.layout.width() > 0 && is_handed(part))
    }

    /// Whether nothing within a part is given.
    pub(super) fn is_blank(&self, part: &Part<'_>) -> bool {
        let givens = &self.generated.givens;
        let next = givens.get(givens.partition_point(|given| given.cell < part.first));
        next.is_none_or(|given| given.cell >= part.first + part.layout.width())
    }

    /// The value of a leaf, unless it is blank.
    pub(super) fn value(&self, leaf: &Part<'_>) -> Option<Datum> {
        if self.is_blank(leaf) {
            None
        } else {
            self.schema.value_of(leaf, &self.generated.solution)
        }
    }

    /// As MiniZinc's JSON. Where `null` would say that an optional variable is absent, a blank is `_`.
    pub(super) fn json(&self) -> Value {
        self.declarations().map(|part| (part.name.clone(), self.json_of(&part))).collect()
    }

    fn json_of(&self, part: &Part<'_>) -> Value {
        let children = part.children().map(|child| self.json_of(&child));
        match part.layout {
            Layout::Array(array) => array.nest(children.collect(), Value::Array),
            Layout::Record(fields) if is_tuple(fields) => children.collect(),
            Layout::Record(fields) => fields.iter().map(|(name, _)| name).zip(children).collect(),
            leaf => match self.value(part) {
                Some(value) => tagged(value),
                None if matches!(leaf, Layout::Optional { .. }) => BLANK.into(),
                None => Value::Null,
            },
        }
    }
}

/// MiniZinc's JSON marks the members of enums, and sets.
fn tagged(value: Datum) -> Value {
    match value {
        Datum::Label(word) => json!({ "e": word }),
        Datum::Set(members) => json!({ "set": Value::from_iter(members.into_iter().map(tagged)) }),
        value => json!(value),
    }
}

pub(super) fn is_tuple(fields: &[(String, Layout)]) -> bool {
    fields.first().is_some_and(|(name, _)| name == "1")
}
