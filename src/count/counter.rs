//! Counting one part, by the method that was chosen.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::method::Method;
use super::{Branch, Scheme, Tally};
use crate::budget::{Budget, Kernel};
use crate::count::components::Components;
use crate::packed::{Join, Packed};
use crate::search::Search;
use crate::solve::symmetry::Group;

/// Up to this many solutions are sooner visited one by one than counted in batches.
const FEW: u128 = 1024;

/// One thread's means of counting parts.
pub(super) struct Counter<'a> {
    pub search: &'a mut Search,
    packed: Option<Packed>,
    join: Option<Join<'a>>,
    components: Option<Components<'a>>,
    /// The whole group, if classes are counted in place of solutions.
    classes: Option<&'a Group>,
    /// A part may be left unfinished once its tally has reached this.
    pub enough: Option<u128>,
}

impl<'a> Counter<'a> {
    /// For one of some threads. A kernel that the options name gets its way, whatever method the parts were cut for.
    pub fn new(
        scheme: &'a Scheme<'_>,
        search: &'a mut Search,
        thread: usize,
        threads: usize,
    ) -> Self {
        let (mut join, mut components) = (None, None);
        match &scheme.method {
            Method::Join(table, classes) if scheme.packed.is_some() => {
                join = Join::new(table, classes, scheme.memory / threads);
            }
            Method::Components(graph, cache) if scheme.kernel != Kernel::Packed => {
                components = Some(Components::new(graph, cache, scheme.limit, thread % 2 == 1));
            }
            _ => {}
        }
        let (packed, classes) = (scheme.packed.clone().map(Packed::new), scheme.classes.as_ref());
        Self { search, packed, join, components, classes, enough: scheme.limit }
    }

    /// Counts the part just entered. A stopped count keeps what it found.
    pub fn count(&mut self, branch: &Branch, budget: &mut Budget) -> Tally {
        let (mut tally, enough, orbit) =
            (Tally::default(), self.enough.unwrap_or(u128::MAX), &branch.orbit);
        let weight = orbit.len().max(1) as u128 * u128::from(branch.weight);
        // The number of solutions that hold each number of the orbit's pairs.
        let mut found = vec![0_u128; orbit.len() + 1];
        let mut many = BigUint::ZERO;
        if self.classes.is_some() {
            self.visit(branch, budget, &mut |_| {
                found[0] += 1;
                found[0] < enough
            });
            tally.add(found[0].into(), 1);
            return tally;
        } else if let Some(components) = self.components.as_mut().filter(|_| orbit.is_empty()) {
            many = components.count(&mut self.search.engine, budget);
        } else if let Some(join) = self.join.as_mut().filter(|_| orbit.is_empty()) {
            found[0] = join.count(self.search.domains(), budget);
        } else if let Some(packed) = self.packed.as_mut().filter(|_| enough > FEW) {
            packed.count(self.search.domains(), orbit, budget, &mut found);
        } else if orbit.is_empty() && self.packed.is_none() {
            let enough = self.enough.map(BigUint::from);
            while enough.as_ref().is_none_or(|enough| many < *enough)
                && let Some(block) = self.search.next_block(budget)
            {
                many += block;
            }
        } else {
            let mut worth = 0;
            self.visit(branch, budget, &mut |values| {
                let k = orbit.iter().filter(|&&(index, value)| values[index] == value).count();
                found[k] += 1;
                worth += weight / k.max(1) as u128;
                worth < enough
            });
        }
        let found = (0_u128..).zip(found.into_iter().map(BigUint::from)).chain([(0, many)]);
        for (k, solutions) in found.filter(|(_, solutions)| *solutions != BigUint::ZERO) {
            tally.add(solutions * weight, k.max(1));
        }
        tally
    }

    /// Passes on the raw values of each solution of the part just entered, or of the least of each class, while more are wanted.
    pub fn visit(
        &mut self,
        branch: &Branch,
        budget: &mut Budget,
        found: &mut dyn FnMut(&[i64]) -> bool,
    ) {
        let (classes, mut scratch) = (self.classes, Vec::new());
        let mut found = |values: &[i64]| {
            classes.is_some_and(|group| !group.is_least(values, branch.anchor, &mut scratch))
                || found(values)
        };
        if let Some(packed) = &mut self.packed {
            return packed.visit(self.search.domains(), budget, &mut |values| {
                if found(values) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        let mut values = Vec::new();
        while self.search.next(budget) {
            values.clear();
            values.extend(self.search.domains().assignment());
            if !found(&values) {
                break;
            }
        }
    }
}
