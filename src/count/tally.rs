//! The sum of the solutions of finished parts.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::error::Error;

/// A sum of fractions, as a numerator for each denominator, so that it stays in integers.
#[derive(Clone, Default)]
pub(crate) struct Tally(pub BTreeMap<u128, BigUint>);

impl Tally {
    pub fn add(&mut self, numerator: BigUint, denominator: u128) {
        *self.0.entry(denominator).or_default() += numerator;
    }

    pub fn absorb(&mut self, other: &Self) {
        other.0.iter().for_each(|(&k, sum)| self.add(sum.clone(), k));
    }

    /// There are at least so many solutions.
    pub fn so_far(&self) -> BigUint {
        self.0.iter().map(|(k, sum)| sum / k).sum()
    }

    /// The total of a complete count, in which each fraction is whole, unless a symmetry is false.
    pub fn total(&self) -> Result<BigUint, Error> {
        let is_whole = self.0.iter().all(|(k, sum)| sum % k == BigUint::ZERO);
        is_whole.then(|| self.so_far()).ok_or(Error::FalseSymmetry)
    }
}
