//! Keeping the parts of an observed count short.
//!
//! A thread learns from the clock what estimated cost it can count in a moment, and halves any
//! part above that. A part that overruns all the same is given up, and halved.

use std::time::{Duration, Instant};

use crate::budget::BIT;

/// The time that a part should take. It starts low, which makes early mistakes cheap.
const FIRST_AIM: Duration = Duration::from_micros(500);
const LAST_AIM: Duration = Duration::from_millis(100);
/// The most that a part may overrun, besides a multiple of the aim.
const MAX_GRACE: Duration = Duration::from_secs(4);
/// The most halvings on the estimate's word alone. In a loose model it says little.
const MAX_HALVINGS: u32 = 32;

pub(super) struct Pace {
    start: Instant,
    max_cost: u64,
    /// The halvings since a part was last tried, and the overruns since one was last finished.
    halvings: u32,
    overruns: u32,
    wasted: Duration,
}

impl Pace {
    pub fn new() -> Self {
        Self {
            start: Instant::now(),
            max_cost: u64::MAX,
            halvings: 0,
            overruns: 0,
            wasted: Duration::ZERO,
        }
    }

    /// Whether to halve a part of this cost without trying it.
    pub fn halves(&mut self, cost: u64) -> bool {
        let halves = cost > self.max_cost && self.halvings < MAX_HALVINGS;
        self.halvings = if halves { self.halvings + 1 } else { 0 };
        halves
    }

    /// How long a part should take, if it took `entry` to enter.
    pub fn aim(&self, entry: Duration) -> Duration {
        (FIRST_AIM + self.start.elapsed() / 128).max(64 * entry).min(LAST_AIM).max(4 * entry)
    }

    /// How long it may take. The more was given up, the longer, which bounds the waste.
    pub fn patience(&self, aim: Duration) -> Duration {
        8 * aim + (self.wasted / 4).min(MAX_GRACE)
    }

    pub fn finished(&mut self, cost: u64, is_quick: bool) {
        self.overruns = 0;
        self.max_cost = match is_quick {
            true => self.max_cost.saturating_add(1),
            false => self.max_cost.min(cost).saturating_sub(BIT / 2),
        };
    }

    pub fn overran(&mut self, cost: u64, took: Duration) {
        let step = (4 * BIT) << self.overruns.min(2);
        self.max_cost = self.max_cost.min(cost).saturating_sub(step);
        self.overruns = self.overruns.saturating_add(1);
        self.wasted += took;
    }
}
