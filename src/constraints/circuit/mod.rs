//! Successors form one tour through every node.

mod connected;
mod narrow;
mod subcircuit;

use super::all_different::all_different;
use super::scc::Graph;
use super::{Builtin, Relation, Scope, Substitution, Values, all_of};
use crate::engine::{
    Consistency, Context, Domains, Event, Fail, IntVar, Priority, Propagator, Reason, Setup, Status,
};
use connected::Reaching;
use narrow::Narrow;
pub(crate) use subcircuit::Subcircuit;
pub use subcircuit::subcircuit;

/// Requires the arcs from each node `i` to `successors[i]`, counting from 0, to form one cycle.
///
/// As in MiniZinc, no node is its own successor: it fails on one node, and holds on an empty list.
///
/// ```
/// # use ferz::{Model, Solver, circuit};
/// let mut model = Model::new();
/// let next = model.int_vars(5, 0..5);
/// model.post(circuit(&next));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 24);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn circuit(successors: impl IntoIterator<Item = impl Into<IntVar>>) -> Relation {
    Relation::new(Circuit { successors: super::collect(successors) })
}

#[derive(Clone)]
pub(crate) struct Circuit {
    pub successors: Vec<IntVar>,
}

impl Builtin for Circuit {
    fn scope(&self) -> Scope<'_> {
        Scope::Listed(&self.successors)
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.vars(&mut self.successors);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let len = self.successors.len();
        let next =
            |&node: &i64| self.successors.get(usize::try_from(node).ok()?).map(|&var| value(var));
        let mut tour = std::iter::successors(next(&0), next).take(len);
        let steps = tour.position(|node| node == 0).map_or(0, |at| at + 1);
        steps == len && steps != 1
    }

    fn decomposition(&self) -> Option<Relation> {
        let moves = all_of(self.successors.iter().zip(0..).map(|(var, node)| var.ne(node)));
        Some(if self.successors.is_empty() { moves } else { moves & one_cycle(&self.successors)? })
    }

    /// The ends of each path of fixed successors.
    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let next = |node: usize| domains.value(self.successors[node]).map(|to| to as usize);
        let mut is_entered = vec![false; self.successors.len()];
        (0..self.successors.len()).filter_map(next).for_each(|node| is_entered[node] = true);
        for first in (0..self.successors.len()).filter(|&node| !is_entered[node]) {
            let last = std::iter::successors(Some(first), |&node| next(node)).last();
            residue.extend([first, last.unwrap_or(first)].map(|node| node as i64));
        }
        true
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let len = self.successors.len();
        for (&var, node) in self.successors.iter().zip(0..) {
            setup.set_min(var, 0)?;
            setup.set_max(var, len as i64 - 1)?;
            setup.remove(var, node)?;
        }
        all_different(&self.successors).consistency(Consistency::Domain).post(setup)?;
        if len > 3 {
            let chains = Chains { next: self.successors.clone(), is_entered: vec![false; len] };
            setup.add(chains, Priority::Medium).on(Event::Fixed, &self.successors);
            match len {
                ..=64 if !setup.learns => {
                    setup.add(Narrow::new(&self.successors), Priority::Medium)
                }
                _ => setup.add(Reaching::new(&self.successors), Priority::Slow),
            }
            .on(Event::Domain, &self.successors);
        }
        Ok(())
    }
}

/// That the successors are a permutation, and the nodes that it moves are one piece. `None` if there are too many.
fn one_cycle(next: &[IntVar]) -> Option<Relation> {
    let distinct = all_different(next).decomposition()?;
    let in_range = all_of(next.iter().flat_map(|var| [var.ge(0), var.lt(next.len() as i64)]));
    let moves = next.iter().zip(0..).map(|(var, node)| var.ne(node));
    let pairs = (0..next.len()).flat_map(|from| (0..next.len()).map(move |to| (from, to)));
    let arcs = pairs
        .filter(|(from, to)| from != to)
        .map(|(from, to)| (from, to, next[from].eq(to as i64)));
    Some(in_range & distinct & super::connected(moves, arcs))
}

/// A chain of fixed arcs may not close until it holds every node.
struct Chains {
    next: Vec<IntVar>,
    is_entered: Vec<bool>,
}

impl Propagator for Chains {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let len = self.next.len();
        self.is_entered.fill(false);
        for node in self.next.iter().filter_map(|&var| context.value(var)) {
            self.is_entered[node as usize] = true;
        }
        for start in (0..len).filter(|&node| !self.is_entered[node]) {
            let (mut end, mut nodes) = (start, 1);
            while let Some(next) = context.value(self.next[end]).filter(|_| nodes < len) {
                (end, nodes) = (next as usize, nodes + 1);
            }
            if nodes < len {
                context.remove(self.next[end], start as i64)?;
                if context.is_fixed(self.next[end]) {
                    return Ok(Status::Again);
                }
            }
        }
        Ok(Status::Fixpoint)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        explain(&self.next, reason);
    }
}

/// Where a search starts: at the end of node 0's chain, as a fixed root has only one subtree.
fn root(next: &[IntVar], domains: &Domains) -> usize {
    let follow = |&node: &usize| domains.value(next[node]).map(|to| to as usize);
    let chain = std::iter::successors(Some(0), follow).take(next.len());
    chain.last().unwrap_or(0)
}

/// Cites a short cycle, or else the arcs missing from a smallest set of nodes that has no way out.
fn explain(next: &[IntVar], reason: &mut Reason<'_>) {
    let focus = next.iter().position(|&var| reason.is_focus(var));
    let follow = |&node: &usize| reason.value(next[node]).map(|to| to as usize);
    let chain: Vec<usize> = std::iter::successors(focus, follow).take(next.len()).collect();
    if let Some(length) = chain.iter().skip(1).position(|&node| Some(node) == focus) {
        return chain[..=length].iter().for_each(|&node| reason.add_domain(next[node]));
    }
    let mut graph = Graph::default();
    graph.clear();
    for &var in next {
        reason.values(var).for_each(|to| graph.add_arcs(to as usize..to as usize + 1));
        graph.add_node(false);
    }
    if !graph.split() {
        return reason.add_all();
    }
    let labels = graph.components();
    let mut nodes: Vec<usize> = (0..next.len()).collect();
    nodes.sort_by_key(|&node| labels[node]);
    let stays = |&node: &usize| graph.arcs(node).iter().all(|to| labels[to.start] == labels[node]);
    let closed =
        nodes.chunk_by(|&a, &b| labels[a] == labels[b]).filter(|set| set.iter().all(stays));
    for &node in closed.min_by_key(|set| set.len()).unwrap_or_default() {
        if let Some(to) = reason.value(next[node]) {
            reason.add(next[node].eq(to));
        } else {
            let outside = (0..next.len()).filter(|&to| labels[to] != labels[node]);
            outside.for_each(|to| reason.add(next[node].ne(to as i64)));
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Kernel, Model, Options, Solver};

    #[test]
    fn the_arcs_form_one_cycle() {
        check(Strength::Checked, |case| {
            let len = case.int(0..=5);
            let vars: Vec<_> = (0..len).map(|_| case.var_in(-1..=len)).collect();
            case.post(circuit(&vars), &vars, move |v| {
                let reaches = |from: i64, to: i64| {
                    (1..=len).any(|steps| (0..steps).fold(from, |at, _| v[at as usize]) == to)
                };
                (0..len).all(|i| (0..len).contains(&v[i as usize]) && v[i as usize] != i)
                    && (0..len).all(|i| (0..len).all(|j| reaches(i, j)))
            });
        });
    }

    fn tours(arcs: &[Vec<i64>], at: usize, seen: u128) -> u128 {
        let is_last = seen.count_ones() as usize == arcs.len();
        let onward = |&to: &i64| match seen >> to & 1 {
            0 => tours(arcs, to as usize, seen | 1 << to),
            _ => u128::from(is_last && to == 0),
        };
        arcs[at].iter().map(onward).sum()
    }

    #[test]
    fn sparse_graphs_have_as_many_tours_as_a_plain_walk_finds() {
        let mut total = 0;
        for seed in 0..400 {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            let (len, extra) = if seed % 8 == 0 { (80, 0.004) } else { (11, 0.25) };
            let arcs: Vec<Vec<i64>> = (0..len)
                .map(|i| {
                    let is_arc = |&j: &i64| j == (i + 7) % len || random.random_bool(extra);
                    (0..len).filter(is_arc).collect()
                })
                .collect();
            let mut model = Model::new();
            let vars: Vec<_> = arcs.iter().map(|to| model.int_var_from(to.clone())).collect();
            model.post(circuit(vars));
            let solver = Solver::new(&model).options(Options::new().kernel(Kernel::General));
            let expected = tours(&arcs, 0, 1);
            assert_eq!(solver.count().unwrap().complete(), Ok(expected), "{seed}");
            total += expected;
        }
        assert!(total > 1000);
    }
}
