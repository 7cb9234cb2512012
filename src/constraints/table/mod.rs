//! The variables take the values of one row of a table.

pub(super) mod clauses;
mod compact;
mod pair;

use std::sync::Arc;

use super::statement::gather;
use super::{Builtin, Relation, Scope, Substitution, Values, all_of, clause};
use crate::engine::{Fail, IntVar, Setup};
use crate::error::Error;

/// Requires `vars` to equal one of `rows`. It removes every value that is in no possible row.
///
/// ```
/// # use ferz::{Model, Solver, table};
/// let mut model = Model::new();
/// let vars = model.int_vars(2, 0..5);
/// model.post(table(&vars, [[0, 1], [1, 4], [2, 9]]));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn table(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Relation {
    let vars = super::collect(vars);
    let rows: Vec<_> = rows.into_iter().collect();
    let mut rows: Vec<&[i64]> = rows.iter().map(AsRef::as_ref).collect();
    let ragged = rows.iter().position(|row| row.len() != vars.len());
    let ragged = ragged.map(|index| (index, rows[index].len()));
    rows.retain(|row| row.len() == vars.len());
    rows.sort_unstable();
    rows.dedup();
    Relation::new(Table { vars, cells: rows.concat().into(), rows: rows.len(), ragged })
}

#[derive(Clone)]
pub(crate) struct Table {
    pub vars: Vec<IntVar>,
    /// The distinct rows in lexicographic order, end to end.
    cells: Arc<[i64]>,
    rows: usize,
    /// The position and length of the first row of a wrong length.
    ragged: Option<(usize, usize)>,
}

impl Table {
    fn row(&self, index: usize) -> &[i64] {
        &self.cells[index * self.vars.len()..][..self.vars.len()]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[i64]> {
        (0..self.rows).map(|index| self.row(index))
    }
}

impl Builtin for Table {
    fn scope(&self) -> Scope<'_> {
        Scope::Listed(&self.vars)
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.vars(&mut self.vars);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let values = &gather(&self.vars, value)[..];
        let (mut first, mut count) = (0, self.rows);
        while count > 1 {
            let half = count / 2;
            first += half * usize::from(self.row(first + half) <= values);
            count -= half;
        }
        count == 1 && self.row(first) == values
    }

    fn mistake(&self) -> Option<Error> {
        let (index, length) = self.ragged?;
        Some(Error::Invalid(format!(
            "the row at index {index} of a table has {length} values, but there are {} variables",
            self.vars.len()
        )))
    }

    fn decomposition(&self) -> Option<Relation> {
        let is_taken =
            |row: &[i64]| all_of(self.vars.iter().zip(row).map(|(var, &cell)| var.eq(cell)));
        Some(clause(self.rows().map(is_taken)))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let mut rows: Vec<&[i64]> = self.rows().collect();
        rows.retain(|row| (self.vars.iter().zip(*row)).all(|(&var, &v)| setup.contains(var, v)));
        if rows.is_empty() {
            return Err(Fail);
        }
        // A variable that is fixed already agrees with every remaining row.
        let mut open: Vec<_> = self.vars.iter().copied().enumerate().collect();
        open.retain(|&(_, var)| !setup.is_fixed(var));
        let cells = open.len() * rows.len();
        let values = open.iter().fold(0, |all: u64, &(_, var)| all.saturating_add(setup.size(var)));
        let tuning = &setup.tuning.propagators;
        let is_sparse = open.len() == 2 || (cells / tuning.encoded_supports) as u64 <= values;
        if open.len() > 1 && cells <= tuning.encoded_table && is_sparse && setup.encodes(3 * cells)
        {
            return clauses::post(&open, &rows, setup);
        }
        let is_word = |var| setup.max(var) - setup.min(var) < 64;
        match open[..] {
            [(i, x), (j, y)] if is_word(x) && is_word(y) && !setup.learns => {
                pair::post([x, y], rows.iter().map(|row| [row[i], row[j]]), setup);
                Ok(())
            }
            _ => compact::post(&open, &rows, setup),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Kernel, Model, Options, Solver};

    #[test]
    fn one_row_is_taken() {
        for (arity, count) in [(0..=4, 300), (2..=2, 40), (3..=3, 90)] {
            check(Strength::Domain, |case| {
                let vars = case.some_vars(arity.clone());
                let values = [-3, -2, -1, 0, 1, 2, 3, 4, 70, -200, i64::MIN, i64::MAX];
                let rows: Vec<Vec<i64>> = (0..case.int(0..=count))
                    .map(|_| {
                        let last = case.int(7..=11);
                        (vars.iter().map(|_| values[case.int(0..=last) as usize])).collect()
                    })
                    .collect();
                let constraint = table(vars.clone(), rows.clone());
                case.post(constraint, &vars, move |v| rows.iter().any(|row| row == v));
            });
        }
    }

    #[test]
    fn two_large_tables_give_their_join() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (values, step) in [(14, 1), (90, 1), (300, 1 << 40)] {
            let [left, right]: [BTreeSet<[i64; 3]>; 2] = [(); 2].map(|()| {
                (0..1500).map(|_| [(); 3].map(|()| random.random_range(0..values) * step)).collect()
            });
            let joins = |a: &[i64; 3]| right.iter().filter(|b| a[1..] == b[..2]).count() as u128;
            let mut model = Model::new();
            let vars = model.int_vars(4, 0..=values * step);
            model.post(table(vars[..3].to_vec(), left.clone()));
            model.post(table(vars[1..].to_vec(), right.clone()));
            let solver = Solver::new(&model).options(Options::new().kernel(Kernel::General));
            let expected = left.iter().map(joins).sum();
            assert_eq!(solver.count().unwrap().complete(), Ok(expected));
        }
    }

    #[test]
    fn a_ragged_table_is_refused() {
        let mut model = Model::new();
        let vars = model.int_vars(2, 0..3);
        model.post(table(vars, [vec![0, 1], vec![2]]));
        assert!(matches!(Solver::new(&model).solve(), Err(Error::Invalid(_))));
    }
}
