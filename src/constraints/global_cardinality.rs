//! How often each of some values occurs.

use super::ranks::Ranks;
use crate::engine::{
    Context, Event, Fail, IntVar, Priority, Propagator, Reversible, Setup, Status,
};
use crate::model::Constraint;

/// Requires, for each pair of a value and a count, that so many of `vars` take that value.
///
/// Values that are not listed may occur any number of times.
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
) -> impl Constraint {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(value, _)| value);
    let mut vars = super::collect(vars);
    vars.extend(counts.iter().map(|&(_, count)| count));
    let values = counts.iter().map(|&(value, _)| value).collect();
    Cardinality { vars, values }
}

struct Cardinality {
    /// The counted variables, then the count of each of `values`, which are sorted.
    vars: Vec<IntVar>,
    values: Vec<i64>,
}

impl Constraint for Cardinality {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        let (taken, counts) = values.split_at(values.len() - self.values.len());
        let mut taken = taken.to_vec();
        taken.sort_unstable();
        self.values.iter().zip(counts).all(|(value, &count)| {
            let found =
                taken.partition_point(|v| v <= value) - taken.partition_point(|v| v < value);
            found as i64 == count
        })
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (vars, listed) = self.vars.split_at(self.vars.len() - self.values.len());
        let (mut values, mut counts) = (Ranks::default(), Vec::<IntVar>::new());
        for (&value, &count) in self.values.iter().zip(listed) {
            setup.set_min(count, 0)?;
            setup.set_max(count, vars.len() as i64)?;
            if value.unsigned_abs() > 2 * IntVar::LIMIT as u64 {
                setup.fix(count, 0)?;
            } else if values.last() == Some(&value) {
                (count - counts[counts.len() - 1]).eq(0).post(setup)?;
            } else {
                values.insert(value);
                counts.push(count);
            }
        }
        values.index();
        let propagator = Counting {
            vars: vars.to_vec(),
            open: setup.reversible(vars.len() as i64),
            sure: counts.iter().map(|_| setup.reversible(0)).collect(),
            possible: vec![0; counts.len() + 1],
            counts: counts.clone(),
            values,
        };
        setup
            .add(propagator, Priority::Medium)
            .on(Event::Domain, vars)
            .on(Event::Bounds, counts);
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
}

impl Propagator for Counting {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        // How far the counts' maxima exceed the least total, and their minima fall short of the most.
        let (must, may) = self.tally(context);
        let (mut excess, mut room) = (-must, may);
        let open = &self.vars[..context.get(self.open) as usize];
        for (at, &count) in self.counts.iter().enumerate() {
            let (value, sure, possible) = (
                self.values[at],
                context.get(self.sure[at]),
                self.possible[at],
            );
            context.set_min(count, sure)?;
            context.set_max(count, sure + possible)?;
            let (min, max) = (context.min(count) - sure, context.max(count) - sure);
            (excess, room) = (excess + max, room - min);
            if possible > 0 && max == 0 {
                open.iter()
                    .try_for_each(|&var| context.remove(var, value))?;
            } else if possible > 0 && min == possible {
                for &var in open {
                    if context.contains(var, value) {
                        context.fix(var, value)?;
                    }
                }
            }
        }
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};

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
}
