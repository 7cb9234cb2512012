//! A dual simplex method in floating point, for programs whose bounds and rows keep changing.
//!
//! It minimises `cost·x`, where each row says `entries·x + slack = limit`. Every variable lies between two bounds,
//! and so does every slack. Any basis is then dual feasible once its other variables are at the right bounds, so there is no first phase.
//! What it finds is only ever a suggestion.

mod elimination;
mod factors;
mod packed;
mod pivot;
mod ratio;
#[cfg(test)]
mod tests;

use factors::{Factors, Origin};
use packed::Packed;
use ratio::RatioTest;

/// A position and a value.
pub(super) type Entry = (u32, f64);

/// A smaller number is taken to be rounding noise.
const TINY: f64 = 1e-13;
/// How far a value may pass its bound, and a reduced cost have the wrong sign.
const TOLERANCE: f64 = 1e-7;
/// The slot of a variable that is not basic, and the variable of a retired slot.
const NONE: u32 = u32::MAX;

/// Why it has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Optimal,
    /// The [ray](Simplex::ray) shows that there is no solution.
    Infeasible,
    /// The objective has passed the cutoff.
    CutOff,
    /// It has used up its work.
    Paused,
}

/// A basic variable.
#[derive(Clone, Copy)]
struct Slot {
    variable: u32,
    value: f64,
    bounds: [f64; 2],
    /// About the squared length of its row of the basis's inverse (dual steepest edge).
    weight: f64,
}

impl Slot {
    const RETIRED: Self = Self { variable: NONE, value: 0.0, bounds: [0.0; 2], weight: 1.0 };
}

/// All that a pivot changes, but for the factors.
#[derive(Clone, Default)]
struct Basis {
    slots: Vec<Slot>,
    /// By variable: its slot; and if it has none, its value, its reduced cost, and whether it can rise (1), fall (-1) or neither.
    places: Vec<u32>,
    values: Vec<f64>,
    reduced: Vec<f64>,
    directions: Vec<f64>,
    objective: f64,
}

/// Its variables are the columns, and then a slack for each row. Inside, each is divided by its scale.
#[derive(Default)]
pub(super) struct Simplex {
    scales: Vec<f64>,
    bounds: Vec<[f64; 2]>,
    costs: Vec<f64>,
    columns: Vec<Vec<Entry>>,
    rows: Vec<Vec<Entry>>,
    limits: Vec<f64>,
    basis: Basis,
    factors: Factors,
    /// Whether the factors are of another matrix.
    is_stale: bool,
    /// By slot, what the variables outside the basis have added to each row since the basic ones were computed.
    moved: Vec<f64>,
    has_moved: bool,
    /// The last row of the basis's inverse, by slot, whole and packed; and that row of the tableau, by variable.
    inverse_row: Vec<f64>,
    multipliers: Packed,
    tableau_row: Packed,
    /// 1 if the variable of that row is too large, and -1 if it is too small.
    excess_sign: f64,
    ratio_test: RatioTest,
    /// Room for a row by variable, which is left all 0, and for two solves.
    sums: Vec<f64>,
    solved: [Vec<f64>; 2],
    /// Counts the changes to its solution.
    pub changes: u64,
    work: usize,
}

/// The greatest power of two that is at most a positive number. Scaling by one is exact.
pub(super) fn power_of_two(number: f64) -> f64 {
    f64::from_bits(number.to_bits() & 0x7ff << 52)
}

impl Simplex {
    /// No rows, and for each column its cost and its greatest value. The least is 0.
    pub fn new(columns: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut simplex = Self { is_stale: true, ..Self::default() };
        for (cost, max) in columns {
            // Halfway between the sizes of a wide variable's factors and of a flag's in the same row.
            let scale = power_of_two(max.sqrt().clamp(1.0, 4096.0));
            simplex.add_variable(scale, max / scale);
            simplex.costs.push(cost * scale);
            simplex.columns.push(Vec::new());
        }
        simplex
    }

    fn add_variable(&mut self, scale: f64, max: f64) {
        self.scales.push(scale);
        self.bounds.push([0.0, max]);
        let Basis { places, values, reduced, directions, .. } = &mut self.basis;
        places.push(NONE);
        [values, reduced, directions].into_iter().for_each(|list| list.push(0.0));
    }

    /// Adds `entries·x ≤ limit`, whose slack is at most `room`. That is 0 for an equation.
    pub fn add_row(&mut self, entries: impl Iterator<Item = Entry>, limit: f64, room: f64) {
        let mut row = Vec::from_iter(entries.map(|(at, it)| (at, it * self.scales[at as usize])));
        let scale = power_of_two(row.iter().fold(1.0, |most, entry| entry.1.abs().max(most)));
        for (column, value) in &mut row {
            *value /= scale;
            self.columns[*column as usize].push((self.rows.len() as u32, *value));
        }
        self.work += 12 * row.len();
        let slack = Slot { variable: self.scales.len() as u32, ..Slot::RETIRED };
        self.add_variable(scale, room / scale);
        self.basis.places[slack.variable as usize] = self.basis.slots.len() as u32;
        self.basis.slots.push(slack);
        self.rows.push(row);
        self.limits.push(limit / scale);
        self.is_stale = true;
    }

    /// Deletes the variables that are not marked: columns outside the basis, which stay at their values, and
    /// basic slacks, with their rows. The others keep their order.
    pub fn retain(&mut self, is_kept: &[bool]) {
        let (kept_columns, kept_rows) = is_kept.split_at(self.columns.len());
        let numbers = renumber(is_kept);
        let row_numbers = renumber(kept_rows);
        for (row, limit) in self.rows.iter_mut().zip(&mut self.limits) {
            self.work += 6 * row.len();
            row.retain_mut(|(column, value)| {
                if !is_kept[*column as usize] {
                    *limit -= *value * self.basis.values[*column as usize];
                }
                *column = numbers[*column as usize];
                *column != NONE
            });
        }
        for column in &mut self.columns {
            column.retain_mut(|(row, _)| {
                *row = row_numbers[*row as usize];
                *row != NONE
            });
        }
        keep(&mut self.columns, kept_columns);
        keep(&mut self.costs, kept_columns);
        keep(&mut self.rows, kept_rows);
        keep(&mut self.limits, kept_rows);
        keep(&mut self.bounds, is_kept);
        let Basis { slots, places, values, reduced, directions, .. } = &mut self.basis;
        keep(places, is_kept);
        [&mut self.scales, values, reduced, directions]
            .into_iter()
            .for_each(|it| keep(it, is_kept));
        for slot in slots.iter_mut().filter(|slot| slot.variable != NONE) {
            slot.variable = numbers[slot.variable as usize];
        }
        self.is_stale = true;
        self.work += 16 * is_kept.len();
    }

    pub fn set_bounds(&mut self, column: usize, min: f64, max: f64) {
        self.bounds[column] = [min, max].map(|bound| bound / self.scales[column]);
        match self.basis.places[column] {
            NONE => self.settle(column),
            slot => self.basis.slots[slot as usize].bounds = self.bounds[column],
        }
    }

    /// Puts a variable outside the basis at the bound that its reduced cost asks for. Where that is next to 0, the nearer one will do.
    fn settle(&mut self, variable: usize) {
        let [min, max] = self.bounds[variable];
        let (value, reduced) = (self.basis.values[variable], self.basis.reduced[variable]);
        let is_high =
            if reduced.abs() > TOLERANCE { reduced < 0.0 } else { 2.0 * value > min + max };
        self.place(variable, is_high && min < max);
    }

    /// Moves a variable outside the basis to one of its bounds.
    fn place(&mut self, variable: usize, is_high: bool) {
        let ([min, max], basis) = (self.bounds[variable], &mut self.basis);
        let (value, direction) = if is_high { (max, -1.0) } else { (min, 1.0) };
        basis.directions[variable] = if min < max { direction } else { 0.0 };
        let step = value - std::mem::replace(&mut basis.values[variable], value);
        if step != 0.0 && !self.is_stale {
            basis.objective += step * basis.reduced[variable];
            let mut moved = std::mem::take(&mut self.moved);
            self.scatter(variable, step, &mut moved);
            (self.moved, self.has_moved) = (moved, true);
        }
    }

    /// Adds a multiple of a variable's column to a vector by slot.
    fn scatter(&mut self, variable: usize, times: f64, vector: &mut [f64]) {
        let slack = [(variable.saturating_sub(self.columns.len()) as u32, 1.0)];
        let entries = self.columns.get(variable).map_or(&slack[..], |column| column);
        for &(row, value) in entries {
            vector[self.factors.slots[row as usize] as usize] += times * value;
        }
        self.work += 8 + 2 * entries.len();
    }

    /// Makes the basic variables follow those that have moved.
    fn follow(&mut self) {
        if std::mem::take(&mut self.has_moved) {
            self.factors.solve(&mut self.moved, false);
            for (slot, step) in self.basis.slots.iter_mut().zip(&mut self.moved) {
                slot.value -= std::mem::take(step);
            }
            self.changes += 1;
        }
    }

    /// Factorises the basis, and computes all values and reduced costs anew.
    fn refresh(&mut self) {
        let (count, old) = (self.columns.len(), std::mem::take(&mut self.basis.slots));
        let (mut is_unit, mut basic) = (vec![false; self.rows.len()], Vec::new());
        for slot in old.iter().filter(|slot| slot.variable != NONE) {
            match (slot.variable as usize).checked_sub(count) {
                Some(row) => is_unit[row] = true,
                None => basic.push(slot.variable as usize),
            }
        }
        let columns = basic.iter().map(|&column| &self.columns[column][..]);
        let origins = self.factors.factorise(columns, is_unit);
        let mut places = vec![NONE; self.scales.len()];
        for origin in origins {
            let variable = match origin {
                Origin::Column(at) => basic[at],
                Origin::Unit(row) => count + row,
            };
            let weight = old.get(self.basis.places[variable] as usize).map_or(1.0, |it| it.weight);
            places[variable] = self.basis.slots.len() as u32;
            let bounds = self.bounds[variable];
            self.basis.slots.push(Slot { variable: variable as u32, value: 0.0, bounds, weight });
        }
        (self.basis.places, self.is_stale) = (places, true);
        self.sums.resize(self.scales.len(), 0.0);
        self.compute_reduced_costs();
        self.compute_values();
        self.is_stale = false;
        self.work += 12 * self.scales.len();
    }

    fn compute_reduced_costs(&mut self) {
        let cost = |variable: usize| self.costs.get(variable).copied().unwrap_or(0.0);
        self.inverse_row = self.basis.slots.iter().map(|it| cost(it.variable as usize)).collect();
        self.basis.reduced = (0..self.scales.len()).map(cost).collect();
        self.factors.solve_transposed(&mut self.inverse_row, None);
        self.combine_rows();
        for &(variable, value) in self.tableau_row.iter() {
            self.basis.reduced[variable as usize] -= value;
        }
        for variable in 0..self.scales.len() {
            if self.basis.places[variable] == NONE {
                self.settle(variable);
            } else {
                (self.basis.reduced[variable], self.basis.directions[variable]) = (0.0, 0.0);
            }
        }
    }

    fn compute_values(&mut self) {
        let mut rest = Vec::from_iter(self.factors.rows.iter().map(|&it| self.limits[it as usize]));
        for variable in 0..self.scales.len() {
            if self.basis.places[variable] == NONE && self.basis.values[variable] != 0.0 {
                self.scatter(variable, -self.basis.values[variable], &mut rest);
            }
        }
        self.factors.solve(&mut rest, false);
        for (slot, value) in self.basis.slots.iter_mut().zip(&mut rest) {
            slot.value = std::mem::take(value);
        }
        (self.moved, self.has_moved, self.changes) = (rest, false, self.changes + 1);
        let costs = self.costs.iter().enumerate();
        self.basis.objective = costs.map(|(at, cost)| cost * self.scaled_value(at)).sum();
    }

    /// Goes on from the last basis, until the objective passes `cutoff`, or for about so much `work`.
    pub fn solve(&mut self, cutoff: f64, work: usize) -> Outcome {
        let until = self.work_done().saturating_add(work);
        loop {
            if self.is_stale || self.factors.is_worn() {
                self.refresh();
            }
            if let Some(outcome) = self.iterate(cutoff) {
                return outcome;
            } else if self.work_done() >= until {
                return Outcome::Paused;
            }
        }
    }

    /// How far the objective rises, at least, if a column had these bounds, as some pivots show, and whether
    /// it then passes the cutoff or has no solution. All stays as it was.
    pub fn try_bounds(
        &mut self,
        column: usize,
        bounds: [f64; 2],
        cutoff: f64,
        pivots: usize,
    ) -> (f64, bool) {
        let (basis, updates) = (self.basis.clone(), self.factors.updates());
        let (own, changes) = (self.bounds[column], self.changes);
        self.set_bounds(column, bounds[0], bounds[1]);
        let mut outcome = None;
        for _ in 0..pivots {
            outcome = self.iterate(cutoff);
            if outcome.is_some() || self.is_stale {
                break;
            }
        }
        let rise = self.basis.objective - basis.objective;
        self.factors.undo(updates);
        self.moved = vec![0.0; self.factors.len()];
        self.work += 2 * self.scales.len();
        (self.basis, self.bounds[column], self.changes) = (basis, own, changes);
        (self.has_moved, self.is_stale) = (false, false);
        (rise, matches!(outcome, Some(Outcome::Infeasible | Outcome::CutOff)))
    }

    pub fn work_done(&self) -> usize {
        self.work + self.factors.work
    }

    pub fn forget_work(&mut self) {
        (self.work, self.factors.work) = (0, 0);
    }

    /// No solution costs less, wherever it has stopped.
    pub fn objective(&self) -> f64 {
        self.basis.objective
    }

    #[inline]
    fn scaled_value(&self, variable: usize) -> f64 {
        let slot = self.basis.slots.get(self.basis.places[variable] as usize);
        slot.map_or(self.basis.values[variable], |slot| slot.value)
    }

    #[inline]
    pub fn value(&self, variable: usize) -> f64 {
        self.scaled_value(variable) * self.scales[variable]
    }

    pub fn is_basic(&self, variable: usize) -> bool {
        self.basis.places[variable] != NONE
    }

    /// What the objective gains for each unit that a variable rises. That of a slack is the multiplier of its row.
    #[inline]
    pub fn reduced_cost(&self, variable: usize) -> f64 {
        self.basis.reduced[variable] / self.scales[variable]
    }

    /// After [`Outcome::Infeasible`], multipliers of the rows whose sum no values within the bounds satisfy.
    pub fn ray(&self) -> Vec<Entry> {
        self.row_multipliers(-self.excess_sign)
    }

    fn row_multipliers(&self, times: f64) -> Vec<Entry> {
        let rows = self.factors.rows.iter().zip(&self.inverse_row).filter(|it| it.1.abs() > TINY);
        let scale = |row: u32| self.scales[self.columns.len() + row as usize];
        rows.map(|(&row, value)| (row, times * value / scale(row))).collect()
    }
}

/// The new position of each item that is kept.
fn renumber(is_kept: &[bool]) -> Vec<u32> {
    let mut numbers = 0..;
    is_kept
        .iter()
        .map(|&is_kept| is_kept.then(|| numbers.next()).flatten().unwrap_or(NONE))
        .collect()
}

/// Deletes the items that are not marked.
pub(super) fn keep<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut marks = is_kept.iter();
    items.retain(|_| marks.next() == Some(&true));
}
