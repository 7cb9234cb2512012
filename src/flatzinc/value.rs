//! What an argument or a name stands for.

/// A set of integers, as ascending ranges with gaps between them.
pub(super) type Runs = Vec<(i64, i64)>;

/// Whether neither end of a range stands for infinity.
pub(super) fn is_finite((first, last): (i64, i64)) -> bool {
    first != i64::MIN && last != i64::MAX
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Int(i64),
    Bool(bool),
    IntVar(u32),
    BoolVar(u32),
    /// A position in `Flat::sets`.
    Set(u32),
    /// A start and an end in `Flat::values`.
    Array(u32, u32),
}

impl Value {
    pub fn constant(self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(value),
            Self::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    pub fn var(self) -> Option<u32> {
        match self {
            Self::IntVar(var) | Self::BoolVar(var) => Some(var),
            _ => None,
        }
    }
}
