//! Choosing the decisions to free.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::strings::Circuit;
use crate::budget::Budget;
use crate::engine::{Domains, IntVar};
use crate::model::Model;
use crate::rows::Costs;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Generator {
    Random,
    /// Each decision by itself, with the model's own chance.
    Stated,
    /// Whole constraints, from those whose number of decisions has this logarithm.
    Constraints(usize),
    /// Decisions that constraints connect: from a random one, or from those that add to the objective.
    Connected,
    Costly,
    /// A few stretches of the decisions: in the model's order, or by value, as in a window of time.
    Blocks,
    Window,
    /// All that have one value, such as the items of a bin, for several values.
    Classes,
    /// Stretches of a circuit's tour, around nodes that are near each other.
    Strings,
}

/// How constraints connect the decisions.
pub(super) struct DecisionGraph {
    pub decisions: Vec<IntVar>,
    /// For each decision, its smaller value if it has two. Where most amounts are 0, that counts as false too.
    falsehoods: Vec<Option<i64>>,
    /// For each variable, the position of the nearest decision.
    owners: Vec<Option<u32>>,
    /// Sets of decisions that a constraint joins: all, those of each size, and those of each decision.
    edges: Vec<Vec<u32>>,
    classes: Vec<Vec<u32>>,
    edges_on: Vec<Vec<u32>>,
    circuit: Option<Circuit>,
    /// The terms of the objective: weight, view, least value, and the decisions next to it.
    costs: Vec<(i64, IntVar, i64, Vec<u32>)>,
}

impl DecisionGraph {
    /// `None` if there are no decisions.
    pub fn new(
        model: &Model,
        decisions: Vec<IntVar>,
        objective: IntVar,
        solution: &[i64],
        root: &Domains,
        budget: &mut Budget,
    ) -> Option<Self> {
        decisions.first()?;
        let open = |vars: &[IntVar]| {
            Vec::from_iter(vars.iter().filter(|&&var| !root.is_fixed(var)).map(|var| var.index()))
        };
        let scopes: Vec<Vec<usize>> =
            model.statements.iter().map(|statement| open(&statement.scope())).collect();
        let mut scopes_on = vec![Vec::new(); model.vars().len()];
        for (id, scope) in scopes.iter().enumerate() {
            scope.iter().for_each(|&index| scopes_on[index].push(id));
            if !budget.pay(scope.len(), 64) {
                return None;
            }
        }
        scopes_on.iter_mut().for_each(|ids| ids.sort_by_key(|&id| scopes[id].len()));
        let mut owners = vec![None; model.vars().len()];
        (0..).zip(&decisions).for_each(|(at, var)| owners[var.index()] = Some(at));
        // Ownership spreads through the smallest constraints first.
        let mut heap = std::collections::BinaryHeap::new();
        let mut reached: Vec<usize> = decisions.iter().map(|var| var.index()).collect();
        let mut is_crossed = vec![false; scopes.len()];
        loop {
            for index in reached.drain(..) {
                let new = scopes_on[index]
                    .iter()
                    .filter(|&&id| !std::mem::replace(&mut is_crossed[id], true));
                heap.extend(
                    new.map(|&id| std::cmp::Reverse((scopes[id].len(), id, owners[index]))),
                );
            }
            let Some(std::cmp::Reverse((_, id, owner))) = heap.pop() else { break };
            reached.extend(scopes[id].iter().filter(|&&index| owners[index].is_none()));
            reached.iter().for_each(|&index| owners[index] = owner);
        }
        let edge = |scope: &Vec<usize>| {
            let mut edge: Vec<u32> = scope.iter().filter_map(|&index| owners[index]).collect();
            edge.sort_unstable();
            edge.dedup();
            edge
        };
        let Costs { terms, .. } = Costs::new(model, objective);
        let cost = |(weight, var): (i64, IntVar)| {
            let nearest =
                scopes_on[var.index()].iter().take(4).filter(|&&id| scopes[id].len() <= 64);
            let near = nearest.flat_map(|&id| edge(&scopes[id])).chain(owners[var.index()]);
            (weight, var, root.min(var), near.collect())
        };
        let costs = terms.into_iter().map(cost).collect();
        let mut edges: Vec<Vec<u32>> =
            scopes.iter().map(edge).filter(|edge| edge.len() > 1).collect();
        edges.sort_unstable();
        edges.dedup();
        let (mut classes, mut edges_on) = (vec![Vec::new(); 32], vec![Vec::new(); decisions.len()]);
        for (id, edge) in (0..).zip(&edges) {
            classes[edge.len().ilog2() as usize]
                .extend((2 * edge.len() < decisions.len()).then_some(id));
            edge.iter().for_each(|&at| edges_on[at as usize].push(id));
        }
        let zeros = decisions.iter().filter(|var| root.min(**var) == 0 && var.read(solution) == 0);
        let are_amounts = 4 * zeros.count() > 3 * decisions.len();
        let falsehood = |&var: &IntVar| {
            (root.size(var) == 2 || are_amounts && root.min(var) == 0).then(|| root.min(var))
        };
        let falsehoods = decisions.iter().map(falsehood).collect();
        Some(Self {
            decisions,
            falsehoods,
            owners,
            edges,
            classes,
            edges_on,
            circuit: Circuit::new(model),
            costs,
        })
    }

    pub fn owner(&self, var: IntVar) -> Option<usize> {
        Some((*self.owners.get(var.index())?)? as usize)
    }

    /// Whether many decisions are Booleans, or most are amounts that a solution leaves at 0.
    pub fn is_sparse(&self) -> bool {
        4 * self.falsehoods.iter().flatten().count() > self.decisions.len()
    }

    pub fn is_false(&self, at: usize, values: &[i64]) -> bool {
        self.falsehoods[at] == Some(self.decisions[at].read(values))
    }

    /// Those that suit the model.
    pub fn generators(&self) -> Vec<Generator> {
        let mut all = vec![Generator::Random, Generator::Connected, Generator::Blocks];
        if self.circuit.is_some() {
            all.push(Generator::Strings);
        }
        if self.costs.len() > 1 {
            all.push(Generator::Costly);
        }
        if self.falsehoods.contains(&None) {
            all.extend([Generator::Window, Generator::Classes]);
        }
        let sizes = (2..self.classes.len()).filter(|&size| self.classes[size].len() > 1);
        all.into_iter().chain(sizes.map(Generator::Constraints)).collect()
    }

    /// For each decision, whether it is freed.
    pub fn free(
        &self,
        generator: Generator,
        share: f64,
        values: &[i64],
        random: &mut impl Rng,
        budget: &mut Budget,
    ) -> Vec<bool> {
        let count = self.decisions.len();
        budget.pay(count + self.costs.len(), 24);
        let size = ((share * count as f64 + random.random::<f64>()) as usize).max(2).min(count);
        let mut freed = Freed { is_free: vec![false; count], list: Vec::new(), size };
        let value = |at: &u32| self.decisions[*at as usize].read(values);
        let mut order: Vec<u32> = (0..count as u32).collect();
        match generator {
            Generator::Random => {}
            Generator::Stated => return order.iter().map(|_| random.random_bool(share)).collect(),
            Generator::Constraints(class) => {
                for &id in self.classes[class].choose_multiple(random, size) {
                    freed.add(&self.edges[id as usize], random);
                }
            }
            Generator::Connected => self.grow(&mut freed, random),
            Generator::Costly => {
                let excess = |&(weight, var, least, _): &(i64, IntVar, i64, _)| {
                    weight as f64 * (var.read(values) - least) as f64
                };
                // The least of these keys is a draw in proportion to the excess.
                let key = |cost| (-random.random::<f64>().ln() / excess(cost), &cost.3);
                let mut keyed: Vec<_> = self.costs.iter().map(key).collect();
                keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
                freed.size = random.random_range(1..=size.div_ceil(2));
                keyed.iter().for_each(|(_, near)| freed.add(near, random));
                freed.size = size;
                self.grow(&mut freed, random);
            }
            Generator::Blocks | Generator::Window => {
                if generator == Generator::Window {
                    order.retain(|&at| self.falsehoods[at as usize].is_none());
                    order.shuffle(random);
                    order.sort_by_key(value);
                }
                let parts = *[1, 1, 2, 2, 3, 4].choose(random).unwrap_or(&1);
                let length = size.div_ceil(parts).min(order.len());
                for _ in 0..parts {
                    let start = random.random_range(0..(order.len() + length / 2) as u64) as usize;
                    let start = start.saturating_sub(3 * length / 4).min(order.len() - length);
                    freed.add(&order[start..start + length], random);
                }
            }
            Generator::Strings => {
                for var in
                    self.circuit.iter().flat_map(|circuit| circuit.strings(size, values, random))
                {
                    self.owner(var).into_iter().for_each(|at| freed.insert(at as u32));
                }
            }
            Generator::Classes => {
                order.sort_by_key(value);
                let mut classes: Vec<_> = order.chunk_by(|a, b| value(a) == value(b)).collect();
                classes.shuffle(random);
                classes.iter().for_each(|class| freed.add(class, random));
            }
        }
        freed.add(&order, random);
        freed.is_free
    }

    /// Frees neighbours of what is free.
    fn grow(&self, freed: &mut Freed, random: &mut impl Rng) {
        let mut misses = 0;
        for _ in 0..16 * freed.size {
            let before = freed.list.len();
            match freed.list.choose(random) {
                _ if before >= freed.size => break,
                Some(&at) if misses < 32 => {
                    let edge = self.edges_on[at as usize]
                        .choose(random)
                        .map(|&id| &self.edges[id as usize]);
                    let near = edge.into_iter().flat_map(|edge| edge.choose_multiple(random, 4));
                    near.for_each(|&at| freed.insert(at));
                }
                _ => freed.insert(random.random_range(0..self.decisions.len() as u32)),
            }
            misses = if freed.list.len() > before { 0 } else { misses + 1 };
        }
    }
}

/// A set of decisions that grows up to a size.
struct Freed {
    is_free: Vec<bool>,
    list: Vec<u32>,
    size: usize,
}

impl Freed {
    fn insert(&mut self, at: u32) {
        if self.list.len() < self.size && !std::mem::replace(&mut self.is_free[at as usize], true) {
            self.list.push(at);
        }
    }

    /// Adds them all, or as many as fit, at random.
    fn add(&mut self, decisions: &[u32], random: &mut impl Rng) {
        if self.list.len() < self.size {
            decisions.choose_multiple(random, decisions.len()).for_each(|&at| self.insert(at));
        }
    }
}
