//! Two permutations undo each other.

use super::all_different::{check_size, domain};
use super::{Builtin, Relation, Scope, Substitution, Values, all_of, collect};
use crate::engine::{
    Context, Domains, Event, Fail, IntVar, Literal, Priority, Propagator, Reversible, Setup, Status,
};
use crate::error::Error;

/// Requires `forward[i] = j` exactly when `backward[j] = i`, counting from 0.
///
/// The two lists must have the same length. Propagation is domain consistent.
///
/// ```
/// # use ferz::{Model, Solver, inverse};
/// let mut model = Model::new();
/// let (job_of, worker_of) = (model.int_vars(3, 0..3), model.int_vars(3, 0..3));
/// model.post(inverse(&job_of, &worker_of));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 6);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn inverse(
    forward: impl IntoIterator<Item = impl Into<IntVar>>,
    backward: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Relation {
    Relation::new(Inverse { forward: collect(forward), backward: collect(backward) })
}

/// With longer lists than this, there are too many pairs to state one by one.
const MAX_DECOMPOSED: usize = 500;

#[derive(Clone)]
pub(crate) struct Inverse {
    pub forward: Vec<IntVar>,
    pub backward: Vec<IntVar>,
}

impl Builtin for Inverse {
    fn scope(&self) -> Scope<'_> {
        self.forward.iter().chain(&self.backward).copied().collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.vars(&mut self.forward);
        by.vars(&mut self.backward);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let undo = |j: i64| self.backward.get(usize::try_from(j).ok()?).map(|&var| value(var));
        self.forward.len() == self.backward.len()
            && self.forward.iter().zip(0..).all(|(&var, i)| undo(value(var)) == Some(i))
    }

    fn mistake(&self) -> Option<Error> {
        let (one, other) = (self.forward.len(), self.backward.len());
        (one != other).then(|| {
            Error::Invalid(format!(
                "an inverse has lists of {one} and {other} variables, but they must be equally long"
            ))
        })
    }

    fn decomposition(&self) -> Option<Relation> {
        let len = self.forward.len();
        if len > MAX_DECOMPOSED {
            return None;
        }
        let within = self.forward.iter().flat_map(|var| [var.ge(0), var.lt(len as i64)]);
        let undone = self.pairs().map(|(forward, backward)| !forward | backward);
        Some(all_of(within) & all_of(undone))
    }

    /// The pairs that are made have left the other domains.
    fn residue(&self, _: &Domains, _: &mut Vec<i64>) -> bool {
        true
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (len, vars) = (self.forward.len(), self.scope());
        check_size("an inverse", len, len, setup)?;
        if setup.encodes(4 * len * len) {
            return self.post_clauses(setup);
        }
        let mut seen = Vec::new();
        for &var in vars.iter() {
            setup.set_min(var, 0)?;
            setup.set_max(var, len as i64 - 1)?;
            for first in (0..len).step_by(64) {
                seen.push(setup.reversible(bits(0, (len - first).min(64) as i64 - 1) as i64));
            }
        }
        let sizes = vars.iter().map(|_| setup.reversible(len as i64)).collect();
        let channel =
            Channel { vars: vars.to_vec(), seen, sizes, words: vec![0; len.div_ceil(64)] };
        setup.add(channel, Priority::Medium).on(Event::Domain, vars.iter());
        domain::post(&self.forward, setup);
        Ok(())
    }
}

impl Inverse {
    /// `forward[i] = j` and `backward[j] = i`, for each `i` and `j`.
    pub fn pairs(&self) -> impl Iterator<Item = (Literal, Literal)> + '_ {
        self.forward
            .iter()
            .zip(0..)
            .flat_map(|(x, i)| self.backward.iter().zip(0..).map(move |(y, j)| (x.eq(j), y.eq(i))))
    }

    fn post_clauses(&self, setup: &mut Setup) -> Result<(), Fail> {
        for &var in self.scope().iter() {
            setup.keep_runs(var, &[(0, self.forward.len() as i64 - 1)])?;
        }
        for (forward, backward) in self.pairs() {
            setup.add_clause([!forward, backward])?;
            setup.add_clause([forward, !backward])?;
        }
        Ok(())
    }
}

/// The bits from `first` to `last`.
fn bits(first: i64, last: i64) -> u64 {
    u64::MAX << first & u64::MAX >> (63 - last)
}

/// Mirrors each removal, and each fixing, in the other list.
struct Channel {
    vars: Vec<IntVar>,
    /// For each variable, the words of its domain as last mirrored, and if there are several, its size.
    seen: Vec<Reversible>,
    sizes: Vec<Reversible>,
    /// One variable's current domain.
    words: Vec<u64>,
}

impl Channel {
    /// Reads a domain into `words`, and returns whether it has changed.
    #[inline]
    fn read(&mut self, at: usize, context: &mut Context) -> bool {
        let var = self.vars[at];
        if let [word] = &mut self.words[..] {
            *word = context.word(var, 0);
            return *word != context.get(self.seen[at]) as u64;
        }
        let size = context.size(var) as i64;
        if size == context.get(self.sizes[at]) {
            return false;
        }
        context.set(self.sizes[at], size);
        self.words.fill(0);
        for (first, last) in context.runs(var) {
            for word in first / 64..=last / 64 {
                let origin = 64 * word;
                self.words[word as usize] |= bits((first - origin).max(0), (last - origin).min(63));
            }
        }
        true
    }
}

impl Propagator for Channel {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let len = self.vars.len() / 2;
        for round in 0.. {
            let (own, other) = if round % 2 == 0 { (0, len) } else { (len, 0) };
            let mut changed = false;
            for i in 0..len {
                if !self.read(own + i, context) {
                    continue;
                }
                changed = true;
                if let Some(j) = context.value(self.vars[own + i]) {
                    context.fix(self.vars[other + j as usize], i as i64)?;
                }
                let seen = &self.seen[(own + i) * self.words.len()..];
                for (at, (&word, &seen)) in self.words.iter().zip(seen).enumerate() {
                    let mut gone = context.get(seen) as u64 & !word;
                    if gone != 0 {
                        context.set(seen, word as i64);
                    }
                    while gone != 0 {
                        let j = 64 * at + gone.trailing_zeros() as usize;
                        context.remove(self.vars[other + j], i as i64)?;
                        gone &= gone - 1;
                    }
                }
            }
            if !changed && round > 0 {
                break;
            }
        }
        Ok(Status::Fixpoint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Constraint, Model, Solver};

    #[test]
    fn the_lists_undo_each_other() {
        check(Strength::Domain, |case| {
            let len = case.int(0..=3);
            let range = -case.int(0..=1)..=len.max(1) - case.int(0..=1);
            let vars: Vec<_> = (0..2 * len).map(|_| case.var_in(range.clone())).collect();
            let (forward, backward) = vars.split_at(len as usize);
            case.post(inverse(forward, backward), &vars, move |v| {
                let (f, b) = v.split_at(len as usize);
                v.iter().all(|value| (0..len).contains(value))
                    && (0..len)
                        .all(|i| (0..len).all(|j| (f[i as usize] == j) == (b[j as usize] == i)))
            });
        });
    }

    /// Permutations that move nothing further than one place number a Fibonacci number.
    #[test]
    fn long_lists_are_counted_without_a_failure() {
        for len in [20, 64, 65, 150] {
            let mut model = Model::new();
            let reach = |i| i64::from(i >= len - 14);
            let forward: Vec<_> =
                (0..len).map(|i| model.int_var(i - reach(i)..=i + reach(i))).collect();
            let backward = model.int_vars(len as usize, ..);
            model.post(inverse(backward, forward));
            let outcome = Solver::new(&model).count().unwrap();
            assert_eq!(outcome.stats().failures, 0);
            assert_eq!(outcome.complete(), Ok(610));
        }
    }

    #[test]
    fn unequal_lengths_are_refused() {
        let mut model = Model::new();
        let vars = model.int_vars(3, 0..2);
        let constraint = inverse([vars[0]], [vars[1], vars[2]]);
        assert!(!constraint.holds(&[0, 0, 0]));
        model.post(constraint);
        assert!(matches!(Solver::new(&model).count(), Err(Error::Invalid(_))));
    }
}
