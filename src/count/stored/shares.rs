//! Choosing a method for a count that is resumed, and sharing a count among shards of about equal cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::budget::BIT;
use crate::count::method::Method;
use crate::count::{Count, Part, Work};
use crate::engine::Op;

/// More would even out the shards' times, but every shard plans the parts of all.
const PARTS_PER_SHARD: usize = 12;

impl Count<'_> {
    /// Chooses a method for a count that is under way.
    pub fn resume(&mut self, work: &Work) {
        let is_open = |part: &Part| work.branches[part.branch].orbit.is_empty();
        if self.has_choice() && work.parts.iter().any(is_open) {
            self.choose();
        }
        // Parts that were cut for a sweep, by giving values, are too fine for a join.
        let has_value = |part: &&Part| part.literals.iter().any(|literal| literal.op == Op::Eq);
        if matches!(self.scheme.method, Method::Join(..))
            && 2 * work.parts.iter().filter(has_value).count() > work.parts.len()
        {
            self.scheme.method = Method::Visit;
        }
    }

    /// Whether a limit has stopped the count. If so, [`Self::whole`] may have missed the symmetries,
    /// and [`Self::shards`] have made another plan.
    pub fn is_stopped(&mut self) -> bool {
        !self.run.budget.spend(0, 0)
    }

    /// The parts of each shard. The arithmetic is in integers and no clock is read, so before any
    /// search they depend only on the model, the options' heuristics and `count`.
    pub fn shards(&mut self, work: &Work, count: usize) -> Vec<Vec<Part>> {
        let mut work = work.clone();
        // Each part of a join lists placements anew.
        let parts =
            PARTS_PER_SHARD / if matches!(self.scheme.method, Method::Join(..)) { 3 } else { 1 };
        self.split(&mut work, count * parts);
        work.parts.sort_by_key(|part| Reverse(part.cost));
        let most = work.parts.first().map_or(0, |part| part.cost);
        let mut shards = vec![Vec::new(); count];
        // The costliest part goes to the shard with the least so far.
        let mut loads: BinaryHeap<_> = (0..count).map(|at| Reverse((0, at))).collect();
        for part in work.parts {
            let below = most - part.cost;
            let weight = (2 * BIT - below % BIT) << 32_u64.saturating_sub(below / BIT);
            if let Some(mut lightest) = loads.peek_mut() {
                let Reverse((load, at)) = &mut *lightest;
                *load += weight;
                shards[*at].push(part);
            }
        }
        shards
    }
}
