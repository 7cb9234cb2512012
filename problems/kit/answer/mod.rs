//! Answers: files that give values to some or all of an instance's variables.
//!
//! Whatever its format, an answer is read into the JSON that `solve` would print for it, with
//! [`BLANK`] for a blank. The command line then matches its values to a model's schema.

pub(crate) mod dzn;
mod json;
mod listing;
pub(crate) mod value;

use serde_json::Value;

pub(crate) use self::listing::{Listing, Reader, check_is_data, each, of_model};
pub(crate) use self::value::{BLANK, last, mentions};
use super::input::InputError;
use super::lexer;

/// Reads rows of numbers, with a blank line between answers; or assignments, as in a `.dzn` file.
pub(crate) fn numbers(text: &str) -> Result<Vec<Value>, InputError> {
    fn uncommented(line: &str) -> &str {
        line.split(['#', '%']).next().unwrap_or_default()
    }
    if text.lines().any(|line| uncommented(line).contains('=')) {
        return dzn::read(text);
    }
    Ok(paragraphs(text, |line| {
        let cells = lexer::SHEET.words(uncommented(line));
        let cell = |cell: &str| match cell {
            "." => BLANK.into(),
            cell => Value::from(cell),
        };
        let row: Vec<_> = cells.map(cell).collect();
        (!row.is_empty()).then(|| row.into())
    }))
}

/// The rows that `row` finds in each run of lines that are not blank.
pub(crate) fn paragraphs(text: &str, row: impl Fn(&str) -> Option<Value>) -> Vec<Value> {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let rows = |lines: &[&str]| lines.iter().filter_map(|line| row(line)).collect::<Vec<_>>();
    let all = lines.split(|line| line.is_empty()).map(rows);
    all.filter(|rows| !rows.is_empty()).map(Value::from).collect()
}
