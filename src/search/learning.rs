//! What the search does differently while it learns: backjumps, restarts and assumptions.
//!
//! Listing needs no nogood for each solution. A solution is left by an ordinary refutation, which
//! *pins* the choices above it: no backjump undoes them, and a failure that rests on them alone is
//! refuted in turn (Gebser, Kaufmann, Neumann and Schaub, 2007).

use super::backtrack::{Search, State};
use super::sharing::{Nogood, is_worth_sharing};
use super::vsids::Vsids;
use crate::budget::Budget;
use crate::engine::{Halt, Literal};
use crate::trace::{Origin, Step};

#[derive(Default)]
pub(super) struct Learner {
    /// Present in free search.
    pub vsids: Option<Vsids>,
    /// Whether every other run follows the steps alone.
    pub alternates: bool,
    /// Whether every solution is wanted, so that decisions must keep solutions apart.
    pub enumerates: bool,
    /// The number of pinned choices.
    pub pinned: usize,
    /// The first choices, one for each.
    pub assumptions: Vec<Literal>,
    /// The positions of the assumptions that were found to clash.
    pub core: Vec<usize>,
    /// For each assumption, how often nogoods have cited it or what followed from it.
    pub citations: Vec<u64>,
    /// Its short nogoods, if another search is to have them.
    pub outbox: Option<Vec<Nogood>>,
}

/// Sums over the failures of a search, which show how much its nogoods generalise.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Payoff {
    pub failures: u64,
    /// The decisions that were open, and the levels that the nogood spans.
    pub depths: u64,
    pub distances: u64,
}

impl Search {
    /// Starts over under other assumptions, keeping what was learnt.
    pub fn assume(&mut self, assumptions: &[Literal], budget: &mut Budget) {
        self.backtrack(0);
        if let Some(learner) = &mut self.learner {
            learner.assumptions = assumptions.to_vec();
            learner.core.clear();
            learner.citations = vec![0; assumptions.len()];
        }
        match self.is_unsatisfiable {
            true => self.state = State::Done,
            false => {
                let added = self.open_inbox().map_err(Halt::from);
                self.node(Origin::Root, added, budget);
            }
        }
    }

    /// After a search that found nothing, the positions of assumptions that cannot hold together.
    pub fn core(&self) -> &[usize] {
        self.learner.as_ref().map_or(&[], |learner| &learner.core)
    }

    /// For each assumption, how much the search has relied on it since it was made.
    pub fn citations(&self) -> &[u64] {
        self.learner.as_ref().map_or(&[], |learner| &learner.citations)
    }

    /// Makes the next assumption, or restarts if that is due. Returns false if neither is.
    #[inline]
    pub(super) fn prepare(&mut self, budget: &mut Budget) -> bool {
        let (Some(learner), depth) = (&mut self.learner, self.path.depth()) else {
            return false;
        };
        match learner.assumptions.get(depth) {
            Some(&assumption) if self.engine.context.truth(assumption) == Some(false) => {
                let levels = self.engine.blame(assumption);
                learner.core = levels.iter().rev().map(|level| level - 1).chain([depth]).collect();
                learner.core.dedup();
                self.state = State::Done;
            }
            Some(&assumption) => self.choose(assumption, budget),
            None if self.runs.is_over() => self.restart(budget),
            None => return false,
        }
        true
    }

    /// The most active atom, if this run follows activity.
    #[inline]
    pub(super) fn most_active(&mut self) -> Option<Literal> {
        let Learner { vsids, alternates, enumerates, .. } = self.learner.as_mut()?;
        let vsids = vsids.as_mut().filter(|_| !*alternates || self.runs.is_odd())?;
        let is_shown = |index| match &self.projection {
            Some(projection) => !projection.hides(index),
            None => index < self.engine.context.stated(),
        };
        let literal = vsids
            .decide(&self.engine, self.engine.context.depth(), |it| !*enumerates || is_shown(it))?;
        Some(self.brancher.towards_best(literal))
    }

    /// Learns a nogood from a failure, and returns to the first level where it propagates.
    pub(super) fn backjump(&mut self, budget: &mut Budget) {
        budget.stats.conflicts += 1;
        let Some(learner) = &mut self.learner else { return };
        // With no reasons to go by, all the decisions are to blame. A subproblem's bound has none.
        let is_log_full = self.engine.context.is_log_full();
        if is_log_full && learner.enumerates
            || self.floor > 0 && (is_log_full || self.path.depth() == 0)
        {
            self.state = State::Closed;
            return;
        } else if is_log_full {
            return self.restart(budget);
        }
        let (level, depth, pinned) =
            (self.engine.conflict_level(), self.path.depth(), learner.pinned);
        if level <= self.floor + pinned {
            self.is_unsatisfiable |= level == 0;
            self.path.truncate(level.saturating_sub(self.floor));
            self.state = State::Closed;
            return;
        }
        let Some(lesson) = self.engine.analyse(level, learner.assumptions.len(), budget) else {
            self.state = State::Done;
            return;
        };
        let target = lesson.level.saturating_sub(self.floor).max(pinned);
        learner.vsids.iter_mut().for_each(|vsids| vsids.bump(self.engine.involved()));
        for level in self.engine.levels().take_while(|_| !learner.assumptions.is_empty()) {
            learner.citations.get_mut(level.wrapping_sub(1)).into_iter().for_each(|it| *it += 1);
        }
        if let Some(outbox) = &mut learner.outbox
            && is_worth_sharing(lesson.lbd, self.engine.nogood().len())
        {
            outbox.push(self.engine.nogood().collect());
        }
        self.brancher.blame(&self.engine);
        self.payoff.distances += lesson.lbd as u64;
        budget.stats.nogoods += 1;
        budget.stats.backjumps += u64::from(target + 1 < depth);
        let mut origin = Origin::Root;
        if let Some(trace) = &self.trace {
            origin = self.engine.nogood().next().map_or(origin, Origin::Backjump);
            trace.tell(Step::Nogood(self.engine.nogood().collect()));
        }
        self.backtrack(target);
        self.tell_parent();
        let applied = self.engine.learn(&lesson).map_err(Halt::from);
        self.node(origin, applied, budget);
    }
}
