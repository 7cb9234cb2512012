//! A value for every variable.

use crate::engine::IntVar;

/// A value for every variable of a model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Solution {
    pub(super) model: u32,
    pub(crate) values: Vec<i64>,
}

impl Solution {
    /// The value of a variable or view, or `None` if it belongs to another model.
    #[inline]
    pub fn get(&self, var: IntVar) -> Option<i64> {
        let raw = self.values.get(var.index()).filter(|_| var.model() == self.model)?;
        Some(var.apply(*raw))
    }

    /// The value of a variable or view.
    ///
    /// # Panics
    ///
    /// If `var` belongs to another model, as a slice does for an index that is not its own.
    /// [`Self::get`] does not.
    #[inline]
    pub fn value(&self, var: IntVar) -> i64 {
        self.get(var).expect("the variable belongs to the model that was solved")
    }

    /// [`Self::value`] for each of `vars`.
    pub fn values(&self, vars: &[IntVar]) -> Vec<i64> {
        vars.iter().map(|&var| self.value(var)).collect()
    }
}
