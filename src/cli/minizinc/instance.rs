//! A user's model once it is read: its origin, its answers and its printing.

use std::any::Any;
use std::cell::RefCell;

use serde_json::{Value, json};

use super::names::{Names, output_form};
use crate::cli::progress::Soundness;
use crate::count::stored::{Origin, Subject};
use crate::flatzinc::{self, Program, SOLUTION_END};
use crate::minizinc::Driver;
use crate::problems::kit::answer::{Filled, Form};
use crate::problems::kit::input::InputError;
use crate::problems::kit::problem::{End, Format, Instance, Refusal, Verb, write_line};
use crate::{IntVar, Model, Solution};

pub(super) struct UserModel {
    pub(super) program: Program,
    /// Empty unless they are needed.
    names: Names,
    /// `None` unless its count is to be stored.
    origin: Option<Origin>,
    /// `None` for FlatZinc, whose assignments are printed as they are.
    driver: Option<RefCell<Driver>>,
    /// Whether there is an objective, and the verb heeds it.
    optimises: bool,
}

impl UserModel {
    pub(super) fn new(
        program: Program,
        names: Names,
        origin: Option<Origin>,
        driver: Option<Driver>,
        verb: Verb,
    ) -> Self {
        let optimises = verb == Verb::Solve && program.objective().is_some();
        Self { program, names, origin, driver: driver.map(RefCell::new), optimises }
    }

    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Result<(), Refusal> {
        let Some(driver) = &self.driver else {
            self.program.write_solution(solution, out);
            return Ok(());
        };
        let mut assignments = Vec::new();
        self.program.write_solution(solution, &mut assignments);
        write_line(&mut assignments, SOLUTION_END);
        Ok(driver.borrow_mut().format(&assignments, out)?)
    }

    fn to_json(&self, solution: &Solution) -> Result<Value, Refusal> {
        if self.driver.is_none() {
            return Ok(json!(self.program.values(solution)));
        }
        let mut text = Vec::new();
        self.write_text(solution, &mut text)?;
        serde_json::from_slice(&text)
            .map_err(|error| format!("MiniZinc's JSON for a solution is malformed: {error}").into())
    }
}

impl Instance for UserModel {
    fn model(&self) -> &Model {
        self.program.model()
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

    fn start(&self, answer: &Value) -> Result<Filled, InputError> {
        match (&self.driver, self.names.is_labelled()) {
            (Some(_), _) => self.names.form().fill(answer),
            (None, false) => output_form(&self.program).fill(answer),
            // MiniZinc has refuted the model, and left nothing of it.
            (None, true) => Ok(Filled::default()),
        }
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

/// What the verbs ask of any instance, though only a user's model has something to say.
impl dyn Instance {
    fn user_model(&self) -> Option<&UserModel> {
        (self as &dyn Any).downcast_ref()
    }

    /// The variables that an answer may name.
    pub(in crate::cli) fn form(&self) -> Form {
        let Some(UserModel { names, program, .. }) = self.user_model() else {
            return Form::default();
        };
        if names.is_labelled() { names.form() } else { output_form(program) }
    }

    /// Checks that a search that ran to its end, with this last solution, proves what it seems to.
    pub(in crate::cli) fn confirm_exhausted(
        &self,
        last: Option<&Solution>,
        count: u128,
    ) -> Result<(), Refusal> {
        let Some(model) = self.user_model() else { return Ok(()) };
        let confirmed = model.program.confirm_exhausted(last, count);
        confirmed.map_err(|error| {
            format!("line {} of the FlatZinc: {}", error.line, error.message).into()
        })
    }

    /// What a stored count of a user's model is of.
    pub(in crate::cli) fn stored_subject(&self) -> Option<Subject<'_>> {
        let model = self.user_model()?;
        Some(Subject::program(model.origin.as_ref()?, &model.program))
    }

    pub(in crate::cli) fn soundness(&self) -> Soundness {
        self.user_model()?.program.soundness()
    }
}
