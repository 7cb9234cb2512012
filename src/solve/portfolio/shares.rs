//! How the work of a round is divided.
//!
//! The complete searches have a share of 1 between them, split by whether learning pays, and less where
//! a proof looks out of reach. Any other worker's falls from a peak to a floor while it does not advance.
//! Finding the last few solutions raises that floor.

use super::ROUND;
use super::member::{Member, Role, Share};
use super::worker::Config;
use crate::search::Payoff;

/// Less work than this is saved up for a later round.
const LEAST_SLICE: u64 = ROUND / 8;

/// Neither complete search gets more than 2^4 times the other's work.
const MOST_DOUBLINGS: f64 = 4.0;
/// With this many variables, free search gives half to a learner of long nogoods.
const LARGE_MODEL: f64 = 4096.0;

/// Nogoods that span more levels than this seldom add up to a proof.
const SHORT_NOGOOD: f64 = 18.0;

/// Each member's slice of a round. One that is not yet built saves up for half its `setup` first.
pub(super) fn allocate(
    members: &mut [Member],
    work: u64,
    setup: u64,
    value: i64,
    config: &Config<'_>,
) -> Vec<u64> {
    let share = |role| members.iter().find(|it| it.role == role && !it.has_retired());
    let learning = match (share(Role::First), share(Role::Learner)) {
        (Some(plain), Some(learner)) => {
            let odds = odds(&plain.share, &learner.share, config);
            odds / (1.0 + odds)
        }
        (plain, _) => f64::from(plain.is_none()),
    };
    let span =
        share(Role::Learner).map_or(0.0, |it| mean(it.share.payoff.distances, it.share.payoff));
    let hope = if value == i64::MAX { 1.0 } else { (SHORT_NOGOOD / span).powi(2).clamp(0.2, 1.0) };
    // The workers that stand on learning get less where it does not pay.
    let trust = ((0.125 + 2.0 * learning) / hope).min(1.0);
    let weight = |member: &Member| {
        let (floor, peak, trust) = match member.role {
            _ if !member.is_active(value) => return 0.0,
            Role::First => return hope * (1.0 - learning),
            Role::Learner => return hope * learning,
            Role::Tabu => (0.02, 1.0, 1.0),
            Role::Shop(_) => (0.05, 2.0, 1.0),
            Role::Neighbourhoods(_) | Role::StatedNeighbourhood => (0.05, 2.0, trust),
            Role::Relaxation | Role::Cores => (0.015, 0.3, trust),
            Role::Prober => (0.015, 0.15, trust),
        };
        trust * (floor + member.share.wins / 4.0 + peak * member.share.freshness(setup))
    };
    let weights: Vec<f64> = members.iter().map(weight).collect();
    let total: f64 = weights.iter().sum();
    let slice = |(member, weight): (&mut Member, f64)| {
        member.share.credit += work as f64 * weight / total;
        let is_ready = member.is_built() || member.role == Role::Learner;
        let least = LEAST_SLICE + if is_ready { 0 } else { setup / 2 };
        let credit = member.share.credit as u64;
        if weight > 0.0 && credit >= least { credit } else { 0 }
    };
    members.iter_mut().zip(weights).map(slice).collect()
}

/// How much work the learner deserves for each unit of the plain search's, from each one's so far.
fn odds(plain: &Share, learner: &Share, config: &Config<'_>) -> f64 {
    let (own, other) = (learner.payoff, plain.payoff);
    // In doublings: each decision that a nogood omits may double the subtrees that it spares,
    // and the price is how much dearer a failure is.
    let gain = mean(own.depths, own) - mean(own.distances, own);
    let price = (mean(learner.spent, own) / mean(plain.spent.max(1), other)).log2();
    let doublings = if learner.spent == 0 {
        0.0
    } else if !config.first.is_free {
        // Both walk the same tree, so nogoods must pay for themselves by a wide margin.
        2.0 * (gain - price - 3.0)
    } else if config.schedules {
        // The learner branches on orders, so its depths say nothing about those of starts.
        MOST_DOUBLINGS
    } else if mean(own.distances, own) < mean(other.depths, other) {
        2.0 * (gain - price) + 1.0
    } else {
        // The nogoods are no shorter than the plain search's paths. The larger the model, the more
        // of it any one failure leaves out, and the less that says.
        (config.model.vars().len() as f64 / LARGE_MODEL).log2().min(0.0)
    };
    doublings.clamp(-MOST_DOUBLINGS, MOST_DOUBLINGS).exp2()
}

fn mean(sum: u64, of: Payoff) -> f64 {
    sum as f64 / of.failures.max(1) as f64
}
