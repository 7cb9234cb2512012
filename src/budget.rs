//! What a search has spent, and when it must stop. Every kernel reports to one [`Budget`].

use std::fmt;
use std::ops::AddAssign;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::error::Error;
pub(crate) use crate::error::Stop;
use crate::named::named_enum;
use crate::tuning::Tuning;

named_enum! {
    /// The algorithm that runs a search.
    pub enum Kernel {
        /// The fastest kernel that can serve the model and the options.
        Auto = "auto",
        /// Propagation and backtracking, for any model.
        General = "general",
        /// Vectorised forward checking, for small domains and pairwise constraints.
        Packed = "packed",
        /// Min-conflicts and tabu search, for one solution or a good one. It never proves that there is none.
        Local = "local",
    }
}

impl Kernel {
    pub(crate) fn cannot_serve(self, why: impl fmt::Display) -> Error {
        Error::Unsupported(format!("the {self} kernel cannot serve this request: {why}"))
    }
}

/// Stops searches from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A flag that is not yet raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every search that holds this flag stop with [`Stop::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the flag is raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Shares a flag that something else raises, such as a signal handler.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// The effort of a search. With one thread, all but `elapsed` repeat exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The kernel that ran.
    pub kernel: Kernel,
    /// States propagated: the root, each decision and, in the general kernel, each refutation.
    pub nodes: u64,
    /// Nodes at which propagation proved that there is no solution.
    pub failures: u64,
    /// Failures while learning.
    pub conflicts: u64,
    /// Clauses derived from conflicts, or at restarts from refuted decisions.
    pub nogoods: u64,
    /// Conflicts after which more than one decision was undone.
    pub backjumps: u64,
    /// Runs of a propagator.
    pub propagations: u64,
    /// Returns to the root with more left to search.
    pub restarts: u64,
    /// The most decisions that were open at once.
    pub peak_depth: u64,
    /// Wall time, including set-up.
    pub elapsed: Duration,
    /// By the position of a worker in the table of workers.
    pub(crate) efforts: [Effort; MAX_WORKERS],
}

/// The room in [`Stats`] for the figures of workers.
pub(crate) const MAX_WORKERS: usize = 16;

/// What one worker has found and spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effort {
    /// How often it was given work.
    pub turns: u64,
    pub work: u64,
    pub solutions: u64,
    pub bounds: u64,
}

impl Default for Stats {
    fn default() -> Self {
        Self {
            kernel: Kernel::Auto,
            nodes: 0,
            failures: 0,
            conflicts: 0,
            nogoods: 0,
            backjumps: 0,
            propagations: 0,
            restarts: 0,
            peak_depth: 0,
            elapsed: Duration::ZERO,
            efforts: Default::default(),
        }
    }
}

/// Adds the effort of a later search, whose kernel is the one reported.
impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        if other.kernel != Kernel::Auto {
            self.kernel = other.kernel;
        }
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.conflicts += other.conflicts;
        self.nogoods += other.nogoods;
        self.backjumps += other.backjumps;
        self.propagations += other.propagations;
        self.restarts += other.restarts;
        self.peak_depth = self.peak_depth.max(other.peak_depth);
        self.elapsed += other.elapsed;
        for (own, other) in self.efforts.iter_mut().zip(other.efforts) {
            own.turns += other.turns;
            own.work += other.work;
            own.solutions += other.solutions;
            own.bounds += other.bounds;
        }
    }
}

/// The conditions that stop a search, and the tuning that it runs under.
#[derive(Clone, Debug, Default)]
pub(crate) struct Limits {
    pub deadline: Option<Instant>,
    pub failures: Option<u64>,
    /// In units of work. It stops a search as the deadline does, but at the same point in every run.
    pub work: Option<u64>,
    pub cancels: Vec<Cancel>,
    pub tuning: &'static Tuning,
}

/// One bit of a [`log_size`], in which the sizes of searches are estimated.
pub(crate) const BIT: u64 = 16;

/// A base-2 logarithm with four bits of fraction, in integers, so that every processor agrees.
pub(crate) fn log_size(size: u64) -> u64 {
    let whole = size.ilog2();
    u64::from(whole) * BIT + (size << (63 - whole) >> 59 & 15)
}

/// Units of work, each about a nanosecond or a few, between two looks at the clock.
const FUEL: u64 = 50_000;

/// One thread's effort so far, checked against the limits. Once stopped, it stays stopped.
#[derive(Debug, Default)]
pub(crate) struct Budget {
    pub stats: Stats,
    limits: Limits,
    /// The work so far, and how much there may be before the limits are checked.
    work: u64,
    due: u64,
    stop: Option<Stop>,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// One without limits, under [`Tuning::SMALL`].
    #[cfg(test)]
    pub fn small() -> Self {
        Self::new(Limits { tuning: &Tuning::SMALL, ..Limits::default() })
    }

    pub fn tuning(&self) -> &'static Tuning {
        self.limits.tuning
    }

    /// A budget for another thread of the same search, to be handed back to [`Self::join`].
    pub fn fork(&self, abort: &Cancel) -> Self {
        let mut limits = self.limits.clone();
        limits.cancels.push(abort.clone());
        Self::new(limits)
    }

    /// A fresh budget that also stops at `end`.
    pub fn until(&self, end: Instant) -> Self {
        let mut limits = self.limits.clone();
        limits.deadline = Some(limits.deadline.map_or(end, |own| own.min(end)));
        Self::new(limits)
    }

    /// A fresh budget that also stops after this much work.
    pub fn trial(&self, work: u64) -> Self {
        Self::new(Limits { work: Some(work), ..self.limits.clone() })
    }

    pub fn join(&mut self, other: &Self) {
        self.stats += other.stats;
        self.work += other.work;
        if let Some(stop) = other.stop {
            self.halt(stop);
        }
    }

    /// Stops the search, unless it has been.
    pub fn halt(&mut self, stop: Stop) {
        (self.stop, self.due) = (self.stop.or(Some(stop)), 0);
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// Records a batch of nodes and checks the limits. Returns whether the search may go on.
    pub fn spend(&mut self, nodes: u64, failures: u64) -> bool {
        self.stats.nodes += nodes;
        self.stats.failures += failures;
        self.check()
    }

    /// Records `cost` units of work, and checks the limits only when enough has been done.
    #[inline]
    pub fn burn(&mut self, cost: u32) -> bool {
        self.work += u64::from(cost);
        self.work < self.due || self.check()
    }

    /// [`Self::burn`] for a number of steps, each at a price.
    #[inline]
    pub fn pay(&mut self, steps: usize, price: u64) -> bool {
        self.work += steps as u64 * price;
        self.burn(0)
    }

    /// The units of work so far. Unlike time, they repeat from run to run.
    #[inline]
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Whether the search may go on, and has counted less than this much work. Asking costs a little.
    pub fn lasts(&mut self, until: u64) -> bool {
        self.burn(16) && self.work < until
    }

    /// Records one failure, so that the failure limit is met exactly.
    #[inline]
    pub fn fail(&mut self) {
        self.stats.failures += 1;
        if self.limits.failures.is_some() {
            self.due = 0;
        }
    }

    #[cold]
    fn check(&mut self) -> bool {
        let limits = &self.limits;
        self.stop = self.stop.or_else(|| {
            if limits.cancels.iter().any(Cancel::is_cancelled) {
                Some(Stop::Cancelled)
            } else if limits.failures.is_some_and(|n| self.stats.failures >= n) {
                Some(Stop::FailureLimit)
            } else {
                let late = limits.deadline.is_some_and(|end| Instant::now() >= end);
                let is_spent = limits.work.is_some_and(|most| self.work >= most);
                (late || is_spent).then_some(Stop::TimeLimit)
            }
        });
        self.due = if self.stop.is_none() { self.work + FUEL } else { 0 };
        self.stop.is_none()
    }
}
