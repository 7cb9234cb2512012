//! What a model says once one arc is taken.
//!
//! The successor gets its value, and only the few statements near it are evaluated. That fixes some variables,
//! such as the arc's cost, and leaves sums on others, such as `load[7] ≥ load[3] + 12`. All of it follows from
//! the model. A statement that is too large, or of another kind, is passed over.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::sums::{MAX_TERMS, ShortSum};
use crate::constraints::{Body, Condition, Statement};
use crate::engine::{Domains, Fail, IntVar, Literal, Op};
use crate::lists::Lists;
use crate::model::Model;
use crate::presolve::tied_literal;

/// A variable of more statements than this wakes none of them, which keeps the work for an arc constant.
const MAX_WATCHERS: usize = 64;

pub(super) struct Probe<'a> {
    model: &'a Model,
    root: &'a Domains,
    /// By variable, the statements that any value of it wakes. An element is woken only by its index.
    watchers: Lists,
    /// The statements that say nothing unless a variable has one raw value, such as `next[3] = 7 → …`.
    sleepers: FxHashMap<(usize, i64), SmallVec<[u32; 2]>>,
    /// By variable of an `inverse`: its view there, its position, and the other list.
    inverses: FxHashMap<usize, (IntVar, i64, &'a [IntVar])>,
    /// By variable, whether an element can select it.
    is_entry: Vec<bool>,
    /// The raw values that the root or the arc fixes, and the variables that the arc does.
    values: Vec<Option<i64>>,
    pub assigned: Vec<usize>,
    /// The sums that are left, which name no variable with a value.
    pub sums: Vec<ShortSum>,
    queue: Vec<u32>,
    /// The work that is not yet paid for.
    pub cost: usize,
}

impl<'a> Probe<'a> {
    pub fn new(model: &'a Model, root: &'a Domains) -> Self {
        let count = model.vars().len();
        let (mut watchers, mut is_entry, mut cost) = (Vec::new(), vec![false; count], count);
        let (mut sleepers, mut inverses) =
            (FxHashMap::<_, SmallVec<_>>::default(), FxHashMap::default());
        for (id, statement) in (0..).zip(&model.statements) {
            match statement.unconditional() {
                Some(Body::Element(element)) => {
                    watchers.push((element.index.index(), id));
                    element.array.iter().for_each(|var| is_entry[var.index()] = true);
                    cost += element.array.len();
                }
                Some(Body::Inverse(inverse)) => {
                    let (forward, backward) = (&inverse.forward[..], &inverse.backward[..]);
                    for (own, other) in [(forward, backward), (backward, forward)] {
                        inverses.extend(
                            (0..).zip(own).map(|(at, &var)| (var.index(), (var, at, other))),
                        );
                    }
                }
                _ => {
                    let scope = statement.scope();
                    cost += 128;
                    for &var in scope.iter().filter(|_| scope.len() <= MAX_TERMS) {
                        match trigger(statement, var, model) {
                            Some(raw) => sleepers.entry((var.index(), raw)).or_default().push(id),
                            None => watchers.push((var.index(), id)),
                        }
                    }
                }
            }
        }
        Self {
            model,
            root,
            watchers: Lists::grouped(count, watchers.iter().copied()),
            sleepers,
            inverses,
            is_entry,
            values: model.vars().map(|var| root.value(var)).collect(),
            assigned: Vec::new(),
            sums: Vec::new(),
            queue: Vec::new(),
            cost,
        }
    }

    /// Forgets the last arc, and takes this one. It fails if no solution has that.
    pub fn take(&mut self, successor: IntVar, node: i64) -> Result<(), Fail> {
        self.assigned.drain(..).for_each(|index| self.values[index] = None);
        self.sums.clear();
        self.queue.clear();
        self.assign(successor, node)?;
        while let Some(id) = self.queue.pop() {
            self.cost += 40;
            self.visit(&self.model.statements[id as usize])?;
        }
        for sum in &mut self.sums {
            sum.fold(|index| self.values[index]);
        }
        Ok(())
    }

    #[inline]
    pub fn value(&self, var: IntVar) -> Option<i64> {
        self.values[var.index()].map(|raw| var.apply(raw))
    }

    fn truth(&self, literal: Literal) -> Option<bool> {
        match self.value(literal.var) {
            Some(value) => Some(literal.accepts(value)),
            None => self.root.truth(literal),
        }
    }

    fn assign(&mut self, var: IntVar, value: i64) -> Result<(), Fail> {
        match self.value(var) {
            Some(known) if known == value => return Ok(()),
            None if self.root.contains(var, value) => {}
            _ => return Err(Fail),
        }
        let (index, raw) = (var.index(), var.unapply(value));
        self.values[index] = Some(raw);
        self.assigned.push(index);
        self.wake(index);
        self.queue.extend(self.sleepers.get(&(index, raw)).into_iter().flatten());
        let Some(&(view, at, other)) = self.inverses.get(&index) else { return Ok(()) };
        let partner = usize::try_from(view.apply(raw)).ok().and_then(|to| other.get(to));
        self.assign(*partner.ok_or(Fail)?, at)
    }

    fn wake(&mut self, index: usize) {
        let watchers = self.watchers.get(index as u32);
        if watchers.len() <= MAX_WATCHERS {
            self.queue.extend(watchers);
        }
    }

    fn visit(&mut self, statement: &Statement) -> Result<(), Fail> {
        let body = &statement.body;
        let Some(Condition { literal, is_equivalence }) = statement.condition else {
            return self.enforce(body);
        };
        match (self.truth(literal), body.reifiable()) {
            (Some(true), _) => self.enforce(body),
            (Some(false), Some(body)) if is_equivalence => self.enforce(&body.negation()),
            (Some(false), _) => Ok(()),
            (None, _) => match self.decide(body) {
                Some(false) => self.require(!literal),
                Some(true) if is_equivalence => self.require(literal),
                _ => Ok(()),
            },
        }
    }

    /// Whether a constraint holds, if the values so far say.
    fn decide(&self, body: &Body) -> Option<bool> {
        if let Body::AtLeast(at_least) = body {
            let count =
                |truth| at_least.literals.iter().filter(|&&it| self.truth(it) == truth).count();
            let (sure, open) = (count(Some(true)), count(None));
            return (sure >= at_least.count || sure + open < at_least.count)
                .then_some(sure >= at_least.count);
        }
        let is_known = body.scope().iter().all(|&var| self.value(var).is_some());
        is_known.then(|| body.holds(&|var| self.value(var).unwrap_or(0)))
    }

    fn enforce(&mut self, body: &Body) -> Result<(), Fail> {
        match body {
            Body::Lookup(lookup) => match self.value(lookup.index) {
                Some(at) => {
                    let entry = usize::try_from(at).ok().and_then(|at| lookup.array.get(at));
                    self.assign(lookup.result, *entry.ok_or(Fail)?)
                }
                None => Ok(()),
            },
            Body::AtLeast(at_least) => {
                let possible =
                    at_least.literals.iter().filter(|&&it| self.truth(it) != Some(false));
                let possible: SmallVec<[Literal; 4]> = possible.copied().collect();
                match possible.len().checked_sub(at_least.count) {
                    None => Err(Fail),
                    Some(0) => possible.into_iter().try_for_each(|literal| self.require(literal)),
                    Some(_) => Ok(()),
                }
            }
            Body::Linear(_) | Body::Element(_) => self.add_sums(body),
            _ => match self.computed(body) {
                Some((result, value)) => self.assign(result, value),
                None if self.decide(body) == Some(false) => Err(Fail),
                None => self.add_sums(body),
            },
        }
    }

    /// The result of a function, and its value, if the operands have theirs.
    fn computed(&self, body: &Body) -> Option<(IntVar, i64)> {
        let (result, scope) = (body.result()?, body.scope());
        let is_known = |&var: &IntVar| var.index() == result.index() || self.value(var).is_some();
        if !scope.names_once(result) || !scope.iter().all(is_known) {
            return None;
        }
        Some((result, body.compute(&|var| self.value(var).unwrap_or(0))?))
    }

    fn require(&mut self, literal: Literal) -> Result<(), Fail> {
        let Literal { var, op, value } = literal;
        match self.truth(literal) {
            Some(true) => Ok(()),
            Some(false) => Err(Fail),
            None if self.root.size(var) == 2 => {
                let (min, max) = (self.root.min(var), self.root.max(var));
                self.assign(var, if literal.accepts(min) { min } else { max })
            }
            None => match ShortSum::new(&[(1, var)], -i128::from(value), op) {
                Some(sum) => self.add(sum, None),
                None => Ok(()),
            },
        }
    }

    fn add_sums(&mut self, body: &Body) -> Result<(), Fail> {
        let sums = ShortSum::implied_by(body, |var| self.value(var));
        sums.into_iter().try_for_each(|sum| self.add(sum, body.result()))
    }

    /// Solves a sum if it can. Otherwise it keeps that, and goes on to what reads its `result`.
    fn add(&mut self, sum: ShortSum, result: Option<IntVar>) -> Result<(), Fail> {
        self.cost += 60;
        let mut rest = sum.clone();
        rest.fold(|index| self.values[index]);
        match rest.terms[..] {
            [] if rest.constant > 0 || rest.is_equation && rest.constant < 0 => return Err(Fail),
            [] => {}
            [(unit @ (1 | -1), index)] if rest.is_equation => {
                let raw = i64::try_from(-unit * rest.constant).map_err(|_| Fail)?;
                return self.assign(IntVar::new(0, index), raw);
            }
            _ if self.sums.contains(&sum) || self.sums.len() >= MAX_WATCHERS => {}
            _ => {
                self.sums.push(sum);
                if let Some(result) = result.filter(|result| !self.is_entry[result.index()]) {
                    self.wake(result.index());
                }
            }
        }
        Ok(())
    }
}

/// The one raw value of a variable at which a statement has something to say, if there is one.
/// A flag for a test of one value is left without a value at the others.
fn trigger(statement: &Statement, var: IntVar, model: &Model) -> Option<i64> {
    let test = match (statement.condition, &statement.body) {
        (Some(Condition { literal, is_equivalence: false }), _) => literal,
        (Some(_), _) => {
            let (_, test) = tied_literal(statement, model)?;
            if test.op == Op::Ne { !test } else { test }
        }
        (None, Body::AtLeast(clause)) if clause.count == 1 => {
            !*clause.literals.iter().find(|literal| literal.var.index() == var.index())?
        }
        (None, _) => return None,
    };
    let is_small = test.value.unsigned_abs() <= IntVar::LIMIT as u64;
    (test.op == Op::Eq && test.var.index() == var.index() && is_small)
        .then(|| test.var.unapply(test.value))
}
