//! The functions that make constraints and expressions. Their comments are their docstrings.
//!
//! Where a collection has several dimensions, it counts in reading order.

mod graphs;
mod logic;
mod numbers;
mod sequences;
mod tasks;

use pyo3::prelude::*;

pub(super) use self::graphs::*;
pub(super) use self::logic::*;
pub(super) use self::numbers::*;
pub(super) use self::sequences::*;
pub(super) use self::tasks::*;
use super::arguments::Definer;
use super::expr::Expr;
use crate::Relation;

/// The constraint that `state` makes of some operands. It may give their model variables that stand for expressions.
fn constraint(
    operands: &[&[Expr]],
    state: impl FnOnce(&mut Definer<'_>) -> PyResult<Relation>,
) -> PyResult<Expr> {
    Expr::of(operands.iter().copied().flatten(), |owner| {
        let relation = owner.add(|model| {
            let mut definer = Definer::new(model);
            state(&mut definer).map(|relation| definer.guard(relation))
        })??;
        relation.statement.body.mistake().map_or(Ok(relation.into()), |mistake| Err(mistake.into()))
    })
}
