//! What a verb is applied to: a built-in problem, or a model of the user's own.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, TypedValueParser, ValueParserFactory};
use clap::error::{ContextKind, ContextValue};
use clap::{Arg, Command};

use super::choices::one_of;
use super::minizinc;
use crate::minizinc::has_extension;
use crate::problems::ALL;
use crate::problems::kit::problem::{Format, Problem, Verb};

pub(super) const NOT_COUNTED: &str = "an optimisation asks for the best solution, not how many \
    there are; `solve` finds it, and `count --all-optimal` counts those that are as good";
const NOT_CHECKED: &str = "there is no answer or puzzle to check; `solve` answers an instance";
const NOT_REPAIRED: &str = "there are no moves to repair with; `solve` answers an instance";
const NO_BLANKS: &str = "there are no blanks to fill in; `solve` answers an instance";

/// Describes the user's own models, which [`minizinc::open`] reads.
pub(super) const MODELS: Problem = Problem {
    name: "FILE.mzn, FILE.fzn",
    summary: "a MiniZinc or FlatZinc model of your own",
    expects: |_| "any data files of a .mzn model",
    verbs: &Verb::ALL,
    ..Problem::DEFAULT
};

#[derive(Clone)]
pub(super) enum Subject {
    Builtin(&'static Problem),
    /// A `.mzn` or `.fzn` file.
    Model(PathBuf),
}

impl Subject {
    pub(super) fn about(&self) -> &'static Problem {
        match self {
            Self::Builtin(problem) => problem,
            Self::Model(_) => &MODELS,
        }
    }

    /// The model's file, unless the problem is built in.
    pub(super) fn file(&self) -> Option<&Path> {
        match self {
            Self::Builtin(_) => None,
            Self::Model(path) => Some(path),
        }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Builtin(problem) => problem.name.into(),
            Self::Model(path) => path.display().to_string(),
        }
    }

    /// Whether it has parameters for `-D` to set.
    pub(super) fn takes_parameters(&self) -> bool {
        matches!(self, Self::Model(path) if has_extension(path, "mzn"))
    }

    /// Why `verb` makes no sense here with this `--colors`, if it does not.
    pub(super) fn objection(&self, verb: Verb, colors: Option<u32>) -> Option<&'static str> {
        let about = self.about();
        match (colors, about.takes_colors) {
            (Some(_), false) => Some("it has no use for --colors"),
            (None, true) if verb == Verb::Count => {
                Some("say how many colours there are, with --colors K")
            }
            _ => why_not(about, verb),
        }
    }
}

/// Why the problem lacks this verb, if it does.
fn why_not(problem: &Problem, verb: Verb) -> Option<&'static str> {
    (!problem.verbs.contains(&verb)).then_some(match (verb, problem.why_not) {
        (_, Some((lacking, why))) if lacking == verb => why,
        (Verb::Count, _) => NOT_COUNTED,
        (Verb::Check, _) => NOT_CHECKED,
        (Verb::Repair, _) => NOT_REPAIRED,
        _ => NO_BLANKS,
    })
}

pub(super) fn formats(problem: &Problem, verb: Verb) -> impl Iterator<Item = Format> {
    let own = (problem.own_formats)(verb).iter().copied();
    [Format::Text, Format::Json, Format::Jsonl].into_iter().chain(own)
}

pub(super) fn format_names(problem: &Problem, verb: Verb) -> String {
    formats(problem, verb).map(Format::name).collect::<Vec<_>>().join(", ")
}

pub(super) const NO_PARAMETERS: &str = "-D sets a parameter of a .mzn model";

/// Takes a model's path or a problem's name, and offers the names to help and to completions.
#[derive(Clone)]
pub(super) struct SubjectParser;

impl ValueParserFactory for Subject {
    type Parser = SubjectParser;

    fn value_parser() -> SubjectParser {
        SubjectParser
    }
}

impl TypedValueParser for SubjectParser {
    type Value = Subject;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Subject, clap::Error> {
        if minizinc::is_model(value.as_ref()) {
            return Ok(Subject::Model(value.into()));
        }
        let named = one_of(ALL, |problem| problem.name).parse_ref(command, arg, value);
        named.map(Subject::Builtin).map_err(|mut error| {
            let tip = "a model of your own is a .mzn or .fzn file";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(ALL.iter().map(|problem| problem.name.into())))
    }
}
