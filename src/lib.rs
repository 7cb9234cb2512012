//! A small, fast, generic constraint-satisfaction engine.

// The puzzles are written as an outside user would write them.
extern crate self as ferz;

#[path = "../problems/mod.rs"]
pub mod problems;

mod budget;
mod comparison;
mod constraints;
mod engine;
mod error;
#[cfg(feature = "cli")]
mod flatzinc;
mod local;
mod model;
mod named;
mod packed;
mod search;
mod solver;

pub use budget::{Cancel, Kernel, Stats, Stop};
pub use comparison::Comparison;
pub use constraints::*;
pub use engine::{
    Consistency, Context, Domains, Event, Fail, IntVar, Literal, Priority, Propagator, Reversible,
    Setup, Status, Watches,
};
pub use error::Error;
pub use model::{Branching, Constraint, Heuristic, Model, Solution, ValueOrder, VarOrder};
pub use search::Restarts;
pub use solver::{Diagnosis, Options, Outcome, Relaxation, Solutions, Solver};

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}
