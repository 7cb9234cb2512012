//! Who must hear of a change, and who runs next.

use std::collections::VecDeque;

/// The cost of a run. Cheaper propagators reach their fixpoint before a dearer one starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Priority {
    /// Constant time.
    Fast,
    /// About linear in the number of variables.
    Medium,
    /// Anything slower.
    Slow,
}

/// A propagator's interest in one event on one variable.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Subscriber {
    pub propagator: u32,
    /// What to pass to `notify`, or [`UNTAGGED`] to schedule the propagator instead.
    pub tag: u32,
}

/// A variable's lists of subscribers, in the order in which they lie. A change wakes one range of them.
pub(super) const ON_MIN: usize = 0;
pub(super) const ON_DOMAIN: usize = 1;
pub(super) const ON_MAX: usize = 2;
pub(super) const ON_FIXED: usize = 3;

pub(super) const UNTAGGED: u32 = u32::MAX;

/// A propagator's state is its priority while it is idle, and has one of these bits otherwise.
const QUEUED: u8 = 4;
const ENTAILED: u8 = 8;

#[derive(Debug, Default)]
pub(super) struct Queue {
    /// Grouped by variable, then by event.
    pub subscribers: Vec<Subscriber>,
    states: Vec<u8>,
    notices: VecDeque<Subscriber>,
    ready: [Ring; 3],
    entailed: Vec<u32>,
}

impl Queue {
    /// Registers the next propagator and schedules its first run.
    pub fn add(&mut self, priority: Priority) {
        self.states.push(priority as u8);
        self.ready[priority as usize].make_room();
        self.schedule(self.states.len() as u32 - 1);
    }

    #[inline(always)]
    pub fn wake(&mut self, from: u32, to: u32) {
        let states = self.states.as_mut_slice();
        for &subscriber in &self.subscribers[from as usize..to as usize] {
            if subscriber.tag != UNTAGGED {
                self.notices.push_back(subscriber);
            } else {
                enqueue(states, &mut self.ready, subscriber.propagator);
            }
        }
    }

    #[inline]
    pub fn schedule(&mut self, propagator: u32) {
        enqueue(&mut self.states, &mut self.ready, propagator);
    }

    pub fn add_notice(&mut self, subscriber: Subscriber) {
        self.notices.push_back(subscriber);
    }

    #[inline]
    pub fn next_notice(&mut self) -> Option<Subscriber> {
        self.notices.pop_front()
    }

    /// The next propagator to run. It counts as queued until [`Self::release`], so that its own
    /// changes do not schedule it.
    #[inline]
    pub fn next_ready(&mut self) -> Option<u32> {
        self.ready.iter_mut().find_map(Ring::pop)
    }

    #[inline]
    pub fn release(&mut self, propagator: u32) {
        self.states[propagator as usize] &= !QUEUED;
    }

    /// Drops the runs that are queued.
    #[inline]
    pub fn release_all(&mut self) {
        while let Some(propagator) = self.next_ready() {
            self.release(propagator);
        }
    }

    #[inline]
    pub fn entail(&mut self, propagator: u32) {
        self.states[propagator as usize] |= ENTAILED;
        self.entailed.push(propagator);
    }

    #[inline]
    pub fn is_entailed(&self, propagator: u32) -> bool {
        self.states[propagator as usize] & ENTAILED != 0
    }

    /// The number of entailed propagators.
    pub fn entailed(&self) -> usize {
        self.entailed.len()
    }

    /// Drops all pending work, and revives the propagators entailed after the first `keep`.
    #[inline]
    pub fn reset(&mut self, keep: usize) {
        self.notices.clear();
        self.release_all();
        for &propagator in &self.entailed[keep..] {
            self.states[propagator as usize] &= !ENTAILED;
        }
        self.entailed.truncate(keep);
    }
}

#[inline]
fn enqueue(states: &mut [u8], ready: &mut [Ring; 3], propagator: u32) {
    let state = &mut states[propagator as usize];
    if let Some(queue) = ready.get_mut(usize::from(*state)) {
        *state |= QUEUED;
        queue.push(propagator);
    }
}

/// The queued propagators of one priority. It has room for them all, so that a push never allocates.
#[derive(Debug, Default)]
struct Ring {
    /// Its length is a power of two.
    places: Vec<u32>,
    /// The pops and the pushes so far.
    head: usize,
    tail: usize,
}

impl Ring {
    /// Makes room for one more propagator. Call it before the first pop.
    fn make_room(&mut self) {
        if self.tail == self.places.len() {
            self.places.resize((2 * self.tail).max(32), 0);
        }
    }

    #[inline]
    fn push(&mut self, propagator: u32) {
        let at = self.tail & (self.places.len() - 1);
        self.places[at] = propagator;
        self.tail = self.tail.wrapping_add(1);
    }

    #[inline]
    fn pop(&mut self) -> Option<u32> {
        if self.head == self.tail {
            return None;
        }
        let at = self.head & (self.places.len() - 1);
        self.head = self.head.wrapping_add(1);
        Some(self.places[at])
    }
}
