//! Where a count is cut. Shards of different builds must agree on it.

use super::Scheme;
use super::method::Method;
use crate::budget::{BIT, log_size};
use crate::engine::{IntVar, Literal, Op};
use crate::search::Search;
use crate::solve::split::{Cut, Halves};

/// A domain of more values than this is cut in the middle, rather than a value at a time.
const BISECT_ABOVE: u64 = 64;

impl Cut for Scheme<'_> {
    fn cut(&self, search: &mut Search) -> (u64, Option<Halves>) {
        let decision = self.decide(search);
        let halves = decision.map(|decision| [vec![decision], vec![!decision]]);
        // Each value of the next variable is searched, but of the others propagation spares most.
        let domains = search.domains();
        let next = decision.map_or(0, |decision| log_size(domains.size(decision.var)));
        let others = domains.sizes().map(log_size).sum::<u64>().saturating_sub(next);
        let cost = next + others * 7 / 16;
        let Method::Join(table, classes) = &self.method else { return (cost, halves) };
        // A join repeats no work if it is cut between its classes.
        let mut lines = classes.lines(table, domains);
        let without = |half: Vec<Literal>| half.into_iter().map(|literal| !literal).collect();
        let halves = lines.next().map(|line| line.map(without)).or(halves);
        (cost / 8 + lines.count() as u64 * BIT, halves)
    }

    fn is_stepwise(&self) -> bool {
        false
    }
}

impl Scheme<'_> {
    /// The method's own decision, if it keeps solutions apart, as one on a hidden variable does not.
    fn decide(&self, search: &mut Search) -> Option<Literal> {
        let mut decision = search.decision()?;
        let domains = search.domains();
        let is_open = |&var: &IntVar| !search.is_hidden(var) && !domains.is_fixed(var);
        let chosen = match &self.method {
            Method::Components(graph, _) => graph.order().iter().copied().find(is_open),
            _ => {
                self.tie_order.iter().copied().filter(is_open).min_by_key(|&var| domains.size(var))
            }
        };
        if let Some(var) = chosen {
            decision = Literal::new(var, Op::Eq, domains.min(var));
        } else if !is_open(&decision.var) {
            let vars =
                (self.needs_parts || domains.is_fixed(decision.var)).then(|| self.model.vars())?;
            let var = vars.filter(is_open).min_by_key(|&var| domains.size(var))?;
            decision = Literal::new(var, Op::Eq, domains.min(var));
        }
        let var = decision.var;
        if domains.size(var) > BISECT_ABOVE {
            decision = Literal::new(var, Op::Le, domains.min(var).midpoint(domains.max(var) - 1));
        }
        Some(decision)
    }
}
