//! The time in which each task must run, seen forwards or backwards.
//!
//! A task counts with its least duration: shortening tasks keeps every schedule valid.
//! One that may be absent takes no time.

use super::Task;
use crate::engine::{Context, Domains, Fail, IntVar};

/// A task's earliest start, latest completion and least duration.
#[derive(Clone, Copy)]
pub struct Window {
    pub est: i64,
    pub lct: i64,
    pub length: i64,
    /// Its position among the propagator's tasks.
    pub task: usize,
}

impl Window {
    /// The earliest completion.
    #[inline]
    pub fn ect(&self) -> i64 {
        self.est + self.length
    }

    /// The latest start.
    #[inline]
    pub fn lst(&self) -> i64 {
        self.lct - self.length
    }
}

/// All tasks in one direction of time, so that a rule for starts also serves for ends.
pub struct Timeline {
    /// Their starts are negated if time runs backwards.
    tasks: Vec<Task>,
    is_backwards: bool,
    /// By earliest start, as of the last [`Self::read`]. The order changes little between runs.
    windows: Vec<Window>,
}

impl Timeline {
    pub fn both(tasks: &[Task]) -> [Self; 2] {
        let view = |is_backwards, start: IntVar| if is_backwards { -start } else { start };
        let window = |task| Window { est: 0, lct: 0, length: 0, task };
        [false, true].map(|is_backwards| Self {
            tasks: (tasks.iter().map(|t| Task { start: view(is_backwards, t.start), ..*t }))
                .collect(),
            is_backwards,
            windows: (0..tasks.len()).map(window).collect(),
        })
    }

    /// Takes the windows from the current domains.
    pub fn read(&mut self, domains: &Domains) {
        for window in &mut self.windows {
            let task = &self.tasks[window.task];
            window.length = task.length(domains);
            let shift = if self.is_backwards { window.length } else { 0 };
            window.est = domains.min(task.start) - shift;
            window.lct = domains.max(task.start) - shift + window.length;
        }
        // Tasks that may take no time go last.
        (self.windows).sort_unstable_by_key(|w| if w.length == 0 { i64::MAX } else { w.est });
    }

    /// The groups of two or more tasks that no other window overlaps, each with its latest end.
    pub fn groups(&self) -> impl Iterator<Item = (&[Window], i64)> {
        let count = self.windows.iter().rposition(|w| w.length > 0);
        let mut rest = &self.windows[..count.map_or(0, |last| last + 1)];
        std::iter::from_fn(move || {
            let (mut count, mut end) = (1, rest.first()?.lct);
            while let Some(next) = rest.get(count).filter(|next| next.est < end) {
                (count, end) = (count + 1, end.max(next.lct));
            }
            Some((rest.split_off(..count)?, end))
        })
        .filter(|(group, _)| group.len() > 1)
    }

    /// Makes a task start at `time` or later.
    #[inline]
    pub fn start_from(
        &self,
        window: &Window,
        time: i64,
        context: &mut Context,
    ) -> Result<(), Fail> {
        if time <= window.est {
            return Ok(());
        }
        let shift = if self.is_backwards { window.length } else { 0 };
        context.set_min(self.tasks[window.task].start, time + shift)
    }

    /// Makes a task end by `time`.
    pub fn end_by(&self, window: &Window, time: i64, context: &mut Context) -> Result<(), Fail> {
        let shift = if self.is_backwards { 0 } else { window.length };
        context.set_max(self.tasks[window.task].start, time - shift)
    }
}
