//! Runs several settings on the same models, checks their answers, and ranks them.

pub(crate) mod ranking;

use std::fmt;
use std::ops::Range;

use crate::{Error, Literal, Model, Options, Solution, Solver, Stats, Stop};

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
    instances: Vec<Instance>,
}

/// The runs on one model.
#[derive(Clone, Debug)]
struct Instance {
    label: String,
    trials: Vec<Trial>,
    /// The first of them that finished, with which all others must agree.
    proof: Option<Trial>,
}

/// One run of one setting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trial {
    pub setting: usize,
    pub seed: u64,
    pub is_finished: bool,
    /// The count so far; when solving, 0 or 1.
    pub solutions: u128,
    /// The value of the view that the model minimises.
    cost: Option<i64>,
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
        self.run_each(label, model, &[], |_, _| Ok(()))
    }

    /// [`Self::run`] under `assumptions`. `record` is told of each run that has passed the checks.
    pub(crate) fn run_each<E: From<Error>>(
        &mut self,
        label: impl fmt::Display,
        model: &Model,
        assumptions: &[Literal],
        mut record: impl FnMut(&Trial, Option<&Solution>) -> Result<(), E>,
    ) -> Result<(), E> {
        let at = self.instances.len();
        self.instances.push(Instance { label: label.to_string(), trials: Vec::new(), proof: None });
        let solver = Solver::new(model).assume(assumptions.iter().copied());
        for seed in self.seeds.clone() {
            for (setting, (_, options)) in self.settings.iter().enumerate() {
                let options = options.clone().seed(seed);
                let solver = solver.clone().options(options);
                let outcome = if self.counts {
                    solver.count()?.map(|count| (count, None))
                } else {
                    solver.solve()?.map(|best| (best.is_some().into(), best))
                };
                if outcome.stop() == Some(Stop::Cancelled) {
                    return Err(Error::Stopped(Stop::Cancelled).into());
                }
                let (solutions, best) = outcome.so_far();
                let best = best.as_ref();
                let trial = Trial {
                    setting,
                    seed,
                    is_finished: outcome.is_complete(),
                    solutions: *solutions,
                    cost: best.and_then(|best| best.get(model.objective?)),
                    stats: *outcome.stats(),
                };
                if outcome.stop() == Some(Stop::WrongSolution)
                    || best.is_some_and(|best| !satisfies(best, model, assumptions))
                {
                    let (label, run) = (&self.instances[at].label, self.name(&trial));
                    let why = format!("on {label}, {run} gave a solution that breaks the model");
                    return Err(Error::Disagreement(why).into());
                }
                self.check(&self.instances[at], &trial)?;
                record(&trial, best)?;
                let instance = &mut self.instances[at];
                instance.proof = instance.proof.or(trial.is_finished.then_some(trial));
                instance.trials.push(trial);
            }
        }
        Ok(())
    }

    fn check(&self, instance: &Instance, trial: &Trial) -> Result<(), Error> {
        let earlier = match &instance.proof {
            Some(proof) => std::slice::from_ref(proof),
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
        } else if proof.solutions == 0 {
            ("proved that there is no solution".into(), "found one".into())
        } else {
            ("proved an optimum".into(), "found a better value".into())
        };
        let (label, proof, witness) = (&instance.label, self.name(proof), self.name(witness));
        Err(Error::Disagreement(format!("on {label}, {proof} {claim}, but {witness} {fact}")))
    }

    fn name(&self, trial: &Trial) -> String {
        format!("`{}` (seed {})", self.settings[trial.setting].0, trial.seed)
    }

    /// For each instance so far, the runs of each setting.
    pub(crate) fn trials(&self) -> impl Iterator<Item = Vec<Vec<&Trial>>> {
        self.instances.iter().map(|instance| {
            let mut by_setting = vec![Vec::new(); self.settings.len()];
            for trial in &instance.trials {
                by_setting[trial.setting].push(trial);
            }
            by_setting
        })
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
