//! Gives the file's variables and constants their counterparts in a model.
//!
//! Only the root of a class becomes a variable. A Boolean that stands for a comparison such as
//! `x = 3` is that literal, and becomes a variable only if something needs its number.

use rustc_hash::FxHashMap;

use super::call::{Call, Comparison, Kind, Mode};
use super::flat::Flat;
use super::value::Value;
use crate::{IntVar, Literal, Model, clause};

pub(super) struct Builder<'a> {
    pub flat: &'a Flat,
    pub model: Model,
    /// By root.
    vars: Vec<Option<IntVar>>,
    /// For a root with two values, the literal that is true when it takes the greater.
    literals: FxHashMap<u32, Literal>,
    constants: FxHashMap<i64, IntVar>,
}

/// A reified comparison of a variable with a constant.
struct Definition {
    /// The call's position.
    call: usize,
    subject: Value,
    comparison: Comparison,
    constant: i64,
    truth: Value,
}

impl<'a> Builder<'a> {
    /// Also says, for each call, whether it is already expressed by a literal.
    pub fn new(flat: &'a Flat) -> (Self, Vec<bool>) {
        let variables = &flat.variables;
        let mut listed = variables.listed_domains(&flat.sets);
        let mut is_defined = vec![false; variables.len() as usize];
        let mut definitions = Vec::new();
        for definition in
            flat.calls.iter().enumerate().filter_map(|(at, &call)| definition(at, call, flat))
        {
            let root = variables.root_of(definition.truth);
            if let Some(root) = root.filter(|root| !listed.contains_key(root))
                && !std::mem::replace(&mut is_defined[root as usize], true)
            {
                definitions.push((root, definition));
            }
        }

        let mut model = Model::new();
        let mut create = |var: u32| match listed.remove(&var) {
            Some(values) => model.int_var_from(values),
            None => {
                let (min, max) = variables.range(Value::IntVar(var));
                let cut =
                    |bound: i128| bound.clamp((-IntVar::LIMIT).into(), IntVar::LIMIT.into()) as i64;
                model.int_var(cut(min)..=cut(max))
            }
        };
        let is_needed = |var: u32| variables.view(var).root == var && !is_defined[var as usize];
        let vars = (0..variables.len()).map(|var| is_needed(var).then(|| create(var))).collect();
        let mut builder = Self {
            flat,
            model,
            vars,
            literals: FxHashMap::default(),
            constants: FxHashMap::default(),
        };

        let mut is_expressed = vec![false; flat.calls.len()];
        for (root, Definition { call, subject, comparison, constant, truth }) in definitions {
            let subject = builder.var(subject);
            let literal = match comparison {
                Comparison::Eq => subject.eq(constant),
                Comparison::Ne => subject.ne(constant),
                Comparison::Le => subject.le(constant),
                Comparison::Lt => subject.lt(constant),
                Comparison::Ge => subject.ge(constant),
                Comparison::Gt => subject.gt(constant),
            };
            let literal = builder.oriented(truth, literal);
            builder.literals.insert(root, literal);
            is_expressed[call] = true;
        }
        (builder, is_expressed)
    }

    /// `literal`, or its opposite if the Boolean `value` negates its root.
    fn oriented(&self, value: Value, literal: Literal) -> Literal {
        match self.flat.variables.view_of(value).map(|view| view.sign) {
            Some(-1) => !literal,
            _ => literal,
        }
    }

    pub fn var(&mut self, value: Value) -> IntVar {
        let Some(view) = self.flat.variables.view_of(value) else {
            let constant = value.constant().unwrap_or(0);
            return *(self.constants.entry(constant))
                .or_insert_with(|| self.model.constant(constant));
        };
        let root = *self.vars[view.root as usize].get_or_insert_with(|| {
            let min = self.flat.variables.range(Value::IntVar(view.root)).0 as i64;
            let (var, literal) = (self.model.int_var(min..=min + 1), self.literals[&view.root]);
            self.model.post(clause([var.gt(min), !literal]));
            self.model.post(clause([var.le(min), literal]));
            var
        });
        (if view.sign < 0 { -root } else { root }) + view.offset
    }

    /// Whether [`Self::var`] would find a variable, and not make one.
    pub fn has_var(&self, value: Value) -> bool {
        let root = self.flat.variables.root_of(value);
        root.is_some_and(|root| self.vars[root as usize].is_some())
    }

    pub fn vars(&mut self, values: &[Value]) -> Vec<IntVar> {
        values.iter().map(|&value| self.var(value)).collect()
    }

    /// The variables of an array.
    pub fn array(&mut self, array: Value) -> Vec<IntVar> {
        self.vars(self.flat.array(array))
    }

    /// The literal that says that a Boolean is true.
    pub fn literal(&mut self, value: Value) -> Literal {
        let root = self.flat.variables.root_of(value);
        match root.filter(|&root| self.vars[root as usize].is_none()) {
            Some(root) => self.oriented(value, self.literals[&root]),
            None => self.var(value).into(),
        }
    }

    pub fn literals(&mut self, values: &[Value]) -> Vec<Literal> {
        values.iter().map(|&value| self.literal(value)).collect()
    }
}

/// The subject has more than two values, so it is never itself defined.
fn definition(at: usize, call: Call, flat: &Flat) -> Option<Definition> {
    use Comparison::*;
    let (Kind::Linear(comparison), Mode::Reified, &[left, right, truth]) =
        (call.builtin.kind, call.builtin.mode, flat.array(call.arguments))
    else {
        return None;
    };
    let (subject, comparison, constant) = match (left.constant(), comparison) {
        (None, _) => (left, comparison, right.constant()?),
        (Some(constant), Eq | Ne) => (right, comparison, constant),
        (Some(constant), Le) => (right, Ge, constant),
        (Some(constant), Lt) => (right, Gt, constant),
        (Some(constant), Ge) => (right, Le, constant),
        (Some(constant), Gt) => (right, Lt, constant),
    };
    let (min, max) = flat.variables.range(subject);
    let suits = min + 1 < max
        && flat.variables.range(truth) == (0, 1)
        && constant.unsigned_abs() <= IntVar::LIMIT as u64;
    suits.then_some(Definition { call: at, subject, comparison, constant, truth })
}
