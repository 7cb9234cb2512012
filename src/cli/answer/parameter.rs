//! Whether the parameters and index sets that an answer writes out are the model's.
//!
//! Each comparison gives `None` if the two cannot be compared.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::read::value::{set_items, word};
use crate::IndexSet;
use crate::minizinc::{Interface, ParameterValue};
use crate::model::schema::values::ValueType;

/// Whether an answer gives a parameter the value that the model has.
pub(super) fn agrees(own: &ParameterValue, given: &Value, interface: &Interface) -> Option<bool> {
    if own.json.is_null() || given.is_null() {
        return Some(own.json == *given);
    }
    let Some(members) = own.json.get("set").and_then(Value::as_array) else {
        return is_same_value(&own.json, &word(given)?);
    };
    if own.values == ValueType::Integer && members.first().is_some_and(Value::is_object) {
        return is_same_enum(members, given);
    }
    let rank = |word: &str| own.values.parse(word);
    Some(ranges(&own.json, &rank, interface)? == ranges(given, &rank, interface)?)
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

/// Whether a set holds just these indices.
pub(super) fn is_index_set(set: &Value, indices: &IndexSet, interface: &Interface) -> Option<bool> {
    let numbers = indices.range();
    let rank = |word: &str| match numbers {
        Some(_) => word.parse().ok(),
        // A word that is no index ranks before them all.
        None => Some(indices.position(word).map_or(-1, |at| at as i64)),
    };
    let own = numbers.clone().unwrap_or_else(|| 0..=indices.len() as i64 - 1);
    Some(match &ranges(set, &rank, interface)?[..] {
        [] => indices.is_empty(),
        [range] => *range == own,
        _ => false,
    })
}

/// The ranks of a set's members, as the fewest ranges in order. The set, a member or an end of a
/// range may be the name of a parameter.
fn ranges(
    set: &Value,
    rank: &dyn Fn(&str) -> Option<i64>,
    interface: &Interface,
) -> Option<Vec<RangeInclusive<i64>>> {
    let named = |value: &Value| Some(&interface.parameter(value.as_str()?)?.json);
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
