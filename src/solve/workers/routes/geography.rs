//! What the moves go by: how far stops are from each other, and which are near.

use super::interval::Interval;
use super::network::Network;
use crate::lists::Lists;

pub(super) struct Geography {
    /// By arc: its cost, and the price of the time that it takes.
    pub lengths: Vec<f64>,
    /// By stop, the nearest others that are no depots, in order.
    pub near: Lists,
    pub depots: Vec<usize>,
    pub is_depot: Vec<bool>,
    /// The stops that moves take out and put back.
    pub customers: Vec<usize>,
    /// By stop, the largest share of a dimension's range that it takes.
    pub bulks: Vec<f64>,
    /// A typical difference in length between two good choices, and by dimension, a typical step.
    pub unit: f64,
    pub unit_steps: Vec<f64>,
}

impl Geography {
    pub fn new(network: &Network, neighbours: usize) -> Self {
        let count = network.len();
        let is_depot: Vec<bool> = (0..count).map(|stop| network.is_depot(stop)).collect();
        let (depots, customers): (Vec<usize>, Vec<usize>) =
            (0..count).partition(|&stop| is_depot[stop]);
        let lengths = lengths(network);
        let (mut near, mut spread) = (Lists::default(), 0.0);
        let (mut bulks, mut unit_steps) = (Vec::new(), vec![0.0; network.dimensions]);
        for stop in 0..count {
            let distance = |other: usize| {
                lengths[network.arc(stop, other)].min(lengths[network.arc(other, stop)])
            };
            let is_adjacent = |&&other: &&usize| {
                other != stop && (network.allows(stop, other) || network.allows(other, stop))
            };
            let mut others: Vec<(f64, usize)> =
                customers.iter().filter(is_adjacent).map(|&it| (distance(it), it)).collect();
            let order =
                |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
            if others.len() > neighbours {
                others.select_nth_unstable_by(neighbours, order);
                others.truncate(neighbours);
            }
            others.sort_unstable_by(order);
            near.push(others.iter().map(|&(_, other)| other as u32));
            let closest = &others[..others.len().min(8)];
            spread += closest.last().zip(closest.first()).map_or(0.0, |(far, near)| far.0 - near.0);
            if network.is_optional(stop) {
                let length = closest.first().map_or(0.0, |&(length, _)| length);
                spread += (lengths[network.arc(stop, stop)] - length).abs() / 2.0;
            }
            let mut bulk = 0.0_f64;
            for (dimension, unit_step) in unit_steps.iter_mut().enumerate() {
                let arcs = closest.iter().flat_map(|&(_, other)| [(stop, other), (other, stop)]);
                let steps = arcs.map(|(from, to)| least(network.step(from, to, dimension)).abs());
                let step = steps.sum::<f64>() / (2 * closest.len()).max(1) as f64;
                let Interval { low, high } =
                    network.windows[network.place(stop, dimension)].arrival;
                bulk = bulk.max(step / (high - low + 1) as f64);
                *unit_step += step / count as f64;
            }
            bulks.push(bulk);
        }
        unit_steps.iter_mut().for_each(|step| *step = step.max(1.0));
        let unit = (spread / count as f64).max(1.0);
        Self { lengths, near, depots, is_depot, customers, bulks, unit, unit_steps }
    }
}

/// What a step must at least add or take away. That is 0 if it need do neither.
fn least(step: Interval) -> f64 {
    Interval::ZERO.within(step).low as f64
}

/// What a unit of any dimension adds to a length, so that it decides between arcs of the same cost.
const LEAST_RATE: f64 = 1.0 / (1 << 20) as f64;

/// Time is worth the mean weight of the costs that it drives.
fn lengths(network: &Network) -> Vec<f64> {
    let rate = |dimension: usize| {
        let drives = |sources: &[(usize, i64)]| {
            sources.iter().any(|&(place, _)| place % network.dimensions == dimension)
        };
        let costs = network.timed_costs.iter().filter(|cost| drives(&cost.sources));
        let weights: Vec<f64> = costs.map(|cost| cost.weight as f64).collect();
        LEAST_RATE + weights.iter().sum::<f64>() / weights.len().max(1) as f64
    };
    let rates: Vec<f64> = (0..network.dimensions).map(rate).collect();
    let length = |(arc, &cost): (usize, &i64)| {
        let steps = rates.iter().zip(&network.steps[arc * rates.len()..]);
        cost as f64 + steps.map(|(rate, &step)| rate * least(step).abs()).sum::<f64>()
    };
    let mut lengths: Vec<f64> = network.costs.iter().enumerate().map(length).collect();
    let is_allowed = |arc: &usize| network.costs[*arc] < network.forbidden;
    let longest =
        (0..lengths.len()).filter(is_allowed).fold(1.0, |most, arc| lengths[arc].abs().max(most));
    for arc in (0..network.costs.len()).filter(|arc| !is_allowed(arc)) {
        lengths[arc] = 2.0 * longest * network.len() as f64;
    }
    lengths
}
