//! A task that stands for others: for one of them, or for the time that they span.

use super::Task;
use crate::constraints::{Builtin, Relation, Scope, Substitution, Values, at_least};
use crate::engine::{
    Context, Event, Fail, IntVar, Literal, Priority, Propagator, Reason, Setup, Status,
};

/// Requires exactly one of `options` to be present if `task` is, with the same start and duration,
/// and none if it is absent.
///
/// Give the options the task's own start: a resource then sees all that is known of it.
///
/// ```
/// # use ferz::{Model, Solver, Task, alternative, optional_disjunctive};
/// let mut model = Model::new();
/// let (end, mut machines) = (model.int_var(0..=20), [vec![], vec![]]);
/// for times in [[2, 4], [3, 5], [4, 5]] {
///     let (start, duration) = (model.int_var(0..=20), model.int_var(0..=5));
///     let options = times.map(|time| Task::optional(start, model.constant(time), model.bool_var()));
///     model.post(alternative(Task::new(start, duration), options));
///     model.post((start + duration).le(end));
///     machines.iter_mut().zip(options).for_each(|(machine, option)| machine.push(option));
/// }
/// machines.into_iter().for_each(|machine| model.post(optional_disjunctive(machine)));
/// model.minimize(end);
/// assert_eq!(Solver::new(&model).solve()?.complete()?.map(|best| best.value(end)), Some(5));
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn alternative(task: Task, options: impl IntoIterator<Item = Task>) -> Relation {
    Relation::new(Span { tasks: [task].into_iter().chain(options).collect(), is_choice: true })
}

/// Requires `task` to be present exactly if one of `parts` is, and then to start with the first
/// present part and to end with the last.
///
/// ```
/// # use ferz::{Model, Solver, Task, span};
/// let mut model = Model::new();
/// let [zero, two, five] = [0, 2, 5].map(|value| model.constant(value));
/// let parts = model.int_vars(2, 0..=9).into_iter().map(|start| Task::new(start, two));
/// model.post(span(Task::new(zero, five), parts));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn span(task: Task, parts: impl IntoIterator<Item = Task>) -> Relation {
    Relation::new(Span { tasks: [task].into_iter().chain(parts).collect(), is_choice: false })
}

#[derive(Clone)]
pub(crate) struct Span {
    /// The whole, and then its members.
    pub tasks: Vec<Task>,
    /// Whether it is an alternative: at most one member is present.
    pub is_choice: bool,
}

impl Builtin for Span {
    fn scope(&self) -> Scope<'_> {
        self.tasks.iter().flat_map(Task::vars).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        self.tasks.iter_mut().for_each(|task| task.substitute(by));
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let mut times = self.tasks.iter().map(|task| task.times(value));
        let (whole, mut count) = (times.next().flatten(), 0);
        let members = times.flatten().inspect(|_| count += 1);
        whole == members.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            && (count <= 1 || !self.is_choice)
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (whole, members) = (&self.tasks[0], &self.tasks[1..]);
        let mut require = |relation: Relation, member: &Task| match member.presence {
            Some(presence) => relation.only_if(presence).statement.post(setup),
            None => relation.statement.post(setup),
        };
        for member in members {
            require(whole.start.le(member.start), member)?;
            if self.is_choice {
                require(whole.start.ge(member.start), member)?;
                require(whole.duration.eq(member.duration), member)?;
            } else {
                require((member.start + member.duration).le(whole.start + whole.duration), member)?;
            }
        }
        if let Some(presence) = whole.presence {
            let mut absences = members.iter().map(Task::absence);
            absences.try_for_each(|it| setup.add_clause(it.into_iter().chain([presence])))?;
        }
        if members.iter().all(|member| member.presence.is_some()) {
            let presences = members.iter().filter_map(|member| member.presence);
            setup.add_clause(presences.chain(whole.absence()))?;
        }
        let mut reach = |key| post_reach(&self.tasks, key, setup);
        reach(|task| (task.start, None));
        if !self.is_choice {
            reach(|task| (-task.start, Some(-task.duration)));
            return Ok(());
        }
        reach(|task| (-task.start, None));
        reach(|task| (task.duration, None));
        reach(|task| (-task.duration, None));
        let absences = members.iter().filter_map(Task::absence);
        at_least(members.len().saturating_sub(1), absences).statement.post(setup)
    }
}

/// A time or a length of a task, as the sum of one or two views.
type Key = (IntVar, Option<IntVar>);

fn terms(key: Key) -> impl Iterator<Item = IntVar> {
    [key.0].into_iter().chain(key.1)
}

/// If the whole is present, so is some member whose key is at most the whole's.
struct Reach {
    whole: (Task, Key),
    members: Vec<(Task, Key)>,
}

fn post_reach(tasks: &[Task], key: fn(&Task) -> Key, setup: &mut Setup) {
    let (whole, members) = (tasks[0], &tasks[1..]);
    // The clauses say as much.
    if !members.is_empty() && members.iter().all(|member| key(member) == key(&whole)) {
        return;
    }
    let reach = Reach {
        whole: (whole, key(&whole)),
        members: members.iter().map(|member| (*member, key(member))).collect(),
    };
    setup
        .add(reach, Priority::Medium)
        .on(Event::Max, terms(key(&whole)))
        .on(Event::Min, members.iter().flat_map(|member| terms(key(member))))
        .on_true(members.iter().filter_map(Task::absence).chain(whole.presence));
}

/// Makes a key at least `bound`.
fn raise(key: Key, bound: i64, context: &mut Context) -> Result<(), Fail> {
    let Some(second) = key.1 else { return context.set_min(key.0, bound) };
    context.set_min(key.0, bound - context.max(second))?;
    context.set_min(second, bound - context.max(key.0))
}

impl Propagator for Reach {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let (whole, key) = self.whole;
        if whole.is_present(context) == Some(false) {
            return Ok(Status::Entailed);
        }
        let ceiling: i64 = terms(key).map(|var| context.max(var)).sum();
        let (mut least, mut count, mut last) = (i64::MAX, 0, &self.whole);
        for member in self.members.iter().filter(|it| it.0.is_present(context) != Some(false)) {
            let floor: i64 = terms(member.1).map(|var| context.min(var)).sum();
            if floor <= ceiling {
                (least, count, last) = (least.min(floor), count + 1, member);
            }
        }
        if count == 0 {
            context.refute(whole.presence)?;
            return Ok(Status::Entailed);
        } else if whole.is_present(context).is_none() {
            return Ok(Status::Fixpoint);
        }
        raise(key, least, context)?;
        let &(member, own) = last;
        if count == 1 {
            member.presence.into_iter().try_for_each(|presence| context.enforce(presence))?;
            raise((-own.0, own.1.map(|var| -var)), -ceiling, context)?;
        }
        let is_settled = member.is_present(context) == Some(true)
            && terms(own).map(|var| context.max(var)).sum::<i64>()
                <= terms(key).map(|var| context.min(var)).sum();
        Ok(if is_settled { Status::Entailed } else { Status::Fixpoint })
    }

    /// Each member is absent, or has a key above the whole's.
    fn explain(&self, reason: &mut Reason<'_>) {
        let (whole, key) = self.whole;
        reason.add_each(whole.presence);
        let ceiling: i64 = terms(key).map(|var| reason.max(var)).sum();
        let mut least = i64::MAX;
        for &(member, own) in &self.members {
            let floor: i64 = terms(own).map(|var| reason.min(var)).sum();
            let is_free = |absence: &Literal| reason.is_free(*absence);
            match member.absence() {
                Some(absence) if floor <= ceiling || is_free(&absence) => reason.add(absence),
                _ => {
                    let rest = own.1.map_or(0, |var| reason.min(var));
                    let free = (reason.free_min(own.0) + rest).max(ceiling + 1);
                    reason.add(own.0.ge(free - rest));
                    reason.add_each(own.1.map(|var| var.ge(rest)));
                    least = least.min(free);
                }
            }
        }
        if least != i64::MAX {
            let rest = key.1.map_or(0, |var| reason.max(var));
            reason.add(key.0.lt(least - rest));
            reason.add_each(key.1.map(|var| var.le(rest)));
        }
    }
}
