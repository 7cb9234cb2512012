//! Where an optimisation stands, and when each better solution came.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde::Serialize;
use serde_json::{Value, json};

use crate::flatzinc::Unbounded;
use crate::threads::lock;
use crate::{Fraction, Model, Options, Progress, Score, Solution};

/// What may keep the solver's bounds from holding for the instance. `None` where the two have the same solutions.
pub(super) type Soundness = Option<Arc<Unbounded>>;

/// Steps are kept about this factor apart in time, which bounds their number.
const SPACING: f64 = 1.02;

/// The score of each goal. A model without an objective has none.
#[derive(Clone, Default)]
pub(super) struct Standing(pub(super) Vec<Score>);

impl Standing {
    /// The solver's `scores`, with the bounds that hold for the instance.
    pub(super) fn new(mut scores: Vec<Score>, sound: &Soundness) -> Self {
        let values = Vec::from_iter(scores.iter().filter_map(|score| score.value));
        for goal in 0..scores.len() {
            scores[goal].follows_proofs = scores[..goal].last().is_none_or(Score::is_proved);
            make_sound(&mut scores[goal], goal, &values[..goal.min(values.len())], sound);
        }
        Self(scores)
    }

    /// The same bounds, beside the values of a solution.
    pub(super) fn with(&self, solution: &Solution, model: &Model) -> Self {
        let mut scores = self.0.clone();
        scores
            .iter_mut()
            .zip(&model.goals)
            .for_each(|(score, goal)| score.value = goal.read(&solution.values));
        Self::new(scores, &None)
    }

    pub(super) fn has_solution(&self) -> bool {
        self.0.iter().any(|score| score.value.is_some())
    }

    pub(super) fn has_bound(&self) -> bool {
        self.0.iter().any(|score| score.limit.is_some())
    }

    pub(super) fn is_optimal(&self) -> bool {
        self.0.last().is_some_and(Score::is_proved)
    }

    /// One thing about each goal: by itself, or of several goals as a list.
    pub(super) fn each<T: Serialize>(&self, of: impl Fn(&Score) -> T) -> Value {
        match &self.0[..] {
            [only] => json!(of(only)),
            scores => json!(Vec::from_iter(scores.iter().map(of))),
        }
    }

    /// The line that gives the objective.
    pub(super) fn objective(&self) -> String {
        let values = Vec::from_iter(self.0.iter().map(|score| or_none(score.objective())));
        let [opening, closing] = if values.len() == 1 { ["", ""] } else { ["[", "]"] };
        format!("objective: {opening}{}{closing}", values.join(", "))
    }

    /// The lines that say what is not proved, and what is only to some precision.
    pub(super) fn doubts(&self, is_optimal: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for (number, score) in (1..).zip(&self.0) {
            let goal = if self.0.len() == 1 { String::new() } else { format!("goal {number}: ") };
            match score.is_proved() && self.0.len() > 1 {
                _ if is_optimal => {}
                true => lines.push(format!("{goal}proved optimal")),
                false => lines.push(format!("{goal}bound: {}", bound_and_gap(score))),
            }
            lines.extend(score.precision().map(|precision| {
                format!("{goal}precision: {precision}, as some numbers are rounded")
            }));
        }
        lines
    }
}

/// `held` has the values of the goals before this one, as far as they are known.
fn make_sound(score: &mut Score, goal: usize, held: &[i64], sound: &Soundness) {
    if let Some(unbounded) = sound {
        score.limit = score.limit.and_then(|limit| unbounded.bound(goal, held, limit));
    }
}

fn or_none(number: Option<Fraction>) -> String {
    number.map_or("none".into(), |number| number.to_string())
}

/// The bound and its distance from the objective, as a share of that: `40 (gap 20.0%)`.
fn bound_and_gap(score: &Score) -> String {
    let Some(gap) = score.gap() else { return or_none(score.bound()) };
    // Rounded up, so that only an optimum has no gap.
    let tenths = (1000 * gap.numerator().unsigned_abs()).div_ceil(gap.denominator().unsigned_abs());
    format!("{} (gap {}.{}%)", or_none(score.bound()), tenths / 10, tenths % 10)
}

/// Where one goal stands, which is named unless it is the first.
#[derive(Clone, Copy)]
pub(super) struct Step(pub(super) usize, pub(super) Score);

impl Step {
    /// A line of `--progress`.
    pub(super) fn line(self, started: Instant) -> String {
        format!("{:.3} s: {self}", started.elapsed().as_secs_f64())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(goal, score) = self;
        if *goal > 0 {
            write!(f, "goal {}: ", goal + 1)?;
        }
        write!(f, "objective {}, bound {}", or_none(score.objective()), bound_and_gap(score))
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.0.iter().enumerate().map(|(goal, &score)| Step(goal, score).to_string());
        f.write_str(&Vec::from_iter(steps).join("; "))
    }
}

/// That of the first goal.
#[derive(Default)]
pub(super) struct History {
    pub(super) objective: Option<Fraction>,
    pub(super) bound: Option<Fraction>,
    /// The seconds since the search began, and the objective, of the first solution, of some
    /// better ones and of the best.
    pub(super) steps: Vec<(f64, Fraction)>,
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
        let value = |value: Option<Fraction>| value.map(|value| value.to_string());
        let time = |seconds: Option<f64>| seconds.map(|seconds| format!("{seconds:.6}"));
        [
            value(self.objective),
            value(self.bound),
            time(self.seconds_to_first()),
            time(self.seconds_to_best()),
        ]
    }

    fn add(&mut self, seconds: f64, objective: Option<Fraction>, bound: Option<Fraction>) {
        if let Some(value) = objective.filter(|&value| Some(value) != self.objective) {
            if matches!(self.steps[..], [.., before, last] if last.0 <= before.0 * SPACING) {
                self.steps.pop();
            }
            self.steps.push((seconds, value));
        }
        (self.objective, self.bound) = (objective, bound);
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
        show: impl Fn(Step) + Send + Sync + 'static,
    ) -> Options {
        *lock(&self.0) = Some(History::default());
        let recorder = self.clone();
        options.progress(move |Progress { elapsed, goal, mut score, .. }| {
            make_sound(&mut score, goal, &[], &sound);
            if goal == 0 {
                lock(&recorder.0).get_or_insert_default().add(
                    elapsed.as_secs_f64(),
                    score.objective(),
                    score.bound(),
                );
            }
            show(Step(goal, score));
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
            let mut model = Model::new();
            model.minimize(0);
            assert_eq!(
                bound_and_gap(&Score::new(&model.goals[0], Some(objective), Some(bound))),
                expected
            );
        }
    }

    #[test]
    fn many_solutions_leave_few_steps_and_a_better_bound_leaves_none() {
        let mut history = History::default();
        for value in 1..=100_000_i64 {
            history.add(value as f64, Some(value.into()), Some(200_000.into()));
        }
        history.add(1e6, Some(100_000.into()), Some(100_000.into()));
        assert!((100..1000).contains(&history.steps.len()));
        let expected = ["100000", "100000", "1.000000", "100000.000000"];
        assert_eq!(history.figures().map(Option::unwrap), expected);
    }
}
