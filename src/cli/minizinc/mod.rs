//! `.fzn` and `.mzn` models as instances of the verbs.
//!
//! A `.mzn` model is flattened by the `minizinc` program and solved in this process. Each solution
//! then passes through the same [driver](minizinc::Driver), for the model's output item.

mod data;
pub(super) mod install;
mod instance;

use std::fs::File;
use std::iter;
use std::path::Path;

use serde_json::Value;

pub(super) use self::data::Data;
use self::instance::UserModel;
use super::ending::Ending;
use super::input::{Source, whole_text};
use super::watch::Watch;
use crate::cli::answer::read::mentions;
use crate::count::stored::Storing;
use crate::flatzinc;
use crate::minizinc::rules::{self, Scope};
use crate::minizinc::{self, Error, Interface, Invocation, Purpose, Wishes, has_extension};
use crate::puzzle::{Format, InputError, Question, Verb};

/// Whether `path` is named as a model is.
pub(super) fn is_model(path: &Path) -> bool {
    has_extension(path, "fzn") || has_extension(path, "mzn")
}

/// What is wanted of a model besides its solutions.
#[derive(Default)]
pub(super) struct Extras<'a> {
    /// Whether to name all its variables, which takes time.
    pub(super) with_names: bool,
    /// Whether the command says what tells its solutions apart, so that its output item does not.
    pub(super) is_projected: bool,
    /// The answer that it is to take, whose variables are named in any case.
    pub(super) answer: Option<&'a Value>,
    /// What it needs if its count is to be stored.
    pub(super) storing: Option<Storing>,
    /// Which constraints are rules, if any.
    pub(super) scope: Option<Scope>,
    /// Whether it is one of many, and prints no solution. MiniZinc is then not kept running,
    /// and a refusal quotes its error.
    pub(super) is_benched: bool,
}

/// What is left to do once MiniZinc has run.
type Reader = Box<dyn FnOnce() -> Result<UserModel, InputError> + Send>;

/// Runs MiniZinc if the model needs it, and leaves the FlatZinc to be read.
pub(super) fn open(
    model: &Path,
    data: &Data,
    question: Question,
    mut extras: Extras<'_>,
    watch: &Watch,
) -> Result<Source, Ending> {
    // With a scope, the warnings would be those of the plain flattening again.
    let (name, warns) = (model.display().to_string(), extras.scope.is_none());
    let messages = data.messages.clone();
    extras.with_names |= question.format == Format::Svg && question.verb == Verb::Solve;
    let read = if has_extension(model, "fzn") {
        open_flatzinc(model, data, question.verb, extras)?
    } else {
        let opened = open_minizinc(&data.source(model, watch)?, question, extras, watch);
        opened.map_err(|error| match error {
            Error::Failed(why) => Ending::Failed(why),
            Error::Stopped => watch.stopped(),
        })?
    };
    Ok(Box::new(move || {
        Box::new(iter::once(read().map(|instance| {
            if warns {
                for warning in instance.program.warnings().iter() {
                    minizinc::tell(messages.as_deref(), &format!("warning: {name}: {warning}\n"));
                }
            }
            (None, Box::new(instance) as _)
        })))
    }))
}

fn open_flatzinc(
    model: &Path,
    data: &Data,
    verb: Verb,
    Extras { with_names, answer, scope, storing, .. }: Extras<'_>,
) -> Result<Reader, Ending> {
    if let Some(extra) = data.files.first() {
        return Err(Ending::Failed(format!(
            "{}: a FlatZinc model takes no data; that goes with the .mzn model",
            extra.display()
        )));
    }
    let path = model.to_owned();
    let needs_names = with_names || answer.is_some() || !matches!(verb, Verb::Solve | Verb::Count);
    Ok(Box::new(move || {
        let unread = |error| InputError::new(format!("cannot read it: {error}"));
        let mut text = File::open(&path).and_then(whole_text).map_err(unread)?;
        if let Some(scope) = scope {
            text = rules::mark_names(text, &path.to_string_lossy(), scope);
        }
        let program = flatzinc::read(&text);
        let mut program = program.map_err(|error| InputError::at(error.line, error.message))?;
        if needs_names {
            program.name_outputs();
        }
        let interface = Interface::new(program.model().optimizes());
        let origin = storing.map(|storing| storing.of_flatzinc(&text));
        Ok(UserModel::new(program, interface, origin, None, verb))
    }))
}

fn open_minizinc(
    source: &minizinc::Source,
    question: Question,
    Extras { with_names, is_projected, answer, storing, scope, is_benched }: Extras<'_>,
    watch: &Watch,
) -> Result<Reader, Error> {
    let (mut invocation, verb) = (Invocation::new(source, watch.interrupt())?, question.verb);
    if let Some(storing) = storing {
        let (origin, text) = storing.of_minizinc(&mut invocation)?;
        return Ok(Box::new(move || {
            let program = minizinc::read_flattened(&text).map_err(InputError::new)?;
            Ok(UserModel::new(program, Interface::default(), Some(origin), None, verb))
        }));
    }
    let purpose = match verb {
        Verb::Solve | Verb::Count if is_projected => Purpose::Solve,
        Verb::Solve if question.is_listing => Purpose::List,
        Verb::Solve => Purpose::Solve,
        Verb::Count => Purpose::Count,
        Verb::Check | Verb::Repair | Verb::Hint | Verb::Generate => Purpose::Inquire,
    };
    let as_json = verb != Verb::Count && matches!(question.format, Format::Json | Format::Jsonl);
    let mentioned = answer.map(mentions);
    let wishes = Wishes { purpose, as_json, with_names, mentioned, scope, is_benched };
    let flattened = minizinc::flatten(&mut invocation, &wishes)?;
    Ok(Box::new(move || {
        let (program, interface, driver) = flattened.read().map_err(InputError::new)?;
        Ok(UserModel::new(program, interface, None, driver, verb))
    }))
}
