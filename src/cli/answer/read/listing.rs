//! Finds the answers in a file, among the lines and fields that the verbs print around them.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use super::value::word;
use super::{dzn, indices, json};
use crate::Fraction;
use crate::puzzle::{AnswerReader, InputError};

/// The fields that `solve` puts ahead of an optimisation's solution.
const STANDING: [&str; 5] = ["objective", "optimal", "bound", "proved", "precision"];

/// The answers that a file gives for one instance.
#[derive(Default)]
pub(in crate::cli) struct Listing {
    /// It is `null` if there is none.
    pub(in crate::cli) last: Value,
    pub(in crate::cli) count: usize,
    /// Whether they are printed as an optimisation prints its better and better solutions.
    pub(in crate::cli) is_improving: bool,
}

/// The answers to a model, in a `.dzn` or JSON text.
pub(in crate::cli) fn of_model(text: &str) -> Result<Listing, InputError> {
    let is_end = |line: &&str| {
        let line = line.trim();
        line == "----------" || line.starts_with("=====") && line.ends_with("=====")
    };
    let mut listing = Listing { is_improving: true, ..Listing::default() };
    let (mut objectives, mut lines_before) = (Vec::new(), 0);
    for block in lines(text).split_inclusive(is_end) {
        let is_closed = block.last().is_some_and(is_end);
        let body = &block[..block.len() - usize::from(is_closed)];
        let remarked = body.iter().find_map(|line| line.strip_prefix("% objective: "));
        let values = match is_json(body) {
            true => read(body, lines_before, json::read)?.into_iter().flat_map(listed).collect(),
            false => read(body, lines_before, dzn::read)?,
        };
        let is_closed_alone = is_closed && values.len() == 1;
        for value in values.into_iter().filter(|value| !value.is_null()) {
            let Value::Object(fields) = value else {
                let why = r#"expected values by name, such as {"x": [1, null, 3]}"#;
                return Err(InputError::at(lines_before + 1, why));
            };
            let (mut answer, objective) = unwrap(fields);
            indices::key_by_name(&mut answer)
                .map_err(|why| InputError::at(lines_before + 1, why))?;
            let objective = objective.or(remarked.and_then(|text| text.parse().ok()));
            match objective.as_ref().and_then(numbers) {
                Some(objective) => objectives.push(objective),
                // MiniZinc prints no objective, but closes each solution with a line.
                None => listing.is_improving &= is_closed_alone,
            }
            listing.last = answer.into();
            listing.count += 1;
        }
        lines_before += block.len();
    }
    // Each of several goals has a direction of its own, so they only have to change.
    let are_goals = objectives.first().is_some_and(|values| values.len() > 1);
    let is_sorted =
        |before: fn(&Vec<Fraction>, &Vec<Fraction>) -> bool| objectives.is_sorted_by(before);
    listing.is_improving &=
        is_sorted(Vec::lt) || is_sorted(Vec::gt) || are_goals && is_sorted(Vec::ne);
    Ok(listing)
}

/// The value of an objective, or of each of several goals.
fn numbers(objective: &Value) -> Option<Vec<Fraction>> {
    let number = |value: &Value| {
        let word = word(value)?;
        word.parse::<i64>()
            .ok()
            .map(Fraction::from)
            .or_else(|| Fraction::from_f64(word.parse().ok()?))
    };
    objective
        .as_array()
        .map_or(std::slice::from_ref(objective), Vec::as_slice)
        .iter()
        .map(number)
        .collect()
}

/// The solutions in one JSON value that `solve` prints.
fn listed(printed: Value) -> Vec<Value> {
    let mut solutions = match printed {
        Value::Array(solutions) => solutions,
        solution => vec![solution],
    };
    solutions.pop_if(|last| *last == json!({ "status": "unknown" }));
    solutions
}

/// A model's answer without the fields that a verb puts around it, and its objective if that is stated.
fn unwrap(mut fields: Map<String, Value>) -> (Map<String, Value>, Option<Value>) {
    // The field that holds the answer, one that is true or false, and the others. A model's own
    // variables may have some of these names, so the whole pattern must fit.
    let wrappers = [
        ("solution", "optimal", &STANDING[..]),
        ("solution", "optimal", &["status", "changes", "drop", "cost"]),
        ("givens", "minimal", &["solution"]),
    ];
    for (inner, flag, others) in wrappers {
        if fields.get(flag).is_some_and(Value::is_boolean)
            && fields.keys().all(|key| key == inner || key == flag || others.contains(&&**key))
            && let Some(Value::Object(answer)) = fields.get_mut(inner)
        {
            return (std::mem::take(answer), fields.remove("objective"));
        }
    }
    let objective = fields.get("_objective").cloned();
    (fields, objective)
}

/// Refuses what `generate` prints in JSON as a model's data, since MiniZinc may ignore all of it.
pub(in crate::cli) fn check_is_data(text: &[u8]) -> Result<(), &'static str> {
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "the fields only have to be there")]
    struct Puzzle {
        givens: IgnoredAny,
        solution: IgnoredAny,
        minimal: bool,
    }
    if Puzzle::deserialize(&mut serde_json::Deserializer::from_slice(text)).is_ok() {
        return Err("MiniZinc's JSON has no blanks, so this puzzle is not a data file; \
            give it to --answer, or run `generate` with `--format text`");
    }
    Ok(())
}

/// The answers to each instance of a problem in turn. Of a run of better and better solutions in
/// text, only the last is read.
pub(in crate::cli) fn each(
    text: &str,
    own: Option<AnswerReader>,
) -> Result<Vec<Listing>, InputError> {
    let own = |text: &str| match own {
        Some(read) => Ok(read(text)?.iter().map(|answer| json!(answer)).collect()),
        None => super::rows(text),
    };
    let lines = lines(text);
    let marks = lines.iter().enumerate().filter_map(|(at, line)| Some((at, mark(line.trim())?)));
    let (mut listings, mut from, mut is_improving) = (Vec::new(), 0, false);
    for (at, mark) in marks.chain([(lines.len(), Mark::End)]) {
        let body = &lines[from..at];
        if is_improving && mark == Mark::Objective {
            // A better solution follows.
        } else if is_json(body) {
            listings.extend(read(body, from, json::read)?.into_iter().map(of_puzzle));
        } else {
            let alone = |last| Listing { last, count: 1, is_improving: false };
            listings.extend(read(body, from, own)?.into_iter().map(alone));
        }
        if mark == Mark::Unanswered && !is_improving {
            listings.push(Listing::default());
        }
        (from, is_improving) = (at + 1, mark == Mark::Objective);
    }
    Ok(listings)
}

/// A line that `solve` prints around a problem's solutions.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Objective,
    End,
    Unanswered,
}

fn mark(line: &str) -> Option<Mark> {
    Some(match line {
        "# proved optimal" | "# not proved optimal" => Mark::End,
        "# no solution" | "no solution" | "unknown" => Mark::Unanswered,
        _ if line.starts_with("# partial: ") => Mark::Unanswered,
        _ if line.starts_with("# objective: ") => Mark::Objective,
        _ => return None,
    })
}

/// The answers in one JSON value for a problem. A list of lists may be the rows of a single
/// answer, so it is kept whole, until the schema says how deep the [`last`](super::value::last) one is.
fn of_puzzle(printed: Value) -> Listing {
    let mut items = listed(printed);
    let is_answer = |item: &&Value| item.is_object() || item[0].is_string() || item[0].is_array();
    let count = items.iter().filter(is_answer).count();
    let last = match items.pop_if(|last| last.is_object()) {
        Some(Value::Object(mut fields)) => {
            if fields.get("optimal").is_some_and(Value::is_boolean) {
                fields.retain(|name, _| !STANDING.contains(&name.as_str()));
            }
            fields.into()
        }
        _ if items.is_empty() || items == [Value::Null] => Value::Null,
        _ => items.into(),
    };
    Listing { last, count, is_improving: false }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().flat_map(|line| line.split('\r')).collect()
}

/// Such comments come before the JSON that MiniZinc prints.
fn uncommented(line: &str) -> &str {
    if line.starts_with("% ") { "" } else { line }
}

fn is_json(lines: &[&str]) -> bool {
    let first = lines.iter().map(|line| uncommented(line).trim()).find(|line| !line.is_empty());
    first.is_some_and(|line| line.starts_with(['{', '[']) || line == "null")
}

/// What a reader finds in some lines, which follow so many others.
fn read(
    lines: &[&str],
    lines_before: usize,
    reader: impl Fn(&str) -> Result<Vec<Value>, InputError>,
) -> Result<Vec<Value>, InputError> {
    let text = Vec::from_iter(lines.iter().map(|line| uncommented(line))).join("\n");
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let shift = |line: usize| line + lines_before;
    reader(&text).map_err(|error| InputError { line: error.line.map(shift), ..error })
}
