//! Constraints that users write.

use std::sync::Arc;

use smallvec::SmallVec;

use super::builtin::fixed_values;
use super::{Builtin, Scope, Substitution, Values};
use crate::constraints::Relation;
use crate::engine::{Domains, Fail, IntVar, Setup};

/// A condition on some variables: its meaning, and how to propagate it.
///
/// For a condition without a propagator of its own, see [`predicate`](crate::predicate).
pub trait Constraint: std::any::Any + Send + Sync {
    /// The variables that the condition reads. One may appear more than once.
    fn vars(&self) -> &[IntVar];

    /// Whether the condition holds when [`Self::vars`] take these values, each from its domain.
    fn holds(&self, values: &[i64]) -> bool;

    /// Adds propagators or clauses that together enforce [`Self::holds`], or prunes at once.
    /// [`Fail`] says that the constraint cannot hold. It is called once for each search and thread.
    fn post(&self, setup: &mut Setup) -> Result<(), Fail>;

    /// How far these values are from satisfying the condition: 0 exactly when it holds.
    /// A finer measure than the default of 1 lets the local kernel see that it is getting closer.
    fn violations(&self, values: &[i64]) -> u64 {
        u64::from(!self.holds(values))
    }

    /// Whether the condition is exactly that [`Self::vars`] take different values.
    /// The packed and local kernels then serve it as they do [`all_different`](crate::all_different).
    fn is_all_different(&self) -> bool {
        false
    }

    /// Writes all that the fixed variables still mean to the unfixed ones, so that a count can tell when it
    /// meets the same subproblem again. Returns false instead if every assignment from `domains` satisfies it.
    ///
    /// It is asked after propagation. Wherever it writes the same numbers, and the same variables are unfixed with
    /// the same domains, the same assignments must satisfy it. By default it writes the fixed variables' values,
    /// which is always right. A sum does better to write their total.
    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let holds = |value: Values<'_>| self.holds(&gather(self.vars(), value));
        fixed_values(self.vars(), &holds, domains, residue)
    }

    /// The condition as a [`Relation`], which can be negated, reified and nested.
    /// There it is only tested by [`Self::holds`], once a single variable is left.
    ///
    /// A model posts what this returns, so an override can state the condition in built-in constraints.
    fn into_relation(self) -> Relation
    where
        Self: Sized,
    {
        Relation::new(Custom(Arc::new(self)))
    }
}

/// The values of some variables, in order.
pub(crate) fn gather(vars: &[IntVar], value: Values<'_>) -> SmallVec<[i64; 16]> {
    vars.iter().map(|&var| value(var)).collect()
}

/// A user's constraint, as a row of the table.
#[derive(Clone)]
pub(crate) struct Custom(pub Arc<dyn Constraint>);

impl Builtin for Custom {
    fn scope(&self) -> Scope<'_> {
        Scope::Listed(self.0.vars())
    }

    /// Its variables are out of reach, so presolve must leave them as they are.
    fn substitute(&mut self, by: &dyn Substitution) {
        debug_assert!(self.0.vars().iter().all(|&var| by.var(var) == var));
    }

    fn holds(&self, value: Values<'_>) -> bool {
        self.0.holds(&gather(self.0.vars(), value))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        self.0.post(setup)
    }

    fn violations(&self, value: Values<'_>) -> u64 {
        self.0.violations(&gather(self.0.vars(), value))
    }

    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        self.0.residue(domains, residue)
    }
}
