//! Tasks that share a resource: one at a time, or up to a capacity.
//!
//! Edge finding has no short reasons. While learning, orders and overload checking stand in for it.

mod energy;
mod orders;
mod overload;
mod sequence;
#[cfg(test)]
mod tests;
mod timetable;
mod window;

use std::cmp::Reverse;

use crate::engine::{Fail, IntVar, Setup};
use crate::model::{Constraint, Shape, Usage};

/// Requires tasks, each `(start, duration)`, not to overlap.
///
/// Durations are at least 0, and a task of no duration may lie anywhere.
///
/// ```
/// # use ferz::{Model, Solver, disjunctive};
/// let mut model = Model::new();
/// let (starts, two) = (model.int_vars(3, 0..=4), model.constant(2));
/// model.post(disjunctive(starts.iter().map(|&start| (start, two))));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 6);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn disjunctive(tasks: impl IntoIterator<Item = (IntVar, IntVar)>) -> impl Constraint {
    Disjunctive { vars: tasks.into_iter().flat_map(<[_; 2]>::from).collect() }
}

/// Requires tasks, each `(start, duration, demand)`, never to need more than `capacity` together.
///
/// Durations and demands are at least 0, and so is the capacity if there is a task.
///
/// ```
/// # use ferz::{Model, Solver, cumulative};
/// let mut model = Model::new();
/// let (starts, one, two) = (model.int_vars(3, 0..=1), model.constant(1), model.constant(2));
/// model.post(cumulative(starts.iter().map(|&start| (start, one, one)), two));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 6);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn cumulative(
    tasks: impl IntoIterator<Item = (IntVar, IntVar, IntVar)>,
    capacity: IntVar,
) -> impl Constraint {
    let vars = tasks.into_iter().flat_map(<[_; 3]>::from);
    Cumulative { vars: vars.chain([capacity]).collect() }
}

#[derive(Clone, Copy)]
struct Task {
    start: IntVar,
    duration: IntVar,
    demand: IntVar,
}

/// Whether `(start, duration, demand)` tasks stay within a capacity that is not negative.
fn fits(tasks: impl Iterator<Item = (i64, i64, i64)>, capacity: i64) -> bool {
    let mut events = Vec::new();
    for (start, duration, demand) in tasks {
        if duration < 0 || demand < 0 || capacity < 0 {
            return false;
        }
        events.extend([(start, demand), (start + duration, -demand)]);
    }
    events.sort_unstable();
    let mut height = 0;
    events.iter().all(|&(_, change)| {
        height += i128::from(change);
        height <= capacity.into()
    })
}

struct Disjunctive {
    /// Each task's start and duration.
    vars: Vec<IntVar>,
}

impl Constraint for Disjunctive {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        fits(values.chunks_exact(2).map(|v| (v[0], v[1], 1)), 1)
    }

    fn shape(&self) -> Shape<'_> {
        let usage =
            |v: &[IntVar]| Usage { start: v[0], duration: v[1], demand: None, presence: None };
        Shape::Resource(self.vars.chunks_exact(2).map(usage).collect(), None)
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let tasks = self.vars.chunks_exact(2).map(|v| (v[0], v[1]));
        (tasks.clone()).try_for_each(|(_, duration)| setup.set_min(duration, 0))?;
        let tasks: Vec<_> = tasks.collect();
        setup.starts.extend(tasks.iter().map(|task| task.0));
        if !setup.learns {
            sequence::post(tasks, setup);
            return Ok(());
        }
        let one = setup.auxiliary(1, 1);
        let task = |&(start, duration)| Task { start, duration, demand: one };
        let tasks: Vec<_> = tasks.iter().map(task).collect();
        if !orders::post(&tasks, setup)? {
            timetable::post(&tasks, one, setup);
        }
        overload::post(&tasks, one, setup);
        Ok(())
    }
}

struct Cumulative {
    /// Each task's start, duration and demand, and then the capacity.
    vars: Vec<IntVar>,
}

impl Constraint for Cumulative {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        let tasks = values.chunks_exact(3).map(|v| (v[0], v[1], v[2]));
        fits(tasks, values[values.len() - 1])
    }

    fn shape(&self) -> Shape<'_> {
        let usage = |v: &[IntVar]| Usage {
            start: v[0],
            duration: v[1],
            demand: Some(v[2]),
            presence: None,
        };
        Shape::Resource(self.vars.chunks_exact(3).map(usage).collect(), self.vars.last().copied())
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (mut tasks, capacity) = (Vec::new(), self.vars[self.vars.len() - 1]);
        for vars in self.vars.chunks_exact(3) {
            let (start, duration, demand) = (vars[0], vars[1], vars[2]);
            for var in [duration, demand, capacity] {
                setup.set_min(var, 0)?;
            }
            if setup.max(duration) > 0 && setup.max(demand) > 0 {
                tasks.push(Task { start, duration, demand });
            }
        }
        if tasks.is_empty() {
            return Ok(());
        }
        setup.starts.extend(tasks.iter().map(|task| task.start));
        tasks.sort_by_key(|task| Reverse(setup.min(task.demand)));
        let clash = |pair: &&[Task]| {
            setup.min(pair[0].demand) + setup.min(pair[1].demand) > setup.max(capacity)
        };
        let exclusive = &tasks[..=tasks.windows(2).take_while(clash).count()];
        timetable::post(&tasks, capacity, setup);
        if setup.learns {
            overload::post(&tasks, capacity, setup);
            return orders::post(exclusive, setup).map(drop);
        }
        let spans = exclusive.iter().map(|task| (task.start, task.duration));
        sequence::post(spans.collect(), setup);
        if exclusive.len() < tasks.len() {
            energy::post(&tasks, capacity, setup);
        }
        Ok(())
    }
}
