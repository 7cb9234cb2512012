//! Reads Python's numbers, expressions, and lists or arrays of them.

use std::borrow::Cow;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use super::arithmetic::EXACT_FLOATS;
use super::expr::Expr;
use super::value::Value;
use crate::{Decimal, Error, Fraction, IntVar, Literal, Model, Relation, Sum, all_of};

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
        let float = real(object.str()?.to_str()?.parse().or_else(|_| object.extract())?)?;
        if object.hasattr("dtype")? { Ok(Some(float)) } else { exact(object, float).map(Some) }
    } else {
        Ok(None)
    }
}

/// A `Fraction` or a `Decimal`, which is this `float` only if that reads as the same number.
fn exact(object: &Any<'_>, float: Value) -> PyResult<Value> {
    let too_long = || PyValueError::new_err(format!("the number {object} has too many digits"));
    let (top, bottom): (i64, i64) =
        object.call_method0("as_integer_ratio")?.extract().map_err(|_| too_long())?;
    let is_same = |float: f64, top: i64, bottom: i64| {
        Fraction::from_f64(float) == Fraction::new(top.into(), bottom.into())
    };
    match float {
        _ if bottom == 1 => Ok(Value::Int(top)),
        Value::Float(float) if is_same(float, top, bottom) => Ok(Value::Float(float)),
        _ if is_same(bottom as f64, bottom, 1) => {
            Ok(Value::Decimal(Decimal::from(top) / bottom as f64))
        }
        _ => Err(too_long()),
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

/// The items of a list, an array or any other collection. Those of a data frame are its rows.
pub(super) fn items<'py>(object: &Any<'py>) -> PyResult<Vec<Any<'py>>> {
    if object.is_instance_of::<PyDict>() {
        return Err(PyTypeError::new_err(
            "a dict is ambiguous here; give its `.values()` or its `.keys()`",
        ));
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
    let refusal =
        || PyTypeError::new_err(format!("`{what}` takes whole numbers, but has {}", expr.text()));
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

/// Gives a model variables that stand for expressions. That alone changes no solution.
pub(super) struct Definer<'a> {
    model: &'a mut Model,
    /// That each expression has a value, of those that may have none.
    conditions: Vec<Relation>,
}

impl<'a> Definer<'a> {
    pub fn new(model: &'a mut Model) -> Self {
        Self { model, conditions: Vec::new() }
    }

    /// Like a comparison, a constraint on the variables is false where an expression has no value.
    pub fn guard(self, constraint: Relation) -> Relation {
        if self.conditions.is_empty() {
            constraint
        } else {
            all_of(self.conditions.into_iter().chain([constraint]))
        }
    }

    /// A variable that equals a sum, and is 0 where that has no value.
    fn define_partly(&mut self, sum: Sum) -> IntVar {
        let most = sum.magnitude(&|var| self.model.magnitude(var));
        let var = defined_var(most, self.model);
        let (is_equal, has_value) = (sum.clone().eq(var), sum.clone().eq(sum));
        self.model.post(is_equal.clone() | (!has_value & var.eq(0)));
        self.conditions.push(is_equal);
        var
    }
}

/// A variable that the next statement is to define, with an absolute value of about `most` at most.
pub(super) fn defined_var(most: f64, model: &mut Model) -> IntVar {
    let reach = (most * 1.000_001).ceil() as i64;
    let var = model.int_var(-reach..=reach);
    model.defined.insert(var.index(), most);
    var
}

/// A variable that equals an integer expression, for a constraint that takes only variables.
pub(super) fn var(expr: &Expr, definer: &mut Definer<'_>) -> PyResult<IntVar> {
    Ok(match (expr.value.as_var(), expr.value.as_int()) {
        (Some(var), _) => var,
        (_, Some(number)) => definer.model.constant(number),
        _ if expr.is_partial => definer.define_partly(expr.value.sum()?),
        _ => definer.model.define(expr.value.sum()?),
    })
}

pub(super) fn vars(exprs: &[Expr], definer: &mut Definer<'_>) -> PyResult<Vec<IntVar>> {
    exprs.iter().map(|expr| var(expr, definer)).collect()
}

/// The same for truths.
pub(super) fn literals(exprs: &[Expr], definer: &mut Definer<'_>) -> PyResult<Vec<Literal>> {
    let literal = |expr: &Expr| match expr.value.relation()?.statement.as_literal() {
        Some(literal) => Ok(literal),
        None => Ok(var(expr, definer)?.into()),
    };
    exprs.iter().map(literal).collect()
}
