//! A hidden variable that has a value whatever its neighbours take is *dropped* with its constraints, so that a key forgets how it came about.

use smallvec::SmallVec;

use super::{Component, Residual};
use crate::engine::{Domains, IntVar};

/// A hidden variable is dropped only if its neighbours have at most this many assignments, and it as many values.
const MAX_TRIALS: u64 = 64;
/// Longer constraints than this are not searched for such variables, and none is tried that has more constraints.
const MAX_SCOPE: usize = 8;
const MAX_USES: usize = 32;

type Few<T> = SmallVec<[T; 8]>;

impl Residual<'_> {
    /// Drops what hidden variables it can from the `touched` constraints, and appends those that go with them.
    pub(super) fn drop_hidden(
        &mut self,
        component: &mut Component,
        domains: &Domains,
        touched: &mut Vec<u32>,
    ) {
        let (graph, offset) = (self.graph, self.graph.vars.len() as u32);
        let mut next = 0;
        while let Some(&at) = touched.get(next) {
            next += 1;
            let scope = Some(graph.scopes.get(at)).filter(|scope| scope.len() <= MAX_SCOPE);
            for &var in scope.unwrap_or_default().iter().filter(|&&var| var as usize >= graph.shown)
            {
                if !self.has(var) || graph.uses.get(var).len() > MAX_USES {
                    continue;
                }
                let uses = graph.uses.get(var).iter().copied();
                let live = Few::from_iter(uses.filter(|&at| self.has(offset + at)));
                if self.always_has_value(var, &live, domains) {
                    self.update(component, var, false);
                    live.iter().for_each(|&at| self.update(component, offset + at, false));
                    touched.extend(live);
                    self.dropped.push(var);
                }
            }
        }
    }

    /// Whether some value of a variable satisfies these constraints, whatever their other variables take.
    fn always_has_value(&mut self, number: u32, live: &[u32], domains: &Domains) -> bool {
        let graph = self.graph;
        let (own, mut others, mut cases) = (graph.vars[number as usize], Few::new(), 1_u64);
        self.cost += 8;
        for &other in live.iter().flat_map(|&at| graph.scopes.get(at)) {
            let var = graph.vars[other as usize];
            if other != number && !domains.is_fixed(var) && !others.contains(&var) {
                others.push(var);
                cases = cases.saturating_mul(domains.size(var));
                if cases.max(domains.size(own)) > MAX_TRIALS {
                    return false;
                }
            }
        }
        (0..cases).all(|mut case| {
            let mut tried = Few::from_iter(others.iter().map(|&var| {
                let rank = case % domains.size(var);
                case /= domains.size(var);
                (var.index(), domains.nth(var, rank))
            }));
            tried.push((own.index(), 0));
            domains.values(own).take(MAX_TRIALS as usize).any(|raw| {
                tried[others.len()].1 = raw;
                self.cost += 32 * live.len();
                let value = |view: IntVar| match tried.iter().find(|pair| pair.0 == view.index()) {
                    Some(&(_, raw)) => view.apply(raw),
                    None => domains.min(view),
                };
                live.iter().all(|&at| graph.constraints[at as usize].holds(&value))
            })
        })
    }

    /// Gives the dropped variables values that suit those of all others, the last dropped first.
    pub fn complete(&self, values: &mut [i64], domains: &Domains) -> Option<()> {
        let (graph, mut is_waiting) = (self.graph, vec![false; self.graph.vars.len()]);
        self.dropped.iter().for_each(|&number| is_waiting[number as usize] = true);
        for &number in self.dropped.iter().rev() {
            is_waiting[number as usize] = false;
            let is_due =
                |&&at: &&u32| graph.scopes.get(at).iter().all(|&var| !is_waiting[var as usize]);
            let var = graph.vars[number as usize];
            domains.values(var).find(|&value| {
                values[var.index()] = value;
                let mut due = graph.uses.get(number).iter().filter(is_due);
                due.all(|&at| graph.constraints[at as usize].holds_in(values))
            })?;
        }
        Some(())
    }
}
