//! Simulated annealing on the objective, with the state of the tabu search. It suits plans in which a decision can often
//! change by itself, or swap with another, as in a timetable whose wishes are its objective.
//!
//! Breaking a constraint has a price, which adapts so that about half of the steps end in a solution.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use smallvec::smallvec;

use super::node::UNIT;
use super::state::State;
use super::{Move, nearest};
use crate::budget::Budget;
use crate::engine::IntVar;
use crate::search::Search;
use crate::solve::workers::contract::{Report, Round, Work};
use crate::solve::workers::cooling::Cooling;
use crate::tuning;

/// The steps between two changes of the price.
const PERIOD: u32 = 64;

pub(in crate::solve::workers) struct Annealing {
    root: Search,
    state: State,
    objective: IntVar,
    decisions: Vec<usize>,
    /// The mean rise of the objective in a move that breaks nothing, and the price of breaking something.
    unit: f64,
    price: f64,
    cooling: Cooling,
    /// The steps since the price has changed, and how many of them have ended in a solution.
    steps: u32,
    feasible_steps: u32,
    /// The runs since one has last given the best solution.
    vain_runs: i32,
    /// A run shows nothing until it has cooled, so the last one speaks for it: 1 if that ended at the best value, and less the farther off.
    promise: f64,
    random: Xoshiro256PlusPlus,
    tuning: &'static tuning::Annealing,
}

impl Annealing {
    /// `None` if too few moves lead from the best solution to another.
    pub fn new(round: &Round<'_>, budget: &mut Budget) -> Option<Self> {
        let (config, tuning) = (round.config, &budget.tuning().annealing);
        let root = config.root(i64::MAX, budget)?;
        let state = State::new(&config.model, root.domains(), round.best?.to_vec(), budget)?;
        let is_open = |&index: &usize| {
            state.is_decision(index)
                && state.is_used(index)
                && !root.domains().is_fixed(IntVar::new(0, index))
        };
        let mut annealing = Self {
            decisions: (0..state.values.len()).filter(is_open).collect(),
            root,
            state,
            objective: config.first.objective?,
            unit: 0.0,
            price: 0.0,
            cooling: Cooling::default(),
            steps: 0,
            feasible_steps: 0,
            vain_runs: 0,
            promise: 0.0,
            random: Xoshiro256PlusPlus::seed_from_u64(config.first.seed),
            tuning,
        };
        let start = budget.work();
        annealing.unit = annealing.mean_change(budget)?;
        let first_run = (budget.work() - start) / tuning.samples as u64 * annealing.first_steps();
        annealing.promise = f64::from(first_run <= tuning.trial);
        annealing.price = annealing.unit;
        Some(annealing)
    }

    fn first_steps(&self) -> u64 {
        self.tuning.first_run * self.decisions.len() as u64
    }

    /// Begins a run from the best solution, which has this value.
    fn reheat(&mut self, best: &[i64], value: i64) {
        if self.cooling.runs > 0 {
            let distance = (self.value() - value) as f64
                + self.price * self.state.total() as f64 / UNIT as f64;
            self.promise =
                1.0 / (1.0 + distance.max(0.0) / (self.unit * self.decisions.len() as f64 / 2.0));
        }
        self.state.reset(best, self.root.domains(), &mut self.random);
        self.cooling.reheat(self.tuning.heat * self.unit, self.tuning.cooling, self.first_steps());
        self.vain_runs += 1;
    }

    fn value(&self) -> i64 {
        self.objective.read(&self.state.values)
    }

    /// By how much the moves that break nothing change the objective, if enough of a sample do.
    fn mean_change(&mut self, budget: &mut Budget) -> Option<f64> {
        let (before, objective, mut changes) = (self.value(), self.objective, Vec::new());
        for _ in 0..self.tuning.samples {
            let moves = self.draw()?;
            let look = |state: &State| (state.total(), objective.read(&state.values));
            let (broken, after) = self.state.peek(&moves, self.root.domains(), look);
            changes
                .extend((broken == 0 && after != before).then_some(after.abs_diff(before) as f64));
            budget.pay(64 + self.state.take_cost(), 1).then_some(())?;
        }
        let is_mobile = changes.len() as f64 >= self.tuning.mobility * self.tuning.samples as f64;
        is_mobile.then(|| changes.iter().sum::<f64>() / changes.len() as f64)
    }

    /// A new value for a decision. Where that would clash, or now and then in any case, another decision gets the old one.
    fn draw(&mut self) -> Option<Move> {
        let (&index, domains) = (self.decisions.choose(&mut self.random)?, self.root.domains());
        let (var, now) = (IntVar::new(0, index), self.state.values[index]);
        let far = self.random.random_range(domains.min(var)..=domains.max(var));
        let halvings = self.random.random_range(0..=domains.size(var).ilog2().saturating_sub(5));
        let mut value = nearest(var, now + (far - now) / (1 << halvings), domains);
        let mut partner = self.state.holder(index, value);
        if value == now || self.random.random_ratio(1, 4) {
            partner = self.decisions.choose(&mut self.random).copied();
        }
        let fits = |&other: &usize| {
            self.state.is_decision(other)
                && domains.contains(var, self.state.values[other])
                && domains.contains(IntVar::new(0, other), now)
        };
        let Some(other) = partner.filter(fits) else { return Some(smallvec![(index, value)]) };
        value = self.state.values[other];
        Some(smallvec![(index, value), (other, now)])
    }

    fn step(&mut self) {
        let Some(moves) = self.draw() else { return };
        let (before, broken) = (self.value(), self.state.total());
        let old: Move = moves.iter().map(|&(index, _)| (index, self.state.values[index])).collect();
        let margin = self.cooling.margin(&mut self.random);
        self.state.assign_all(&moves, self.root.domains());
        let harm = (self.state.total() - broken) as f64 / UNIT as f64;
        if (self.value() - before) as f64 + self.price * harm > margin {
            self.state.assign_all(&old, self.root.domains());
        }
        self.steps += 1;
        self.feasible_steps += u32::from(self.state.total() == 0);
        if self.steps == PERIOD {
            let share = f64::from(self.feasible_steps) / f64::from(PERIOD);
            self.price = (self.price * (1.0 + (0.5 - share) / 4.0))
                .clamp(self.unit / 16.0, self.unit * 1024.0);
            (self.steps, self.feasible_steps) = (0, 0);
        }
    }
}

impl Work for Annealing {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        let (mut best, mut solution) = (round.value, None);
        while budget.pay(96 + self.state.take_cost(), 1) && budget.lasts(until) {
            if !self.cooling.advance() {
                self.reheat(solution.as_deref().or(round.best).unwrap_or_default(), best);
            }
            self.step();
            if self.state.total() == 0 && self.value() < best {
                (best, solution, self.vain_runs) =
                    (self.value(), Some(self.state.solution(self.root.domains())), 0);
                budget.pay(self.state.values.len(), 1);
            }
        }
        let is_hopeless = !round.config.proves && self.vain_runs > self.tuning.vain_runs;
        Report {
            has_advanced: solution.is_some(),
            solution,
            waits_below: is_hopeless.then_some(best),
            merit: self.promise * self.tuning.fading.powi((self.vain_runs - 1).max(0)),
            ..Report::default()
        }
    }
}
