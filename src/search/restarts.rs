//! When to return to the root.

use crate::named::named_enum;

named_enum! {
    /// How many failures each run may have before the search starts over, keeping what it learned.
    pub enum Restarts {
        /// Never restart.
        None = "none",
        /// 50 times the Luby sequence: 1, 1, 2, 1, 1, 2, 4, …
        Luby = "luby",
        /// 10, growing by a tenth each time.
        Geometric = "geometric",
    }
}

impl Restarts {
    /// The failures allowed in the run with this number, from 0.
    pub(super) fn allowance(self, run: u64) -> u64 {
        match self {
            Self::None => u64::MAX,
            Self::Luby => luby(run + 1).saturating_mul(50),
            Self::Geometric => (0..run).fold(10u64, |limit, _| limit.saturating_add(limit / 10)),
        }
    }
}

fn luby(mut position: u64) -> u64 {
    while !(position + 1).is_power_of_two() {
        position -= (1 << position.ilog2()) - 1;
    }
    position.div_ceil(2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn luby_sequence() {
        let start: Vec<u64> = (1..=15).map(super::luby).collect();
        assert_eq!(start, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
    }
}
