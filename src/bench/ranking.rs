//! The ranked table. Its figures come from finished runs alone.

use super::benchmark::Benchmark;
use super::runs::{Cell, Spread, Trial};
use super::table::Table;
use crate::Kernel;

/// What the table's figures mean.
pub(crate) const LEGEND: &str = "Seconds, nodes and failures add up each instance's median \
    finished run; time-outs are left out.";

/// How one setting did over all instances of one model.
#[derive(Default)]
pub(crate) struct Rank<'a> {
    pub model: &'a str,
    pub label: &'a str,
    kernels: Vec<Kernel>,
    /// These include the skipped ones.
    pub runs: usize,
    pub skipped: usize,
    pub solved: usize,
    /// The runs that proved an optimum, or reached the best objective that any run did.
    pub best: usize,
    pub seconds: Spread,
    pub nodes: Spread,
    pub failures: Spread,
}

/// Best first: by the share of runs finished, then of best objectives reached, then by time.
pub(crate) fn ranks<Extra>(benchmark: &Benchmark<Extra>) -> Vec<Rank<'_>> {
    let Benchmark { settings, models, cases, .. } = benchmark;
    let mut ranks = Vec::new();
    for model in models {
        ranks.extend(settings.iter().map(|(label, _)| Rank { model, label, ..Rank::default() }));
    }
    for cells in benchmark.cells() {
        let least_cost = cells.iter().flat_map(Cell::trials).filter_map(|trial| trial.cost).min();
        for cell in &cells {
            ranks[cases[cell.case].model * settings.len() + cell.setting].add(cell, least_cost);
        }
    }
    let key = |rank: &Rank<'_>| {
        let share = |part: usize| part as f64 / rank.runs.max(1) as f64;
        (-share(rank.solved), -share(rank.best), share(rank.skipped), rank.seconds.median)
    };
    ranks.sort_by(|one, other| key(one).partial_cmp(&key(other)).expect("no figure is NaN"));
    ranks
}

pub(crate) fn table<Extra>(benchmark: &Benchmark<Extra>) -> Table {
    let ranks = ranks(benchmark);
    let columns = [
        ("rank", true),
        ("model", benchmark.models.len() > 1),
        ("setting", true),
        ("kernel", true),
        ("solved", true),
        ("time-outs", true),
        ("skipped", ranks.iter().any(|rank| rank.skipped > 0)),
        ("best", ranks.iter().any(|rank| rank.best > 0)),
        ("seconds", true),
        ("nodes", true),
        ("failures", true),
        ("failures by seed", ranks.iter().any(|rank| rank.failures.low < rank.failures.high)),
    ];
    Table::new(columns, ranks.iter().zip(1..).map(|(rank, place)| rank.row(place)))
}

impl Rank<'_> {
    /// Adds the runs on one instance, on which no model has reached a cost below `least_cost`.
    fn add<Extra>(&mut self, cell: &Cell<'_, Extra>, least_cost: Option<i64>) {
        self.runs += cell.runs.len();
        self.skipped += cell.runs.len() - cell.trials().count();
        self.solved += cell.solved();
        for trial in cell.trials() {
            if trial.cost.is_some() && (trial.is_finished || trial.cost == least_cost) {
                self.best += 1;
            }
            if !self.kernels.contains(&trial.stats.kernel) {
                self.kernels.push(trial.stats.kernel);
            }
        }
        self.seconds.add(cell.finished(Trial::seconds));
        self.nodes.add(cell.finished(Trial::nodes));
        self.failures.add(cell.finished(Trial::failures));
    }

    fn row(&self, place: usize) -> [String; 12] {
        let never_ran = self.skipped > 0 && self.skipped == self.runs;
        let figure = |text: String| if self.solved > 0 { text } else { "-".into() };
        let kernels: Vec<_> = self.kernels.iter().map(|kernel| kernel.name()).collect();
        let Spread { low, median, high } = self.failures;
        [
            if never_ran { "-".into() } else { place.to_string() },
            self.model.into(),
            self.label.into(),
            if never_ran { "-".into() } else { kernels.join("+") },
            format!("{}/{}", self.solved, self.runs),
            (self.runs - self.solved - self.skipped).to_string(),
            self.skipped.to_string(),
            format!("{}/{}", self.best, self.runs),
            figure(format!("{:.6}", self.seconds.median)),
            figure(self.nodes.median.to_string()),
            figure(median.to_string()),
            figure(match low < high {
                true => format!("{low}..{high}"),
                false => "same".into(),
            }),
        ]
    }
}
