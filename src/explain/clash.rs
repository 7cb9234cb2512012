//! Whether there is one solution, and what is to blame if there is none.

use std::ops::Range;

use super::Inquiry;
use super::oracle::Reply;
use crate::error::Error;
use crate::model::Solution;
use crate::solve::Outcome;

/// What [`Inquiry::diagnose`] makes of some clues and rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Diagnosis {
    /// They have exactly this solution.
    Unique(Solution),
    /// They have these two solutions, and perhaps more.
    Several(Solution, Solution),
    /// Those at these positions cannot all hold. If the search was complete, any fewer of them can.
    Clash(Vec<usize>),
    /// The search was stopped before it could tell.
    Unknown,
}

impl Inquiry<'_> {
    /// Whether the clues and rules leave no solution, one or several; and if none, which of them clash.
    pub fn diagnose(&mut self) -> Result<Outcome<Diagnosis>, Error> {
        self.diagnose_among(0..self.len())
    }

    /// [`Self::diagnose`], where the positions past `blamed` always hold.
    pub(crate) fn diagnose_among(
        &mut self,
        blamed: Range<usize>,
    ) -> Result<Outcome<Diagnosis>, Error> {
        self.run(Diagnosis::Unknown, |inquiry, diagnosis| {
            let mut solutions = inquiry.oracle.solve_twice(&inquiry.shown())?.into_iter();
            let Some(first) = solutions.next() else {
                let all: Vec<usize> = (0..inquiry.len()).collect();
                let mut clash = all[blamed.clone()].to_vec();
                let shrunk = inquiry.shrink(&mut clash, &all[blamed.end..], &[]);
                *diagnosis = Diagnosis::Clash(clash);
                return shrunk;
            };
            *diagnosis = match solutions.next() {
                Some(second) => Diagnosis::Several(first, second),
                None => Diagnosis::Unique(first),
            };
            Ok(())
        })
    }

    /// The rules that the clues break, each by itself. Where the clues leave variables open, rules
    /// that clash only together are all named. `None` if the clues break a law.
    pub fn broken(&mut self) -> Result<Outcome<Option<Vec<usize>>>, Error> {
        self.run(Some(Vec::new()), |inquiry, broken| {
            let (clues, mut rest): (Vec<usize>, Vec<usize>) =
                (0..inquiry.len()).partition(|&at| at < inquiry.clues.len());
            let mut together = Vec::new();
            while let Reply::Core(mut core) =
                inquiry.oracle.ask(&[&clues[..], &rest].concat(), &[])?
            {
                core.retain(|&at| at >= clues.len());
                inquiry.shrink(&mut core, &clues, &[])?;
                if core.is_empty() {
                    *broken = None;
                    return Ok(());
                }
                rest.retain(|at| !core.contains(at));
                together.extend(core);
                together.sort_unstable();
                *broken = Some(together.clone());
            }
            Ok(())
        })
    }

    /// The rules without any one of which `solution` would still be the only one.
    pub fn redundant(&mut self, solution: &Solution) -> Result<Outcome<Vec<usize>>, Error> {
        if !self.model.is_solution(solution) {
            return Err(Error::Unsupported("that is not a solution of the model".into()));
        }
        self.run(Vec::new(), |inquiry, redundant| {
            inquiry.block(solution);
            let mut needed: Option<Vec<usize>> = None;
            for rule in inquiry.clues.len()..inquiry.len() {
                if needed.as_ref().is_none_or(|core| core.contains(&rule)) {
                    let rest: Vec<usize> = (0..inquiry.len()).filter(|&at| at != rule).collect();
                    let Reply::Core(core) = inquiry.oracle.ask(&rest, &[])? else { continue };
                    needed = Some(core);
                }
                redundant.push(rule);
            }
            Ok(())
        })
    }

    /// Rules out a solution for now, and all that the projection does not tell from it.
    pub(super) fn block(&mut self, solution: &Solution) {
        self.oracle
            .block(Some(self.shown().into_iter().map(|var| var.ne(solution.value(var))).collect()));
    }
}
