//! A short search by the packed kernel, without an engine. It ends most puzzles of small permutations.

use super::contract::{Opened, Opening};
use crate::budget::{Budget, Kernel, Stop};
use crate::engine::Literal;
use crate::model::Model;
use crate::packed::{Cover, Descent};

/// A model of no more variables than this is as quickly set up in an engine.
const FEW: usize = 32;

pub(super) fn open(opening: &Opening<'_>, budget: &mut Budget) -> Opened {
    let Opening { model, assumptions, is_named, .. } = *opening;
    let suits = is_named || model.vars().len() > FEW;
    let Some(mut rest) = suits.then(|| Rest::new(model, assumptions)).flatten() else {
        return Opened::Unsuited;
    };
    rest.is_patient = is_named;
    budget.stats.kernel = Kernel::Packed;
    rest.find(model, |_| true, budget)
}

/// What is left of its search.
pub(crate) struct Rest {
    descent: Descent,
    assumptions: Vec<Literal>,
    /// Whether it goes on however long that takes.
    is_patient: bool,
}

impl Rest {
    /// The whole search, if the model has a cover.
    pub fn new(model: &Model, assumptions: &[Literal]) -> Option<Box<Self>> {
        let descent = Descent::assuming(Cover::assuming(model, assumptions)?, assumptions);
        Some(Box::new(Self { descent, assumptions: assumptions.to_vec(), is_patient: false }))
    }

    /// The next solution that is wanted.
    pub fn find(
        mut self: Box<Self>,
        model: &Model,
        is_wanted: impl Fn(&[i64]) -> bool,
        budget: &mut Budget,
    ) -> Opened {
        let until = if self.is_patient {
            u64::MAX
        } else {
            budget.work() + budget.tuning().portfolio.packed
        };
        while let Some(values) = self.descent.next(until, budget) {
            let is_assumed = self.assumptions.iter().all(|literal| literal.holds_in(values));
            if !is_assumed || !model.accepts(values) {
                budget.halt(Stop::WrongSolution);
                return Opened::GaveUp;
            } else if is_wanted(values) {
                return Opened::Solved(values.to_vec(), Some(self));
            }
        }
        if self.descent.is_exhausted() { Opened::Refuted } else { Opened::GaveUp }
    }
}
