//! An undirected graph, and the structure that the model is built on: cores and cliques.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The neighbours that each of the two passes of the clique search may look at.
const CLIQUE_EFFORT: usize = 1 << 26;

#[derive(Clone)]
pub(super) struct Graph {
    /// For each vertex, in increasing order.
    pub(super) neighbours: Vec<Vec<usize>>,
}

impl Graph {
    pub(super) fn new(mut neighbours: Vec<Vec<usize>>) -> Self {
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        Self { neighbours }
    }

    pub(super) fn len(&self) -> usize {
        self.neighbours.len()
    }

    /// Removes a vertex of least degree until only `kept` is left (the degeneracy order).
    /// Returns each with its degree at that moment.
    pub(super) fn peel(&self, kept: &[usize]) -> Vec<(usize, usize)> {
        let mut degrees: Vec<_> = self.neighbours.iter().map(|list| Some(list.len())).collect();
        kept.iter().for_each(|&vertex| degrees[vertex] = None);
        let entries = degrees.iter().zip(0..);
        let mut heap: BinaryHeap<_> =
            entries.filter_map(|(&degree, vertex)| Some(Reverse((degree?, vertex)))).collect();
        let mut order = Vec::new();
        while let Some(Reverse((_, vertex))) = heap.pop() {
            let Some(degree) = Option::take(&mut degrees[vertex]) else {
                continue;
            };
            order.push((vertex, degree));
            for &other in &self.neighbours[vertex] {
                if let Some(degree) = &mut degrees[other] {
                    *degree -= 1;
                    heap.push(Reverse((*degree, other)));
                }
            }
        }
        order
    }

    /// Cliques that hold every edge between them, grown from the vertices in `order`, and then
    /// from the edges left over.
    pub(super) fn cliques(&self, order: impl Iterator<Item = usize> + Clone) -> Vec<Vec<usize>> {
        let mut cover = Cover {
            graph: self,
            is_covered: (self.neighbours.iter().map(|list| vec![false; list.len()])).collect(),
            is_candidate: vec![false; self.len()],
            effort: CLIQUE_EFFORT,
            largest: 0,
            cliques: Vec::new(),
        };
        order.clone().for_each(|vertex| cover.grow(vec![vertex]));
        cover.effort = CLIQUE_EFFORT;
        for vertex in order {
            for (at, &other) in self.neighbours[vertex].iter().enumerate() {
                if !cover.is_covered[vertex][at] {
                    cover.grow(vec![vertex, other]);
                }
            }
        }
        cover.cliques
    }

    /// Up to `count` of `others`, each with the most neighbours among `placed` and those before it.
    pub(super) fn closest(&self, placed: &[usize], others: &[usize], count: usize) -> Vec<usize> {
        let (mut links, mut others) = (vec![0; self.len()], others.to_vec());
        let (mut last, mut chosen) = (placed.to_vec(), Vec::new());
        while chosen.len() < count {
            let linked = last.drain(..).flat_map(|vertex| &self.neighbours[vertex]);
            linked.for_each(|&other| links[other] += 1);
            let rank = |&at: &usize| (links[others[at]], self.neighbours[others[at]].len());
            let Some(best) = (0..others.len()).max_by_key(rank) else {
                break;
            };
            last.push(others.swap_remove(best));
            chosen.extend(&last);
        }
        chosen
    }
}

struct Cover<'a> {
    graph: &'a Graph,
    /// For each entry of `neighbours`, whether a clique holds that edge.
    is_covered: Vec<Vec<bool>>,
    /// All false between uses.
    is_candidate: Vec<bool>,
    effort: usize,
    largest: usize,
    cliques: Vec<Vec<usize>>,
}

impl Cover<'_> {
    /// Extends `clique` by the vertex that keeps the most others open, while effort is left.
    /// Keeps it if it holds a new edge or is the largest so far.
    fn grow(&mut self, mut clique: Vec<usize>) {
        let neighbours = &self.graph.neighbours;
        let place = |vertex: usize, other: &usize| neighbours[vertex].binary_search(other).ok();
        let mut open = Vec::new();
        if self.effort > 0 {
            open.clone_from(&neighbours[clique[0]]);
            self.effort = self.effort.saturating_sub(8 * open.len());
            open.retain(|other| clique[1..].iter().all(|&vertex| place(vertex, other).is_some()));
        }
        while !open.is_empty() {
            let mut best = open[0];
            if self.effort > 0 {
                open.iter().for_each(|&vertex| self.is_candidate[vertex] = true);
                let kept_open = |&&vertex: &&usize| {
                    let list = &neighbours[vertex];
                    self.effort = self.effort.saturating_sub(list.len());
                    list.iter().filter(|&&other| self.is_candidate[other]).count()
                };
                best = *open.iter().max_by_key(kept_open).unwrap_or(&best);
                open.iter().for_each(|&vertex| self.is_candidate[vertex] = false);
            }
            clique.push(best);
            open.retain(|other| place(best, other).is_some());
        }
        let mut is_new = clique.len() > self.largest;
        for &vertex in &clique {
            for at in clique.iter().filter_map(|other| place(vertex, other)) {
                is_new |= !std::mem::replace(&mut self.is_covered[vertex][at], true);
            }
        }
        if is_new {
            self.largest = self.largest.max(clique.len());
            self.cliques.push(clique);
        }
    }
}
