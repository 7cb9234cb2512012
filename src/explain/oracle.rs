//! Whether some of the clues and rules can hold together.
//!
//! Clues are assumptions, and so is a rule whose constraints can be put behind a literal. One search that learns then
//! answers all questions, with cores. Any other rule is posted whole, so that it propagates as well as ever:
//! the search is made anew when the set of those changes, and every core includes them.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::turns::Record;
use crate::budget::{Budget, Kernel, Limits, Stats, Stop};
use crate::constraints::{Relation, Statement, clause};
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::model::{Model, Solution, ValueOrder};
use crate::presolve::{Presolved, post_flat};
use crate::relaxation::Effort;
use crate::search::Search;
use crate::solve::plan::{Plan, Question};
use crate::solve::stream::Stream;
use crate::solve::workers::{Opened, Rest};
use crate::solve::{Learning, Options, Outcome, Solver};
use crate::textbook::Propagation;

pub(super) enum Reply {
    Solution(Solution),
    /// The positions that are to blame, in increasing order.
    Core(Vec<usize>),
}

pub(super) struct Oracle<'a> {
    presolved: Presolved<'a>,
    /// That model without its rules and its objective, if it has any, and the statements of each rule.
    stripped: Option<Model>,
    rules: Vec<Vec<Arc<Statement>>>,
    clues: Vec<Literal>,
    /// The values that a path has found, at the positions past the rules.
    steps: Vec<Literal>,
    pub assumptions: Vec<Literal>,
    options: Options,
    /// The laws with the guarded rules, and by position, the literal to assume, unless the rule is posted whole.
    guarded: OnceLock<(Model, Vec<Option<Literal>>)>,
    /// The search that learns and its twin with a relaxation, each with the positions of the rules that it has whole.
    searches: [Option<(Search, Vec<usize>)>; 2],
    /// A solution that is ruled out for now: the clause that says so.
    blocking: Option<Vec<Literal>>,
    /// Whether the packed kernel has served every question that was put to it.
    may_pack: bool,
    /// How well each method has answered hard questions.
    pub records: [Record; 3],
    /// The last solution of a search, where local search starts.
    pub last: Vec<Literal>,
    /// By position, how much the search has relied on it.
    pub citations: Vec<u64>,
    pub stats: Stats,
    /// The work of its own searches so far.
    pub work: u64,
}

impl<'a> Oracle<'a> {
    /// Later questions may name the projected variables, and those that are `observed`.
    pub fn new(solver: &Solver<'a>, clues: &[Literal], observed: &[IntVar]) -> Result<Self, Error> {
        let observed: Vec<Literal> = observed.iter().map(Literal::from).collect();
        let named = [&solver.assumptions[..], clues, &observed];
        let presolved = Presolved::new(
            solver.model,
            Question::Explain,
            &named,
            solver.options.presolves(),
            Budget::default(),
        )?;
        let (mut stripped, mut rules) = (None, Vec::new());
        if presolved.optimizes() || !presolved.rules().is_empty() {
            let laws = stripped.insert(Model::clone(&presolved));
            laws.drop_objective();
            rules = laws.take_rules();
        }
        let (assumptions, options) = (solver.assumptions.clone(), solver.options.clone());
        let citations = vec![0; clues.len() + rules.len()];
        let (clues, stats) = (clues.to_vec(), Stats::default());
        Ok(Self {
            presolved,
            stripped,
            rules,
            clues,
            steps: Vec::new(),
            assumptions,
            options,
            guarded: OnceLock::new(),
            searches: [None, None],
            blocking: None,
            may_pack: solver.options.kernel == Kernel::Auto,
            records: Record::ALL,
            last: Vec::new(),
            citations,
            stats,
            work: 0,
        })
    }

    /// The same anew, for questions that also name these variables.
    pub fn observing(&self, vars: &[IntVar], options: Options) -> Result<Self, Error> {
        let solver = Solver::new(self.presolved.stated).options(options).assume(&self.assumptions);
        Self::new(&solver, &self.clues, vars)
    }

    /// The number of clues and rules.
    fn len(&self) -> usize {
        self.clues.len() + self.rules.len()
    }

    /// Gives a value the next position, until the question ends.
    pub fn add_step(&mut self, value: Literal) {
        self.steps.push(value);
        self.citations.resize(self.len() + self.steps.len(), 0);
    }

    pub fn laws(&self) -> &Model {
        self.stripped.as_ref().unwrap_or(&self.presolved)
    }

    /// Starts a question.
    pub fn begin(&mut self, limits: Limits) {
        (self.options.limits, self.stats) = (limits, Stats::default());
        self.steps.clear();
        self.block(None);
    }

    pub fn block(&mut self, clause: Option<Vec<Literal>>) {
        if self.blocking != clause {
            self.searches = [None, None];
        }
        self.blocking = clause;
    }

    /// Options of its own choice, under what is left of the question's limits.
    pub fn free_options(&self) -> Options {
        let mut options = Options::new().presolve(false).free_search(true).seed(self.options.seed);
        (options.limits, options.parts) = (self.options.limits.clone(), self.options.parts);
        options.threads(self.options.thread_count())
    }

    pub fn charge_outcome<T>(&mut self, outcome: Outcome<T>) -> Result<T, Error> {
        self.charge(outcome.stats);
        outcome.complete()
    }

    fn charge(&mut self, stats: Stats) {
        self.stats += stats;
        if let Some(left) = &mut self.options.limits.failures {
            *left = left.saturating_sub(stats.failures);
        }
    }

    /// A solution in which `kept` holds, from a solver of its own with the user's options.
    pub fn solve(&mut self, kept: &[usize], start: &[Literal]) -> Result<Option<Solution>, Error> {
        self.solve_with(kept, start, &[])
    }

    /// Up to two solutions of all the clues and rules that differ in the `shown` variables.
    pub fn solve_twice(&mut self, shown: &[IntVar]) -> Result<Vec<Solution>, Error> {
        let (model, assumptions) = self.restricted(&Vec::from_iter(0..self.len()));
        let solver = Solver::new(&model).options(self.options.clone()).assume(assumptions);
        let mut search = Stream::new(&solver, Question::Solve)?;
        let mut found = Vec::from_iter(search.next());
        let other = found
            .first()
            .map(|first| Vec::from_iter(shown.iter().map(|&var| var.ne(first.value(var)))));
        let goes_on = other.as_ref().is_some_and(|other| search.restrict(other));
        if goes_on {
            found.extend(search.next());
        }
        let (stats, stop) = (search.stats(), search.stop());
        drop(search);
        let found = self.charge_outcome(Outcome { found, scores: Vec::new(), stop, stats })?;
        let mut found = Vec::from_iter(found.into_iter().map(|found| self.solution(found.values)));
        if let Some(other) = other.filter(|_| !goes_on) {
            found.extend(self.solve_without(&[other])?);
        }
        Ok(found)
    }

    /// A solution of all the clues and rules, and of some clauses.
    pub fn solve_without(&mut self, nogoods: &[Vec<Literal>]) -> Result<Option<Solution>, Error> {
        self.block(None);
        self.solve_with(&Vec::from_iter(0..self.len()), &[], nogoods)
    }

    fn solve_with(
        &mut self,
        kept: &[usize],
        start: &[Literal],
        nogoods: &[Vec<Literal>],
    ) -> Result<Option<Solution>, Error> {
        let (mut model, assumptions) = self.restricted(kept);
        for nogood in nogoods {
            model.to_mut().post(clause(nogood));
        }
        let (mut options, start) = (self.options.clone(), start.to_vec());
        // A textbook's search takes no start.
        if !start.is_empty() {
            options = options.propagation(Propagation::Default);
        }
        let outcome = Solver { options, assumptions, start, ..Solver::new(&model) }.solve()?;
        Ok(self.charge_outcome(outcome)?.map(|found| self.solution(found.values)))
    }

    /// Whether `kept` can hold, by a plain search of its own. `None` if that takes more `failures`.
    /// Where clues are many and propagate far, that is much cheaper than learning.
    pub fn probe(&mut self, kept: &[usize], failures: u64) -> Result<Option<Reply>, Error> {
        let (model, assumptions) = self.restricted(kept);
        let left = self.options.limits.failures.filter(|&left| left <= failures);
        let mut options = self.options.clone().presolve(false).learning(Learning::Off).without([]);
        options.workers = None;
        let options = options.failure_limit(left.unwrap_or(failures));
        let outcome = Solver::new(&model).options(options).assume(assumptions).solve()?;
        match self.charge_outcome(outcome) {
            Err(Error::Stopped(Stop::FailureLimit)) if left.is_none() => Ok(None),
            found => Ok(Some(match found? {
                Some(found) => Reply::Solution(self.solution(found.values)),
                None => Reply::Core(kept.to_vec()),
            })),
        }
    }

    /// A solution of all the clues and rules and of `extra`, or that there is none, if the packed kernel soon tells.
    pub fn ask_packed(&mut self, extra: &[Literal]) -> Result<Option<Option<Solution>>, Error> {
        let whole =
            || Rest::new(&self.presolved, &[&self.assumptions, &self.clues, extra].concat());
        let Some(rest) = std::mem::take(&mut self.may_pack).then(whole).flatten() else {
            return Ok(None);
        };
        let reply = self.spend(|oracle, budget| {
            let is_wanted = |values: &[i64]| {
                oracle
                    .blocking
                    .iter()
                    .all(|clause| clause.iter().any(|literal| literal.holds_in(values)))
            };
            Ok(match rest.find(&oracle.presolved, is_wanted, budget) {
                Opened::Solved(values, _) => Some(Some(oracle.solution(values))),
                Opened::Refuted => Some(None),
                Opened::Unsuited | Opened::GaveUp => None,
            })
        })?;
        self.may_pack = reply.is_some();
        Ok(reply)
    }

    /// A model and assumptions in which `kept` holds.
    pub fn restricted(&self, kept: &[usize]) -> (Cow<'_, Model>, Vec<Literal>) {
        let (kept, steps) = kept.split_at(kept.partition_point(|&at| at < self.len()));
        let (clues, rules) = kept.split_at(kept.partition_point(|&at| at < self.clues.len()));
        let steps = steps.iter().map(|&at| self.steps[at - self.len()]);
        let clues = clues.iter().map(|&at| self.clues[at]).chain(steps);
        (self.with(self.laws(), rules), self.assumptions.iter().copied().chain(clues).collect())
    }

    /// All that must hold for `kept` and `extra` to. A statement comes with its position, if it has one.
    pub fn statements(
        &self,
        kept: &[usize],
        extra: &[Literal],
    ) -> Vec<(Option<usize>, Arc<Statement>)> {
        let stated = |literal: &Literal| Arc::new(Statement::from(*literal));
        let laws = self.with(self.laws(), &[]).statements.clone();
        let literals = self.assumptions.iter().chain(extra).map(stated);
        let mut all = Vec::from_iter(laws.into_iter().chain(literals).map(|law| (None, law)));
        for &at in kept {
            let own = match self.clues.get(at) {
                Some(clue) => &vec![stated(clue)],
                None if at < self.len() => &self.rules[at - self.clues.len()],
                None => &vec![stated(&self.steps[at - self.len()])],
            };
            all.extend(own.iter().map(|statement| (Some(at), statement.clone())));
        }
        all
    }

    /// A model with some rules whole, and the blocking clause.
    fn with<'m>(&self, model: &'m Model, rules: &[usize]) -> Cow<'m, Model> {
        let mut model = Cow::Borrowed(model);
        rules.iter().for_each(|&at| model.to_mut().restore(&self.rules[at - self.clues.len()]));
        if let Some(literals) = &self.blocking {
            model.to_mut().post(clause(literals));
        }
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

    /// Whether a clue or a rule holds among these values.
    pub fn holds(&self, at: usize, values: &[i64]) -> bool {
        match self.clues.get(at) {
            Some(clue) => clue.holds_in(values),
            None => self.rules[at - self.clues.len()].iter().all(|part| part.holds_in(values)),
        }
    }

    /// A solution of the user's model from values that go on past its variables.
    pub fn solution(&self, values: impl IntoIterator<Item = i64>) -> Solution {
        self.presolved.solution(values.into_iter().collect())
    }

    /// Whether `kept`, which is in order, can hold along with `extra`. `None` if that takes more `failures`.
    pub fn attempt(
        &mut self,
        kept: &[usize],
        extra: &[Literal],
        failures: u64,
    ) -> Result<Option<Reply>, Error> {
        self.spend(|oracle, budget| oracle.search(None, kept, extra, (u64::MAX, failures), budget))
    }

    /// Whatever a stopped search replies is void.
    pub fn spend<T>(
        &mut self,
        search: impl FnOnce(&mut Self, &mut Budget) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut budget = Budget::new(self.options.limits.clone());
        budget.stats.kernel = Kernel::General;
        let reply = search(self, &mut budget);
        self.charge(budget.stats);
        self.work += budget.work();
        budget.stop().map_or(reply, |stop| Err(Error::Stopped(stop)))
    }

    /// By the search that learns, or by its twin with a relaxation. `None` if that takes more work or failures.
    pub fn search(
        &mut self,
        relaxation: Option<Effort>,
        kept: &[usize],
        extra: &[Literal],
        (work, failures): (u64, u64),
        budget: &mut Budget,
    ) -> Result<Option<Reply>, Error> {
        let (model, literals) = self.guarded.get_or_init(|| {
            let (mut model, clues) = (self.laws().clone(), self.clues.iter().copied().map(Some));
            let literals =
                clues.chain(self.rules.iter().map(|rule| guard(rule, &mut model))).collect();
            (model, literals)
        });
        let literal = |at: usize| match literals.get(at) {
            Some(&literal) => literal,
            None => Some(self.steps[at - literals.len()]),
        };
        let (mut assumed, whole): (Vec<usize>, Vec<usize>) =
            kept.iter().partition(|&&at| literal(at).is_some());
        // Link by link, each rule of a chain would move the bounds of all before it. So neighbours join in pairs, then fours, and so on.
        if assumed.len() > 4 * budget.tuning().explain.many {
            assumed.sort_by_key(|at| at.trailing_ones());
        }
        let all = assumed.iter().filter_map(|&at| literal(at));
        let assumptions: Vec<Literal> = all.chain(extra.iter().copied()).collect();
        let twin = usize::from(relaxation.is_some());
        let mut search = match self.searches[twin].take().filter(|(_, own)| *own == whole) {
            Some((search, _)) => search,
            None => self.learning_search(&self.with(model, &whole), relaxation, budget)?,
        };
        search.assume(&assumptions, budget);
        let reply = if search.next_within(
            budget.work().saturating_add(work),
            search.payoff.failures.saturating_add(failures),
            budget,
        ) {
            Some(self.found(search.domains().assignment().collect()))
        } else {
            search.is_done().then(|| {
                let core = search.core().iter().filter_map(|&at| assumed.get(at)).chain(&whole);
                let mut core: Vec<usize> = core.copied().collect();
                core.sort_unstable();
                Reply::Core(core)
            })
        };
        if search.is_done() && relaxation.is_none() {
            assumed
                .iter()
                .zip(search.citations())
                .for_each(|(&at, count)| self.citations[at] += count);
        }
        self.searches[twin] = budget.stop().is_none().then_some((search, whole));
        Ok(reply)
    }

    /// A plain search that lists the solutions of all the clues and rules, and tries values at random.
    pub fn lister(&self, budget: &mut Budget) -> Result<Search, Error> {
        let (model, assumptions) = self.restricted(&Vec::from_iter(0..self.len()));
        let options = self.free_options().value_order(ValueOrder::Random);
        let solver = Solver::new(&model).options(options).assume(assumptions);
        Search::new(&model, &Plan::new(&solver, Question::Count)?.strategy(false)?, budget)
    }

    fn learning_search(
        &self,
        model: &Model,
        relaxation: Option<Effort>,
        budget: &mut Budget,
    ) -> Result<Search, Error> {
        let solver = Solver::new(model).options(self.free_options()).assume(&self.assumptions);
        let mut strategy = Plan::new(&solver, Question::Assume)?.strategy(true)?;
        strategy.start.clear();
        let mut search = Search::new(model, &strategy, budget)?;
        if let Some(effort) = relaxation {
            search.add_relaxation(model, &strategy, effort, budget);
        }
        Ok(search)
    }

    pub fn found(&mut self, values: Vec<i64>) -> Reply {
        self.last = self.presolved.vars().zip(&values).map(|(var, &value)| var.eq(value)).collect();
        Reply::Solution(self.solution(values))
    }
}

/// Posts a rule behind a literal, if the propagators of all its statements take a condition.
fn guard(rule: &[Arc<Statement>], model: &mut Model) -> Option<Literal> {
    if !rule.iter().all(|statement| statement.body.reifiable().is_some()) {
        return None;
    } else if let [only] = rule
        && let Some(literal) = only.as_literal()
    {
        return Some(literal);
    }
    let guard = Literal::from(model.bool_var());
    for statement in rule {
        post_flat(Relation::from(Statement::clone(statement)).only_if(guard), model).ok()?;
    }
    Some(guard)
}
