//! The program's solution, for searches that are to stay near it.

use std::sync::Arc;

use super::lp::{EPSILON, Lp};
use crate::engine::Literal;

/// A column that has a whole value.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    /// That it has this value.
    pub literal: Literal,
    /// What a step away from there would cost, at least.
    pub price: f64,
    /// If it is a flag, whether that is true.
    pub truth: Option<bool>,
}

impl Lp {
    pub fn estimates(&mut self) -> Arc<[Estimate]> {
        self.work += 16 * self.open.len();
        let estimate = |(variable, &column): (usize, &u32)| {
            let [min, max] = self.root[column as usize];
            let value = self.nearest(column);
            let literal = self.columns[column as usize].equal_to(value)?;
            (min < max && self.fraction(column) <= EPSILON).then(|| Estimate {
                literal,
                price: self.reduced_cost(variable).abs(),
                truth: self.is_flag(column).then_some(value > 0),
            })
        };
        self.open.iter().enumerate().filter_map(estimate).collect()
    }
}
