//! Counting by orbits: which pairs to fix, and in what order.
//!
//! Take a variable, and a value of it whose pair has the orbit O. Search with that pair fixed: a
//! solution found there that holds k pairs of O stands for |O|/k solutions. Then remove all of O,
//! and go on to the variable's next value. Every solution gives that variable some value, so
//! nothing is left at the end.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::plan::Run;
use super::symmetry::{Group, Pair};
use crate::engine::{Literal, Op};

/// Each branch repeats the removals of those before it, so their number is kept small.
const MAX_BRANCHES: usize = 128;
const MAX_REMOVALS: usize = 4096;

/// The solutions that hold `anchor` and no pair of an earlier branch's orbit. The default is the
/// whole tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Branch {
    pub anchor: Option<Pair>,
    pub orbit: Vec<Pair>,
    pub literals: Vec<Literal>,
}

/// The branches of the count, or `None` if the symmetries would not shorten it.
pub(super) fn branches(run: &Run<'_>, group: &Group) -> Option<Vec<Branch>> {
    let orbits = group.orbits();
    // For each variable, the orbits that it meets, each with the first of its values there.
    let mut met = BTreeMap::<usize, Vec<(&Vec<Pair>, i64)>>::new();
    for orbit in &orbits {
        for pairs in orbit.chunk_by(|a, b| a.0 == b.0) {
            met.entry(pairs[0].0).or_default().push((orbit, pairs[0].1));
        }
    }
    let covered =
        |orbits: &[(&Vec<Pair>, i64)]| orbits.iter().map(|(orbit, _)| orbit.len()).sum::<usize>();
    met.retain(|&index, orbits| {
        !run.search.domains().is_fixed(run.model.var(index))
            && (orbits.len() + 1..=MAX_REMOVALS).contains(&covered(orbits))
            && orbits.len() <= MAX_BRANCHES
    });
    // The variable whose orbits cover the most pairs, the middle one among equals.
    let most = met.values().map(|orbits| covered(orbits)).max()?;
    met.retain(|_, orbits| covered(orbits) == most);
    let middle = met.len() / 2;
    let (index, mut chosen) = met.into_iter().nth(middle)?;
    // Large orbits first, as they take the most from later branches; then from the middle outwards.
    let (var, root) = (run.model.var(index), run.search.domains());
    let ends = root.min(var) + root.max(var);
    chosen.sort_by_key(|(orbit, value)| (Reverse(orbit.len()), (2 * value - ends).abs()));

    let mut removed = Vec::new();
    let branches = chosen.into_iter().map(|(orbit, value)| {
        let literals = [&[Literal::new(var, Op::Eq, value)], &removed[..]].concat();
        removed.extend(
            orbit.iter().map(|&(index, value)| Literal::new(run.model.var(index), Op::Ne, value)),
        );
        Branch { anchor: Some((index, value)), orbit: orbit.clone(), literals }
    });
    Some(branches.collect())
}
