//! A short way for a reader to give up.

/// Returns from a reader with the error for a fault on a line. The cause is a format string.
macro_rules! fail {
    ($line:expr, $($cause:tt)+) => {
        return Err(ferz::puzzle::InputError::at($line, format_args!($($cause)+)))
    };
}
pub(crate) use fail;
