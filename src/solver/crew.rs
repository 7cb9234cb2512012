//! Which workers the options leave to a portfolio, and its progress.

use std::time::Instant;

use super::options::Observer;
use super::plan::{Question, Run, strategy};
use super::{Learning, Progress, Solver};
use crate::budget::{Budget, Kernel, Stats, Stop};
use crate::model::{Model, Solution};
use crate::portfolio::{Config, Portfolio, Role};

/// A search for one solution, or for better and better ones.
pub(super) struct Crew<'a> {
    model: &'a Model,
    portfolio: Portfolio<'a>,
    budget: Budget,
    start: Instant,
    observer: Option<Observer>,
    /// What the observer was last told.
    reported: Option<(Option<i64>, i64)>,
}

impl<'a> Crew<'a> {
    pub fn new(solver: &Solver<'a>, run: Run<'a>) -> Self {
        let Run { model, options, strategy: first, search, budget, start, .. } = run;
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
        Self { model, portfolio, budget, start, observer: options.progress, reported: None }
    }

    pub fn next(&mut self) -> Option<Solution> {
        loop {
            self.report();
            if let Some(values) = self.portfolio.take_solution() {
                return Some(self.model.solution(values));
            } else if self.portfolio.is_finished() || !self.budget.burn(64) {
                return None;
            }
            self.portfolio.advance(&mut self.budget);
        }
    }

    fn report(&mut self) {
        let (Some(observer), Some(standing)) = (&self.observer, self.portfolio.standing()) else {
            return;
        };
        if self.reported.replace(standing) != Some(standing) {
            let (objective, bound) = standing;
            observer.0(Progress { elapsed: self.start.elapsed(), objective, bound });
        }
    }

    pub fn stop(&self) -> Option<Stop> {
        self.budget.stop().filter(|_| !self.portfolio.is_finished())
    }

    pub fn stats(&self) -> Stats {
        Stats { elapsed: self.start.elapsed(), ..self.budget.stats }
    }

    pub fn bound(&self) -> Option<i64> {
        self.portfolio.standing().map(|standing| standing.1)
    }
}
