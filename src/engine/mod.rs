//! The general kernel's state and its propagation loop.
//!
//! [`Domains`] is what can be read, [`Context`] adds the ways to change it, [`Setup`] adds the
//! ways to register propagators, and [`Engine`] runs them to a fixpoint.

mod clauses;
mod context;
mod differences;
mod domains;
mod fixpoint;
mod holes;
mod propagator;
mod queue;
mod setup;
mod trail;
mod var;

pub use context::Context;
pub use domains::Domains;
pub(crate) use fixpoint::{Engine, Halt};
pub use propagator::{Event, Fail, Priority, Propagator, Status};
pub use setup::{Consistency, Setup, Watches};
pub use trail::Reversible;
pub(crate) use var::Op;
pub use var::{IntVar, Literal};
