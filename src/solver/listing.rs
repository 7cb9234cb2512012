//! Listing on several threads, in the order of one.
//!
//! The reader cuts the tree lazily and keeps a window of parts in flight. Each part has a bounded
//! channel of its own, which is read to its end before the next, so memory does not grow with
//! the output.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use super::plan::Run;
use crate::budget::{Budget, Cancel};
use crate::engine::Literal;
use crate::packed::Packed;
use crate::search::{Search, Splitter};

/// About how many values the whole window may hold.
const BUFFERED_VALUES: usize = 1 << 19;
const PARTS_PER_THREAD: usize = 2;
/// A part with fewer nodes than this costs more to hand over than to search.
const SMALL_PART: u64 = 20_000;

/// The next solution of the subproblem that `search` is in, from whichever kernel runs.
pub(super) fn next_in(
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

struct Job {
    literals: Vec<Literal>,
    budget: Budget,
    results: SyncSender<Message>,
}

pub(super) struct Listing {
    splitter: Splitter,
    /// The size and the results of each part in flight, in order.
    window: VecDeque<(u64, Receiver<Message>)>,
    /// The solutions read so far from the first part.
    read: usize,
    capacity: usize,
    jobs: Option<Sender<Job>>,
    abort: Cancel,
    threads: Vec<JoinHandle<()>>,
}

impl Listing {
    /// `None` if the system grants no thread.
    pub fn start(run: &mut Run<'_>, threads: usize) -> Option<Self> {
        let (jobs, queue) = channel();
        let shared = Arc::new((
            run.model.clone(),
            run.strategy.clone(),
            run.table.clone(),
            Mutex::new(queue),
        ));
        let spawn = |_| {
            let shared = shared.clone();
            let work = move || {
                let (model, strategy, table, queue) = &*shared;
                let (mut search, mut packed) = (None, table.clone().map(Packed::new));
                while let Some(mut job) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
                    let Job { budget, .. } = &mut job;
                    if search.is_none() {
                        search = Search::new(model, strategy, budget).ok();
                        budget.stats.nodes = 0;
                    }
                    search.iter_mut().for_each(|search| list(search, packed.as_mut(), &mut job));
                    // The reader may have gone, and then nobody needs the message.
                    let _ = job.results.send(Message::End(Box::new(job.budget)));
                }
            };
            std::thread::Builder::new().spawn(work).ok()
        };
        let threads: Vec<_> = (0..threads).filter_map(spawn).collect();
        let per_solution = (run.model.vars().len() + 4) * PARTS_PER_THREAD * threads.len();
        Some(Self {
            capacity: BUFFERED_VALUES.checked_div(per_solution)?.max(4),
            splitter: Splitter::new(&mut run.search, &mut run.budget),
            window: VecDeque::new(),
            read: 0,
            jobs: Some(jobs),
            abort: Cancel::new(),
            threads,
        })
    }

    pub fn next(&mut self, run: &mut Run<'_>) -> Option<Vec<i64>> {
        while run.budget.burn(64) {
            while self.window.len() < PARTS_PER_THREAD * self.threads.len() {
                let Some(cut) = self.splitter.next(&mut run.search, &mut run.budget) else {
                    break;
                };
                let (results, receiver) = sync_channel(self.capacity);
                let job =
                    Job { literals: cut.literals, budget: run.budget.fork(&self.abort), results };
                let _ = self.jobs.as_ref()?.send(job);
                self.window.push_back((cut.size, receiver));
            }
            // After a stop, the splitter may have dropped a part that it took for a failure.
            let (size, results) = self.window.front().filter(|_| run.budget.stop().is_none())?;
            match results
                .recv()
                .expect("a thread ends its part unless a user's constraint panicked")
            {
                Message::Solution(values) => {
                    self.read += 1;
                    if self.read == self.capacity {
                        self.splitter.resize(*size, false);
                    }
                    return Some(values);
                }
                Message::End(spent) => {
                    if spent.stats.nodes < SMALL_PART && 4 * self.read < self.capacity {
                        self.splitter.resize(*size, true);
                    }
                    run.budget.join(&spent);
                    self.window.pop_front();
                    self.read = 0;
                }
            }
        }
        None
    }
}

fn list(search: &mut Search, mut packed: Option<&mut Packed>, job: &mut Job) {
    if !search.enter(job.literals.chunks(1), &mut job.budget) {
        // A root that was stopped earlier fails every part, and this part's budget must say so.
        job.budget.spend(0, 0);
        return;
    }
    packed.iter_mut().for_each(|packed| packed.start_listing(search.domains()));
    while let Some(values) = next_in(search, packed.as_deref_mut(), &mut job.budget) {
        if job.results.send(Message::Solution(values)).is_err() {
            return;
        }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.abort.cancel();
        self.jobs = None;
        self.window.clear();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
