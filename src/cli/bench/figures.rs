//! The files of `--plot` and `--report`, from a comparison's runs.

use std::fs::{self, OpenOptions};
use std::io;
use std::path::Path;

use super::Facts;
use super::args::Bench;
use super::instances::Case;
use super::lineup::Setting;
use super::plot::{self, Point, Series};
use super::report::{self, Report, Table};
use crate::cli::ending::Ending;
use crate::cli::subject::Subject;
use crate::comparison::ranking::{LEGEND, Spread};
use crate::comparison::{Comparison, Trial};

/// The most instances that the report lists one by one.
const MAX_LISTED: usize = 1000;

/// Checks that each file can be written, and is neither an input nor the other. It changes none.
pub(super) fn check_paths(bench: &Bench) -> Result<(), Ending> {
    let model = match &bench.problem {
        Subject::Model(path) => Some(path),
        Subject::Builtin(_) => None,
    };
    let inputs = bench.instances.iter().chain(model);
    let mut taken: Vec<_> = inputs.flat_map(fs::canonicalize).collect();
    for path in bench.plot.iter().chain(&bench.report) {
        let is_new = !path.exists();
        let opened = OpenOptions::new().append(true).create(true).open(path);
        opened.map_err(|error| unwritten(path, error))?;
        // A pipe has no such name, and nothing in it to lose.
        let Ok(real) = path.canonicalize() else {
            continue;
        };
        if is_new {
            fs::remove_file(&real).map_err(|error| unwritten(path, error))?;
        }
        if taken.contains(&real) {
            let why = io::Error::other("the command also reads or writes it as another file");
            return Err(unwritten(path, why));
        }
        taken.push(real);
    }
    Ok(())
}

fn unwritten(path: &Path, error: io::Error) -> Ending {
    Ending::Failed(format!("{}: cannot write it: {error}", path.display()))
}

pub(super) struct Figures<'a> {
    pub(super) comparison: &'a Comparison,
    pub(super) cases: &'a [Case],
    pub(super) settings: &'a [Setting],
    pub(super) facts: &'a Facts,
    pub(super) partial: Option<&'a str>,
}

impl Figures<'_> {
    pub(super) fn write(&self, bench: &Bench) -> Result<(), Ending> {
        let save = |path: &Path, text| fs::write(path, text).map_err(|it| unwritten(path, it));
        let plot = bench.plot.as_deref().map(|path| {
            let effort = self.effort("nodes", Trial::nodes);
            save(path, effort.unwrap_or_else(|| self.cactus()))
        });
        let report = bench.report.as_deref().map(|it| save(it, self.report()));
        plot.into_iter().chain(report).collect()
    }

    fn title(&self, what: &str) -> String {
        let (first, task) = (&self.cases[0].problem, self.facts.task);
        let is_one = self.cases.iter().all(|case| case.problem == *first);
        let subject = if is_one { first } else { "models" };
        let mark = self.partial.map_or("", |_| " (partial)");
        format!("{subject}, {task}: {what}{mark}")
    }

    /// `None` unless the instances are several sizes.
    fn effort(&self, what: &str, measure: fn(&Trial) -> f64) -> Option<String> {
        let sizes: Option<Vec<_>> = self.cases.iter().map(|case| case.size).collect();
        let sizes = sizes.filter(|sizes| sizes.len() > 1)?;
        let mut series = Vec::from_iter(
            self.settings
                .iter()
                .map(|setting| Series { label: setting.label.clone(), points: Vec::new() }),
        );
        for (&size, by_setting) in sizes.iter().zip(self.comparison.trials()) {
            for (series, trials) in series.iter_mut().zip(by_setting) {
                series.points.extend([false, true].iter().filter_map(|&timed_out| {
                    let Spread { low, median, high } = Spread::of(&trials, !timed_out, measure)?;
                    Some(Point { x: size as f64, low, median, high, timed_out })
                }));
            }
        }
        for series in &mut series {
            series.points.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        let title = self.title(&format!("{what} by size"));
        Some(plot::effort(&title, what, &series))
    }

    /// An instance counts as solved if most seeds finish it, in the median time of those that do.
    fn cactus(&self) -> String {
        let labels = self.settings.iter().map(|setting| setting.label.clone());
        let mut series: Vec<_> = labels.map(|label| (label, Vec::new())).collect();
        for by_setting in self.comparison.trials() {
            for ((_, seconds), trials) in series.iter_mut().zip(by_setting) {
                let time = Spread::of(&trials, true, Trial::seconds);
                let time = time.filter(|_| 2 * time_outs(&trials) < trials.len());
                seconds.extend(time.map(|time| time.median));
            }
        }
        plot::cactus(&self.title("instances solved"), &series)
    }

    fn report(&self) -> String {
        let mut rows = self.comparison.table();
        let ranking =
            Table { caption: "Ranking".into(), note: Some(LEGEND), header: rows.remove(0), rows };
        let efforts = [self.effort("nodes", Trial::nodes), self.effort("seconds", Trial::seconds)];
        let plots = efforts.into_iter().flatten().chain([self.cactus()]);
        report::html(&Report {
            command: &self.facts.command,
            facts: &self.facts.list(self.partial),
            tables: &[ranking, self.by_instance()],
            plots: &Vec::from_iter(plots),
        })
    }

    fn by_instance(&self) -> Table {
        let cell = |trials: &Vec<&Trial>| {
            let failures = Spread::of(trials, true, Trial::failures);
            match (failures, time_outs(trials)) {
                (None, 0) => "not run".into(),
                (None, _) => "time-out".into(),
                (Some(failures), 0) => failures.median.to_string(),
                (Some(failures), late) => format!("{} ({late} timed out)", failures.median),
            }
        };
        let listed = self.cases.iter().zip(self.comparison.trials());
        let rows = listed.take(MAX_LISTED).map(|(case, by_setting)| {
            let cells = by_setting.iter().map(cell);
            [case.label.clone()].into_iter().chain(cells).collect()
        });
        let labels = self.settings.iter().map(|setting| setting.label.clone());
        Table {
            caption: match self.cases.len() > MAX_LISTED {
                true => format!("Median failures on the first {MAX_LISTED} instances"),
                false => "Median failures on each instance".into(),
            },
            note: None,
            header: ["instance".into()].into_iter().chain(labels).collect(),
            rows: rows.collect(),
        }
    }
}

fn time_outs(trials: &[&Trial]) -> usize {
    trials.iter().filter(|trial| !trial.is_finished).count()
}
