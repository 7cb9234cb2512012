//! Where an optimisation stands: its best objective, its bound, and the gap between them.

use std::fmt;
use std::time::Instant;

use crate::problems::problem::Soundness;
use crate::{Options, Progress};

#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub(super) objective: Option<i64>,
    pub(super) bound: Option<i64>,
}

impl Standing {
    /// `bound` is the solver's, which may not hold for the instance.
    pub(super) fn new(objective: Option<i64>, bound: Option<i64>, sound: &Soundness) -> Self {
        let bound = sound.as_ref().map_or(bound, |sound| sound(bound?));
        Self { objective, bound }
    }

    pub(super) fn is_optimal(self) -> bool {
        self.objective.is_some() && self.objective == self.bound
    }

    /// The bound and its distance from the objective, as a share of that: `40 (gap 20.0%)`.
    pub(super) fn bound_and_gap(self) -> String {
        match (self.objective, self.bound) {
            (_, None) => "none".into(),
            (None, Some(bound)) => bound.to_string(),
            (Some(objective), Some(bound)) => {
                // Rounded up, so that only an optimum has no gap.
                let distance = u128::from(objective.abs_diff(bound));
                let tenths = (1000 * distance).div_ceil(objective.unsigned_abs().max(1).into());
                format!("{bound} (gap {}.{}%)", tenths / 10, tenths % 10)
            }
        }
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let objective = self.objective.map_or("none".into(), |value| value.to_string());
        write!(f, "objective {objective}, bound {}", self.bound_and_gap())
    }
}

/// Hands `show` the seconds since `started` and the standing, at each better solution or bound.
pub(super) fn follow(
    options: Options,
    started: Instant,
    sound: Soundness,
    show: impl Fn(f64, Standing) + Send + Sync + 'static,
) -> Options {
    options.progress(move |Progress { objective, bound, .. }| {
        show(started.elapsed().as_secs_f64(), Standing::new(objective, Some(bound), &sound));
    })
}

/// A line of `--progress`.
pub(super) fn line(seconds: f64, standing: Standing) -> String {
    format!("{seconds:.3} s: {standing}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gap_is_a_share_of_the_objective_and_is_rounded_up() {
        for (objective, bound, expected) in [
            (50, 40, "40 (gap 20.0%)"),
            (-50, -40, "-40 (gap 20.0%)"),
            (7, 7, "7 (gap 0.0%)"),
            (1_000_000, 999_999, "999999 (gap 0.1%)"),
            (0, 3, "3 (gap 300.0%)"),
            (1 << 60, -1 << 60, "-1152921504606846976 (gap 200.0%)"),
        ] {
            let standing = Standing::new(Some(objective), Some(bound), &None);
            assert_eq!(standing.bound_and_gap(), expected);
        }
    }
}
