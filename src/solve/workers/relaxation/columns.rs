//! Rows as a linear program. A variable whose values are tested gets a column for each of them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::engine::{Domains, IntVar, Literal, Op};
use crate::model::Model;
use crate::solve::workers::rows::{MAX_SPELT, Row, Term, Test};

/// A variable of up to this many values is spelt out for a test of a bound, too.
const FEW: u64 = 8;
/// A variable that reaches further is not tied to its tests.
const MAX_VALUE: i64 = 1 << 40;

pub(super) struct Column {
    var: IntVar,
    /// Whether it is 1 where the variable passes a test, or else the variable's value.
    test: Test,
    pub min: i64,
    pub max: i64,
    pub cost: i64,
}

impl Column {
    /// That it is at most `room` from its minimum, or else from its maximum.
    pub fn within(&self, room: i64, of_min: bool) -> Literal {
        let high = match self.test {
            Test::None if of_min => self.var.gt(self.min + room),
            Test::None => self.var.ge(self.max - room),
            Test::Is(value) => self.var.eq(value),
            Test::AtMost(value) => self.var.le(value),
        };
        if of_min { !high } else { high }
    }
}

/// The sum of its entries is at most the limit, or equal to it.
pub(super) struct Limit {
    pub entries: Range<usize>,
    pub is_equation: bool,
    pub limit: i64,
}

#[derive(Default)]
pub(super) struct Program {
    pub columns: Vec<Column>,
    pub rows: Vec<Limit>,
    /// Columns and their factors.
    pub entries: Vec<(u32, i64)>,
    pub minimizes: bool,
    /// What the objective has besides the columns' costs.
    pub constant: i128,
}

/// A program under construction, with the column of each term.
pub(super) struct Builder<'a> {
    pub program: Program,
    model: &'a Model,
    domains: &'a Domains,
    max_entries: usize,
    places: FxHashMap<Term, u32>,
}

impl Program {
    pub fn size(&self) -> usize {
        self.entries.len() + 2 * (self.columns.len() + self.rows.len())
    }
}

impl<'a> Builder<'a> {
    pub fn new(model: &'a Model, domains: &'a Domains, max_entries: usize) -> Self {
        Self {
            program: Program::default(),
            model,
            domains,
            places: FxHashMap::default(),
            max_entries,
        }
    }

    /// `None` if the program has grown too large.
    pub fn add(&mut self, row: &Row) -> Option<()> {
        if row.op != Op::Ne {
            let entries = self.entries_of(row)?;
            self.push(entries, row.op == Op::Eq, row.limit);
        }
        Some(())
    }

    /// The objective is the row's terms less its limit, plus a constant.
    pub fn minimize(&mut self, row: &Row, constant: i64) -> Option<()> {
        for (column, factor) in self.entries_of(row)? {
            self.program.columns[column as usize].cost += factor;
        }
        self.program.minimizes = true;
        self.program.constant = i128::from(constant) - i128::from(row.limit);
        Some(())
    }

    fn push(&mut self, entries: Vec<(u32, i64)>, is_equation: bool, limit: i64) {
        let Program { rows, entries: all, .. } = &mut self.program;
        rows.push(Limit { entries: all.len()..all.len() + entries.len(), is_equation, limit });
        all.extend(entries);
    }

    /// `None` as soon as the program is too large, since each term may add hundreds of columns.
    fn entries_of(&mut self, row: &Row) -> Option<Vec<(u32, i64)>> {
        let (model, domains, mut entries) = (self.model, self.domains, Vec::new());
        for &(Term { index, test }, factor) in &row.terms {
            let var = model.var(index);
            if matches!(test, Test::AtMost(_)) && domains.size(var) <= FEW {
                let values = domains.values(var).filter(|&value| test.of(value) == 1);
                entries.extend(values.map(|value| (self.place(index, Test::Is(value)), factor)));
            } else {
                entries.push((self.place(index, test), factor));
            }
            if self.program.entries.len() + entries.len() > self.max_entries {
                return None;
            }
        }
        Some(entries)
    }

    /// The column of a term. A new one comes with the rows that tie it to its variable.
    fn place(&mut self, index: usize, test: Test) -> u32 {
        if let Some(&place) = self.places.get(&Term { index, test }) {
            return place;
        }
        let (var, domains) = (self.model.var(index), self.domains);
        let (min, max) = (domains.min(var), domains.max(var));
        if test == Test::None || min.abs().max(max.abs()) > MAX_VALUE {
            return self.open(var, test);
        }
        let whole = self.place(index, Test::None);
        if matches!(test, Test::Is(_)) && domains.size(var) <= MAX_SPELT {
            let part = |value| (self.open(var, Test::Is(value)), value - min);
            let parts: Vec<_> = domains.values(var).map(part).collect();
            self.push(parts.iter().map(|part| (part.0, 1)).collect(), true, 1);
            self.push(parts[1..].iter().copied().chain([(whole, -1)]).collect(), true, -min);
            return self.place(index, test);
        }
        let flag = self.open(var, test);
        let (Test::Is(value) | Test::AtMost(value)) = test else { return flag };
        self.push(vec![(whole, 1), (flag, max - value)], false, max);
        match test {
            Test::Is(_) => self.push(vec![(whole, -1), (flag, value - min)], false, -min),
            _ => self.push(vec![(whole, -1), (flag, min - value - 1)], false, -value - 1),
        }
        flag
    }

    fn open(&mut self, var: IntVar, test: Test) -> u32 {
        let (place, domains) = (self.program.columns.len() as u32, self.domains);
        let (min, max) =
            if test == Test::None { (domains.min(var), domains.max(var)) } else { (0, 1) };
        self.program.columns.push(Column { var, test, min, max, cost: 0 });
        self.places.insert(Term { index: var.index(), test }, place);
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_up_within_a_row() {
        let mut model = Model::new();
        model.int_vars(1000, 0..250);
        let setup = model.setup();
        let terms = (0..1000).map(|index| (Term { index, test: Test::Is(7) }, 1)).collect();
        let mut builder = Builder::new(&model, &setup, 1 << 15);
        assert!(builder.add(&Row { terms, op: Op::Le, limit: 1 }).is_none());
        assert!(builder.program.columns.len() < 1 << 15);
    }
}
