//! A verdict, as lines for people and as JSON.

use std::fmt::Display;

use serde_json::Value;

use crate::problems::problem::{Format, write_line};

pub(super) const STOPPED: &str = "the search was stopped";

/// By default, it prints nothing.
#[derive(Default)]
pub(super) struct Report {
    status: Option<&'static str>,
    lines: Vec<String>,
    /// Each with its value in JSON.
    fields: Vec<(&'static str, String)>,
    /// What follows the lines.
    solutions: String,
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

    pub(super) fn field(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.fields.push((key, value.into().to_string()));
        self
    }

    /// Names that are both lines and a field.
    pub(super) fn names(self, key: &'static str, names: Vec<String>) -> Self {
        self.field(key, names.clone()).lines(names)
    }

    /// Adds solutions that are printed in `format`. A `key` in the plural takes a list.
    pub(super) fn attach(&mut self, key: &'static str, printed: Vec<String>, format: Format) {
        match format {
            Format::Text => self.solutions = printed.concat(),
            _ if key.ends_with('s') => self.fields.push((key, format!("[{}]", printed.join(",")))),
            _ => self.fields.push((key, printed.concat())),
        }
    }

    pub(super) fn passes(&self) -> bool {
        matches!(self.status, Some("unique" | "valid"))
    }

    pub(super) fn write(&self, format: Format) -> Vec<u8> {
        let mut out = Vec::new();
        if format == Format::Text {
            for line in &self.lines {
                write_line(&mut out, format_args!("# {}", line.replace(char::is_control, " ")));
            }
            out.extend(self.solutions.bytes());
        } else if !self.fields.is_empty() {
            let fields = self.fields.iter().map(|(key, value)| format!(r#""{key}":{value}"#));
            write_line(&mut out, format_args!("{{{}}}", fields.collect::<Vec<_>>().join(",")));
        }
        out
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
