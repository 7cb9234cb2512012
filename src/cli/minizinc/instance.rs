//! A user's model once it is read: its origin, its answers and its printing.

use std::any::Any;
use std::cell::RefCell;
use std::sync::LazyLock;

use crate::cli::answer::read::word;
use crate::cli::progress::Soundness;
use crate::count::stored::{Origin, Subject};
use crate::flatzinc::{Program, SOLUTION_END};
use crate::minizinc::{Driver, Interface, extras};
use crate::puzzle::{Format, Instance, Printed, Refusal, Verb, write_line};
use crate::{Model, Solution};

pub(super) struct UserModel {
    pub(super) program: Program,
    interface: Interface,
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
        interface: Interface,
        origin: Option<Origin>,
        driver: Option<Driver>,
        verb: Verb,
    ) -> Self {
        let optimises = verb == Verb::Solve && program.model().optimizes();
        Self { program, interface, origin, driver: driver.map(RefCell::new), optimises }
    }
}

impl Instance for UserModel {
    fn model(&self) -> &Model {
        self.program.model()
    }

    /// There is no second instance to read ahead.
    fn footprint(&self) -> usize {
        0
    }

    fn separator(&self, _format: Format) -> &'static str {
        ""
    }

    fn write_text(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        let Some(driver) = &self.driver else {
            self.program.write_solution(solution, out);
            return Ok(());
        };
        let mut assignments = Vec::new();
        self.program.write_solution(solution, &mut assignments);
        write_line(&mut assignments, SOLUTION_END);
        Ok(driver.borrow_mut().format(&assignments, out)?)
    }

    fn write_json(&self, solution: &Solution, out: &mut Vec<u8>) -> Printed {
        // The variables get a field of their own, since one may be named `objective`.
        let (opening, closing) = if self.optimises { (r#"{"solution":"#, "}") } else { ("", "") };
        out.extend(opening.bytes());
        if self.driver.is_some() {
            // For the JSON formats, MiniZinc has been told to print JSON in place of the output item.
            let mut text = Vec::new();
            self.write_text(solution, &mut text)?;
            let values = serde_json::from_slice(&text)
                .map_err(|error| format!("MiniZinc's JSON for a solution is malformed: {error}"))?;
            serde_json::to_writer(&mut *out, &extras::arrange(values, word))?;
        } else {
            serde_json::to_writer(&mut *out, &self.program.values(solution))?;
        }
        out.extend(closing.bytes());
        Ok(())
    }
}

/// What the verbs ask of any instance, though only a user's model has something to say.
impl dyn Instance {
    fn user_model(&self) -> Option<&UserModel> {
        (self as &dyn Any).downcast_ref()
    }

    pub(in crate::cli) fn interface(&self) -> &Interface {
        static PLAIN: LazyLock<Interface> = LazyLock::new(Interface::default);
        self.user_model().map_or(&PLAIN, |model| &model.interface)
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
        self.user_model()?.program.unbounded()
    }
}
