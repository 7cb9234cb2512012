//! Overload checking: the tasks that lie within a window must fit there, by duration times demand.
//! An optional task that would overfill a window is absent.

use super::{User, watch};
use crate::engine::{Context, Fail, IntVar, Priority, Propagator, Reason, Setup, Status};

/// The check is quadratic, so more tasks than this go without.
const MAX_TASKS: usize = 256;

/// A task's earliest start, latest completion and least energy.
#[derive(Clone, Copy, Default)]
struct Load {
    task: usize,
    est: i64,
    lct: i64,
    energy: i128,
    is_present: bool,
}

struct Overload {
    users: Vec<User>,
    capacity: IntVar,
    /// By latest completion, as of the last run.
    loads: Vec<Load>,
    /// Scratch: those that have energy and are not absent.
    live: Vec<Load>,
}

pub fn post(users: &[User], capacity: IntVar, setup: &mut Setup) {
    if (3..=MAX_TASKS).contains(&users.len()) {
        let loads = (0..users.len()).map(|task| Load { task, ..Load::default() }).collect();
        let overload = Overload { users: users.to_vec(), capacity, loads, live: Vec::new() };
        watch(setup.add(overload, Priority::Slow), users, capacity);
    }
}

impl Propagator for Overload {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        for load in &mut self.loads {
            let User { task, demand } = &self.users[load.task];
            let is_present = task.is_present(context);
            let length = if is_present == Some(false) { 0 } else { context.min(task.duration) };
            (load.est, load.lct) = (context.min(task.start), context.max(task.start) + length);
            load.energy = i128::from(length) * i128::from(context.min(*demand));
            load.is_present = is_present == Some(true);
        }
        self.loads.sort_unstable_by_key(|load| load.lct);
        self.live.clear();
        self.live.extend(self.loads.iter().filter(|load| load.energy > 0));
        let capacity = i128::from(context.max(self.capacity));
        let (mut total, mut most) = (0_i128, 0);
        for load in &self.live {
            match load.is_present {
                true => total = total.saturating_add(load.energy),
                false => most = most.max(load.energy),
            }
        }
        // A window of this length holds all that is present, and any one more.
        let ample =
            (total.saturating_add(most) / capacity.max(1)).min(i64::MAX as i128 - 1) as i64 + 1;
        for (at, first) in self.live.iter().enumerate() {
            // That of the present tasks, and the largest of the others.
            let (mut energy, mut extra, mut largest) = (0, 0, 0);
            let ended = self.live[..at].partition_point(|load| load.lct <= first.est);
            let near = self.live[ended..].iter().take_while(|load| load.lct - first.est < ample);
            for load in near.filter(|load| load.est >= first.est) {
                if load.is_present {
                    energy += load.energy;
                } else if load.energy > extra {
                    (extra, largest) = (load.energy, load.task);
                }
                let room = capacity * i128::from(load.lct - first.est) - energy;
                if extra > room {
                    context.note(first.task * MAX_TASKS + load.task);
                    if room < 0 {
                        return Err(Fail);
                    }
                    context.refute(self.users[largest].task.presence)?;
                    extra = 0;
                }
            }
        }
        let is_settled = |load: &Load| self.users[load.task].is_settled(context);
        // Only counting asks, and other propagators check what this one would.
        let is_entailed = !context.is_learning() && self.loads.iter().all(is_settled);
        Ok(if is_entailed { Status::Entailed } else { Status::Again })
    }

    /// The note names the tasks that open and close the window. The excess widens it.
    fn explain(&self, reason: &mut Reason<'_>) {
        let [first, last] =
            [reason.note() / MAX_TASKS, reason.note() % MAX_TASKS].map(|at| self.users[at].task);
        let from = reason.min(first.start);
        let until = reason.max(last.start) + reason.min(last.duration);
        let capacity = reason.max(self.capacity);
        let mut excess = -i128::from(capacity) * i128::from(until - from);
        let mut inside = Vec::new();
        for User { task, demand } in self.loads.iter().map(|load| &self.users[load.task]) {
            if task.was_present(reason) && reason.min(task.start) >= from {
                let (length, height) = (reason.min(task.duration), reason.min(*demand));
                if reason.max(task.start) + length <= until && length > 0 && height > 0 {
                    excess = excess.saturating_add(i128::from(length) * i128::from(height));
                    inside.push((task, length, demand.ge(height)));
                }
            }
        }
        if excess <= 0 || until <= from {
            return reason.add_all();
        }
        let spare = ((excess - 1) / i128::from(capacity.max(1))).min((until - from).into()) as i64;
        reason.add(self.capacity.le(capacity));
        for (task, length, demand) in inside {
            reason.add(task.start.ge(from));
            reason.add(task.start.le((until - length).saturating_add(spare)));
            reason.add(task.duration.ge(length));
            reason.add(demand);
            reason.add_each(task.presence);
        }
    }
}
