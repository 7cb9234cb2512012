//! A graph as its propagators walk it, and what they share.

use crate::disjoint_sets::DisjointSets;
use crate::engine::{Context, Domains, Fail, Literal, Propagator, Reason, Status};
use crate::lists::Lists;

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
    pub literal: Literal,
}

/// An edge as one of its ends sees it.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// The other end.
    pub node: u32,
    pub edge: u32,
}

/// The nodes and edges that the root leaves possible, numbered anew.
#[derive(Clone)]
pub(crate) struct Network {
    pub(super) nodes: Vec<Literal>,
    pub(super) edges: Vec<Edge>,
    /// The position that each node was stated at.
    pub(super) positions: Vec<usize>,
}

impl Network {
    pub fn new(nodes: &[Literal], edges: &[Edge], root: &Domains) -> Self {
        let is_possible = |literal: Literal| root.truth(literal) != Some(false);
        let positions: Vec<usize> = (0..nodes.len()).filter(|&at| is_possible(nodes[at])).collect();
        let renumber = |edge: &Edge| {
            let [from, to] = [edge.from, edge.to].map(|end| positions.binary_search(&end).ok());
            Some(Edge { from: from?, to: to?, ..*edge })
        };
        let edges = edges.iter().filter(|edge| is_possible(edge.literal)).filter_map(renumber);
        let (nodes, edges) = (positions.iter().map(|&at| nodes[at]).collect(), edges.collect());
        Self { nodes, edges, positions }
    }

    /// The same with the nodes merged that the root has joined. It has the same pieces, but not the same cycles or directions.
    pub(super) fn contracted(&self, root: &Domains) -> Self {
        let is_on = |literal: Literal| root.truth(literal) == Some(true);
        let mut components = DisjointSets::new(self.nodes.len());
        for &Edge { from, to, literal } in &self.edges {
            if is_on(literal) && is_on(self.nodes[from]) && is_on(self.nodes[to]) {
                components.join(from, to);
            }
        }
        let mut nodes = self.nodes.clone();
        for (at, node) in nodes.iter_mut().enumerate() {
            // A false literal makes it drop out.
            if components.find(at) != at {
                *node = !*node;
            }
        }
        let mut edges = self.edges.clone();
        for edge in &mut edges {
            (edge.from, edge.to) = (components.find(edge.from), components.find(edge.to));
        }
        edges.retain(|edge| edge.from != edge.to);
        Self::new(&nodes, &edges, root)
    }

    /// By node, the edges that leave it if `forwards`, and those that enter it if `backwards`.
    pub(super) fn links(&self, forwards: bool, backwards: bool) -> Lists<Link> {
        let both_ways = self.edges.iter().zip(0..).flat_map(|(&Edge { from, to, .. }, edge)| {
            let out = forwards.then_some((from, Link { node: to as u32, edge }));
            out.into_iter().chain(backwards.then_some((to, Link { node: from as u32, edge })))
        });
        Lists::grouped(self.nodes.len(), both_ways)
    }

    pub(super) fn edge_literals(&self) -> impl Iterator<Item = Literal> + '_ {
        self.edges.iter().map(|edge| edge.literal)
    }

    /// The literals whose truth may split the graph: a node is on or off, or an edge is off.
    pub(super) fn splitters(&self) -> impl Iterator<Item = Literal> + '_ {
        let nodes = self.nodes.iter().flat_map(|&node| [node, !node]);
        nodes.chain(self.edge_literals().map(|edge| !edge))
    }

    /// The two literals of which either closes a link.
    fn closers(&self, link: Link) -> [Literal; 2] {
        [!self.edges[link.edge as usize].literal, !self.nodes[link.node as usize]]
    }

    /// The nodes that `starts` lead to, along the links that no true literal closes.
    pub(super) fn region(
        &self,
        links: &Lists<Link>,
        starts: impl IntoIterator<Item = u32>,
        is_seen: &mut [bool],
        is_true: impl Fn(Literal) -> bool,
    ) -> Vec<u32> {
        let is_open = |link: &&Link| !self.closers(**link).into_iter().any(&is_true);
        flood(starts, is_seen, |node| links.get(node).iter().filter(is_open).map(|link| link.node))
    }

    /// Cites what has closed a link. Of its edge and its end, that is the one that was off first, and so is likely to be the cause.
    pub(super) fn cite_closed(&self, link: Link, reason: &mut Reason<'_>) {
        match reason.earliest(self.closers(link), |&literal| literal) {
            Some(literal) => reason.add(literal),
            None => reason.add_all(),
        }
    }
}

/// Marks the nodes that `starts` lead to, and lists those that were not marked before.
pub(super) fn flood<I: Iterator<Item = u32>>(
    starts: impl IntoIterator<Item = u32>,
    is_seen: &mut [bool],
    neighbours: impl Fn(u32) -> I,
) -> Vec<u32> {
    let mut is_new = |node: &u32| !std::mem::replace(&mut is_seen[*node as usize], true);
    let mut found: Vec<u32> = starts.into_iter().filter(&mut is_new).collect();
    let mut at = 0;
    while let Some(&node) = found.get(at) {
        found.extend(neighbours(node).filter(&mut is_new));
        at += 1;
    }
    found
}

/// Reasoning that reads the domains and says what follows, each time with a note for its reason.
pub(super) trait Deduction: Send {
    /// Appends the literals that must be true. If there is no solution, the error is the note.
    fn deduce(&mut self, domains: &Domains, found: &mut Vec<(Literal, u32)>) -> Result<(), u32>;

    /// Hears of the root's domains, whose changes need no reason.
    fn simplify(&mut self, _root: &Domains) {}

    /// As [`Propagator::explain`].
    fn explain(&self, note: u32, reason: &mut Reason<'_>);
}

/// The propagator of a deduction, which may have a condition.
pub(super) struct Deducer<D> {
    deduction: D,
    condition: Option<Literal>,
    found: Vec<(Literal, u32)>,
}

impl<D> Deducer<D> {
    pub fn new(deduction: D, condition: Option<Literal>) -> Self {
        Self { deduction, condition, found: Vec::new() }
    }
}

impl<D: Deduction> Propagator for Deducer<D> {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let applies = context.applies(self.condition);
        if applies == Some(false) {
            return Ok(Status::Entailed);
        }
        if context.depth() == 0 {
            self.deduction.simplify(context);
        }
        self.found.clear();
        if let Err(note) = self.deduction.deduce(context, &mut self.found) {
            context.note(note as usize);
            context.refute(self.condition)?;
        } else if applies == Some(true) {
            for &(literal, note) in &self.found {
                context.note(note as usize);
                context.enforce(literal)?;
            }
        }
        Ok(Status::Again)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        reason.add_each(self.condition);
        self.deduction.explain(reason.note() as u32, reason);
    }
}
