//! The arrays and sets that a [`Value`] stands for.

use super::value::Value;
use crate::runs::Run;

#[derive(Default)]
pub(super) struct Pool {
    pub values: Vec<Value>,
    pub sets: Vec<Vec<Run>>,
}

impl Pool {
    /// The elements of an array. Anything else has none.
    pub fn array(&self, value: Value) -> &[Value] {
        match value {
            Value::Array(start, end) => &self.values[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The integers in an array of constants.
    pub fn constants(&self, value: Value) -> impl Iterator<Item = i64> + Clone + '_ {
        self.array(value).iter().filter_map(|item| item.constant())
    }

    /// The members of a set. Anything else has none.
    pub fn set(&self, value: Value) -> &[Run] {
        match value {
            Value::Set(set) => &self.sets[set as usize],
            _ => &[],
        }
    }

    pub fn add_array(&mut self, items: &[Value]) -> Value {
        let start = self.values.len() as u32;
        self.values.extend_from_slice(items);
        Value::Array(start, self.values.len() as u32)
    }

    pub fn add_set(&mut self, runs: Vec<Run>) -> Value {
        self.sets.push(runs);
        Value::Set(self.sets.len() as u32 - 1)
    }

    /// The operands of a connective: its one array, or else its arguments.
    pub fn operands<'a>(&'a self, arguments: &'a [Value]) -> &'a [Value] {
        match *arguments {
            [array @ Value::Array(..)] => self.array(array),
            _ => arguments,
        }
    }

    /// The coefficients and terms of a comparison's left side less its right side.
    /// `arguments` are two operands, or coefficients, operands and a right side.
    pub fn terms<'a>(&'a self, arguments: &'a [Value]) -> impl Iterator<Item = (i64, Value)> + 'a {
        let (left, right) = match arguments {
            [Value::Array(..), _, right, ..] => (None, right),
            _ => (Some((1, arguments[0])), &arguments[1]),
        };
        let factors = self.array(arguments[0]).iter().map(|factor| factor.constant().unwrap_or(0));
        let products = factors.zip(self.array(arguments[1]).iter().copied());
        products.chain(left).chain([(-1, *right)])
    }
}
