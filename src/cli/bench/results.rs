//! Making the runs, and what came of each: its figures, or why it could not be made.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::facts::Facts;
use super::lineup::Setting;
use super::suite::{Case, Suite};
use crate::Error;
use crate::bench::Benchmark;
use crate::bench::runs::{self, Trial};
use crate::bench::table::Table;
use crate::cli::ending::Ending;
use crate::cli::progress::{History, Recorder};
use crate::cli::watch::Watch;
use crate::puzzle::Verb;

/// The most instances that a table lists one by one.
pub(super) const MAX_LISTED: usize = 1000;

/// What the table of [`Results::details`] shows.
pub(super) const DETAILS: &str =
    "Each row is one run: of several seeds, the median. At most 1000 instances are listed.";

pub(super) struct Results<'a> {
    pub(super) suite: &'a Suite,
    pub(super) settings: &'a [Setting],
    pub(super) facts: &'a Facts,
    /// Its cases are those of the suite.
    pub(super) benchmark: Benchmark<History>,
    /// How far an unfinished benchmark came.
    pub(super) partial: Option<String>,
}

pub(super) type Run = runs::Run<History>;
pub(super) type Cell<'a> = runs::Cell<'a, History>;

impl<'a> Results<'a> {
    pub(super) fn new(suite: &'a Suite, settings: &'a [Setting], facts: &'a Facts) -> Self {
        let labelled = settings.iter().map(|setting| (&setting.label, setting.options.clone()));
        let mut benchmark = Benchmark::new(labelled, suite.models.clone());
        benchmark.counts = facts.task == Verb::Count;
        Self { suite, settings, facts, benchmark, partial: None }
    }

    /// Makes every run, and after each tells `report` whether it could be made.
    pub(super) fn run(
        &mut self,
        watch: &Watch,
        mut report: impl FnMut(&Self, bool) -> Result<(), Ending>,
    ) -> Result<(), Ending> {
        for case in &self.suite.cases {
            self.benchmark.begin(case.label.clone(), case.model);
            for seed in self.facts.seeds.clone() {
                for setting in 0..self.settings.len() {
                    let made = self.attempt(case, setting, seed, watch)?;

                    let was_made = made.is_ok();
                    self.benchmark.record(setting, seed, made);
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
    ) -> Result<Result<(Trial, History), String>, Ending> {
        let instance = match (&case.instance, &self.settings[setting].objection) {
            (Err(why), _) | (_, Some(why)) => return Ok(Err(why.clone())),
            (Ok(instance), None) => instance,
        };
        let (recorder, clues) = (Recorder::default(), instance.assumptions());
        let adapt = |options| recorder.follow(watch.limit(options), instance.soundness(), drop);
        let attempted = self.benchmark.attempt(setting, seed, instance.model(), &clues, adapt);
        let (trial, best) = match (attempted, watch.cause()) {
            (Ok(found), _) => found,
            (Err(error @ Error::Disagreement(_)), _) => {
                return Err(Ending::Failed(error.to_string()));
            }
            (Err(_), Some(cause)) => return Err(Ending::Stopped(cause)),
            (Err(error), None) => return Ok(Err(error.to_string())),
        };
        if trial.is_finished && (best.is_none() || instance.model().optimizes()) {
            let count = (&trial.solutions).try_into().unwrap_or(u128::MAX);
            if let Err(why) = instance.confirm_exhausted(best.as_ref(), count) {
                return Ok(Err(why.to_string()));
            }
        }
        let history = recorder.take(trial.is_finished).unwrap_or_default();
        Ok(Ok((trial, history)))
    }

    pub(super) fn case(&self, cell: &Cell<'_>) -> &'a Case {
        &self.suite.cases[cell.case]
    }

    /// A line for each model and setting that was skipped somewhere, with the first reason.
    /// Instances on which nothing can run have a line for each model.
    pub(super) fn skipped(&self) -> Vec<String> {
        let Suite { cases, models, .. } = self.suite;
        let mut gaps = BTreeMap::new();
        for run in &self.benchmark.runs {
            let Err(why) = &run.made else { continue };
            let case = &cases[run.case];
            let key = match case.instance {
                Ok(_) => (Some(run.setting), &models[case.model]),
                Err(_) => (None, &case.problem),
            };
            let (_, on) = gaps.entry(key).or_insert((why, Vec::new()));
            if on.last() != Some(&run.case) {
                on.push(run.case);
            }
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
        let optimises = suite.instances().any(|instance| instance.model().optimizes());
        let runs = &self.benchmark.runs;
        let skips = runs.iter().any(|run| run.made.is_err());
        let is_vast = |run: &Run| run.trial().is_some_and(|trial| trial.solutions.bits() > 128);
        let has_parameters = suite.cases.iter().any(|case| !case.parameters.is_empty());
        if !(compares || has_parameters || optimises || skips || runs.iter().any(is_vast)) {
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
        let cells = self.benchmark.cells();
        Some(Table::new(
            columns,
            cells.iter().take(MAX_LISTED).flatten().map(|cell| self.detail(cell)),
        ))
    }

    fn detail(&self, cell: &Cell<'_>) -> [String; 14] {
        let (case, run) = (self.case(cell), median(cell));
        let figure = |text: fn(&Trial) -> String| run.trial().map_or("-".into(), text);
        let history = run.made.as_ref().map(|(_, history)| history.figures()).unwrap_or_default();
        let [objective, bound, to_first, to_best] =
            history.map(|figure| figure.unwrap_or("-".into()));
        [
            case.label.clone(),
            self.settings[cell.setting].label.clone(),
            case.problem.clone(),
            run.seed.to_string(),
            status(run).into(),
            figure(|trial| {
                format!("{}{}", if trial.is_finished { "" } else { "at least " }, trial.solutions)
            }),
            objective,
            bound,
            to_first,
            to_best,
            figure(|trial| format!("{:.6}", trial.seconds())),
            figure(|trial| trial.stats.nodes.to_string()),
            figure(|trial| trial.stats.failures.to_string()),
            run.made.as_ref().err().cloned().unwrap_or_default(),
        ]
    }
}

pub(super) fn status(run: &Run) -> &'static str {
    match run.trial() {
        None => "skipped",
        Some(trial) if !trial.is_finished => "timeout",
        Some(trial) if trial.solutions == BigUint::ZERO => "unsatisfiable",
        Some(_) => "solved",
    }
}

/// The middle run by whether it finished, then by its objective, then by its nodes.
pub(super) fn median<'a>(cell: &Cell<'a>) -> &'a Run {
    let effort =
        |trial: &Trial| (!trial.is_finished, trial.cost.unwrap_or(i64::MAX), trial.stats.nodes);
    let mut runs = cell.runs.clone();
    runs.sort_by_key(|run| (run.made.is_err(), run.trial().map(effort)));
    runs[runs.len() / 2]
}
