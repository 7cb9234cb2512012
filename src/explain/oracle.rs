//! Whether some of the clues and rules can hold together.
//!
//! Clues are assumptions, and so is a rule whose constraints can be put behind a literal. One search that learns then
//! answers all questions, with cores. Any other rule is posted whole, so that it propagates as well as ever:
//! the search is made anew when the set of those changes, and every core includes them.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use crate::budget::{Budget, Kernel, Limits, Stats, Stop};
use crate::constraints::{Sum, at_least, clause};
use crate::engine::{Literal, Op};
use crate::error::Error;
use crate::model::{Constraint, Model, Shape, Solution};
use crate::search::Search;
use crate::solve::plan::{Question, strategy};
use crate::solve::portfolio::{Config, Portfolio, Role};
use crate::solve::{Learning, Options, Outcome, Solver};
use crate::textbook::Propagation;

/// The work of the first turn at a hard question.
const TURN: u64 = 1 << 25;

pub(super) enum Reply {
    Solution(Solution),
    /// The positions that are to blame, in increasing order.
    Core(Vec<usize>),
}

pub(super) struct Oracle<'a> {
    /// The model without its rules or objective, and the constraints of each rule.
    laws: Cow<'a, Model>,
    rules: Vec<Vec<Arc<dyn Constraint>>>,
    clues: Vec<Literal>,
    assumptions: Vec<Literal>,
    options: Options,
    /// The laws with the guarded rules, and by position, the literal to assume, unless the rule is posted whole.
    guarded: OnceLock<(Model, Vec<Option<Literal>>)>,
    /// The search, and the positions of the rules that it has whole.
    search: Option<(Search, Vec<usize>)>,
    /// A solution that is ruled out for now: the clause that says so.
    blocking: Option<Vec<Literal>>,
    /// How often the incomplete methods have answered, and how many turns they have had. That sets their share.
    incomplete_turns: (u64, u64),
    /// By position, how much the search has relied on it.
    pub citations: Vec<u64>,
    pub stats: Stats,
}

impl<'a> Oracle<'a> {
    pub fn new(solver: &Solver<'a>, clues: &[Literal]) -> Self {
        let (mut laws, mut rules) = (Cow::Borrowed(solver.model), Vec::new());
        if laws.objective.is_some() || !laws.rules().is_empty() {
            laws.to_mut().objective = None;
            rules = laws.to_mut().take_rules();
        }
        let (assumptions, options) = (solver.assumptions.clone(), solver.options.clone());
        let citations = vec![0; clues.len() + rules.len()];
        let (clues, stats) = (clues.to_vec(), Stats::default());
        Self {
            laws,
            rules,
            clues,
            assumptions,
            options,
            guarded: OnceLock::new(),
            search: None,
            blocking: None,
            incomplete_turns: (0, 0),
            citations,
            stats,
        }
    }

    /// Starts a question.
    pub fn begin(&mut self, limits: Limits) {
        (self.options.limits, self.stats) = (limits, Stats::default());
        self.block(None);
    }

    pub fn block(&mut self, clause: Option<Vec<Literal>>) {
        self.search.take_if(|_| self.blocking != clause);
        self.blocking = clause;
    }

    /// Options of its own choice, under what is left of the question's limits.
    pub fn free_options(&self) -> Options {
        let mut options = Options::new().free_search(true).seed(self.options.seed);
        options.limits = self.options.limits.clone();
        options.threads(self.options.thread_count())
    }

    pub fn charge_outcome<T>(&mut self, outcome: Outcome<T>) -> Result<T, Error> {
        self.charge(outcome.stats);
        outcome.complete()
    }

    fn charge(&mut self, stats: Stats) {
        self.stats += stats;
        self.options
            .limits
            .failures
            .iter_mut()
            .for_each(|it| *it = it.saturating_sub(stats.failures));
    }

    /// A solution in which `kept` holds, from a solver of its own with the user's options.
    pub fn solve(&mut self, kept: &[usize], start: &[Literal]) -> Result<Option<Solution>, Error> {
        let (model, assumptions) = self.restricted(kept);
        let (mut options, start) = (self.options.clone(), start.to_vec());
        // A textbook's search takes no start.
        if !start.is_empty() {
            options = options.propagation(Propagation::Default);
        }
        let outcome = Solver { model: &model, options, assumptions, start }.solve()?;
        self.charge_outcome(outcome)
    }

    /// Whether `kept` can hold, by a plain search of its own. `None` if that takes more `failures`.
    /// Where clues are many and propagate far, that is much cheaper than learning.
    pub fn probe(&mut self, kept: &[usize], failures: u64) -> Result<Option<Reply>, Error> {
        let (model, assumptions) = self.restricted(kept);
        let left = self.options.limits.failures.filter(|&left| left <= failures);
        let options = self.options.clone().learning(Learning::Off);
        let options = options.failure_limit(left.unwrap_or(failures));
        let outcome = Solver::new(&model).options(options).assume(assumptions).solve()?;
        match self.charge_outcome(outcome) {
            Err(Error::Stopped(Stop::FailureLimit)) if left.is_none() => Ok(None),
            found => Ok(Some(found?.map_or_else(|| Reply::Core(kept.to_vec()), Reply::Solution))),
        }
    }

    /// A model and assumptions in which `kept` holds.
    fn restricted(&self, kept: &[usize]) -> (Cow<'_, Model>, Vec<Literal>) {
        let (clues, rules) = kept.split_at(kept.partition_point(|&at| at < self.clues.len()));
        let clues = clues.iter().map(|&at| self.clues[at]);
        (self.with(&self.laws, rules), self.assumptions.iter().copied().chain(clues).collect())
    }

    /// A model with some rules whole, and the blocking clause.
    fn with<'m>(&self, model: &'m Model, rules: &[usize]) -> Cow<'m, Model> {
        let mut model = Cow::Borrowed(model);
        rules.iter().for_each(|&at| model.to_mut().restore(&self.rules[at - self.clues.len()]));
        self.blocking.iter().for_each(|literals| model.to_mut().post(clause(literals)));
        model
    }

    /// A model in which `kept` holds, and a literal for each of `open`, unless one has none.
    pub fn with_selectors(&self, kept: &[usize], open: &[usize]) -> Option<(Model, Vec<Literal>)> {
        let ((model, assumptions), first) = (self.restricted(kept), self.clues.len());
        let mut model = model.into_owned();
        assumptions.into_iter().for_each(|literal| model.post(literal));
        let literal = |&at: &usize| {
            self.clues.get(at).copied().or_else(|| guard(&self.rules[at - first], &mut model))
        };
        let literals = open.iter().map(literal).collect::<Option<_>>()?;
        Some((model, literals))
    }

    /// A solution of the user's model from values that go on past its variables.
    pub fn solution(&self, values: impl IntoIterator<Item = i64>) -> Solution {
        self.laws.solution(values.into_iter().take(self.laws.vars().len()).collect())
    }

    /// Whether `kept`, which is in order, can hold along with `extra`. `None` if that takes more `failures`.
    pub fn attempt(
        &mut self,
        kept: &[usize],
        extra: &[Literal],
        failures: u64,
    ) -> Result<Option<Reply>, Error> {
        self.spend(|it, budget| it.search(kept, extra, (u64::MAX, failures), budget))
    }

    /// Whatever a stopped search replies is void.
    fn spend<T>(
        &mut self,
        search: impl FnOnce(&mut Self, &mut Budget) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut budget = Budget::new(self.options.limits.clone());
        budget.stats.kernel = Kernel::General;
        let reply = search(self, &mut budget);
        self.charge(budget.stats);
        budget.stop().map_or(reply, |stop| Err(Error::Stopped(stop)))
    }

    fn search(
        &mut self,
        kept: &[usize],
        extra: &[Literal],
        (work, failures): (u64, u64),
        budget: &mut Budget,
    ) -> Result<Option<Reply>, Error> {
        let (model, literals) = self.guarded.get_or_init(|| {
            let (mut model, clues) =
                (self.laws.clone().into_owned(), self.clues.iter().copied().map(Some));
            let literals =
                clues.chain(self.rules.iter().map(|rule| guard(rule, &mut model))).collect();
            (model, literals)
        });
        let (assumed, whole): (Vec<usize>, Vec<usize>) =
            kept.iter().partition(|&&at| literals[at].is_some());
        let all = assumed.iter().filter_map(|&at| literals[at]);
        let assumptions: Vec<Literal> = all.chain(extra.iter().copied()).collect();
        let mut search = match self.search.take().filter(|it| it.1 == whole) {
            Some((search, _)) => search,
            None => self.learning_search(&self.with(model, &whole), budget)?,
        };
        search.assume(&assumptions, budget);
        let reply = if search.next_within(
            budget.work().saturating_add(work),
            search.payoff.failures.saturating_add(failures),
            budget,
        ) {
            Some(Reply::Solution(self.solution(search.domains().assignment())))
        } else {
            search.is_done().then(|| {
                let core = search.core().iter().filter_map(|&at| assumed.get(at)).chain(&whole);
                let mut core: Vec<usize> = core.copied().collect();
                core.sort_unstable();
                Reply::Core(core)
            })
        };
        assumed.iter().zip(search.citations()).for_each(|(&at, count)| self.citations[at] += count);
        self.search = budget.stop().is_none().then_some((search, whole));
        Ok(reply)
    }

    fn learning_search(&self, model: &Model, budget: &mut Budget) -> Result<Search, Error> {
        let solver = Solver::new(model).options(self.free_options()).assume(&self.assumptions);
        solver.validate()?;
        let mut strategy = strategy(&solver, Question::Solve, true)?;
        strategy.start.clear();
        Search::new(model, &strategy, budget)
    }

    /// Like [`Self::attempt`], to the end. A relaxation and a tabu search take turns with learning at a
    /// hard question: they give no core, but see at once much that it does not.
    pub fn ask(&mut self, kept: &[usize], extra: &[Literal]) -> Result<Reply, Error> {
        let mut turn = TURN;
        loop {
            if let Some(reply) =
                self.spend(|it, budget| it.search(kept, extra, (turn, u64::MAX), budget))?
            {
                return Ok(reply);
            }
            let (hits, tries) = self.incomplete_turns;
            let work = turn / (tries + 2) * (hits + 1);
            let reply = self.spend(|it, budget| it.try_incomplete(kept, extra, work, budget))?;
            self.incomplete_turns = (hits + u64::from(reply.is_some()), tries + 1);
            if let Some(reply) = reply {
                return Ok(reply);
            }
            turn = turn.saturating_mul(4);
        }
    }

    fn try_incomplete(
        &self,
        kept: &[usize],
        extra: &[Literal],
        work: u64,
        budget: &mut Budget,
    ) -> Result<Option<Reply>, Error> {
        let (model, assumptions) = self.restricted(kept);
        let solver =
            Solver::new(&model).options(self.free_options()).assume(assumptions).assume(extra);
        let first = strategy(&solver, Question::Solve, false)?;
        let (search, until) = (Search::new(&model, &first, budget)?, budget.work() + work);
        if search.is_unsatisfiable() {
            return Ok(Some(Reply::Core(kept.to_vec())));
        }
        let config = Config { model: &model, first, learner: None, schedules: false, proves: true };
        let mut portfolio =
            Portfolio::new(config, search, &[Role::Relaxation, Role::Tabu], 1, budget);
        while !portfolio.is_finished() && budget.lasts(until) {
            portfolio.advance(budget);
        }
        let found = portfolio.take_solution().map(|values| Reply::Solution(self.solution(values)));
        Ok(found.or_else(|| portfolio.is_finished().then(|| Reply::Core(kept.to_vec()))))
    }
}

/// Posts a rule behind a literal, if all its constraints are sums and clauses.
fn guard(rule: &[Arc<dyn Constraint>], model: &mut Model) -> Option<Literal> {
    let is_simple = |constraint: &Arc<dyn Constraint>| match constraint.shape() {
        Shape::Linear { constant, .. } => i64::try_from(constant).is_ok(),
        Shape::AtLeast(count, literals) => count <= literals.len() + 1,
        shape => matches!(shape, Shape::Redundant),
    };
    rule.iter().all(is_simple).then_some(())?;
    if let [only] = rule
        && let Shape::AtLeast(1, literals) = only.shape()
        && let [literal] = literals[..]
    {
        return Some(literal);
    }
    let guard = Literal::from(model.bool_var());
    for constraint in rule {
        match constraint.shape() {
            Shape::AtLeast(1, literals) => model.post(clause(literals.into_iter().chain([!guard]))),
            Shape::AtLeast(count, literals) => {
                model.post(at_least(count, literals.into_iter().chain(vec![!guard; count])));
            }
            Shape::Linear { factors, constant, op, condition, is_equivalent } => {
                let terms =
                    factors.iter().zip(constraint.vars()).map(|(&factor, &var)| factor * var);
                let sum = terms.sum::<Sum>() + constant as i64;
                let relation = match op {
                    Op::Eq => sum.eq(0),
                    Op::Ne => sum.ne(0),
                    Op::Le => sum.le(0),
                    Op::Ge => sum.ge(0),
                };
                let Some(condition) = condition else {
                    model.post(relation.only_if(guard));
                    continue;
                };
                let holds = Literal::from(model.bool_var());
                model.post(relation.iff(holds));
                model.post(clause([!guard, !condition, holds]));
                if is_equivalent {
                    model.post(clause([!guard, condition, !holds]));
                }
            }
            _ => {}
        }
    }
    Some(guard)
}
