//! The solver against brute force, through the public API, on models that are not puzzles.

mod clues;
mod expressions;
mod goals;
mod growth;
mod limits;
mod local;
mod mistakes;
mod names;
mod random;
mod rules;
mod search;
mod symmetry;
mod textbook;
