//! Time-tabling: the parts that tasks are sure to occupy form a profile, which the others must avoid.

use super::Task;
use crate::engine::{Context, Event, Fail, IntVar, Priority, Propagator, Reason, Setup, Status};

/// Starts that span more only have their bounds moved: holes in them cost more than they save.
const MAX_SPAN_WITH_HOLES: i64 = 1024;

/// A push that would take more steps than this ends in a long one.
const MAX_STEPS: usize = 32;
/// A reason tries at most this many points in time.
const MAX_POINTS: usize = 1 << 10;

/// A stretch of time in which the same tasks are sure to run.
#[derive(Clone, Copy)]
struct Segment {
    start: i64,
    end: i64,
    height: i64,
}

/// A task that is not fixed, as it was when the profile was built.
struct Open {
    task: usize,
    lst: i64,
    ect: i64,
    demand: i64,
}

struct Timetable {
    tasks: Vec<Task>,
    capacity: IntVar,
    /// Scratch: each time with a change of height, and what they add up to.
    events: Vec<(i64, i64)>,
    profile: Vec<Segment>,
    open: Vec<Open>,
}

pub fn post(tasks: &[Task], capacity: IntVar, setup: &mut Setup) {
    let timetable = Timetable {
        tasks: tasks.to_vec(),
        capacity,
        events: Vec::new(),
        profile: Vec::new(),
        open: Vec::new(),
    };
    setup
        .add(timetable, Priority::Medium)
        .on(Event::Bounds, tasks.iter().map(|task| task.start))
        .on(Event::Min, tasks.iter().flat_map(|t| [t.duration, t.demand]))
        .on(Event::Max, [capacity]);
}

/// Cites that a task runs from `first` to `last` at least, with its least demand.
fn add_running(task: &Task, first: i64, last: i64, reason: &mut Reason<'_>) {
    let length = reason.min(task.duration);
    reason.add(task.start.le(first));
    reason.add(task.start.gt(last - length));
    reason.add(task.duration.ge(length));
    reason.add(task.demand.ge(reason.min(task.demand)));
}

impl Timetable {
    /// Cites the bounds of all tasks that can meet the focus, for a failure that no one point shows.
    fn explain_stretch(&self, reason: &mut Reason<'_>) {
        let is_focus = |task: &&Task| {
            [task.start, task.duration, task.demand].iter().any(|&it| reason.is_focus(it))
        };
        let span = |task: &Task| {
            (reason.min(task.start), reason.max(task.start) + reason.max(task.duration))
        };
        let windows = self
            .tasks
            .iter()
            .filter(|it| is_focus(it) && !reason.is_focus(self.capacity))
            .map(span);
        let (from, until) =
            windows.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((i64::MIN, i64::MAX));
        let near: Vec<_> =
            self.tasks.iter().filter(|it| span(it).0 <= until && span(it).1 >= from).collect();
        let vars = near.iter().flat_map(|task| [task.start, task.duration, task.demand]);
        for side in vars.chain([self.capacity]).flat_map(|var| [var, -var]) {
            reason.add(side.ge(reason.min(side)));
        }
    }

    /// Builds the profile, and returns its peak.
    fn build(&mut self, context: &Context) -> Result<i64, Fail> {
        self.events.clear();
        self.profile.clear();
        self.open.clear();
        for (index, task) in self.tasks.iter().enumerate() {
            let (lst, demand) = (context.max(task.start), context.min(task.demand));
            let ect = context.min(task.start) + context.min(task.duration);
            if lst < ect && demand > 0 {
                self.events.extend([(lst, demand), (ect, -demand)]);
            }
            if context.size(task.start) | context.size(task.duration) | context.size(task.demand)
                > 1
            {
                self.open.push(Open { task: index, lst, ect, demand });
            }
        }
        self.events.sort_unstable_by_key(|event| event.0);
        // Starts may sort before the ends at the same time, so a partial sum can pass i64.
        let (mut sum, mut peak) = (0, 0);
        let capacity = i128::from(context.max(self.capacity));
        for pair in self.events.windows(2) {
            let (start, end) = (pair[0].0, pair[1].0);
            sum += i128::from(pair[0].1);
            if start < end && sum > 0 {
                if sum > capacity {
                    return Err(Fail);
                }
                let height = sum as i64;
                self.profile.push(Segment { start, end, height });
                peak = peak.max(height);
            }
        }
        Ok(peak)
    }

    /// Fits a task around the profile, and answers whether its sure part grew.
    fn fit(&self, open: &Open, peak: i64, context: &mut Context) -> Result<bool, Fail> {
        let Task { start, duration, demand } = self.tasks[open.task];
        let (capacity, length) = (context.max(self.capacity), context.min(duration));
        if open.demand > capacity {
            context.set_max(duration, 0)?;
            return Ok(false);
        } else if length > 0 {
            context.set_min(self.capacity, open.demand)?;
            context.set_max(demand, capacity)?;
        }
        if peak + context.max(demand) <= capacity {
            return Ok(false);
        }
        let is_own = |s: &Segment| s.end.min(open.ect) > s.start.max(open.lst);
        let blocks = |s: &Segment| s.height + open.demand > capacity && !is_own(s);
        let after = |time| &self.profile[self.profile.partition_point(|s| s.end <= time)..];
        let (mut est, mut lst) = (context.min(start), context.max(start));
        if length > 0 && lst - est <= MAX_SPAN_WITH_HOLES && !context.is_learning() {
            for segment in after(est).iter().take_while(|s| s.start < lst + length) {
                if blocks(segment) {
                    context.remove_range(start, segment.start - length + 1, segment.end - 1)?;
                }
            }
        } else if length > 0 {
            for segment in after(est) {
                if segment.start >= est + length {
                    break;
                } else if segment.end > est && blocks(segment) {
                    push(start, segment.end, length, context)?;
                    est = context.min(start);
                }
            }
            let count = self.profile.partition_point(|s| s.start < lst + length);
            for segment in self.profile[..count].iter().rev() {
                if segment.end <= lst {
                    break;
                } else if segment.start < lst + length && blocks(segment) {
                    push(-start, length - segment.start, length, context)?;
                    lst = context.max(start);
                }
            }
        }
        if !context.is_fixed(duration) || !context.is_fixed(demand) {
            let lct = context.max(start) + context.max(duration);
            for segment in after(context.max(start)).iter().take_while(|s| s.start < lct) {
                if is_own(segment) {
                    context.set_max(demand, capacity - segment.height + open.demand)?;
                } else if blocks(segment) {
                    context.set_max(duration, (segment.start - context.min(start)).max(0))?;
                }
            }
        }
        let (lst, ect) = (context.max(start), context.min(start) + length);
        Ok(lst < ect && (lst, ect) != (open.lst, open.ect))
    }
}

/// Raises a minimum. While learning it goes a task's length at a time, so that each step has one
/// point in time for its reason.
fn push(var: IntVar, bound: i64, length: i64, context: &mut Context) -> Result<(), Fail> {
    for _ in 0..if context.is_learning() { MAX_STEPS } else { 0 } {
        let next = context.min(var) + length;
        if next >= bound {
            break;
        }
        context.set_min(var, next)?;
    }
    context.set_min(var, bound)
}

impl Propagator for Timetable {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let peak = self.build(context)?;
        context.set_min(self.capacity, peak)?;
        let mut status = Status::Fixpoint;
        for open in &self.open {
            if self.fit(open, peak, context)? {
                status = Status::Again;
            }
        }
        Ok(if self.open.is_empty() { Status::Entailed } else { status })
    }

    /// Cites the tasks that overfill one point in time.
    fn explain(&self, reason: &mut Reason<'_>) {
        let sure = |task: &Task| {
            let part = reason.max(task.start)..reason.min(task.start) + reason.min(task.duration);
            (part, i128::from(reason.min(task.demand)))
        };
        let is_focus = |task: &Task| {
            [task.start, task.duration, task.demand].iter().any(|&it| reason.is_focus(it))
        };
        let mut parts: Vec<_> = self.tasks.iter().map(|task| (sure(task), task)).collect();
        parts.retain(|((part, demand), _)| !part.is_empty() && *demand > 0);
        let focus =
            parts.iter().find(|(_, task)| is_focus(task)).map(|((part, _), _)| part.clone());
        let capacity = reason.max(self.capacity);
        if let Some(own) = &focus {
            parts.retain(|((part, _), _)| part.start < own.end && own.start < part.end);
        }
        parts.sort_by_key(|((_, demand), task)| (!is_focus(task), std::cmp::Reverse(*demand)));
        let running = |time: i64| parts.iter().filter(move |((part, _), _)| part.contains(&time));
        let is_full = |&time: &i64| running(time).map(|it| it.0.1).sum::<i128>() > capacity.into();
        // A step's own point is the end of the part that its opposite would add.
        let ends = focus.iter().flat_map(|own| [own.start, own.end - 1]);
        let starts = parts.iter().map(|((part, _), _)| part.start);
        let Some(time) = ends.chain(starts).take(MAX_POINTS).find(is_full) else {
            return self.explain_stretch(reason);
        };
        let mut height = 0;
        for ((_, demand), task) in running(time) {
            if height <= capacity.into() {
                height += demand;
                add_running(task, time, time, reason);
            }
        }
        reason.add(
            self.capacity.le((height - 1).min(IntVar::LIMIT.into()).max(capacity.into()) as i64),
        );
    }
}
