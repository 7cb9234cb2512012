//! A value with the model that it is of, and the operations that make larger ones.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::arithmetic;
use super::owner::Owner;
use super::value::{Chain, Kind, Link, Value, not_a_truth};
use crate::Error;
use crate::cli::built::quote;

/// A sum of more parts becomes a [`Chain`].
const MAX_COPIED: usize = 8;

/// The most parts of an expression. Each use of a part counts, so a loop that doubles one stops here.
const MAX_SIZE: usize = 1 << 24;

/// A variable, a number that depends on variables, or a constraint.
///
/// Numbers have `+`, `-`, `*`, `//`, `%`, `**`, `abs`, `sum`, comparisons, and `/` by a constant. Constraints and
/// Boolean variables have `&`, `|`, `^`, `~`, `==`, `implies` and `only_if`, and count 1 or 0 in a sum.
#[pyclass(frozen, module = "ferz")]
#[derive(Clone)]
pub(super) struct Expr {
    /// A constant has none.
    pub(super) owner: Option<Arc<Owner>>,
    pub(super) value: Value,
    pub(super) size: usize,
    /// Whether it is a number that may have no value, as a quotient may.
    pub(super) is_partial: bool,
}

impl Expr {
    pub(super) fn constant(value: Value) -> Self {
        Self { owner: None, value, size: 1, is_partial: false }
    }

    /// What `make` makes of some operands, which it may take to be of one model.
    pub(super) fn of<'a>(
        operands: impl IntoIterator<Item = &'a Self>,
        make: impl FnOnce(&Owner) -> PyResult<Value>,
    ) -> PyResult<Self> {
        let (mut owner, mut size, mut is_partial) = (None, 1_usize, false);
        for operand in operands {
            is_partial |= operand.is_partial;
            size = size.saturating_add(operand.size);
            if let Some(own) = &operand.owner
                && !Arc::ptr_eq(owner.get_or_insert(own), own)
            {
                return Err(Error::ForeignVariable.into());
            }
        }
        if size > MAX_SIZE {
            return Err(PyValueError::new_err(format!(
                "an expression has at most {MAX_SIZE} parts"
            )));
        }
        match owner {
            Some(owner) => {
                let value = make(owner)?;
                let is_partial = is_partial && value.kind() != Kind::Truth;
                Ok(Self { value, owner: Some(Arc::clone(owner)), size, is_partial })
            }
            None => {
                let owner = Owner::default();
                super::call::settle(&make(&owner)?, &owner.model()).map(Self::constant)
            }
        }
    }

    /// Refuses one that has variables of another model.
    pub(super) fn check_is_of(&self, owner: &Arc<Owner>) -> Result<(), Error> {
        let is_foreign = self.owner.as_ref().is_some_and(|own| !Arc::ptr_eq(own, owner));
        if is_foreign { Err(Error::ForeignVariable) } else { Ok(()) }
    }

    /// Its beginning, with the model's names.
    pub(super) fn text(&self) -> String {
        let text = self.value.text();
        self.owner.as_ref().map_or_else(|| text.clone(), |owner| quote(&text, &owner.model()))
    }

    /// Its least and greatest value, if they are plain to see.
    pub(super) fn bounds(&self) -> Option<(i64, i64)> {
        match (self.value.as_int(), self.value.as_var(), &self.owner) {
            (Some(number), ..) => Some((number, number)),
            _ if self.value.kind() == Kind::Truth => Some((0, 1)),
            (_, Some(var), Some(owner)) => Some(owner.model())
                .filter(|model| model.validate([var]).is_ok())
                .map(|model| model.bounds(var)),
            _ => None,
        }
    }

    /// It has a value only where an `operand` is within bounds that are `safe`.
    pub(super) fn needing(self, operand: &Self, safe: impl FnOnce((i64, i64)) -> bool) -> Self {
        Self { is_partial: self.is_partial || !operand.bounds().is_some_and(safe), ..self }
    }

    pub(super) fn divided_by(self, divisor: &Self) -> Self {
        self.needing(divisor, |(least, most)| least > 0 || most < 0)
    }

    /// It, with an integer that is 0 or 1 made a truth.
    pub(super) fn into_truth(mut self) -> PyResult<Self> {
        match (&self.value, self.bounds()) {
            (value, _) if value.kind() == Kind::Truth => {}
            (&Value::Int(number @ (0 | 1)), _) => self.value = Value::Bool(number == 1),
            (&Value::Var(var), Some((0.., ..=1))) => self.value = Value::Flag(var),
            _ => return Err(not_a_truth()),
        }
        Ok(self)
    }

    fn chained(&self, link: Link, other: &Self) -> Value {
        let (long, short) = if self.size >= other.size { (self, other) } else { (other, self) };
        Value::Chain(Chain::join(link, &long.value, &short.value))
    }

    pub(super) fn plus(&self, other: &Self) -> PyResult<Self> {
        Self::of([self, other], |_| match self.size + other.size > 2 * MAX_COPIED {
            true => Ok(self.chained(Link::Plus, other)),
            false => arithmetic::plus(&self.value, &other.value),
        })
    }

    pub(super) fn minus(&self, other: &Self) -> PyResult<Self> {
        self.plus(&Self {
            value: arithmetic::negated(&other.value)?,
            owner: other.owner.clone(),
            ..*other
        })
    }

    pub(super) fn times(&self, other: &Self) -> PyResult<Self> {
        Self::of([self, other], |_| arithmetic::times(&self.value, &other.value))
    }

    pub(super) fn ratio(&self, other: &Self) -> PyResult<Self> {
        Self::of([self, other], |_| arithmetic::ratio(&self.value, &other.value))
    }

    /// The quotient for 0, and the remainder for 1. Each may use its operands several times.
    pub(super) fn division<const PART: usize>(&self, other: &Self) -> PyResult<Self> {
        Self::of([self, other, self, other, other, other], |owner| {
            Ok(Value::Sum(arithmetic::divide(&self.value, &other.value, owner)?[PART].clone()))
        })
        .map(|result| result.divided_by(other))
    }

    pub(super) fn power(&self, other: &Self) -> PyResult<Self> {
        if self.is_partial && other.value.as_int().is_none_or(|count| count == 0) {
            return Err(PyValueError::new_err(
                "this power's base may have no value, as it divides or picks an element",
            ));
        }
        let uses = other.value.as_int().map_or(1, |count| count.clamp(1, 64) as usize);
        let operands = std::iter::repeat_n(self, uses).chain([other]);
        Self::of(operands, |owner| arithmetic::power(&self.value, &other.value, owner))
    }

    fn connect(
        &self,
        other: &Self,
        connect: impl FnOnce(&Self, &Self) -> PyResult<Value>,
    ) -> PyResult<Self> {
        let (left, right) = (self.clone().into_truth()?, other.clone().into_truth()?);
        Self::of([self, other], |_| connect(&left, &right))
    }

    pub(super) fn and(&self, other: &Self) -> PyResult<Self> {
        self.connect(other, |left, right| Ok(left.chained(Link::And, right)))
    }

    pub(super) fn or(&self, other: &Self) -> PyResult<Self> {
        self.connect(other, |left, right| Ok(left.chained(Link::Or, right)))
    }

    pub(super) fn xor(&self, other: &Self) -> PyResult<Self> {
        self.connect(other, |left, right| {
            Ok((left.value.relation()? ^ right.value.relation()?).into())
        })
    }

    pub(super) fn implication(&self, other: &Self) -> PyResult<Self> {
        self.connect(other, |left, right| {
            Ok(left.value.relation()?.implies(right.value.relation()?).into())
        })
    }
}
