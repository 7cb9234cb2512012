//! A start for each operation, in its job's order, and one at a time on each machine.

use ferz::{Entry, IndexSet, IntVar, Model, disjunctive, maximum};

use super::read::Shop;

pub(super) struct Schedule {
    pub(super) model: Model,
    /// In the order of the shop's operations.
    pub(super) starts: Vec<IntVar>,
    pub(super) makespan: IntVar,
}

impl Schedule {
    pub(super) fn new(shop: &Shop) -> Self {
        let mut model = Model::new();
        let horizon: i64 = shop.operations.iter().map(|step| step.duration).sum();
        let starts = model.int_vars(shop.operations.len(), 0..=horizon);
        let sizes = [starts.len() / shop.machines, shop.machines];
        let dimensions = sizes.map(|size| IndexSet::counting(1, size));
        model.declare(Entry::array("starts", dimensions, &starts[..]));
        let end = |at: usize| starts[at] + shop.operations[at].duration;
        let makespan = model.int_var(0..=horizon);

        let (mut queues, mut job_ends) = (vec![Vec::new(); shop.machines], Vec::new());
        for (at, step) in shop.operations.iter().enumerate() {
            queues[step.machine].push(at);
            match (at + 1) % shop.machines {
                0 => job_ends.push(end(at)),
                _ => model.post(end(at).le(starts[at + 1])),
            }
        }
        model.post(maximum(job_ends, makespan));
        model.minimize(makespan);

        for queue in &mut queues {
            let duration = |at: usize| shop.operations[at].duration;
            let tasks = queue.iter().map(|&at| (starts[at], model.constant(duration(at))));
            let tasks: Vec<_> = tasks.collect();
            model.post(disjunctive(tasks));
            // `disjunctive` lets an operation of length 0 interrupt another, so it needs its pairs.
            queue.sort_by_key(|&at| duration(at) > 0);
            for (rank, &one) in queue.iter().take_while(|&&at| duration(at) == 0).enumerate() {
                for &other in &queue[rank + 1..] {
                    let is_first = model.bool_var();
                    model.post(end(one).le(starts[other]).only_if(is_first.eq(1)));
                    model.post(end(other).le(starts[one]).only_if(is_first.eq(0)));
                }
            }
        }
        Self { model, starts, makespan }
    }
}
