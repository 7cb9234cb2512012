//! The ranked table. Its figures come from finished runs alone.

use std::fmt;

use super::table::Table;
use super::{Comparison, Runs, Trial};
use crate::Kernel;

/// What the table's figures mean.
pub(crate) const LEGEND: &str = "Seconds, nodes and failures add up each instance's median \
    finished run; time-outs are left out.";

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

    fn add(&mut self, trials: &[&Trial], measure: fn(&Trial) -> f64) {
        let finished = trials.iter().filter(|it| it.is_finished);
        let more = Self::of(finished.map(|it| measure(it))).unwrap_or_default();
        self.low += more.low;
        self.median += more.median;
        self.high += more.high;
    }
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
}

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

impl Comparison {
    /// Best first: by the share of runs finished, then of best objectives reached, then by time.
    pub(crate) fn ranks(&self) -> Vec<Rank<'_>> {
        let blanks = self.models.iter().flat_map(|model| {
            let blank = move |label| Rank { model, label, ..Rank::default() };
            self.settings.iter().map(move |(label, _)| blank(label))
        });
        let mut ranks = Vec::from_iter(blanks);
        for rivals in self.instances.chunk_by(|a, b| a.model != b.model && a.label == b.label) {
            let least = rivals.iter().flat_map(|it| &it.trials).filter_map(|it| it.cost).min();
            for instance in rivals {
                let own = &mut ranks[instance.model * self.settings.len()..];
                instance.add_to(&mut own[..self.settings.len()], least);
            }
        }
        let key = |it: &Rank<'_>| {
            let share = |part: usize| part as f64 / it.runs.max(1) as f64;
            (-share(it.solved), -share(it.best), share(it.skipped), it.seconds.median)
        };
        ranks.sort_by(|a, b| key(a).partial_cmp(&key(b)).expect("no figure is NaN"));
        ranks
    }

    pub(crate) fn table(&self) -> Table {
        let ranks = self.ranks();
        let optimises = ranks.iter().any(|it| it.best > 0);
        let varies = ranks.iter().any(|it| it.failures.low < it.failures.high);
        let columns = [
            ("rank", true),
            ("model", self.models.len() > 1),
            ("setting", true),
            ("kernel", true),
            ("solved", true),
            ("time-outs", true),
            ("skipped", ranks.iter().any(|it| it.skipped > 0)),
            ("best", optimises),
            ("seconds", true),
            ("nodes", true),
            ("failures", true),
            ("failures by seed", varies),
        ];
        Table::new(columns, ranks.iter().zip(1..).map(|(it, place)| it.cells(place)))
    }
}

impl Runs {
    /// Adds its runs to the rank of each setting. No model has reached a cost below `least`.
    fn add_to(&self, ranks: &mut [Rank<'_>], least: Option<i64>) {
        for &setting in &self.skipped {
            ranks[setting].runs += 1;
            ranks[setting].skipped += 1;
        }
        let mut by_setting = vec![Vec::new(); ranks.len()];
        for trial in &self.trials {
            by_setting[trial.setting].push(trial);
            let rank = &mut ranks[trial.setting];
            let is_best = trial.cost.is_some() && (trial.is_finished || trial.cost == least);
            rank.runs += 1;
            rank.solved += usize::from(trial.is_finished);
            rank.best += usize::from(is_best);
            if !rank.kernels.contains(&trial.stats.kernel) {
                rank.kernels.push(trial.stats.kernel);
            }
        }
        for (rank, trials) in ranks.iter_mut().zip(&by_setting) {
            rank.seconds.add(trials, Trial::seconds);
            rank.nodes.add(trials, Trial::nodes);
            rank.failures.add(trials, Trial::failures);
        }
    }
}

impl Rank<'_> {
    fn cells(&self, place: usize) -> [String; 12] {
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

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{LEGEND}", self.table())
    }
}
