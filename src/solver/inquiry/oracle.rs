//! Whether some of the clues and rules can hold together.
//!
//! Clues are assumptions, and so is a rule whose constraints can be put behind a literal. One search that learns then
//! answers all questions, with cores. Any other rule is posted whole, so that it propagates as well as ever:
//! the search is made anew when the set of those changes, and every core includes them.

use std::borrow::Cow;
use std::sync::Arc;

use crate::budget::{Budget, Kernel, Limits, Stats, Stop};
use crate::constraints::{Sum, at_least, clause};
use crate::engine::{Literal, Op};
use crate::error::Error;
use crate::model::{Constraint, Model, Shape, Solution};
use crate::search::Search;
use crate::solver::plan::{Question, strategy};
use crate::solver::{Options, Outcome, Solver};

/// The failures of the first turn that the search takes with a portfolio, on a hard question.
const TURN: u64 = 2000;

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
    guarded: Option<(Model, Vec<Option<Literal>>)>,
    /// The search, and the positions of the rules that it has whole.
    search: Option<(Search, Vec<usize>)>,
    /// A solution that is ruled out for now: the clause that says so.
    ban: Option<Vec<Literal>>,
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
        let (clues, stats) = (clues.to_vec(), Stats::default());
        Self {
            laws,
            rules,
            clues,
            assumptions,
            options,
            guarded: None,
            search: None,
            ban: None,
            stats,
        }
    }

    /// Starts a question.
    pub fn begin(&mut self, limits: Limits) {
        (self.options.limits, self.stats) = (limits, Stats::default());
        self.ban(None);
    }

    pub fn ban(&mut self, clause: Option<Vec<Literal>>) {
        self.search.take_if(|_| self.ban != clause);
        self.ban = clause;
    }

    /// Options of its own choice, under what is left of the question's limits.
    pub fn free_options(&self) -> Options {
        let mut options = Options::new().free_search(true).seed(self.options.seed);
        options.limits = self.options.limits.clone();
        options.threads(self.options.thread_count())
    }

    pub fn account<T>(&mut self, outcome: Outcome<T>) -> Result<T, Error> {
        self.charge(outcome.stats);
        outcome.complete()
    }

    pub fn charge(&mut self, stats: Stats) {
        self.stats += stats;
        self.options
            .limits
            .failures
            .iter_mut()
            .for_each(|it| *it = it.saturating_sub(stats.failures));
    }

    /// A solution in which `kept` holds, from a solver of its own with the user's options.
    pub fn solve(&mut self, kept: &[usize], start: &[Literal]) -> Result<Option<Solution>, Error> {
        let outcome = self.solve_with(self.options.clone(), kept, &[], start)?;
        self.account(outcome)
    }

    fn solve_with(
        &self,
        options: Options,
        kept: &[usize],
        extra: &[Literal],
        start: &[Literal],
    ) -> Result<Outcome<Option<Solution>>, Error> {
        let (clues, rules) = kept.split_at(kept.partition_point(|&at| at < self.clues.len()));
        let model = self.with(&self.laws, rules);
        let solver = Solver { start: start.to_vec(), ..Solver::new(&model).options(options) };
        solver
            .assume(&self.assumptions)
            .assume(clues.iter().map(|&at| self.clues[at]))
            .assume(extra)
            .solve()
    }

    /// A model with some rules whole, and the ban.
    fn with<'m>(&self, model: &'m Model, rules: &[usize]) -> Cow<'m, Model> {
        let mut model = Cow::Borrowed(model);
        rules.iter().for_each(|&at| model.to_mut().restore(&self.rules[at - self.clues.len()]));
        self.ban.iter().for_each(|ban| model.to_mut().post(clause(ban)));
        model
    }

    /// A model in which `kept` holds, and a literal for each of `open`, unless one has none.
    pub fn loosened(&self, kept: &[usize], open: &[usize]) -> Option<(Model, Vec<Literal>)> {
        let (mut model, first) = (self.laws.clone().into_owned(), self.clues.len());
        self.assumptions.iter().for_each(|&literal| model.post(literal));
        for &at in kept {
            match self.clues.get(at) {
                Some(&clue) => model.post(clue),
                None => model.restore(&self.rules[at - first]),
            }
        }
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
        let mut budget = Budget::new(self.options.limits.clone());
        budget.stats.kernel = Kernel::General;
        let reply = self.search(kept, extra, failures, &mut budget);
        self.charge(budget.stats);
        budget.stop().map_or(reply, |stop| Err(Error::Stopped(stop)))
    }

    fn search(
        &mut self,
        kept: &[usize],
        extra: &[Literal],
        failures: u64,
        budget: &mut Budget,
    ) -> Result<Option<Reply>, Error> {
        let (model, literals) = self.guarded.take().unwrap_or_else(|| {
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
        let search = self.search.take().filter(|it| it.1 == whole).map_or_else(
            || {
                let model = self.with(&model, &whole);
                let solver =
                    Solver::new(&model).options(self.free_options()).assume(&self.assumptions);
                solver.validate()?;
                let mut strategy = strategy(&solver, Question::Solve, true)?;
                strategy.start.clear();
                Search::new(&model, &strategy, budget)
            },
            |it| Ok(it.0),
        );
        self.guarded = Some((model, literals));
        let mut search = search?;
        search.assume(&assumptions, budget);
        let reply = if search.next_within(
            u64::MAX,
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
        self.search = budget.stop().is_none().then_some((search, whole));
        Ok(reply)
    }

    /// Like [`Self::attempt`], to the end. A portfolio takes turns at a hard question: it has no
    /// cores, but its tabu search and its relaxation see what learning does not.
    pub fn ask(&mut self, kept: &[usize], extra: &[Literal]) -> Result<Reply, Error> {
        let mut turn = TURN;
        loop {
            if let Some(reply) = self.attempt(kept, extra, turn)? {
                return Ok(reply);
            }
            let left = self.options.limits.failures;
            // On more threads, a turn could end elsewhere.
            let options = self
                .free_options()
                .threads(1)
                .failure_limit(left.map_or(turn, |left| left.min(turn)));
            let outcome = self.solve_with(options, kept, extra, &[])?;
            match self.account(outcome) {
                Ok(found) => {
                    return Ok(found.map_or_else(|| Reply::Core(kept.to_vec()), Reply::Solution));
                }
                Err(Error::Stopped(Stop::FailureLimit)) => turn = turn.saturating_mul(4),
                Err(error) => return Err(error),
            }
        }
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
