//! Bounds for the variables that are declared without any, by interval arithmetic.

use std::collections::{HashMap, VecDeque};

use super::items::{Call, Comparison, Kind, Value};
use super::variables::{INFINITY, Range, Variables};

/// How often a variable may wake its constraints. Bounds that creep would otherwise never rest.
const MAX_WAKINGS: u8 = 16;

/// The calls that name a root without bounds.
#[derive(Default)]
struct Watchers {
    calls: Vec<usize>,
    wakings: u8,
}

pub(super) fn infer(calls: &[Call], variables: &mut Variables) {
    let mut by_root = HashMap::<usize, Watchers>::new();
    let mut is_queued = vec![false; calls.len()];
    for (position, call) in calls.iter().enumerate() {
        let unbounded =
            call.scope().chain(&call.truth).filter(|value| variables.is_unbounded(value));
        for view in unbounded.filter_map(|value| variables.view(value)) {
            by_root.entry(view.root).or_default().calls.push(position);
            is_queued[position] = true;
        }
    }
    let mut queue: VecDeque<usize> = (0..calls.len()).filter(|&call| is_queued[call]).collect();
    while let Some(position) = queue.pop_front() {
        is_queued[position] = false;
        for (value, range) in implied(&calls[position], variables) {
            if let Some(view) = variables.view(value)
                && let Some(watchers) = by_root.get_mut(&view.root)
                && variables.narrow(value, range)
                && watchers.wakings < MAX_WAKINGS
            {
                watchers.wakings += 1;
                for &call in &watchers.calls {
                    if !is_queued[call] {
                        is_queued[call] = true;
                        queue.push_back(call);
                    }
                }
            }
        }
    }
}

/// The ranges that a constraint implies for some of its arguments.
fn implied<'a>(call: &'a Call, variables: &Variables) -> Vec<(&'a Value, Range)> {
    if call.truth.as_ref().is_some_and(|truth| variables.fixed(truth) != Some(1)) {
        return Vec::new();
    }
    let range = |value: &Value| variables.range(value);
    let size = |value: &Value| range(value).1.max(-range(value).0);
    let is_nonzero = |value: &Value| range(value).0 > 0 || range(value).1 < 0;
    let within = |size: i128| (-size, size);
    let hull = |a: Range, b: Range| (a.0.min(b.0), a.1.max(b.1));
    match (call.kind, &call.arguments[..]) {
        (Kind::Linear(comparison), [x, y]) => linear(&[(1, x), (-1, y)], comparison, variables),
        (Kind::Linear(comparison), [factors, operands, total]) => {
            let factors = factors.elements().iter().filter_map(Value::constant);
            let terms: Vec<_> = factors.zip(operands.elements()).chain([(-1, total)]).collect();
            linear(&terms, comparison, variables)
        }
        (Kind::Plus, [x, y, z]) => linear(&[(1, x), (1, y), (-1, z)], Comparison::Eq, variables),
        (Kind::Times, [x, y, z]) => {
            let (min, max) = product(range(x), range(y));
            let is_square = x.variable().is_some() && x.variable() == y.variable();
            let mut implied = vec![(z, (if is_square { min.max(0) } else { min }, max))];
            for (factor, other) in [(x, y), (y, x)] {
                if is_square || is_nonzero(other) || is_nonzero(z) {
                    implied.push((factor, within(size(z))));
                }
            }
            implied
        }
        (Kind::Div, [x, y, z]) => {
            // The dividend is the quotient times the divisor, give or take less than the divisor.
            let (min, max) = product(range(y), range(z));
            let widen = |bound: i128| match bound.max(size(y)) {
                INFINITY => INFINITY,
                _ => bound.saturating_add(size(y) - 1).max(-INFINITY),
            };
            vec![(z, within(size(x))), (x, (-widen(-min), widen(max)))]
        }
        (Kind::Mod, [x, y, z]) => vec![(z, within(size(x).min(size(y))))],
        (Kind::Pow, [x, y, z]) => {
            let most = power(size(x), range(y).1).max(1);
            let least = match (range(x).0, range(y).0) {
                (base @ 1.., exponent @ 0..) => power(base, exponent),
                (0.., _) => 0,
                _ => -most,
            };
            vec![(z, (least, most))]
        }
        (Kind::Abs, [x, z]) => {
            let least = range(x).0.max(-range(x).1).max(0);
            vec![(z, (least, size(x))), (x, within(size(z)))]
        }
        (Kind::Min | Kind::Max, _) => {
            let (operands, result) = call.operands();
            let (pick, beyond): (fn(i128, i128) -> i128, _) = match call.kind {
                Kind::Min => (i128::min, (range(result).0, INFINITY)),
                _ => (i128::max, (-INFINITY, range(result).1)),
            };
            let extreme =
                operands.iter().map(range).reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)));
            let operands = operands.iter().map(|operand| (operand, beyond));
            operands.chain(extreme.map(|extreme| (result, extreme))).collect()
        }
        (Kind::Element, [index, array, result]) => {
            let indices = (index, (1, array.elements().len() as i128));
            let results = array.elements().iter().map(range).reduce(hull);
            results.map(|results| (result, results)).into_iter().chain([indices]).collect()
        }
        (Kind::Table, [columns, cells]) => {
            let (columns, cells) = (columns.elements(), cells.elements());
            let bounded = columns.iter().enumerate().filter_map(|(position, column)| {
                let values = cells.iter().skip(position).step_by(columns.len());
                Some((column, values.map(range).reduce(hull)?))
            });
            bounded.collect()
        }
        (Kind::Cardinality, [counted, _, counts]) => {
            let most = counted.elements().len() as i128;
            counts.elements().iter().map(|count| (count, (0, most))).collect()
        }
        _ => Vec::new(),
    }
}

/// What follows from comparing the sum of some terms with zero.
fn linear<'a>(
    terms: &[(i64, &'a Value)],
    comparison: Comparison,
    variables: &Variables,
) -> Vec<(&'a Value, Range)> {
    // Each half says that the sum times a sign is at most a bound.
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
        let signed = terms.iter().map(|&(factor, value)| (sign * i128::from(factor), value));
        let least = |factor, value| product((factor, factor), variables.range(value)).0;
        let leasts = signed.clone().map(|(factor, value)| least(factor, value));
        let mut finite = leasts.filter(|&least| least != -INFINITY);
        let infinite_count = terms.len() - finite.clone().count();
        let Some(slack) = finite.try_fold(bound, i128::checked_sub) else { continue };
        for (factor, value) in signed.filter(|&(factor, _)| factor != 0) {
            let room = match (least(factor, value) == -INFINITY, infinite_count) {
                (true, 1) => Some(slack),
                (false, 0) => slack.checked_add(least(factor, value)),
                _ => None,
            };
            let Some(room) = room else { continue };
            let most = room.div_euclid(factor.abs()).clamp(1 - INFINITY, INFINITY - 1);
            implied.push((value, if factor > 0 { (-INFINITY, most) } else { (-most, INFINITY) }));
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
