//! How good a solution is by one goal, and how good any can be.

use std::time::Duration;

use crate::decimal::{Fraction, Unit};
use crate::model::Goal;

/// Where one goal stands, in the model's own unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    /// The numerators of the objective and of the bound.
    pub(crate) value: Option<i64>,
    pub(crate) limit: Option<i64>,
    /// Whether the goals before it are proved.
    pub(crate) follows_proofs: bool,
    maximizes: bool,
    unit: Unit,
}

impl Score {
    pub(crate) fn new(goal: &Goal, value: Option<i64>, limit: Option<i64>) -> Self {
        Self { value, limit, follows_proofs: true, maximizes: goal.maximizes, unit: goal.unit }
    }

    /// Its value in the best solution, once there is one.
    pub fn objective(&self) -> Option<Fraction> {
        self.value.map(|value| self.unit.fraction(value))
    }

    /// No solution is better by this goal, unless it is worse by an earlier one than the best solution is.
    /// `None` if there is no solution, or the search has not come to this goal.
    pub fn bound(&self) -> Option<Fraction> {
        self.limit.map(|limit| self.unit.fraction(limit))
    }

    /// The bound's distance from the objective, as a share of the objective, or of 1 if that is 0.
    pub fn gap(&self) -> Option<Fraction> {
        let (value, limit) = self.value.zip(self.limit)?;
        let whole = if value == 0 { self.unit.denominator } else { i128::from(value).abs() };
        Fraction::new(value.abs_diff(limit).into(), whole)
    }

    /// Whether the best solution is optimal by this goal, and by all before it.
    pub fn is_proved(&self) -> bool {
        self.follows_proofs && self.value.is_some() && self.value == self.limit
    }

    /// If its numbers had to be rounded: the objective, the bound and a proof are right to within this.
    pub fn precision(&self) -> Option<Fraction> {
        self.unit.precision
    }

    /// The objective and the bound, each rounded away from the other to a whole number.
    pub(crate) fn rounded(&self) -> (Option<i64>, Option<i64>) {
        let round = |Fraction(number), is_up: bool| {
            (if is_up { number.ceil() } else { number.floor() }).to_integer() as i64
        };
        let objective = self.objective().map(|it| round(it, !self.maximizes));
        (objective, self.bound().map(|it| round(it, self.maximizes)))
    }
}

/// Where an optimisation stands, for [`Options::progress`](super::Options::progress).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The time since the search began.
    pub elapsed: Duration,
    /// The objective of the best solution, once there is one. A decimal is rounded away from the bound.
    pub objective: Option<i64>,
    /// No solution has a better objective than this. A decimal is rounded away from the objective.
    pub bound: i64,
    /// The position of the goal that is being pursued.
    pub goal: usize,
    /// Where that stands, exactly.
    pub score: Score,
}
