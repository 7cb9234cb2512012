//! States each constraint item in a model, which has a variable for each of the file's.

use rustc_hash::FxHashMap;

use super::call::{Call, Comparison, Kind, Mode, Shape};
use super::pool::Pool;
use super::value::Value;
use crate::constraints::body::{AtLeast, Linear, Member, Xor};
use crate::constraints::{self as c, Body, Condition, Literals, Statement, Terms};
use crate::presolve::Aliases;
use crate::runs::{self, Run};
use crate::{Consistency, Error, IntVar, Literal, Model, Relation, Task};

#[derive(Default)]
pub(super) struct Poster {
    pub model: Model,
    pub aliases: Aliases,
    /// The variables that stand for constants, where a constraint takes only variables.
    constants: FxHashMap<i64, IntVar>,
}

impl Poster {
    pub fn var(&mut self, value: Value) -> IntVar {
        if let Some(index) = value.var() {
            return self.model.var(index as usize);
        }
        let constant = value.constant().unwrap_or(0);
        *self.constants.entry(constant).or_insert_with(|| self.model.constant(constant))
    }

    pub fn vars(&mut self, values: &[Value]) -> Vec<IntVar> {
        values.iter().map(|&value| self.var(value)).collect()
    }

    fn literal(&mut self, value: Value) -> Literal {
        self.var(value).into()
    }

    fn literals(&mut self, values: &[Value]) -> Literals {
        // Collecting would round the capacity up to a power of two.
        let mut literals = Literals::with_capacity(values.len());
        literals.extend(values.iter().map(|&value| self.literal(value)));
        literals
    }

    /// A call's own arguments, and what the Boolean after them says.
    pub fn condition<'a>(
        &mut self,
        mode: Mode,
        arguments: &'a [Value],
    ) -> (&'a [Value], Option<Condition>) {
        match (mode, arguments) {
            (Mode::Plain, own) | (_, [own @ .., Value::Bool(true)] | own @ []) => (own, None),
            (_, [own @ .., truth]) => {
                let literal = self.literal(*truth);
                (own, Some(Condition { literal, is_equivalence: mode == Mode::Reified }))
            }
        }
    }

    pub fn post(&mut self, call: Call<'_>, pool: &Pool) -> Result<(), Error> {
        let (arguments, condition) = self.condition(call.builtin.mode, call.arguments);
        let body = match call.builtin.kind {
            Kind::Linear(comparison) => {
                let mut linear = self.linear(pool.terms(arguments), comparison)?;
                linear.has_domain_strength = call.consistency == Some(Consistency::Domain);
                if let Some(defined) = call.defines {
                    linear.define(self.var(defined));
                }
                linear.into()
            }
            Kind::Plus => {
                let mut sum = self.linear(
                    [1, 1, -1].into_iter().zip(arguments.iter().copied()),
                    Comparison::Eq,
                )?;
                if arguments[2].var().is_some() {
                    sum.define(self.var(arguments[2]));
                }
                sum.into()
            }
            Kind::Boolean(comparison) => {
                self.boolean(arguments, comparison, condition.is_some())?
            }
            Kind::And => AtLeast::all(self.literals(pool.operands(arguments))).into(),
            Kind::Or => {
                AtLeast { count: 1, literals: self.literals(pool.operands(arguments)) }.into()
            }
            Kind::Clause => {
                let [positive, negative] = [0, 1].map(|at| pool.array(arguments[at]));
                let mut literals = Literals::with_capacity(positive.len() + negative.len());
                literals.extend(positive.iter().map(|&value| self.literal(value)));
                literals.extend(negative.iter().map(|&value| !self.literal(value)));
                AtLeast { count: 1, literals }.into()
            }
            Kind::Xor => Xor { literals: self.literals(pool.array(arguments[0])) }.into(),
            Kind::Member => self.member(arguments[0], pool.set(arguments[1])),
            kind => self.global(kind, arguments, call.consistency, pool).statement.body,
        };
        let rule = call.rule.map(|name| self.model.rule_number(name));
        let statement = Statement { body, condition, rule, origin: call.at as u32 };
        if rule.is_some() || !self.aliases.take(&statement) {
            self.model.add(statement);
        }
        self.model.validate([])
    }

    /// Compares `Σ terms` with zero.
    fn linear(
        &mut self,
        terms: impl Iterator<Item = (i64, Value)>,
        comparison: Comparison,
    ) -> Result<Linear, Error> {
        let (op, shift) = comparison.shifted();
        let mut constant = i128::from(shift);
        // The last term is nearly always a constant.
        let mut open = Terms::with_capacity(terms.size_hint().0.saturating_sub(1));
        for (factor, value) in terms {
            match value.constant() {
                Some(number) => {
                    let product = i128::from(factor) * i128::from(number);
                    constant = constant.checked_add(product).ok_or(Error::OutOfRange)?;
                }
                None => open.push((factor, self.var(value))),
            }
        }
        Ok(Linear::new(open, constant, op))
    }

    /// A comparison of two Booleans. An equation between them is one of numbers, so that presolve merges them.
    fn boolean(
        &mut self,
        arguments: &[Value],
        comparison: Comparison,
        has_condition: bool,
    ) -> Result<Body, Error> {
        let (left, right) = (arguments[0], arguments[1]);
        if !has_condition && matches!(comparison, Comparison::Eq | Comparison::Ne) {
            // Either `left - right = 0`, or `left + right - 1 = 0`.
            let (sign, total) = if comparison == Comparison::Eq { (-1, 0) } else { (1, 1) };
            let terms = [(1, left), (sign, right), (-1, Value::Int(total))];
            return self.linear(terms.into_iter(), Comparison::Eq).map(Body::from);
        }
        let (a, b) = (self.literal(left), self.literal(right));
        Ok(match comparison {
            Comparison::Eq => Xor { literals: [!a, b].into() }.into(),
            Comparison::Ne => Xor { literals: [a, b].into() }.into(),
            Comparison::Le => AtLeast::clause([!a, b]).into(),
            Comparison::Ge => AtLeast::clause([a, !b]).into(),
            Comparison::Lt => AtLeast::all([!a, b]).into(),
            Comparison::Gt => AtLeast::all([a, !b]).into(),
        })
    }

    fn member(&mut self, value: Value, set: &[Run]) -> Body {
        match value.constant() {
            Some(number) if runs::contains(set, number) => AtLeast::all([]).into(),
            Some(_) => AtLeast::clause([]).into(),
            None => Member { var: self.var(value), runs: set.into() }.into(),
        }
    }

    fn global(
        &mut self,
        kind: Kind,
        arguments: &[Value],
        consistency: Option<Consistency>,
        pool: &Pool,
    ) -> Relation {
        let mut array = |at: usize| self.vars(pool.array(arguments[at]));
        // An array of indices that start at the constant at `first`, as views that start at 0.
        let counted = |vars: Vec<IntVar>, first: usize| -> Vec<IntVar> {
            vars.into_iter().map(|var| var - arguments[first].constant().unwrap_or(0)).collect()
        };
        match kind {
            Kind::AllDifferent => c::all_different(array(0))
                .consistency(consistency.unwrap_or(Consistency::Bounds))
                .into(),
            Kind::Table => {
                let (vars, cells): (_, Vec<i64>) =
                    (array(0), pool.constants(arguments[1]).collect());
                c::table(&vars, cells.chunks(vars.len()))
            }
            Kind::Regular => regular(array(0), arguments, pool),
            Kind::Inverse => match (counted(array(0), 3), counted(array(2), 1)) {
                (forward, backward) if forward.len() == backward.len() => {
                    c::inverse(forward, backward)
                }
                _ => Relation::new(AtLeast::clause([])),
            },
            Kind::Circuit => c::circuit(counted(array(0), 1)),
            Kind::Subcircuit => c::subcircuit(counted(array(0), 1)),
            Kind::Graph(shape) => self.graph(shape, arguments, pool),
            Kind::LexLess => c::lex_less(array(0), array(1)),
            Kind::LexLessEq => c::lex_less_eq(array(0), array(1)),
            Kind::Cardinality => {
                c::global_cardinality(array(0), pool.constants(arguments[1]).zip(array(2)))
            }
            Kind::BinPacking => {
                let items = counted(array(1), 3).into_iter().zip(pool.constants(arguments[2]));
                c::bin_packing(items, array(0))
            }
            Kind::Diffn => {
                let sides: Vec<_> = array(0).into_iter().zip(array(1)).collect();
                let boxes =
                    sides.chunks(arguments[2].constant().unwrap_or(1) as usize).map(<[_]>::to_vec);
                if arguments[3].constant() == Some(1) {
                    c::diffn(boxes)
                } else {
                    c::diffn_nonstrict(boxes)
                }
            }
            Kind::Cumulative => {
                let (demands, tasks) = (array(2), self.tasks(arguments, arguments.get(4), pool));
                c::optional_cumulative(tasks.into_iter().zip(demands), self.var(arguments[3]))
            }
            Kind::Disjunctive => {
                c::optional_disjunctive(self.tasks(arguments, arguments.get(2), pool))
            }
            Kind::Alternative | Kind::Span => {
                let mut members = self.tasks(arguments, arguments.get(2), pool);
                let whole = members.remove(0);
                if kind == Kind::Span {
                    c::span(whole, members)
                } else {
                    c::alternative(whole, members)
                }
            }
            Kind::Element => self.element(arguments, pool),
            Kind::Abs => c::abs(self.var(arguments[0]), self.var(arguments[1])),
            Kind::Min | Kind::Max => {
                let (operands, result) = match *arguments {
                    [result, array] => (pool.array(array), result),
                    _ => (&arguments[..2], arguments[2]),
                };
                let (operands, result) = (self.vars(operands), self.var(result));
                if kind == Kind::Min {
                    c::minimum(operands, result)
                } else {
                    c::maximum(operands, result)
                }
            }
            _ => {
                let [x, y, result] = [0, 1, 2].map(|at| self.var(arguments[at]));
                match kind {
                    Kind::Times => c::times(x, y, result),
                    Kind::Div => c::div(x, y, result),
                    Kind::Mod => c::modulo(x, y, result),
                    _ => c::pow(x, y, result),
                }
            }
        }
    }

    fn graph(&mut self, shape: Shape, arguments: &[Value], pool: &Pool) -> Relation {
        let first = arguments[2].constant().unwrap_or(0);
        let [nodes, edges] = [4, 5].map(|at| self.literals(pool.array(arguments[at])));
        let [from, to] =
            [0, 1].map(|at| pool.constants(arguments[at]).map(|end| (end - first) as usize));
        let edges = from.zip(to).zip(edges).map(|((from, to), edge)| (from, to, edge));
        let mut terminal = |at: usize| self.var(arguments[6 + at]) - first;
        match (shape, arguments[3].constant() == Some(1)) {
            (Shape::Connected, false) => c::connected(nodes, edges),
            (Shape::Connected, true) => c::directed_connected(nodes, edges),
            (Shape::Reachable, false) => c::reachable(terminal(0), nodes, edges),
            (Shape::Reachable, true) => c::directed_reachable(terminal(0), nodes, edges),
            (Shape::Tree, false) => c::tree(terminal(0), nodes, edges),
            (Shape::Tree, true) => c::directed_tree(terminal(0), nodes, edges),
            (Shape::Path, false) => c::path(terminal(0), terminal(1), nodes, edges),
            (Shape::Path, true) => c::directed_path(terminal(0), terminal(1), nodes, edges),
        }
    }

    fn element(&mut self, arguments: &[Value], pool: &Pool) -> Relation {
        let (index, result) = (self.var(arguments[0]) - 1, self.var(arguments[2]));
        let items = pool.array(arguments[1]);
        match items.iter().map(|item| item.constant()).collect::<Option<Vec<i64>>>() {
            Some(constants) => c::lookup(index, constants, result),
            None => c::element(index, self.vars(items), result),
        }
    }

    /// The first two arguments are the starts and the durations.
    fn tasks(&mut self, arguments: &[Value], presences: Option<&Value>, pool: &Pool) -> Vec<Task> {
        let [starts, durations] = [0, 1].map(|at| self.vars(pool.array(arguments[at])));
        let presences = presences.map_or(&[][..], |&array| pool.array(array));
        let task = |at: usize| match presences.get(at) {
            None | Some(Value::Bool(true)) => Task::new(starts[at], durations[at]),
            Some(&presence) => Task::optional(starts[at], durations[at], self.literal(presence)),
        };
        (0..starts.len()).map(task).collect()
    }
}

/// The arguments are the word, the number of states, the first symbol, the transitions by
/// state and symbol, the start and the accepting states. State 0 rejects.
fn regular(word: Vec<IntVar>, arguments: &[Value], pool: &Pool) -> Relation {
    let [states, first, start] = [1, 2, 4].map(|at| arguments[at].constant().unwrap_or(1));
    let symbols = pool.array(arguments[3]).len() / states as usize;
    let transitions = (pool.constants(arguments[3]).enumerate())
        .filter(|&(_, to)| to != 0)
        .map(|(at, to)| (at / symbols, first + (at % symbols) as i64, to as usize - 1));
    let accepting =
        pool.set(arguments[5]).iter().flat_map(|&(first, last)| first as usize - 1..last as usize);
    c::regular(word, start as usize - 1, transitions, accepting)
}
