//! Reads FlatZinc, the language into which MiniZinc compiles models.
//!
//! The [`parser`] makes a variable for each of the file's, and [`post`]s each constraint as it comes.
//! Presolve then puts back the views and literals that flattening took apart.

pub(crate) mod annotation;
mod builtins;
mod call;
mod floats;
pub(crate) mod lexer;
mod library;
mod names;
mod output;
mod parser;
mod pool;
mod post;
mod search;
mod second_value;
#[cfg(test)]
mod tests;
mod unbounded;
mod value;

use std::sync::Arc;

pub(crate) use self::annotation::RULE;
pub(crate) use self::builtins::NO_NODE;
use self::floats::Scaler;
use self::lexer::Fault;
pub(crate) use self::library::{LIBRARY, STD_FLAGS};
use self::output::Output;
#[cfg(unix)]
pub(crate) use self::output::UNSATISFIABLE;
pub(crate) use self::output::{SOLUTION_END, closing};
use self::parser::{Items, SolveItem};
use self::post::Poster;
use self::search::Step;
pub(crate) use self::unbounded::Unbounded;
use crate::decimal::Unit;
use crate::model::Goal;
use crate::presolve::unflatten;
use crate::search::outwards_from_zero;
use crate::{Branching, Datum, Entry, Error, IntVar, Model, Solution};

/// Why a text is not a model that can be solved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ReadError {
    /// From 1.
    pub line: usize,
    pub message: String,
    /// The user's variable that it is about, if its declaration is the place to show.
    pub name: Option<String>,
}

fn line_at(source: &str, at: usize) -> usize {
    let before = &source[..at];
    let ends = before.matches(['\n', '\r']).count();
    1 + ends - before.matches("\r\n").count()
}

/// A model, with what its solutions show.
pub(crate) struct Program {
    model: Model,
    outputs: Vec<Entry>,
    warnings: Vec<String>,
    unbounded: Option<Arc<Unbounded>>,
}

pub(crate) fn read(source: &str) -> Result<Program, ReadError> {
    translate(source).map_err(|Fault { at, message, name }| ReadError {
        line: line_at(source, at),
        message,
        name,
    })
}

fn translate(source: &str) -> Result<Program, Fault> {
    if u32::try_from(source.len()).is_err() {
        return Err(Fault::new(0, "the file is larger than 4 GiB"));
    }
    let (items, solve) = parser::parse(source)?;
    let Items { mut poster, floats, outputs, unbounded, second_values } = items;
    let fault = |at: usize| move |error: Error| Fault::new(at, error.to_string());
    let mut scaler = Scaler::new(&floats, &mut poster)?;
    drop(floats);
    for output in &outputs {
        let wholes = output.items.iter().filter(|item| !item.is_float());
        wholes.for_each(|&item| _ = poster.var(item));
        poster.model.validate([]).map_err(fault(output.at))?;
    }
    for &(value, maximizes) in &solve.goals {
        let (var, unit) = scaler.variables(&[value], solve.at, &mut poster)?[0];
        poster.model.add_goal(Goal { value: var.into(), maximizes, unit });
    }
    let items = Vec::from_iter(outputs.iter().flat_map(|output| output.items.iter().copied()));
    let shown = scaler.variables(&items, solve.at, &mut poster)?;
    poster.model.project(shown.iter().map(|&(var, _)| var));
    state_search(&solve, &mut poster);
    poster.model.validate([]).map_err(fault(solve.at))?;
    second_value::refuse_used(&second_values, &poster)?;
    poster.model = scaler.finish(poster.model)?;

    let (mut model, images) = unflatten(poster.model, poster.aliases).map_err(|origin| {
        Fault::out_of_range(
            origin as usize,
            "a value that this item gives to an unbounded variable",
        )
    })?;
    if let Some(origin) = unbounded::first_out_of_range(&model) {
        return Err(fault(origin as usize)(Error::OutOfRange));
    }
    let image = |var: IntVar| images[var.index()];
    let mut shown =
        shown.into_iter().filter_map(|(var, unit): (_, Unit)| Some((image(var)?, unit)));
    let entry =
        |output: &Output| output.with_items(shown.by_ref().take(output.items.len()).collect());
    let outputs = outputs.iter().map(entry).collect();

    let unbounded = unbounded.into_iter().filter_map(|(var, at)| Some((image(var)?, at)));
    let (unbounded, places): (Vec<_>, Vec<_>) =
        unbounded.filter(|&(var, _)| model.is_unbounded(var)).unzip();
    let mut warnings = solve.search.warnings;
    let mut proof = None;
    if let Some(&at) = places.first() {
        let line = line_at(source, at);
        warnings.push(format!(
            "the variable on line {line} is unbounded; only values from -2^60 to 2^60 are tried"
        ));
        proof = Some(Arc::new(Unbounded { model: model.clone(), line }));
        branch_on_unbounded(&mut model, unbounded);
    } else {
        model.unbounded.clear();
    }
    Ok(Program { model, outputs, warnings, unbounded: proof })
}

fn state_search(SolveItem { goals, search, .. }: &SolveItem, poster: &mut Poster) {
    for Step { vars, var_order, value_order } in &search.steps {
        let step = Branching::new(poster.vars(vars));
        poster.model.branch(step.var_order(*var_order).value_order(*value_order));
    }
    poster.model.restarts = search.restarts;
    for &(var, value) in &search.start {
        let literal = poster.var(var).eq(value);
        poster.model.start.push(literal);
    }
    if let Some((vars, percentage)) = search.neighbourhood.as_ref().filter(|_| !goals.is_empty()) {
        let vars = poster.vars(vars);
        poster.model.relax_and_reconstruct(&vars, *percentage);
    }
}

/// Leaves the variables without bounds until last, and then tries small values first.
fn branch_on_unbounded(model: &mut Model, unbounded: Vec<IntVar>) {
    let (bounded, rest): (Vec<_>, Vec<_>) = model.vars().partition(|&var| {
        let (min, max) = model.bounds(var);
        -IntVar::LIMIT < min && max < IntVar::LIMIT
    });
    model.unbounded = rest.into_iter().map(IntVar::index).collect();
    model.stated_steps = model.branchings.len();
    model.branch(Branching::new(bounded));
    model.branch(Branching::new(unbounded).heuristic(outwards_from_zero));
}

impl Program {
    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn model_mut(&mut self) -> &mut Model {
        &mut self.model
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn outputs(&self) -> &[Entry] {
        &self.outputs
    }

    /// Makes the outputs the model's schema. Solving and printing do without one.
    pub fn name_outputs(&mut self) {
        for output in &self.outputs {
            self.model.declare(output.clone());
        }
    }

    /// Takes out the outputs whose names start with `prefix`, and gives them in order.
    /// They are no longer printed, and no longer tell solutions apart.
    pub fn take_outputs(&mut self, prefix: &str) -> Vec<Entry> {
        let taken =
            self.outputs.extract_if(.., |output| output.name().starts_with(prefix)).collect();
        self.model.project(self.outputs.iter().flat_map(Entry::vars));
        taken
    }

    /// Checks that a search that ran to its end, with this many solutions or with this best one,
    /// proves that there is no other or no better one. It does not if one may lie past the range.
    pub fn confirm_exhausted(&self, best: Option<&Solution>, count: u128) -> Result<(), ReadError> {
        let best =
            Vec::from_iter(self.model.goals.iter().filter_map(|goal| goal.read(&best?.values)));
        match self.unbounded.as_ref().filter(|model| !model.is_settled(&best, count)) {
            None => Ok(()),
            Some(model) => Err(ReadError {
                line: model.line,
                message: "the search is not complete: this variable has no bounds, and a solution \
                    may lie out of range, past ±2^60; give it a domain"
                    .into(),
                name: None,
            }),
        }
    }

    /// What tells whether the solver's bounds hold, given that it searches only within the range.
    pub fn unbounded(&self) -> Option<Arc<Unbounded>> {
        self.unbounded.clone()
    }

    /// Appends an assignment for each output, without the closing dashes.
    pub fn write_solution(&self, solution: &Solution, out: &mut Vec<u8>) {
        for output in &self.outputs {
            output::write(output, solution, out);
        }
    }

    /// A record of each output's value.
    pub fn values(&self, solution: &Solution) -> Datum {
        let field = |output: &Entry| Some((output.name().into(), output.value(solution)?));
        Datum::Record(self.outputs.iter().filter_map(field).collect())
    }

    #[cfg(test)]
    fn to_json(&self, solution: &Solution) -> serde_json::Value {
        serde_json::json!(self.values(solution))
    }
}
