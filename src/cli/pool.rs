//! The threads that read instances and answer them.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::backlog::{Backlog, Batch};
use super::ending::{Cause, Ending, INTERNAL_ERROR, Totals};
use super::input::Source;
use super::progress::Recorder;
use super::request::Request;
use super::spool::Spool;
use super::task::Task;
use super::verbs;
use super::watch::Watch;
use crate::puzzle::InputError;
use crate::threads::{self, Sequencer};

/// Batches grow until they take about this long, which hides the cost of handing them over.
const BATCH_TIME: Duration = Duration::from_millis(2);
const MAX_BATCH: usize = 512;

/// A worker whose batches have grown past this is on instances too quick to be worth splitting.
const MAX_BATCH_TO_SPLIT: usize = 4;

/// How many batches, for each worker, may be ahead of the one being printed.
const WINDOW: usize = 8;

struct Pool {
    request: Request,
    watch: Watch,
    backlog: Backlog,
}

/// Starts the threads, and gives the output of each batch in the order of the input.
///
/// The threads are never joined: one may be blocked on standard input when the run ends.
pub(super) fn start(
    mut request: Request,
    source: Source,
    watch: &Watch,
) -> io::Result<Receiver<Arc<Spool>>> {
    request.options = watch.limit(request.options);
    let threads = request.threads;
    let pool = Arc::new(Pool { request, watch: watch.clone(), backlog: Backlog::default() });
    let reader = Arc::clone(&pool);
    let (spools, _) = threads::ordered(threads, WINDOW * threads, move |order| pool.work(order))?;
    thread::Builder::new().spawn(move || reader.read(source))?;
    Ok(spools)
}

impl Pool {
    fn read(&self, source: Source) {
        let read_all = || {
            for item in source() {
                let is_error = item.is_err();
                self.backlog.push(item);
                if is_error {
                    break;
                }
            }
        };
        if panic::catch_unwind(AssertUnwindSafe(read_all)).is_err() {
            self.backlog.push(Err(InputError::new(INTERNAL_ERROR)));
        }
        self.backlog.close();
    }

    fn work(&self, order: &Sequencer<Arc<Spool>>) {
        let take = |most| {
            let (batch, spool) = (self.backlog.take(most)?, Arc::<Spool>::default());
            Some(((batch, Arc::clone(&spool)), spool))
        };
        let mut most = 1;
        while let Some((batch, spool)) = order.claim(|| take(most)) {
            let started = Instant::now();
            let split = batch.is_lone && most <= MAX_BATCH_TO_SPLIT;
            let threads = if split { self.request.threads } else { 1 };
            let totals = RefCell::default();
            let answer = || self.answer(batch, threads, &spool, &totals);
            // A bug must end the run, not leave the main thread waiting.
            let result = panic::catch_unwind(AssertUnwindSafe(answer))
                .unwrap_or_else(|_| Err(Ending::Failed(INTERNAL_ERROR.into())));
            let is_last = result.is_err();
            spool.finish(result, totals.into_inner());
            if is_last {
                return;
            }
            most = match started.elapsed() < BATCH_TIME {
                true => (most * 2).min(MAX_BATCH),
                false => most.div_ceil(2),
            };
        }
    }

    fn answer(
        &self,
        batch: Batch,
        threads: usize,
        spool: &Arc<Spool>,
        totals: &RefCell<Totals>,
    ) -> Result<(), Ending> {
        let (request, recorder) = (&self.request, Recorder::default());
        for (index, item) in (batch.first..).zip(batch.items) {
            let (line, instance) =
                item.map_err(|error| Ending::Failed(request.locate(error.line, &error.message)))?;
            if let Some(cause) = self.watch.cause() {
                return Err(Ending::Stopped(cause));
            }
            let task = Task {
                request,
                watch: &self.watch,
                instance: &*instance,
                model: instance.model(),
                line,
                index,
                threads,
                deadline: request.instance_time_limit.and_then(|limit| self.watch.end_of(limit)),
                spool,
                recorder: &recorder,
                totals,
            };
            let answered = verbs::answer(&task);
            let mut totals = totals.borrow_mut();
            totals.history = recorder.take(answered.is_ok()).or(totals.history.take());
            match answered {
                Err(Ending::Stopped(cause @ Cause::InstanceLimit)) => {
                    totals.some_ran_out = true;
                    if line.is_some() {
                        spool.note(task.locate(cause.describe()));
                    }
                }
                Err(Ending::Refused(why)) => return Err(Ending::Failed(task.locate(why))),
                result => result?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::args::{Command, VerbCommand};
    use crate::cli::program::Program;
    use crate::cli::request::VerbFlags;
    use crate::cli::spool::Contents;
    use crate::puzzle::Verb;
    use crate::{Kernel, Options};

    /// Not a test of the binary, in which local search takes a thousand times as long to give up.
    #[test]
    fn local_search_that_gives_up_after_a_solution_doubts_only_the_optimum() {
        for (verb, all_optimal) in [(Verb::Solve, false), (Verb::Solve, true), (Verb::Count, true)]
        {
            let arguments = Program::new(crate::problems::ALL)
                .parse("ferz solve golomb 7 --kernel local".split(' '))
                .unwrap();
            let Command::Verb(command) = arguments.command else { unreachable!() };
            let VerbCommand::Solve { common, .. } = *command else { unreachable!() };
            let flags = VerbFlags { all_optimal, ..VerbFlags::default() };
            let mut request = Request::new(verb, common, flags).ok().unwrap();
            request.options = Options::small().kernel(Kernel::Local);
            let watch = Watch::new(Instant::now(), None);
            let source = request.source(None, &watch).ok().unwrap();
            let spool = start(request, source, &watch).unwrap().recv().unwrap();
            let mut contents = Contents::default();
            while contents.end.is_none() {
                spool.swap(&mut contents);
            }
            let is_stalled =
                matches!(contents.end, Some((Err(Ending::Stopped(Cause::Stalled)), _)));
            assert!(is_stalled, "{} {all_optimal}", verb.name());
        }
    }
}
