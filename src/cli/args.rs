//! The arguments, and their translation into a checked [`Request`].

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, value_parser};

use super::ending::Ending;
use crate::problems::problem::{Format, Problem, Question, Verb};
use crate::{Consistency, Kernel, Options, Restarts, ValueOrder, VarOrder, problems};

const MAX_THREADS: u16 = 1024;

/// A small, fast, generic constraint solver.
#[derive(Parser)]
#[command(name = "ferz", version)]
#[command(after_help = "Examples:\n  ferz solve queens 8\n  ferz count queens 16")]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find a solution or the best one, or list them; a partly filled board is completed
    #[command(after_help = "Example:\n  ferz solve queens 8 --all --format columns")]
    Solve {
        #[command(flatten)]
        job: Job,
        /// List every solution; when optimising, each that improves on the last
        #[arg(long)]
        all: bool,
        /// List at most K solutions
        #[arg(long, value_name = "K")]
        limit: Option<NonZero<u64>>,
        /// List one solution for each class of symmetric ones
        #[arg(long, conflicts_with = "no_symmetry")]
        up_to_symmetry: bool,
    },
    /// Count the solutions
    #[command(after_help = "Example:\n  ferz count queens 16")]
    Count {
        #[command(flatten)]
        job: Job,
        /// Count one solution for each class of symmetric ones
        #[arg(long, conflicts_with = "no_symmetry")]
        up_to_symmetry: bool,
    },
    /// Say whether a board is a solution and, if not, why
    #[command(after_help = "Example:\n  ferz check queens board.txt")]
    Check {
        #[command(flatten)]
        job: Job,
    },
    /// Turn a board into a solution with one move
    #[command(after_help = "Example:\n  ferz repair queens board.txt --format jsonl")]
    Repair {
        #[command(flatten)]
        job: Job,
        /// The most moves that a repair may take
        #[arg(long, value_name = "K", default_value = "1", value_parser = ["1"])]
        moves: String,
    },
    /// List the problems, their instances and formats
    #[command(after_help = "Example:\n  ferz problems")]
    Problems,
}

/// What every verb takes.
#[derive(Args)]
struct Job {
    /// The problem's name; see `ferz problems`
    #[arg(value_parser = one_of(problems::ALL, |problem| problem.name()))]
    problem: &'static dyn Problem,
    /// A size or a file; with `-` or none, standard input
    #[arg(allow_negative_numbers = true)]
    instance: Option<PathBuf>,
    /// text, json, jsonl, or one that `ferz problems` lists
    #[arg(long, value_name = "F", default_value = "text")]
    format: String,
    /// Print the search's effort on standard error
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    search: Search,
}

#[derive(Args)]
struct Search {
    /// Which variable to branch on
    #[arg(long, value_name = "H", help_heading = "Search")]
    #[arg(value_parser = one_of(VarOrder::ALL, |order| order.name()))]
    var_order: Option<VarOrder>,
    /// Which value to try first
    #[arg(long, value_name = "H", help_heading = "Search")]
    #[arg(value_parser = one_of(ValueOrder::ALL, |order| order.name()))]
    value_order: Option<ValueOrder>,
    /// Ignore the model's own search, and let the solver choose
    #[arg(long, help_heading = "Search")]
    free_search: bool,
    /// How strongly every all-different prunes [default: as the model says]
    #[arg(long, value_name = "C", help_heading = "Search")]
    #[arg(value_parser = one_of(Consistency::ALL, |strength| strength.name()))]
    all_different: Option<Consistency>,
    /// When to start the search for a solution again
    #[arg(long, value_name = "R", help_heading = "Search")]
    #[arg(value_parser = one_of(Restarts::ALL, |policy| policy.name()))]
    restarts: Option<Restarts>,
    /// The seed of random choices [default: fixed]
    #[arg(long, value_name = "S", help_heading = "Search")]
    seed: Option<u64>,
    /// Which kernel searches
    #[arg(
        long,
        value_name = "K",
        help_heading = "Search",
        default_value = "auto"
    )]
    #[arg(value_parser = one_of(Kernel::ALL, |kernel| kernel.name()))]
    kernel: Kernel,
    /// Ignore the model's symmetries; the answer is the same
    #[arg(long, help_heading = "Search")]
    no_symmetry: bool,
    /// Threads for counting, listing and files of many instances [default: every core]
    #[arg(long, value_name = "T", help_heading = "Search")]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,
    /// Stop the whole command after this long, such as 500ms, 10s or 2h
    #[arg(long, value_name = "D", help_heading = "Search")]
    #[arg(value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
}

/// A parser of names, so that help lists them and a mistyped one gets a suggestion.
fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(&T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(name)).try_map(move |chosen| {
        let found = all.iter().find(|item| name(item) == chosen);
        found.copied().ok_or("unknown name")
    })
}

/// A verb to run, with all that it needs.
pub(super) struct Request {
    pub(super) problem: &'static dyn Problem,
    /// `None` stands for standard input.
    pub(super) instance: Option<PathBuf>,
    pub(super) question: Question,
    /// The most solutions to list, or `None` to find any one.
    pub(super) listing: Option<u64>,
    pub(super) options: Options,
    pub(super) threads: usize,
    pub(super) time_limit: Option<Duration>,
    pub(super) stats: bool,
}

impl Arguments {
    /// The request, or `None` for `ferz problems`.
    pub(super) fn into_request(self) -> Result<Option<Request>, Ending> {
        let (verb, job, listing, up_to_symmetry) = match self.command {
            Command::Solve {
                job,
                all,
                limit,
                up_to_symmetry,
            } => {
                let listing = limit.map(NonZero::get).or(all.then_some(u64::MAX));
                (Verb::Solve, job, listing, up_to_symmetry)
            }
            Command::Count {
                job,
                up_to_symmetry,
            } => (Verb::Count, job, None, up_to_symmetry),
            Command::Check { job } => (Verb::Check, job, None, false),
            Command::Repair { job, .. } => (Verb::Repair, job, None, false),
            Command::Problems => return Ok(None),
        };
        if let Some(why) = job.problem.declines(verb) {
            let (verb, name) = (verb.name(), job.problem.name());
            return Err(Ending::Failed(format!("cannot {verb} {name}: {why}")));
        }
        let format = job.format(verb)?;
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Some(Request {
            problem: job.problem,
            instance: job.instance.filter(|path| path.as_os_str() != "-"),
            question: Question { verb, format },
            listing,
            options: job.search.options().up_to_symmetry(up_to_symmetry),
            threads: job.search.threads.map_or_else(cores, usize::from),
            time_limit: job.search.time_limit,
            stats: job.stats,
        }))
    }
}

impl Job {
    fn format(&self, verb: Verb) -> Result<Format, Ending> {
        let found = formats(self.problem, verb).find(|format| format.name() == self.format);
        found.ok_or_else(|| {
            Ending::Failed(format!(
                "`{} {}` has no format `{}`; it has {}",
                verb.name(),
                self.problem.name(),
                self.format,
                format_names(self.problem, verb),
            ))
        })
    }
}

impl Search {
    fn options(&self) -> Options {
        let mut options = Options::new()
            .kernel(self.kernel)
            .free_search(self.free_search)
            .symmetry(!self.no_symmetry);
        if let Some(order) = self.var_order {
            options = options.var_order(order);
        }
        if let Some(order) = self.value_order {
            options = options.value_order(order);
        }
        if let Some(restarts) = self.restarts {
            options = options.restarts(restarts);
        }
        if let Some(strength) = self.all_different {
            options = options.all_different(strength);
        }
        if let Some(seed) = self.seed {
            options = options.seed(seed);
        }
        options
    }
}

fn formats(problem: &dyn Problem, verb: Verb) -> impl Iterator<Item = Format> {
    let own = problem.own_formats(verb).iter().copied().map(Format::Own);
    [Format::Text, Format::Json, Format::Jsonl]
        .into_iter()
        .chain(own)
}

pub(super) fn format_names(problem: &dyn Problem, verb: Verb) -> String {
    let names: Vec<_> = formats(problem, verb).map(Format::name).collect();
    names.join(", ")
}
