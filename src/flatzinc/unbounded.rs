//! Whether a search within ±2^60 settles a model whose variables have no bounds.
//!
//! Fix the bounded variables, and choose a side of each disjunction: what is left is a system of
//! linear inequalities over `n` unbounded ones. If it has an integer solution, it has one within
//! `n·Δ·(b + 1)`, where `b` is its largest constant and `Δ` its largest subdeterminant; and if it has
//! infinitely many, they recur in steps of at most `Δ`. By Schinzel's inequality, `Δ` is at most the
//! product over `n` rows of the larger of each row's positive and negative sums, which is 1 for `x - y`.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::bounds::infer;
use super::call::{Call, Kind};
use super::flat::Flat;
use super::value::Value;
use super::variables::INFINITY;
use crate::IntVar;

/// A model in which inference left some variable without a bound.
pub(super) struct Unbounded {
    pub flat: Flat,
    /// With whether larger is better.
    pub objective: Option<(Value, bool)>,
    /// Where the first such variable is declared.
    pub line: usize,
}

/// Unbounded variables that constraints link, and the inequalities over them.
#[derive(Default)]
struct System {
    roots: Vec<u32>,
    /// The larger of the positive and the negative sum of each row.
    factors: Vec<u128>,
    constant: u128,
}

impl Unbounded {
    /// Whether there is nothing new past the range, given that within it there are `count`
    /// solutions, or none better than `best`.
    pub fn is_settled(&self, best: Option<i64>, count: u128) -> bool {
        let Some(((objective, maximizes), best)) = self.objective.zip(best.map(i128::from)) else {
            return is_within_range(&self.flat, count);
        };
        let better = if maximizes { (best + 1, INFINITY) } else { (-INFINITY, best - 1) };
        let mut flat = self.flat.clone();
        flat.variables.narrow(objective, better, 0);
        infer(&mut flat).is_ok() && is_within_range(&flat, 0)
    }

    /// A bound on the objective over all integers, given one within the range.
    pub fn bound(&self, within: i64) -> Option<i64> {
        if self.is_settled(Some(within), 0) {
            return Some(within);
        }
        let (objective, maximizes) = self.objective?;
        let (min, max) = self.flat.variables.range(objective);
        i64::try_from(if maximizes { max } else { min }).ok()
    }
}

/// Whether the range would hold more than `count` solutions, if the integers do.
fn is_within_range(flat: &Flat, count: u128) -> bool {
    let steps = if flat.shown().any(|item| flat.variables.is_unbounded(item)) { count } else { 0 };
    let fits = |mut system: System| {
        // A remainder hides one more variable, its quotient.
        let size = 2 * system.roots.len();
        system.factors.sort_unstable_by_key(|&factor| Reverse(factor));
        let determinant = system.factors.into_iter().take(size).fold(1, u128::saturating_mul);
        let reach = system.constant.saturating_add(2).saturating_mul(size as u128);
        reach.saturating_add(steps).saturating_mul(determinant) <= IntVar::LIMIT as u128
    };
    flat.variables.is_unsatisfiable
        || systems(flat).is_some_and(|systems| systems.into_iter().all(fits))
}

/// `None` if a constraint is not linear in its unbounded variables.
fn systems(flat: &Flat) -> Option<Vec<System>> {
    let (mut systems, mut owners) = (Vec::new(), FxHashMap::default());
    for root in (0..flat.variables.len()).filter(|&var| flat.variables.view(var).root == var) {
        if flat.variables.is_unbounded(Value::IntVar(root)) {
            owners.insert(root, systems.len());
            let constant = magnitude(Value::IntVar(root), flat);
            systems.push(System { roots: vec![root], factors: Vec::new(), constant });
        }
    }
    for &call in &flat.calls {
        let roots = flat.scope(call).filter_map(|it| flat.variables.root_of(it));
        let open: Vec<u32> = roots.filter(|root| owners.contains_key(root)).collect();
        let largest =
            open.iter().map(|root| owners[root]).max_by_key(|&at| systems[at].roots.len());
        let Some(largest) = largest else { continue };
        let mut joined = std::mem::take(&mut systems[largest]);
        for root in &open {
            let System { roots, factors, constant } = std::mem::take(&mut systems[owners[root]]);
            owners.extend(roots.iter().map(|&root| (root, largest)));
            joined.roots.extend(roots);
            joined.factors.extend(factors);
            joined.constant = joined.constant.max(constant);
        }
        let (factor, rows, constant) = rows(call, flat)?;
        joined.factors.extend(std::iter::repeat_n(factor, rows));
        joined.constant = joined.constant.max(constant);
        systems[largest] = joined;
    }
    Some(systems)
}

/// Upper bounds on a constraint's inequalities: their factor, how many are independent, and their constant.
fn rows(call: Call, flat: &Flat) -> Option<(u128, usize, u128)> {
    let (arguments, _) = flat.arguments(call);
    let is_open = |value: &Value| flat.variables.is_unbounded(*value);
    let sign = |value: Value| flat.variables.view_of(value).map_or(1, |view| view.sign);
    let size = |value| magnitude(value, flat);
    let open = flat.scope(call).filter(is_open);
    let (count, total) = (open.clone().count(), flat.scope(call).map(size).sum::<u128>());
    let scaled = |factor: Value| {
        (!is_open(&factor)).then(|| (size(factor) + 2, 1, total.saturating_mul(size(factor) + 1)))
    };
    let linear = |terms: &mut dyn Iterator<Item = (i64, Value)>| {
        let (mut sums, mut constant) = ([0, 0], 0_u128);
        for (factor, value) in terms {
            let weight = u128::from(factor.unsigned_abs());
            sums[usize::from((factor < 0) == (sign(value) < 0))] +=
                if is_open(&value) { weight } else { 0 };
            constant = constant.saturating_add(weight * size(value));
        }
        Some((if count > 1 { sums[0].max(sums[1]).max(1) } else { 1 }, 1, constant))
    };
    match (call.builtin.kind, arguments) {
        (Kind::Linear(_), _) => linear(&mut flat.terms(arguments)),
        (Kind::Plus, &[x, y, z]) => linear(&mut [(1, x), (1, y), (-1, z)].into_iter()),
        (Kind::Times, &[x, y, _]) => scaled(x).or_else(|| scaled(y)),
        (Kind::Div | Kind::Mod, &[_, divisor, _]) => scaled(divisor),
        (Kind::Pow, _) => None,
        (Kind::Abs, _) => Some((2, 1, total)),
        (Kind::Cumulative | Kind::Disjunctive | Kind::Span, [starts, ..])
            if flat.array(*starts).iter().filter(|start| is_open(start)).count() < count =>
        {
            Some((count.max(3) as u128, count, total))
        }
        // The rest compare two variables at a time.
        _ if open.clone().map(sign).min() == open.map(sign).max() => Some((1, 0, total)),
        _ => Some((2, count, total)),
    }
}

/// The largest finite number, without its sign, that a value brings into a constraint.
fn magnitude(value: Value, flat: &Flat) -> u128 {
    let (min, max) = flat.variables.range(value);
    let runs = flat.set(value).iter().flat_map(|run| [run.0, run.1]);
    let members = runs.filter(|end| ![i64::MIN, i64::MAX].contains(end)).map(i128::from);
    let offset = flat.variables.view_of(value).map_or(0, |view| view.offset);
    let ends = [min, max].into_iter().filter(|end| end.abs() != INFINITY).chain(members);
    ends.map(i128::unsigned_abs).max().unwrap_or(0) + u128::from(offset.unsigned_abs())
}
