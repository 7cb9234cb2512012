//! The instances of a benchmark, and what reading and running them have in common.

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::ending::Ending;
use crate::minizinc::Parameter;
use crate::puzzle::{InputError, Instance};

pub(super) const MAX_CASES: usize = 100_000;

/// An instance, and its name in the results.
pub(super) struct Case {
    pub(super) problem: String,
    pub(super) label: String,
    /// Which of [`Suite::models`] it is of.
    pub(super) model: usize,
    /// Its size, or the value of [`Suite::scale`].
    pub(super) size: Option<f64>,
    /// What tells it from other instances of that size.
    pub(super) variant: String,
    pub(super) parameters: Vec<Parameter>,
    /// Or why nothing can run on it.
    pub(super) instance: Result<Box<dyn Instance>, String>,
}

pub(super) struct Suite {
    /// Where models are compared, those of one instance follow each other.
    pub(super) cases: Vec<Case>,
    /// The models that are compared, or else one empty name.
    pub(super) models: Vec<String>,
    /// The parameter that plots are drawn against, if it is not a puzzle's size.
    pub(super) scale: Option<String>,
}

impl Suite {
    pub(super) fn of(cases: Vec<Case>) -> Self {
        Self { cases, models: vec![String::new()], scale: None }
    }

    pub(super) fn instances(&self) -> impl Iterator<Item = &dyn Instance> {
        self.cases.iter().filter_map(|case| case.instance.as_deref().ok())
    }
}

pub(super) fn refusal(subject: &str, why: &str) -> Ending {
    Ending::Failed(format!("cannot bench {subject}: {why}"))
}

pub(super) fn place(name: &str, line: Option<usize>) -> String {
    line.map_or_else(|| name.into(), |line| format!("{name}:{line}"))
}

pub(super) fn fault(name: &str, error: InputError) -> Ending {
    Ending::Failed(format!("{}: {}", place(name, error.line), error.message))
}

/// Each way to take one item from every list. The last list varies fastest.
pub(super) fn cross<T: Clone>(lists: &[Vec<T>]) -> Vec<Vec<T>> {
    lists.iter().fold(vec![Vec::new()], |cells, list| {
        let pairs = cells.iter().flat_map(|cell| list.iter().map(move |item| (cell, item)));
        pairs.map(|(cell, item)| cell.iter().chain([item]).cloned().collect()).collect()
    })
}

/// It hides itself unless standard error is a terminal.
pub(super) fn bar(total: u64, what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {elapsed}");
    let bar = ProgressBar::new(total).with_style(style.expect("the template is well formed"));
    bar.with_message(what)
}
