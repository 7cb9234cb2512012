//! Substitutes chains of functions of one small variable. `cost[100·site + 3]` or `abs(x - 4) mod 12` becomes one lookup
//! on that variable, which propagates every value and gives the relaxation its rows. What lay between is dropped.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::rewrite::{Rewrite, Undo};
use crate::constraints::body::{Arithmetic, Element, Lookup};
use crate::constraints::{Body, Function as Operation, Statement};
use crate::engine::IntVar;
use crate::model::Model;
use crate::runs;

/// A variable that spans more values is not tabulated, and a chain is followed no further than this.
const MAX_SPAN: i64 = 256;
const MAX_DEPTH: usize = 8;

/// A variable's raw value for each value of the `argument`, a view that starts at 0. It has none where no solution does.
struct Function {
    argument: IntVar,
    values: Vec<Option<i64>>,
}

struct Tables<'a> {
    model: &'a Model,
    /// By variable, the position of the law that defines it, and its function once that is known.
    definitions: FxHashMap<usize, usize>,
    known: FxHashMap<usize, Option<Rc<Function>>>,
}

impl Tables<'_> {
    /// A variable as a function of another, or else of itself.
    fn of(&mut self, index: usize, depth: usize) -> Option<Rc<Function>> {
        if let Some(known) = self.known.get(&index) {
            return known.clone();
        }
        // A definition that is circular finds nothing.
        self.known.insert(index, None);
        let function = self.compose(index, depth).or_else(|| self.identity(index)).map(Rc::new);
        self.known.insert(index, function.clone());
        function
    }

    fn identity(&self, index: usize) -> Option<Function> {
        let (var, model) = (self.model.var(index), self.model);
        let (min, max) = Some(model.bounds(var)).filter(|(min, max)| max - min < MAX_SPAN)?;
        let values = (min..=max).map(|value| model.allows(index, value).then_some(value));
        Some(Function { argument: var - min, values: values.collect() })
    }

    fn compose(&mut self, index: usize, depth: usize) -> Option<Function> {
        let model = self.model;
        let law = &model.statements[*self.definitions.get(&index).filter(|_| depth < MAX_DEPTH)?];
        let (scope, result) = (law.scope(), law.body.result()?);
        let open = scope.iter().filter(|&&var| var.index() != index && model.value(var).is_none());
        let mut operands: Vec<(usize, Rc<Function>)> = Vec::new();
        for var in open.take(3) {
            operands.push((var.index(), self.of(var.index(), depth + 1)?));
        }
        let first = &operands.first().filter(|_| operands.len() < 3 && scope.names_once(result))?.1;
        if operands.iter().any(|(_, function)| function.argument != first.argument) {
            return None;
        }
        let value = |at: usize| {
            operands.iter().try_for_each(|(_, function)| function.values[at].map(drop))?;
            let value = law.body.compute(&|var| {
                let own = operands.iter().find(|operand| operand.0 == var.index());
                own.and_then(|own| own.1.values[at]).map_or(model.bounds(var).0, |it| var.apply(it))
            })?;
            let (min, max) = model.bounds(result);
            let raw = (min..=max).contains(&value).then(|| result.unapply(value));
            raw.filter(|&raw| model.allows(index, raw))
        };
        Some(Function {
            argument: first.argument,
            values: (0..first.values.len()).map(value).collect(),
        })
    }

    /// A variable as a function of another.
    fn derived(&mut self, var: IntVar) -> Option<Rc<Function>> {
        self.definitions.contains_key(&var.index()).then_some(())?;
        self.of(var.index(), 0).filter(|function| function.argument.index() != var.index())
    }

    /// The same law on the first variable of its chain, and the function that this rests on.
    fn shorten(&mut self, at: usize, law: &Statement) -> Option<(Body, Rc<Function>)> {
        if let Body::Element(Element { index, array, result }) = law.unconditional()? {
            let function = self.derived(*index)?;
            let entry = |raw: Option<i64>| match raw {
                Some(raw) => array.get(usize::try_from(index.apply(raw)).ok()?).copied(),
                None => array.first().copied(),
            };
            let array = function.values.iter().copied().map(entry).collect::<Option<_>>()?;
            return Some((
                Element { index: function.argument, array, result: *result }.into(),
                function,
            ));
        }
        let result =
            law.body.result().filter(|it| self.definitions.get(&it.index()) == Some(&at))?;
        let function = match &law.body {
            Body::Linear(_) => return None,
            Body::Arithmetic(Arithmetic { function: Operation::Modulo, .. }) => {
                self.derived(result)?
            }
            body => {
                let operands = body.scope();
                let mut operands = operands.iter().filter(|var| var.index() != result.index());
                operands.find_map(|&var| self.derived(var)).and(self.derived(result))?
            }
        };
        let some = function.values.iter().find_map(|&value| value)?;
        let array = function.values.iter().map(|value| value.unwrap_or(some)).collect();
        Some((Lookup { index: function.argument, array, result: result.base() }.into(), function))
    }
}

pub(super) fn substitute(rewrite: &mut Rewrite<'_, '_>) {
    let is_function = |body: &&Body| match body {
        Body::Linear(linear) => linear.terms.len() <= 3,
        body => matches!(body, Body::Arithmetic(_) | Body::Lookup(_) | Body::Maximum(_)),
    };
    let result = |law: &Statement| law.unconditional().filter(is_function)?.result();
    let definitions = rewrite.laws().filter_map(|(at, law)| Some((result(law)?.index(), at)));
    let (model, known) = (&*rewrite.model, FxHashMap::default());
    let mut tables = Tables { model, definitions: definitions.collect(), known };
    let shorten = |(at, law): (usize, &Arc<Statement>)| Some((at, tables.shorten(at, law)?));
    let shortened: Vec<_> = rewrite.laws().filter_map(shorten).collect();
    let Tables { definitions, known, .. } = tables;
    if shortened.is_empty() {
        return;
    }
    for (at, (body, function)) in shortened {
        confine(&function, rewrite);
        rewrite.statement_mut(at).body = body;
    }
    let (is_observed, mut uses) = (rewrite.observed(), vec![0_u32; rewrite.model.vars().len()]);
    for statement in &rewrite.model.statements {
        statement.scope().iter().for_each(|var| uses[var.index()] += 1);
    }
    let mut unused = Vec::new();
    for index in (0..uses.len()).filter(|&index| uses[index] == 1 && !is_observed[index]) {
        if let Some(Some(function)) = known.get(&index)
            && function.argument.index() != index
        {
            let at = definitions[&index];
            confine(function, rewrite);
            rewrite
                .undo
                .push(Undo::Result { index, statement: rewrite.model.statements[at].clone() });
            rewrite.model.to_mut().retire(index);
            unused.push(at);
        }
    }
    rewrite.remove(unused);
}

/// Leaves a function's argument only the values for which it has one.
fn confine(function: &Function, rewrite: &mut Rewrite<'_, '_>) {
    let values = (0..).zip(&function.values).filter(|(_, value)| value.is_some());
    let set = runs::merged(values.map(|(at, _)| (at, at)).collect());
    rewrite.model.to_mut().restrict(function.argument, &set);
}
