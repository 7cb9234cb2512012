//! Branch and bound: each solution must improve on the last.

use crate::engine::{Domains, IntVar, Literal};

pub(super) struct Objective {
    /// The view to minimise.
    pub var: IntVar,
    /// The most that it may be in the next solution.
    pub bound: i64,
    /// The least and the most that it can be there, as far as the root has shown.
    pub least: i64,
    pub most: i64,
    /// How far under the bound the next run aims, if the search restarts at each improvement.
    step: Option<i64>,
    /// The bound at the last restart.
    probed_from: i64,
}

impl Objective {
    pub fn new(var: IntVar, probes: bool) -> Self {
        Self {
            var,
            bound: i64::MAX,
            least: i64::MIN,
            most: i64::MAX,
            step: probes.then_some(0),
            probed_from: i64::MAX,
        }
    }

    /// Asks for less than `value` from now on. Returns whether the search should restart for that.
    pub fn improve(&mut self, value: i64) -> bool {
        self.bound = value - 1;
        self.step = self.step.map(|step| step.saturating_mul(2).saturating_add(1));
        self.step.is_some()
    }

    pub fn stop_probing(&mut self) {
        self.step = None;
    }

    /// Starts afresh, under any bound.
    pub fn reset(&mut self, bound: i64) {
        (self.bound, self.probed_from, self.step) = (bound, bound, self.step.map(|_| 0));
    }

    /// Whether the current run is ending for an improvement.
    pub fn has_improved(&self) -> bool {
        self.step.is_some() && self.probed_from != self.bound
    }

    /// The first decision of a run. After an improvement it asks for one twice as large, so that a
    /// wide objective takes a logarithmic number of solutions.
    pub fn probe(&mut self, root: &Domains) -> Option<Literal> {
        let step = self.step.as_mut()?;
        if std::mem::replace(&mut self.probed_from, self.bound) == self.bound {
            *step = 0;
        }
        let (min, max) = (root.min(self.var), root.max(self.var));
        let gain = (*step / 2).min((max - min) / 2);
        (gain > 0).then(|| self.var.le(max - gain))
    }
}
