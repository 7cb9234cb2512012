//! The progress bar of a count.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::cli::live::{DELAY, has_terminal};
use crate::cli::task::Task;
use crate::count::{Count, Observer, Part, Work};
use crate::{Error, Outcome};

const WHOLE: u32 = 1_000_000;

/// Instances are counted side by side, but only one at a time has the line.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) struct Bar {
    start: Instant,
    /// The millionths that earlier runs left to do.
    inherited: u32,
    bar: Option<ProgressBar>,
}

impl Bar {
    pub fn new(done: u32) -> Self {
        Self { start: Instant::now(), inherited: WHOLE.saturating_sub(done), bar: None }
    }

    /// Finishes a count, with the bar if that is to be shown.
    pub fn follow(
        &mut self,
        count: &mut Count<'_>,
        work: Work,
        task: &Task<'_>,
    ) -> Result<Outcome<Work>, Error> {
        // Observing cuts parts by the clock, so the figures of `--stats` would not repeat from run to run.
        // The share of the work that is done says nothing of when a limit is reached.
        let is_shown = has_terminal()
            && !task.request.is_embedded
            && !task.request.stats
            && task.request.flags.count_limit.is_none();
        let observer: Observer<'_> = &mut |parts, _| {
            self.update(parts);
            ControlFlow::Continue(())
        };
        count.finish(work, is_shown.then_some(observer))
    }

    /// Draws the bar if it is time to, and returns the millionths that are done.
    pub fn update(&mut self, unfinished: &[Part]) -> u32 {
        let left = unfinished.iter().map(|part| part.share).sum::<f64>().min(1.0);
        let done = WHOLE - (left * f64::from(self.inherited)).ceil() as u32;
        let elapsed = self.start.elapsed();
        if elapsed >= DELAY && has_terminal() && !IS_TAKEN.swap(true, Ordering::Relaxed) {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg:24}");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            self.bar = Some(ProgressBar::new(WHOLE.into()).with_style(style));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(done.into());
            let estimate = Duration::try_from_secs_f64(elapsed.as_secs_f64() * left / (1.0 - left));
            bar.set_message(match estimate {
                Ok(time) if time.as_secs() < u32::MAX.into() => {
                    format!("about {} left", HumanDuration(time))
                }
                _ => "no end in sight".into(),
            });
        }
        done
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
            IS_TAKEN.store(false, Ordering::Relaxed);
        }
    }
}
