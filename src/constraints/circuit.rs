//! Successors form one tour through every node.

use super::all_different::all_different;
use crate::engine::{Context, Domains, Event, Fail, IntVar, Priority, Propagator, Setup, Status};
use crate::model::Constraint;

/// Requires the arcs from each node `i` to `successors[i]`, counting from 0, to form one cycle.
///
/// As in MiniZinc, no node is its own successor: one node has no circuit, and no nodes have one.
///
/// ```
/// # use ferz::{Model, Solver, circuit};
/// let mut model = Model::new();
/// let next = model.int_vars(5, 0..5);
/// model.post(circuit(&next));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 24);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn circuit(successors: impl IntoIterator<Item = impl Into<IntVar>>) -> impl Constraint {
    Circuit(super::collect(successors))
}

struct Circuit(Vec<IntVar>);

impl Constraint for Circuit {
    fn vars(&self) -> &[IntVar] {
        &self.0
    }

    fn holds(&self, values: &[i64]) -> bool {
        let next = |&node: &i64| values.get(usize::try_from(node).ok()?).copied();
        let mut tour = std::iter::successors(next(&0), next).take(values.len());
        let steps = tour.position(|node| node == 0).map_or(0, |at| at + 1);
        steps == values.len() && steps != 1
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let len = self.0.len();
        for (&var, node) in self.0.iter().zip(0..) {
            setup.set_min(var, 0)?;
            setup.set_max(var, len as i64 - 1)?;
            setup.remove(var, node)?;
        }
        all_different(&self.0).post(setup)?;
        if len > 3 {
            let chains = Chains {
                next: self.0.clone(),
                is_entered: vec![false; len],
            };
            setup
                .add(chains, Priority::Medium)
                .on(Event::Fixed, &self.0);
            let connected = Connected {
                next: self.0.clone(),
                numbers: vec![0; len],
                path: Vec::new(),
                cuts: Vec::new(),
                needs: Vec::new(),
            };
            setup
                .add(connected, Priority::Slow)
                .on(Event::Domain, &self.0);
        }
        Ok(())
    }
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
}

/// The graph must be strongly connected, with the pruning of Schulte and Tack.
///
/// A depth-first search splits the nodes into the root's subtrees, and no arc leads to a later one.
/// So the tour goes from the root to the last subtree, and from each subtree to the one before.
struct Connected {
    next: Vec<IntVar>,
    /// The order of visits, from 1; 0 for a node not yet seen.
    numbers: Vec<u32>,
    path: Vec<Visit>,
    /// The arcs found impossible, and those found necessary.
    cuts: Vec<(IntVar, i64)>,
    needs: Vec<(IntVar, i64)>,
}

#[derive(Clone, Copy)]
struct Visit {
    node: usize,
    /// The successors below this one are seen.
    from: usize,
    /// The least number that an arc from its finished subtrees reaches.
    low: u32,
}

/// How far a search has come.
struct Progress {
    visited: u32,
    first_unseen: usize,
    /// The first numbers of the last subtree and of the current one. The root is a subtree too.
    previous: u32,
    current: u32,
    /// The arcs from the current subtree to the last: how many, and one of them.
    exits: usize,
    exit: (IntVar, i64),
}

impl Connected {
    fn enter(&mut self, node: usize, progress: &mut Progress) {
        progress.visited += 1;
        self.numbers[node] = progress.visited;
        while self.numbers.get(progress.first_unseen) > Some(&0) {
            progress.first_unseen += 1;
        }
        self.path.push(Visit {
            node,
            from: 0,
            low: u32::MAX,
        });
    }

    fn unseen_successor(&self, node: usize, mut from: usize, domains: &Domains) -> Option<usize> {
        loop {
            from = domains.value_from(self.next[node], from as i64)? as usize;
            match self.numbers[from..].iter().position(|&n| n == 0)? {
                0 => return Some(from),
                seen => from += seen,
            }
        }
    }

    /// Sorts out the arcs of a node whose successors are all seen, and returns their least number.
    fn leave(&mut self, node: usize, progress: &mut Progress, domains: &Domains) -> u32 {
        let (var, mut low) = (self.next[node], u32::MAX);
        for (first, last) in domains.runs(var) {
            let numbers = &self.numbers[first as usize..=last as usize];
            let least = numbers.iter().copied().fold(u32::MAX, u32::min);
            low = low.min(least);
            if least >= progress.current || (progress.current == 2 && progress.exits > 1) {
                continue;
            }
            for (&number, to) in numbers.iter().zip(first..) {
                if number < progress.previous {
                    self.cuts.push((var, to));
                } else if number < progress.current {
                    progress.exits += 1;
                    progress.exit = (var, to);
                }
            }
        }
        low
    }

    fn search(&mut self, root: usize, domains: &Domains) -> Result<(), Fail> {
        let mut progress = Progress {
            visited: 0,
            first_unseen: 0,
            previous: 1,
            current: 2,
            exits: 0,
            exit: (self.next[root], 0),
        };
        self.enter(root, &mut progress);
        loop {
            let top = self.path.len() - 1;
            let Visit { node, from, low } = self.path[top];
            let from = from.max(progress.first_unseen);
            if let Some(next) = self.unseen_successor(node, from, domains) {
                self.path[top].from = next + 1;
                self.enter(next, &mut progress);
                continue;
            } else if top == 0 {
                break;
            }
            self.path.pop();
            let low = low.min(self.leave(node, &mut progress, domains));
            if low >= self.numbers[node] {
                return Err(Fail);
            }
            self.path[top - 1].low = self.path[top - 1].low.min(low);
            if top == 1 {
                match std::mem::take(&mut progress.exits) {
                    0 => return Err(Fail),
                    1 => self.needs.push(progress.exit),
                    _ => {}
                }
                (progress.previous, progress.current) = (progress.current, progress.visited + 1);
            }
        }
        if progress.first_unseen < self.next.len() {
            return Err(Fail);
        } else if progress.previous > 2 {
            let is_early = |&to: &i64| self.numbers[to as usize] < progress.previous;
            let early = domains.values(self.next[root]).filter(is_early);
            self.cuts.extend(early.map(|to| (self.next[root], to)));
        }
        Ok(())
    }
}

impl Propagator for Connected {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        // Only an unfixed root can have several subtrees.
        let mut root = 0;
        for _ in 0..self.next.len() {
            match context.value(self.next[root]) {
                Some(next) => root = next as usize,
                None => break,
            }
        }
        self.numbers.fill(0);
        self.path.clear();
        self.cuts.clear();
        self.needs.clear();
        self.search(root, context)?;
        for &(var, to) in &self.cuts {
            context.remove(var, to)?;
        }
        for &(var, to) in &self.needs {
            context.fix(var, to)?;
        }
        Ok(Status::Again)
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
            let (len, extra) = if seed % 8 == 0 {
                (80, 0.004)
            } else {
                (11, 0.25)
            };
            let arcs: Vec<Vec<i64>> = (0..len)
                .map(|i| {
                    let is_arc = |&j: &i64| j == (i + 7) % len || random.random_bool(extra);
                    (0..len).filter(is_arc).collect()
                })
                .collect();
            let mut model = Model::new();
            let vars: Vec<_> = arcs
                .iter()
                .map(|to| model.int_var_from(to.clone()))
                .collect();
            model.post(circuit(vars));
            let solver = Solver::new(&model).options(Options::new().kernel(Kernel::General));
            let expected = tours(&arcs, 0, 1);
            assert_eq!(solver.count().unwrap().complete(), Ok(expected), "{seed}");
            total += expected;
        }
        assert!(total > 1000);
    }
}
