//! No two variables take the same value.

mod value;

use crate::engine::{Fail, IntVar, Setup};
use crate::error::Error;
use crate::model::Constraint;

/// Each fixed variable visits every unfixed one, and may leave a hole in it.
const MAX_PAIRS: usize = 100_000_000;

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
    AllDifferent {
        vars: super::collect(vars),
    }
}

/// The constraint that [`all_different`] makes.
#[derive(Clone, Debug)]
pub struct AllDifferent {
    vars: Vec<IntVar>,
}

impl Constraint for AllDifferent {
    fn vars(&self) -> &[IntVar] {
        &self.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        let mut values = values.to_vec();
        values.sort_unstable();
        values.is_sorted_by(|a, b| a < b)
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (mut open, mut taken) = (Vec::with_capacity(self.vars.len()), Vec::new());
        for &var in &self.vars {
            match setup.value(var) {
                Some(value) => taken.push(value),
                None => open.push(var),
            }
        }
        taken.sort_unstable();
        if !taken.is_sorted_by(|a, b| a < b) {
            return Err(Fail);
        }
        if open.len().saturating_mul(self.vars.len()) > MAX_PAIRS {
            return setup.refuse(Error::TooLarge(format!(
                "an all-different has {} variables, {} of them unfixed; for complete search their product may be at most {MAX_PAIRS}",
                self.vars.len(),
                open.len()
            )));
        }
        for &var in &open {
            taken
                .iter()
                .try_for_each(|&value| setup.remove(var, value))?;
        }
        value::post(&open, setup);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};

    #[test]
    fn value() {
        check(Strength::Checked, |case| {
            let vars = case.some_vars(0..=5);
            case.post(all_different(&vars), &vars, |v| {
                (0..v.len()).all(|i| !v[..i].contains(&v[i]))
            });
        });
    }
}
