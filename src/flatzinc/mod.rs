//! Reads FlatZinc, the language into which MiniZinc compiles models.
//!
//! The [`parser`] reduces the text to [`flat`] arrays, and merges the [`variables`] that are views
//! of each other. Once [`bounds`] are inferred and reifications weakened by [`polarity`], the
//! [`builder`] makes the model's variables, and each constraint is [`post`]ed.

pub(crate) mod annotation;
mod bounds;
mod builder;
mod builtins;
mod call;
mod disjunctions;
mod flat;
pub(crate) mod lexer;
mod library;
mod optional;
mod output;
mod parser;
mod polarity;
mod post;
mod search;
mod second_value;
#[cfg(test)]
mod tests;
mod unbounded;
mod value;
mod variables;

use std::sync::Arc;

pub(crate) use self::annotation::RULE;
use self::builder::Builder;
use self::lexer::Fault;
pub(crate) use self::library::{LIBRARY, STD_FLAGS};
#[cfg(unix)]
pub(crate) use self::output::UNSATISFIABLE;
pub(crate) use self::output::{SOLUTION_END, closing};
use self::search::Step;
use self::unbounded::Unbounded;
use self::value::Value;
use crate::search::outwards_from_zero;
use crate::{Branching, Datum, Entry, Error, IntVar, Model, Solution};

/// Why a text is not a model that can be solved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ReadError {
    /// From 1.
    pub line: usize,
    pub message: String,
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
    objective: Option<IntVar>,
    warnings: Vec<String>,
    unbounded: Option<Arc<Unbounded>>,
}

pub(crate) fn read(source: &str) -> Result<Program, ReadError> {
    translate(source)
        .map_err(|Fault { at, message }| ReadError { line: line_at(source, at), message })
}

fn translate(source: &str) -> Result<Program, Fault> {
    if u32::try_from(source.len()).is_err() {
        return Err(Fault::new(0, "the file is larger than 4 GiB"));
    }
    let (mut flat, goal) = parser::parse(source)?;
    flat.variables.compress();
    bounds::infer(&mut flat)?;
    let searched = goal.search.steps.iter().flat_map(|step| step.vars.iter().copied());
    let optimises = goal.objective.is_some();
    let advised = goal.search.advised().filter(|_| optimises);
    let kept = searched.chain(advised).chain(goal.objective.map(|objective| objective.0));
    let ruled: Vec<Value> = flat
        .rules
        .iter()
        .flat_map(|rule| flat.scope(rule.1))
        .filter(|it| it.var().is_some())
        .collect();
    let kept = kept.chain(ruled.iter().copied());
    if optimises {
        disjunctions::gather(&mut flat, kept.clone());
    }
    optional::share_starts(&mut flat);
    polarity::weaken(&mut flat, kept);

    let fault = |at: usize| move |error: Error| Fault::new(at, error.to_string());
    let (mut builder, is_expressed) = Builder::new(&flat);
    builder.model.validate([]).map_err(fault(goal.at))?;
    if flat.variables.is_unsatisfiable {
        builder.any([], None);
    }
    for (&call, _) in flat.calls.iter().zip(is_expressed).filter(|(_, is_expressed)| !is_expressed)
    {
        builder.post(call).map_err(fault(call.at))?;
    }

    // What ties a variable to its literal is no part of a rule.
    builder.vars(&ruled);
    for (name, call) in &flat.rules {
        let first = builder.model.constraints().len();
        builder.post(*call).map_err(fault(call.at))?;
        builder.model.name_constraints(first, name.clone());
    }

    let mut outputs = Vec::new();
    for output in &flat.outputs {
        outputs.push(output.with_items(builder.vars(&output.items)));
        builder.model.validate([]).map_err(fault(output.at))?;
    }
    builder.model.project(outputs.iter().flat_map(Entry::vars));
    let objective = goal.objective.map(|(value, maximizes)| {
        let objective = builder.var(value);
        match maximizes {
            true => builder.model.maximize(objective),
            false => builder.model.minimize(objective),
        }
        objective
    });
    for Step { vars, var_order, value_order } in goal.search.steps {
        let step = Branching::new(builder.vars(&vars));
        builder.model.branch(step.var_order(var_order).value_order(value_order));
    }

    builder.model.restarts = goal.search.restarts;
    for (var, value) in goal.search.start {
        if optimises || builder.has_var(var) {
            let literal = builder.var(var).eq(value);
            builder.model.start.push(literal);
        }
    }
    if let Some((vars, percentage)) = goal.search.neighbourhood.filter(|_| optimises) {
        let vars = builder.vars(&vars);
        builder.model.relax_and_reconstruct(&vars, percentage);
    }

    let (mut warnings, mut unbounded) = (goal.search.warnings, goal.unbounded);
    unbounded.retain(|&(value, _)| flat.variables.is_unbounded(value));
    let line = unbounded.first().map(|&(_, at)| line_at(source, at));
    if let Some(line) = line {
        warnings.push(format!(
            "the variable on line {line} is unbounded; only values from -2^60 to 2^60 are tried"
        ));
        branch_on_unbounded(&mut builder, unbounded.iter().map(|&(value, _)| value));
    }
    builder.model.validate([]).map_err(fault(goal.at))?;
    let model = builder.model;
    flat.calls.extend(flat.rules.iter().map(|rule| rule.1));
    let unbounded = line.map(|line| Arc::new(Unbounded { flat, objective: goal.objective, line }));
    Ok(Program { model, outputs, objective, warnings, unbounded })
}

/// Leaves the variables without bounds until last, and then tries small values first.
fn branch_on_unbounded(builder: &mut Builder<'_>, unbounded: impl Iterator<Item = Value>) {
    let unbounded: Vec<IntVar> = unbounded.map(|value| builder.var(value)).collect();
    let model = &mut builder.model;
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

    /// The objective as the file states it, whether it is minimised or maximised.
    pub fn objective(&self) -> Option<IntVar> {
        self.objective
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

    /// Takes out the outputs whose names start with `prefix`, and gives their variables in order.
    /// They are no longer printed, and no longer tell solutions apart.
    pub fn take_outputs(&mut self, prefix: &str) -> Vec<IntVar> {
        let taken = self.outputs.extract_if(.., |output| output.name().starts_with(prefix));
        let taken = taken.flat_map(|output| output.vars().to_vec()).collect();
        self.model.project(self.outputs.iter().flat_map(Entry::vars));
        taken
    }

    /// Checks that a search that ran to its end, with this many solutions or with this best one,
    /// proves that there is no other or no better one. It does not if one may lie past the range.
    pub fn confirm_exhausted(&self, best: Option<&Solution>, count: u128) -> Result<(), ReadError> {
        let best = best.zip(self.objective).map(|(best, objective)| best.value(objective));
        match self.unbounded.as_ref().filter(|model| !model.is_settled(best, count)) {
            None => Ok(()),
            Some(model) => Err(ReadError {
                line: model.line,
                message: "the search is not complete: this variable has no bounds, and a solution \
                    may lie out of range, past ±2^60; give it a domain"
                    .into(),
            }),
        }
    }

    /// What the solver's bounds prove, given that it searches only within the range.
    pub fn soundness(&self) -> Option<Arc<dyn Fn(i64) -> Option<i64> + Send + Sync>> {
        let unbounded = Arc::clone(self.unbounded.as_ref()?);
        Some(Arc::new(move |bound| unbounded.bound(bound)))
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
