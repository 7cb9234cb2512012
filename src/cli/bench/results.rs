//! Making the runs, and what came of each: its figures, or why it could not be made.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::facts::Facts;
use super::lineup::Setting;
use super::suite::{Case, Suite};
use crate::Error;
use crate::cli::ending::Ending;
use crate::cli::progress::{History, Recorder};
use crate::cli::watch::Watch;
use crate::comparison::ranking::Spread;
use crate::comparison::table::Table;
use crate::comparison::{Comparison, Trial};
use crate::problems::kit::problem::Verb;

/// The most instances that a table lists one by one.
pub(super) const MAX_LISTED: usize = 1000;

/// What the table of [`Results::details`] shows.
pub(super) const DETAILS: &str =
    "Each row is one run: of several seeds, the median. At most 1000 instances are listed.";

pub(super) struct Results<'a> {
    pub(super) suite: &'a Suite,
    pub(super) settings: &'a [Setting],
    pub(super) facts: &'a Facts,
    pub(super) comparison: Comparison,
    /// In the order of the cases.
    pub(super) runs: Vec<Run>,
    /// How far an unfinished benchmark came.
    pub(super) partial: Option<String>,
}

pub(super) struct Run {
    pub(super) case: usize,
    pub(super) setting: usize,
    pub(super) seed: u64,
    /// Or why it could not be.
    pub(super) made: Result<Made, String>,
}

pub(super) struct Made {
    pub(super) trial: Trial,
    pub(super) history: History,
}

/// The runs of one setting on one case, of which there is at least one.
pub(super) struct Cell<'a> {
    pub(super) case: &'a Case,
    pub(super) setting: usize,
    pub(super) runs: Vec<&'a Run>,
}

impl<'a> Results<'a> {
    pub(super) fn new(suite: &'a Suite, settings: &'a [Setting], facts: &'a Facts) -> Self {
        let labelled = settings.iter().map(|it| (&it.label, it.options.clone()));
        let comparison = match facts.task {
            Verb::Count => Comparison::counting(labelled),
            _ => Comparison::solving(labelled),
        };
        let comparison = comparison.models(suite.models.clone());
        Self { suite, settings, facts, comparison, runs: Vec::new(), partial: None }
    }

    /// Makes every run, and after each tells `report` whether it could be made.
    pub(super) fn run(
        &mut self,
        watch: &Watch,
        mut report: impl FnMut(&Self, bool) -> Result<(), Ending>,
    ) -> Result<(), Ending> {
        for (at, case) in self.suite.cases.iter().enumerate() {
            self.comparison.begin(case.label.clone(), case.model);
            for seed in self.facts.seeds.clone() {
                for setting in 0..self.settings.len() {
                    let made = self.attempt(case, setting, seed, watch)?;
                    self.comparison.record(setting, made.as_ref().ok().map(|it| it.trial.clone()));
                    let was_made = made.is_ok();
                    self.runs.push(Run { case: at, setting, seed, made });
                    report(self, was_made)?;
                }
            }
        }
        Ok(())
    }

    /// The outer error ends the benchmark, and the inner one only this run.
    fn attempt(
        &self,
        case: &Case,
        setting: usize,
        seed: u64,
        watch: &Watch,
    ) -> Result<Result<Made, String>, Ending> {
        let instance = match (&case.instance, &self.settings[setting].objection) {
            (Err(why), _) | (_, Some(why)) => return Ok(Err(why.clone())),
            (Ok(instance), None) => instance,
        };
        let (recorder, clues) = (Recorder::default(), instance.assumptions());
        let adapt = |options| recorder.follow(watch.limit(options), instance.soundness(), drop);
        let attempted = self.comparison.attempt(setting, seed, instance.model(), &clues, adapt);
        let (trial, best) = match (attempted, watch.cause()) {
            (Ok(found), _) => found,
            (Err(error @ Error::Disagreement(_)), _) => {
                return Err(Ending::Failed(error.to_string()));
            }
            (Err(_), Some(cause)) => return Err(Ending::Stopped(cause)),
            (Err(error), None) => return Ok(Err(error.to_string())),
        };
        if trial.is_finished && (best.is_none() || instance.objective().is_some()) {
            let count = (&trial.solutions).try_into().unwrap_or(u128::MAX);
            if let Err(why) = instance.confirm_exhausted(best.as_ref(), count) {
                return Ok(Err(why.to_string()));
            }
        }
        Ok(Ok(Made { history: recorder.take(trial.is_finished).unwrap_or_default(), trial }))
    }

    /// For each instance so far, its cells by setting and then by model.
    pub(super) fn cells(&self) -> Vec<Vec<Cell<'_>>> {
        let cases = &self.suite.cases;
        let is_one_instance = |a: &Run, b: &Run| {
            let (one, other) = (&cases[a.case], &cases[b.case]);
            a.case == b.case || one.model != other.model && one.label == other.label
        };
        let instances = self.runs.chunk_by(is_one_instance).map(|runs| {
            let mut runs = Vec::from_iter(runs);
            runs.sort_by_key(|run| run.setting);
            let cells = runs.chunk_by(|a, b| (a.setting, a.case) == (b.setting, b.case));
            let cells = cells.map(|runs| Cell {
                case: &cases[runs[0].case],
                setting: runs[0].setting,
                runs: runs.into(),
            });
            cells.collect()
        });
        instances.collect()
    }

    /// A line for each model and setting that was skipped somewhere, with the first reason.
    /// Instances on which nothing can run have a line for each model.
    pub(super) fn skipped(&self) -> Vec<String> {
        let Suite { cases, models, .. } = self.suite;
        let mut gaps = BTreeMap::new();
        for run in &self.runs {
            let Err(why) = &run.made else { continue };
            let case = &cases[run.case];
            let key = match case.instance {
                Ok(_) => (Some(run.setting), &models[case.model]),
                Err(_) => (None, &case.problem),
            };
            let (_, on) = gaps.entry(key).or_insert((why, Vec::new()));
            on.extend((on.last() != Some(&run.case)).then_some(run.case));
        }
        let lines = gaps.into_iter().map(|((setting, model), (why, on))| {
            let first = &cases[on[0]];
            let place = match on.len() - 1 {
                0 => first.label.clone(),
                more => format!("{} and {more} more", first.label),
            };
            let Some(setting) = setting.map(|at| &self.settings[at].label) else {
                return if place == *model { why.clone() } else { format!("{place}: {why}") };
            };
            let of = if model.is_empty() { String::new() } else { format!(" of {model}") };
            match on.len() == cases.iter().filter(|case| case.model == first.model).count() {
                true => format!("`{setting}`{of}: {why}"),
                false => format!("`{setting}`{of} on {place}: {why}"),
            }
        });
        lines.collect()
    }

    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        self.facts.list(self.partial.as_deref(), self.skipped())
    }

    /// A row for each instance, setting and model, if that tells what the ranking does not.
    pub(super) fn details(&self) -> Option<Table> {
        let (suite, counts) = (self.suite, self.facts.task == Verb::Count);
        let compares = suite.models.len() > 1;
        let optimises = suite.instances().any(|it| it.objective().is_some());
        let skips = self.runs.iter().any(|run| run.made.is_err());
        let is_vast = |run: &Run| run.made.as_ref().is_ok_and(|it| it.trial.solutions.bits() > 128);
        let has_parameters = suite.cases.iter().any(|case| !case.parameters.is_empty());
        if !(compares || has_parameters || optimises || skips || self.runs.iter().any(is_vast)) {
            return None;
        }
        let columns = [
            ("instance", true),
            ("setting", true),
            ("model", compares),
            ("seed", self.facts.seeds.end - self.facts.seeds.start > 1),
            ("status", true),
            ("solutions", counts),
            ("objective", optimises),
            ("bound", optimises),
            ("to first", optimises),
            ("to best", optimises),
            ("seconds", true),
            ("nodes", true),
            ("failures", true),
            ("reason", skips),
        ];
        let cells = self.cells();
        let rows = cells.iter().take(MAX_LISTED).flatten().map(|cell| {
            let run = cell.median();
            let made = run.made.as_ref().ok();
            let figure = |text: fn(&Trial) -> String| made.map_or("-".into(), |it| text(&it.trial));
            let history = made.map(|it| it.history.figures()).unwrap_or_default();
            let [objective, bound, to_first, to_best] = history.map(|it| it.unwrap_or("-".into()));
            [
                cell.case.label.clone(),
                self.settings[cell.setting].label.clone(),
                cell.case.problem.clone(),
                run.seed.to_string(),
                run.status().into(),
                figure(|it| {
                    format!("{}{}", if it.is_finished { "" } else { "at least " }, it.solutions)
                }),
                objective,
                bound,
                to_first,
                to_best,
                figure(|it| format!("{:.6}", it.seconds())),
                figure(|it| it.stats.nodes.to_string()),
                figure(|it| it.stats.failures.to_string()),
                run.made.as_ref().err().cloned().unwrap_or_default(),
            ]
        });
        Some(Table::new(columns, rows))
    }
}

impl Run {
    pub(super) fn status(&self) -> &'static str {
        match &self.made {
            Err(_) => "skipped",
            Ok(made) if !made.trial.is_finished => "timeout",
            Ok(made) if made.trial.solutions == BigUint::ZERO => "unsatisfiable",
            Ok(_) => "solved",
        }
    }
}

impl Cell<'_> {
    pub(super) fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.runs.iter().flat_map(|run| &run.made).map(|made| &made.trial)
    }

    pub(super) fn solved(&self) -> usize {
        self.trials().filter(|it| it.is_finished).count()
    }

    pub(super) fn finished(&self, measure: fn(&Trial) -> f64) -> Option<Spread> {
        Spread::of(self.trials().filter(|it| it.is_finished).map(measure))
    }

    /// The middle run by whether it finished, then by its objective, then by its nodes.
    pub(super) fn median(&self) -> &Run {
        let mut runs = self.runs.clone();
        runs.sort_by_key(|run| {
            let trial = run.made.as_ref().map(|made| &made.trial).map_err(drop);
            trial.map(|it| (!it.is_finished, it.cost.unwrap_or(i64::MAX), it.stats.nodes))
        });
        runs[runs.len() / 2]
    }
}
