//! The contract between the engine and the algorithms that remove values.

use super::context::Context;
use super::creep::Consequences;
use super::domains::Fail;
use super::reason::Reason;

/// What a propagator knows after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Running it again now would remove nothing.
    Fixpoint,
    /// It must run again if this run removed anything. This is always a safe answer.
    Again,
    /// Every assignment from the current domains satisfies it: it rests until backtracking.
    Entailed,
}

/// A kind of change to a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// One value is left.
    Fixed,
    /// The minimum rose.
    Min,
    /// The maximum fell.
    Max,
    /// The minimum rose or the maximum fell.
    Bounds,
    /// Any value was removed.
    Domain,
}

/// Removes values that cannot be part of a solution to a constraint.
///
/// It must keep every solution, and must fail when all its variables are fixed to a non-solution.
/// State that has to follow the search belongs in [`Reversible`](super::Reversible) numbers.
pub trait Propagator: Send {
    /// Runs once at the root, then after each watched event that another propagator or a decision caused.
    ///
    /// If the constraint names one variable twice, the engine takes any run that removed a value
    /// to have answered [`Status::Again`], so a propagator may reason as if they were distinct.
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail>;

    /// Hears that the variable with this `tag` changed, and answers whether `propagate` must run.
    ///
    /// It is called for [`Watches::tagged`](super::Watches::tagged) variables, ahead of all queued
    /// runs (the first included) and for the propagator's own changes too. It may remove values.
    /// After a failure, a run that it asked for is dropped.
    fn notify(&mut self, tag: usize, context: &mut Context) -> Result<bool, Fail> {
        let _ = (tag, context);
        Ok(true)
    }

    /// Says why the constraint has no solution in the domains of `reason`, so that the search can learn.
    ///
    /// It is asked after a failure, and for each removal that mattered to one. It cites literals that
    /// hold there, and that no solution of the constraint satisfies together: the fewer and the weaker,
    /// the better. The propagator's own state may be from a later time. By default every domain is cited.
    fn explain(&self, reason: &mut Reason<'_>) {
        reason.add_all();
    }

    /// Appends linear relations that it now requires. It is not part of the library's interface.
    #[doc(hidden)]
    fn consequences(&self, all: &mut Consequences<'_>) {
        let _ = all;
    }
}
