//! The variables of a schema's entries, one for each value that an answer gives.

use std::borrow::Cow;
use std::collections::HashMap;

use super::focus::Focus;
use crate::cli::ending::Ending;
use crate::cli::request::VerbFlags;
use crate::model::schema::layout::Layout;
use crate::model::schema::values::ValueType;
use crate::puzzle::Instance;
use crate::{IntVar, Model, Schema, Sum};

/// A variable that an answer may give.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) position: usize,
    pub(super) var: IntVar,
    /// The position of the first of the cells that are given only together, as those of a set are.
    pub(super) group: usize,
    /// Whether it has a definition, so that a data file cannot assign it.
    pub(super) is_defined: bool,
}

/// The cells of some entries, in the schema's order. `joined` is from [`join_optionals`].
pub(super) fn cells(
    instance: &dyn Instance,
    joined: &HashMap<usize, IntVar>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Cell> {
    let (schema, mut cells) = (instance.model().schema(), Vec::new());
    for part in schema.parts().filter(|part| is_wanted(&part.name)) {
        let is_defined = instance.interface().defines(&part.name);
        part.layout.visit_leaves(part.first, &mut |leaf, first| {
            let cell = |position, var| Cell { position, var, group: first, is_defined };
            match leaf {
                Layout::Optional { .. } => cells.push(cell(first, joined[&first])),
                // It follows from the others, and no answer can give it exactly.
                Layout::Single(ValueType::Decimal(unit)) if unit.precision.is_some() => {}
                _ => cells
                    .extend((first..first + leaf.width()).map(|at| cell(at, var_at(schema, at)))),
            }
        });
    }
    cells
}

/// For each optional value, by the position of its first variable, a new variable that stands for both.
/// They are made in a `changed` copy of the model.
pub(super) fn join_optionals(
    stated: &Model,
    changed: &mut Option<Model>,
) -> HashMap<usize, IntVar> {
    let mut joined = HashMap::new();
    for part in stated.schema().parts() {
        part.layout.visit_leaves(part.first, &mut |leaf, first| {
            if let Layout::Optional { may_occur, .. } = *leaf {
                let model = changed.get_or_insert_with(|| stated.clone());
                joined.insert(first, join(model, first, may_occur));
            }
        });
    }
    joined
}

/// The model to solve or to count, which tells solutions apart by the entries that `--on` or a puzzle names.
pub(in crate::cli) fn projected<'a>(
    instance: &'a dyn Instance,
    flags: &VerbFlags,
) -> Result<Cow<'a, Model>, Ending> {
    let stated = instance.model();
    if flags.on.is_empty()
        && instance.puzzle().is_none_or(|puzzle| puzzle.solution_names().is_empty())
    {
        return Ok(Cow::Borrowed(stated));
    }
    let (focus, mut changed) = (Focus::new(flags, instance)?, None);
    let joined = join_optionals(stated, &mut changed);
    let mut model = changed.unwrap_or_else(|| stated.clone());
    let shown = cells(instance, &joined, |entry| focus.is_solution(entry, instance));
    model.project(shown.iter().map(|cell| cell.var));
    Ok(Cow::Owned(model))
}

pub(super) const IN_SCHEMA: &str = "cells and clues are positions in the schema";

pub(super) fn var_at(schema: &Schema, position: usize) -> IntVar {
    schema.var(position).expect(IN_SCHEMA)
}

/// A new variable for the optional value at a position, whose least value stands for absence.
fn join(model: &mut Model, position: usize, may_occur: bool) -> IntVar {
    let occurs = var_at(model.schema(), position);
    let value = if may_occur { var_at(model.schema(), position + 1) } else { model.constant(0) };
    let (min, max) = model.bounds(value);
    let joined = model.int_var(min - 1..=max);
    model.post(Sum::from(joined).eq(value).only_if(occurs.eq(1)));
    model.post(Sum::from(joined).eq(min - 1).iff(occurs.eq(0)));
    joined
}
