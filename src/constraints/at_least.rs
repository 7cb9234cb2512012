//! At least so many literals are true.

use super::clause::Literals;
use crate::engine::{
    Context, Domains, Fail, IntVar, Literal, Priority, Propagator, Reason, Setup, Status,
};
use crate::model::{Constraint, Shape};

/// Requires at least `count` of `literals` to be true.
pub fn at_least(
    count: usize,
    literals: impl IntoIterator<Item = impl Into<Literal>>,
) -> impl Constraint {
    AtLeast { count, literals: Literals::new(literals) }
}

struct AtLeast {
    count: usize,
    literals: Literals,
}

impl Constraint for AtLeast {
    fn vars(&self) -> &[IntVar] {
        &self.literals.vars
    }

    fn holds(&self, values: &[i64]) -> bool {
        self.literals.count(values) >= self.count
    }

    fn shape(&self) -> Shape<'_> {
        Shape::AtLeast(self.count, self.literals.iter().collect())
    }

    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let sure = self.literals.count_true(domains);
        residue.push(sure as i64);
        sure < self.count
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let propagator = Counting { count: self.count, literals: self.literals.iter().collect() };
        setup
            .add(propagator, Priority::Medium)
            .on_true(self.literals.iter().map(|literal| !literal));
        Ok(())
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
