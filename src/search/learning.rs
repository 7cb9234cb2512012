//! What the search does differently while it learns: backjumps, restarts and assumptions.
//!
//! Listing needs no nogood for each solution. A solution is left by an ordinary refutation, which
//! *pins* the choices above it: no backjump undoes them, and a failure that rests on them alone is
//! refuted in turn (Gebser, Kaufmann, Neumann and Schaub, 2007).

use super::backtrack::{Search, State};
use super::learner::Learner;
use crate::budget::Budget;
use crate::engine::{Halt, Literal};
use crate::trace::{Origin, Step};

impl Search {
    /// Starts over under other assumptions, keeping what was learnt.
    pub fn assume(&mut self, assumptions: &[Literal], budget: &mut Budget) {
        self.backtrack(0);
        if let Some(learner) = &mut self.learner {
            learner.assumptions = assumptions.to_vec();
            learner.core.clear();
            learner.citations = vec![0; assumptions.len()];
        }
        if let Some(relaxation) = &mut self.relaxation {
            relaxation.assume(assumptions.len());
        }
        match self.is_unsatisfiable {
            true => self.state = State::Done,
            false => {
                let added = self.add_imported().map_err(Halt::from);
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
                let levels = learner.analysis.core_levels(assumption, &self.engine);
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
        let literal = vsids.decide(&self.engine, self.engine.context.depth(), |index| {
            !*enumerates || is_shown(index)
        })?;
        Some(self.brancher.phases.towards_best(literal))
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
        let (engine, depth, pinned) = (&mut self.engine, self.path.depth(), learner.pinned);
        let level = learner.analysis.conflict_level(engine);
        if level <= self.floor + pinned {
            self.is_unsatisfiable |= level == 0;
            self.path.truncate(level.saturating_sub(self.floor));
            self.state = State::Closed;
            return;
        }
        let assumed = learner.assumptions.len();
        let Some(backjump) = learner.analysis.analyse(level, assumed, engine, budget) else {
            self.state = State::Done;
            return;
        };
        let target = backjump.level.saturating_sub(self.floor).max(pinned);
        learner.record(&backjump, engine);
        self.brancher.weigh_conflict(learner.analysis.involved(), engine);
        self.payoff.distances += backjump.lbd as u64;
        budget.stats.nogoods += 1;
        budget.stats.backjumps += u64::from(target + 1 < depth);
        let mut origin = Origin::Root;
        if let Some(trace) = &self.trace {
            let nogood: Vec<_> = learner.analysis.nogood(engine).collect();
            origin = nogood.first().copied().map_or(origin, Origin::Backjump);
            trace.tell(Step::Nogood(nogood));
        }
        self.backtrack(target);
        self.tell_parent();
        let applied = self
            .learner
            .as_ref()
            .map_or(Ok(()), |learner| learner.analysis.learn(&backjump, &mut self.engine));
        self.node(origin, applied.map_err(Halt::from), budget);
    }
}
