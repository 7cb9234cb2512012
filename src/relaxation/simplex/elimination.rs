//! Gaussian elimination of a sparse square matrix, with pivots that make little fill (Markowitz).

use super::{Entry, TINY};

/// A pivot is at least this share of the largest entry that is left in its column.
const THRESHOLD: f64 = 0.1;
/// A column that has no larger entry left depends on the others.
const SINGULAR: f64 = 1e-10;

/// One step. The column's entries in earlier pivots' rows are part of U, and those in later ones of L.
pub(super) struct Pivot<'a> {
    pub row: u32,
    pub column: u32,
    pub value: f64,
    pub upper: &'a [Entry],
    /// Divided by the pivot.
    pub lower: &'a [Entry],
}

/// Its lists are kept from one matrix to the next.
#[derive(Default)]
pub(super) struct Elimination {
    /// By column: its entries in the rows that are left, and in those that are done.
    columns: Vec<Vec<Entry>>,
    uppers: Vec<Vec<Entry>>,
    /// By row: the columns that have had an entry in it, and how many of those are left.
    rows: Vec<Vec<u32>>,
    counts: Vec<u32>,
    is_row_done: Vec<bool>,
    is_column_done: Vec<bool>,
    /// Those that are left, and some that are done.
    open_columns: Vec<u32>,
    /// Those that had one entry left when they were last changed.
    single_columns: Vec<u32>,
    single_rows: Vec<u32>,
    /// By row, its place in the column that is being changed.
    places: Vec<u32>,
    pub work: usize,
}

impl Elimination {
    /// Starts on a matrix. The rows that are `done` have unit columns, which it is not given.
    pub fn start<'a>(&mut self, columns: impl Iterator<Item = &'a [Entry]>, done: Vec<bool>) {
        let size = done.len();
        for lists in [&mut self.columns, &mut self.uppers] {
            lists.resize_with(size, Vec::new);
            lists.iter_mut().for_each(Vec::clear);
        }
        self.rows.resize_with(size, Vec::new);
        self.rows.iter_mut().for_each(Vec::clear);
        self.open_columns.clear();
        for (column, entries) in (0..).zip(columns) {
            self.open_columns.push(column);
            self.work += 2 * entries.len();
            for &(row, value) in entries {
                if done[row as usize] {
                    self.uppers[column as usize].push((row, value));
                } else {
                    self.columns[column as usize].push((row, value));
                    self.rows[row as usize].push(column);
                }
            }
        }
        self.counts = self.rows.iter().map(|row| row.len() as u32).collect();
        self.single_columns = (self.open_columns.iter().copied())
            .filter(|&column| self.columns[column as usize].len() == 1)
            .collect();
        self.single_rows = (0..size as u32).filter(|&row| self.counts[row as usize] == 1).collect();
        (self.is_row_done, self.is_column_done) = (done, vec![false; size]);
        self.places.resize(size, u32::MAX);
        self.work += 16 * size;
    }

    /// The rows that have no pivot.
    pub fn rows_left(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.is_row_done.len() as u32).filter(|&row| !self.is_row_done[row as usize])
    }

    /// Takes the next pivot. A column that never gets one depends on the others.
    pub fn next(&mut self) -> Option<Pivot<'_>> {
        let (column, place) = self.singleton().or_else(|| self.sparsest())?;
        let mut lower = std::mem::take(&mut self.columns[column as usize]);
        let (row, value) = lower.swap_remove(place);
        (self.is_row_done[row as usize], self.is_column_done[column as usize]) = (true, true);
        lower.iter_mut().for_each(|entry| entry.1 /= value);
        for at in 0..self.rows[row as usize].len() {
            let other = self.rows[row as usize][at];
            if !self.is_column_done[other as usize] {
                self.subtract(other, row, &lower);
            }
        }
        lower.iter().for_each(|&(row, _)| self.lose_entry(row));
        self.columns[column as usize] = lower;
        let (upper, lower) = (&self.uppers[column as usize], &self.columns[column as usize]);
        Some(Pivot { row, column, value, upper, lower })
    }

    fn lose_entry(&mut self, row: u32) {
        self.counts[row as usize] -= 1;
        if self.counts[row as usize] == 1 {
            self.single_rows.push(row);
        }
    }

    /// Moves a column's entry in the pivot's row to U, and subtracts that multiple of `lower` from the rest.
    fn subtract(&mut self, column: u32, pivot_row: u32, lower: &[Entry]) {
        let entries = &mut self.columns[column as usize];
        let Some(place) = entries.iter().position(|entry| entry.0 == pivot_row) else { return };
        let (_, factor) = entries.swap_remove(place);
        self.work += 8 + place / 2;
        if factor.abs() > TINY {
            self.uppers[column as usize].push((pivot_row, factor));
        }
        if factor.abs() > TINY && !lower.is_empty() {
            (0..).zip(&*entries).for_each(|(at, entry)| self.places[entry.0 as usize] = at);
            for &(row, share) in lower {
                match entries.get_mut(self.places[row as usize] as usize) {
                    Some(entry) if entry.0 == row => entry.1 -= factor * share,
                    _ => {
                        entries.push((row, -factor * share));
                        self.rows[row as usize].push(column);
                        self.counts[row as usize] += 1;
                    }
                }
            }
            self.work += entries.len() + 2 * lower.len();
        }
        if entries.len() == 1 {
            self.single_columns.push(column);
        }
    }

    /// A pivot that makes no fill, as a column and a place in it.
    fn singleton(&mut self) -> Option<(u32, usize)> {
        while let Some(column) = self.single_columns.pop() {
            if let [(_, value)] = self.columns[column as usize][..]
                && !self.is_column_done[column as usize]
                && value.abs() > SINGULAR
            {
                return Some((column, 0));
            }
        }
        while let Some(row) = self.single_rows.pop() {
            let mut columns = self.rows[row as usize].iter();
            if self.counts[row as usize] == 1
                && !self.is_row_done[row as usize]
                && let Some(&column) = columns.find(|&&it| !self.is_column_done[it as usize])
                && let Some((place, _)) = self.stable(column).find(|&(_, own)| own == row)
            {
                return Some((column, place));
            }
        }
        None
    }

    /// The places and rows of a column's entries that are large enough to be pivots.
    fn stable(&self, column: u32) -> impl Iterator<Item = (usize, u32)> + '_ {
        let entries = &self.columns[column as usize];
        let largest = entries.iter().fold(0.0, |most, entry| entry.1.abs().max(most));
        let least = SINGULAR.max(THRESHOLD * largest);
        let large = entries.iter().enumerate().filter(move |(_, entry)| entry.1.abs() >= least);
        large.map(|(place, entry)| (place, entry.0))
    }

    /// The pivot with the least fill in a few of the shortest columns.
    fn sparsest(&mut self) -> Option<(u32, usize)> {
        loop {
            self.open_columns.retain(|&column| !self.is_column_done[column as usize]);
            self.work += 3 * self.open_columns.len();
            let length = |column: &u32| self.columns[*column as usize].len();
            let shortest = self.open_columns.iter().map(length).min()?;
            let few = self.open_columns.iter().filter(|&column| length(column) == shortest).take(4);
            let pivots = few.clone().flat_map(|&it| self.stable(it).map(move |entry| (it, entry)));
            match pivots.min_by_key(|&(_, (_, row))| self.counts[row as usize]) {
                Some((column, (place, _))) => return Some((column, place)),
                None => {
                    for column in Vec::from_iter(few.copied()) {
                        self.is_column_done[column as usize] = true;
                        let entries = std::mem::take(&mut self.columns[column as usize]);
                        entries.iter().for_each(|&(row, _)| self.lose_entry(row));
                    }
                }
            }
        }
    }
}
