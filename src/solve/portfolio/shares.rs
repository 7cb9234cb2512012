//! How the work of a round is divided.
//!
//! The complete searches have a share of 1 between them, split by whether learning pays, and less where
//! a proof looks out of reach. Any other worker's falls from a peak to a floor while it does not advance.
//! Finding the last few solutions raises that floor.

use super::member::{Account, Member};
use crate::search::Payoff;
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
            let odds = odds(plain, learner, config, tuning);
            odds / (1.0 + odds)
        }
        (plain, _) => f64::from(plain.is_none()),
    };
    let nogood_span = account(Worker::Learning)
        .map_or(0.0, |learner| mean(learner.payoff.distances, learner.payoff));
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

/// How much work the learner deserves for each unit of the plain search's, from each one's so far.
fn odds(plain: &Account, learner: &Account, config: &Config<'_>, tuning: &Portfolio) -> f64 {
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
        tuning.most_doublings
    } else if mean(own.distances, own) < mean(other.depths, other) {
        2.0 * (gain - price) + 1.0
    } else {
        // The nogoods are no shorter than the plain search's paths. The larger the model, the more
        // of it any one failure leaves out, and the less that says.
        (config.model.vars().len() as f64 / tuning.large_model).log2().min(0.0)
    };
    doublings.clamp(-tuning.most_doublings, tuning.most_doublings).exp2()
}

fn mean(sum: u64, of: Payoff) -> f64 {
    sum as f64 / of.failures.max(1) as f64
}
