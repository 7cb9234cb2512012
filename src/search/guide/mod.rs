//! Keeping a listing or a count out of the parts of its tree that hold no solution.
//!
//! Such a search must keep to its order, or must not restart, so it can be far slower than a free one. While it finds
//! nothing, [`scouts`] list the same subtree in whatever way suits them. Once one has finished, the search takes
//! only the branches that hold a solution of that [`census`]. So its solutions and their order stay the same.
//! Where a subtree has too many solutions to keep, the scouts try a deeper one.

mod census;
mod scouts;
#[cfg(test)]
mod tests;

use self::census::Census;
use self::scouts::{Scouts, Survey};
use super::backtrack::{Search, State};
use super::strategy::Strategy;
use crate::budget::Budget;
use crate::engine::Literal;
use crate::model::Model;

/// A census holds at most this many values.
const MAX_VALUES: usize = 1 << 22;

pub(super) struct Guide {
    scouts: Scouts,
    /// The literals of the subproblem that the search is in.
    entered: Vec<Literal>,
    /// The literals of the subtree that the scouts are in, or that the census is of.
    subtree: Option<Vec<Literal>>,
    /// How many literals of the search's path the next subtree is to have.
    length: usize,
    census: Option<Census>,
    /// The search's solutions so far, and its work: in all, and since its last solution or the scouts' last turn.
    found: u64,
    work: u64,
    stall: u64,
    /// The budget's work when that was last added to.
    seen_at: u64,
}

impl Guide {
    pub fn new(model: &Model, scouts: &[Strategy], budget: &Budget) -> Self {
        Self {
            scouts: Scouts::new(model, scouts),
            entered: Vec::new(),
            subtree: None,
            length: 0,
            census: None,
            found: 0,
            work: 0,
            stall: 0,
            seen_at: budget.work(),
        }
    }

    /// Hears that the search starts over in a subproblem, perhaps under another budget.
    pub fn enter(&mut self, budget: &Budget) {
        self.entered.clear();
        self.seen_at = budget.work();
        if let Some(census) = &mut self.census {
            census.start_over();
        }
    }

    pub fn add_entered(&mut self, literal: Literal) {
        self.entered.push(literal);
    }

    pub fn note_solution(&mut self) {
        (self.found, self.stall) = (self.found + 1, 0);
    }

    /// Adds the search's latest work, and returns whether there is anything to do.
    #[inline]
    fn is_due(&mut self, budget: &Budget) -> bool {
        let work = budget.work().saturating_sub(self.seen_at);
        (self.work, self.stall, self.seen_at) =
            (self.work + work, self.stall + work, budget.work());
        self.census.is_some() || self.stall >= budget.tuning().search.stall
    }

    /// Whether the search's node is known to hold no solution.
    fn rules_out(&mut self, search: &Search, budget: &mut Budget) -> bool {
        let domains = search.domains();
        let is_within = |subtree: &[Literal]| {
            subtree.iter().all(|&literal| domains.truth(literal) == Some(true))
        };
        if self.subtree.take_if(|subtree| !is_within(subtree)).is_some() {
            self.census = None;
        }
        if self.census.is_none() && self.stall >= budget.tuning().search.stall {
            self.scout(search, budget);
        }
        let depth = search.path.depth();
        self.census.as_mut().is_some_and(|census| !census.has_any(depth, domains, budget))
    }

    /// Gives the scouts their turn.
    fn scout(&mut self, search: &Search, budget: &mut Budget) {
        let tuning = &budget.tuning().search;
        if self.subtree.is_none() {
            let path = self.entered.iter().copied().chain(search.path.literals());
            let subtree: Vec<Literal> = path.take(self.length).collect();
            self.length = subtree.len();
            self.scouts.start(&subtree);
            self.subtree = Some(subtree);
        }
        // What is kept grows with what has been asked for, so that the first solutions do not wait long.
        let room = MAX_VALUES / self.scouts.shown().len().max(1);
        let most = tuning.census.saturating_add(self.found as usize).min(room);
        let own = scouts::Record { payoff: search.payoff, work: self.work, found: self.found };
        match self.scouts.survey(own, std::mem::take(&mut self.stall), most, budget) {
            Survey::Paused => {}
            Survey::Stopped => self.subtree = None,
            Survey::TooMany => (self.subtree, self.length) = (None, 2 * self.length + 1),
            Survey::Complete(solutions) => {
                if 4 * solutions.len() <= most {
                    self.length -= self.length.div_ceil(4);
                }
                self.census = Some(Census::new(self.scouts.shown().to_vec(), solutions));
            }
        }
        self.seen_at = budget.work();
    }
}

impl Search {
    /// Closes the open node if its guide knows that it holds no solution, and returns whether it has.
    #[inline]
    pub(super) fn heed_guide(&mut self, budget: &mut Budget) -> bool {
        self.guide.as_mut().is_some_and(|guide| guide.is_due(budget)) && self.consult_guide(budget)
    }

    #[inline(never)]
    fn consult_guide(&mut self, budget: &mut Budget) -> bool {
        let Some(mut guide) = self.guide.take() else { return false };
        let is_empty = guide.rules_out(self, budget);
        self.guide = Some(guide);
        if is_empty {
            self.state = State::Closed;
        }
        is_empty
    }
}
