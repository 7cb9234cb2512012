//! Régin's matching for values that do not fit one word.
//!
//! Only matched values are nodes, in increasing order. A run of a domain is then a range of nodes,
//! and holds an unmatched value if it is the longer of the two: nothing is paid for each value.

use crate::constraints::ranks::Ranks;
use crate::constraints::scc::Graph;
use crate::engine::{Context, Domains, Fail, IntVar};

const UNSEEN: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Matching {
    /// The matched values and their variables. Between runs they are only a hint.
    values: Ranks,
    owners: Vec<IntVar>,
    graph: Graph,
    /// In a search for a path: each node's predecessor, and the nodes reached.
    parents: Vec<u32>,
    queue: Vec<usize>,
    /// Scratch space for finding the variables that have no value.
    present: Vec<IntVar>,
    kept: Vec<bool>,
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
        if !self.graph.split() {
            return Ok(());
        }
        let components = self.graph.components();
        for (node, &var) in self.owners.iter().enumerate() {
            for range in self.graph.arcs(node) {
                for to in range.clone().filter(|&to| components[to] != components[node]) {
                    context.remove(var, self.values[to])?;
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
            self.kept.push(!domains.is_fixed(var) && domains.contains(var, value));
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
        self.parents.clear();
        self.parents.resize(root, UNSEEN);
        self.queue.clear();
        self.queue.push(root);
        let mut next = 0;
        while let Some(&from) = self.queue.get(next) {
            next += 1;
            for (first, last) in domains.runs(*self.owners.get(from).unwrap_or(&start)) {
                for mut node in self.values.within(first, last) {
                    if self.parents[node] != UNSEEN {
                        continue;
                    }
                    self.parents[node] = from as u32;
                    self.queue.push(node);
                    let moved = self.owners[node];
                    let Some(value) = self.unmatched(moved, domains) else {
                        continue;
                    };
                    while node != root {
                        let from = self.parents[node] as usize;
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
        self.graph.clear();
        for &var in &self.owners {
            let mut matched = 0;
            for (first, last) in domains.runs(var) {
                let range = self.values.within(first, last);
                matched += range.len() as u64;
                self.graph.add_arcs(range);
            }
            self.graph.add_node(matched < domains.size(var));
        }
    }
}
