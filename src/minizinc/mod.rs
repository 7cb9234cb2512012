//! Flattening MiniZinc models, by running the `minizinc` program.
//!
//! A model's `Source` becomes an `Invocation`, and `flatten` runs that with ferz's `Library`. The `Driver`
//! gives the FlatZinc, and then formats each solution by the model's output item. `labels` carry the model's names
//! through, and to keep its `rules` apart it is rewritten first. Whatever looks into MiniZinc text uses the one `Lexer`.

mod configuration;
mod definitions;
#[cfg_attr(not(unix), path = "no_driver.rs")]
mod driver;
mod error;
pub(crate) mod extras;
mod files;
mod flatten;
mod graphs;
mod invocation;
mod items;
mod labels;
mod lexer;
mod library;
mod parameter;
pub(crate) mod rules;
pub(crate) mod shown;
mod source;
mod tokens;
mod versions;

#[cfg(feature = "python")]
pub(crate) use self::configuration::COMMAND;
pub(crate) use self::configuration::{own_program, write_configuration};
pub(crate) use self::driver::{Driver, relay};
pub(crate) use self::error::Error;
pub(crate) use self::flatten::{Purpose, Wishes, flatten, read_flattened};
pub(crate) use self::invocation::Invocation;
pub(crate) use self::labels::{Interface, ParameterValue};
pub(crate) use self::lexer::{Kind, Lexer};
pub(crate) use self::library::Library;
pub(crate) use self::parameter::Parameter;
pub(crate) use self::source::{GivenFile, Source, has_extension, tell};
