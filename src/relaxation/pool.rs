//! Which rows are in the simplex. One enters when a solution breaks it, and goes back to the pool when it has long been idle.

use super::lp::{EPSILON, Lp};
use super::program::Row;

pub(super) struct Pooled {
    pub row: Row,
    pub is_cut: bool,
    /// A cut is forgotten in the pool, unless the root's bound rests on it.
    is_kept: bool,
    /// The row's reach when it last entered the simplex.
    pub reach: f64,
    /// In the simplex, the solves in a row that had no use for it; in the pool, those that satisfied it.
    age: u32,
}

impl Pooled {
    pub fn new(row: Row, is_cut: bool) -> Self {
        Self { row, is_cut, is_kept: !is_cut, reach: 0.0, age: 0 }
    }
}

impl Lp {
    /// After a solution that satisfies every row, lets those age that it has no use for.
    pub fn age_rows(&mut self) {
        for (at, pooled) in self.active.iter_mut().enumerate() {
            let is_idle = self.simplex.is_basic(self.open.len() + at);
            pooled.age = if is_idle { pooled.age.saturating_add(1) } else { 0 };
        }
        self.pool.retain_mut(|pooled| {
            pooled.age = pooled.age.saturating_add(1);
            pooled.is_kept || pooled.age < self.tuning.cut_age
        });
        self.work += 4 * (self.active.len() + self.pool.len());
    }

    /// Moves the rows of the pool that the solution breaks most into the simplex. Returns whether there are any.
    pub fn add_broken(&mut self) -> bool {
        let mut broken = Vec::new();
        let (values, work) = (&self.values, &mut self.work);
        for (at, Pooled { row, .. }) in self.pool.iter().enumerate() {
            let slack = row.slack(values);
            let excess = if row.is_equation { slack.abs() } else { -slack };
            if excess > EPSILON && excess > EPSILON * row.norm() {
                broken.push((excess / row.norm().max(1.0), at));
            }
            *work += 8 + 3 * row.terms.len() / 2;
        }
        broken.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        broken.truncate(self.tuning.new_rows.max(self.active.len()));
        broken.sort_unstable_by_key(|&(_, at)| std::cmp::Reverse(at));
        let rows = Vec::from_iter(broken.iter().map(|&(_, at)| self.pool.swap_remove(at)));
        self.add(rows)
    }

    /// At the root, marks the cuts that its solution rests on, in place of those that it rested on before.
    pub fn keep_tight_cuts(&mut self) {
        self.pool.iter_mut().for_each(|pooled| pooled.is_kept = !pooled.is_cut);
        self.active
            .iter_mut()
            .for_each(|pooled| pooled.is_kept = !pooled.is_cut || pooled.age == 0);
    }

    /// Returns whether there are any.
    pub fn add_cuts(&mut self, cuts: Vec<Row>) -> bool {
        self.add(cuts.into_iter().map(|row| Pooled::new(row, true)).collect())
    }

    /// Puts rows into the simplex, and takes out those that have long been idle, if that is worth a new factorisation.
    pub fn add(&mut self, rows: Vec<Pooled>) -> bool {
        let is_new = !rows.is_empty();
        if is_new {
            self.retire_idle();
        }
        for pooled in rows {
            let row = &pooled.row;
            let room =
                if row.is_equation { 0 } else { (row.limit - row.range(&self.root)[0]).max(0) };
            let entries = row.terms.iter().filter_map(|&(column, factor)| {
                Some((self.places[column as usize]?, factor as f64))
            });
            self.simplex.add_row(entries, row.limit as f64, room as f64);
            self.active.push(Pooled { age: 0, reach: row.reach(&self.root), ..pooled });
        }
        is_new
    }

    /// Moves the rows that have long been idle to the pool.
    fn retire_idle(&mut self) {
        let (count, age) = (self.open.len(), self.tuning.row_age);
        let is_needed = |(at, pooled): (usize, &Pooled)| {
            pooled.age <= age || pooled.row.is_equation || !self.simplex.is_basic(count + at)
        };
        let mut is_kept = vec![true; count];
        is_kept.extend(self.active.iter().enumerate().map(is_needed));
        if is_kept.contains(&false) {
            self.simplex.retain(&is_kept);
            let mut marks = is_kept[count..].iter();
            let left = self.active.extract_if(.., |_| marks.next() == Some(&false));
            self.pool.extend(left.map(|pooled| Pooled { age: 0, ..pooled }));
        }
    }
}
