//! The verb `count`, with its progress [`bar`]. It may be [`stored`] in a checkpoint or as shards.

mod bar;
mod stored;

use serde_json::json;

use self::bar::Bar;
use super::ending::{Cause, Ending};
use super::search;
use super::subject::NOT_COUNTED;
use super::task::Task;
use crate::count::Count;
use crate::puzzle::{Format, write_line};
use crate::{Solver, Stop};

pub(super) fn answer(task: &Task<'_>) -> Result<(), Ending> {
    if !task.model.optimizes() {
        return count(task, &task.solver());
    }
    if !task.request.flags.all_optimal {
        return Err(Ending::refused(format_args!("cannot count: {NOT_COUNTED}")));
    }
    let searched = search::solve(&task.solver(), &task.instance.soundness())?;
    if searched.stop.is_some() {
        mark_partial(task, "no count: the optimum is not yet proved".into(), searched.stop);
    }
    task.conclude(&searched)?;
    if searched.last.is_none() {
        task.spool.write(|out| write_line(out, 0));
        return Ok(());
    }
    task.at_optimum(&searched.standing, count)
}

/// A bare number is also JSON, so every format prints a whole count the same.
fn count(task: &Task<'_>, solver: &Solver<'_>) -> Result<(), Ending> {
    let is_stored = task.request.flags.storage.is_used();
    let mut count = if is_stored { Count::stored(solver)? } else { Count::new(solver)? };
    let limit = task.request.flags.count_limit;
    count.scheme.limit = limit.map(u128::from);
    let (outcome, shard) = if is_stored {
        stored::run(task, count)?
    } else {
        let work = count.whole();
        (Bar::new(0).follow(&mut count, work, task)?, None)
    };
    let outcome = outcome.total(shard.is_none())?;
    let count = outcome.so_far();
    // How far past the limit the threads have come is chance, so it is not told.
    if let Some(limit) = limit.filter(|&limit| *count >= limit.into()) {
        task.spool.write(|out| match task.format() {
            Format::Text => write_line(out, format_args!("at least {limit}")),
            _ => write_line(out, json!({"status": "at least", "count": limit})),
        });
        return task.record(None, outcome.stats());
    }
    if outcome.is_complete() {
        // If all shards together found too many, one found at least its share of them.
        let shards = task.request.flags.storage.shard.map_or(1, |share| share.of as u128);
        task.instance.confirm_exhausted(None, (count * shards).try_into().unwrap_or(u128::MAX))?;
        task.spool.write(|out| match &shard {
            Some(shard) => out.extend(shard),
            None => write_line(out, count),
        });
    } else {
        mark_partial(task, format!("partial count: {count} solution(s) so far"), outcome.stop());
    }
    task.record(outcome.stop(), outcome.stats())
}

fn mark_partial(task: &Task<'_>, note: String, stop: Option<Stop>) {
    task.spool.note(task.locate(note));
    if let Some(Ending::Stopped(Cause::InstanceLimit)) = task.ending(stop) {
        task.spool.write(|out| write_line(out, task.writer().placeholder()));
    }
}
