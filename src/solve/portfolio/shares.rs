//! How the work of a round is divided.
//!
//! The complete searches have a share of 1 between them, split by whether learning pays, and less where
//! a proof looks out of reach. Any other worker's falls from a peak to a floor while it does not advance.
//! Finding the last few solutions raises that floor.

use super::member::Member;
use crate::search::{Trees, odds};
use crate::solve::workers::contract::Config;
use crate::solve::workers::{Share, Worker};
use crate::tuning::Portfolio;

/// Each member's slice of a round. One that is not yet built saves up for half its `setup` first.
pub(super) fn allocate(
    members: &mut [Member],
    work: u64,
    setup: u64,
    value: i64,
    config: &Config<'_>,
    tuning: &Portfolio,
) -> Vec<u64> {
    let account = |name| {
        let member = members.iter().find(|member| member.name == name && !member.has_retired());
        member.map(|member| &member.account)
    };
    // The part of the complete searches' work that goes to the one that learns.
    let learning_share = match (account(Worker::Plain), account(Worker::Learning)) {
        (Some(plain), Some(learner)) => {
            let trees = match (config.first.is_free, config.schedules) {
                (false, _) => Trees::Same,
                (true, true) => Trees::Tasks,
                (true, false) => Trees::Free(config.model.vars().len()),
            };
            let odds =
                odds((plain.payoff, plain.spent), (learner.payoff, learner.spent), trees, tuning);
            odds / (1.0 + odds)
        }
        (plain, _) => f64::from(plain.is_none()),
    };
    let nogood_span = account(Worker::Learning)
        .map_or(0.0, |learner| learner.payoff.mean(learner.payoff.distances));
    let proof_share = if value == i64::MAX {
        1.0
    } else {
        (tuning.short_nogood / nogood_span).powi(2).clamp(0.2, 1.0)
    };
    let follower_scale = ((0.125 + 2.0 * learning_share) / proof_share).min(1.0);
    let weight = |member: &Member| match member.role.share {
        _ if !member.is_active(value) => 0.0,
        Share::Plain => proof_share * (1.0 - learning_share),
        Share::Learning => proof_share * learning_share,
        Share::Adaptive { floor, peak, follows_learning } => {
            let scale = if follows_learning { follower_scale } else { 1.0 };
            scale
                * (floor
                    + member.account.wins / 4.0
                    + peak * member.account.freshness(tuning.round + setup))
        }
    };
    let weights: Vec<f64> = members.iter().map(weight).collect();
    let total: f64 = weights.iter().sum();
    let slice = |(member, weight): (&mut Member, f64)| {
        member.account.credit += work as f64 * weight / total;
        let is_ready = member.is_built() || member.name == Worker::Learning;
        let least = tuning.round / 8 + if is_ready { 0 } else { setup / 2 };
        let credit = member.account.credit as u64;
        if weight > 0.0 && credit >= least { credit } else { 0 }
    };
    members.iter_mut().zip(weights).map(slice).collect()
}
