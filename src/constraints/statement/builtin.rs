//! What each constraint of the table provides.

use std::ops::Deref;

use smallvec::SmallVec;

use crate::constraints::{Body, Relation};
use crate::engine::{Domains, Fail, IntVar, Literal, Setup};
use crate::error::Error;

/// Gives the value of each view in an assignment.
pub(crate) type Values<'a> = &'a dyn Fn(IntVar) -> i64;

/// A constraint that the solver can read, rewrite and post. Only the first four methods are required.
pub(crate) trait Builtin: Send + Sync {
    /// The variables that it reads. One may appear more than once.
    fn scope(&self) -> Scope<'_>;

    /// Replaces each of its variables and literals.
    fn substitute(&mut self, by: &dyn Substitution);

    /// Whether it holds. That is its meaning, against which every solution is checked.
    fn holds(&self, value: Values<'_>) -> bool;

    /// Adds the propagators or clauses that enforce it, as [`Constraint::post`](super::Constraint::post) does.
    fn post(&self, setup: &mut Setup) -> Result<(), Fail>;

    /// Why it is malformed, if it is.
    fn mistake(&self) -> Option<Error> {
        None
    }

    /// How far it is from holding, for local search: 0 exactly when it holds.
    fn violations(&self, value: Values<'_>) -> u64 {
        u64::from(!self.holds(value))
    }

    /// As [`Constraint::residue`](super::Constraint::residue), for counting by components.
    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        fixed_values(&self.scope(), &|value| self.holds(value), domains, residue)
    }

    /// The variable that it defines as a function of the others.
    fn result(&self) -> Option<IntVar> {
        None
    }

    /// The value that the other variables give to [`Self::result`], if they give it one.
    fn compute(&self, _value: Values<'_>) -> Option<i64> {
        None
    }

    /// The same in sums and clauses, which stands in for it where it is negated or has a condition.
    /// Without one it is then only tested, once a single variable is left.
    fn decomposition(&self) -> Option<Relation> {
        None
    }

    /// Itself, if its own propagators take a condition.
    fn reifiable(&self) -> Option<&dyn Reifiable> {
        None
    }
}

/// A constraint whose opposite is of its own kind, and whose propagators take a condition.
pub(crate) trait Reifiable {
    /// The constraint that holds exactly when this one does not.
    fn negation(&self) -> Body;

    /// [`Builtin::post`] under a condition.
    fn post_under(&self, condition: Condition, setup: &mut Setup) -> Result<(), Fail>;

    /// [`Builtin::residue`] under a condition. The caller has written the condition's truth.
    fn residue_under(&self, needs: Needs, domains: &Domains, residue: &mut Vec<i64>) -> bool;
}

/// A literal that switches a constraint on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Condition {
    pub literal: Literal,
    /// Whether the constraint must also be false while the literal is: full reification, and not half.
    pub is_equivalence: bool,
}

impl Condition {
    pub fn only_if(literal: Literal) -> Self {
        Self { literal, is_equivalence: false }
    }

    pub fn iff(literal: Literal) -> Self {
        Self { literal, is_equivalence: true }
    }
}

/// What a condition may still ask of its constraint.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    pub to_hold: bool,
    pub to_fail: bool,
}

impl Needs {
    /// Those of a constraint without a condition.
    pub const TO_HOLD: Self = Self { to_hold: true, to_fail: false };
}

/// What stands in for each variable and each literal in a rewritten constraint.
pub(crate) trait Substitution {
    fn var(&self, var: IntVar) -> IntVar;

    fn literal(&self, literal: Literal) -> Literal;

    fn vars(&self, vars: &mut [IntVar]) {
        for var in vars {
            *var = self.var(*var);
        }
    }

    fn literals(&self, literals: &mut [Literal]) {
        for literal in literals {
            *literal = self.literal(*literal);
        }
    }
}

/// The variables of a constraint: its own list of them if it has one, or else gathered from its fields.
pub(crate) enum Scope<'a> {
    Listed(&'a [IntVar]),
    Gathered(SmallVec<[IntVar; 8]>),
}

impl Deref for Scope<'_> {
    type Target = [IntVar];

    #[inline]
    fn deref(&self) -> &[IntVar] {
        match self {
            Self::Listed(vars) => vars,
            Self::Gathered(vars) => vars,
        }
    }
}

impl FromIterator<IntVar> for Scope<'_> {
    fn from_iter<I: IntoIterator<Item = IntVar>>(vars: I) -> Self {
        Self::Gathered(vars.into_iter().collect())
    }
}

impl Scope<'_> {
    /// The same variables, and one more.
    pub fn and(self, var: IntVar) -> Self {
        let mut vars = match self {
            Self::Listed(vars) => SmallVec::from_slice(vars),
            Self::Gathered(vars) => vars,
        };
        vars.push(var);
        Self::Gathered(vars)
    }

    /// Whether exactly one of the views is of the same variable as `var`.
    pub fn names_once(&self, var: IntVar) -> bool {
        self.iter().filter(|view| view.index() == var.index()).count() == 1
    }
}

/// The most values that are tried to see whether a constraint is entailed.
const MAX_TRIALS: u64 = 64;

/// The residue that is right for any constraint: the values of its fixed variables.
/// Where one variable is left, its values are tried.
pub(super) fn fixed_values(
    vars: &[IntVar],
    holds: &dyn Fn(Values<'_>) -> bool,
    domains: &Domains,
    residue: &mut Vec<i64>,
) -> bool {
    residue.extend(vars.iter().filter_map(|&var| domains.value(var)));
    let mut open = vars.iter().filter(|&&var| !domains.is_fixed(var));
    let Some(last) = open.next().map(|var| var.base()) else { return false };
    if domains.size(last) > MAX_TRIALS || open.any(|var| var.base() != last) {
        return true;
    }
    domains.values(last).any(|raw| !holds(&|var| domains.value(var).unwrap_or(var.apply(raw))))
}
