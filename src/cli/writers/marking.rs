//! Finds the places in a schema that a picture of a finding marks.
//!
//! What is blamed in a user's model is found in another flattening than the one that is drawn, and
//! two flattenings have only names in common. So its marks are placed by name.

use std::collections::{HashMap, HashSet};

use super::writer::Report;
use crate::cli::finding::{Finding, NamedClue, NamedStep};
use crate::model::schema::layout::{Layout, Part};
use crate::puzzle::{Given, Marks, Refusal};
use crate::{Datum, Schema};

/// The values that are given besides a puzzle's own: those of an answer, or those that were generated.
pub(super) fn added(report: &Report<'_>) -> Result<Vec<Given>, Refusal> {
    let (instance, schema) = (report.instance(), report.instance().model().schema());
    let mut added = Vec::new();
    match (report.finding, &report.task.request.start) {
        (finding, _) if report.is_of_puzzle() => added.extend(finding.marks(report.added).added),
        // A set or an optional value is listed by its first variable.
        (Finding::Generated(generated), _) => {
            let leaves = generated.givens.iter().filter_map(|given| schema.leaf(given.cell));
            for cell in leaves.flat_map(|leaf| leaf.range()) {
                let value = schema.var(cell).and_then(|var| generated.solution.get(var));
                added.extend(value.map(|value| Given { cell, value }));
            }
        }
        (_, Some(answer)) => {
            let filled = answer.fill(instance).map_err(|_| "the answer does not fit the model")?;
            added.extend(filled.values.into_iter().map(|stated| stated.given));
        }
        (_, None) => {}
    }
    match report.finding {
        _ if report.is_of_puzzle() => {}
        Finding::Hint(step) => added.extend(hinted(schema, std::slice::from_ref(step))),
        Finding::Path(path) => added.extend(hinted(schema, &path.steps)),
        _ => {}
    }
    Ok(added)
}

/// The marks, given what is [`added`].
pub(super) fn marks<'a>(report: &Report<'a>, added: &'a [Given]) -> Marks<'a> {
    let marks = Marks { added, ..report.finding.marks(added) };
    if report.is_of_puzzle() {
        return marks;
    }
    let mut placed =
        Marks { added, solution: marks.solution, other: marks.other, ..Marks::default() };
    let schema = report.instance().model().schema();
    let named = |clues: Vec<&NamedClue>| -> Vec<_> {
        let names: HashSet<_> = clues.into_iter().map(|clue| &clue.name).collect();
        let is_named =
            |given: &&Given| name(schema, given.cell).is_some_and(|name| names.contains(&name));
        added.iter().filter(is_named).copied().collect()
    };
    match report.finding {
        Finding::Unsolvable(clash) | Finding::Uncompletable(clash) => {
            placed.clash.givens = named(clash.clues.iter().collect());
        }
        Finding::Invalid { values, .. } => placed.clash.givens = named(values.iter().collect()),
        Finding::CluesChanged { changes, .. } => {
            placed.changed.givens = named(changes.iter().map(|change| &change.clue).collect());
        }
        Finding::Hint(step) => {
            placed.hint = hinted(schema, std::slice::from_ref(step)).pop();
            placed.reason.givens = named(step.reason.clues.iter().collect());
        }
        _ => {}
    }
    placed
}

/// The positions in which a finding says that its two solutions differ.
pub(super) fn differing(report: &Report<'_>) -> Vec<usize> {
    let Finding::Several { solutions: [one, other], differences } = report.finding else {
        return Vec::new();
    };
    let schema = report.instance().model().schema();
    let names: HashSet<_> = differences.iter().map(|difference| &difference.name).collect();
    let unlike = schema.vars().enumerate().filter(|&(_, var)| one.get(var) != other.get(var));
    let is_named =
        |&position: &usize| name(schema, position).is_some_and(|name| names.contains(&name));
    unlike.map(|(position, _)| position).filter(is_named).collect()
}

/// The positions that the steps of a path fill in.
pub(super) fn derived(report: &Report<'_>) -> Vec<usize> {
    let Finding::Path(path) = report.finding else { return Vec::new() };
    let givens = match report.is_of_puzzle() {
        true => path.steps.iter().map(|step| step.given).collect(),
        false => hinted(report.instance().model().schema(), &path.steps),
    };
    givens.into_iter().map(|given| given.cell).collect()
}

/// What a finding calls the variable at a position. Both variables of an optional value go by its name.
fn name(schema: &Schema, position: usize) -> Option<String> {
    match schema.leaf(position)? {
        Part { name, layout: Layout::Optional { .. }, .. } => Some(name),
        _ => schema.name(position),
    }
}

/// The values that some steps give to variables.
fn hinted(schema: &Schema, steps: &[NamedStep]) -> Vec<Given> {
    let mut values: HashMap<_, _> = steps.iter().map(|step| (&step.name, &step.value)).collect();
    let named = |cell| Some(givens_at(schema, cell, values.remove(&name(schema, cell)?)?));
    (0..schema.vars().count()).filter_map(named).flatten().collect()
}

/// The variables' values for one at a position: one, or two for an optional value that occurs.
fn givens_at(schema: &Schema, cell: usize, value: &Datum) -> Vec<Given> {
    let Some(leaf) = schema.leaf(cell) else { return Vec::new() };
    let word = value.to_string();
    let values = match leaf.layout {
        Layout::Optional { .. } if *value == Datum::Absent => vec![Some(0)],
        Layout::Optional { values, .. } => vec![Some(1), values.parse(&word)],
        Layout::Single(values) => vec![values.parse(&word)],
        _ => vec![Some((*value == Datum::Boolean(true)).into())],
    };
    (cell..).zip(values).filter_map(|(cell, value)| Some(Given { cell, value: value? })).collect()
}
