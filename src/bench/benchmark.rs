//! Makes the runs of a benchmark, checks each against the model and the others, and keeps them.

use num_bigint::BigUint;

use super::runs::{Cell, Run, Trial};
use crate::{Error, Literal, Model, Options, Solution, Solver, Stop};

#[derive(Clone, Debug)]
pub(crate) struct Benchmark<Extra> {
    /// The label and the options of each setting.
    pub(super) settings: Vec<(String, Options)>,
    /// Whether each run counts the solutions. Otherwise it solves.
    pub counts: bool,
    /// The models that are ranked apart, and whose answers need not agree. Unless models are
    /// compared, there is one, without a name.
    pub(super) models: Vec<String>,
    pub(super) cases: Vec<Case>,
    /// In the order of the cases.
    pub runs: Vec<Run<Extra>>,
    /// The first run on the latest case that finished, with which all others must agree.
    proof: Option<usize>,
}

/// One model on one instance.
#[derive(Clone, Debug)]
pub(super) struct Case {
    label: String,
    pub(super) model: usize,
}

impl<Extra> Benchmark<Extra> {
    pub fn new(
        settings: impl IntoIterator<Item = (impl Into<String>, Options)>,
        models: Vec<String>,
    ) -> Self {
        let settings =
            settings.into_iter().map(|(label, options)| (label.into(), options.threads(1)));
        let settings = settings.collect();
        Self { settings, counts: false, models, cases: Vec::new(), runs: Vec::new(), proof: None }
    }

    /// Starts the runs on a case. Those of several models on one instance follow each other.
    pub fn begin(&mut self, label: String, model: usize) {
        self.cases.push(Case { label, model });
        self.proof = None;
    }

    /// Makes one run on the latest case, and checks it against the model and the runs kept.
    pub fn attempt(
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
        let name = self.name(setting, seed);
        if stop == Some(Stop::WrongSolution)
            || best.as_ref().is_some_and(|best| !satisfies(best, model, assumptions))
        {
            return Err(self.disagreement(format!("{name} gave a solution that breaks the model")));
        }
        let cost = best.as_ref().and_then(|best| model.costs(&best.values)?.first().copied());
        let trial = Trial { is_finished: stop.is_none(), solutions, cost, stats };
        self.check(&trial, &name)?;
        Ok((trial, best))
    }

    /// Keeps a run on the latest case, or why it could not be made.
    pub fn record(&mut self, setting: usize, seed: u64, made: Result<(Trial, Extra), String>) {
        let run = Run { case: self.cases.len() - 1, setting, seed, made };
        if run.trial().is_some_and(|trial| trial.is_finished) {
            self.proof.get_or_insert(self.runs.len());
        }
        self.runs.push(run);
    }

    /// For each instance so far, its cells by setting and then by model.
    pub fn cells(&self) -> Vec<Vec<Cell<'_, Extra>>> {
        let share_instance = |earlier: &Run<Extra>, later: &Run<Extra>| {
            let (one, other) = (&self.cases[earlier.case], &self.cases[later.case]);
            earlier.case == later.case || one.model != other.model && one.label == other.label
        };
        let instances = self.runs.chunk_by(share_instance).map(|runs| {
            let mut runs = Vec::from_iter(runs);
            runs.sort_by_key(|run| run.setting);
            let cells =
                runs.chunk_by(|one, other| (one.setting, one.case) == (other.setting, other.case));
            cells
                .map(|runs| Cell {
                    case: runs[0].case,
                    setting: runs[0].setting,
                    runs: runs.into(),
                })
                .collect()
        });
        instances.collect()
    }

    /// Refuses a new run, with this `name`, that contradicts an earlier one on its case.
    fn check(&self, trial: &Trial, name: &str) -> Result<(), Error> {
        let earlier = match self.proof {
            Some(proof) => &self.runs[proof..=proof],
            None if trial.is_finished => {
                &self.runs[self.runs.partition_point(|run| run.case + 1 < self.cases.len())..]
            }
            None => &[],
        };
        for run in earlier {
            let Some(old) = run.trial() else { continue };
            let old_name = || self.name(run.setting, run.seed);
            if trial.refutes(old) {
                return Err(self.contradiction((old, &old_name()), (trial, name)));
            }
            if old.refutes(trial) {
                return Err(self.contradiction((trial, name), (old, &old_name())));
            }
        }
        Ok(())
    }

    fn contradiction(
        &self,
        (proof, prover): (&Trial, &str),
        (witness, finder): (&Trial, &str),
    ) -> Error {
        self.disagreement(if self.counts {
            let (counted, found) = (&proof.solutions, &witness.solutions);
            format!("{prover} counted {counted} solutions, but {finder} found {found}")
        } else if proof.solutions == BigUint::ZERO {
            format!("{prover} proved that there is no solution, but {finder} found one")
        } else {
            format!("{prover} proved an optimum, but {finder} found a better value")
        })
    }

    fn disagreement(&self, what: String) -> Error {
        let Case { label, model } = self.cases.last().expect("a run belongs to a case");
        let place = format!("{} {label}", self.models[*model]);
        Error::Disagreement(format!("on {}, {what}", place.trim_start()))
    }

    fn name(&self, setting: usize, seed: u64) -> String {
        format!("`{}` (seed {seed})", self.settings[setting].0)
    }
}

fn satisfies(solution: &Solution, model: &Model, assumptions: &[Literal]) -> bool {
    let holds = |literal: &Literal| literal.accepts(solution.value(literal.var));
    model.is_solution(solution) && assumptions.iter().all(holds)
}
