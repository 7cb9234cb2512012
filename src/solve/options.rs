//! How to search, and how those wishes combine with the model's own.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Progress, Worker};
use crate::budget::{Cancel, Kernel, Limits};
use crate::engine::Consistency;
use crate::model::{Branching, Heuristic, Model, Restarts, ValueOrder, VarOrder};
use crate::named::named_enum;
use crate::parts::{Part, Parts};
use crate::textbook::Propagation;
use crate::trace::Trace;

/// More threads than this are never started.
const MAX_THREADS: usize = 1024;
const DEFAULT_MEMORY: usize = 1 << 30;

named_enum! {
    /// Whether the general kernel learns a nogood from each failure.
    pub enum Learning {
        /// Where that pays, as found during the run. Not for counting, for listing, or if the options
        /// name a heuristic or restarts.
        Auto = "auto",
        /// Always. Free search then counts and lists in an order of its own.
        On = "on",
        /// Never.
        Off = "off",
    }
}

#[derive(Clone)]
pub(crate) struct ProgressCallback(pub Arc<dyn Fn(Progress) + Send + Sync>);

impl fmt::Debug for ProgressCallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ProgressCallback")
    }
}

/// Settings for a [`Solver`](super::Solver). One that is set is honoured, or refused with an error.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) kernel: Kernel,
    pub(crate) var_order: Option<VarOrder>,
    pub(crate) value_order: Option<ValueOrder>,
    pub(crate) heuristic: Option<Arc<dyn Heuristic>>,
    pub(crate) free_search: bool,
    pub(crate) mixed_search: bool,
    pub(crate) restarts: Option<Restarts>,
    pub(crate) learning: Learning,
    pub(crate) propagation: Propagation,
    presolve: Option<bool>,
    pub(crate) workers: Option<Vec<Worker>>,
    pub(crate) without: Vec<Worker>,
    pub(crate) parts: Parts,
    pub(crate) seed: u64,
    pub(crate) all_different: Option<Consistency>,
    threads: usize,
    pub(super) time_limit: Option<Duration>,
    pub(crate) gap: Option<f64>,
    pub(crate) limits: Limits,
    pub(crate) memory: usize,
    pub(crate) symmetry: bool,
    pub(crate) up_to_symmetry: bool,
    pub(crate) progress: Option<ProgressCallback>,
    pub(crate) trace: Option<Trace>,
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// The defaults, but under [`Tuning::SMALL`](crate::tuning::Tuning::SMALL).
    #[cfg(test)]
    pub(crate) fn small() -> Self {
        let mut options = Self::new();
        options.limits.tuning = &crate::tuning::Tuning::SMALL;
        options
    }

    /// One thread, no limits, seed 0, and every other choice left to the model and the solver.
    pub fn new() -> Self {
        Self {
            kernel: Kernel::Auto,
            var_order: None,
            value_order: None,
            heuristic: None,
            free_search: false,
            mixed_search: false,
            restarts: None,
            learning: Learning::Auto,
            propagation: Propagation::Default,
            presolve: None,
            workers: None,
            without: Vec::new(),
            parts: Parts::default(),
            seed: 0,
            all_different: None,
            threads: 1,
            time_limit: None,
            gap: None,
            limits: Limits::default(),
            memory: DEFAULT_MEMORY,
            symmetry: true,
            up_to_symmetry: false,
            progress: None,
            trace: None,
        }
    }

    /// The kernel that must run.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// The choice of variable, in each step of the model's search.
    pub fn var_order(self, order: VarOrder) -> Self {
        Self { var_order: Some(order), ..self }
    }

    /// The choice of value, in each step of the model's search.
    pub fn value_order(self, order: ValueOrder) -> Self {
        Self { value_order: Some(order), ..self }
    }

    /// A heuristic of your own, in place of both orders, in each step of the model's search.
    pub fn heuristic(self, heuristic: impl Heuristic) -> Self {
        Self { heuristic: Some(Arc::new(heuristic)), ..self }
    }

    /// Whether to ignore the steps and orders of the model's search, and let the solver choose.
    /// Steps with a [`Heuristic`] of their own are kept, and come last.
    pub fn free_search(self, free_search: bool) -> Self {
        Self { free_search, ..self }
    }

    /// Whether an optimisation makes the model's search one worker among those of free search, so that a poor one cannot stall it.
    /// By default every search follows the model's.
    pub fn mixed_search(self, mixed_search: bool) -> Self {
        Self { mixed_search, ..self }
    }

    /// When to restart. By default only free search does. Counting and listing cannot.
    pub fn restarts(self, restarts: Restarts) -> Self {
        Self { restarts: Some(restarts), ..self }
    }

    /// Whether to learn from failures.
    pub fn learning(self, learning: Learning) -> Self {
        Self { learning, ..self }
    }

    /// What an assignment removes, for the searches that textbooks compare.
    pub fn propagation(self, propagation: Propagation) -> Self {
        Self { propagation, ..self }
    }

    /// Whether to rewrite the model before the search. By default it is, unless the options name a heuristic or
    /// a textbook's propagation, whose figures are those of the model as stated.
    pub fn presolve(self, presolve: bool) -> Self {
        Self { presolve: Some(presolve), ..self }
    }

    /// The only workers that may look for one solution or the best. Those of them that can serve the request run.
    pub fn workers(self, workers: impl IntoIterator<Item = Worker>) -> Self {
        Self { workers: Some(workers.into_iter().collect()), ..self }
    }

    /// The workers that must not run.
    pub fn without(self, workers: impl IntoIterator<Item = Worker>) -> Self {
        Self { without: workers.into_iter().collect(), ..self }
    }

    /// The parts of presolve and of the relaxation that must not run.
    pub fn without_parts(self, parts: impl IntoIterator<Item = Part>) -> Self {
        Self { parts: Parts::without(parts), ..self }
    }

    /// The seed of every random choice.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The strength of every all-different, in place of the model's.
    pub fn all_different(self, consistency: Consistency) -> Self {
        Self { all_different: Some(consistency), ..self }
    }

    /// The threads, from 1 to 1024. The results of a finished search, and their order, do not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MAX_THREADS), ..self }
    }

    /// Stops each search this long after it starts.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Stops every search at this moment, so that several can share one limit.
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.limits.deadline = Some(deadline);
        self
    }

    /// Stops an optimisation once its [gap](super::Score::gap) is at most this share, such as 0.01, with [`Stop::Gap`](crate::Stop::Gap).
    /// Of several goals, each is left for the next at that gap.
    pub fn gap(self, share: f64) -> Self {
        Self { gap: Some(share), ..self }
    }

    /// Stops each search at this many failures. It then runs on one thread, so that it repeats exactly.
    pub fn failure_limit(mut self, failures: u64) -> Self {
        self.limits.failures = Some(failures);
        self
    }

    /// Stops every search once `cancel` is raised.
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.limits.cancels = vec![cancel];
        self
    }

    /// The bytes that a count or a sample may take for its cache and tables, on all threads together. By default 1 GiB.
    /// Less can make it slower, and never changes a count.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Calls `report` whenever an optimisation has a better solution or bound, on the thread that asked.
    pub fn progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(ProgressCallback(Arc::new(report))), ..self }
    }

    /// Whether counting may use the model's symmetries to search less, as it does by default.
    pub fn symmetry(self, symmetry: bool) -> Self {
        Self { symmetry, ..self }
    }

    /// Whether to count or list only the least solution of each class of symmetric ones.
    pub fn up_to_symmetry(self, up_to_symmetry: bool) -> Self {
        Self { up_to_symmetry, ..self }
    }

    /// Tells each step of the search, for which it runs on one thread of the general kernel, unless the local one is asked for.
    #[cfg(feature = "cli")]
    pub(crate) fn trace(self, trace: Trace) -> Self {
        let kernel = if self.kernel == Kernel::Local { Kernel::Local } else { Kernel::General };
        Self { trace: Some(trace), kernel, ..self }
    }

    pub(crate) fn thread_count(&self) -> usize {
        let is_alone = self.limits.failures.is_some() || self.trace.is_some() || self.is_textbook();
        if is_alone { 1 } else { self.threads }
    }

    pub(crate) fn presolves(&self) -> Option<Parts> {
        let by_default = !self.names_heuristic() && !self.is_textbook() && self.trace.is_none();
        // A user's heuristic may read any variable, so none may be eliminated.
        (self.heuristic.is_none() && self.presolve.unwrap_or(by_default)).then_some(self.parts)
    }

    pub(crate) fn is_textbook(&self) -> bool {
        self.propagation != Propagation::Default
    }

    /// The limits of a search that starts at `start`.
    pub(crate) fn limits(&self, start: Instant) -> Limits {
        let end = self.time_limit.and_then(|limit| start.checked_add(limit));
        let deadline = end.into_iter().chain(self.limits.deadline).min();
        Limits { deadline, ..self.limits.clone() }
    }

    pub(crate) fn names_heuristic(&self) -> bool {
        self.var_order.is_some() || self.value_order.is_some() || self.heuristic.is_some()
    }

    /// Whether they describe one search, which then runs alone, so that its figures can be compared.
    pub(crate) fn describes_search(&self) -> bool {
        self.learning == Learning::Off
            || self.names_heuristic()
            || self.restarts.is_some()
            || self.trace.is_some()
            || self.is_textbook()
    }

    /// Whether they leave it to the solver to use a worker.
    pub(crate) fn may_choose(&self, worker: Worker) -> bool {
        self.workers.is_none() && !self.without.contains(&worker)
    }

    /// What these options ask for that only the general kernel does.
    pub(crate) fn objection_to_other_kernels(&self) -> Option<&'static str> {
        if self.is_textbook() {
            Some("it has no choice of propagation")
        } else if self.names_heuristic() {
            Some("it has a variable and value order of its own")
        } else if self.restarts.is_some_and(|restarts| restarts != Restarts::None) {
            Some("it follows no restart policy")
        } else if self.learning == Learning::On {
            Some("it does not learn")
        } else {
            self.all_different.map(|_| "it has no choice of all-different strength")
        }
    }

    /// The model's steps under these options, then the projection, then every variable.
    /// A step without an order is searched freely. A search that `learns` keeps the model's orders
    /// even if it is free, to take turns with.
    pub(crate) fn steps(&self, model: &Model, learns: bool) -> Vec<Branching> {
        let mut steps = model.branchings.clone();
        if self.free_search && (!learns || self.names_heuristic()) {
            let plain = steps.extract_if(.., |step| step.heuristic.is_none());
            let merged = Branching::new(plain.flat_map(|step| step.vars));
            steps.splice(..0, (!merged.vars.is_empty()).then_some(merged));
        }
        let stated = steps.len().max(1);
        if let Some(projection) = &model.projection {
            let mut vars: Vec<_> = projection.iter().map(|var| var.base()).collect();
            vars.sort_unstable_by_key(|var| var.index());
            steps.push(Branching::new(vars));
        }
        let visible = if self.heuristic.is_some() { model.first_auxiliary } else { usize::MAX };
        steps.push(Branching::new(model.vars().take(visible)));
        for (at, step) in steps.iter_mut().enumerate() {
            if self.is_textbook() {
                step.heuristic = None;
                step.var_order = step.var_order.or(Some(VarOrder::Input));
            } else if self.names_heuristic() {
                step.heuristic = self.heuristic.clone().filter(|_| at < stated);
            }
            step.var_order = self.var_order.or(step.var_order);
            let plain = step.var_order.map(|_| ValueOrder::Min);
            step.value_order = self.value_order.or(step.value_order).or(plain);
        }
        if !self.is_textbook() {
            steps.push(Branching::new(model.vars().filter(|_| self.heuristic.is_some())));
        }
        steps
    }
}
