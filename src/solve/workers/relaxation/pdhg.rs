//! Approximate multipliers for a linear program, by the primal-dual hybrid gradient method, with
//! diagonal steps (Pock and Chambolle) and restarted, reflected Halpern iteration (Lu and Yang).
//!
//! A step is two passes over the entries, so it can pause anywhere, and needs no factorisation.
//! Each column is scaled to run from 0 to 1, and each row and the costs to a largest factor of 1.

use super::columns::Program;

/// It restarts once a step moves this share of what the first did, or the run is this share of all steps.
const DECAY: f64 = 0.2;
const LONGEST_RUN: f64 = 0.36;
const TOLERANCE: f64 = 1e-8;

/// A column's value, or a row's multiplier.
#[derive(Clone, Copy, Default)]
struct Coordinate {
    now: f64,
    /// Where the run began, and where the last step led before it was reflected.
    anchor: f64,
    next: f64,
    /// The sum of its factors' magnitudes, which divides its steps.
    mass: f64,
    /// The cost or the limit.
    constant: f64,
}

impl Coordinate {
    /// Returns the square of the distance.
    #[inline]
    fn go(&mut self, next: f64, pull: f64) -> f64 {
        let distance = next - self.now;
        self.now = (1.0 - pull) * (next + distance) + pull * self.anchor;
        self.next = next;
        self.mass * distance * distance
    }
}

struct Line {
    multiplier: Coordinate,
    end: usize,
    floor: f64,
    /// What turns its multiplier into that of the program's row.
    scale: f64,
}

pub(super) struct Pdhg {
    columns: Vec<Coordinate>,
    rows: Vec<Line>,
    entries: Vec<(u32, f64)>,
    /// For each column: its reduced cost, and within a step, its reflected value.
    gradients: Vec<f64>,
    reflected: Vec<f64>,
    /// How much further multipliers step than values.
    balance: f64,
    steps: f64,
    run: f64,
    /// The length of the run's first step, and of the last.
    first: f64,
    last: f64,
}

impl Pdhg {
    pub fn new(program: &Program) -> Self {
        let width = |at: usize| (program.columns[at].max - program.columns[at].min) as f64;
        let costs =
            (0..program.columns.len()).map(|at| program.columns[at].cost as f64 * width(at));
        let unit = costs.clone().fold(1.0, |most, cost| cost.abs().max(most));
        let gradients: Vec<f64> = costs.map(|cost| cost / unit).collect();
        let coordinate = |constant| Coordinate { constant, mass: 1e-9, ..Coordinate::default() };
        let mut columns: Vec<_> = gradients.iter().copied().map(coordinate).collect();
        let (mut rows, mut entries) = (Vec::new(), Vec::new());
        for row in &program.rows {
            let own = program.entries[row.entries.clone()]
                .iter()
                .map(|&(column, factor)| (column as usize, factor as f64));
            let largest = own
                .clone()
                .fold(1.0, |most, (column, factor)| (factor.abs() * width(column)).max(most));
            let least: f64 = own
                .clone()
                .map(|(column, factor)| factor * program.columns[column].min as f64)
                .sum();
            let mut multiplier = coordinate((row.limit as f64 - least) / largest);
            for (at, factor) in own {
                let factor = factor * width(at) / largest;
                columns[at].mass += factor.abs();
                multiplier.mass += factor.abs();
                entries.push((at as u32, factor));
            }
            let floor = if row.is_equation { f64::NEG_INFINITY } else { 0.0 };
            rows.push(Line { multiplier, end: entries.len(), floor, scale: unit / largest });
        }
        let (reflected, first, last) = (gradients.clone(), f64::MAX, f64::MAX);
        let (balance, steps, run) = (1.0, 0.0, 0.0);
        Self { columns, rows, entries, gradients, reflected, balance, steps, run, first, last }
    }

    pub fn has_converged(&self) -> bool {
        self.last.is_nan() || self.last < TOLERANCE
    }

    pub fn multipliers(&self) -> Vec<f64> {
        self.rows.iter().map(|row| row.multiplier.next * row.scale).collect()
    }

    pub fn step(&mut self) {
        let restarts =
            self.last <= DECAY * self.first || self.run > LONGEST_RUN * self.steps + 16.0;
        if restarts {
            self.restart();
        }
        let (pull, mut primal, mut dual) = (1.0 / (self.run + 2.0), 0.0, 0.0);
        let columns = self.columns.iter_mut().zip(&mut self.gradients).zip(&mut self.reflected);
        for ((column, gradient), reflected) in columns {
            let next = (column.now - *gradient / (self.balance * column.mass)).clamp(0.0, 1.0);
            (*reflected, *gradient) = (2.0 * next - column.now, column.constant);
            primal += column.go(next, pull);
        }
        let mut start = 0;
        for Line { multiplier, end, floor, .. } in &mut self.rows {
            let entries = &self.entries[std::mem::replace(&mut start, *end)..*end];
            let sum: f64 = entries
                .iter()
                .map(|&(column, factor)| factor * self.reflected[column as usize])
                .sum();
            let stride = self.balance * (sum - multiplier.constant) / multiplier.mass;
            dual += multiplier.go((multiplier.now + stride).max(*floor), pull);
            if multiplier.now != 0.0 {
                for &(at, factor) in entries.iter() {
                    self.gradients[at as usize] += factor * multiplier.now;
                }
            }
        }
        self.last = (self.balance * primal + dual / self.balance).sqrt();
        self.first = if self.run == 0.0 { self.last } else { self.first };
        (self.steps, self.run) = (self.steps + 1.0, self.run + 1.0);
    }

    /// Anchors a run where the last step led, and balances the steps by how far each side has come.
    fn restart(&mut self) {
        let anchor = |coordinate: &mut Coordinate| {
            let distance = coordinate.next - coordinate.anchor;
            (coordinate.now, coordinate.anchor) = (coordinate.next, coordinate.next);
            coordinate.mass * distance * distance
        };
        let primal: f64 = self.columns.iter_mut().map(anchor).sum();
        let dual: f64 = self.rows.iter_mut().map(|row| anchor(&mut row.multiplier)).sum();
        if primal > 1e-20 && dual > 1e-20 {
            self.balance = (self.balance * (dual / primal).sqrt()).sqrt().clamp(1e-6, 1e6);
        }
        self.gradients
            .iter_mut()
            .zip(&self.columns)
            .for_each(|(gradient, column)| *gradient = column.constant);
        let mut start = 0;
        for row in &self.rows {
            for &(at, factor) in &self.entries[std::mem::replace(&mut start, row.end)..row.end] {
                self.gradients[at as usize] += factor * row.multiplier.now;
            }
        }
        self.run = 0.0;
    }
}
