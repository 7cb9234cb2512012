//! What the puzzles share: the contract with the command line, the parts of readers, and pictures.
//!
//! A reader takes [`text`] as numbered lines from [`input`], and cuts them with the [`lexer`]. It may
//! take them as [`pieces`], to accept printed lists too, or leave a whole [`grid`] to the kit.

pub(crate) mod answer;
pub(crate) mod arguments;
pub(crate) mod grid;
pub(crate) mod input;
pub(crate) mod json;
pub(crate) mod lexer;
pub(crate) mod picture;
pub(crate) mod pieces;
pub(crate) mod problem;
pub(crate) mod text;
