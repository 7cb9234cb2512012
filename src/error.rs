//! Why a request got no answer. An unsatisfiable model is an answer, not an error.

use crate::budget::Stop;

/// Why a model cannot be solved as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A variable was used with a model that did not create it.
    #[error("a variable belongs to another model")]
    ForeignVariable,
    /// A value, or the arithmetic of a constraint, leaves the supported range.
    #[error("a number is out of range: variables hold values from -2^60 to 2^60")]
    OutOfRange,
    /// A constraint or a name is malformed.
    #[error("{0}")]
    Invalid(String),
    /// The model is past one of the solver's limits.
    #[error("{0}")]
    TooLarge(String),
    /// The options ask for something that cannot serve this model or this question.
    #[error("{0}")]
    Unsupported(String),
    /// The model declares a symmetry that its constraints do not have.
    #[error("the model declares a symmetry that it does not have")]
    FalseSymmetry,
    /// In a [`Comparison`](crate::Comparison), a run contradicts another run or the model.
    #[error("the answers disagree: {0}")]
    Disagreement(String),
    /// A complete answer was required, but the search was stopped.
    #[error("the search is incomplete: {0}")]
    Stopped(Stop),
}

impl Error {
    pub(crate) fn count_overflow() -> Self {
        Self::TooLarge("there are 2^128 solutions or more".into())
    }
}
