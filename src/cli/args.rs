//! The arguments, and their translation into a checked [`Request`].

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, value_parser};

use super::bench::Bench;
use super::count::Storage;
use super::ending::Ending;
use super::tree::Tree;
use super::{minizinc, output};
use crate::problems::problem::{Format, Problem, Question, Verb};
use crate::{Consistency, Kernel, Options, Restarts, ValueOrder, VarOrder, problems};

const MAX_THREADS: u16 = 1024;

/// A small, fast, generic constraint solver.
#[derive(Parser)]
#[command(name = "ferz", version)]
#[command(
    after_help = "Examples:\n  ferz solve queens 8\n  ferz count queens 16\n  ferz solve model.mzn data.dzn"
)]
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
        /// Draw the search tree in this file
        #[arg(long, value_name = "FILE.svg")]
        tree: Option<PathBuf>,
    },
    /// Count the solutions
    #[command(after_help = "Example:\n  ferz count queens 16")]
    Count {
        #[command(flatten)]
        job: Job,
        /// Count one solution for each class of symmetric ones
        #[arg(long, conflicts_with = "no_symmetry")]
        up_to_symmetry: bool,
        #[command(flatten)]
        storage: Storage,
    },
    /// Add up a count that was run in shards
    #[command(after_help = "Example:\n  ferz merge part-*.json")]
    Merge {
        /// What each `count --shard` printed; with `-` or none, standard input
        files: Vec<PathBuf>,
    },
    /// Say whether a board is a solution and, if not, why
    #[command(after_help = "Example:\n  ferz check queens board.txt")]
    Check {
        #[command(flatten)]
        job: Job,
    },
    /// Turn a board into a solution with the fewest moves
    #[command(after_help = "Example:\n  ferz repair queens board.txt --format jsonl")]
    Repair {
        #[command(flatten)]
        job: Job,
        /// The most moves that a repair may take, or `any` [default: 1 queen, or any number of clues]
        #[arg(long, value_name = "K", value_parser = most_moves)]
        moves: Option<usize>,
    },
    /// Compare heuristics, and rank them
    #[command(after_help = "Example:\n  ferz bench queens 8..40 --var-order input,dom --seeds 5")]
    Bench(Box<Bench>),
    /// List the problems, their instances and formats
    #[command(after_help = "Example:\n  ferz problems")]
    Problems,
    /// Work with MiniZinc
    #[command(subcommand, after_help = "Example:\n  ferz minizinc install")]
    Minizinc(Minizinc),
}

#[derive(Subcommand)]
enum Minizinc {
    /// Register ferz as a solver, so that `minizinc --solver ferz` works
    #[command(after_help = "Example:\n  ferz minizinc install")]
    Install {
        /// Where to write ferz.msc and its library [default: the user's solver folder]
        #[arg(long)]
        dir: Option<PathBuf>,
    },
}

/// What every verb takes.
#[derive(Args)]
struct Job {
    /// A name from `ferz problems`, or a .mzn or .fzn model
    #[arg(value_parser = PathBufValueParser::new().try_map(Subject::named))]
    problem: Subject,
    /// A size or a file; with `-` or none, standard input. For a .mzn model, any data files
    #[arg(allow_negative_numbers = true)]
    instance: Vec<PathBuf>,
    /// text, json, jsonl, or one that `ferz problems` lists
    #[arg(long, value_name = "F", default_value = "text")]
    format: String,
    /// For coloring: use the colours 1 to K, in place of the fewest
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..))]
    colors: Option<u32>,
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
pub(super) fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(&T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(name)).try_map(move |chosen| {
        let found = all.iter().find(|item| name(item) == chosen);
        found.copied().ok_or("unknown name")
    })
}

/// What the arguments ask for.
pub(super) enum Action {
    Answer(Box<Request>),
    Bench(Box<Bench>),
    ListProblems,
    Merge(Vec<PathBuf>),
    Install(Option<PathBuf>),
}

/// What a verb is applied to.
#[derive(Clone)]
pub(super) enum Subject {
    Builtin(&'static dyn Problem),
    /// A `.mzn` or `.fzn` file.
    Model(PathBuf),
}

/// A verb to run, with all that it needs.
pub(super) struct Request {
    pub(super) subject: Subject,
    /// A model's data files, or at most one instance of a built-in problem.
    pub(super) instances: Vec<PathBuf>,
    pub(super) question: Question,
    /// The most solutions to list, or `None` to find any one.
    pub(super) listing: Option<u64>,
    /// The value of `--moves`.
    pub(super) moves: Option<usize>,
    pub(super) options: Options,
    /// Whether the options leave the restarts to the instance.
    pub(super) leaves_restarts: bool,
    pub(super) threads: usize,
    pub(super) time_limit: Option<Duration>,
    pub(super) stats: bool,
    pub(super) tree: Option<Tree>,
    pub(super) storage: Storage,
    pub(super) up_to_symmetry: bool,
}

impl Arguments {
    pub(super) fn into_action(self) -> Result<Action, Ending> {
        let mut tree_file = None;
        let moves = match self.command {
            Command::Repair { moves, .. } => moves,
            _ => None,
        };
        let mut stored = Storage::default();
        let (verb, job, listing, up_to_symmetry) = match self.command {
            Command::Solve {
                job,
                all,
                limit,
                up_to_symmetry,
                tree,
            } => {
                tree_file = tree;
                let listing = limit.map(NonZero::get).or(all.then_some(u64::MAX));
                (Verb::Solve, job, listing, up_to_symmetry)
            }
            Command::Count {
                job,
                up_to_symmetry,
                storage,
            } => {
                stored = storage;
                (Verb::Count, job, None, up_to_symmetry)
            }
            Command::Merge { files } => return Ok(Action::Merge(files)),
            Command::Check { job } => (Verb::Check, job, None, false),
            Command::Repair { job, .. } => (Verb::Repair, job, None, false),
            Command::Bench(bench) => return Ok(Action::Bench(bench)),
            Command::Problems => return Ok(Action::ListProblems),
            Command::Minizinc(Minizinc::Install { dir }) => return Ok(Action::Install(dir)),
        };
        job.admit(verb)?;
        let format = job.format(verb)?;
        let tree = tree_file.map(|path| Tree::new(path, job.search.kernel));
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Action::Answer(Box::new(Request {
            subject: job.problem,
            instances: job.instance,
            question: Question {
                verb,
                format,
                is_colored: format == Format::Text && output::takes_color(),
                is_listing: listing.is_some(),
                colors: job.colors,
            },
            listing,
            moves,
            options: job.search.options().up_to_symmetry(up_to_symmetry),
            leaves_restarts: job.search.restarts.is_none()
                && !job.search.free_search
                && matches!(job.search.kernel, Kernel::Auto | Kernel::General),
            threads: job.search.threads.map_or_else(cores, usize::from),
            time_limit: job.search.time_limit,
            stats: job.stats,
            tree: tree.transpose()?,
            storage: stored,
            up_to_symmetry,
        })))
    }
}

fn most_moves(text: &str) -> Result<usize, &'static str> {
    match text {
        "any" => Ok(usize::MAX),
        _ => (text.parse().map(NonZero::get)).map_err(|_| "expected a number from 1, or `any`"),
    }
}

impl Job {
    fn admit(&self, verb: Verb) -> Result<(), Ending> {
        let why = match self.problem {
            Subject::Builtin(_) if self.instance.len() > 1 => {
                Some("it takes one size or file, though a file may hold many instances")
            }
            _ => self.problem.objection(verb, self.colors),
        };
        let (verb, name) = (verb.name(), self.problem.name());
        why.map_or(Ok(()), |why| {
            Err(Ending::Failed(format!("cannot {verb} {name}: {why}")))
        })
    }

    fn format(&self, verb: Verb) -> Result<Format, Ending> {
        let found = self
            .problem
            .formats(verb)
            .find(|format| format.name() == self.format);
        found.ok_or_else(|| {
            Ending::Failed(format!(
                "`{} {}` has no format `{}`; it has {}",
                verb.name(),
                self.problem.name(),
                self.format,
                self.problem.format_names(verb),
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

impl Subject {
    pub(super) fn named(argument: PathBuf) -> Result<Self, String> {
        if minizinc::is_model(&argument) {
            return Ok(Self::Model(argument));
        }
        let found = problems::ALL
            .iter()
            .find(|problem| argument.as_os_str() == problem.name());
        found.map(|&problem| Self::Builtin(problem)).ok_or_else(|| {
            let names: Vec<_> = problems::ALL.iter().map(|problem| problem.name()).collect();
            format!("expected {}, or a .mzn or .fzn file", names.join(", "))
        })
    }

    /// Why `verb` makes no sense here with this `--colors`, if it does not.
    pub(super) fn objection(&self, verb: Verb, colors: Option<u32>) -> Option<&'static str> {
        let takes_colors = matches!(self, Self::Builtin(it) if it.takes_colors());
        match self {
            _ if colors.is_some() && !takes_colors => Some("it has no use for --colors"),
            _ if takes_colors && verb == Verb::Count && colors.is_none() => {
                Some("say how many colours there are, with --colors K")
            }
            Self::Builtin(problem) => problem.declines(verb),
            Self::Model(_) => verb.needs_a_puzzle(),
        }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Builtin(problem) => problem.name().into(),
            Self::Model(path) => path.display().to_string(),
        }
    }

    fn formats(&self, verb: Verb) -> impl Iterator<Item = Format> {
        let own = match self {
            Self::Builtin(problem) => problem.own_formats(verb),
            Self::Model(_) => &[],
        };
        [Format::Text, Format::Json, Format::Jsonl]
            .into_iter()
            .chain(own.iter().copied().map(Format::Own))
    }

    pub(super) fn format_names(&self, verb: Verb) -> String {
        let names: Vec<_> = self.formats(verb).map(Format::name).collect();
        names.join(", ")
    }
}
