//! Tabu search on violations, for a first solution and then for any better one.
//!
//! A step takes something that is broken, and makes the best of a few moves near it that is not tabu.
//! Where none helps, what is broken gains weight. Clashes of all-differents are kept in a table, so that
//! a step can also compare every move of every variable that clashes, as TabuCol does.

mod annealing;
mod chain;
mod clashes;
mod compile;
mod dependents;
mod node;
mod set;
mod state;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use smallvec::{SmallVec, smallvec};

use super::contract::{Report, Round, Work};
use crate::budget::Budget;
use crate::engine::{Domains, IntVar};
use crate::rows::{Costs, Test};
use crate::search::Search;
use crate::trace::Step;
pub(super) use annealing::Annealing;
use state::State;

/// Variables, by index, and their new values.
type Move = SmallVec<[(usize, i64); 2]>;

pub(super) struct Tabu {
    /// Its domains are those of the solutions below `value`.
    root: Search,
    value: i64,
    /// The terms of the objective, and the work of aiming at a better one.
    costs: Vec<IntVar>,
    aiming_work: u64,
    state: State,
    /// For each variable, the last value that it left, and the step until which it may not return.
    tabu: Vec<(i64, u64)>,
    steps: u64,
    solutions: u64,
    /// The step of the last solution, the work since, and the fewest things that have been broken since.
    solved_at: u64,
    spent: u64,
    fewest: usize,
    /// The share of the latest compound moves that have gained.
    chain_gains: f64,
    random: Xoshiro256PlusPlus,
}

impl Tabu {
    pub fn new(round: &Round<'_>, budget: &mut Budget) -> Option<Self> {
        let (model, first) = (&round.config.model, &round.config.first);
        let root = round.config.root(round.value, budget)?;
        let domains = root.domains();
        let mut values: Vec<i64> = model.vars().map(|var| nearest(var, 0, domains)).collect();
        for it in &first.start {
            values[it.var.index()] = nearest(it.var.base(), it.var.unapply(it.value), domains);
        }
        let state = State::new(model, domains, values, budget)?;
        first.trace.iter().for_each(|trace| trace.tell(Step::Attempt));
        let (tabu, random) =
            (vec![(0, 0); model.vars().len()], Xoshiro256PlusPlus::seed_from_u64(first.seed));
        let (value, fewest, [steps, solutions, solved_at, spent]) = (i64::MAX, usize::MAX, [0; 4]);
        let terms =
            first.objective.into_iter().flat_map(|objective| Costs::new(model, objective).terms);
        let costs = terms.map(|(_, var)| var).collect();
        Some(Self {
            root,
            value,
            costs,
            aiming_work: 0,
            state,
            tabu,
            steps,
            solutions,
            solved_at,
            spent,
            fewest,
            chain_gains: 1.0,
            random,
        })
    }

    /// Looks for a solution below `value`, from a solution. Returns false if there is none, or it is stopped.
    fn aim(&mut self, from: &[i64], objective: IntVar, budget: &mut Budget) -> bool {
        (self.value, self.solved_at, self.fewest) = (objective.read(from), self.steps, usize::MAX);
        (self.solutions, self.spent) = (self.solutions + 1, 0);
        let start = budget.work();
        let is_open = self.root.enter([&[objective.lt(self.value)]], budget);
        if is_open {
            self.state.reset(from, self.root.domains(), &mut self.random);
        }
        budget.pay(self.state.take_cost(), 1);
        self.aiming_work = budget.work() - start;
        is_open
    }

    /// Lowers one term of the objective after another, by moves that break nothing. Aiming anew after each would
    /// take quadratic time. It ends after a pass that gains little.
    fn polish(&mut self, objective: IntVar, budget: &mut Budget) {
        for _ in 0..budget.tuning().tabu.passes {
            let mut gains = 0;
            for at in 0..self.costs.len() {
                let (var, domains) = (self.costs[at], self.root.domains());
                if var.read(&self.state.values) == domains.min(var) {
                    continue;
                }
                let wish = Some(Test::Is(var.unapply(domains.min(var))));
                let (index, wish) = self.state.source(var.index(), wish, domains, &mut self.random);
                let moves = if self.state.is_decision(index) {
                    self.moves(index, wish, None)
                } else {
                    SmallVec::new()
                };
                let look = |state: &State| (state.total(), objective.read(&state.values));
                let mut best = (look(&self.state), Move::new());
                for candidate in moves {
                    best = best
                        .min((self.state.peek(&candidate, self.root.domains(), look), candidate));
                }
                gains += usize::from(!best.1.is_empty());
                best.1.into_iter().for_each(|(index, value)| self.take(index, value, 0));
                if !budget.pay(64 + self.state.take_cost(), 1) {
                    return;
                }
            }
            if 64 * gains <= self.costs.len() {
                return;
            }
        }
    }

    fn step(&mut self, budget: &mut Budget) {
        self.steps += 1;
        let (broken, clashing) = (self.state.broken().len(), self.state.clashes.clashing().len());
        let at = self.random.random_range(0..(broken + clashing) as u32) as usize;
        if at >= broken && self.step_by_table() {
            return;
        }
        let mut best: Option<(i64, Move)> = None;
        let mut seen: SmallVec<[usize; 8]> = SmallVec::new();
        for _ in 0..budget.tuning().tabu.samples {
            let (index, wish) = match self.state.broken().get(at) {
                Some(&node) => self.state.culprit(node, self.root.domains(), &mut self.random),
                None => (self.state.clashes.clashing()[at - broken] as usize, None),
            };
            let (index, wish) =
                self.state.source(index, wish, self.root.domains(), &mut self.random);
            if seen.contains(&index) || !self.state.is_decision(index) {
                continue;
            }
            for candidate in self.moves(index, wish, seen.last().copied()) {
                let is_tabu = self.is_tabu(&candidate);
                let after = self.state.peek(&candidate, self.root.domains(), State::total);
                let (change, solves) = (after - self.state.total(), after == 0);
                if solves || !is_tabu && best.as_ref().is_none_or(|best| change < best.0) {
                    best = Some((if solves { i64::MIN } else { change }, candidate));
                }
                if !budget.pay(self.state.take_cost(), 1) {
                    return;
                }
            }
            seen.push(index);
        }
        let is_stuck = best.as_ref().is_none_or(|best| best.0 >= 0);
        if let Some(&node) = self.state.broken().get(at).filter(|_| is_stuck)
            && self.try_chain(node, budget)
        {
            return;
        }
        if let Some((_, moves)) = best.filter(|best| best.0 <= 0) {
            let tenure = self.random.random_range(2..12);
            moves.into_iter().for_each(|(index, value)| self.take(index, value, tenure));
        }
        if is_stuck {
            self.state.stress(at);
        }
    }

    /// Makes the move that leaves the fewest clashes, seldom if it breaks something else. Returns whether it has.
    fn step_by_table(&mut self) -> bool {
        let clashes = &mut self.state.clashes;
        let tenure = self.random.random_range(0..10) + 6 * clashes.clashing().len() as u64 / 10;
        for tries in 0..4 {
            let Some((index, value)) =
                self.state.clashes.best_move(self.steps, tries == 0, &mut self.random)
            else {
                break;
            };
            let (old, before) = (self.state.values[index], self.state.penalty);
            self.take(index, value, tenure + 1);
            if self.state.penalty <= before || self.random.random_ratio(1, 32) {
                return true;
            }
            self.state.clashes.forbid(index, old, 0);
            self.take(index, old, 4 * tenure + 16);
        }
        false
    }

    fn is_tabu(&self, moves: &Move) -> bool {
        moves
            .iter()
            .any(|&(index, value)| self.tabu[index].0 == value && self.tabu[index].1 > self.steps)
    }

    fn take(&mut self, index: usize, value: i64, tenure: u64) {
        let old = self.state.values[index];
        self.tabu[index] = (old, self.steps + tenure);
        self.state.clashes.forbid(index, old, self.steps + tenure);
        self.state.assign(index, value, self.root.domains());
    }

    /// The values to try for a variable, and a swap with another.
    fn moves(
        &mut self,
        index: usize,
        wish: Option<Test>,
        other: Option<usize>,
    ) -> SmallVec<[Move; 8]> {
        let (domains, var) = (self.root.domains(), IntVar::new(0, index));
        let (now, size) = (self.state.values[index], domains.size(var));
        let mut values: SmallVec<[i64; 8]> = SmallVec::new();
        if size <= self.root.engine.context.tuning.tabu.few_values {
            values.extend(domains.values(var));
        } else {
            let far = self.random.random_range(domains.min(var)..=domains.max(var));
            let near = now + (far - now) / (1 << self.random.random_range(0..=size.ilog2()));
            values.extend([far, near, now + *[-1, 1].choose(&mut self.random).unwrap_or(&1)]);
            match wish {
                Some(Test::Is(value)) => values.push(value),
                Some(Test::AtMost(value)) => values.push(value + i64::from(now <= value)),
                _ => {}
            }
            values.iter_mut().for_each(|value| *value = nearest(var, *value, domains));
        }
        values.retain(|value| *value != now);
        let swap = |other: usize, value: i64| {
            let fits = value != now
                && domains.contains(var, value)
                && domains.contains(IntVar::new(0, other), now);
            (fits && self.state.is_decision(other)).then(|| smallvec![(index, value), (other, now)])
        };
        let holder =
            values.choose(&mut self.random).and_then(|&value| self.state.holder(index, value));
        let swaps = other
            .into_iter()
            .chain(holder)
            .filter_map(|partner| swap(partner, self.state.values[partner]));
        swaps.chain(values.iter().map(|&value| smallvec![(index, value)])).collect()
    }
}

impl Work for Tabu {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        let (mut report, objective) = (Report::default(), round.config.first.objective);
        if let Some((best, objective)) =
            round.best.zip(objective).filter(|_| round.value < self.value)
            && !self.aim(best, objective, budget)
        {
            return Report { bound: i64::MAX, ..Report::retirement() };
        }
        let (before, mut start) = (self.fewest, budget.work());
        let until = until.max(start + self.aiming_work);
        while budget.pay(64 + self.state.take_cost(), 1) && budget.lasts(until) {
            let count = self.state.broken().len() + self.state.clashes.clashing().len();
            self.fewest = self.fewest.min(count);
            round
                .config
                .first
                .trace
                .iter()
                .for_each(|trace| trace.tell(Step::Move(&self.state.values, count as u128)));
            if count > 0 {
                self.step(budget);
                continue;
            }
            if let Some(objective) = objective {
                self.polish(objective, budget);
            }
            let values = self.state.solution(self.root.domains());
            match objective.map(|objective| self.aim(&values, objective, budget)) {
                Some(true) => (report.solution, start) = (Some(values), budget.work()),
                _ => {
                    return Report {
                        solution: Some(values),
                        bound: i64::MAX,
                        ..Report::retirement()
                    };
                }
            }
        }
        self.spent += budget.work() - start;
        let stall = (self.steps - self.solved_at).max(self.spent / budget.tuning().tabu.dear_step);
        let effort = if report.solution.is_some() { self.solutions } else { stall };
        if !round.config.proves
            && effort > budget.tuning().tabu.patience + 16 * self.tabu.len() as u64
        {
            return Report { waits_below: Some(self.value), ..report };
        }
        // Coming much closer counts until there is a solution.
        let is_closer = round.best.is_none() && self.fewest < before - before / 4;
        Report { has_advanced: report.solution.is_some() || is_closer, ..report }
    }
}

/// The least value of a domain that is at least `value`, or else its greatest.
fn nearest(var: IntVar, value: i64, domains: &Domains) -> i64 {
    domains.value_from(var, value.max(domains.min(var))).unwrap_or(domains.max(var))
}
