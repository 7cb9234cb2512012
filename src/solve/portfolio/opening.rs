//! The workers that try alone, before any engine is built. A model that is too large for one has only them.

use crate::budget::{Budget, Stats};
use crate::engine::Literal;
use crate::solve::plan::Plan;
use crate::solve::workers::Stage;
use crate::solve::workers::contract::{Opened, Opening};

/// Gives each of them its try, from these values to start from, until one answers or a limit stops it.
pub(crate) fn open(plan: &Plan<'_, '_>, start: &[Literal], budget: &mut Budget) -> Opened {
    let mut ending = Opened::Unsuited;
    for &worker in &plan.workers {
        let Stage::Opening(open) = worker.row().stage else { continue };
        let options = plan.options;
        let opening = Opening {
            model: plan.model.stated,
            assumptions: plan.assumptions,
            start,
            is_named: plan.names(worker),
            seed: options.seed,
            trace: options.trace.as_ref(),
        };
        let before = budget.work();
        let opened = open(&opening, budget);
        if matches!(opened, Opened::Unsuited) {
            continue;
        }
        let work = budget.work() - before;
        let Stats { efforts, .. } = &mut budget.stats;
        let effort = &mut efforts[worker as usize];
        (effort.turns, effort.work) = (effort.turns + 1, effort.work + work);
        effort.solutions += u64::from(matches!(opened, Opened::Solved(..)));
        effort.bounds += u64::from(matches!(opened, Opened::Refuted));
        ending = opened;
        if !matches!(ending, Opened::GaveUp) || budget.stop().is_some() {
            break;
        }
    }
    ending
}
