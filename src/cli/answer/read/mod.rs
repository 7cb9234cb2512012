//! Reads files that give values to some or all of an instance's variables.
//!
//! Whatever its format, an answer is read into the JSON that `solve` would print for it, with
//! [`BLANK`] for a blank. Its values are then matched to a model's schema.

pub(in crate::cli) mod dzn;
mod indices;
mod json;
mod listing;
pub(super) mod value;

use serde_json::Value;

pub(in crate::cli) use self::listing::check_is_data;
pub(super) use self::listing::{Listing, each, of_model};
pub(in crate::cli) use self::value::{BLANK, mentions, word};
use crate::puzzle::InputError;

/// Reads rows of values, or assignments as in a `.dzn` file, with a blank line between answers.
fn rows(text: &str) -> Result<Vec<Value>, InputError> {
    fn uncommented(line: &str) -> &str {
        line.split(['#', '%']).next().unwrap_or_default()
    }
    if text.lines().any(|line| uncommented(line).contains('=')) {
        // Several answers assign the same names again, and blank lines part them.
        return dzn::read(text).or_else(|error| {
            let each: Result<Vec<_>, _> = text.split("\n\n").map(dzn::read).collect();
            each.map(|answers| answers.concat()).map_err(|_| error)
        });
    }
    // A spreadsheet adds delimiters and quotes, and DOS ends a file with Ctrl-Z.
    let is_gap = |symbol: char| symbol.is_whitespace() || ",;\"'\u{1a}".contains(symbol);
    let row = |line: &&str| {
        let cells = uncommented(line).split(is_gap).filter(|cell| !cell.is_empty());
        let row = Vec::from_iter(cells.map(|cell| if cell == "." { BLANK } else { cell }));
        (!row.is_empty()).then(|| Value::from(row))
    };
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let paragraphs = lines.split(|line| line.is_empty());
    let answers = paragraphs.map(|lines| Vec::from_iter(lines.iter().filter_map(row)));
    Ok(answers.filter(|rows| !rows.is_empty()).map(Value::from).collect())
}
