//! `ferz._native`, the extension module beneath the Python package in `python/ferz`.
//!
//! An [`expr`]ession holds a [`value`] of the library, and the [`owner`] of its variables. The [`globals`] and a
//! [`model`]'s methods only turn Python's [`arguments`] into the library's. Every question is a [`call`] of a verb.

mod arguments;
mod arithmetic;
mod call;
mod expr;
mod globals;
mod model;
mod operators;
mod owner;
mod value;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::{Error, cli, minizinc, problems};

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        PyValueError::new_err(error.to_string())
    }
}

/// Says where the `ferz` command is installed, which MiniZinc starts to talk to this process.
#[pyfunction]
fn set_command(path: PathBuf) {
    minizinc::COMMAND.get_or_init(|| path);
}

/// Runs the `ferz` command, and gives its exit status.
#[pyfunction]
fn run_ferz(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| cli::run_with(problems::ALL, words))
}

/// Runs the `fzn-ferz` command, and gives its exit status.
#[pyfunction]
fn run_fzn_ferz(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| cli::fzn::run_with(words))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::call::{Call, Drawing, Values};
    #[pymodule_export]
    use super::expr::Expr;
    #[pymodule_export]
    use super::globals::{
        all_different, all_of, alternative, any_of, at_least, bin_packing, circuit, connected,
        cumulative, diffn, diffn_k, disjunctive, element, global_cardinality, inverse, lex_less,
        lex_less_eq, maximum, member, minimum, path, predicate, quotient, reachable, regular,
        remainder, span, subcircuit, table, tree, where_, xor,
    };
    #[pymodule_export]
    use super::model::Builder;
    #[pymodule_export]
    use super::{run_ferz, run_fzn_ferz, set_command};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
