//! Builds a model's schema from the types of its declarations and the labels in its FlatZinc.
//!
//! The structure comes from the types. For each part of a declaration this writes the label that
//! [`constraints`](super::constraints) gave it, and looks that up.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value};

use super::constraints::MAX_DIMENSIONS;
use super::interface::{Interface, ParameterValue};
use crate::model::schema::layout::{Layout, indices};
use crate::model::schema::values::{Labels, ValueType};
use crate::{Entry, IndexSet, IntVar};

/// What the FlatZinc holds under each label, which is here without its quotes.
#[derive(Default)]
pub(super) struct Labelled {
    /// Each with the number of its part.
    pub(super) variables: HashMap<String, (IntVar, usize)>,
    /// Each with the number of its part.
    pub(super) parameters: HashMap<String, (Value, usize)>,
    /// What the values of those that are floats stand for.
    pub(super) decimals: HashMap<String, ValueType>,
    /// The indices of each dimension.
    pub(super) arrays: HashMap<String, Vec<Vec<String>>>,
    /// What each set might hold; of an enum, all its members.
    pub(super) sets: HashMap<String, Vec<String>>,
    /// For each part, the values that are not written as numbers.
    pub(super) words: Vec<BTreeMap<i64, String>>,
}

/// An entry for each declaration. One that has no label is a constant.
pub(super) fn build(
    types: &Map<String, Value>,
    labelled: Labelled,
    interface: &mut Interface,
) -> Vec<Entry> {
    let Labelled { variables, parameters, arrays, sets, .. } = &labelled;
    let is_refuted = variables.len() + parameters.len() + arrays.len() + sets.len() == 0;
    interface.is_refuted = is_refuted;
    let mut builder =
        Builder { labelled: &labelled, interface, enums: HashMap::new(), vars: Vec::new() };
    let mut entries = Vec::new();
    for (name, kind) in types {
        let layout = if is_refuted { Layout::Constant } else { builder.whole(name, kind) };
        entries.push(Entry::new(name.clone(), layout, builder.vars.drain(..).collect()));
    }
    entries
}

struct Builder<'a> {
    labelled: &'a Labelled,
    interface: &'a mut Interface,
    /// The enums that have been met, by name.
    enums: HashMap<&'a str, ValueType>,
    /// The variables of the entry that is being built.
    vars: Vec<IntVar>,
}

impl<'a> Builder<'a> {
    /// The layout of a value of this `kind`, which may be an array.
    fn whole(&mut self, label: &str, kind: &'a Value) -> Layout {
        let label = match kind["dims"].as_array() {
            None => return self.element(label, kind),
            Some(dimensions) if dimensions.len() > MAX_DIMENSIONS => &format!("array1d({label})"),
            Some(_) => label,
        };
        let Some(lists) = self.labelled.arrays.get(label) else { return Layout::Constant };
        let dimensions: Vec<_> = lists.iter().map(|words| index_set(words)).collect();
        let mut elements = Vec::new();
        for number in 0..lists.iter().map(Vec::len).product() {
            let label = format!("{label}[{}]", indices(&dimensions, number).join(","));
            elements.push(self.element(&label, kind));
        }
        Layout::array(dimensions, elements)
    }

    /// The layout of a value of this `kind`, leaving its dimensions aside.
    fn element(&mut self, label: &str, kind: &'a Value) -> Layout {
        let mut fields: Vec<(String, &Value)> = Vec::new();
        match &kind["field_types"] {
            // MiniZinc lists an array within an array as a tuple of one field.
            Value::Array(kinds) if kinds.len() == 1 && self.labelled.arrays.contains_key(label) => {
                return self.whole(label, &kinds[0]);
            }
            Value::Array(kinds) => {
                fields.extend((1_usize..).map(|number| number.to_string()).zip(kinds));
            }
            Value::Object(kinds) => {
                fields.extend(kinds.iter().map(|(name, kind)| (name.clone(), kind)));
                fields.sort_by(|(one, _), (other, _)| one.cmp(other));
            }
            _ => return self.leaf(label, kind),
        }
        let field = |(name, kind): (String, _)| {
            let layout = self.whole(&format!("{label}.{name}"), kind);
            (name, layout)
        };
        Layout::Record(fields.into_iter().map(field).collect())
    }

    fn leaf(&mut self, label: &str, kind: &'a Value) -> Layout {
        let Labelled { variables, parameters, sets, words, .. } = self.labelled;
        if let Some((json, part)) = parameters.get(label) {
            let values = match words[*part].is_empty() {
                true => ValueType::Integer,
                false => self.value_type(kind, words[*part].values()),
            };
            let is_optional = kind["optional"] == true;
            let parameter = ParameterValue { json: json.clone(), values, is_optional };
            self.interface.parameters.insert(label.into(), parameter);
            return Layout::Constant;
        }
        if let Some(candidates) = sets.get(label) {
            let (values, mut members) = (self.value_type(kind, candidates.iter()), Vec::new());
            for word in candidates {
                let flag = variables.get(&format!("({word} in {label})"));
                if let (Some(&(var, _)), Some(member)) = (flag, values.parse(word)) {
                    self.vars.push(var);
                    members.push(member);
                }
            }
            return Layout::Set { values, members };
        }
        let (occurs, value) = (variables.get(&format!("occurs({label})")), variables.get(label));
        self.vars.extend(occurs.into_iter().chain(value).map(|&(var, _)| var));
        let no_words = BTreeMap::new();
        let words = value.map_or(&no_words, |&(_, part)| &words[part]);
        let decimal = self.labelled.decimals.get(label).cloned();
        let values = decimal
            .unwrap_or_else(|| self.value_type(kind, words.range(1..).map(|(_, word)| word)));
        match (occurs, value) {
            (None, None) => Layout::Constant,
            (None, Some(_)) => Layout::Single(values),
            (Some(_), _) => {
                let zero_is_absent = values != ValueType::Boolean && words.contains_key(&0);
                Layout::Optional { values, may_occur: value.is_some(), zero_is_absent }
            }
        }
    }

    /// The type of a single value. If that is an enum, `members` are all of them, or else none.
    fn value_type<'w>(
        &mut self,
        kind: &'a Value,
        members: impl Iterator<Item = &'w String>,
    ) -> ValueType {
        let Some(name) = kind["enum_type"].as_str() else {
            return if kind["type"] == "bool" { ValueType::Boolean } else { ValueType::Integer };
        };
        if let Some(known) = self.enums.get(name) {
            return known.clone();
        }
        let members: Vec<String> = members.cloned().collect();
        let is_listed = !members.is_empty();
        let values = ValueType::Label(Labels::new(Some(name.into()), 1, members));
        if is_listed {
            self.enums.insert(name, values.clone());
        }
        values
    }
}

/// MiniZinc's indices are consecutive numbers, or members of an enum.
fn index_set(words: &[String]) -> IndexSet {
    match words.first().map(|first| first.parse()) {
        None => IndexSet::counting(1, 0),
        Some(Ok(first)) => IndexSet::counting(first, words.len()),
        Some(Err(_)) => IndexSet::labels(words),
    }
}
