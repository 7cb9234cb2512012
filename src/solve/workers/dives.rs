//! Dives and neighbourhoods around the relaxation's solution.
//!
//! A trial holds some of the values of that solution, and searches what is left for a while, as a model of its own with its own relaxation.
//! Once there is a best solution, it holds only values that the two share (RINS), and before that, any that are whole (RENS).
//! It holds fewer after a trial that was exhausted, and more after one that was not.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::contract::{Report, Round, Work};
use crate::budget::Budget;
use crate::engine::Literal;
use crate::model::RestartPolicy;
use crate::relaxation::{Effort, Estimate};
use crate::search::{Search, Strategy};

/// A value that costs less to change is free to.
const LEAST_PRICE: f64 = 1e-3;

/// A way to choose what is held.
struct Arm {
    /// Whether it holds values that cost nothing to change, besides those that are dear to.
    holds_free: bool,
    /// The odds that a value is not held.
    odds: f64,
    gain: f64,
    spent: f64,
}

struct Trial {
    search: Search,
    arm: usize,
    /// The work that it has left.
    left: u64,
}

pub(super) struct Dives {
    arms: [Arm; 2],
    trial: Option<Trial>,
    trials: u64,
    random: Xoshiro256PlusPlus,
}

impl Dives {
    pub fn new(round: &Round<'_>, budget: &Budget) -> Self {
        let odds = budget.tuning().dives.odds;
        let arm = |holds_free| Arm { holds_free, odds, gain: 1.0, spent: 0.0 };
        let random = Xoshiro256PlusPlus::seed_from_u64(round.config.first.seed);
        Self { arms: [true, false].map(arm), trial: None, trials: 0, random }
    }

    /// What a trial holds. Of what the relaxation leaves out, that is the dearest to bring in; of the rest, some at random.
    fn held(&mut self, arm: usize, estimates: &[Estimate], best: Option<&[i64]>) -> Vec<Literal> {
        let (holds_free, share) = (self.arms[arm].holds_free, 1.0 / (1.0 + self.arms[arm].odds));
        // Where there are flags, the wider variables follow them.
        let has_flags = estimates.iter().any(|estimate| estimate.truth.is_some());
        let is_shared = |estimate: &&Estimate| {
            estimate.truth.is_some() == has_flags
                && best.is_none_or(|it| estimate.literal.holds_in(it))
        };
        let (mut dear, mut held) = (Vec::new(), Vec::new());
        for &Estimate { literal, price, truth } in estimates.iter().filter(is_shared) {
            if price > LEAST_PRICE && truth != Some(true) {
                dear.push((price * self.random.random_range(0.5..1.0), literal));
            } else if (holds_free || price > LEAST_PRICE) && self.random.random_bool(share) {
                held.push(literal);
            }
        }
        dear.sort_by(|a, b| b.0.total_cmp(&a.0));
        dear.truncate((dear.len() as f64 * share) as usize);
        held.extend(dear.into_iter().map(|(_, literal)| literal));
        held
    }

    fn begin(
        &mut self,
        round: &Round<'_>,
        best: Option<&[i64]>,
        budget: &mut Budget,
    ) -> Option<Trial> {
        let (config, estimates, tuning) = (round.config, round.estimates?, &budget.tuning().dives);
        let clock = |arm: &Arm| arm.spent / (0.1 + arm.gain);
        let arm = usize::from(clock(&self.arms[1]) < clock(&self.arms[0]));
        let mut strategy = Strategy {
            start: Vec::new(),
            restarts: RestartPolicy::Never,
            learns: config.may_learn,
            seed: self.random.random(),
            ..config.learner.clone()?
        };
        let guide = best.filter(|_| !self.trials.is_multiple_of(tuning.unguided));
        strategy.assumptions.extend(self.held(arm, estimates, guide));
        strategy
            .assumptions
            .extend(strategy.objective.zip(best).map(|(var, best)| var.lt(var.read(best))));
        let start = budget.work();
        budget.pay(estimates.len(), 64);
        let mut search = Search::new(&config.model, &strategy, budget).ok()?;
        search.add_relaxation(&config.model, &strategy, Effort::Dive, budget);
        let setup = budget.work() - start;
        self.trials += 1;
        self.arms[arm].spent += setup as f64;
        Some(Trial { search, arm, left: tuning.work + tuning.setups * setup })
    }
}

impl Work for Dives {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        let mut report = Report::default();
        while budget.lasts(until) {
            let best = report.solution.as_deref().or(round.best);
            let Some(mut trial) = self.trial.take().or_else(|| self.begin(round, best, budget))
            else {
                return Report::retirement();
            };
            best.inspect(|best| trial.search.improve_on(best));
            let (start, arm) = (budget.work(), &mut self.arms[trial.arm]);
            if trial.search.next_until(until.min(start + trial.left), budget) {
                report.solution = Some(trial.search.domains().assignment().collect());
                (report.has_advanced, arm.gain) = (true, arm.gain + 1.0);
                if round.config.first.objective.is_none() {
                    break;
                }
            }
            trial.left = trial.left.saturating_sub(budget.work() - start);
            arm.spent += (budget.work() - start) as f64;
            if trial.search.is_done() || trial.left == 0 {
                arm.odds =
                    (arm.odds * if trial.search.is_done() { 1.5 } else { 0.6 }).clamp(1e-3, 8.0);
                arm.gain *= 0.8;
            } else {
                self.trial = Some(trial);
            }
        }
        report
    }
}
