//! Gives each of an answer's values to its variable in a schema, and refuses what does not fit.

use std::collections::BTreeSet;

use serde_json::Value;

use super::elements::{self, Membership, span};
use super::parameter::{agrees, is_index_set};
use super::read::value::{BLANK, ELEMENTS, INDEX_SETS, describe, last, word};
use crate::minizinc::Interface;
use crate::model::schema::layout::{ArrayLayout, Layout, Part};
use crate::model::schema::values::ValueType;
use crate::puzzle::{Given, legible};
use crate::{Datum, Entry, Schema};

/// What MiniZinc adds to a solution.
const EXTRAS: [&str; 3] = ["_objective", "_checker", "_output"];

/// The similarity from which a name is suggested in place of an unknown one.
const SIMILAR: f64 = 0.7;

/// The most labels that a message lists.
const MAX_LABELS_LISTED: usize = 8;

/// A value that an answer gives to a variable, which may lie outside its domain.
pub(in crate::cli) struct Stated {
    pub(in crate::cli) given: Given,
    /// The number as it is written, if 64 bits do not hold it, or a word that stands for none. The value is then an end of their range.
    pub(in crate::cli) huge: Option<String>,
}

/// A value that no variable is left to take: a member that a set cannot hold, or the value of an
/// optional variable that is always absent.
pub(in crate::cli) struct Stray {
    pub(in crate::cli) name: String,
    pub(in crate::cli) value: Datum,
    /// The position of that optional variable.
    pub(in crate::cli) position: Option<usize>,
}

/// What an answer says.
#[derive(Default)]
pub(in crate::cli) struct Filled {
    /// In the answer's own order.
    pub(in crate::cli) values: Vec<Stated>,
    pub(in crate::cli) strays: Vec<Stray>,
    /// Each sign that it is for other data than the model's, as a message.
    pub(super) mismatches: Vec<String>,
    /// For each array with values for indices that it does not have, a message that names them.
    pub(in crate::cli) lost: Vec<String>,
}

pub(super) struct Filler<'a> {
    schema: &'a Schema,
    interface: &'a Interface,
    pub(super) filled: Filled,
}

impl<'a> Filler<'a> {
    pub(super) fn new(schema: &'a Schema, interface: &'a Interface) -> Self {
        Self { schema, interface, filled: Filled::default() }
    }

    /// Takes values by name; or if a solution is one array, that array without its name.
    /// A solution has the entries with these `names`, or all if there are none.
    pub(super) fn answer(&mut self, answer: &Value, names: &[&str]) -> Result<(), String> {
        if let Value::Object(fields) = answer {
            return fields.iter().try_for_each(|(name, value)| self.assign(name, value));
        }
        let is_named = |entry: &&Entry| names.is_empty() || names.contains(&entry.name());
        let (name, depth) = match Vec::from_iter(self.schema.entries().iter().filter(is_named))[..]
        {
            [only] if !only.dimensions().is_empty() => (only.name(), only.dimensions().len()),
            _ => return Err(format!("expected values by name, but found {}", describe(answer))),
        };
        match answer {
            // Text may have a list in one row, or in several.
            Value::Array(rows) if depth == 1 && rows.iter().all(Value::is_array) => {
                let items = rows.iter().filter_map(Value::as_array).flatten();
                self.assign(name, &items.cloned().collect())
            }
            _ => self.assign(name, last(answer, depth)),
        }
    }

    /// Takes the value of one entry.
    pub(super) fn assign(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let Some(part) = self.schema.part(name) else {
            let names = self.schema.entries().iter().map(Entry::name);
            return if EXTRAS.contains(&name) { Ok(()) } else { Err(unknown(name, names)) };
        };
        // MiniZinc leaves nothing of a model that it refutes, and `solve` also prints values that
        // are only worked out for its output.
        let is_ignored = *part.layout == Layout::Constant
            && self.interface.parameter(name).is_none()
            && (self.interface.is_refuted || self.interface.seeks(name));
        if is_ignored {
            return Ok(());
        }
        match self.visit(&part, value) {
            // Whatever is wrong with the value of a parameter shows that the answer is for other data.
            Err(why) if part.layout.width() == 0 => {
                let edit = format!("give the model the same data, or leave `{name}` out");
                self.filled.mismatches.push(format!("{why}; {edit}"));
                Ok(())
            }
            visited => visited,
        }
    }

    fn visit(&mut self, part: &Part<'_>, value: &Value) -> Result<(), String> {
        match part.layout {
            _ if value == BLANK => {}
            Layout::Constant => self.compare(&part.name, value)?,
            Layout::Optional { values, may_occur, .. } => {
                self.give(part.first, (!value.is_null()).into());
                if !value.is_null() {
                    self.present_value(part, values, *may_occur, value)?;
                }
            }
            // Of anything but an optional value, `null` is a blank.
            _ if value.is_null() => {}
            Layout::Single(values) => self.single(&part.name, part.first, values, value)?,
            Layout::Set { values, members } => {
                let Membership { held, strays } =
                    elements::membership(&part.name, values, members, value)?;
                for (position, is_held) in (part.first..).zip(held) {
                    self.give(position, is_held.into());
                }
                for member in strays {
                    let (name, value) = (part.membership(&member), Datum::Boolean(true));
                    self.filled.strays.push(Stray { name, value, position: None });
                }
            }
            Layout::Array(array) => {
                let mut lost = BTreeSet::new();
                let items = match (&value[INDEX_SETS], &value[ELEMENTS]) {
                    (Value::Array(sets), Value::Array(items)) => {
                        self.check_index_sets(&part.name, array, sets)?;
                        elements::flat(&part.name, array, items)?
                    }
                    _ => elements::nested(&part.name, array, value, &mut lost)?,
                };
                if !lost.is_empty() {
                    let names = Vec::from_iter(
                        lost.into_iter().map(|index| format!("`{}`", legible(index))),
                    )
                    .join(", ");
                    self.filled.lost.push(format!(
                        "`{}` has no index {names}, so what the answer gives it there is left out",
                        part.name
                    ));
                }
                for (number, item) in items {
                    self.visit(&part.child(number), item)?;
                }
            }
            Layout::Record(fields) => self.record(part, fields, value)?,
        }
        Ok(())
    }

    fn give(&mut self, cell: usize, value: i64) {
        self.filled.values.push(Stated { given: Given { cell, value }, huge: None });
    }

    fn single(
        &mut self,
        name: &str,
        cell: usize,
        values: &ValueType,
        written: &Value,
    ) -> Result<(), String> {
        let word = word(written)
            .ok_or_else(|| format!("`{name}` is one value, but is given {}", describe(written)))?;
        match values {
            // Another flattening may round it otherwise, and it follows from the other values.
            ValueType::Decimal(unit) if unit.precision.is_some() => return Ok(()),
            // MiniZinc has printed a member that the enum has since lost.
            ValueType::Label(_) if written.is_object() && values.parse(&word).is_none() => {
                self.filled
                    .values
                    .push(Stated { given: Given { cell, value: i64::MAX }, huge: Some(word) });
                return Ok(());
            }
            _ => {}
        }
        // Such as `3.0`, and numbers that are outside every domain.
        let whole = || {
            let real = word.parse::<f64>().ok().filter(|real| real.fract() == 0.0)?;
            Some(values.numbered(real as i64))
        };
        let Some(value) = values.parse(&word).or_else(whole) else {
            return Err(format!(
                "`{name}` has no value `{}`; it takes {}",
                legible(word),
                takes(values)
            ));
        };
        let huge = [i64::MIN, i64::MAX].contains(&value).then_some(word);
        self.filled.values.push(Stated { given: Given { cell, value }, huge });
        Ok(())
    }

    /// Takes the value of an optional variable that is said to have one.
    fn present_value(
        &mut self,
        part: &Part<'_>,
        values: &ValueType,
        may_occur: bool,
        written: &Value,
    ) -> Result<(), String> {
        if may_occur {
            return self.single(&part.name, part.first + 1, values, written);
        }
        let word = word(written).unwrap_or_else(|| describe(written));
        let value = values.parse(&word).map_or(Datum::Label(word), |value| values.datum(value));
        let (name, position) = (part.name.clone(), Some(part.first));
        self.filled.strays.push(Stray { name, value, position });
        Ok(())
    }

    /// Refuses a value that is not the one that the model has for a parameter.
    fn compare(&self, name: &str, value: &Value) -> Result<(), String> {
        let own = self.interface.parameter(name);
        if value.is_null() && !own.is_some_and(|own| own.is_optional) {
            return Ok(());
        }
        let why = match own.and_then(|own| Some((&own.json, agrees(own, value, self.interface)?))) {
            Some((_, true)) => return Ok(()),
            None => "cannot be compared with the model's".into(),
            Some((own, _)) if own.get("set").is_some() => "is not as the model has it".into(),
            Some((own, _)) => {
                format!("is {}, but the model has {}", describe(value), describe(own))
            }
        };
        Err(format!("the parameter `{name}` {why}"))
    }

    /// Refuses the index sets of an `arrayNd` unless they are the model's, in the same order.
    fn check_index_sets(
        &mut self,
        name: &str,
        array: &ArrayLayout,
        sets: &[Value],
    ) -> Result<(), String> {
        let (own, given) = (array.dimensions.len(), sets.len());
        if given != own {
            return Err(format!("`{name}` takes `array{own}d`, but is given `array{given}d`"));
        }
        for (number, (set, dimension)) in (1..).zip(sets.iter().zip(&array.dimensions)) {
            let which = format!("index set {number} of `{name}`");
            let edit = format!("write the model's index sets in its order; {}", span(dimension));
            match is_index_set(set, dimension, self.interface) {
                Some(true) => {}
                Some(false) => return Err(format!("{which} is not the model's; {edit}")),
                None => {
                    let why = "cannot be compared with the model's";
                    self.filled.mismatches.push(format!("{which} {why}; {edit}"));
                }
            }
        }
        Ok(())
    }

    /// Takes a record by the names of its fields, or a tuple by their order.
    fn record(
        &mut self,
        part: &Part<'_>,
        fields: &[(String, Layout)],
        value: &Value,
    ) -> Result<(), String> {
        let items: Vec<(String, &Value)> = match value {
            Value::Object(items) => items.iter().map(|(key, item)| (key.clone(), item)).collect(),
            Value::Array(items) => (1_usize..).map(|key| key.to_string()).zip(items).collect(),
            _ => {
                return Err(format!(
                    "`{}` has fields, but is given {}",
                    part.name,
                    describe(value)
                ));
            }
        };
        for (key, item) in items {
            let Some(number) = fields.iter().position(|(field, _)| *field == key) else {
                let names: Vec<_> = part.children().map(|field| field.name).collect();
                let name = format!("{}.{key}", part.name);
                return Err(unknown(&name, names.iter().map(String::as_str)));
            };
            self.visit(&part.child(number), item)?;
        }
        Ok(())
    }
}

/// What a variable of this type takes, for a message.
fn takes(values: &ValueType) -> String {
    match &values.words()[..] {
        [] if matches!(values, ValueType::Decimal(_)) => "numbers".into(),
        [] => "whole numbers".into(),
        words if words.len() > MAX_LABELS_LISTED => words[..MAX_LABELS_LISTED].join(", ") + ", …",
        words => words.join(", "),
    }
}

fn unknown<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let similarity = |known: &str| strsim::jaro(&name.to_lowercase(), &known.to_lowercase());
    let nearest = (known.map(|known| (similarity(known), known)))
        .filter(|&(score, _)| score > SIMILAR)
        .max_by(|(score, one), (rival, other)| score.total_cmp(rival).then(other.cmp(one)));
    let tip = nearest.map(|(_, known)| format!("; a similar name is `{known}`"));
    format!("there is no variable `{}`{}", legible(name), tip.unwrap_or_default())
}
