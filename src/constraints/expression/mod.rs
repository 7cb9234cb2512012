//! Expressions that nest: a [`Relation`] is true or false, and a [`Sum`] is an integer.
//!
//! What one constraint can say stays one constraint. Anything more is an [`Expression`] in postfix order,
//! so that no depth of nesting needs recursion. Presolve flattens it.

mod operators;
mod print;
mod relation;
mod sum;

use std::collections::VecDeque;

pub use relation::Relation;
pub use sum::{Operand, Sum};

use super::linear::Terms;
use super::{Builtin, Scope, Statement, Substitution, Values};
use crate::engine::{Fail, IntVar, Literal, Op, Setup};
use crate::error::Error;

/// Its nodes, each after its operands. A truth is also a number: 1 if it is true, and 0 if not.
#[derive(Clone)]
pub(crate) struct Expression {
    pub nodes: VecDeque<Node>,
}

#[derive(Clone)]
pub(crate) enum Node {
    Literal(Literal),
    /// A constraint that is not itself an expression.
    Constraint(Box<Statement>),
    Not,
    And,
    Or,
    Iff,
    /// The first operand holds if the second does.
    OnlyIf,
    /// Its operand against zero. It is false if the operand divides by zero.
    Compare(Op),
    /// The terms and the constant, plus each operand times its factor.
    Sum {
        terms: Box<Terms>,
        constant: i128,
        factors: Box<[i64]>,
    },
    Apply(Operator),
}

/// A function of integers that is not linear.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Times,
    Div,
    Modulo,
    Max,
    Abs,
}

impl Node {
    /// The number of its operands.
    pub fn arity(&self) -> usize {
        match self {
            Self::Literal(_) | Self::Constraint(_) => 0,
            Self::Not | Self::Compare(_) | Self::Apply(Operator::Abs) => 1,
            Self::And | Self::Or | Self::Iff | Self::OnlyIf | Self::Apply(_) => 2,
            Self::Sum { factors, .. } => factors.len(),
        }
    }

    /// Its value, given those of its operands. A number has none if it divides by zero or passes 128 bits.
    fn evaluate(&self, operands: &[Option<i128>], value: Values<'_>) -> Option<i128> {
        let is_true = |at: usize| operands[at] == Some(1);
        let truth = match self {
            Self::Literal(literal) => literal.accepts(value(literal.var)),
            Self::Constraint(statement) => statement.holds(value),
            Self::Not => !is_true(0),
            Self::And => is_true(0) && is_true(1),
            Self::Or => is_true(0) || is_true(1),
            Self::Iff => is_true(0) == is_true(1),
            Self::OnlyIf => is_true(0) || !is_true(1),
            Self::Compare(op) => operands[0].is_some_and(|number| op.holds(number, 0)),
            Self::Sum { terms, constant, factors } => {
                let mut total = super::linear::total(terms, *constant, value)?;
                for (&factor, &operand) in factors.iter().zip(operands) {
                    total = total.checked_add(operand?.checked_mul(factor.into())?)?;
                }
                return Some(total);
            }
            Self::Apply(operator) => {
                let (first, last) = (operands[0]?, operands[operands.len() - 1]?);
                return match operator {
                    Operator::Times => first.checked_mul(last),
                    Operator::Div => first.checked_div(last),
                    Operator::Modulo => first.checked_rem(last),
                    Operator::Max => Some(first.max(last)),
                    Operator::Abs => first.checked_abs(),
                };
            }
        };
        Some(truth.into())
    }
}

impl Expression {
    fn leaf(node: Node) -> Self {
        Self { nodes: [node].into() }
    }

    /// What it comes to, unless it divides by zero. A truth is 1 or 0.
    pub(crate) fn value(&self, value: Values<'_>) -> Option<i128> {
        let mut stack: Vec<Option<i128>> = Vec::new();
        for node in &self.nodes {
            let first = stack.len() - node.arity();
            let result = node.evaluate(&stack[first..], value);
            stack.truncate(first);
            stack.push(result);
        }
        stack.pop()?
    }

    /// Makes `node` the root.
    fn then(mut self, node: Node) -> Self {
        self.nodes.push_back(node);
        self
    }

    /// These nodes, and then the others. The shorter list is moved, so any fold takes about linear time.
    fn join(mut self, mut other: Self) -> Self {
        if self.nodes.len() >= other.nodes.len() {
            self.nodes.append(&mut other.nodes);
            return self;
        }
        while let Some(node) = self.nodes.pop_back() {
            other.nodes.push_front(node);
        }
        other
    }
}

impl Builtin for Expression {
    fn scope(&self) -> Scope<'_> {
        let mut vars: Vec<IntVar> = Vec::new();
        for node in &self.nodes {
            match node {
                Node::Literal(literal) => vars.push(literal.var),
                Node::Constraint(statement) => vars.extend_from_slice(&statement.scope()),
                Node::Sum { terms, .. } => vars.extend(terms.iter().map(|&(_, var)| var)),
                _ => {}
            }
        }
        Scope::Gathered(vars.into())
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        for node in &mut self.nodes {
            match node {
                Node::Literal(literal) => *literal = by.literal(*literal),
                Node::Constraint(statement) => statement.substitute(by),
                Node::Sum { terms, .. } => super::linear::substitute(terms, by),
                _ => {}
            }
        }
    }

    fn holds(&self, value: Values<'_>) -> bool {
        self.value(value) == Some(1)
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let why = "a nested expression needs variables of its own, so only a model can post it";
        setup.refuse(Error::Unsupported(why.into()))
    }

    /// Under a condition, it is one part of a larger expression.
    fn decomposition(&self) -> Option<Relation> {
        Some(Relation::new(self.clone()))
    }

    fn mistake(&self) -> Option<Error> {
        self.nodes.iter().find_map(|node| match node {
            Node::Constraint(statement) => statement.body.mistake(),
            _ => None,
        })
    }
}
