//! A linear relaxation of the root, which sees when sums cannot add up.
//!
//! Floating point only suggests multipliers. The rows are then added up exactly, in integers, and
//! that sum gives the bound, shows that there is no solution, or narrows variables by their reduced costs.

mod columns;
mod pdhg;

use super::contract::{Config, Report, Round, Work};
use super::costs::Costs;
use super::rows::Writer;
use super::tree::closes_gap;
use crate::budget::Budget;
use crate::engine::{Literal, Op};
use columns::{Builder, Column, Program};
use pdhg::Pdhg;

/// The bits of the largest multiplier, as an integer.
const PRECISION: i32 = 48;

pub(super) struct LinearRelaxation {
    program: Program,
    solver: Pdhg,
    /// The sum that has given the best bound.
    best: Option<Combination>,
    /// Every solution is below this.
    ceiling: i64,
}

/// In each solution, `scale·objective ≥ least + Σ |cost|·distance`, where a column's distance is
/// from its minimum if its cost is positive, and else from its maximum.
struct Combination {
    scale: i128,
    least: i128,
    costs: Vec<i128>,
}

impl Combination {
    fn bound(&self) -> i128 {
        -(-self.least).div_euclid(self.scale)
    }
}

impl LinearRelaxation {
    pub fn new(round: &Round<'_>, budget: &mut Budget) -> Option<Self> {
        let Config { model, first, .. } = round.config;
        let root = round.config.root(round.value, budget)?;
        let mut writer = Writer::new(model, root.domains(), budget.tuning().bounds.max_tests);
        let mut builder = Builder::new(model, root.domains(), budget.tuning().bounds.max_entries);
        for statement in &model.statements {
            writer.relax(statement);
            if !budget.pay(2, 128) {
                return None;
            }
            for row in writer.rows.drain(..) {
                let before = builder.program.entries.len();
                builder.add(&row)?;
                if !budget.pay(builder.program.entries.len() - before, 128) {
                    return None;
                }
            }
        }
        let costs = first.objective.map(|objective| Costs::new(model, objective));
        if let Some(Costs { terms, constant }) = costs
            && let Some(row) = writer.row(writer.values(terms), Op::Le)
        {
            builder.minimize(&row, constant)?;
        }
        let program = builder.program;
        let ceiling =
            first.objective.map_or(i64::MAX, |objective| root.domains().max(objective) + 1);
        (!program.rows.is_empty()).then(|| Self {
            solver: Pdhg::new(&program),
            program,
            best: None,
            ceiling,
        })
    }

    /// Adds the rows, each times its multiplier, to the objective or to nothing. `None` if that overflows.
    fn combine(&self, multipliers: &[f64], has_objective: bool) -> Option<Combination> {
        let Program { columns, rows, entries, constant, .. } = &self.program;
        let largest = multipliers
            .iter()
            .fold(f64::from(has_objective), |most, multiplier| multiplier.abs().max(most));
        let shift = PRECISION - (largest.is_normal().then(|| largest.log2())?).ceil() as i32;
        let scale = if has_objective { 1 << shift.max(0) } else { 0 };
        let factor = f64::from(if has_objective { shift.max(0) } else { shift }).exp2();
        let mut costs: Vec<i128> =
            columns.iter().map(|column| scale * i128::from(column.cost)).collect();
        let mut least = scale.checked_mul(*constant)?;
        for (row, multiplier) in rows.iter().zip(multipliers) {
            let times = i128::from((multiplier * factor) as i64);
            if times > 0 || times < 0 && row.is_equation {
                least = least.checked_sub(times * i128::from(row.limit))?;
                for &(column, factor) in &entries[row.entries.clone()] {
                    let cost = &mut costs[column as usize];
                    *cost = cost.checked_add(times * i128::from(factor))?;
                }
            }
        }
        for (column, &cost) in columns.iter().zip(&costs) {
            let end = if cost > 0 { column.min } else { column.max };
            least = least.checked_add(cost.checked_mul(end.into())?)?;
        }
        (least > i128::MIN).then_some(Combination { scale, least, costs })
    }

    /// What the reduced costs leave to the solutions below `value`.
    fn narrow(&self, value: i64) -> Option<Vec<Literal>> {
        let Combination { scale, least, costs } = self.best.as_ref()?;
        let slack = scale.checked_mul(i128::from(value) - 1)?.checked_sub(*least)?.max(0);
        let narrowed = |(column, &cost): (&Column, &i128)| {
            let room = i64::try_from(slack.checked_div(cost.checked_abs()?)?).ok()?;
            (room < column.max - column.min).then(|| column.within(room, cost > 0))
        };
        Some(self.program.columns.iter().zip(costs).filter_map(narrowed).collect())
    }
}

impl Work for LinearRelaxation {
    fn work(&mut self, round: &Round<'_>, until: u64, budget: &mut Budget) -> Report {
        let (mut report, size) = (Report::default(), self.program.size());
        while !self.solver.has_converged() && budget.lasts(until) {
            for _ in
                (0..budget.tuning().bounds.relaxation_steps).take_while(|_| budget.pay(size, 2))
            {
                self.solver.step();
            }
            budget.pay(size, 16);
            let multipliers = self.solver.multipliers();
            if self.combine(&multipliers, false).is_some_and(|sum| sum.least > 0) {
                return Report { bound: i64::MAX, ..report };
            }
            let sum = self.program.minimizes.then(|| self.combine(&multipliers, true)).flatten();
            let level = |sum: &Combination| sum.least as f64 / sum.scale as f64;
            if sum.as_ref().map(level) > self.best.as_ref().map(level) {
                self.best = sum;
            }
        }
        let bound = self.best.as_ref().map_or(i128::MIN, Combination::bound);
        report.bound = bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        report.has_advanced = closes_gap(report.bound, round);
        budget.pay(self.program.columns.len(), 16);
        let narrowed = self.narrow(round.value.min(self.ceiling)).into_iter().flatten();
        report.nogoods = narrowed.map(|literal| [literal].into()).collect();
        let next = if self.program.minimizes { round.value } else { i64::MIN };
        Report { waits_below: self.solver.has_converged().then_some(next), ..report }
    }
}
