//! One iteration: a basic variable that is out of its bounds leaves, and another enters.

use super::{NONE, Outcome, Simplex, Slot, TOLERANCE};

/// The row and the column give the pivot twice. If they differ by more than this share, the factors have grown inexact.
const DRIFT: f64 = 1e-6;

impl Simplex {
    /// Makes a pivot, or says why none is needed.
    pub(super) fn iterate(&mut self, cutoff: f64) -> Option<Outcome> {
        self.follow();
        if self.basis.objective > cutoff {
            return Some(Outcome::CutOff);
        }
        let Some((slot, excess)) = self.choose_leaving() else { return Some(Outcome::Optimal) };
        self.excess_sign = excess.signum();
        self.invert_row(slot);
        self.combine_rows();
        let (basis, bounds) = (&self.basis, &self.bounds);
        self.work += 7 * self.tableau_row.len() + 6 * basis.slots.len() + 400;
        let Some((entering, pivot)) = self.ratio_test.run(&self.tableau_row, excess, basis, bounds)
        else {
            return Some(Outcome::Infeasible);
        };
        let [mut column, mut products] = std::mem::take(&mut self.solved);
        column.clear();
        column.resize(self.factors.len(), 0.0);
        self.scatter(entering, 1.0, &mut column);
        self.factors.solve(&mut column, true);
        let is_exact = (column[slot] - pivot).abs() <= DRIFT * pivot.abs();
        if is_exact || self.factors.updates() == 0 {
            while let Some(variable) = self.ratio_test.flipped.pop() {
                self.place(variable, self.basis.directions[variable] > 0.0);
            }
            self.follow();
            products.clone_from(&self.inverse_row);
            self.factors.solve(&mut products, false);
            self.update_reduced_costs(slot, entering, pivot);
            self.exchange(slot, entering, pivot, &column, &products);
        }
        (self.solved, self.is_stale) = ([column, products], !is_exact);
        None
    }

    /// The slot whose edge is steepest, and how far its value is above its maximum, or as a negative number, below its minimum.
    fn choose_leaving(&self) -> Option<(usize, f64)> {
        let (mut best, mut steepest) = (None, 0.0);
        for (at, slot) in self.basis.slots.iter().enumerate() {
            let (below, above) = (slot.bounds[0] - slot.value, slot.value - slot.bounds[1]);
            let distance = if below > above { below } else { above };
            if distance > TOLERANCE && distance * distance > steepest * slot.weight {
                steepest = distance * distance / slot.weight;
                best = Some((at, if below > above { -below } else { above }));
            }
        }
        best
    }

    /// Computes a slot's row of the basis's inverse.
    pub(super) fn invert_row(&mut self, slot: usize) {
        self.inverse_row.clear();
        self.inverse_row.resize(self.factors.len(), 0.0);
        self.inverse_row[slot] = 1.0;
        self.factors.solve_transposed(&mut self.inverse_row, Some(slot));
    }

    /// Adds up the rows with those multipliers, into the tableau's row.
    pub(super) fn combine_rows(&mut self) {
        let count = self.columns.len();
        self.multipliers.gather(&self.inverse_row[..self.rows.len()]);
        let multipliers =
            self.multipliers.iter().map(|&(at, it)| (self.factors.rows[at as usize], it));
        let (sums, mut entries) = (&mut self.sums[..count], 0);
        for (row, times) in multipliers.clone() {
            let row = &self.rows[row as usize];
            row.iter().for_each(|&(column, value)| sums[column as usize] += times * value);
            entries += 8 + row.len();
        }
        self.tableau_row.start(self.scales.len());
        let mut take = |column: u32| (column, std::mem::take(&mut sums[column as usize]));
        if 2 * entries > count {
            self.tableau_row.add((0..count as u32).map(take));
        } else {
            for (row, _) in multipliers.clone() {
                self.tableau_row.add(self.rows[row as usize].iter().map(|entry| take(entry.0)));
            }
        }
        self.tableau_row.add(multipliers.map(|(row, times)| (count as u32 + row, times)));
        self.work += entries + count.min(2 * entries);
    }

    fn update_reduced_costs(&mut self, slot: usize, entering: usize, pivot: f64) {
        let basis = &mut self.basis;
        // The ratio test may take a variable whose reduced cost is just past 0.
        if basis.reduced[entering] * basis.directions[entering] < 0.0 {
            basis.reduced[entering] = 0.0;
        }
        let step = basis.reduced[entering] / pivot;
        for &(variable, value) in self.tableau_row.iter() {
            basis.reduced[variable as usize] -= step * value;
        }
        let Slot { variable, value, bounds, .. } = basis.slots[slot];
        basis.objective += step * (value - bounds[usize::from(self.excess_sign > 0.0)]);
        (basis.reduced[entering], basis.reduced[variable as usize]) = (0.0, -step);
    }

    /// `column` is the entering one in terms of the basis, and `products` has those of each row of the inverse with the leaving one's.
    fn exchange(
        &mut self,
        at: usize,
        entering: usize,
        pivot: f64,
        column: &[f64],
        products: &[f64],
    ) {
        let (basis, is_high) = (&mut self.basis, self.excess_sign > 0.0);
        let leaving = basis.slots[at];
        let bound = leaving.bounds[usize::from(is_high)];
        let step = (leaving.value - bound) / pivot;
        let weight = self.multipliers.iter().map(|it| it.1 * it.1).sum::<f64>() / (pivot * pivot);
        let cross = 2.0 / pivot;
        for ((slot, &share), &product) in basis.slots.iter_mut().zip(column).zip(products) {
            slot.value -= step * share;
            slot.weight = (slot.weight + share * (share * weight - cross * product)).max(1e-4);
        }
        let (variable, value) = (entering as u32, basis.values[entering] + step);
        basis.slots[at] = Slot::RETIRED;
        (basis.places[entering], basis.directions[entering]) = (basis.slots.len() as u32, 0.0);
        basis.slots.push(Slot { variable, value, bounds: self.bounds[entering], weight });
        let left = leaving.variable as usize;
        (basis.places[left], basis.values[left]) = (NONE, bound);
        self.place(left, is_high);
        self.factors.update(at, pivot);
        self.moved.push(0.0);
        self.changes += 1;
    }
}
