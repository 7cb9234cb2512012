//! The cheapest clues or rules to drop.
//!
//! Among few, it collects sets that clash, and drops the cheapest that meet every set, until what is left has a
//! solution (implicit hitting sets). That serves any rule. Among many, or once it drags on, the portfolio minimises.

use std::ops::Range;

use super::Inquiry;
use super::oracle::Reply;
use super::prices::Prices;
use crate::constraints::{Sum, clause};
use crate::decimal::Fraction;
use crate::engine::{IntVar, Literal};
use crate::error::Error;
use crate::model::{Model, Solution};
use crate::solve::{Outcome, Solver};

/// Clues or rules to drop so that a solution exists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relaxation {
    dropped: Vec<usize>,
    cost: Fraction,
    solution: Solution,
}

/// What is known of the positions to drop: they are at most so many, meet each clash, and [rank](Prices::ranking) no lower than `least`.
pub(super) struct Hitting {
    pub prices: Prices,
    most: usize,
    /// Each has places among the open positions.
    clashes: Vec<Vec<usize>>,
    pub least: i64,
}

impl Relaxation {
    pub(super) fn new(dropped: Vec<usize>, prices: &Prices, solution: Solution) -> Self {
        Self { cost: prices.total(&dropped).1, dropped, solution }
    }

    /// The sum of their [weights](Inquiry::weigh).
    pub fn cost(&self) -> Fraction {
        self.cost
    }

    /// The positions of those to drop, in increasing order.
    pub fn dropped(&self) -> &[usize] {
        &self.dropped
    }

    /// A solution that satisfies all the others.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }
}

impl Hitting {
    /// States it on a flag for each open position, which is 1 if that is dropped.
    fn post(&self, is_dropped: &[IntVar], model: &mut Model) {
        if self.most < is_dropped.len() {
            model.post(is_dropped.iter().sum::<Sum>().le(self.most as i64));
        }
        for clash in &self.clashes {
            model.post(clause(clash.iter().map(|&place| is_dropped[place])));
        }
    }

    /// The same on a flag that is made for each of some literals, and is 1 if that is false.
    pub fn post_on(&self, literals: &[Literal], model: &mut Model) -> Vec<IntVar> {
        let flag = |&literal: &Literal| {
            model.indicator(!literal).unwrap_or_else(|| {
                let flag = model.int_var(0..=1);
                model.post(clause([flag.ge(1), literal]));
                model.post(clause([flag.le(0), !literal]));
                flag
            })
        };
        let is_dropped: Vec<IntVar> = literals.iter().map(flag).collect();
        self.post(&is_dropped, model);
        is_dropped
    }
}

impl Inquiry<'_> {
    /// The fewest clues to drop so that a solution exists, or by their [weights](Self::weigh) the cheapest. If it is stopped, it may give
    /// some that will do. `None` if dropping `most` is not enough. Where the clues are an answer, [`Self::repair`] changes it less.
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
        among: Range<usize>,
        most: usize,
        found: &mut Option<Relaxation>,
    ) -> Result<(), Error> {
        let mut hitting = self.hitting(among, most)?;
        if self.hit(&mut hitting, true, found)? {
            return Ok(());
        }
        match self.oracle.with_selectors(&hitting.prices.held, &hitting.prices.open) {
            Some((model, literals)) => self.minimize(model, &literals, &hitting, found),
            None => self.hit(&mut hitting, false, found).map(drop),
        }
    }

    pub(super) fn hitting(&self, among: Range<usize>, most: usize) -> Result<Hitting, Error> {
        Ok(Hitting { prices: self.prices(among)?, most, clashes: Vec::new(), least: 0 })
    }

    /// Collects clashes until it has found the cheapest, or that there are none, and returns true. Or it `may_tire`.
    pub(super) fn hit(
        &mut self,
        hitting: &mut Hitting,
        may_tire: bool,
        found: &mut Option<Relaxation>,
    ) -> Result<bool, Error> {
        let (tuning, open) = (&self.options.limits.tuning.explain, hitting.prices.open.clone());
        // One round tells quickly whether all clues hold. For rules, that may be as hard as the whole question.
        let rounds = match open.len() <= tuning.hitting_positions {
            _ if !may_tire => usize::MAX,
            true => open.len() + tuning.hitting_rounds,
            false => usize::from(open[0] < self.clues.len()),
        };
        for _ in 0..rounds {
            let Some(is_dropped) = self.choose(hitting)? else { return Ok(true) };
            let those = |flag: bool| {
                Vec::from_iter(
                    open.iter().zip(&is_dropped).filter(|it| *it.1 == flag).map(|it| *it.0),
                )
            };
            let (dropped, mut kept) = (those(true), those(false));
            let all: Vec<usize> =
                (0..self.len()).filter(|at| dropped.binary_search(at).is_err()).collect();
            let probed = match self.model.rules() {
                [] => self.oracle.probe(&all, 16 * tuning.patience)?,
                _ => None,
            };
            if let Reply::Solution(solution) =
                probed.map_or_else(|| self.oracle.ask(&all, &[]), Ok)?
            {
                *found = Some(Relaxation::new(dropped, &hitting.prices, solution));
                return Ok(true);
            }
            // Trying each alone is cheaper than shrinking even one clash.
            if dropped.len() > 1 {
                self.shrink(&mut kept, &hitting.prices.held, &[])?;
            }
            hitting
                .clashes
                .push(kept.iter().filter_map(|at| open.binary_search(at).ok()).collect());
        }
        Ok(false)
    }

    /// For each open position, whether it is among the cheapest that meet each clash so far, if any do.
    fn choose(&mut self, hitting: &mut Hitting) -> Result<Option<Vec<bool>>, Error> {
        let mut model = Model::new();
        let is_dropped = model.int_vars(hitting.prices.open.len(), 0..=1);
        hitting.post(&is_dropped, &mut model);
        let (ranking, mut bounded) = (hitting.prices.ranking(&is_dropped), model.clone());
        let mut solve = |model: &Model| {
            let outcome = Solver::new(model)
                .options(self.oracle.free_options().free_search(false))
                .solve()?;
            let bound = outcome.bound();
            Ok::<_, Error>(self.oracle.charge_outcome(outcome)?.map(|choice| (choice, bound)))
        };
        bounded.post(ranking.clone().le(hitting.least));
        if let Some((choice, _)) = solve(&bounded)? {
            return Ok(Some(is_dropped.iter().map(|&flag| choice.value(flag) == 1).collect()));
        }
        model.post(ranking.clone().gt(hitting.least));
        model.minimize(ranking);
        let Some((_, Some(least))) = solve(&model)? else { return Ok(None) };
        hitting.least = least;
        self.choose(hitting)
    }

    /// Minimises the cost of the `literals` that are false, of which each open position has one.
    fn minimize(
        &mut self,
        mut model: Model,
        literals: &[Literal],
        hitting: &Hitting,
        found: &mut Option<Relaxation>,
    ) -> Result<(), Error> {
        let (is_dropped, prices) = (hitting.post_on(literals, &mut model), &hitting.prices);
        let most = (prices.total(&prices.open).0 + 1) * prices.scale - 1;
        let ranking = model.int_var(hitting.least..=most);
        model.post(prices.ranking(&is_dropped).eq(ranking));
        model.minimize(ranking);
        let solver = Solver::new(&model).options(self.oracle.free_options());
        let outcome = solver.start(is_dropped.iter().map(|&flag| (flag, 0))).solve()?;
        *found = outcome.so_far().as_ref().map(|best| {
            let dropped = prices.open.iter().filter(|&&at| !self.oracle.holds(at, &best.values));
            Relaxation::new(
                dropped.copied().collect(),
                prices,
                self.oracle.solution(best.values.iter().copied()),
            )
        });
        self.oracle.charge_outcome(outcome).map(drop)
    }
}
