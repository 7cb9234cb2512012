//! Connectives, and conditions on one expression or in a Python function.

use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyRange, PyRangeMethods, PyTuple};

use super::constraint;
use crate::Relation;
use crate::python::arguments::{Any, all, integer, integers, one, truths, var, vars};
use crate::python::expr::Expr;
use crate::python::value::Value;

fn connect(parts: &Any<'_>, connect: impl FnOnce(Vec<Relation>) -> Relation) -> PyResult<Expr> {
    let parts = truths(all(parts)?)?;
    Expr::of(&parts, |_| {
        Ok(connect(parts.iter().map(|part| part.value.relation()).collect::<PyResult<_>>()?).into())
    })
}

/// Every one of these constraints holds.
#[pyfunction]
#[pyo3(signature = (*parts))]
pub fn all_of(parts: &Bound<'_, PyTuple>) -> PyResult<Expr> {
    connect(parts, crate::all_of)
}

/// At least one of these constraints holds.
#[pyfunction]
#[pyo3(signature = (*parts))]
pub fn any_of(parts: &Bound<'_, PyTuple>) -> PyResult<Expr> {
    connect(parts, crate::clause)
}

/// An odd number of these constraints hold.
#[pyfunction]
#[pyo3(signature = (*parts))]
pub fn xor(parts: &Bound<'_, PyTuple>) -> PyResult<Expr> {
    connect(parts, crate::xor)
}

/// At least `count` of these constraints hold.
#[pyfunction]
pub fn at_least(count: &Any<'_>, parts: &Any<'_>) -> PyResult<Expr> {
    let count = integer(&one(count)?, "count")?.try_into().unwrap_or(0);
    connect(parts, |parts| crate::at_least(count, parts))
}

/// `x` is one of the `values`, which are whole numbers.
#[pyfunction]
pub fn member(x: &Any<'_>, values: &Any<'_>) -> PyResult<Expr> {
    let ranges = match values.cast::<PyRange>() {
        Ok(range) if range.step()? == 1 => {
            let [start, stop] =
                ["start", "stop"].map(|end| integer(&one(&range.getattr(end)?)?, "values"));
            vec![start?..=stop?.saturating_sub(1)]
        }
        _ => integers(&all(values)?, "values")?.into_iter().map(|value| value..=value).collect(),
    };
    let x = [one(x)?];
    constraint(&[&x], |definer| Ok(crate::member(var(&x[0], definer)?, ranges)))
}

/// `function` returns true for the values of `variables`, which are its arguments.
///
/// It is asked once all but one are fixed, so a built-in constraint is much faster where one fits.
/// It may be called on any thread, and must always give the same answer for the same values.
#[pyfunction]
pub fn predicate(variables: &Any<'_>, function: &Any<'_>) -> PyResult<Expr> {
    if !function.is_callable() {
        return Err(PyTypeError::new_err("a predicate takes its variables, and then a function"));
    }
    let (operands, function) = (all(variables)?, function.clone().unbind());
    let owner = operands.iter().find_map(|operand| operand.owner.as_ref());
    let Some(alarms) = owner.map(|owner| Arc::clone(&owner.alarms)) else {
        let values = PyTuple::new(variables.py(), integers(&operands, "variables")?)?;
        return Ok(Expr::constant(Value::Bool(
            function.bind(variables.py()).call1(values)?.is_truthy()?,
        )));
    };
    let holds = move |values: &[i64]| {
        let ask = |py: Python<'_>| {
            let answer = PyTuple::new(py, values)
                .and_then(|values| function.bind(py).call1(values)?.is_truthy());
            answer.inspect_err(|error| alarms.raise(py, error)).unwrap_or(false)
        };
        // An interpreter that is shutting down waits for no answer.
        Python::try_attach(ask).unwrap_or(false)
    };
    constraint(&[&operands], |definer| Ok(crate::predicate(vars(&operands, definer)?, holds)))
}
