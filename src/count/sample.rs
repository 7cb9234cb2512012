//! Uniform samples, from the counts of parts.

use num_bigint::{BigRng09, BigUint};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::counter::Counter;
use super::method::Method;
use super::{Branch, Count, Part, Scheme};
use crate::budget::{Budget, Stop};
use crate::count::components::Components;
use crate::engine::Literal;
use crate::error::Error;
use crate::model::Solution;
use crate::search::Search;
use crate::solve::run::Run;
use crate::solve::split::Splitter;
use crate::solve::{Outcome, Solver};

/// The most values in all the solutions of a sample.
const MAX_VALUES: usize = 1 << 27;
/// A part is visited once it has no more solutions than this for each that is drawn from it.
const VISITS_PER_DRAW: usize = 64;

/// Some solutions, and the number that they were drawn from.
pub(crate) fn sample(
    solver: &Solver<'_>,
    size: usize,
) -> Result<Outcome<(Vec<Solution>, BigUint)>, Error> {
    let mut count = Count::new(solver)?;
    let (model, mut random) = (count.run.model.clone(), Random::seed_from_u64(solver.options.seed));
    let most = MAX_VALUES / (model.vars().len() + 16);
    if size > most {
        return Err(Error::TooLarge(format!(
            "a sample of this model has at most {most} solutions"
        )));
    }
    let work = count.whole();
    let total = count.finish(work, None)?.total(true)?.into_so_far();
    let Count { run: Run { strategy, budget, .. }, scheme, .. } = &mut count;
    // A search adapts as it goes, and what it has met so far depends on the threads.
    let (search, mut drawn) = (&mut Search::new(&model, strategy, budget)?, Vec::new());
    if total == BigUint::ZERO || budget.stop().is_some() {
    } else if let Method::Components(graph, cache) = &scheme.method {
        let mut components = Components::new(graph, cache, None, false);
        let draw = || {
            if !search.enter::<&[Literal]>([], budget) {
                return None;
            }
            components.sample(&mut search.engine, &mut random, budget)
        };
        drawn.extend(std::iter::from_fn(draw).take(size));
    } else {
        scheme.needs_parts = true;
        let ranks = (0..size).map(|at| (random.random_biguint_below(&total), at)).collect();
        drawn = select(scheme, search, total.clone(), ranks, budget).ok_or(Error::FalseSymmetry)?;
    }
    if !drawn.iter().all(|values| model.accepts(values)) {
        drawn.clear();
        budget.halt(Stop::WrongSolution);
    }
    Ok(count.run.outcome((drawn.into_iter().map(|values| model.solution(values)).collect(), total)))
}

/// The solutions of some ranks, each put in the place that comes with it; or none if it is stopped, as those
/// that came first would be no fair sample. It halves the count until few solutions are left to visit.
/// `None` if there are not `total` of them.
fn select(
    scheme: &Scheme<'_>,
    search: &mut Search,
    total: BigUint,
    mut ranks: Vec<(BigUint, usize)>,
    budget: &mut Budget,
) -> Option<Vec<Vec<i64>>> {
    let splitter = Splitter { rule: scheme, branches: &[Branch::WHOLE] };
    let (mut counter, mut drawn) = (Counter::new(scheme, search, 0, 1), vec![None; ranks.len()]);
    ranks.sort_unstable();
    // Each part with the ranks of its first solution and of the first after it.
    let whole = splitter.assess(Part::new(0, Vec::new()), counter.search, budget);
    let mut open = Vec::from_iter(whole.map(|part| (part, BigUint::ZERO, total)));
    while let Some((part, mut start, end)) = open.pop().filter(|_| budget.stop().is_none()) {
        let [from, to] = [&start, &end].map(|rank| ranks.partition_point(|(own, _)| own < rank));
        let mut wanted = &ranks[from..to];
        if wanted.is_empty() {
        } else if part.halves.is_some() && &start + wanted.len() * VISITS_PER_DRAW < end {
            let mut halves = splitter.halves(&part, counter.search, budget);
            if let Some(first) = halves.pop() {
                let mut middle = end.clone();
                if !halves.is_empty() && splitter.enter(&first, counter.search, budget) {
                    middle = &start + counter.count(&Branch::WHOLE, budget).so_far();
                }
                open.extend(halves.pop().map(|second| (second, middle.clone(), end)));
                open.push((first, start, middle));
            }
        } else if splitter.enter(&part, counter.search, budget) {
            counter.visit(&Branch::WHOLE, budget, &mut |values| {
                while let Some((_, place)) = wanted.first().filter(|(rank, _)| *rank == start) {
                    (drawn[*place], wanted) = (Some(values.to_vec()), &wanted[1..]);
                }
                start += 1_u8;
                !wanted.is_empty()
            });
        }
    }
    if budget.stop().is_some() { Some(Vec::new()) } else { drawn.into_iter().collect() }
}
