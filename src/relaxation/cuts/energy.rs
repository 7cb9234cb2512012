//! Cuts from the energy of a resource's tasks, which is duration times demand.

use super::offer;
use crate::relaxation::lp::{EPSILON, Lp};
use crate::relaxation::program::{Bounds, Quantity, Resource, Row};

/// Times, demands and capacities that are larger give no cuts, which keeps all sums within 128 bits.
const MAX_NUMBER: i64 = 1 << 24;
/// Cuts are tried from this many first times.
const MAX_ORIGINS: usize = 32;

/// A task that may be present, as the root leaves it.
#[derive(Clone, Copy)]
struct Job {
    start: Quantity,
    /// Its earliest start and its latest end.
    window: Bounds,
    duration: i64,
    demand: i64,
    is_sure: bool,
    /// Multiples of quantities, and a constant, whose sum is at most its energy.
    energy: ([(i64, Quantity); 2], i64),
}

pub(super) fn separate(resource: &Resource, lp: &mut Lp, cuts: &mut Vec<Row>) {
    let is_small = |bounds: Bounds| bounds.iter().all(|end| end.abs() <= MAX_NUMBER);
    let mut jobs = Vec::new();
    for task in &resource.tasks {
        let all @ [start, duration, demand, presence] =
            [task.start, task.duration, task.demand, task.presence].map(|it| it.bounds(&lp.root));
        if presence[1] == 0 || !all.into_iter().all(is_small) {
            continue;
        }
        let (is_sure, window) = (presence[0] == 1, [start[0], start[1] + duration[1]]);
        let (duration, demand) = (duration[0].max(0), demand[0].max(0));
        let energy = match is_sure {
            true => ([(demand, task.duration), (duration, task.demand)], -duration * demand),
            false => ([(duration * demand, task.presence), (0, task.presence)], 0),
        };
        jobs.push(Job { start: task.start, window, duration, demand, is_sure, energy });
    }
    let capacity = resource.capacity.bounds(&lp.root);
    if !is_small(capacity) {
        return;
    }
    overload(&mut jobs, resource.capacity, lp, cuts);
    jobs.retain(|job| job.is_sure && job.duration * job.demand > 0);
    queue(&mut jobs, capacity[1], lp, cuts);
    for Job { start, duration, .. } in &mut jobs {
        *start =
            Quantity { factor: -start.factor, constant: -start.constant - *duration, ..*start };
    }
    queue(&mut jobs, capacity[1], lp, cuts);
}

/// Some of the times, spread evenly.
fn origins(times: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut times: Vec<i64> = times.collect();
    times.sort_unstable();
    times.dedup();
    times.iter().copied().step_by(1 + times.len() / MAX_ORIGINS).collect()
}

/// The tasks that lie within a window have no more energy than the capacity gives there.
fn overload(jobs: &mut [Job], capacity: Quantity, lp: &mut Lp, cuts: &mut Vec<Row>) {
    jobs.sort_by_key(|job| job.window[1]);
    for origin in origins(jobs.iter().map(|job| job.window[0])) {
        let later = jobs.iter().filter(|job| job.window[0] >= origin);
        let (mut energy, mut worst) = (0.0, (1.0 + EPSILON, None));
        for &Job { energy: (terms, constant), window: [_, end], .. } in later.clone() {
            energy += constant as f64
                + terms.iter().map(|it| it.0 as f64 * it.1.value(&lp.values)).sum::<f64>();
            let load = energy / (capacity.value(&lp.values) * (end - origin) as f64).max(EPSILON);
            worst = if load > worst.0 { (load, Some(end)) } else { worst };
        }
        lp.sum.work += 4 * jobs.len();
        if let (_, Some(end)) = worst {
            for &Job { energy: (terms, constant), .. } in later.filter(|job| job.window[1] <= end) {
                terms.iter().for_each(|&(times, it)| lp.sum.add_quantity(it, times.into()));
                lp.sum.limit -= i128::from(constant);
            }
            lp.sum.add_quantity(capacity, (origin - end).into());
            offer(lp, cuts);
        }
    }
}

/// Tasks that start after some time cannot all be early: on average, their energy is spent no sooner than if it filled
/// the capacity from then on (Queyranne).
fn queue(jobs: &mut [Job], capacity: i64, lp: &mut Lp, cuts: &mut Vec<Row>) {
    let middle = |job: &Job, lp: &Lp| job.start.value(&lp.values) + job.duration as f64 / 2.0;
    jobs.sort_by(|a, b| middle(a, lp).total_cmp(&middle(b, lp)));
    let earliest: Vec<i64> = jobs.iter().map(|job| job.start.bounds(&lp.root)[0]).collect();
    for origin in origins(earliest.iter().copied()) {
        let later = jobs.iter().zip(&earliest).filter(|it| *it.1 >= origin).map(|it| it.0);
        let (mut total, mut moment, mut squares, mut worst) = (0.0, 0.0, 0.0, (1e-3, 0));
        for (job, count) in later.clone().zip(1..) {
            let energy = (job.duration * job.demand) as f64;
            moment += energy * (middle(job, lp) - origin as f64);
            (total, squares) = (total + energy, squares + energy * energy);
            let depth = (total * total / (2 * capacity) as f64 - moment) / squares.sqrt();
            worst = if depth > worst.0 { (depth, count) } else { worst };
        }
        lp.sum.work += 4 * jobs.len();
        let mut total = 0;
        for job in later.take(worst.1) {
            let energy = i128::from(job.duration * job.demand);
            let times = energy * i128::from(capacity);
            lp.sum.add_quantity(job.start, -2 * times);
            lp.sum.limit += times * i128::from(job.duration - 2 * origin);
            total += energy;
        }
        lp.sum.limit -= total.saturating_mul(total).min(1 << 120);
        offer(lp, cuts);
    }
}
