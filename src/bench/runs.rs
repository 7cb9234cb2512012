//! The record of one run, and the figures of several.

use num_bigint::BigUint;

use crate::Stats;

/// One setting with one seed on one case. `Extra` is whatever else the caller keeps of it.
#[derive(Clone, Debug)]
pub(crate) struct Run<Extra> {
    pub case: usize,
    pub setting: usize,
    pub seed: u64,
    /// What came of it, or why it could not be made.
    pub made: Result<(Trial, Extra), String>,
}

impl<Extra> Run<Extra> {
    pub fn trial(&self) -> Option<&Trial> {
        self.made.as_ref().ok().map(|(trial, _)| trial)
    }
}

/// What a run found, and what that took.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub is_finished: bool,
    /// The count so far; when solving, 0 or 1.
    pub solutions: BigUint,
    /// The value of the view that the model minimises.
    pub cost: Option<i64>,
    pub stats: Stats,
}

impl Trial {
    pub fn seconds(&self) -> f64 {
        self.stats.elapsed.as_secs_f64()
    }

    pub fn nodes(&self) -> f64 {
        self.stats.nodes as f64
    }

    pub fn failures(&self) -> f64 {
        self.stats.failures as f64
    }

    /// Whether this run, finished or not, found what `proof` has ruled out.
    pub(super) fn refutes(&self, proof: &Self) -> bool {
        let is_better = self.cost.zip(proof.cost).is_some_and(|(found, optimum)| found < optimum);
        proof.is_finished && (self.solutions > proof.solutions || is_better)
    }
}

/// The runs of one setting on one case, of which there is at least one.
pub(crate) struct Cell<'a, Extra> {
    pub case: usize,
    pub setting: usize,
    pub runs: Vec<&'a Run<Extra>>,
}

impl<Extra> Cell<'_, Extra> {
    pub fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.runs.iter().filter_map(|run| run.trial())
    }

    pub fn solved(&self) -> usize {
        self.trials().filter(|trial| trial.is_finished).count()
    }

    /// A figure of the runs that finished, if any did.
    pub fn finished(&self, measure: fn(&Trial) -> f64) -> Option<Spread> {
        Spread::of(self.trials().filter(|trial| trial.is_finished).map(measure))
    }
}

/// The least, the median and the greatest of some measurements.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Spread {
    /// Of an even number the median is the upper one, so that it is a figure that some run had.
    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        Some(Self {
            low: *values.first()?,
            median: values[values.len() / 2],
            high: *values.last()?,
        })
    }

    pub(super) fn add(&mut self, more: Option<Self>) {
        if let Some(more) = more {
            self.low += more.low;
            self.median += more.median;
            self.high += more.high;
        }
    }
}
