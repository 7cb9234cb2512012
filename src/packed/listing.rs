//! Solutions in lexicographic order, from a search that finds them in another.
//!
//! A part of the tree is searched in the fast order, and its solutions are sorted. A part with more
//! solutions than a cap is split on its first unfixed variable instead. The cap grows with the
//! output, so the first solution comes at once and abandoned searches stay a small share of the work.

use std::cmp::Reverse;
use std::ops::ControlFlow::{Break, Continue};

use super::frame::Choice;
use super::lanes::{Lanes, Wide};
use super::sweep::{Goal, Sweeper};
use super::table::Table;
use crate::budget::Budget;

const FIRST_CAP: u64 = 4;
/// Two megabytes of solutions.
const LAST_CAP: u64 = 1 << 16;
/// Roughly what handing out a solution costs, in the budget's units.
const COST: u32 = 50;

#[derive(Default)]
pub(super) struct Listing {
    /// Solutions to hand out, last first.
    ready: Vec<Choice>,
    /// The part to take up next.
    part: Option<Wide>,
    splits: Vec<Split>,
    /// Parts whose first unfixed variable comes before this place are split without a try.
    try_from: usize,
    found: u64,
}

/// A part that is being listed value by value of one variable.
struct Split {
    /// The variable's lane holds the values still to come.
    rest: Wide,
    place: usize,
    found_before: u64,
}

impl Listing {
    pub fn new(domains: Option<Wide>) -> Self {
        Self { part: domains, ..Self::default() }
    }

    pub fn next(
        &mut self,
        table: &Table,
        sweeper: &mut Sweeper,
        budget: &mut Budget,
    ) -> Option<Choice> {
        while budget.burn(COST) {
            if let Some(choice) = self.ready.pop() {
                return Some(choice);
            }
            let part = self.part.take().or_else(|| self.next_part(table))?;
            let is_unfixed = |&place: &usize| part.get(table.lane(place)).count_ones() > 1;
            let place = (0..table.lanes()).find(is_unfixed).unwrap_or(table.lanes());
            if place >= self.try_from {
                if self.solve(part, table, sweeper, budget) {
                    continue;
                }
                if budget.stop().is_some() {
                    self.part = Some(part);
                    break;
                }
                self.try_from = place + 1;
            }
            self.splits.push(Split { rest: part, place, found_before: self.found });
        }
        None
    }

    fn cap(&self) -> u64 {
        self.found.saturating_mul(2).clamp(FIRST_CAP, LAST_CAP)
    }

    fn next_part(&mut self, table: &Table) -> Option<Wide> {
        loop {
            let split = self.splits.last_mut()?;
            let lane = table.lane(split.place);
            let values = split.rest.get(lane);
            if values != 0 {
                let part = split.rest.and(table.row(lane, values.trailing_zeros() as usize));
                split.rest.set(lane, values & (values - 1));
                return Some(part);
            }
            let split = self.splits.pop()?;
            if self.found - split.found_before <= self.cap() / 2 {
                self.try_from = self.try_from.min(split.place);
            }
        }
    }

    /// Fills `ready` with all solutions of `part`, or leaves it empty and returns false.
    fn solve(
        &mut self,
        part: Wide,
        table: &Table,
        sweeper: &mut Sweeper,
        budget: &mut Budget,
    ) -> bool {
        let (cap, ready) = (self.cap() as usize, &mut self.ready);
        let mut visit = |choice: &Choice| {
            if ready.len() == cap {
                return Break(());
            }
            ready.push(*choice);
            Continue(())
        };
        if sweeper.search(&table.frame(&[]), part, Goal::Visit(&mut visit), budget).is_break() {
            self.ready.clear();
            return false;
        }
        // Two big-endian words compare as the bytes do, without a call to memcmp.
        self.ready.sort_unstable_by_key(|choice| {
            let word = |half: usize| u128::from_be_bytes(choice.as_chunks().0[half]);
            Reverse((word(0), word(1)))
        });
        self.found += self.ready.len() as u64;
        true
    }
}
