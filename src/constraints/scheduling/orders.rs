//! A Boolean for the order of each two tasks that cannot overlap. Nogoods over orders outlast
//! nogoods over start times, which the next bound on the makespan makes useless.

use super::Task;
use crate::constraints::Constraint;
use crate::constraints::Sum;
use crate::engine::{Fail, Setup};

/// What a pair takes of the engine's room for encodings.
const LITERALS_PER_PAIR: usize = 40;

/// Keeps the tasks apart, if there is room for their pairs. Returns whether there is.
pub fn post(tasks: &[Task], setup: &mut Setup) -> Result<bool, Fail> {
    if !setup.encodes(tasks.len().saturating_mul(tasks.len()).saturating_mul(LITERALS_PER_PAIR / 2))
    {
        return Ok(false);
    }
    for (at, a) in tasks.iter().enumerate() {
        for b in &tasks[..at] {
            let ends_by = |a: &Task, b: &Task| {
                setup.max(a.start) + setup.max(a.duration) <= setup.min(b.start)
            };
            if ends_by(a, b) || ends_by(b, a) {
                continue;
            }
            let is_first = setup.boolean();
            let mut is_second = !is_first;
            let absences = a.absence().into_iter().chain(b.absence());
            // A task that is absent, or of no duration, may lie anywhere.
            let may_vanish = |task: &Task| task.presence.is_some() || setup.min(task.duration) == 0;
            if may_vanish(a) || may_vanish(b) {
                is_second = setup.boolean();
                let cases = [is_first, is_second, a.duration.le(0), b.duration.le(0)];
                setup.add_clause(cases.into_iter().chain(absences.clone()))?;
            }
            // So that the search orders only tasks that are present.
            for absence in absences {
                setup.add_clause([!is_first, !absence])?;
                setup.add_clause([!is_second, !absence])?;
            }
            for (a, b, is_so) in [(a, b, is_first), (b, a, is_second)] {
                (a.start + a.duration).le(b.start).only_if(is_so).post(setup)?;
                // The graph of precedences sees a cycle at once, but takes only constant durations.
                if !setup.is_fixed(a.duration) {
                    (Sum::from(a.start) + setup.min(a.duration))
                        .le(b.start)
                        .only_if(is_so)
                        .post(setup)?;
                }
            }
        }
    }
    Ok(true)
}
