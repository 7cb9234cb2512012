//! Time-tabling: the parts that tasks are sure to occupy form a profile, which the others must avoid.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Task, User, watch};
use crate::engine::{Context, Fail, IntVar, Priority, Propagator, Reason, Setup, Status};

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
    users: Vec<User>,
    capacity: IntVar,
    /// Scratch: each time with a change of height, and what they add up to.
    events: Vec<(i64, i64)>,
    profile: Vec<Segment>,
    open: Vec<Open>,
    /// The tasks that may yet be present or absent.
    undecided: Vec<usize>,
}

pub fn post(users: &[User], capacity: IntVar, setup: &mut Setup) {
    let timetable = Timetable {
        users: users.to_vec(),
        capacity,
        events: Vec::new(),
        profile: Vec::new(),
        open: Vec::new(),
        undecided: Vec::new(),
    };
    watch(setup.add(timetable, Priority::Medium), users, capacity);
}

/// Cites that a task runs from `first` to `last` at least, with its least demand.
fn add_running(User { task, demand }: &User, first: i64, last: i64, reason: &mut Reason<'_>) {
    let length = reason.min(task.duration);
    reason.add(task.start.le(first));
    reason.add(task.start.gt(last - length));
    reason.add(task.duration.ge(length));
    reason.add(demand.ge(reason.min(*demand)));
    reason.add_each(task.presence);
}

/// The time in which a task is sure to run, and its least demand.
type CompulsoryPart<'a> = (Range<i64>, i128, &'a User);

fn is_focus(User { task, demand }: &User, reason: &Reason<'_>) -> bool {
    [task.start, task.duration, *demand].iter().any(|&it| reason.is_focus(it))
        || task.presence.is_some_and(|presence| reason.is_focus(presence.var))
}

/// The first of `parts` that together need more than `room` at `time`, if they do.
fn overfill<'a>(
    parts: &'a [CompulsoryPart<'a>],
    time: i64,
    room: i128,
) -> Option<(&'a [CompulsoryPart<'a>], i128)> {
    let mut height = 0;
    let last = parts.iter().position(|(part, demand, _)| {
        height += if part.contains(&time) { *demand } else { 0 };
        height > room
    });
    Some((&parts[..=last?], height))
}

impl Timetable {
    /// Cites the bounds of all tasks that can meet the focus, for a failure that no one point shows.
    fn explain_stretch(&self, reason: &mut Reason<'_>) {
        let span = |User { task, .. }: &User| {
            (reason.min(task.start), reason.max(task.start) + reason.max(task.duration))
        };
        let windows = self
            .users
            .iter()
            .filter(|it| is_focus(it, reason) && !reason.is_focus(self.capacity))
            .map(span);
        let (from, until) =
            windows.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((i64::MIN, i64::MAX));
        let is_near = |it: &&User| span(it).0 <= until && span(it).1 >= from;
        let present = self.users.iter().filter(|user| user.task.was_present(reason));
        let near: Vec<_> = present.filter(is_near).collect();
        near.iter().for_each(|user| reason.add_each(user.task.presence));
        let vars = near.iter().flat_map(|it| [it.task.start, it.task.duration, it.demand]);
        for side in vars.chain([self.capacity]).flat_map(|var| [var, -var]) {
            reason.add(side.ge(reason.min(side)));
        }
    }

    /// Cites, for each start that a task has, a point that it would cover and `others` leave no room at.
    fn explain_exclusion(
        &self,
        user: &User,
        others: &[CompulsoryPart<'_>],
        reason: &mut Reason<'_>,
    ) {
        let User { task: Task { start, duration, .. }, demand } = *user;
        let (mut time, lst, length) = (reason.min(start), reason.max(start), reason.min(duration));
        let (capacity, height) = (reason.max(self.capacity), reason.min(demand));
        reason.add_each(user.task.presence);
        for fact in [duration.ge(length.max(1)), demand.ge(height), self.capacity.le(capacity)] {
            reason.add(fact);
        }
        if height > capacity {
            return;
        }
        reason.add(start.ge(time));
        let mut ends: Vec<_> = others.iter().map(|(part, ..)| part.end - 1).collect();
        ends.sort_unstable();
        while time <= lst {
            let last = time + length - 1;
            let earlier = ends[..ends.partition_point(|&end| end < last)].iter().rev().copied();
            let mut points = [last].into_iter().chain(earlier).take_while(|&it| it >= time);
            let room = i128::from(capacity - height);
            let Some((point, (parts, _))) =
                points.find_map(|point| Some((point, overfill(others, point, room)?)))
            else {
                return reason.add_all();
            };
            let running = parts.iter().filter(|(part, ..)| part.contains(&point));
            let until = running.clone().fold(lst, |until, (part, ..)| until.min(part.end - 1));
            running.for_each(|(.., other)| add_running(other, point, until.max(point), reason));
            time = until.max(point) + 1;
        }
        reason.add(start.lt(time));
    }

    /// Builds the profile, and returns its peak.
    fn build(&mut self, context: &Context) -> Result<i64, Fail> {
        self.events.clear();
        self.profile.clear();
        self.open.clear();
        self.undecided.clear();
        for (index, user @ User { task, .. }) in self.users.iter().enumerate() {
            let is_present = task.is_present(context);
            if is_present != Some(true) {
                if is_present.is_none() {
                    self.undecided.push(index);
                }
                continue;
            }
            let (lst, demand) = (context.max(task.start), context.min(user.demand));
            let ect = context.min(task.start) + context.min(task.duration);
            if lst < ect && demand > 0 {
                self.events.extend([(lst, demand), (ect, -demand)]);
            }
            if context.size(task.start) | context.size(task.duration) | context.size(user.demand)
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

    /// Whether the profile leaves room for a task that is no part of it.
    fn admits(&self, User { task, demand }: &User, context: &Context) -> bool {
        let (mut est, lst) = (context.min(task.start), context.max(task.start));
        let length = context.min(task.duration);
        let room = context.max(self.capacity) - context.min(*demand);
        for segment in &self.profile[self.profile.partition_point(|s| s.end <= est)..] {
            if segment.start >= est + length || est > lst {
                break;
            } else if segment.height > room {
                est = segment.end;
            }
        }
        length == 0 || (room >= 0 && est <= lst)
    }

    /// Fits a task around the profile, and answers whether its sure part grew.
    fn fit(&self, open: &Open, peak: i64, context: &mut Context) -> Result<bool, Fail> {
        let User { task: Task { start, duration, .. }, demand } = self.users[open.task];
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
        // A removal notes the task that it excludes, counted from 1.
        context.note(0);
        let peak = self.build(context)?;
        context.set_min(self.capacity, peak)?;
        let mut status = Status::Fixpoint;
        for open in &self.open {
            if self.fit(open, peak, context)? {
                status = Status::Again;
            }
        }
        for &index in &self.undecided {
            if !self.admits(&self.users[index], context) {
                context.note(index + 1);
                context.refute(self.users[index].task.presence)?;
            }
        }
        Ok(if self.open.is_empty() && self.undecided.is_empty() {
            Status::Entailed
        } else {
            status
        })
    }

    /// Cites the tasks that overfill one point in time.
    fn explain(&self, reason: &mut Reason<'_>) {
        let excluded = reason.note().checked_sub(1);
        let mut parts: Vec<CompulsoryPart<'_>> = Vec::new();
        for (index, user @ User { task, demand }) in self.users.iter().enumerate() {
            if task.was_present(reason) && Some(index) != excluded {
                let end = reason.min(task.start) + reason.min(task.duration);
                parts.push((reason.max(task.start)..end, reason.min(*demand).into(), user));
            }
        }
        parts.retain(|(part, demand, _)| !part.is_empty() && *demand > 0);
        if let Some(user) = excluded.map(|index| &self.users[index]) {
            parts.sort_by_key(|&(_, demand, _)| Reverse(demand));
            return self.explain_exclusion(user, &parts, reason);
        }
        let focus = parts.iter().find(|it| is_focus(it.2, reason)).map(|it| it.0.clone());
        let capacity = reason.max(self.capacity);
        if let Some(own) = &focus {
            parts.retain(|(part, ..)| part.start < own.end && own.start < part.end);
        }
        parts.sort_by_key(|&(_, demand, user)| (!is_focus(user, reason), Reverse(demand)));
        // A step's own point is the end of the part that its opposite would add.
        let ends = focus.iter().flat_map(|own| [own.start, own.end - 1]);
        let mut times = ends.chain(parts.iter().map(|(part, ..)| part.start)).take(MAX_POINTS);
        let Some((time, (parts, height))) =
            times.find_map(|time| Some((time, overfill(&parts, time, capacity.into())?)))
        else {
            return self.explain_stretch(reason);
        };
        for (.., user) in parts.iter().filter(|(part, ..)| part.contains(&time)) {
            add_running(user, time, time, reason);
        }
        reason.add(
            self.capacity.le((height - 1).min(IntVar::LIMIT.into()).max(capacity.into()) as i64),
        );
    }
}
