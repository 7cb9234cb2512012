//! One puzzle: a random solution, and its clues taken away in a random order while it stays the only one.

use rand::Rng;
use rand::seq::SliceRandom;

use super::walk::Walk;
use super::{Generated, Maker, Need};
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::explain::Inquiry;
use crate::explain::oracle::Reply;
use crate::model::Solution;

/// Each variable wishes for this many values in turn, as the first may be ruled out.
const WISHES: usize = 4;

impl Inquiry<'_> {
    /// A random solution, if there is any.
    pub(super) fn random_solution(&mut self) -> Result<Option<Solution>, Error> {
        let mut vars = self.shown();
        vars.shuffle(&mut self.random);
        let (model, random) = (self.model, &mut self.random);
        let wish = |&var: &IntVar| {
            let (min, max) = model.bounds(var);
            var.eq(random.random_range(min..=max))
        };
        let start: Vec<Literal> = vars.iter().cycle().take(WISHES * vars.len()).map(wish).collect();
        self.oracle.solve(&Vec::from_iter(0..self.len()), &start)
    }

    /// A solution in which `givens` hold, and that is not ruled out for now.
    pub(super) fn rival(&mut self, givens: &[Literal]) -> Result<Option<Solution>, Error> {
        if let Some(rival) = self.oracle.ask_packed(givens)? {
            return Ok(rival);
        }
        Ok(match self.oracle.ask(&Vec::from_iter(0..self.len()), givens)? {
            Reply::Solution(rival) => Some(rival),
            Reply::Core(_) => None,
        })
    }
}

impl Maker {
    /// Leaves a puzzle in `drawn`, unless there is none. With a grade, it is thinned only while it is as easy as that,
    /// and is left whole if it never is.
    pub(super) fn draw(
        &mut self,
        easy_as: Option<u8>,
        inquiry: &mut Inquiry<'_>,
        drawn: &mut Option<Generated>,
    ) -> Result<(), Error> {
        inquiry.oracle.block(None);
        let Some(mut solution) = inquiry.random_solution()? else { return Ok(()) };
        if self.hides_solution {
            let clues = self.vars(0..self.groups.len()).collect();
            let walk = self.walk.get_or_insert_with(|| Walk::new(clues));
            let Some(fixed) = walk.settle(solution, inquiry)? else { return Ok(()) };
            solution = fixed;
        }
        let mut order: Vec<usize> = (0..self.groups.len()).collect();
        let mut givens = order.clone();
        order.shuffle(&mut inquiry.random);
        let thinned = self.thin(&mut givens, order, &solution, easy_as, inquiry);
        *drawn = Some(self.puzzle(givens, solution, thinned == Ok(true)));
        thinned.map(drop)
    }

    /// Whether a puzzle would have more solutions without any one of the groups that are always given.
    pub(super) fn needs_imposed(
        &self,
        Generated { groups, solution, .. }: &Generated,
        inquiry: &mut Inquiry<'_>,
    ) -> Result<bool, Error> {
        for group in self.imposed(groups) {
            inquiry.block(solution);
            if !self.is_needed(group, &without(groups, group), solution, inquiry)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes groups out of `givens`, which leave one solution, in some order. Returns whether those that
    /// it could have taken out, and has kept, are all needed for that.
    pub(super) fn thin(
        &mut self,
        givens: &mut Vec<usize>,
        mut order: Vec<usize>,
        solution: &Solution,
        easy_as: Option<u8>,
        inquiry: &mut Inquiry<'_>,
    ) -> Result<bool, Error> {
        if !self.hands_solution {
            inquiry.block(solution);
        }
        order.retain(|&group| self.groups[group].need != Need::Always);
        order.sort_by_key(|&group| self.groups[group].need);
        let mut spare = Vec::new();
        for group in order {
            let rest = without(givens, group);
            let is_needed = match easy_as {
                // What some reasoning solves has one solution.
                Some(grade) => self.grade_of(&rest, solution, grade, inquiry)?.is_none(),
                None => self.is_needed(group, &rest, solution, inquiry)?,
            };
            if !is_needed {
                *givens = rest;
            } else if easy_as.is_some() {
                spare.push(group);
            }
        }
        for group in spare {
            if !self.is_needed(group, &without(givens, group), solution, inquiry)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the `rest` leave another solution. With the group they leave none, so any other differs in that.
    fn is_needed(
        &self,
        group: usize,
        rest: &[usize],
        solution: &Solution,
        inquiry: &mut Inquiry<'_>,
    ) -> Result<bool, Error> {
        let mut givens = self.values(rest, solution);
        for value in self.values(&[group], solution) {
            givens.push(!value);
            if inquiry.rival(&givens)?.is_some() {
                return Ok(true);
            }
            givens.pop();
        }
        Ok(false)
    }
}

fn without(groups: &[usize], group: usize) -> Vec<usize> {
    groups.iter().copied().filter(|&other| other != group).collect()
}
