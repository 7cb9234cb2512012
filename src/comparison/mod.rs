//! Runs several settings on the same models, checks their answers, and ranks them.

pub(crate) mod ranking;
pub(crate) mod table;

use std::fmt;
use std::ops::Range;

use num_bigint::BigUint;

use crate::{Error, Literal, Model, Options, Solution, Solver, Stats, Stop};

const BEGUN: &str = "a run belongs to an instance";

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
    settings: Vec<(String, Options)>,
    seeds: Range<u64>,
    counts: bool,
    /// The models that are ranked apart. Unless they are compared, there is one, without a name.
    models: Vec<String>,
    instances: Vec<Runs>,
}

/// The runs on one model.
#[derive(Clone, Debug)]
struct Runs {
    label: String,
    model: usize,
    trials: Vec<Trial>,
    /// The first of them that finished, with which all others must agree.
    proof: Option<usize>,
    /// The setting of each run that could not be made.
    skipped: Vec<usize>,
}

/// One run of one setting.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub setting: usize,
    pub seed: u64,
    pub is_finished: bool,
    /// The count so far; when solving, 0 or 1.
    pub solutions: BigUint,
    /// The value of the view that the model minimises.
    pub cost: Option<i64>,
    pub stats: Stats,
}

impl Comparison {
    /// Compares the effort to find one solution, or the best one and its proof.
    pub fn solving(settings: impl IntoIterator<Item = (impl Into<String>, Options)>) -> Self {
        let own = |(label, options): (_, Options)| (Into::into(label), options.threads(1));
        Self {
            settings: settings.into_iter().map(own).collect(),
            seeds: 0..1,
            counts: false,
            models: vec![String::new()],
            instances: Vec::new(),
        }
    }

    /// Compares the effort to count the solutions.
    pub fn counting(settings: impl IntoIterator<Item = (impl Into<String>, Options)>) -> Self {
        Self { counts: true, ..Self::solving(settings) }
    }

    /// Runs each setting with each of these seeds, in place of its own. The default is `0..1`.
    pub fn seeds(self, seeds: Range<u64>) -> Self {
        Self { seeds, ..self }
    }

    /// Runs every setting and seed on `model`, whose `label` is for messages.
    ///
    /// A setting that the solver refuses is an error, as is a cancelled run. Earlier runs are kept.
    pub fn run(&mut self, label: impl fmt::Display, model: &Model) -> Result<(), Error> {
        self.begin(label.to_string(), 0);
        for seed in self.seeds.clone() {
            for setting in 0..self.settings.len() {
                let (trial, _) = self.attempt(setting, seed, model, &[], |options| options)?;
                self.record(setting, Some(trial));
            }
        }
        Ok(())
    }

    /// Ranks each setting apart for each of these models, whose answers need not agree.
    #[cfg(feature = "cli")]
    pub(crate) fn models(self, models: Vec<String>) -> Self {
        Self { models, ..self }
    }

    /// Starts the runs on an instance. Those of several models on one instance follow each other.
    pub(crate) fn begin(&mut self, label: String, model: usize) {
        let (trials, proof, skipped) = Default::default();
        self.instances.push(Runs { label, model, trials, proof, skipped });
    }

    /// Makes one run on the latest instance, and checks it against the model and the runs kept.
    pub(crate) fn attempt(
        &self,
        setting: usize,
        seed: u64,
        model: &Model,
        assumptions: &[Literal],
        adapt: impl FnOnce(Options) -> Options,
    ) -> Result<(Trial, Option<Solution>), Error> {
        let options = adapt(self.settings[setting].1.clone().seed(seed));
        let solver = Solver::new(model).assume(assumptions.iter().copied()).options(options);
        let outcome = if self.counts {
            solver.count_big()?.map(|count| (count.0, None))
        } else {
            solver.solve()?.map(|best| (best.is_some().into(), best))
        };
        let (stop, stats) = (outcome.stop(), *outcome.stats());
        if stop == Some(Stop::Cancelled) {
            return Err(Error::Stopped(Stop::Cancelled));
        }
        let (solutions, best) = outcome.into_so_far();
        let cost = best.as_ref().and_then(|best| best.get(model.objective?));
        let trial = Trial { setting, seed, is_finished: stop.is_none(), solutions, cost, stats };
        if stop == Some(Stop::WrongSolution)
            || best.as_ref().is_some_and(|best| !satisfies(best, model, assumptions))
        {
            let run = self.name(&trial);
            return Err(self.disagreement(format!("{run} gave a solution that breaks the model")));
        }
        self.check(&trial).map(|()| (trial, best))
    }

    /// Keeps a run, or with `None`, that it could not be made.
    pub(crate) fn record(&mut self, setting: usize, trial: Option<Trial>) {
        let instance = self.instances.last_mut().expect(BEGUN);
        let Some(trial) = trial else { return instance.skipped.push(setting) };
        instance.proof = instance.proof.or(trial.is_finished.then_some(instance.trials.len()));
        instance.trials.push(trial);
    }

    fn check(&self, trial: &Trial) -> Result<(), Error> {
        let instance = self.instances.last().expect(BEGUN);
        let earlier = match instance.proof {
            Some(proof) => &instance.trials[proof..=proof],
            None if trial.is_finished => &instance.trials,
            None => &[],
        };
        let mut pairs = earlier.iter().flat_map(|old| [(old, trial), (trial, old)]);
        let Some((proof, witness)) = pairs.find(|(proof, witness)| witness.refutes(proof)) else {
            return Ok(());
        };
        let (claim, fact) = if self.counts {
            let claim = format!("counted {} solutions", proof.solutions);
            (claim, format!("found {}", witness.solutions))
        } else if proof.solutions == BigUint::ZERO {
            ("proved that there is no solution".into(), "found one".into())
        } else {
            ("proved an optimum".into(), "found a better value".into())
        };
        let (proof, witness) = (self.name(proof), self.name(witness));
        Err(self.disagreement(format!("{proof} {claim}, but {witness} {fact}")))
    }

    fn disagreement(&self, what: String) -> Error {
        let Runs { label, model, .. } = self.instances.last().expect(BEGUN);
        let place = format!("{} {label}", self.models[*model]);
        Error::Disagreement(format!("on {}, {what}", place.trim_start()))
    }

    fn name(&self, trial: &Trial) -> String {
        format!("`{}` (seed {})", self.settings[trial.setting].0, trial.seed)
    }
}

impl Trial {
    /// Whether this run, finished or not, found what `proof` has ruled out.
    fn refutes(&self, proof: &Self) -> bool {
        let is_better = self.cost.zip(proof.cost).is_some_and(|(own, it)| own < it);
        proof.is_finished && (self.solutions > proof.solutions || is_better)
    }
}

fn satisfies(solution: &Solution, model: &Model, assumptions: &[Literal]) -> bool {
    let holds = |it: &Literal| it.accepts(solution.value(it.var));
    model.is_solution(solution) && assumptions.iter().all(holds)
}
