//! Reading an array of variables.

use super::{constants, entry, selects};
use crate::constraints::order::precede;
use crate::constraints::{Builtin, Relation, Scope, Substitution, Values, collect};
use crate::engine::{
    Consequences, Context, Domains, Event, Fail, IntVar, Op, Priority, Propagator, Reason,
    Reversible, Setup, Status,
};

/// Requires `result` to equal `array[index]`, and so `index` to lie in the array, counting from 0.
///
/// ```
/// # use ferz::{Model, Solver, element};
/// let mut model = Model::new();
/// let array = [model.int_var(1..=2), model.int_var(5..=6)];
/// let (index, five) = (model.int_var(..), model.constant(5));
/// model.post(element(index, array, five));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn element(
    index: IntVar,
    array: impl IntoIterator<Item = impl Into<IntVar>>,
    result: IntVar,
) -> Relation {
    Relation::new(Element { index, array: collect(array), result })
}

#[derive(Clone)]
pub(crate) struct Element {
    pub index: IntVar,
    pub array: Vec<IntVar>,
    pub result: IntVar,
}

impl Builtin for Element {
    fn scope(&self) -> Scope<'_> {
        [self.index, self.result].into_iter().chain(self.array.iter().copied()).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        (self.index, self.result) = (by.var(self.index), by.var(self.result));
        by.vars(&mut self.array);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        self.compute(value) == Some(value(self.result))
    }

    fn result(&self) -> Option<IntVar> {
        Some(self.result)
    }

    fn compute(&self, value: Values<'_>) -> Option<i64> {
        entry(&self.array, value(self.index)).map(value)
    }

    fn decomposition(&self) -> Option<Relation> {
        Some(selects(self.index, self.array.iter().map(|entry| entry.eq(self.result))))
    }

    /// Only the entries that the index can still name matter.
    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let (index, result) = (self.index, self.result);
        let entries = || domains.values(index).map(|at| self.array[at as usize]);
        let named = || [index, result].into_iter().chain(entries());
        residue.extend(named().filter_map(|var| domains.value(var)));
        named().any(|var| !domains.is_fixed(var))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (index, result, array) = (self.index, self.result, &self.array);
        setup.keep_runs(index, &[(0, array.len() as i64 - 1)])?;
        for (at, &var) in (0..).zip(array) {
            if var != result && (var.index(), var.sign()) == (result.index(), result.sign()) {
                setup.remove(index, at)?;
            }
        }
        let first = setup.min(index);
        let array = &array[first as usize..=setup.max(index) as usize];
        let fixed: Option<Vec<i64>> = array.iter().map(|&var| setup.value(var)).collect();
        if let Some(values) = fixed {
            return constants::post(index, |at| values[(at - first) as usize], result, setup);
        }
        let selection = Selection {
            index,
            result,
            array: array.to_vec(),
            first,
            checked_size: setup.reversible(0),
            runs: Vec::new(),
        };
        setup
            .add(selection, Priority::Medium)
            .tagged(Event::Domain, array)
            .on(Event::Domain, [index, result]);
        Ok(())
    }
}

/// Keeps the positions whose entry can equal the result, and the results that some entry has.
struct Selection {
    index: IntVar,
    result: IntVar,
    /// The entries from position `first` on.
    array: Vec<IntVar>,
    first: i64,
    /// The result's size when all entries were last compared with it. Until it changes,
    /// only an entry that changes is compared again.
    checked_size: Reversible,
    /// Scratch space.
    runs: Vec<(i64, i64)>,
}

impl Selection {
    fn at(&self, position: i64) -> IntVar {
        self.array[(position - self.first) as usize]
    }

    /// Compares one changed entry with the result, and answers whether a run is needed.
    #[inline(never)]
    fn recheck(&self, position: i64, context: &mut Context) -> Result<bool, Fail> {
        if !context.contains(self.index, position) {
            return Ok(false);
        } else if !self.can_be_chosen(position, context) {
            context.remove(self.index, position)?;
        }
        Ok(!context.is_fixed(self.result))
    }

    #[inline]
    fn can_be_chosen(&self, position: i64, domains: &Domains) -> bool {
        let (entry, origin) = (self.at(position), domains.min(self.result));
        match domains.max(self.result) - origin {
            0 => domains.contains(entry, origin),
            1..64 => domains.window(entry, origin) & domains.word(self.result, origin) != 0,
            _ => domains.intersects(entry, self.result),
        }
    }

    /// Removes the results that no entry has, where they fit a word.
    fn cover_word(&self, context: &mut Context) -> Result<(), Fail> {
        let origin = context.min(self.result);
        let mut missing = context.word(self.result, origin);
        for position in context.values(self.index) {
            missing &= !context.window(self.at(position), origin);
            if missing == 0 {
                return Ok(());
            }
        }
        context.keep_word(self.result, origin, !missing)
    }

    /// Keeps the result between the least and the greatest value that an entry can give it.
    fn cover_bounds(&self, context: &mut Context) -> Result<(), Fail> {
        let entries = context.values(self.index).map(|position| self.at(position));
        let (min, max) = entries.fold((i64::MAX, i64::MIN), |(min, max), entry| {
            (min.min(context.min(entry)), max.max(context.max(entry)))
        });
        context.set_min(self.result, min)?;
        context.set_max(self.result, max)
    }

    /// Removes the results that no entry has, at a cost for each run of values.
    fn cover_runs(&mut self, context: &mut Context) -> Result<(), Fail> {
        let (min, max) = (context.min(self.result), context.max(self.result));
        // Every result below this one is known to be some entry's.
        let mut missing = min;
        self.runs.clear();
        for position in context.values(self.index) {
            let (var, mut from) = (self.at(position), missing);
            while let Some(first) = context.value_from(var, from).filter(|&first| first <= max) {
                let last = context.run_end(var, first);
                if first > missing {
                    self.runs.push((first, last));
                } else if let Some(next) = context.value_from(self.result, last + 1) {
                    missing = next;
                } else {
                    return Ok(());
                }
                from = missing.max(last + 1);
            }
        }
        if missing > min {
            self.runs.push((min, missing - 1));
        }
        self.runs.sort_unstable_by_key(|run| run.0);
        context.keep_runs(self.result, &self.runs)
    }
}

impl Propagator for Selection {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let (index, result) = (self.index, self.result);
        if !context.is_fixed(index) && context.get(self.checked_size) != context.size(result) as i64
        {
            context.retain(index, |domains, at| self.can_be_chosen(at, domains))?;
        }
        if let Some(position) = context.value(index) {
            let chosen = self.at(position);
            if chosen.index() == result.index() {
                precede(context, chosen, 0, result)?;
                precede(context, result, 0, chosen)?;
                return Ok(Status::Entailed);
            }
            context.intersect(result, chosen)?;
            context.intersect(chosen, result)?;
            return Ok(if context.is_fixed(result) { Status::Entailed } else { Status::Fixpoint });
        }
        match context.max(result) - context.min(result) {
            0 => {}
            1..64 => self.cover_word(context)?,
            // Each hole would be a change to log and to explain.
            _ if context.is_learning() => self.cover_bounds(context)?,
            _ => self.cover_runs(context)?,
        }
        context.set(self.checked_size, context.size(result) as i64);
        Ok(Status::Fixpoint)
    }

    fn notify(&mut self, tag: usize, context: &mut Context) -> Result<bool, Fail> {
        let position = self.first + tag as i64;
        // Most notices are of this kind, deep in the search: keep their path short.
        if let Some(chosen) = context.value(self.index) {
            return Ok(chosen == position);
        }
        self.recheck(position, context)
    }

    fn consequences(&self, all: &mut Consequences<'_>) {
        let entries = Vec::from_iter(all.values(self.index).map(|position| self.at(position)));
        if let [chosen] = entries[..] {
            return all.add(&[(1, chosen), (-1, self.result)], Op::Eq, 0);
        }
        all.add_any(entries.iter().map(|&entry| (entry, 0, self.result)));
        all.add_any(entries.iter().map(|&entry| (self.result, 0, entry)));
    }

    /// Each position is gone, or its entry has no value of the result.
    fn explain(&self, reason: &mut Reason<'_>) {
        let (index, result) = (self.index, self.result);
        let (min, max) = (reason.min(index), reason.max(index));
        if min == max {
            reason.add(index.eq(min));
        } else {
            reason.add(index.ge(min));
            reason.add(index.le(max));
        }
        for position in min..=max {
            let entry = self.at(position);
            let is_apart = |x: IntVar, y: IntVar| reason.free_min(x) > -reason.free_min(-y);
            if is_apart(entry, result) || is_apart(result, entry) {
            } else if !reason.contains(index, position) {
                reason.add(index.ne(position));
            } else if entry.index() == result.index() {
                reason.add_all();
            } else {
                reason.add_disjoint(entry, result);
            }
        }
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
    fn the_result_equals_the_entry() {
        check(Strength::Domain, |case| {
            let index = if case.int(0..=2) == 0 { case.var() } else { case.var_in(-1..=3) };
            let vars = [vec![index], case.some_vars(1..=4)].concat();
            case.post(element(index, &vars[2..], vars[1]), &vars, |v| {
                (0..).zip(&v[2..]).any(|(at, &value)| [at, value] == v[..2])
            });
        });
    }

    #[test]
    fn a_large_array_gives_each_value_of_each_entry() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (length, spread) in [(20, 30), (90, 60), (90, 500), (70, 1 << 40)] {
            let mut model = Model::new();
            let (result, index) = (model.int_var(..), model.int_var(..));
            let (mut array, mut expected) = (Vec::new(), Vec::new());
            for at in 0..length {
                let [a, b] = [(); 2].map(|()| random.random_range(0..spread));
                array.push(-model.int_var_from([a, a + 1, b]));
                expected.extend([a, a + 1, b].map(|value| vec![-value, at]));
            }
            model.post(element(index, &array, result));
            model.project([result, index]);
            expected.sort();
            expected.dedup();
            let solutions = Solver::new(&model).solutions().unwrap();
            let mut found: Vec<_> = solutions.map(|s| s.values(&[result, index])).collect();
            found.sort();
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn an_unbounded_result_is_no_shift_of_itself() {
        let mut model = Model::new();
        let (index, x) = (model.int_var(..), model.int_var(..));
        model.post(element(index, [x + 1, x + 2, 6 - x], x));
        assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(1));
    }
}
