//! The arguments of a verb, checked and turned into what answering needs.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::iter;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};

use super::answer::Start;
use super::args::{Common, SearchArgs, TraceArgs};
use super::built::Built;
use super::ending::{Ending, tell};
use super::input::{self, Source, is_stdin};
use super::minizinc::{Data, Extras};
use super::priorities::Priorities;
use super::saving::{self, Kind, Output};
use super::stored::Storage;
use super::subject::{NO_PARAMETERS, Subject, format_names, formats};
use super::watch::Watch;
use super::{choices, minizinc};
use crate::Options;
use crate::minizinc::rules::Scope;
use crate::puzzle::{Format, InputError, Instance, Instances, Located, Question, Verb};

/// A verb to run, with all that it needs.
pub(super) struct Request {
    pub(super) subject: Subject,
    /// A model's data files, or at most one instance of a problem.
    pub(super) data: Data,
    pub(super) question: Question,
    pub(super) flags: VerbFlags,
    pub(super) options: Options,
    pub(super) threads: usize,
    pub(super) time_limit: Option<Duration>,
    pub(super) instance_time_limit: Option<Duration>,
    pub(super) stats: bool,
    pub(super) progress: bool,
    /// Whether another program asks, and reads [events](super::writers::events) in place of the output.
    pub(super) is_embedded: bool,
    /// What [`VerbFlags::answer`] holds, once it is read.
    pub(super) start: Option<Start>,
}

/// The options that only some verbs have.
#[derive(Default)]
pub(super) struct VerbFlags {
    /// The most solutions to list, or `None` to find any one.
    pub(super) listing: Option<u64>,
    /// Whether the listing is drawn at random.
    pub(super) samples: bool,
    pub(super) all_optimal: bool,
    pub(super) up_to_symmetry: bool,
    /// The value of `count --limit`.
    pub(super) count_limit: Option<u64>,
    /// The share at which an optimisation stops.
    pub(super) gap: Option<f64>,
    pub(super) moves: Option<usize>,
    pub(super) priorities: Priorities,
    /// Whether `--redundant` was given.
    pub(super) seeks_redundant: bool,
    /// How many puzzles `generate` is to make of each instance.
    pub(super) puzzles: u64,
    /// The values of `--on` and `--clues`.
    pub(super) on: Vec<String>,
    pub(super) clues: Vec<String>,
    pub(super) is_symmetric: bool,
    pub(super) grade: Option<u8>,
    /// Whether `hint` is to go on to the end.
    pub(super) all_steps: bool,
    /// The file of `--start`, or for the other verbs, of `--answer`.
    pub(super) answer: Option<PathBuf>,
    pub(super) trace: TraceArgs,
    pub(super) storage: Storage,
}

impl Request {
    pub(super) fn new(verb: Verb, common: Common, flags: VerbFlags) -> Result<Self, Ending> {
        // Whatever can be solved has optimal solutions to count.
        common.validate(if flags.all_optimal { Verb::Solve } else { verb }, verb)?;
        let (format, search) = (common.format(verb)?, common.search);
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let option = common.own_options.value_for(common.problem.about());
        // A built-in puzzle's search is made for it.
        let is_mixed = common.problem.is_model() && !search.fixed_search;
        let options = search.options().mixed_search(is_mixed).up_to_symmetry(flags.up_to_symmetry);
        let mut request = Self {
            subject: common.problem,
            data: Data::new(common.instance, common.parameters),
            question: Question {
                verb,
                format,
                is_colored: format == Format::Text && takes_color(),
                is_listing: flags.listing.is_some(),
                option,
            },
            options: flags.gap.into_iter().fold(options, Options::gap),
            flags: VerbFlags { on: common.on, ..flags },
            threads: search.threads.map_or_else(cores, usize::from),
            time_limit: search.time_limit,
            instance_time_limit: search.instance_time_limit,
            stats: common.stats,
            progress: common.progress,
            is_embedded: false,
            start: None,
        };
        request.validate()?;
        request.admit_outputs()?;
        request.flags.storage.open()?;
        Ok(request)
    }

    fn admit_outputs(&self) -> Result<(), Ending> {
        let mut outputs = Vec::new();
        if let Some(path) = &self.flags.trace.tree {
            outputs.push(Output { option: "--tree", path, kind: Kind::Picture });
        }
        if let Some(path) = &self.flags.storage.checkpoint {
            outputs.push(Output { option: "--checkpoint", path, kind: Kind::Checkpoint });
        }
        let files = self.data.files.iter().chain(&self.flags.answer).map(PathBuf::as_path);
        saving::admit(&outputs, &Vec::from_iter(files.chain(self.subject.file())))
    }

    /// Refuses the options that only a model has a use for, and a second use of standard input.
    fn validate(&self) -> Result<(), Ending> {
        let (verb, name) = (self.question.verb, self.subject.name());
        let answer = self.flags.answer.as_deref();
        let takes_answer =
            verb == Verb::Solve || verb == Verb::Hint && self.subject.about().hints_from_answer;
        let why = match self.subject {
            _ if !self.flags.on.is_empty() && self.flags.storage.is_used() => {
                "a stored count takes no --on; let the model's output item show only those variables"
            }
            Subject::Problem(_) if answer.is_some() && !takes_answer => {
                "--answer is for a .mzn or .fzn model; write the values into the puzzle's own file"
            }
            Subject::Problem(_) if self.flags.seeks_redundant => {
                "--redundant is for a .mzn or .fzn model"
            }
            Subject::Problem(_) if answer.is_some_and(is_stdin) && is_stdin(self.path()) => {
                "standard input cannot hold both its instances and an answer"
            }
            Subject::Model(_)
                if answer.is_some_and(is_stdin)
                    && self.data.files.iter().any(|file| is_stdin(file)) =>
            {
                "standard input cannot hold both its data and an answer"
            }
            _ => return Ok(()),
        };
        Err(Ending::Failed(format!("cannot {} {name}: {why}", verb.name())))
    }

    /// Does at once whatever must be tidied up however the run ends, and leaves the rest for later.
    /// With a `scope`, a model's constraints are made rules.
    pub(super) fn source(&self, scope: Option<Scope>, watch: &Watch) -> Result<Source, Ending> {
        let question = self.question;
        match &self.subject {
            Subject::Model(path) => {
                if self.flags.up_to_symmetry {
                    let why = "the model declares no symmetry, so --up-to-symmetry changes nothing";
                    tell(format_args!("warning: {}", self.locate(None, why)));
                }
                let is_projected = !self.flags.on.is_empty();
                let with_names =
                    self.flags.trace.is_asked() || is_projected || !self.flags.clues.is_empty();
                let storing = self.flags.storage.storing(self.flags.up_to_symmetry);
                let answer = self.start.as_ref().map(|start| start.answer(0));
                let extras =
                    Extras { with_names, is_projected, answer, storing, scope, is_benched: false };
                minizinc::open(path, &self.data, question, extras, watch)
            }
            Subject::Built(model) => {
                let instance = Box::new(Built::new(model, question.verb, scope));
                Ok(Box::new(move || Box::new(iter::once(Ok((None, instance as _))))))
            }
            &Subject::Problem(problem) => {
                let path = self.data.files.first().filter(|file| !is_stdin(file)).cloned();
                Ok(Box::new(move || {
                    let opened = input::open(problem, path.as_deref(), question);
                    opened.unwrap_or_else(|error| Box::new(iter::once(Err(error))))
                }))
            }
        }
    }

    /// The one instance of a user's model.
    pub(super) fn only_instance(&self, source: Source) -> Result<Box<dyn Instance>, Ending> {
        let read = source().next().expect("a model is one instance");
        let (_, instance) =
            read.map_err(|error| Ending::Failed(self.locate(error.line, &error.message)))?;
        Ok(instance)
    }

    /// Where an option is for a certain number of instances, refuses another number before any is answered.
    pub(super) fn check_instances(&self, source: Source) -> Source {
        let (count, why) = if self.flags.storage.is_used() {
            (1, "--shard and --checkpoint take one instance, but a second starts here".into())
        } else if self.flags.trace.tree.is_some() {
            (1, "--tree draws the search of one instance, but a second starts here".into())
        } else if let Some(answered) = self.start.as_ref().and_then(Start::instance_count) {
            answered
        } else {
            return source;
        };
        Box::new(move || match take_exactly(source(), count, why) {
            Ok(instances) => Box::new(instances.into_iter().map(Ok)),
            Err(error) => Box::new(iter::once(Err(error))),
        })
    }

    /// What messages are about.
    fn path(&self) -> &Path {
        match &self.subject {
            Subject::Model(path) => path,
            Subject::Built(_) => Path::new("the model"),
            Subject::Problem(_) => {
                self.data.files.first().map_or(Path::new(input::STDIN), PathBuf::as_path)
            }
        }
    }

    /// A message about an instance, with its place.
    pub(super) fn locate(&self, line: Option<usize>, message: impl Display) -> String {
        input::locate(self.path(), line, message)
    }
}

/// Whether standard output is a terminal, and neither it nor `NO_COLOR` rules colour out.
fn takes_color() -> bool {
    io::stdout().is_terminal() && AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// All the instances if there are `count`, or else `why` not, with the line of the first surplus one.
fn take_exactly(all: Instances, count: usize, why: String) -> Result<Vec<Located>, InputError> {
    let taken = all.take(count + 1).collect::<Result<Vec<_>, _>>()?;
    if taken.len() != count {
        let line = taken.get(count).and_then(|&(line, _)| line);
        return Err(InputError { line, message: why });
    }
    Ok(taken)
}

impl Common {
    /// Refuses a problem that does not answer the verb `like`, in the name of `verb`.
    fn validate(&self, like: Verb, verb: Verb) -> Result<(), Ending> {
        let why = match self.problem {
            Subject::Problem(_) if self.instance.len() > 1 => {
                Some("it takes one size or file, though a file may hold many instances".into())
            }
            _ if !self.parameters.is_empty() && !self.problem.takes_parameters() => {
                Some(NO_PARAMETERS.into())
            }
            _ => self.problem.objection(like, &self.own_options),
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
                choices::tip(&self.format, formats(about, verb).map(Format::name)),
            ))
        })
    }
}

impl SearchArgs {
    fn options(&self) -> Options {
        let mut options = self
            .method
            .options()
            .kernel(self.kernel)
            .propagation(self.propagation)
            .free_search(self.free_search)
            .symmetry(!self.no_symmetry);
        if let Some(var_order) = self.var_order {
            options = options.var_order(var_order);
        }
        if let Some(value_order) = self.value_order {
            options = options.value_order(value_order);
        }
        if let Some(restarts) = self.restarts {
            options = options.restarts(restarts);
        }
        if let Some(all_different) = self.all_different {
            options = options.all_different(all_different);
        }
        if let Some(seed) = self.seed {
            options = options.seed(seed);
        }
        let memory = self.memory.map(|size| size.as_u64().try_into().unwrap_or(usize::MAX));
        if let Some(bytes) = memory {
            options = options.memory(bytes);
        }
        options
    }
}
