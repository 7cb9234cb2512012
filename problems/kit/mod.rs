//! What the puzzles share: the contract with the command line, the parts of readers, and pictures.

pub(crate) mod answer;
pub(crate) mod arguments;
pub(crate) mod fields;
pub(crate) mod grid;
pub(crate) mod input;
pub(crate) mod picture;
pub(crate) mod pieces;
pub(crate) mod problem;
