//! Whether learning pays: how to divide work between a plain search and one that learns.

use crate::tuning::Portfolio;

/// Sums over the failures of a search, which show how much its nogoods generalise.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Payoff {
    pub failures: u64,
    /// The decisions that were open, and the levels that the nogood spans.
    pub depths: u64,
    pub distances: u64,
}

impl Payoff {
    /// A sum over its failures, for each one.
    pub fn mean(self, sum: u64) -> f64 {
        sum as f64 / self.failures.max(1) as f64
    }
}

/// What the two searches branch on.
#[derive(Clone, Copy)]
pub(crate) enum Trees {
    /// Both follow the model's own search.
    Same,
    /// The plain one fixes the starts of tasks, and the learner their orders.
    Tasks,
    /// Each chooses for itself, among so many variables.
    Free(usize),
}

/// How much work the learner deserves for each unit of the plain search's, from each one's payoff and work so far.
pub(crate) fn odds(
    (plain, plain_work): (Payoff, u64),
    (learner, learner_work): (Payoff, u64),
    trees: Trees,
    tuning: &Portfolio,
) -> f64 {
    // In doublings: each decision that a nogood omits may double the subtrees that it spares,
    // and the price is how much dearer a failure is.
    let gain = learner.mean(learner.depths) - learner.mean(learner.distances);
    let price = (learner.mean(learner_work) / plain.mean(plain_work.max(1))).log2();
    let doublings = match trees {
        _ if learner_work == 0 => 0.0,
        // Nogoods must then pay for themselves by a wide margin. The decisions that they omit may
        // never be undone, so a plain search that soon ends is not starved on that evidence.
        Trees::Same => {
            let earned = (1.0 + learner_work as f64 / tuning.probation as f64).log2();
            earned.min(2.0 * (gain - price - 3.0))
        }
        // The depths of the one say nothing about those of the other.
        Trees::Tasks => tuning.most_doublings,
        Trees::Free(_) if learner.mean(learner.distances) < plain.mean(plain.depths) => {
            2.0 * (gain - price) + 1.0
        }
        // The nogoods are no shorter than the plain search's paths. The larger the model, the more
        // of it any one failure leaves out, and the less that says.
        Trees::Free(vars) => (vars as f64 / tuning.large_model).log2().min(0.0),
    };
    // Where nogoods are long, the learner's work takes about twice the time that is counted.
    doublings.clamp(-tuning.most_doublings - 1.0, tuning.most_doublings).exp2()
}
