//! Whether there is one solution, and what is to blame if there is none.

use std::ops::Range;

use super::Inquiry;
use super::oracle::Reply;
use crate::engine::Literal;
use crate::error::Error;
use crate::model::Solution;
use crate::solve::Outcome;

/// After this many hard questions in a row, the rest are taken to be hard too.
const HARD_STREAK: usize = 8;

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

    /// Shrinks positions that clash with `held` and `extra` until each is needed. They still clash if it is stopped.
    ///
    /// It leaves out ever smaller blocks, from the end, so the answer does not depend on which cores the search
    /// finds. Once that is hard, it keeps only the last core, and goes on one by one.
    pub(super) fn shrink(
        &mut self,
        clash: &mut Vec<usize>,
        held: &[usize],
        extra: &[Literal],
    ) -> Result<(), Error> {
        let with_held = |positions: &[usize]| {
            let mut all = [positions, held].concat();
            all.sort_unstable();
            all
        };
        let among = |mut core: Vec<usize>, positions: &[usize]| {
            core.retain(|at| positions.binary_search(at).is_ok());
            core
        };
        // Without rules, every clue is applied at the root, where plain search makes the most of it.
        let is_plain = self.model.rules().is_empty() && extra.is_empty() && held.is_empty();
        let (mut core, end_of_plain) = (
            clash.clone(),
            self.oracle.stats.failures + 40 * self.options.limits.tuning.explain.patience,
        );
        if !is_plain
            && let Some(Reply::Core(first)) = self.oracle.attempt(
                &with_held(clash),
                extra,
                16 * self.options.limits.tuning.explain.patience,
            )?
        {
            core = among(first, clash);
        }
        let mut block = clash.len().next_power_of_two();
        'blocks: loop {
            block = (block / 2).max(1);
            let mut end = clash.len();
            while end > 0 {
                let start = end.saturating_sub(block);
                let rest = [&clash[..start], &clash[end..]].concat();
                if clash[start..end].iter().all(|at| core.binary_search(at).is_err()) {
                    *clash = rest;
                } else {
                    let reply = match (is_plain, block) {
                        (true, _) if self.oracle.stats.failures >= end_of_plain => break 'blocks,
                        (true, 1) => {
                            self.oracle.probe(&rest, end_of_plain - self.oracle.stats.failures)?
                        }
                        (true, _) => {
                            self.oracle.probe(&rest, self.options.limits.tuning.explain.patience)?
                        }
                        _ => self.oracle.attempt(
                            &with_held(&rest),
                            extra,
                            self.options.limits.tuning.explain.patience,
                        )?,
                    };
                    match reply {
                        Some(Reply::Core(new)) => (core, *clash) = (among(new, &rest), rest),
                        Some(Reply::Solution(_)) => {}
                        None if is_plain && block > 1 => {}
                        None => break 'blocks,
                    }
                }
                end = start;
            }
            if block == 1 {
                return Ok(());
            }
        }
        *clash = core;
        if let Reply::Core(new) = self.oracle.ask(&with_held(clash), extra)? {
            *clash = among(new, clash);
        }
        // The easy ones go first, and then those that the proof so far has the least need of.
        let mut open = clash.clone();
        for patience in [Some(self.options.limits.tuning.explain.patience), None] {
            let (mut queue, mut hard) = (std::mem::take(&mut open), 0);
            while let Some(next) =
                (0..queue.len()).min_by_key(|&at| self.oracle.citations[queue[at]])
            {
                let at = queue.remove(next);
                let Ok(place) = clash.binary_search(&at) else { continue };
                let rest = [&clash[..place], &clash[place + 1..]].concat();
                let reply = match patience {
                    Some(_) if hard >= HARD_STREAK => None,
                    Some(failures) => self.oracle.attempt(&with_held(&rest), extra, failures)?,
                    None => Some(self.oracle.ask(&with_held(&rest), extra)?),
                };
                hard = if reply.is_some() { 0 } else { hard + 1 };
                match reply {
                    Some(Reply::Core(new)) => *clash = among(new, &rest),
                    Some(Reply::Solution(_)) => {}
                    None => open.push(at),
                }
            }
        }
        Ok(())
    }
}
