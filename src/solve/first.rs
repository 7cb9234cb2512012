//! Finding one solution or the best: min-conflicts search where it suits, and the portfolio after it.

use std::sync::Arc;
use std::time::Instant;

use super::plan::Question;
use super::{Outcome, Solutions, Solver};
use crate::budget::{Budget, Kernel, Stats, Stop};
use crate::engine::{Literal, Op};
use crate::error::Error;
use crate::model::{Constraint, RestartPolicy, Solution};
use crate::solve::portfolio::min_conflicts::Local;

/// The fresh starts that the local kernel gets when it is asked for, and when it is only tried.
const ATTEMPTS: u64 = 20;
const TRIAL_ATTEMPTS: u64 = 1;
/// From so many variables, an engine is dear.
const HUGE: usize = 1 << 12;

type Found = Result<Outcome<Option<Solution>>, Error>;

pub(crate) fn solve(solver: &Solver<'_>) -> Found {
    let start = Instant::now();
    if let Some(outcome) = evaluate(solver, start)? {
        return Ok(outcome);
    }
    let suggested = if solver.start.is_empty() { &solver.model.start } else { &solver.start };
    let Some(tried) = locally(solver, suggested, start)? else {
        return completely(solver);
    };
    if tried.stop != Some(Stop::GaveUp) {
        return Ok(tried);
    }
    let mut rest = solver.clone();
    rest.options.limits = rest.options.limits(start);
    match completely(&rest) {
        // A start that no search can mend is given up.
        Err(Error::TooLarge(_)) if !suggested.is_empty() => {
            Ok(locally(solver, &[], start)?.unwrap_or(tried))
        }
        Err(Error::TooLarge(_)) => Ok(tried),
        found => found.map(|mut outcome| {
            let complete = std::mem::replace(&mut outcome.stats, tried.stats);
            outcome.stats += complete;
            outcome
        }),
    }
}

/// Judges a huge assignment that the assumptions give whole, without an engine, unless only that can tell what is wrong.
fn evaluate(
    solver: &Solver<'_>,
    start: Instant,
) -> Result<Option<Outcome<Option<Solution>>>, Error> {
    let Solver { model, options, assumptions, .. } = solver;
    let is_plain = options.kernel == Kernel::Auto && options.objection_to_other_kernels().is_none();
    if assumptions.len() < HUGE.max(model.vars().len()) || model.objective.is_some() || !is_plain {
        return Ok(None);
    }
    solver.validate()?;
    let mut values = vec![i64::MIN; model.vars().len()];
    for it in assumptions.iter().filter(|it| it.op == Op::Eq) {
        values[it.var.index()] = it.var.unapply(it.value);
    }
    let is_given = values.iter().enumerate().all(|(index, &value)| model.allows(index, value));
    if !is_given || !assumptions.iter().all(|it| it.holds_in(&values)) {
        return Ok(None);
    }
    let is_broken = |it: &&Arc<dyn Constraint>| {
        !it.holds(&Vec::from_iter(it.vars().iter().map(|var| var.read(&values))))
    };
    let broken = model.constraints().iter().find(is_broken);
    // Any other constraint may be malformed, which is an error.
    let is_clear = broken.map_or(model.has_values(), |it| it.is_all_different());
    let (failures, elapsed) = (broken.is_some().into(), start.elapsed());
    let stats = Stats { kernel: Kernel::General, nodes: 1, failures, elapsed, ..Stats::default() };
    let found = broken.is_none().then(|| model.solution(values));
    Ok(is_clear.then_some(Outcome { found, bound: None, stop: None, stats }))
}

fn completely(solver: &Solver<'_>) -> Found {
    let mut solutions = Solutions::new(solver, Question::Solve)?;
    let optimises = solver.model.objective.is_some();
    let found = if optimises { solutions.by_ref().last() } else { solutions.next() };
    let stop = solutions.stop().filter(|_| optimises || found.is_none());
    Ok(Outcome { found, bound: solutions.bound(), stop, stats: solutions.stats() })
}

/// What min-conflicts search finds while it holds some values, if it is asked for or suits the model.
fn locally(
    solver: &Solver<'_>,
    held: &[Literal],
    start: Instant,
) -> Result<Option<Outcome<Option<Solution>>>, Error> {
    let Solver { model, options, assumptions, .. } = solver;
    if model.objective.is_some() || options.objection_to_other_kernels().is_some() {
        return Ok(None);
    }
    let is_asked = options.kernel == Kernel::Local;
    let is_free = options.kernel == Kernel::Auto && options.limits.failures.is_none();
    let has_search = !model.branchings.is_empty()
        || model.restarts.is_some_and(|restarts| restarts != RestartPolicy::Never);
    if !(is_asked || is_free && !has_search && Local::may_suit(model)) {
        return Ok(None);
    }
    solver.validate()?;
    let local = Local::new(model, assumptions);
    Ok((is_asked && held.is_empty() || local.suits()).then(|| {
        let (mut budget, all) = (Budget::new(options.limits(start)), [assumptions, held].concat());
        let local = if held.is_empty() { local } else { Local::new(model, &all) };
        let attempts = if is_asked && held.is_empty() { ATTEMPTS } else { TRIAL_ATTEMPTS };
        let values = local.search(options.seed, attempts, options.trace.as_ref(), &mut budget);
        (budget.stats.kernel, budget.stats.elapsed) = (Kernel::Local, start.elapsed());
        let stop = values.is_none().then(|| budget.stop().unwrap_or(Stop::GaveUp));
        let found = values.map(|values| model.solution(values));
        Outcome { found, bound: None, stop, stats: budget.stats }
    }))
}
