//! Counting failures towards the next restart.

use crate::model::RestartPolicy;

pub(super) struct Runs {
    schedule: RestartPolicy,
    /// The runs that used up their failures, and what the current one has left.
    finished: u64,
    failures_left: u64,
}

impl Runs {
    pub fn new(schedule: RestartPolicy) -> Self {
        Self { schedule, finished: 0, failures_left: schedule.allowance(0) }
    }

    #[inline]
    pub fn fail(&mut self) {
        self.failures_left = self.failures_left.saturating_sub(1);
    }

    /// Ends the current run within this many failures.
    pub fn limit(&mut self, failures: u64) {
        self.failures_left = self.failures_left.min(failures);
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.failures_left == 0
    }

    pub fn is_odd(&self) -> bool {
        self.finished % 2 == 1
    }

    /// Starts a run: the schedule's next, or else one like the last.
    pub fn start(&mut self, advances: bool) {
        self.finished += u64::from(advances);
        self.failures_left = self.schedule.allowance(self.finished);
    }
}
