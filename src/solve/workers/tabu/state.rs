//! A value for each variable, and what that breaks, kept up to date move by move.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::clashes::Clashes;
use super::compile::Compiled;
use super::dependents::{self, Dependent};
use super::nearest;
use super::node::{Kind, MAX_WEIGHT, Node, Scratch, UNIT};
use super::set::Set;
use crate::budget::Budget;
use crate::engine::{Domains, IntVar, Literal};
use crate::model::Model;
use crate::rows::{Term, Test};

/// A variable's part in a node. Those of a variable are in order of their tests.
#[derive(Clone, Copy)]
struct Use {
    test: Test,
    node: u32,
    factor: i64,
}

pub(super) struct State {
    pub values: Vec<i64>,
    pub clashes: Clashes,
    clash_weight: i64,
    /// The weighted violations of the nodes.
    pub penalty: i64,
    nodes: Vec<Node>,
    uses: Vec<Vec<Use>>,
    broken: Set,
    dependents: Vec<Dependent>,
    /// For each variable, its position among the dependents.
    places: Vec<Option<u32>>,
    /// The dependents whose nodes have changed, and the nodes that are yet to be measured.
    due: BinaryHeap<Reverse<u32>>,
    dirty: Vec<u32>,
    /// The variables that only stand for a test, and are not kept up to date.
    aliases: Vec<(usize, Literal)>,
    /// The nodes whose violation the last assignment has raised.
    pub worsened: Vec<u32>,
    scratch: Scratch,
}

impl State {
    pub fn new(
        model: &Model,
        root: &Domains,
        values: Vec<i64>,
        budget: &mut Budget,
    ) -> Option<Self> {
        let Compiled { mut nodes, mut clashes, aliases } = Compiled::new(model, root, budget)?;
        let dependents = dependents::find(model, &mut nodes, root);
        let (mut places, mut uses) = (vec![None; values.len()], vec![Vec::new(); values.len()]);
        (0..).zip(&dependents).for_each(|(at, dependent)| places[dependent.index] = Some(at));
        for (node, own) in (0..).zip(&mut nodes) {
            if let Kind::Row { terms, .. } = &own.kind {
                for &(Term { index, test }, factor) in terms {
                    own.level += factor * test.of(values[index]);
                    uses[index].push(Use { test, node, factor });
                }
            } else {
                let unit = Use { test: Test::None, node, factor: 0 };
                own.scope.iter().for_each(|&index| uses[index as usize].push(unit));
            }
        }
        uses.iter_mut().for_each(|uses| uses.sort_by_key(|usage| usage.test));
        clashes.link(|index| places[index].is_none());
        values.iter().enumerate().for_each(|(index, &value)| clashes.assign(index, value));
        let mut state = Self {
            values,
            clashes,
            clash_weight: 1,
            penalty: 0,
            nodes,
            uses,
            broken: Set::default(),
            dependents,
            places,
            due: BinaryHeap::new(),
            dirty: Vec::new(),
            aliases,
            worsened: Vec::new(),
            scratch: Scratch::default(),
        };
        state.refresh(root);
        Some(state)
    }

    /// Moves to other values. One that has left its domain is replaced: at random among few, else by the next.
    pub fn reset(&mut self, values: &[i64], domains: &Domains, random: &mut impl Rng) {
        for (index, &value) in values.iter().enumerate() {
            let var = IntVar::new(0, index);
            let is_few = !domains.contains(var, value) && domains.size(var) <= 64;
            let rank = is_few.then(|| random.random_range(0..domains.size(var)));
            self.set(
                index,
                rank.map_or_else(|| nearest(var, value, domains), |rank| domains.nth(var, rank)),
            );
        }
        self.refresh(domains);
    }

    /// Reads every node afresh, and halves its extra weight.
    fn refresh(&mut self, domains: &Domains) {
        self.clashes.restrict(domains);
        for node in &mut self.nodes {
            (node.violation, node.weight) = (0, node.weight / 2 + 1);
            node.is_stale = !matches!(node.kind, Kind::Row { .. });
        }
        (self.penalty, self.clash_weight) = (0, self.clash_weight / 2 + 1);
        self.scratch.cost += 8 * self.values.len();
        self.due.extend((0..self.dependents.len() as u32).map(Reverse));
        self.dirty.extend(0..self.nodes.len() as u32);
        self.broken = Set::new(self.nodes.len());
        self.settle(domains);
    }

    pub fn broken(&self) -> &[u32] {
        &self.broken.members
    }

    pub fn is_decision(&self, index: usize) -> bool {
        self.places.get(index) == Some(&None)
    }

    /// Whether a node or a clash names a variable.
    pub fn is_used(&self, index: usize) -> bool {
        !self.uses[index].is_empty() || self.clashes.neighbours(index).next().is_some()
    }

    pub fn take_cost(&mut self) -> usize {
        std::mem::take(&mut self.scratch.cost) + std::mem::take(&mut self.clashes.cost)
    }

    pub fn solution(&self, domains: &Domains) -> Vec<i64> {
        let mut values = self.values.clone();
        for &(index, test) in &self.aliases {
            let (var, holds) = (IntVar::new(0, index), test.holds_in(&self.values));
            values[index] = if holds { domains.max(var) } else { domains.min(var) };
        }
        values
    }

    pub fn assign(&mut self, index: usize, value: i64, domains: &Domains) {
        self.set(index, value);
        self.settle(domains);
    }

    pub fn assign_all(&mut self, moves: &[(usize, i64)], domains: &Domains) {
        moves.iter().for_each(|&(index, value)| self.set(index, value));
        self.settle(domains);
    }

    /// The weighted violations of all nodes and clashes.
    pub fn total(&self) -> i64 {
        self.penalty + UNIT * self.clash_weight * self.clashes.total
    }

    pub fn node(&self, id: u32) -> &Node {
        &self.nodes[id as usize]
    }

    /// What `look` sees after a move, which is then taken back.
    #[inline]
    pub fn peek<T>(
        &mut self,
        moves: &[(usize, i64)],
        domains: &Domains,
        look: impl Fn(&Self) -> T,
    ) -> T {
        let mut old = [0; 2];
        for (&(index, value), old) in moves.iter().zip(&mut old) {
            *old = self.values[index];
            self.set(index, value);
        }
        self.settle(domains);
        let seen = look(self);
        moves.iter().zip(old).for_each(|(&(index, _), old)| self.set(index, old));
        self.settle(domains);
        seen
    }

    /// Adds weight to the broken node at this position, or past the last, to clashes.
    pub fn stress(&mut self, at: usize) {
        match self.broken.members.get(at).map(|&id| &mut self.nodes[id as usize]) {
            Some(node) if node.weight < MAX_WEIGHT => {
                node.weight += 1;
                self.penalty += node.violation;
            }
            Some(_) => {}
            None => self.clash_weight = MAX_WEIGHT.min(self.clash_weight + 1),
        }
    }

    /// As [`Node::culprit`].
    pub fn culprit(
        &mut self,
        id: u32,
        domains: &Domains,
        random: &mut impl Rng,
    ) -> (usize, Option<Test>) {
        self.scratch.cost += 32;
        self.nodes[id as usize].culprit(&self.values, domains, random, &mut self.scratch)
    }

    /// The variable itself if it is a decision, or else one that it follows.
    pub fn source(
        &mut self,
        mut index: usize,
        mut wish: Option<Test>,
        domains: &Domains,
        random: &mut impl Rng,
    ) -> (usize, Option<Test>) {
        for _ in 0..64 {
            let Some(&Some(place)) = self.places.get(index) else { break };
            let Some(&node) = self.dependents[place as usize].nodes.choose(random) else { break };
            (index, wish) = self.culprit(node, domains, random);
        }
        (index, wish)
    }

    /// A variable with this value that must differ from the one at `index`.
    pub fn holder(&self, index: usize, value: i64) -> Option<usize> {
        self.clashes.neighbours(index).find(|&other| self.values[other] == value)
    }

    #[inline]
    fn set(&mut self, index: usize, value: i64) {
        let old = std::mem::replace(&mut self.values[index], value);
        if old == value {
            return;
        }
        self.clashes.assign(index, value);
        let (uses, own) = (&self.uses[index], self.places[index]);
        // Of many tests for one value, only those of the old and the new change.
        let run = |from: Test, to: Test| {
            &uses[uses.partition_point(|usage| usage.test < from)
                ..uses.partition_point(|usage| usage.test <= to)]
        };
        let runs = match uses.len() {
            ..=8 => [&uses[..], &[], &[], &[]],
            _ => [
                run(Test::None, Test::None),
                run(Test::Is(old), Test::Is(old)),
                run(Test::Is(value), Test::Is(value)),
                run(Test::AtMost(old.min(value)), Test::AtMost(old.max(value) - 1)),
            ],
        };
        for &Use { test, node: id, factor } in runs.into_iter().flatten() {
            let node = &mut self.nodes[id as usize];
            self.scratch.cost += 12;
            match &node.kind {
                Kind::Row { .. } => node.level += factor * test.of(value) - factor * test.of(old),
                _ => node.is_stale = true,
            }
            match node.owner.map(|owner| owner.0) {
                owner if owner.is_some() && owner == own => {}
                Some(owner) => self.due.push(Reverse(owner)),
                None => self.dirty.push(id),
            }
        }
    }

    /// Brings the dependents and the violations up to date.
    fn settle(&mut self, domains: &Domains) {
        while let Some(Reverse(place)) = self.due.pop() {
            if self.due.peek() == Some(&Reverse(place)) {
                continue;
            }
            let Dependent { index, ref nodes, prefers_max } = self.dependents[place as usize];
            let (mut min, mut max) = (i64::MIN, i64::MAX);
            for &id in nodes {
                let node = &mut self.nodes[id as usize];
                let (low, high) = node.allowed(index, &self.values, domains, &mut self.scratch);
                (min, max) = (min.max(low), max.min(high));
                self.dirty.push(id);
            }
            let wish = if prefers_max { max } else { min };
            self.scratch.cost += 32;
            self.set(index, nearest(IntVar::new(0, index), wish, domains));
        }
        self.worsened.clear();
        while let Some(id) = self.dirty.pop() {
            let node = &mut self.nodes[id as usize];
            let violation = node.measure(&self.values, &mut self.scratch);
            if violation != node.violation {
                self.penalty += node.weight * (violation - node.violation);
                if violation > node.violation {
                    self.worsened.push(id);
                }
                node.violation = violation;
                self.broken.put(id, violation > 0);
            }
        }
    }
}
