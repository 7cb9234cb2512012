//! The linear program as it stands at a node: the bounds of its columns, and the simplex that solves it.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Settings;
use super::pool::Pooled;
use super::program::{Bounds, Column, Combination, Objective, Program, Row};
use super::simplex::{Outcome, Simplex, keep, power_of_two};
use crate::engine::Domains;
use crate::parts::Part;
use crate::tuning;

/// A value this close to an integer counts as one, and a row that is broken by less as satisfied.
pub(super) const EPSILON: f64 = 1e-5;
/// No cost in the simplex is larger, so that its tolerance stays above the rounding noise.
const MAX_COST: f64 = (1 << 20) as f64;
/// Each column's cost is shifted at random, by up to this much of a unit over its whole range, which breaks ties between pivots.
const PERTURBATION: f64 = 1e-4;

pub(super) struct Lp {
    /// By column.
    pub columns: Vec<Column>,
    pub costs: Vec<i64>,
    pub root: Vec<Bounds>,
    pub bounds: Vec<Bounds>,
    pub values: Vec<f64>,
    /// Its variable in the simplex. One that the root has fixed may have left.
    pub places: Vec<Option<u32>>,
    /// The columns and the rows of the simplex.
    pub open: Vec<u32>,
    pub active: Vec<Pooled>,
    pub pool: Vec<Pooled>,
    pub objective: Option<Objective>,
    /// What a cost of 1 in the simplex stands for.
    cost_scale: f64,
    pub simplex: Simplex,
    /// Room to add rows up in. It is empty between uses.
    pub sum: Combination,
    pub tuning: &'static tuning::Relaxation,
    pub work: usize,
}

impl Lp {
    /// Equations start in the simplex, and all other rows in the pool.
    pub fn new(
        Program { columns, costs, objective, rows }: Program,
        domains: &Domains,
        settings: Settings,
        tuning: &'static tuning::Relaxation,
    ) -> Self {
        let root: Vec<Bounds> = columns.iter().map(|column| column.bounds(domains)).collect();
        let largest = costs.iter().fold(MAX_COST, |most, &cost| most.max(cost.abs() as f64));
        let (cost_scale, count) = (power_of_two(largest / MAX_COST), columns.len());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
        let perturbed = costs.iter().zip(&root).map(|(&cost, &[_, max])| {
            let shift = PERTURBATION * random.random_range(0.5..1.0) / max as f64;
            ((cost as f64 + shift.copysign(cost as f64)) / cost_scale, max as f64)
        });
        let mut lp = Self {
            simplex: Simplex::new(perturbed),
            columns,
            costs,
            bounds: root.clone(),
            root,
            values: vec![0.0; count],
            places: (0..count as u32).map(Some).collect(),
            open: (0..count as u32).collect(),
            active: Vec::new(),
            pool: Vec::new(),
            objective,
            cost_scale,
            sum: Combination::new(count),
            tuning,
            work: 0,
        };
        let (equations, others): (Vec<Row>, _) = rows.into_iter().partition(|row| row.is_equation);
        lp.add(equations.into_iter().map(|row| Pooled::new(row, false)).collect());
        let strengthen = |row: Row| {
            if !settings.parts.has(Part::Strengthening)
                || row.terms.iter().all(|it| it.1.abs() == 1)
            {
                return Some(row);
            }
            lp.sum.add_row(&row, 1);
            lp.sum.take_row(&lp.root, &lp.values, i64::BITS)
        };
        lp.pool =
            others.into_iter().filter_map(strengthen).map(|it| Pooled::new(it, false)).collect();
        lp
    }

    /// Its work since it was last asked.
    pub fn take_work(&mut self) -> usize {
        let work = self.work_done();
        (self.work, self.sum.work) = (0, 0);
        self.simplex.forget_work();
        work
    }

    /// Its work since then, so far.
    pub fn work_done(&self) -> usize {
        self.work + 3 * self.sum.work + self.simplex.work_done()
    }

    /// Takes over the bounds of a node.
    pub fn enter(&mut self, domains: &Domains, is_root: bool) {
        for (variable, &column) in self.open.iter().enumerate() {
            let bounds = self.columns[column as usize].bounds(domains);
            if std::mem::replace(&mut self.bounds[column as usize], bounds) != bounds {
                self.simplex.set_bounds(variable, bounds[0] as f64, bounds[1] as f64);
                self.work += 16;
            }
        }
        self.work += 5 * self.open.len();
        if is_root {
            self.root.clone_from(&self.bounds);
            self.compact();
        }
    }

    /// Drops the columns that the root has fixed, if they are many.
    fn compact(&mut self) {
        let is_open = |(variable, &column): (usize, &u32)| {
            let [min, max] = self.root[column as usize];
            min < max || self.simplex.is_basic(variable)
        };
        let mut is_kept: Vec<bool> = self.open.iter().enumerate().map(is_open).collect();
        if 16 * is_kept.iter().filter(|&&is_kept| !is_kept).count() <= is_kept.len() {
            return;
        }
        for column in self.open.iter().zip(&is_kept).filter(|it| !it.1).map(|it| *it.0 as usize) {
            let value = self.root[column][0];
            (self.places[column], self.values[column]) = (None, value as f64);
            if let Some(objective) = &mut self.objective {
                objective.constant += objective.unit * i128::from(self.costs[column] * value);
            }
        }
        keep(&mut self.open, &is_kept);
        (0..).zip(&self.open).for_each(|(at, &column)| self.places[column as usize] = Some(at));
        is_kept.extend(self.active.iter().map(|_| true));
        self.simplex.retain(&is_kept);
        for Pooled { row, .. } in self.active.iter_mut().chain(&mut self.pool) {
            self.work += 8 * row.terms.len();
            row.fold(|at| self.places[at as usize].is_none().then(|| self.root[at as usize][0]));
        }
        self.pool.retain(|Pooled { row, .. }| {
            let [least, most] = row.range(&self.root);
            most > row.limit || row.is_equation && least < row.limit
        });
    }

    /// The most that the costs may add up to.
    pub fn ceiling(&self, domains: &Domains) -> Option<i128> {
        let Objective { var, constant, unit } = self.objective?;
        Some((i128::from(domains.max(var)) - constant).div_euclid(unit))
    }

    /// The level past which the simplex need not go on. It leaves room for the perturbation.
    fn cutoff(&self, domains: &Domains) -> f64 {
        let ceiling = self.ceiling(domains).map_or(f64::INFINITY, |ceiling| ceiling as f64);
        (ceiling + 0.1 + 1e-9 * ceiling.abs()) / self.cost_scale
    }

    /// What the costs add up to, at least.
    pub fn level(&self) -> f64 {
        self.simplex.objective() * self.cost_scale
    }

    /// The same as a value of the objective.
    pub fn objective_level(&self) -> f64 {
        self.objective.map_or(0.0, |it| it.constant as f64 + it.unit as f64 * self.level())
    }

    /// That of a variable of the simplex, in the units of the costs.
    #[inline]
    pub fn reduced_cost(&self, variable: usize) -> f64 {
        self.simplex.reduced_cost(variable) * self.cost_scale
    }

    pub fn solve(&mut self, domains: &Domains) -> Outcome {
        self.simplex.solve(self.cutoff(domains), self.tuning.step_work)
    }

    /// How much the level rises if a column had other bounds, as a few pivots show, and whether that fails.
    pub fn try_bounds(&mut self, column: u32, bounds: Bounds, domains: &Domains) -> (f64, bool) {
        let Some(variable) = self.places[column as usize] else { return (0.0, false) };
        let (bounds, cutoff) = (bounds.map(|end| end as f64), self.cutoff(domains));
        let pivots = self.tuning.trial_pivots;
        let (rise, fails) = self.simplex.try_bounds(variable as usize, bounds, cutoff, pivots);
        (rise * self.cost_scale, fails)
    }

    /// Reads an optimal solution.
    pub fn read_solution(&mut self) {
        for (variable, &column) in self.open.iter().enumerate() {
            self.values[column as usize] = self.simplex.value(variable);
        }
        self.work += 3 * self.open.len();
    }

    /// How far a column's value is from an integer.
    pub fn fraction(&self, column: u32) -> f64 {
        (self.values[column as usize] - self.nearest(column) as f64).abs()
    }

    /// The integer within a column's bounds that is nearest to its value.
    pub fn nearest(&self, column: u32) -> i64 {
        let [min, max] = self.bounds[column as usize];
        ((self.values[column as usize] + 0.5) as i64).clamp(min, max)
    }

    /// How far a column's value is from its nearer bound at the root.
    pub fn distance(&self, column: u32) -> f64 {
        let ([min, max], value) = (self.root[column as usize], self.values[column as usize]);
        (value - min as f64).min(max as f64 - value)
    }

    /// Whether the root leaves a column just the values 0 and 1.
    pub fn is_flag(&self, column: u32) -> bool {
        self.root[column as usize] == [0, 1]
    }
}
