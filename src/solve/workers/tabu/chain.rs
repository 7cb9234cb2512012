//! Compound moves. One move mends a broken node, the next mends what that has broken, and so on (an ejection chain).
//! So a swap in a model of 0/1 variables, which is four flips that are each worse alone, is found without being known.

use rand::Rng;
use smallvec::{SmallVec, smallvec};

use super::state::State;
use super::{Move, Tabu};
use crate::budget::Budget;
use crate::engine::IntVar;

impl Tabu {
    /// Tries a chain from a broken node, but seldom while few gain. Returns whether one has.
    pub(super) fn try_chain(&mut self, node: u32, budget: &mut Budget) -> bool {
        if self.random.random::<f64>() > 16.0 * self.chain_gains + 1.0 / 32.0 {
            return false;
        }
        let has_gained = self.chain(node, budget);
        self.chain_gains += (f64::from(has_gained) - self.chain_gains) / 64.0;
        has_gained
    }

    fn chain(&mut self, node: u32, budget: &mut Budget) -> bool {
        let (before, mut open) = (self.state.total(), vec![node]);
        // The variables that have moved, and their old values.
        let mut moved: SmallVec<[(usize, i64); 8]> = SmallVec::new();
        while moved.len() < budget.tuning().tabu.chain {
            open.retain(|&id| self.state.node(id).violation > 0);
            // The fewer variables a node has, the fewer ways there are to mend it.
            let narrowest =
                (0..open.len()).rev().min_by_key(|&at| self.state.node(open[at]).scope.len());
            let Some(node) = narrowest.map(|at| open.remove(at)) else { break };
            for (index, value) in self.mend(node, &moved, budget).unwrap_or_default() {
                moved.push((index, self.state.values[index]));
                self.state.assign(index, value, self.root.domains());
                open.extend(&self.state.worsened);
            }
            if self.state.total() < before || self.state.total() == before && moved.len() > 1 {
                break;
            }
        }
        let after = self.state.total();
        for (index, old) in moved.into_iter().rev() {
            if after <= before {
                self.tabu[index] = (old, self.steps + self.random.random_range(2..12));
            } else {
                self.state.assign(index, old, self.root.domains());
            }
        }
        after < before
    }

    /// The best of a few moves that bring a node closer to holding, and leave the chain's variables alone.
    fn mend(&mut self, node: u32, moved: &[(usize, i64)], budget: &mut Budget) -> Option<Move> {
        let violation = self.state.node(node).violation;
        let has_moved = |index: usize| moved.iter().any(|&(other, _)| other == index);
        let mut best: Option<(i64, Move)> = None;
        let mut seen: SmallVec<[usize; 16]> = SmallVec::new();
        for _ in 0..budget.tuning().tabu.chain_samples {
            let (index, wish) = self.state.culprit(node, self.root.domains(), &mut self.random);
            let (index, wish) =
                self.state.source(index, wish, self.root.domains(), &mut self.random);
            if seen.contains(&index) || has_moved(index) || !self.state.is_decision(index) {
                continue;
            }
            seen.push(index);
            let mut candidates = self.moves(index, wish, None);
            // Taking the value that the last variable has left completes a swap.
            let left = moved.last().map(|&(_, value)| value);
            let left =
                left.filter(|&value| self.root.domains().contains(IntVar::new(0, index), value));
            candidates.extend(left.map(|value| smallvec![(index, value)]));
            candidates.retain(|candidate| !candidate.iter().any(|&(index, _)| has_moved(index)));
            for candidate in candidates {
                let look = |state: &State| (state.node(node).violation < violation, state.total());
                let (mends, total) = self.state.peek(&candidate, self.root.domains(), look);
                if mends
                    && best.as_ref().is_none_or(|best| total < best.0)
                    && !self.is_tabu(&candidate)
                {
                    best = Some((total, candidate));
                }
            }
            if !budget.pay(self.state.take_cost(), 1) {
                return None;
            }
        }
        best.map(|(_, moves)| moves)
    }
}
