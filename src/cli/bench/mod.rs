//! `bench`: a [`Comparison`] of a [`lineup`] of settings on some [`instances`].
//!
//! Whatever can be refused is refused before the first run. However the runs then end, the
//! [`rows`] are closed and the [`figures`] written.

mod args;
mod figures;
mod instances;
mod lineup;
mod plot;
mod report;
mod rows;

use std::env;
use std::ops::Range;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

pub(super) use self::args::Bench;
use self::figures::Figures;
use self::instances::Case;
use self::lineup::Setting;
use self::rows::Rows;
use super::ending::{Ending, tell};
use super::watch::Watch;
use crate::problems::problem::Verb;
use crate::{Comparison, Error, Options};

const MAX_RUNS: u64 = 1_000_000;

pub(super) fn run(bench: &Bench, started: Instant) -> Result<(), Ending> {
    let watch = Watch::start(started, None).map_err(Ending::unstarted)?;
    let end = bench.seed.checked_add(bench.seeds.get());
    let too_late = || Ending::Failed(format!("seeds must be less than {}", u64::MAX));
    let seeds = bench.seed..end.ok_or_else(too_late)?;
    figures::check_paths(bench)?;
    let prepared = instances::read(bench, &watch)
        .and_then(|cases| Ok((lineup::settings(bench, &cases, &watch)?, cases)));
    if let Err(Ending::Stopped(_)) = prepared {
        let facts = Facts::new(bench, seeds.clone(), Vec::new());
        let nothing = Comparison::solving(Vec::<(String, Options)>::new());
        // The stop is reported even if nobody reads this.
        let _ = Rows::open(bench.format, &facts)
            .and_then(|rows| rows.close(&nothing, Some("no run was made")));
    }
    let ((settings, skipped), cases) = prepared?;
    let total = (cases.len() as u64 * settings.len() as u64).saturating_mul(bench.seeds.get());
    if total > MAX_RUNS {
        return Err(Ending::Failed(format!(
            "instances, settings and seeds multiply to more than {MAX_RUNS} runs"
        )));
    }
    for why in &skipped {
        tell(format_args!("warning: skipping {why}"));
    }

    let facts = Facts::new(bench, seeds.clone(), skipped);
    let labelled = settings.iter();
    let labelled = labelled.map(|it| (&it.label, watch.limit(it.options.clone())));
    let mut runner = Runner {
        comparison: match bench.task {
            Verb::Count => Comparison::counting(labelled).seeds(seeds),
            _ => Comparison::solving(labelled).seeds(seeds),
        },
        settings: &settings,
        rows: Rows::open(bench.format, &facts).map_err(Ending::unwritten)?,
        progress: progress_bar(total),
        watch: &watch,
    };
    let ran = cases.iter().try_for_each(|case| runner.run(case));
    let done = runner.progress.position();
    runner.progress.finish_and_clear();

    let partial = ran.is_err().then(|| format!("{done} of {total} runs were made"));
    let figures = Figures {
        comparison: &runner.comparison,
        cases: &cases,
        settings: &settings,
        facts: &facts,
        partial: partial.as_deref(),
    };
    let closed = runner.rows.close(figures.comparison, figures.partial);
    let written = figures.write(bench);
    match ran {
        Err(Ending::Failed(_)) => ran,
        _ => written.and(ran).and(closed.map_err(Ending::unwritten)),
    }
}

/// It hides itself unless standard error is a terminal.
fn progress_bar(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {elapsed}");
    ProgressBar::new(total).with_style(style.expect("the template is well formed"))
}

struct Runner<'a> {
    comparison: Comparison,
    settings: &'a [Setting],
    rows: Rows<'a>,
    progress: ProgressBar,
    watch: &'a Watch,
}

/// Why the runs on one instance ended early.
enum Halt {
    Solver(Error),
    Command(Ending),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Solver(error)
    }
}

impl Runner<'_> {
    fn run(&mut self, case: &Case) -> Result<(), Ending> {
        let (label, instance) = (&case.label, &case.instance);
        let (model, clues) = (instance.model(), instance.assumptions());
        let ran = self.comparison.run_each(label, model, &clues, |trial, best| {
            if trial.is_finished && (best.is_none() || instance.objective().is_some()) {
                let doubt = |why| Halt::Command(Ending::Failed(format!("{label}: {why}")));
                instance.confirm_exhausted(best, trial.solutions).map_err(doubt)?;
            }
            let objective = best.and_then(|best| best.get(instance.objective()?));
            let setting = &self.settings[trial.setting];
            let written = self.progress.suspend(|| self.rows.add(case, setting, trial, objective));
            written.map_err(|error| Halt::Command(Ending::unwritten(error)))?;
            self.progress.inc(1);
            Ok(())
        });
        ran.map_err(|halt| match (halt, self.watch.cause()) {
            (Halt::Command(ending), _) => ending,
            (Halt::Solver(Error::Stopped(_)), Some(cause)) => Ending::Stopped(cause),
            (Halt::Solver(error @ Error::Disagreement(_)), _) => Ending::Failed(error.to_string()),
            (Halt::Solver(error), _) => Ending::Failed(format!("{label}: {error}")),
        })
    }
}

/// What it takes to repeat a benchmark.
struct Facts {
    command: String,
    processor: String,
    task: &'static str,
    time_limit: Duration,
    seeds: Range<u64>,
    skipped: Vec<String>,
}

impl Facts {
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    fn new(bench: &Bench, seeds: Range<u64>, skipped: Vec<String>) -> Self {
        let words = env::args_os().skip(1).map(|word| {
            let word = word.to_string_lossy();
            // The quoter would also quote each list, for commas that no shell reads.
            let quote = |part| shlex::try_quote(part).unwrap_or_default();
            Vec::from_iter(word.split(',').map(quote)).join(",")
        });
        let cpus = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(cpus);
        let brand = system.cpus().first().map_or("", |cpu| cpu.brand());
        Self {
            command: format!("ferz {}", Vec::from_iter(words).join(" ")),
            processor: format!("{brand} ({})", env::consts::ARCH).trim().into(),
            task: bench.task.name(),
            time_limit: bench.time_limit,
            seeds,
            skipped,
        }
    }

    fn list(&self, partial: Option<&str>) -> Vec<(String, String)> {
        let limit = humantime::format_duration(self.time_limit);
        let seeds = match (self.seeds.start, self.seeds.end - 1) {
            (first, last) if first == last => format!("seed {first}"),
            (first, last) => format!("seeds {first} to {last}"),
        };
        let runs = format!("{}, one thread, at most {limit} each, {seeds}", self.task);
        let solver = format!("ferz {} on {}", Self::VERSION, self.processor);
        let partial = partial.map(|how_far| ("partial", how_far.into()));
        let skipped = self.skipped.iter().map(|why| ("skipped", why.clone()));
        let all = partial.into_iter().chain([("runs", runs), ("solver", solver)]);
        let named = all.chain(skipped).map(|(name, fact)| (name.into(), fact));
        named.collect()
    }
}
