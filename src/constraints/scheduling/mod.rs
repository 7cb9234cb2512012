//! Tasks that share a resource: one at a time, or up to a capacity.
//!
//! Edge finding has no short reasons. While learning, orders and overload checking stand in for it.
//! An optional task counts once it is present. Until then, the rules only ask whether it could be.

mod diffn;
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

pub(crate) use diffn::Diffn;
pub use diffn::{diffn, diffn_nonstrict};
pub(crate) use grouping::Span;
pub use grouping::{alternative, span};
pub use task::Task;

use super::{Body, Builtin, Relation, Scope, Substitution, Sum, Values, all_of, clause};
use crate::engine::{Domains, Event, Fail, IntVar, Setup, Watches};

/// With more tasks than this, there are too many pairs to state one by one.
const MAX_DECOMPOSED: usize = 300;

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
pub fn disjunctive(tasks: impl IntoIterator<Item = (IntVar, IntVar)>) -> Relation {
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
pub fn optional_disjunctive(tasks: impl IntoIterator<Item = Task>) -> Relation {
    Relation::new(Disjunctive { tasks: tasks.into_iter().collect() })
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
) -> Relation {
    let user = |(start, duration, demand)| (Task::new(start, duration), demand);
    optional_cumulative(tasks.into_iter().map(user), capacity)
}

/// Like [`cumulative`], for the tasks that are present, each with its demand.
///
/// Durations, demands and the capacity are at least 0 even for absent tasks.
pub fn optional_cumulative(
    tasks: impl IntoIterator<Item = (Task, IntVar)>,
    capacity: IntVar,
) -> Relation {
    let (tasks, demands) = tasks.into_iter().unzip();
    Relation::new(Cumulative { tasks, demands, capacity })
}

impl Body {
    /// The tasks of a scheduling constraint, or the sides of boxes. Any other has none.
    pub fn tasks(&self) -> &[Task] {
        match self {
            Self::Disjunctive(Disjunctive { tasks })
            | Self::Cumulative(Cumulative { tasks, .. })
            | Self::Diffn(Diffn { sides: tasks, .. })
            | Self::Span(Span { tasks, .. }) => tasks,
            _ => &[],
        }
    }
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

/// Whether tasks, each with its demand, stay within a capacity that is not negative.
fn fits(tasks: impl Iterator<Item = (Task, i64)>, capacity: i64, value: Values<'_>) -> bool {
    let mut events = Vec::new();
    for (task, demand) in tasks {
        if value(task.duration) < 0 || demand < 0 || capacity < 0 {
            return false;
        } else if let Some((start, end)) = task.times(value) {
            events.extend([(start, demand), (end, -demand)]);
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

/// That a task is present and takes some time.
fn takes_time(task: &Task) -> Relation {
    all_of(task.presence.into_iter().chain([task.duration.gt(0)]))
}

#[derive(Clone)]
pub(crate) struct Disjunctive {
    pub tasks: Vec<Task>,
}

impl Builtin for Disjunctive {
    fn scope(&self) -> Scope<'_> {
        self.tasks.iter().flat_map(Task::vars).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        self.tasks.iter_mut().for_each(|task| task.substitute(by));
    }

    fn holds(&self, value: Values<'_>) -> bool {
        fits(self.tasks.iter().map(|&task| (task, 1)), 1, value)
    }

    fn decomposition(&self) -> Option<Relation> {
        if self.tasks.len() > MAX_DECOMPOSED {
            return None;
        }
        let precedes = |a: &Task, b: &Task| (a.start + a.duration).le(b.start);
        let mut parts: Vec<Relation> = Vec::new();
        for (at, a) in self.tasks.iter().enumerate() {
            parts.push(a.duration.ge(0).into());
            for b in &self.tasks[..at] {
                parts.push(clause([
                    !takes_time(a),
                    !takes_time(b),
                    precedes(a, b),
                    precedes(b, a),
                ]));
            }
        }
        Some(all_of(parts))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let tasks = self.tasks.iter().filter_map(|task| settle(task, setup).transpose());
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

#[derive(Clone)]
pub(crate) struct Cumulative {
    pub tasks: Vec<Task>,
    /// One for each task.
    pub demands: Vec<IntVar>,
    pub capacity: IntVar,
}

impl Builtin for Cumulative {
    fn scope(&self) -> Scope<'_> {
        let amounts = self.demands.iter().copied().chain([self.capacity]);
        self.tasks.iter().flat_map(Task::vars).chain(amounts).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        self.tasks.iter_mut().for_each(|task| task.substitute(by));
        by.vars(&mut self.demands);
        self.capacity = by.var(self.capacity);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let demands = self.demands.iter().map(|&demand| value(demand));
        fits(self.tasks.iter().copied().zip(demands), value(self.capacity), value)
    }

    /// The load is highest when some task starts.
    fn decomposition(&self) -> Option<Relation> {
        if self.tasks.len() > MAX_DECOMPOSED {
            return None;
        }
        let users = || self.tasks.iter().zip(&self.demands);
        let load = |time: IntVar| -> Sum {
            let runs = |task: &Task| {
                takes_time(task) & task.start.le(time) & (task.start + task.duration).gt(time)
            };
            users().map(|(task, &demand)| runs(task) * demand).sum()
        };
        let is_sound = |(task, demand): (&Task, &IntVar)| {
            task.duration.ge(0) & demand.ge(0) & load(task.start).le(self.capacity)
        };
        Some(all_of(users().map(is_sound)))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (mut users, capacity) = (Vec::new(), self.capacity);
        for (task, &demand) in self.tasks.iter().zip(&self.demands) {
            let task = settle(task, setup)?;
            setup.set_min(demand, 0)?;
            setup.set_min(capacity, 0)?;
            let task = task.filter(|task| setup.max(task.duration) > 0 && setup.max(demand) > 0);
            users.extend(task.map(|task| User { task, demand }));
        }
        if users.len() <= setup.tuning.propagators.recast_tasks {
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
