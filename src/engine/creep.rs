//! Shortening a propagation that creeps.
//!
//! In a queue, a bound that travels against the order of a chain moves one link in each pass, so all of them take quadratic
//! time. Sweeps to and fro along the chain take a few passes. Around a cycle such as `x < y < x`, bounds creep through
//! the whole range, but its precedences show at once that it has no solution.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::fixpoint::{Engine, Halt};
use super::propagator::{Inequalities, Inequality};
use super::var::IntVar;
use crate::budget::Budget;

/// Chains have settled after half of the sweeps, so what changes in the others is suspect.
const SWEEPS: usize = 8;
/// Each inequality is also multiplied by so many of the smallest factors.
const MAX_SCALES: usize = 8;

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
        let mut edges = Inequalities::default();
        suspects.iter().for_each(|&id| {
            self.entries[id as usize].propagator.precedences(&self.context, &mut edges)
        });
        // A search that learns would ask for a reason. Its graph of precedences finds cycles itself.
        if !self.context.is_learning() && has_positive_cycle(&edges.0, runs) {
            Err(Halt::Failed)
        } else {
            Ok(())
        }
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
                for &var in self.scope(id).iter().filter(|&&it| !passed.put(it as usize)) {
                    let from = uses.partition_point(|it| it.0 < var);
                    let users = uses[from..].iter().take_while(|it| it.0 == var);
                    order.extend(users.map(|it| it.1).filter(|&it| !seen.put(it as usize)));
                }
            }
        }
        order
    }
}

/// Whether some inequalities add up to a contradiction, as far as Bellman and Ford find in so many `steps`.
fn has_positive_cycle(inequalities: &[Inequality], steps: usize) -> bool {
    // By multiple of a variable: its height, and the node that last raised it.
    let (mut numbers, mut nodes) = (FxHashMap::default(), Vec::new());
    let mut number = |factor: i128, var: IntVar| {
        *numbers.entry((factor, var.index(), var.sign())).or_insert_with(|| {
            nodes.push((0_i128, None));
            nodes.len() - 1
        })
    };
    // Multiples link inequalities that have no term in common, as `y < z` does `2x < 3y` and `3z < 2x`.
    let factors = inequalities.iter().flat_map(|it| it.0.map(|term| term.0));
    let scales = BTreeSet::from_iter(factors.filter(|&it| it < 1 << 30).chain([1]));
    let multiples = scales.iter().take(MAX_SCALES).flat_map(|&scale| {
        let fits = move |it: &&Inequality| {
            scale == 1 || (it.0[0].0 | it.0[1].0) < 1 << 30 && it.1.abs() < 1 << 90
        };
        let times =
            move |&(terms, gap): &Inequality| (terms.map(|(a, x)| (scale * a, x)), scale * gap);
        inequalities.iter().filter(fits).map(times)
    });
    let mut edges = Vec::new();
    for ([(a, x), (b, y)], gap) in multiples {
        // A weight may be lowered, or its edge left out. Then no sum of them overflows.
        let weight = (gap + a * i128::from(x.offset) - b * i128::from(y.offset)).min(1 << 64);
        if weight > -(1 << 64) {
            edges.extend([
                (number(a, x), number(b, y), weight),
                (number(b, -y), number(a, -x), weight),
            ]);
        }
    }
    for _ in 0..(2 + steps / (edges.len() + 1)).min(2 * nodes.len()) {
        edges.reverse();
        for &(from, to, weight) in &edges {
            if nodes[from].0 + weight > nodes[to].0 {
                nodes[to] = (nodes[from].0 + weight, Some(from));
            }
        }
    }
    // A cycle of those that raised each other is positive.
    let mut walks = vec![usize::MAX; nodes.len()];
    (0..nodes.len()).any(|start| {
        let mut at = Some(start);
        while let Some(node) = at.filter(|&node| walks[node] == usize::MAX) {
            (walks[node], at) = (start, nodes[node].1);
        }
        at.is_some_and(|node| walks[node] == start)
    })
}
