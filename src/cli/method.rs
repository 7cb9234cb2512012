//! The options that choose the method, which both binaries take.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::choices::one_of;
use crate::{Learning, Options, Worker};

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
    /// All workers of the portfolio but these
    #[arg(long, value_name = "LIST", help_heading = "Search", value_delimiter = ',')]
    #[arg(value_parser = one_of(Worker::ALL, |worker| worker.name()))]
    without: Vec<Worker>,
}

impl MethodArgs {
    pub(super) fn options(&self) -> Options {
        let mut options =
            Options::new().learning(self.learning).without(self.without.iter().copied());
        if let Some(presolve) = self.presolve {
            options = options.presolve(presolve);
        }
        if let Some(workers) = &self.workers {
            options = options.workers(workers.iter().copied());
        }
        options
    }
}
