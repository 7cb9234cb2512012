//! Why a request got no answer, or only part of one. An unsatisfiable model is an answer, not an error.

use std::fmt;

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

/// Why a search ended before it was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The time limit or the deadline passed.
    TimeLimit,
    /// The limit on failures was reached.
    FailureLimit,
    /// [`Cancel::cancel`](crate::Cancel::cancel) was called.
    Cancelled,
    /// Local search found no solution, and complete search was not allowed, or not possible.
    GaveUp,
    /// A solution failed its check against the model, as when a propagator accepts what its constraint does not.
    WrongSolution,
    /// The best solution is within the [gap](crate::Options::gap) that was asked for, but is not proved optimal.
    Gap,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the time limit was reached",
            Self::FailureLimit => "the failure limit was reached",
            Self::Cancelled => "it was cancelled",
            Self::Gap => "the gap that was asked for was reached",
            Self::GaveUp => "local search gave up",
            Self::WrongSolution => "a solution failed its check against the model",
        })
    }
}
