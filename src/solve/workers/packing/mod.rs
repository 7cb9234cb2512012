//! Local searches that pack: [`Bins`] for a `bin_packing`, and [`Rectangles`] for a `diffn`.
//!
//! Propagation says how much room a better solution leaves, and the search looks for a packing within that.
//! It is completed and checked by propagation. Where that keeps failing, the model asks for more than
//! a tight packing, and the worker waits for a solution from another.

mod bins;
mod rectangles;
mod skyline;
#[cfg(test)]
mod tests;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::completion::Completion;
use super::contract::{Report, Round, Work};
use crate::budget::Budget;
use crate::constraints::{Body, Statement};
use crate::engine::{IntVar, Literal};
use bins::Bins;
use rectangles::Rectangles;

/// Whether a statement is one that this worker can pack.
pub(in crate::solve) fn packs(statement: &Statement) -> bool {
    match statement.unconditional() {
        Some(Body::Diffn(diffn)) => Rectangles::suit(diffn),
        Some(Body::BinPacking(packing)) => Bins::suit(packing),
        _ => false,
    }
}

/// A search for one kind of packing.
trait Packer: Send {
    /// Starts a run within the room that the domains leave. It may narrow them. A run that is not the first
    /// under its bound on the objective `is_fresh`, and differs from the earlier ones.
    fn start(&mut self, completion: &mut Completion, is_fresh: bool, budget: &mut Budget);

    /// Takes one step, and pays for it.
    fn step(&mut self, budget: &mut Budget) -> Step;
}

enum Step {
    Going,
    /// The run has long gained nothing.
    Stalled,
    /// All is packed. Each plan is one way to tell that to the model.
    Packed(Vec<Vec<Literal>>),
}

pub(super) struct Packing {
    packer: Box<dyn Packer>,
    completion: Completion,
    /// The objective that the current run is to beat. There is none between two runs.
    aim: Option<i64>,
    /// The last such objective; and under it, the runs, and the packings that were no solution.
    last_aim: Option<i64>,
    runs: u64,
    refusals: u64,
}

impl Packing {
    /// It packs the largest constraint that it can.
    pub fn new(variant: u64, round: &Round<'_>, budget: &mut Budget) -> Option<Self> {
        let (config, model) = (round.config, &round.config.model);
        let suited = model.statements.iter().filter(|statement| packs(statement));
        let random = Xoshiro256PlusPlus::seed_from_u64(config.first.seed ^ variant << 32);
        let packer: Box<dyn Packer> = match &suited.max_by_key(|it| it.scope().len())?.body {
            Body::Diffn(diffn) => Box::new(Rectangles::new(diffn, random)),
            Body::BinPacking(packing) => Box::new(Bins::new(packing, random)),
            _ => return None,
        };
        let completion = Completion::new(model, config, budget)?;
        Some(Self { packer, completion, aim: None, last_aim: None, runs: 0, refusals: 0 })
    }

    /// Starts a run below a value. Returns false if there is no solution there, or it is stopped.
    fn start(&mut self, value: i64, budget: &mut Budget) -> bool {
        if self.last_aim.replace(value) != Some(value) {
            (self.runs, self.refusals) = (0, 0);
        }
        let is_open = self.completion.below(value, budget);
        if is_open {
            self.packer.start(&mut self.completion, self.runs > 0, budget);
            (self.aim, self.runs) = (Some(value), self.runs + 1);
        }
        is_open
    }
}

impl Work for Packing {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        let (mut report, mut value) = (Report::default(), round.value);
        let tuning = &budget.tuning().packing;
        loop {
            if self.aim != Some(value) && !self.start(value, budget) {
                return Report { bound: i64::MAX, waits_below: Some(i64::MIN), ..report };
            } else if self.refusals > tuning.refusals
                || !round.config.proves && self.runs > tuning.runs
            {
                return Report { waits_below: Some(value), ..report };
            }
            match self.packer.step(budget) {
                Step::Going => {}
                Step::Stalled => self.aim = None,
                Step::Packed(plans) => {
                    let limits = [(value - 1).min(IntVar::LIMIT); 2];
                    let complete =
                        |plan: &Vec<Literal>| self.completion.complete(plan, limits, budget);
                    match (plans.iter().find_map(complete), round.config.first.objective) {
                        (None, _) => (self.aim, self.refusals) = (None, self.refusals + 1),
                        (solution, None) => return Report { solution, ..Report::retirement() },
                        (Some(values), Some(objective)) => {
                            value = objective.read(&values);
                            (report.solution, report.has_advanced) = (Some(values), true);
                        }
                    }
                }
            }
            if !budget.lasts(until) {
                return report;
            }
        }
    }
}
