//! The buffer between a worker and the main thread.
//!
//! The main thread empties the oldest spool whenever it is large, finished, or a tick has passed, so a
//! slow listing shows each line and a fast one makes few system calls. A worker whose spool is full
//! waits, which bounds memory.

use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::ending::{Ending, Totals};
use crate::threads::lock;

pub(super) const TICK: Duration = Duration::from_millis(10);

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

    pub(super) fn is_pending(&self) -> bool {
        self.is_pending.load(Ordering::Relaxed)
    }

    pub(super) fn writes_file(&self) -> bool {
        self.writes_file.load(Ordering::Relaxed)
    }

    pub(super) fn note(&self, line: String) {
        lock(&self.contents).notes.push(line);
    }

    /// Says where the search stands, on a terminal's live line.
    pub(super) fn show(&self, standing: String) {
        lock(&self.contents).standing = Some(standing);
    }

    pub(super) fn finish(&self, result: Result<(), Ending>, totals: Totals) {
        lock(&self.contents).end = Some((result, totals));
        self.changed.notify_all();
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
