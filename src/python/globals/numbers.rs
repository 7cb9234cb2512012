//! Functions whose results are numbers.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::python::arguments::{Any, all, one, operand};
use crate::python::expr::Expr;
use crate::python::value::{Kind, Value};
use crate::{Decimal, Sum};

/// Applies the function for integers, unless an operand has decimals.
fn apply(
    operands: &[Expr],
    whole: impl FnOnce(Vec<Sum>) -> Sum,
    real: impl FnOnce(Vec<Decimal>) -> Decimal,
) -> PyResult<Value> {
    let values = operands.iter().map(|operand| &operand.value);
    Ok(match values.clone().map(Value::kind).max() {
        None => {
            return Err(PyValueError::new_err(
                "there is nothing to choose from: the list is empty",
            ));
        }
        Some(Kind::Decimal) => Value::Decimal(real(values.map(Value::decimal).collect())),
        _ => Value::Sum(whole(values.map(Value::sum).collect::<PyResult<_>>()?)),
    })
}

/// The operands of a maximum or a minimum. Beside others, an array might be meant element by element.
fn compared(operands: &Bound<'_, PyTuple>) -> PyResult<Vec<Expr>> {
    for argument in operands.iter().filter(|_| operands.len() > 1) {
        if operand(&argument)?.is_none() {
            return Err(PyTypeError::new_err(
                "give one collection, or several single expressions; `numpy.maximum` and `numpy.minimum` go element by element",
            ));
        }
    }
    all(operands)
}

/// The largest of some expressions.
#[pyfunction]
#[pyo3(signature = (*operands))]
pub fn maximum(operands: &Bound<'_, PyTuple>) -> PyResult<Expr> {
    let operands = compared(operands)?;
    Expr::of(&operands, |_| apply(&operands, Sum::max_of, Decimal::max_of))
}

/// The smallest of some expressions.
#[pyfunction]
#[pyo3(signature = (*operands))]
pub fn minimum(operands: &Bound<'_, PyTuple>) -> PyResult<Expr> {
    let operands = compared(operands)?;
    Expr::of(&operands, |_| apply(&operands, Sum::min_of, Decimal::min_of))
}

/// `array[index]`, counting from 0. Where there is no such element, any comparison of it is false.
#[pyfunction]
pub fn element(index: &Any<'_>, array: &Any<'_>) -> PyResult<Expr> {
    choose(&one(index)?, &all(array)?)
}

/// `then` if the `condition` holds, and `otherwise` if not.
#[pyfunction]
#[pyo3(name = "where")]
pub fn where_(condition: &Any<'_>, then: &Any<'_>, otherwise: &Any<'_>) -> PyResult<Expr> {
    choose(&one(condition)?.into_truth()?, &[one(otherwise)?, one(then)?])
}

fn choose(index: &Expr, entries: &[Expr]) -> PyResult<Expr> {
    Expr::of(entries.iter().chain([index]), |_| {
        let position = index.value.sum()?;
        match entries.iter().map(|entry| entry.value.as_int()).collect::<Option<Vec<_>>>() {
            Some(table) if !table.is_empty() => Ok(Value::Sum(Sum::lookup(position, table))),
            _ => apply(
                entries,
                |sums| Sum::element(position.clone(), sums),
                |reals| Decimal::element(position.clone(), reals),
            ),
        }
    })
    .map(|chosen| chosen.needing(index, |(least, most)| least >= 0 && most < entries.len() as i64))
}

/// The quotient rounded towards zero, as in MiniZinc and CP-SAT. `//` rounds down.
#[pyfunction]
pub fn quotient(dividend: &Any<'_>, divisor: &Any<'_>) -> PyResult<Expr> {
    let (left, right) = (one(dividend)?, one(divisor)?);
    Expr::of([&left, &right], |_| Ok(Value::Sum(left.value.sum()? / right.value.sum()?)))
        .map(|result| result.divided_by(&right))
}

/// The remainder with the dividend's sign, as in MiniZinc and CP-SAT. That of `%` has the divisor's.
#[pyfunction]
pub fn remainder(dividend: &Any<'_>, divisor: &Any<'_>) -> PyResult<Expr> {
    let (left, right) = (one(dividend)?, one(divisor)?);
    Expr::of([&left, &right], |_| Ok(Value::Sum(left.value.sum()? % right.value.sum()?)))
        .map(|result| result.divided_by(&right))
}
