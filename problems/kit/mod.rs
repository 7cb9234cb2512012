//! What the built-in puzzles share, which is mostly the parts of readers.
//!
//! A reader cuts numbered lines with the [`lexer`]. It may take them as [`pieces`], to accept printed
//! lists too, or leave a whole [`grid`] to the kit.

pub(crate) mod answer;
pub(crate) mod arguments;
pub(crate) mod fault;
pub(crate) mod grid;
pub(crate) mod json;
pub(crate) mod lexer;
pub(crate) mod pieces;
