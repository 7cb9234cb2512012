//! The variables that the old FlatZinc reader made of a file, in its order. This must never change.
//!
//! It is what remains of that reader once it posts no constraint. The [`parser`] merges [`variables`], [`bounds`] are
//! inferred, and optional tasks share [`starts`]. The roots are then numbered in the order of their declarations,
//! except for Booleans that stand for a comparison with a constant. Those and the constants follow, each when it is first needed.

mod bounds;
mod items;
mod parser;
mod starts;
mod variables;

use std::collections::{HashMap, HashSet};

use self::items::{Call, Kind, Value};
use self::variables::{LIMIT, Variables};

/// The variables of the model that the old reader built.
#[derive(Default)]
pub(super) struct Table {
    pub bounds: Vec<(i128, i128)>,
    /// The runs of values that are missing within those bounds, each after its variable.
    pub gaps: Vec<(usize, i128, i128)>,
    /// The elements of all outputs, in order.
    pub shown: Vec<Shown>,
}

/// An element of an output, which is a variable or its negative, plus an offset.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    pub variable: usize,
    pub is_negated: bool,
    pub offset: i64,
}

/// `None` if no count of this text can have been stored.
pub(super) fn read(text: &str) -> Option<Table> {
    let mut file = parser::parse(text)?;
    file.variables.compress();
    bounds::infer(&file.calls, &mut file.variables);
    starts::share(&mut file.calls, &file.variables);

    let variables = &file.variables;
    let mut builder = Builder {
        variables,
        table: Table::default(),
        by_root: HashMap::new(),
        by_constant: HashMap::new(),
    };
    let mut listed = variables.listed_domains();
    let mut literals = HashSet::new();
    let mut posted = Vec::new();
    for call in &file.calls {
        let literal = defined_literal(call, variables).filter(|root| !listed.contains_key(root));
        // Only the first definition of a Boolean makes it a literal, and that one is not posted.
        if !literal.is_some_and(|root| literals.insert(root)) {
            posted.push(call);
        }
    }
    for root in variables.roots().filter(|root| !literals.contains(root)) {
        match listed.remove(&root) {
            Some(values) => builder.number_listed(root, values),
            None => builder.number(&Value::Variable(root)),
        }
    }
    for call in posted {
        builder.post(call);
    }
    builder.number_all(&file.shown);
    builder.number_all(&file.searched);
    builder.table.shown =
        file.shown.iter().map(|value| builder.shown(value)).collect::<Option<_>>()?;
    Some(builder.table)
}

/// The root of the Boolean that a call makes equal to a comparison of a wider variable with a constant.
fn defined_literal(call: &Call, variables: &Variables) -> Option<usize> {
    let (Kind::Linear(_), [left, right], Some(truth)) =
        (call.kind, &call.arguments[..], &call.truth)
    else {
        return None;
    };
    let (subject, constant) = match left.constant() {
        Some(constant) => (right, constant),
        None => (left, right.constant()?),
    };
    let (min, max) = variables.range(subject);
    let suits = !call.is_implied
        && min + 1 < max
        && variables.range(truth) == (0, 1)
        && i128::from(constant).abs() <= LIMIT;
    Some(variables.view(truth).filter(|_| suits)?.root)
}

struct Builder<'a> {
    variables: &'a Variables,
    table: Table,
    /// The numbers that are given so far.
    by_root: HashMap<usize, usize>,
    by_constant: HashMap<i64, usize>,
}

impl Builder<'_> {
    /// Gives a constant or a variable's root the next number, unless it has one.
    fn number(&mut self, value: &Value) {
        let next = self.table.bounds.len();
        let (number, own) = match (self.variables.view(value), value.constant()) {
            (Some(view), _) => {
                (self.by_root.entry(view.root).or_insert(next), Value::Variable(view.root))
            }
            (None, Some(constant)) => {
                (self.by_constant.entry(constant).or_insert(next), value.clone())
            }
            (None, None) => return,
        };
        if *number == next {
            let (min, max) = self.variables.range(&own);
            self.table.bounds.push((min.clamp(-LIMIT, LIMIT), max.clamp(-LIMIT, LIMIT)));
        }
    }

    fn number_all<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) {
        for value in values {
            self.number(value);
        }
    }

    /// Numbers Booleans that are used as literals, for which only a constant needs a variable.
    fn number_literals<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) {
        self.number_all(values.into_iter().filter(|value| value.constant().is_some()));
    }

    fn number_listed(&mut self, root: usize, mut values: Vec<i128>) {
        let number = self.table.bounds.len();
        self.by_root.insert(root, number);
        values.sort_unstable();
        // An empty domain was given the value 0.
        self.table.bounds.push((*values.first().unwrap_or(&0), *values.last().unwrap_or(&0)));
        let gaps = values.windows(2).filter(|pair| pair[0] + 1 < pair[1]);
        self.table.gaps.extend(gaps.map(|pair| (number, pair[0] + 1, pair[1] - 1)));
    }

    /// Numbers what posting a call needed, in the order that it did.
    fn post(&mut self, call: &Call) {
        let argument = |position: usize| call.arguments[position].elements();
        self.number_literals(&call.truth);
        match call.kind {
            // A sum took in its constants.
            Kind::Linear(_) | Kind::Plus => {
                self.number_all(call.scope().filter(|value| value.variable().is_some()));
            }
            Kind::Boolean(_) | Kind::And | Kind::Or | Kind::Clause => {
                self.number_literals(call.scope())
            }
            Kind::Xor => {
                self.number_literals(call.scope());
                // The parity that is implied had a Boolean of its own.
                if call.is_implied {
                    self.table.bounds.push((0, 1));
                }
            }
            Kind::Times | Kind::Div | Kind::Mod | Kind::Pow | Kind::Abs => {
                self.number_all(call.scope())
            }
            Kind::Min | Kind::Max => {
                let (operands, result) = call.operands();
                self.number_all(operands.iter().chain([result]));
            }
            Kind::Element => {
                self.number_all(argument(0).iter().chain(argument(2)));
                if argument(1).iter().any(|element| self.variables.fixed(element).is_none()) {
                    self.number_all(argument(1));
                }
            }
            Kind::Member | Kind::Table | Kind::Regular => self.number_all(argument(0)),
            Kind::Cardinality => self.number_all(argument(0).iter().chain(argument(2))),
            Kind::Cumulative | Kind::Tasks | Kind::Alternative => {
                self.number_all(argument(0).iter().chain(argument(1)));
                let presences = call.presences().map_or(&[][..], argument);
                self.number_all(presences.iter().filter(|presence| presence.constant() == Some(0)));
                if call.kind == Kind::Cumulative {
                    self.number_all(argument(2).iter().chain(argument(3)));
                }
            }
            Kind::OnArrays => {
                let arrays =
                    call.arguments.iter().filter(|argument| matches!(argument, Value::Array(_)));
                self.number_all(arrays.flat_map(Value::elements));
            }
        }
    }

    fn shown(&self, value: &Value) -> Option<Shown> {
        let Some(view) = self.variables.view(value) else {
            let variable = *self.by_constant.get(&value.constant()?)?;
            return Some(Shown { variable, is_negated: false, offset: 0 });
        };
        let variable = *self.by_root.get(&view.root)?;
        Some(Shown { variable, is_negated: view.sign < 0, offset: view.offset })
    }
}
