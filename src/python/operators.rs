//! The methods of the class `Expr`.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::PyInt;

use super::arguments::{Any, operand, unexpected};
use super::arithmetic;
use super::expr::Expr;
use super::value::Value;

type Reply = PyResult<Py<PyAny>>;

fn is_no_operand(object: &Any<'_>) -> PyResult<bool> {
    Ok(object.is_none() || object.hasattr("__len__")? && !object.hasattr("__array__")?)
}

/// Whether pandas is comparing elements. It takes a `TypeError` to mean that they differ.
fn is_in_pandas(py: Python<'_>) -> PyResult<bool> {
    let globals = py.import("sys")?.call_method0("_getframe")?.getattr("f_globals")?;
    Ok(globals.get_item("__name__")?.str()?.to_str()?.starts_with("pandas.core.ops"))
}

impl Expr {
    /// Applies an operator, unless `other` is an array, to whose elements Python's `operator.{name}` is then applied.
    fn binary(
        &self,
        other: &Any<'_>,
        name: &str,
        is_right: bool,
        apply: impl FnOnce(&Self, &Self) -> PyResult<Self>,
    ) -> Reply {
        let py = other.py();
        if let Some(other) = operand(other)? {
            let result = if is_right { apply(&other, self) } else { apply(self, &other) };
            return Ok(Py::new(py, result?)?.into_any());
        }
        if !other.hasattr("__array__")? {
            return Ok(py.NotImplemented());
        }
        let arrays = py.import("ferz._arrays")?;
        Ok(arrays.call_method1("broadcast", (name, self.clone(), other, is_right))?.unbind())
    }

    /// Applies an operator that is a method, and so has no other operand to turn to.
    fn method(&self, other: &Any<'_>, is_right: bool) -> Reply {
        let reply = self.binary(other, "implies", is_right, Self::implication)?;
        if reply.is(other.py().NotImplemented()) { Err(unexpected(other)) } else { Ok(reply) }
    }
}

#[pymethods]
impl Expr {
    /// NumPy then leaves an operator between one of its arrays and an expression to this class.
    #[classattr]
    #[pyo3(name = "__array_priority__")]
    const PRIORITY: f64 = 100.0;

    /// And so does pandas.
    #[classattr]
    #[pyo3(name = "__pandas_priority__")]
    const PANDAS_PRIORITY: u32 = 5000;

    /// The constraint that `consequence` holds whenever this does.
    fn implies(&self, consequence: &Any<'_>) -> Reply {
        self.method(consequence, false)
    }

    /// The constraint that this holds whenever `condition` does.
    fn only_if(&self, condition: &Any<'_>) -> Reply {
        self.method(condition, true)
    }

    fn __richcmp__(&self, other: &Any<'_>, op: CompareOp) -> Reply {
        // Python would call these unequal, and a model would quietly have no solution.
        if !other.is_instance_of::<Self>()
            && !other.is_instance_of::<PyInt>()
            && is_no_operand(other)?
        {
            return Err(unexpected(other));
        }
        let name = ["lt", "le", "eq", "ne", "gt", "ge"][op as usize];
        self.binary(other, name, false, |left, right| {
            Self::of([left, right], |_| left.value.compare(op, &right.value))
        })
    }

    fn __pow__(&self, other: &Any<'_>, modulus: &Any<'_>) -> Reply {
        if modulus.is_none() {
            self.binary(other, "pow", false, Self::power)
        } else {
            Ok(other.py().NotImplemented())
        }
    }

    fn __rpow__(&self, other: &Any<'_>, modulus: &Any<'_>) -> Reply {
        if modulus.is_none() {
            self.binary(other, "pow", true, Self::power)
        } else {
            Ok(other.py().NotImplemented())
        }
    }

    fn __neg__(&self) -> PyResult<Self> {
        Self::of([self], |_| arithmetic::negated(&self.value))
    }

    fn __pos__(&self) -> Self {
        self.clone()
    }

    fn __abs__(&self) -> PyResult<Self> {
        Self::of([self], |_| arithmetic::abs(&self.value))
    }

    fn __invert__(&self) -> PyResult<Self> {
        Self::of([self], |_| match self.clone().into_truth()?.value {
            Value::Flag(var) => Ok(Value::Flag(1 - var)),
            truth => Ok((!truth.relation()?).into()),
        })
    }

    fn __bool__(&self, py: Python<'_>) -> PyResult<bool> {
        if is_in_pandas(py).unwrap_or(false) {
            return Err(PyValueError::new_err(
                "pandas cannot compare expressions; write `ferz.array(series) == …`",
            ));
        }
        Err(PyTypeError::new_err(format!(
            "the expression `{}` has no truth value until the model is solved, so it cannot be used in `if`, \
                `and`, `or`, `not`, `in`, `max` or `a < x < b`; use `&`, `|`, `~`, `implies`, `ferz.member` or `ferz.maximum`",
            self.__repr__()
        )))
    }

    fn __hash__(this: &Bound<'_, Self>) -> usize {
        this.as_ptr().addr() / 16
    }

    fn __repr__(&self) -> String {
        self.text()
    }

    fn __add__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "add", false, Self::plus)
    }

    fn __radd__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "add", true, Self::plus)
    }

    fn __sub__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "sub", false, Self::minus)
    }

    fn __rsub__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "sub", true, Self::minus)
    }

    fn __mul__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "mul", false, Self::times)
    }

    fn __rmul__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "mul", true, Self::times)
    }

    fn __truediv__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "truediv", false, Self::ratio)
    }

    fn __rtruediv__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "truediv", true, Self::ratio)
    }

    fn __floordiv__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "floordiv", false, Self::division::<0>)
    }

    fn __rfloordiv__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "floordiv", true, Self::division::<0>)
    }

    fn __mod__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "mod", false, Self::division::<1>)
    }

    fn __rmod__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "mod", true, Self::division::<1>)
    }

    fn __and__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "and_", false, Self::and)
    }

    fn __rand__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "and_", true, Self::and)
    }

    fn __or__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "or_", false, Self::or)
    }

    fn __ror__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "or_", true, Self::or)
    }

    fn __xor__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "xor", false, Self::xor)
    }

    fn __rxor__(&self, other: &Any<'_>) -> Reply {
        self.binary(other, "xor", true, Self::xor)
    }
}
