//! JSON puzzles: an object with `rows` and `columns`, or an array of such objects.

use std::io::Read;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};

use super::{AXES, COLORED, Draft, List, runs};
use crate::problems::kit::input::{InputError, Line, Lines, Object, json_cause};

/// The most bytes in one JSON value.
const MAX_BYTES: u64 = 16 << 20;

const UNNAMED: &str = r#"lists without names are rows and then columns, or the reverse; write {"rows": […], "columns": […]}"#;

/// The puzzles in the value that starts `line`, which is left with the text after it.
pub(super) fn drafts(line: &mut Line, lines: &mut Lines) -> Result<Vec<Draft>, InputError> {
    let start = line.number;
    line.text.push('\n');
    let mut unread = line.text.as_bytes();
    let mut source = (&mut unread).chain(lines).take(MAX_BYTES);
    let value = Box::<RawValue>::deserialize(&mut Deserializer::from_reader(&mut source));
    let value = value.map_err(|error| {
        if source.limit() == 0 {
            let size = MAX_BYTES >> 20;
            return InputError::at(start, format!("this JSON is over the limit of {size} MiB"));
        }
        let cause = json_cause(&error);
        let below = if error.is_eof() { 0 } else { error.line().saturating_sub(1) };
        InputError::at(start + below, format!("bad JSON: {cause}"))
    })?;
    line.text = String::from_utf8_lossy(unread).trim().into();
    let puzzles: Vec<&RawValue> =
        serde_json::from_str(value.get()).unwrap_or_else(|_| vec![&*value]);
    let drafts = puzzles.iter().map(|puzzle| draft(start, puzzle.get()));
    drafts.collect::<Result<_, _>>().map_err(|why| InputError::at(start, why))
}

fn draft(line: usize, puzzle: &str) -> Result<Draft, String> {
    if !puzzle.starts_with('{') {
        return Err(UNNAMED.into());
    }
    let Object::<Value>(fields) = serde_json::from_str(puzzle).map_err(|why| json_cause(&why))?;
    let inner = fields.get("clues").and_then(Value::as_object);
    let mut draft = Draft { start: Some(line), ..Draft::default() };
    for (name, value) in fields.iter().chain(inner.into_iter().flat_map(Map::iter)) {
        let name = name.to_lowercase().replace(['_', '-', ' '], "");
        let name = name.trim_end_matches("clues").trim_end_matches("hints");
        let axis = match name {
            "rows" | "row" => 0,
            "columns" | "column" | "cols" | "col" => 1,
            "colors" | "colours" if value.as_array().is_some_and(|it| it.len() > 2) => {
                return Err(COLORED.into());
            }
            "title" | "width" | "height" if !value.is_null() => {
                draft.keyword(line, name, &words(value))?;
                continue;
            }
            _ => continue,
        };
        let [one, list, size] = AXES[axis];
        let Some(clues) = value.as_array() else {
            draft.keyword(line, size, &words(value)).map_err(|_| {
                format!("`{list}` is a list with a clue for each {one}, such as [[1, 2], [3]]")
            })?;
            continue;
        };
        let entries = clues.iter().zip(1..).map(|(clue, at)| {
            let text = match clue {
                Value::Array(runs) => runs.iter().map(words).collect::<Vec<_>>().join(" "),
                _ => words(clue),
            };
            Ok((line, Some(runs(&text).map_err(|why| format!("{one} {at}: {why}"))?)))
        });
        let entries = entries.collect::<Result<_, String>>()?;
        if draft.lists[axis].replace(List { line, entries }).is_some() {
            return Err(format!("this puzzle already has `{list}`"));
        }
    }
    Ok(draft)
}

/// A value as `.non` would have it.
fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ => value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string()),
    }
}
