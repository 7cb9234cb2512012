//! Finding out whether learning pays: a plain search and one that learns take turns.
//!
//! The plain one goes first, alone, so that an easy model never pays for learning. After that most
//! of the work goes to whichever the nogoods speak for, and the rest to the other, in case they
//! mislead. They share each better solution. Turns are measured in counted work, so runs repeat.

use super::plan::{Question, Run, strategy};
use super::{Learning, Solver};
use crate::budget::Kernel;
use crate::search::{Payoff, Search};

/// The plain search's head start, and the shortest turn after it.
const HEAD_START: u64 = if cfg!(test) { 1 << 12 } else { 1 << 23 };
const TURN: u64 = HEAD_START / 2;

/// Neither search gets more than 2^4 times the other's work.
const MOST_DOUBLINGS: f64 = 4.0;
/// With this many variables, free search gives half to a learner of long nogoods.
const LARGE_MODEL: f64 = 4096.0;

#[derive(Default)]
pub(super) struct Turns {
    learner: Option<Box<Search>>,
    /// The best solution so far.
    best: Option<Vec<i64>>,
    is_learners: bool,
    /// The budget's work at which this turn began, and at which it ends.
    start: u64,
    end: u64,
    /// What the plain search and the learner have had.
    spent: [u64; 2],
}

impl Turns {
    /// `None` unless the options leave the choice open.
    pub fn new(run: &Run<'_>) -> Option<Self> {
        let (options, start) = (&run.options, run.budget.work());
        let is_open = options.learning == Learning::Auto
            && run.question == Question::Solve
            && run.budget.stats.kernel == Kernel::General
            && !options.names_heuristic()
            && options.restarts.is_none()
            && options.trace.is_none();
        // Under the model's own search learning pays less often, so it waits for longer.
        let setup = start + run.search.encoding_cost();
        let wait = if run.strategy.is_free { setup / 2 } else { 4 * (setup + HEAD_START) };
        is_open.then(|| Self { start, end: start + HEAD_START + wait, ..Self::default() })
    }

    /// The next solution from either search. `None` once one of them is exhausted or stopped.
    pub fn next(&mut self, run: &mut Run<'_>) -> Option<Vec<i64>> {
        loop {
            let (own, other) = match self.learner.as_deref_mut() {
                Some(learner) if self.is_learners => (learner, Some(&mut run.search)),
                learner => (&mut run.search, learner),
            };
            if own.next_until(self.end, &mut run.budget) {
                let values: Vec<i64> = own.domains().assignment().collect();
                other.into_iter().for_each(|other| other.improve_on(values.clone()));
                self.best = run.strategy.objective.map(|_| values.clone());
                return Some(values);
            } else if own.is_done() {
                return None;
            }
            self.pass(run);
        }
    }

    /// Ends a turn, and gives the next to the search that is behind its share.
    fn pass(&mut self, run: &mut Run<'_>) {
        self.spent[usize::from(self.is_learners)] += run.budget.work() - self.start;
        let Some(learner) = self.learner.as_deref_mut() else {
            self.learner = learner(run).map(Box::new);
            self.learner
                .iter_mut()
                .zip(self.best.take())
                .for_each(|(it, best)| it.improve_on(best));
            let start = run.budget.work();
            let end = if self.learner.is_some() { start + TURN } else { u64::MAX };
            (self.is_learners, self.start, self.end) = (self.learner.is_some(), start, end);
            return;
        };
        let [plain, learning] = self.spent;
        let efforts = [(plain, run.search.payoff), (learning, learner.payoff)];
        let odds = odds(efforts, run);
        self.is_learners = (learning as f64) < odds * plain as f64;
        self.start = run.budget.work();
        self.end = self.start + TURN.max((plain + learning) / 64);
    }
}

/// How much work the learner deserves for each unit of the plain search's, from each one's so far.
fn odds([(plain, other), (learning, own)]: [(u64, Payoff); 2], run: &Run<'_>) -> f64 {
    let mean = |sum: u64, of: Payoff| sum as f64 / of.failures.max(1) as f64;
    // In doublings: each decision that a nogood omits may double the subtrees that it spares,
    // and the price is how much dearer a failure is.
    let gain = mean(own.depths, own) - mean(own.distances, own);
    let price = (mean(learning, own) / mean(plain, other)).log2();
    let doublings = if !run.strategy.is_free {
        // Both walk the same tree, so nogoods must pay for themselves by a wide margin.
        2.0 * (gain - price - 3.0)
    } else if run.search.schedules() {
        // The learner branches on orders, so its depths say nothing about those of starts.
        MOST_DOUBLINGS
    } else if mean(own.distances, own) < mean(other.depths, other) {
        2.0 * (gain - price) + 1.0
    } else {
        // The nogoods are no shorter than the plain search's paths. The larger the model, the more
        // of it any one failure leaves out, and the less that says.
        (run.model.vars().len() as f64 / LARGE_MODEL).log2().min(0.0)
    };
    doublings.clamp(-MOST_DOUBLINGS, MOST_DOUBLINGS).exp2()
}

/// A search that learns, unless the model is past some limit of one.
fn learner(run: &mut Run<'_>) -> Option<Search> {
    let solver =
        Solver::new(run.model).options(run.options.clone()).assume(&run.strategy.assumptions);
    let strategy = strategy(&solver, Question::Solve, true).ok()?;
    Search::new(run.model, &strategy, &mut run.budget).ok()
}
