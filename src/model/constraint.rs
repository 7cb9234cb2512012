//! What every constraint provides.

use super::Shape;
use crate::engine::{Fail, IntVar, Literal, Setup};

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

    /// The form of a built-in constraint. It is not part of the library's interface.
    #[doc(hidden)]
    fn shape(&self) -> Shape<'_> {
        Shape::Opaque
    }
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
