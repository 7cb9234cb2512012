//! The threads of a count, and the parts and tally that they share.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::counter::Counter;
use super::pace::Pace;
use super::{Count, Observer, Part, Scheme, Tally, Work};
use crate::budget::{Budget, Cancel, Stop};
use crate::error::Error;
use crate::search::Search;
use crate::solve::run::Run;
use crate::solve::split::Splitter;
use crate::threads::{lock, scoped};

const OBSERVE_EVERY: Duration = Duration::from_millis(100);
/// How often an idle thread looks whether another has cut its part.
const IDLE: Duration = Duration::from_millis(1);

/// Every part is waiting, running or tallied, and moves on under one lock.
struct Shared {
    /// The last is taken first, so halves are finished before more is cut, and the list stays short.
    waiting: Vec<Part>,
    /// By thread.
    running: Vec<Option<Part>>,
    tally: Tally,
    partial: Tally,
}

impl Shared {
    fn unfinished(&self) -> Vec<Part> {
        self.waiting.iter().chain(self.running.iter().flatten()).cloned().collect()
    }
}

struct Workers<'a, 'o> {
    scheme: &'a Scheme<'a>,
    splitter: Splitter<'a>,
    shared: Mutex<Shared>,
    /// With the time at which it last looked.
    observer: Option<Mutex<(Observer<'o>, Instant)>>,
    /// Whether parts are kept short: for the observer, or since the packed kernel heeds no limit within one.
    is_paced: bool,
    abort: Cancel,
}

pub(super) fn run(
    count: &mut Count<'_>,
    work: &mut Work,
    observer: Option<Observer<'_>>,
) -> Result<(), Error> {
    let threads = count.threads().min(work.parts.len()).max(1);
    let Run { model, strategy, search, budget, .. } = &mut count.run;
    let (model, strategy, scheme) = (&**model, &*strategy, &count.scheme);
    let workers = Workers {
        scheme,
        splitter: Splitter { rule: scheme, branches: &work.branches },
        shared: Mutex::new(Shared {
            waiting: mem::take(&mut work.parts),
            running: vec![None; threads],
            tally: mem::take(&mut work.tally),
            partial: Tally::default(),
        }),
        is_paced: observer.is_some() || scheme.limit.is_some() && scheme.packed.is_some(),
        observer: observer.map(|observer| Mutex::new((observer, Instant::now()))),
        abort: Cancel::new(),
    };
    let count = |thread: usize, search: &mut Search, mut budget: Budget| {
        workers.work(thread, Counter::new(scheme, search, thread, threads), &mut budget);
        budget
    };
    let mut own = budget.fork(&workers.abort);
    own.stats.failures = mem::take(&mut budget.stats.failures);
    let other = |thread| {
        let mut budget = budget.fork(&workers.abort);
        let mut search = Search::new(model, strategy, &mut budget)?;
        // The root is counted once.
        budget.stats.nodes = 0;
        Ok::<_, Error>(count(thread, &mut search, budget))
    };
    for spent in scoped(threads, &workers.abort, || Ok(count(0, search, own)), other) {
        budget.join(&spent?);
    }
    let shared = workers.shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    work.parts = shared.unfinished();
    (work.tally, work.partial) = (shared.tally, shared.partial);
    Ok(())
}

impl Workers<'_, '_> {
    fn work(&self, thread: usize, mut counter: Counter<'_>, budget: &mut Budget) {
        let mut pace = self.is_paced.then(Pace::new);
        while let Some(part) = self.take(thread, budget) {
            counter.enough = self.wanted(&lock(&self.shared));
            let branch = &self.splitter.branches[part.branch];
            let found = match pace.as_mut().filter(|_| part.halves.is_some()) {
                Some(pace) => self.attempt(&part, pace, &mut counter, budget),
                None if self.splitter.enter(&part, counter.search, budget) => {
                    Some(counter.count(branch, budget))
                }
                None => Some(Tally::default()),
            };
            let halves = match found {
                Some(_) => Vec::new(),
                None => self.splitter.halves(&part, counter.search, budget),
            };
            if let Some(pace) = pace.as_mut().filter(|_| found.is_none() && halves.is_empty()) {
                pace.finished(part.cost, true);
            }
            let (found, mut shared) = (found.unwrap_or_default(), lock(&self.shared));
            if self.wanted(&shared).is_some_and(|wanted| found.so_far() >= wanted.into()) {
                self.abort.cancel();
                budget.halt(Stop::Cancelled);
            }
            if !budget.spend(0, 0) {
                return shared.partial.absorb(&found);
            }
            shared.tally.absorb(&found);
            shared.waiting.extend(halves);
            shared.running[thread] = None;
            drop(shared);
            self.report();
        }
    }

    /// How many more solutions reach the limit.
    fn wanted(&self, shared: &Shared) -> Option<u128> {
        let limit = self.scheme.limit?;
        Some(u128::try_from(shared.tally.so_far()).map_or(0, |found| limit.saturating_sub(found)))
    }

    /// Counts a part, unless it seems or proves to be too long.
    fn attempt(
        &self,
        part: &Part,
        pace: &mut Pace,
        counter: &mut Counter<'_>,
        budget: &mut Budget,
    ) -> Option<Tally> {
        if pace.halves(part.cost) {
            return None;
        }
        let (before, branch) = (Instant::now(), &self.splitter.branches[part.branch]);
        if !self.splitter.enter(part, counter.search, budget) {
            return Some(Tally::default());
        }
        let start = Instant::now();
        let aim = pace.aim(start - before);
        let mut slice = budget.until(start + pace.patience(aim));
        let found = counter.count(branch, &mut slice);
        budget.stats += slice.stats;
        if slice.stop().is_none() {
            pace.finished(part.cost, start.elapsed() < aim);
        } else if budget.spend(0, 0)
            && counter.enough.is_none_or(|enough| found.so_far() < enough.into())
        {
            pace.overran(part.cost, start.elapsed());
            return None;
        }
        Some(found)
    }

    fn take(&self, thread: usize, budget: &mut Budget) -> Option<Part> {
        loop {
            let mut shared = lock(&self.shared);
            if let Some(part) = shared.waiting.pop() {
                shared.running[thread] = Some(part.clone());
                return Some(part);
            }
            let may_come = self.is_paced && shared.running.iter().any(Option::is_some);
            drop(shared);
            if !may_come || !budget.spend(0, 0) {
                return None;
            }
            thread::sleep(IDLE);
        }
    }

    /// Shows the parts and the tally to the observer, if that is due and no other thread is at it.
    fn report(&self) {
        let Some(mut guard) = self.observer.as_ref().and_then(|observer| observer.try_lock().ok())
        else {
            return;
        };
        let (observer, last) = &mut *guard;
        if last.elapsed() >= OBSERVE_EVERY {
            let shared = lock(&self.shared);
            let (parts, tally) = (shared.unfinished(), shared.tally.clone());
            drop(shared);
            if observer(&parts, &tally).is_break() {
                self.abort.cancel();
            }
            *last = Instant::now();
        }
    }
}
