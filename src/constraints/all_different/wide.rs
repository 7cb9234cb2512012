//! Régin's matching for values that do not fit one word.
//!
//! Only matched values are nodes, in increasing order. A run of a domain is then a range of nodes,
//! and holds an unmatched value if it is the longer of the two: nothing is paid for each value.

use std::ops::Range;

use crate::constraints::ranks::Ranks;
use crate::engine::{Context, Domains, Fail, IntVar};

/// Marks in [`Matching::low`]. Any other is a visit number, and [`CLOSED`] plus a root's.
const LEADS_OUT: u32 = 0;
const CLOSED: u32 = 1 << 31;
const UNSEEN: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Matching {
    /// The matched values and their variables. Between runs they are only a hint.
    values: Ranks,
    owners: Vec<IntVar>,
    /// Each node's successors are the `ranges` from its start to the next node's.
    starts: Vec<usize>,
    ranges: Vec<Range<usize>>,
    /// Tarjan's low links; while augmenting, each node's predecessor.
    low: Vec<u32>,
    /// The nodes that await their component; while augmenting, the queue.
    stack: Vec<usize>,
    path: Vec<Visit>,
    /// Scratch space for finding the variables that have no value.
    present: Vec<IntVar>,
    kept: Vec<bool>,
}

struct Visit {
    node: usize,
    number: u32,
    /// The range being searched for unseen successors, and how far it is done.
    range: usize,
    from: usize,
}

impl Matching {
    /// Makes `vars`, which are all the unfixed variables, domain consistent.
    pub fn prune(
        &mut self,
        vars: impl Iterator<Item = IntVar>,
        context: &mut Context,
    ) -> Result<(), Fail> {
        self.repair(vars, context)?;
        self.link(context);
        self.find_components();
        if self.low.iter().all(|&low| low == self.low[0])
            || self.low.iter().all(|&low| low < CLOSED)
        {
            return Ok(());
        }
        for (node, &var) in self.owners.iter().enumerate() {
            for range in &self.ranges[self.starts[node]..self.starts[node + 1]] {
                for (&low, &value) in self.low[range.clone()]
                    .iter()
                    .zip(&self.values[range.clone()])
                {
                    if low >= CLOSED && low != self.low[node] {
                        context.remove(var, value)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn repair(
        &mut self,
        vars: impl Iterator<Item = IntVar>,
        domains: &Domains,
    ) -> Result<(), Fail> {
        let mut at = 0;
        self.kept.clear();
        self.values.retain(|value| {
            let var = self.owners[at];
            at += 1;
            self.kept
                .push(!domains.is_fixed(var) && domains.contains(var, value));
            self.kept[at - 1]
        });
        let mut kept = self.kept.iter();
        self.owners.retain(|_| kept.next() == Some(&true));
        let key = |var: &IntVar| (var.index(), var.sign(), var.apply(0));
        let mut present = std::mem::take(&mut self.present);
        present.clone_from(&self.owners);
        present.sort_unstable_by_key(key);
        let repaired = vars
            .filter(|var| present.binary_search_by_key(&key(var), key).is_err())
            .try_for_each(|var| self.augment(var, domains));
        self.present = present;
        repaired
    }

    /// Matches `start`, by a breadth-first search for a variable that has an unmatched value.
    fn augment(&mut self, start: IntVar, domains: &Domains) -> Result<(), Fail> {
        if let Some(value) = self.unmatched(start, domains) {
            self.insert(value, start);
            return Ok(());
        }
        let root = self.owners.len();
        self.low.clear();
        self.low.resize(root, UNSEEN);
        self.stack.clear();
        self.stack.push(root);
        let mut next = 0;
        while let Some(&from) = self.stack.get(next) {
            next += 1;
            for (first, last) in domains.runs(*self.owners.get(from).unwrap_or(&start)) {
                for mut node in self.values.within(first, last) {
                    if self.low[node] != UNSEEN {
                        continue;
                    }
                    self.low[node] = from as u32;
                    self.stack.push(node);
                    let moved = self.owners[node];
                    let Some(value) = self.unmatched(moved, domains) else {
                        continue;
                    };
                    while node != root {
                        let from = self.low[node] as usize;
                        self.owners[node] = *self.owners.get(from).unwrap_or(&start);
                        node = from;
                    }
                    self.insert(value, moved);
                    return Ok(());
                }
            }
        }
        Err(Fail)
    }

    fn unmatched(&self, var: IntVar, domains: &Domains) -> Option<i64> {
        let mut runs = domains.runs(var);
        runs.find_map(|(first, last)| self.values.first_absent(first, last))
    }

    fn insert(&mut self, value: i64, var: IntVar) {
        self.owners.insert(self.values.insert(value), var);
    }

    /// Builds the graph, and marks the nodes whose variable has an unmatched value.
    fn link(&mut self, domains: &Domains) {
        self.values.index();
        self.starts.clear();
        self.ranges.clear();
        self.low.clear();
        for &var in &self.owners {
            self.starts.push(self.ranges.len());
            let mut matched = 0;
            for (first, last) in domains.runs(var) {
                let range = self.values.within(first, last);
                matched += range.len() as u64;
                self.ranges.extend((!range.is_empty()).then_some(range));
            }
            let leads_out = matched < domains.size(var);
            self.low.push(if leads_out { LEADS_OUT } else { UNSEEN });
        }
        self.starts.push(self.ranges.len());
    }

    /// Tarjan's algorithm. A node that leads to an unmatched value never closes a component.
    fn find_components(&mut self) {
        self.stack.clear();
        let (mut number, mut first_unseen) = (0, 0);
        loop {
            while self.low.get(first_unseen).is_some_and(|&low| low != UNSEEN) {
                first_unseen += 1;
            }
            let next = match self.path.last_mut() {
                None if first_unseen == self.low.len() => return,
                None => Some(first_unseen),
                Some(visit) => {
                    let ranges = &self.ranges[..self.starts[visit.node + 1]];
                    visit.from = visit.from.max(first_unseen);
                    visit.next_unseen(ranges, &self.low)
                }
            };
            if let Some(node) = next {
                number += 1;
                self.low[node] = number;
                self.stack.push(node);
                self.path.push(Visit {
                    node,
                    number,
                    range: self.starts[node],
                    from: 0,
                });
            } else if let Some(visit) = self.path.pop() {
                self.finish(&visit);
            }
        }
    }

    fn finish(&mut self, &Visit { node, number, .. }: &Visit) {
        let ranges = &self.ranges[self.starts[node]..self.starts[node + 1]];
        let least = |least, range: &Range<usize>| {
            self.low[range.clone()]
                .iter()
                .copied()
                .fold(least, u32::min)
        };
        self.low[node] = ranges.iter().fold(number, least);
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
    fn next_unseen(&mut self, ranges: &[Range<usize>], low: &[u32]) -> Option<usize> {
        while let Some(range) = ranges.get(self.range) {
            let mut nodes = range.start.max(self.from)..range.end;
            if let Some(node) = nodes.find(|&node| low[node] == UNSEEN) {
                self.from = node + 1;
                return Some(node);
            }
            self.range += 1;
        }
        None
    }
}
