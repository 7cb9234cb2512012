//! Choosing how to count, for a small part of what the count would cost.
//!
//! No clock is read, so that every shard of a count makes the same choice.

use std::sync::Arc;

use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::count::components::{Cache, Components, Graph};
use crate::engine::{Literal, Op};
use crate::packed::{Classes, Table};
use crate::solve::run::Run;

/// A count of less work is not worth a thought.
const SMALL: u64 = 1 << 20;
/// Choosing may take one part in this many of the estimated work.
const SHARE: f64 = 64.0;
/// The most work of a probe.
const MAX_PROBE: u64 = 1 << 28;
const MAX_DIVES: u32 = 128;
/// The work of a node by components, and of ordering, for each mention of a variable.
const NODE_COST: f64 = 1024.0;
const MENTION_COST: f64 = 64.0;
const BRANCHES_COST: f64 = 3e8;
/// Components must count at least so many solutions for each node, to beat the general kernel or a table.
const GAINS: [f64; 2] = [16.0, 64.0];

pub(super) enum Method {
    /// Each solution is reached, by the general kernel or the packed one.
    Visit,
    Join(Arc<Table>, Box<Classes>),
    Components(Box<Graph>, Cache),
}

impl Method {
    /// `table` is that of the packed kernel, if it is a rival. `enough` is the count's limit.
    /// A count that `is_stored` is long, and always gives components their full trial.
    pub fn choose(
        run: &mut Run<'_>,
        table: Option<Arc<Table>>,
        enough: Option<u128>,
        splits: bool,
        is_stored: bool,
    ) -> Self {
        let (mut random, least) = (Random::seed_from_u64(0), GAINS[usize::from(table.is_some())]);
        let (mut solutions, mut dives) = (0.0, 0.0);
        let least_work = if table.is_none() { dive_nearby(run, &mut random) } else { 0.0 };
        let mut work = average(|| {
            let Some(table) = &table else { return dive(run, None, &mut random) };
            let (work, found) = table.estimate(&mut random);
            (solutions, dives) = (solutions + found, dives + 1.0);
            (work, 1024)
        })
        .max(least_work);
        // Symmetries may spare a sweep most of its work. They spare a join half as much, and its branches have a price.
        let is_symmetric = run.options.symmetry && !run.model.symmetries.is_empty();
        let spared = if is_symmetric { 8.0 } else { 1.0 };
        let mut method = Self::Visit;
        // A sweep gives its first solutions sooner.
        if let Some(table) = table.filter(|_| {
            work > SMALL as f64 && enough.is_none_or(|enough| enough > 16 * u128::from(SMALL))
        }) && let Some(classes) = Classes::find(&table)
            && let Some(joined) = classes.estimate(&table, run.options.memory, &mut random)
            && let joined = if is_symmetric { 2.0 * joined + BRANCHES_COST } else { joined }
            && joined < work
        {
            (method, work) = (Self::Join(table, Box::new(classes)), joined);
        }
        let (rival, solutions) = (work / spared, solutions / f64::max(dives, 1.0));
        let gain = least.max(2.0 * NODE_COST * solutions / rival) as u64;
        // No other thread works meanwhile, and components seldom beat a join narrowly.
        let share =
            if matches!(method, Self::Join(..)) && !is_stored { 4.0 * SHARE } else { SHARE };
        splits.then(|| probe(run, rival, rival / share, gain, enough)).flatten().unwrap_or(method)
    }
}

/// The mean of some estimates, each with the work that it took. A few percent of it go into them.
fn average(mut estimate: impl FnMut() -> (f64, u64)) -> f64 {
    let (mut sum, mut spent) = (0.0, 0.0);
    for dives in 1..=MAX_DIVES {
        let (work, cost) = estimate();
        (sum, spent) = (sum + work, spent + cost as f64);
        let mean = sum / f64::from(dives);
        // Most dives fall far short of the mean, and a few far beyond it.
        if dives >= 4 && 4.0 * SHARE * spent > mean.max(8.0 * SMALL as f64)
            || mean > 1e20
            || spent > MAX_PROBE as f64 / 8.0
        {
            return mean;
        }
    }
    sum / f64::from(MAX_DIVES)
}

/// Estimates ever larger subtrees around the node where a search was stopped. Dives from the root seldom get
/// through a tight part of a model, and so miss a loose part behind it.
fn dive_nearby(run: &mut Run<'_>, random: &mut Random) -> f64 {
    let (mut depth, mut most) = (run.search.engine.context.depth(), 0.0_f64);
    while depth > 2 && most < 1e20 {
        depth /= 2;
        most = most.max(dive(run, Some(depth + 1), random).0);
    }
    most
}

/// Estimates the work of the general kernel from one random path (Knuth, 1975), and says what that took.
/// It starts from the root, or from a `depth` of the search's own path.
fn dive(run: &mut Run<'_>, depth: Option<usize>, random: &mut Random) -> (f64, u64) {
    let (search, mut budget) = (&mut run.search, run.budget.trial(MAX_PROBE));
    let (mut work, mut paths) = (0.0, 1.0);
    let mut shown = run.model.vars().filter(|&var| !search.is_hidden(var)).collect::<Vec<_>>();
    depth.into_iter().for_each(|depth| search.engine.context.backtrack(depth));
    let mut is_open = depth.is_some() || search.enter::<&[Literal]>([], &mut budget);
    while is_open && work < 1e24 {
        while shown.pop_if(|var| search.domains().is_fixed(*var)).is_some() {}
        let Some(Literal { var, .. }) = search.decision().filter(|_| !shown.is_empty()) else {
            break;
        };
        let (engine, before) = (&mut search.engine, budget.work());
        let size = engine.context.size(var);
        let value = engine.context.nth(var, random.random_range(0..size));
        engine.context.push_level();
        is_open = engine.context.enforce(Literal::new(var, Op::Eq, value)).is_ok()
            && engine.propagate(&mut budget).is_ok();
        budget.burn(engine.take_cost().saturating_add(128));
        paths *= size as f64;
        work += paths * (budget.work() - before) as f64;
    }
    (work, budget.work() + run.model.vars().len() as u64)
}

/// Counts by components for an `allowance` of work, and keeps to them if they look set to take less than `rival`, an amount of work.
fn probe(
    run: &mut Run<'_>,
    rival: f64,
    allowance: f64,
    gain: u64,
    enough: Option<u128>,
) -> Option<Method> {
    let Run { model, search, budget, options, .. } = run;
    let mentions: usize = model.statements.iter().map(|statement| statement.scope().len()).sum();
    let mut trial = budget.trial(u64::MAX);
    if allowance <= MENTION_COST * mentions as f64 || !search.enter::<&[Literal]>([], &mut trial) {
        return None;
    }
    let (graph, cache) =
        (Graph::new(model, search.domains(), &mut trial), Cache::new(options.memory));
    // The widths ignore propagation, which only helps.
    if graph.nodes * NODE_COST >= allowance {
        let mut components = Components::new(&graph, &cache, enough, false);
        components.start(&search.engine, &mut trial);
        let end = (allowance as u64).min(trial.work() + MAX_PROBE);
        loop {
            let until = end.min(trial.work() + trial.work() / 2 + SMALL / 16);
            if components.resume(&mut search.engine, until, &mut trial).is_some()
                || components.found(false) > BigUint::from(gain) * (trial.stats.nodes + 64)
            {
                break;
            } else if trial.stop().is_some() || until == end {
                // Repeats may only begin later.
                if !(trial.stop().is_none() && graph.nodes * NODE_COST < rival) {
                    return None;
                }
                break;
            }
        }
    }
    budget.stats += trial.stats;
    Some(Method::Components(Box::new(graph), cache))
}
