//! Float variables, each of which must follow from discrete decisions.
//!
//! They are set aside while the file is read. Then [`definitions`] finds what gives each its value, and a [`Scaler`] states
//! them as integers: exactly for a constraint, and rounded if need be for a goal or an output.

mod definitions;
mod formula;
mod scaler;

use self::formula::Formula;
pub(super) use self::scaler::Scaler;
use super::call::{Call, Comparison, FloatKind};
use super::lexer::{Fault, quote};
use super::pool::Pool;
use super::post::Poster;
use super::value::Value;
use crate::constraints::Condition;
use crate::decimal::Span;

/// The greatest exponent of a variable.
const MAX_EXPONENT: f64 = 8.0;

/// What starts the name of a variable that is not the user's.
const INTRODUCED: &str = "X_INTRODUCED_";

/// All that a file says of floats.
#[derive(Default)]
pub(super) struct Floats {
    vars: Vec<Declared>,
    items: Vec<Item>,
    /// The declared bounds of a value, and the byte at which they are.
    bounds: Vec<(Value, Span, usize)>,
}

struct Declared {
    /// Its own, or that of an array that holds it.
    name: String,
    at: usize,
}

/// A formula compared with a value.
struct Item {
    left: Formula,
    comparison: Comparison,
    right: Value,
    condition: Option<Condition>,
    rule: Option<u32>,
    at: usize,
}

impl Floats {
    pub fn variable(&mut self, name: &str, at: usize) -> Value {
        self.vars.push(Declared { name: name.into(), at });
        Value::FloatVar(self.vars.len() as u32 - 1)
    }

    /// Notes that a declaration has these values, within any bounds.
    pub fn declare(&mut self, name: &str, values: &[Value], bounds: Option<Span>, at: usize) {
        for &value in values {
            self.bounds.extend(bounds.map(|span| (value, span, at)));
            if let Some(var) =
                value.float_var().filter(|&var| self.vars[var].name.starts_with(INTRODUCED))
            {
                self.vars[var].name = name.into();
            }
        }
    }

    pub fn add(
        &mut self,
        kind: FloatKind,
        call: Call<'_>,
        pool: &Pool,
        poster: &mut Poster,
    ) -> Result<(), Fault> {
        let (arguments, condition) = poster.condition(call.builtin.mode, call.arguments);
        let (first, last) = (arguments[0], arguments[arguments.len() - 1]);
        let refuse = |what: &str| Err(Fault::new(call.at, unsupported(what)));
        let (left, right) = match (kind, arguments) {
            (FloatKind::Linear(_), &[factors, values, _]) => {
                let factors = pool.array(factors).iter().filter_map(|factor| factor.float());
                (Formula::Sum(factors.zip(pool.array(values).iter().copied()).collect(), 1.0), last)
            }
            (FloatKind::Linear(_) | FloatKind::Plus, [operands @ .., _]) => {
                (Formula::Sum(operands.iter().map(|&value| (1.0, value)).collect(), 1.0), last)
            }
            (FloatKind::Times, [operands @ .., _]) => (Formula::Product(operands.to_vec()), last),
            (FloatKind::Div, _) => match arguments[1].float() {
                Some(divisor) => (Formula::Sum(vec![(1.0, first)], divisor), last),
                None => return refuse("division by a variable"),
            },
            (FloatKind::Pow, _) => match arguments[1].float() {
                Some(power @ 0.0..=MAX_EXPONENT) if power.fract() == 0.0 => {
                    (Formula::Product(vec![first; power as usize]), last)
                }
                _ => return refuse("a power other than a small whole one"),
            },
            (FloatKind::Abs, _) => (Formula::Abs(first), last),
            (FloatKind::Max(sign), &[result, array]) => {
                (Formula::Max(pool.array(array).to_vec(), sign), result)
            }
            (FloatKind::Max(sign), _) => (Formula::Max(arguments[..2].to_vec(), sign), last),
            _ => {
                let (index, entries) = (poster.var(first), pool.array(arguments[1]));
                poster.model.restrict(index, &[(1, entries.len() as i64)]);
                (Formula::Element(index, entries.to_vec()), last)
            }
        };
        let comparison =
            if let FloatKind::Linear(comparison) = kind { comparison } else { Comparison::Eq };
        let rule = call.rule.map(|name| poster.model.rule_number(name));
        self.items.push(Item { left, comparison, right, condition, rule, at: call.at });
        Ok(())
    }
}

/// The refusal of a builtin on floats that has no exact value.
pub(super) fn unknown(name: &str) -> Option<String> {
    name.starts_with("float_").then(|| unsupported(&quote(name)))
}

fn unsupported(what: &str) -> String {
    format!(
        "{what} is not supported: decimals take sums, products, lookups, minima, maxima and division by a constant; \
         look the value up in a table, or work it out in the output item with `fix`"
    )
}
