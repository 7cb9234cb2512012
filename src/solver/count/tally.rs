//! The solutions of one part, and their sum over parts.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::Branch;
use crate::budget::Budget;
use crate::error::Error;
use crate::packed::Packed;
use crate::search::Search;
use crate::solver::symmetry::Group;

/// Up to this many solutions are sooner visited one by one than counted in batches.
const FEW: u128 = 1024;

/// A sum of fractions, as a numerator for each denominator, so that it stays in integers.
#[derive(Clone, Default)]
pub(crate) struct Tally(pub BTreeMap<u128, u128>);

impl Tally {
    pub fn add(&mut self, numerator: Option<u128>, denominator: u128) -> Result<(), Error> {
        let sum = self.0.entry(denominator).or_default();
        *sum = numerator.and_then(|n| sum.checked_add(n)).ok_or_else(Error::count_overflow)?;
        Ok(())
    }

    pub fn absorb(&mut self, other: &Self) -> Result<(), Error> {
        let mut fractions = other.0.iter();
        fractions.try_for_each(|(&k, &sum)| self.add(Some(sum), k))
    }

    /// In a complete count each fraction is whole, unless a symmetry is false.
    pub fn total(&self, is_complete: bool) -> Result<u128, Error> {
        if is_complete && self.0.iter().any(|(k, sum)| sum % k != 0) {
            return Err(Error::FalseSymmetry);
        }
        let total = self.0.iter().try_fold(0u128, |total, (k, sum)| total.checked_add(sum / k));
        total.ok_or_else(Error::count_overflow)
    }
}

/// One thread's means of counting parts.
pub(super) struct Counter<'a> {
    pub search: &'a mut Search,
    pub packed: Option<Packed>,
    /// The whole group, if classes are counted in place of solutions.
    pub classes: Option<&'a Group>,
    /// A part may be left unfinished once its tally has reached this.
    pub enough: u128,
}

impl Counter<'_> {
    /// Counts the part just entered. A stopped count keeps what it found.
    pub fn count(&mut self, branch: &Branch, budget: &mut Budget) -> Result<Tally, Error> {
        let (mut tally, enough) = (Tally::default(), self.enough);
        if let Some(group) = self.classes {
            let (anchor, mut scratch, mut least) = (branch.anchor, Vec::new(), 0);
            self.visit(budget, &mut |values| {
                least += u128::from(group.is_least(values, anchor, &mut scratch));
                least < enough
            });
            return tally.add(Some(least), 1).map(|()| tally);
        }
        let orbit = &branch.orbit;
        // The number of solutions that hold each number of the orbit's pairs.
        let mut found = vec![0u128; orbit.len() + 1];
        let weight = orbit.len().max(1);
        if let Some(packed) = self.packed.as_mut().filter(|_| enough > FEW) {
            packed.count(self.search.domains(), orbit, budget, &mut found);
        } else if orbit.is_empty() && self.packed.is_none() {
            while let Some(block) = self.search.next_block(budget) {
                found[0] = found[0].checked_add(block?).ok_or_else(Error::count_overflow)?;
                if found[0] >= enough && enough < u128::MAX {
                    break;
                }
            }
        } else {
            let mut worth = 0;
            self.visit(budget, &mut |values| {
                let k = orbit.iter().filter(|&&(index, value)| values[index] == value).count();
                found[k] += 1;
                worth += (weight / k.max(1)) as u128;
                worth < enough
            });
        }
        let weight = weight as u128;
        let mut found = (0u128..).zip(found).filter(|(_, solutions)| *solutions > 0);
        found.try_for_each(|(k, solutions)| tally.add(solutions.checked_mul(weight), k.max(1)))?;
        Ok(tally)
    }

    /// Passes on the raw values of each solution of the part just entered, while more are wanted.
    fn visit(&mut self, budget: &mut Budget, found: &mut dyn FnMut(&[i64]) -> bool) {
        if let Some(packed) = &mut self.packed {
            return packed.visit(self.search.domains(), budget, &mut |values| {
                if found(values) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        let mut values = Vec::new();
        while self.search.next(budget) {
            values.clear();
            values.extend(self.search.domains().assignment());
            if !found(&values) {
                break;
            }
        }
    }
}
