//! What is left of the graph below a node, and how a decision splits it.
//!
//! A component's key is the sum of a hash for each variable's domain and each live constraint's residue. So a
//! step rehashes only what it changed, and explores only until one piece is left: that keeps the rest of the key.

mod hidden;

use std::hash::Hasher;

use siphasher::sip128::{Hasher128, SipHasher13};

use super::graph::{Graph, NONE};
use crate::engine::Domains;

/// The hash of a fixed variable, and of an entailed constraint.
const GONE: u128 = 0;

/// Unfixed variables that live constraints connect.
#[derive(Clone, Copy)]
pub(super) struct Component {
    pub key: u128,
    /// Its list of variables starts here, and holds each for as long as that is its owner and it is unfixed.
    list: u32,
    /// What is left of that list to read.
    from: u32,
    to: u32,
}

/// A moment to come back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    hashes: usize,
    owners: usize,
    lists: usize,
    dropped: usize,
}

/// An exploration from one variable, which joins those that it meets.
#[derive(Clone, Copy)]
struct Region {
    leader: u32,
    /// The variables that it has reached and not yet left.
    waiting: u32,
    key: u128,
}

pub(super) struct Residual<'a> {
    pub graph: &'a Graph,
    /// By item: the variables, and then the constraints.
    hashes: Vec<u128>,
    saved_hashes: Vec<(u32, u128)>,
    /// By variable.
    owners: Vec<u32>,
    saved_owners: Vec<(u32, u32)>,
    lists: Vec<u32>,
    /// The [`hidden`] variables that no key has, in the order in which they went.
    dropped: Vec<u32>,
    /// By item, the last pass that met it.
    stamps: Vec<u64>,
    pass: u64,
    /// The variables that an exploration has reached, and by variable, from which region.
    reached: Vec<u32>,
    origins: Vec<u32>,
    regions: Vec<Region>,
    touched: Vec<u32>,
    residue: Vec<i64>,
    /// The work since it was last taken, in the budget's units.
    pub cost: usize,
}

impl<'a> Residual<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let (vars, items) = (graph.vars.len(), graph.vars.len() + graph.constraints.len());
        Self {
            graph,
            hashes: vec![1; items],
            saved_hashes: Vec::new(),
            owners: vec![0; vars],
            saved_owners: Vec::new(),
            lists: (0..vars as u32).collect(),
            dropped: Vec::new(),
            stamps: vec![0; items],
            pass: 0,
            reached: Vec::new(),
            origins: vec![0; vars],
            regions: Vec::new(),
            touched: Vec::new(),
            residue: Vec::new(),
            cost: 0,
        }
    }

    pub fn mark(&self) -> Mark {
        let (hashes, owners) = (self.saved_hashes.len(), self.saved_owners.len());
        Mark { hashes, owners, lists: self.lists.len(), dropped: self.dropped.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        let hashes = self.saved_hashes.drain(mark.hashes..).rev();
        hashes.for_each(|(item, hash)| self.hashes[item as usize] = hash);
        let owners = self.saved_owners.drain(mark.owners..).rev();
        owners.for_each(|(var, owner)| self.owners[var as usize] = owner);
        self.lists.truncate(mark.lists);
        self.dropped.truncate(mark.dropped);
    }

    /// Starts over from any domains within the root's, and appends their components.
    pub fn start(&mut self, domains: &Domains, components: &mut Vec<Component>) {
        let (graph, to) = (self.graph, self.graph.vars.len() as u32);
        self.undo(Mark { hashes: 0, owners: 0, lists: to as usize, dropped: 0 });
        let mut whole = Component { key: self.hashes.len() as u128, list: 0, from: 0, to };
        self.rehash(&mut whole, domains, graph.vars.iter().map(|var| var.index()));
        (0..to).for_each(|var| self.seed(var));
        self.explore(whole, components);
    }

    /// Appends what a component has become, now that the variables at these indices have changed.
    pub fn split(
        &mut self,
        mut component: Component,
        domains: &Domains,
        changed: impl Iterator<Item = usize>,
        components: &mut Vec<Component>,
    ) {
        self.rehash(&mut component, domains, changed);
        self.explore(component, components);
    }

    /// The variables of a component, in order.
    pub fn vars(&self, Component { list, from, to, .. }: Component) -> impl Iterator<Item = u32> {
        let vars = self.lists[from as usize..to as usize].iter().copied();
        vars.filter(move |&var| self.owners[var as usize] == list && self.has(var))
    }

    /// The first variable of a component, which from now on skips those before it.
    pub fn first(&self, component: &mut Component) -> u32 {
        let first = self.vars(*component).next().expect("a component has a variable");
        while self.lists[component.from as usize] != first {
            component.from += 1;
        }
        first
    }

    /// Whether a component is one variable, which no constraint binds.
    pub fn is_free(&self, component: Component, var: u32) -> bool {
        component.key == self.hashes[var as usize]
    }

    fn has(&self, item: u32) -> bool {
        self.hashes[item as usize] != GONE
    }

    /// Whether this pass meets an item for the first time, and it is not gone.
    #[inline]
    fn meets(&mut self, item: u32) -> bool {
        self.has(item) && std::mem::replace(&mut self.stamps[item as usize], self.pass) != self.pass
    }

    /// Updates the key, and seeds a region in every piece that the component may have fallen into.
    fn rehash(
        &mut self,
        component: &mut Component,
        domains: &Domains,
        changed: impl Iterator<Item = usize>,
    ) {
        let (graph, offset) = (self.graph, self.graph.vars.len() as u32);
        let mut touched = std::mem::take(&mut self.touched);
        self.pass += 1;
        for number in changed
            .filter_map(|index| graph.numbers.get(index).copied().filter(|&index| index != NONE))
        {
            // Propagation goes on through those that are dropped.
            if !self.has(number) {
                continue;
            }
            let var = graph.vars[number as usize];
            let min = domains.min(var);
            match domains.max(var) - min {
                0 => {}
                ..64 => self.residue.extend([min, domains.word(var, min) as i64]),
                // The last number tells a single run from a word.
                _ => self.residue.extend(domains.runs(var).flat_map(<[_; 2]>::from).chain([0])),
            }
            self.update(component, number, !domains.is_fixed(var));
            touched.extend(graph.uses.get(number).iter().filter(|&&at| self.meets(offset + at)));
            self.cost += graph.uses.get(number).len();
        }
        for &at in &touched {
            let (constraint, scope) = (&graph.constraints[at as usize], graph.scopes.get(at));
            let is_open = scope.iter().any(|&var| self.has(var));
            let is_left = is_open && constraint.residue(domains, &mut self.residue);
            self.update(component, offset + at, is_left);
            self.cost += 4 * scope.len();
        }
        if graph.shown < graph.vars.len() {
            self.drop_hidden(component, domains, &mut touched);
        }
        self.pass += 1;
        self.regions.clear();
        self.reached.clear();
        for at in touched.drain(..) {
            let scope = graph.scopes.get(at);
            match scope.iter().copied().find(|&var| self.has(offset + at) && self.has(var)) {
                Some(var) => self.seed(var),
                None => scope.iter().for_each(|&var| self.seed(var)),
            }
        }
        self.touched = touched;
    }

    /// Gives an item the hash of the residue, which it takes.
    fn update(&mut self, component: &mut Component, item: u32, is_left: bool) {
        let mut hash = GONE;
        if is_left {
            let mut hasher = SipHasher13::new_with_keys(item.into(), 0);
            self.residue.iter().for_each(|&word| hasher.write_i64(word));
            hash = hasher.finish128().as_u128().max(1);
            self.cost += 32;
        }
        self.residue.clear();
        let old = std::mem::replace(&mut self.hashes[item as usize], hash);
        self.saved_hashes.push((item, old));
        component.key = component.key.wrapping_sub(old).wrapping_add(hash);
    }

    fn seed(&mut self, var: u32) {
        if self.meets(var) {
            let leader = self.regions.len() as u32;
            self.regions.push(Region { leader, waiting: 0, key: 0 });
            self.reach(var, leader);
        }
    }

    #[inline]
    fn reach(&mut self, var: u32, leader: u32) {
        let region = &mut self.regions[leader as usize];
        region.waiting += 1;
        region.key = region.key.wrapping_add(self.hashes[var as usize]);
        self.origins[var as usize] = leader;
        self.reached.push(var);
    }

    #[inline]
    fn leader(&mut self, var: u32) -> u32 {
        let mut at = self.origins[var as usize];
        while self.regions[at as usize].leader != at {
            let above = self.regions[self.regions[at as usize].leader as usize].leader;
            self.regions[at as usize].leader = above;
            at = above;
        }
        at
    }

    /// Grows the regions side by side until at most one is unfinished. That one comes last.
    fn explore(&mut self, mut rest: Component, components: &mut Vec<Component>) {
        let (graph, offset) = (self.graph, self.graph.vars.len() as u32);
        let (mut unfinished, mut left, mut has_split) = (self.regions.len(), 0, false);
        while unfinished > 1 {
            let var = self.reached[left];
            let own = self.leader(var) as usize;
            for &at in graph.uses.get(var) {
                if !self.meets(offset + at) {
                    continue;
                }
                let mut key = self.hashes[(offset + at) as usize];
                for &other in graph.scopes.get(at) {
                    if self.meets(other) {
                        self.reach(other, own as u32);
                    } else if self.has(other)
                        && let met = self.leader(other) as usize
                        && met != own
                    {
                        self.regions[met].leader = own as u32;
                        self.regions[own].waiting += self.regions[met].waiting;
                        key = key.wrapping_add(self.regions[met].key);
                        unfinished -= 1;
                    }
                }
                self.regions[own].key = self.regions[own].key.wrapping_add(key);
                self.cost += 4 * graph.scopes.get(at).len();
            }
            self.regions[own].waiting -= 1;
            let is_finished = self.regions[own].waiting == 0;
            (unfinished, left) = (unfinished - usize::from(is_finished), left + 1);
            has_split |= is_finished;
        }
        let mut pieces = Vec::new();
        if has_split {
            for at in 0..left {
                let (var, leader) = (self.reached[at], self.leader(self.reached[at]));
                if self.regions[leader as usize].waiting == 0 {
                    pieces.push((leader, var));
                }
            }
        }
        pieces.sort_unstable();
        for piece in pieces.chunk_by(|a, b| a.0 == b.0) {
            let (key, list) = (self.regions[piece[0].0 as usize].key, self.lists.len() as u32);
            for &(_, var) in piece {
                self.saved_owners
                    .push((var, std::mem::replace(&mut self.owners[var as usize], list)));
                self.lists.push(var);
            }
            components.push(Component { key, list, from: list, to: self.lists.len() as u32 });
            rest.key = rest.key.wrapping_sub(key);
        }
        if unfinished == 1 {
            components.push(rest);
        }
    }
}
