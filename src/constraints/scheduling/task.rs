//! What propagators ask of a task that may be absent, and how a constraint lists it among its variables.

use crate::engine::{Domains, IntVar, Literal, Reason};
use crate::model::Task;

impl Task {
    /// `None` while that is open.
    #[inline]
    pub(super) fn is_present(&self, domains: &Domains) -> Option<bool> {
        domains.applies(self.presence)
    }

    /// The time that it is sure to take.
    #[inline]
    pub(super) fn length(&self, domains: &Domains) -> i64 {
        if self.is_present(domains) == Some(true) { domains.min(self.duration) } else { 0 }
    }

    pub(super) fn absence(&self) -> Option<Literal> {
        self.presence.map(|presence| !presence)
    }

    /// Whether it is present in the domains of a reason.
    #[inline]
    pub(super) fn was_present(&self, reason: &Reason<'_>) -> bool {
        self.presence.is_none_or(|presence| reason.holds(presence))
    }
}

/// Tasks with their variables side by side, as [`Constraint::vars`](crate::Constraint::vars) needs them.
pub(super) struct Tasks {
    pub all: Vec<Task>,
    /// Each task's start, duration and presence if it has one, and then the constraint's others.
    pub vars: Vec<IntVar>,
}

impl Tasks {
    pub fn new(tasks: impl IntoIterator<Item = Task>) -> Self {
        let all: Vec<_> = tasks.into_iter().collect();
        let vars = |task: &Task| {
            [task.start, task.duration].into_iter().chain(task.presence.map(|it| it.var))
        };
        Self { vars: all.iter().flat_map(vars).collect(), all }
    }

    /// Each task's start, duration and presence under these values of the variables.
    pub fn read(&self, mut values: &[i64]) -> impl Iterator<Item = (i64, i64, bool)> {
        self.all.iter().map(move |task| {
            let own;
            (own, values) = values.split_at(2 + usize::from(task.presence.is_some()));
            (own[0], own[1], task.presence.is_none_or(|presence| presence.accepts(own[2])))
        })
    }
}
