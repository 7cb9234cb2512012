//! Whether the parameters and index sets that an answer writes out are the model's.
//!
//! Each comparison gives `None` if the two cannot be compared.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::value::{Words, set_items, word};

/// The value of a parameter, or of one of its elements or fields.
pub(crate) struct Parameter {
    /// As MiniZinc's JSON.
    pub(crate) value: Value,
    /// The enum that its values are from, unless it is that enum's own definition.
    pub(crate) words: Words,
}

/// Finds the value of a parameter by its name.
pub(super) type Lookup<'a> = &'a dyn Fn(&str) -> Option<&'a Value>;

impl Parameter {
    pub(super) fn agrees(&self, given: &Value, lookup: Lookup<'_>) -> Option<bool> {
        if self.value.is_null() || given.is_null() {
            return Some(self.value == *given);
        }
        let Some(members) = self.value.get("set").and_then(Value::as_array) else {
            return is_same_value(&self.value, &word(given)?);
        };
        if self.words.is_empty() && members.first().is_some_and(Value::is_object) {
            return is_same_enum(members, given);
        }
        let rank = |word: &str| self.words.get(word).copied().or_else(|| word.parse().ok());
        Some(ranges(&self.value, &rank, lookup)? == ranges(given, &rank, lookup)?)
    }
}

fn is_same_value(own: &Value, given: &str) -> Option<bool> {
    let Some(number) = own.as_f64() else { return Some(word(own)? == given) };
    if let (Some(own), Ok(given)) = (own.as_i64(), given.parse::<i64>()) {
        return Some(own == given);
    }
    // MiniZinc prints a float with 16 digits.
    Some((number - given.parse::<f64>().ok()?).abs() <= 1e-15 * number.abs())
}

/// An enum's order counts, since it decides what each position in an array means.
fn is_same_enum(members: &[Value], given: &Value) -> Option<bool> {
    if let Some(size) = given.as_str().and_then(|call| call.strip_prefix("anon_enum(")) {
        let size: usize = size.strip_suffix(')')?.parse().ok()?;
        return Some(members[0].get("i").is_some() && size == members.len());
    }
    let words = |items: &[Value]| items.iter().map(word).collect::<Option<Vec<_>>>();
    Some(words(members)? == words(set_items(given)?)?)
}

/// Whether a set holds just these indices, which are consecutive numbers or members of an enum.
pub(super) fn is_index_set(set: &Value, indices: &[String], lookup: Lookup<'_>) -> Option<bool> {
    let first_number = indices.first().map_or(Some(1), |first| first.parse::<i64>().ok());
    let rank = |word: &str| match first_number {
        Some(_) => word.parse().ok(),
        // A word that is no index ranks before them all.
        None => Some(indices.iter().position(|index| index == word).map_or(-1, |at| at as i64)),
    };
    let first = first_number.unwrap_or(0);
    Some(match &ranges(set, &rank, lookup)?[..] {
        [] => indices.is_empty(),
        [range] => *range == (first..=first.saturating_add(indices.len() as i64 - 1)),
        _ => false,
    })
}

/// The ranks of a set's members, as the fewest ranges in order. The set, a member or an end of a
/// range may be the name of a parameter.
fn ranges(
    set: &Value,
    rank: &dyn Fn(&str) -> Option<i64>,
    lookup: Lookup<'_>,
) -> Option<Vec<RangeInclusive<i64>>> {
    let named = |value: &Value| lookup(value.as_str()?);
    let end = |value: &Value| rank(&word(named(value).unwrap_or(value))?);
    let mut ends = Vec::new();
    for item in set_items(named(set).unwrap_or(set))? {
        ends.push(match item.as_array().map(Vec::as_slice) {
            Some([first, last]) => (end(first)?, end(last)?),
            _ => (end(item)?, end(item)?),
        });
    }
    ends.retain(|(first, last)| first <= last);
    ends.sort_unstable();
    let mut ranges: Vec<RangeInclusive<i64>> = Vec::new();
    for (first, last) in ends {
        match ranges.last_mut() {
            Some(range) if first <= range.end().saturating_add(1) => {
                *range = *range.start()..=last.max(*range.end());
            }
            _ => ranges.push(first..=last),
        }
    }
    Some(ranges)
}
