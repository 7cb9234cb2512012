//! The arguments and their help. The [`Program`](super::program::Program) adds its problems and the examples.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, Parser, Subcommand, value_parser};
use clap_complete::Shell;

use super::bench::Bench;
use super::choices::one_of;
use super::method::MethodArgs;
use super::priorities::Priorities;
use super::program::OwnOptions;
use super::stored::Storage;
use super::subject::{Subject, SubjectParser};
use crate::minizinc::Parameter;
use crate::{Consistency, Fraction, Kernel, Propagation, Restarts, ValueOrder, VarOrder};

const MAX_THREADS: u16 = 1024;

/// A small, fast, generic constraint solver.
#[derive(Parser)]
#[command(name = "ferz", version)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Subcommand)]
pub(super) enum VerbCommand {
    /// Find a solution or the best one, or list them
    Solve {
        #[command(flatten)]
        common: Common,
        /// List every solution; when optimising, each that improves on the last
        #[arg(long)]
        all: bool,
        /// List every solution that reaches the optimum
        #[arg(long, conflicts_with_all = ["tree", "trace"])]
        all_optimal: bool,
        /// When optimising, stop once the gap is at most this, such as 2%
        #[arg(long, value_name = "P%", value_parser = percentage, conflicts_with = "all_optimal")]
        gap: Option<f64>,
        /// List at most K solutions
        #[arg(long, value_name = "K")]
        limit: Option<NonZero<u64>>,
        /// Draw K solutions, each uniformly and independently, by --seed
        #[arg(long, value_name = "K", conflicts_with_all = ["all", "limit", "start", "tree", "trace"])]
        sample: Option<NonZero<u64>>,
        /// List one solution for each class of symmetric ones
        #[arg(long, conflicts_with = "no_symmetry")]
        up_to_symmetry: bool,
        /// Try these values first: a .dzn or .json answer, or what `solve` printed. It may be partial or infeasible
        #[arg(long, value_name = "FILE")]
        start: Option<PathBuf>,
        #[command(flatten)]
        trace: TraceArgs,
    },
    /// Count the solutions
    Count {
        #[command(flatten)]
        common: Common,
        /// Count the solutions that reach the optimum
        #[arg(long, conflicts_with_all = ["shard", "checkpoint"])]
        all_optimal: bool,
        /// Stop at K solutions, and say "at least K"
        #[arg(long, value_name = "K", conflicts_with_all = ["shard", "checkpoint"])]
        limit: Option<NonZero<u64>>,
        /// Count one solution for each class of symmetric ones
        #[arg(long, conflicts_with = "no_symmetry")]
        up_to_symmetry: bool,
        #[command(flatten)]
        storage: Storage,
    },
    /// Say whether a board or an answer is a solution, or a puzzle has exactly one; if not, why
    Check {
        #[command(flatten)]
        common: Common,
        /// For a model: judge this .dzn or .json answer, in which `_` or null is a blank
        #[arg(long, value_name = "FILE")]
        answer: Option<PathBuf>,
        /// For a model with one solution: name each rule without which it would still have one
        #[arg(long, conflicts_with = "answer")]
        redundant: bool,
    },
    /// Reach a solution with the fewest moves, changes of values, or rules given up
    Repair {
        #[command(flatten)]
        common: Common,
        /// The most moves that a repair may take, or `any` [default: any number of clues, values or rules, but 1 piece on a board]
        #[arg(long, value_name = "K", value_parser = most_moves)]
        moves: Option<usize>,
        /// For a model: change the fewest values of this .dzn or .json answer, by as little as will do, and keep every rule
        #[arg(long, value_name = "FILE")]
        answer: Option<PathBuf>,
        #[command(flatten)]
        priorities: Priorities,
    },
    /// Find a blank whose value is forced, and say why
    Hint {
        #[command(flatten)]
        common: Common,
        /// The values so far: for a model, a .dzn or .json answer with `_` or null for a blank; for a puzzle whose file has only clues, a solution with blanks
        #[arg(long, value_name = "FILE")]
        answer: Option<PathBuf>,
        /// Give every step to the end, the easiest first, and the puzzle's grade
        #[arg(long)]
        all: bool,
    },
    /// Make a puzzle that has exactly one solution, and no given to spare
    Generate {
        #[command(flatten)]
        common: Common,
        /// Make K different puzzles
        #[arg(long, value_name = "K", default_value = "1")]
        count: NonZero<u64>,
        /// The variables to hand out, which are to leave one solution of the others
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        clues: Vec<String>,
        /// Make the givens of a grid look the same after a half turn
        #[arg(long)]
        symmetric: bool,
        /// Make only puzzles of this grade: 1 takes singles, 2 each rule by itself, 3 supposing a value, 4 search
        #[arg(long, value_name = "G", value_parser = value_parser!(u8).range(1..=4))]
        grade: Option<u8>,
    },
}

#[derive(Subcommand)]
pub(super) enum Command {
    #[command(flatten)]
    Verb(Box<VerbCommand>),
    /// Add up a count that was run in shards
    Merge {
        /// What each `count --shard` printed; with `-` or none, standard input
        files: Vec<PathBuf>,
    },
    /// Compare heuristics and models, and rank them
    Bench(Box<Bench>),
    /// List the problems, their instances and formats
    Problems,
    /// Work with MiniZinc
    #[command(subcommand)]
    Minizinc(Minizinc),
    /// Print a script that completes the arguments in a shell
    Completions {
        /// The shell that is to run the script
        shell: Shell,
    },
}

#[derive(Subcommand)]
pub(super) enum Minizinc {
    /// Register ferz as a solver, so that `minizinc --solver ferz` works
    Install {
        /// Where to write ferz.msc and its library [default: the user's solver folder]
        #[arg(long)]
        dir: Option<PathBuf>,
    },
}

/// What every verb takes.
#[derive(Args)]
pub(super) struct Common {
    /// A problem, or a .mzn or .fzn model
    #[arg(value_parser = SubjectParser(Vec::new()))]
    pub(super) problem: Subject,
    /// A file, or an instance such as a size; with `-` or none, standard input. For a .mzn model, any data files
    #[arg(allow_negative_numbers = true)]
    pub(super) instance: Vec<PathBuf>,
    /// Set a parameter of a .mzn model
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    pub(super) parameters: Vec<Parameter>,
    /// The variables that make a solution, such as `across,down`; the others are helpers
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub(super) on: Vec<String>,
    /// text, json, jsonl, or one that `problems` lists
    #[arg(long, value_name = "F", default_value = "text")]
    pub(super) format: String,
    #[command(flatten)]
    pub(super) own_options: OwnOptions,
    /// Print the search's effort on standard error
    #[arg(long)]
    pub(super) stats: bool,
    /// When optimising, print each better solution or bound on standard error [default on a terminal: a live line]
    #[arg(long)]
    pub(super) progress: bool,
    #[command(flatten)]
    pub(super) search: SearchArgs,
}

#[derive(Args)]
pub(super) struct SearchArgs {
    /// Which variable to branch on
    #[arg(long, value_name = "H", help_heading = "Search")]
    #[arg(value_parser = one_of(VarOrder::ALL, |order| order.name()))]
    pub(super) var_order: Option<VarOrder>,
    /// Which value to try first
    #[arg(long, value_name = "H", help_heading = "Search")]
    #[arg(value_parser = one_of(ValueOrder::ALL, |order| order.name()))]
    pub(super) value_order: Option<ValueOrder>,
    /// Ignore the model's own search, and let the solver choose
    #[arg(long, help_heading = "Search")]
    pub(super) free_search: bool,
    /// Follow the model's own search alone, even when optimising
    #[arg(long, help_heading = "Search", conflicts_with = "free_search")]
    pub(super) fixed_search: bool,
    /// What an assignment removes: nothing, as in forward checking, or as in arc consistency
    #[arg(long, value_name = "P", help_heading = "Search", default_value = "default")]
    #[arg(value_parser = one_of(Propagation::ALL, |propagation| propagation.name()))]
    pub(super) propagation: Propagation,
    /// How strongly every all-different prunes [default: as the model says]
    #[arg(long, value_name = "C", help_heading = "Search")]
    #[arg(value_parser = one_of(Consistency::ALL, |strength| strength.name()))]
    pub(super) all_different: Option<Consistency>,
    /// When to start the search for a solution again
    #[arg(long, value_name = "R", help_heading = "Search")]
    #[arg(value_parser = one_of(Restarts::ALL, |policy| policy.name()))]
    pub(super) restarts: Option<Restarts>,
    #[command(flatten)]
    pub(super) method: MethodArgs,
    /// The seed of random choices [default: fixed]
    #[arg(long, value_name = "S", help_heading = "Search")]
    pub(super) seed: Option<u64>,
    /// Which kernel searches
    #[arg(long, value_name = "K", help_heading = "Search", default_value = "auto")]
    #[arg(value_parser = one_of(Kernel::ALL, |kernel| kernel.name()))]
    pub(super) kernel: Kernel,
    /// Ignore the model's symmetries; the answer is the same
    #[arg(long, help_heading = "Search")]
    pub(super) no_symmetry: bool,
    /// Threads to search on; a finished run prints the same on any number [default: every core]
    #[arg(long, value_name = "T", help_heading = "Search")]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    pub(super) threads: Option<u16>,
    /// The memory that counting and sampling may use for their cache and tables, such as 200MB [default: 1GiB]
    #[arg(long, value_name = "SIZE", help_heading = "Search")]
    pub(super) memory: Option<ByteSize>,
    /// Stop the whole command after this long, such as 500ms, 10s or 2h
    #[arg(long, value_name = "D", help_heading = "Search")]
    #[arg(value_parser = humantime::parse_duration)]
    pub(super) time_limit: Option<Duration>,
    /// Stop each instance after this long, and go on to the next
    #[arg(long, value_name = "D", help_heading = "Search")]
    #[arg(value_parser = humantime::parse_duration)]
    pub(super) instance_time_limit: Option<Duration>,
}

#[derive(Args, Default)]
pub(super) struct TraceArgs {
    /// Print each decision, what it removes, each failure and each backtrack
    #[arg(long)]
    pub(super) trace: bool,
    /// Draw the search tree in this file
    #[arg(long, value_name = "FILE.svg")]
    pub(super) tree: Option<PathBuf>,
    /// Show the domains at each node of the tree
    #[arg(long, requires = "tree")]
    pub(super) domains: bool,
}

impl TraceArgs {
    pub(super) fn is_asked(&self) -> bool {
        self.trace || self.tree.is_some()
    }
}

/// A share of 1. A bare number could mean either, so it needs its sign.
fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().strip_suffix('%').or((text == "0").then_some(text));
    let percent = number
        .and_then(|number| number.trim().parse().ok())
        .filter(|&percent: &f64| percent >= 0.0);
    let share = percent.and_then(|percent| Fraction::from_f64(percent / 100.0));
    share
        .map(Fraction::to_f64)
        .ok_or("expected a percentage from 0 up, with its sign, such as 2% or 0.5%")
}

fn most_moves(text: &str) -> Result<usize, &'static str> {
    match text {
        "any" => Ok(usize::MAX),
        _ => (text.parse().map(NonZero::get)).map_err(|_| "expected a number from 1, or `any`"),
    }
}
