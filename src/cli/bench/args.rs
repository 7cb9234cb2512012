//! The arguments of `bench`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::axes::Lists;
use crate::cli::choices::one_of;
use crate::cli::program::OwnOptions;
use crate::cli::subject::{Subject, SubjectParser};
use crate::minizinc::Parameter;
use crate::puzzle::Verb;

#[derive(Args)]
pub(in crate::cli) struct Bench {
    /// A problem, or a .mzn or .fzn model
    #[arg(value_parser = SubjectParser(Vec::new()))]
    pub(super) problem: Subject,
    /// Sizes, ranges such as 8..40, or files; more models; a data file for each instance of the .mzn models before it
    #[arg(allow_negative_numbers = true)]
    pub(super) instances: Vec<PathBuf>,
    /// Set a parameter of the .mzn models; a range such as n=4..20 makes an instance of each value
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    pub(super) parameters: Vec<Parameter>,
    /// What each run does; `solve` also optimises
    #[arg(long, default_value = "solve")]
    #[arg(value_parser = one_of(&[Verb::Solve, Verb::Count], |verb| verb.name()))]
    pub(super) task: Verb,
    /// Stop each run after this long, such as 500ms, 10s or 2h
    #[arg(long, value_name = "D", default_value = "2s", value_parser = positive_duration)]
    pub(super) time_limit: Duration,
    /// Run each setting with this many consecutive seeds
    #[arg(long, value_name = "N", default_value = "1")]
    pub(super) seeds: NonZero<u64>,
    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub(super) seed: u64,
    /// Ignore the model's own search in every setting
    #[arg(long)]
    pub(super) free_search: bool,
    /// Count without the model's symmetries
    #[arg(long)]
    pub(super) no_symmetry: bool,
    #[command(flatten)]
    pub(super) own_options: OwnOptions,

    #[command(flatten)]
    pub(super) lists: Lists,

    /// A ranked table, or in csv and json a row for each run
    #[arg(long, value_name = "F", default_value = "text", help_heading = "Output")]
    pub(super) format: Layout,
    /// Draw nodes against the size or parameter; for one optimisation, the objective against time; else instances solved against time
    #[arg(long, value_name = "FILE.svg", help_heading = "Output")]
    pub(super) plot: Option<PathBuf>,
    /// Write one page with the tables, the plots and the command
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    pub(super) report: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Layout {
    Text,
    Csv,
    Json,
    Jsonl,
    Markdown,
}

fn positive_duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(Duration::ZERO) => Err("a run needs some time, such as 500ms".into()),
        parsed => parsed.map_err(|error| error.to_string()),
    }
}
