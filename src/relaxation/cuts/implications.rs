//! What propagation makes of each value of a fractional flag (probing), and the cuts that say so.

use rustc_hash::FxHashMap;

use super::offer;
use crate::budget::Budget;
use crate::engine::{Engine, Halt, Literal};
use crate::lists::Lists;
use crate::relaxation::lp::{EPSILON, Lp};
use crate::relaxation::program::{Bounds, Column, Row};

/// A probe keeps the bounds of at most this many columns.
const MAX_IMPLIED: usize = 1024;

/// A column of the values 0 and 1 with one of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Flag {
    pub column: u32,
    pub is_high: bool,
}

impl Flag {
    /// How true it is in the program's solution.
    pub fn truth(self, lp: &Lp) -> f64 {
        let value = lp.values[self.column as usize];
        if self.is_high { value } else { 1.0 - value }
    }

    /// Adds a multiple of its truth to the program's sum.
    pub fn add(self, times: i128, lp: &mut Lp) {
        lp.sum.add_term(self.column, if self.is_high { times } else { -times });
        lp.sum.limit -= if self.is_high { 0 } else { times };
    }
}

/// Under a flag, a column keeps a `distance` from its minimum at the root (side 0), or from its maximum (side 1).
#[derive(Clone, Copy, Default)]
pub(super) struct Implication {
    pub flag: Flag,
    pub side: usize,
    pub distance: i64,
}

impl Implication {
    /// The same as a row.
    pub fn row(self, column: u32, lp: &Lp) -> Row {
        let (sign, end) = (2 * self.side as i64 - 1, lp.root[column as usize][self.side]);
        let (factor, constant) =
            if self.flag.is_high { (self.distance, 0) } else { (-self.distance, self.distance) };
        let terms = vec![(column, sign), (self.flag.column, factor)];
        Row { terms, limit: sign * end - constant, is_equation: false }
    }

    /// That of its row.
    pub fn slack(self, column: u32, lp: &Lp) -> f64 {
        let end = lp.root[column as usize][self.side] as f64;
        (lp.values[column as usize] - end).abs() - self.distance as f64 * self.flag.truth(lp)
    }
}

pub(super) struct Prober {
    /// By variable.
    columns: Lists,
    /// For each flag that has been probed, the columns that it narrows.
    implied: FxHashMap<Flag, Vec<(u32, Bounds)>>,
}

impl Prober {
    pub fn new(columns: &[Column], vars: usize) -> Self {
        let owners = columns.iter().zip(0..).filter_map(|(it, at)| Some((it.var()?.index(), at)));
        Self { columns: Lists::grouped(vars, owners), implied: FxHashMap::default() }
    }

    /// At the root, probes the fractional flags that are new. Returns those that fail.
    pub fn probe(&mut self, lp: &Lp, engine: &mut Engine, budget: &mut Budget) -> Vec<Literal> {
        let (mut refuted, until) = (Vec::new(), budget.work() + lp.tuning.probe_work);
        for flag in fractional_flags(lp) {
            let literal = lp.columns[flag.column as usize].equal_to(flag.is_high.into());
            let Some(literal) = literal.filter(|_| !self.implied.contains_key(&flag)) else {
                continue;
            };
            if !budget.lasts(until) {
                break;
            }
            engine.context.push_level();
            let enforced = engine.context.enforce(literal).map_err(Halt::from);
            match enforced.and_then(|()| engine.propagate(budget)) {
                Ok(()) => _ = self.implied.insert(flag, self.narrowed(flag, lp, engine, budget)),
                Err(Halt::Failed) => refuted.push(literal),
                Err(Halt::Stopped) => {}
            }
            budget.burn(engine.take_cost());
            engine.context.backtrack(0);
        }
        refuted
    }

    fn narrowed(
        &self,
        flag: Flag,
        lp: &Lp,
        engine: &Engine,
        budget: &mut Budget,
    ) -> Vec<(u32, Bounds)> {
        let changed = engine.context.changed().filter(|&index| index < self.columns.len());
        let columns = changed.flat_map(|index| self.columns.get(index as u32));
        let columns = columns.inspect(|_| _ = budget.burn(8)).filter(|&&it| it != flag.column);
        let bounds = columns.map(|&it| (it, lp.columns[it as usize].bounds(&engine.context)));
        let narrowed = bounds.filter(|&(column, bounds)| bounds != lp.root[column as usize]);
        let mut narrowed: Vec<_> = narrowed.take(MAX_IMPLIED).collect();
        narrowed.sort_unstable();
        narrowed.dedup();
        narrowed
    }

    /// By column, what the fractional flags imply for it.
    pub fn implications(&self, lp: &mut Lp) -> Lists<Implication> {
        let mut all = Vec::new();
        for flag in fractional_flags(lp) {
            for &(column, [min, max]) in self.implied.get(&flag).into_iter().flatten() {
                let [least, most] = lp.root[column as usize];
                for (side, distance) in [min - least, most - max].into_iter().enumerate() {
                    if (1..=most - least).contains(&distance) {
                        all.push((column as usize, Implication { flag, side, distance }));
                    }
                }
            }
        }
        lp.sum.work += 8 * all.len() + lp.root.len();
        Lists::grouped(lp.root.len(), all.iter().copied())
    }
}

/// Both values of each flag that is fractional.
pub(super) fn fractional_flags(lp: &Lp) -> impl Iterator<Item = Flag> + '_ {
    let columns = lp.open.iter().filter(|&&it| lp.is_flag(it) && lp.fraction(it) > EPSILON);
    columns.flat_map(|&column| [false, true].map(|is_high| Flag { column, is_high }))
}

/// The implications that are broken, and the rows that a flag leaves so much slack that it can take up some of it.
pub(super) fn separate(implied: &Lists<Implication>, lp: &mut Lp, cuts: &mut Vec<Row>) {
    for (column, implications) in (0..).zip(implied.iter()) {
        let slack = |it: &&Implication| it.slack(column, lp);
        let worst = implications.iter().min_by(|a, b| slack(a).total_cmp(&slack(b)));
        cuts.extend(worst.filter(|it| slack(it) < -EPSILON).map(|it| it.row(column, lp)));
    }
    let (mut gains, mut stronger) = (FxHashMap::<Flag, i64>::default(), Vec::new());
    let stated = lp.active.iter().chain(&lp.pool).filter(|it| !it.is_cut && !it.row.is_equation);
    for row in stated.map(|pooled| &pooled.row).filter(|row| row.terms.len() > 2) {
        for &(column, factor) in &row.terms {
            lp.sum.work += 1 + 2 * implied.get(column).len();
            for it in implied.get(column).iter().filter(|it| it.side == usize::from(factor > 0)) {
                *gains.entry(it.flag).or_default() += factor.abs() * it.distance;
            }
        }
        if !gains.is_empty() {
            let (excess, slack) = (row.range(&lp.root)[1] - row.limit, row.slack(&lp.values));
            let breach =
                |&(flag, gain): &(Flag, i64)| (gain - excess) as f64 * flag.truth(lp) - slack;
            let broken = gains.drain().filter(|it| it.1 > excess && breach(it) > EPSILON);
            let best = broken.max_by(|a, b| breach(a).total_cmp(&breach(b)).then(a.cmp(b)));
            stronger.extend(best.map(|(flag, gain)| (row.clone(), flag, gain - excess)));
        }
    }
    for (row, flag, room) in stronger {
        lp.sum.add_row(&row, 1);
        flag.add(room.into(), lp);
        offer(lp, cuts);
    }
}
