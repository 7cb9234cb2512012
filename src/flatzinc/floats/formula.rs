//! What gives a float its value.

use crate::decimal::{Precision, Scaled, Span};
use crate::flatzinc::call::Sign;
use crate::flatzinc::value::Value;
use crate::{IntVar, Model, Sum};

#[derive(Clone)]
pub(super) enum Formula {
    /// Each value times its factor, and their total over a divisor.
    Sum(Vec<(f64, Value)>, f64),
    Product(Vec<Value>),
    Abs(Value),
    /// The greatest value, or with the negative sign the least.
    Max(Vec<Value>, Sign),
    /// The index counts from 1, and its domain is within the entries.
    Element(IntVar, Vec<Value>),
    /// A variable of its own.
    Chosen(Box<Scaled>),
}

impl Formula {
    /// The float variables that it reads, with repeats.
    pub fn operands(&self) -> Vec<usize> {
        match self {
            Self::Sum(terms, _) => {
                terms.iter().filter_map(|(_, value)| value.float_var()).collect()
            }
            Self::Product(values) | Self::Max(values, _) | Self::Element(_, values) => {
                values.iter().filter_map(|value| value.float_var()).collect()
            }
            Self::Abs(value) => Vec::from_iter(value.float_var()),
            Self::Chosen(_) => Vec::new(),
        }
    }

    /// The formula for a variable, given that this one equals `right`. `None` unless that leaves it one value.
    pub fn solved_for(&self, var: usize, right: Value) -> Option<Self> {
        let is_own = |value: Value| value.float_var() == Some(var);
        match self {
            _ if is_own(right) => (!self.operands().contains(&var)).then(|| self.clone()),
            Self::Sum(terms, divisor) => {
                let (own, others): (Vec<_>, Vec<_>) = terms.iter().partition(|term| is_own(term.1));
                let [(factor, _)] = own[..] else { return None };
                let others =
                    others.into_iter().map(|(factor, value): (f64, Value)| (-factor, value));
                (factor != 0.0)
                    .then(|| Self::Sum(others.chain([(*divisor, right)]).collect(), factor))
            }
            _ => None,
        }
    }

    /// Its value in integers, given that of each float variable.
    pub fn scaled(
        &self,
        precision: Precision,
        model: &Model,
        of: &dyn Fn(usize) -> Scaled,
    ) -> Scaled {
        let number = |float: f64| Scaled::number(float, precision);
        let scaled = |&value: &Value| scaled(value, precision, model, of);
        match self {
            Self::Sum(terms, divisor) => {
                let terms =
                    terms.iter().map(|(factor, value)| number(*factor).times(scaled(value)));
                terms.fold(number(0.0), Scaled::plus).times(Scaled::reciprocal(*divisor, precision))
            }
            Self::Product(factors) => factors.iter().map(scaled).fold(number(1.0), Scaled::times),
            Self::Abs(value) => scaled(value).abs(),
            Self::Max(values, Sign::Plus) => Scaled::max_of(values.iter().map(scaled).collect()),
            Self::Max(values, Sign::Minus) => {
                Scaled::max_of(values.iter().map(|value| scaled(value).negated()).collect())
                    .negated()
            }
            Self::Element(index, entries) => {
                // Entries that the index cannot reach have no say in the scale.
                let is_reached = |&at: &usize| model.allows(index.index(), at as i64 + 1);
                let Some(first) = (0..entries.len()).find(is_reached) else { return number(0.0) };
                let entry = |at: usize| scaled(&entries[if is_reached(&at) { at } else { first }]);
                Scaled::element((*index - 1).into(), (0..entries.len()).map(entry).collect())
            }
            Self::Chosen(chosen) => Scaled::clone(chosen),
        }
    }
}

/// Any number or variable in integers, given each float variable.
fn scaled(
    value: Value,
    precision: Precision,
    model: &Model,
    of: &dyn Fn(usize) -> Scaled,
) -> Scaled {
    let (sum, (min, max)) = match (value, value.var(), value.constant()) {
        (Value::FloatVar(var), ..) => return of(var as usize),
        (Value::Float(float), ..) => return Scaled::number(float, precision),
        (_, Some(index), _) => {
            let var = model.var(index as usize);
            (Sum::from(var), model.bounds(var))
        }
        (.., constant) => (Sum::from(constant.unwrap_or(0)), [constant.unwrap_or(0); 2].into()),
    };
    Scaled::whole(sum, Span(min as f64, max as f64))
}
