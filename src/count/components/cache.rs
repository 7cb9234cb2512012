//! The counts of components, shared by all threads, within a cap on memory.

use std::sync::{Mutex, MutexGuard};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

/// Threads seldom meet at a lock, and a table that doubles is a small part of the whole.
const MIN_SHARDS: usize = 256;
/// The bytes of a place in a table, and a little to spare.
const SLOT: usize = size_of::<(u128, (BigUint, u8))>() + 2;

/// Its keys are hashes of 128 bits, and are trusted: even among 2^40, two collide with a chance under 2^-48.
pub(crate) struct Cache {
    shards: Vec<Mutex<Shard>>,
    /// The bytes that each may take.
    room: usize,
}

#[derive(Default)]
#[repr(align(64))]
struct Shard {
    /// Each count with its worth: the logarithm of the work that it took, raised by use and lowered by age.
    counts: FxHashMap<u128, (BigUint, u8)>,
    /// The bytes of the counts that are too long to lie in the table.
    digits: usize,
}

impl Cache {
    pub fn new(bytes: usize) -> Self {
        // A table has a power of two of slots, so it is the number of tables that fills the room.
        let room = SLOT << (bytes / MIN_SHARDS / SLOT).max(8).ilog2();
        let shards = (0..(bytes / room).max(1)).map(|_| Mutex::default()).collect();
        Self { shards, room: room.min(bytes) }
    }

    /// Multiplies `product` by the count under `key`, if there is one.
    pub(super) fn multiply(&self, product: &mut BigUint, key: u128) -> bool {
        let mut shard = self.shard(key);
        let Some((count, worth)) = shard.counts.get_mut(&key) else { return false };
        *product *= &*count;
        *worth = worth.saturating_add(1);
        true
    }

    pub(super) fn insert(&self, key: u128, count: &BigUint, work: u64) {
        let mut shard = self.shard(key);
        let fits = |shard: &Shard| shard.bytes_with_one_more() + digits(count) <= self.room;
        if !fits(&shard) {
            shard.evict();
        }
        let worth = 4 * work.max(1).ilog2() as u8;
        if fits(&shard) && shard.counts.insert(key, (count.clone(), worth)).is_none() {
            shard.digits += digits(count);
        }
    }

    fn shard(&self, key: u128) -> MutexGuard<'_, Shard> {
        crate::threads::lock(&self.shards[(key >> 64) as usize % self.shards.len()])
    }
}

impl Shard {
    fn bytes_with_one_more(&self) -> usize {
        // A table fills seven eighths of its slots.
        let slots = ((self.counts.len() + 1) * 8).div_ceil(7).next_power_of_two();
        slots * (SLOT - 1) + self.digits
    }

    /// Drops the quarter that is worth least.
    fn evict(&mut self) {
        let mut entries: Vec<_> = std::mem::take(&mut self.counts).into_iter().collect();
        entries.sort_unstable_by_key(|&(key, (_, worth))| (u8::MAX - worth, key));
        entries.truncate(entries.len() * 3 / 4);
        self.digits = entries.iter().map(|(_, (count, _))| digits(count)).sum();
        let aged = |(key, (count, worth)): (_, (_, u8))| (key, (count, worth.saturating_sub(1)));
        self.counts = entries.into_iter().map(aged).collect();
    }
}

/// The bytes that a count takes from the allocator.
fn digits(count: &BigUint) -> usize {
    if count.bits() <= 64 { 0 } else { count.bits() as usize / 8 + 32 }
}
