//! Clique cuts: of some flags that exclude each other in pairs, at most one is true.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::implications::{Flag, Implication, fractional_flags};
use super::offer;
use crate::lists::Lists;
use crate::relaxation::lp::{EPSILON, Lp};
use crate::relaxation::program::Row;

/// Cliques are sought among this many of the truest flags.
const MAX_FLAGS: usize = 2048;

/// Grows a clique from each flag, by the truest flag that fits.
pub(super) fn separate(implied: &Lists<Implication>, lp: &mut Lp, cuts: &mut Vec<Row>) {
    let mut flags: Vec<Flag> = fractional_flags(lp).collect();
    flags.sort_by(|a, b| b.truth(lp).total_cmp(&a.truth(lp)));
    flags.truncate(MAX_FLAGS);
    let places: FxHashMap<Flag, usize> = flags.iter().copied().zip(0..).collect();
    let mut rivals = vec![FixedBitSet::with_capacity(flags.len()); flags.len()];
    for (at, flag) in flags.iter().enumerate() {
        let excluding =
            implied.get(flag.column).iter().filter(|it| it.side == usize::from(flag.is_high));
        for &other in excluding.filter_map(|it| places.get(&it.flag)) {
            rivals[at].insert(other);
            rivals[other].insert(at);
            lp.sum.work += 4;
        }
    }
    let mut seen = FxHashSet::default();
    for (first, mut fitting) in rivals.iter().cloned().enumerate() {
        let mut clique = vec![first];
        while let Some(next) = fitting.minimum() {
            fitting.intersect_with(&rivals[next]);
            clique.push(next);
        }
        lp.sum.work += 16 + clique.len() * (4 + flags.len() / 128);
        clique.sort_unstable();
        let truth: f64 = clique.iter().map(|&at| flags[at].truth(lp)).sum();
        if truth > 1.0 + EPSILON && seen.insert(clique.clone()) {
            clique.iter().for_each(|&at| flags[at].add(1, lp));
            lp.sum.limit += 1;
            offer(lp, cuts);
        }
    }
}
