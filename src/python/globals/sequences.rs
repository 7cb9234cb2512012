//! Constraints on lists of integers.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::constraint;
use crate::python::arguments::{Any, all, each, integer, integers, items, natural, one, vars};
use crate::python::expr::Expr;
use crate::{Consistency, IntVar, Relation};

fn on_one(list: &Any<'_>, state: impl FnOnce(Vec<IntVar>) -> Relation) -> PyResult<Expr> {
    let list = all(list)?;
    constraint(&[&list], |definer| Ok(state(vars(&list, definer)?)))
}

fn on_two(
    one: &[Expr],
    other: &[Expr],
    state: impl FnOnce(Vec<IntVar>, Vec<IntVar>) -> Relation,
) -> PyResult<Expr> {
    constraint(&[one, other], |definer| Ok(state(vars(one, definer)?, vars(other, definer)?)))
}

/// Up to this length, a permutation repays the strongest pruning, as in a sudoku.
const SHORT: usize = 25;

/// No two of these are equal. `consistency` is `"value"`, `"bounds"` or `"domain"`, each of which prunes more and takes longer.
/// The default is the last for a short list that must use every value, and otherwise the first.
#[pyfunction]
#[pyo3(signature = (*operands, consistency = None))]
pub fn all_different(operands: &Bound<'_, PyTuple>, consistency: Option<&str>) -> PyResult<Expr> {
    let (list, named) = (all(operands)?, consistency.map(str::parse).transpose()?);
    let join = |all: Option<(i64, i64)>, own: Option<(i64, i64)>| {
        all.zip(own).map(|(all, own)| (all.0.min(own.0), all.1.max(own.1)))
    };
    let span = list.iter().take(SHORT).map(Expr::bounds).reduce(join).flatten();
    let is_tight = list.len() <= SHORT
        && span.is_some_and(|(least, most)| most.abs_diff(least) < list.len() as u64);
    let consistency =
        named.unwrap_or(if is_tight { Consistency::Domain } else { Consistency::Value });
    constraint(&[&list], |definer| {
        Ok(crate::all_different(vars(&list, definer)?).consistency(consistency).into())
    })
}

/// Going from each node to its successor visits every node in one tour. Nodes count from 0.
#[pyfunction]
pub fn circuit(successors: &Any<'_>) -> PyResult<Expr> {
    on_one(successors, crate::circuit)
}

/// The nodes that are not their own successors form one tour, if there are any. Nodes count from 0.
#[pyfunction]
pub fn subcircuit(successors: &Any<'_>) -> PyResult<Expr> {
    on_one(successors, crate::subcircuit)
}

/// `forward[i] == j` exactly when `backward[j] == i`.
#[pyfunction]
pub fn inverse(forward: &Any<'_>, backward: &Any<'_>) -> PyResult<Expr> {
    let forward = all(forward)?;
    on_two(&forward, &each(backward, forward.len(), "backward")?, crate::inverse)
}

/// `left` comes before `right`, as Python orders lists.
#[pyfunction]
pub fn lex_less(left: &Any<'_>, right: &Any<'_>) -> PyResult<Expr> {
    on_two(&all(left)?, &all(right)?, crate::lex_less)
}

/// `left` comes before `right`, as Python orders lists, or equals it.
#[pyfunction]
pub fn lex_less_eq(left: &Any<'_>, right: &Any<'_>) -> PyResult<Expr> {
    on_two(&all(left)?, &all(right)?, crate::lex_less_eq)
}

/// Each of the `values` is taken by as many `variables` as its count says. They may take other values too.
#[pyfunction]
pub fn global_cardinality(
    variables: &Any<'_>,
    values: &Any<'_>,
    counts: &Any<'_>,
) -> PyResult<Expr> {
    let values = integers(&all(values)?, "values")?;
    on_two(&all(variables)?, &each(counts, values.len(), "counts")?, |vars, counts| {
        crate::global_cardinality(vars, values.into_iter().zip(counts))
    })
}

/// The `variables` have the values of one of the `rows`.
#[pyfunction]
pub fn table(variables: &Any<'_>, rows: &Any<'_>) -> PyResult<Expr> {
    let variables = all(variables)?;
    let row = |row: &Any<'_>| {
        integers(
            &each(&PyTuple::new(row.py(), [row])?.into_any(), variables.len(), "a row")?,
            "rows",
        )
    };
    let rows = items(rows)?.iter().map(row).collect::<PyResult<Vec<_>>>()?;
    constraint(&[&variables], |definer| Ok(crate::table(vars(&variables, definer)?, rows)))
}

/// An automaton accepts the values of the `variables`. Its states count from 0, and a transition is `(state, value, next state)`.
#[pyfunction]
pub fn regular(
    variables: &Any<'_>,
    start: &Any<'_>,
    transitions: &Any<'_>,
    accepting: &Any<'_>,
) -> PyResult<Expr> {
    let transition = |triple: &Any<'_>| {
        let parts = each(triple, 3, "a transition")?;
        Ok((
            natural(&parts[0], "a state")?,
            integer(&parts[1], "transitions")?,
            natural(&parts[2], "a state")?,
        ))
    };
    let transitions = items(transitions)?.iter().map(transition).collect::<PyResult<Vec<_>>>()?;
    let accepting = all(accepting)?
        .iter()
        .map(|state| natural(state, "a state"))
        .collect::<PyResult<Vec<_>>>()?;
    let start = natural(&one(start)?, "a state")?;
    on_one(variables, |vars| crate::regular(vars, start, transitions, accepting))
}

/// Each item goes into the one of the `bins` that it names, from 0, and each load is the sum of the `weights` in its bin.
/// A load's upper bound is thus the capacity.
#[pyfunction]
#[pyo3(signature = (bins, weights, *, loads))]
pub fn bin_packing(bins: &Any<'_>, weights: &Any<'_>, loads: &Any<'_>) -> PyResult<Expr> {
    let bins = all(bins)?;
    let weights = integers(&each(weights, bins.len(), "weights")?, "weights")?;
    on_two(&bins, &all(loads)?, |bins, loads| {
        crate::bin_packing(bins.into_iter().zip(weights), loads)
    })
}
