//! How often each of some values occurs.

mod flow;
mod paced;

use super::ranks::Ranks;
use super::statement::gather;
use super::{Builtin, Relation, Scope, Substitution, Sum, Values, all_of};
use crate::engine::{
    Context, Domains, Event, Fail, IntVar, Literal, Priority, Propagator, Reason, Reversible,
    Setup, Status,
};
use flow::Flow;
use paced::Paced;

/// With more pairs of a variable and a value than this, there are too many to state one by one.
const MAX_DECOMPOSED: usize = 500_000;

/// Requires, for each pair of a value and a count, that so many of `vars` take that value.
///
/// Values that are not listed may occur any number of times. `vars` keep only the values that
/// fit the bounds of all the counts. While hundreds of them are open, that may come a few decisions late.
///
/// ```
/// # use ferz::{Model, Solver, global_cardinality};
/// let mut model = Model::new();
/// let shifts = model.int_vars(4, 0..3);
/// let (early, late) = (model.constant(2), model.int_var(1..));
/// model.post(global_cardinality(&shifts, [(1, early), (2, late)]));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 18);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn global_cardinality(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    counts: impl IntoIterator<Item = (i64, IntVar)>,
) -> Relation {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(value, _)| value);
    Relation::new(Cardinality { vars: super::collect(vars), counts })
}

#[derive(Clone)]
pub(crate) struct Cardinality {
    pub vars: Vec<IntVar>,
    /// Values in increasing order, each with the number of variables that take it.
    pub counts: Vec<(i64, IntVar)>,
}

impl Builtin for Cardinality {
    fn scope(&self) -> Scope<'_> {
        self.vars.iter().copied().chain(self.counts.iter().map(|&(_, count)| count)).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.vars(&mut self.vars);
        for (_, count) in &mut self.counts {
            *count = by.var(*count);
        }
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let mut taken = gather(&self.vars, value);
        taken.sort_unstable();
        self.counts.iter().all(|&(listed, count)| {
            let below = taken.partition_point(|&other| other < listed);
            (taken.partition_point(|&other| other <= listed) - below) as i64 == value(count)
        })
    }

    fn decomposition(&self) -> Option<Relation> {
        if self.vars.len().saturating_mul(self.counts.len()) > MAX_DECOMPOSED {
            return None;
        }
        let takers = |value: i64| self.vars.iter().map(|var| var.eq(value)).sum::<Sum>();
        Some(all_of(self.counts.iter().map(|&(value, count)| takers(value).eq(count))))
    }

    /// How many more variables take each value, or if its count is open, minus how many do.
    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let start = residue.len();
        residue.extend(self.counts.iter().map(|&(_, count)| domains.value(count).unwrap_or(0)));
        for value in self.vars.iter().filter_map(|&var| domains.value(var)) {
            let first = self.counts.partition_point(|&(other, _)| other < value);
            for at in (first..self.counts.len()).take_while(|&at| self.counts[at].0 == value) {
                residue[start + at] -= 1;
            }
        }
        true
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let vars = &self.vars;
        let (mut values, mut counts) = (Ranks::default(), Vec::<IntVar>::new());
        for &(value, count) in &self.counts {
            setup.set_min(count, 0)?;
            setup.set_max(count, vars.len() as i64)?;
            if value.unsigned_abs() > 2 * IntVar::LIMIT as u64 {
                setup.fix(count, 0)?;
            } else if values.last() == Some(&value) {
                (count - counts[counts.len() - 1]).eq(0).statement.post(setup)?;
            } else {
                values.insert(value);
                counts.push(count);
            }
        }
        values.index();
        // Counting alone says all there is to say about one value, and gives shorter reasons.
        let has_flow = counts.len() > 1 && !setup.learns;
        let flow = has_flow.then(|| Flow::new(vars, values.clone(), &counts));
        let counting = Counting {
            vars: vars.to_vec(),
            open: setup.reversible(vars.len() as i64),
            sure: counts.iter().map(|_| setup.reversible(0)).collect(),
            possible: vec![0; counts.len() + 1],
            counts: counts.clone(),
            values,
        };
        if vars.len() > setup.tuning.propagators.long_cardinality && !setup.learns {
            let paced = Paced { counting, flow, rest: setup.reversible(0) };
            let len = vars.len() as u32;
            let mut watches = setup.add(paced, Priority::Slow);
            watches.tagged(Event::Domain, vars).on(Event::Bounds, counts).costs(16 * len, 8, len);
            return Ok(());
        } else if let Some(flow) = flow {
            setup.add(flow, Priority::Slow).on(Event::Domain, vars).on(Event::Bounds, &counts);
        }
        setup.add(counting, Priority::Medium).on(Event::Domain, vars).on(Event::Bounds, counts);
        Ok(())
    }
}

/// Keeps each count, and their sum, between what the variables must and may contribute.
struct Counting {
    /// A sparse set: the first `open` are not yet tallied in `sure`.
    vars: Vec<IntVar>,
    open: Reversible,
    values: Ranks,
    counts: Vec<IntVar>,
    /// For each value, how many variables are fixed to it, and how many others have it.
    sure: Vec<Reversible>,
    possible: Vec<i64>,
}

impl Counting {
    /// Updates the tallies. Returns how many open variables must, and may, take a listed value.
    fn tally(&mut self, context: &mut Context) -> (i64, i64) {
        let (mut open, mut must, mut may) = (context.get(self.open) as usize, 0, 0);
        self.possible.fill(0);
        for at in (0..open).rev() {
            let var = self.vars[at];
            if let Some(value) = context.value(var) {
                for &sure in &self.sure[self.values.within(value, value)] {
                    context.set(sure, context.get(sure) + 1);
                }
                open -= 1;
                self.vars.swap(at, open);
                continue;
            }
            let mut listed = 0;
            for (first, last) in context.runs(var) {
                let range = self.values.within(first, last);
                self.possible[range.start] += 1;
                self.possible[range.end] -= 1;
                listed += range.len() as u64;
            }
            must += i64::from(listed == context.size(var));
            may += i64::from(listed > 0);
        }
        context.set(self.open, open as i64);
        for at in 1..self.possible.len() {
            self.possible[at] += self.possible[at - 1];
        }
        (must, may)
    }

    /// Cites that the counts add up to too much or too little, if the number of variables shows it.
    fn explain_total(&self, reason: &mut Reason<'_>) {
        let is_listed = |&var: &IntVar| {
            let (min, max) = (reason.root_min(var), -reason.root_min(-var));
            self.values.within(min, max).len() as i64 > max - min
        };
        let listed = self.vars.iter().filter(|var| is_listed(var)).count() as i64;
        let total = |sign: fn(IntVar) -> IntVar| {
            self.counts.iter().map(|&it| reason.min(sign(it))).sum::<i64>()
        };
        let sign: fn(IntVar) -> IntVar = match (total(|it| it), -total(|it| -it)) {
            (least, _) if least > self.vars.len() as i64 => |it| it,
            (_, most) if most < listed => |it| -it,
            _ => return reason.add_all(),
        };
        self.counts.iter().for_each(|&it| reason.add(sign(it).ge(reason.min(sign(it)))));
    }
}

impl Propagator for Counting {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        // How far the counts' maxima exceed the least total, and their minima fall short of the most.
        let (must, may) = self.tally(context);
        let (mut excess, mut room) = (-must, may);
        let open = &self.vars[..context.get(self.open) as usize];
        for (at, &count) in self.counts.iter().enumerate() {
            let (value, sure, possible) =
                (self.values[at], context.get(self.sure[at]), self.possible[at]);
            context.note(at);
            context.set_min(count, sure)?;
            context.set_max(count, sure + possible)?;
            let (min, max) = (context.min(count) - sure, context.max(count) - sure);
            (excess, room) = (excess + max, room - min);
            if possible > 0 && max == 0 {
                open.iter().try_for_each(|&var| context.remove(var, value))?;
            } else if possible > 0 && min == possible {
                for &var in open {
                    if context.contains(var, value) {
                        context.fix(var, value)?;
                    }
                }
            }
        }
        context.note(self.counts.len());
        if excess < 0 || room < 0 {
            return Err(Fail);
        }
        for &count in &self.counts {
            let (min, max) = (context.min(count), context.max(count));
            context.set_max(count, min + room)?;
            context.set_min(count, max - excess)?;
        }
        Ok(Status::Again)
    }

    /// Too many variables have the noted value, or too many lack it.
    fn explain(&self, reason: &mut Reason<'_>) {
        let Some(&count) = self.counts.get(reason.note()) else {
            return self.explain_total(reason);
        };
        let value = self.values[reason.note()];
        let is_met = |test: fn(IntVar, i64) -> Literal, most: i64, reason: &mut Reason<'_>| {
            let mut met: Vec<Literal> = self.vars.iter().map(|&var| test(var, value)).collect();
            met.retain(|&literal| reason.holds(literal));
            met.sort_by_cached_key(|&literal| !reason.is_free(literal));
            let needed = met.get(..=most.max(0) as usize);
            needed
                .inspect(|needed| needed.iter().for_each(|&literal| reason.add(literal)))
                .is_some()
        };
        let (min, max) = (reason.min(count), reason.max(count));
        if is_met(|var, value| var.eq(value), max, reason) {
            reason.add(count.le(max));
        } else if is_met(|var, value| var.ne(value), self.vars.len() as i64 - min, reason) {
            reason.add(count.ge(min));
        } else {
            reason.add_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Model, Solver};

    #[test]
    fn each_value_occurs_as_often_as_its_count() {
        check(Strength::Checked, |case| {
            let mut vars = case.some_vars(0..=4);
            let len = vars.len();
            let values: Vec<i64> = (0..case.int(0..=3))
                .map(|_| [-1, 0, 1, 2, 70, i64::MIN, i64::MAX][case.int(0..=6) as usize])
                .collect();
            vars.extend(values.iter().map(|_| case.var_in(-1..=3)));
            let counts: Vec<_> = values.iter().copied().zip(vars[len..].to_vec()).collect();
            case.post(global_cardinality(&vars[..len], counts), &vars, move |v| {
                let count = |value| v[..len].iter().filter(|&taken| taken == value).count() as i64;
                values.iter().map(count).eq(v[len..].iter().copied())
            });
        });
    }

    #[test]
    fn constant_counts_are_domain_consistent() {
        check(Strength::Domain, |case| {
            let vars = case.some_vars(2..=5);
            let wanted: Vec<_> =
                (0..case.int(1..=3)).map(|value| (value, case.int(0..=2))).collect();
            let counts = wanted.iter().map(|&(value, n)| (value, case.var_in(n..=n)));
            let constraint = global_cardinality(&vars, counts.collect::<Vec<_>>());
            case.post(constraint, &vars, move |v| {
                let count = |value| v.iter().filter(|&&taken| taken == value).count() as i64;
                wanted.iter().all(|&(value, n)| count(value) == n)
            });
        });
    }

    #[test]
    fn larger_instances_are_listed_without_a_failure() {
        let mut total = 0;
        for seed in 0..100 {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut int = |end| random.random_range(0..end);
            let scale = [1, 1 << 40][seed as usize % 2];
            let domains: Vec<Vec<i64>> = (0..11).map(|_| [int(7), int(7), int(7)].into()).collect();
            let limits: Vec<_> = (0..6).map(|_| int(3)).map(|min| min..=min + 1).collect();
            // The number of ways to reach each tally.
            let mut ways = BTreeMap::from([([0; 7], 1)]);
            for values in &domains {
                for (tally, count) in std::mem::take(&mut ways) {
                    for value in (0..7).filter(|value| values.contains(value)) {
                        let mut tally = tally;
                        tally[value as usize] += 1;
                        *ways.entry(tally).or_default() += count;
                    }
                }
            }
            ways.retain(|tally, _| limits.iter().zip(tally).all(|(limit, n)| limit.contains(n)));
            let mut model = Model::new();
            let var = |values: &Vec<i64>| model.int_var_from(values.iter().map(|v| v * scale));
            let vars: Vec<_> = domains.iter().map(var).collect();
            let count = |(value, limit)| (value * scale, model.int_var(limit));
            let counts: Vec<_> = (0..).zip(limits).map(count).collect();
            model.post(global_cardinality(vars, counts));
            let mut solutions = Solver::new(&model).solutions().unwrap();
            let found = solutions.by_ref().count();
            assert_eq!(found, ways.values().sum::<usize>(), "seed {seed}");
            assert!(solutions.stats().failures <= u64::from(found == 0), "seed {seed}");
            total += found;
        }
        assert!(total > 1000);
    }
}
