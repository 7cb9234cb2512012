//! Counting by orbits: which pairs to fix, and in what order.
//!
//! Take a variable, and a value of it whose pair has the orbit O. Search with that pair fixed: a
//! solution found there that holds k pairs of O stands for |O|/k solutions. Then remove all of O,
//! and go on to the variable's next value. Every solution gives that variable some value, so
//! nothing is left at the end.
//!
//! A join never sees a whole solution, so it cannot tell k. Its branches come from [`by_lines`].

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::engine::{Literal, Op};
use crate::solve::run::Run;
use crate::solve::split::Branch;
use crate::solve::symmetry::{Group, Pair};

/// Each branch repeats the removals of those before it, so their number is kept small.
const MAX_BRANCHES: usize = 128;
const MAX_REMOVALS: usize = 4096;

/// The most lines that one step of [`by_lines`] decides, and the most branches. Finer ones waste what they spare.
const MAX_LINES: usize = 5;
const MAX_CHOICES: usize = 48;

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
        Branch { anchor: Some((index, value)), orbit: orbit.clone(), literals, weight: 1 }
    });
    Some(branches.collect())
}

/// Branches that choose a half for some `lines`, of which each solution holds one pair. Of the choices that symmetries
/// map to each other, one stands for all. One that a symmetry maps to itself is refined by more lines.
pub(super) fn by_lines(lines: &[[Vec<Literal>; 2]], mut group: Group) -> Option<Vec<Branch>> {
    group.close().ok()?;
    let pairs = |half: &Vec<Literal>| {
        half.iter().map(|literal| (literal.var.index(), literal.value)).collect()
    };
    let elements = group.acting_on(lines.iter().flatten().map(pairs).collect());
    // A choice is a set of halves, of which there are at most 128. Those of a line are neighbours.
    let halves = |choice: u128| (0..2 * lines.len()).filter(move |half| choice >> half & 1 == 1);
    let image =
        |element: &[usize], choice| halves(choice).fold(0, |all, half| all | 1 << element[half]);
    let keeps_lines = |element: &&Vec<usize>| element.chunks(2).all(|line| line[0] ^ line[1] == 1);
    let elements: Vec<_> = elements.iter().filter(keeps_lines).collect();
    let (mut open, mut done) = (VecDeque::from([(0_u128, elements.clone())]), Vec::new());
    while let Some((choice, stabiliser)) = open.pop_front() {
        let orbit = |line: usize| {
            Vec::from_iter(BTreeSet::from_iter(
                stabiliser.iter().map(|element| element[2 * line] / 2),
            ))
        };
        let is_moved =
            |&line: &usize| stabiliser.iter().any(|element| element[2 * line] != 2 * line);
        let unchosen = (0..lines.len()).filter(|line| choice >> (2 * line) & 3 == 0);
        let next = unchosen.filter(is_moved).map(orbit).find(|lines| lines.len() <= MAX_LINES);
        let Some(next) =
            next.filter(|lines| open.len() + done.len() + (1 << lines.len()) <= MAX_CHOICES)
        else {
            let others = halves(choice).flat_map(|half| &lines[half / 2][1 - half % 2]);
            let weight = (elements.len() / stabiliser.len()) as u64;
            done.push(Branch {
                literals: others.map(|&literal| !literal).collect(),
                weight,
                ..Branch::WHOLE
            });
            continue;
        };
        for sides in 0..1_usize << next.len() {
            let added =
                next.iter().enumerate().map(|(at, line)| 1 << (2 * line + (sides >> at & 1)));
            let finer = choice | added.sum::<u128>();
            if stabiliser.iter().all(|element| image(element, finer) >= finer) {
                let fixing = stabiliser.iter().filter(|element| image(element, finer) == finer);
                open.push_back((finer, fixing.copied().collect()));
            }
        }
    }
    Some(done)
}
