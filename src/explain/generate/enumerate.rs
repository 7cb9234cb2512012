//! Every puzzle of every solution in turn.

use super::{Generated, Maker, Need};
use crate::constraints::clause;
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::explain::Inquiry;
use crate::model::{Model, Solution};
use crate::solve::Solver;

#[derive(Default)]
pub(super) struct Enumeration {
    /// A clause against each solution that has no more puzzles.
    finished: Vec<Vec<Literal>>,
    current: Option<Choices>,
}

/// The sets of givens that are left to try for one solution: those that are neither known to be too few, nor to hold a puzzle.
struct Choices {
    solution: Solution,
    untried: Model,
    /// By group, whether it is given.
    flags: Vec<IntVar>,
}

impl Maker {
    /// Leaves a new puzzle in `found`, unless there is none.
    pub(super) fn enumerate(
        &mut self,
        inquiry: &mut Inquiry<'_>,
        found: &mut Option<Generated>,
    ) -> Result<(), Error> {
        let mut enumeration = self.enumeration.take().unwrap_or_default();
        let next = self.next_puzzle(&mut enumeration, inquiry);
        self.enumeration = Some(enumeration);
        *found = next?;
        Ok(())
    }

    fn next_puzzle(
        &mut self,
        Enumeration { finished, current }: &mut Enumeration,
        inquiry: &mut Inquiry<'_>,
    ) -> Result<Option<Generated>, Error> {
        loop {
            let choices = match current {
                Some(choices) => choices,
                None => match inquiry.oracle.solve_without(finished)? {
                    Some(solution) => current.insert(self.choices(solution, inquiry)?),
                    None => return Ok(None),
                },
            };
            while let Some(puzzle) = self.next_of(choices, inquiry)? {
                if !self.made.contains(&puzzle.key()) {
                    return Ok(Some(puzzle));
                }
            }
            let vars = self.vars(0..self.groups.len()).chain(inquiry.shown());
            finished.push(vars.map(|var| var.ne(choices.solution.value(var))).collect());
            *current = None;
        }
    }

    fn choices(&self, solution: Solution, inquiry: &mut Inquiry<'_>) -> Result<Choices, Error> {
        let mut untried = Model::new();
        let flags = untried.int_vars(self.groups.len(), 0..=1);
        let is_preferred = |&group: &usize| self.groups[group].need != Need::LastResort;
        let preferred: Vec<usize> = (0..flags.len()).filter(is_preferred).collect();
        inquiry.block(&solution);
        let suffice = inquiry.rival(&self.values(&preferred, &solution))?.is_none();
        for (group, flag) in self.groups.iter().zip(&flags) {
            match group.need {
                Need::Always => untried.post(flag.eq(1)),
                Need::LastResort if suffice => untried.post(flag.eq(0)),
                _ => {}
            }
        }
        Ok(Choices { solution, untried, flags })
    }

    fn next_of(
        &mut self,
        choices: &mut Choices,
        inquiry: &mut Inquiry<'_>,
    ) -> Result<Option<Generated>, Error> {
        let Choices { solution, untried, flags } = choices;
        loop {
            let choice = Solver::new(untried).options(inquiry.oracle.free_options()).solve()?;
            let Some(choice) = inquiry.oracle.charge_outcome(choice)? else { return Ok(None) };
            let mut givens: Vec<usize> =
                (0..flags.len()).filter(|&group| choice.value(flags[group]) == 1).collect();
            inquiry.block(solution);
            if let Some(rival) = inquiry.rival(&self.values(&givens, solution))? {
                let differs = |&group: &usize| {
                    self.vars([group]).any(|var| rival.value(var) != solution.value(var))
                };
                untried
                    .post(clause((0..flags.len()).filter(differs).map(|group| flags[group].eq(1))));
                continue;
            }
            let order = givens.clone();
            self.thin(&mut givens, order, solution, None, inquiry)?;
            untried.post(clause(givens.iter().map(|&group| flags[group].eq(0))));
            return Ok(Some(self.puzzle(givens, solution.clone(), true)));
        }
    }
}
