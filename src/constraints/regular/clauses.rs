//! The layered graph as clauses, so that nogoods can speak of the automaton's states.
//!
//! Each state of a layer and each edge between two has a Boolean, which needs a way in and a way out.

use super::Regular;
use crate::constraints::table::clauses::post_supports;
use crate::engine::{Domains, Fail, Literal, Setup};

/// The transitions of one step as `(from, to, value)`, in order.
type Step = Vec<(usize, usize, i64)>;

/// The most transitions that are unrolled, in all steps together.
const MAX_TRANSITIONS: usize = 1 << 22;

impl Regular {
    /// The transitions that lie on an accepted word, unless more than `most` are reached.
    pub fn unroll(&self, domains: &Domains, most: usize) -> Option<Vec<Step>> {
        let (mut states, mut steps, mut total) = (vec![self.start], Vec::new(), 0);
        for &var in &self.vars {
            let all = &self.transitions;
            let leaving = |&state: &usize| {
                all[all.partition_point(|t| t.0 < state)..].iter().take_while(move |t| t.0 == state)
            };
            let possible = states.iter().flat_map(leaving).filter(|t| domains.contains(var, t.1));
            let mut step: Step = possible.map(|&(from, value, to)| (from, to, value)).collect();
            step.sort_unstable();
            step.dedup();
            states = super::distinct(step.iter().map(|t| t.1));
            total += step.len();
            steps.push(Some(step).filter(|_| total <= most)?);
        }
        states.retain(|&state| self.accepts[state]);
        for step in steps.iter_mut().rev() {
            step.retain(|t| states.binary_search(&t.1).is_ok());
            states = super::distinct(step.iter().map(|t| t.0));
        }
        Some(steps)
    }
}

/// The same, if their clauses are worth it, and there is room.
pub fn unroll(regular: &Regular, setup: &mut Setup) -> Option<Vec<Step>> {
    let steps = regular.unroll(setup, MAX_TRANSITIONS)?;
    let edges = |step: &Step| step.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).count();
    let is_binary = regular.vars.iter().all(|&var| setup.size(var) <= 2);
    let most = setup.tuning.propagators.encoded_edges * steps.len();
    if is_binary && steps.iter().map(edges).sum::<usize>() > most {
        return None;
    }
    setup.encodes(steps.iter().map(|step| 8 * edges(step) + 2 * step.len()).sum()).then_some(steps)
}

pub fn post(regular: &Regular, steps: &[Step], setup: &mut Setup) -> Result<(), Fail> {
    let mut before = vec![(regular.start, Literal::from(setup.auxiliary(1, 1)))];
    for (&var, step) in regular.vars.iter().zip(steps) {
        let targets = super::distinct(step.iter().map(|t| t.1));
        let after: Vec<(usize, Literal)> =
            targets.iter().map(|&it| (it, setup.boolean())).collect();
        let (mut ways_in, mut supports) = (vec![Vec::new(); after.len()], Vec::new());
        for (leaving, &(_, from)) in step.chunk_by(|a, b| a.0 == b.0).zip(&before) {
            let mut ways_out = Vec::new();
            for edge in leaving.chunk_by(|a, b| a.1 == b.1) {
                let target = targets.partition_point(|&state| state < edge[0].1);
                // The only way out of a state is taken exactly when the state is reached.
                let is_taken = if edge.len() == leaving.len() { from } else { setup.boolean() };
                if is_taken != from {
                    setup.add_clause([!is_taken, from])?;
                    ways_out.push(is_taken);
                }
                setup.add_clause([!is_taken, after[target].1])?;
                let has = |value: &i64| edge.binary_search_by_key(value, |t| t.2).is_ok();
                if setup.size(var) > edge.len() as u64 + 2 {
                    setup.add_clause(edge.iter().map(|t| var.eq(t.2)).chain([!is_taken]))?;
                } else {
                    let others: Vec<i64> = setup.values(var).filter(|value| !has(value)).collect();
                    others.iter().try_for_each(|&it| setup.add_clause([!is_taken, var.ne(it)]))?;
                }
                ways_in[target].push(is_taken);
                supports.extend(edge.iter().map(|t| (t.2, is_taken)));
            }
            if !ways_out.is_empty() {
                setup.add_clause(ways_out.into_iter().chain([!from]))?;
            }
        }
        for (ways_in, &(_, state)) in ways_in.into_iter().zip(&after) {
            setup.add_clause(ways_in.into_iter().chain([!state]))?;
        }
        post_supports(var, supports, setup)?;
        before = after;
    }
    Ok(())
}
