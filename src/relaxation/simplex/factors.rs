//! The basis as a product of triangular factors, and the solves with it.
//!
//! Vectors are dense, and indexed by *slot*: the position of a pivot in U. An update (Forrest and Tomlin) retires
//! the slot of the variable that leaves, and appends one for that which enters. So nothing is ever moved, and
//! updates are undone by truncating.

use super::elimination::Elimination;
use super::packed::Packed;
use super::{Entry, TINY};
use crate::lists::Lists;

/// What fills a slot after factorising.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// The column at this position among those given.
    Column(usize),
    /// The unit column of this row.
    Unit(usize),
}

#[derive(Default)]
pub(super) struct Factors {
    /// By row, its slot; and by slot, its row. Only the first slots have one.
    pub slots: Vec<u32>,
    pub rows: Vec<u32>,
    /// The columns of L that have entries, and their slots.
    lower: Lists<Entry>,
    lower_slots: Vec<u32>,
    /// By slot, the column of U above the pivot, and the pivot's inverse. That of a retired slot is 0.
    upper: Lists<Entry>,
    inverses: Vec<f64>,
    /// For each update: the other slots whose multiples are added to the retired one, and that slot with its inverse.
    sums: Lists<Entry>,
    retired: Vec<Entry>,
    /// What the last solves for a pivot have passed on their way, which is what an update needs.
    spike: Packed,
    partial: Packed,
    /// The first slots hold so many unit columns, which solves can skip.
    units: usize,
    /// The size of the factors before any update.
    fresh_size: usize,
    elimination: Elimination,
    pub work: usize,
}

impl Factors {
    /// Factorises some columns together with the unit columns of the rows that are marked. Columns that depend on others
    /// give way to more unit columns. Returns what each slot holds.
    pub fn factorise<'a>(
        &mut self,
        columns: impl Iterator<Item = &'a [Entry]>,
        is_unit: Vec<bool>,
    ) -> Vec<Origin> {
        [&mut self.lower, &mut self.upper, &mut self.sums]
            .into_iter()
            .for_each(|it| it.truncate(0));
        self.lower_slots.clear();
        self.retired.clear();
        let size = is_unit.len();
        self.rows = (0..size as u32).filter(|&row| is_unit[row as usize]).collect();
        let mut origins = Vec::from_iter(self.rows.iter().map(|&row| Origin::Unit(row as usize)));
        (self.units, self.inverses) = (self.rows.len(), vec![1.0; self.rows.len()]);
        self.rows.iter().for_each(|_| self.upper.push([]));
        self.elimination.start(columns, is_unit);
        while let Some(pivot) = self.elimination.next() {
            if !pivot.lower.is_empty() {
                self.lower_slots.push(self.rows.len() as u32);
                self.lower.push(pivot.lower.iter().copied().filter(|entry| entry.1.abs() > TINY));
            }
            self.upper.push(pivot.upper.iter().copied());
            self.inverses.push(1.0 / pivot.value);
            self.rows.push(pivot.row);
            origins.push(Origin::Column(pivot.column as usize));
        }
        for row in self.elimination.rows_left() {
            self.upper.push([]);
            self.inverses.push(1.0);
            self.rows.push(row);
            origins.push(Origin::Unit(row as usize));
        }
        self.slots.resize(size, 0);
        (0..).zip(&self.rows).for_each(|(slot, &row)| self.slots[row as usize] = slot);
        for entry in self.lower.items_mut().iter_mut().chain(self.upper.items_mut()) {
            entry.0 = self.slots[entry.0 as usize];
        }
        self.fresh_size = self.size();
        self.work += std::mem::take(&mut self.elimination.work) + 4 * self.fresh_size;
        origins
    }

    /// The number of slots.
    pub fn len(&self) -> usize {
        self.inverses.len()
    }

    pub fn updates(&self) -> usize {
        self.retired.len()
    }

    fn size(&self) -> usize {
        2 * self.len() + self.lower.total() + self.upper.total() + self.sums.total()
    }

    /// Whether the updates have made solves so dear, or so inexact, that factorising again pays.
    pub fn is_worn(&self) -> bool {
        self.updates() >= 100 || self.updates() >= 20 && self.size() > 2 * self.fresh_size
    }

    /// Turns a right side, with each row's entry in its slot, into the multiples of the basis that add up to it.
    /// If it is the column that `enters`, it is kept for the update.
    pub fn solve(&mut self, vector: &mut [f64], enters: bool) {
        let mut work = 3 * (self.len() - self.units) + self.sums.total();
        for (&slot, entries) in self.lower_slots.iter().zip(self.lower.iter()) {
            work += subtract(vector[slot as usize], entries, vector);
        }
        for (at, (&(old, _), entries)) in self.retired.iter().zip(self.sums.iter()).enumerate() {
            vector[self.rows.len() + at] =
                std::mem::take(&mut vector[old as usize]) + dot(entries, vector);
        }
        if enters {
            self.spike.gather(vector);
        }
        for (slot, &inverse) in self.inverses.iter().enumerate().skip(self.units).rev() {
            if vector[slot] != 0.0 {
                let value = vector[slot] * inverse;
                vector[slot] = if value.abs() > TINY { value } else { 0.0 };
                work += subtract(value, self.upper.get(slot as u32), vector);
            }
        }
        self.retired.iter().for_each(|&(old, _)| vector[old as usize] = 0.0);
        self.work += work;
    }

    /// Turns a value for each slot into multipliers of the rows, each in its slot, that give those values.
    /// Where the values are 0 but for a 1 in the slot that `leaves`, it is kept for the update.
    pub fn solve_transposed(&mut self, vector: &mut [f64], leaves: Option<usize>) {
        let first = leaves.unwrap_or(0).max(self.units);
        for (slot, &inverse) in self.inverses.iter().enumerate().skip(first) {
            let entries = self.upper.get(slot as u32);
            vector[slot] = (vector[slot] - dot(entries, vector)) * inverse;
            self.work += 3 + entries.len();
        }
        if leaves.is_some() {
            self.partial.gather(vector);
        }
        for (at, &(old, _)) in self.retired.iter().enumerate().rev() {
            vector[old as usize] = std::mem::take(&mut vector[self.rows.len() + at]);
            self.work += subtract(-vector[old as usize], self.sums.get(at as u32), vector);
        }
        for (at, &slot) in self.lower_slots.iter().enumerate().rev() {
            vector[slot as usize] -= dot(self.lower.get(at as u32), vector);
        }
        self.work += self.len() + self.lower.total() + 3 * self.lower_slots.len();
    }

    /// Replaces the column of a slot by the one that enters, in a new slot. `pivot` is the latter's multiple of the former.
    pub fn update(&mut self, slot: usize, pivot: f64) {
        let inverse = std::mem::take(&mut self.inverses[slot]);
        let is_other = |entry: &&Entry| entry.0 as usize != slot;
        self.sums.push(self.partial.iter().filter(is_other).map(|&(at, it)| (at, it / inverse)));
        self.retired.push((slot as u32, inverse));
        self.upper.push(self.spike.iter().filter(is_other).copied());
        self.inverses.push(inverse / pivot);
    }

    /// Undoes all but the first updates.
    pub fn undo(&mut self, updates: usize) {
        for (slot, inverse) in self.retired.drain(updates..) {
            self.inverses[slot as usize] = inverse;
        }
        self.sums.truncate(updates);
        self.upper.truncate(self.rows.len() + updates);
        self.inverses.truncate(self.rows.len() + updates);
    }
}

#[inline]
fn dot(entries: &[Entry], vector: &[f64]) -> f64 {
    entries.iter().fold(0.0, |sum, &(at, value)| sum + value * vector[at as usize])
}

/// Subtracts a multiple of some entries from a vector, and returns the work of that.
#[inline]
fn subtract(times: f64, entries: &[Entry], vector: &mut [f64]) -> usize {
    if times.abs() <= TINY {
        return 1;
    }
    entries.iter().for_each(|&(at, value)| vector[at as usize] -= times * value);
    12 + entries.len()
}
