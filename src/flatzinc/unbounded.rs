//! Whether a search within ±2^60 settles a model whose variables have no bounds.
//!
//! Fix the bounded variables, and choose a side of each disjunction: what is left is a system of
//! linear inequalities over `n` unbounded ones. If it has an integer solution, it has one within
//! `n·Δ·(b + 1)`, where `b` is its largest constant and `Δ` its largest subdeterminant; and if it has
//! infinitely many, they recur in steps of at most `Δ`. By Schinzel's inequality, `Δ` is at most the
//! product over `n` rows of the larger of each row's positive and negative sums, which is 1 for `x - y`.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::IntVar;
use crate::constraints::body::{AtLeast, Xor};
use crate::constraints::{Body, Function, Statement};
use crate::model::Model;
use crate::presolve::infer_bounds;
use crate::runs::Run;

/// A weighted sum that could reach this magnitude is refused.
const MAX_REACH: u128 = i128::MAX as u128 / 16;

/// A model in which inference left some variable without a bound.
pub(crate) struct Unbounded {
    pub model: Model,
    /// Where the first such variable is declared.
    pub line: usize,
}

/// The origin of the first sum that is too large to add up, or that compares an unbounded variable with a number past the range.
pub(super) fn first_out_of_range(model: &Model) -> Option<u32> {
    let is_out_of_range = |statement: &Statement| {
        let Body::Linear(linear) = &statement.body else { return false };
        let (mut reach, mut has_unbounded) = (linear.constant.unsigned_abs(), false);
        for &(factor, var) in &linear.terms {
            let (min, max) = model.bounds(var);
            let size = max.max(-min).unsigned_abs() + 2 * var.apply(0).unsigned_abs();
            reach = reach.saturating_add(u128::from(size) * u128::from(factor.unsigned_abs()));
            has_unbounded |= factor.unsigned_abs() == 1 && model.is_unbounded(var);
        }
        reach > MAX_REACH || has_unbounded && linear.constant.unsigned_abs() > IntVar::LIMIT as u128
    };
    model
        .statements
        .iter()
        .find(|statement| is_out_of_range(statement))
        .map(|statement| statement.origin)
}

/// Unbounded variables that constraints link, and the inequalities over them.
#[derive(Default)]
struct System {
    vars: Vec<usize>,
    /// The larger of the positive and the negative sum of each row.
    factors: Vec<u128>,
    constant: u128,
}

impl Unbounded {
    /// Whether there is nothing new past the range, given that within it there are `count`
    /// solutions, or none better than one whose goals have the `best` values.
    pub fn is_settled(&self, best: &[i64], count: u128) -> bool {
        match best.len() {
            0 => is_within_range(&self.model, count),
            goals => (0..goals).all(|goal| self.is_bound(goal, &best[..goal], best[goal])),
        }
    }

    /// Whether a bound on a goal that holds within the range does over all integers, while the first goals are `held`.
    fn is_bound(&self, goal: usize, held: &[i64], within: i64) -> bool {
        let (goals, mut better) = (&self.model.goals, self.model.clone());
        let limits = goals.iter().zip(held).map(|(goal, &value)| (goal, goal.directed(value)));
        for (goal, most) in limits.chain([(&goals[goal], goals[goal].directed(within) - 1)]) {
            if !goal.view().is_some_and(|view| better.restrict(view, &[(i64::MIN, most)])) {
                return false;
            }
        }
        let (better, excess) = infer_bounds(better);
        excess.is_none() && is_within_range(&better, 0)
    }

    /// A bound on a goal over all integers, given one within the range.
    pub fn bound(&self, goal: usize, held: &[i64], within: i64) -> Option<i64> {
        if self.is_bound(goal, held, within) {
            return Some(within);
        }
        let goal = &self.model.goals[goal];
        let (min, _) = self.model.range(goal.view()?);
        i64::try_from(min).ok().map(|min| goal.directed(min))
    }
}

/// Whether the range would hold more than `count` solutions, if the integers do.
fn is_within_range(model: &Model, count: u128) -> bool {
    let shows_unbounded = model.projection.iter().flatten().any(|&var| model.is_unbounded(var));
    let steps = if shows_unbounded { count } else { 0 };
    let fits = |mut system: System| {
        // A remainder hides one more variable, its quotient.
        let size = 2 * system.vars.len();
        system.factors.sort_unstable_by_key(|&factor| Reverse(factor));
        let determinant = system.factors.into_iter().take(size).fold(1, u128::saturating_mul);
        let reach = system.constant.saturating_add(2).saturating_mul(size as u128);
        reach.saturating_add(steps).saturating_mul(determinant) <= IntVar::LIMIT as u128
    };
    !model.has_values() || systems(model).is_some_and(|systems| systems.into_iter().all(fits))
}

/// `None` if a constraint is not linear in its unbounded variables.
fn systems(model: &Model) -> Option<Vec<System>> {
    let (mut systems, mut owners) = (Vec::new(), FxHashMap::default());
    for var in model.vars().filter(|&var| model.is_unbounded(var)) {
        owners.insert(var.index(), systems.len());
        systems.push(System {
            vars: vec![var.index()],
            factors: Vec::new(),
            constant: magnitude(var, model),
        });
    }
    for statement in &model.statements {
        let scope = statement.scope();
        let open: Vec<usize> = scope
            .iter()
            .map(|var| var.index())
            .filter(|index| owners.contains_key(index))
            .collect();
        let largest =
            open.iter().map(|index| owners[index]).max_by_key(|&at| systems[at].vars.len());
        let Some(largest) = largest else { continue };
        let mut joined = std::mem::take(&mut systems[largest]);
        for index in &open {
            let System { vars, factors, constant } = std::mem::take(&mut systems[owners[index]]);
            owners.extend(vars.iter().map(|&index| (index, largest)));
            joined.vars.extend(vars);
            joined.factors.extend(factors);
            joined.constant = joined.constant.max(constant);
        }
        let Inequalities { factor, count, constant } = inequalities(statement, model)?;
        joined.factors.extend(std::iter::repeat_n(factor, count));
        joined.constant = joined.constant.max(constant);
        systems[largest] = joined;
    }
    Some(systems)
}

/// Upper bounds on what a constraint adds to a system.
struct Inequalities {
    factor: u128,
    /// How many of them are independent.
    count: usize,
    constant: u128,
}

fn inequalities(statement: &Statement, model: &Model) -> Option<Inequalities> {
    let is_open = |var: &IntVar| model.is_unbounded(*var);
    let size = |var: IntVar| magnitude(var, model);
    let scope = statement.scope();
    let open: Vec<IntVar> = scope.iter().copied().filter(is_open).collect();
    let total = scope.iter().map(|&var| size(var)).sum::<u128>() + largest_constant(statement);
    let scaled = |factor: IntVar| {
        let constant = total.saturating_mul(size(factor) + 1);
        (!is_open(&factor)).then(|| Inequalities { factor: size(factor) + 2, count: 1, constant })
    };
    let (factor, count) = match &statement.body {
        Body::Linear(linear) => {
            let (mut sums, mut constant) = ([0, 0], linear.constant.unsigned_abs());
            for &(factor, var) in &linear.terms {
                let weight = u128::from(factor.unsigned_abs());
                sums[usize::from((factor < 0) == (var.sign() == 1))] +=
                    if is_open(&var) { weight } else { 0 };
                constant = constant.saturating_add(weight * size(var));
            }
            let open_terms = linear.terms.iter().filter(|(_, var)| is_open(var)).count();
            let factor = if open_terms > 1 { sums[0].max(sums[1]).max(1) } else { 1 };
            return Some(Inequalities {
                factor,
                count: 1,
                constant: constant.max(largest_constant(statement)),
            });
        }
        Body::Arithmetic(arithmetic) => {
            return match arithmetic.function {
                Function::Times => scaled(arithmetic.x).or_else(|| scaled(arithmetic.y)),
                Function::Div | Function::Modulo => scaled(arithmetic.y),
                Function::Power => None,
            };
        }
        Body::Maximum(maximum) if maximum.as_abs().is_some() => (2, 1),
        // Literals compare one variable with a constant.
        Body::AtLeast(_) | Body::Xor(_) => (1, 0),
        body if body.tasks().iter().filter(|task| is_open(&task.start)).count() < open.len()
            && !body.tasks().is_empty() =>
        {
            (open.len().max(3) as u128, open.len())
        }
        // The rest compare two variables at a time.
        _ if open.iter().all(|var| var.sign() == open[0].sign()) => (1, 0),
        _ => (2, open.len()),
    };
    Some(Inequalities { factor, count, constant: total })
}

/// The largest number, without its sign, that a statement compares a variable with, but for the constant of a sum.
fn largest_constant(statement: &Statement) -> u128 {
    let presences = statement.body.tasks().iter().filter_map(|task| task.presence);
    let literals = presences.chain(statement.condition.map(|condition| condition.literal));
    let mut numbers: Vec<i64> = literals.map(|literal| literal.value).collect();
    match &statement.body {
        Body::AtLeast(AtLeast { literals, .. }) | Body::Xor(Xor { literals }) => {
            numbers.extend(literals.iter().map(|literal| literal.value));
        }
        Body::Member(member) => numbers.extend(finite_ends(&member.runs)),
        Body::Lookup(lookup) => numbers.extend(&lookup.array),
        Body::Table(table) => numbers.extend(table.rows().flatten()),
        Body::Cardinality(cardinality) => {
            numbers.extend(cardinality.counts.iter().map(|&(value, _)| value))
        }
        Body::Regular(regular) => numbers.extend(regular.symbols()),
        _ => {}
    }
    numbers.into_iter().map(|number| number.unsigned_abs().into()).max().unwrap_or(0)
}

fn finite_ends(runs: &[Run]) -> impl Iterator<Item = i64> + '_ {
    runs.iter()
        .flat_map(|&(first, last)| [first, last])
        .filter(|end| ![i64::MIN, i64::MAX].contains(end))
}

/// The largest finite number, without its sign, that a view brings into a constraint.
fn magnitude(var: IntVar, model: &Model) -> u128 {
    let largest = finite_ends(&model.domain(var.index())).map(i64::unsigned_abs).max().unwrap_or(0);
    u128::from(largest) + 2 * u128::from(var.apply(0).unsigned_abs())
}
