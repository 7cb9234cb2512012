//! Where an optimisation stands, and when each better solution came.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::threads::lock;
use crate::{IntVar, Options, Progress, Solution};

/// Turns a bound on the model's objective into one on the instance's, if it has one.
/// `None` where the two have the same solutions.
pub(super) type Soundness = Option<Arc<dyn Fn(i64) -> Option<i64> + Send + Sync>>;

/// Steps are kept about this factor apart in time, which bounds their number.
const SPACING: f64 = 1.02;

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

    pub(super) fn of(
        best: Option<&Solution>,
        objective: Option<IntVar>,
        bound: Option<i64>,
        sound: &Soundness,
    ) -> Self {
        Self::new(best.zip(objective).map(|(best, var)| best.value(var)), bound, sound)
    }

    pub(super) fn is_optimal(self) -> bool {
        self.objective.is_some() && self.objective == self.bound
    }

    /// A line of `--progress`.
    pub(super) fn line(self, started: Instant) -> String {
        format!("{:.3} s: {self}", started.elapsed().as_secs_f64())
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

#[derive(Default)]
pub(super) struct History {
    pub(super) standing: Standing,
    /// The seconds since the search began, and the objective, of the first solution, of some
    /// better ones and of the best.
    pub(super) steps: Vec<(f64, i64)>,
}

impl History {
    pub(super) fn seconds_to_first(&self) -> Option<f64> {
        self.steps.first().map(|step| step.0)
    }

    pub(super) fn seconds_to_best(&self) -> Option<f64> {
        self.steps.last().map(|step| step.0)
    }

    /// The objective, the bound, and the seconds to the first and to the best solution.
    pub(super) fn figures(&self) -> [Option<String>; 4] {
        let value = |value: Option<i64>| value.map(|value| value.to_string());
        let time = |seconds: Option<f64>| seconds.map(|seconds| format!("{seconds:.6}"));
        let Standing { objective, bound } = self.standing;
        [
            value(objective),
            value(bound),
            time(self.seconds_to_first()),
            time(self.seconds_to_best()),
        ]
    }

    fn add(&mut self, seconds: f64, standing: Standing) {
        if let Some(value) = standing.objective.filter(|&it| Some(it) != self.standing.objective) {
            if matches!(self.steps[..], [.., before, last] if last.0 <= before.0 * SPACING) {
                self.steps.pop();
            }
            self.steps.push((seconds, value));
        }
        self.standing = standing;
    }
}

/// Holds the history of the latest optimisation that it follows.
#[derive(Clone, Default)]
pub(super) struct Recorder(Arc<Mutex<Option<History>>>);

impl Recorder {
    /// `options` under which each better solution or bound is recorded, and handed to `show`.
    pub(super) fn follow(
        &self,
        options: Options,
        sound: Soundness,
        show: impl Fn(Standing) + Send + Sync + 'static,
    ) -> Options {
        *lock(&self.0) = Some(History::default());
        let recorder = self.clone();
        options.progress(move |Progress { elapsed, objective, bound }| {
            let standing = Standing::new(objective, Some(bound), &sound);
            lock(&recorder.0).get_or_insert_default().add(elapsed.as_secs_f64(), standing);
            show(standing);
        })
    }

    pub(super) fn take(&self, is_finished: bool) -> Option<History> {
        let history = lock(&self.0).take()?;
        // Once there is known to be no solution, there is nothing to bound.
        Some(if is_finished && history.steps.is_empty() { History::default() } else { history })
    }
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

    #[test]
    fn many_solutions_leave_few_steps_and_a_better_bound_leaves_none() {
        let mut history = History::default();
        for value in 1..=100_000 {
            history.add(value as f64, Standing { objective: Some(value), bound: Some(200_000) });
        }
        history.add(1e6, Standing { objective: Some(100_000), bound: Some(100_000) });
        assert!((100..1000).contains(&history.steps.len()));
        let expected = ["100000", "100000", "1.000000", "100000.000000"];
        assert_eq!(history.figures().map(Option::unwrap), expected);
    }
}
