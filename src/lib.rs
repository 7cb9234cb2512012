//! A small, fast, generic constraint-satisfaction engine.
