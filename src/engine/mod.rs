//! The general kernel's state, its propagation loop, and conflict analysis.
//!
//! [`Domains`] is what can be read, [`Context`] adds the ways to change it, [`Setup`] adds the
//! ways to register propagators, [`Engine`] runs them to a fixpoint, and [`Analysis`] learns from a failure.

mod analysis;
mod atoms;
#[cfg(test)]
mod audit;
mod clauses;
mod context;
mod creep;
mod differences;
mod domains;
mod explain;
mod fact;
mod fixpoint;
mod holes;
mod lemma;
mod log;
mod precedences;
mod propagator;
mod queue;
mod reason;
mod setup;
mod trail;
mod var;

pub(crate) use analysis::{Analysis, Backjump};
pub(crate) use atoms::Atom;
pub use context::Context;
pub(crate) use creep::Consequences;
pub use domains::{Domains, Fail};
pub(crate) use fixpoint::{Engine, Halt};
pub(crate) use lemma::Lemma;
pub use propagator::{Event, Propagator, Status};
pub use queue::Priority;
pub use reason::Reason;
pub use setup::{Consistency, Setup, Watches};
pub use trail::Reversible;
pub(crate) use var::Op;
pub use var::{IntVar, Literal};
