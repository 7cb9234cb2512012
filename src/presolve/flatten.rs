//! Flattening: a nested expression becomes constraints that have propagators, over auxiliary variables.
//!
//! Each auxiliary variable is a total function of the stated ones, defined by a law. So the solutions stay the same,
//! one for one, under any choice of rules. A part is reified only once something needs its truth as a literal.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bounds::infer_bounds;
use super::rewrite::Question;
use crate::constraints::body::{AtLeast, Expression, Linear, Xor};
use crate::constraints::{
    Body, Condition, Literals, Node, Operator, Relation, Statement, Terms, abs, div, element,
    lookup, maximum, modulo, times,
};
use crate::engine::{IntVar, Literal, Op};
use crate::error::Error;
use crate::model::{Model, Range};

/// A message quotes at most this many characters of an expression.
const MAX_QUOTED: usize = 200;

/// Statements that must all hold.
type Conjunction = Vec<Statement>;

/// A linear expression, which has a value only if some literals are true: no divisor in it is zero, and each position is in its table.
#[derive(Default)]
struct Number {
    terms: Terms,
    constant: i128,
    defined_if: Vec<Literal>,
}

/// What a part of an expression has become.
enum Flat {
    Truth(Conjunction),
    Number(Number),
}

/// An auxiliary integer, and the node of an expression that it was made for.
struct Auxiliary {
    var: IntVar,
    expression: Arc<Expression>,
    node: usize,
}

struct Flattener<'m> {
    model: &'m mut Model,
    /// The origin of the statement that is being flattened.
    origin: u32,
    /// The flags that stand for literals in sums.
    flags: FxHashMap<Literal, IntVar>,
    auxiliaries: Vec<Auxiliary>,
}

/// Flattens every statement that needs it, and gives bounds to the variables that stand for expressions.
pub(crate) fn flatten(model: &mut Cow<'_, Model>, question: Question) -> Result<(), Error> {
    let objective = model.objective_sum().filter(|_| question == Question::Solve).cloned();
    if objective.is_none()
        && model.defined.is_empty()
        && model.statements.iter().all(|statement| is_flat(statement))
    {
        return Ok(());
    }
    let model = model.to_mut();
    let stated = model.vars().len();
    model.first_auxiliary = model.first_auxiliary.min(stated);
    let total = if objective.is_some() { model.define_objective() } else { None };
    let (unbounded, defined) = (model.unbounded.clone(), std::mem::take(&mut model.defined));
    model.unbounded.extend(defined.keys());
    model.unbounded.sort_unstable();
    let mut flattener = Flattener::new(model);
    for statement in std::mem::take(&mut flattener.model.statements) {
        if is_flat(&statement) {
            flattener.model.statements.push(statement);
        } else {
            flattener.origin = statement.origin;
            flattener.require(Statement::clone(&statement), statement.rule)?;
        }
    }
    let auxiliaries = flattener.auxiliaries;
    model.validate([])?;
    (*model, _) = infer_bounds(std::mem::take(model));
    // An auxiliary variable that was cut at the limit would lose solutions.
    let is_cut = |var: IntVar| model.has_values() && model.is_unbounded(var);
    if let Some(Auxiliary { expression, node, .. }) =
        auxiliaries.iter().find(|auxiliary| is_cut(auxiliary.var))
    {
        return Err(too_wide(&expression.part(*node).to_string()));
    } else if let Some(objective) = objective.filter(|_| total.is_some_and(is_cut)) {
        return Err(too_wide(&objective.to_string()));
    } else if let Some(var) = defined.keys().map(|&index| model.var(index)).find(|&var| is_cut(var))
    {
        return Err(too_wide(&model.display_var(var)));
    }
    model.unbounded = unbounded;
    Ok(())
}

/// Posts a relation of sums and clauses to a model that is flat, and stays so.
pub(crate) fn post_flat(relation: Relation, model: &mut Model) -> Result<(), Error> {
    Flattener::new(model).require(relation.statement, None)
}

/// Whether a statement has propagators as it is.
fn is_flat(statement: &Statement) -> bool {
    match statement.condition {
        Some(_) => statement.body.reifiable().is_some(),
        None => !matches!(statement.body, Body::Expression(_)),
    }
}

fn too_wide(expression: &str) -> Error {
    let quoted: String = expression.chars().take(MAX_QUOTED).collect();
    let rest = if quoted.len() < expression.len() { "…" } else { "" };
    Error::TooLarge(format!(
        "`{quoted}{rest}` can be out of range, past ±2^60; give its variables narrower domains"
    ))
}

/// The items of both lists, in any order. The shorter is moved, so that a long chain takes linear time.
fn joined<L: IntoIterator + Extend<L::Item> + AsRef<[L::Item]>>(a: L, b: L) -> L {
    let (mut longer, shorter) = if a.as_ref().len() >= b.as_ref().len() { (a, b) } else { (b, a) };
    longer.extend(shorter);
    longer
}

impl<'m> Flattener<'m> {
    fn new(model: &'m mut Model) -> Self {
        Self { model, origin: 0, flags: FxHashMap::default(), auxiliaries: Vec::new() }
    }

    /// Posts a statement in flat form, as part of a rule or as a law.
    fn require(&mut self, statement: Statement, rule: Option<u32>) -> Result<(), Error> {
        if let Some(Condition { literal, is_equivalence }) = statement.condition
            && let Some(parts) = statement.body.decomposition()
        {
            let relation = if is_equivalence { parts.iff(literal) } else { parts.only_if(literal) };
            return self.require(relation.statement, rule);
        }
        if let Body::Expression(expression) = statement.body {
            let parts = self.conjuncts(&Arc::new(expression))?;
            return parts.into_iter().try_for_each(|part| self.require(part, rule));
        }
        self.model.statements.push(Statement { rule, origin: self.origin, ..statement }.into());
        Ok(())
    }

    /// What an expression requires, over the variables that this defines on the way.
    fn conjuncts(&mut self, expression: &Arc<Expression>) -> Result<Conjunction, Error> {
        let mut stack: Vec<Flat> = Vec::new();
        for (at, node) in expression.nodes.iter().enumerate() {
            let operands = stack.split_off(stack.len() - node.arity());
            let first_new = self.model.unbounded.len();
            stack.push(self.flatten_node(node, operands)?);
            self.model.validate([])?;
            for &index in &self.model.unbounded[first_new..] {
                let var = self.model.var(index);
                self.auxiliaries.push(Auxiliary { var, expression: expression.clone(), node: at });
            }
        }
        Ok(stack.pop().map_or_else(Vec::new, Flat::into_truth))
    }

    fn flatten_node(&mut self, node: &Node, operands: Vec<Flat>) -> Result<Flat, Error> {
        let mut operands = operands.into_iter();
        let mut truth = || operands.next().map_or_else(Vec::new, Flat::into_truth);
        let conjunction = match node {
            Node::Literal(literal) => vec![(*literal).into()],
            Node::Constraint(statement) => vec![Statement::clone(statement)],
            Node::Not => self.negation(truth())?,
            Node::And => joined(truth(), truth()),
            Node::Or => self.disjunction(truth(), truth())?,
            Node::Iff => self.equivalence(truth(), truth())?,
            Node::OnlyIf => {
                let (consequence, condition) = (truth(), self.literal(truth())?);
                self.implication(condition, consequence)?
            }
            Node::Compare(op) => {
                let Number { terms, constant, defined_if } =
                    self.sum(operands.map(|operand| (1, operand)))?;
                let comparison = Statement::new(Linear::new(terms, constant, *op));
                [comparison]
                    .into_iter()
                    .chain(defined_if.into_iter().map(Statement::from))
                    .collect()
            }
            Node::Sum { terms, constant, factors } => {
                let linear = Number {
                    terms: Terms::clone(terms),
                    constant: *constant,
                    defined_if: Vec::new(),
                };
                let parts =
                    factors.iter().copied().zip(operands).chain([(1, Flat::Number(linear))]);
                return self.sum(parts).map(Flat::Number);
            }
            Node::Apply(operator) => return self.apply(operator, operands).map(Flat::Number),
            Node::Mistake(mistake) => return Err(Error::clone(mistake)),
        };
        Ok(Flat::Truth(conjunction))
    }

    fn negation(&mut self, truth: Conjunction) -> Result<Conjunction, Error> {
        if let [only] = &truth[..]
            && let Some(reifiable) = only.unconditional().and_then(|body| body.reifiable())
        {
            return Ok(vec![Statement::new(reifiable.negation())]);
        }
        let opposites = self.literals(truth)?.into_iter().map(|literal| !literal);
        Ok(vec![Statement::new(AtLeast::clause(opposites))])
    }

    fn disjunction(&mut self, a: Conjunction, b: Conjunction) -> Result<Conjunction, Error> {
        match (as_literal(&a), as_literal(&b)) {
            (Some(literal), _) if !is_clause(&b) => self.implication(!literal, b),
            (_, Some(literal)) if !is_clause(&a) => self.implication(!literal, a),
            _ => {
                let literals = joined(self.disjuncts(a)?, self.disjuncts(b)?);
                Ok(vec![Statement::new(AtLeast { count: 1, literals })])
            }
        }
    }

    fn implication(
        &mut self,
        condition: Literal,
        truth: Conjunction,
    ) -> Result<Conjunction, Error> {
        if truth.iter().all(|statement| statement.condition.is_none()) {
            return Ok(truth
                .into_iter()
                .map(|statement| statement.under(Condition::only_if(condition)))
                .collect());
        }
        let mut literals = self.disjuncts(truth)?;
        literals.push(!condition);
        Ok(vec![Statement::new(AtLeast { count: 1, literals })])
    }

    fn equivalence(&mut self, a: Conjunction, b: Conjunction) -> Result<Conjunction, Error> {
        let (mut body, side) = if as_literal(&a).is_some() { (b, a) } else { (a, b) };
        let condition = Condition::iff(self.literal(side)?);
        let statement = match body.pop_if(|last| last.condition.is_none()) {
            Some(only) if body.is_empty() => only,
            last => Statement::new(AtLeast::all(self.literals(body.into_iter().chain(last))?)),
        };
        Ok(vec![statement.under(condition)])
    }

    /// Literals of which one is true exactly when all the statements hold.
    fn disjuncts(&mut self, mut truth: Conjunction) -> Result<Literals, Error> {
        let is_alone = truth.len() == 1;
        let is_half = |statement: &mut Statement| {
            statement.condition.is_none_or(|condition| !condition.is_equivalence)
        };
        let Some(mut only) = truth.pop_if(|last| is_alone && is_half(last)) else {
            return Ok([self.literal(truth)?].into_iter().collect());
        };
        let excuse = only.condition.take().map(|condition| !condition.literal);
        let mut literals = match only.body {
            Body::AtLeast(AtLeast { count: 1, literals }) => literals,
            _ => [self.literal(vec![only])?].into_iter().collect(),
        };
        literals.extend(excuse);
        Ok(literals)
    }

    /// Literals that are all true exactly when all the statements hold.
    fn literals(&mut self, truth: impl IntoIterator<Item = Statement>) -> Result<Literals, Error> {
        let mut literals = Literals::new();
        for mut statement in truth {
            match (statement.condition, &statement.body) {
                (None, Body::AtLeast(all)) if all.is_conjunction() => {
                    literals.extend_from_slice(&all.literals)
                }
                (None, _) => literals.push(self.reify(statement.body)?),
                (Some(Condition { is_equivalence: false, .. }), _) => {
                    let any = self.disjuncts(vec![statement])?;
                    literals.push(self.reify(AtLeast { count: 1, literals: any }.into())?);
                }
                (Some(Condition { literal, .. }), _) => {
                    statement.condition = None;
                    let sides = [!literal, self.literal(vec![statement])?].into_iter().collect();
                    literals.push(self.reify(Xor { literals: sides }.into())?);
                }
            }
        }
        Ok(literals)
    }

    /// A literal that is true exactly when all the statements hold.
    fn literal(&mut self, truth: Conjunction) -> Result<Literal, Error> {
        let literals = self.literals(truth)?;
        self.reify(AtLeast::all(literals).into())
    }

    fn reify(&mut self, body: Body) -> Result<Literal, Error> {
        match body.as_literal() {
            Some(literal) => Ok(literal),
            None => self.new_flag(body).map(Literal::from),
        }
    }

    /// A variable that is 1 if a constraint holds, and else 0.
    fn new_flag(&mut self, body: Body) -> Result<IntVar, Error> {
        let flag = self.model.bool_var();
        self.model.validate([])?;
        self.require(Statement::new(body).under(Condition::iff(flag.into())), None)?;
        Ok(flag)
    }

    /// A view that is 1 if a literal is true, and else 0.
    fn indicator(&mut self, literal: Literal) -> Result<IntVar, Error> {
        if let Some(known) = self.model.indicator(literal).or(self.flags.get(&literal).copied()) {
            return Ok(known);
        }
        let flag = self.new_flag(AtLeast::clause([literal]).into())?;
        self.flags.extend([(literal, flag), (!literal, 1 - flag)]);
        Ok(flag)
    }

    /// The sum of some parts, each times its factor.
    fn sum(&mut self, parts: impl Iterator<Item = (i64, Flat)>) -> Result<Number, Error> {
        let mut sum = Number::default();
        for (scale, part) in parts {
            let Number { terms, constant, defined_if } = match part {
                Flat::Number(number) => number,
                Flat::Truth(truth) => {
                    let literal = self.literal(truth)?;
                    Number::of(self.indicator(literal)?, Vec::new())
                }
            };
            for (factor, var) in terms {
                sum.terms.push((factor.checked_mul(scale).ok_or(Error::OutOfRange)?, var));
            }
            let scaled = constant.checked_mul(scale.into());
            sum.constant = scaled
                .and_then(|scaled| scaled.checked_add(sum.constant))
                .ok_or(Error::OutOfRange)?;
            sum.defined_if = joined(sum.defined_if, defined_if);
        }
        Ok(sum)
    }

    fn apply(
        &mut self,
        operator: &Operator,
        operands: impl Iterator<Item = Flat>,
    ) -> Result<Number, Error> {
        let (mut vars, mut defined_if, mut last_range) = (Vec::new(), Vec::new(), None);
        for operand in operands {
            let number = self.sum([(1, operand)].into_iter())?;
            last_range = number.range(self.model);
            vars.push(self.variable(number.terms, number.constant)?);
            defined_if = joined(defined_if, number.defined_if);
        }
        let (x, mut y) = (vars[0], vars[vars.len() - 1]);
        let entries = match operator {
            Operator::Lookup(table) => Some(table.len() as i64),
            Operator::Element(count) => Some(*count as i64),
            _ => None,
        };
        if matches!(operator, Operator::Div | Operator::Modulo)
            && self.model.truth(y.ne(0)) != Some(true)
        {
            // It divides by 1 in place of 0, so that the result always has a value.
            defined_if.push(y.ne(0));
            let is_zero = self.indicator(y.eq(0))?;
            y = self.variable([(1, y), (1, is_zero)].into_iter().collect(), 0)?;
        } else if let Some(count) = entries
            && last_range.is_none_or(|(min, max)| min < 0 || max >= count.into())
        {
            defined_if.extend([y.ge(0), y.lt(count)]);
            if count == 0 {
                return Ok(Number { defined_if, ..Number::default() });
            }
            y = self.clamped(y, count - 1)?;
        }
        let result = self.new_integer()?;
        let definition = match operator {
            Operator::Times => times(x, y, result),
            Operator::Div => div(x, y, result),
            Operator::Modulo => modulo(x, y, result),
            Operator::Max(_) => maximum(vars, result),
            Operator::Abs => abs(x, result),
            Operator::Lookup(table) => lookup(y, table.iter().copied(), result),
            Operator::Element(count) => element(y, &vars[..*count], result),
        };
        self.require(definition.statement, None)?;
        Ok(Number::of(result, defined_if))
    }

    /// A variable that has the value from 0 to `last` that is nearest to a position.
    fn clamped(&mut self, position: IntVar, last: i64) -> Result<IntVar, Error> {
        let clamped = self.model.int_var(0..=last);
        let (is_low, is_high) = (position.le(0), position.ge(last));
        let cases = [clamped.eq(0).only_if(is_low), clamped.eq(last).only_if(is_high)];
        for case in cases.into_iter().chain([clamped.eq(position).only_if(!is_low & !is_high)]) {
            self.require(case.statement, None)?;
        }
        Ok(clamped)
    }

    /// A view that equals `Σ terms + constant`.
    fn variable(&mut self, mut terms: Terms, constant: i128) -> Result<IntVar, Error> {
        if let (&[(unit @ (1 | -1), var)], Ok(shift)) = (&terms[..], i64::try_from(constant)) {
            let view = if unit == 1 { var } else { -var } + shift;
            if view != IntVar::OVERFLOWED {
                return Ok(view);
            }
        }
        let total = self.new_integer()?;
        terms.push((-1, total));
        let mut equation = Linear::new(terms, constant, Op::Eq);
        equation.define(total);
        self.require(Statement::new(equation), None)?;
        Ok(total)
    }

    /// A variable that is unbounded until its bounds are inferred.
    fn new_integer(&mut self) -> Result<IntVar, Error> {
        let var = self.model.int_var(..);
        self.model.validate([])?;
        self.model.unbounded.push(var.index());
        Ok(var)
    }
}

impl Number {
    fn of(var: IntVar, defined_if: Vec<Literal>) -> Self {
        Self { terms: [(1, var)].into_iter().collect(), constant: 0, defined_if }
    }

    /// Its least and its greatest value by the bounds so far, unless they overflow.
    fn range(&self, model: &Model) -> Option<Range> {
        self.terms.iter().try_fold((self.constant, self.constant), |(min, max), &(factor, var)| {
            let ends = <[i64; 2]>::from(model.bounds(var));
            let [a, b] = ends.map(|end| i128::from(factor) * i128::from(end));
            Some((min.checked_add(a.min(b))?, max.checked_add(a.max(b))?))
        })
    }
}

impl Flat {
    fn into_truth(self) -> Conjunction {
        match self {
            Self::Truth(truth) => truth,
            Self::Number(_) => unreachable!("only a relation is an operand of a connective"),
        }
    }
}

fn as_literal(truth: &[Statement]) -> Option<Literal> {
    if let [only] = truth { only.as_literal() } else { None }
}

fn is_clause(truth: &[Statement]) -> bool {
    matches!(truth, [only] if matches!(only.unconditional(), Some(Body::AtLeast(AtLeast { count: 1, .. }))))
}
