//! Bounds for the variables that are declared without any, by interval arithmetic.
//!
//! The engine would cut such a variable at ±2^60. Working without that cut shows whether the model
//! gives it a value past the range, which must be refused and not taken for a failure.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::call::{Call, Comparison, Kind, Mode};
use super::flat::Flat;
use super::lexer::Fault;
use super::value::Value;
use super::variables::INFINITY;

type Range = (i128, i128);

/// How often a variable may wake its constraints. Bounds that creep would otherwise never rest.
const WAKINGS: u8 = 16;

pub(super) fn infer(flat: &mut Flat) -> Result<(), Fault> {
    let mut watchers = FxHashMap::<u32, (u8, Vec<usize>)>::default();
    let mut is_queued = vec![false; flat.calls.len()];
    let is_unbounded = |value| flat.variables.is_unbounded(value);
    let any_unbounded = (0..flat.variables.len()).map(Value::IntVar).any(is_unbounded);
    for (index, call) in flat.calls.iter().enumerate().filter(|_| any_unbounded) {
        for var in flat.scope(*call).filter(|&value| is_unbounded(value)).filter_map(Value::var) {
            let root = flat.variables.view(var).root;
            watchers.entry(root).or_default().1.push(index);
            is_queued[index] = true;
        }
    }
    let mut queue: VecDeque<usize> = (0..is_queued.len()).filter(|&at| is_queued[at]).collect();
    while let Some(index) = queue.pop_front() {
        is_queued[index] = false;
        let call = flat.calls[index];
        for (value, range) in implied(call, flat) {
            let root = flat.variables.root_of(value);
            let Some((wakings, calls)) = root.and_then(|root| watchers.get_mut(&root)) else {
                continue;
            };
            if flat.variables.narrow(value, range, call.at) && *wakings < WAKINGS {
                *wakings += 1;
                queue.extend(
                    calls.iter().filter(|&&at| !std::mem::replace(&mut is_queued[at], true)),
                );
            }
        }
    }
    match flat.variables.first_excess() {
        Some(at) if !flat.variables.is_unsatisfiable => {
            Err(Fault::out_of_range(at, "a value that this item gives to an unbounded variable"))
        }
        _ => Ok(()),
    }
}

/// Ranges that a constraint implies for some of its arguments.
fn implied(call: Call, flat: &Flat) -> Vec<(Value, Range)> {
    let (arguments, truth) = flat.arguments(call);
    if call.builtin.mode == Mode::Implies
        || truth.is_some_and(|it| flat.variables.fixed(it) != Some(1))
    {
        return Vec::new();
    }
    let range = |value: Value| flat.variables.range(value);
    let size = |value: Value| range(value).1.max(-range(value).0);
    let within = |size: i128| (-size, size);
    let hull = |a: Range, b: Range| (a.0.min(b.0), a.1.max(b.1));
    let ranges = |array| flat.array(array).iter().map(|&item| range(item));
    match (call.builtin.kind, arguments) {
        (Kind::Linear(comparison), _) => {
            linear(&flat.terms(arguments).collect::<Vec<_>>(), comparison, flat)
        }
        (Kind::Plus, &[x, y, z]) => linear(&[(1, x), (1, y), (-1, z)], Comparison::Eq, flat),
        (Kind::Times, &[x, y, z]) => {
            let (min, max) = product(range(x), range(y));
            let is_square = x.var().is_some() && x.var() == y.var();
            let mut implied = vec![(z, (if is_square { min.max(0) } else { min }, max))];
            for (factor, other) in [(x, range(y)), (y, range(x))] {
                if is_square || other.0 > 0 || other.1 < 0 || range(z).0 > 0 || range(z).1 < 0 {
                    implied.push((factor, within(size(z))));
                }
            }
            implied
        }
        (Kind::Div, &[x, y, z]) => {
            // The dividend is the quotient times the divisor, give or take less than the divisor.
            let (min, max) = product(range(y), range(z));
            let widen = |bound: i128| match bound.max(size(y)) {
                INFINITY => INFINITY,
                _ => bound + size(y) - 1,
            };
            vec![(z, within(size(x))), (x, (-widen(-min), widen(max)))]
        }
        (Kind::Mod, &[x, y, z]) => vec![(z, within(size(x).min(size(y))))],
        (Kind::Pow, &[x, y, z]) => {
            let most = power(size(x), range(y).1).max(1);
            let least = match (range(x).0, range(y).0) {
                (base @ 1.., exponent @ 0..) => power(base, exponent),
                (0.., _) => 0,
                _ => -most,
            };
            vec![(z, (least, most))]
        }
        (Kind::Abs, &[x, z]) => {
            let least = range(x).0.max(-range(x).1).max(0);
            vec![(z, (least, size(x))), (x, within(size(z)))]
        }
        (kind @ (Kind::Min | Kind::Max), _) => {
            let (operands, result) = flat.operands(arguments);
            let pick = if kind == Kind::Min { i128::min } else { i128::max };
            let ranges = operands.iter().map(|&operand| range(operand));
            let extreme = ranges.reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)));
            let beyond = match kind {
                Kind::Min => (range(result).0, INFINITY),
                _ => (-INFINITY, range(result).1),
            };
            let operands = operands.iter().map(|&operand| (operand, beyond));
            operands.chain(extreme.map(|range| (result, range))).collect()
        }
        (Kind::Element, &[index, array, result]) => {
            let indices = (index, (1, flat.array(array).len() as i128));
            let results = ranges(array).reduce(hull).map(|range| (result, range));
            results.into_iter().chain([indices]).collect()
        }
        (Kind::Table, &[vars, rows]) => {
            let (vars, cells) = (flat.array(vars), flat.array(rows));
            let column =
                |at: usize| cells.iter().skip(at).step_by(vars.len()).map(|&cell| range(cell));
            let hull = |at: usize| column(at).reduce(hull).map(|range| (vars[at], range));
            (0..vars.len()).filter_map(hull).collect()
        }
        (Kind::Cardinality, &[vars, _, counts]) => {
            let most = flat.array(vars).len() as i128;
            flat.array(counts).iter().map(|&count| (count, (0, most))).collect()
        }
        _ => Vec::new(),
    }
}

/// What `Σ terms`, compared with zero, implies.
fn linear(terms: &[(i64, Value)], comparison: Comparison, flat: &Flat) -> Vec<(Value, Range)> {
    // Each half says `sign * Σ terms <= bound`.
    let halves: &[(i128, i128)] = match comparison {
        Comparison::Eq => &[(1, 0), (-1, 0)],
        Comparison::Ne => &[],
        Comparison::Le => &[(1, 0)],
        Comparison::Lt => &[(1, -1)],
        Comparison::Ge => &[(-1, 0)],
        Comparison::Gt => &[(-1, -1)],
    };
    let mut implied = Vec::new();
    for &(sign, bound) in halves {
        let factor = |term: &(i64, Value)| sign * i128::from(term.0);
        let least = |term: &(i64, Value)| {
            product((factor(term), factor(term)), flat.variables.range(term.1)).0
        };
        let finite = || terms.iter().map(least).filter(|&least| least != -INFINITY);
        let infinite = terms.len() - finite().count();
        let Some(slack) = finite().try_fold(bound, i128::checked_sub) else {
            continue;
        };
        for term in terms.iter().filter(|term| term.0 != 0) {
            let room = match (least(term) == -INFINITY, infinite) {
                (true, 1) => Some(slack),
                (false, 0) => slack.checked_add(least(term)),
                _ => None,
            };
            let Some(room) = room else { continue };
            let most = room.div_euclid(factor(term).abs()).clamp(1 - INFINITY, INFINITY - 1);
            implied.push((
                term.1,
                if factor(term) > 0 { (-INFINITY, most) } else { (-most, INFINITY) },
            ));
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
