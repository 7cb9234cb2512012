//! The variables that local and neighbourhood searches change.

use std::iter::once;

use crate::constraints::Body;
use crate::engine::IntVar;
use crate::model::Model;

/// The open variables that a plan consists of, each once: those of the model's search, or else
/// those that it shows and does not compute, or else all that it does not compute, or else all.
pub(super) fn decisions(model: &Model, is_open: impl Fn(IntVar) -> bool) -> Vec<IntVar> {
    let (is_result, is_carried) = (results(model), carried(model));
    let is_given = |var: &IntVar| !is_result[var.index()] && !is_carried[var.index()];
    let steps = model.branchings.iter().take(model.stated_steps);
    let tiers: [Vec<IntVar>; 3] = [
        steps
            .flat_map(|step| step.vars.iter().copied())
            .filter(|var| !is_carried[var.index()])
            .collect(),
        model.projection.iter().flatten().copied().filter(is_given).collect(),
        model.vars().filter(is_given).collect(),
    ];
    let distinct = |vars: Vec<IntVar>| {
        let mut is_seen = vec![false; model.vars().len()];
        if let Some(objective) = model.objective {
            is_seen[objective.index()] = true;
        }
        let is_new = |var: &IntVar| !std::mem::replace(&mut is_seen[var.index()], true);
        vars.into_iter().map(IntVar::base).filter(|&var| is_open(var)).filter(is_new).collect()
    };
    let mut tiers = tiers.into_iter().chain(once(model.vars().collect())).map(distinct);
    tiers.find(|vars: &Vec<IntVar>| vars.len() > 1).unwrap_or_default()
}

/// By variable, whether a constraint computes it from others.
pub(super) fn results(model: &Model) -> Vec<bool> {
    let mut is_result = vec![false; model.vars().len()];
    for statement in &model.statements {
        let loads = match statement.unconditional() {
            Some(Body::BinPacking(packing)) => &packing.loads[..],
            _ => &[],
        };
        statement.defines().iter().chain(loads).for_each(|var| is_result[var.index()] = true);
    }
    is_result
}

/// By variable, whether it is read at a successor of a circuit and is none itself, as the loads and times of a route are.
fn carried(model: &Model) -> Vec<bool> {
    let (mut is_successor, mut is_carried) =
        (vec![false; model.vars().len()], vec![false; model.vars().len()]);
    let circuits = model.statements.iter().filter_map(|statement| statement.successors());
    circuits.flatten().for_each(|var| is_successor[var.index()] = true);
    for statement in &model.statements {
        if let Body::Element(element) = &statement.body
            && is_successor[element.index.index()]
        {
            element
                .array
                .iter()
                .for_each(|var| is_carried[var.index()] = !is_successor[var.index()]);
        }
    }
    is_carried
}
