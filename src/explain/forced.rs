//! Values that others force: one with its reason, for a hint, and all that can be left out of a puzzle.

use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::Inquiry;
use super::oracle::Reply;
use crate::engine::{IntVar, Literal, Op};
use crate::error::Error;
use crate::model::Solution;
use crate::solve::Outcome;

/// What [`Inquiry::hint`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// A blank variable has the same value in every solution.
    Forced {
        /// The variable.
        var: IntVar,
        /// Its value.
        value: i64,
        /// The positions of the clues and rules that force it. If the search was complete, each is needed.
        reason: Vec<usize>,
    },
    /// The clues give every variable its value, and this is the solution.
    Finished(Solution),
    /// Each blank variable can take more than one value.
    Open,
    /// There is no solution, as [`Diagnosis::Clash`](super::Diagnosis::Clash) would say.
    Clash(Vec<usize>),
    /// The search was stopped before it could tell.
    Unknown,
}

/// A puzzle with one solution, from [`Inquiry::generate`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generated {
    givens: Vec<IntVar>,
    solution: Solution,
}

impl Generated {
    /// The variables whose values are to be given, in the order of the projection.
    pub fn givens(&self) -> &[IntVar] {
        &self.givens
    }

    /// The only solution with those values.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }
}

impl Inquiry<'_> {
    /// A projected variable that is blank but forced, with a short reason. One is blank unless a clue says
    /// that it equals a value. Of the values that are easiest to prove, it prefers one with a short reason.
    pub fn hint(&mut self) -> Result<Outcome<Hint>, Error> {
        self.run(Hint::Unknown, |inquiry, hint| {
            let mut all: Vec<usize> = (0..inquiry.len()).collect();
            let Some(solution) = inquiry.oracle.solve(&all, &[])? else {
                let shrunk = inquiry.shrink(&mut all, &[], &[]);
                *hint = Hint::Clash(all);
                return shrunk;
            };
            let given: FxHashSet<IntVar> = inquiry
                .clues
                .iter()
                .filter(|clue| clue.op == Op::Eq)
                .map(|clue| clue.var)
                .collect();
            let mut blanks = inquiry.shown();
            blanks.retain(|var| !given.contains(var));
            if blanks.is_empty() {
                *hint = Hint::Finished(solution);
                return Ok(());
            }
            let mut forced = inquiry.easiest(blanks, &solution)?;
            forced.sort_by_key(|(_, reason)| reason.len());
            let mut shortest = usize::MAX;
            *hint = Hint::Open;
            for (var, mut reason) in
                forced.into_iter().take(self.options.limits.tuning.explain.hint_candidates)
            {
                let shrunk = inquiry.shrink(&mut reason, &[], &[var.ne(solution.value(var))]);
                if reason.len() < shortest {
                    shortest = reason.len();
                    *hint = Hint::Forced { var, value: solution.value(var), reason };
                }
                shrunk?;
            }
            Ok(())
        })
    }

    /// The forced variables that take the least effort, each with a core. Of hard ones it finds only the first.
    fn easiest(
        &mut self,
        mut blanks: Vec<IntVar>,
        solution: &Solution,
    ) -> Result<Vec<(IntVar, Vec<usize>)>, Error> {
        let (all, mut forced): (Vec<usize>, _) = ((0..self.len()).collect(), Vec::new());
        for effort in
            self.options.limits.tuning.explain.hint_efforts.map(Some).into_iter().chain([None])
        {
            let mut hard = Vec::new();
            blanks.reverse();
            let enough = if effort == Some(self.options.limits.tuning.explain.hint_efforts[0]) {
                16 * self.options.limits.tuning.explain.hint_candidates
            } else {
                1
            };
            while let Some(var) = blanks.pop().filter(|_| forced.len() < enough) {
                let other = [var.ne(solution.value(var))];
                let reply = match effort {
                    Some(failures) => self.oracle.attempt(&all, &other, failures)?,
                    None => Some(self.oracle.ask(&all, &other)?),
                };
                match reply {
                    Some(Reply::Core(core)) if core.len() <= 1 => return Ok(vec![(var, core)]),
                    Some(Reply::Core(core)) => forced.push((var, core)),
                    Some(Reply::Solution(other)) => {
                        [&mut blanks, &mut hard].into_iter().for_each(|vars| {
                            vars.retain(|&var| other.value(var) == solution.value(var));
                        })
                    }
                    None => hard.push(var),
                }
            }
            blanks = if forced.is_empty() { hard } else { Vec::new() };
        }
        Ok(forced)
    }

    /// Values of projected variables that leave one solution, along with the clues and rules. If the search was
    /// complete, each of them is needed. `None` if there is no solution. Each call draws anew, from the seed.
    pub fn generate(&mut self) -> Result<Outcome<Option<Generated>>, Error> {
        self.run(None, |inquiry, generated| {
            let (all, shown): (Vec<usize>, _) = ((0..inquiry.len()).collect(), inquiry.shown());
            let mut order: Vec<usize> = (0..shown.len()).collect();
            order.shuffle(&mut inquiry.random);
            let (model, random) = (inquiry.model, &mut inquiry.random);
            let mut wish = |&at: &usize| {
                let (min, max) = model.bounds(shown[at]);
                shown[at].eq(random.random_range(min..=max))
            };
            let mut start: Vec<Literal> = order.iter().map(&mut wish).collect();
            // Where its first wish is ruled out, a variable has more.
            (0..3).for_each(|_| start.extend(order.iter().map(&mut wish)));
            let Some(solution) = inquiry.oracle.solve(&all, &start)? else { return Ok(()) };
            order.shuffle(&mut inquiry.random);
            let (mut is_given, value) =
                (vec![true; shown.len()], |at: usize| shown[at].eq(solution.value(shown[at])));
            // The givens leave one solution, so without one of them, any other solution differs in that one.
            let thinned = order.into_iter().try_for_each(|at| {
                let others =
                    (0..shown.len()).filter(|&other| is_given[other] && other != at).map(value);
                let extra: Vec<Literal> = others.chain([!value(at)]).collect();
                is_given[at] = matches!(inquiry.oracle.ask(&all, &extra)?, Reply::Solution(_));
                Ok(())
            });
            let givens = shown
                .iter()
                .zip(is_given)
                .filter(|&(_, is_given)| is_given)
                .map(|(&var, _)| var)
                .collect();
            *generated = Some(Generated { givens, solution });
            thinned
        })
    }
}
