//! A variable lies in a constant set, under an optional condition.

use std::sync::Arc;

use crate::engine::{
    Context, Event, Fail, IntVar, Literal, Priority, Propagator, Reason, Setup, Status,
};
use crate::model::Constraint;

/// If `condition` is absent or true, `x` lies in one of `runs`, each from its first to its last
/// value. They may be empty, overlap and come in any order.
pub(crate) fn member(
    x: IntVar,
    runs: impl IntoIterator<Item = (i64, i64)>,
    condition: Option<Literal>,
) -> impl Constraint {
    let mut runs: Vec<_> = runs.into_iter().filter(|run| run.0 <= run.1).collect();
    runs.sort_unstable();
    runs.dedup_by(|next, run| {
        let touches = next.0 <= run.1.saturating_add(1);
        if touches {
            run.1 = run.1.max(next.1);
        }
        touches
    });
    Member { vars: [x, condition.map_or(x, |literal| literal.var)], runs: runs.into(), condition }
}

#[derive(Clone)]
struct Member {
    vars: [IntVar; 2],
    /// Increasing, with a gap after each.
    runs: Arc<[(i64, i64)]>,
    condition: Option<Literal>,
}

impl Member {
    /// The runs that reach `value` or lie above it.
    fn runs_from(&self, value: i64) -> &[(i64, i64)] {
        &self.runs[self.runs.partition_point(|run| run.1 < value)..]
    }
}

impl Constraint for Member {
    fn vars(&self) -> &[IntVar] {
        &self.vars[..1 + usize::from(self.condition.is_some())]
    }

    fn holds(&self, values: &[i64]) -> bool {
        let run = self.runs_from(values[0]).first();
        run.is_some_and(|run| run.0 <= values[0])
            || self.condition.is_some_and(|on| !on.accepts(values[1]))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let x = self.vars[0];
        if self.condition.is_none() {
            return setup.keep_runs(x, &self.runs);
        }
        setup.add(self.clone(), Priority::Fast).on(Event::Domain, [x]).on_true(self.condition);
        Ok(())
    }
}

impl Propagator for Member {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let (x, Some(condition)) = (self.vars[0], self.condition) else {
            return Ok(Status::Entailed);
        };
        let (min, max) = (context.min(x), context.max(x));
        let runs = self.runs_from(min);
        match context.truth(condition) {
            Some(false) => {}
            Some(true) => context.keep_runs(x, runs)?,
            None if runs.first().is_some_and(|run| run.0 <= min && max <= run.1) => {}
            None => {
                let meets = |run: &(i64, i64)| {
                    let value = context.value_from(x, run.0);
                    value.is_some_and(|value| value <= run.1)
                };
                if runs.iter().take_while(|run| run.0 <= max).any(meets) {
                    return Ok(Status::Fixpoint);
                }
                context.enforce(!condition)?;
            }
        }
        Ok(Status::Entailed)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        let x = self.vars[0];
        let (min, max) = (reason.min(x), reason.max(x));
        reason.add_each(self.condition);
        let (below, rest) = self.runs.split_at(self.runs.len() - self.runs_from(min).len());
        let (met, above) = rest.split_at(rest.partition_point(|run| run.0 <= max));
        if reason.is_focus(x) && min == max {
            return reason.add(x.eq(min));
        }
        let floor = met.first().filter(|run| run.0 < min).map(|_| min);
        let ceiling = met.last().filter(|run| run.1 > max).map(|_| max);
        floor.or(below.last().map(|run| run.1 + 1)).into_iter().for_each(|it| reason.add(x.ge(it)));
        ceiling
            .or(above.first().map(|run| run.0 - 1))
            .into_iter()
            .for_each(|it| reason.add(x.le(it)));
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
                .map(|(first, length)| (first, first + length))
                .collect();
            let (x, set) = (case.var(), runs.clone());
            let inside = move |value| set.iter().any(|run| (run.0..=run.1).contains(&value));
            if case.int(0..=2) == 0 {
                return case.post(member(x, runs, None), &[x], move |v| inside(v[0]));
            }
            let switch = case.var();
            let (condition, is_on) = case.literal(switch);
            case.post(member(x, runs, Some(condition)), &[x, switch], move |v| {
                !is_on(v[1]) || inside(v[0])
            });
        });
    }

    #[test]
    fn runs_may_reach_the_ends_of_the_integers() {
        let mut model = Model::new();
        let x = model.int_var(..);
        let edge = IntVar::LIMIT - 1;
        let runs = [(edge, i64::MAX), (i64::MIN, -edge), (7, 9), (i64::MAX, i64::MAX)];
        model.post(member(x, runs, None));
        assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(7));
    }
}
