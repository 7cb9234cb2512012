//! Standard output: the workers' spools, in order and promptly.

use std::io::{self, IsTerminal, Write};
use std::mem;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use anstream::AutoStream;

use super::ending::{Cause, Ending, Totals, tell};
use super::live::LiveLine;
use super::spool::{Contents, Spool, TICK};
use super::watch::Watch;
use super::writers::PARTIAL;
use crate::puzzle::picture::Sheet;
use crate::puzzle::{Format, Question};

/// Prints the answers. Pictures are held back, to make one document however the run ends.
pub(super) fn print(
    spools: &Receiver<Arc<Spool>>,
    question: Question,
    unanswered: &str,
    watch: &Watch,
    totals: &mut Totals,
) -> Result<(), Ending> {
    let mut writer =
        Writer { watch, totals, contents: Contents::default(), is_open: false, shows_stop: false };
    let mut out = io::stdout().lock();
    if question.is_colored {
        return writer.write_all(spools, unanswered, &mut AutoStream::always(out));
    }
    if question.format != Format::Svg {
        return writer.write_all(spools, unanswered, &mut out);
    }
    let mut sheet = Sheet::default();
    let result = writer.write_all(spools, unanswered, &mut sheet);
    let warning = match result {
        Ok(()) => None,
        Err(Ending::Stopped(_)) => Some(PARTIAL),
        Err(_) if sheet.is_empty() => return result,
        Err(_) => Some("partial: not every answer is drawn"),
    };
    result.and(write_now(&mut out, sheet.finish(warning).as_bytes()).map_err(Ending::unwritten))
}

/// Prints `text` at once, from the main thread.
pub(super) fn print_now(text: &[u8]) -> io::Result<()> {
    write_now(&mut io::stdout().lock(), text)
}

fn write_now(out: &mut dyn Write, text: &[u8]) -> io::Result<()> {
    out.write_all(text).and_then(|()| out.flush())
}

struct Writer<'a> {
    watch: &'a Watch,
    totals: &'a mut Totals,
    /// What was last taken from a spool.
    contents: Contents,
    /// Whether the output so far ends within a line, as only an open array of JSON does.
    is_open: bool,
    shows_stop: bool,
}

impl Writer<'_> {
    /// Prints the spools in order, up to the first that ends the run. It shows a stop if no worker has,
    /// as when an instance is still being read or set up.
    fn write_all(
        &mut self,
        spools: &Receiver<Arc<Spool>>,
        unanswered: &str,
        out: &mut dyn Write,
    ) -> Result<(), Ending> {
        let ending = loop {
            let printed = match spools.recv_timeout(TICK) {
                Ok(spool) => self.write(&spool, out),
                Err(RecvTimeoutError::Disconnected) if self.totals.some_ran_out => {
                    return Err(Ending::Stopped(Cause::InstanceLimit));
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {
                    self.watch.cause().map(Ending::Stopped).map_or(Ok(()), Err)
                }
            };
            if let Err(ending) = printed {
                break ending;
            }
        };
        if matches!(ending, Ending::Stopped(_)) && !self.shows_stop {
            // The stop is reported even if nobody reads this.
            let _ = write_now(out, if self.is_open { b"\n" } else { unanswered.as_bytes() });
        }
        Err(ending)
    }

    fn write(&mut self, spool: &Spool, out: &mut dyn Write) -> Result<(), Ending> {
        let (mut silent_ticks, mut live) = (0, LiveLine::default());
        let contents = &mut self.contents;
        loop {
            spool.swap(contents);
            if let Some((_, batch)) = &mut contents.end {
                self.totals.add(mem::take(batch));
            }
            if !contents.bytes.is_empty() || !contents.notes.is_empty() {
                live.clear();
            }
            self.shows_stop |= mem::take(&mut contents.shows_stop);
            if let Some(&last) = contents.bytes.last() {
                self.is_open = last != b'\n';
                let written = write_now(out, &contents.bytes);
                if written.is_err() && spool.writes_file() {
                    self.watch.cancel();
                    spool.drain(contents);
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
            if !self.is_open || !io::stdout().is_terminal() {
                live.update(standing, self.watch.started);
            }
            if let Some(cause) = self.watch.cause() {
                silent_ticks += 1;
                if silent_ticks > spool.grace() {
                    return Err(Ending::Stopped(cause));
                }
            }
        }
    }
}
