//! The values missing from inside a domain that is too wide for one word.
//!
//! Callers ask only about values between the domain's bounds, and the bounds are never holes,
//! so every scan here ends before it leaves them.

use std::collections::BTreeMap;

use fixedbitset::{Block, FixedBitSet};

/// The widest span kept as one bit for each value: 2 KB.
const BITSET_SPAN: i64 = 1 << 14;
const BLOCK: usize = Block::BITS as usize;

#[derive(Clone, Debug)]
pub(super) enum Holes {
    /// Bit `i` says that `base + i` is missing. The set stays unallocated until the first hole.
    Bits { base: i64, span: usize, set: FixedBitSet },
    /// Disjoint runs, first value to last. Adjacent runs stay apart, so that each can be undone.
    Runs(BTreeMap<i64, i64>),
}

impl Holes {
    pub fn new(min: i64, max: i64) -> Self {
        if max - min < BITSET_SPAN {
            Self::Bits { base: min, span: (max - min + 1) as usize, set: FixedBitSet::new() }
        } else {
            Self::Runs(BTreeMap::new())
        }
    }

    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        match self {
            Self::Bits { base, set, .. } => set.contains((value - base) as usize),
            Self::Runs(runs) => run_at(runs, value).is_some(),
        }
    }

    /// Adds a run of values that are all present.
    #[inline]
    pub fn insert(&mut self, first: i64, last: i64) {
        match self {
            Self::Bits { base, span, set } => {
                set.grow(*span);
                set.insert_range((first - *base) as usize..(last - *base) as usize + 1);
            }
            Self::Runs(runs) => drop(runs.insert(first, last)),
        }
    }

    /// Undoes [`Self::insert`].
    pub fn remove(&mut self, first: i64, last: i64) {
        match self {
            Self::Bits { base, set, .. } => {
                set.remove_range((first - *base) as usize..(last - *base) as usize + 1);
            }
            Self::Runs(runs) => drop(runs.remove(&first)),
        }
    }

    /// The number of holes between two values that are present.
    pub fn count(&self, low: i64, high: i64) -> u64 {
        match self {
            Self::Bits { base, set, .. } => {
                set.count_ones((low - base) as usize..(high - base) as usize) as u64
            }
            Self::Runs(runs) => {
                runs.range(low..high).map(|(first, last)| (last - first + 1) as u64).sum()
            }
        }
    }

    /// The nearest value that is present, from `value` upwards or downwards.
    pub fn skip(&self, mut value: i64, up: bool) -> i64 {
        match self {
            Self::Bits { base, set, .. } => {
                base + scan(set, (value - base) as usize, up, Block::MAX, usize::MAX) as i64
            }
            Self::Runs(runs) => {
                while let Some((first, last)) = run_at(runs, value) {
                    value = if up { last + 1 } else { first - 1 };
                }
                value
            }
        }
    }

    /// The last value of the unbroken run from `value` towards `bound`; both are present.
    pub fn run_end(&self, value: i64, bound: i64) -> i64 {
        let up = value <= bound;
        let hole = match self {
            Self::Bits { base, set, .. } => {
                let at = scan(set, (value - base) as usize, up, 0, (bound - base) as usize);
                (at != usize::MAX).then(|| base + at as i64)
            }
            Self::Runs(runs) if up => runs.range(value..bound).next().map(|run| *run.0),
            Self::Runs(runs) => runs.range(bound..value).next_back().map(|run| *run.1),
        };
        hole.map_or(bound, |hole| if up { bound.min(hole - 1) } else { bound.max(hole + 1) })
    }
}

fn run_at(runs: &BTreeMap<i64, i64>, value: i64) -> Option<(i64, i64)> {
    let (&first, &last) = runs.range(..=value).next_back()?;
    (value <= last).then_some((first, last))
}

/// The nearest bit from `at` that differs from `flip`, or `usize::MAX` if there is none up to
/// the block that holds `end`.
fn scan(set: &FixedBitSet, at: usize, up: bool, flip: Block, end: usize) -> usize {
    let blocks = set.as_slice();
    let (mut index, bit) = (at / BLOCK, at % BLOCK);
    let mut mask = if up { Block::MAX << bit } else { Block::MAX >> (BLOCK - 1 - bit) };
    loop {
        let found = (blocks[index] ^ flip) & mask;
        if found != 0 {
            let bit = if up { found.trailing_zeros() } else { found.ilog2() };
            return index * BLOCK + bit as usize;
        }
        if index == end / BLOCK {
            return usize::MAX;
        }
        index = if up { index + 1 } else { index - 1 };
        mask = Block::MAX;
    }
}
