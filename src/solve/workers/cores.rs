//! Raising the bound of a sum by unsatisfiable cores: stratified OLL, with weight-aware core extraction.
//!
//! It assumes that each term is at its least. The terms of a core cannot all be, so they give up some weight
//! to a new term, their sum, whose least is one more. An engine takes no new variables, so the sums wait
//! until the other terms have a solution, or have long given no core, and the search is then made anew.

use super::contract::{Config, Report, Round, Work};
use super::tree::closes_gap;
use crate::budget::Budget;
use crate::constraints::Sum;
use crate::engine::{IntVar, Literal};
use crate::model::Model;
use crate::rows::Costs;
use crate::search::{Nogood, Search, Strategy};

#[derive(Clone, Copy)]
struct Cost {
    weight: i64,
    var: IntVar,
    least: i64,
}

pub(super) struct Cores {
    /// The model and the sums so far.
    model: Model,
    strategy: Strategy,
    search: Search,
    /// The first `known` are in the search.
    costs: Vec<Cost>,
    known: usize,
    constant: i64,
    /// Terms of at least this weight are assumed.
    stratum: i64,
    /// The positions of the terms that the search is assuming, if it is.
    assumed: Option<Vec<usize>>,
    /// Its work in all, and under those assumptions.
    spent: u64,
    stall: u64,
    value: i64,
}

impl Cores {
    pub fn new(config: &Config<'_>, budget: &mut Budget) -> Option<Self> {
        let (strategy, objective) = config.learner_and_objective()?;
        let Costs { terms, constant } = Costs::new(&config.model, objective);
        if terms.len() <= 1 {
            return None;
        }
        let search = Search::new(&config.model, &strategy, budget).ok()?;
        let root = search.domains();
        let reach = |&(weight, var): &(i64, IntVar)| {
            weight.saturating_mul(root.min(var).abs().max(root.max(var).abs()))
        };
        let reach = terms.iter().map(reach).fold(constant.saturating_abs(), i64::saturating_add);
        if reach > IntVar::LIMIT / 4 {
            return None;
        }
        let cost = |(weight, var)| Cost { weight, var, least: root.min(var) };
        let costs: Vec<Cost> = terms.into_iter().map(cost).collect();
        let stratum = costs.iter().map(|cost| cost.weight).max()? / 2 + 1;
        let (model, known, value) = (Model::clone(&config.model), costs.len(), i64::MAX);
        Some(Self {
            model,
            strategy,
            search,
            costs,
            known,
            constant,
            stratum,
            assumed: None,
            spent: 0,
            stall: 0,
            value,
        })
    }

    fn bound(&self) -> i64 {
        let least = |cost: &Cost| i128::from(cost.weight) * i128::from(cost.least);
        let sum = self.costs.iter().map(least).sum::<i128>() + i128::from(self.constant);
        sum.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    fn assume(&mut self, positions: &[usize], budget: &mut Budget) {
        let at_least = |&at: &usize| self.costs[at].var.le(self.costs[at].least);
        let assumptions: Vec<Literal> = positions.iter().map(at_least).collect();
        self.search.assume(&assumptions, budget);
        budget.pay(self.costs.len(), 4);
    }

    /// Returns to the root, and assumes the terms of the stratum that are still open there.
    fn begin(&mut self, budget: &mut Budget) -> Vec<usize> {
        self.stall = 0;
        self.search.assume(&[], budget);
        let (root, mut positions) = (self.search.domains(), Vec::new());
        for (at, cost) in self.costs[..self.known].iter_mut().enumerate() {
            cost.least = cost.least.max(root.min(cost.var));
            positions.extend(
                (cost.weight >= self.stratum && cost.least < root.max(cost.var)).then_some(at),
            );
        }
        self.assume(&positions, budget);
        positions
    }

    /// Drops the terms that a core is quickly shown not to need.
    fn trim(&mut self, mut core: Vec<usize>, budget: &mut Budget) -> Vec<usize> {
        let (mut needed, until) = (0, budget.work() + budget.tuning().bounds.trim_work);
        while needed < core.len() && core.len() > 1 && budget.lasts(until) {
            let mut rest = core.clone();
            rest.remove(needed);
            self.assume(&rest, budget);
            let limit = self.search.payoff.failures + budget.tuning().bounds.trim_failures;
            match self.search.next_within(until, limit, budget) || !self.search.is_done() {
                _ if budget.stop().is_some() => break,
                true => needed += 1,
                false => {
                    needed = self.search.core().partition_point(|&at| at < needed);
                    core = self.search.core().iter().map(|&at| rest[at]).collect();
                }
            }
        }
        core
    }

    fn relax(&mut self, core: &[usize]) {
        if let &[only] = core {
            let cost = &mut self.costs[only];
            cost.least += 1;
            return self.search.receive([cost.var.ge(cost.least)].into());
        }
        let weight = core.iter().map(|&at| self.costs[at].weight).min().unwrap_or(0);
        let (mut sum, mut width) = (Sum::default(), 0_i64);
        for &at in core {
            let cost = &mut self.costs[at];
            cost.weight -= weight;
            self.constant += weight * cost.least;
            sum += Sum::from(cost.var) - cost.least;
            width = width.saturating_add(self.model.bounds(cost.var).1 - cost.least);
        }
        let var = self.model.int_var(1..=width.clamp(1, IntVar::LIMIT));
        self.model.post(sum.eq(var));
        self.costs.push(Cost { weight, var, least: 1 });
    }

    /// Whether it is time to assume more. Once the best solution is optimal, the terms so far never have a better one.
    fn is_stalled(&self, budget: &Budget) -> bool {
        let has_more = self.known < self.costs.len() || self.stratum > 1;
        has_more && self.stall > budget.tuning().portfolio.round + self.spent / 4
    }

    /// Brings in the sums that wait, or else the next stratum.
    fn widen(&mut self, round: &Round<'_>, budget: &mut Budget) -> Option<()> {
        if self.known < self.costs.len() {
            return self.rebuild(round, budget);
        }
        let weights = self.costs.iter().map(|cost| cost.weight);
        self.stratum = weights.filter(|&weight| weight < self.stratum).max().unwrap_or(0) / 2 + 1;
        Some(())
    }

    /// Makes the search anew, with all the sums. The objective in its new terms keeps each of them small.
    fn rebuild(&mut self, round: &Round<'_>, budget: &mut Budget) -> Option<()> {
        for spent in self.costs.extract_if(.., |cost| cost.weight == 0) {
            self.model.post(spent.var.ge(spent.least));
        }
        let (mut model, objective) = (self.model.clone(), round.config.first.objective?);
        self.costs.iter().for_each(|cost| model.post(cost.var.ge(cost.least)));
        let sum: Sum = self.costs.iter().map(|cost| cost.weight * cost.var).sum();
        model.post((sum + self.constant).le(objective));
        model.post(objective.lt(self.value));
        model.validate([]).ok()?;
        self.search = Search::new(&model, &self.strategy, budget).ok()?;
        round.best.into_iter().for_each(|best| self.search.follow(best));
        self.known = self.costs.len();
        Some(())
    }

    fn improve_on(&mut self, values: &[i64], objective: IntVar) {
        if objective.read(values) < self.value {
            self.value = objective.read(values);
            self.search.follow(values);
            self.search.receive([objective.lt(self.value)].into());
        }
    }
}

impl Work for Cores {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        let (mut report, stated) = (Report::default(), round.config.model.vars().len());
        let Some(objective) = round.config.first.objective else { return Report::retirement() };
        round.best.into_iter().for_each(|best| self.improve_on(best, objective));
        let before = self.bound();
        while self.bound() < self.value && budget.lasts(until) {
            let assumed = self.assumed.take().unwrap_or_else(|| self.begin(budget));
            let start = budget.work();
            let is_found = self.search.next_until(until, budget);
            (self.spent, self.stall) =
                (self.spent + budget.work() - start, self.stall + budget.work() - start);
            if is_found {
                let values: Vec<i64> = self.search.domains().assignment().take(stated).collect();
                if objective.read(&values) < self.value {
                    self.improve_on(&values, objective);
                    report.solution = Some(values);
                }
            }
            if is_found || !self.search.is_done() && self.is_stalled(budget) {
                if self.widen(round, budget).is_none() {
                    return Report { solution: report.solution, ..Report::retirement() };
                }
            } else if !self.search.is_done() || budget.stop().is_some() {
                self.assumed = Some(assumed);
            } else {
                let core = self.search.core().iter().rev().map(|&at| assumed[at]).collect();
                match self.trim(core, budget)[..] {
                    [] => return Report { bound: i64::MAX, ..report },
                    ref core => self.relax(core),
                }
            }
        }
        report.bound = self.bound();
        let is_catching_up = closes_gap(report.bound, &Round { bound: before, ..*round });
        if self.bound() >= round.bound {
            report.merit = round.closed_by(self.bound() as f64);
        }
        report.has_advanced = report.solution.is_some() || is_catching_up;
        report
    }

    fn receive(&mut self, nogood: Nogood) {
        self.search.receive(nogood);
    }
}
