//! Sharing work among threads: for a result at the end, or for a stream of results in order.
//!
//! A thread that the system refuses only leaves more work for the others.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Builder, JoinHandle};
use std::{io, panic};

use crate::budget::Cancel;

/// Runs `own` here, and `other(1..threads)` on threads of their own. The results are in that order.
///
/// A panic raises `abort`, since the rest may be waiting for that thread, and is resumed here.
pub(crate) fn scoped<T: Send>(
    threads: usize,
    abort: &Cancel,
    own: impl FnOnce() -> T,
    other: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    thread::scope(|scope| {
        let other = &other;
        let spawn = |at| {
            Builder::new().spawn_scoped(scope, move || cancel_on_panic(abort, || other(at))).ok()
        };
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = vec![cancel_on_panic(abort, own)];
        for other in others {
            results.push(other.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        }
        results
    })
}

fn cancel_on_panic<T>(abort: &Cancel, work: impl FnOnce() -> T) -> T {
    panic::catch_unwind(panic::AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        abort.cancel();
        panic::resume_unwind(payload)
    })
}

/// Locks `mutex` even after a panic, which is reported where it is caught.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps the results of jobs in the order in which the jobs were taken.
pub(crate) struct Sequencer<H>(Mutex<SyncSender<H>>);

impl<H> Sequencer<H> {
    /// Takes a job, and queues the handle of its results, under one lock. Waits while the window is full.
    ///
    /// `None` if there is no job, the reader has gone, or another thread panicked in `take`.
    pub fn claim<J>(&self, take: impl FnOnce() -> Option<(J, H)>) -> Option<J> {
        let queue = self.0.lock().ok()?;
        let (job, handle) = take()?;
        queue.send(handle).ok()?;
        Some(job)
    }
}

/// Starts up to `threads` threads on `work`, and fails only if none starts.
///
/// The receiver gives the handles in the order of the claims, of which `window` may wait to be read.
/// It ends when all threads have.
pub(crate) fn ordered<H: Send + 'static>(
    threads: usize,
    window: usize,
    work: impl Fn(&Sequencer<H>) + Send + Sync + 'static,
) -> io::Result<(Receiver<H>, Vec<JoinHandle<()>>)> {
    let (sender, receiver) = sync_channel(window);
    let shared = Arc::new((work, Sequencer(Mutex::new(sender))));
    let spawn = || {
        let shared = Arc::clone(&shared);
        Builder::new().spawn(move || shared.0(&shared.1))
    };
    let mut started = vec![spawn()?];
    started.extend((1..threads).filter_map(|_| spawn().ok()));
    Ok((receiver, started))
}
