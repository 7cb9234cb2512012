//! An odd number of literals are true.

use super::at_least::{AtLeast, Literals, split};
use super::statement::{Needs, Reifiable};
use super::{Body, Builtin, Condition, Relation, Scope, Substitution, Values};
use crate::engine::{
    Context, Domains, Event, Fail, Literal, Op, Priority, Propagator, Reason, Reversible, Setup,
    Status,
};

/// Requires an odd number of `parts` to be true.
///
/// ```
/// # use ferz::{Model, Solver, xor};
/// let mut model = Model::new();
/// let bits = model.int_vars(4, 0..=1);
/// model.post(xor(&bits));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 8);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn xor(parts: impl IntoIterator<Item = impl Into<Relation>>) -> Relation {
    let (literals, others) = split(parts);
    others.into_iter().fold(Relation::new(Xor { literals }), |odd, other| odd ^ other)
}

#[derive(Clone)]
pub(crate) struct Xor {
    pub literals: Literals,
}

impl Xor {
    /// The clauses that say the same under a condition, if it has just two literals.
    pub fn as_clauses(&self, condition: Option<Condition>) -> Option<Vec<AtLeast>> {
        let [a, b] = self.literals[..] else { return None };
        let unless = condition.map(|condition| !condition.literal);
        let clause = |pair: [Literal; 2], unless: Option<Literal>| {
            AtLeast::clause(pair.into_iter().chain(unless))
        };
        let mut clauses = vec![clause([!a, !b], unless), clause([a, b], unless)];
        if let Some(Condition { literal, is_equivalence: true }) = condition {
            clauses.extend([clause([!a, b], Some(literal)), clause([a, !b], Some(literal))]);
        }
        Some(clauses)
    }
}

impl Builtin for Xor {
    fn scope(&self) -> Scope<'_> {
        self.literals.iter().map(|literal| literal.var).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.literals(&mut self.literals);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        self.literals.iter().filter(|literal| literal.accepts(value(literal.var))).count() % 2 == 1
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        if let Some(clauses) = self.as_clauses(None) {
            return clauses.iter().try_for_each(|clause| clause.post(setup));
        }
        post_parity(self.literals.to_vec(), setup);
        Ok(())
    }

    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        self.residue_under(Needs::TO_HOLD, domains, residue)
    }

    fn reifiable(&self) -> Option<&dyn Reifiable> {
        Some(self)
    }
}

impl Reifiable for Xor {
    fn negation(&self) -> Body {
        let mut literals = self.literals.clone();
        let Some(first) = literals.first_mut() else { return AtLeast::all([]).into() };
        *first = !*first;
        Self { literals }.into()
    }

    fn post_under(&self, condition: Condition, setup: &mut Setup) -> Result<(), Fail> {
        if let Some(clauses) = self.as_clauses(Some(condition)) {
            return clauses.iter().try_for_each(|clause| clause.post(setup));
        }
        let mut is_odd = condition.literal;
        if !condition.is_equivalence {
            is_odd = setup.boolean();
            setup.add_clause([!condition.literal, is_odd])?;
        }
        post_parity(self.literals.iter().copied().chain([!is_odd]).collect(), setup);
        Ok(())
    }

    /// The parity of the true literals.
    fn residue_under(&self, needs: Needs, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let truths = || self.literals.iter().map(|&literal| domains.truth(literal));
        residue.push(truths().filter(|&truth| truth == Some(true)).count() as i64 % 2);
        (needs.to_hold || needs.to_fail) && truths().any(|truth| truth.is_none())
    }
}

fn post_parity(literals: Vec<Literal>, setup: &mut Setup) {
    let (decided, odd) = (setup.reversible(0), setup.reversible(0));
    let mut watches =
        setup.add(Parity { literals: literals.clone(), decided, odd }, Priority::Fast);
    for literal in literals {
        let event = match literal.op {
            Op::Eq | Op::Ne => Event::Domain,
            Op::Le | Op::Ge => Event::Bounds,
        };
        watches.on(event, [literal.var]);
    }
}

/// Gathers decided literals at the front, and stops as soon as it sees two open ones.
struct Parity {
    literals: Vec<Literal>,
    decided: Reversible,
    /// The parity of the gathered literals.
    odd: Reversible,
}

impl Propagator for Parity {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let (mut decided, mut odd) = (context.get(self.decided) as usize, context.get(self.odd));
        let rest = decided..self.literals.len();
        for at in rest {
            if let Some(truth) = context.truth(self.literals[at]) {
                self.literals.swap(at, decided);
                (decided, odd) = (decided + 1, odd ^ i64::from(truth));
            } else if at > decided {
                context.set(self.decided, decided as i64);
                context.set(self.odd, odd);
                return Ok(Status::Fixpoint);
            }
        }
        match self.literals.get(decided) {
            Some(&last) => context.enforce(if odd == 1 { !last } else { last })?,
            None if odd == 0 => return Err(Fail),
            None => {}
        }
        Ok(Status::Entailed)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        for &literal in &self.literals {
            reason.add(if reason.holds(literal) { literal } else { !literal });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Model, Solver};

    #[test]
    fn an_odd_number_are_true() {
        check(Strength::Domain, |case| {
            let vars = case.some_vars(0..=5);
            let (literals, tests): (Vec<_>, Vec<_>) =
                vars.iter().map(|&var| case.literal(var)).unzip();
            case.post(xor(literals), &vars, move |v| {
                (tests.iter().zip(v)).fold(false, |odd, (test, &v)| odd != test(v))
            });
        });
    }

    #[test]
    fn each_independent_parity_halves_the_count() {
        let mut model = Model::new();
        let bits = model.int_vars(18, 0..=1);
        bits.windows(11).for_each(|window| model.post(xor(window)));
        assert_eq!(Solver::new(&model).count().unwrap().complete(), Ok(1 << 10));
    }
}
