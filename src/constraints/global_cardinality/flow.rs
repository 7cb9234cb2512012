//! Régin's flow: each variable keeps the values that fit the bounds of all counts at once.
//!
//! The nodes are the listed values, one that stands for all others, and a sink. Each variable is
//! placed on a node, and gives it an arc to each of its values. A node with room points to the sink,
//! and the sink to each node that can spare a variable. A variable may move within its component.

use std::ops::Range;

use crate::constraints::ranks::Ranks;
use crate::constraints::scc::Graph;
use crate::engine::{Context, Domains, Fail, IntVar, Propagator, Status};

const NONE: usize = usize::MAX;

#[derive(Clone, Copy, Default)]
struct Node {
    min: i64,
    max: i64,
    load: i64,
    /// The head of the list of its unfixed variables.
    first: usize,
    /// In a search for a path: whether it is reached, and the variable that would move here.
    is_seen: bool,
    mover: usize,
}

/// An unfixed variable.
struct Open {
    at: usize,
    /// Its place in [`Flow::ranges`].
    ranges: Range<usize>,
    /// The next variable on the same node.
    next: usize,
}

pub(super) struct Flow {
    vars: Vec<IntVar>,
    values: Ranks,
    counts: Vec<IntVar>,
    /// Each variable's node. Between runs it is only a hint, so it needs no trail.
    places: Vec<usize>,
    nodes: Vec<Node>,
    open: Vec<Open>,
    /// The nodes that each unfixed variable may take.
    ranges: Vec<Range<usize>>,
    queue: Vec<usize>,
    graph: Graph,
}

impl Flow {
    pub fn new(vars: &[IntVar], values: Ranks, counts: &[IntVar]) -> Self {
        Self {
            vars: vars.to_vec(),
            values,
            counts: counts.to_vec(),
            places: vec![NONE; vars.len()],
            nodes: vec![Node::default(); counts.len() + 1],
            open: Vec::new(),
            ranges: Vec::new(),
            queue: Vec::new(),
            graph: Graph::default(),
        }
    }

    /// Places every variable on one of its values, where it was last if it can be.
    fn place(&mut self, domains: &Domains) {
        let other = self.counts.len();
        for (node, &count) in self.nodes.iter_mut().zip(&self.counts) {
            (node.min, node.max, node.load) = (domains.min(count), domains.max(count), 0);
        }
        (self.nodes[other].max, self.nodes[other].load) = (i64::MAX, 0);
        self.open.clear();
        self.ranges.clear();
        for (at, &var) in self.vars.iter().enumerate() {
            let place = &mut self.places[at];
            if let Some(value) = domains.value(var) {
                *place = self.values.within(value, value).next().unwrap_or(other);
                self.nodes[*place].load += 1;
                continue;
            }
            let (start, mut listed, mut stays) = (self.ranges.len(), 0, false);
            for (first, last) in domains.runs(var) {
                let range = self.values.within(first, last);
                listed += range.len() as u64;
                stays |= range.contains(place);
                self.ranges.push(range);
            }
            if listed < domains.size(var) {
                stays |= *place == other;
                self.ranges.push(other..other + 1);
            }
            if stays {
                self.nodes[*place].load += 1;
            } else {
                *place = NONE;
            }
            let (ranges, next) = (start..self.ranges.len(), NONE);
            self.open.push(Open { at, ranges, next });
        }
        for open in &self.open {
            if self.places[open.at] == NONE {
                let choices = self.ranges[open.ranges.clone()].iter().cloned().flatten();
                let fullness = |&at: &usize| {
                    let node = &self.nodes[at];
                    (node.load >= node.max, node.load >= node.min)
                };
                self.places[open.at] = choices.min_by_key(fullness).unwrap_or(other);
                self.nodes[self.places[open.at]].load += 1;
            }
        }
    }

    fn list_by_node(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.first = NONE);
        for (at, open) in self.open.iter_mut().enumerate() {
            open.next = std::mem::replace(&mut self.nodes[self.places[open.at]].first, at);
        }
    }

    /// Moves variables along a shortest path from a node that `gives` to one that `takes`.
    fn shift(&mut self, gives: fn(&Node) -> bool, takes: fn(&Node) -> bool) -> Result<(), Fail> {
        self.list_by_node();
        self.queue.clear();
        for (at, node) in self.nodes.iter_mut().enumerate() {
            (node.is_seen, node.mover) = (gives(node), NONE);
            if node.is_seen {
                self.queue.push(at);
            }
        }
        let mut head = 0;
        while let Some(&from) = self.queue.get(head) {
            head += 1;
            let mut next = self.nodes[from].first;
            while let Some(open) = self.open.get(next) {
                next = open.next;
                for mut to in self.ranges[open.ranges.clone()].iter().cloned().flatten() {
                    let node = &mut self.nodes[to];
                    if node.is_seen {
                        continue;
                    }
                    (node.is_seen, node.mover) = (true, open.at);
                    self.queue.push(to);
                    if takes(node) {
                        node.load += 1;
                        while let Some(place) = self.places.get_mut(self.nodes[to].mover) {
                            to = std::mem::replace(place, to);
                        }
                        self.nodes[to].load -= 1;
                        return Ok(());
                    }
                }
            }
        }
        Err(Fail)
    }

    fn link(&mut self) {
        self.list_by_node();
        self.graph.clear();
        let sink = self.nodes.len();
        for node in &self.nodes {
            let mut next = node.first;
            while let Some(open) = self.open.get(next) {
                next = open.next;
                for range in &self.ranges[open.ranges.clone()] {
                    self.graph.add_arcs(range.clone());
                }
            }
            self.graph.add_arcs(sink..sink + usize::from(node.load < node.max));
            self.graph.add_node(false);
        }
        for (at, node) in self.nodes.iter().enumerate() {
            self.graph.add_arcs(at..at + usize::from(node.load > node.min));
        }
        self.graph.add_node(false);
    }
}

impl Propagator for Flow {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        self.place(context);
        while self.nodes.iter().any(|node| node.load > node.max) {
            self.shift(|node| node.load > node.max, |node| node.load < node.max)?;
        }
        while self.nodes.iter().any(|node| node.load < node.min) {
            self.shift(|node| node.load > node.min, |node| node.load < node.min)?;
        }
        self.link();
        if !self.graph.split() {
            return Ok(Status::Fixpoint);
        }
        let components = self.graph.components();
        for open in &self.open {
            let (var, own) = (self.vars[open.at], components[self.places[open.at]]);
            for range in &self.ranges[open.ranges.clone()] {
                for node in range.clone().filter(|&node| components[node] != own) {
                    match self.values.get(node) {
                        Some(&value) => context.remove(var, value)?,
                        None => keep_listed(var, &self.values, context)?,
                    }
                }
            }
        }
        Ok(Status::Fixpoint)
    }
}

fn keep_listed(var: IntVar, values: &Ranks, context: &mut Context) -> Result<(), Fail> {
    let mut from = context.min(var);
    for &value in &values[values.within(from, context.max(var))] {
        context.remove_range(var, from, value - 1)?;
        from = value + 1;
    }
    context.set_max(var, from - 1)
}
