//! What every constraint provides.

use smallvec::SmallVec;

use super::Shape;
use crate::engine::{Domains, Fail, IntVar, Literal, Setup};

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
        fixed_values(self, domains, residue)
    }

    /// The form of a built-in constraint. It is not part of the library's interface.
    #[doc(hidden)]
    fn shape(&self) -> Shape<'_> {
        if self.is_all_different() { Shape::AllDifferent } else { Shape::Opaque }
    }
}

/// The most values that are tried to see whether a constraint is entailed.
const MAX_TRIALS: u64 = 64;

/// The default residue. Where one variable is left, its values are tried.
fn fixed_values(
    constraint: &(impl Constraint + ?Sized),
    domains: &Domains,
    residue: &mut Vec<i64>,
) -> bool {
    let vars = constraint.vars();
    residue.extend(vars.iter().filter_map(|&var| domains.value(var)));
    let mut open = vars.iter().filter(|&&var| !domains.is_fixed(var));
    let Some(last) = open.next().map(|var| var.base()) else { return false };
    if domains.size(last) > MAX_TRIALS || open.any(|var| var.base() != last) {
        return true;
    }
    domains.values(last).any(|raw| {
        let value = |&var: &IntVar| domains.value(var).unwrap_or_else(|| var.apply(raw));
        !constraint.holds(&vars.iter().map(value).collect::<SmallVec<[i64; 8]>>())
    })
}

impl Constraint for Literal {
    fn vars(&self) -> &[IntVar] {
        std::slice::from_ref(&self.var)
    }

    fn holds(&self, values: &[i64]) -> bool {
        self.accepts(values[0])
    }

    fn shape(&self) -> Shape<'_> {
        Shape::AtLeast(1, vec![*self])
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        setup.enforce(*self)
    }
}
