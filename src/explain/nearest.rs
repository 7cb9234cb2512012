//! The repair of an answer: of the cheapest, the one that moves least, and of those the best by the model's goals.

use super::Inquiry;
use super::relax::{Hitting, Relaxation};
use crate::constraints::{Sum, abs};
use crate::engine::{IntVar, Op};
use crate::error::Error;
use crate::model::Model;
use crate::solve::{Outcome, Solver};

/// A longer move counts as this long, so that the sum of all stays in range.
const FARTHEST: i64 = 1 << 32;

impl Inquiry<'_> {
    /// Like [`Self::drop_clues`]. Of the cheapest repairs it takes one whose variables end nearest, in all,
    /// to the values that the clues `x.eq(v)` give them; and of those, the best by the model's goals.
    ///
    /// ```
    /// # use ferz::{Model, Solver};
    /// let mut model = Model::new();
    /// let (paint, dry) = (model.int_var(0..100), model.int_var(0..100));
    /// model.post((paint + 5).le(dry));
    /// let mut inquiry = Solver::new(&model).inquiry(&[paint.eq(40), dry.eq(42)])?;
    /// inquiry.keep(0)?;
    /// let repair = inquiry.repair(usize::MAX)?.complete()?.expect("it can dry later");
    /// assert_eq!((repair.dropped(), repair.solution().value(dry)), (&[1][..], 45));
    /// # Ok::<(), ferz::Error>(())
    /// ```
    pub fn repair(&mut self, most: usize) -> Result<Outcome<Option<Relaxation>>, Error> {
        let values = self.clues.iter().filter(|clue| clue.op == Op::Eq);
        self.repair_near(most, &Vec::from_iter(values.map(|clue| (clue.var, clue.value))))
    }

    /// The same, where only the moves from these values count.
    pub(crate) fn repair_near(
        &mut self,
        most: usize,
        targets: &[(IntVar, i64)],
    ) -> Result<Outcome<Option<Relaxation>>, Error> {
        self.run(None, |inquiry, found| {
            let mut hitting = inquiry.hitting(0..inquiry.clues.len(), most)?;
            let is_cheapest = inquiry.hit(&mut hitting, true, found)?;
            let is_unchanged = found.as_ref().is_some_and(|found| found.dropped().is_empty());
            let has_ties = inquiry.model.optimizes() || !is_unchanged && !targets.is_empty();
            if is_cheapest && (found.is_none() || !has_ties) {
                return Ok(());
            }
            inquiry.refine(&hitting, if is_unchanged { &[] } else { targets }, found)
        })
    }

    /// Seeks the cost, the distance and the model's own goals in order. What is `found` already has the least cost.
    fn refine(
        &mut self,
        hitting: &Hitting,
        targets: &[(IntVar, i64)],
        found: &mut Option<Relaxation>,
    ) -> Result<(), Error> {
        let (mut model, prices) = (self.model.clone(), &hitting.prices);
        let goals = model.goals.clone();
        model.drop_objective();
        let clues = Vec::from_iter(prices.open.iter().map(|&at| self.clues[at]));
        let is_dropped = hitting.post_on(&clues, &mut model);
        let mut start = self.clues.clone();
        match found {
            Some(found) if found.dropped().is_empty() => {
                clues.iter().for_each(|&clue| model.post(clue))
            }
            Some(found) => model.post(prices.cost(&is_dropped).le(prices.total(found.dropped()).0)),
            None => {
                model.post(prices.cost(&is_dropped).ge(hitting.least / prices.scale));
                model.then_minimize(prices.cost(&is_dropped));
            }
        }
        if let Some(found) = found {
            start = self.model.start_from(&found.solution().values);
        }
        if !targets.is_empty() {
            let distance: Sum =
                targets.iter().map(|&(var, value)| distance(var, value, &mut model)).sum();
            model.then_minimize(distance);
        }
        goals.into_iter().for_each(|goal| model.add_goal(goal));
        let kept = prices.held.iter().filter_map(|&at| self.clues.get(at));
        let assumptions = self.oracle.assumptions.iter().chain(kept).copied().collect();
        let options = self.oracle.free_options().presolve(self.options.presolves().is_some());
        let outcome = Solver { options, assumptions, start, ..Solver::new(&model) }.solve()?;
        if let Some(best) = outcome.so_far() {
            let dropped = prices.open.iter().filter(|&&at| !self.clues[at].holds_in(&best.values));
            let solution = self.model.solution(best.values[..self.model.vars().len()].to_vec());
            *found = Some(Relaxation::new(dropped.copied().collect(), prices, solution));
        }
        self.oracle.charge_outcome(outcome).map(drop)
    }
}

/// A variable for how far another is from a value, or from the end of its domain that is nearest to that.
fn distance(var: IntVar, value: i64, model: &mut Model) -> IntVar {
    let (min, max) = model.bounds(var);
    let value = value.clamp(min, max);
    let farthest = value.abs_diff(min).max(value.abs_diff(max));
    let distance = model.int_var(0..=farthest.min(FARTHEST as u64) as i64);
    if farthest <= FARTHEST as u64 && value.abs() <= FARTHEST {
        model.post(abs(var - value, distance));
    } else {
        let covers = (var - distance).le(value) & (var + distance).ge(value);
        model.post(covers.only_if(distance.lt(FARTHEST)));
    }
    distance
}
