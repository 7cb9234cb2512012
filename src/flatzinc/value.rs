//! What an argument or a name stands for.

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Int(i64),
    Bool(bool),
    /// The index of a variable of the model.
    IntVar(u32),
    BoolVar(u32),
    Float(f64),
    /// A position among the file's float variables, which the model does not have.
    FloatVar(u32),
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

    /// A constant that may stand for a float.
    pub fn float(self) -> Option<f64> {
        match self {
            Self::Float(float) => Some(float),
            Self::Int(whole) => Some(whole as f64),
            _ => None,
        }
    }

    pub fn float_var(self) -> Option<usize> {
        if let Self::FloatVar(var) = self { Some(var as usize) } else { None }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_) | Self::FloatVar(_))
    }

    pub fn var(self) -> Option<u32> {
        match self {
            Self::IntVar(var) | Self::BoolVar(var) => Some(var),
            _ => None,
        }
    }
}
