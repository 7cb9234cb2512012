//! What scheduling constraints place in time, and what propagators ask of a task that may be absent.

use crate::constraints::{Substitution, Values};
use crate::engine::{Domains, IntVar, Literal, Reason};

/// A start and a duration, which count only if the task is present.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub(crate) start: IntVar,
    pub(crate) duration: IntVar,
    pub(crate) presence: Option<Literal>,
}

impl Task {
    /// A task that is always present.
    pub fn new(start: IntVar, duration: IntVar) -> Self {
        Self { start, duration, presence: None }
    }

    /// A task that is present exactly when `presence` is true.
    pub fn optional(start: IntVar, duration: IntVar, presence: impl Into<Literal>) -> Self {
        Self { start, duration, presence: Some(presence.into()) }
    }

    /// Its start, its duration, and the variable of its presence if it has one.
    pub(super) fn vars(&self) -> impl Iterator<Item = IntVar> + use<> {
        [self.start, self.duration].into_iter().chain(self.presence.map(|presence| presence.var))
    }

    pub(super) fn substitute(&mut self, by: &dyn Substitution) {
        (self.start, self.duration) = (by.var(self.start), by.var(self.duration));
        self.presence = self.presence.map(|presence| by.literal(presence));
    }

    /// Its start and its end, unless it is absent.
    pub(super) fn times(&self, value: Values<'_>) -> Option<(i64, i64)> {
        let is_present = self.presence.is_none_or(|presence| presence.accepts(value(presence.var)));
        is_present.then(|| (value(self.start), value(self.start) + value(self.duration)))
    }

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
