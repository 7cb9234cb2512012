//! Posts each constraint item as the model's constraints.

use super::builder::Builder;
use super::call::{Call, Comparison, Kind, Mode};
use super::value::Value;
use crate::constraints::{self as c, clause};
use crate::{Consistency, Error, IntVar, Literal, Sum, Task};

/// A weighted sum that could reach this magnitude is refused.
const MAX_REACH: i128 = i128::MAX / 16;

impl Builder<'_> {
    pub fn post(&mut self, call: Call) -> Result<(), Error> {
        let (kind, mode) = (call.builtin.kind, call.builtin.mode);
        let (arguments, truth) = self.flat.arguments(call);
        let truth = truth.map(|truth| self.literal(truth));
        match kind {
            Kind::Linear(comparison) => {
                self.linear(self.flat.terms(arguments), comparison, truth, mode)?;
                if (comparison, mode, call.consistency)
                    == (Comparison::Eq, Mode::Plain, Some(Consistency::Domain))
                {
                    self.strengthen(arguments);
                }
            }
            Kind::Plus => {
                let terms = [1, 1, -1].into_iter().zip(arguments.iter().copied());
                self.linear(terms, Comparison::Eq, None, mode)?;
            }
            Kind::Xor => self.parity(arguments[0], truth, mode),
            Kind::Boolean(_) | Kind::And | Kind::Or | Kind::Clause | Kind::Member => {
                if mode != Mode::Implies {
                    self.require(kind, arguments, true, truth);
                }
                if matches!(mode, Mode::Reified | Mode::Implies) {
                    self.require(kind, arguments, false, truth.map(|truth| !truth));
                }
            }
            Kind::Times | Kind::Div | Kind::Mod | Kind::Pow => {
                let [x, y, z] = [0, 1, 2].map(|at| self.var(arguments[at]));
                match kind {
                    Kind::Times => self.model.post(c::times(x, y, z)),
                    Kind::Div => self.model.post(c::div(x, y, z)),
                    Kind::Mod => self.model.post(c::modulo(x, y, z)),
                    _ => self.model.post(c::pow(x, y, z)),
                }
            }
            Kind::Abs => {
                let [x, z] = [0, 1].map(|at| self.var(arguments[at]));
                self.model.post(c::abs(x, z));
            }
            Kind::Min | Kind::Max => {
                let (operands, result) = self.flat.operands(arguments);
                let (operands, result) = (self.vars(operands), self.var(result));
                match kind {
                    Kind::Min => self.model.post(c::minimum(operands, result)),
                    _ => self.model.post(c::maximum(operands, result)),
                }
            }
            Kind::Element => self.element(arguments),
            Kind::AllDifferent => {
                let consistency = call.consistency.unwrap_or(Consistency::Bounds);
                let vars = self.array(arguments[0]);
                self.model.post(c::all_different(vars).consistency(consistency));
            }
            Kind::Table => {
                let vars = self.array(arguments[0]);
                let cells: Vec<i64> = self.flat.constants(arguments[1]).collect();
                self.model.post(c::table(&vars, cells.chunks(vars.len())));
            }
            Kind::Regular => self.regular(arguments),
            Kind::Inverse => {
                let forward = self.counted_from(arguments[0], arguments[3]);
                let backward = self.counted_from(arguments[2], arguments[1]);
                match forward.len() == backward.len() {
                    true => self.model.post(c::inverse(forward, backward)),
                    false => self.any([], None),
                }
            }
            Kind::Circuit => {
                let successors = self.counted_from(arguments[0], arguments[1]);
                self.model.post(c::circuit(successors));
            }
            Kind::LexLess | Kind::LexLessEq => {
                let [left, right] = [0, 1].map(|at| self.array(arguments[at]));
                match kind {
                    Kind::LexLess => self.model.post(c::lex_less(left, right)),
                    _ => self.model.post(c::lex_less_eq(left, right)),
                }
            }
            Kind::Cardinality => {
                let [vars, counts] = [0, 2].map(|at| self.array(arguments[at]));
                let counts = self.flat.constants(arguments[1]).zip(counts);
                self.model.post(c::global_cardinality(vars, counts));
            }
            Kind::Cumulative => {
                let tasks = self.tasks(arguments, arguments.get(4));
                let (demands, capacity) = (self.array(arguments[2]), self.var(arguments[3]));
                self.model.post(c::optional_cumulative(tasks.into_iter().zip(demands), capacity));
            }
            Kind::Disjunctive => {
                let tasks = self.tasks(arguments, arguments.get(2));
                self.model.post(c::optional_disjunctive(tasks));
            }
            Kind::Alternative | Kind::Span => {
                let mut members = self.tasks(arguments, arguments.get(2));
                let whole = members.remove(0);
                match kind {
                    Kind::Span => self.model.post(c::span(whole, members)),
                    _ => self.model.post(c::alternative(whole, members)),
                }
            }
        }
        self.model.validate([])
    }

    /// Compares `Σ terms` with zero.
    fn linear(
        &mut self,
        terms: impl Iterator<Item = (i64, Value)>,
        comparison: Comparison,
        truth: Option<Literal>,
        mode: Mode,
    ) -> Result<(), Error> {
        let (mut sum, mut reach) = (Sum::default(), 0);
        let (mut has_unbounded, mut constant) = (false, 0);
        for (factor, value) in terms {
            let (min, max) = self.flat.variables.range(value);
            let size = if let Some(fixed) = self.flat.variables.fixed(value) {
                sum += Sum::from(fixed) * factor;
                constant += i128::from(fixed) * i128::from(factor);
                max.abs()
            } else {
                let var = self.var(value);
                sum += factor * var;
                has_unbounded |=
                    factor.unsigned_abs() == 1 && self.flat.variables.is_unbounded(value);
                max.max(-min).min(IntVar::LIMIT.into()) + 2 * i128::from(var.apply(0).abs())
            };
            reach += size * i128::from(factor).abs();
            if reach > MAX_REACH {
                return Err(Error::OutOfRange);
            }
        }
        if has_unbounded && constant.abs() > IntVar::LIMIT.into() {
            return Err(Error::OutOfRange);
        }
        let (comparison, truth) = match mode {
            Mode::Implies => (comparison.opposite(), truth.map(|truth| !truth)),
            _ => (comparison, truth),
        };
        let relation = match comparison {
            Comparison::Eq => sum.eq(0),
            Comparison::Ne => sum.ne(0),
            Comparison::Le => sum.le(0),
            Comparison::Lt => sum.lt(0),
            Comparison::Ge => sum.ge(0),
            Comparison::Gt => sum.gt(0),
        };
        match truth {
            None => self.model.post(relation),
            Some(truth) if mode == Mode::Reified => self.model.post(relation.iff(truth)),
            Some(truth) => self.model.post(relation.only_if(truth)),
        }
        Ok(())
    }

    /// Adds domain strength to an equation in three to five variables, of which one has a unit factor.
    fn strengthen(&mut self, arguments: &[Value]) -> Option<()> {
        let (mut terms, mut constant) = (Vec::new(), 0_i64);
        for (factor, value) in self.flat.terms(arguments) {
            match self.flat.variables.fixed(value) {
                Some(fixed) => constant = constant.checked_sub(factor.checked_mul(fixed)?)?,
                None => terms.push((factor, value)),
            }
        }
        let span = |value| {
            (self.flat.variables.range(value).1).saturating_sub(self.flat.variables.range(value).0)
        };
        terms.sort_by_key(|&(factor, value)| (factor.unsigned_abs() == 1, span(value)));
        let (unit @ (1 | -1), z) = terms.pop().filter(|_| (2..=4).contains(&terms.len()))? else {
            return None;
        };
        let terms: Vec<_> = terms.into_iter().map(|(a, x)| (a, self.var(x))).collect();
        let z = self.var(z);
        self.model.post(c::supported_sum(&terms, if unit == 1 { -z } else { z }, constant));
        Some(())
    }

    /// Makes `condition` imply that a connective or a membership has the truth value `holds`.
    fn require(
        &mut self,
        kind: Kind,
        arguments: &[Value],
        holds: bool,
        condition: Option<Literal>,
    ) {
        if kind == Kind::Member {
            let (var, runs) = (self.var(arguments[0]), self.flat.set(arguments[1]));
            let runs = if holds { runs.to_vec() } else { complement(runs) };
            return self.model.post(c::member(var, runs, condition));
        }
        let mut literals = match arguments[0] {
            array @ Value::Array(..) => self.literals(self.flat.array(array)),
            _ => self.literals(arguments),
        };
        match kind {
            Kind::Clause => literals
                .extend(self.flat.array(arguments[1]).iter().map(|&value| !self.literal(value))),
            Kind::Boolean(Comparison::Le | Comparison::Lt) => literals[0] = !literals[0],
            Kind::Boolean(Comparison::Ge | Comparison::Gt) => literals[1] = !literals[1],
            Kind::Boolean(comparison) => {
                let (a, b) = (literals[0], literals[1]);
                let b = if holds == (comparison == Comparison::Eq) { b } else { !b };
                self.any([!a, b], condition);
                return self.any([a, !b], condition);
            }
            _ => {}
        }
        let is_conjunction =
            matches!(kind, Kind::And | Kind::Boolean(Comparison::Lt | Comparison::Gt));
        let literals = literals.into_iter().map(|literal| if holds { literal } else { !literal });
        match is_conjunction == holds {
            true => literals.for_each(|literal| self.any([literal], condition)),
            false => self.any(literals, condition),
        }
    }

    /// Makes `condition` imply one of `literals`.
    pub fn any(&mut self, literals: impl IntoIterator<Item = Literal>, condition: Option<Literal>) {
        let unless = condition.map(|condition| !condition);
        let is_settled = |literal: Literal| match self.model.bounds(literal.var) {
            (min, max) if min == max => Some(literal.accepts(min)),
            _ => None,
        };
        let mut open = smallvec::SmallVec::<[Literal; 8]>::new();
        for literal in literals.into_iter().chain(unless) {
            match is_settled(literal) {
                Some(true) => return,
                Some(false) => {}
                None => open.push(literal),
            }
        }
        self.model.post(clause(open));
    }

    fn parity(&mut self, array: Value, truth: Option<Literal>, mode: Mode) {
        let mut literals = self.literals(self.flat.array(array));
        if mode == Mode::Implied {
            let is_odd = Literal::from(self.model.bool_var());
            self.any([is_odd], truth);
            literals.push(!is_odd);
        } else {
            literals.extend(truth.map(|truth| !truth));
        }
        self.model.post(c::xor(literals));
    }

    fn element(&mut self, arguments: &[Value]) {
        let (index, result) = (self.var(arguments[0]) - 1, self.var(arguments[2]));
        let items = self.flat.array(arguments[1]);
        let constants = items.iter().map(|&item| self.flat.variables.fixed(item));
        match constants.collect::<Option<Vec<i64>>>() {
            Some(constants) => self.model.post(c::lookup(index, constants, result)),
            None => {
                let items = self.vars(items);
                self.model.post(c::element(index, items, result));
            }
        }
    }

    /// The arguments are the word, the number of states, the first symbol, the transitions by
    /// state and symbol, the start and the accepting states. State 0 rejects.
    fn regular(&mut self, arguments: &[Value]) {
        let (word, flat) = (self.array(arguments[0]), self.flat);
        let [states, first, start] = [1, 2, 4].map(|at| arguments[at].constant().unwrap_or(1));
        let symbols = flat.array(arguments[3]).len() / states as usize;
        let transitions = (flat.constants(arguments[3]).enumerate())
            .filter(|&(_, to)| to != 0)
            .map(|(at, to)| (at / symbols, first + (at % symbols) as i64, to as usize - 1));
        let accepting =
            flat.set(arguments[5]).iter().flat_map(|run| run.0 as usize - 1..run.1 as usize);
        self.model.post(c::regular(word, start as usize - 1, transitions, accepting));
    }

    /// The first two arguments are the starts and the durations.
    fn tasks(&mut self, arguments: &[Value], presences: Option<&Value>) -> Vec<Task> {
        let [starts, durations] = [0, 1].map(|at| self.array(arguments[at]));
        let presences = presences.map_or(&[][..], |&array| self.flat.array(array));
        let task = |at: usize| match presences.get(at) {
            None | Some(Value::Bool(true)) => Task::new(starts[at], durations[at]),
            Some(&presence) => Task::optional(starts[at], durations[at], self.literal(presence)),
        };
        (0..starts.len()).map(task).collect()
    }

    /// An array of indices that start at `first`, as views that start at 0.
    fn counted_from(&mut self, array: Value, first: Value) -> Vec<IntVar> {
        let first = first.constant().unwrap_or(0);
        self.array(array).into_iter().map(|var| var - first).collect()
    }
}

fn complement(runs: &[(i64, i64)]) -> Vec<(i64, i64)> {
    let firsts = runs.iter().map(|run| run.1.checked_add(1));
    let lasts = runs.iter().map(|run| run.0.checked_sub(1));
    let gaps = [Some(i64::MIN)].into_iter().chain(firsts).zip(lasts.chain([Some(i64::MAX)]));
    gaps.filter_map(|(first, last)| first.zip(last)).collect()
}
