//! Neighbourhoods on a circuit: stretches of the tour that pass near one node.

use std::sync::Arc;

use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::constraints::{Body, Statement};
use crate::engine::IntVar;
use crate::model::Model;

/// A stretch has at most this many arcs.
const MAX_STRING: u32 = 8;

pub(super) struct Circuit {
    successors: Vec<IntVar>,
    /// By the index of a successor, the lookup on it with the most varied entries, which is taken for its distances.
    distances: FxHashMap<usize, Arc<Statement>>,
}

impl Circuit {
    /// The longest of a model.
    pub fn new(model: &Model) -> Option<Self> {
        let circuits = model.statements.iter().filter_map(|statement| statement.successors());
        let successors = circuits.rev().max_by_key(|successors| successors.len())?.to_vec();
        let mut lookups = Vec::new();
        for statement in &model.statements {
            if let Some(Body::Lookup(lookup)) = statement.unconditional() {
                let (min, max) = model.bounds(lookup.result);
                lookups.push((max - min, lookup.index.index(), statement));
            }
        }
        lookups.sort_by_key(|&(range, ..)| range);
        let distances = lookups.into_iter().map(|(_, index, it)| (index, it.clone())).collect();
        (successors.len() > 2).then_some(Self { successors, distances })
    }

    fn distance(&self, from: usize, to: usize) -> Option<i64> {
        let successor = self.successors[from];
        let Body::Lookup(lookup) = &self.distances.get(&successor.index())?.body else {
            return None;
        };
        let at = lookup.index.apply(successor.unapply(to as i64));
        lookup.array.get(usize::try_from(at).ok()?).copied()
    }

    /// The successors of about `size` nodes, on stretches of a solution's tour through the nearest to a random one.
    pub fn strings(&self, size: usize, values: &[i64], random: &mut impl Rng) -> Vec<IntVar> {
        let next = |node: usize| self.successors[node].read(values) as usize;
        let mut nodes: Vec<usize> = (0..self.successors.len()).collect();
        let mut previous = nodes.clone();
        nodes.iter().for_each(|&node| previous[next(node)] = node);
        nodes.shuffle(random);
        let seed = nodes[0];
        nodes[1..].sort_by_cached_key(|&node| self.distance(seed, node).unwrap_or(i64::MAX));
        let (mut is_taken, mut strings) = (vec![false; nodes.len()], Vec::new());
        for mut node in nodes {
            if strings.len() >= size {
                break;
            } else if is_taken[node] {
                continue;
            }
            let length = random.random_range(2..=MAX_STRING);
            for _ in 0..random.random_range(1..length) {
                node = previous[node];
            }
            for _ in 0..length {
                if !std::mem::replace(&mut is_taken[node], true) {
                    strings.push(self.successors[node]);
                }
                node = next(node);
            }
        }
        strings
    }
}
