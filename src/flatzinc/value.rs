//! What an argument or a name stands for.

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Int(i64),
    Bool(bool),
    /// The index of a variable of the model.
    IntVar(u32),
    BoolVar(u32),
    /// A position in `Pool::sets`.
    Set(u32),
    /// A start and an end in `Pool::values`.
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
