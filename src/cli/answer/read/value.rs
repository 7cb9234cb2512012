//! An answer's values, which are held as MiniZinc's JSON whatever their format was.

use std::collections::HashSet;

use serde_json::Value;

use crate::Datum;
use crate::puzzle::legible;

pub(in crate::cli) const BLANK: &str = "_";

/// JSON has no form for `array2d(R, C, [1, 2])`. It is held as an object with these two fields.
pub(in crate::cli) const INDEX_SETS: &str = "index sets";
pub(in crate::cli) const ELEMENTS: &str = "flat elements";

/// One value as a `.dzn` file writes it, from any of the ways in which MiniZinc's JSON does.
pub(in crate::cli) fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(word) => Some(word.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => Some(match (word(value.get("e")?)?, value.get("c"), value.get("i")) {
            (inner, Some(constructor), _) => format!("{}({inner})", word(constructor)?),
            (anonymous, _, Some(number)) => format!("to_enum({anonymous},{number})"),
            (plain, ..) => plain,
        }),
    }
}

/// The items of a set. Each is a member, or a list of a range's first and last.
pub(in crate::cli) fn set_items(set: &Value) -> Option<&Vec<Value>> {
    set.get("set").unwrap_or(set).as_array()
}

pub(in crate::cli) fn describe(value: &Value) -> String {
    match (word(value), value.get(ELEMENTS).unwrap_or(value)) {
        (Some(word), _) => format!("`{}`", legible(word)),
        (_, Value::Null) => "`<>`".into(),
        (_, Value::Array(items)) => format!("a list of {}", items.len()),
        _ if value.get("set").is_some() => "a set".into(),
        _ => format!("a list of {}", value.as_object().map_or(0, |items| items.len())),
    }
}

/// Every word of an answer that may be one of the model's names, such as `n` and `x` in
/// `x = array1d(1..n, [3, 4])`.
pub(in crate::cli) fn mentions(answer: &Value) -> HashSet<&str> {
    let mut words = HashSet::new();
    if let Value::Object(fields) = answer {
        words.extend(fields.keys().map(String::as_str));
    }
    let mut unread = vec![answer];
    while let Some(value) = unread.pop() {
        match value {
            Value::String(word) => _ = words.insert(word),
            Value::Array(items) => unread.extend(items),
            Value::Object(fields) => unread.extend(fields.values()),
            _ => {}
        }
    }
    words
}

/// The last of a listing of arrays that are `depth` deep, or the one such array.
pub(in crate::cli) fn last(mut answer: &Value, depth: usize) -> &Value {
    let depth_of =
        |value| std::iter::successors(Some(value), |list: &&Value| list.get(0)).count() - 1;
    while depth_of(answer) > depth
        && let Some(last) = answer.as_array().and_then(|all| all.last())
    {
        answer = last;
    }
    answer
}

/// A value as a puzzle is shown it. A number that is not whole is a word.
pub(in crate::cli) fn datum(value: &Value) -> Datum {
    match value {
        Value::Null => Datum::Absent,
        Value::Bool(truth) => Datum::Boolean(*truth),
        Value::Number(number) => {
            let word = number.to_string();
            word.trim_end_matches(".0").parse().map_or(Datum::Label(word), Datum::Integer)
        }
        Value::String(word) => Datum::Label(word.clone()),
        Value::Array(items) => Datum::List(items.iter().map(datum).collect()),
        Value::Object(fields) => {
            Datum::Record(fields.iter().map(|(name, field)| (name.clone(), datum(field))).collect())
        }
    }
}
