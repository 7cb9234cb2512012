//! Rows in integers, and exact sums of them.

use super::{Bounds, Quantity};
use crate::constraints::gcd;

/// No row has a greater [reach](Row::reach). Those of the model stay well below it.
const MAX_ROW_REACH: f64 = (1_u64 << 55) as f64;
/// The factors of a cut have at most this many bits, which keeps the simplex accurate.
const CUT_BITS: u32 = 20;

/// `Σ factor·column ≤ limit`, or an equation. Its columns differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::relaxation) struct Row {
    pub terms: Vec<(u32, i64)>,
    pub limit: i64,
    pub is_equation: bool,
}

impl Row {
    /// How far the left side is below the limit.
    #[inline]
    pub fn slack(&self, values: &[f64]) -> f64 {
        let term = |&(column, factor): &(u32, i64)| factor as f64 * values[column as usize];
        self.limit as f64 - self.terms.iter().map(term).sum::<f64>()
    }

    pub fn norm(&self) -> f64 {
        self.terms.iter().map(|term| (term.1 as f64) * (term.1 as f64)).sum::<f64>().sqrt()
    }

    /// The least and the most that the left side can be.
    pub fn range(&self, bounds: &[Bounds]) -> Bounds {
        self.terms.iter().fold([0; 2], |[least, most], &(column, factor)| {
            let [a, b] = bounds[column as usize].map(|end| factor * end);
            [least + a.min(b), most + a.max(b)]
        })
    }

    /// More than any partial sum of its terms and its limit.
    pub fn reach(&self, bounds: &[Bounds]) -> f64 {
        let term = |&(column, factor): &(u32, i64)| {
            (factor as f64).abs() * (bounds[column as usize][1] + 1) as f64
        };
        (self.limit as f64).abs() + self.terms.iter().map(term).sum::<f64>()
    }

    /// Moves the columns that have a known value into the limit.
    pub fn fold(&mut self, value: impl Fn(u32) -> Option<i64>) {
        self.terms.retain(|&(column, factor)| {
            value(column).inspect(|value| self.limit -= factor * value).is_none()
        });
    }
}

/// An inequality `Σ factor·column ≤ limit` that is being added up. Its user keeps its reach below 2^124.
pub(in crate::relaxation) struct Combination {
    pub limit: i128,
    factors: Vec<i128>,
    /// The columns that have been given a factor. One whose factor has passed 0 comes twice.
    touched: Vec<u32>,
    /// The terms that it has read.
    pub work: usize,
}

impl Combination {
    pub fn new(columns: usize) -> Self {
        Self { limit: 0, factors: vec![0; columns], touched: Vec::new(), work: 0 }
    }

    #[inline]
    pub fn add_term(&mut self, column: u32, factor: i128) {
        let sum = &mut self.factors[column as usize];
        if *sum == 0 {
            self.touched.push(column);
        }
        *sum += factor;
    }

    /// Adds a multiple of a quantity to the left side.
    pub fn add_quantity(&mut self, quantity: Quantity, times: i128) {
        self.limit -= times * i128::from(quantity.constant);
        if quantity.factor != 0 {
            self.add_term(quantity.column, times * i128::from(quantity.factor));
        }
        self.work += 1;
    }

    /// Adds a multiple of each side of a row.
    pub fn add_row(&mut self, row: &Row, times: i64) {
        self.limit += i128::from(times) * i128::from(row.limit);
        for &(column, factor) in &row.terms {
            self.add_term(column, i128::from(times) * i128::from(factor));
        }
        self.work += 4 + row.terms.len();
    }

    /// Its terms. One may come twice.
    pub fn terms(&self) -> impl Iterator<Item = (u32, i128)> + '_ {
        self.touched.iter().map(|&column| (column, self.factors[column as usize]))
    }

    /// Empties it, and returns its terms and its limit.
    pub fn take(&mut self) -> (Vec<(u32, i128)>, i128) {
        self.work += 2 * self.touched.len();
        let take = |column| (column, std::mem::take(&mut self.factors[column as usize]));
        let terms = self.touched.drain(..).map(take).filter(|term| term.1 != 0).collect();
        (terms, std::mem::take(&mut self.limit))
    }

    /// Empties it into a row with small factors that follows from it within the `root`'s bounds. Where
    /// that must say less, it loses least at the `values`. `None` if it says nothing.
    pub fn take_cut(&mut self, root: &[Bounds], values: &[f64]) -> Option<Row> {
        self.take_row(root, values, CUT_BITS)
    }

    /// The same with factors of up to so many `bits`.
    pub fn take_row(&mut self, root: &[Bounds], values: &[f64], bits: u32) -> Option<Row> {
        let (mut terms, mut limit) = self.take();
        self.work += 8 * terms.len();
        let ends = |column: u32| root[column as usize].map(i128::from);
        let highest = |&(column, factor): &(u32, i128)| ends(column)[usize::from(factor > 0)];
        let excess = terms.iter().map(|term| term.1 * highest(term)).sum::<i128>() - limit;
        if excess <= 0 {
            return None;
        }
        // A step from a column's highest end need do no more than take away the excess.
        for term in &mut terms {
            let [min, max] = ends(term.0);
            let factor = if min == max { 0 } else { term.1.clamp(-excess, excess) };
            limit -= (term.1 - factor) * highest(term);
            term.1 = factor;
        }
        let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.1.abs())).max(1);
        let largest = terms.iter().map(|term| term.1.abs()).max().unwrap_or(0);
        let divisor =
            if (largest / divisor) >> bits == 0 { divisor } else { (largest >> bits) + 1 };
        // A factor is rounded down at the price of the column's minimum, and up at that of its maximum.
        let round = |(column, factor): (u32, i128)| {
            let ([min, max], rest) = (ends(column), factor.rem_euclid(divisor));
            let is_noise = factor.abs() * (max - min) < 8 * divisor;
            let rounded = match 2.0 * values[column as usize] > (min + max) as f64 {
                _ if rest == 0 => factor,
                _ if is_noise => 0,
                true => factor - rest + divisor,
                false => factor - rest,
            };
            limit -= (factor - rounded) * if rounded < factor { min } else { max };
            (rounded != 0).then_some((column, (rounded / divisor) as i64))
        };
        let mut terms: Vec<(u32, i64)> = terms.into_iter().filter_map(round).collect();
        terms.sort_unstable();
        let row =
            Row { terms, limit: limit.div_euclid(divisor).try_into().ok()?, is_equation: false };
        (row.reach(root) <= MAX_ROW_REACH).then_some(row)
    }
}
