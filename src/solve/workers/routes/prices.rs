//! A sum of the model as a price for each arc: the objective, or a budget such as a longest trip.

use rustc_hash::FxHashMap;

use super::probe::Probe;
use super::sums::MAX_TERMS;
use crate::constraints::Body;
use crate::engine::{Domains, IntVar, Literal, Op};
use crate::model::Model;
use crate::presolve::tied_literal;
use crate::rows::Costs;

/// With this limit the price of a tour fits 64 bits, even if all its arcs are forbidden.
const MAX_PRICE: i128 = 1 << 36;

/// What a raw variable adds: its weight, times what it is above the value at which it `rest`s.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub weight: i128,
    pub rest: i64,
}

#[derive(Default)]
pub(super) struct Prices {
    pub by_var: FxHashMap<usize, Price>,
    /// The sum while all variables rest.
    pub constant: i128,
}

/// Reads sums as prices. A variable rests where it adds least, but a flag for one value of a successor
/// rests where that has any other.
pub(super) struct Pricer<'a> {
    model: &'a Model,
    root: &'a Domains,
    flags: FxHashMap<usize, i64>,
}

impl<'a> Pricer<'a> {
    pub fn new(model: &'a Model, root: &'a Domains) -> Self {
        let mut is_successor = vec![false; model.vars().len()];
        let circuits = model.statements.iter().filter_map(|statement| statement.successors());
        circuits.flatten().for_each(|var| is_successor[var.index()] = true);
        let ties = model.statements.iter().filter_map(|statement| tied_literal(statement, model));
        let rest = |(flag, test): (IntVar, Literal)| {
            let is_one_value = matches!(test.op, Op::Eq | Op::Ne) && !root.is_fixed(flag);
            (is_one_value && is_successor[test.var.index()])
                .then(|| (flag.index(), flag.unapply(i64::from(test.op == Op::Ne))))
        };
        Self { model, root, flags: ties.filter_map(rest).collect() }
    }

    fn prices(&self, terms: impl Iterator<Item = (i128, IntVar)>, constant: i128) -> Prices {
        let mut prices = Prices { by_var: FxHashMap::default(), constant };
        for (weight, var) in terms {
            let cheapest = if weight > 0 { self.root.min(var) } else { self.root.max(var) };
            let rest = self.flags.get(&var.index()).copied().unwrap_or(var.unapply(cheapest));
            let price = prices.by_var.entry(var.index()).or_insert(Price { weight: 0, rest });
            price.weight += if var.sign() == 0 { weight } else { -weight };
            prices.constant =
                prices.constant.saturating_add(weight * i128::from(var.apply(price.rest)));
        }
        prices
    }

    pub fn objective(&self) -> Prices {
        let Some(objective) = self.model.objective else { return Prices::default() };
        let Costs { terms, constant } = Costs::new(self.model, objective);
        self.prices(terms.into_iter().map(|(weight, var)| (weight.into(), var)), constant.into())
    }

    /// The long sums that must be at most 0, where most variables follow the arcs, and those can take the sum above that.
    pub fn budgets(&self, follows_arcs: &[bool]) -> Vec<Prices> {
        let follows =
            |var: IntVar| follows_arcs[var.index()] || self.flags.contains_key(&var.index());
        let mut budgets = Vec::new();
        for statement in &self.model.statements {
            let Some(Body::Linear(sum)) = statement.unconditional() else { continue };
            let is_objective =
                |var: IntVar| self.model.objective.is_some_and(|it| it.index() == var.index());
            if sum.terms.iter().any(|&(_, var)| is_objective(var)) {
                continue;
            }
            let count = sum.terms.iter().filter(|&&(_, var)| follows(var)).count();
            let signs: &[i128] = match sum.op {
                _ if count <= MAX_TERMS || 2 * count < sum.terms.len() => &[],
                Op::Le => &[1],
                Op::Ge => &[-1],
                Op::Eq => &[1, -1],
                Op::Ne => &[],
            };
            for &sign in signs {
                let terms = sum.terms.iter().map(|&(factor, var)| (sign * i128::from(factor), var));
                let constant = sum.constant.saturating_mul(sign);
                let most = |(weight, var): (i128, IntVar)| {
                    let is_high = follows(var) == (weight > 0);
                    weight
                        * i128::from(if is_high { self.root.max(var) } else { self.root.min(var) })
                };
                if terms.clone().map(most).fold(constant, i128::saturating_add) > 0 {
                    budgets.push(self.prices(terms, constant));
                }
            }
        }
        budgets
    }
}

impl Prices {
    /// What the variables that an arc has fixed add. `None` if that is too large.
    pub fn of_arc(&self, probe: &Probe<'_>) -> Option<i64> {
        let mut total = 0_i128;
        for index in &probe.assigned {
            if let Some(&Price { weight, rest }) = self.by_var.get(index) {
                let rise = probe.value(IntVar::new(0, *index))? - rest;
                total = total.saturating_add(weight.saturating_mul(rise.into()));
            }
        }
        (-MAX_PRICE..MAX_PRICE).contains(&total).then_some(total as i64)
    }
}
