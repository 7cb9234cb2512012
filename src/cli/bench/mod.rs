//! `bench`: a comparison of a [`lineup`] of settings on some [`instances`].
//!
//! A run that cannot be made is one of the [`results`], with its reason. However the runs end, the
//! [`rows`] are closed. The [`figures`] are written too, unless the benchmark has failed.

mod args;
mod axes;
mod facts;
mod figures;
mod instances;
mod lineup;
mod models;
mod plot;
mod range;
mod report;
mod results;
mod rows;
mod suite;

use std::time::Instant;

pub(super) use self::args::Bench;
use self::facts::Facts;
use self::results::Results;
use self::rows::Rows;
use self::suite::{Suite, bar};
use super::ending::{Ending, tell};
use super::watch::Watch;

const MAX_RUNS: u64 = 1_000_000;

pub(super) fn run(program: &str, bench: &Bench, started: Instant) -> Result<(), Ending> {
    let watch = Watch::start(started, None).map_err(Ending::unstarted)?;
    let end = bench.seed.checked_add(bench.seeds.get());
    let too_late = || Ending::Failed(format!("seeds must be less than {}", u64::MAX));
    let seeds = bench.seed..end.ok_or_else(too_late)?;
    figures::admit(bench)?;
    let facts = Facts::new(program, bench, seeds);
    let mut rows = Rows::new(bench.format);
    let suite = instances::read(bench, &watch).inspect_err(|ending| {
        if let Ending::Stopped(_) = ending {
            let nothing = Suite::of(Vec::new());
            let mut results = Results::new(&nothing, &[], &facts);
            results.partial = Some("no run was made".into());
            // The stop is reported even if nobody reads this.
            let _ = rows.close(&results);
        }
    })?;
    let settings = lineup::settings(bench, &suite);
    let total =
        (suite.cases.len() as u64 * settings.len() as u64).saturating_mul(bench.seeds.get());
    if total > MAX_RUNS {
        return Err(Ending::Failed(format!(
            "instances, settings and seeds multiply to more than {MAX_RUNS} runs"
        )));
    }

    let (mut results, progress) = (Results::new(&suite, &settings, &facts), bar(total, "runs"));
    let mut has_run = false;
    let ran = results.run(&watch, |results, was_made| {
        progress.inc(1);
        // Nothing is printed until it is clear that the command is not refused.
        has_run |= was_made;
        match has_run {
            true => progress.suspend(|| rows.catch_up(results)).map_err(Ending::unwritten),
            false => Ok(()),
        }
    });
    progress.finish_and_clear();
    let skipped = results.skipped();
    if let Some(why) = skipped.first().filter(|_| ran.is_ok() && !has_run) {
        return Err(Ending::Failed(format!("cannot run {why}")));
    }
    for why in &skipped {
        tell(format_args!("warning: skipping {why}"));
    }

    let done = results.benchmark.runs.len();
    results.partial = ran.is_err().then(|| format!("{done} of {total} runs were made"));
    let closed = rows.close(&results);
    if let Err(Ending::Failed(_)) = ran {
        return ran;
    }
    figures::write(&results, bench).and(ran).and(closed.map_err(Ending::unwritten))
}
