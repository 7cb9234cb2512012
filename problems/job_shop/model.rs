//! A start for each operation, and a Boolean for the order of each pair on a machine.

use ferz::{Branching, Domains, IntVar, Literal, Model, Sum, VarOrder, disjunctive, maximum};

use super::read::Shop;

/// A shop with more pairs than this is searched by its starts alone.
const MAX_PAIRS: usize = 15_000;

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

        let pairs: usize = queues.iter().map(|queue| queue.len().pow(2) / 2).sum();
        let has_orders = pairs <= MAX_PAIRS;
        let mut orders = Vec::new();
        for queue in &mut queues {
            let duration = |at: usize| shop.operations[at].duration;
            let tasks = queue.iter().map(|&at| (starts[at], model.constant(duration(at))));
            let tasks: Vec<_> = tasks.collect();
            model.post(disjunctive(tasks));
            // `disjunctive` lets an operation of length 0 interrupt another, so it needs its pairs.
            queue.sort_by_key(|&at| duration(at) > 0);
            let paired = queue.iter().take_while(|&&at| has_orders || duration(at) == 0);
            for (rank, &one) in paired.enumerate() {
                for &other in &queue[rank + 1..] {
                    let is_first = model.bool_var();
                    model.post(end(one).le(starts[other]).only_if(is_first.eq(1)));
                    model.post(end(other).le(starts[one]).only_if(is_first.eq(0)));
                    orders.push(is_first);
                }
            }
        }

        if has_orders {
            // A search that opens with a free step restarts, and aims past each improvement.
            model.branch(Branching::new(&starts[..0]));
            // Dispatching gives the first schedule. Its bound then fixes `is_unbounded`, which
            // ends this step, and the search for orders starts from that schedule.
            let (is_unbounded, all) = (model.bool_var(), starts.clone());
            model.post(Sum::from(makespan).eq(horizon).iff(is_unbounded));
            let first = move |_: &[IntVar], domains: &Domains| dispatch(&all, domains);
            model.branch(Branching::new([is_unbounded]).heuristic(first));
            model.branch(Branching::new(orders));
            model.branch(Branching::new(&starts).var_order(VarOrder::Input));
        } else {
            model.branch(Branching::new(&starts).heuristic(dispatch));
        }
        Self { model, starts, makespan }
    }
}

/// Starts the operation that can start first, and among equals the most urgent.
fn dispatch(starts: &[IntVar], domains: &Domains) -> Option<Literal> {
    let open = starts.iter().filter(|&&start| !domains.is_fixed(start));
    let next = open.min_by_key(|&&start| (domains.min(start), domains.max(start)))?;
    Some(next.eq(domains.min(*next)))
}
