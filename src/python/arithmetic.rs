//! Python's arithmetic in the library's terms. Unlike Rust, it rounds quotients down, and `/` is exact.

use pyo3::exceptions::{PyTypeError, PyValueError, PyZeroDivisionError};
use pyo3::prelude::*;

use super::arguments::defined_var;
use super::owner::Owner;
use super::value::{Kind, Value};
use crate::{Error, Sum, pow};

/// From this number on, a float need not be the integer that it seems.
pub(super) const EXACT_FLOATS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A higher power of anything but -1, 0 and 1 is out of range.
const MAX_EXPONENT: i64 = 60;

fn has_decimals(left: &Value, right: &Value) -> bool {
    left.kind().max(right.kind()) == Kind::Decimal
}

pub(super) fn plus(left: &Value, right: &Value) -> PyResult<Value> {
    let shifted = left.as_var().zip(right.as_int()).or(right.as_var().zip(left.as_int()));
    Ok(match shifted {
        Some((var, shift)) => Value::Var(var + shift),
        None if has_decimals(left, right) => Value::Decimal(left.decimal() + right.decimal()),
        None => Value::Sum(left.sum()? + right.sum()?),
    })
}

pub(super) fn negated(value: &Value) -> PyResult<Value> {
    Ok(match (value.as_var(), value.as_int(), value.kind()) {
        (Some(var), ..) => Value::Var(-var),
        (_, Some(number), _) => Value::Int(number.checked_neg().ok_or(Error::OutOfRange)?),
        (.., Kind::Decimal) => Value::Decimal(-value.decimal()),
        _ => Value::Sum(-value.sum()?),
    })
}

pub(super) fn times(left: &Value, right: &Value) -> PyResult<Value> {
    Ok(match has_decimals(left, right) {
        true => Value::Decimal(left.decimal() * right.decimal()),
        false => Value::Sum(left.sum()? * right.sum()?),
    })
}

pub(super) fn abs(value: &Value) -> PyResult<Value> {
    Ok(match value.kind() {
        Kind::Decimal => Value::Decimal(value.decimal().abs()),
        _ => Value::Sum(value.sum()?.abs()),
    })
}

pub(super) fn ratio(left: &Value, right: &Value) -> PyResult<Value> {
    let divisor = match (right, right.as_int()) {
        (&Value::Float(float), _) => float,
        (_, Some(0)) => return Err(by_zero()),
        (_, Some(number)) if (number as f64).abs() < EXACT_FLOATS => number as f64,
        (_, Some(number)) => {
            return Err(PyValueError::new_err(format!(
                "the divisor {number} is too large for `/`; use `//`"
            )));
        }
        _ => {
            return Err(PyTypeError::new_err(
                "`/` divides only by a number; `//` divides by an expression",
            ));
        }
    };
    Ok(Value::Decimal(left.decimal() / divisor))
}

fn by_zero() -> PyErr {
    PyZeroDivisionError::new_err("division by zero")
}

/// The quotient, rounded down, and the remainder, which has the divisor's sign.
pub(super) fn divide(left: &Value, right: &Value, owner: &Owner) -> PyResult<[Sum; 2]> {
    let (model, dividend, divisor) = (owner.model(), left.sum()?, right.sum()?);
    let least = |value: &Value, sum: &Sum| match value
        .as_var()
        .filter(|&var| model.validate([var]).is_ok())
    {
        Some(var) => model.bounds(var).0 as f64,
        // The margin covers the rounding of floats.
        None => value.as_int().map_or_else(
            || -sum.magnitude(&|var| model.magnitude(var)) * 1.000_001,
            |number| number as f64,
        ),
    };
    let lowest = least(left, &dividend);
    Ok(match right.as_int() {
        Some(0) => return Err(by_zero()),
        _ if lowest >= 0.0 && least(right, &divisor) >= 0.0 => {
            [dividend.clone() / divisor.clone(), dividend % divisor]
        }
        // Lifted above zero, it rounds as it should.
        Some(step @ 1..) if -lowest < EXACT_FLOATS => {
            let steps = (-lowest / step as f64) as i64 + 1;
            let lifted = dividend + Sum::from(steps) * step;
            [lifted.clone() / step - steps, lifted % step]
        }
        _ => {
            let remainder =
                (dividend.clone() % divisor.clone() + divisor.clone()) % divisor.clone();
            [(dividend - remainder.clone()) / divisor, remainder]
        }
    })
}

pub(super) fn power(base: &Value, exponent: &Value, owner: &Owner) -> PyResult<Value> {
    if let Some(count) = exponent.as_int() {
        return match count {
            0 => Ok(Value::Int(1)),
            1..=MAX_EXPONENT => {
                (1..count).try_fold(base.clone(), |product, _| times(&product, base))
            }
            _ => Err(PyValueError::new_err(format!(
                "the exponent {count} is not from 0 to {MAX_EXPONENT}"
            ))),
        };
    }
    let (base, model) = (base.sum()?, owner.model());
    let exponent =
        exponent.as_var().filter(|&var| model.validate([var]).is_ok() && model.bounds(var).0 >= 0);
    let exponent = exponent.ok_or_else(|| {
        PyValueError::new_err("an exponent must be an integer or a variable, and never negative")
    })?;
    let most =
        base.magnitude(&|var| model.magnitude(var)).max(1.0).powf(model.bounds(exponent).1 as f64);
    drop(model);
    Ok(Value::Var(owner.add(|model| {
        let (base, result) = (model.define(base), defined_var(most, model));
        model.post(pow(base, exponent, result));
        result
    })?))
}
