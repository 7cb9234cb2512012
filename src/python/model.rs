//! The half of the class `Model` that states a problem.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::arguments::{Any, Definer, all, each, integer, integers, one, operand, truths, vars};
use super::expr::Expr;
use super::owner::Owner;
use super::value::Value;
use crate::cli::built::position;
use crate::model::MAX_VARS;
use crate::{Branching, Decimal, Entry, IndexSet, IntVar, Model, Relation};

/// The length of a dimension, or a label for each index.
#[derive(FromPyObject)]
enum Dimension {
    Length(usize),
    Labels(Vec<String>),
}

/// The length and any labels of each dimension of an array.
pub(super) type Dimensions = Vec<(usize, Option<Vec<String>>)>;

/// The methods of `ferz.Model` that state a problem.
#[pyclass(frozen, subclass, module = "ferz._native")]
pub(super) struct Builder {
    pub(super) owner: Arc<Owner>,
}

impl Builder {
    /// Names the variables that `make` makes. Without `dimensions` that is one.
    fn declare(
        &self,
        name: Option<String>,
        dimensions: Vec<IndexSet>,
        are_truths: bool,
        make: impl FnOnce(&mut Model) -> Vec<IntVar>,
    ) -> PyResult<Vec<Expr>> {
        let vars = self.owner.add(|model| {
            let unnamed = |model: &Model| {
                // An empty array takes no number of its own.
                let names = (model.vars().len()..).map(|number| format!("_{number}"));
                names.into_iter().find(|name| model.schema().get(name).is_none())
            };
            let name = name.or_else(|| unnamed(model)).unwrap_or_default();
            let vars = make(model);
            if model.validate([]).is_ok() {
                let entry = Entry::array(name, dimensions, &vars[..]);
                model.declare(if are_truths { entry.booleans() } else { entry });
            }
            vars
        })?;
        let value = if are_truths { Value::Flag } else { Value::Var };
        Ok(vars
            .into_iter()
            .map(|var| Expr {
                owner: Some(Arc::clone(&self.owner)),
                value: value(var),
                size: 1,
                is_partial: false,
            })
            .collect())
    }

    pub(super) fn relations(&self, constraints: &Any<'_>) -> PyResult<Vec<Relation>> {
        let relation = |expr: &Expr| {
            expr.check_is_of(&self.owner)?;
            expr.value.relation()
        };
        match operand(constraints)?.as_deref().map(relation) {
            Some(Ok(relation)) => Ok(vec![relation]),
            _ => truths(all(constraints)?)?.iter().map(relation).collect(),
        }
    }

    fn aim(
        &self,
        goals: &[Any<'_>],
        is_first: bool,
        then: fn(&mut Model, Decimal),
    ) -> PyResult<()> {
        let goal = |goal: &Any<'_>| -> PyResult<Decimal> {
            let goal = one(goal)?;
            goal.check_is_of(&self.owner)?;
            Ok(goal.value.decimal())
        };
        let goals = goals.iter().map(goal).collect::<PyResult<Vec<_>>>()?;
        Ok(self.owner.change(|model| {
            if is_first {
                model.drop_objective();
            }
            goals.into_iter().for_each(|goal| then(model, goal));
        })?)
    }
}

fn bounds(lower: &Expr, upper: &Expr) -> PyResult<(i64, i64)> {
    let (lower, upper) = (integer(lower, "lower")?, integer(upper, "upper")?);
    if lower > upper {
        return Err(PyValueError::new_err(format!(
            "the lower bound {lower} is above the upper bound {upper}"
        )));
    }
    Ok((lower, upper))
}

#[pymethods]
impl Builder {
    #[new]
    fn new() -> Self {
        Self { owner: Arc::default() }
    }

    /// An integer variable from `lower` to `upper`, both included.
    #[pyo3(signature = (lower, upper, name = None))]
    fn int_var(&self, lower: &Any<'_>, upper: &Any<'_>, name: Option<String>) -> PyResult<Expr> {
        let (lower, upper) = bounds(&one(lower)?, &one(upper)?)?;
        Ok(self
            .declare(name, Vec::new(), false, |model| vec![model.int_var(lower..=upper)])?
            .remove(0))
    }

    /// An integer variable that takes one of these `values`.
    #[pyo3(signature = (values, name = None))]
    fn int_var_from(&self, values: &Any<'_>, name: Option<String>) -> PyResult<Expr> {
        let values = integers(&all(values)?, "values")?;
        if values.is_empty() {
            return Err(PyValueError::new_err("a variable needs at least one value"));
        }
        Ok(self
            .declare(name, Vec::new(), false, |model| vec![model.int_var_from(values)])?
            .remove(0))
    }

    /// A variable that is true or false, and counts 1 or 0 in a sum.
    #[pyo3(signature = (name = None))]
    fn bool_var(&self, name: Option<String>) -> PyResult<Expr> {
        Ok(self.declare(name, Vec::new(), true, |model| vec![model.bool_var()])?.remove(0))
    }

    /// Requires a constraint, or each in a list or an array.
    ///
    /// A `name` makes it a rule, or one more part of the rule of that name. `check`, `repair` and `hint` speak of rules.
    #[pyo3(signature = (constraints, name = None))]
    fn add(&self, constraints: &Any<'_>, name: Option<&str>) -> PyResult<()> {
        let relations = self.relations(constraints)?;
        Ok(self.owner.add(|model| post(relations, name, model))?)
    }

    /// Asks for the smallest value of a goal, in place of any earlier goals. Each further one only breaks ties.
    #[pyo3(signature = (*goals))]
    fn minimize(&self, goals: &Bound<'_, PyTuple>) -> PyResult<()> {
        self.aim(&Vec::from_iter(goals), true, Model::then_minimize)
    }

    /// Asks for the largest value of a goal, in place of any earlier goals. Each further one only breaks ties.
    #[pyo3(signature = (*goals))]
    fn maximize(&self, goals: &Bound<'_, PyTuple>) -> PyResult<()> {
        self.aim(&Vec::from_iter(goals), true, Model::then_maximize)
    }

    /// Adds a goal to minimise, which decides only between solutions that are equally good by the earlier ones.
    fn then_minimize(&self, goal: Any<'_>) -> PyResult<()> {
        self.aim(&[goal], false, Model::then_minimize)
    }

    /// Adds a goal to maximise, which decides only between solutions that are equally good by the earlier ones.
    fn then_maximize(&self, goal: Any<'_>) -> PyResult<()> {
        self.aim(&[goal], false, Model::then_maximize)
    }

    /// Adds a step to the model's own search, with heuristics by name, such as `"dom"` and `"min"`.
    #[pyo3(signature = (variables, *, var_order = None, value_order = None))]
    fn branch(
        &self,
        variables: &Any<'_>,
        var_order: Option<&str>,
        value_order: Option<&str>,
    ) -> PyResult<()> {
        let variables = all(variables)?;
        variables.iter().try_for_each(|var| var.check_is_of(&self.owner))?;
        let mut step =
            Branching::new(self.owner.add(|model| vars(&variables, &mut Definer::new(model)))??);
        step = var_order.map(str::parse).transpose()?.into_iter().fold(step, Branching::var_order);
        step =
            value_order.map(str::parse).transpose()?.into_iter().fold(step, Branching::value_order);
        Ok(self.owner.add(|model| model.branch(step))?)
    }

    /// The variables of an array, in reading order.
    fn _array(
        &self,
        shape: Vec<Dimension>,
        lower: &Any<'_>,
        upper: &Any<'_>,
        name: Option<String>,
        are_truths: bool,
    ) -> PyResult<Vec<Expr>> {
        let dimensions = Vec::from_iter(shape.into_iter().map(|dimension| match dimension {
            Dimension::Length(length) => IndexSet::counting(0, length),
            Dimension::Labels(words) => IndexSet::labels(words),
        }));
        let count = dimensions
            .iter()
            .fold(1, |count: usize, dimension| count.saturating_mul(dimension.len()));
        if count > MAX_VARS {
            return Err(PyValueError::new_err(format!(
                "a model holds at most {MAX_VARS} variables"
            )));
        }
        let (lower, upper) = (each(lower, count, "lower")?, each(upper, count, "upper")?);
        let ranges = lower
            .iter()
            .zip(&upper)
            .map(|(lower, upper)| bounds(lower, upper))
            .collect::<PyResult<Vec<_>>>()?;
        self.declare(name, dimensions, are_truths, |model| {
            ranges.into_iter().map(|(lower, upper)| model.int_var(lower..=upper)).collect()
        })
    }

    /// The entry that has a variable, and its number there in reading order.
    fn _locate(&self, variable: &Expr) -> PyResult<(String, usize)> {
        variable.check_is_of(&self.owner)?;
        let model = self.owner.model();
        let var = variable
            .value
            .as_var()
            .filter(|&var| model.validate([var]).is_ok() && var == var.base());
        let found = var.and_then(|var| model.schema().entry_at(position(var.index(), &model)?));
        let (entry, number) = found.ok_or_else(|| {
            PyValueError::new_err("expected a variable, but this is an expression")
        })?;
        Ok((entry.name().into(), number))
    }

    /// The length and any labels of each dimension of an entry.
    fn _dimensions(&self, name: &str) -> Dimensions {
        self.owner.model().schema().get(name).map(dimensions).unwrap_or_default()
    }

    /// The number of variables that have names, of constraints and of goals.
    fn _size(&self) -> (usize, usize, usize) {
        let model = self.owner.model();
        (
            model.schema().vars().count(),
            model.statements.len() - model.defined.len(),
            model.goals.len(),
        )
    }
}

pub(super) fn post(relations: Vec<Relation>, rule: Option<&str>, model: &mut Model) {
    for relation in relations {
        match rule {
            Some(name) => model.rule(name, relation),
            None => model.post(relation),
        }
    }
}

pub(super) fn dimensions(entry: &Entry) -> Dimensions {
    let labels = |set: &IndexSet| {
        set.range().is_none().then(|| (0..set.len()).map(|at| set.word(at)).collect())
    };
    entry.dimensions().iter().map(|set| (set.len(), labels(set))).collect()
}
