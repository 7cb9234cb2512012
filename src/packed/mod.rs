//! The packed kernel: forward checking on bit masks, for small domains and pairwise constraints.
//!
//! A [`Table`] gives each (variable, value) pair a row of masks: what every variable may still
//! take beside it. Making a search node is then one AND. `sweep` searches batches of such nodes,
//! with the loops of `batch` or their twins in `avx2`, and `listing` puts solutions in order.
//! `join` counts the tables that fall into two classes, without visiting their solutions.
//!
//! A model of more than 32 variables becomes a [`Cover`], whose nodes have as many lanes as it needs.

// For the AVX2 intrinsics, and for two unchecked reads in the innermost loop.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod batch;
mod clashes;
mod cover;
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

pub(crate) use cover::{Cover, Descent};
pub(crate) use join::{Classes, Join};
pub(crate) use table::Table;

use crate::budget::Budget;
use crate::engine::{Domains, Literal};
use crate::model::Model;
use batch::Cpu;
use frame::Choice;
use lanes::{Lanes, Wide};
use listing::Listing;
use sweep::{Goal, Sweeper};

/// A model as the kernel searches it.
#[derive(Clone)]
pub(crate) enum Compiled {
    Table(Arc<Table>),
    Cover(Arc<Cover>),
}

impl Compiled {
    /// Compiles `model` within `root`, or says why it does not fit.
    pub fn new(model: &Model, root: &Domains) -> Result<Self, String> {
        match root.sizes().filter(|&size| size > 1).count() {
            ..=Wide::WIDTH => Ok(Self::Table(Arc::new(Table::compile(model, root)?))),
            count => Cover::within(model, root).map(Self::Cover).map_err(|why| {
                let limit = Wide::WIDTH;
                format!("it has {count} unfixed variables, and the limit is {limit} unless they form small permutations; {why}")
            }),
        }
    }

    pub fn table(&self) -> Option<Arc<Table>> {
        if let Self::Table(table) = self { Some(table.clone()) } else { None }
    }
}

enum Kind {
    Table(Sweep, Listing<Sweep>),
    Cover(Descent, Listing<Descent>),
}

/// One thread's searches of a compiled model. Every `domains` must lie within its root.
pub(crate) struct Packed(Kind);

struct Sweep {
    table: Arc<Table>,
    sweeper: Sweeper,
}

impl Packed {
    pub fn new(compiled: Compiled) -> Self {
        Self::on(Cpu::best(), compiled)
    }

    fn on(cpu: Cpu, compiled: Compiled) -> Self {
        Self(match compiled {
            Compiled::Table(table) => {
                Kind::Table(Sweep { table, sweeper: Sweeper::new(cpu) }, Listing::new(None))
            }
            Compiled::Cover(cover) => Kind::Cover(Descent::on(cpu, cover), Listing::new(None)),
        })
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
        let Kind::Table(Sweep { table, sweeper }, _) = &mut self.0 else {
            return self.visit(domains, budget, &mut |values| {
                tally[marked.iter().filter(|&&(index, value)| values[index] == value).count()] += 1;
                ControlFlow::Continue(())
            });
        };
        if let Some(masks) = table.masks(domains) {
            let _ = sweeper.search(&table.frame(marked), masks, Goal::Tally(tally), budget);
        }
    }

    /// Calls `found` with the values of all variables in each solution, in a repeatable order.
    pub fn visit(
        &mut self,
        domains: &Domains,
        budget: &mut Budget,
        found: &mut dyn FnMut(&[i64]) -> ControlFlow<()>,
    ) {
        match &mut self.0 {
            Kind::Table(Sweep { table, sweeper }, _) => {
                let Some(masks) = table.masks(domains) else { return };
                let mut values = table.blank_solution();
                let mut visit = |choice: &Choice| {
                    table.decode(choice, &mut values);
                    found(&values)
                };
                let _ = sweeper.search(&table.frame(&[]), masks, Goal::Visit(&mut visit), budget);
            }
            Kind::Cover(descent, _) => {
                descent.start(descent.cover().node_within(domains));
                while descent
                    .next(u64::MAX, budget)
                    .is_some_and(|values| found(values).is_continue())
                {}
            }
        }
    }

    /// Makes [`Self::next_listed`] give the solutions within `domains`.
    pub fn start_listing(&mut self, domains: &Domains) {
        match &mut self.0 {
            Kind::Table(sweep, listing) => *listing = Listing::new(sweep.table.masks(domains)),
            Kind::Cover(descent, listing) => {
                *listing = Listing::new(descent.cover().node_within(domains));
            }
        }
    }

    /// The next solution in lexicographic order, unless there is none or the budget has stopped.
    pub fn next_listed(&mut self, budget: &mut Budget) -> Option<Vec<i64>> {
        match &mut self.0 {
            Kind::Table(sweep, listing) => {
                let choice = listing.next(sweep, budget)?;
                let mut values = sweep.table.blank_solution();
                sweep.table.decode(&choice, &mut values);
                Some(values)
            }
            Kind::Cover(descent, listing) => listing.next(descent, budget),
        }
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
