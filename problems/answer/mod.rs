//! Answers: files that give values to some or all of an instance's variables.
//!
//! Whatever its format, an answer is read into the JSON that `solve` would print for it, with
//! [`BLANK`] for a blank. The instance's [`Form`] then says which variable each value is for.

pub(crate) mod dzn;
mod form;
mod shape;

use serde_json::{Deserializer, Value, json};

pub(crate) use self::form::{BLANK, Filled, Form, Given, Place, Words, element, last};
pub(crate) use self::shape::{ABSENT, Shape, Values, literal, quoted};
use super::input::InputError;

/// Reads the answers in a text that is not JSON.
pub(crate) type Reader = fn(&str) -> Result<Vec<Value>, InputError>;

/// The last solution in a `.dzn` or JSON text, or `null`.
pub(crate) fn of_model(text: &str) -> Result<Value, InputError> {
    let is_end =
        |line: &str| line == "----------" || line.starts_with("=====") && line.ends_with("=====");
    let answers = sections(text, dzn::read, |line| is_end(line).then_some(Mark::End))?;
    Ok(answers.into_iter().rfind(|answer| !answer.is_null()).unwrap_or_default())
}

/// The answer to each instance of a problem in turn, with `null` where `solve` printed none.
/// Of a run of better and better solutions, only the last is kept.
pub(crate) fn each(text: &str, own: Reader) -> Result<Vec<Value>, InputError> {
    sections(text, own, |line| {
        Some(match line {
            "# proved optimal" | "# not proved optimal" => Mark::End,
            "# no solution" | "no solution" | "unknown" => Mark::Unanswered,
            _ if line.starts_with("# partial: ") => Mark::Unanswered,
            _ if line.starts_with("# objective: ") => Mark::Objective,
            _ => return None,
        })
    })
}

fn sections(
    text: &str,
    own: Reader,
    mark: impl Fn(&str) -> Option<Mark>,
) -> Result<Vec<Value>, InputError> {
    let lines: Vec<&str> = text.lines().flat_map(|line| line.split('\r')).collect();
    let marks = lines.iter().enumerate().filter_map(|(at, line)| Some((at, mark(line.trim())?)));
    let (mut answers, mut from, mut is_improving) = (Vec::new(), 0, false);
    for (at, mark) in marks.chain([(lines.len(), Mark::End)]) {
        if !(is_improving && mark == Mark::Objective) {
            let shift =
                |error: InputError| InputError { line: error.line.map(|it| it + from), ..error };
            answers.extend(section(&lines[from..at], own).map_err(shift)?);
        }
        answers.extend((mark == Mark::Unanswered && !is_improving).then_some(Value::Null));
        (from, is_improving) = (at + 1, mark == Mark::Objective);
    }
    Ok(answers)
}

/// A line that `solve` or MiniZinc prints around solutions.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Objective,
    End,
    Unanswered,
}

fn section(lines: &[&str], own: Reader) -> Result<Vec<Value>, InputError> {
    // Such comments come before the JSON that MiniZinc prints.
    let lines = lines.iter().map(|line| if line.starts_with("% ") { "" } else { line });
    let text = lines.collect::<Vec<_>>().join("\n");
    match text.trim_start() {
        "" => Ok(Vec::new()),
        start
            if start.starts_with(['{', '['])
                || start.lines().next().map(str::trim) == Some("null") =>
        {
            json(&text)
        }
        _ => own(&text),
    }
}

fn json(text: &str) -> Result<Vec<Value>, InputError> {
    let parse = |text: &str| Deserializer::from_str(text).into_iter().collect();
    let values: serde_json::Result<Vec<Value>> = parse(text);
    // A listing that was stopped is left open.
    let values = values.or_else(|error| parse(&format!("{text}]")).map_err(|_| error));
    let values = values.map_err(|error| {
        let cause = super::input::json_cause(&error);
        InputError::at(error.line(), format_args!("bad JSON in column {}: {cause}", error.column()))
    })?;
    Ok(values.into_iter().map(solution).collect())
}

/// The last answer in what a verb prints as one JSON value, without the fields that the verb adds.
/// A listing of arrays is left for the form to recognise.
fn solution(printed: Value) -> Value {
    let is_unknown = |value: &Value| *value == json!({ "status": "unknown" });
    match printed {
        Value::Array(mut all) => {
            all.pop_if(|last| is_unknown(last));
            match all.pop_if(|last| last.is_object()) {
                Some(last) => solution(last),
                None if all.is_empty() => Value::Null,
                None => all.into(),
            }
        }
        Value::Object(mut fields) => {
            let is_result = fields.contains_key("objective")
                && fields.get("optimal").is_some_and(Value::is_boolean);
            let own = |name: &String| ["objective", "optimal", "bound"].contains(&&**name);
            let is_repair =
                fields.get("status").is_some_and(|it| it == "valid" || it == "repaired");
            // A model's own variables may have these names.
            if fields.get("minimal").is_some_and(Value::is_boolean)
                && fields.get("givens").is_some_and(Value::is_object)
            {
                return fields["givens"].take();
            } else if (is_result || is_repair)
                && fields.iter().any(|it| it.0 == "solution" && it.1.is_object())
            {
                return fields["solution"].take();
            } else if is_result {
                fields.retain(|name, _| !own(name));
            }
            Some(fields.into()).filter(|value| !is_unknown(value)).unwrap_or_default()
        }
        other => other,
    }
}

/// Reads rows of numbers, with a blank line between answers; or assignments, as in a `.dzn` file.
pub(crate) fn numbers(text: &str) -> Result<Vec<Value>, InputError> {
    fn uncommented(line: &str) -> &str {
        line.split(['#', '%']).next().unwrap_or_default()
    }
    if text.lines().any(|line| uncommented(line).contains('=')) {
        return dzn::read(text);
    }
    Ok(paragraphs(text, |line| {
        let cells = uncommented(line).split(|it: char| it.is_whitespace() || ",;".contains(it));
        let cell = |cell: &str| match cell.trim_matches('"') {
            "." => BLANK.into(),
            cell => Value::from(cell),
        };
        let row: Vec<_> = cells.filter(|cell| !cell.is_empty()).map(cell).collect();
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
