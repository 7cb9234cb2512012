//! The graph must be strongly connected, with the pruning of Schulte and Tack.
//!
//! A depth-first search splits the nodes into the root's subtrees, and no arc leads to a later one.
//! So the tour goes from the root to the last subtree, and from each subtree to the one before.

use crate::engine::{Context, Domains, Fail, IntVar, Propagator, Reason, Status};

pub(super) struct Reaching {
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
struct Dfs {
    visited: u32,
    first_unseen: usize,
    /// The first numbers of the last subtree and of the current one. The root is a subtree too.
    previous: u32,
    current: u32,
    /// The arcs from the current subtree to the last: how many, and one of them.
    exits: usize,
    exit: (IntVar, i64),
}

impl Reaching {
    pub fn new(next: &[IntVar]) -> Self {
        Self {
            next: next.to_vec(),
            numbers: vec![0; next.len()],
            path: Vec::new(),
            cuts: Vec::new(),
            needs: Vec::new(),
        }
    }

    fn enter(&mut self, node: usize, dfs: &mut Dfs) {
        dfs.visited += 1;
        self.numbers[node] = dfs.visited;
        while self.numbers.get(dfs.first_unseen) > Some(&0) {
            dfs.first_unseen += 1;
        }
        self.path.push(Visit { node, from: 0, low: u32::MAX });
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
    fn leave(&mut self, node: usize, dfs: &mut Dfs, domains: &Domains) -> u32 {
        let (var, mut low) = (self.next[node], u32::MAX);
        for (first, last) in domains.runs(var) {
            let numbers = &self.numbers[first as usize..=last as usize];
            let least = numbers.iter().copied().fold(u32::MAX, u32::min);
            low = low.min(least);
            if least >= dfs.current || (dfs.current == 2 && dfs.exits > 1) {
                continue;
            }
            for (&number, to) in numbers.iter().zip(first..) {
                if number < dfs.previous {
                    self.cuts.push((var, to));
                } else if number < dfs.current {
                    dfs.exits += 1;
                    dfs.exit = (var, to);
                }
            }
        }
        low
    }

    fn search(&mut self, root: usize, domains: &Domains) -> Result<(), Fail> {
        let mut dfs = Dfs {
            visited: 0,
            first_unseen: 0,
            previous: 1,
            current: 2,
            exits: 0,
            exit: (self.next[root], 0),
        };
        self.enter(root, &mut dfs);
        loop {
            let top = self.path.len() - 1;
            let Visit { node, from, low } = self.path[top];
            let from = from.max(dfs.first_unseen);
            if let Some(next) = self.unseen_successor(node, from, domains) {
                self.path[top].from = next + 1;
                self.enter(next, &mut dfs);
                continue;
            } else if top == 0 {
                break;
            }
            self.path.pop();
            let low = low.min(self.leave(node, &mut dfs, domains));
            if low >= self.numbers[node] {
                return Err(Fail);
            }
            self.path[top - 1].low = self.path[top - 1].low.min(low);
            if top == 1 {
                match std::mem::take(&mut dfs.exits) {
                    0 => return Err(Fail),
                    1 => self.needs.push(dfs.exit),
                    _ => {}
                }
                (dfs.previous, dfs.current) = (dfs.current, dfs.visited + 1);
            }
        }
        if dfs.first_unseen < self.next.len() {
            return Err(Fail);
        } else if dfs.previous > 2 {
            let is_early = |&to: &i64| self.numbers[to as usize] < dfs.previous;
            let early = domains.values(self.next[root]).filter(is_early);
            self.cuts.extend(early.map(|to| (self.next[root], to)));
        }
        Ok(())
    }
}

impl Propagator for Reaching {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        // While many paths, but for one that a search may have halved, can go on to nearly any other, there is little to find.
        let sizes = self.next.iter().map(|&var| context.size(var)).filter(|&size| size > 1);
        let (open, _, second) = sizes
            .fold((0, u64::MAX, u64::MAX), |(open, least, second), size| {
                (open + 1, least.min(size), second.min(least.max(size)))
            });
        if open > 128 && 8 * second > 7 * open {
            return Ok(Status::Fixpoint);
        }
        let root = super::root(&self.next, context);
        self.numbers.fill(0);
        self.path.clear();
        self.cuts.clear();
        self.needs.clear();
        self.search(root, context)?;
        // The pruning has no short reasons.
        if context.is_learning() {
            return Ok(Status::Fixpoint);
        }
        for &(var, to) in &self.cuts {
            context.remove(var, to)?;
        }
        for &(var, to) in &self.needs {
            context.fix(var, to)?;
        }
        Ok(Status::Again)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        super::explain(&self.next, reason);
    }
}
