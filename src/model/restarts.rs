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

/// The failures that each run may have, from a scale of at least 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum RestartPolicy {
    Never,
    Constant(u64),
    Linear(u64),
    Luby(u64),
    /// With the factor from one run to the next, at least 1.
    Geometric(u64, f64),
}

impl From<Restarts> for RestartPolicy {
    fn from(restarts: Restarts) -> Self {
        match restarts {
            Restarts::None => Self::Never,
            Restarts::Luby => Self::Luby(50),
            Restarts::Geometric => Self::Geometric(10, 1.1),
        }
    }
}

impl RestartPolicy {
    /// The failures allowed in the run with this number, from 0.
    pub fn allowance(self, run: u64) -> u64 {
        match self {
            Self::Never => u64::MAX,
            Self::Constant(scale) => scale,
            Self::Linear(scale) => scale.saturating_mul(run + 1),
            Self::Luby(scale) => scale.saturating_mul(luby(run + 1)),
            Self::Geometric(scale, base) => (scale as f64 * base.powf(run as f64)) as u64,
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
    use super::RestartPolicy;

    #[test]
    fn each_schedule_follows_its_sequence() {
        let start =
            |schedule: RestartPolicy| std::array::from_fn(|run| schedule.allowance(run as u64));
        assert_eq!(start(RestartPolicy::Luby(3)), [3, 3, 6, 3, 3, 6, 12, 3]);
        assert_eq!(start(RestartPolicy::Constant(7)), [7; 8]);
        assert_eq!(start(RestartPolicy::Linear(2)), [2, 4, 6, 8, 10, 12, 14, 16]);
        assert_eq!(start(RestartPolicy::Geometric(4, 1.5)), [4, 6, 9, 13, 20, 30, 45, 68]);
        assert_eq!(RestartPolicy::Geometric(4, 1e300).allowance(9), u64::MAX);
    }
}
