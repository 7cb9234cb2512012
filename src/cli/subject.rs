//! What a verb is applied to: one of the program's problems, or a model of the user's own.

use std::ffi::OsStr;
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use clap::{Arg, Command};

use super::choices::one_of;
use super::minizinc;
use super::program::OwnOptions;
use crate::Model;
use crate::minizinc::has_extension;
use crate::puzzle::{Format, Problem, Verb};

pub(super) const NOT_COUNTED: &str = "an optimisation asks for the best solution, not how many \
    there are; `solve` finds it, and `count --all-optimal` counts those that are as good";
const NOT_CHECKED: &str = "there is no answer or puzzle to check; `solve` answers an instance";
const NOT_REPAIRED: &str = "there are no moves to repair with; `solve` answers an instance";
const NO_BLANKS: &str = "there are no blanks to fill in; `solve` answers an instance";

/// Describes the user's own models, which [`minizinc::open`] reads.
pub(super) const MODELS: Problem =
    Problem::new("FILE.mzn, FILE.fzn", "a MiniZinc or FlatZinc model of your own", |_, _| {
        Box::new(iter::empty())
    })
    .expects(|_| "any data files of a .mzn model");

#[derive(Clone)]
pub(super) enum Subject {
    Problem(&'static Problem),
    /// A `.mzn` or `.fzn` file.
    Model(PathBuf),
    /// A model that the calling program has built.
    #[cfg_attr(not(feature = "python"), expect(dead_code, reason = "only Python builds them"))]
    Built(Arc<Model>),
}

impl Subject {
    pub(super) fn about(&self) -> &'static Problem {
        match self {
            Self::Problem(problem) => problem,
            Self::Model(_) | Self::Built(_) => &MODELS,
        }
    }

    /// Whether it is a user's model, and not one of the program's problems.
    pub(super) fn is_model(&self) -> bool {
        !matches!(self, Self::Problem(_))
    }

    /// The model's file, if it has one.
    pub(super) fn file(&self) -> Option<&Path> {
        match self {
            Self::Problem(_) | Self::Built(_) => None,
            Self::Model(path) => Some(path),
        }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Problem(problem) => problem.name.into(),
            Self::Model(path) => path.display().to_string(),
            Self::Built(_) => "the model".into(),
        }
    }

    /// Whether it has parameters for `-D` to set.
    pub(super) fn takes_parameters(&self) -> bool {
        matches!(self, Self::Model(path) if has_extension(path, "mzn"))
    }

    /// Why `verb` makes no sense here with these options, if it does not.
    pub(super) fn objection(&self, verb: Verb, options: &OwnOptions) -> Option<String> {
        let about = self.about();
        let own = about.option.map(|(name, _)| name);
        if let Some((name, _)) = options.0.iter().find(|(name, _)| own != Some(name)) {
            return Some(format!("it has no use for --{name}"));
        }
        let why = (about.why_not)(verb, options.value_for(about));
        why.or_else(|| (!about.verbs.contains(&verb)).then(|| lacking(verb))).map(String::from)
    }
}

/// The usual reason why a problem lacks a verb.
pub(super) fn lacking(verb: Verb) -> &'static str {
    match verb {
        Verb::Solve => "it is not among the problem's verbs",
        Verb::Count => NOT_COUNTED,
        Verb::Check => NOT_CHECKED,
        Verb::Repair => NOT_REPAIRED,
        Verb::Hint | Verb::Generate => NO_BLANKS,
    }
}

pub(super) fn formats(problem: &Problem, verb: Verb) -> impl Iterator<Item = Format> {
    let own = (problem.own_formats)(verb).iter().copied();
    let svg = (verb != Verb::Count).then_some(Format::Svg);
    [Format::Text, Format::Json, Format::Jsonl].into_iter().chain(own).chain(svg)
}

pub(super) fn format_names(problem: &Problem, verb: Verb) -> String {
    formats(problem, verb).map(Format::name).collect::<Vec<_>>().join(", ")
}

pub(super) const NO_PARAMETERS: &str = "-D sets a parameter of a .mzn model";

/// Takes a model's path or a problem's name, and offers the names to help and to completions.
#[derive(Clone)]
pub(super) struct SubjectParser(pub(super) Vec<&'static Problem>);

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
        let named = one_of(&self.0, |problem| problem.name).parse_ref(command, arg, value);
        named.map(Subject::Problem).map_err(|mut error| {
            let tip = "a model of your own is a .mzn or .fzn file";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(|problem| problem.name.into())))
    }
}
