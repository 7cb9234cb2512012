//! One sequence comes before another in dictionary order.

use super::order::precede;
use super::{Builtin, Relation, Scope, Substitution, Values, all_of, clause, collect};
use crate::engine::{
    Consequences, Context, Domains, Event, Fail, IntVar, Priority, Propagator, Reason, Reversible,
    Setup, Status,
};

/// Requires `left` to come before `right` in dictionary order, where a proper prefix comes first.
///
/// ```
/// # use ferz::{Model, Solver, lex_less};
/// let mut model = Model::new();
/// let (left, right) = (model.int_vars(2, 0..=1), model.int_vars(2, 0..=1));
/// model.post(lex_less(&left, &right));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 6);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn lex_less(
    left: impl IntoIterator<Item = impl Into<IntVar>>,
    right: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Relation {
    Relation::new(Lex::new(collect(left), collect(right), true))
}

/// Like [`lex_less`], but the sequences may also be equal.
pub fn lex_less_eq(
    left: impl IntoIterator<Item = impl Into<IntVar>>,
    right: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Relation {
    Relation::new(Lex::new(collect(left), collect(right), false))
}

#[derive(Clone)]
pub(crate) struct Lex {
    left: Vec<IntVar>,
    right: Vec<IntVar>,
    /// Whether the sequences must differ within the length of the shorter.
    must_differ: bool,
}

impl Lex {
    fn new(left: Vec<IntVar>, right: Vec<IntVar>, strict: bool) -> Self {
        Self { must_differ: left.len() + usize::from(strict) > right.len(), left, right }
    }

    fn pairs(&self) -> impl DoubleEndedIterator<Item = (IntVar, IntVar)> + Clone + '_ {
        self.left.iter().copied().zip(self.right.iter().copied())
    }
}

impl Builtin for Lex {
    fn scope(&self) -> Scope<'_> {
        self.left.iter().chain(&self.right).copied().collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.vars(&mut self.left);
        by.vars(&mut self.right);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let difference = self.pairs().map(|(x, y)| (value(x), value(y))).find(|(x, y)| x != y);
        difference.map_or(!self.must_differ, |(x, y)| x < y)
    }

    fn decomposition(&self) -> Option<Relation> {
        let none: [Relation; 0] = [];
        let if_tied = if self.must_differ { clause(none) } else { all_of(none) };
        Some(self.pairs().rfold(if_tied, |rest, (x, y)| x.le(y) & (x.lt(y) | rest)))
    }

    /// The equal pairs at the front make no difference.
    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let is_tied = |(x, y)| domains.is_fixed(x) && domains.value(x) == domains.value(y);
        let mut rest = self.pairs().skip_while(|&pair| is_tied(pair)).peekable();
        let is_open = rest.peek().is_some_and(|&(x, y)| domains.max(x) >= domains.min(y));
        for (x, y) in rest {
            residue.extend(match (domains.value(x), domains.value(y)) {
                (Some(x), Some(y)) => Some((x - y).signum()),
                (x, y) => x.or(y),
            });
        }
        is_open
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let pairs = self.pairs().filter(|(x, y)| x != y);
        let ordering = Ordering {
            pairs: pairs.clone().collect(),
            must_differ: self.must_differ,
            equal: setup.reversible(0),
        };
        setup.add(ordering, Priority::Medium).on(Event::Min, pairs.flat_map(|(x, y)| [x, -y]));
        Ok(())
    }
}

/// Only the first pair that is not yet equal can be pruned (Frisch et al., 2002).
struct Ordering {
    pairs: Vec<(IntVar, IntVar)>,
    must_differ: bool,
    /// How many leading pairs are fixed and equal.
    equal: Reversible,
}

impl Propagator for Ordering {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let start = context.get(self.equal) as usize;
        for (at, &(x, y)) in self.pairs.iter().enumerate().skip(start) {
            precede(context, x, 0, y)?;
            if context.min(x) == context.max(y) {
                continue;
            } else if context.max(x) < context.min(y) {
                return Ok(Status::Entailed);
            } else if at != start {
                context.set(self.equal, at as i64);
            }
            let rest_is_too_large = self.pairs[at + 1..]
                .iter()
                .map(|&(x, y)| context.min(x) - context.max(y))
                .find(|&excess| excess != 0)
                .map_or(self.must_differ, |excess| excess > 0);
            if rest_is_too_large {
                precede(context, x, 1, y)?;
            }
            return Ok(Status::Fixpoint);
        }
        if self.must_differ {
            return Err(Fail);
        }
        Ok(Status::Entailed)
    }

    /// The first open pair is in order, and unless all may be equal, some pair is strictly so.
    fn consequences(&self, all: &mut Consequences<'_>) {
        let is_tied =
            |&&(x, y): &&(IntVar, IntVar)| all.is_fixed(x) && all.value(x) == all.value(y);
        let rest = &self.pairs[self.pairs.iter().take_while(is_tied).count()..];
        let Some(&(x, y)) = rest.first() else { return };
        all.add_precedence(x, 0, y);
        if self.must_differ {
            all.add_any(rest.iter().map(|&(x, y)| (x, 1, y)));
        }
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        for &(x, y) in &self.pairs {
            match reason.min(x) - reason.max(y) {
                1.. => return reason.add_above(x, y),
                0 => {
                    let value = reason.min(x);
                    reason.add(x.ge(value));
                    reason.add(y.le(value));
                }
                _ => return reason.add_all(),
            }
        }
        if !self.must_differ {
            reason.add_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Model, Solver};

    #[test]
    fn sequences_are_ordered_as_slices_are() {
        for strict in [false, true] {
            check(Strength::Domain, |case| {
                let (split, rest) = (case.int(0..=3) as usize, case.int(0..=3) as usize);
                let vars: Vec<_> = (0..split + rest).map(|_| case.var_in(-1..=2)).collect();
                let (left, right) = vars.split_at(split);
                if strict {
                    case.post(lex_less(left, right), &vars, move |v| v[..split] < v[split..]);
                } else {
                    case.post(lex_less_eq(left, right), &vars, move |v| v[..split] <= v[split..]);
                }
            });
        }
    }

    #[test]
    fn words_that_precede_their_rotations_are_the_necklaces() {
        let mut model = Model::new();
        let word = model.int_vars(14, 0..=1);
        for turn in 1..14 {
            model.post(lex_less_eq(&word, word[turn..].iter().chain(&word[..turn])));
        }
        // OEIS A000031.
        assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(1182));
    }
}
