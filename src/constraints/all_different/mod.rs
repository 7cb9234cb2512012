//! No two variables take the same value.

mod bounds;
pub(super) mod domain;
mod hall;
#[cfg(test)]
mod tests;
mod value;
mod wide;

use std::collections::HashSet;

use smallvec::SmallVec;

use super::statement::gather;
use super::{Builtin, Constraint, Relation, Scope, Substitution, Values, all_of};
use crate::engine::{Consistency, Domains, Fail, IntVar, Setup};
use crate::error::Error;

/// Each fixed variable visits every unfixed one, and may leave a hole in it.
const MAX_PAIRS: usize = 100_000_000;

/// With more variables than this, there are too many pairs to state one by one.
const MAX_DECOMPOSED: usize = 1000;

/// Requires `vars` to take different values.
///
/// ```
/// # use ferz::{Model, Solver, all_different};
/// let mut model = Model::new();
/// let vars = model.int_vars(4, 0..4);
/// model.post(all_different(&vars));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 24);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn all_different(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> AllDifferent {
    AllDifferent { vars: super::collect(vars), consistency: Consistency::Value }
}

/// The constraint that [`all_different`] makes.
#[derive(Clone, Debug)]
pub struct AllDifferent {
    pub(crate) vars: Vec<IntVar>,
    consistency: Consistency,
}

impl AllDifferent {
    /// Sets how much it prunes: [`Consistency::Value`] unless told.
    /// [`Options::all_different`](crate::Options::all_different) overrides it.
    ///
    /// ```
    /// # use ferz::{Consistency, Model, Solver, all_different};
    /// let mut model = Model::new();
    /// let pigeons = model.int_vars(30, 0..29);
    /// model.post(all_different(&pigeons).consistency(Consistency::Bounds));
    /// assert!(Solver::new(&model).solve()?.complete()?.is_none());
    /// # Ok::<(), ferz::Error>(())
    /// ```
    #[must_use]
    pub fn consistency(self, consistency: Consistency) -> Self {
        Self { consistency, ..self }
    }
}

impl Constraint for AllDifferent {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        Constraint::violations(self, values) == 0
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        Builtin::post(self, setup)
    }

    fn violations(&self, values: &[i64]) -> u64 {
        repeats(&mut values.to_vec())
    }

    fn is_all_different(&self) -> bool {
        true
    }

    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        Builtin::residue(self, domains, residue)
    }

    fn into_relation(self) -> Relation {
        self.into()
    }
}

/// How many of the values repeat an earlier one. It may sort them.
fn repeats(values: &mut [i64]) -> u64 {
    let residues = values.iter().fold(0_u64, |seen, value| seen | 1 << (value & 63));
    if residues.count_ones() as usize == values.len() {
        return 0;
    }
    values.sort_unstable();
    values.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64
}

impl Builtin for AllDifferent {
    fn scope(&self) -> Scope<'_> {
        Scope::Listed(&self.vars)
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.vars(&mut self.vars);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        Builtin::violations(self, value) == 0
    }

    fn violations(&self, value: Values<'_>) -> u64 {
        repeats(&mut gather(&self.vars, value))
    }

    fn decomposition(&self) -> Option<Relation> {
        if self.vars.len() > MAX_DECOMPOSED {
            return None;
        }
        let differs_from_earlier = |(at, &var): (usize, &IntVar)| {
            self.vars[..at].iter().map(move |earlier| earlier.ne(var))
        };
        Some(all_of(self.vars.iter().enumerate().flat_map(differs_from_earlier)))
    }

    /// The values that are taken have left the other domains.
    fn residue(&self, domains: &Domains, _: &mut Vec<i64>) -> bool {
        let mut open = self.vars.iter().filter(|&&var| !domains.is_fixed(var));
        match (open.next(), open.next(), open.next()) {
            (Some(&x), Some(&y), None) => domains.intersects(x, y),
            (_, second, _) => second.is_some(),
        }
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let mut open = SmallVec::<[IntVar; 16]>::new();
        let mut taken = SmallVec::<[i64; 16]>::new();
        for &var in &self.vars {
            match setup.value(var) {
                Some(value) => taken.push(value),
                None => open.push(var),
            }
        }
        taken.sort_unstable();
        let (open, taken) = (open.as_slice(), taken.as_slice());
        if !taken.is_sorted_by(|a, b| a < b) {
            return Err(Fail);
        }
        let runs: SmallVec<[_; 8]> = taken.chunk_by(|a, b| a + 1 == *b).collect();
        // Each unfixed variable costs its values or those runs, whichever are fewer.
        let widest = open.iter().map(|&var| setup.size(var)).max().unwrap_or(0);
        let others = open.len() + widest.min(runs.len() as u64) as usize;
        check_size("an all-different", others, open.len(), setup)?;
        if setup.is_aliased() && open.iter().collect::<HashSet<_>>().len() < open.len() {
            return Err(Fail);
        }
        for &var in open {
            let size = setup.size(var);
            if setup.max(var) - setup.min(var) < 64 {
                let origin = setup.min(var);
                let from = taken.partition_point(|&value| value < origin);
                let near = taken[from..].iter().take_while(|&&value| value - origin < 64);
                setup.keep_word(
                    var,
                    origin,
                    near.fold(u64::MAX, |mask, value| mask ^ 1 << (value - origin)),
                )?;
            } else if size < runs.len() as u64 {
                setup.retain(var, |_, value| taken.binary_search(&value).is_err())?;
            } else {
                runs.iter()
                    .try_for_each(|run| setup.remove_range(var, run[0], run[run.len() - 1]))?;
            }
        }
        value::post(open, setup);
        post_cover(open, setup)?;
        match setup.all_different.unwrap_or(self.consistency) {
            Consistency::Bounds if open.len() > 2 => bounds::post(&self.vars, setup),
            Consistency::Domain if open.len() > 2 => domain::post(open, setup),
            _ => {}
        }
        Ok(())
    }
}

/// While learning, if the variables have only as many values as they number, each must be taken.
/// As clauses, that gives the shortest reasons.
fn post_cover(vars: &[IntVar], setup: &mut Setup) -> Result<(), Fail> {
    let count = vars.len();
    if !setup.learns || count < 3 || vars.iter().any(|&var| setup.size(var) > count as u64) {
        return Ok(());
    }
    let mut values = HashSet::new();
    let is_tight = vars.iter().all(|&var| {
        values.extend(setup.values(var));
        values.len() <= count
    });
    if !is_tight || values.len() < count || !setup.encodes(16 * count * count) {
        return Ok(());
    }
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.into_iter().try_for_each(|value| setup.add_clause(vars.iter().map(|var| var.eq(value))))
}

/// Refuses a constraint on `len` variables that must differ, `open` of them unfixed, if too large.
pub(super) fn check_size(
    name: &str,
    len: usize,
    open: usize,
    setup: &mut Setup,
) -> Result<(), Fail> {
    if open.saturating_mul(len) > MAX_PAIRS {
        return setup.refuse(Error::TooLarge(format!(
            "{name} has {open} unfixed variables, each to be kept from {len} others; for complete search their product may be at most {MAX_PAIRS}"
        )));
    }
    Ok(())
}
