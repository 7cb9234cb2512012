//! Adaptive large neighbourhood search: free some decisions, hold the others, and search for a while.
//!
//! An *arm* is a way to choose what is freed, and a way to hold the rest. Each gets work by its recent
//! gains. It frees more after a neighbourhood that was exhausted, and less after one that was not.

mod generators;
mod orders;
mod strings;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::contract::{Report, Round, Situation, Work};
use super::decisions::{decisions, results};
use crate::budget::Budget;
use crate::engine::{IntVar, Literal};
use crate::model::{Model, RestartPolicy};
use crate::search::{Search, Strategy};
use crate::tuning::Tuning;
use generators::{DecisionGraph, Generator};
use orders::Orders;

/// The variants: one searches the model's own neighbourhood, and two choose their own. Of those, one only
/// improves, and one may move to a slightly worse solution.
const STATED: u64 = 0;
const IMPROVING: u64 = 1;
const TRAVELLING: u64 = 2;

pub(super) fn variants(situation: &Situation) -> &'static [u64] {
    match (situation.is_free, situation.has_neighbourhood) {
        (true, true) => &[IMPROVING, TRAVELLING, STATED],
        (true, false) => &[IMPROVING, TRAVELLING],
        (false, _) => &[STATED],
    }
}

/// What is kept of the decisions that are not freed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hold {
    Values,
    /// Of Booleans, only those that are true.
    Truths,
    /// And of times, only their order.
    Orders,
}

struct Arm {
    generator: Generator,
    hold: Hold,
    /// The odds that it frees a decision, as a multiple of those of its way to hold.
    scale: f64,
    gain: f64,
    work: f64,
    /// Its work so far, each part divided by its weight then. The arm with the least goes next.
    clock: f64,
}

struct Trial {
    arm: usize,
    /// The count of failures at which it ends.
    limit: u64,
    /// Its work so far, and the most that it may take.
    work: u64,
    allowance: u64,
    from: i64,
}

pub(super) struct Neighbourhoods {
    search: Search,
    objective: IntVar,
    graph: DecisionGraph,
    orders: Orders,
    arms: Vec<Arm>,
    /// For each way to hold: the odds that a decision is freed, and the trials so far.
    odds: [(f64, f64); 3],
    /// The solution that it works on.
    current: Vec<i64>,
    /// The best value that it knows of, and the worst that it may move to.
    record: i64,
    ceiling: i64,
    /// Those differ only in the variant that travels (record-to-record travel).
    variant: u64,
    holds_all: bool,
    trial: Option<Trial>,
    /// The trials since the last record.
    stall: u64,
    random: Xoshiro256PlusPlus,
    tuning: &'static Tuning,
}

impl Neighbourhoods {
    pub fn new(variant: u64, round: &Round<'_>, budget: &mut Budget) -> Option<Self> {
        Self::with_scope(variant, false, round, budget)
    }

    /// If it `holds_all`, what the usual decisions leave open counts as decisions too.
    fn with_scope(
        variant: u64,
        holds_all: bool,
        round: &Round<'_>,
        budget: &mut Budget,
    ) -> Option<Self> {
        let (learner, best) = (round.config.learner.clone()?, round.best?);
        let (objective, seed) = (learner.objective?, learner.seed ^ (variant << 32));
        let (mut model, stated) = (Model::clone(&round.config.model), &round.config.model);
        let mut orders = Orders::new(&mut model);
        let restarts = if learner.is_free {
            RestartPolicy::Constant(budget.tuning().neighbourhoods.run)
        } else {
            learner.restarts
        };
        let strategy = Strategy { start: Vec::new(), restarts, seed, ..learner };
        let mut search = Search::new(&model, &strategy, budget).ok()?;
        orders.read(stated, &search);
        let own = stated.neighbourhood.as_ref().filter(|_| variant == STATED);
        let decisions = match own {
            Some((vars, _)) => vars.clone(),
            None => {
                let decisions = decisions(stated, |var| !search.domains().is_fixed(var));
                let decisions =
                    orders.complete(deciding(decisions, best, &mut search, budget), stated);
                if holds_all {
                    extended(decisions, stated, best, &mut search, budget)
                } else {
                    decisions
                }
            }
        };
        search.enter([&[]], budget);
        let graph =
            DecisionGraph::new(stated, decisions, objective, best, search.domains(), budget)?;
        let holds = [
            (Hold::Values, true),
            (Hold::Truths, own.is_none() && graph.is_sparse() && !orders.exist()),
            (Hold::Orders, own.is_none() && orders.exist()),
        ];
        let (generators, odds) = match own {
            Some(&(_, held)) => (vec![Generator::Stated], f64::from(100 - held) / f64::from(held)),
            None => (graph.generators(), 0.125),
        };
        let arms = holds.iter().filter(|hold| hold.1).flat_map(|&(hold, _)| {
            let (scale, gain, work, clock) = (1.0, 0.0, 1.0, 0.0);
            let arm = move |&generator| Arm { generator, hold, scale, gain, work, clock };
            generators.iter().map(arm)
        });
        Some(Self {
            search,
            objective,
            graph,
            orders,
            arms: arms.collect(),
            odds: [(odds, 0.0); 3],
            current: Vec::new(),
            record: i64::MAX,
            ceiling: i64::MAX,
            variant,
            holds_all,
            trial: None,
            stall: 0,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            tuning: budget.tuning(),
        })
    }

    fn value(&self) -> i64 {
        self.objective.read(&self.current)
    }

    /// Whether even the smallest neighbourhoods are too hard, since the decisions leave too much open.
    fn is_cramped(&self) -> bool {
        let is_tiny = |&(odds, _): &(f64, f64)| {
            odds * (self.graph.decisions.len() as f64) < 4.0 && odds < 1.0 / 64.0
        };
        !self.holds_all && self.variant != STATED && self.odds.iter().any(is_tiny)
    }

    fn set_record(&mut self, bound: i64) {
        (self.record, self.stall) = (self.value(), 0);
        let deviation = self.record.abs().min(self.record.saturating_sub(bound))
            / self.tuning.neighbourhoods.deviation
            + 1;
        self.ceiling =
            self.ceiling.min(self.record + if self.variant == TRAVELLING { deviation } else { 0 });
    }

    /// Takes over a solution. Propagating it shows how it orders the tasks.
    fn adopt(&mut self, values: &[i64], round: &Round<'_>, budget: &mut Budget) {
        self.current = values.to_vec();
        self.set_record(round.bound);
        self.search.follow(values);
        if self.orders.exist() {
            let all: Vec<_> =
                round.config.model.vars().map(|var| var.eq(var.read(values))).collect();
            self.search.explore(&all, self.record, self.ceiling, budget);
            self.orders.observe(self.search.domains());
            self.search.follow(&Vec::from_iter(self.search.domains().minima()));
        }
    }

    fn begin(&mut self, budget: &mut Budget) -> Trial {
        let (start, from) = (budget.work(), self.value());
        let by_clock = |a: &usize, b: &usize| self.arms[*a].clock.total_cmp(&self.arms[*b].clock);
        let at = (0..self.arms.len()).min_by(by_clock).unwrap_or(0);
        let (arm, graph, current) = (&self.arms[at], &self.graph, &self.current);
        let share = 1.0 - 1.0 / (1.0 + self.odds[arm.hold as usize].0 * arm.scale);
        let is_free = graph.free(arm.generator, share, current, &mut self.random, budget);
        let (mut held, mut others) = (Vec::new(), Vec::new());
        for (at, var) in graph.decisions.iter().enumerate() {
            let literal = var.eq(var.read(current));
            let is_kept = match arm.hold {
                Hold::Values => true,
                Hold::Truths => !graph.is_false(at, current),
                Hold::Orders => !graph.is_false(at, current) && !self.orders.is_timed(*var),
            };
            if is_free[at] {
                others.push(literal);
            } else if is_kept {
                held.push(literal);
            }
        }
        if arm.hold == Hold::Orders {
            let is_held = |var| graph.owner(var).is_none_or(|at| !is_free[at]);
            self.orders.hold(current, is_held, &mut held, &mut self.random, budget);
        }
        let is_sideways = self.stall >= self.tuning.neighbourhoods.stall && self.random.random();
        let change = others.choose(&mut self.random).filter(|_| is_sideways);
        held.extend(change.map(|&literal| !literal));
        let is_lost =
            self.stall >= 4 * self.tuning.neighbourhoods.stall && self.random.random_ratio(1, 4);
        let bound = match change {
            Some(_) if is_lost => self.ceiling,
            Some(_) => from,
            None => from - 1,
        };
        self.search.explore(&held, bound, self.ceiling, budget);
        let work = budget.work() - start;
        Trial {
            arm: at,
            limit: self.search.payoff.failures + self.tuning.neighbourhoods.failures,
            work,
            allowance: self.tuning.neighbourhoods.work + 8 * work,
            from,
        }
    }

    fn end(&mut self, trial: &Trial, is_exhausted: bool) {
        let gain = (trial.from - self.value()).max(0) as f64;
        self.stall += 1;
        let arm = &mut self.arms[trial.arm];
        (arm.gain, arm.work) = (
            self.tuning.neighbourhoods.memory * arm.gain + gain,
            self.tuning.neighbourhoods.memory * arm.work + trial.work as f64,
        );
        if arm.generator != Generator::Stated {
            let ((odds, trials), up) =
                (&mut self.odds[arm.hold as usize], if is_exhausted { 1.0 } else { -1.5 });
            *trials += 1.0;
            *odds = (*odds * (up / (*trials).sqrt()).exp2()).clamp(1e-6, 32.0);
            arm.scale = (arm.scale * (up / 8.0).exp2()).clamp(1.0 / 32.0, 32.0);
        }
        let rate = arm.gain / arm.work;
        let total: f64 = self.arms.iter().map(|arm| arm.gain / arm.work).sum();
        let weight = 0.5 / self.arms.len() as f64 + rate / total.max(f64::MIN_POSITIVE);
        self.arms[trial.arm].clock += trial.work as f64 / weight;
    }
}

impl Work for Neighbourhoods {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        let mut report = Report::default();
        if self.is_cramped()
            && let Some(wider) = Self::with_scope(self.variant, true, round, budget)
        {
            *self = wider;
        }
        if let Some(best) = round.best.filter(|_| round.value < self.record) {
            if let Some(trial) = self.trial.take() {
                self.arms[trial.arm].clock += (trial.work * self.arms.len() as u64) as f64;
            }
            self.adopt(best, round, budget);
        }
        while self.record > round.bound && budget.lasts(until) {
            let mut trial = self.trial.take().unwrap_or_else(|| self.begin(budget));
            let start = budget.work();
            let end = until.min(start + trial.allowance - trial.work);
            while self.search.next_within(end, trial.limit, budget) {
                let (stated, domains) = (self.current.len(), self.search.domains());
                self.current = domains.assignment().take(stated).collect();
                self.orders.observe(domains);
                trial.limit = trial.limit.saturating_sub(self.tuning.neighbourhoods.solution);
                if self.value() < self.record {
                    self.set_record(round.bound);
                    report.solution = Some(self.current.clone());
                }
            }
            trial.work += budget.work() - start;
            let is_spent =
                self.search.payoff.failures >= trial.limit || trial.work >= trial.allowance;
            match self.search.is_done() || is_spent {
                true => self.end(&trial, self.search.is_done()),
                false => self.trial = Some(trial),
            }
        }
        Report { has_advanced: report.solution.is_some(), ..report }
    }
}

/// The first of `vars` whose values in a solution fix all the others.
fn deciding(
    mut vars: Vec<IntVar>,
    values: &[i64],
    search: &mut Search,
    budget: &mut Budget,
) -> Vec<IntVar> {
    let literals: Vec<Literal> = vars.iter().map(|var| var.eq(var.read(values))).collect();
    let (mut few, mut enough) = (1, vars.len());
    // The last few of a permutation or a sum follow from the rest, and are decisions all the same.
    while 8 * few < 7 * enough && few + 1 < enough {
        let middle =
            if enough == vars.len() { (7 * enough / 8).max(few + 1) } else { few.midpoint(enough) };
        let is_open = search.enter([&literals[..middle]], budget);
        match is_open && vars.iter().all(|&var| search.domains().is_fixed(var)) {
            true => enough = middle,
            false => few = middle,
        }
    }
    vars.truncate(enough);
    vars
}

/// The decisions, and then each variable that is still open when all before it have their values in a solution.
fn extended(
    mut vars: Vec<IntVar>,
    model: &Model,
    values: &[i64],
    search: &mut Search,
    budget: &mut Budget,
) -> Vec<IntVar> {
    let value = |var: IntVar| var.eq(var.read(values));
    let mut is_open = search.enter([&Vec::from_iter(vars.iter().copied().map(value))], budget);
    let (is_result, objective) = (results(model), model.objective.map(IntVar::index));
    for var in model.vars().filter(|var| !is_result[var.index()] && Some(var.index()) != objective)
    {
        if is_open && !search.domains().is_fixed(var) {
            vars.push(var);
            let engine = &mut search.engine;
            is_open =
                engine.context.enforce(value(var)).is_ok() && engine.propagate(budget).is_ok();
        }
    }
    vars
}
