//! The options that choose the method, which both binaries take.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::choices::one_of;
use crate::{Learning, Options, Part, Worker};

#[derive(Args)]
pub(super) struct MethodArgs {
    /// Whether to learn from failures
    #[arg(long, value_name = "WHEN", help_heading = "Search", default_value = "auto")]
    #[arg(value_parser = one_of(Learning::ALL, |learning| learning.name()))]
    pub(super) learning: Learning,
    /// Whether to rewrite the model before the search [default: on, unless a heuristic or a propagation is named]
    #[arg(long, value_name = "WHEN", help_heading = "Search")]
    #[arg(value_parser = PossibleValuesParser::new(["on", "off"]).map(|when| when == "on"))]
    presolve: Option<bool>,
    /// Only these workers of the portfolio, with commas
    #[arg(long, value_name = "LIST", help_heading = "Search", value_delimiter = ',')]
    #[arg(value_parser = one_of(Worker::ALL, |worker| worker.name()))]
    workers: Option<Vec<Worker>>,
    /// Leave out these workers of the portfolio, or parts of presolve and the relaxation
    #[arg(long, value_name = "LIST", help_heading = "Search", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(optional_names()))]
    without: Vec<String>,
}

/// What `--without` takes.
pub(super) fn optional_names() -> impl Iterator<Item = &'static str> {
    Worker::ALL.iter().map(|worker| worker.name()).chain(Part::ALL.iter().map(|part| part.name()))
}

/// The options without the workers and the parts that are named.
pub(super) fn without(options: Options, names: &[impl AsRef<str>]) -> Options {
    let names = names.iter().map(AsRef::as_ref);
    (options.without(names.clone().filter_map(|name| name.parse().ok())))
        .without_parts(names.filter_map(|name| name.parse().ok()))
}

impl MethodArgs {
    pub(super) fn options(&self) -> Options {
        let mut options = without(Options::new().learning(self.learning), &self.without);
        if let Some(presolve) = self.presolve {
            options = options.presolve(presolve);
        }
        if let Some(workers) = &self.workers {
            options = options.workers(workers.iter().copied());
        }
        options
    }
}
