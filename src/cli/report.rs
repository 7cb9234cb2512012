//! A verdict, as lines for people and as JSON.

use std::fmt::Display;

use serde_json::{Map, Value};

use crate::problems::kit::problem::{Format, Refusal, write_line};

pub(super) const STOPPED: &str = "the search was stopped";

/// The most differences that text names. JSON has them all.
const MAX_DIFFERENCES_NAMED: usize = 20;

/// By default, it prints nothing.
#[derive(Default)]
pub(super) struct Report {
    status: Option<&'static str>,
    lines: Vec<String>,
    fields: Map<String, Value>,
    body: Vec<u8>,
}

impl Report {
    pub(super) fn new(status: &'static str, meaning: impl Display) -> Self {
        let report = Self { status: Some(status), ..Self::default() };
        report.lines([format!("{status}: {meaning}")]).field("status", status)
    }

    pub(super) fn lines(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.lines.extend(lines);
        self
    }

    pub(super) fn field(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(key.into(), value.into());
        self
    }

    /// Names that are both lines and a field.
    pub(super) fn names(self, key: &str, names: Vec<String>) -> Self {
        self.field(key, names.clone()).lines(names)
    }

    /// The first few lines about what differs, and the number of the others.
    pub(super) fn differences(self, lines: impl ExactSizeIterator<Item = String>) -> Self {
        let more = lines.len().saturating_sub(MAX_DIFFERENCES_NAMED);
        let more = (more > 0).then(|| format!("and {more} more"));
        self.lines(lines.take(MAX_DIFFERENCES_NAMED).chain(more))
    }

    /// What follows the lines in text.
    pub(super) fn body(self, body: Vec<u8>) -> Self {
        Self { body, ..self }
    }

    /// The verdict in one line.
    pub(super) fn caption(&self) -> &str {
        self.lines.first().map_or("", String::as_str)
    }

    pub(super) fn passes(&self) -> bool {
        matches!(self.status, Some("unique" | "valid"))
    }

    pub(super) fn write(self, format: Format) -> Vec<u8> {
        self.write_marked(format, '#')
    }

    /// In text, each line is a comment that starts with `mark`.
    pub(super) fn write_marked(self, format: Format, mark: char) -> Vec<u8> {
        let mut out = Vec::new();
        if format == Format::Text {
            for line in &self.lines {
                write_line(
                    &mut out,
                    format_args!("{mark} {}", line.replace(char::is_control, " ")),
                );
            }
            out.extend(&self.body);
        } else if !self.fields.is_empty() {
            write_line(&mut out, Value::Object(self.fields));
        }
        out
    }
}

/// The JSON that a printer writes, as the value of a field.
pub(super) fn json_of(
    write: impl FnOnce(&mut Vec<u8>) -> Result<(), Refusal>,
) -> Result<Value, Refusal> {
    let mut text = Vec::new();
    write(&mut text)?;
    Ok(serde_json::from_slice(&text)?)
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
