//! Which workers the options leave to a portfolio, and its progress.

use std::time::Instant;

use super::options::ProgressCallback;
use super::plan::{Question, Run, strategy};
use super::{Learning, Progress, Solver};
use crate::budget::{Budget, Kernel};
use crate::solve::portfolio::{Config, Portfolio, Role};

/// A search for one solution, or for better and better ones.
pub(crate) struct Optimiser<'a> {
    portfolio: Portfolio<'a>,
    callback: Option<ProgressCallback>,
    /// What the callback was last told.
    reported: Option<(Option<i64>, i64)>,
}

impl<'a> Optimiser<'a> {
    pub fn new(solver: &Solver<'a>, run: Run<'a>) -> (Self, Budget) {
        let Run { model, options, strategy: first, search, budget, .. } = run;
        // A search that the options describe runs as it is, so that its figures can be compared.
        let is_open = options.learning != Learning::Off
            && !options.names_heuristic()
            && options.restarts.is_none()
            && options.trace.is_none()
            && !options.is_textbook();
        let learner = is_open.then(|| strategy(solver, Question::Solve, true).ok()).flatten();
        let (is_free, optimises) =
            (learner.as_ref().is_some_and(|it| it.is_free), first.objective.is_some());
        let is_local = options.kernel == Kernel::Local;
        let walks = is_local || is_free && options.kernel == Kernel::Auto;
        let (helps, improves) = (is_open && !is_local, is_free && optimises && !is_local);
        let opens = search.schedules() && first.start.is_empty();
        let orders = walks && (optimises || opens) && options.trace.is_none();
        let roles = [
            (Role::First, !(is_local || is_open && first.learns)),
            (Role::Learner, helps),
            (Role::Tabu, walks),
            (Role::Shop(0), orders),
            (Role::Shop(1), orders && optimises),
            (Role::Neighbourhoods(0), improves),
            (Role::Neighbourhoods(1), improves),
            (Role::StatedNeighbourhood, helps && optimises && model.neighbourhood.is_some()),
            (Role::Relaxation, helps),
            (Role::Cores, improves),
            (Role::Prober, improves),
        ];
        let roles: Vec<Role> = roles.iter().filter(|role| role.1).map(|role| role.0).collect();
        let config =
            Config { model, first, learner, schedules: search.schedules(), proves: !is_local };
        let portfolio = Portfolio::new(config, search, &roles, options.thread_count(), &budget);
        (Self { portfolio, callback: options.progress, reported: None }, budget)
    }

    pub fn next(&mut self, budget: &mut Budget, start: Instant) -> Option<Vec<i64>> {
        loop {
            self.report(start);
            if let Some(values) = self.portfolio.take_solution() {
                return Some(values);
            } else if self.portfolio.is_finished() || !budget.burn(64) {
                return None;
            }
            self.portfolio.advance(budget);
        }
    }

    fn report(&mut self, start: Instant) {
        let (Some(callback), Some(standing)) = (&self.callback, self.portfolio.standing()) else {
            return;
        };
        if self.reported.replace(standing) != Some(standing) {
            let (objective, bound) = standing;
            callback.0(Progress { elapsed: start.elapsed(), objective, bound });
        }
    }

    pub fn is_finished(&self) -> bool {
        self.portfolio.is_finished()
    }

    pub fn bound(&self) -> Option<i64> {
        self.portfolio.standing().map(|standing| standing.1)
    }
}
