//! What a Python expression stands for. Python's types are dynamic, so this is any of the library's.

use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;

use crate::threads::lock;
use crate::{Decimal, IntVar, Relation, Sum, all_of, clause};

#[derive(Clone)]
pub(super) enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    Var(IntVar),
    /// A view that is 0 or 1, and counts as a truth.
    Flag(IntVar),
    Sum(Sum),
    Decimal(Decimal),
    Relation(Box<Relation>),
    Chain(Chain),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Truth,
    Integer,
    Decimal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    Plus,
    And,
    Or,
}

/// Many operands of one operator. Python never gives up an operand, so to copy each partial
/// sum would take quadratic time. They are the beginnings of one list instead.
#[derive(Clone)]
pub(super) struct Chain {
    link: Link,
    kind: Kind,
    parts: Arc<Mutex<Vec<Value>>>,
    length: usize,
}

impl Chain {
    /// `long` with one more operand.
    pub fn join(link: Link, long: &Value, short: &Value) -> Self {
        let least = if link == Link::Plus { Kind::Integer } else { Kind::Truth };
        let (kind, short) = (long.kind().max(short.kind()).max(least), short.unchained());
        let parts = match long {
            Value::Chain(chain) if chain.link == link => {
                let mut parts = lock(&chain.parts);
                if parts.len() == chain.length {
                    parts.push(short);
                    return Self { kind, length: parts.len(), ..chain.clone() };
                }
                Vec::from_iter(parts[..chain.length].iter().cloned().chain([short]))
            }
            _ => vec![long.unchained(), short],
        };
        Self { link, kind, length: parts.len(), parts: Arc::new(Mutex::new(parts)) }
    }

    fn fold(&self) -> Value {
        let parts = lock(&self.parts);
        let parts = parts[..self.length].iter();
        let truths = parts.clone().filter_map(|part| part.relation().ok());
        match (self.link, self.kind) {
            (Link::And, _) => all_of(truths).into(),
            (Link::Or, _) => clause(truths).into(),
            (_, Kind::Decimal) => Value::Decimal(parts.map(Value::decimal).sum()),
            _ => Value::Sum(parts.filter_map(|part| part.sum().ok()).sum()),
        }
    }
}

impl From<Relation> for Value {
    fn from(relation: Relation) -> Self {
        Self::Relation(Box::new(relation))
    }
}

impl Value {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Bool(_) | Self::Flag(_) | Self::Relation(_) => Kind::Truth,
            Self::Int(_) | Self::Var(_) | Self::Sum(_) => Kind::Integer,
            Self::Float(_) | Self::Decimal(_) => Kind::Decimal,
            Self::Chain(chain) => chain.kind,
        }
    }

    pub fn unchained(&self) -> Self {
        match self {
            Self::Chain(chain) => chain.fold(),
            value => value.clone(),
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Bool(truth) => Some(truth.into()),
            Self::Int(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_var(&self) -> Option<IntVar> {
        match *self {
            Self::Var(var) | Self::Flag(var) => Some(var),
            _ => None,
        }
    }

    pub fn relation(&self) -> PyResult<Relation> {
        Ok(match self {
            &Self::Bool(truth) => Sum::from(i64::from(truth)).eq(1),
            &Self::Flag(var) => var.into(),
            Self::Relation(relation) => Relation::clone(relation),
            Self::Chain(chain) => chain.fold().relation()?,
            _ => return Err(not_a_truth()),
        })
    }

    pub fn sum(&self) -> PyResult<Sum> {
        Ok(match self {
            &Self::Bool(truth) => i64::from(truth).into(),
            &Self::Int(number) => number.into(),
            Self::Var(var) | Self::Flag(var) => var.into(),
            Self::Sum(sum) => sum.clone(),
            Self::Relation(relation) => Relation::clone(relation).into(),
            Self::Chain(chain) => chain.fold().sum()?,
            Self::Float(_) | Self::Decimal(_) => {
                return Err(PyTypeError::new_err("expected an integer, but this has decimals"));
            }
        })
    }

    pub fn decimal(&self) -> Decimal {
        match self {
            &Self::Float(float) => float.into(),
            Self::Decimal(decimal) => decimal.clone(),
            Self::Chain(chain) => chain.fold().decimal(),
            whole => whole.sum().expect("it has no decimals").into(),
        }
    }

    pub fn compare(&self, op: CompareOp, other: &Self) -> PyResult<Self> {
        macro_rules! compare {
            ($left:expr, $right:expr) => {
                Relation::from(match op {
                    CompareOp::Eq => $left.eq($right),
                    CompareOp::Ne => $left.ne($right),
                    CompareOp::Le => $left.le($right),
                    CompareOp::Lt => $left.lt($right),
                    CompareOp::Ge => $left.ge($right),
                    CompareOp::Gt => $left.gt($right),
                })
            };
        }
        let are_flags = self.as_var().and(other.as_var()).is_some();
        let relation = match (self.as_var().zip(other.as_int()), self.kind().max(other.kind()), op)
        {
            (Some((var, number)), ..) => compare!(var, number),
            (_, Kind::Truth, CompareOp::Eq) if !are_flags => {
                self.relation()?.iff(other.relation()?)
            }
            (_, Kind::Truth, CompareOp::Ne) if !are_flags => self.relation()? ^ other.relation()?,
            (_, Kind::Decimal, _) => compare!(self.decimal(), other.decimal()),
            _ => compare!(self.sum()?, other.sum()?),
        };
        Ok(relation.into())
    }

    pub fn text(&self) -> String {
        match self {
            Self::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Self::Int(number) => number.to_string(),
            Self::Float(float) => float.to_string(),
            Self::Var(var) | Self::Flag(var) => var.to_string(),
            Self::Sum(sum) => sum.to_string(),
            Self::Decimal(decimal) => decimal.to_string(),
            Self::Relation(relation) => relation.to_string(),
            Self::Chain(chain) => chain.fold().text(),
        }
    }
}

pub(super) fn not_a_truth() -> PyErr {
    PyTypeError::new_err(
        "expected a constraint or a Boolean variable, but this is a number; \
        a comparison needs brackets beside `&`, `|` and `~`, as in `(x < 3) | (y == 0)`",
    )
}
