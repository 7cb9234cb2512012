//! A benchmark as a Rust program sets it up.

use std::fmt;
use std::ops::Range;

use super::benchmark::Benchmark;
use super::ranking::{self, LEGEND};
use crate::{Error, Model, Options};

/// Labelled [`Options`], run on the same models. It prints as the ranked table of `ferz bench`.
///
/// Runs are made one at a time on one thread, so nodes and failures repeat exactly. Each solution
/// is verified, and settings that contradict each other are an [`Error::Disagreement`].
/// A run that a limit in its options stops is a time-out.
///
/// ```
/// use ferz::{Comparison, Domains, IntVar, Model, Options, VarOrder, all_different};
///
/// let last_first = |vars: &[IntVar], domains: &Domains| {
///     let var = *vars.iter().rfind(|&&var| !domains.is_fixed(var))?;
///     Some(var.eq(domains.min(var)))
/// };
/// let limited = Options::new().failure_limit(10_000);
/// let mut comparison = Comparison::solving([
///     ("first fail", limited.clone().var_order(VarOrder::Dom)),
///     ("last first", limited.heuristic(last_first)),
/// ]);
/// for size in 8..=20 {
///     let mut model = Model::new();
///     let vars = model.int_vars(size, 0..size as i64);
///     model.post(all_different(&vars));
///     comparison.run(size, &model)?;
/// }
/// println!("{comparison}");
/// # Ok::<(), ferz::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    benchmark: Benchmark<()>,
    seeds: Range<u64>,
}

impl Comparison {
    /// Compares the effort to find one solution, or the best one and its proof.
    pub fn solving(settings: impl IntoIterator<Item = (impl Into<String>, Options)>) -> Self {
        Self { benchmark: Benchmark::new(settings, vec![String::new()]), seeds: 0..1 }
    }

    /// Compares the effort to count the solutions.
    pub fn counting(settings: impl IntoIterator<Item = (impl Into<String>, Options)>) -> Self {
        let mut comparison = Self::solving(settings);
        comparison.benchmark.counts = true;
        comparison
    }

    /// Runs each setting with each of these seeds, in place of its own. The default is `0..1`.
    pub fn seeds(self, seeds: Range<u64>) -> Self {
        Self { seeds, ..self }
    }

    /// Runs every setting and seed on `model`, whose `label` is for messages.
    ///
    /// A setting that the solver refuses is an error, as is a cancelled run. Earlier runs are kept.
    pub fn run(&mut self, label: impl fmt::Display, model: &Model) -> Result<(), Error> {
        let benchmark = &mut self.benchmark;
        benchmark.begin(label.to_string(), 0);
        for seed in self.seeds.clone() {
            for setting in 0..benchmark.settings.len() {
                let (trial, _) = benchmark.attempt(setting, seed, model, &[], |options| options)?;
                benchmark.record(setting, seed, Ok((trial, ())));
            }
        }
        Ok(())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{LEGEND}", ranking::table(&self.benchmark))
    }
}
