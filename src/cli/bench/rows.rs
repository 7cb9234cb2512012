//! Standard output: a row as each run ends, in the formats that have rows, and then the ranking.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::Facts;
use super::args::Layout;
use super::instances::Case;
use super::lineup::Setting;
use crate::comparison::ranking::{LEGEND, Spread};
use crate::comparison::{Comparison, Trial};

const COLUMNS: [&str; 19] = [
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
];

pub(super) struct Rows<'a> {
    layout: Layout,
    facts: &'a Facts,
    is_first: bool,
}

impl<'a> Rows<'a> {
    pub(super) fn open(layout: Layout, facts: &'a Facts) -> io::Result<Self> {
        match layout {
            Layout::Csv => print_csv(COLUMNS)?,
            Layout::Json => print("{\"runs\":[")?,
            _ => {}
        }
        Ok(Self { layout, facts, is_first: true })
    }

    pub(super) fn add(
        &mut self,
        case: &Case,
        setting: &Setting,
        trial: &Trial,
        objective: Option<i64>,
    ) -> io::Result<()> {
        let [var_order, value_order, restarts, all_different, _] = &setting.names;
        let status = match (trial.is_finished, trial.solutions) {
            (false, _) => "timeout",
            (true, 0) => "unsatisfiable",
            (true, _) => "solved",
        };
        // A count past 64 bits is a string, which keeps every digit.
        let count = trial.solutions;
        let cells: [Value; COLUMNS.len()] = [
            json!(case.problem),
            json!(case.label),
            json!(var_order),
            json!(value_order),
            json!(restarts),
            json!(trial.seed),
            json!(status),
            u64::try_from(count).map_or_else(|_| count.to_string().into(), Value::from),
            json!(trial.stats.nodes),
            json!(trial.stats.failures),
            json!(trial.stats.elapsed.as_nanos() as f64 / 1e9),
            json!(objective),
            json!(all_different),
            json!(setting.is_free),
            json!(trial.stats.kernel.name()),
            json!(setting.label),
            json!(self.facts.task),
            json!(Facts::VERSION),
            json!(self.facts.processor),
        ];
        let object = |cells| Value::from_iter(COLUMNS.into_iter().zip(cells));
        let comma = if std::mem::take(&mut self.is_first) { "" } else { "," };
        match self.layout {
            Layout::Csv => print_csv(cells.map(csv_cell)),
            Layout::Json => print(&format!("{comma}\n{}", object(cells))),
            Layout::Jsonl => print(&format!("{}\n", object(cells))),
            Layout::Text | Layout::Markdown => Ok(()),
        }
    }

    /// `partial` says how far an unfinished benchmark came.
    pub(super) fn close(self, comparison: &Comparison, partial: Option<&str>) -> io::Result<()> {
        let facts = self.facts.list(partial);
        let lines = facts.iter().map(|(name, fact)| format!("{name}: {fact}"));
        match self.layout {
            Layout::Csv | Layout::Jsonl => Ok(()),
            Layout::Text => {
                let facts: String = lines.map(|line| line + "\n").collect();
                print(&format!("{comparison}\n{facts}"))
            }
            Layout::Markdown => {
                let command = format!("command: {}", self.facts.command);
                let item = |line: String| format!("- {}\n", escape_markdown(&line));
                let facts: String = [command].into_iter().chain(lines).map(item).collect();
                print(&format!("{}\n{LEGEND}\n\n{facts}", markdown(comparison)))
            }
            Layout::Json => {
                let rest = self.summary(comparison, partial.is_some()).to_string();
                print(&format!("\n],{}\n", &rest[1..]))
            }
        }
    }

    fn summary(&self, comparison: &Comparison, is_partial: bool) -> Value {
        let ranking = comparison.standings().into_iter().map(|it| {
            let figures = |Spread { low, median, high }| {
                (it.solved > 0).then(|| json!({ "low": low, "median": median, "high": high }))
            };
            json!({
                "setting": it.label,
                "runs": it.runs,
                "solved": it.solved,
                "best": it.best,
                "seconds": figures(it.seconds),
                "nodes": figures(it.nodes),
                "failures": figures(it.failures),
            })
        });
        let facts = self.facts;
        json!({
            "ranking": Value::from_iter(ranking),
            "skipped": facts.skipped,
            "command": facts.command,
            "version": Facts::VERSION,
            "processor": facts.processor,
            "time_limit": facts.time_limit.as_secs_f64(),
            "partial": is_partial,
        })
    }
}

fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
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
        other => other.to_string(),
    }
}

fn markdown(comparison: &Comparison) -> String {
    let mut table = comparison.table();
    let rule = |at| if matches!(at, 1 | 2) { "---" } else { "--:" }.into();
    table.insert(1, (0..table[0].len()).map(rule).collect());
    let line = |row: &Vec<String>| format!("| {} |\n", row.join(" | "));
    table.iter().map(line).collect()
}

fn escape_markdown(text: &str) -> String {
    let escape = |it: char| match it {
        _ if it.is_control() => " ".into(),
        _ if r"\`*_[]<>|&~$!#@".contains(it) => format!("\\{it}"),
        _ => it.to_string(),
    };
    text.chars().map(escape).collect()
}
