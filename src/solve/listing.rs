//! Listing on several threads, in the order of one.
//!
//! Threads take turns to cut the next part off the tree. Each part has a bounded channel of its own,
//! which is read to its end before the next, so memory does not grow with the output.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use super::plan::Question;
use super::run::Run;
use super::split::{Branch, Cut, Halves, Part, Splitter};
use crate::budget::{BIT, Budget, Cancel, Stop, log_size};
use crate::model::{Branching, Model, ValueOrder, VarOrder};
use crate::packed::{Compiled, Packed};
use crate::search::{Search, Strategy};
use crate::threads::{Sequencer, lock, ordered};

/// About how many values all parts in flight may hold.
const BUFFERED_VALUES: usize = 1 << 19;
const PARTS_PER_THREAD: usize = 2;
/// A part with fewer nodes than this costs more to hand over than to search.
const SMALL_PART: u64 = 20_000;
const MAX_LITERALS: usize = 256;

/// The next solution of the subproblem that `search` is in, from whichever kernel runs.
pub(crate) fn next_in(
    search: &mut Search,
    packed: Option<&mut Packed>,
    budget: &mut Budget,
) -> Option<Vec<i64>> {
    match packed {
        Some(packed) => packed.next_listed(budget),
        None => search.next(budget).then(|| search.domains().assignment().collect()),
    }
}

enum Message {
    Solution(Vec<i64>),
    /// The part is over, at this cost.
    End(Box<Budget>),
}

/// The reader's end.
pub(crate) struct Listing {
    /// The channel of each part, in order, and that of the part being read.
    parts: Option<Receiver<Receiver<Message>>>,
    part: Option<Receiver<Message>>,
    abort: Cancel,
    threads: Vec<JoinHandle<()>>,
}

impl Listing {
    /// `None` if the listing is left to this thread: if the order would depend on the cuts, there is nothing to cut,
    /// or no other thread is wanted or granted.
    pub fn start(run: &mut Run<'_>) -> Option<Self> {
        let threads = run.options.thread_count();
        let keeps_order = !run.strategy.learns && run.strategy.steps.iter().all(is_memoryless);
        if threads == 1 || run.question != Question::List || !keeps_order {
            return None;
        }
        let root = SPLITTER.assess(Part::new(0, Vec::new()), &mut run.search, &mut run.budget);
        let (window, abort) = (PARTS_PER_THREAD * threads, Cancel::new());
        let shared = Shared {
            frontier: Mutex::new(Frontier::new(root.filter(|root| root.halves.is_some())?)),
            model: Model::clone(&run.model),
            strategy: run.strategy.clone(),
            packed: run.packed.clone(),
            limits: run.budget.fork(&abort),
            capacity: (BUFFERED_VALUES / ((run.model.vars().len() + 4) * window)).max(4),
        };
        let (parts, threads) =
            ordered(threads, window - 1, move |sequencer| shared.work(sequencer)).ok()?;
        Some(Self { parts: Some(parts), part: None, abort, threads })
    }

    pub fn next(&mut self, budget: &mut Budget) -> Option<Vec<i64>> {
        while budget.burn(64) {
            self.part = self.part.take().or_else(|| self.parts.as_ref()?.recv().ok());
            match self.part.as_ref().and_then(|part| part.recv().ok()) {
                Some(Message::Solution(values)) => return Some(values),
                Some(Message::End(spent)) => {
                    budget.join(&spent);
                    self.part = None;
                }
                None => break,
            }
        }
        // Channels also close when a thread panics, which must not look like the end of the tree.
        if let Err(panic) = self.close() {
            budget.halt(Stop::Cancelled);
            resume_unwind(panic);
        }
        None
    }

    /// Stops the threads, and waits for all of them.
    fn close(&mut self) -> thread::Result<()> {
        self.abort.cancel();
        (self.parts, self.part) = (None, None);
        let ends: Vec<_> = self.threads.drain(..).map(JoinHandle::join).collect();
        ends.into_iter().collect()
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        let _ = self.close();
    }
}

/// Whether a step decides from the domains alone, so that any thread would decide the same.
fn is_memoryless(step: &Branching) -> bool {
    !matches!(step.var_order, Some(VarOrder::DomWdeg | VarOrder::Activity | VarOrder::Random))
        && step.value_order != Some(ValueOrder::Random)
}

/// What the threads share.
struct Shared {
    frontier: Mutex<Frontier>,
    model: Model,
    strategy: Strategy,
    packed: Option<Compiled>,
    /// Each part's budget is a fork of this.
    limits: Budget,
    /// The solutions that one channel holds.
    capacity: usize,
}

impl Shared {
    fn work(&self, sequencer: &Sequencer<Receiver<Message>>) {
        let fork = || self.limits.fork(&Cancel::new());
        let (mut budget, mut packed) = (fork(), self.packed.clone().map(Packed::new));
        let mut search = Search::new(&self.model, &self.strategy, &mut budget)
            .expect("the reader has made the same search");
        // The root is counted once.
        budget.stats.nodes = 0;
        // A thread that gets no part still takes a channel, for its effort and its stop.
        while let Some((part, results)) = sequencer.claim(|| {
            let (results, reader) = sync_channel(self.capacity);
            Some(((lock(&self.frontier).next(&mut search, &mut budget), results), reader))
        }) {
            if let Some(part) = &part {
                self.list(part, &mut search, packed.as_mut(), &results, &mut budget);
            }
            let is_last = part.is_none() || budget.stop().is_some();
            if results.send(Message::End(Box::new(budget))).is_err() || is_last {
                return;
            }
            budget = fork();
        }
    }

    /// Sends the solutions of a part, and sizes later parts by what it turns out to be.
    fn list(
        &self,
        part: &Part,
        search: &mut Search,
        mut packed: Option<&mut Packed>,
        results: &SyncSender<Message>,
        budget: &mut Budget,
    ) {
        if !SPLITTER.enter(part, search, budget) {
            return;
        }
        packed.iter_mut().for_each(|packed| packed.start_listing(search.domains()));
        let mut sent = 0;
        while let Some(values) = next_in(search, packed.as_deref_mut(), budget)
            && results.send(Message::Solution(values)).is_ok()
        {
            sent += 1;
            if sent == self.capacity {
                lock(&self.frontier).shrink_below(part);
            }
        }
        if budget.stats.nodes < SMALL_PART && 4 * sent < self.capacity {
            lock(&self.frontier).max_cost += BIT / 4;
        }
    }
}

/// What is left of the tree, cut only as far as has been needed.
struct Frontier {
    /// The first in the search's order is last.
    parts: Vec<Part>,
    max_cost: u64,
    /// Deeper parts would cost more to enter than they are likely to save.
    min_cost: u64,
}

impl Frontier {
    fn new(root: Part) -> Self {
        let [max_cost, min_cost] = [12, 64].map(|bits| root.cost.saturating_sub(bits * BIT));
        Self { parts: vec![root], max_cost, min_cost }
    }

    /// The next part. There is none after a stop, when a half may have been taken for a failure.
    fn next(&mut self, search: &mut Search, budget: &mut Budget) -> Option<Part> {
        while budget.stop().is_none() {
            let part = self.parts.pop()?;
            let is_small = part.cost <= self.max_cost || part.literals.len() >= MAX_LITERALS;
            if is_small || part.halves.is_none() {
                return Some(part);
            }
            self.parts.extend(SPLITTER.halves(&part, search, budget));
        }
        None
    }

    fn shrink_below(&mut self, part: &Part) {
        self.max_cost = self.max_cost.min(part.cost.saturating_sub(BIT)).max(self.min_cost);
    }
}

const SPLITTER: Splitter<'_> = Splitter { rule: &InOrder, branches: &[Branch::WHOLE] };

/// Cuts along the search's own decisions, so that the parts together explore the same tree.
struct InOrder;

impl Cut for InOrder {
    fn cut(&self, search: &mut Search) -> (u64, Option<Halves>) {
        let decision = search.decision().filter(|decision| !search.is_hidden(decision.var));
        (
            search.domains().sizes().map(log_size).sum(),
            decision.map(|decision| [vec![decision], vec![!decision]]),
        )
    }

    fn is_stepwise(&self) -> bool {
        true
    }
}
