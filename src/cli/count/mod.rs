//! The verb `count`, with its progress [`bar`], its checkpoint and its shards.

mod bar;

use std::ops::ControlFlow::{Break, Continue};
use std::panic::resume_unwind;
use std::sync::mpsc::{self, TrySendError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use self::bar::Bar;
use super::ending::{Cause, Ending};
use super::live::has_terminal;
use super::search;
use super::stored::MODEL;
use super::stored::checkpoint::Checkpoint;
use super::stored::record::{self, Record, SHARD, Shard};
use super::subject::{NOT_COUNTED, Subject};
use super::task::Task;
use crate::count::{self, Count, Observer, Part, Work};
use crate::problems::kit::problem::{Format, write_line};
use crate::{Error, Outcome, Solver, Stop};

const SAVE_EVERY: Duration = Duration::from_secs(1);

pub(super) fn answer(task: &Task<'_>) -> Result<(), Ending> {
    let Some(objective) = task.instance.objective() else {
        return count(task, &task.solver());
    };
    if !task.request.flags.all_optimal {
        return Err(Ending::refused(format_args!("cannot count: {NOT_COUNTED}")));
    }
    let searched = search::solve(&task.solver(), Some(objective), &task.instance.soundness())?;
    if searched.stop.is_some() {
        mark_partial(task, "no count: the optimum is not yet proved".into(), searched.stop);
    }
    task.conclude(&searched)?;
    let Some(optimum) = searched.standing.objective else {
        task.spool.write(|out| write_line(out, 0));
        return Ok(());
    };
    task.at_optimum(optimum, count)
}

/// A bare number is also JSON, so every format prints a whole count the same.
fn count(task: &Task<'_>, solver: &Solver<'_>) -> Result<(), Ending> {
    let mut count = Count::new(solver)?;
    let limit = task.request.flags.count_limit;
    count.plan.limit = limit.map(u128::from);
    let (outcome, shard) = match task.request.flags.storage.is_used() {
        true => stored(task, count).map(|(outcome, shard)| (Ok(outcome), shard))?,
        false => (plain(task, count), None),
    };
    let outcome = outcome.and_then(|outcome| outcome.total(shard.is_none()));
    let outcome = outcome?;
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
        let shards = task.request.flags.storage.shard.map_or(1, |(_, of)| of as u128);
        task.instance.confirm_exhausted(None, (count * shards).try_into().unwrap_or(u128::MAX))?;
        task.spool.write(|out| match &shard {
            Some(shard) => out.extend(shard.write().bytes()),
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
        task.spool.write(|out| out.extend(task.placeholder().bytes()));
    }
}

/// Observing cuts parts by the clock, so the effort would not repeat from run to run.
/// The share of the work that is done says nothing of when a limit is reached.
fn shows_progress(task: &Task<'_>) -> bool {
    has_terminal() && !task.request.stats && task.request.flags.count_limit.is_none()
}

fn plain(task: &Task<'_>, mut count: Count<'_>) -> Result<Outcome<Work>, Error> {
    let mut bar = Bar::new(0);
    let observer: Observer<'_> = &mut |parts, _| {
        bar.update(parts);
        Continue(())
    };
    let work = count.whole();
    count.finish(work, shows_progress(task).then_some(observer))
}

/// Counts with a checkpoint, a shard or both. With a shard, it also gives the record to print.
fn stored(
    task: &Task<'_>,
    mut count: Count<'_>,
) -> Result<(Outcome<Work>, Option<Record>), Ending> {
    count.plan.needs_parts = true;
    let path = task.request.flags.storage.checkpoint.as_deref();
    let (mut file, saved) = path.map(Checkpoint::open).transpose()?.unzip();
    let mut resumed = None;
    if let Some((file, record)) = file.as_ref().zip(saved.flatten()) {
        let work = resume(task, &record).map_err(|why| file.refuse(why))?;
        resumed = work.map(|work| (record, work));
    }
    let (mut record, work) = match resumed {
        Some((record, work)) => {
            count.resume(&work);
            (record, work)
        }
        None => plan(task, &mut count),
    };
    // A plan that was cut short is not worth keeping.
    file.take_if(|_| count.is_stopped());
    // The last save is worth more than a prompt exit.
    task.spool.set_pending(file.is_some());

    let mut bar = Bar::new(record.progress);
    let mut update = |record: &mut Record, parts: &[Part], tally: &count::Tally| {
        record.progress = bar.update(parts);
        record.update(parts, tally);
    };
    file.iter_mut().try_for_each(|file| file.save(&record))?;
    let outcome = thread::scope(|scope| {
        let (sender, records) = mpsc::sync_channel::<Record>(0);
        // On a thread of its own, since a busy disk can take seconds.
        let saver = file.as_mut().map(|file| {
            let save = move || records.iter().try_for_each(|record| file.save(&record));
            thread::Builder::new().spawn_scoped(scope, save)
        });
        let saver = saver.transpose().map_err(Ending::unstarted)?;
        let (saves, mut sent) = (saver.is_some(), Instant::now());
        let observer: Observer<'_> = &mut |parts, tally| {
            update(&mut record, parts, tally);
            if saves && sent.elapsed() >= SAVE_EVERY {
                match sender.try_send(record.clone()) {
                    Ok(()) => sent = Instant::now(),
                    Err(TrySendError::Full(_)) => {}
                    Err(TrySendError::Disconnected(_)) => return Break(()),
                }
            }
            Continue(())
        };
        let outcome = count.finish(work, (saves || shows_progress(task)).then_some(observer));
        drop(sender);
        saver.map_or(Ok(()), |it| it.join().unwrap_or_else(|panic| resume_unwind(panic)))?;
        Ok::<_, Ending>(outcome?)
    })?;
    let Work { parts, tally, .. } = outcome.so_far();
    update(&mut record, parts, tally);
    file.iter_mut().try_for_each(|file| file.save(&record))?;
    record.format = SHARD.into();
    Ok((outcome, record.shard.is_some().then_some(record)))
}

fn fingerprint(task: &Task<'_>) -> String {
    let problem = match task.request.subject {
        Subject::Builtin(problem) => problem.name,
        Subject::Model(_) => MODEL,
    };
    record::fingerprint(problem, task.instance, task.request.flags.up_to_symmetry)
}

/// The work that a checkpoint has left, or `None` if the count has to start again.
fn resume(task: &Task<'_>, record: &Record) -> Result<Option<Work>, String> {
    let is_superseded = task.instance.supersedes(&record.fingerprint);
    if !is_superseded && record.fingerprint != fingerprint(task) {
        return Err(
            "it belongs to another count: the problem, the instance or --up-to-symmetry differs"
                .into(),
        );
    }
    match record.shard.as_ref().map(|shard| (shard.index, shard.of)) {
        own if own == task.request.flags.storage.shard => {}
        Some((index, of)) => {
            return Err(format!("it belongs to another count, with --shard {index}/{of}"));
        }
        None => return Err("it belongs to another count, without --shard".into()),
    }
    if is_superseded {
        let why = "an earlier ferz began this checkpoint, on a flattening that may count wrongly";
        task.spool.note(format!("note: {why}, so the count starts again"));
        return Ok(None);
    }
    record.work(task.instance.model()).map(Some)
}

/// The whole count, or the shard's share of it.
fn plan(task: &Task<'_>, count: &mut Count<'_>) -> (Record, Work) {
    let mut work = count.whole();
    let mut record = Record::new(fingerprint(task), &work);
    if let Some((index, of)) = task.request.flags.storage.shard {
        let mut shares = count.shards(&work, of);
        let store = |share: &Vec<Part>| share.iter().map(Into::into).collect();
        let mut stored: Vec<Vec<_>> = shares.iter().map(store).collect();
        work.parts = shares.swap_remove(index - 1);
        let plan = record::plan(&record.branches, &stored);
        let parts = stored.swap_remove(index - 1);
        record.shard = Some(Shard { index, of, plan, parts });
    }
    record.update(&work.parts, &work.tally);
    (record, work)
}
