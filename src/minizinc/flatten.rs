//! Flattening a model for some purpose, and reading the result.

use std::collections::{HashMap, HashSet};

use super::driver::Driver;
use super::error::Error;
use super::graphs::find_missing_node;
use super::invocation::Invocation;
use super::labels::{Interface, Labels};
use super::library::Library;
use super::rules::{self, Scope};
use super::shown::{self, Shown};
use super::{definitions, extras, versions};
use crate::Entry;
use crate::flatzinc::{self, Program, ReadError};

/// What the model is flattened for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose {
    /// One solution, or the best.
    #[default]
    Solve,
    /// Solutions that differ in what the output item shows.
    List,
    /// The number of those. The FlatZinc alone then says what tells solutions apart.
    Count,
    /// A question about the model's rules or about an answer.
    Inquire,
}

/// How a model is to be flattened.
#[derive(Default)]
pub(crate) struct Wishes<'a> {
    pub purpose: Purpose,
    /// Whether solutions are formatted as JSON, and not by the output item.
    pub as_json: bool,
    /// Whether to name all variables, which takes time.
    pub with_names: bool,
    /// The names in an answer, if the model is to take one. Those variables are named in any case.
    pub mentioned: Option<HashSet<&'a str>>,
    /// Which constraints are rules, if any.
    pub scope: Option<Scope>,
    /// Whether the model is one of many, and prints no solution. MiniZinc is then not kept running,
    /// and a refusal quotes its error.
    pub is_benched: bool,
}

/// A model's FlatZinc, with what it takes to name and to print its solutions.
pub(crate) struct Flattened {
    pub text: String,
    labels: Option<Labels>,
    /// Whether the outputs that [`shown::with_outputs`] has added tell solutions apart. They are not printed.
    lists_shown: bool,
    driver: Option<Driver>,
    /// Where each of the user's variables is declared.
    places: HashMap<String, String>,
}

/// Runs MiniZinc with ferz's library, as often as the wishes need. The invocation is left as it was last run.
pub(crate) fn flatten(
    invocation: &mut Invocation<'_>,
    wishes: &Wishes<'_>,
) -> Result<Flattened, Error> {
    let &Wishes { purpose, as_json, with_names, scope, is_benched, .. } = wishes;
    let is_inquiry = purpose == Purpose::Inquire;
    let library = Library { ignores_search_aids: is_inquiry, ..Library::current() };
    library.apply(invocation)?;
    versions::refuse_faulty(invocation)?;

    let names_all = with_names || scope.is_some();
    let mentioned = wishes.mentioned.clone().unwrap_or_default();
    let mut labels = None;
    if names_all || is_inquiry || wishes.mentioned.is_some() {
        labels = Some(Labels::ask(invocation, is_inquiry, names_all, &mentioned)?);
    }

    // The FlatZinc's outputs may not be just what the output item shows. For JSON, MiniZinc makes every variable an output.
    let tells_apart = matches!(purpose, Purpose::List | Purpose::Count);
    let asks_shown = tells_apart && (as_json || invocation.may_declare_optionals());
    if asks_shown {
        Shown::request(invocation);
    }
    let (text, driver) = start(invocation, wishes, as_json && !tells_apart)?;
    let mut flattened = Flattened::new(text, labels, driver);
    if asks_shown {
        let shown = Shown::read(invocation);
        if as_json || shown.has_loose_outputs() || invocation.frees_absent_values() {
            *invocation = invocation.again()?;
            library.apply(invocation)?;
            flattened = flatten_shown(invocation, wishes, &shown, &mentioned)?;
        }
    }
    if is_benched {
        flattened.driver = None;
    }
    Ok(Flattened { places: definitions::find(&invocation.own_files).places, ..flattened })
}

/// Starts the driver, and passes on those of MiniZinc's messages that are worth reading.
fn start(
    invocation: &mut Invocation<'_>,
    &Wishes { purpose, scope, is_benched, .. }: &Wishes<'_>,
    as_json: bool,
) -> Result<(String, Option<Driver>), Error> {
    invocation.is_quiet = purpose == Purpose::Inquire || is_benched || invocation.keeps_messages();
    if as_json {
        extras::request(invocation)?;
    }
    let started = match scope {
        Some(scope) => rules::flatten(invocation, scope, as_json),
        None => Driver::start(invocation, as_json),
    };
    // With a scope, the warnings would be those of the plain flattening again.
    let has_failed = matches!(started, Err(Error::Failed(_)));
    if is_benched || invocation.is_quiet && (scope.is_none() || has_failed) {
        invocation.pass_on_messages();
    }
    if has_failed && let Some(error) = find_missing_node(invocation) {
        return Err(error);
    }
    match started {
        Err(Error::Failed(why)) if is_benched => Err(Error::Failed(invocation.with_error(why))),
        started => started,
    }
}

/// Flattens the model with labels, which find the variables that the output item shows.
fn flatten_shown(
    invocation: &mut Invocation<'_>,
    wishes: &Wishes<'_>,
    shown: &Shown,
    mentioned: &HashSet<&str>,
) -> Result<Flattened, Error> {
    let labels = Labels::ask(invocation, false, true, mentioned)?;
    if wishes.as_json {
        extras::request(invocation)?;
    }
    let (labelled, driver) = Driver::start(invocation, wishes.as_json)?;
    let variables = labels.variables_of(&shown.declarations(), &labelled);
    Ok(if wishes.purpose == Purpose::Count {
        let text = shown::with_only_outputs(&labelled, &variables);
        Flattened::new(text, None, driver)
    } else {
        let text = shown::with_outputs(&labelled, &variables);
        Flattened { lists_shown: true, ..Flattened::new(text, Some(labels), driver) }
    })
}

impl Flattened {
    fn new(text: String, labels: Option<Labels>, driver: Option<Driver>) -> Self {
        Self { text, labels, lists_shown: false, driver, places: HashMap::new() }
    }

    /// The model, what it declares if it was labelled, and the driver unless there is nothing to print.
    pub fn read(self) -> Result<(Program, Interface, Option<Driver>), String> {
        let read = match self.labels {
            Some(labels) => labels.read(&self.text),
            None => flatzinc::read(&self.text).map(|program| (program, Interface::default())),
        };
        let (mut program, interface) = read.map_err(|error| {
            match error.name.as_ref().and_then(|name| self.places.get(name)) {
                Some(place) => format!("{} (it is declared at {place})", error.message),
                None => explain(error),
            }
        })?;
        if self.lists_shown {
            let shown = program.take_outputs(shown::OUTPUT);
            program.model_mut().project(shown.iter().flat_map(Entry::vars));
        }
        Ok((program, interface, self.driver))
    }
}

/// Reads FlatZinc without labels that MiniZinc wrote, and that the user has never seen.
pub(crate) fn read_flattened(text: &str) -> Result<Program, String> {
    flatzinc::read(text).map_err(explain)
}

fn explain(ReadError { line, message, .. }: ReadError) -> String {
    let mut explained = format!("{message} (line {line} of the flattened model)");
    if message.starts_with("unknown name") {
        explained +=
            "; that is a fault of this MiniZinc, as of 2.6 with a `forall` of optional Booleans";
    }
    explained
}
