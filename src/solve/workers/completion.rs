//! Turning a plan, such as a tour or a schedule, into a solution of the whole model, by propagation and a short search.

use super::contract::Config;
use crate::budget::Budget;
use crate::engine::{Domains, IntVar, Literal};
use crate::model::{Model, RestartPolicy};
use crate::search::{Search, Strategy};

pub(super) struct Completion {
    search: Search,
    objective: Option<IntVar>,
}

impl Completion {
    /// `None` if the root fails, or is stopped.
    pub fn new(model: &Model, config: &Config<'_>, budget: &mut Budget) -> Option<Self> {
        let strategy = Strategy {
            learns: false,
            start: Vec::new(),
            restarts: RestartPolicy::Never,
            ..config.first.clone()
        };
        let search = Search::new(model, &strategy, budget).ok()?;
        let objective = strategy.objective;
        (!search.is_unsatisfiable()).then_some(Self { search, objective })
    }

    /// The domains of the root, or those that the last call has left.
    pub fn domains(&self) -> &Domains {
        self.search.domains()
    }

    /// Propagates that the objective is below a value. Returns false if that fails, or is stopped.
    pub fn below(&mut self, value: i64, budget: &mut Budget) -> bool {
        self.enter(&[], (value - 1).min(IntVar::LIMIT), budget)
    }

    /// Propagates one more literal, and returns true. If that fails, it takes the literal back.
    pub fn suppose(&mut self, literal: Literal, budget: &mut Budget) -> bool {
        let engine = &mut self.search.engine;
        if let Some(truth) = engine.context.truth(literal) {
            return truth;
        }
        let depth = engine.context.depth();
        engine.context.push_level();
        let is_open = engine.context.enforce(literal).is_ok() && engine.propagate(budget).is_ok();
        budget.burn(engine.take_cost());
        if !is_open {
            engine.context.backtrack(depth);
        }
        is_open
    }

    /// What `read` sees while a literal is supposed, unless that fails.
    pub fn peek<T>(
        &mut self,
        literal: Literal,
        read: impl FnOnce(&Domains) -> T,
        budget: &mut Budget,
    ) -> Option<T> {
        let depth = self.search.engine.context.depth();
        let seen = self.suppose(literal, budget).then(|| read(self.domains()));
        self.search.engine.context.backtrack(depth);
        seen
    }

    /// A solution with these literals and an objective of at most `limit`: one that is as good as `expected`,
    /// or else the best that a few failures find.
    pub fn complete(
        &mut self,
        plan: &[Literal],
        [expected, limit]: [i64; 2],
        budget: &mut Budget,
    ) -> Option<Vec<i64>> {
        let mut best = self.search(plan, expected.min(limit), budget);
        if best.is_none() && expected < limit && self.objective.is_some() {
            best = self.search(plan, limit, budget);
        }
        best
    }

    fn search(&mut self, plan: &[Literal], limit: i64, budget: &mut Budget) -> Option<Vec<i64>> {
        self.enter(plan, limit, budget);
        let tuning = &budget.tuning().neighbourhoods;
        let (mut failures, mut best) = (self.search.payoff.failures + tuning.failures, None);
        while self.search.next_within(u64::MAX, failures, budget) {
            best = Some(self.search.domains().assignment().collect());
            failures = failures.saturating_sub(tuning.solution);
            if self.objective.is_none() {
                break;
            }
        }
        best
    }

    fn enter(&mut self, plan: &[Literal], limit: i64, budget: &mut Budget) -> bool {
        if self.objective.is_none() {
            return self.search.enter([plan], budget);
        }
        self.search.explore(plan, limit, IntVar::LIMIT, budget);
        self.search.is_open()
    }
}
