//! A constraint as a model keeps it, and the one place where it is lowered to propagators.

mod builtin;
mod custom;

use std::fmt;

pub(crate) use builtin::{Builtin, Condition, Needs, Reifiable, Scope, Substitution, Values};
pub use custom::Constraint;
pub(crate) use custom::{Custom, gather};

use super::body::{AtLeast, Predicate};
use super::{Body, Literals, Relation};
use crate::engine::{Domains, Fail, IntVar, Literal, Setup};

/// A constraint, with its condition and with where it came from.
#[derive(Clone)]
pub(crate) struct Statement {
    pub body: Body,
    pub condition: Option<Condition>,
    /// The position of the rule that it is part of, among the model's rules. A law has none.
    pub rule: Option<u32>,
    /// Where it, or the statement that presolve made it from, was stated: its position among those posted,
    /// or its byte in a file.
    pub origin: u32,
}

impl Statement {
    pub fn new(body: impl Into<Body>) -> Self {
        Self { body: body.into(), condition: None, rule: None, origin: 0 }
    }

    /// The same, under this condition in place of any other.
    pub fn under(self, condition: Condition) -> Self {
        Self { condition: Some(condition), ..self }
    }

    /// The body, if there is no condition.
    #[inline]
    pub fn unconditional(&self) -> Option<&Body> {
        if self.condition.is_none() { Some(&self.body) } else { None }
    }

    /// The literal that it comes to, if it is one.
    #[inline]
    pub fn as_literal(&self) -> Option<Literal> {
        self.unconditional()?.as_literal()
    }

    /// Its variables, if it says exactly that they differ.
    pub fn as_all_different(&self) -> Option<&[IntVar]> {
        match self.unconditional()? {
            Body::AllDifferent(all_different) => Some(&all_different.vars),
            Body::Custom(Custom(custom)) if custom.is_all_different() => Some(custom.vars()),
            _ => None,
        }
    }

    /// Its successors, if it is a circuit, with or without optional nodes.
    pub fn successors(&self) -> Option<&[IntVar]> {
        match self.unconditional()? {
            Body::Circuit(circuit) => Some(&circuit.successors),
            Body::Subcircuit(circuit) => Some(&circuit.successors),
            _ => None,
        }
    }

    /// Clauses and cardinality constraints without a condition that say the same, if a few do.
    pub fn as_clauses(&self) -> Option<Vec<AtLeast>> {
        match &self.body {
            Body::AtLeast(at_least) => Some(at_least.without(self.condition)),
            Body::Xor(xor) => xor.as_clauses(self.condition),
            _ => None,
        }
    }

    /// The variables of the body, and then that of the condition.
    pub fn scope(&self) -> Scope<'_> {
        match self.condition {
            Some(condition) => self.body.scope().and(condition.literal.var),
            None => self.body.scope(),
        }
    }

    pub fn substitute(&mut self, by: &dyn Substitution) {
        self.body.substitute(by);
        if let Some(condition) = &mut self.condition {
            condition.literal = by.literal(condition.literal);
        }
    }

    /// The variable that it defines: the result of a function, or the one whose literal is equivalent to the body.
    pub fn defines(&self) -> Option<IntVar> {
        match self.condition {
            None => self.body.result(),
            Some(Condition { literal, is_equivalence: true }) => Some(literal.var),
            Some(_) => None,
        }
    }

    pub fn holds(&self, value: Values<'_>) -> bool {
        match self.condition {
            Some(Condition { literal, is_equivalence }) if !literal.accepts(value(literal.var)) => {
                !(is_equivalence && self.body.holds(value))
            }
            _ => self.body.holds(value),
        }
    }

    /// Whether it holds among the raw values of all variables.
    pub fn holds_in(&self, values: &[i64]) -> bool {
        self.holds(&|var| var.read(values))
    }

    pub fn violations(&self, value: Values<'_>) -> u64 {
        match self.condition {
            Some(Condition { literal, .. }) if !literal.accepts(value(literal.var)) => {
                u64::from(!self.holds(value))
            }
            _ => self.body.violations(value),
        }
    }

    pub fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let Some(condition) = self.condition else {
            return self.body.residue(domains, residue);
        };
        let Some(reifiable) = self.body.reifiable() else {
            return builtin::fixed_values(
                &self.scope(),
                &|value| self.holds(value),
                domains,
                residue,
            );
        };
        let truth = domains.truth(condition.literal);
        residue.push(truth.map_or(2, i64::from));
        let needs = Needs {
            to_hold: truth != Some(false),
            to_fail: truth != Some(true) && condition.is_equivalence,
        };
        reifiable.residue_under(needs, domains, residue)
    }

    /// Adds the propagators and clauses that enforce it.
    pub fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let Some(condition) = self.condition else {
            return self.body.post(setup);
        };
        if let Some(reifiable) = self.body.reifiable() {
            return reifiable.post_under(condition, setup);
        }
        let relation = Relation::from(self.clone());
        Predicate::new(self.scope().to_vec(), move |values| relation.holds(values)).post(setup)
    }
}

impl Body {
    /// The literal that it comes to, if it is one.
    #[inline]
    pub fn as_literal(&self) -> Option<Literal> {
        match self {
            Self::AtLeast(AtLeast { count: 1, literals }) if literals.len() == 1 => {
                Some(literals[0])
            }
            Self::Linear(linear) => linear.as_literal(),
            _ => None,
        }
    }
}

impl From<Literal> for Statement {
    #[inline]
    fn from(literal: Literal) -> Self {
        Self::new(AtLeast { count: 1, literals: Literals::from_slice(&[literal]) })
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.condition {
            Some(Condition { literal, is_equivalence: true }) => write!(f, "{literal} <-> ")?,
            Some(Condition { literal, is_equivalence: false }) => write!(f, "{literal} -> ")?,
            None => {}
        }
        match &self.body {
            Body::Linear(linear) => linear.fmt(f),
            Body::AtLeast(at_least) => at_least.fmt(f),
            Body::Expression(expression) => expression.fmt(f),
            body => {
                let vars: Vec<String> = body.scope().iter().map(IntVar::to_string).collect();
                write!(f, "{}({})", body.name(), vars.join(", "))
            }
        }
    }
}
