//! Shortening a propagation that creeps.
//!
//! In a queue, a bound that travels against the order of a chain moves one link in each pass, so all of them take quadratic
//! time. Sweeps to and fro along the chain take a few passes. Around a cycle such as `x < y < x`, bounds creep through
//! the whole range, but the linear [`consequences`] of its constraints show at once that it has no solution.

mod consequences;
mod elimination;

use fixedbitset::FixedBitSet;

pub use self::consequences::Consequences;
use super::fixpoint::{Engine, Halt};
use crate::budget::Budget;

/// Chains have settled after half of the sweeps, so what changes in the others is suspect.
const SWEEPS: usize = 8;
/// A domain of more values than this is too wide to be refuted value by value.
const WIDE: u64 = 1 << 16;
/// The most propagators on wide domains that are looked at before anything has crept, and the steps of that look.
const MAX_WIDE: usize = 256;
const WIDE_STEPS: usize = 1 << 15;

impl Engine {
    /// The runs after which a propagation is taken to creep.
    #[inline]
    pub(super) fn run_limit(&self) -> usize {
        let tuning = &self.context.tuning.engine;
        tuning.creep_runs + tuning.creep_runs_per_propagator * self.entries.len()
    }

    /// Goes on to the fixpoint with a propagation that creeps.
    #[cold]
    #[inline(never)]
    pub(super) fn propagate_creeping(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let mut runs = self.run_limit();
        loop {
            self.sweep(runs, budget)?;
            if self.run_up_to(runs, budget)? {
                return Ok(());
            }
            runs = runs.saturating_mul(2);
        }
    }

    /// Does some of the work that is queued, for about as much as so many `runs` take.
    fn sweep(&mut self, runs: usize, budget: &mut Budget) -> Result<(), Halt> {
        let (mut order, mut suspects) = (self.by_distance(), Vec::new());
        for sweep in 0..SWEEPS {
            let start = self.context.changes;
            for &id in &order {
                let before = self.context.changes;
                // Any others that it wakes are left to the sweep.
                self.context.queue.release_all();
                self.context.queue.schedule(id);
                self.run_up_to(1, budget)?;
                if sweep >= SWEEPS / 2 && self.context.changes != before {
                    suspects.push(id);
                }
            }
            if self.context.changes == start {
                return Ok(());
            }
            order.reverse();
        }
        order.iter().for_each(|&id| self.context.queue.schedule(id));
        suspects.sort_unstable();
        suspects.dedup();
        // A search that learns needs no reason at the root, nor once it has stopped logging.
        let is_refuted = match self.context.is_learning() {
            false => self.contradict(&suspects, 4 * runs),
            true if self.context.depth() > 0 && !self.context.is_log_full() => false,
            true => self.is_plainly_refuted(),
        };
        if is_refuted { Err(Halt::Failed) } else { Ok(()) }
    }

    /// Whether a few constraints on wide domains contradict each other. A search might try their values one by one.
    pub fn is_plainly_refuted(&self) -> bool {
        let is_wide = |&index: &u32| self.context.slots[index as usize].domain.size > WIDE;
        let ids = (0..self.entries.len() as u32).filter(|&id| self.scope(id).iter().any(is_wide));
        let ids = Vec::from_iter(ids.take(MAX_WIDE + 1));
        ids.len() <= MAX_WIDE && self.contradict(&ids, WIDE_STEPS)
    }

    /// Whether about so many `steps` show that some propagators have no solution.
    fn contradict(&self, ids: &[u32], steps: usize) -> bool {
        let mut all = Consequences::new(&self.context);
        for &id in ids.iter().filter(|&&id| !self.context.queue.is_entailed(id)) {
            self.entries[id as usize].propagator.consequences(&mut all);
        }
        all.are_contradictory(steps)
    }

    /// The propagators in breadth-first order, by the variables that they share.
    fn by_distance(&self) -> Vec<u32> {
        let ids = 0..self.entries.len() as u32;
        let mut uses: Vec<(u32, u32)> =
            ids.clone().flat_map(|id| self.scope(id).iter().map(move |&var| (var, id))).collect();
        uses.sort_unstable();
        let mut seen = FixedBitSet::with_capacity(ids.len());
        let mut passed = FixedBitSet::with_capacity(self.degrees.len());
        let (mut order, mut next) = (Vec::with_capacity(ids.len()), 0);
        for first in ids {
            if !seen.put(first as usize) {
                order.push(first);
            }
            while let Some(&id) = order.get(next) {
                next += 1;
                for &var in self.scope(id).iter().filter(|&&var| !passed.put(var as usize)) {
                    let from = uses.partition_point(|&(other, _)| other < var);
                    let users = uses[from..].iter().take_while(|&&(other, _)| other == var);
                    order.extend(users.map(|&(_, id)| id).filter(|&id| !seen.put(id as usize)));
                }
            }
        }
        order
    }
}
