//! The arguments of a verb, checked and turned into what answering needs.

use std::iter;
use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use super::args::{Job, Search};
use super::count::Saved;
use super::ending::{Ending, tell};
use super::follow::Follow;
use super::input::{self, Source};
use super::minizinc::{Data, Extras, Scope};
use super::start::Start;
use super::storage::Storage;
use super::subject::{NO_PARAMETERS, Subject, format_names, formats};
use super::watch::Watch;
use super::{minizinc, names, output};
use crate::Options;
use crate::problems::problem::{Format, Question, Verb};

/// A verb to run, with all that it needs.
pub(super) struct Request {
    pub(super) subject: Subject,
    /// A model's data files, or at most one instance of a built-in problem.
    pub(super) data: Data,
    pub(super) question: Question,
    /// The most solutions to list, or `None` to find any one.
    pub(super) listing: Option<u64>,
    /// Whether the listing is drawn at random.
    pub(super) samples: bool,
    pub(super) all_optimal: bool,
    /// The value of `count --limit`.
    pub(super) count_limit: Option<u64>,
    /// Whether `--null` was given.
    pub(super) writes_null: bool,
    /// The value of `--moves`.
    pub(super) moves: Option<usize>,
    /// Whether `--redundant` was given.
    pub(super) seeks_redundant: bool,
    /// How many puzzles `generate` is to make of each instance.
    pub(super) puzzles: u64,
    pub(super) options: Options,
    pub(super) threads: usize,
    pub(super) time_limit: Option<Duration>,
    pub(super) instance_time_limit: Option<Duration>,
    pub(super) stats: bool,
    pub(super) progress: bool,
    /// The file of `--start`, or for the other verbs, of `--answer`.
    pub(super) start: Option<Start>,
    pub(super) follow: Follow,
    pub(super) storage: Storage,
    pub(super) up_to_symmetry: bool,
}

impl Request {
    /// The request without any option that is the verb's own.
    pub(super) fn new(verb: Verb, job: Job) -> Result<Self, Ending> {
        Self::admitted_as(verb, verb, job)
    }

    /// The same, for any problem that answers the verb `like`.
    pub(super) fn admitted_as(like: Verb, verb: Verb, job: Job) -> Result<Self, Ending> {
        job.admit(like, verb)?;
        let (format, search) = (job.format(verb)?, job.search);
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Self {
            subject: job.problem,
            data: Data::new(job.instance, job.parameters),
            question: Question {
                verb,
                format,
                is_colored: format == Format::Text && output::takes_color(),
                is_listing: false,
                colors: job.colors,
            },
            listing: None,
            samples: false,
            all_optimal: false,
            count_limit: None,
            writes_null: false,
            moves: None,
            seeks_redundant: false,
            puzzles: 1,
            options: search.options(),
            threads: search.threads.map_or_else(cores, usize::from),
            time_limit: search.time_limit,
            instance_time_limit: search.instance_time_limit,
            stats: job.stats,
            progress: job.progress,
            start: None,
            follow: Follow::default(),
            storage: Storage::default(),
            up_to_symmetry: false,
        })
    }

    pub(super) fn listing(mut self, most: Option<u64>) -> Self {
        self.listing = most;
        self.question.is_listing = most.is_some();
        self
    }

    pub(super) fn up_to_symmetry(mut self, is_asked: bool) -> Self {
        self.up_to_symmetry = is_asked;
        self.options = self.options.up_to_symmetry(is_asked);
        self
    }

    /// Refuses the options that only a model has a use for, given the file of `--start` or `--answer`.
    pub(super) fn admit(&self, answer: Option<&Path>) -> Result<(), Ending> {
        let (verb, name) = (self.question.verb, self.subject.name());
        let is_stdin = |path: &Path| path.as_os_str() == "-";
        let takes_answer =
            verb == Verb::Solve || verb == Verb::Hint && self.subject.about().hints_from_answer;
        let why = match self.subject {
            Subject::Builtin(_) if answer.is_some() && !takes_answer => {
                "--answer is for a .mzn or .fzn model; write the values into the puzzle's own file"
            }
            Subject::Builtin(_) if self.seeks_redundant => {
                "--redundant is for a .mzn or .fzn model"
            }
            Subject::Model(_)
                if answer.is_some_and(is_stdin)
                    && self.data.files.iter().any(|it| is_stdin(it)) =>
            {
                "standard input cannot hold both its data and an answer"
            }
            _ => return Ok(()),
        };
        Err(Ending::Failed(format!("cannot {} {name}: {why}", verb.name())))
    }

    /// Does at once whatever must be tidied up however the run ends, and leaves the rest for later.
    pub(super) fn source(&self, watch: &Watch) -> Result<Source, Ending> {
        self.scoped_source(None, watch)
    }

    /// The same, with a model's constraints made rules.
    pub(super) fn scoped_source(
        &self,
        scope: Option<Scope>,
        watch: &Watch,
    ) -> Result<Source, Ending> {
        let question = self.question;
        match &self.subject {
            Subject::Model(path) => {
                if self.up_to_symmetry {
                    let why = "the model declares no symmetry, so --up-to-symmetry changes nothing";
                    tell(format_args!("warning: {}", self.locate(None, why)));
                }
                let (with_names, saved) = (self.follow.is_asked(), Saved::find(self));
                let answer = self.start.as_ref().map(|start| start.answer(0));
                let extras = Extras { with_names, answer, saved, scope, is_benched: false };
                minizinc::open(path, &self.data, question, extras, watch)
            }
            &Subject::Builtin(problem) => {
                let path = self.file().map(Path::to_owned);
                Ok(Box::new(move || {
                    let opened = input::open(problem, path.as_deref(), question);
                    opened.unwrap_or_else(|error| Box::new(iter::once(Err(error))))
                }))
            }
        }
    }

    /// What stands for an answer that was stopped before it began. A format in which any line would
    /// be taken for a solution or a count has nothing.
    pub(super) fn unanswered(&self) -> String {
        let is_data = matches!(self.question.verb, Verb::Solve | Verb::Generate);
        let mark = if is_data { self.subject.comment_mark() } else { '#' };
        match (self.question.verb, self.question.format) {
            (Verb::Count, _) | (Verb::Solve, Format::Jsonl) | (_, Format::Own(_)) => String::new(),
            (_, Format::Text) => format!("{mark} {}\n", output::PARTIAL),
            (_, Format::Json | Format::Jsonl) => format!("{}\n", output::UNKNOWN),
        }
    }

    /// What messages are about. `None` stands for standard input.
    fn file(&self) -> Option<&Path> {
        let path = match &self.subject {
            Subject::Model(path) => path,
            Subject::Builtin(_) => self.data.files.first()?,
        };
        (path.as_os_str() != "-").then_some(path)
    }

    /// A message about an instance, with its place.
    pub(super) fn locate(&self, line: Option<usize>, message: &str) -> String {
        input::locate(self.file(), line, message)
    }
}

impl Job {
    fn admit(&self, like: Verb, verb: Verb) -> Result<(), Ending> {
        let why = match self.problem {
            Subject::Builtin(_) if self.instance.len() > 1 => {
                Some("it takes one size or file, though a file may hold many instances")
            }
            _ if !self.parameters.is_empty() && !self.problem.takes_parameters() => {
                Some(NO_PARAMETERS)
            }
            _ => self.problem.objection(like, self.colors),
        };
        let (verb, name) = (verb.name(), self.problem.name());
        why.map_or(Ok(()), |why| Err(Ending::Failed(format!("cannot {verb} {name}: {why}"))))
    }

    fn format(&self, verb: Verb) -> Result<Format, Ending> {
        let about = self.problem.about();
        let found = formats(about, verb).find(|format| format.name() == self.format);
        found.ok_or_else(|| {
            Ending::Failed(format!(
                "`{} {}` has no format `{}`; it has {}{}",
                verb.name(),
                self.problem.name(),
                self.format,
                format_names(about, verb),
                names::tip(&self.format, formats(about, verb).map(Format::name)),
            ))
        })
    }
}

impl Search {
    fn options(&self) -> Options {
        let mut options = Options::new()
            .kernel(self.kernel)
            .learning(self.learning)
            .propagation(self.propagation)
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
        if let Some(size) = self.memory {
            options = options.memory(size.as_u64().try_into().unwrap_or(usize::MAX));
        }
        if let Some(seed) = self.seed {
            options = options.seed(seed);
        }
        options
    }
}
