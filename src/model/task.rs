//! What scheduling constraints place in time.

use crate::engine::{IntVar, Literal};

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
}
