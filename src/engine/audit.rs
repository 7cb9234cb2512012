//! What tests use to check reasons.

use std::cell::RefCell;

use super::fact::Fact;
use super::fixpoint::Engine;
use super::log::{DECISION, Premise};
use super::var::Literal;

thread_local! {
    /// A solution that the engines of this thread must not exclude.
    pub static PLANTED: RefCell<Option<Vec<i64>>> = const { RefCell::new(None) };
}

/// Literals that imply a conclusion, or with none, that cannot hold together.
pub type Inference = (Vec<Literal>, Option<Literal>);

impl Engine {
    pub fn plant(solution: Option<Vec<i64>>) {
        PLANTED.set(solution);
    }

    /// Panics if the planted solution satisfies the premises, but not the conclusion.
    /// It has no values for the engine's own variables, so those are given the benefit of the doubt.
    pub(super) fn check_planted(&self, premises: &[Premise], conclusion: Option<Fact>) {
        PLANTED.with_borrow(|planted| {
            let Some(planted) = planted else { return };
            let truth = |fact: Fact| {
                let literal = Literal::from(fact);
                planted.get(fact.index()).map(|&raw| literal.accepts(literal.var.apply(raw)))
            };
            let applies = premises.iter().all(|premise| truth(premise.fact) == Some(true));
            let is_broken = conclusion.is_none_or(|fact| truth(fact) == Some(false));
            assert!(!(applies && is_broken), "{premises:?} => {conclusion:?} excludes {planted:?}");
        });
    }

    /// The reason for each change at the innermost level, also in its weakest form, and for the failure
    /// if there was one. It panics if a premise was not yet true at its time.
    pub fn inferences(&self, has_failed: bool) -> Vec<Inference> {
        let log = &self.context.log;
        let literals = |premises: Vec<Premise>, time: usize| {
            let check = |premise: &Premise| {
                let since = log.locate(premise.fact, &self.context).change;
                assert!(
                    premise.change < time as u32 && since != u32::MAX,
                    "{premise:?} is too late"
                );
                Literal::from(premise.fact)
            };
            premises.iter().map(check).collect::<Vec<_>>()
        };
        let mut inferences = Vec::new();
        for (time, change) in log.changes.iter().enumerate() {
            if change.level as usize != self.context.depth()
                || change.cause == DECISION
                || time == 0
                || change.is_gap()
            {
                continue;
            }
            let (index, form) = (change.fact.index(), change.fact.form());
            let weakest =
                if form < 2 { Fact::new(index, form, change.other + 1) } else { change.fact };
            let hole = Fact::new(index, 2, if form == 0 { change.other } else { -change.other });
            let is_hole = form < 2 && log.locate(hole, &self.context).change == time as u32;
            for fact in [change.fact, weakest].into_iter().chain(is_hole.then_some(hole)) {
                let mut premises = Vec::new();
                self.explain(
                    Premise { fact, change: time as u32, ..Premise::default() },
                    &mut premises,
                );
                inferences.push((literals(premises, time), Some(fact.into())));
            }
        }
        if has_failed {
            let mut premises = Vec::new();
            self.explain_failure(&mut premises);
            inferences.push((literals(premises, log.changes.len()), None));
        }
        inferences
    }
}
