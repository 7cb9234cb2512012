//! The verb `count`, with its [`progress`] bar, its [`checkpoint`] and its shards.

mod checkpoint;
pub(super) mod merge;
mod progress;
mod record;

use std::ops::ControlFlow::{Break, Continue};
use std::panic::resume_unwind;
use std::sync::mpsc::{self, TrySendError};
use std::thread;
use std::time::{Duration, Instant};

use self::checkpoint::Checkpoint;
use self::progress::Progress;
use self::record::{Record, SHARD, Shard};
use super::ending::{Cause, Ending};
use super::live::has_terminal;
use super::optimal::at_optimum;
use super::request::Request;
use super::subject::Subject;
use super::task::Task;
use crate::cli::subject::NOT_COUNTED;
use crate::problems::problem::{Format, Instance, write_line};
use crate::solver::count::{self, Count, Observer, Part, Work};
use crate::{Error, Outcome, Solver, Stop};

const SAVE_EVERY: Duration = Duration::from_secs(1);

/// The problem's name in a model's fingerprint.
const MODEL: &str = "flatzinc";

/// Tells which model a checkpoint counts.
#[derive(Clone)]
pub(super) struct Saved {
    fingerprint: String,
    up_to_symmetry: bool,
}

impl Saved {
    /// `None` without a sound checkpoint. What is wrong with one is said when the count opens it.
    pub(super) fn find(request: &Request) -> Option<Self> {
        let record = Checkpoint::open(request.storage.checkpoint.as_deref()?).ok()?.1?;
        Some(Self { fingerprint: record.fingerprint, up_to_symmetry: request.up_to_symmetry })
    }

    pub(super) fn is_of(&self, model: &dyn Instance) -> bool {
        self.fingerprint == record::fingerprint(MODEL, model, self.up_to_symmetry)
    }
}

pub(super) fn answer(task: &Task<'_>) -> Result<(), Ending> {
    let Some(objective) = task.instance.objective() else {
        return count(task, &task.solver());
    };
    if !task.request.all_optimal {
        return Err(Ending::refused(format_args!("cannot count: {NOT_COUNTED}")));
    }
    let outcome = task.solver().solve()?;
    if !outcome.is_complete() {
        mark_partial(task, "no count: the optimum is not yet proved".into(), outcome.stop());
    }
    task.record(outcome.stop(), outcome.stats())?;
    task.instance.confirm_exhausted(outcome.so_far().as_ref(), 0)?;
    let Some(best) = outcome.so_far() else {
        task.spool.write(|out| write_line(out, 0));
        return Ok(());
    };
    at_optimum(task, best.value(objective), count)
}

/// A bare number is also JSON, so every format prints a whole count the same.
fn count(task: &Task<'_>, solver: &Solver<'_>) -> Result<(), Ending> {
    let mut count = Count::new(solver)?;
    let limit = task.request.count_limit.map(u128::from);
    count.plan.limit = limit;
    let (outcome, shard) = match task.request.storage.is_used() {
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
            _ => write_line(out, format_args!(r#"{{"status":"at least","count":{limit}}}"#)),
        });
        return task.record(None, outcome.stats());
    }
    if outcome.is_complete() {
        // If all shards together found too many, one found at least its share of them.
        let shards = task.request.storage.shard.map_or(1, |(_, of)| of as u128);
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
    has_terminal() && !task.request.stats && task.request.count_limit.is_none()
}

fn plain(task: &Task<'_>, mut count: Count<'_>) -> Result<Outcome<Work>, Error> {
    let mut progress = Progress::new(0);
    let observer: Observer<'_> = &mut |parts, _| {
        progress.update(parts);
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
    count.plan.is_stored = true;
    let path = task.request.storage.checkpoint.as_deref();
    let (mut file, saved) = path.map(Checkpoint::open).transpose()?.unzip();
    let (mut record, work) = match file.as_ref().zip(saved.flatten()) {
        Some((file, record)) => {
            let work = resume(task, &record).map_err(|why| file.refuse(why))?;
            count.resume(&work);
            (record, work)
        }
        None => plan(task, &mut count),
    };
    // A plan that was cut short is not worth keeping.
    file.take_if(|_| count.is_stopped());
    // The last save is worth more than a prompt exit.
    task.spool.hold(file.is_some());

    let mut progress = Progress::new(record.progress);
    let mut update = |record: &mut Record, parts: &[Part], tally: &count::Tally| {
        record.progress = progress.update(parts);
        record.update(parts, tally);
    };
    file.iter_mut().try_for_each(|file| file.save(&record))?;
    let outcome = thread::scope(|scope| {
        let (sender, records) = mpsc::sync_channel(0);
        let saver = file
            .as_mut()
            .map(|file| thread::Builder::new().spawn_scoped(scope, || file.follow(records)));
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
    record::fingerprint(problem, task.instance, task.request.up_to_symmetry)
}

fn resume(task: &Task<'_>, record: &Record) -> Result<Work, String> {
    if record.fingerprint != fingerprint(task) {
        return Err(
            "it belongs to another count: the problem, the instance or --up-to-symmetry differs"
                .into(),
        );
    }
    match record.shard.as_ref().map(|shard| (shard.index, shard.of)) {
        own if own == task.request.storage.shard => record.work(task.instance.model()),
        Some((index, of)) => Err(format!("it belongs to another count, with --shard {index}/{of}")),
        None => Err("it belongs to another count, without --shard".into()),
    }
}

/// The whole count, or the shard's share of it.
fn plan(task: &Task<'_>, count: &mut Count<'_>) -> (Record, Work) {
    let mut work = count.whole();
    let mut record = Record::new(fingerprint(task), &work);
    if let Some((index, of)) = task.request.storage.shard {
        let mut hands = count.deal(&work, of);
        let raw = |hand: &Vec<Part>| hand.iter().map(Into::into).collect();
        let mut shares: Vec<Vec<_>> = hands.iter().map(raw).collect();
        work.parts = hands.swap_remove(index - 1);
        let plan = record::plan(&record.branches, &shares);
        let parts = shares.swap_remove(index - 1);
        record.shard = Some(Shard { index, of, plan, parts });
    }
    record.update(&work.parts, &work.tally);
    (record, work)
}
