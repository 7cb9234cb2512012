//! Instances that are read but not yet answered.
//!
//! The reader runs ahead by a bounded number of bytes. A worker takes what is there and never waits
//! for a batch to fill, so an instance that is typed slowly is answered at once.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::puzzle::{InputError, Located};
use crate::threads::lock;

const MAX_BYTES: usize = 1 << 20;

/// What even the smallest instance is taken to hold.
const OVERHEAD: usize = 256;

type Item = Result<Located, InputError>;

#[derive(Default)]
pub(super) struct Backlog {
    state: Mutex<State>,
    filled: Condvar,
    drained: Condvar,
}

#[derive(Default)]
struct State {
    items: VecDeque<Item>,
    bytes: usize,
    taken: u64,
    closed: bool,
}

/// Consecutive instances.
pub(super) struct Batch {
    /// How many instances came before these.
    pub(super) first: u64,
    pub(super) items: Vec<Item>,
    /// Whether this is one instance, with no other waiting behind it.
    pub(super) is_lone: bool,
}

impl Backlog {
    /// Adds an item, then waits until there is room for more.
    pub(super) fn push(&self, item: Item) {
        let mut state = lock(&self.state);
        if state.items.is_empty() {
            self.filled.notify_one();
        }
        state.bytes += bytes(&item);
        state.items.push_back(item);
        if state.bytes > MAX_BYTES {
            let still_full = |state: &mut State| state.bytes > MAX_BYTES / 2;
            drop(self.drained.wait_while(state, still_full));
        }
    }

    pub(super) fn close(&self) {
        lock(&self.state).closed = true;
        self.filled.notify_all();
    }

    /// Waits for an item, and takes up to `most`. `None` is the end of the input.
    pub(super) fn take(&self, most: usize) -> Option<Batch> {
        let awaited = |state: &mut State| state.items.is_empty() && !state.closed;
        let state = self.filled.wait_while(lock(&self.state), awaited);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        let waiting = state.items.len();
        if waiting == 0 {
            return None;
        }
        let items: Vec<_> = state.items.drain(..waiting.min(most)).collect();
        let first = state.taken;
        state.taken += items.len() as u64;
        state.bytes -= items.iter().map(bytes).sum::<usize>();
        if state.bytes <= MAX_BYTES / 2 {
            self.drained.notify_one();
        }
        Some(Batch { first, items, is_lone: waiting == 1 })
    }
}

fn bytes(item: &Item) -> usize {
    let footprint = |(_, instance): &Located| instance.footprint();
    OVERHEAD + item.as_ref().map_or(0, footprint)
}
