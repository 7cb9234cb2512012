//! A small, fast, generic constraint-satisfaction engine.
//!
//! State a problem in a [`Model`], and ask a [`Solver`] for one solution, the best, all of them, or
//! their number. Each answer is an [`Outcome`], which says whether the search was complete.
//!
//! ```
//! use ferz::{Model, Solver, all_different};
//!
//! let mut model = Model::new();
//! let [x, y, z] = [(); 3].map(|()| model.int_var(1..=9));
//! model.post(all_different([x, y, z]));
//! model.post((x + y).eq(z));
//! model.post((2 * x).eq(3 * y));
//!
//! let solution = Solver::new(&model).solve()?.complete()?;
//! assert_eq!(solution.map(|solution| solution.values(&[x, y, z])), Some(vec![3, 2, 5]));
//! # Ok::<(), ferz::Error>(())
//! ```
//!
//! The functions below make constraints. To add one of your own, implement [`Constraint`] and [`Propagator`];
//! to steer the search, see [`Options`], [`Branching`] and [`Heuristic`].

#![deny(missing_docs)]

// The puzzles are written as an outside user would write them.
extern crate self as ferz;

#[path = "../problems/mod.rs"]
pub mod problems;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
pub mod puzzle;

mod bench;
mod budget;
mod constraints;
mod count;
mod decimal;
mod disjoint_sets;
mod engine;
mod error;
mod explain;
#[cfg(feature = "cli")]
mod flatzinc;
#[cfg(feature = "cli")]
mod interrupt;
mod lists;
#[cfg(feature = "cli")]
mod minizinc;
mod model;
mod named;
mod packed;
mod parts;
mod presolve;
#[cfg(feature = "python")]
mod python;
mod relaxation;
mod rows;
mod runs;
mod search;
mod solve;
mod textbook;
mod threads;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod trace;
mod tuning;

pub use bench::Comparison;
pub use budget::{Cancel, Kernel, Stats};
pub use constraints::*;
pub use decimal::{Decimal, Fraction};
pub use engine::{
    Consistency, Context, Domains, Event, Fail, IntVar, Literal, Priority, Propagator, Reason,
    Reversible, Setup, Status, Watches,
};
pub use error::{Error, Stop};
pub use explain::{
    Diagnosis, Generated, Hint, Inquiry, Pattern, Recipe, Relaxation, Setter, SolvingPath, Step,
};
pub use model::{
    Array, Branching, Datum, Entry, Grid, Heuristic, IndexSet, Model, Restarts, Schema, Solution,
    ValueOrder, VarOrder,
};
pub use parts::Part;
pub use solve::{
    Answer, BigCount, Incremental, Learning, Options, Outcome, Progress, Score, Solutions, Solver,
    Worker, WorkerStats,
};
pub use textbook::Propagation;

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/library.md")]
struct Manual;
