//! A Boolean for the order of each two tasks that cannot overlap. Nogoods over orders outlast
//! nogoods over start times, which the next bound on the makespan makes useless.

use super::Task;
use crate::constraints::Constraint;
use crate::constraints::Sum;
use crate::engine::{Fail, Literal, Setup};

/// What one order of a pair takes of the engine's room for encodings.
const LITERALS_PER_ORDER: usize = 20;

/// Whether the engine learns, and has room for so many orders of each two of `count` things. It takes the room.
pub fn has_room(count: usize, orders: usize, setup: &mut Setup) -> bool {
    setup.encodes((count.saturating_mul(count) / 2).saturating_mul(orders * LITERALS_PER_ORDER))
}

/// Keeps the tasks apart, if there is room for their pairs. Returns whether there is.
pub fn post(tasks: &[Task], setup: &mut Setup) -> Result<bool, Fail> {
    if !has_room(tasks.len(), 2, setup) {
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
            post_order(a, b, is_first, setup)?;
            post_order(b, a, is_second, setup)?;
        }
    }
    Ok(true)
}

/// While a literal is true, one task ends by the start of the next.
pub fn post_order(
    first: &Task,
    next: &Task,
    is_so: Literal,
    setup: &mut Setup,
) -> Result<(), Fail> {
    (first.start + first.duration).le(next.start).only_if(is_so).post(setup)?;
    // The graph of precedences sees a cycle at once, but takes only constant durations.
    if !setup.is_fixed(first.duration) {
        (Sum::from(first.start) + setup.min(first.duration))
            .le(next.start)
            .only_if(is_so)
            .post(setup)?;
    }
    Ok(())
}
