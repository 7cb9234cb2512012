//! A variable lies in a constant set.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::statement::{Needs, Reifiable};
use super::{Body, Builtin, Condition, Relation, Scope, Substitution, Values};
use crate::engine::{
    Context, Domains, Event, Fail, IntVar, Literal, Priority, Propagator, Reason, Setup, Status,
};
use crate::runs::{self, Run};

/// Requires `var` to lie in one of `ranges`. They may be empty, overlap and come in any order.
///
/// ```
/// # use ferz::{Model, Solver, member};
/// let mut model = Model::new();
/// let hour = model.int_var(0..24);
/// model.post(!member(hour, [9..=11, 14..=16]));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 18);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn member(var: IntVar, ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Relation {
    let ranges = ranges.into_iter().filter(|range| !range.is_empty());
    let runs = runs::merged(ranges.map(RangeInclusive::into_inner).collect());
    Relation::new(Member { var, runs: runs.into() })
}

#[derive(Clone)]
pub(crate) struct Member {
    pub var: IntVar,
    pub runs: Arc<[Run]>,
}

impl Member {
    /// The runs that reach `value` or lie above it.
    fn runs_from(&self, value: i64) -> &[Run] {
        &self.runs[self.runs.partition_point(|run| run.1 < value)..]
    }

    fn complement(&self) -> Self {
        Self { var: self.var, runs: runs::complement(&self.runs).into() }
    }

    fn post_if(self, condition: Literal, setup: &mut Setup) {
        let var = self.var;
        let propagator = Membership { member: self, condition };
        setup.add(propagator, Priority::Fast).on(Event::Domain, [var]).on_true([condition]);
    }
}

impl Builtin for Member {
    fn scope(&self) -> Scope<'_> {
        Scope::Listed(std::slice::from_ref(&self.var))
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        self.var = by.var(self.var);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        runs::contains(&self.runs, value(self.var))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        setup.keep_runs(self.var, &self.runs)
    }

    fn reifiable(&self) -> Option<&dyn Reifiable> {
        Some(self)
    }
}

impl Reifiable for Member {
    fn negation(&self) -> Body {
        self.complement().into()
    }

    fn post_under(&self, condition: Condition, setup: &mut Setup) -> Result<(), Fail> {
        self.clone().post_if(condition.literal, setup);
        if condition.is_equivalence {
            self.complement().post_if(!condition.literal, setup);
        }
        Ok(())
    }

    /// Once the variable is fixed, propagation has settled the condition.
    fn residue_under(&self, needs: Needs, domains: &Domains, _: &mut Vec<i64>) -> bool {
        (needs.to_hold || needs.to_fail) && !domains.is_fixed(self.var)
    }
}

/// The variable lies in the set if the condition is true.
struct Membership {
    member: Member,
    condition: Literal,
}

impl Propagator for Membership {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let x = self.member.var;
        let (min, max) = (context.min(x), context.max(x));
        let runs = self.member.runs_from(min);
        match context.truth(self.condition) {
            Some(false) => {}
            Some(true) => context.keep_runs(x, runs)?,
            None if runs.first().is_some_and(|run| run.0 <= min && max <= run.1) => {}
            None => {
                let meets = |run: &Run| {
                    let value = context.value_from(x, run.0);
                    value.is_some_and(|value| value <= run.1)
                };
                if runs.iter().take_while(|run| run.0 <= max).any(meets) {
                    return Ok(Status::Fixpoint);
                }
                context.enforce(!self.condition)?;
            }
        }
        Ok(Status::Entailed)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        let (x, runs) = (self.member.var, &self.member.runs);
        let (min, max) = (reason.min(x), reason.max(x));
        reason.add(self.condition);
        let (below, rest) = runs.split_at(runs.len() - self.member.runs_from(min).len());
        let (met, above) = rest.split_at(rest.partition_point(|run| run.0 <= max));
        if reason.is_focus(x) && min == max {
            return reason.add(x.eq(min));
        }
        let floor = met.first().filter(|run| run.0 < min).map(|_| min);
        let ceiling = met.last().filter(|run| run.1 > max).map(|_| max);
        reason.add_each(floor.or(below.last().map(|run| run.1 + 1)).map(|least| x.ge(least)));
        reason.add_each(ceiling.or(above.first().map(|run| run.0 - 1)).map(|most| x.le(most)));
        met.iter().for_each(|run| reason.add_holes(x, run.0.max(min), run.1.min(max)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Model, Solver};

    #[test]
    fn the_condition_implies_membership() {
        check(Strength::Domain, |case| {
            let runs: Vec<_> = (0..case.int(0..=4))
                .map(|_| (case.int(-4..=5), case.int(-1..=2)))
                .map(|(first, length)| first..=first + length)
                .collect();
            let (x, set) = (case.var(), runs.clone());
            let inside = move |value| set.iter().any(|run| run.contains(&value));
            if case.int(0..=2) == 0 {
                return case.post(member(x, runs), &[x], move |v| inside(v[0]));
            }
            let switch = case.var();
            let (condition, is_on) = case.literal(switch);
            case.post(member(x, runs).only_if(condition), &[x, switch], move |v| {
                !is_on(v[1]) || inside(v[0])
            });
        });
    }

    #[test]
    fn runs_may_reach_the_ends_of_the_integers() {
        let mut model = Model::new();
        let x = model.int_var(..);
        let edge = IntVar::LIMIT - 1;
        let runs = [edge..=i64::MAX, i64::MIN..=-edge, 7..=9, i64::MAX..=i64::MAX];
        model.post(member(x, runs));
        assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(7));
    }
}
