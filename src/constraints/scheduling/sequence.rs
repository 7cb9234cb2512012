//! One task at a time: overload checking, edge finding, detectable precedences and not-last.
//!
//! The rules are Vilím's. Each earliest completion of a set is found by one scan in order of
//! earliest start, which makes a run quadratic but beats his trees at the usual sizes.

use super::Task;
use super::window::{Timeline, Window};
use crate::engine::{Context, Event, Fail, Priority, Propagator, Setup, Status};

/// The completion time of no tasks.
const NEVER: i64 = i64::MIN;

/// Edge finding and not-last visit about this many windows of a group at most, to bound a run.
/// Groups of up to 512 tasks get the whole rules.
const MAX_VISITS: usize = 512 * 512;

struct Sequence {
    timelines: [Timeline; 2],
    tasks: Vec<Task>,
    /// The positions of the tasks whose duration or presence was not fixed at the root.
    elastic: Vec<usize>,
    /// Scratch: the tasks of a group that must start before one of them can end.
    urgent: Vec<Window>,
    /// Scratch: the tasks that are sure to take time, the latest to complete first.
    blockers: Vec<Blocker>,
}

/// A task's earliest completion, and the two least latest starts of it and those before it, each with its task.
struct Blocker {
    ect: i64,
    starts: [(i64, usize); 2],
}

/// Takes tasks whose durations are not negative.
pub fn post(mut tasks: Vec<Task>, setup: &mut Setup) {
    tasks.retain(|task| setup.max(task.duration) > 0);
    if tasks.len() < 2 {
        return;
    }
    let is_elastic = |task: &Task| task.presence.is_some() || !setup.is_fixed(task.duration);
    let sequence = Sequence {
        timelines: Timeline::both(&tasks),
        elastic: ((0..tasks.len()).filter(|&task| is_elastic(&tasks[task]))).collect(),
        tasks: tasks.clone(),
        urgent: Vec::new(),
        blockers: Vec::new(),
    };
    setup
        .add(sequence, Priority::Slow)
        .on(Event::Bounds, tasks.iter().map(|task| task.start))
        .on(Event::Min, tasks.iter().map(|task| task.duration))
        .on_true(tasks.iter().filter_map(|task| task.presence))
        .costs(512 + 12 * tasks.len().saturating_mul(tasks.len()).min(1 << 26) as u32, 0, 0);
}

/// The earliest completion of a whole group. That it is by `end` bounds every later sum.
fn completion(group: &[Window], end: i64) -> Result<i64, Fail> {
    group.iter().try_fold(NEVER, |time, window| {
        let time = time.max(window.est) + window.length;
        if time > end { Err(Fail) } else { Ok(time) }
    })
}

/// A task that cannot end by `deadline` together with all that must, comes after them all.
fn find_edges(
    timeline: &Timeline,
    group: &[Window],
    deadline: i64,
    context: &mut Context,
) -> Result<(), Fail> {
    // When the tasks that are due end, alone and with the worst of those that could join them.
    let (mut due, mut with_one) = (NEVER, NEVER);
    let mut count = 0;
    for window in group.iter().take_while(|window| window.est < deadline) {
        let next = due.max(window.est) + window.length;
        let is_due = window.lct <= deadline;
        with_one = next.max(with_one + if is_due { window.length } else { 0 });
        due = if is_due { next } else { due };
        count += 1;
    }
    if due > deadline {
        return Err(Fail);
    } else if with_one <= deadline {
        return Ok(());
    }
    let group = &group[..count];
    let lengths = group.iter().filter(|w| w.lct <= deadline).map(|w| w.length);
    let (mut rest, mut time) = (lengths.sum::<i64>(), NEVER);
    for window in group {
        let next = time.max(window.est) + window.length;
        if window.lct <= deadline {
            (time, rest) = (next, rest - window.length);
        } else if next + rest > deadline {
            timeline.start_from(window, due, context)?;
        }
    }
    Ok(())
}

/// The earliest completion of the tasks other than `window` that must start before `time`,
/// and the latest of their latest starts.
#[inline]
fn starting_before(group: &[Window], window: &Window, time: i64) -> (i64, i64) {
    let (mut end, mut last) = (NEVER, NEVER);
    for other in group.iter().take_while(|other| other.est < time) {
        let counts = (other.lst() < time) & (other.task != window.task);
        let next = (end.max(other.est) + other.length, last.max(other.lst()));
        (end, last) = if counts { next } else { (end, last) };
    }
    (end, last)
}

impl Sequence {
    fn find_blockers(&mut self, context: &Context) {
        let blocker = |(at, task): (usize, &Task)| {
            let (length, none) = (task.length(context), (i64::MAX, usize::MAX));
            let starts = [(context.max(task.start), at), none];
            (length > 0).then(|| Blocker { ect: context.min(task.start) + length, starts })
        };
        self.blockers.clear();
        self.blockers.extend(self.tasks.iter().enumerate().filter_map(blocker));
        self.blockers.sort_unstable_by_key(|blocker| -blocker.ect);
        for at in 1..self.blockers.len() {
            let (own, [least, second]) =
                (self.blockers[at].starts[0], self.blockers[at - 1].starts);
            self.blockers[at].starts = [least.min(own), second.min(least.max(own))];
        }
    }

    /// A task must end before any other that cannot precede it, or take no time, or be absent.
    fn shorten(&self, at: usize, context: &mut Context) -> Result<(), Fail> {
        let task = &self.tasks[at];
        let (est, lst) = (context.min(task.start), context.max(task.start));
        let later = &self.blockers[..self.blockers.partition_point(|blocker| blocker.ect > lst)];
        let starts = later.last().into_iter().flat_map(|blocker| blocker.starts);
        let next =
            starts.filter(|&(_, other)| other != at).min().map_or(i64::MAX, |(start, _)| start);
        let room = next.saturating_sub(est).max(0);
        match task.is_present(context) {
            Some(true) => context.set_max(task.duration, room),
            _ if room < context.min(task.duration) => context.refute(task.presence),
            _ => Ok(()),
        }
    }
}

impl Propagator for Sequence {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let mut is_entailed = true;
        for timeline in &mut self.timelines {
            timeline.read(context);
            for (group, end) in timeline.groups() {
                is_entailed = false;
                let all_done = completion(group, end)?;
                let last_ect = group.iter().map(Window::ect).fold(NEVER, i64::max);
                self.urgent.clear();
                (self.urgent).extend(group.iter().filter(|window| window.lst() < last_ect));
                let mut deadline = NEVER;
                for (index, window) in group.iter().enumerate() {
                    let is_affordable = index * group.len() < MAX_VISITS;
                    if is_affordable && window.lct < all_done && window.lct != deadline {
                        deadline = window.lct;
                        find_edges(timeline, group, deadline, context)?;
                    }
                    if window.est == window.lst() {
                        continue;
                    }
                    let (ready, _) = starting_before(&self.urgent, window, window.ect());
                    timeline.start_from(window, ready, context)?;
                    if is_affordable && window.lst() < all_done {
                        let (done, last) = starting_before(group, window, window.lct);
                        if done > window.lst() {
                            timeline.end_by(window, last, context)?;
                        }
                    }
                }
            }
        }
        if !self.elastic.is_empty() {
            self.find_blockers(context);
        }
        for &at in &self.elastic {
            let task = &self.tasks[at];
            if task.is_present(context).is_none_or(|is| is && !context.is_fixed(task.duration)) {
                is_entailed = false;
                self.shorten(at, context)?;
            }
        }
        Ok(if is_entailed { Status::Entailed } else { Status::Again })
    }
}
