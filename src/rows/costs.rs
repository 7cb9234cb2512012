//! The objective as a weighted sum, read through the equations that define it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::constraints::{Body, Builtin};
use crate::engine::IntVar;
use crate::model::Model;

/// The objective is `constant + Σ weight·view`. Weights are positive, and the variables differ.
pub(crate) struct Costs {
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
        let mut equations = FxHashMap::default();
        for statement in &model.statements {
            if let Some(Body::Linear(equation)) = statement.unconditional()
                && let Some(result) = equation.result()
            {
                equations.entry(result.index()).or_insert(equation);
            }
        }
        let (mut open, mut weights, mut sum) = (vec![(1, objective)], BTreeMap::new(), 0_i64);
        while let Some((weight, var)) = open.pop() {
            sum = sum.checked_add(i64::checked_mul(weight, var.apply(0))?)?;
            let weight = weight.checked_mul(slope(var))?;
            // Each equation is read once, so definitions that are circular end too.
            let Some(equation) = equations.remove(&var.index()) else {
                let total: &mut i64 = weights.entry(var.index()).or_default();
                *total = total.checked_add(weight)?;
                continue;
            };
            // Adds the multiple of the equation that cancels the variable.
            let defined @ (unit, result) = equation.defined_term()?;
            let times = weight.checked_mul(-unit * slope(result))?;
            let constant = equation.constant.checked_add((unit * result.apply(0)).into())?;
            sum = sum.checked_add(times.checked_mul(constant.try_into().ok()?)?)?;
            let position = equation.terms.iter().position(|&term| term == defined);
            for (_, &(factor, other)) in
                equation.terms.iter().enumerate().filter(|&(at, _)| Some(at) != position)
            {
                open.push((times.checked_mul(factor)?, other));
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
