//! Tasks that share a resource: one at a time, or up to a capacity.
//!
//! Edge finding has no short reasons. While learning, orders and overload checking stand in for it.
//! An optional task counts once it is present. Until then, the rules only ask whether it could be.

mod energy;
mod grouping;
mod orders;
mod overload;
mod sequence;
mod task;
#[cfg(test)]
mod tests;
mod timetable;
mod window;

use std::cmp::Reverse;

pub use grouping::{alternative, span};

use self::task::Tasks;
use crate::engine::{Domains, Event, Fail, IntVar, Setup, Watches};
use crate::model::{Constraint, Shape, Task};

/// With more tasks, a demand stays a demand: the rules for optional tasks cost more than they save.
const MAX_RECAST: usize = 64;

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
    optional_disjunctive(tasks.into_iter().map(|(start, duration)| Task::new(start, duration)))
}

/// Like [`disjunctive`], for the tasks that are present. Even an absent one lasts at least 0.
///
/// ```
/// # use ferz::{Model, Solver, Task, optional_disjunctive};
/// let mut model = Model::new();
/// let (start, two, is_done) = (model.int_var(0..=1), model.constant(2), model.bool_var());
/// let tasks = [Task::optional(start, two, is_done), Task::new(two, two)];
/// model.post(optional_disjunctive(tasks));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 3);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn optional_disjunctive(tasks: impl IntoIterator<Item = Task>) -> impl Constraint {
    Disjunctive(Tasks::new(tasks))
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
    let user = |(start, duration, demand)| (Task::new(start, duration), demand);
    optional_cumulative(tasks.into_iter().map(user), capacity)
}

/// Like [`cumulative`], for the tasks that are present, each with its demand.
///
/// Durations, demands and the capacity are at least 0 even for absent tasks.
pub fn optional_cumulative(
    tasks: impl IntoIterator<Item = (Task, IntVar)>,
    capacity: IntVar,
) -> impl Constraint {
    let (tasks, demands): (Vec<_>, Vec<_>) = tasks.into_iter().unzip();
    let mut tasks = Tasks::new(tasks);
    tasks.vars.extend(demands.into_iter().chain([capacity]));
    Cumulative(tasks)
}

/// A task on a resource.
#[derive(Clone, Copy)]
struct User {
    task: Task,
    demand: IntVar,
}

impl User {
    /// Whether it is absent, or present with nothing left to choose.
    #[inline]
    fn is_settled(&self, domains: &Domains) -> bool {
        let vars = [self.task.start, self.task.duration, self.demand];
        let is_fixed = vars.map(|var| domains.size(var)) == [1; 3];
        self.task.is_present(domains).is_some_and(|is_present| is_fixed || !is_present)
    }

    /// Turns a demand of all or nothing into a presence, which is what models mean by it.
    fn recast(&mut self, setup: &mut Setup) {
        let (demand, all) = (self.demand, setup.max(self.demand));
        if self.task.presence.is_none() && setup.min(demand) == 0 && setup.size(demand) == 2 {
            (self.task.presence, self.demand) = (Some(demand.gt(0)), setup.auxiliary(all, all));
        }
    }
}

/// Wakes a propagator when the resource may have got tighter.
fn watch(mut watches: Watches<'_>, users: &[User], capacity: IntVar) {
    watches
        .on(Event::Bounds, users.iter().map(|user| user.task.start))
        .on(Event::Min, users.iter().flat_map(|user| [user.task.duration, user.demand]))
        .on(Event::Max, [capacity])
        .on_true(users.iter().filter_map(|user| user.task.presence));
}

/// Whether `((start, duration, presence), demand)` tasks stay within a capacity that is not negative.
fn fits(tasks: impl Iterator<Item = ((i64, i64, bool), i64)>, capacity: i64) -> bool {
    let mut events = Vec::new();
    for ((start, duration, is_present), demand) in tasks {
        if duration < 0 || demand < 0 || capacity < 0 {
            return false;
        } else if is_present {
            events.extend([(start, demand), (start + duration, -demand)]);
        }
    }
    events.sort_unstable();
    let mut height = 0;
    events.iter().all(|&(_, change)| {
        height += i128::from(change);
        height <= capacity.into()
    })
}

/// The task as the root leaves it, unless it is absent.
fn settle(task: &Task, setup: &mut Setup) -> Result<Option<Task>, Fail> {
    setup.set_min(task.duration, 0)?;
    Ok(match task.is_present(setup) {
        Some(true) => Some(Task::new(task.start, task.duration)),
        Some(false) => None,
        None => Some(*task),
    })
}

struct Disjunctive(Tasks);

impl Constraint for Disjunctive {
    fn vars(&self) -> &[IntVar] {
        &self.0.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        fits(self.0.read(values).map(|task| (task, 1)), 1)
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Resource(self.0.all.iter().map(|&task| (task, None)).collect(), None)
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let tasks = self.0.all.iter().filter_map(|task| settle(task, setup).transpose());
        let tasks = tasks.collect::<Result<Vec<_>, _>>()?;
        setup.starts.extend(tasks.iter().map(|task| task.start));
        if !setup.learns {
            sequence::post(tasks.clone(), setup);
            if tasks.iter().all(|task| task.presence.is_none()) {
                return Ok(());
            }
        }
        let one = setup.auxiliary(1, 1);
        let users: Vec<_> = tasks.iter().map(|&task| User { task, demand: one }).collect();
        if setup.learns && !orders::post(&tasks, setup)? {
            timetable::post(&users, one, setup);
        }
        overload::post(&users, one, setup);
        Ok(())
    }
}

/// After the tasks' variables come their demands, and then the capacity.
struct Cumulative(Tasks);

impl Cumulative {
    /// The demands and the capacity among the variables, or among their values.
    fn split<'a, T: Copy>(&self, all: &'a [T]) -> (&'a [T], T) {
        let last = all.len() - 1;
        (&all[last - self.0.all.len()..last], all[last])
    }
}

impl Constraint for Cumulative {
    fn vars(&self) -> &[IntVar] {
        &self.0.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        let (demands, capacity) = self.split(values);
        fits(self.0.read(values).zip(demands.iter().copied()), capacity)
    }

    fn shape(&self) -> Shape<'_> {
        let (demands, capacity) = self.split(&self.0.vars);
        let tasks = self.0.all.iter().zip(demands).map(|(&task, &demand)| (task, Some(demand)));
        Shape::Resource(tasks.collect(), Some(capacity))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (mut users, (demands, capacity)) = (Vec::new(), self.split(&self.0.vars));
        for (task, &demand) in self.0.all.iter().zip(demands) {
            let task = settle(task, setup)?;
            setup.set_min(demand, 0)?;
            setup.set_min(capacity, 0)?;
            let task = task.filter(|task| setup.max(task.duration) > 0 && setup.max(demand) > 0);
            users.extend(task.map(|task| User { task, demand }));
        }
        if users.len() <= MAX_RECAST {
            users.iter_mut().for_each(|user| user.recast(setup));
        }
        if users.is_empty() {
            return Ok(());
        }
        setup.starts.extend(users.iter().map(|user| user.task.start));
        users.sort_by_key(|user| Reverse(setup.min(user.demand)));
        let clash = |pair: &&[User]| {
            setup.min(pair[0].demand) + setup.min(pair[1].demand) > setup.max(capacity)
        };
        let count = 1 + users.windows(2).take_while(clash).count();
        let exclusive: Vec<_> = users[..count].iter().map(|user| user.task).collect();
        timetable::post(&users, capacity, setup);
        if setup.learns || users.iter().any(|user| user.task.presence.is_some()) {
            overload::post(&users, capacity, setup);
        }
        if setup.learns {
            return orders::post(&exclusive, setup).map(drop);
        }
        sequence::post(exclusive, setup);
        if count < users.len() {
            energy::post(&users, capacity, setup);
        }
        Ok(())
    }
}
