//! Successors form one tour through the nodes that are not their own successor.

use super::one_cycle;
use crate::constraints::all_different::all_different;
use crate::constraints::graph::{Edge, Network, Pieces};
use crate::constraints::{Builtin, Relation, Scope, Substitution, Values, all_of, collect};
use crate::engine::{
    Consistency, Context, Event, Fail, IntVar, Priority, Propagator, Reason, Setup, Status,
};

/// With more arcs for each node than this, a graph so rarely falls apart that it does not pay to look.
const MAX_MEAN_DEGREE: u64 = 32;

/// Like [`circuit`](crate::circuit), but a node may stay out of the cycle by being its own successor. All of them may.
///
/// ```
/// # use ferz::{Model, Solver, subcircuit};
/// let mut model = Model::new();
/// let next = model.int_vars(3, 0..3);
/// model.post(subcircuit(&next));
/// // No cycle, three of two nodes, and two of all three.
/// assert_eq!(Solver::new(&model).count()?.complete()?, 6);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn subcircuit(successors: impl IntoIterator<Item = impl Into<IntVar>>) -> Relation {
    Relation::new(Subcircuit { successors: collect(successors) })
}

#[derive(Clone)]
pub(crate) struct Subcircuit {
    pub successors: Vec<IntVar>,
}

impl Builtin for Subcircuit {
    fn scope(&self) -> Scope<'_> {
        Scope::Listed(&self.successors)
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.vars(&mut self.successors);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let next =
            |&node: &i64| self.successors.get(usize::try_from(node).ok()?).map(|&var| value(var));
        let mut moved = (0..self.successors.len() as i64).filter(|node| next(node) != Some(*node));
        let Some(first) = moved.next() else { return true };
        let count = 1 + moved.count();
        let mut tour = std::iter::successors(next(&first), next).take(count);
        tour.position(|node| node == first) == Some(count - 1)
    }

    fn decomposition(&self) -> Option<Relation> {
        let stays = self.successors.iter().zip(0..).map(|(var, node)| var.eq(node));
        Some(one_cycle(&self.successors)? | all_of(stays))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (next, len) = (&self.successors, self.successors.len());
        for &var in next {
            setup.set_min(var, 0)?;
            setup.set_max(var, len as i64 - 1)?;
        }
        all_different(next).consistency(Consistency::Domain).post(setup)?;
        let closing = Closing { next: next.clone(), is_seen: vec![false; len] };
        setup.add(closing, Priority::Medium).on(Event::Domain, next);
        if next.iter().map(|&var| setup.size(var)).sum::<u64>() <= MAX_MEAN_DEGREE * len as u64 {
            let (mut nodes, mut edges) = (Vec::new(), Vec::new());
            for (from, &var) in next.iter().enumerate() {
                nodes.push(var.ne(from as i64));
                for to in setup.values(var).filter(|&to| to != from as i64) {
                    edges.push(Edge { from, to: to as usize, literal: var.eq(to) });
                }
            }
            Pieces::post(Network::new(&nodes, &edges, setup), None, setup);
        }
        Ok(())
    }
}

/// A chain of fixed arcs may not close while a node outside it must be visited. Once one has, all other nodes stay out.
struct Closing {
    next: Vec<IntVar>,
    is_seen: Vec<bool>,
}

impl Closing {
    /// Where a node leads, if that is fixed and is another node.
    fn onward(&self, node: usize, context: &Context) -> Option<usize> {
        context.value(self.next[node]).map(|to| to as usize).filter(|&to| to != node)
    }

    /// Marks the chain from a node, up to its end or to a marked node.
    /// Returns its last node, and how many of its nodes must be visited.
    fn mark_chain(&mut self, mut node: usize, context: &Context) -> (usize, usize) {
        let mut needed = 0;
        loop {
            self.is_seen[node] = true;
            needed += usize::from(!context.contains(self.next[node], node as i64));
            match self.onward(node, context) {
                Some(to) if !self.is_seen[to] => node = to,
                _ => return (node, needed),
            }
        }
    }
}

/// The note is a node of the cycle.
impl Propagator for Closing {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let len = self.next.len();
        let is_needed = |&node: &usize| !context.contains(self.next[node], node as i64);
        let needed = (0..len).filter(is_needed).count();
        let mut starts: Vec<usize> =
            (0..len).filter(|&node| self.onward(node, context).is_some()).collect();
        // The nodes that no arc enters come first, so that each chain is followed from its start.
        self.is_seen.fill(false);
        for &node in &starts {
            self.is_seen[context.min(self.next[node]) as usize] = true;
        }
        starts.sort_by_key(|&node| self.is_seen[node]);
        self.is_seen.fill(false);
        for start in starts {
            if self.is_seen[start] {
                continue;
            }
            let (end, within) = self.mark_chain(start, context);
            context.note(start);
            if self.onward(end, context) == Some(start) {
                self.is_seen.fill(false);
                self.mark_chain(start, context);
                for node in (0..len).filter(|&node| !self.is_seen[node]) {
                    context.fix(self.next[node], node as i64)?;
                }
                break;
            } else if within < needed && !context.is_fixed(self.next[end]) {
                context.remove(self.next[end], start as i64)?;
                if context.is_fixed(self.next[end]) {
                    break;
                }
            }
        }
        Ok(Status::Again)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        let (start, mut is_in_cycle) = (reason.note(), vec![false; self.next.len()]);
        let mut node = start;
        while !std::mem::replace(&mut is_in_cycle[node], true) {
            let Some(to) = reason.value(self.next[node]) else { return reason.add_all() };
            reason.add(self.next[node].eq(to));
            node = to as usize;
        }
        let is_visited = |&node: &usize| self.next[node].ne(node as i64);
        let outside = (0..self.next.len()).filter(|&node| !is_in_cycle[node]);
        match reason.earliest(outside, is_visited) {
            Some(other) if node == start => reason.add(is_visited(&other)),
            _ => reason.add_all(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Learning, Model, Options, Solver};

    #[test]
    fn the_nodes_that_move_form_one_cycle() {
        check(Strength::Checked, |case| {
            let len = case.int(0..=5);
            let vars: Vec<_> = (0..len).map(|_| case.var_in(-1..=len)).collect();
            case.post(subcircuit(&vars), &vars, move |v| {
                let reaches = |from: i64, to: i64| {
                    (1..=len).any(|steps| (0..steps).fold(from, |at, _| v[at as usize]) == to)
                };
                let moved: Vec<i64> = (0..len).filter(|&i| v[i as usize] != i).collect();
                v.iter().all(|to| (0..len).contains(to))
                    && moved.iter().all(|&i| moved.iter().all(|&j| reaches(i, j)))
            });
        });
    }

    #[test]
    fn complete_graphs_have_the_published_numbers_of_cycles() {
        // OEIS A121726. The spare nodes stay out, and make the graph too dense for the search for pieces.
        for (len, spare) in [(7, 0), (7, 120)] {
            let mut model = Model::new();
            let next = model.int_vars(len + spare, 0..(len + spare) as i64);
            model.post(subcircuit(&next));
            (len..len + spare).for_each(|node| model.post(next[node].eq(node as i64)));
            for learning in [Learning::Off, Learning::On] {
                let options = Options::new().learning(learning).presolve(false);
                let listed = Solver::new(&model).options(options).solutions().unwrap();
                assert_eq!(listed.count(), 2366);
            }
        }
    }
}
