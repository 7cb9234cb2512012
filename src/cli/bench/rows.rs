//! Standard output: a row as each run ends, in the formats that have rows, and then the ranking.

use std::io;

use serde_json::{Map, Value, json};

use super::args::Layout;
use super::axes::AXES;
use super::facts::Facts;
use super::results::{DETAILS, Results, Run, status};
use crate::bench::ranking::{self, LEGEND};
use crate::bench::runs::Spread;
use crate::bench::table::Table;
use crate::cli::output::print_now;
use crate::minizinc::Parameter;

/// Axes that are not among these come after them.
const COLUMNS: &[&str] = &[
    "problem",
    "instance",
    "var_order",
    "value_order",
    "restarts",
    "seed",
    "status",
    "solutions",
    "nodes",
    "failures",
    "seconds",
    "objective",
    "all_different",
    "free_search",
    "kernel",
    "setting",
    "task",
    "version",
    "processor",
    "bound",
    "seconds_to_first",
    "seconds_to_best",
    "parameters",
    "reason",
];

fn columns() -> impl Iterator<Item = &'static str> {
    let axes = AXES.iter().map(|axis| axis.column).filter(|name| !COLUMNS.contains(name));
    COLUMNS.iter().copied().chain(axes)
}

pub(super) struct Rows {
    layout: Layout,
    /// The runs printed, once the header is.
    printed: Option<usize>,
}

impl Rows {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, printed: None }
    }

    /// Prints the runs that it has not yet.
    pub(super) fn catch_up(&mut self, results: &Results<'_>) -> io::Result<()> {
        let runs = &results.benchmark.runs;
        let printed = self.printed.replace(runs.len());
        match (printed, self.layout) {
            (None, Layout::Csv) => print_csv(columns())?,
            (None, Layout::Json) => print("{\"runs\":[")?,
            _ => {}
        }
        for (index, run) in runs.iter().enumerate().skip(printed.unwrap_or(0)) {
            let row = || row(results, run);
            match self.layout {
                Layout::Csv => print_csv(row().into_iter().map(|(_, cell)| csv_cell(cell)))?,
                Layout::Json if index == 0 => print(&format!("\n{}", Value::from(row())))?,
                Layout::Json => print(&format!(",\n{}", Value::from(row())))?,
                Layout::Jsonl => print(&format!("{}\n", Value::from(row())))?,
                Layout::Text | Layout::Markdown => {}
            }
        }
        Ok(())
    }

    pub(super) fn close(&mut self, results: &Results<'_>) -> io::Result<()> {
        self.catch_up(results)?;
        let (ranking, facts) = (ranking::table(&results.benchmark), results.facts());
        let lines = facts.iter().map(|(name, fact)| format!("{name}: {fact}"));
        match self.layout {
            Layout::Csv | Layout::Jsonl => Ok(()),
            Layout::Text => {
                let facts: String = lines.map(|line| line + "\n").collect();
                let details = results.details().map(|table| format!("\n{table}\n{DETAILS}\n"));
                print(&format!("{ranking}\n{LEGEND}\n{facts}{}", details.unwrap_or_default()))
            }
            Layout::Markdown => {
                let command = format!("command: {}", results.facts.command);
                let item = |line: String| format!("- {}\n", escape_markdown(&line));
                let facts: String = [command].into_iter().chain(lines).map(item).collect();
                let details =
                    results.details().map(|table| format!("\n{}\n{DETAILS}\n", markdown(&table)));
                let (ranking, details) = (markdown(&ranking), details.unwrap_or_default());
                print(&format!("{ranking}\n{LEGEND}\n\n{facts}{details}"))
            }
            Layout::Json => {
                let summary = summary(results);
                let fields = summary.iter().map(|(key, value)| format!(",{}:{value}", json!(key)));
                print(&format!("\n]{}}}\n", fields.collect::<String>()))
            }
        }
    }
}

fn row(results: &Results<'_>, run: &Run) -> Map<String, Value> {
    let (case, setting) = (&results.suite.cases[run.case], &results.settings[run.setting]);
    let parameters = case.parameters.iter().map(|Parameter { name, value }| {
        (name, value.parse::<i64>().map_or_else(|_| json!(value), Value::from))
    });
    let mut row = Value::from_iter(columns().map(|name| (name, Value::Null)));
    for (axis, name) in AXES.iter().zip(&setting.names) {
        row[axis.column] = json!(name);
    }
    row["problem"] = json!(case.problem);
    row["instance"] = json!(case.label);
    row["parameters"] = Value::from_iter(parameters);
    row["seed"] = json!(run.seed);
    row["status"] = json!(status(run));
    row["free_search"] = json!(setting.is_free);
    row["setting"] = json!(setting.label);
    row["task"] = json!(results.facts.task.name());
    row["version"] = json!(Facts::VERSION);
    row["processor"] = json!(results.facts.processor);
    match &run.made {
        Err(why) => row["reason"] = json!(why),
        Ok((trial, history)) => {
            // A count past 64 bits is a string, which keeps every digit.
            let count = &trial.solutions;
            row["solutions"] =
                u64::try_from(count).map_or_else(|_| count.to_string().into(), Value::from);
            row["nodes"] = json!(trial.stats.nodes);
            row["failures"] = json!(trial.stats.failures);
            row["seconds"] = json!(nanoseconds(trial.seconds()));
            row["kernel"] = json!(trial.stats.kernel.name());
            row["objective"] = json!(history.objective);
            row["bound"] = json!(history.bound);
            row["seconds_to_first"] = json!(history.seconds_to_first().map(nanoseconds));
            row["seconds_to_best"] = json!(history.seconds_to_best().map(nanoseconds));
        }
    }
    row.as_object_mut().map(std::mem::take).unwrap_or_default()
}

/// Rounded so that it prints with nine decimals at most.
fn nanoseconds(seconds: f64) -> f64 {
    (seconds * 1e9).round() / 1e9
}

/// The fields that follow the runs.
fn summary(results: &Results<'_>) -> [(&'static str, Value); 7] {
    let ranking = ranking::ranks(&results.benchmark).into_iter().map(|rank| {
        let figures = |Spread { low, median, high }| {
            (rank.solved > 0).then(|| json!({ "low": low, "median": median, "high": high }))
        };
        json!({
            "setting": rank.label,
            "runs": rank.runs,
            "solved": rank.solved,
            "best": rank.best,
            "seconds": figures(rank.seconds),
            "nodes": figures(rank.nodes),
            "failures": figures(rank.failures),
            "model": Some(rank.model).filter(|name| !name.is_empty()),
            "skipped": rank.skipped,
        })
    });
    let facts = results.facts;
    [
        ("ranking", ranking.collect()),
        ("skipped", json!(results.skipped())),
        ("command", json!(facts.command)),
        ("version", json!(Facts::VERSION)),
        ("processor", json!(facts.processor)),
        ("time_limit", json!(facts.time_limit.as_secs_f64())),
        ("partial", json!(results.partial.is_some())),
    ]
}

fn print(text: &str) -> io::Result<()> {
    print_now(text.as_bytes())
}

fn print_csv(cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    let line = writer.into_inner().map_err(|error| error.into_error())?;
    print(&String::from_utf8_lossy(&line))
}

/// An apostrophe keeps a spreadsheet from taking text for a formula.
fn csv_cell(cell: Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{text}")
        }
        Value::String(text) => text,
        Value::Number(seconds) if seconds.is_f64() => {
            format!("{:.9}", seconds.as_f64().unwrap_or_default())
        }
        Value::Object(parameters) => {
            let each = parameters.iter().map(|(name, value)| format!("{name}={}", plain(value)));
            Vec::from_iter(each).join(";")
        }
        other => other.to_string(),
    }
}

fn markdown(table: &Table) -> String {
    let rule = table.header.iter().map(|name| if Table::is_text(name) { "---" } else { "--:" });
    let line = |row: &Vec<String>| {
        format!(
            "| {} |\n",
            Vec::from_iter(row.iter().map(|cell| escape_markdown(cell))).join(" | ")
        )
    };
    let lines = [&table.header, &rule.map(String::from).collect()].map(line);
    lines.into_iter().chain(table.rows.iter().map(line)).collect()
}

fn escape_markdown(text: &str) -> String {
    let escape = |symbol: char| match symbol {
        _ if symbol.is_control() => " ".into(),
        _ if r"\`*_[]<>|&~$!#@".contains(symbol) => format!("\\{symbol}"),
        _ => symbol.to_string(),
    };
    text.chars().map(escape).collect()
}

/// A value as people write it: a string without quotes, a list with spaces.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "empty".into(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        _ => value.to_string(),
    }
}
