//! `.fzn` and `.mzn` models as instances of the verbs.
//!
//! A `.mzn` model is flattened by the `minizinc` program and solved in this process. Each solution
//! then passes through the same [`driver`], for the model's output item.

mod data;
#[cfg_attr(not(unix), path = "no_driver.rs")]
pub(super) mod driver;
pub(super) mod install;
mod invocation;
mod labels;
mod names;
mod rules;
mod shown;

use std::cell::RefCell;
use std::fs::File;
use std::iter;
use std::path::Path;

use serde_json::{Value, json};

pub(super) use self::data::{Data, Parameter};
use self::driver::Driver;
use self::invocation::Invocation;
use self::names::{Labels, Names, output_form};
use self::rules::Guards;
pub(super) use self::rules::Scope;
use super::count::Saved;
use super::ending::{Ending, tell};
use super::input::{Source, whole_text};
use super::watch::Watch;
use crate::flatzinc::{self, Program, SOLUTION_END};
use crate::problems::answer::{Filled, Form};
use crate::problems::input::InputError;
use crate::problems::problem::{
    End, Format, Instance, Question, Refusal, Soundness, Verb, write_line,
};
use crate::{IntVar, Model, Solution};

const EARLIER: &str = "an earlier ferz began this checkpoint, so the model is flattened as it was \
    then; MiniZinc before 2.8.4 has a fault in half reification that can make such a count too \
    high, as when an array's index holds a condition; a new checkpoint avoids it";

/// Whether `path` is named as a model is.
pub(super) fn is_model(path: &Path) -> bool {
    has_extension(path, "fzn") || has_extension(path, "mzn")
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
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

/// Runs MiniZinc if the model needs it, and leaves the FlatZinc to be read.
pub(super) fn open(
    model: &Path,
    data: &Data,
    question: Question,
    Extras { with_names, answer, saved, scope, is_benched }: Extras<'_>,
    watch: &Watch,
) -> Result<Source, Ending> {
    let name = model.display().to_string();
    let counts = question.verb == Verb::Count;
    let owner = name.clone();
    let pose = move |program: Program, names, text, driver: Option<Driver>| {
        // With a scope, the warnings would be those of the plain flattening again.
        for warning in program.warnings().iter().filter(|_| scope.is_none()) {
            tell(format_args!("warning: {owner}: {warning}"));
        }
        let optimises = question.verb == Verb::Solve && program.objective().is_some();
        let (text, driver) = (counts.then_some(text), driver.map(RefCell::new));
        Posed { program, names, text, driver, optimises }
    };
    if has_extension(model, "fzn") {
        if let Some(extra) = data.files.first() {
            return Err(Ending::Failed(format!(
                "{}: a FlatZinc model takes no data; that goes with the .mzn model",
                extra.display()
            )));
        }
        let path = model.to_owned();
        return Ok(source(move || {
            let unread = |error| InputError::new(format!("cannot read it: {error}"));
            let text = File::open(path).and_then(whole_text).map_err(unread)?;
            let text = match scope {
                Some(scope) => rules::mark_names(text, &name, scope),
                None => text,
            };
            let program = flatzinc::read(&text);
            let program = program.map_err(|error| InputError::at(error.line, error.message))?;
            let names = if with_names { Names::plain(&program) } else { Names::default() };
            Ok(pose(program, names, text, None))
        }));
    }
    let as_json = !counts && question.format != Format::Text;
    let mut invocation = Invocation::new(model, data, watch)?;
    // For JSON, MiniZinc makes every variable an output, whatever the output item shows.
    let shown = (as_json && question.is_listing).then(|| shown::ask(&invocation)).transpose()?;
    let needs_names = shown.is_some() || with_names || scope.is_some();
    let is_inquiry = !matches!(question.verb, Verb::Solve | Verb::Count);
    let wanted = |name: &str| needs_names || answer.is_some_and(|it| it.get(name).is_some());
    let labels = (needs_names || is_inquiry || answer.is_some())
        .then(|| Labels::ask(&mut invocation, is_inquiry, wanted))
        .transpose()?;
    invocation.is_quiet = is_inquiry || is_benched;
    let started = match scope {
        Some(scope) => {
            Guards::flatten(&mut invocation, scope, as_json).map(|it| (it.0, Some(it.1)))
        }
        None => Driver::start(&invocation, as_json).map(|started| (started, None)),
    };
    if is_benched || is_inquiry && (scope.is_none() || matches!(started, Err(Ending::Failed(_)))) {
        invocation.pass_on_messages();
    }
    let ((mut text, mut driver), guards) = started.map_err(|ending| match ending {
        Ending::Failed(why) if is_benched => Ending::Failed(invocation.with_error(why)),
        ending => ending,
    })?;
    driver.take_if(|_| is_benched);
    if let Some(saved) = saved
        && let Some(earlier) = flatten_as_saved(&mut invocation, &text, &saved)?
    {
        tell(format_args!("warning: {name}: {EARLIER}"));
        (text, driver) = (earlier, None);
    }
    Ok(source(move || {
        let text = guards.map(|guards| guards.mark(&text)).unwrap_or(text);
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
        Ok(pose(program, names, text, driver))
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
        let (text, saved) = (Some(text.to_owned()), saved.clone());
        watch.wait_for(move || {
            let program = text.as_deref().and_then(|text| flatzinc::read(text).ok());
            program.is_some_and(|program| {
                saved.is_of(&Posed {
                    program,
                    names: Names::default(),
                    text,
                    driver: None,
                    optimises: false,
                })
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

fn source(read: impl FnOnce() -> Result<Posed, InputError> + Send + 'static) -> Source {
    Box::new(move || Box::new(iter::once(read().map(|posed| (None, Box::new(posed) as _)))))
}

struct Posed {
    program: Program,
    /// Empty unless they are needed.
    names: Names,
    /// The FlatZinc, kept to identify a count.
    text: Option<String>,
    /// `None` for FlatZinc, whose assignments are printed as they are.
    driver: Option<RefCell<Driver>>,
    /// Whether there is an objective, and the verb heeds it.
    optimises: bool,
}

impl Posed {
    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Result<(), Refusal> {
        let Some(driver) = &self.driver else {
            self.program.write_solution(solution, out);
            return Ok(());
        };
        let mut assignments = Vec::new();
        self.program.write_solution(solution, &mut assignments);
        write_line(&mut assignments, SOLUTION_END);
        driver.borrow_mut().format(&assignments, out)
    }

    fn to_json(&self, solution: &Solution) -> Result<Value, Refusal> {
        if self.driver.is_none() {
            return Ok(self.program.to_json(solution));
        }
        let mut text = Vec::new();
        self.write_text(solution, &mut text)?;
        serde_json::from_slice(&text)
            .map_err(|error| format!("MiniZinc's JSON for a solution is malformed: {error}").into())
    }
}

impl Instance for Posed {
    fn model(&self) -> &Model {
        self.program.model()
    }

    fn identity(&self) -> String {
        flatzinc::tokens(self.text.as_deref().unwrap_or_default())
    }

    fn objective(&self) -> Option<IntVar> {
        self.program.objective()
    }

    fn variables(&self) -> Vec<(String, IntVar)> {
        self.names.variables().collect()
    }

    fn value_text(&self, variable: usize, value: i64) -> String {
        self.names.value_text(variable, value)
    }

    fn confirm_exhausted(&self, last: Option<&Solution>, count: u128) -> Result<(), Refusal> {
        let confirmed = self.program.confirm_exhausted(last, count);
        confirmed.map_err(|error| {
            format!("line {} of the FlatZinc: {}", error.line, error.message).into()
        })
    }

    fn start(&self, answer: &Value) -> Result<Filled, InputError> {
        match (&self.driver, self.names.is_labelled()) {
            (Some(_), _) => self.names.form().fill(answer),
            (None, false) => output_form(&self.program).fill(answer),
            // MiniZinc has refuted the model, and left nothing of it.
            (None, true) => Ok(Filled::default()),
        }
    }

    fn form(&self) -> Form {
        if self.names.is_labelled() { self.names.form() } else { output_form(&self.program) }
    }

    fn soundness(&self) -> Soundness {
        self.program.soundness()
    }

    /// There is no second instance to read ahead.
    fn footprint(&self) -> usize {
        0
    }

    fn separator(&self, _format: Format) -> &'static str {
        ""
    }

    fn write_solution(
        &self,
        solution: &Solution,
        format: Format,
        out: &mut Vec<u8>,
    ) -> Result<(), Refusal> {
        if format == Format::Text {
            self.write_text(solution, out)?;
            write_line(out, SOLUTION_END);
            return Ok(());
        }
        let mut value = self.to_json(solution)?;
        // The variables get a field of their own, since one may be named `objective`.
        if self.optimises {
            value = json!({ "solution": value });
        }
        Ok(serde_json::to_writer(out, &value)?)
    }

    fn write_end(&self, end: End, _format: Format, out: &mut Vec<u8>) {
        if let Some(line) = flatzinc::closing(end.is_exhausted, end.count) {
            write_line(out, line);
        }
    }
}
