//! A hard question, at which three methods take ever longer turns, by how well each has answered for its work.

use std::cell::OnceCell;

use super::oracle::{Oracle, Reply};
use crate::budget::Budget;
use crate::engine::Literal;
use crate::error::Error;
use crate::model::Model;
use crate::relaxation::Effort;
use crate::solve::plan::{Plan, Question};
use crate::solve::portfolio::Portfolio;
use crate::solve::{Solver, Worker};

#[derive(Clone, Copy, Debug)]
enum Method {
    Learning,
    /// It sees at once when sums cannot add up.
    Relaxation,
    /// It gives no core, but the last solution is often only a few moves from the next.
    Tabu,
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    method: Method,
    answers: u64,
    work: u64,
}

impl Record {
    pub const ALL: [Self; 3] =
        [Self::new(Method::Learning), Self::new(Method::Relaxation), Self::new(Method::Tabu)];

    const fn new(method: Method) -> Self {
        Self { method, answers: 0, work: 0 }
    }

    /// Its answers for each unit of work. It is given the benefit of one, in a few turns.
    fn rate(self, turn: u64) -> f64 {
        (self.answers + 1) as f64 / (self.work + 4 * turn) as f64
    }
}

impl Oracle<'_> {
    /// Like [`Self::attempt`], to the end.
    pub fn ask(&mut self, kept: &[usize], extra: &[Literal]) -> Result<Reply, Error> {
        let first = self.free_options().limits.tuning.explain.turn;
        let model = OnceCell::new();
        let (mut turn, mut tabu) = (first as f64, None);
        loop {
            self.records.sort_by(|a, b| b.rate(first).total_cmp(&a.rate(first)));
            let best = self.records[0].rate(first);
            for at in 0..self.records.len() {
                let (record, start) = (self.records[at], self.work);
                // The longer a question lasts, the less the earlier ones say about it.
                let share = (record.rate(first) / best).max(turn / first as f64 / 16.0).min(1.0);
                let limits = ((share * turn) as u64, u64::MAX);
                let reply = self.spend(|oracle, budget| match record.method {
                    Method::Learning => oracle.search(None, kept, extra, limits, budget),
                    Method::Relaxation => {
                        oracle.search(Some(Effort::Dive), kept, extra, limits, budget)
                    }
                    Method::Tabu => {
                        let tabu = match &mut tabu {
                            Some(tabu) => tabu,
                            None => tabu.insert(oracle.tabu(kept, extra, &model, budget)?),
                        };
                        Ok(match tabu.next_until(limits.0, budget) {
                            Some(values) => Some(oracle.found(values)),
                            None => tabu.is_finished().then(|| Reply::Core(kept.to_vec())),
                        })
                    }
                })?;
                self.records[at].answers += u64::from(reply.is_some());
                self.records[at].work += self.work - start;
                if let Some(reply) = reply {
                    return Ok(reply);
                }
            }
            turn *= 2.0;
        }
    }

    /// A tabu search from the last solution. Its `model` must outlast it.
    fn tabu<'m>(
        &self,
        kept: &[usize],
        extra: &[Literal],
        model: &'m OnceCell<Model>,
        budget: &mut Budget,
    ) -> Result<Portfolio<'m>, Error> {
        let (restricted, assumptions) = self.restricted(kept);
        let options = self.free_options().threads(1).workers([Worker::Tabu]);
        let model = model.get_or_init(|| restricted.into_owned());
        let mut solver = Solver::new(model).options(options).assume(assumptions).assume(extra);
        solver.start.clone_from(&self.last);
        Portfolio::start(&Plan::new(&solver, Question::Solve)?, budget)
    }
}
