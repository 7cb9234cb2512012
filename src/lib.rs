//! A small, fast, generic constraint-satisfaction engine.

#[path = "../problems/mod.rs"]
pub mod problems;
