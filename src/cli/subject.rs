//! What a verb is applied to: a built-in problem, or a model of the user's own.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{PossibleValue, TypedValueParser, ValueParserFactory};
use clap::error::{ContextKind, ContextValue};
use clap::{Arg, Command};

use super::minizinc;
use super::names::one_of;
use crate::problems::ALL;
use crate::problems::problem::{About, Problem, Verb};

#[derive(Clone)]
pub(super) enum Subject {
    Builtin(&'static dyn Problem),
    /// A `.mzn` or `.fzn` file.
    Model(PathBuf),
}

impl Subject {
    pub(super) fn about(&self) -> About {
        match self {
            Self::Builtin(problem) => problem.about(),
            Self::Model(_) => Self::about_models(),
        }
    }

    pub(super) fn about_models() -> About {
        About { declines: |_| None, ..About::default() }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Builtin(problem) => problem.about().name.into(),
            Self::Model(path) => path.display().to_string(),
        }
    }

    /// Whether it has parameters for `-D` to set.
    pub(super) fn takes_parameters(&self) -> bool {
        matches!(self, Self::Model(path) if minizinc::has_extension(path, "mzn"))
    }

    /// Why `verb` makes no sense here with this `--colors`, if it does not.
    pub(super) fn objection(&self, verb: Verb, colors: Option<u32>) -> Option<&'static str> {
        let about = self.about();
        match (colors, about.takes_colors) {
            (Some(_), false) => Some("it has no use for --colors"),
            (None, true) if verb == Verb::Count => {
                Some("say how many colours there are, with --colors K")
            }
            _ => (about.declines)(verb),
        }
    }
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
        let named = one_of(ALL, |problem| problem.about().name).parse_ref(command, arg, value);
        named.map(Subject::Builtin).map_err(|mut error| {
            let tip = "a model of your own is a .mzn or .fzn file";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(ALL.iter().map(|problem| problem.about().name.into())))
    }
}
