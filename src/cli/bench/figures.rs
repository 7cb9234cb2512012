//! The files of `--plot` and `--report`, from a comparison's runs.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::args::Bench;
use super::plot::{self, Sample, Series};
use super::report::{html, table};
use super::results::{Cell, DETAILS, MAX_LISTED, Results, median};
use crate::bench::ranking::{self, LEGEND};
use crate::bench::runs::{Spread, Trial};
use crate::bench::table::Table;
use crate::cli::ending::Ending;
use crate::cli::saving::{self, Kind, Output};
use crate::puzzle::Verb;

/// The most instances whose objectives the report plots.
const MAX_PLOTTED: usize = 24;

/// Refuses a `--plot` or a `--report` that would destroy a file, or cannot be written.
pub(super) fn admit(bench: &Bench) -> Result<(), Ending> {
    let mut outputs = Vec::new();
    if let Some(path) = &bench.plot {
        outputs.push(Output { option: "--plot", path, kind: Kind::Picture });
    }
    if let Some(path) = &bench.report {
        outputs.push(Output { option: "--report", path, kind: Kind::Page });
    }
    let instances = bench.instances.iter().map(PathBuf::as_path);
    saving::admit(&outputs, &Vec::from_iter(instances.chain(bench.problem.file())))
}

pub(super) fn write(results: &Results<'_>, bench: &Bench) -> Result<(), Ending> {
    let figures = Figures { results, cells: results.benchmark.cells() };
    let save = |path: &Path, text: String| {
        saving::save(path, text.as_bytes()).map_err(|error| Ending::unsaved(path, error))
    };
    let plot = bench.plot.as_deref().map(|path| save(path, figures.plot()));
    let report = bench.report.as_deref().map(|path| save(path, figures.report()));
    plot.into_iter().chain(report).collect()
}

struct Figures<'a> {
    results: &'a Results<'a>,
    /// Those of each instance.
    cells: Vec<Vec<Cell<'a>>>,
}

impl Figures<'_> {
    fn plot(&self) -> String {
        let cases = &self.results.suite.cases;
        let is_one = cases.len() <= self.results.suite.models.len();
        let objective = || self.objective(self.cells.first().filter(|_| is_one)?);
        let first = self.effort("nodes", Trial::nodes).or_else(objective);
        first.unwrap_or_else(|| self.cactus())
    }

    fn title(&self, what: &str) -> String {
        let Results { suite, facts, partial, .. } = self.results;
        let first = &suite.cases[0].problem;
        let is_one = suite.cases.iter().all(|case| case.problem == *first);
        let subject = if is_one { first } else { "models" };
        let mark = partial.as_ref().map_or("", |_| " (partial)");
        format!("{subject}, {}: {what}{mark}", facts.task.name())
    }

    /// A series for each model and setting and, if `by_variant`, for each data file or other parameter.
    fn series<'c>(
        &self,
        cells: impl IntoIterator<Item = &'c Cell<'c>>,
        by_variant: bool,
        points: impl Fn(&Cell<'_>) -> Vec<Sample>,
    ) -> Vec<Series> {
        let (mut families, mut all) = (HashMap::new(), BTreeMap::new());
        for cell in cells.into_iter().filter(|cell| cell.trials().next().is_some()) {
            let case = self.results.case(cell);
            let variant = if by_variant { case.variant.as_str() } else { "" };
            let next = families.len();
            let family = *families.entry((variant, case.model)).or_insert(next);
            let series = all.entry((family, cell.setting)).or_insert_with(|| Series {
                label: self.label(case.model, variant, cell.setting),
                family,
                setting: cell.setting,
                points: Vec::new(),
            });
            series.points.extend(points(cell));
        }
        all.into_values().collect()
    }

    fn label(&self, model: usize, variant: &str, setting: usize) -> String {
        let Results { suite, settings, .. } = self.results;
        let parts = [&*suite.models[model], variant, &settings[setting].label];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(", ")
    }

    /// `None` unless the instances are several sizes, or values of a parameter.
    fn effort(&self, what: &str, measure: fn(&Trial) -> f64) -> Option<String> {
        let suite = self.results.suite;
        if suite.cases.len() < 2 || suite.cases.iter().any(|case| case.size.is_none()) {
            return None;
        }
        let series = self.series(self.cells.iter().flatten(), true, |cell| {
            let point = |timed_out: bool| {
                let chosen = cell.trials().filter(|trial| trial.is_finished != timed_out);
                let values = chosen.map(measure).filter(|value| value.is_finite());
                let Spread { low, median, high } = Spread::of(values)?;
                Some(Sample { x: self.results.case(cell).size?, low, median, high, timed_out })
            };
            [false, true].into_iter().filter_map(point).collect()
        });
        let scale = suite.scale.as_deref().unwrap_or("size");
        Some(plot::effort(&self.title(&format!("{what} by {scale}")), (scale, what), series))
    }

    /// An instance counts as solved if most seeds finish it, in the median time of those that do.
    fn cactus(&self) -> String {
        let series = self.series(self.cells.iter().flatten(), false, |cell| {
            let time =
                cell.finished(Trial::seconds).filter(|_| 2 * cell.solved() > cell.runs.len());
            Vec::from_iter(time.map(|time| Sample::at(0.0, time.median)))
        });
        plot::cactus(&self.title("instances solved"), series)
    }

    /// The median runs on one instance, unless none has a solution with an objective.
    fn objective(&self, cells: &[Cell<'_>]) -> Option<String> {
        let series = self.series(cells, false, |cell| {
            let Ok((trial, history)) = &median(cell).made else { return Vec::new() };
            let steps = history.steps.iter();
            let mut points =
                Vec::from_iter(steps.map(|&(at, value)| Sample::at(at, value.to_f64())));
            let (x, timed_out) = (trial.seconds(), !trial.is_finished);
            points.extend(points.last().map(|&best| Sample { x, timed_out, ..best }));
            points
        });
        let title = self.title(&format!("objective on {}", self.results.case(&cells[0]).label));
        series
            .iter()
            .any(|series| !series.points.is_empty())
            .then(|| plot::objective(&title, series))
    }

    fn report(&self) -> String {
        let results = self.results;
        let ranking = table("Ranking", Some(LEGEND), &ranking::table(&results.benchmark));
        let details = results.details().map(|runs| table("Runs", Some(DETAILS), &runs));
        let count = |trial: &Trial| trial.solutions.to_string().parse().unwrap_or(f64::NAN);
        let efforts = [
            self.effort("nodes", Trial::nodes),
            self.effort("seconds", Trial::seconds),
            self.effort("solutions", count).filter(|_| results.facts.task == Verb::Count),
        ];
        let objectives =
            self.cells.iter().filter_map(|cells| self.objective(cells)).take(MAX_PLOTTED);
        let plots = efforts.into_iter().flatten().chain([self.cactus()]).chain(objectives);
        let figures = [ranking].into_iter().chain(plots).chain([self.by_instance()]).chain(details);
        html(&results.facts.command, &results.facts(), figures)
    }

    fn by_instance(&self) -> String {
        let Results { suite, settings, .. } = self.results;
        let text = |cell: &Cell<'_>| {
            let late = cell.trials().count() - cell.solved();
            match (cell.finished(Trial::failures), late) {
                (None, 0) => "skipped".into(),
                (None, _) => "time-out".into(),
                (Some(failures), 0) => failures.median.to_string(),
                (Some(failures), late) => format!("{} ({late} timed out)", failures.median),
            }
        };
        let models = 0..suite.models.len();
        let columns = (0..settings.len())
            .flat_map(|setting| models.clone().map(move |model| (model, setting)));
        let rows = self.cells.iter().take(MAX_LISTED).map(|cells| {
            let find = |column| {
                cells.iter().find(|cell| (self.results.case(cell).model, cell.setting) == column)
            };
            let figures = columns.clone().map(|column| find(column).map_or("not run".into(), text));
            [self.results.case(&cells[0]).label.clone()].into_iter().chain(figures).collect()
        });
        let labels = columns.clone().map(|(model, setting)| self.label(model, "", setting));
        let header = ["instance".into()].into_iter().chain(labels).collect();
        let caption = match self.cells.len() > MAX_LISTED {
            true => format!("Median failures on the first {MAX_LISTED} instances"),
            false => "Median failures on each instance".into(),
        };
        table(&caption, None, &Table { header, rows: rows.collect() })
    }
}
