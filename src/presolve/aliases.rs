//! Laws that only give a view or a literal another name, set aside from the other statements.
//!
//! Most constraints of a flattened model are such. In this form they take a fraction of a statement's memory.

use crate::constraints::body::Linear;
use crate::constraints::{Body, Condition, Statement, Substitution};
use crate::engine::{IntVar, Literal, Op};

/// The largest shift between two views that are merged. A chain of 2^26 of them stays within a view's range.
pub(super) const MAX_SHIFT: u64 = 1 << 31;

/// Two views are equal.
#[derive(Clone, Copy)]
pub(super) struct Equality {
    pub views: [IntVar; 2],
    pub origin: u32,
}

/// A literal, as a rule that of a Boolean, is true exactly when another is.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub name: Literal,
    pub literal: Literal,
    pub origin: u32,
}

#[derive(Default)]
pub(crate) struct Aliases {
    pub(super) equalities: Vec<Equality>,
    pub(super) ties: Vec<Tie>,
}

impl Aliases {
    /// Takes over what a law says, if it is an alias. Returns whether it is.
    pub fn take(&mut self, law: &Statement) -> bool {
        if let Some(equality) = Equality::of(law) {
            self.equalities.push(equality);
        } else if let Some(tie) = Tie::of(law) {
            self.ties.push(tie);
        } else {
            return false;
        }
        true
    }

    /// The laws that they stand for.
    #[cfg(feature = "cli")]
    pub fn statements(&self) -> impl Iterator<Item = Statement> + '_ {
        let ties = self.ties.iter().map(|tie| tie.statement());
        self.equalities.iter().map(|equality| equality.statement()).chain(ties)
    }

    /// The variables that they name.
    #[cfg(feature = "cli")]
    pub fn vars(&self) -> impl Iterator<Item = IntVar> + '_ {
        let tied = self.ties.iter().flat_map(|tie| [tie.name.var, tie.literal.var]);
        self.equalities.iter().flat_map(|equality| equality.views).chain(tied)
    }
}

impl Equality {
    pub fn of(law: &Statement) -> Option<Self> {
        let Body::Linear(linear) = law.unconditional()? else { return None };
        let (&[(a @ (1 | -1), x), (b @ (1 | -1), y)], Op::Eq) = (&linear.terms[..], linear.op)
        else {
            return None;
        };
        let [x, y] = [(a, x), (-b, y)].map(|(sign, var)| if sign == 1 { var } else { -var });
        // The offsets are gathered on one side, where they must be small.
        let shift = linear.constant.checked_add(i128::from(x.apply(0) - y.apply(0)))?;
        let shift = i64::try_from(shift).ok().filter(|shift| shift.unsigned_abs() <= MAX_SHIFT)?;
        Some(Self { views: [x - x.apply(0) + shift, y - y.apply(0)], origin: law.origin })
    }

    pub fn statement(self) -> Statement {
        let terms = [(1, self.views[0]), (-1, self.views[1])].into();
        Statement { origin: self.origin, ..Statement::new(Linear::new(terms, 0, Op::Eq)) }
    }
}

impl Tie {
    pub fn of(law: &Statement) -> Option<Self> {
        let Some(Condition { literal: name, is_equivalence: true }) = law.condition else {
            return None;
        };
        // Past the range, a literal's constant is not what was stated.
        let literal = law
            .body
            .as_literal()
            .filter(|literal| literal.value.unsigned_abs() <= IntVar::LIMIT as u64)?;
        Some(Self { name, literal, origin: law.origin })
    }

    pub fn substitute(&mut self, by: &dyn Substitution) {
        (self.name, self.literal) = (by.literal(self.name), by.literal(self.literal));
    }

    pub fn statement(self) -> Statement {
        Statement { origin: self.origin, ..Statement::from(self.literal) }
            .under(Condition::iff(self.name))
    }
}
