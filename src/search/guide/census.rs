//! All solutions of a subtree, and those that are left at each depth of a search through it.

use crate::budget::Budget;
use crate::engine::{Domains, IntVar};

pub(super) struct Census {
    vars: Vec<IntVar>,
    /// The values of those variables. The solutions that fit a node come first.
    solutions: Vec<Box<[i64]>>,
    /// For some nodes on the search's path, the depth and the number of solutions that fit.
    fitting: Vec<(usize, usize)>,
}

impl Census {
    pub fn new(vars: Vec<IntVar>, solutions: Vec<Box<[i64]>>) -> Self {
        Self { vars, solutions, fitting: Vec::new() }
    }

    pub fn start_over(&mut self) {
        self.fitting.clear();
    }

    /// Whether a solution fits the domains. It must be asked about each open node in turn.
    pub fn has_any(&mut self, depth: usize, domains: &Domains, budget: &mut Budget) -> bool {
        while self.fitting.pop_if(|&mut (at, _)| at > depth).is_some() {}
        let before = self.fitting.last().map_or(self.solutions.len(), |&(_, count)| count);
        self.fitting.pop_if(|&mut (at, _)| at == depth);
        let mut count = 0;
        for at in 0..before {
            let mut pairs = self.vars.iter().zip(&self.solutions[at]);
            if pairs.all(|(&var, &value)| domains.contains(var, value)) {
                self.solutions.swap(count, at);
                count += 1;
            }
        }
        budget.pay(before, self.vars.len() as u64);
        self.fitting.push((depth, count));
        count > 0
    }
}
