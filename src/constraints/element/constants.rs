//! Reading an array of constants.

use super::{entry, selects};
use crate::constraints::{Builtin, Relation, Scope, Substitution, Values};
use crate::engine::{
    Context, Event, Fail, IntVar, Priority, Propagator, Reason, Reversible, Setup, Status,
};

/// Requires `result` to be `array[index]`, and so `index` to lie in the array, counting from 0.
///
/// ```
/// # use ferz::{Model, Solver, lookup};
/// let mut model = Model::new();
/// let (item, price) = (model.int_var(..), model.int_var(..=20));
/// model.post(lookup(item, [15, 40, 8], price));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn lookup(index: IntVar, array: impl IntoIterator<Item = i64>, result: IntVar) -> Relation {
    Relation::new(Lookup { index, array: array.into_iter().collect(), result })
}

#[derive(Clone)]
pub(crate) struct Lookup {
    pub index: IntVar,
    pub array: Vec<i64>,
    pub result: IntVar,
}

impl Builtin for Lookup {
    fn scope(&self) -> Scope<'_> {
        [self.index, self.result].into_iter().collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        (self.index, self.result) = (by.var(self.index), by.var(self.result));
    }

    fn holds(&self, value: Values<'_>) -> bool {
        self.compute(value) == Some(value(self.result))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        setup.keep_runs(self.index, &[(0, self.array.len() as i64 - 1)])?;
        post(self.index, |at| self.array[at as usize], self.result, setup)
    }

    fn result(&self) -> Option<IntVar> {
        Some(self.result)
    }

    fn compute(&self, value: Values<'_>) -> Option<i64> {
        entry(&self.array, value(self.index))
    }

    fn decomposition(&self) -> Option<Relation> {
        Some(selects(self.index, self.array.iter().map(|&entry| self.result.eq(entry).into())))
    }
}

/// Posts `result = array(index)`, for an `index` that lies within the array.
pub(super) fn post(
    index: IntVar,
    array: impl Fn(i64) -> i64,
    result: IntVar,
    setup: &mut Setup,
) -> Result<(), Fail> {
    if index.index() == result.index() {
        return setup.retain(index, |_, at| array(at) == result.apply(index.unapply(at)));
    }
    setup.retain(index, |domains, at| domains.contains(result, array(at)))?;
    let mut values: Vec<i64> = setup.values(index).map(&array).collect();
    values.sort_unstable();
    values.dedup();
    let runs: Vec<_> = values.iter().map(|&value| (value, value)).collect();
    setup.keep_runs(result, &runs)?;
    let first = setup.min(index);
    let ranks = (first..=setup.max(index)).map(|at| values.binary_search(&array(at)).unwrap_or(0));
    let lookup = LookupPropagator {
        index,
        result,
        first,
        ranks: ranks.map(|rank| rank as u32).collect(),
        order: (0..values.len() as u32).collect(),
        places: (0..values.len() as u32).collect(),
        live: setup.reversible(values.len() as i64),
        values,
    };
    let size = setup.size(index).min(1 << 24) as u32;
    setup.add(lookup, Priority::Fast).on(Event::Domain, [index, result]).costs(
        20 + 2 * size,
        0,
        size,
    );
    Ok(())
}

/// Keeps the positions whose entry the result has, and the results that some position gives.
struct LookupPropagator {
    index: IntVar,
    result: IntVar,
    /// The distinct entries in increasing order, and each position's rank there, from `first` on.
    values: Vec<i64>,
    ranks: Vec<u32>,
    first: i64,
    /// While the result is wider than a word, the ranks of its values as a sparse set: the
    /// first `live` of `order`, where `places` finds each.
    order: Vec<u32>,
    places: Vec<u32>,
    live: Reversible,
}

impl LookupPropagator {
    #[inline]
    fn rank(&self, position: i64) -> usize {
        self.ranks[(position - self.first) as usize] as usize
    }

    #[inline]
    fn swap(&mut self, a: usize, b: usize) {
        self.order.swap(a, b);
        self.places[self.order[a] as usize] = a as u32;
        self.places[self.order[b] as usize] = b as u32;
    }

    /// One pass over the positions does both jobs if the result fits a word.
    fn prune_word(&self, context: &mut Context) -> Result<(), Fail> {
        let origin = context.min(self.result);
        let (allowed, mut found) = (context.word(self.result, origin), 0);
        context.retain(self.index, |_, position| {
            let offset = (self.values[self.rank(position)] - origin) as u64;
            let bit = u64::from(offset < 64) << (offset % 64) & allowed;
            found |= bit;
            bit != 0
        })?;
        context.keep_word(self.result, origin, found)
    }

    /// Makes no holes in a wide result, since each would be a change to log and to explain.
    fn prune_bounds(&self, context: &mut Context) -> Result<(), Fail> {
        let (min, max) = (context.min(self.result), context.max(self.result));
        let within = self.values.partition_point(|&it| it < min)
            ..self.values.partition_point(|&it| it <= max);
        let is_whole = context.size(self.result) == within.len() as u64;
        let (mut low, mut high) = (usize::MAX, 0);
        context.retain(self.index, |domains, position| {
            let rank = self.rank(position);
            let stays = within.contains(&rank)
                && (is_whole || domains.contains(self.result, self.values[rank]));
            (low, high) = if stays { (low.min(rank), high.max(rank)) } else { (low, high) };
            stays
        })?;
        context.set_min(self.result, self.values[low])?;
        context.set_max(self.result, self.values[high])
    }

    /// Asks a wide result only about live values, and only if it has lost some.
    fn prune_wide(&mut self, context: &mut Context) -> Result<(), Fail> {
        let (index, result) = (self.index, self.result);
        let mut live = context.get(self.live) as usize;
        if context.size(result) != live as u64 {
            for place in (0..live).rev() {
                if !context.contains(result, self.values[self.order[place] as usize]) {
                    live -= 1;
                    self.swap(place, live);
                }
            }
            context.retain(index, |_, at| (self.places[self.rank(at)] as usize) < live)?;
        }
        let (mut found, mut low, mut high) = (0, usize::MAX, 0);
        for position in context.values(index) {
            let rank = self.rank(position);
            if self.places[rank] as usize >= found {
                self.swap(self.places[rank] as usize, found);
                (found, low, high) = (found + 1, low.min(rank), high.max(rank));
                if found == live {
                    break;
                }
            }
        }
        context.set(self.live, found as i64);
        context.set_min(result, self.values[low])?;
        context.set_max(result, self.values[high])?;
        let mut lost = self.order[found..live].iter();
        lost.try_for_each(|&rank| context.remove(result, self.values[rank as usize]))
    }
}

impl Propagator for LookupPropagator {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        if let Some(position) = context.value(self.index) {
            context.fix(self.result, self.values[self.rank(position)])?;
        } else if context.max(self.result) - context.min(self.result) < 64 {
            self.prune_word(context)?;
        } else if context.is_learning() {
            self.prune_bounds(context)?;
        } else {
            self.prune_wide(context)?;
        }
        Ok(if context.is_fixed(self.result) { Status::Entailed } else { Status::Fixpoint })
    }

    /// Each position is gone, or its entry is.
    fn explain(&self, reason: &mut Reason<'_>) {
        let (index, result) = (self.index, self.result);
        let (min, max) = (reason.min(index), reason.max(index));
        let entry = |position| result.ne(self.values[self.rank(position)]);
        if min == max && !reason.is_focus(result) && reason.holds(entry(min)) {
            reason.add(index.eq(min));
            return reason.add(entry(min));
        }
        let (first, last) = (reason.free_min(index), -reason.free_min(-index));
        let matters = |&position: &i64| !reason.is_free(entry(position));
        let ends = [(first..min).rfind(matters), (max + 1..=last).find(matters)];
        reason.add_each(ends[0].map(|position| index.gt(position)));
        reason.add_each(ends[1].map(|position| index.lt(position)));
        (min..=max).for_each(|position| reason.add_either(index.ne(position), entry(position)));
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Model, Solver};

    #[test]
    fn the_result_is_the_entry() {
        check(Strength::Domain, |case| {
            let vars = case.vars(2);
            let choices = [-2, -1, 0, 1, 2, 3, 70, -200, 40_000, i64::MIN, i64::MAX];
            let array: Vec<_> =
                (0..case.int(0..=7)).map(|_| choices[case.int(0..=10) as usize]).collect();
            case.post(lookup(vars[0], array.clone(), vars[1]), &vars, move |v| {
                (0..).zip(&array).any(|(at, &value)| [at, value] == v)
            });
        });
    }

    #[test]
    fn two_large_arrays_are_joined_on_their_values() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (length, spread, step) in [(50, 40, 1), (200, 50, 1), (300, 400, 3), (300, 90, 1 << 40)]
        {
            let mut model = Model::new();
            let (i, result, j) = (model.int_var(..), model.int_var(..), model.int_var(..));
            let [left, right]: [Vec<i64>; 2] = [(); 2]
                .map(|()| (0..length).map(|_| random.random_range(0..spread) * step).collect());
            model.post(lookup(i, left.clone(), result));
            model.post(lookup(-j, right.clone(), result + step));
            let matches = |x: &i64| right.iter().filter(|&&y| y == x + step).count() as u128;
            let count = left.iter().map(matches).sum();
            assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(count));
        }
    }
}
