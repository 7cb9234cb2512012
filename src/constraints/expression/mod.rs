//! Expressions that nest: a [`Relation`] is true or false, and a [`Sum`] is an integer.
//!
//! What one constraint can say stays one constraint. Anything more is an [`Expression`] in postfix order,
//! so that no depth of nesting needs recursion. Presolve flattens it.

mod operators;
mod print;
mod relation;
mod sum;

use std::collections::VecDeque;
use std::sync::Arc;

pub(crate) use operators::arithmetic_operators;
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
    /// What could not be stated. A model that has it answers with this error.
    Mistake(Box<Error>),
}

/// A function of integers that is not linear.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Operator {
    Times,
    Div,
    Modulo,
    /// The greatest of so many operands, which are at least one.
    Max(usize),
    Abs,
    /// The entry of a table at the position that its operand gives.
    Lookup(Arc<[i64]>),
    /// The same where so many operands are the entries, and one more is the position.
    Element(usize),
}

impl Node {
    /// The number of its operands.
    pub fn arity(&self) -> usize {
        match self {
            Self::Literal(_) | Self::Constraint(_) | Self::Mistake(_) => 0,
            Self::Not | Self::Compare(_) | Self::Apply(Operator::Abs | Operator::Lookup(_)) => 1,
            Self::Apply(Operator::Max(count)) => *count,
            Self::Apply(Operator::Element(count)) => count + 1,
            Self::And | Self::Or | Self::Iff | Self::OnlyIf | Self::Apply(_) => 2,
            Self::Sum { factors, .. } => factors.len(),
        }
    }

    /// Its value, given those of its operands. A number has none if it divides by zero, looks up
    /// a position that is not there, or passes 128 bits.
    fn evaluate(&self, operands: &[Option<i128>], value: Values<'_>) -> Option<i128> {
        let is_true = |at: usize| operands[at] == Some(1);
        let truth = match self {
            Self::Literal(literal) => literal.accepts(value(literal.var)),
            Self::Constraint(statement) => statement.holds(value),
            Self::Mistake(_) => false,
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
                operands.iter().try_for_each(|operand| operand.map(drop))?;
                let (first, last) = (operands[0]?, operands[operands.len() - 1]?);
                let position = usize::try_from(last).ok();
                return match operator {
                    Operator::Times => first.checked_mul(last),
                    Operator::Div => first.checked_div(last),
                    Operator::Modulo => first.checked_rem(last),
                    Operator::Max(_) => *operands.iter().max()?,
                    Operator::Lookup(table) => table.get(position?).map(|&entry| entry.into()),
                    Operator::Element(count) => *operands[..*count].get(position?)?,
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

    /// A bound on its absolute value, given one for each variable.
    fn magnitude(&self, of: &dyn Fn(IntVar) -> f64) -> f64 {
        let mut stack: Vec<f64> = Vec::new();
        for node in &self.nodes {
            let operands = stack.split_off(stack.len() - node.arity());
            let greatest = |sizes: &[f64]| sizes.iter().copied().fold(0.0, f64::max);
            stack.push(match node {
                Node::Sum { terms, constant, factors } => {
                    let sizes = terms.iter().map(|&(factor, var)| (factor, of(var)));
                    let sizes = sizes.chain(factors.iter().copied().zip(operands));
                    let total: f64 = sizes.map(|(factor, size)| (factor as f64).abs() * size).sum();
                    total + (*constant as f64).abs()
                }
                Node::Apply(Operator::Times) => operands[0] * operands[1],
                Node::Apply(Operator::Lookup(table)) => {
                    table.iter().map(|entry| entry.unsigned_abs()).max().unwrap_or(0) as f64
                }
                Node::Apply(Operator::Element(count)) => greatest(&operands[..*count]),
                Node::Apply(_) => greatest(&operands),
                _ => 1.0,
            });
        }
        stack.pop().unwrap_or(0.0)
    }

    /// Makes `node` the root.
    fn then(mut self, node: Node) -> Self {
        self.nodes.push_back(node);
        self
    }

    fn join(self, other: Self) -> Self {
        Self { nodes: crate::lists::concatenated(self.nodes, other.nodes) }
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
            Node::Mistake(mistake) => Some(Error::clone(mistake)),
            _ => None,
        })
    }
}
