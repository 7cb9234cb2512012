//! The buffer between a worker and the main thread.
//!
//! The main thread empties the oldest spool whenever it is large, finished, or a tick has passed, so a
//! slow listing shows each line and a fast one makes few system calls. A worker whose spool is full
//! waits, which bounds memory.

use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::ending::{Ending, Totals};
use super::writers::Sketch;
use crate::Model;
use crate::threads::lock;

pub(super) const TICK: Duration = Duration::from_millis(10);

/// How many ticks a stopped run waits for a silent worker to hand in what it found. Not all set-up
/// work looks at the clock, and the time limit is promised to within 100 ms.
const GRACE_TICKS: u32 = 5;

/// The same for a worker that holds a solution, which is worth more than the promise.
const PENDING_TICKS: u32 = 90;

/// A spool of this many bytes is printed without waiting for the tick.
const LARGE: usize = 1 << 16;
const FULL: usize = 1 << 18;

/// The output of one batch.
#[derive(Default)]
pub(super) struct Spool {
    contents: Mutex<Contents>,
    changed: Condvar,
    is_pending: AtomicBool,
    writes_file: AtomicBool,
}

#[derive(Default)]
pub(super) struct Contents {
    pub(super) bytes: Vec<u8>,
    /// Lines for standard error.
    pub(super) notes: Vec<String>,
    /// For each finding, what it takes to draw it later, if the request is embedded.
    pub(super) sketches: Vec<(Sketch, Arc<Model>)>,
    /// The latest text for the live line.
    pub(super) standing: Option<String>,
    /// Whether the bytes end the answer to a stopped search.
    pub(super) shows_stop: bool,
    pub(super) end: Option<(Result<(), Ending>, Totals)>,
}

impl Spool {
    /// Lets `append` add to standard output. What one call adds is printed in one piece.
    pub(super) fn write(&self, append: impl FnOnce(&mut Vec<u8>)) {
        let mut contents = lock(&self.contents);
        let before = contents.bytes.len();
        append(&mut contents.bytes);
        if before < LARGE && contents.bytes.len() >= LARGE {
            self.changed.notify_all();
        }
        if contents.bytes.len() >= FULL {
            let is_full = |contents: &mut Contents| contents.bytes.len() >= FULL;
            drop(self.changed.wait_while(contents, is_full));
        }
    }

    /// Lets `append` end the answer to a stopped search, which the main thread would otherwise do.
    pub(super) fn write_stop(&self, append: impl FnOnce(&mut Vec<u8>)) {
        let mut contents = lock(&self.contents);
        append(&mut contents.bytes);
        contents.shows_stop = true;
    }

    /// Says whether the worker has found a solution that it has yet to write.
    pub(super) fn set_pending(&self, is_pending: bool) {
        self.is_pending.store(is_pending, Ordering::Relaxed);
    }

    /// Says that the worker has a file to write, even if standard output fails.
    pub(super) fn set_writes_file(&self) {
        self.writes_file.store(true, Ordering::Relaxed);
    }

    /// How many ticks a stopped run waits for the worker, while that is silent.
    pub(super) fn grace(&self) -> u32 {
        if self.is_pending.load(Ordering::Relaxed) { PENDING_TICKS } else { GRACE_TICKS }
    }

    pub(super) fn writes_file(&self) -> bool {
        self.writes_file.load(Ordering::Relaxed)
    }

    pub(super) fn note(&self, line: String) {
        lock(&self.contents).notes.push(line);
    }

    pub(super) fn keep(&self, sketch: Sketch, model: Arc<Model>) {
        lock(&self.contents).sketches.push((sketch, model));
    }

    /// Says where the search stands, on a terminal's live line.
    pub(super) fn show(&self, standing: String) {
        lock(&self.contents).standing = Some(standing);
    }

    pub(super) fn finish(&self, result: Result<(), Ending>, totals: Totals) {
        lock(&self.contents).end = Some((result, totals));
        self.changed.notify_all();
    }

    /// Discards a stopped worker's output until it has finished.
    pub(super) fn drain(&self, contents: &mut Contents) {
        let started = Instant::now();
        while contents.end.is_none() && started.elapsed() < TICK * PENDING_TICKS {
            contents.bytes.clear();
            self.swap(contents);
        }
    }

    /// Waits a tick at most, and exchanges the contents for `empty`.
    pub(super) fn swap(&self, empty: &mut Contents) {
        let can_wait = |held: &mut Contents| held.end.is_none() && held.bytes.len() < LARGE;
        let waited = self.changed.wait_timeout_while(lock(&self.contents), TICK, can_wait);
        let (mut contents, _) = waited.unwrap_or_else(PoisonError::into_inner);
        mem::swap(&mut *contents, empty);
        if empty.bytes.len() >= FULL {
            self.changed.notify_all();
        }
    }
}
