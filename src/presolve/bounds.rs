//! Bounds for the variables that have none, by interval arithmetic.
//!
//! The engine would cut an unbounded variable at ±2^60. Working without that cut shows whether the model
//! gives it a value past the range, which must be refused and not taken for a failure.

use std::borrow::Cow;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::rewrite::{Question, Rewrite};
use crate::constraints::body::{Arithmetic, Linear};
use crate::constraints::{Body, Function, Statement};
use crate::engine::{IntVar, Literal, Op};
use crate::model::{INFINITY, Model, Range};

const LIMIT: i128 = IntVar::LIMIT as i128;

/// How often each bound of a variable may wake its constraints, unless it halves the range.
/// Bounds that creep would otherwise never rest.
const WAKINGS: u8 = 16;

/// A law on more variables than this waits until no shorter one is queued.
const LONG: usize = 16;

/// A product of two values past this could leave the range.
const WIDE: i64 = 1 << 15;

/// A variable whose bounds are inferred.
#[derive(Default)]
struct Watched {
    /// For the variable and for its negation, how often the lower bound has woken the laws.
    wakings: [u8; 2],
    /// The positions of the laws that name it.
    laws: Vec<usize>,
    /// For the variable and for its negation, the origin of a law that gives it a lower bound past the range.
    excess: [Option<u32>; 2],
}

/// Like [`infer`] alone, on the laws of a model, for all its wide variables. It also gives the [excess](Rewrite::excess).
pub(crate) fn infer_bounds(model: Model) -> (Model, Option<u32>) {
    let count = model.vars().len();
    let mut rewrite = Rewrite::new(Cow::Owned(model), count, Question::Any, &[]);
    infer_from(WIDE, &mut rewrite);
    (rewrite.model.into_owned(), rewrite.excess)
}

pub(super) fn infer(rewrite: &mut Rewrite<'_, '_>) {
    infer_from(IntVar::LIMIT, rewrite);
}

/// Narrows the variables that have a value of this magnitude or more.
fn infer_from(magnitude: i64, rewrite: &mut Rewrite<'_, '_>) {
    let model = &*rewrite.model;
    let is_open = |var: IntVar| {
        let (min, max) = model.bounds(var.base());
        min <= -magnitude || max >= magnitude
    };
    if !model.vars().any(is_open) {
        return;
    }
    let mut watched = FxHashMap::<usize, Watched>::default();
    let mut is_queued = vec![false; model.statements.len()];
    let mut is_long = vec![false; model.statements.len()];
    for (at, law) in rewrite.laws().filter(|(_, law)| law.condition.is_none()) {
        let scope = law.scope();
        is_long[at] = scope.len() > LONG;
        for var in scope.iter().filter(|&&var| is_open(var)) {
            watched.entry(var.index()).or_default().laws.push(at);
            is_queued[at] = true;
        }
    }
    let model = rewrite.model.to_mut();
    let mut queues = [VecDeque::new(), VecDeque::new()];
    for at in (0..is_queued.len()).filter(|&at| is_queued[at]) {
        queues[usize::from(is_long[at])].push_back(at);
    }
    while let Some(at) = queues.iter_mut().find_map(VecDeque::pop_front) {
        is_queued[at] = false;
        let origin = model.statements[at].origin;
        for (var, range) in implied(&model.statements[at], model) {
            let Some(watched) = watched.get_mut(&var.index()) else { continue };
            if !narrow(var, range, origin, watched, model) {
                continue;
            }
            for &at in &watched.laws {
                if !std::mem::replace(&mut is_queued[at], true) {
                    queues[usize::from(is_long[at])].push_back(at);
                }
            }
        }
    }
    // A later bound within the range makes up for an earlier one past it, unless every value lies beyond.
    let mut standing = Vec::new();
    for (&index, watched) in &watched {
        for (side, origin) in [model.var(index), -model.var(index)].into_iter().zip(watched.excess)
        {
            if matches!(model.range(side), (LIMIT, INFINITY)) || model.range(side).0 == -INFINITY {
                standing.extend(origin);
            }
        }
    }
    rewrite.excess = standing.into_iter().min().filter(|_| model.has_values());
}

/// Keeps a view within a range, as far as the range of variables allows. Returns whether its laws are to wake.
fn narrow(
    var: IntVar,
    (min, max): Range,
    origin: u32,
    watched: &mut Watched,
    model: &mut Model,
) -> bool {
    let known = model.range(var);
    if min.max(known.0) > max.min(known.1) {
        model.refute();
        return false;
    }
    let mut wakes = false;
    for (view, floor) in [(var, min), (-var, -max)] {
        if floor <= model.range(view).0 {
            continue;
        }
        let (side, floor) = (view - view.apply(0), floor.saturating_sub(view.apply(0).into()));
        if floor.unsigned_abs() > LIMIT as u128 {
            watched.excess[side.sign()].get_or_insert(origin);
        }
        if floor > -LIMIT {
            let (before, max) = model.bounds(side);
            model.restrict(side, &[(floor.min(LIMIT) as i64, i64::MAX)]);
            let (after, wakings) = (model.bounds(side).0, &mut watched.wakings[side.sign()]);
            let is_halved = max - after < (max - before) / 2;
            if is_halved || after != before && *wakings < WAKINGS {
                *wakings = wakings.saturating_add(1);
                wakes = true;
            }
        }
    }
    wakes
}

/// Ranges that a law without a condition implies for some of its variables.
fn implied(law: &Statement, model: &Model) -> Vec<(IntVar, Range)> {
    let range = |var: IntVar| model.range(var);
    let only = |value: i64| (i128::from(value), i128::from(value));
    let selected = |index: IntVar, result: IntVar, entries: Vec<Range>| {
        let positions = (index, (0, entries.len() as i128 - 1));
        hull(entries).map(|range| (result, range)).into_iter().chain([positions]).collect()
    };
    match &law.body {
        Body::Linear(linear) => by_sum(linear, model),
        Body::AtLeast(at_least) if at_least.is_conjunction() => {
            at_least.literals.iter().filter_map(by_literal).collect()
        }
        Body::Arithmetic(arithmetic) => by_arithmetic(arithmetic, model),
        Body::Maximum(maximum) => {
            let ceiling = (-INFINITY, range(maximum.result).1);
            let ranges = maximum.candidates.iter().map(|&var| range(var));
            let floor = if maximum.as_abs().is_some() { 0 } else { -INFINITY };
            let largest = ranges.reduce(|a, b| (a.0.max(b.0).max(floor), a.1.max(b.1)));
            let candidates = maximum.candidates.iter().map(|&var| (var, ceiling));
            candidates.chain(largest.map(|range| (maximum.result, range))).collect()
        }
        Body::Element(element) => selected(
            element.index,
            element.result,
            element.array.iter().map(|&var| range(var)).collect(),
        ),
        Body::Lookup(lookup) => selected(
            lookup.index,
            lookup.result,
            lookup.array.iter().map(|&value| only(value)).collect(),
        ),
        Body::Member(member) => {
            let end = |end: i64| match end {
                i64::MIN => -INFINITY,
                i64::MAX => INFINITY,
                _ => end.into(),
            };
            let runs = member.runs.iter().map(|&(first, last)| (end(first), end(last)));
            Vec::from_iter(hull(runs).map(|range| (member.var, range)))
        }
        Body::Table(table) => {
            let column = |(at, &var): (usize, &IntVar)| {
                Some((var, hull(table.rows().map(|row| only(row[at])))?))
            };
            table.vars.iter().enumerate().filter_map(column).collect()
        }
        Body::Cardinality(cardinality) => {
            let most = cardinality.vars.len() as i128;
            cardinality.counts.iter().map(|&(_, count)| (count, (0, most))).collect()
        }
        Body::BinPacking(packing) => {
            let bins =
                packing.items.iter().map(|&(item, _)| (item, (0, packing.loads.len() as i128 - 1)));
            bins.chain(packing.loads.iter().map(|&load| (load, (0, packing.total())))).collect()
        }
        _ => Vec::new(),
    }
}

fn by_literal(&Literal { var, op, value }: &Literal) -> Option<(IntVar, Range)> {
    let value = i128::from(value);
    match op {
        Op::Eq => Some((var, (value, value))),
        Op::Le => Some((var, (-INFINITY, value))),
        Op::Ge => Some((var, (value, INFINITY))),
        Op::Ne => None,
    }
}

/// The least range that holds all of these, if there are any.
fn hull(ranges: impl IntoIterator<Item = Range>) -> Option<Range> {
    ranges.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn by_arithmetic(
    &Arithmetic { function, x, y, result }: &Arithmetic,
    model: &Model,
) -> Vec<(IntVar, Range)> {
    let range = |var: IntVar| model.range(var);
    let size = |var: IntVar| range(var).1.max(-range(var).0);
    let within = |size: i128| (-size, size);
    let excludes_zero = |var: IntVar| range(var).0 > 0 || range(var).1 < 0;
    match function {
        Function::Times => {
            let (min, max) = product(range(x), range(y));
            let mut implied = vec![(result, (if x == y { min.max(0) } else { min }, max))];
            for (factor, other) in [(x, y), (y, x)] {
                if x == y || excludes_zero(other) || excludes_zero(result) {
                    implied.push((factor, within(size(result))));
                }
            }
            implied
        }
        Function::Div => {
            // The dividend is the quotient times the divisor, give or take less than the divisor.
            let (min, max) = product(range(y), range(result));
            let widen = |bound: i128| match bound.max(size(y)) {
                INFINITY => INFINITY,
                _ => bound + size(y) - 1,
            };
            vec![(result, within(size(x))), (x, (-widen(-min), widen(max)))]
        }
        Function::Modulo => vec![(result, within(size(x).min(size(y))))],
        Function::Power => {
            let most = power(size(x), range(y).1).max(1);
            let least = match (range(x).0, range(y).0) {
                (base @ 1.., exponent @ 0..) => power(base, exponent),
                (0.., _) => 0,
                _ => -most,
            };
            vec![(result, (least, most))]
        }
    }
}

fn by_sum(linear: &Linear, model: &Model) -> Vec<(IntVar, Range)> {
    // Each half says `sign * (Σ terms + constant) <= 0`.
    let signs: &[i128] = match linear.op {
        Op::Eq => &[1, -1],
        Op::Ne => &[],
        Op::Le => &[1],
        Op::Ge => &[-1],
    };
    let mut implied = Vec::new();
    for &sign in signs {
        let terms = linear.terms.iter().map(|&(factor, var)| (sign * i128::from(factor), var));
        let least = |(factor, var): (i128, IntVar)| product((factor, factor), model.range(var)).0;
        let finite = || terms.clone().map(least).filter(|&least| least != -INFINITY);
        let infinite = linear.terms.len() - finite().count();
        let bound = linear.constant.checked_mul(-sign);
        let Some(slack) = bound.and_then(|bound| finite().try_fold(bound, i128::checked_sub))
        else {
            continue;
        };
        for (factor, var) in terms.clone().filter(|&(factor, _)| factor != 0) {
            let room = match (least((factor, var)), infinite) {
                (own, 1) if own == -INFINITY => Some(slack),
                (own, 0) => slack.checked_add(own),
                _ => None,
            };
            let Some(room) = room else { continue };
            let most = room.div_euclid(factor.abs()).clamp(1 - INFINITY, INFINITY - 1);
            implied.push((var, if factor > 0 { (-INFINITY, most) } else { (-most, INFINITY) }));
        }
    }
    implied
}

/// Finite bounds fit 64 bits, so only infinite ones saturate.
fn product(x: Range, y: Range) -> Range {
    let corners = [(x.0, y.0), (x.0, y.1), (x.1, y.0), (x.1, y.1)];
    let corners = corners.map(|(a, b)| a.saturating_mul(b).max(-INFINITY));
    (corners.into_iter().fold(INFINITY, i128::min), corners.into_iter().fold(-INFINITY, i128::max))
}

/// `base` to the power `exponent`, for a base that is not negative. A huge power stays finite.
fn power(base: i128, exponent: i128) -> i128 {
    match (base, exponent) {
        (..=1, _) | (_, ..=0) => 1,
        (INFINITY, _) | (_, INFINITY) => INFINITY,
        _ => base.saturating_pow(exponent.min(127) as u32).min(INFINITY - 1),
    }
}
