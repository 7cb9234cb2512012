//! Overload checking: the tasks that lie within a window must fit there, by duration times demand.

use super::Task;
use crate::engine::{Context, Event, Fail, IntVar, Priority, Propagator, Reason, Setup, Status};

/// The check is quadratic, so more tasks than this go without.
const MAX_TASKS: usize = 256;

/// A task's earliest start, latest completion and least energy.
#[derive(Clone, Copy)]
struct Load {
    task: usize,
    est: i64,
    lct: i64,
    energy: i128,
}

struct Overload {
    tasks: Vec<Task>,
    capacity: IntVar,
    /// By latest completion, as of the last run.
    loads: Vec<Load>,
    /// The window that was last found too full, and by how much.
    window: (i64, i64, i128),
}

pub fn post(tasks: &[Task], capacity: IntVar, setup: &mut Setup) {
    if (3..=MAX_TASKS).contains(&tasks.len()) {
        let loads = (0..tasks.len()).map(|task| Load { task, est: 0, lct: 0, energy: 0 }).collect();
        setup
            .add(
                Overload { tasks: tasks.to_vec(), capacity, loads, window: (0, 0, 0) },
                Priority::Slow,
            )
            .on(Event::Bounds, tasks.iter().map(|task| task.start))
            .on(Event::Min, tasks.iter().flat_map(|t| [t.duration, t.demand]))
            .on(Event::Max, [capacity]);
    }
}

impl Propagator for Overload {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        for load in &mut self.loads {
            let Task { start, duration, demand } = self.tasks[load.task];
            (load.est, load.lct) = (context.min(start), context.max(start) + context.min(duration));
            load.energy = i128::from(context.min(duration)) * i128::from(context.min(demand));
        }
        self.loads.sort_unstable_by_key(|load| load.lct);
        let capacity = i128::from(context.max(self.capacity));
        for (at, first) in self.loads.iter().enumerate().filter(|(_, load)| load.energy > 0) {
            let mut energy = 0;
            let ended = self.loads[..at].partition_point(|load| load.lct <= first.est);
            for load in self.loads[ended..].iter().filter(|it| it.est >= first.est && it.energy > 0)
            {
                energy += load.energy;
                let excess = energy - capacity * i128::from(load.lct - first.est);
                if excess > 0 {
                    self.window = (first.est, load.lct, excess);
                    return Err(Fail);
                }
            }
        }
        Ok(Status::Fixpoint)
    }

    /// It removes nothing, so it is asked only right after its failure. The excess widens the window.
    fn explain(&self, reason: &mut Reason<'_>) {
        let ((from, until, excess), capacity) = (self.window, reason.max(self.capacity));
        let spare = ((excess - 1) / i128::from(capacity.max(1))).min((until - from).into()) as i64;
        reason.add(self.capacity.le(capacity));
        for load in
            self.loads.iter().filter(|it| it.est >= from && it.lct <= until && it.energy > 0)
        {
            let Task { start, duration, demand } = self.tasks[load.task];
            let length = reason.min(duration);
            reason.add(start.ge(from));
            reason.add(start.le((until - length).saturating_add(spare)));
            reason.add(duration.ge(length));
            reason.add(demand.ge(reason.min(demand)));
        }
    }
}
