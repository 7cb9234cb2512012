//! A sorted set of values, in which a run of a domain is a range of positions.

use std::ops::{Deref, Range};

/// The values get a table if they span at most this many times their number.
const TABLE_SPARSITY: i64 = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Ranks {
    values: Vec<i64>,
    /// From the first value to one past the last, how many are smaller. Any change empties it.
    table: Vec<u32>,
}

impl Deref for Ranks {
    type Target = [i64];

    fn deref(&self) -> &[i64] {
        &self.values
    }
}

impl Ranks {
    /// Adds a value that is absent, and returns its position.
    pub fn insert(&mut self, value: i64) -> usize {
        let at = self.below(value);
        self.values.insert(at, value);
        self.table.clear();
        at
    }

    pub fn retain(&mut self, mut keep: impl FnMut(i64) -> bool) {
        self.values.retain(|&value| keep(value));
        self.table.clear();
    }

    /// Makes look-ups take constant time until the next change, if the values are dense.
    pub fn index(&mut self) {
        self.table.clear();
        if let [first, .., last] = self.values[..]
            && last - first < TABLE_SPARSITY * self.len() as i64
        {
            for (value, at) in self.values.iter().zip(0..) {
                self.table.resize((value - first) as usize + 1, at);
            }
            self.table.push(self.len() as u32);
        }
    }

    #[inline]
    fn below(&self, value: i64) -> usize {
        match self.table.len() {
            0 => self.partition_point(|&other| other < value),
            len => self.table[((value - self[0]).max(0) as usize).min(len - 1)] as usize,
        }
    }

    /// The positions of the values from `first` to `last`.
    #[inline]
    pub fn within(&self, first: i64, last: i64) -> Range<usize> {
        self.below(first)..self.below(last + 1)
    }

    /// The smallest value from `first` to `last` that is not in the set.
    pub fn first_absent(&self, first: i64, last: i64) -> Option<i64> {
        let present = &self[self.within(first, last)];
        (present.len() as i64 <= last - first).then(|| {
            let unbroken = present.iter().zip(first..).take_while(|(a, b)| *a == b);
            first + unbroken.count() as i64
        })
    }
}
