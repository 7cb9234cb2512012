//! Matches the items that an answer gives for an array or a set to its indices or members.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::read::value::{BLANK, describe, set_items, word};
use crate::model::schema::layout::{ArrayLayout, indices};
use crate::model::schema::values::ValueType;
use crate::puzzle::legible;
use crate::{Datum, IndexSet};

/// A range such as `1..1000000000` is not spelt out.
const MAX_STRAYS: usize = 10_000;

/// Items, each with the number in reading order of the element that it is for.
pub(super) type Items<'a> = Vec<(usize, &'a Value)>;

/// The items of a list in reading order.
pub(super) fn flat<'a>(
    name: &str,
    array: &ArrayLayout,
    items: &'a [Value],
) -> Result<Items<'a>, String> {
    if items.len() != array.len() {
        let (sizes, count) = (sizes(array), items.len());
        return Err(format!("`{name}` is an array of {sizes}, but it is given a list of {count}"));
    }
    Ok(items.iter().enumerate().collect())
}

/// The items of a value that is nested by dimension, or flat. Where they have an enum's names as keys, any may be missing,
/// and those that the enum lacks are added to the `lost`.
pub(super) fn nested<'a>(
    name: &str,
    array: &ArrayLayout,
    value: &'a Value,
    lost: &mut BTreeSet<&'a str>,
) -> Result<Items<'a>, String> {
    let dimensions = &array.dimensions;
    if let Some(items) = value.as_array().filter(|items| items.len() == array.len()) {
        let has_parts = |item: &Value| item.is_array() || item.is_object();
        if items.len() != dimensions[0].len() || !items.iter().any(has_parts) {
            return flat(name, array, items);
        }
    }
    let mut level = vec![(0_usize, value)];
    for (depth, dimension) in dimensions.iter().enumerate() {
        let (mut next, size) = (Vec::new(), dimension.len());
        for (number, part) in level {
            if part.is_null() || part == BLANK {
                continue;
            }
            let items = along(name, dimension, part, lost)?;
            if items.len() != size && !(part.is_object() && dimension.range().is_none()) {
                let whole = match depth {
                    0 => "it".into(),
                    _ => format!("`{name}[{},…]`", indices(&dimensions[..depth], number).join(",")),
                };
                let (sizes, found) = (sizes(array), describe(part));
                return Err(format!(
                    "`{name}` is an array of {sizes}, but {whole} is given {found}"
                ));
            }
            next.extend(items.into_iter().map(|(index, item)| (number * size + index, item)));
        }
        level = next;
    }
    Ok(level)
}

/// The items along one dimension: a list, or an object whose keys are the indices.
fn along<'a>(
    name: &str,
    dimension: &IndexSet,
    part: &'a Value,
    lost: &mut BTreeSet<&'a str>,
) -> Result<Items<'a>, String> {
    // A number is no name, and no more is the key of a set or of an enum's member.
    let is_name = |key: &str| key.parse::<i64>().is_err() && !matches!(key, "set" | "e");
    let unknown =
        |key: &str| format!("`{name}` has no index `{}`; {}", legible(key), span(dimension));
    let keyed = |(key, item): (&'a String, _)| match dimension.position(key) {
        Some(position) => Some(Ok((position, item))),
        None if dimension.range().is_none() && is_name(key) => {
            lost.insert(key);
            None
        }
        None => Some(Err(unknown(key))),
    };
    match part {
        Value::Array(items) => Ok(items.iter().enumerate().collect()),
        // A plan that shares no index with the model is of something else, or is transposed.
        Value::Object(items)
            if items.keys().all(|key| dimension.position(key).is_none()) && !items.is_empty() =>
        {
            Err(unknown(items.keys().next().map_or("", String::as_str)))
        }
        Value::Object(items) => items.iter().filter_map(keyed).collect(),
        _ => Ok(Vec::new()),
    }
}

/// Such as `2 by 3`.
fn sizes(array: &ArrayLayout) -> String {
    Vec::from_iter(array.dimensions.iter().map(|set| set.len().to_string())).join(" by ")
}

/// The end of a message about the wrong indices.
pub(super) fn span(dimension: &IndexSet) -> String {
    match dimension.len() {
        0 => "it is empty".into(),
        size => {
            format!("there they run from {} to {}", dimension.word(0), dimension.word(size - 1))
        }
    }
}

/// What an answer says of a set.
pub(super) struct Membership {
    /// For each possible member, whether the set holds it.
    pub(super) held: Vec<bool>,
    /// The values that it is given besides.
    pub(super) strays: Vec<Datum>,
}

pub(super) fn membership(
    name: &str,
    values: &ValueType,
    members: &[i64],
    set: &Value,
) -> Result<Membership, String> {
    let wrong = || format!("`{name}` is a set, but is given {}", describe(set));
    let end = |value: &Value| {
        let word = word(value).ok_or_else(wrong)?;
        values.parse(&word).ok_or_else(|| format!("`{name}` has no member `{}`", legible(word)))
    };
    let range = |item: &Value| match item.as_array().map(Vec::as_slice) {
        Some([first, last]) => Ok(end(first)?..=end(last)?),
        _ => end(item).map(|member| member..=member),
    };
    let items = set_items(set).ok_or_else(wrong)?;
    // MiniZinc has printed a member that the enum has since lost.
    let lost =
        |item: &Value| word(item).filter(|word| item.is_object() && values.parse(word).is_none());
    let ranges = items
        .iter()
        .filter(|item| lost(item).is_none())
        .map(range)
        .collect::<Result<Vec<_>, String>>()?;
    let possible: HashSet<i64> = members.iter().copied().collect();
    let strays = ranges.iter().cloned().flatten().filter(|member| !possible.contains(member));
    let strays: Vec<_> = strays.take(MAX_STRAYS + 1).collect();
    if strays.len() > MAX_STRAYS {
        return Err(format!("`{name}` is given over {MAX_STRAYS} members that it cannot hold"));
    }
    let held = members.iter().map(|member| ranges.iter().any(|range| range.contains(member)));
    let strays = BTreeSet::from_iter(strays).into_iter().map(|member| values.datum(member));
    let strays = strays.chain(items.iter().filter_map(lost).map(Datum::Label)).collect();
    Ok(Membership { held: held.collect(), strays })
}
