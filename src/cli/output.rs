//! Ordered, buffered and prompt output.
//!
//! A worker appends to its batch's [`Spool`]. The printer empties the oldest spool whenever it is
//! large, finished, or a tick has passed, so a slow listing shows each line and a fast one makes few
//! system calls. A worker whose spool is full waits, which bounds memory.

use std::io::{self, IsTerminal, Write};
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};

use super::ending::{Cause, Ending, Totals, tell};
use super::live::LiveLine;
use super::watch::Watch;
use crate::problems::picture::{SVG, Sheet};
use crate::problems::problem::{Format, Question};

pub(super) const PARTIAL: &str = "partial: the search was stopped";
pub(super) const UNKNOWN: &str = r#"{"status":"unknown"}"#;

const TICK: Duration = Duration::from_millis(10);

/// A spool of this many bytes is printed without waiting for the tick.
const LARGE: usize = 1 << 16;
const FULL: usize = 1 << 18;

/// How many ticks a stopped run waits for a silent worker to hand in what it found. Not all set-up
/// work looks at the clock, and the time limit is promised to within 100 ms.
const GRACE_TICKS: u32 = 5;

/// The same for a worker that holds a solution, which is worth more than the promise.
const HOLDING_TICKS: u32 = 90;

/// The output of one batch, on its way from a worker to the printer.
#[derive(Default)]
pub(super) struct Spool {
    contents: Mutex<Contents>,
    changed: Condvar,
    is_holding: AtomicBool,
    owes_file: AtomicBool,
}

#[derive(Default)]
struct Contents {
    bytes: Vec<u8>,
    /// Lines for standard error.
    notes: Vec<String>,
    /// The latest text for the live line.
    standing: Option<String>,
    /// Whether the bytes end the answer to a stopped search.
    shows_stop: bool,
    end: Option<(Result<(), Ending>, Totals)>,
}

impl Spool {
    /// Lets `append` add to standard output. What one call adds is printed in one piece.
    pub(super) fn write(&self, append: impl FnOnce(&mut Vec<u8>)) {
        let mut contents = self.lock();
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

    /// Lets `append` end the answer to a stopped search, which the printer would otherwise do.
    pub(super) fn write_stop(&self, append: impl FnOnce(&mut Vec<u8>)) {
        let mut contents = self.lock();
        append(&mut contents.bytes);
        contents.shows_stop = true;
    }

    /// Says whether the worker has found a solution that it has yet to write.
    pub(super) fn hold(&self, is_holding: bool) {
        self.is_holding.store(is_holding, Ordering::Relaxed);
    }

    /// Says that the worker has a file to write, even if standard output fails.
    pub(super) fn owe_file(&self) {
        self.owes_file.store(true, Ordering::Relaxed);
    }

    pub(super) fn note(&self, line: String) {
        self.lock().notes.push(line);
    }

    /// Says where the search stands, on a terminal's live line.
    pub(super) fn show(&self, standing: String) {
        self.lock().standing = Some(standing);
    }

    pub(super) fn finish(&self, result: Result<(), Ending>, totals: Totals) {
        self.lock().end = Some((result, totals));
        self.changed.notify_all();
    }

    /// Stops the worker, and discards its output until it has finished.
    fn wind_up(&self, contents: &mut Contents, watch: &Watch) {
        watch.cancel();
        let started = Instant::now();
        while contents.end.is_none() && started.elapsed() < TICK * HOLDING_TICKS {
            contents.bytes.clear();
            self.swap(contents);
        }
    }

    /// Waits a tick at most, and exchanges the contents for `empty`.
    fn swap(&self, empty: &mut Contents) {
        let can_wait = |held: &mut Contents| held.end.is_none() && held.bytes.len() < LARGE;
        let waited = self.changed.wait_timeout_while(self.lock(), TICK, can_wait);
        let (mut contents, _) = waited.unwrap_or_else(PoisonError::into_inner);
        mem::swap(&mut *contents, empty);
        if empty.bytes.len() >= FULL {
            self.changed.notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether standard output is a terminal, and neither it nor `NO_COLOR` rules colour out.
pub(super) fn takes_color() -> bool {
    io::stdout().is_terminal() && AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Prints the answers. Pictures are held back, to make one document however the run ends.
pub(super) fn print(
    spools: &Receiver<Arc<Spool>>,
    question: Question,
    unanswered: &str,
    watch: &Watch,
    totals: &mut Totals,
) -> Result<(), Ending> {
    let mut out = io::stdout().lock();
    if question.is_colored {
        return print_spools(spools, &mut AutoStream::always(out), unanswered, watch, totals);
    }
    if question.format != Format::Own(SVG) {
        return print_spools(spools, &mut out, unanswered, watch, totals);
    }
    let mut sheet = Sheet::default();
    let result = print_spools(spools, &mut sheet, unanswered, watch, totals);
    let warning = match result {
        Ok(()) => None,
        Err(Ending::Stopped(_)) => Some(PARTIAL),
        Err(_) if sheet.is_empty() => return result,
        Err(_) => Some("partial: not every answer is drawn"),
    };
    let written = out.write_all(sheet.finish(warning).as_bytes());
    result.and(written.and_then(|()| out.flush()).map_err(Ending::unwritten))
}

/// Ends the output of a stopped run. The stop is reported even if nobody reads this.
pub(super) fn show_stop(out: &mut dyn Write, text: &str) {
    let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}

/// How the output so far ends.
#[derive(Default)]
struct Tail {
    /// Within a line, as only an open array of JSON does.
    is_open: bool,
    shows_stop: bool,
}

/// Prints the spools in order, up to the first that ends the run. It shows a stop if no worker has,
/// as when an instance is still being read or set up.
fn print_spools(
    spools: &Receiver<Arc<Spool>>,
    out: &mut dyn Write,
    unanswered: &str,
    watch: &Watch,
    totals: &mut Totals,
) -> Result<(), Ending> {
    let (mut contents, mut tail) = (Contents::default(), Tail::default());
    let ending = loop {
        let printed = match spools.recv_timeout(TICK) {
            Ok(spool) => print_spool(&spool, out, &mut contents, &mut tail, watch, totals),
            Err(RecvTimeoutError::Disconnected) if totals.some_ran_out => {
                return Err(Ending::Stopped(Cause::InstanceLimit));
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {
                watch.cause().map(Ending::Stopped).map_or(Ok(()), Err)
            }
        };
        if let Err(ending) = printed {
            break ending;
        }
    };
    if matches!(ending, Ending::Stopped(_)) && !tail.shows_stop {
        show_stop(out, if tail.is_open { "\n" } else { unanswered });
    }
    Err(ending)
}

fn print_spool(
    spool: &Spool,
    out: &mut dyn Write,
    contents: &mut Contents,
    tail: &mut Tail,
    watch: &Watch,
    totals: &mut Totals,
) -> Result<(), Ending> {
    let (mut silent_ticks, mut live) = (0, LiveLine::default());
    loop {
        spool.swap(contents);
        if let Some((_, batch)) = &mut contents.end {
            totals.stats += batch.stats;
            totals.some_did_not_pass |= batch.some_did_not_pass;
            totals.some_ran_out |= batch.some_ran_out;
            totals.history = batch.history.take().or(totals.history.take());
        }
        if !contents.bytes.is_empty() || !contents.notes.is_empty() {
            live.clear();
        }
        tail.shows_stop |= mem::take(&mut contents.shows_stop);
        if let Some(&last) = contents.bytes.last() {
            tail.is_open = last != b'\n';
            let written = out.write_all(&contents.bytes).and_then(|()| out.flush());
            if written.is_err() && spool.owes_file.load(Ordering::Relaxed) {
                spool.wind_up(contents, watch);
            }
            written.map_err(Ending::unwritten)?;
            contents.bytes.clear();
            silent_ticks = 0;
        }
        contents.notes.drain(..).for_each(tell);
        let standing = contents.standing.take();
        if let Some((result, _)) = contents.end.take() {
            return result;
        }
        // It would be drawn over an open line.
        if !tail.is_open || !io::stdout().is_terminal() {
            live.update(standing, watch.started);
        }
        if let Some(cause) = watch.cause() {
            silent_ticks += 1;
            let patience = match spool.is_holding.load(Ordering::Relaxed) {
                true => HOLDING_TICKS,
                false => GRACE_TICKS,
            };
            if silent_ticks > patience {
                return Err(Ending::Stopped(cause));
            }
        }
    }
}
