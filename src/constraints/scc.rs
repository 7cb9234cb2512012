//! Strong components, by Tarjan's algorithm, of a graph whose arcs come as ranges of nodes.

use std::ops::Range;

/// Marks in [`Graph::low`]. Any other is a visit's number, or [`CLOSED`] plus a root's.
const LEADS_OUT: u32 = 0;
const CLOSED: u32 = 1 << 31;
const UNSEEN: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Graph {
    /// Each node's successors are the `ranges` from its start to the next node's.
    starts: Vec<usize>,
    ranges: Vec<Range<usize>>,
    low: Vec<u32>,
    /// The nodes that await their component.
    stack: Vec<usize>,
    path: Vec<Visit>,
}

struct Visit {
    node: usize,
    number: u32,
    /// The range being searched for unseen successors, and how far it is done.
    range: usize,
    from: usize,
}

impl Graph {
    pub fn clear(&mut self) {
        self.starts.clear();
        self.starts.push(0);
        self.ranges.clear();
        self.low.clear();
    }

    /// Adds successors to the node that [`Self::add_node`] adds next.
    #[inline]
    pub fn add_arcs(&mut self, to: Range<usize>) {
        if !to.is_empty() {
            self.ranges.push(to);
        }
    }

    /// Adds a node. All nodes that reach one that `leads_out` count as a single component.
    pub fn add_node(&mut self, leads_out: bool) {
        self.starts.push(self.ranges.len());
        self.low.push(if leads_out { LEADS_OUT } else { UNSEEN });
    }

    pub fn arcs(&self, node: usize) -> &[Range<usize>] {
        &self.ranges[self.starts[node]..self.starts[node + 1]]
    }

    /// A label for each node's component, once they are found.
    pub fn components(&self) -> &[u32] {
        &self.low
    }

    /// Finds the components, and returns whether there are several.
    pub fn split(&mut self) -> bool {
        let (mut number, mut first_unseen) = (0, 0);
        loop {
            while self.low.get(first_unseen).is_some_and(|&low| low != UNSEEN) {
                first_unseen += 1;
            }
            let next = match self.path.last_mut() {
                None if first_unseen == self.low.len() => break,
                None => Some(first_unseen),
                Some(visit) => {
                    let ranges = &self.ranges[..self.starts[visit.node + 1]];
                    visit.next_unseen(ranges, &self.low, first_unseen)
                }
            };
            if let Some(node) = next {
                number += 1;
                self.low[node] = number;
                self.stack.push(node);
                self.path.push(Visit { node, number, range: self.starts[node], from: 0 });
            } else if let Some(visit) = self.path.pop() {
                self.finish(&visit);
            }
        }
        // A node that leads out never closes a component.
        for node in self.stack.drain(..) {
            self.low[node] = LEADS_OUT;
        }
        self.low.iter().any(|&low| low != self.low[0])
    }

    fn finish(&mut self, &Visit { node, number, .. }: &Visit) {
        let least = |least, range: &Range<usize>| {
            self.low[range.clone()].iter().copied().fold(least, u32::min)
        };
        self.low[node] = self.arcs(node).iter().fold(number, least);
        if self.low[node] == number {
            while let Some(member) = self.stack.pop() {
                self.low[member] = CLOSED + number;
                if member == node {
                    break;
                }
            }
        }
    }
}

impl Visit {
    fn next_unseen(&mut self, ranges: &[Range<usize>], low: &[u32], floor: usize) -> Option<usize> {
        while let Some(range) = ranges.get(self.range).filter(|_| floor < low.len()) {
            let mut nodes = range.start.max(self.from).max(floor)..range.end;
            if let Some(node) = nodes.find(|&node| low[node] == UNSEEN) {
                self.from = node + 1;
                return Some(node);
            }
            (self.range, self.from) = (self.range + 1, 0);
        }
        None
    }
}
