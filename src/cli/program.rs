//! The program that runs the command line: its name and its problems, and the arguments that follow from them.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, ArgMatches, Args, Command, CommandFactory, FromArgMatches, value_parser};

use super::args::Arguments;
use super::subject::SubjectParser;
use crate::puzzle::Problem;

const FERZ: &str = "ferz";

/// It starts the ids of the problems' own options, which no field's name can.
const OWN: &str = "own ";

/// The examples that hold whatever the problems are. They lack the program's name.
const EXAMPLES: [&str; 10] = [
    "solve model.mzn data.dzn --time-limit 10s",
    "count model.mzn data.dzn",
    "merge part-*.json",
    "check model.mzn data.dzn --answer draft.dzn",
    "repair model.mzn data.dzn --answer plan.dzn",
    "hint model.mzn data.dzn --answer draft.dzn",
    "generate model.mzn data.dzn > puzzle.dzn",
    "bench model.mzn -D n=4..20 --var-order input,dom",
    "problems",
    "minizinc install",
];

pub(super) struct Program {
    pub(super) name: String,
    pub(super) problems: Vec<&'static Problem>,
}

impl Program {
    pub(super) fn new(problems: &[&'static Problem]) -> Self {
        Self { name: FERZ.into(), problems: problems.to_vec() }
    }

    /// The program goes by the name under which it was started.
    pub(super) fn started_as(self, path: Option<&OsString>) -> Self {
        let file = path.and_then(|path| Path::new(path).file_name());
        let file = file.map_or(FERZ.into(), |file| file.to_string_lossy());
        Self { name: file.strip_suffix(env::consts::EXE_SUFFIX).unwrap_or(&file).into(), ..self }
    }

    /// The first of the `words` is the program's name.
    pub(super) fn parse(
        &self,
        words: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    ) -> Result<Arguments, clap::Error> {
        Arguments::from_arg_matches(&self.command().try_get_matches_from(words)?)
    }

    /// The arguments, with this program's problems, their options and their examples.
    pub(super) fn command(&self) -> Command {
        let first_of = |verb| self.examples(verb).into_iter().next();
        let mut examples = Vec::from_iter(["solve", "count"].into_iter().filter_map(first_of));
        examples.push(format!("{} solve model.mzn data.dzn", self.name));
        examples.dedup();
        let mut command = Arguments::command().after_help(help_on(&examples));
        if self.name != FERZ {
            let summaries = self.problems.iter().map(|problem| problem.summary);
            let version = format!("({FERZ} {})", env!("CARGO_PKG_VERSION"));
            command = command.name(&self.name).version(version);
            if let [only] = Vec::from_iter(summaries)[..] {
                command = command.about(only);
            }
            // MiniZinc runs `fzn-ferz`, which is installed only with ferz.
            command = command.mut_subcommand("minizinc", |verb| verb.hide(true));
        }
        command.mut_subcommands(|verb| self.complete(verb))
    }

    fn complete(&self, verb: Command) -> Command {
        let help = help_on(&self.examples(verb.get_name()));
        let mut verb = verb.after_help(&help).mut_subcommands(|below| below.after_help(&help));
        if verb.get_positionals().all(|arg| arg.get_id() != "problem") {
            return verb;
        }
        for problem in &self.problems {
            // Problems may share an option.
            if let Some((name, help)) = problem.option
                && verb.get_arguments().all(|arg| arg.get_long() != Some(name))
            {
                let option = Arg::new(format!("{OWN}{name}")).long(name).value_name("K");
                let option = option.value_parser(value_parser!(u32).range(1..));
                let help = format!("For {}: {help}", problem.name);
                verb = verb.arg(option.help(help).help_heading(None::<&str>));
            }
        }
        verb.mut_args(|arg| match arg.get_id() == "problem" {
            true => arg.value_parser(SubjectParser(self.problems.clone())),
            false => arg,
        })
    }

    /// The problems' examples of a verb, or else a plain one, and then those for any program.
    fn examples(&self, verb: &str) -> Vec<String> {
        if verb == "completions" {
            return vec![format!("source <({} completions bash)", self.name)];
        }
        let is_of_verb = |example: &&&str| example.split(' ').next() == Some(verb);
        let named = |example: &&str| format!("{} {example}", self.name);
        let own = self.problems.iter().flat_map(|problem| problem.examples);
        let mut examples: Vec<_> = own.filter(is_of_verb).map(named).collect();
        if examples.is_empty() {
            let has_verb = |problem: &&&Problem| problem.verbs.iter().any(|own| own.name() == verb);
            let first = self.problems.iter().find(has_verb);
            examples.extend(first.map(|first| format!("{} {verb} {} FILE", self.name, first.name)));
        }
        examples.extend(EXAMPLES.iter().filter(is_of_verb).map(named));
        examples
    }
}

fn help_on(examples: &[String]) -> String {
    let heading = if examples.len() == 1 { "Example" } else { "Examples" };
    format!("{heading}:\n  {}", examples.join("\n  "))
}

/// The name and the value of each of the problems' own options that is given.
pub(super) struct OwnOptions(pub(super) Vec<(String, u32)>);

impl OwnOptions {
    pub(super) fn value_for(&self, problem: &Problem) -> Option<u32> {
        let (wanted, _) = problem.option?;
        self.0.iter().find(|(name, _)| name == wanted).map(|&(_, value)| value)
    }
}

impl FromArgMatches for OwnOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |id: &clap::Id| {
            Some((id.as_str().strip_prefix(OWN)?.into(), *matches.get_one(id.as_str())?))
        };
        Ok(Self(matches.ids().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// [`Program::command`] adds the options, since only it knows the problems.
impl Args for OwnOptions {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
