//! The numbers by which stored parts name variables.
//!
//! A number stands for a variable as the user states it. In the model that is counted it may be any view of a
//! variable with any domain, even a constant, and several numbers may share one variable.

use serde::{Deserialize, Serialize};

use crate::engine::Op;
use crate::{IntVar, Literal, Model};

/// No view has a value of a greater magnitude, and no arithmetic on views overflows within it.
const MAX_VALUE: u64 = 4 * IntVar::LIMIT as u64;

/// A variable's number, a comparison and a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct StoredLiteral(usize, Comparison, i64);

/// Fingerprints sort literals, so the order of these is frozen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Comparison {
    Eq,
    Ge,
    Le,
    Ne,
}

/// A variable's number or its index in the model, and a value.
pub(super) type Pair = (usize, i64);

pub(super) struct Numbering {
    /// What each number stands for.
    views: Vec<Option<IntVar>>,
    /// By the index of a variable of the model, the first number that stands for a view of it.
    numbers: Vec<Option<(usize, IntVar)>>,
}

impl Numbering {
    /// Takes each number with what it stands for. The views of a number that is repeated must be equal in every solution.
    pub fn new(model: &Model, variables: impl Iterator<Item = (usize, IntVar)>) -> Self {
        let (mut views, mut numbers) = (Vec::new(), vec![None; model.vars().len()]);
        for (number, view) in variables.filter(|&(_, view)| model.validate([view]).is_ok()) {
            views.resize(views.len().max(number + 1), None);
            views[number].get_or_insert(view);
            numbers[view.index()].get_or_insert((number, view));
        }
        Self { views, numbers }
    }

    /// `None` if the literal's variable has no number.
    pub fn store(&self, &Literal { var, op, value }: &Literal) -> Option<StoredLiteral> {
        let (number, view) = (*self.numbers.get(var.index())?)?;
        let comparison = match (op, var.sign() == view.sign()) {
            (Op::Eq, _) => Comparison::Eq,
            (Op::Ne, _) => Comparison::Ne,
            (Op::Le, true) | (Op::Ge, false) => Comparison::Le,
            (Op::Ge, true) | (Op::Le, false) => Comparison::Ge,
        };
        Some(StoredLiteral(number, comparison, view.apply(var.unapply(value))))
    }

    /// The value need not be in the variable's domain, which may be narrower than when the literal was stored.
    pub fn load(
        &self,
        &StoredLiteral(number, comparison, value): &StoredLiteral,
    ) -> Option<Literal> {
        let op = match comparison {
            Comparison::Eq => Op::Eq,
            Comparison::Ge => Op::Ge,
            Comparison::Le => Op::Le,
            Comparison::Ne => Op::Ne,
        };
        let view = (*self.views.get(number)?)?;
        (value.unsigned_abs() <= MAX_VALUE).then(|| Literal::new(view, op, value))
    }

    pub fn store_pair(&self, (index, value): Pair) -> Option<Pair> {
        let (number, view) = (*self.numbers.get(index)?)?;
        Some((number, view.apply(value)))
    }

    /// Pairs are those of a symmetry, which only a puzzle declares, so each lies within its stated bounds.
    pub fn load_pair(&self, (number, value): Pair, model: &Model) -> Option<Pair> {
        let view = (*self.views.get(number)?)?;
        let (min, max) = model.bounds(view);
        (min..=max).contains(&value).then(|| (view.index(), view.unapply(value)))
    }
}

#[cfg(test)]
mod tests {
    use super::{Comparison, Numbering, StoredLiteral};
    use crate::{Model, Solver};

    /// The same parts are read against three models that a reader might make of `x` in 0..9 and `y = 9 - x`, where `x` is 3.
    #[test]
    fn a_part_means_the_same_however_its_variables_are_represented() {
        for representation in ["apart", "view", "constant"] {
            let mut model = Model::new();
            let (x, y) = match representation {
                "apart" => (model.int_var(0..=9), model.int_var(0..=9)),
                "view" => [model.int_var(5..=7)].map(|y| (9 - y, y))[0],
                _ => (model.constant(3), model.constant(6)),
            };
            model.post((x + y).eq(9));
            model.post(x.eq(3));
            let numbering = Numbering::new(&model, [x, y].into_iter().enumerate());
            for (stored, count) in [
                (StoredLiteral(0, Comparison::Le, 3), 1),
                (StoredLiteral(0, Comparison::Ge, 4), 0),
                (StoredLiteral(1, Comparison::Le, 5), 0),
                (StoredLiteral(1, Comparison::Ge, 0), 1),
                (StoredLiteral(1, Comparison::Eq, 9), 0),
                (StoredLiteral(1, Comparison::Ne, 9), 1),
            ] {
                let loaded = numbering.load(&stored).unwrap();
                let reloaded = numbering.load(&numbering.store(&loaded).unwrap()).unwrap();
                for literal in [loaded, reloaded] {
                    let counted = Solver::new(&model).assume([literal]).count().unwrap();
                    assert_eq!(counted.complete().unwrap(), count, "{representation}: {literal:?}");
                }
            }
        }
    }

    #[test]
    fn a_variable_without_a_number_cannot_be_stored() {
        let mut model = Model::new();
        let (shown, hidden) = (model.int_var(0..=9), model.int_var(0..=9));
        let numbering = Numbering::new(&model, [(0, shown)].into_iter());
        assert!(
            numbering.store(&shown.le(4)).is_some() && numbering.store(&hidden.le(4)).is_none()
        );
    }
}
