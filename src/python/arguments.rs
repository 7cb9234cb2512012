//! Reads Python's numbers, expressions, and lists or arrays of them.

use std::borrow::Cow;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use super::arithmetic::EXACT_FLOATS;
use super::expr::Expr;
use super::value::Value;
use crate::{Error, IntVar, Literal, Model};

pub(super) type Any<'py> = Bound<'py, PyAny>;

/// As in NumPy. A list may hold itself.
const MAX_DEPTH: usize = 64;

/// An expression or a number, or `None` for anything else.
pub(super) fn operand<'a>(object: &'a Any<'_>) -> PyResult<Option<Cow<'a, Expr>>> {
    if let Ok(expr) = object.cast::<Expr>() {
        return Ok(Some(Cow::Borrowed(expr.get())));
    }
    Ok(number(object)?.map(|value| Cow::Owned(Expr::constant(value))))
}

fn number(object: &Any<'_>) -> PyResult<Option<Value>> {
    if let Ok(truth) = object.cast::<PyBool>() {
        Ok(Some(Value::Bool(truth.is_true())))
    } else if object.is_instance_of::<PyInt>() {
        let out_of_range = |_| PyValueError::new_err(Error::OutOfRange.to_string());
        Ok(Some(Value::Int(object.extract().map_err(out_of_range)?)))
    } else if let Ok(float) = object.cast::<PyFloat>() {
        real(float.value()).map(Some)
    } else if object.is_instance_of::<PyList>()
        || object.is_instance_of::<PyTuple>()
        || object.hasattr("__len__")?
    {
        Ok(None)
    } else if object.hasattr("__index__")? {
        number(&object.call_method0("__index__")?)
    } else if let Ok(truth) = object.extract() {
        Ok(Some(Value::Bool(truth)))
    } else if object.hasattr("as_integer_ratio")? {
        // A float of 32 bits means the short number that it prints.
        real(object.str()?.to_str()?.parse().or_else(|_| object.extract())?).map(Some)
    } else {
        Ok(None)
    }
}

/// A data frame's column of whole numbers is often one of floats.
fn real(float: f64) -> PyResult<Value> {
    if !float.is_finite() {
        return Err(PyValueError::new_err(format!(
            "{} is not a number that a model can use",
            float.to_string().to_lowercase()
        )));
    }
    Ok(if float.fract() == 0.0 && float.abs() < EXACT_FLOATS {
        Value::Int(float as i64)
    } else {
        Value::Float(float)
    })
}

pub(super) fn unexpected(object: &Any<'_>) -> PyErr {
    let kind = object.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!(
        "expected an expression or a number, but this is of type `{kind}`"
    ))
}

pub(super) fn one(object: &Any<'_>) -> PyResult<Expr> {
    Ok(operand(object)?.ok_or_else(|| unexpected(object))?.into_owned())
}

/// The items of a list, an array or any other collection. Those of a dict are its values, and those of a data frame its rows.
pub(super) fn items<'py>(object: &Any<'py>) -> PyResult<Vec<Any<'py>>> {
    if let Ok(dict) = object.cast::<PyDict>() {
        return Ok(dict.values().iter().collect());
    }
    let mut object = object.clone();
    if !object.is_instance_of::<PyList>() && !object.is_instance_of::<PyTuple>() {
        if object.is_instance_of::<PyString>() || object.is_instance_of::<PyBytes>() {
            return Err(unexpected(&object));
        } else if object.hasattr("to_numpy")? {
            object = object.call_method0("to_numpy")?;
        }
    }
    let mut items = Vec::new();
    for item in object.try_iter().map_err(|_| unexpected(&object))? {
        items.push(item?);
    }
    Ok(items)
}

/// Every expression in collections of any depth, in reading order.
pub(super) fn all(object: &Any<'_>) -> PyResult<Vec<Expr>> {
    fn gather(object: &Any<'_>, depth: usize, found: &mut Vec<Expr>) -> PyResult<()> {
        match operand(object)? {
            Some(expr) => found.push(expr.into_owned()),
            None if depth == MAX_DEPTH => {
                return Err(PyValueError::new_err("the lists are nested too deeply"));
            }
            None => items(object)?.iter().try_for_each(|item| gather(item, depth + 1, found))?,
        }
        Ok(())
    }
    let mut found = Vec::new();
    gather(object, 0, &mut found).map(|()| found)
}

/// One expression for each of `count` things. A single one stands for them all.
pub(super) fn each(object: &Any<'_>, count: usize, what: &str) -> PyResult<Vec<Expr>> {
    if let Some(expr) = operand(object)? {
        return Ok(vec![expr.into_owned(); count]);
    }
    let found = all(object)?;
    if found.len() != count {
        return Err(PyValueError::new_err(format!(
            "the shapes differ: `{what}` has length {}, but needs {count}",
            found.len()
        )));
    }
    Ok(found)
}

pub(super) fn truths(exprs: Vec<Expr>) -> PyResult<Vec<Expr>> {
    exprs.into_iter().map(Expr::into_truth).collect()
}

pub(super) fn integer(expr: &Expr, what: &str) -> PyResult<i64> {
    let refusal = || {
        PyTypeError::new_err(format!("`{what}` takes whole numbers, but has {}", expr.value.text()))
    };
    expr.value.as_int().ok_or_else(refusal)
}

pub(super) fn integers(exprs: &[Expr], what: &str) -> PyResult<Vec<i64>> {
    exprs.iter().map(|expr| integer(expr, what)).collect()
}

/// A whole number that counts from 0.
pub(super) fn natural(expr: &Expr, what: &str) -> PyResult<usize> {
    let number = integer(expr, what)?;
    number
        .try_into()
        .map_err(|_| PyValueError::new_err(format!("`{what}` counts from 0, but has {number}")))
}

/// A variable that equals an integer expression, for a constraint that takes only variables.
pub(super) fn var(expr: &Expr, model: &mut Model) -> PyResult<IntVar> {
    Ok(match (expr.value.as_var(), expr.value.as_int()) {
        (Some(var), _) => var,
        (_, Some(number)) => model.constant(number),
        _ => model.define(expr.value.sum()?),
    })
}

pub(super) fn vars(exprs: &[Expr], model: &mut Model) -> PyResult<Vec<IntVar>> {
    exprs.iter().map(|expr| var(expr, model)).collect()
}

/// The same for truths.
pub(super) fn literals(exprs: &[Expr], model: &mut Model) -> PyResult<Vec<Literal>> {
    let literal = |expr: &Expr| match expr.value.relation()?.statement.as_literal() {
        Some(literal) => Ok(literal),
        None => Ok(var(expr, model)?.into()),
    };
    exprs.iter().map(literal).collect()
}
