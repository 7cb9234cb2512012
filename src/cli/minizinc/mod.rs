//! `.fzn` and `.mzn` models as instances of the verbs.
//!
//! A `.mzn` model is flattened by the `minizinc` program and solved in this process. Each solution
//! then passes through the same [`driver`], for the model's output item.

mod data;
mod definitions;
#[cfg_attr(not(unix), path = "no_driver.rs")]
pub(super) mod driver;
pub(super) mod install;
mod instance;
mod invocation;
mod labels;
mod names;
mod rules;
mod shown;
mod tokens;

use std::fs::File;
use std::iter;
use std::path::Path;

use serde_json::Value;

pub(super) use self::data::{Data, Parameter, has_extension};
use self::driver::Driver;
use self::instance::UserModel;
use self::invocation::Invocation;
use self::names::{Labels, Names};
pub(super) use self::rules::Scope;
use super::ending::{Ending, tell};
use super::input::{Source, whole_text};
use super::stored::Saved;
use super::watch::Watch;
use crate::flatzinc;
use crate::problems::input::InputError;
use crate::problems::problem::{Format, Question, Verb};

const EARLIER: &str = "an earlier ferz began this checkpoint, so the model is flattened as it was \
    then; MiniZinc before 2.8.4 has a fault in half reification that can make such a count too \
    high, as when an array's index holds a condition; a new checkpoint avoids it";

/// Whether `path` is named as a model is.
pub(super) fn is_model(path: &Path) -> bool {
    has_extension(path, "fzn") || has_extension(path, "mzn")
}

/// What is wanted of a model besides its solutions.
#[derive(Default)]
pub(super) struct Extras<'a> {
    /// Whether to name all its variables, which takes time.
    pub(super) with_names: bool,
    /// The answer that it is to take, whose variables are named in any case.
    pub(super) answer: Option<&'a Value>,
    /// A saved count, which decides how it is flattened.
    pub(super) saved: Option<Saved>,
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
    extras: Extras<'_>,
    watch: &Watch,
) -> Result<Source, Ending> {
    // With a scope, the warnings would be those of the plain flattening again.
    let (name, warns) = (model.display().to_string(), extras.scope.is_none());
    let read = match has_extension(model, "fzn") {
        true => open_flatzinc(model, data, question.verb, extras)?,
        false => open_minizinc(model, data, question, extras, watch)?,
    };
    Ok(Box::new(move || {
        Box::new(iter::once(read().map(|instance| {
            for warning in instance.program.warnings().iter().filter(|_| warns) {
                tell(format_args!("warning: {name}: {warning}"));
            }
            (None, Box::new(instance) as _)
        })))
    }))
}

fn open_flatzinc(
    model: &Path,
    data: &Data,
    verb: Verb,
    Extras { with_names, scope, .. }: Extras<'_>,
) -> Result<Reader, Ending> {
    if let Some(extra) = data.files.first() {
        return Err(Ending::Failed(format!(
            "{}: a FlatZinc model takes no data; that goes with the .mzn model",
            extra.display()
        )));
    }
    let path = model.to_owned();
    Ok(Box::new(move || {
        let unread = |error| InputError::new(format!("cannot read it: {error}"));
        let mut text = File::open(&path).and_then(whole_text).map_err(unread)?;
        if let Some(scope) = scope {
            text = rules::mark_names(text, &path.to_string_lossy(), scope);
        }
        let program = flatzinc::read(&text);
        let program = program.map_err(|error| InputError::at(error.line, error.message))?;
        let names = if with_names { Names::plain(&program) } else { Names::default() };
        Ok(UserModel::new(program, names, text, None, verb))
    }))
}

fn open_minizinc(
    model: &Path,
    data: &Data,
    question: Question,
    Extras { with_names, answer, saved, scope, is_benched }: Extras<'_>,
    watch: &Watch,
) -> Result<Reader, Ending> {
    let as_json = question.verb != Verb::Count && question.format != Format::Text;
    let mut invocation = Invocation::new(model, data, watch)?;
    // For JSON, MiniZinc makes every variable an output, whatever the output item shows.
    let shown = (as_json && question.is_listing).then(|| shown::ask(&invocation)).transpose()?;
    let needs_names = shown.is_some() || with_names || scope.is_some();
    let is_inquiry = !matches!(question.verb, Verb::Solve | Verb::Count);
    let labels = (needs_names || is_inquiry || answer.is_some())
        .then(|| Labels::ask(&mut invocation, is_inquiry, needs_names, answer))
        .transpose()?;
    invocation.is_quiet = is_inquiry || is_benched;
    let started = match scope {
        Some(scope) => rules::flatten(&mut invocation, scope, as_json),
        None => Driver::start(&invocation, as_json),
    };
    if is_benched || is_inquiry && (scope.is_none() || matches!(started, Err(Ending::Failed(_)))) {
        invocation.pass_on_messages();
    }
    let (mut text, mut driver) = started.map_err(|ending| match ending {
        Ending::Failed(why) if is_benched => Ending::Failed(invocation.with_error(why)),
        ending => ending,
    })?;
    driver.take_if(|_| is_benched);
    if let Some(saved) = saved
        && let Some(earlier) = flatten_as_saved(&mut invocation, &text, &saved)?
    {
        tell(format_args!("warning: {}: {EARLIER}", model.display()));
        (text, driver) = (earlier, None);
    }
    Ok(Box::new(move || {
        let read = match labels {
            Some(labels) => labels.read(&text),
            None => flatzinc::read(&text).map(|program| (program, Names::default())),
        };
        let (mut program, names) = read.map_err(|error| {
            let (line, message) = (error.line, error.message);
            InputError::new(format!("{message} (line {line} of the flattened model)"))
        })?;
        if let Some(shown) = shown {
            program.project(names.declared_as(&shown));
        }
        Ok(UserModel::new(program, names, text, driver, question.verb))
    }))
}

/// The first release's FlatZinc, if the saved count is of that rather than of `current`.
fn flatten_as_saved(
    invocation: &mut Invocation<'_>,
    current: &str,
    saved: &Saved,
) -> Result<Option<String>, Ending> {
    let watch = invocation.watch;
    let is_saved = |text: &str| {
        let (text, saved) = (text.to_owned(), saved.clone());
        watch.wait_for(move || {
            flatzinc::read(&text).is_ok_and(|program| {
                saved.is_of(&UserModel::new(program, Names::default(), text, None, Verb::Count))
            })
        })
    };
    if is_saved(current)? {
        return Ok(None);
    }
    invocation.use_format_1()?;
    match Driver::start(invocation, false) {
        Ok((text, _)) => Ok(is_saved(&text)?.then_some(text)),
        // That release could not flatten this model, so it saved another.
        Err(Ending::Failed(_)) => Ok(None),
        Err(ending) => Err(ending),
    }
}
