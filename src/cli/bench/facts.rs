//! What it takes to repeat a benchmark.

use std::env;
use std::ops::Range;
use std::time::Duration;

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::args::Bench;
use crate::puzzle::Verb;

pub(super) struct Facts {
    pub(super) command: String,
    pub(super) processor: String,
    pub(super) task: Verb,
    pub(super) time_limit: Duration,
    pub(super) seeds: Range<u64>,
}

impl Facts {
    pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

    pub(super) fn new(program: &str, bench: &Bench, seeds: Range<u64>) -> Self {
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
            command: format!("{program} {}", Vec::from_iter(words).join(" ")),
            processor: format!("{brand} ({})", env::consts::ARCH).trim().into(),
            task: bench.task,
            time_limit: bench.time_limit,
            seeds,
        }
    }

    pub(super) fn list(
        &self,
        partial: Option<&str>,
        skipped: Vec<String>,
    ) -> Vec<(&'static str, String)> {
        let limit = humantime::format_duration(self.time_limit);
        let seeds = match (self.seeds.start, self.seeds.end - 1) {
            (first, last) if first == last => format!("seed {first}"),
            (first, last) => format!("seeds {first} to {last}"),
        };
        let runs = format!("{}, one thread, at most {limit} each, {seeds}", self.task.name());
        let solver = format!("ferz {} on {}", Self::VERSION, self.processor);
        let partial = partial.map(|how_far| ("partial", how_far.into()));
        let skipped = skipped.into_iter().map(|why| ("skipped", why));
        partial.into_iter().chain([("runs", runs), ("solver", solver)]).chain(skipped).collect()
    }
}
