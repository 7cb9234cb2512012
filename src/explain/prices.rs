//! What it costs to drop a clue or a rule.

use std::ops::Range;

use num_integer::Integer;

use super::Inquiry;
use crate::constraints::Sum;
use crate::decimal::Fraction;
use crate::engine::IntVar;
use crate::error::Error;

/// The positions that a repair may drop, and their costs in whole numbers.
pub(super) struct Prices {
    pub open: Vec<usize>,
    /// All the other positions.
    pub held: Vec<usize>,
    costs: Vec<i64>,
    denominator: i128,
    /// One more than the number of those that cost nothing.
    pub scale: i64,
}

impl Inquiry<'_> {
    /// Makes it cost `weight`, in place of 1, to drop the clue or the rule at a position. The weight is 0 or more.
    pub fn weigh(&mut self, position: usize, weight: f64) -> Result<(), Error> {
        match Fraction::from_f64(weight).filter(|_| weight >= 0.0) {
            None => {
                Err(Error::Invalid(format!("a weight is a number from 0 up, and not {weight:?}")))
            }
            weight => self.set_weight(position, weight),
        }
    }

    /// Makes repairs keep the clue or the rule at a position.
    pub fn keep(&mut self, position: usize) -> Result<(), Error> {
        self.set_weight(position, None)
    }

    fn set_weight(&mut self, position: usize, weight: Option<Fraction>) -> Result<(), Error> {
        if position >= self.len() {
            return Err(Error::Invalid(format!("there is no clue or rule at position {position}")));
        }
        self.weights.insert(position, weight);
        Ok(())
    }

    pub(super) fn prices(&self, among: Range<usize>) -> Result<Prices, Error> {
        let weight = |at: usize| self.weights.get(&at).copied().unwrap_or(Some(1.into()));
        let (open, held): (Vec<_>, Vec<_>) =
            (0..self.len()).partition(|&at| among.contains(&at) && weight(at).is_some());
        let weights = Vec::from_iter(open.iter().filter_map(|&at| weight(at)));
        let scale = 1 + weights.iter().filter(|weight| weight.numerator() == 0).count() as i64;
        let whole = || {
            let multiple = |common: i128, it: &Fraction| {
                (common / common.gcd(&it.denominator())).checked_mul(it.denominator())
            };
            let denominator = weights.iter().try_fold(1, multiple)?;
            let cost = |it: &Fraction| {
                it.numerator().checked_mul(denominator / it.denominator())?.try_into().ok()
            };
            let costs: Vec<i64> = weights.iter().map(cost).collect::<Option<_>>()?;
            let total = costs.iter().try_fold(1, |total: i64, &cost| total.checked_add(cost))?;
            (total.checked_mul(scale)? < IntVar::LIMIT).then_some((costs, denominator))
        };
        let Some((costs, denominator)) = whole() else {
            let length = |it: &&Fraction| it.numerator().max(it.denominator());
            let longest = weights.iter().max_by_key(length).map_or(0.0, |weight| weight.to_f64());
            return Err(Error::TooLarge(format!(
                "the scale that makes whole numbers of weights such as {longest:?} would overflow"
            )));
        };
        Ok(Prices { open, held, costs, denominator, scale })
    }
}

impl Prices {
    /// The cost of dropping the open positions whose flags are 1.
    pub fn cost(&self, is_dropped: &[IntVar]) -> Sum {
        self.costs.iter().zip(is_dropped).map(|(&cost, &flag)| cost * flag).sum()
    }

    /// The same times the scale, plus the number of those that cost nothing, so that none of them is dropped in vain.
    pub fn ranking(&self, is_dropped: &[IntVar]) -> Sum {
        self.costs
            .iter()
            .zip(is_dropped)
            .map(|(&cost, &flag)| (cost * self.scale).max(1) * flag)
            .sum()
    }

    /// The cost of dropping some positions, in whole numbers and as the weights have it.
    pub fn total(&self, dropped: &[usize]) -> (i64, Fraction) {
        let cost = |at: &usize| self.open.binary_search(at).ok().map(|place| self.costs[place]);
        let total: i64 = dropped.iter().filter_map(cost).sum();
        (total, Fraction(num_rational::Ratio::new(total.into(), self.denominator)))
    }
}
