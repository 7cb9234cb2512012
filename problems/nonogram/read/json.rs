//! JSON puzzles: an object with `rows` and `columns`, or an array of such objects.

use std::io::Read;

use ferz::puzzle::{InputError, Lines};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};

use super::draft::{AXES, Axis, COLORED, COLUMNS, Draft, Entry, List, ROWS, runs};
use crate::problems::kit::fault::fail;
use crate::problems::kit::json::{Object, json_cause};

/// The most bytes in one JSON value.
const MAX_BYTES: u64 = 16 << 20;

const UNNAMED: &str = r#"lists without names are rows and then columns, or the reverse; write {"rows": […], "columns": […]}"#;

/// The puzzles in the next JSON value.
pub(super) fn drafts(lines: &mut Lines) -> Result<Vec<Draft>, InputError> {
    let start = lines.number();
    let mut source = Read::take(lines, MAX_BYTES);
    let value = match Box::<RawValue>::deserialize(&mut Deserializer::from_reader(&mut source)) {
        Ok(value) => value,
        Err(_) if source.limit() == 0 => {
            fail!(start, "this JSON is over the limit of {} MiB", MAX_BYTES >> 20)
        }
        Err(error) => {
            let lines_below = if error.is_eof() { 0 } else { error.line().saturating_sub(1) };
            fail!(start + lines_below, "bad JSON: {}", json_cause(&error))
        }
    };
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
        match name.trim_end_matches("clues").trim_end_matches("hints") {
            "rows" | "row" => read_axis(&mut draft, ROWS, line, value)?,
            "columns" | "column" | "cols" | "col" => read_axis(&mut draft, COLUMNS, line, value)?,
            "colors" | "colours" if value.as_array().is_some_and(|colors| colors.len() > 2) => {
                return Err(COLORED.into());
            }
            _ if value.is_null() => {}
            "title" => draft.set_title(&text(value)),
            "height" => draft.set_size(ROWS, &text(value))?,
            "width" => draft.set_size(COLUMNS, &text(value))?,
            _ => {}
        }
    }
    Ok(draft)
}

/// Reads a field such as `rows`, which holds their clues or else their number.
fn read_axis(draft: &mut Draft, axis: usize, line: usize, value: &Value) -> Result<(), String> {
    let Axis { line: name, list, .. } = AXES[axis];
    let Some(clues) = value.as_array() else {
        return draft.set_size(axis, &text(value)).map_err(|_| {
            format!("`{list}` is a list with a clue for each {name}, such as [[1, 2], [3]]")
        });
    };
    let mut entries = Vec::new();
    for (clue, place) in clues.iter().zip(1..) {
        let clue = match clue {
            Value::Array(runs) => Vec::from_iter(runs.iter().map(text)).join(" "),
            _ => text(clue),
        };
        let runs = runs(&clue).map_err(|why| format!("{name} {place}: {why}"))?;
        entries.push(Entry { line, runs: Some(runs) });
    }
    draft.set_list(axis, List { line, entries })
}

/// A value as `.non` would have it.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}
