//! What the parser keeps of a file: names resolved, arguments checked, everything in flat arrays.
//!
//! Constraints wait here until the file ends, since a later one may show that two variables are one.

use super::call::{Builtin, Call, Comparison, Kind, Mode};
use super::output::Output;
use super::value::{Runs, Value};
use super::variables::{INFINITY, Variables, hull};

#[derive(Clone, Default)]
pub(super) struct Flat {
    pub values: Vec<Value>,
    pub sets: Vec<Runs>,
    /// The positions of the sets that the file gives as unions.
    pub unions: Vec<u32>,
    pub calls: Vec<Call>,
    /// The constraints of rules, by name. They may be dropped, so nothing is inferred from them.
    pub rules: Vec<(String, Call)>,
    pub variables: Variables,
    pub outputs: Vec<Output>,
}

impl Flat {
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
    pub fn set(&self, value: Value) -> &[(i64, i64)] {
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

    pub fn add_set(&mut self, runs: Runs) -> Value {
        self.sets.push(runs);
        Value::Set(self.sets.len() as u32 - 1)
    }

    /// Takes a constraint into the variables, if it only states a domain or makes a view.
    pub fn absorb(&mut self, builtin: Builtin, arguments: &[Value], at: usize) -> bool {
        let (x, sign, y, offset) = match (builtin.mode, builtin.kind, arguments) {
            (Mode::Plain, Kind::Member, &[x, Value::Set(set)]) => {
                // A domain with gaps is stored value by value, which the pieces of a union forbid.
                let runs = &self.sets[set as usize];
                if runs.len() > 1 && self.unions.binary_search(&set).is_ok() {
                    self.variables.narrow(x, hull(runs), at);
                    return false;
                }
                self.variables.confine(x, set, &self.sets, at);
                return true;
            }
            (Mode::Plain, Kind::Linear(order @ (Comparison::Le | Comparison::Lt)), &[x, y]) => {
                let gap = i128::from(order == Comparison::Lt);
                let (value, range) = match (x, y) {
                    (_, Value::Int(most)) => (x, (-INFINITY, i128::from(most) - gap)),
                    (Value::Int(least), _) => (y, (i128::from(least) + gap, INFINITY)),
                    _ => return false,
                };
                self.variables.narrow(value, range, at);
                return true;
            }
            (Mode::Plain, Kind::Boolean(Comparison::Ne), &[x, y]) => (x, -1, y, 1),
            (Mode::Plain, Kind::Boolean(Comparison::Eq), &[x, y]) => (x, 1, y, 0),
            (Mode::Plain, Kind::Linear(Comparison::Eq), &[x, y]) => (x, 1, y, 0),
            (
                Mode::Plain,
                Kind::Linear(Comparison::Eq),
                &[factors, operands, Value::Int(total)],
            ) => match (self.array(factors), self.array(operands)) {
                (&[Value::Int(a @ (-1 | 1)), Value::Int(b @ (-1 | 1))], &[x, y])
                    if total != i64::MIN =>
                {
                    (x, (-a * b) as i8, y, a * total)
                }
                _ => return false,
            },
            (
                Mode::Plain,
                Kind::Plus,
                &([y, Value::Int(offset), x] | [Value::Int(offset), y, x]),
            ) => (x, 1, y, offset),
            _ => return false,
        };
        self.variables.merge(x, sign, y, offset, at)
    }

    /// The values that a solution shows.
    pub fn shown(&self) -> impl Iterator<Item = Value> + '_ {
        self.outputs.iter().flat_map(|output| output.items.iter().copied())
    }

    /// A call's arguments, and apart from them the Boolean that its mode speaks of.
    pub fn arguments(&self, call: Call) -> (&[Value], Option<Value>) {
        match self.array(call.arguments) {
            [arguments @ .., truth] if call.builtin.mode != Mode::Plain => {
                (arguments, Some(*truth))
            }
            arguments => (arguments, None),
        }
    }

    /// Every argument of a call, with arrays spread out.
    pub fn scope(&self, call: Call) -> impl Iterator<Item = Value> + Clone + '_ {
        let arguments = self.array(call.arguments).iter();
        arguments.flat_map(|argument| self.array(*argument).iter().chain([argument])).copied()
    }

    /// The operands and the result of a minimum or a maximum.
    pub fn operands<'a>(&'a self, arguments: &'a [Value]) -> (&'a [Value], Value) {
        match *arguments {
            [result, array] => (self.array(array), result),
            _ => (&arguments[..2], arguments[2]),
        }
    }

    /// The coefficients and terms of a comparison's left side less its right side.
    /// `arguments` are two operands, or coefficients, operands and a right side.
    pub fn terms<'a>(&'a self, arguments: &'a [Value]) -> impl Iterator<Item = (i64, Value)> + 'a {
        let (left, right) = match arguments {
            [Value::Array(..), _, right, ..] => (None, right),
            _ => (Some((1, arguments[0])), &arguments[1]),
        };
        let operands = self.array(arguments[1]).iter().copied();
        let products = self.constants(arguments[0]).zip(operands);
        products.chain(left).chain([(-1, *right)])
    }
}
