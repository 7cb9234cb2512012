//! One attempt: a greedy start, then moves that lower the conflicts, with some noise.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::conflicts::Conflicts;
use super::moves::Moves;
use crate::budget::Budget;
use crate::trace::{Step, Trace};

/// New values for a variable and its partner; a variable that moves alone is its own partner.
type Move = [(usize, i64); 2];

pub(super) struct Walk<'a> {
    conflicts: Conflicts,
    moves: Moves<'a>,
    random: Xoshiro256PlusPlus,
    /// Variables that may be in conflict, and for each variable whether it is listed or frozen.
    suspects: Vec<usize>,
    is_listed: Vec<bool>,
}

impl<'a> Walk<'a> {
    pub fn new(conflicts: Conflicts, moves: Moves<'a>, seed: u64, attempt: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        (0..attempt).for_each(|_| random.jump());
        Self { conflicts, moves, random, suspects: Vec::new(), is_listed: Vec::new() }
    }

    /// The values at which no conflict is left, unless the walk stalls or is stopped.
    /// A node is a placement or a step, and a failure is a step that finds no improvement.
    pub fn run(
        mut self,
        is_frozen: &[bool],
        trace: Option<&Trace>,
        budget: &mut Budget,
    ) -> Option<Vec<i64>> {
        let conflicts = &mut self.conflicts;
        let mut frozen = (0..is_frozen.len()).filter(|&index| is_frozen[index]);
        if !frozen.all(|index| !conflicts.place(index, conflicts.values[index])) {
            return None;
        }
        let mut free = 0;
        self.moves.initialise(
            is_frozen,
            &mut self.random,
            conflicts,
            Conflicts::clashes,
            |conflicts, index, raw| {
                conflicts.place(index, raw);
                free += 1;
                budget.stats.nodes += 1;
                budget.burn(64)
            },
        )?;
        conflicts.ask_all();
        self.is_listed = is_frozen.to_vec();
        let tell =
            |now: &Conflicts| trace.map(|trace| trace.tell(Step::Move(&now.values, now.total)));
        trace.inspect(|trace| trace.tell(Step::Attempt));
        tell(&self.conflicts);

        let patience = 2000 + 10 * free.min(5000);
        let (mut least, mut stalled) = (u128::MAX, 0);
        while self.conflicts.total > 0 {
            stalled = if self.conflicts.total < least { 0 } else { stalled + 1 };
            least = least.min(self.conflicts.total);
            // A move does not tell which variables it came to clash with, so they are looked for.
            if self.suspects.is_empty()
                || stalled % (64 + is_frozen.len() / 16) == 63 + is_frozen.len() / 16
            {
                (0..is_frozen.len()).for_each(|index| self.suspect(index));
            }
            if self.suspects.is_empty() || stalled > patience {
                return None;
            }
            let at = self.random.random_range(0..self.suspects.len() as u32) as usize;
            let index = self.suspects[at];
            if self.conflicts.is_in_conflict(index) {
                self.step(index, budget)?;
                tell(&self.conflicts);
            } else {
                self.suspects.swap_remove(at);
                self.is_listed[index] = false;
                stalled = stalled.saturating_sub(1);
            }
        }
        Some(self.conflicts.values)
    }

    fn suspect(&mut self, index: usize) {
        if !self.is_listed[index] && self.conflicts.is_in_conflict(index) {
            self.is_listed[index] = true;
            self.suspects.push(index);
        }
    }

    /// Makes the first move of this variable that improves, or else perhaps the least bad.
    fn step(&mut self, index: usize, budget: &mut Budget) -> Option<()> {
        let (before, value) = (self.conflicts.total, self.conflicts.values[index]);
        let mut best: Option<(u128, Move)> = None;
        for _ in 0..budget.tuning().min_conflicts.candidates {
            let (partner, new) = match self.moves.any_partner(index, &mut self.random) {
                Some(partner) => (partner, self.conflicts.values[partner]),
                None => (index, self.moves.any_value(index, &mut self.random)),
            };
            if new == value {
                continue;
            }
            let candidate = [(partner, value), (index, new)];
            let work = self.apply(candidate);
            if best.is_none_or(|best| self.conflicts.total < best.0) {
                best = Some((self.conflicts.total, candidate));
            }
            self.apply([(partner, new), (index, value)]);
            if !budget.burn(32 + 8 * work.min(1 << 20) as u32) {
                return None;
            }
            if best.is_some_and(|best| best.0 < before) {
                break;
            }
        }
        budget.stats.nodes += 1;
        if best.is_none_or(|best| best.0 >= before) {
            budget.fail();
        }
        if let Some((_, chosen)) = best.filter(|best| {
            best.0 <= before || self.random.random_ratio(1, budget.tuning().min_conflicts.noise)
        }) {
            self.apply(chosen);
            for (moved, _) in chosen {
                let involved: Vec<_> = self.conflicts.violated_on(moved);
                self.suspect(moved);
                involved.into_iter().for_each(|var| self.suspect(var.index()));
            }
        }
        budget.burn(32).then_some(())
    }

    fn apply(&mut self, [partner, own]: Move) -> usize {
        let work = if partner.0 == own.0 { 0 } else { self.conflicts.assign(partner.0, partner.1) };
        work + self.conflicts.assign(own.0, own.1)
    }
}
