//! `.fzn` and `.mzn` models as instances of the verbs.
//!
//! A `.mzn` model is flattened by the `minizinc` program and solved in this process. Each solution
//! then passes through the same [`Driver`], for the model's output item.

mod data;
pub(super) mod install;
mod instance;

use std::fs::File;
use std::iter;
use std::path::Path;

use serde_json::Value;

pub(super) use self::data::Data;
use self::instance::UserModel;
use super::ending::{Ending, tell};
use super::input::{Source, whole_text};
use super::watch::Watch;
use crate::count::stored::{Origin, Storing};
use crate::flatzinc;
use crate::minizinc::rules::{self, Scope};
use crate::minizinc::shown::{self, Shown};
use crate::minizinc::{
    Driver, Error, Interface, Invocation, Labels, Library, has_extension, versions,
};
use crate::problems::kit::answer::mentions;
use crate::problems::kit::input::InputError;
use crate::problems::kit::problem::{Format, Question, Verb};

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
    extras: Extras<'_>,
    watch: &Watch,
) -> Result<Source, Ending> {
    // With a scope, the warnings would be those of the plain flattening again.
    let (name, warns) = (model.display().to_string(), extras.scope.is_none());
    let read = if has_extension(model, "fzn") {
        open_flatzinc(model, data, question.verb, extras)?
    } else {
        let source = data.source(model, watch)?;
        let invocation = Invocation::new(&source, watch.interrupt());
        let opened = invocation.and_then(|invocation| open_minizinc(invocation, question, extras));
        opened.map_err(|error| match error {
            Error::Failed(why) => Ending::Failed(why),
            Error::Stopped => watch.stopped(),
        })?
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
        let interface = Interface::new(program.objective().is_some());
        let origin = storing.map(|storing| storing.of_flatzinc(&text));
        Ok(UserModel::new(program, interface, origin, None, verb))
    }))
}

fn open_minizinc(
    invocation: Invocation<'_>,
    question: Question,
    mut extras: Extras<'_>,
) -> Result<Reader, Error> {
    let Some(storing) = extras.storing.take() else {
        let (_, text, reading) = flatten(invocation, question, extras)?;
        return Ok(Box::new(move || reading.read(&text, None, question.verb)));
    };
    // A count prints no solution, so it needs nothing but the text.
    let (origin, text) = storing.of_minizinc(invocation, |invocation| {
        flatten(invocation, question, extras).map(|(invocation, text, _)| (invocation, text))
    })?;
    Ok(Box::new(move || Reading::default().read(&text, Some(origin), question.verb)))
}

/// Gives the invocation that was used, the FlatZinc, and what goes with that.
fn flatten<'a>(
    invocation: Invocation<'a>,
    question: Question,
    Extras { with_names, answer, scope, is_benched, .. }: Extras<'_>,
) -> Result<(Invocation<'a>, String, Reading), Error> {
    let verb = question.verb;
    let as_json = verb != Verb::Count && question.format != Format::Text;
    let is_inquiry = !matches!(verb, Verb::Solve | Verb::Count);
    let library = Library { ignores_search_aids: is_inquiry, ..Library::current() };
    let mut invocation = library.apply(invocation)?;
    versions::refuse_faulty(&invocation)?;
    let needs_names = with_names || scope.is_some();
    let mentioned = answer.map(mentions).unwrap_or_default();
    let mut labels = None;
    if needs_names || is_inquiry || answer.is_some() {
        labels = Some(Labels::ask(&mut invocation, is_inquiry, needs_names, &mentioned)?);
    }

    let tells_apart = !is_inquiry && (verb == Verb::Count || question.is_listing);
    let asks_shown = tells_apart && (as_json || invocation.may_declare_optionals());
    if asks_shown {
        Shown::request(&mut invocation);
    }
    invocation.is_quiet = is_inquiry || is_benched;
    let started = match scope {
        Some(scope) => rules::flatten(&mut invocation, scope, as_json),
        None => Driver::start(&invocation, as_json && !tells_apart),
    };
    if is_benched || is_inquiry && (scope.is_none() || matches!(started, Err(Error::Failed(_)))) {
        invocation.pass_on_messages();
    }
    let (mut text, mut driver) = started.map_err(|error| match error {
        Error::Failed(why) if is_benched => Error::Failed(invocation.with_error(why)),
        error => error,
    })?;

    // Where the FlatZinc's outputs are not just what the output item shows, labels find that.
    // For JSON, MiniZinc makes every variable an output.
    let shown = asks_shown.then(|| Shown::read(&invocation));
    let shown = shown
        .filter(|shown| as_json || shown.has_loose_outputs() || invocation.frees_absent_values());
    let lists_shown = shown.is_some() && verb != Verb::Count;
    if let Some(shown) = shown {
        invocation = library.apply(invocation.again()?)?;
        let all_labels = Labels::ask(&mut invocation, false, true, &mentioned)?;
        let labelled;
        (labelled, driver) = Driver::start(&invocation, as_json)?;
        let variables = all_labels.variables_of(&shown.declarations(), &labelled);
        (text, labels) = match lists_shown {
            true => (shown::with_outputs(&labelled, &variables), Some(all_labels)),
            false => (shown::with_only_outputs(&labelled, &variables), None),
        };
    }
    driver.take_if(|_| is_benched);
    Ok((invocation, text, Reading { labels, lists_shown, driver }))
}

/// What goes with a `.mzn` model's FlatZinc, to name and to print its solutions.
#[derive(Default)]
struct Reading {
    labels: Option<Labels>,
    /// Whether the outputs that [`shown::with_outputs`] has added tell solutions apart. They are not printed.
    lists_shown: bool,
    driver: Option<Driver>,
}

impl Reading {
    fn read(self, text: &str, origin: Option<Origin>, verb: Verb) -> Result<UserModel, InputError> {
        let read = match self.labels {
            Some(labels) => labels.read(text),
            None => flatzinc::read(text).map(|program| (program, Interface::default())),
        };
        let (mut program, interface) = read.map_err(|error| {
        let (line, message) = (error.line, error.message);
        let cause = match message.starts_with("unknown name") {
            true => {
                "; that is a fault of this MiniZinc, as of 2.6 with a `forall` of optional Booleans"
            }
            false => "",
        };
        InputError::new(format!("{message} (line {line} of the flattened model){cause}"))
    })?;
        if self.lists_shown {
            let shown = program.take_outputs(shown::OUTPUT);
            program.model_mut().project(shown);
        }
        Ok(UserModel::new(program, interface, origin, self.driver, verb))
    }
}
