//! At least so many literals are true: one in a clause, which the engine's clause store propagates,
//! and all in a conjunction.

use std::fmt;

use smallvec::SmallVec;

use super::statement::{Needs, Reifiable};
use super::{Body, Builtin, Condition, Relation, Scope, Substitution, Sum, Values};
use crate::engine::{Context, Domains, Fail, Literal, Priority, Propagator, Reason, Setup, Status};

/// Requires at least one of `parts` to be true. A Boolean variable stands for its being true.
///
/// ```
/// # use ferz::{Model, Solver, clause};
/// let mut model = Model::new();
/// let x = model.int_var(0..10);
/// model.post(clause([x.le(1), x.eq(7)]));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 3);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn clause(parts: impl IntoIterator<Item = impl Into<Relation>>) -> Relation {
    let (literals, others) = split(parts);
    others.into_iter().fold(Relation::new(AtLeast { count: 1, literals }), |any, other| any | other)
}

/// Requires all of `parts` to be true.
pub fn all_of(parts: impl IntoIterator<Item = impl Into<Relation>>) -> Relation {
    let (literals, others) = split(parts);
    others.into_iter().fold(Relation::new(AtLeast::all(literals)), |all, other| all & other)
}

/// Requires at least `count` of `parts` to be true.
pub fn at_least(count: usize, parts: impl IntoIterator<Item = impl Into<Relation>>) -> Relation {
    let (literals, others) = split(parts);
    let count = count.min(literals.len() + others.len() + 1);
    if others.is_empty() {
        return Relation::new(AtLeast { count, literals });
    }
    (literals.into_iter().sum::<Sum>() + others.into_iter().sum::<Sum>()).ge(count as i64)
}

pub(crate) type Literals = SmallVec<[Literal; 2]>;

/// The parts that are literals, and the others.
pub(super) fn split(
    parts: impl IntoIterator<Item = impl Into<Relation>>,
) -> (Literals, Vec<Relation>) {
    let parts = parts.into_iter();
    let (mut literals, mut others) = (Literals::with_capacity(parts.size_hint().0), Vec::new());
    for part in parts {
        let part: Relation = part.into();
        match part.statement.as_literal() {
            Some(literal) => literals.push(literal),
            None => others.push(part),
        }
    }
    (literals, others)
}

#[derive(Clone)]
pub(crate) struct AtLeast {
    pub count: usize,
    pub literals: Literals,
}

impl AtLeast {
    pub fn clause(literals: impl IntoIterator<Item = Literal>) -> Self {
        Self { count: 1, literals: literals.into_iter().collect() }
    }

    pub fn all(literals: impl IntoIterator<Item = Literal>) -> Self {
        let literals: Literals = literals.into_iter().collect();
        Self { count: literals.len(), literals }
    }

    /// Whether it needs every one of its literals.
    pub fn is_conjunction(&self) -> bool {
        self.count == self.literals.len()
    }

    /// Drops the literals whose truth is known.
    pub fn fold(&mut self, truth: impl Fn(Literal) -> Option<bool>) {
        let sure = self.literals.iter().filter(|&&literal| truth(literal) == Some(true)).count();
        self.count = self.count.saturating_sub(sure);
        self.literals.retain(|&mut literal| truth(literal).is_none());
    }

    fn opposite(&self) -> Self {
        let literals = self.literals.iter().map(|&literal| !literal).collect();
        Self { count: (self.literals.len() + 1).saturating_sub(self.count), literals }
    }

    /// Constraints without a condition that say the same as this one does under `condition`.
    pub fn without(&self, condition: Option<Condition>) -> Vec<Self> {
        let Some(Condition { literal, is_equivalence }) = condition else {
            return vec![self.clone()];
        };
        let mut parts = self.unless(!literal);
        if is_equivalence {
            parts.extend(self.opposite().unless(literal));
        }
        parts
    }

    /// Constraints that say that this one holds, or else `excuse` is true.
    fn unless(&self, excuse: Literal) -> Vec<Self> {
        let literals = self.literals.iter().copied();
        if self.is_conjunction() {
            return literals.map(|literal| Self::clause([literal, excuse])).collect();
        }
        let excuses = std::iter::repeat_n(excuse, self.count);
        vec![Self { count: self.count, literals: literals.chain(excuses).collect() }]
    }
}

impl Builtin for AtLeast {
    fn scope(&self) -> Scope<'_> {
        self.literals.iter().map(|literal| literal.var).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        by.literals(&mut self.literals);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let true_ones = self.literals.iter().filter(|literal| literal.accepts(value(literal.var)));
        true_ones.take(self.count).count() == self.count
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let mut literals = self.literals.iter().copied();
        if self.is_conjunction() {
            return literals.try_for_each(|literal| setup.enforce(literal));
        } else if self.count == 1 {
            return setup.add_clause(literals);
        }
        let counting = Counting { count: self.count, literals: self.literals.to_vec() };
        setup.add(counting, Priority::Medium).on_true(literals.map(|literal| !literal));
        Ok(())
    }

    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        self.residue_under(Needs::TO_HOLD, domains, residue)
    }

    fn reifiable(&self) -> Option<&dyn Reifiable> {
        Some(self)
    }
}

impl Reifiable for AtLeast {
    fn negation(&self) -> Body {
        self.opposite().into()
    }

    fn post_under(&self, condition: Condition, setup: &mut Setup) -> Result<(), Fail> {
        self.without(Some(condition)).iter().try_for_each(|part| part.post(setup))
    }

    /// How many literals are true.
    fn residue_under(&self, needs: Needs, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let (mut sure, mut possible) = (0, 0);
        for &literal in &self.literals {
            let truth = domains.truth(literal);
            sure += usize::from(truth == Some(true));
            possible += usize::from(truth != Some(false));
            if sure >= self.count && !needs.to_fail {
                return false;
            }
        }
        if sure > 0 {
            residue.push(sure as i64);
        }
        needs.to_hold && sure < self.count || needs.to_fail && possible >= self.count
    }
}

impl fmt::Display for AtLeast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let literals: Vec<String> = self.literals.iter().map(Literal::to_string).collect();
        match self.count {
            0 => f.write_str("true"),
            count if count > literals.len() => f.write_str("false"),
            1 => f.write_str(&literals.join(" | ")),
            _ if self.is_conjunction() => f.write_str(&literals.join(" & ")),
            count => write!(f, "at_least({count}, [{}])", literals.join(", ")),
        }
    }
}

struct Counting {
    count: usize,
    literals: Vec<Literal>,
}

impl Propagator for Counting {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let (mut sure, mut possible) = (0, 0);
        for &literal in &self.literals {
            let truth = context.truth(literal);
            sure += usize::from(truth == Some(true));
            possible += usize::from(truth != Some(false));
        }
        if possible < self.count {
            return Err(Fail);
        } else if sure >= self.count {
            return Ok(Status::Entailed);
        } else if possible > self.count {
            return Ok(Status::Fixpoint);
        }
        for &literal in &self.literals {
            if context.truth(literal).is_none() {
                context.enforce(literal)?;
            }
        }
        Ok(Status::Entailed)
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        let (free, mut lost): (Vec<_>, Vec<_>) = (self.literals.iter().map(|&literal| !literal))
            .filter(|&opposite| reason.holds(opposite))
            .partition(|&opposite| reason.is_free(opposite));
        lost.truncate((self.literals.len() + 1).saturating_sub(self.count + free.len()));
        reason.add_each(lost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};

    #[test]
    fn one_literal_is_true() {
        check(Strength::Domain, |case| {
            let vars = case.some_vars(0..=5);
            let (literals, tests): (Vec<_>, Vec<_>) =
                vars.iter().map(|&var| case.literal(var)).unzip();
            case.post(clause(literals), &vars, move |v| {
                tests.iter().zip(v).any(|(test, &v)| test(v))
            });
        });
    }

    #[test]
    fn enough_literals_are_true() {
        check(Strength::Domain, |case| {
            let (vars, count) = (case.some_vars(0..=5), case.int(0..=4) as usize);
            let (literals, tests): (Vec<_>, Vec<_>) =
                vars.iter().map(|&var| case.literal(var)).unzip();
            let holds =
                move |v: &[i64]| tests.iter().zip(v).filter(|(test, v)| test(**v)).count() >= count;
            case.post(at_least(count, literals), &vars, holds);
        });
    }
}
