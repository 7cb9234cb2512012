//! The edges that are on form no cycle. An edge between two nodes that they already join is off, because of the path that does.

use super::network::{Deducer, Deduction, Link, Network};
use crate::disjoint_sets::DisjointSets;
use crate::engine::{Domains, Literal, Priority, Reason, Setup};
use crate::lists::Lists;

pub(super) struct Forest {
    network: Network,
    links: Lists<Link>,
}

impl Forest {
    pub fn post(network: Network, condition: Option<Literal>, setup: &mut Setup) {
        let watched: Vec<Literal> = network.edge_literals().chain(condition).collect();
        let size = (network.nodes.len() + network.edges.len()) as u32;
        let forest = Self { links: network.links(true, true), network };
        let mut watches = setup.add(Deducer::new(forest, condition), Priority::Slow);
        watches.on_true(watched).costs(size.saturating_mul(8), 0, size);
    }
}

/// The note is the edge that closes a cycle.
impl Deduction for Forest {
    fn deduce(&mut self, domains: &Domains, found: &mut Vec<(Literal, u32)>) -> Result<(), u32> {
        let mut components = DisjointSets::new(self.network.nodes.len());
        for (edge, number) in self.network.edges.iter().zip(0..) {
            if domains.truth(edge.literal) == Some(true) && !components.join(edge.from, edge.to) {
                return Err(number);
            }
        }
        for (edge, number) in self.network.edges.iter().zip(0..) {
            if domains.truth(edge.literal).is_none()
                && components.find(edge.from) == components.find(edge.to)
            {
                found.push((!edge.literal, number));
            }
        }
        Ok(())
    }

    fn explain(&self, closing: u32, reason: &mut Reason<'_>) {
        let edges = &self.network.edges;
        let edge = edges[closing as usize];
        // By node, the way back to the edge's first end.
        let mut ways: Vec<Option<Link>> = vec![None; self.network.nodes.len()];
        ways[edge.from] = Some(Link::default());
        let mut queue = std::collections::VecDeque::from([edge.from as u32]);
        while ways[edge.to].is_none() {
            let Some(node) = queue.pop_front() else { return reason.add_all() };
            for link in self.links.get(node) {
                let is_new = link.edge != closing && ways[link.node as usize].is_none();
                if is_new && reason.holds(edges[link.edge as usize].literal) {
                    ways[link.node as usize] = Some(Link { node, edge: link.edge });
                    queue.push_back(link.node);
                }
            }
        }
        reason.add(edge.literal);
        let mut node = edge.to;
        while let Some(way) = ways[node].filter(|_| node != edge.from) {
            reason.add(edges[way.edge as usize].literal);
            node = way.node as usize;
        }
    }
}
