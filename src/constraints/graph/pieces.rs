//! The nodes that are on lie in one piece.
//!
//! A depth-first search from one of them, over all that is not off, switches off what it does not reach.
//! Its low links show the cut nodes and the bridges between nodes that are on, and it switches those on.
//! A reason is two nodes that are on, and a minimal cut between them that is off.

use super::network::{Deducer, Deduction, Link, Network, flood};
use crate::engine::{Domains, Literal, Priority, Reason, Setup};
use crate::lists::Lists;

/// The number of a node that is off, which no low link can be.
const OFF: u32 = u32::MAX;
const UNSEEN: u32 = 0;

pub(crate) struct Pieces {
    network: Network,
    links: Lists<Link>,
    /// By node, its place in the order of visits from 1, or [`UNSEEN`], or [`OFF`].
    numbers: Vec<u32>,
    is_on: Vec<bool>,
    is_edge_off: Vec<bool>,
    path: Vec<Visit>,
}

#[derive(Clone, Copy)]
struct Visit {
    /// The node, and the edge that it was entered by.
    entry: Link,
    /// How many of its links have been followed.
    followed: u32,
    /// The least number that another edge leads to from its subtree.
    low: u32,
    /// A node of its subtree that is on.
    witness: Option<u32>,
}

impl Pieces {
    pub fn post(network: Network, condition: Option<Literal>, setup: &mut Setup) {
        let watched: Vec<Literal> = network.splitters().chain(condition).collect();
        let size = (network.nodes.len() + network.edges.len()) as u32;
        let mut watches = setup.add(Deducer::new(Self::new(network), condition), Priority::Slow);
        watches.on_true(watched).costs(size.saturating_mul(8), 0, size);
    }

    fn new(network: Network) -> Self {
        Self {
            links: network.links(true, true),
            numbers: vec![UNSEEN; network.nodes.len()],
            is_on: vec![false; network.nodes.len()],
            is_edge_off: vec![false; network.edges.len()],
            path: Vec::new(),
            network,
        }
    }

    fn read(&mut self, domains: &Domains) {
        for (at, &node) in self.network.nodes.iter().enumerate() {
            let truth = domains.truth(node);
            self.is_on[at] = truth == Some(true);
            self.numbers[at] = if truth == Some(false) { OFF } else { UNSEEN };
        }
        for (is_off, edge) in self.is_edge_off.iter_mut().zip(&self.network.edges) {
            *is_off = domains.truth(edge.literal) == Some(false);
        }
    }

    fn enter(&mut self, entry: Link, number: u32) -> Visit {
        self.numbers[entry.node as usize] = number;
        let witness = self.is_on[entry.node as usize].then_some(entry.node);
        Visit { entry, followed: 0, low: number, witness }
    }

    /// Follows a node's links up to the first that leads to a new node.
    fn advance(&self, visit: &mut Visit) -> Option<Link> {
        for &link in &self.links.get(visit.entry.node)[visit.followed as usize..] {
            visit.followed += 1;
            if self.is_edge_off[link.edge as usize] || link.edge == visit.entry.edge {
                continue;
            }
            match self.numbers[link.node as usize] {
                UNSEEN => return Some(link),
                number => visit.low = visit.low.min(number),
            }
        }
        None
    }

    /// Searches from a node that is on, and appends the cut nodes and bridges that are needed.
    fn search(&mut self, start: u32, domains: &Domains, found: &mut Vec<(Literal, u32)>) {
        let mut count = 1;
        let mut visit = self.enter(Link { node: start, edge: u32::MAX }, count);
        loop {
            if let Some(link) = self.advance(&mut visit) {
                count += 1;
                self.path.push(visit);
                visit = self.enter(link, count);
                continue;
            }
            let Some(parent) = self.path.pop() else { return };
            let node = parent.entry.node as usize;
            if let Some(witness) = visit.witness
                && visit.low >= self.numbers[node]
            {
                // A reason explores the side that it is given, so that is the smaller one.
                let size = count + 1 - self.numbers[visit.entry.node as usize];
                let witness = if 2 * size as usize > self.numbers.len() && node != start as usize {
                    start
                } else {
                    witness
                };
                if !std::mem::replace(&mut self.is_on[node], true) {
                    found.push((self.network.nodes[node], witness));
                }
                let bridge = self.network.edges[visit.entry.edge as usize].literal;
                if visit.low > self.numbers[node] && domains.truth(bridge).is_none() {
                    found.push((bridge, witness));
                }
            }
            let (low, witness) = (parent.low.min(visit.low), parent.witness.or(visit.witness));
            visit = Visit { low, witness, ..parent };
        }
    }
}

/// A note is a node that is on, and cut off from some other.
impl Deduction for Pieces {
    fn deduce(&mut self, domains: &Domains, found: &mut Vec<(Literal, u32)>) -> Result<(), u32> {
        self.read(domains);
        let Some(start) = self.is_on.iter().position(|&is_on| is_on) else { return Ok(()) };
        self.search(start as u32, domains, found);
        for node in (0..self.numbers.len()).filter(|&node| self.numbers[node] == UNSEEN) {
            if self.is_on[node] {
                return Err(node as u32);
            }
            found.push((!self.network.nodes[node], node as u32));
        }
        Ok(())
    }

    /// Once an eighth of the edges are decided, the graph is made smaller.
    fn simplify(&mut self, root: &Domains) {
        let decided = self.network.edge_literals().filter(|&edge| root.truth(edge).is_some());
        if 8 * decided.count() > self.network.edges.len() {
            *self = Self::new(self.network.contracted(root));
        }
    }

    fn explain(&self, note: u32, reason: &mut Reason<'_>) {
        let Self { network, links, .. } = self;
        let mut is_inside = vec![false; network.nodes.len()];
        let region = network.region(links, [note], &mut is_inside, |literal| reason.holds(literal));
        let first_on = |inside: bool| {
            let side = (0..is_inside.len()).filter(|&node| is_inside[node] == inside);
            reason.earliest(side, |&node| network.nodes[node])
        };
        let (Some(inner), Some(outer)) = (first_on(true), first_on(false)) else {
            return reason.add_all();
        };
        reason.add_each([network.nodes[inner], network.nodes[outer]]);
        // The region's holes do not matter: only the links into what surrounds the other node.
        let mut is_seen = is_inside.clone();
        flood([outer as u32], &mut is_seen, |node| links.get(node).iter().map(|link| link.node));
        for &link in region.iter().flat_map(|&node| links.get(node)) {
            if is_seen[link.node as usize] && !is_inside[link.node as usize] {
                network.cite_closed(link, reason);
            }
        }
    }
}
