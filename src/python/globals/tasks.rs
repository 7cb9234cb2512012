//! Constraints on tasks in time, and on boxes in space.

use pyo3::prelude::*;

use super::constraint;
use crate::python::arguments::{Any, Definer, all, each, items, literals, one, truths, var, vars};
use crate::python::expr::Expr;
use crate::{Relation, Task};

struct Tasks {
    starts: Vec<Expr>,
    durations: Vec<Expr>,
    /// Empty if all are present.
    present: Vec<Expr>,
}

impl Tasks {
    fn read(starts: Vec<Expr>, durations: &Any<'_>, present: Option<&Any<'_>>) -> PyResult<Self> {
        let present = present.map(|present| truths(each(present, starts.len(), "present")?));
        Ok(Self {
            durations: each(durations, starts.len(), "durations")?,
            present: present.transpose()?.unwrap_or_default(),
            starts,
        })
    }

    fn operands(&self) -> Vec<Expr> {
        [&self.starts[..], &self.durations, &self.present].concat()
    }

    fn state(&self, definer: &mut Definer<'_>) -> PyResult<Vec<Task>> {
        let mut present = literals(&self.present, definer)?.into_iter();
        let task = |(start, duration)| match present.next() {
            Some(presence) => Task::optional(start, duration, presence),
            None => Task::new(start, duration),
        };
        Ok(vars(&self.starts, definer)?
            .into_iter()
            .zip(vars(&self.durations, definer)?)
            .map(task)
            .collect())
    }
}

/// No two tasks overlap. With `present`, only those count for which that is true.
#[pyfunction]
#[pyo3(signature = (starts, durations, *, present = None))]
pub fn disjunctive(
    starts: &Any<'_>,
    durations: &Any<'_>,
    present: Option<&Any<'_>>,
) -> PyResult<Expr> {
    let tasks = Tasks::read(all(starts)?, durations, present)?;
    constraint(&[&tasks.operands()], |definer| {
        Ok(crate::optional_disjunctive(tasks.state(definer)?))
    })
}

/// The `demands` of the tasks that run at any time add up to at most the `capacity`.
/// With `present`, only those tasks count for which that is true.
#[pyfunction]
#[pyo3(signature = (starts, durations, demands, capacity, *, present = None))]
pub fn cumulative(
    starts: &Any<'_>,
    durations: &Any<'_>,
    demands: &Any<'_>,
    capacity: &Any<'_>,
    present: Option<&Any<'_>>,
) -> PyResult<Expr> {
    let tasks = Tasks::read(all(starts)?, durations, present)?;
    let (demands, capacity) = (each(demands, tasks.starts.len(), "demands")?, [one(capacity)?]);
    constraint(&[&tasks.operands(), &demands, &capacity], |definer| {
        let users = tasks.state(definer)?.into_iter().zip(vars(&demands, definer)?);
        Ok(crate::optional_cumulative(users, var(&capacity[0], definer)?))
    })
}

fn stand_for(
    whole: &Tasks,
    parts: &Tasks,
    state: impl FnOnce(Task, Vec<Task>) -> Relation,
) -> PyResult<Expr> {
    constraint(&[&whole.operands(), &parts.operands()], |definer| {
        Ok(state(whole.state(definer)?[0], parts.state(definer)?))
    })
}

/// Exactly one of the tasks is `present`, and has this `start` and `duration`; or none is, if `occurs` is false.
#[pyfunction]
#[pyo3(signature = (start, duration, starts, durations, *, present, occurs = None))]
pub fn alternative(
    start: &Any<'_>,
    duration: &Any<'_>,
    starts: &Any<'_>,
    durations: &Any<'_>,
    present: &Any<'_>,
    occurs: Option<&Any<'_>>,
) -> PyResult<Expr> {
    let whole = Tasks::read(vec![one(start)?], duration, occurs)?;
    stand_for(&whole, &Tasks::read(all(starts)?, durations, Some(present))?, crate::alternative)
}

/// `start` and `duration` cover the time from the first task that is `present` to the last. `occurs` is whether any is.
#[pyfunction]
#[pyo3(signature = (start, duration, starts, durations, *, present = None, occurs = None))]
pub fn span(
    start: &Any<'_>,
    duration: &Any<'_>,
    starts: &Any<'_>,
    durations: &Any<'_>,
    present: Option<&Any<'_>>,
    occurs: Option<&Any<'_>>,
) -> PyResult<Expr> {
    let whole = Tasks::read(vec![one(start)?], duration, occurs)?;
    stand_for(&whole, &Tasks::read(all(starts)?, durations, present)?, crate::span)
}

/// `positions` and `sizes` have the boxes in turn, each with so many `dimensions`.
fn apart(positions: &[Expr], sizes: &[Expr], dimensions: usize, strict: bool) -> PyResult<Expr> {
    constraint(&[positions, sizes], |definer| {
        let extents =
            Vec::from_iter(vars(positions, definer)?.into_iter().zip(vars(sizes, definer)?));
        let boxes = extents.chunks(dimensions.max(1)).map(<[_]>::to_vec);
        Ok(if strict { crate::diffn(boxes) } else { crate::diffn_nonstrict(boxes) })
    })
}

/// No two rectangles overlap. Unless `strict`, one without an area may lie anywhere.
#[pyfunction]
#[pyo3(signature = (x, y, widths, heights, *, strict = true))]
pub fn diffn(
    x: &Any<'_>,
    y: &Any<'_>,
    widths: &Any<'_>,
    heights: &Any<'_>,
    strict: bool,
) -> PyResult<Expr> {
    let pairs = |across: Vec<Expr>, up| {
        Vec::from_iter(across.into_iter().zip(up).flat_map(<[Expr; 2]>::from))
    };
    let x = all(x)?;
    let sizes = pairs(each(widths, x.len(), "widths")?, each(heights, x.len(), "heights")?);
    let y = each(y, x.len(), "y")?;
    apart(&pairs(x, y), &sizes, 2, strict)
}

/// `diffn` in any number of dimensions, with a row of `positions` and of `sizes` for each box.
#[pyfunction]
#[pyo3(signature = (positions, sizes, *, strict = true))]
pub fn diffn_k(positions: &Any<'_>, sizes: &Any<'_>, strict: bool) -> PyResult<Expr> {
    let rows = items(positions)?;
    let dimensions = rows.first().map_or(Ok(0), |row| all(row).map(|row| row.len()))?;
    let rows = rows.iter().map(|row| each(row, dimensions, "a row of positions"));
    let positions = rows.collect::<PyResult<Vec<_>>>()?.concat();
    apart(&positions, &each(sizes, positions.len(), "sizes")?, dimensions, strict)
}
