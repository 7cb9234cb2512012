//! How the work of a round is divided.
//!
//! The complete searches have a share of 1 between them, split by whether learning pays, and less where
//! a proof looks out of reach. Any other worker's falls from a peak to a floor while it does not advance.
//! Finding the last few solutions raises that floor, and a worker whose bound closes much of the gap gets more for good.

use super::member::{Account, Member};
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
            let trees = match (config.is_free(), config.schedules) {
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
        Share::Relaxation | Share::Dives => 0.0,
        Share::Adaptive { floor, peak, follows_learning } => {
            // Without an objective nothing shows that a local search is on its way.
            let guess_scale = if config.first.objective.is_some() { 1.0 } else { 0.5 };
            let scale = if follows_learning { follower_scale } else { guess_scale };
            scale
                * (floor
                    + member.account.wins / 4.0
                    + peak * member.account.freshness(tuning.round + setup))
        }
    };
    let mut weights: Vec<f64> = members.iter().map(weight).collect();
    let others = weights.iter().sum::<f64>().max(1.0);
    let relaxation = account(Worker::Relaxation).copied().unwrap_or_default();
    for (weight, member) in weights.iter_mut().zip(&*members).filter(|it| it.1.is_active(value)) {
        *weight += others * bonus(member, &relaxation, setup, config, tuning);
    }
    let total: f64 = weights.iter().sum();
    let slice = |(member, weight): (&mut Member, f64)| {
        member.account.credit += work as f64 * weight / total.max(f64::MIN_POSITIVE);
        let is_ready = member.is_built() || member.name == Worker::Learning;
        let least = tuning.round / 8 + if is_ready { 0 } else { setup / 2 };
        let credit = member.account.credit as u64;
        if weight > 0.0 && credit >= least { credit } else { 0 }
    };
    members.iter_mut().zip(weights).map(slice).collect()
}

/// What a member gets for its bound, or for that of the `relaxation`, as a multiple of what all get otherwise.
///
/// A relaxation that closes nearly all of the gap mostly ends the search, and one that closes half seldom does.
/// Until that is known it is on trial, which is short unless the model is linear.
fn bonus(
    member: &Member,
    relaxation: &Account,
    setup: u64,
    config: &Config<'_>,
    tuning: &Portfolio,
) -> f64 {
    let (account, merit) = (&member.account, relaxation.merit);
    let trial = if config.is_linear && config.is_free() { 1.0 } else { 0.1 };
    let (earned, grace) =
        ((merit * merit * merit) * (merit * merit * merit), 2 * (tuning.round + setup));
    match member.role.share {
        // Its root may show that there is no solution, or a bound, only at the end.
        Share::Relaxation => {
            let grace = if account.has_estimates { grace } else { 4 * grace };
            // Under the model's own search it cannot branch where its bound would gain.
            let scale = if config.is_free() { 1.0 } else { 0.25 };
            0.01 + scale * (0.15 * merit + 1.5 * earned + trial * account.freshness(grace))
        }
        Share::Dives => {
            // A dive takes about as long as the relaxation's root did.
            let freshness = account.freshness(grace + 2 * relaxation.spent.min(16 * tuning.round));
            let promise =
                if config.is_linear { (8.0 * merit).min(1.0) } else { 0.1 * merit * merit };
            0.005 + promise * freshness + earned * (0.25 + account.wins + freshness) / 2.0
        }
        _ if member.role.leads => (2.5 - 2.0 * earned) * account.merit * account.merit,
        _ => 0.7 * account.merit * account.merit * account.merit,
    }
}
