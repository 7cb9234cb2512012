//! Branch and cut: the search that learns, with the linear relaxation at each node.

use super::contract::{Report, Round, Work};
use crate::budget::Budget;
use crate::engine::IntVar;
use crate::model::RestartPolicy;
use crate::relaxation::Effort;
use crate::search::{Nogood, Search, Strategy};

/// Closing this much more of the gap counts as an advance.
const ADVANCE: f64 = 0.05;

pub(super) struct Relaxed {
    search: Search,
    objective: Option<IntVar>,
    /// Its merit at its last advance.
    merit: f64,
}

impl Relaxed {
    pub fn new(round: &Round<'_>, budget: &mut Budget) -> Option<Self> {
        let (config, learner) = (round.config, round.config.learner.clone()?);
        // Runs double, so all that restarts throw away is less than the last run.
        let restarts = RestartPolicy::Geometric(budget.tuning().relaxation.first_run, 2.0);
        let (effort, restarts) = match learner.is_free {
            true => (Effort::Proof, restarts),
            false => (Effort::Bound, learner.restarts),
        };
        let strategy =
            Strategy { start: Vec::new(), restarts, learns: config.may_learn, ..learner };
        // It is posted as the other searches are, so that their nogoods name the same variables.
        let mut search = Search::new(&config.model, &strategy, budget).ok()?;
        if let Some((objective, _)) = strategy.objective.zip(round.best) {
            search.receive([objective.lt(round.value)].into());
            search.assume(&[], budget);
        }
        search.add_relaxation(&config.model, &strategy, effort, budget);
        // Without a relaxation it would only repeat what another search does.
        let has_use = search.relaxation.is_some() || !search.is_open() || !config.proves;
        has_use.then_some(Self { search, objective: strategy.objective, merit: 0.0 })
    }
}

impl Work for Relaxed {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        let mut report = self.search.work(round, until, budget);
        if let Some(relaxation) = &self.search.relaxation {
            report.estimates.clone_from(&relaxation.estimates);
            report.merit = relaxation.root_level.map_or(0.0, |level| round.closed_by(level));
        }
        report.has_advanced = report.merit > self.merit + ADVANCE;
        if report.has_advanced {
            self.merit = report.merit;
        }
        report
    }

    fn receive(&mut self, nogood: Nogood) {
        // A bound that others have proved would only flatten the relaxation's own.
        let is_bound = |var: IntVar| matches!(*nogood, [only] if only.var.index() == var.index());
        if !self.objective.is_some_and(is_bound) {
            self.search.receive(nogood);
        }
    }
}
