//! Time-tabling: the parts that tasks are sure to occupy form a profile, which the others must avoid.

use super::Task;
use crate::engine::{Context, Event, Fail, IntVar, Priority, Propagator, Setup, Status};

/// Starts that span more only have their bounds moved: holes in them cost more than they save.
const MAX_SPAN_WITH_HOLES: i64 = 1024;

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

impl Timetable {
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
        if length > 0 && lst - est <= MAX_SPAN_WITH_HOLES {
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
                    context.set_min(start, segment.end)?;
                    est = context.min(start);
                }
            }
            let count = self.profile.partition_point(|s| s.start < lst + length);
            for segment in self.profile[..count].iter().rev() {
                if segment.end <= lst {
                    break;
                } else if segment.start < lst + length && blocks(segment) {
                    context.set_max(start, segment.start - length)?;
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
}
