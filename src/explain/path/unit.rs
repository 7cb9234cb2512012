//! Reasoning about one rule or one part by itself, in a small model of its own.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::parts::Part;
use crate::budget::Budget;
use crate::constraints::body::Predicate;
use crate::constraints::{Body, Relation, Statement};
use crate::engine::{Consistency, Domains, IntVar, Literal, Op};
use crate::error::Error;
use crate::model::{Model, Restarts, ValueOrder, Views};
use crate::search::Search;
use crate::solve::plan::{Plan, Question};
use crate::{Constraint, Options, Solver};

/// A unit of more variables than this is only propagated. In a smaller one, each value is searched for.
pub(super) const MAX_SEARCHED: usize = 32;

/// A variable of more values than this is not tried value by value.
pub(super) const MAX_TRIED: u64 = 1024;

/// Its bounds are marked only if they cut off at least one part in this many of its span.
const SPAN_PARTS: i64 = 64;

/// A unit keeps this many of its solutions, or one for each value if that is more. They spare it most searches.
const MIN_SUPPORTS: usize = 256;

pub(super) struct Unit {
    pub rule: Option<usize>,
    /// The indices of its variables in the whole model, in order. In its own they come first, in the same order.
    pub scope: Vec<usize>,
    statements: Vec<Statement>,
    /// It is made when it is first needed.
    reasoner: Option<Box<Reasoner>>,
}

struct Reasoner {
    model: Model,
    search: Search,
    /// Only reasons need one.
    learner: Option<Search>,
    /// Whether its propagators leave values that only a search removes, and there are few enough to search.
    needs_search: bool,
    supports: Vec<Vec<i64>>,
}

impl Unit {
    pub fn new<'p>(parts: impl IntoIterator<Item = &'p Part>) -> Self {
        let mut unit =
            Self { rule: None, scope: Vec::new(), statements: Vec::new(), reasoner: None };
        for part in parts {
            unit.rule = part.rule;
            unit.scope.extend(&part.scope);
            unit.statements.extend_from_slice(&part.statements);
        }
        unit.scope.sort_unstable();
        unit.scope.dedup();
        unit
    }

    /// Frees its searches.
    pub fn rest(&mut self) {
        self.reasoner = None;
    }

    /// Its statements, on variables of their own.
    fn model(&self, whole: &Model) -> Model {
        let (mut model, mut images) = (Model::new(), FxHashMap::default());
        let named = self.statements.iter().flat_map(|statement| statement.scope().to_vec());
        for index in self.scope.iter().copied().chain(named.map(IntVar::index)) {
            images.entry(index).or_insert_with(|| {
                let (min, max) = whole.bounds(whole.var(index));
                let var = model.int_var(min..=max);
                model.restrict(var, &whole.domain(index));
                var
            });
        }
        for mut statement in self.statements.iter().cloned() {
            // A user's own constraint cannot be moved to other variables, but its meaning can.
            if let Body::Custom(_) = statement.body {
                let (vars, relation) = (statement.scope().to_vec(), Relation::from(statement));
                statement =
                    Statement::new(Predicate::new(vars, move |values| relation.holds(values)));
            }
            statement.substitute(&Views(|index: usize| images.get(&index).copied()));
            model.add(Statement { rule: None, ..statement });
        }
        model
    }

    fn reasoner(
        &mut self,
        whole: &Model,
        budget: &mut Budget,
    ) -> Result<(&mut Reasoner, &[usize]), Error> {
        let reasoner = match self.reasoner.take() {
            Some(reasoner) => reasoner,
            None => {
                let model = self.model(whole);
                let is_exact = matches!(&self.statements[..], [only] if is_exact(only));
                let needs_search = !is_exact && self.scope.len() <= MAX_SEARCHED;
                let search = search(&model, false, budget)?;
                Box::new(Reasoner {
                    model,
                    search,
                    learner: None,
                    needs_search,
                    supports: Vec::new(),
                })
            }
        };
        Ok((self.reasoner.insert(reasoner), &self.scope))
    }

    /// What it adds to `facts`, which are all that `known` says of its scope. `None` if they leave it no solution.
    pub fn filter(
        &mut self,
        facts: &[Literal],
        known: &Domains,
        whole: &Model,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Literal>>, Error> {
        let (reasoner, scope) = self.reasoner(whole, budget)?;
        budget.pay(facts.len(), 4);
        if !reasoner.filter(reasoner.own(facts, scope), scope.len(), budget) {
            return Ok(None);
        }
        let mut found = Vec::new();
        for (own, &index) in reasoner.model.vars().zip(scope) {
            describe(whole.var(index), known, own, reasoner.search.domains(), &mut found);
        }
        Ok(Some(found))
    }

    /// The positions of some of the `facts` that leave it no solution. All of them do.
    pub fn core(
        &mut self,
        facts: &[Literal],
        whole: &Model,
        budget: &mut Budget,
    ) -> Result<Vec<usize>, Error> {
        let (reasoner, scope) = self.reasoner(whole, budget)?;
        let assumptions = reasoner.own(facts, scope);
        let learner = match &mut reasoner.learner {
            Some(learner) => learner,
            None => reasoner.learner.insert(search(&reasoner.model, true, budget)?),
        };
        learner.assume(&assumptions, budget);
        let until = budget.work() + budget.tuning().explain.support_work;
        let is_refuted = !learner.next_until(until, budget) && learner.is_done();
        Ok(if is_refuted { learner.core().to_vec() } else { (0..facts.len()).collect() })
    }
}

/// Whether a statement's propagator removes every value that has no support.
fn is_exact(statement: &Statement) -> bool {
    let scope = statement.scope().to_vec();
    let has_repeats = BTreeSet::from_iter(scope.iter().map(|var| var.index())).len() < scope.len();
    match statement.unconditional() {
        Some(Body::Linear(linear)) => linear.op != Op::Eq && !has_repeats,
        Some(Body::AtLeast(at_least)) => at_least.count == 1 && !has_repeats,
        _ => statement.as_all_different().is_some(),
    }
}

fn search(model: &Model, learns: bool, budget: &mut Budget) -> Result<Search, Error> {
    let mut options = Options::new().presolve(false).all_different(Consistency::Domain);
    if !learns {
        // Solutions that differ widely support more values, and outlast more marks.
        options = options.value_order(ValueOrder::Random);
    }
    let solver = Solver::new(model).options(options.restarts(Restarts::None));
    let plan = Plan::new(&solver, Question::Assume)?;
    let search = Search::new(&plan.model, &plan.strategy(learns)?, budget)?;
    // One that is stopped at its root looks refuted, and must not be kept.
    budget.stop().map_or(Ok(search), |stop| Err(Error::Stopped(stop)))
}

/// Appends literals that narrow `var` from its `known` domain to that which `own` has `left`.
fn describe(var: IntVar, known: &Domains, own: IntVar, left: &Domains, found: &mut Vec<Literal>) {
    if left.size(own) == known.size(var) {
    } else if let Some(value) = left.value(own) {
        found.push(var.eq(value));
    } else if known.size(var) <= MAX_TRIED {
        let lost = known.values(var).filter(|&value| !left.contains(own, value));
        found.extend(lost.map(|value| var.ne(value)));
    } else {
        let (min, max) = (left.min(own), left.max(own));
        let (span, is_narrow) = (known.max(var) - known.min(var), max - min < MAX_TRIED as i64);
        // Bounds that creep would take a turn for each value, so only a large gain counts.
        if is_narrow || max - min < span - span / SPAN_PARTS {
            found.extend([var.ge(min), var.le(max)]);
        }
        if is_narrow {
            let lost = (min..=max).filter(|&value| !left.contains(own, value));
            found.extend(lost.map(|value| var.ne(value)));
        }
    }
}

impl Reasoner {
    /// The same literals on its own variables, given their indices in the whole model.
    fn own(&self, facts: &[Literal], scope: &[usize]) -> Vec<Literal> {
        let image =
            |var: IntVar| self.model.var(scope.partition_point(|&index| index < var.index()));
        facts.iter().map(|&literal| literal.about(image(literal.var))).collect()
    }

    /// Leaves the search where the first `count` variables have only the values that the facts allow. Returns whether there are any.
    fn filter(&mut self, mut facts: Vec<Literal>, count: usize, budget: &mut Budget) -> bool {
        let is_open = self.search.enter([&facts], budget);
        if !is_open || !self.needs_search {
            return is_open;
        }
        let (domains, vars) =
            (self.search.domains(), Vec::from_iter(self.model.vars().take(count)));
        let tried = |&var: &IntVar| match domains.size(var) <= MAX_TRIED {
            true => domains.values(var).collect(),
            false => BTreeSet::new(),
        };
        // By variable, the values that are not known to have support.
        let mut doubtful: Vec<BTreeSet<i64>> = vars.iter().map(tried).collect();
        let capacity = MIN_SUPPORTS.max(doubtful.iter().map(BTreeSet::len).sum());
        for support in &self.supports {
            if vars.iter().zip(support).all(|(&var, &value)| domains.contains(var, value)) {
                strike(&mut doubtful, support);
            }
        }
        if doubtful.iter().all(BTreeSet::is_empty) {
            return true;
        }
        let until = budget.work() + budget.tuning().explain.support_work;
        for (at, &var) in vars.iter().enumerate().rev() {
            // A value that is tried implies the facts about its own variable.
            let others =
                Vec::from_iter(facts.iter().copied().filter(|fact| fact.var.index() != at));
            while let Some(value) = doubtful[at].pop_last().filter(|_| budget.lasts(until)) {
                self.search.enter([[var.eq(value)].iter().chain(&others)], budget);
                if self.search.next_until(until, budget) {
                    let support: Vec<i64> =
                        self.search.domains().assignment().take(count).collect();
                    strike(&mut doubtful, &support);
                    if self.supports.len() >= capacity {
                        self.supports.drain(..capacity / 2);
                    }
                    self.supports.push(support);
                } else if self.search.is_done() {
                    facts.push(var.ne(value));
                }
            }
        }
        self.search.enter([&facts], budget)
    }
}

/// Takes the values of a solution out of those that are in doubt.
fn strike(doubtful: &mut [BTreeSet<i64>], support: &[i64]) {
    for (values, value) in doubtful.iter_mut().zip(support) {
        values.remove(value);
    }
}
