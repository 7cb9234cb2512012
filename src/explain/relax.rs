//! The fewest clues or rules to drop.
//!
//! Among few, it collects sets that clash, and drops the fewest that meet every set, until what is left has a
//! solution (implicit hitting sets). That serves any rule. Among many, or once it drags on, the portfolio minimises.

use std::ops::Range;

use super::Inquiry;
use super::oracle::Reply;
use crate::constraints::{Sum, clause};
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::model::{Model, Solution};
use crate::solve::{Outcome, Solver};

/// Clues or rules to drop so that a solution exists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relaxation {
    dropped: Vec<usize>,
    solution: Solution,
}

impl Relaxation {
    /// The positions of those to drop, in increasing order.
    pub fn dropped(&self) -> &[usize] {
        &self.dropped
    }

    /// A solution that satisfies all the others.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }
}

impl Inquiry<'_> {
    /// The fewest clues to drop so that a solution exists, or if it is stopped, perhaps some that will do.
    /// `None` if dropping `most` is not enough. Where the clues are an answer, they are the values to change.
    pub fn drop_clues(&mut self, most: usize) -> Result<Outcome<Option<Relaxation>>, Error> {
        self.run(None, |inquiry, found| inquiry.relax(0..inquiry.clues.len(), most, found))
    }

    /// Like [`Self::drop_clues`], for the rules.
    pub fn drop_rules(&mut self, most: usize) -> Result<Outcome<Option<Relaxation>>, Error> {
        self.run(None, |inquiry, found| {
            inquiry.relax(inquiry.clues.len()..inquiry.len(), most, found)
        })
    }

    fn relax(
        &mut self,
        open: Range<usize>,
        most: usize,
        found: &mut Option<Relaxation>,
    ) -> Result<(), Error> {
        let (open, held): (Vec<usize>, Vec<usize>) =
            (0..self.len()).partition(|at| open.contains(at));
        let (mut hitting, mut fewest) = (Model::new(), 0);
        let is_dropped = hitting.int_vars(open.len(), 0..=1);
        let tuning = &self.options.limits.tuning.explain;
        // One round tells quickly whether all clues hold. For rules, that may be as hard as the whole question.
        let rounds = match open.len() <= tuning.hitting_positions {
            true => open.len() + tuning.hitting_rounds,
            false => usize::from(open[0] < self.clues.len()),
        };
        for round in 0.. {
            if fewest > most {
                break;
            } else if round == rounds
                && let Some((model, literals)) = self.oracle.with_selectors(&held, &open)
            {
                return self.minimize(
                    model,
                    &open,
                    &literals,
                    fewest..most.min(open.len()) + 1,
                    found,
                );
            }
            let mut bounded = hitting.clone();
            bounded.post(is_dropped.iter().sum::<Sum>().le(fewest as i64));
            let choice = Solver::new(&bounded)
                .options(self.oracle.free_options().free_search(false))
                .solve()?;
            let Some(choice) = self.oracle.charge_outcome(choice)? else {
                fewest += 1;
                continue;
            };
            let (dropped, mut kept): (Vec<usize>, Vec<usize>) =
                open.iter().partition(|&at| choice.value(is_dropped[at - open[0]]) == 1);
            let all: Vec<usize> = (0..self.len()).filter(|at| !dropped.contains(at)).collect();
            let probed = match self.model.rules() {
                [] => self.oracle.probe(&all, 16 * self.options.limits.tuning.explain.patience)?,
                _ => None,
            };
            if let Reply::Solution(solution) =
                probed.map_or_else(|| self.oracle.ask(&all, &[]), Ok)?
            {
                *found = Some(Relaxation { dropped, solution });
                break;
            }
            // Trying each alone is cheaper than shrinking even one clash.
            if fewest > 1 {
                self.shrink(&mut kept, &held, &[])?;
            }
            if kept.is_empty() {
                break;
            }
            hitting.post(clause(kept.iter().map(|&at| is_dropped[at - open[0]])));
        }
        Ok(())
    }

    /// Minimises the number of `literals` that are false, which lies in `range`.
    fn minimize(
        &mut self,
        mut model: Model,
        positions: &[usize],
        literals: &[Literal],
        range: Range<usize>,
        found: &mut Option<Relaxation>,
    ) -> Result<(), Error> {
        let flag = |&literal: &Literal| {
            model.indicator(!literal).unwrap_or_else(|| {
                let flag = model.int_var(0..=1);
                model.post(clause([flag.ge(1), literal]));
                model.post(clause([flag.le(0), !literal]));
                flag
            })
        };
        let is_dropped: Vec<IntVar> = literals.iter().map(flag).collect();
        let count = model.int_var(range.start as i64..range.end as i64);
        model.post(is_dropped.iter().sum::<Sum>().eq(count));
        model.minimize(count);
        let solver = Solver::new(&model).options(self.oracle.free_options());
        let outcome = solver.start(is_dropped.iter().map(|&flag| (flag, 0))).solve()?;
        *found = outcome.so_far().as_ref().map(|best| {
            let dropped = positions.iter().filter(|&&at| !self.oracle.holds(at, &best.values));
            let solution = self.oracle.solution(best.values.iter().copied());
            Relaxation { dropped: dropped.copied().collect(), solution }
        });
        self.oracle.charge_outcome(outcome).map(drop)
    }
}
