//! A count with a checkpoint, a shard or both.

use std::ops::ControlFlow::{Break, Continue};
use std::panic::resume_unwind;
use std::sync::mpsc::{self, TrySendError};
use std::thread;
use std::time::{Duration, Instant};

use super::bar::Bar;
use crate::Outcome;
use crate::cli::ending::Ending;
use crate::cli::stored::checkpoint::Checkpoint;
use crate::cli::task::Task;
use crate::count::stored::{Ledger, Record, Subject};
use crate::count::{Count, Observer, Work};

const SAVE_EVERY: Duration = Duration::from_secs(1);

const STARTS_AGAIN: &str = "note: an earlier ferz began this checkpoint, on a flattening that may \
    count wrongly, so the count starts again";

/// Counts until it is done or stopped. With a shard, it also gives the line to print.
pub(super) fn run(
    task: &Task<'_>,
    mut count: Count<'_>,
) -> Result<(Outcome<Work>, Option<Vec<u8>>), Ending> {
    let (storage, subject) = (&task.request.flags.storage, subject(task));
    let (mut file, mut resumed) = (storage.file.clone(), None);
    if let Some(file) = &mut file
        && let Some(record) = file.saved.take()
    {
        resumed =
            Ledger::resume(&subject, record, storage.shard).map_err(|why| file.refuse(why))?;
        if resumed.is_none() {
            task.spool.note(STARTS_AGAIN.into());
        }
    }
    let (mut ledger, work) = match resumed {
        Some((ledger, work)) => {
            count.resume(&work);
            (ledger, work)
        }
        None => Ledger::begin(&subject, &mut count, storage.shard).map_err(Ending::Failed)?,
    };
    // A plan that was cut short is not worth keeping.
    if count.is_stopped() {
        file = None;
    }
    // The last save is worth more than a prompt exit.
    task.spool.set_pending(file.is_some());

    let mut bar = Bar::new(ledger.record.progress);
    let outcome = match &mut file {
        Some(file) => finish_saving(&mut count, work, &mut ledger, &mut bar, file)?,
        None => bar.follow(&mut count, work, task)?,
    };
    let Work { parts, tally, .. } = outcome.so_far();
    ledger.update(parts, tally, bar.update(parts)).map_err(Ending::Failed)?;
    if let Some(file) = &mut file {
        file.save(&ledger.record)?;
    }
    Ok((outcome, ledger.record.shard_line()))
}

fn subject<'a>(task: &Task<'a>) -> Subject<'a> {
    let (instance, request) = (task.instance, task.request);
    instance.stored_subject().unwrap_or_else(|| {
        let (problem, up_to_symmetry) =
            (request.subject.about().name, request.flags.up_to_symmetry);
        let (identity, assumptions) = (instance.identity(), instance.assumptions());
        Subject::puzzle(problem, &identity, instance.model(), &assumptions, up_to_symmetry)
    })
}

/// Saves the count before it starts, and then about once a second.
fn finish_saving(
    count: &mut Count<'_>,
    work: Work,
    ledger: &mut Ledger<'_>,
    bar: &mut Bar,
    file: &mut Checkpoint,
) -> Result<Outcome<Work>, Ending> {
    file.save(&ledger.record)?;
    thread::scope(|scope| {
        // Saving has a thread of its own, since a busy disk can take seconds.
        let (sender, records) = mpsc::sync_channel::<Record>(0);
        let save = move || records.iter().try_for_each(|record| file.save(&record));
        let saver = thread::Builder::new().spawn_scoped(scope, save).map_err(Ending::unstarted)?;
        let (mut last_sent, mut updated) = (Instant::now(), Ok(()));
        let observer: Observer<'_> = &mut |parts, tally| {
            let progress = bar.update(parts);
            if last_sent.elapsed() < SAVE_EVERY {
                return Continue(());
            }
            if let Err(why) = ledger.update(parts, tally, progress) {
                updated = Err(Ending::Failed(why));
                return Break(());
            }
            match sender.try_send(ledger.record.clone()) {
                Ok(()) => last_sent = Instant::now(),
                Err(TrySendError::Full(_)) => {}
                Err(TrySendError::Disconnected(_)) => return Break(()),
            }
            Continue(())
        };
        let outcome = count.finish(work, Some(observer));
        drop(sender);
        saver.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        updated?;
        Ok(outcome?)
    })
}
