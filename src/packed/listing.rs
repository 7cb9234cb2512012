//! Solutions in lexicographic order, from a search that finds them in another.
//!
//! A part of the tree is searched in the fast order, and its solutions are sorted. A part with more
//! solutions than a cap is split on its first unfixed variable instead. The cap grows with the
//! output, so the first solution comes at once and abandoned searches stay a small share of the work.

use std::cmp::Reverse;
use std::ops::ControlFlow::{Break, Continue};

use super::Sweep;
use super::cover::{Descent, Node};
use super::frame::Choice;
use super::lanes::{Lanes, Wide};
use super::sweep::Goal;
use crate::budget::Budget;

const FIRST_CAP: u64 = 4;
/// Roughly what handing out a solution costs, in the budget's units.
const COST: u32 = 50;

/// A search whose parts can be split by the values of a variable. The unfixed variables have *places*, in the model's order.
pub(super) trait Searcher {
    type Part: Clone;
    type Found;
    /// The most solutions to keep at once.
    const LAST_CAP: u64;

    fn places(&self) -> usize;

    /// How many values a variable has in a part.
    fn size(&self, part: &Self::Part, place: usize) -> u32;

    /// Takes the lowest value of a variable out of `rest`, and gives the part in which it has that.
    fn split_off(&mut self, rest: &mut Self::Part, place: usize) -> Option<Self::Part>;

    /// All solutions of a part, last first. `None` if there are more than `cap`, or it is stopped.
    fn solve(
        &mut self,
        part: &Self::Part,
        cap: usize,
        budget: &mut Budget,
    ) -> Option<Vec<Self::Found>>;
}

pub(super) struct Listing<S: Searcher> {
    /// Solutions to hand out, last first.
    ready: Vec<S::Found>,
    /// The part to take up next.
    part: Option<S::Part>,
    splits: Vec<Split<S::Part>>,
    /// Parts whose first unfixed variable comes before this place are split without a try.
    try_from: usize,
    found: u64,
}

/// A part that is being listed value by value of one variable.
struct Split<P> {
    /// The variable has the values still to come.
    rest: P,
    place: usize,
    found_before: u64,
}

impl<S: Searcher> Listing<S> {
    pub fn new(part: Option<S::Part>) -> Self {
        Self { ready: Vec::new(), part, splits: Vec::new(), try_from: 0, found: 0 }
    }

    pub fn next(&mut self, searcher: &mut S, budget: &mut Budget) -> Option<S::Found> {
        while budget.burn(COST) {
            if let Some(found) = self.ready.pop() {
                return Some(found);
            }
            let part = self.part.take().or_else(|| self.next_part(searcher))?;
            let is_unfixed = |&place: &usize| searcher.size(&part, place) > 1;
            let place = (0..searcher.places()).find(is_unfixed).unwrap_or(searcher.places());
            if place >= self.try_from {
                if let Some(all) = searcher.solve(&part, self.cap() as usize, budget) {
                    self.found += all.len() as u64;
                    self.ready = all;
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
        self.found.saturating_mul(2).clamp(FIRST_CAP, S::LAST_CAP)
    }

    fn next_part(&mut self, searcher: &mut S) -> Option<S::Part> {
        loop {
            let split = self.splits.last_mut()?;
            if let Some(part) = searcher.split_off(&mut split.rest, split.place) {
                return Some(part);
            }
            let split = self.splits.pop()?;
            if self.found - split.found_before <= self.cap() / 2 {
                self.try_from = self.try_from.min(split.place);
            }
        }
    }
}

impl Searcher for Sweep {
    type Part = Wide;
    type Found = Choice;
    /// That is two megabytes.
    const LAST_CAP: u64 = 1 << 16;

    fn places(&self) -> usize {
        self.table.lanes()
    }

    fn size(&self, part: &Wide, place: usize) -> u32 {
        part.get(self.table.lane(place)).count_ones()
    }

    fn split_off(&mut self, rest: &mut Wide, place: usize) -> Option<Wide> {
        let lane = self.table.lane(place);
        let values = Some(rest.get(lane)).filter(|&values| values != 0)?;
        let part = rest.and(self.table.row(lane, values.trailing_zeros() as usize));
        rest.set(lane, values & (values - 1));
        Some(part)
    }

    fn solve(&mut self, part: &Wide, cap: usize, budget: &mut Budget) -> Option<Vec<Choice>> {
        let mut all = Vec::new();
        let mut visit = |choice: &Choice| {
            if all.len() == cap {
                return Break(());
            }
            all.push(*choice);
            Continue(())
        };
        let frame = self.table.frame(&[]);
        self.sweeper.search(&frame, *part, Goal::Visit(&mut visit), budget).continue_value()?;
        // Two big-endian words compare as the bytes do, without a call to memcmp.
        all.sort_unstable_by_key(|choice| {
            let word = |half: usize| u128::from_be_bytes(choice.as_chunks().0[half]);
            Reverse((word(0), word(1)))
        });
        Some(all)
    }
}

impl Searcher for Descent {
    type Part = Node;
    type Found = Vec<i64>;
    /// Its solutions are long, and so dear to sort.
    const LAST_CAP: u64 = 128;

    fn places(&self) -> usize {
        self.cover().places()
    }

    fn size(&self, part: &Node, place: usize) -> u32 {
        self.cover().lane(part, place).count_ones()
    }

    fn split_off(&mut self, rest: &mut Node, place: usize) -> Option<Node> {
        let mut part = self.cover().split_off(rest, place)?;
        self.narrow(&mut part);
        Some(part)
    }

    fn solve(&mut self, part: &Node, cap: usize, budget: &mut Budget) -> Option<Vec<Vec<i64>>> {
        self.start(Some(part.clone()));
        let found = std::iter::from_fn(|| self.next(u64::MAX, budget).map(<[_]>::to_vec));
        let mut all = Vec::from_iter(found.take(cap));
        all.sort_unstable_by(|a, b| b.cmp(a));
        self.is_exhausted().then_some(all)
    }
}
