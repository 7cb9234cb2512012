//! One node, the root, leads to all that are on.
//!
//! The root is among the nodes that lead to an *anchor* that is on, and what none of those leads to is off.
//! A reason is one or two nodes that are on, the arcs that are closed into what leads to them, and that no root leads to both.

use super::network::{Deducer, Deduction, Link, Network};
use crate::engine::{Domains, Event, IntVar, Literal, Priority, Reason, Setup};
use crate::lists::Lists;

pub(super) struct Reach {
    network: Network,
    root: Option<IntVar>,
    successors: Lists<Link>,
    predecessors: Lists<Link>,
}

impl Reach {
    pub fn post(
        network: Network,
        root: Option<IntVar>,
        condition: Option<Literal>,
        setup: &mut Setup,
    ) {
        let watched: Vec<Literal> = network.splitters().chain(condition).collect();
        let size = (network.nodes.len() + network.edges.len()) as u32;
        let (successors, predecessors) = (network.links(true, false), network.links(false, true));
        let reach = Self { network, root, successors, predecessors };
        let mut watches = setup.add(Deducer::new(reach, condition), Priority::Slow);
        watches.on_true(watched).on(Event::Domain, root).costs(size.saturating_mul(24), 0, size);
    }

    fn marks(&self) -> Vec<bool> {
        vec![false; self.network.nodes.len()]
    }

    /// The literal that a node is not the root, unless any node may be.
    fn is_no_root(&self, node: u32) -> Option<Literal> {
        Some(self.root?.ne(self.network.positions[node as usize] as i64))
    }

    /// By node, whether it leads to this one.
    fn sources(&self, node: u32, is_true: impl Fn(Literal) -> bool) -> Vec<bool> {
        let mut is_source = self.marks();
        self.network.region(&self.predecessors, [node], &mut is_source, is_true);
        is_source
    }

    /// By node, whether one of the sources that may be the root leads to it.
    fn reached(&self, is_source: &[bool], is_true: impl Fn(Literal) -> bool) -> Vec<bool> {
        let may_be_root = |&node: &u32| !self.is_no_root(node).is_some_and(&is_true);
        let mut is_reached = self.marks();
        let roots = marked(is_source).filter(may_be_root);
        self.network.region(&self.successors, roots, &mut is_reached, &is_true);
        is_reached
    }

    /// Cites that a node is on, and that only its sources lead to it.
    fn cite_sources(&self, node: u32, is_source: &[bool], reason: &mut Reason<'_>) {
        reason.add(self.network.nodes[node as usize]);
        for &link in marked(is_source).flat_map(|source| self.predecessors.get(source)) {
            if !is_source[link.node as usize] {
                self.network.cite_closed(link, reason);
            }
        }
    }
}

fn marked(marks: &[bool]) -> impl Iterator<Item = u32> + '_ {
    (0..marks.len() as u32).filter(|&node| marks[node as usize])
}

/// The note is the anchor.
impl Deduction for Reach {
    fn deduce(&mut self, domains: &Domains, found: &mut Vec<(Literal, u32)>) -> Result<(), u32> {
        let Self { network, successors, .. } = &*self;
        let is_true = |literal| domains.truth(literal) == Some(true);
        // The last node that no earlier one leads to has the fewest sources. Once all is decided, it leads to them in turn.
        let (mut is_seen, mut anchor) = (self.marks(), None);
        for (&literal, node) in network.nodes.iter().zip(0..) {
            if !is_seen[node as usize] && is_true(literal) {
                network.region(successors, [node], &mut is_seen, is_true);
                anchor = Some(node);
            }
        }
        let Some(anchor) = anchor else { return Ok(()) };
        let is_source = self.sources(anchor, is_true);
        let is_reached = self.reached(&is_source, is_true);
        for (&literal, node) in network.nodes.iter().zip(0..) {
            if !is_reached[node as usize] && is_true(literal) {
                return Err(anchor);
            } else if !is_reached[node as usize] {
                found.push((!literal, anchor));
            } else if !is_source[node as usize] {
                found.extend(self.is_no_root(node).map(|literal| (literal, anchor)));
            }
        }
        Ok(())
    }

    fn explain(&self, anchor: u32, reason: &mut Reason<'_>) {
        let is_true = |literal| reason.holds(literal);
        let leads_to_anchor = self.sources(anchor, is_true);
        let is_reached = self.reached(&leads_to_anchor, is_true);
        let is_lost = |&node: &usize| !is_reached[node] && is_true(self.network.nodes[node]);
        let Some(lost) = [anchor as usize].into_iter().chain(0..is_reached.len()).find(is_lost)
        else {
            return reason.add_all();
        };
        let leads_to_lost = self.sources(lost as u32, is_true);
        let needs_anchor =
            marked(&leads_to_lost).any(|node| !self.is_no_root(node).is_some_and(is_true));
        self.cite_sources(lost as u32, &leads_to_lost, reason);
        if needs_anchor {
            self.cite_sources(anchor, &leads_to_anchor, reason);
        }
        let common =
            marked(&leads_to_lost).filter(|&node| !needs_anchor || leads_to_anchor[node as usize]);
        reason.add_each(common.filter_map(|node| self.is_no_root(node)));
    }
}
