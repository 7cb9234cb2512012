//! Reading an array of constants.

use fixedbitset::FixedBitSet;

use super::entry;
use crate::engine::{Context, Event, Fail, IntVar, Priority, Propagator, Setup, Status};
use crate::model::Constraint;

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
pub fn lookup(
    index: IntVar,
    array: impl IntoIterator<Item = i64>,
    result: IntVar,
) -> impl Constraint {
    Lookup {
        vars: [index, result],
        array: array.into_iter().collect(),
    }
}

struct Lookup {
    vars: [IntVar; 2],
    array: Vec<i64>,
}

impl Constraint for Lookup {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        entry(&self.array, values[0]) == Some(values[1])
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let [index, result] = self.vars;
        setup.keep_runs(index, &[(0, self.array.len() as i64 - 1)])?;
        post(index, |at| self.array[at as usize], result, setup)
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
    let first = setup.min(index);
    let ranks = (first..=setup.max(index)).map(|at| values.binary_search(&array(at)).unwrap_or(0));
    let reading = Reading {
        index,
        result,
        first,
        ranks: ranks.map(|rank| rank as u32).collect(),
        found: FixedBitSet::with_capacity(values.len()),
        values,
        runs: Vec::new(),
    };
    setup
        .add(reading, Priority::Fast)
        .on(Event::Domain, [index, result]);
    Ok(())
}

/// One pass over the index's values finds those to keep, and the results that they give.
struct Reading {
    index: IntVar,
    result: IntVar,
    /// The distinct entries in increasing order, and each position's among them, from `first` on.
    values: Vec<i64>,
    ranks: Vec<u32>,
    first: i64,
    /// Scratch space: the ranks that some position gives, and their values.
    found: FixedBitSet,
    runs: Vec<(i64, i64)>,
}

impl Propagator for Reading {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let (index, result) = (self.index, self.result);
        let rank = |at: i64| self.ranks[(at - self.first) as usize] as usize;
        if let Some(at) = context.value(index) {
            context.fix(result, self.values[rank(at)])?;
            return Ok(Status::Entailed);
        }
        let origin = context.min(result);
        if context.max(result) - origin < 64 {
            let (allowed, mut found) = (context.word(result, origin), 0);
            context.retain(index, |_, at| {
                let offset = (self.values[rank(at)] - origin) as u64;
                let bit = u64::from(offset < 64) << (offset % 64) & allowed;
                found |= bit;
                bit != 0
            })?;
            context.keep_word(result, origin, found)?;
        } else {
            self.found.clear();
            context.retain(index, |domains, at| {
                let keep = domains.contains(result, self.values[rank(at)]);
                self.found.set(rank(at), keep);
                keep
            })?;
            if self.found.count_ones(..) as u64 != context.size(result) {
                self.runs.clear();
                let values = self.found.ones().map(|rank| self.values[rank]);
                self.runs.extend(values.map(|value| (value, value)));
                context.keep_runs(result, &self.runs)?;
            }
        }
        Ok(if context.is_fixed(result) {
            Status::Entailed
        } else {
            Status::Fixpoint
        })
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
            let array: Vec<_> = (0..case.int(0..=7))
                .map(|_| choices[case.int(0..=10) as usize])
                .collect();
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
            let [left, right]: [Vec<i64>; 2] = [(); 2].map(|()| {
                (0..length)
                    .map(|_| random.random_range(0..spread) * step)
                    .collect()
            });
            model.post(lookup(i, left.clone(), result));
            model.post(lookup(-j, right.clone(), result + step));
            let matches = |x: &i64| right.iter().filter(|&&y| y == x + step).count() as u128;
            let count = left.iter().map(matches).sum();
            assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(count));
        }
    }
}
