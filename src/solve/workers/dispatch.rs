//! A first schedule in about n log n: each task in turn starts as early as its resources allow.
//!
//! Only the model without its resources is propagated, and each resource is a profile of its own. Tasks go in
//! the order of their earliest start, and then of their latest. It does not backtrack, and gives up at a dead end.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::completion::Completion;
use super::contract::{Report, Round, Work};
use crate::budget::Budget;
use crate::constraints::{Body, Task};
use crate::engine::{Domains, IntVar, Literal};
use crate::model::Model;

/// A profile forgets its earliest steps beyond this many, and those of fixed tasks. That keeps the work for a task constant.
const MAX_STEPS: usize = 128;
/// A start or an amount is tried at this many values.
const MAX_TRIES: usize = 8;

/// The use of one resource over time.
struct Profile {
    /// From each time on, the amount in use. Nothing may start before the first.
    steps: Vec<(i64, i64)>,
    max_steps: usize,
    /// A machine has no variable for its capacity, which is 1.
    capacity: Option<IntVar>,
    peak: i64,
}

impl Profile {
    /// The earliest time from `start` on at which at most `most` is in use for a duration.
    fn fit(&self, start: i64, duration: i64, most: i64) -> i64 {
        let mut start = start.max(self.steps[0].0);
        let first = self.steps.partition_point(|&(time, _)| time <= start) - 1;
        for pair in self.steps[first..].windows(2) {
            let ((time, used), (until, _)) = (pair[0], pair[1]);
            if time >= start.saturating_add(duration) {
                break;
            } else if used > most {
                start = until;
            }
        }
        start
    }

    fn add(&mut self, start: i64, end: i64, amount: i64) {
        let [first, last] = [start, end].map(|time| {
            self.steps.binary_search_by_key(&time, |&(time, _)| time).unwrap_or_else(|at| {
                self.steps.insert(at, (time, self.steps[at - 1].1));
                at
            })
        });
        for (_, used) in &mut self.steps[first..last] {
            *used = used.saturating_add(amount);
            self.peak = self.peak.max(*used);
        }
        self.steps.dedup_by_key(|&mut (_, used)| used);
        self.steps.drain(..self.steps.len().saturating_sub(self.max_steps));
    }
}

/// A task on one of the profiles. On a machine it has no variable for its demand, which is 1.
#[derive(Clone, Copy)]
struct Booking {
    task: Task,
    demand: Option<IntVar>,
    profile: usize,
}

pub(super) struct Dispatch {
    completion: Completion,
    profiles: Vec<Profile>,
    /// By the index of a start, the tasks that have it.
    bookings: BTreeMap<usize, Vec<Booking>>,
    /// The literals that it has decided.
    taken: Vec<Literal>,
}

impl Dispatch {
    /// `None` if there is a solution already, or time runs backwards for some task.
    pub fn new(round: &Round<'_>, budget: &mut Budget) -> Option<Self> {
        if round.best.is_some() {
            return None;
        }
        let (mut model, mut profiles) = (Model::clone(&round.config.model), Vec::new());
        let mut bookings = BTreeMap::<usize, Vec<Booking>>::new();
        model.statements.retain(|statement| {
            let (tasks, demands, capacity) = match statement.unconditional() {
                Some(Body::Disjunctive(machine)) => (&machine.tasks, &[][..], None),
                Some(Body::Cumulative(it)) => (&it.tasks, &it.demands[..], Some(it.capacity)),
                _ => return true,
            };
            for (at, &task) in tasks.iter().enumerate() {
                let booking =
                    Booking { task, demand: demands.get(at).copied(), profile: profiles.len() };
                bookings.entry(task.start.index()).or_default().push(booking);
            }
            let fixed = tasks.iter().filter(|task| round.config.model.value(task.start).is_some());
            let max_steps = MAX_STEPS + 2 * fixed.count();
            profiles.push(Profile { steps: vec![(i64::MIN, 0)], max_steps, capacity, peak: 0 });
            false
        });
        if bookings.values().flatten().any(|booking| booking.task.start.sign() == 1) {
            return None;
        }
        let completion = Completion::new(&model, round.config, budget)?;
        Some(Self { completion, profiles, bookings, taken: Vec::new() })
    }

    fn domains(&self) -> &Domains {
        self.completion.domains()
    }

    /// Decides a literal, and returns true, unless that fails.
    fn take(&mut self, literal: Literal, budget: &mut Budget) -> bool {
        let is_open = self.completion.suppose(literal, budget);
        if is_open {
            self.taken.push(literal);
        }
        is_open
    }

    /// Gives a variable the least value that does not fail, of those that `from` picks at or above its minimum.
    fn fix(
        &mut self,
        var: IntVar,
        from: impl Fn(&Self, i64) -> i64,
        budget: &mut Budget,
    ) -> Option<i64> {
        let mut value = self.domains().min(var);
        for _ in 0..MAX_TRIES {
            value = from(self, value);
            if self.take(var.eq(value), budget) {
                return Some(value);
            }
            value = self.domains().value_from(var, value.checked_add(1)?)?;
        }
        None
    }

    /// The earliest value of its raw start, from `raw` on, at which a task fits. It is `MAX` if there is none.
    fn fit(&self, &Booking { task, demand, profile }: &Booking, raw: i64) -> i64 {
        let (domains, profile) = (self.domains(), &self.profiles[profile]);
        let (duration, demand) =
            (domains.min(task.duration), demand.map_or(1, |it| domains.min(it)));
        let most = profile.capacity.map_or(1, |capacity| domains.max(capacity)) - demand;
        match (duration.min(demand), most) {
            (..=0, _) => raw,
            (_, ..0) => i64::MAX,
            _ => task.start.unapply(profile.fit(task.start.apply(raw), duration, most)),
        }
    }

    /// Places the tasks of one start. Of those that are optional, it takes the one that would end first, and as few more as it can.
    fn place(&mut self, start: IntVar, budget: &mut Budget) -> Option<()> {
        let mut bookings = self.bookings.remove(&start.index())?;
        budget.pay(bookings.len(), 6 * MAX_STEPS as u64);
        let (earliest, latest) = (self.domains().min(start), self.domains().max(start));
        bookings.sort_by_cached_key(|booking| {
            self.fit(booking, earliest).saturating_add(self.domains().min(booking.task.duration))
        });
        let mut has_chosen = false;
        for booking in &bookings {
            let open = booking.task.presence.filter(|&it| self.domains().truth(it).is_none());
            let Some(presence) = open else { continue };
            let is_wanted = !has_chosen && self.fit(booking, earliest) <= latest;
            let wish = if is_wanted { presence } else { !presence };
            (self.take(wish, budget) || self.take(!wish, budget)).then_some(())?;
            has_chosen |= self.domains().truth(presence) == Some(true);
        }
        bookings.retain(|booking| self.domains().applies(booking.task.presence) == Some(true));
        for booking in &bookings {
            for amount in booking.demand.into_iter().chain([booking.task.duration]) {
                self.fix(amount, |_, least| least.max(0), budget)?;
            }
        }
        let fit_all = |dispatch: &Self, mut raw: i64| loop {
            let later =
                bookings.iter().map(|booking| dispatch.fit(booking, raw)).max().unwrap_or(raw);
            if later == raw || later > latest {
                return later.min(latest + 1);
            }
            raw = later;
        };
        if bookings.is_empty() {
            return Some(());
        }
        let raw = self.fix(start, fit_all, budget)?;
        for Booking { task, demand, profile } in bookings {
            let (duration, demand) =
                (self.domains().min(task.duration), demand.map_or(1, |it| self.domains().min(it)));
            let (start, profile) = (task.start.apply(raw), &mut self.profiles[profile]);
            if duration > 0 && demand > 0 {
                (start >= profile.steps[0].0).then_some(())?;
                profile.add(start, start + duration, demand);
            }
        }
        Some(())
    }

    fn schedule(&mut self, budget: &mut Budget) -> Option<Vec<i64>> {
        // Tasks that are fixed go first.
        let key = |start: IntVar, domains: &Domains| {
            Reverse((
                !domains.is_fixed(start),
                domains.min(start),
                domains.max(start),
                start.index(),
            ))
        };
        let starts = self.bookings.keys().map(|&index| IntVar::new(0, index));
        let mut queue: BinaryHeap<_> = starts.map(|start| key(start, self.domains())).collect();
        while let Some(Reverse((_, earliest, _, index))) = queue.pop() {
            let start = IntVar::new(0, index);
            if !budget.burn(128) {
                return None;
            } else if self.domains().min(start) > earliest {
                queue.push(key(start, self.domains()));
            } else {
                self.place(start, budget)?;
            }
        }
        let needs =
            self.profiles.iter().filter_map(|profile| Some(profile.capacity?.ge(profile.peak)));
        self.taken.extend(needs);
        self.completion.complete(&self.taken, [IntVar::LIMIT; 2], budget)
    }
}

impl Work for Dispatch {
    fn work(&mut self, round: &Round<'_>, _: u64, budget: &mut Budget) -> Report {
        // Tasks of one start may overfill a resource between them.
        let solution = self.schedule(budget).filter(|values| round.config.model.accepts(values));
        Report { solution, ..Report::retirement() }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use crate::search::planter::seeds;
    use crate::*;

    /// Tasks that follow earlier ones. Each takes one of two machines, and some of a crew that has a fixed break.
    fn project(count: usize, seed: u64) -> Model {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(seed), Model::new());
        let (starts, crew) = (model.int_vars(count, 0..10 * count as i64), model.int_var(0..=6));
        let mut users = vec![(model.constant(20), model.constant(5), model.constant(6))];
        let mut machines = [Vec::new(), Vec::new()];
        for (at, &start) in starts.iter().enumerate() {
            let length = random.random_range(0..9);
            let (duration, is_first) = (model.int_var(length..=length + 2), model.bool_var());
            machines[0].push(Task::optional(start, duration, is_first));
            machines[1].push(Task::optional(start, duration, is_first.eq(0)));
            users.push((start, duration, model.constant(random.random_range(0..=5))));
            if at > 0 {
                model.post((starts[random.random_range(0..at)] + 3).le(start));
            }
        }
        machines.into_iter().for_each(|tasks| model.post(optional_disjunctive(tasks)));
        model.post(cumulative(users, crew));
        model
    }

    /// Its work for a schedule, which the solver has checked.
    fn work(model: &Model) -> u64 {
        let outcome =
            Solver::new(model).options(Options::new().workers([Worker::Dispatch])).solve().unwrap();
        assert!(outcome.so_far().is_some());
        outcome.stats().workers()[0].work
    }

    #[test]
    fn it_schedules_small_projects_and_large_ones_in_linear_work() {
        seeds(20).for_each(|seed| _ = work(&project(12, seed)));
        assert!(work(&project(2000, 0)) < 5 * work(&project(500, 0)));
    }
}
