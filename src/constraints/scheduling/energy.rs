//! Overload checking and edge finding on a shared capacity, by energy: duration times demand.
//!
//! This is the quadratic algorithm of Kameugne, Fotso, Scott and Ngo-Kateu (2011). For each deadline
//! it tries only the densest interval and the one with least slack, which reaches the same fixpoint.

use super::window::{Timeline, Window};
use super::{User, watch};
use crate::engine::{Context, Fail, IntVar, Priority, Propagator, Setup, Status};

/// After visiting this many items of a group, a run tries only the last deadline.
/// Groups of up to 128 tasks get the whole rule, and larger ones cost no more.
const MAX_VISITS: usize = 128 * 128;

/// A task of the group at hand.
struct Item {
    window: Window,
    demand: i64,
    energy: i64,
    /// The energy that is due by the current deadline, from this item on.
    due: i64,
    /// Its earliest start, should it prove to end after the current deadline.
    bound: i64,
}

struct Energy {
    timelines: [Timeline; 2],
    users: Vec<User>,
    capacity: IntVar,
    items: Vec<Item>,
    deadlines: Vec<i64>,
}

pub fn post(users: &[User], capacity: IntVar, setup: &mut Setup) {
    let tasks: Vec<_> = users.iter().map(|user| user.task).collect();
    let energy = Energy {
        timelines: Timeline::both(&tasks),
        users: users.to_vec(),
        capacity,
        items: Vec::new(),
        deadlines: Vec::new(),
    };
    watch(setup.add(energy, Priority::Slow), users, capacity);
}

impl Item {
    /// Notes the delay if the others need `energy` between `from` and `deadline`.
    #[inline]
    fn delay(&mut self, from: i64, deadline: i64, energy: i64, capacity: i64) {
        let rest = energy - (capacity - self.demand) * (deadline - from);
        if rest > 0 && rest > (self.bound - from) * self.demand {
            self.bound = from + (rest + self.demand - 1) / self.demand;
        }
    }
}

/// Applies the rule to the items that start before `deadline`. Deadlines must come in order.
fn find_edges(
    timeline: &Timeline,
    items: &mut [Item],
    deadline: i64,
    capacity: i64,
    context: &mut Context,
) -> Result<(), Fail> {
    let (mut due, mut densest) = (0, (deadline - 1, 0));
    for item in items.iter_mut().rev() {
        if item.window.lct <= deadline {
            due += item.energy;
            let span = deadline - item.window.est;
            if due > capacity * span {
                return Err(Fail);
            }
            if due * (deadline - densest.0) > densest.1 * span {
                densest = (item.window.est, due);
            }
        } else {
            item.delay(densest.0, deadline, densest.1, capacity);
        }
        item.due = due;
    }
    let (mut slack, mut tightest) = (i64::MAX, (deadline, 0));
    for item in items {
        let own = capacity * (deadline - item.window.est) - item.due;
        if own < slack {
            (slack, tightest) = (own, (item.window.est, item.due));
        }
        if item.window.lct > deadline {
            item.delay(tightest.0, deadline, tightest.1, capacity);
            if item.window.ect() >= deadline || item.energy > slack {
                timeline.start_from(&item.window, item.bound, context)?;
            }
        }
    }
    Ok(())
}

impl Propagator for Energy {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let capacity = context.max(self.capacity);
        for timeline in &mut self.timelines {
            timeline.read(context);
            for (group, end) in timeline.groups() {
                // Time-tabling alone is correct, so a group is left to it if products could overflow.
                let span = end - group[0].est;
                if capacity.saturating_mul(span).saturating_mul(span) > i64::MAX / 4 {
                    continue;
                }
                self.items.clear();
                self.deadlines.clear();
                // The past is settled, so fixed tasks count only from where one can still move.
                let Some(movable) = group.iter().find(|window| window.est < window.lst()) else {
                    continue;
                };
                for mut window in group.iter().copied().filter(|w| w.lct > movable.est) {
                    window.length -= (movable.est - window.est).max(0);
                    window.est = window.est.max(movable.est);
                    let demand = context.min(self.users[window.task].demand);
                    if demand > capacity {
                        return Err(Fail);
                    } else if demand > 0 {
                        self.deadlines.push(window.lct);
                        self.items.push(Item {
                            window,
                            demand,
                            energy: demand * window.length,
                            due: 0,
                            bound: window.est,
                        });
                    }
                }
                self.deadlines.sort_unstable();
                self.deadlines.dedup();
                let (mut count, mut visits) = (0, 0);
                for &deadline in &self.deadlines {
                    if visits > MAX_VISITS && Some(&deadline) != self.deadlines.last() {
                        continue;
                    }
                    let later = self.items[count..].iter();
                    count += later.take_while(|item| item.window.est < deadline).count();
                    visits += count;
                    let items = &mut self.items[..count];
                    find_edges(timeline, items, deadline, capacity, context)?;
                }
            }
        }
        let is_entailed = self.users.iter().all(|user| user.is_settled(context));
        Ok(if is_entailed { Status::Entailed } else { Status::Again })
    }
}
