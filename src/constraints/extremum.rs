//! The largest of some variables. The smallest is the largest of their negations, and an
//! absolute value is the larger of `x` and `-x`.

use smallvec::SmallVec;

use super::order::precede;
use super::{Builtin, Relation, Scope, Substitution, Values, all_of, clause};
use crate::engine::{
    Consequences, Context, Domains, Event, Fail, IntVar, Priority, Propagator, Reason, Reversible,
    Setup, Status,
};

/// Requires `result` to be the largest of `vars`. It cannot hold if there are none.
///
/// ```
/// # use ferz::{Model, Solver, maximum};
/// let mut model = Model::new();
/// let (dice, four) = (model.int_vars(2, 1..=6), model.constant(4));
/// model.post(maximum(&dice, four));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 7);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn maximum(vars: impl IntoIterator<Item = impl Into<IntVar>>, result: IntVar) -> Relation {
    Relation::new(Maximum { result, candidates: vars.into_iter().map(Into::into).collect() })
}

/// Requires `result` to be the smallest of `vars`. It cannot hold if there are none.
pub fn minimum(vars: impl IntoIterator<Item = impl Into<IntVar>>, result: IntVar) -> Relation {
    maximum(vars.into_iter().map(|var| -var.into()), -result)
}

/// Requires `result` to be the absolute value of `x`.
pub fn abs(x: IntVar, result: IntVar) -> Relation {
    maximum([x, -x], result)
}

#[derive(Clone)]
pub(crate) struct Maximum {
    pub result: IntVar,
    pub candidates: SmallVec<[IntVar; 2]>,
}

impl Maximum {
    /// The `x` of which it is the absolute value.
    pub fn as_abs(&self) -> Option<IntVar> {
        match self.candidates[..] {
            [x, negated] if negated == -x => Some(x),
            _ => None,
        }
    }
}

impl Builtin for Maximum {
    /// An absolute value names `x` once, which spares it the extra runs that a repeated variable gets.
    fn scope(&self) -> Scope<'_> {
        let named = if self.as_abs().is_some() { 1 } else { self.candidates.len() };
        [self.result].into_iter().chain(self.candidates[..named].iter().copied()).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        self.result = by.var(self.result);
        by.vars(&mut self.candidates);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        self.compute(value) == Some(value(self.result))
    }

    fn result(&self) -> Option<IntVar> {
        Some(self.result)
    }

    fn compute(&self, value: Values<'_>) -> Option<i64> {
        match self.as_abs() {
            Some(x) => Some(value(x).abs()),
            None => self.candidates.iter().map(|&var| value(var)).max(),
        }
    }

    fn decomposition(&self) -> Option<Relation> {
        let none_is_above = all_of(self.candidates.iter().map(|var| var.le(self.result)));
        Some(none_is_above & clause(self.candidates.iter().map(|var| var.ge(self.result))))
    }

    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let fixed = self.candidates.iter().filter_map(|&var| domains.value(var)).max();
        let result = domains.value(self.result);
        residue.extend(result);
        // A candidate that cannot be the result makes no difference.
        residue.extend(fixed.filter(|&value| value >= domains.min(self.result)));
        let may_pass = |value| self.candidates.iter().any(|&var| domains.max(var) > value);
        result.is_none_or(|value| fixed != Some(value) || may_pass(value))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (result, mut candidates) = (self.result, self.candidates.clone());
        // Views of one variable are settled here: bounds would take a step for each value.
        let direction = |var: &IntVar| (var.index(), var.sign());
        candidates.sort_unstable_by_key(|var| (direction(var), -var.apply(0)));
        candidates.dedup_by_key(|var| direction(var));
        for pair in candidates.windows(2) {
            if pair[0].index() == pair[1].index() {
                let sum = pair[0].apply(0) + pair[1].apply(0);
                setup.set_min(result, (sum + 1).div_euclid(2))?;
            }
        }
        for &var in &candidates {
            precede(setup, var, 0, result)?;
        }
        candidates.retain(|var| *var == result || direction(var) != direction(&result));
        let priority = if candidates.len() <= 2 { Priority::Fast } else { Priority::Medium };
        let largest = Largest {
            result,
            live: setup.reversible(candidates.len() as i64),
            candidates: candidates.clone(),
        };
        if candidates.len() > setup.tuning.propagators.long_maximum && !setup.is_aliased() {
            let (all, ceiling) = (candidates.to_vec(), setup.reversible(i64::MIN));
            let watched = Watched { largest, candidates: all, witnesses: [0, 1], ceiling };
            let len = candidates.len() as u32;
            setup
                .add(watched, priority)
                .tagged(Event::Bounds, candidates)
                .on(Event::Bounds, [result])
                .costs(64, 16, len);
            return Ok(());
        }
        candidates.dedup_by_key(|var| var.index());
        setup.add(largest, priority).on(Event::Bounds, candidates).on(Event::Bounds, [result]);
        Ok(())
    }
}

/// Runs [`Largest`] only when the result's maximum has changed, or two candidates no longer reach it.
struct Watched {
    largest: Largest,
    candidates: Vec<IntVar>,
    /// Two that reached it last. They are only a hint, so they need no trail.
    witnesses: [usize; 2],
    /// The result's maximum at the last run, which no candidate then passes.
    ceiling: Reversible,
}

impl Propagator for Watched {
    fn notify(&mut self, tag: usize, context: &mut Context) -> Result<bool, Fail> {
        let (result, min) = (self.largest.result, context.min(self.candidates[tag]));
        context.set_min(result, min)?;
        // It may be entailed.
        if min == context.max(result) {
            context.set(self.ceiling, i64::MIN);
        }
        Ok(true)
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let (ceiling, count) = (context.max(self.largest.result), self.candidates.len());
        let is_settled = ceiling == context.get(self.ceiling)
            && [0, 1].into_iter().all(|own| {
                let (from, other) = (self.witnesses[own], self.witnesses[1 - own]);
                let reaches =
                    |&at: &usize| at != other && context.max(self.candidates[at]) >= ceiling;
                (from..count)
                    .chain(0..from)
                    .find(reaches)
                    .map(|at| self.witnesses[own] = at)
                    .is_some()
            });
        if is_settled {
            return Ok(Status::Fixpoint);
        }
        context.set(self.ceiling, ceiling);
        self.largest.propagate(context)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        self.largest.explain(reason);
    }

    fn consequences(&self, all: &mut Consequences<'_>) {
        self.largest.consequences(all);
    }
}

/// Bounds consistency, at a cost for each candidate that can still reach the result.
struct Largest {
    result: IntVar,
    /// Those that can reach the result come first, and number `live`.
    candidates: SmallVec<[IntVar; 2]>,
    live: Reversible,
}

impl Propagator for Largest {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let (result, candidates) = (self.result, &mut self.candidates[..]);
        let (floor, ceiling) = (context.min(result), context.max(result));
        let before = context.get(self.live) as usize;
        let (mut live, mut low, mut high) = (before, i64::MIN, i64::MIN);
        for at in (0..before).rev() {
            let var = candidates[at];
            context.set_max(var, ceiling)?;
            if context.max(var) < floor {
                live -= 1;
                candidates.swap(at, live);
            } else {
                (low, high) = (low.max(context.min(var)), high.max(context.max(var)));
            }
        }
        context.set_max(result, high)?;
        context.set_min(result, low)?;
        if low == context.max(result) {
            return Ok(if low == high { Status::Entailed } else { Status::Again });
        } else if live != before {
            context.set(self.live, live as i64);
        }
        if live == 1 {
            precede(context, result, 0, candidates[0])?;
            low = context.min(candidates[0]);
        }
        // A bound that fell into a hole has moved further than this run assumed.
        let settled = (context.min(result), context.max(result)) == (low.max(floor), high);
        Ok(if settled { Status::Fixpoint } else { Status::Again })
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        let (result, floor) = (self.result, reason.min(self.result));
        let highest = self.candidates.iter().map(|&var| reason.max(var)).max().unwrap_or(floor - 1);
        if highest < floor {
            let between = if reason.is_focus(result) { reason.free_min(result) } else { floor };
            let between = between.max(highest + 1);
            reason.add(result.ge(between));
            return self.candidates.iter().for_each(|&var| reason.add(var.lt(between)));
        }
        let above = self.candidates.iter().filter(|&&var| reason.min(var) > reason.max(result));
        match above.max_by_key(|&&var| reason.min(var)) {
            Some(&var) => reason.add_above(var, result),
            None => reason.add_all(),
        }
    }

    fn consequences(&self, all: &mut Consequences<'_>) {
        self.candidates.iter().for_each(|&var| all.add_precedence(var, 0, self.result));
        all.add_any(self.candidates.iter().map(|&var| (self.result, 0, var)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Model, Solver};

    #[test]
    fn the_result_is_the_largest() {
        check(Strength::Bounds, |case| {
            let vars = case.some_vars(1..=5);
            case.post(maximum(&vars[1..], vars[0]), &vars, |v| {
                v[1..].contains(&v[0]) && v.iter().all(|&other| other <= v[0])
            });
        });
    }

    #[test]
    fn the_result_is_the_smallest() {
        check(Strength::Bounds, |case| {
            let vars = case.some_vars(1..=5);
            case.post(minimum(&vars[1..], vars[0]), &vars, |v| {
                v[1..].contains(&v[0]) && v.iter().all(|&other| other >= v[0])
            });
        });
    }

    #[test]
    fn the_result_is_the_absolute_value() {
        check(Strength::Bounds, |case| {
            let vars = case.vars(2);
            case.post(abs(vars[0], vars[1]), &vars, |v| v[0].abs() == v[1]);
        });
    }

    #[test]
    fn the_range_of_dice_is_counted_by_inclusion_and_exclusion() {
        let mut model = Model::new();
        let (dice, low) = (model.int_vars(7, 1..=6), model.int_var(..));
        model.post(minimum(&dice, low));
        model.post(maximum(&dice, low + 2));
        let count = 4 * (3_u128.pow(7) - 2 * 2_u128.pow(7) + 1);
        assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(count));
    }

    #[test]
    fn views_of_one_unbounded_variable_are_solved_at_once() {
        for (shift, count) in [(1, 0), (-4, 1), (-5, 0)] {
            let mut model = Model::new();
            let x = model.int_var(..);
            model.post(abs(x + shift, x));
            assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(count));
        }
    }
}
