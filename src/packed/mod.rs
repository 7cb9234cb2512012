//! The packed kernel: forward checking on bit masks, for small domains and pairwise constraints.
//!
//! A [`Table`] gives each (variable, value) pair a row of masks: what every variable may still
//! take beside it. Making a search node is then one AND. `sweep` searches batches of such nodes,
//! with the loops of `batch` or their twins in `avx2`, and `listing` puts solutions in order.
//! `join` counts the tables that fall into two classes, without visiting their solutions.

// For the AVX2 intrinsics, and for two unchecked reads in the innermost loop.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod batch;
mod frame;
mod join;
mod lanes;
mod listing;
mod sweep;
mod table;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use join::{Classes, Join};
pub(crate) use table::Table;

use crate::budget::Budget;
use crate::engine::{Domains, Literal};
use batch::Cpu;
use frame::Choice;
use listing::Listing;
use sweep::{Goal, Sweeper};

/// One thread's searches of a table. Every `domains` must lie within the table's root domains.
pub(crate) struct Packed {
    table: Arc<Table>,
    sweeper: Sweeper,
    listing: Listing,
}

impl Packed {
    pub fn new(table: Arc<Table>) -> Self {
        Self::on(Cpu::best(), table)
    }

    fn on(cpu: Cpu, table: Arc<Table>) -> Self {
        Self { table, sweeper: Sweeper::new(cpu), listing: Listing::default() }
    }

    /// Adds to `tally[k]` the solutions that hold exactly `k` of the distinct `marked` pairs.
    /// A stopped count keeps what it found.
    pub fn count(
        &mut self,
        domains: &Domains,
        marked: &[(usize, i64)],
        budget: &mut Budget,
        tally: &mut [u128],
    ) {
        if let Some(masks) = self.table.masks(domains) {
            let frame = self.table.frame(marked);
            let _ = self.sweeper.search(&frame, masks, Goal::Tally(tally), budget);
        }
    }

    /// Calls `found` with the values of all variables in each solution, in a repeatable order.
    pub fn visit(
        &mut self,
        domains: &Domains,
        budget: &mut Budget,
        found: &mut dyn FnMut(&[i64]) -> ControlFlow<()>,
    ) {
        let table = &*self.table;
        if let Some(masks) = table.masks(domains) {
            let mut values = table.blank_solution();
            let mut visit = |choice: &Choice| {
                table.decode(choice, &mut values);
                found(&values)
            };
            let _ = self.sweeper.search(&table.frame(&[]), masks, Goal::Visit(&mut visit), budget);
        }
    }

    /// Makes [`Self::next_listed`] give the solutions within `domains`.
    pub fn start_listing(&mut self, domains: &Domains) {
        self.listing = Listing::new(self.table.masks(domains));
    }

    /// The next solution in lexicographic order, unless there is none or the budget has stopped.
    pub fn next_listed(&mut self, budget: &mut Budget) -> Option<Vec<i64>> {
        let choice = self.listing.next(&self.table, &mut self.sweeper, budget)?;
        let mut values = self.table.blank_solution();
        self.table.decode(&choice, &mut values);
        Some(values)
    }
}

impl Classes {
    /// The variables and values that could still be taken in either class, each as its pairs in the one and in the other.
    /// Every solution holds one pair of each.
    pub fn lines<'a>(
        &'a self,
        table: &'a Table,
        domains: &Domains,
    ) -> impl Iterator<Item = [Vec<Literal>; 2]> + use<'a> {
        let lines = self.open_lines(table.masks(domains).unwrap_or_default());
        lines.map(|halves| halves.map(|half| table.literals(half)))
    }
}
