//! A question that is being answered, and the solutions and pictures that it gives.

use std::sync::{Arc, Mutex};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use super::arguments::{Any, one};
use super::model::{Builder, Dimensions, dimensions, post};
use super::owner::{Alarm, Owner};
use super::value::Value;
use crate::cli::embedded::{self, End, News, Question};
use crate::decimal::Precision;
use crate::model::schema::layout::Layout;
use crate::model::schema::values::ValueType;
use crate::threads::lock;
use crate::{Cancel, Error, Fraction, Model, Solution, Stats};

/// The lines of events, the warnings, the drawings, and at the end the reason for any stop and the effort.
type Reply<'py> = (
    Bound<'py, PyBytes>,
    Vec<String>,
    Vec<Drawing>,
    Option<(Option<&'static str>, Bound<'py, PyDict>)>,
);

/// A verb that runs on a thread of its own.
#[pyclass(frozen, module = "ferz._native")]
pub(super) struct Call {
    call: Mutex<embedded::Call>,
    cancel: Cancel,
    owner: Arc<Owner>,
    model: Arc<Model>,
    alarm: Arc<Alarm>,
}

#[pymethods]
impl Call {
    /// Without a `builder`, the `arguments` name a model's file. `assumed` has more rules for this question alone.
    #[new]
    fn new(
        builder: Option<&Builder>,
        assumed: Vec<(String, Any<'_>)>,
        arguments: Vec<String>,
        data: Option<String>,
        answer: Option<String>,
        on: Vec<String>,
        clues: Vec<String>,
    ) -> PyResult<Self> {
        let owner = builder.map(|builder| Arc::clone(&builder.owner)).unwrap_or_default();
        let mut rules = Vec::new();
        for (builder, (name, constraints)) in builder.into_iter().cycle().zip(assumed) {
            rules.push((name, builder.relations(&constraints)?));
        }
        let (mut model, alarm) = (owner.model(), owner.alarms.listen());
        // What a kernel has compiled from a function that failed is wrong, and a clone keeps none of it.
        if owner.alarms.was_raised() {
            model = Arc::new(Model::clone(&model));
        }
        for (name, relations) in rules {
            Arc::make_mut(&mut model).attempt(|model| post(relations, Some(&name), model))?;
        }
        let question = Question {
            arguments,
            model: builder.map(|_| Arc::clone(&model)),
            data,
            answer,
            on,
            clues,
        };
        let call = embedded::Call::start(question).map_err(PyValueError::new_err)?;
        let cancel = call.cancel();
        *lock(&alarm.cancel) = cancel.clone();
        Ok(Self { call: Mutex::new(call), cancel, owner, model, alarm })
    }

    /// Waits a moment for what has happened since the last look.
    fn poll<'py>(&self, py: Python<'py>) -> PyResult<Reply<'py>> {
        let News { events, warnings, drawings, end } = py.detach(|| lock(&self.call).poll());
        self.alarm.check()?;
        let end = match end {
            None => None,
            Some((End::Refused(why), _)) => return Err(PyValueError::new_err(why)),
            Some((End::Stopped(why), stats)) => Some((Some(why), effort(py, &stats)?)),
            Some((End::Complete, stats)) => Some((None, effort(py, &stats)?)),
        };
        Ok((PyBytes::new(py, &events), warnings, drawings.into_iter().map(Drawing).collect(), end))
    }

    /// Stops the search, which still reports what it has found.
    fn cancel(&self) {
        self.cancel.cancel();
    }

    /// Stops the search, and waits until it has tidied up.
    fn close(&self, py: Python<'_>) {
        py.detach(|| lock(&self.call).close());
    }

    /// The solution that an event gives as numbers.
    fn values(&self, numbers: Vec<i64>) -> Values {
        Values {
            solution: self.model.solution(numbers),
            model: Arc::clone(&self.model),
            owner: Arc::clone(&self.owner),
        }
    }
}

fn effort<'py>(py: Python<'py>, stats: &Stats) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(py);
    let &Stats { nodes, failures, propagations, restarts, conflicts, .. } = stats;
    let counts = [
        ("nodes", nodes),
        ("failures", failures),
        ("propagations", propagations),
        ("restarts", restarts),
        ("conflicts", conflicts),
    ];
    counts.into_iter().try_for_each(|(name, count)| fields.set_item(name, count))?;
    fields.set_item("seconds", stats.elapsed.as_secs_f64())?;
    Ok(fields)
}

/// A finding, in words or as a picture.
#[pyclass(frozen, module = "ferz._native")]
pub(super) struct Drawing(embedded::Drawing);

#[pymethods]
impl Drawing {
    fn text(&self) -> String {
        self.0.text()
    }

    fn svg(&self) -> String {
        self.0.svg()
    }
}

/// A solution of a model that was built in Python.
#[pyclass(frozen, module = "ferz._native")]
pub(super) struct Values {
    solution: Solution,
    /// As it was when it was solved.
    model: Arc<Model>,
    owner: Arc<Owner>,
}

#[pymethods]
impl Values {
    /// The value of each expression.
    fn read<'py>(&self, py: Python<'py>, exprs: Vec<Any<'py>>) -> PyResult<Vec<Any<'py>>> {
        let alarm = self.owner.alarms.listen();
        let read = |expr: &Any<'py>| {
            let expr = one(expr)?;
            expr.check_is_of(&self.owner)?;
            match evaluate(&expr.value, &self.model, &self.solution)? {
                Value::Bool(truth) => truth.into_bound_py_any(py),
                Value::Float(float) => float.into_bound_py_any(py),
                whole => whole.as_int().into_bound_py_any(py),
            }
        };
        let values = exprs.iter().map(read).collect();
        alarm.check().and(values)
    }

    fn names(&self) -> Vec<&str> {
        self.model.schema().entries().iter().map(|entry| entry.name()).collect()
    }

    /// The values of an entry in reading order, whether they are truths, and its dimensions.
    fn entry(&self, name: &str) -> PyResult<(Vec<i64>, bool, Dimensions)> {
        let entry =
            self.model.schema().get(name).ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
        let are_truths = *entry.layout.element() == Layout::Single(ValueType::Boolean);
        Ok((
            entry.vars().iter().filter_map(|&var| self.solution.get(var)).collect(),
            are_truths,
            dimensions(entry),
        ))
    }

    fn svg(&self) -> String {
        embedded::draw(Arc::clone(&self.model), &self.solution)
    }
}

/// The constant that a value comes to in a model whose variables are all constants.
pub(super) fn settle(value: &Value, model: &Model) -> PyResult<Value> {
    evaluate(value, model, &model.solution(model.vars().map(|var| model.bounds(var).0).collect()))
}

/// The constant that a value comes to in a solution.
fn evaluate(value: &Value, model: &Model, solution: &Solution) -> PyResult<Value> {
    let is_late = std::cell::Cell::new(false);
    let read = |var| {
        solution.get(var).unwrap_or_else(|| {
            is_late.set(true);
            0
        })
    };
    let undefined = || {
        PyValueError::new_err(
            "the expression has no value: it divides by zero, or picks an element that is not there",
        )
    };
    let constant = match value {
        &Value::Var(var) => Ok(Value::Int(read(var))),
        &Value::Flag(var) => Ok(Value::Bool(read(var) == 1)),
        Value::Chain(_) => evaluate(&value.unchained(), model, solution),
        Value::Sum(sum) => (sum.value(&read).ok_or_else(undefined))
            .and_then(|total| Ok(Value::Int(total.try_into().map_err(|_| Error::OutOfRange)?))),
        Value::Relation(relation) => match relation.statement.body.mistake() {
            Some(mistake) => Err(mistake.into()),
            None => Ok(Value::Bool(relation.statement.holds(&read))),
        },
        Value::Decimal(decimal) => {
            let scale =
                |precision| ((), vec![decimal.scaled(precision, &|var| model.magnitude(var))]);
            let (sum, unit) = Precision::choose(scale)?.1.remove(0).into_parts()?;
            let fraction =
                sum.value(&read).and_then(|total| Fraction::new(total, unit.denominator));
            fraction.map(|fraction| Value::Float(fraction.to_f64())).ok_or_else(undefined)
        }
        constant => Ok(constant.clone()),
    };
    if is_late.get() {
        return Err(PyValueError::new_err(
            "the solution has no value for a variable that was made after it, or is out of range",
        ));
    }
    constant
}
