//! The objective as a weighted sum, read through the equations that define it.

use std::collections::BTreeMap;

use crate::engine::{IntVar, Op};
use crate::model::{Constraint, Model, Shape};

/// The objective is `constant + Σ weight·view`. Weights are positive, and the variables differ.
pub(super) struct Costs {
    pub terms: Vec<(i64, IntVar)>,
    pub constant: i64,
}

impl Costs {
    pub fn new(model: &Model, objective: IntVar) -> Self {
        let whole = || Self { terms: vec![(1, objective)], constant: 0 };
        Self::spread(model, objective).unwrap_or_else(whole)
    }

    /// `None` if a number grows past 64 bits.
    fn spread(model: &Model, objective: IntVar) -> Option<Self> {
        let mut equations = vec![Vec::new(); model.vars().len()];
        for (id, constraint) in model.constraints().iter().enumerate() {
            let totals = totals(&**constraint, model, objective);
            totals
                .into_iter()
                .for_each(|at| equations[constraint.vars()[at].index()].push((id, at)));
        }
        let mut is_used = vec![false; model.constraints().len()];
        let (mut open, mut weights, mut sum) = (vec![(1, objective)], BTreeMap::new(), 0_i64);
        while let Some((weight, var)) = open.pop() {
            sum = sum.checked_add(i64::checked_mul(weight, var.apply(0))?)?;
            let weight = weight.checked_mul(slope(var))?;
            let mut unused = std::mem::take(&mut equations[var.index()]).into_iter();
            let Some((id, at)) = unused.find(|it| !std::mem::replace(&mut is_used[it.0], true))
            else {
                let total: &mut i64 = weights.entry(var.index()).or_default();
                *total = total.checked_add(weight)?;
                continue;
            };
            let (vars, shape) = (model.constraints()[id].vars(), model.constraints()[id].shape());
            let Shape::Linear { factors, constant, .. } = shape else { return None };
            // Adds the multiple of the equation that cancels the variable.
            let times = weight.checked_mul(-factors[at] * slope(vars[at]))?;
            let constant = constant.checked_add((factors[at] * vars[at].apply(0)).into())?;
            sum = sum.checked_add(times.checked_mul(constant.try_into().ok()?)?)?;
            for other in (0..vars.len()).filter(|&other| other != at) {
                open.push((times.checked_mul(factors[other])?, vars[other]));
            }
        }
        let term = |(index, weight): (usize, i64)| {
            Some((
                weight.checked_abs()?,
                if weight > 0 { model.var(index) } else { -model.var(index) },
            ))
        };
        let terms = weights.into_iter().filter(|term| term.1 != 0).map(term);
        Some(Self { terms: terms.collect::<Option<_>>()?, constant: sum })
    }
}

fn slope(var: IntVar) -> i64 {
    1 - 2 * var.sign() as i64
}

/// The positions of the variables that an equation may define: the objective, or else the widest.
fn totals(constraint: &dyn Constraint, model: &Model, objective: IntVar) -> Vec<usize> {
    let Shape::Linear { factors, op: Op::Eq, condition: None, .. } = constraint.shape() else {
        return Vec::new();
    };
    let vars = constraint.vars();
    let width = |at: usize| {
        let (min, max) = model.bounds(vars[at]);
        i128::from(factors[at]).abs() * i128::from(max - min)
    };
    let widest = (0..vars.len()).map(width).fold(2, i128::max);
    let is_total = |&at: &usize| vars[at].index() == objective.index() || width(at) == widest;
    (0..vars.len()).filter(|&at| factors[at].unsigned_abs() == 1).filter(is_total).collect()
}
