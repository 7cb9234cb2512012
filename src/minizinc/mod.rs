//! Flattening MiniZinc models, by running the `minizinc` program.
//!
//! A model's [`Source`] becomes an [`Invocation`], to which a [`Library`] is applied. The [`Driver`] runs that,
//! gives the FlatZinc, and then formats each solution by the model's output item. To keep a model's
//! [`rules`] apart, it is rewritten first. Whatever looks into MiniZinc text uses the one [`Lexer`].

mod configuration;
mod definitions;
#[cfg_attr(not(unix), path = "no_driver.rs")]
mod driver;
mod error;
mod files;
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
pub(crate) mod versions;

pub(crate) use self::configuration::write_configuration;
pub(crate) use self::driver::{Driver, relay};
pub(crate) use self::error::Error;
pub(crate) use self::invocation::Invocation;
pub(crate) use self::labels::{Interface, Labels, ParameterValue};
pub use self::lexer::{Kind, Lexer, Token};
pub(crate) use self::library::Library;
pub(crate) use self::parameter::Parameter;
pub(crate) use self::source::{GivenFile, Source, has_extension};
