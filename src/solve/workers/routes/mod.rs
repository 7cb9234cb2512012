//! Local search on a circuit: simulated annealing on the [`Network`] that the model's structure shows.
//!
//! That is only a part of the model. So now and then a tour is completed and checked by propagation. While the checks
//! bear the network out, they grow rare. Where they do not, the search returns to the last tour that passed, and checks
//! more often, down to every step. An unusual model is thus slower, and never wrong.

mod geography;
mod interval;
mod moves;
mod network;
mod owners;
mod prices;
mod probe;
mod reading;
mod sums;
#[cfg(test)]
mod tests;
mod tour;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::completion::Completion;
use super::contract::{Report, Round, Work};
use super::cooling::Cooling;
use crate::budget::Budget;
use crate::engine::{IntVar, Literal};
use crate::tuning;
use moves::Mover;
use tour::Tour;

/// The successors of a tour, and its objective.
#[derive(Clone)]
struct Plan {
    successors: Vec<usize>,
    value: i64,
}

pub(super) struct Routes {
    mover: Mover,
    completion: Completion,
    objective: Option<IntVar>,
    /// The tour that is changed, and the last one that was accepted.
    tour: Tour,
    kept: Tour,
    /// The best solution that it knows of, and the last tour that has passed a check.
    best: Option<Plan>,
    passed: Option<Plan>,
    /// A tour that looks better than the best, and is yet to be checked.
    record: Option<Plan>,
    /// What the objective of the last tour that passed is above its value in the network.
    surcharge: i128,
    /// The accepted changes from one check to the next, and those that are left.
    stride: u64,
    unchecked: u64,
    /// The checks that have failed.
    refusals: u64,
    /// The work of the last check, and that of the moves since.
    check_work: u64,
    idle: u64,
    /// Whether the network's arrivals have always suited the model.
    knows_arrivals: bool,
    /// The objective that the windows are narrowed for.
    deadline: i64,
    cooling: Cooling,
    /// The runs of annealing since the last gain.
    vain_runs: u32,
    /// By dimension, how many of the latest steps have left the kept tour without excess.
    feasible_steps: Vec<u64>,
    steps: u64,
    /// The solution that it is to report.
    found: Option<Vec<i64>>,
    tuning: &'static tuning::Routes,
}

impl Routes {
    pub fn new(variant: u64, round: &Round<'_>, budget: &mut Budget) -> Option<Self> {
        let (config, tuning) = (round.config, &budget.tuning().routes);
        let completion = Completion::new(&config.model, config, budget)?;
        let network = reading::read(&config.model, completion.domains(), budget)?;
        budget.pay(network.costs.len(), 16 + 16 * network.dimensions as u64);
        let random = Xoshiro256PlusPlus::seed_from_u64(config.first.seed ^ variant << 32);
        let mut mover = Mover::new(network, random, tuning);
        let mut tour = mover.construct();
        let mut kept = tour.clone();
        tour.agree(&mut kept, true);
        Some(Self {
            feasible_steps: vec![0; mover.network.dimensions],
            surcharge: mover.network.constant,
            mover,
            completion,
            objective: config.first.objective,
            tour,
            kept,
            best: None,
            passed: None,
            record: None,
            stride: 1,
            unchecked: 0,
            refusals: 0,
            check_work: 0,
            idle: 0,
            knows_arrivals: true,
            deadline: i64::MAX,
            cooling: Cooling::default(),
            vain_runs: 0,
            steps: 0,
            found: None,
            tuning,
        })
    }

    fn best_value(&self) -> i64 {
        self.best.as_ref().map_or(i64::MAX, |best| best.value)
    }

    /// The longer the circuit, the less hope the others have, as long as the checks bear the network out.
    fn merit(&self) -> f64 {
        let is_sound = self.stride > 1 || self.refusals == 0;
        let size = self.mover.network.len() as f64 / self.tuning.many_stops as f64;
        if is_sound { size.min(1.0) } else { 0.0 }
    }

    /// The objective that a value in the network stands for.
    fn expected(&self, value: i64) -> i64 {
        let limit = i128::from(IntVar::LIMIT);
        self.surcharge.saturating_add(value.into()).clamp(-limit, limit) as i64
    }

    fn move_to(&mut self, successors: &[usize]) {
        self.tour = Tour::new(successors, &self.mover.network);
        self.kept = self.tour.clone();
        self.tour.agree(&mut self.kept, true);
    }

    /// Goes on from a tour that has passed.
    fn resume(&mut self, plan: Plan) {
        self.move_to(&plan.successors);
        self.surcharge = i128::from(plan.value) - i128::from(self.tour.value);
        self.passed = Some(plan);
    }

    /// A greatest arrival says nothing of the other routes, so each is held to what a better solution needs.
    fn heed_deadline(&mut self, budget: &mut Budget) {
        let best = self.best_value();
        if self.mover.network.has_deadline()
            && std::mem::replace(&mut self.deadline, best) > best
            && self.completion.below(best, budget)
        {
            self.mover.network.set_deadline(self.completion.domains());
            self.move_to(&self.kept.successors());
        }
    }

    /// Starts a run from the best tour. Each is longer than the last.
    fn reheat(&mut self) {
        let steps = self.tuning.first_run * self.mover.network.len() as u64;
        self.cooling.reheat(
            self.tuning.heat * self.mover.geography.unit,
            self.tuning.cooling,
            steps,
        );
        self.vain_runs += 1;
        if let Some(best) = self.best.clone() {
            self.resume(best);
        }
    }

    fn step(&mut self, budget: &mut Budget) {
        while !self.cooling.advance() {
            self.check_record(budget);
            self.reheat();
        }
        for _ in 0..self.tuning.joins {
            let margin = self.cooling.margin(&mut self.mover.random);
            if self.mover.join(&mut self.tour, margin) {
                self.judge(margin, budget);
            }
        }
        self.mover.ruin_and_recreate(&mut self.tour);
        let margin = self.cooling.margin(&mut self.mover.random);
        self.judge(margin, budget);
        self.adapt_penalties();
    }

    /// Keeps the last change to the tour, or takes it back.
    fn judge(&mut self, margin: f64, budget: &mut Budget) {
        let network = &self.mover.network;
        let rise = self.mover.rise(&self.tour, &self.kept);
        let (is_feasible, value) = (self.tour.is_feasible(network), self.tour.value);
        // Where each step is checked, the part of the objective that the network misses may make up for a rise.
        let is_close = self.stride == 1 && self.passed.is_some();
        let missed = if is_close { (self.surcharge - network.constant).max(0) as f64 } else { 0.0 };
        let is_accepted = rise <= margin + missed
            && (is_feasible || !is_close || !self.kept.is_feasible(network));
        let (value, is_new) = (self.expected(value), self.tour.differs_from(&self.kept));
        let standard = self.record.as_ref().map_or(self.best_value(), |record| record.value);
        if is_feasible && value < standard && !is_close && (is_new || self.steps == 0) {
            self.record = Some(Plan { successors: self.tour.successors(), value });
            self.tour.work += 2 * network.len();
        }
        let is_due = is_accepted && is_new && is_feasible && {
            self.unchecked += 1;
            self.unchecked >= self.stride
        };
        if is_due {
            let plan = self
                .record
                .take()
                .unwrap_or_else(|| Plan { successors: self.tour.successors(), value });
            if !self.check(plan, margin, budget) {
                if is_close {
                    self.tour.agree(&mut self.kept, false);
                } else {
                    self.retreat();
                }
                return;
            }
        }
        self.tour.agree(&mut self.kept, is_accepted);
    }

    fn retreat(&mut self) {
        match self.passed.take() {
            Some(passed) => self.resume(passed),
            None => self.tour.agree(&mut self.kept, true),
        }
    }

    fn check_record(&mut self, budget: &mut Budget) {
        if let Some(record) = self.record.take()
            && !self.check(record, 0.0, budget)
        {
            self.retreat();
        }
    }

    /// Propagation takes far longer to find the loads and times than to check them, so they come with the arcs, until that has misled it.
    fn complete(
        &mut self,
        successors: &[usize],
        [expected, limit]: [i64; 2],
        budget: &mut Budget,
    ) -> Option<Vec<i64>> {
        let (network, start) = (&self.mover.network, budget.work());
        let arcs = successors.iter().enumerate().map(|(from, &to)| network.literal(from, to));
        let arcs: Vec<Literal> = arcs.collect();
        let mut solution = None;
        if self.knows_arrivals && network.carried > 0 && expected <= limit {
            let plan = [arcs.clone(), Tour::new(successors, network).arrivals(network)].concat();
            solution = self.completion.complete(&plan, [expected; 2], budget);
        }
        if solution.is_none() {
            solution = self.completion.complete(&arcs, [expected, limit], budget);
            self.knows_arrivals &= solution.is_none() || expected > limit;
        }
        self.check_work = budget.work() - start;
        solution
    }

    /// Completes a tour. It passes if it is as good as expected, or within `margin` of the last that has.
    fn check(
        &mut self,
        Plan { successors, value: expected }: Plan,
        margin: f64,
        budget: &mut Budget,
    ) -> bool {
        let tolerated = |passed: &Plan| passed.value.saturating_add(margin as i64);
        let limit = self.passed.as_ref().map_or(i64::MAX, tolerated).min(IntVar::LIMIT);
        let limit = if self.stride == 1 { limit } else { limit.max(expected) };
        let solution = self.complete(&successors, [expected, limit], budget);
        let cost = |values: &Vec<i64>| self.objective.map_or(expected, |it| it.read(values));
        let value = solution.as_ref().map(cost);
        self.stride = match value {
            Some(value) if value == expected => self.stride.saturating_mul(4),
            _ => self.stride.div_ceil(16),
        };
        (self.unchecked, self.idle) = (0, 0);
        let Some(value) = value else {
            self.refusals += 1;
            if self.best.is_none() && self.refusals.is_multiple_of(self.tuning.salvage) {
                self.salvage(&successors, budget);
            }
            return false;
        };
        self.surcharge += i128::from(value - expected);
        let plan = Plan { successors, value };
        if value < self.best_value() {
            (self.best, self.found) = (Some(plan.clone()), solution);
            self.vain_runs = 0;
        }
        self.passed = Some(plan);
        true
    }

    /// Looks for a first solution with most arcs of a tour that is none. Each that fails is left to a search, as are the idle vehicles.
    fn salvage(&mut self, successors: &[usize], budget: &mut Budget) {
        let Mover { network, geography, random, .. } = &mut self.mover;
        let mut arcs = Vec::from_iter(successors.iter().copied().enumerate());
        arcs.retain(|&(_, to)| !geography.is_depot[to]);
        arcs.shuffle(random);
        let mut plan = Vec::from_iter(arcs.into_iter().map(|(from, to)| network.literal(from, to)));
        plan.truncate(plan.len() - plan.len() * random.random_range(0..8) / 16);
        self.completion.below(i64::MAX, budget);
        plan.retain(|&arc| self.completion.suppose(arc, budget));
        if let Some(values) = self.completion.complete(&plan, [IntVar::LIMIT; 2], budget) {
            let value = self.objective.map_or(0, |objective| objective.read(&values));
            let plan = Plan { successors: network.successors_in(&values), value };
            (self.best, self.found) = (Some(plan.clone()), Some(values));
            self.resume(plan);
        }
    }

    /// Raises the price of an excess that is seldom gone, and lowers that of any other.
    fn adapt_penalties(&mut self) {
        const PERIOD: u64 = 64;
        self.steps += 1;
        let Mover { penalties, geography, .. } = &mut self.mover;
        for ((dimension, count), excess) in
            self.feasible_steps.iter_mut().enumerate().zip(self.kept.excesses())
        {
            *count += u64::from(excess == 0);
            if self.steps.is_multiple_of(PERIOD) {
                let share = std::mem::take(count) as f64 / PERIOD as f64;
                let unit = geography.unit / geography.unit_steps[dimension];
                let haste = if self.best.is_none() { 1.0 } else { 0.25 };
                let price = penalties[dimension] * (1.0 + haste * (self.tuning.feasible - share));
                penalties[dimension] = price.clamp(unit / 64.0, unit * 65536.0);
            }
        }
    }
}

impl Work for Routes {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        if self.steps == 0 && self.mover.network.is_overloaded() {
            return Report { bound: i64::MAX, ..Report::retirement() };
        }
        if let Some(values) = round.best.filter(|_| round.value < self.best_value()) {
            let plan =
                Plan { successors: self.mover.network.successors_in(values), value: round.value };
            self.record.take_if(|record| record.value >= plan.value);
            self.best = Some(plan.clone());
            if self.passed.is_none() || self.stride == 1 {
                self.resume(plan);
            }
        }
        self.heed_deadline(budget);
        if self.steps == 0 {
            self.judge(0.0, budget);
        }
        let is_done = |routes: &Self| {
            routes.best_value() <= round.bound
                || routes.objective.is_none() && routes.found.is_some()
        };
        loop {
            self.step(budget);
            let work =
                120 + std::mem::take(&mut self.tour.work) + std::mem::take(&mut self.kept.work);
            self.idle += work as u64;
            if !budget.pay(work, 1) || !budget.lasts(until) || is_done(self) {
                break;
            }
        }
        if self.idle >= 8 * self.check_work || self.best.is_none() {
            self.check_record(budget);
        }
        let solution = self.found.take().filter(|_| self.best_value() < round.value);
        let is_hopeless = !round.config.proves && self.vain_runs > self.tuning.vain_runs;
        Report {
            has_advanced: solution.is_some(),
            waits_below: is_hopeless.then_some(self.best_value()),
            solution,
            merit: self.merit(),
            ..Report::default()
        }
    }
}
