//! The ranked table. Its figures come from finished runs alone.

use std::fmt;

use super::{Comparison, Trial};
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
    pub fn of(trials: &[&Trial], is_finished: bool, measure: fn(&Trial) -> f64) -> Option<Self> {
        let chosen = trials.iter().filter(|it| it.is_finished == is_finished);
        let mut values: Vec<f64> = chosen.map(|trial| measure(trial)).collect();
        values.sort_by(f64::total_cmp);
        Some(Self {
            low: *values.first()?,
            median: values[values.len() / 2],
            high: *values.last()?,
        })
    }

    fn add(&mut self, trials: &[&Trial], measure: fn(&Trial) -> f64) {
        let more = Self::of(trials, true, measure).unwrap_or_default();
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

/// How one setting did over all instances.
#[derive(Default)]
pub(crate) struct Standing<'a> {
    pub label: &'a str,
    kernels: Vec<Kernel>,
    pub runs: usize,
    pub solved: usize,
    /// The runs, finished or not, that reached the best objective that any run did.
    pub best: usize,
    pub seconds: Spread,
    pub nodes: Spread,
    pub failures: Spread,
}

impl Comparison {
    /// Best first: by the share of runs finished, then of best objectives reached, then by time.
    pub(crate) fn standings(&self) -> Vec<Standing<'_>> {
        let blank =
            self.settings.iter().map(|(label, _)| Standing { label, ..Standing::default() });
        let mut standings: Vec<_> = blank.collect();
        for by_setting in self.trials() {
            let least = by_setting.iter().flatten().filter_map(|it| it.cost).min();
            for (standing, trials) in standings.iter_mut().zip(&by_setting) {
                for trial in trials {
                    standing.runs += 1;
                    standing.solved += usize::from(trial.is_finished);
                    standing.best += usize::from(least.is_some() && trial.cost == least);
                    if !standing.kernels.contains(&trial.stats.kernel) {
                        standing.kernels.push(trial.stats.kernel);
                    }
                }
                standing.seconds.add(trials, Trial::seconds);
                standing.nodes.add(trials, Trial::nodes);
                standing.failures.add(trials, Trial::failures);
            }
        }
        let key = |it: &Standing<'_>| {
            let share = |part: usize| part as f64 / it.runs.max(1) as f64;
            (-share(it.solved), -share(it.best), it.seconds.median)
        };
        standings.sort_by(|a, b| key(a).partial_cmp(&key(b)).expect("no figure is NaN"));
        standings
    }

    /// The header, then a row for each setting.
    pub(crate) fn table(&self) -> Vec<Vec<String>> {
        let standings = self.standings();
        let optimises = standings.iter().any(|it| it.best > 0);
        let varies = standings.iter().any(|it| it.failures.low < it.failures.high);
        let columns = [
            ("rank", true),
            ("setting", true),
            ("kernel", true),
            ("solved", true),
            ("time-outs", true),
            ("best", optimises),
            ("seconds", true),
            ("nodes", true),
            ("failures", true),
            ("failures by seed", varies),
        ];
        let rows = standings.iter().zip(1..).map(|(it, rank)| it.cells(rank));
        let shown = |cells: [String; 10]| {
            let cells = cells.into_iter().zip(columns);
            cells.filter_map(|(cell, (_, is_shown))| is_shown.then_some(cell))
        };
        let header = columns.map(|(name, _)| name.to_owned());
        let all = std::iter::once(header).chain(rows);
        all.map(|cells| shown(cells).collect()).collect()
    }
}

impl Standing<'_> {
    fn cells(&self, rank: usize) -> [String; 10] {
        let figure = |text: String| if self.solved > 0 { text } else { "-".into() };
        let kernels: Vec<_> = self.kernels.iter().map(|kernel| kernel.name()).collect();
        let Spread { low, median, high } = self.failures;
        [
            rank.to_string(),
            self.label.into(),
            kernels.join("+"),
            format!("{}/{}", self.solved, self.runs),
            (self.runs - self.solved).to_string(),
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
        let table = self.table();
        let width = |at: usize| table.iter().map(|row| row[at].chars().count()).max();
        let widths: Vec<_> = (0..table[0].len()).filter_map(width).collect();
        for row in &table {
            for (at, (cell, width)) in row.iter().zip(&widths).enumerate() {
                let padding = " ".repeat(width - cell.chars().count());
                match at {
                    0 => write!(f, "{padding}{cell}")?,
                    1 | 2 => write!(f, "  {cell}{padding}")?,
                    _ => write!(f, "  {padding}{cell}")?,
                }
            }
            writeln!(f)?;
        }
        write!(f, "\n{LEGEND}")
    }
}
