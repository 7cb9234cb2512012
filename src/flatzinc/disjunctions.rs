//! Finds the resources that a model states pair by pair, as `x + a ≤ y ∨ y + b ≤ x`.
//!
//! Each clique of such pairs becomes one disjunctive constraint, which also sees what pairs cannot.

use std::collections::{BTreeMap, BTreeSet};

use super::call::{Builtin, Call, Comparison, Kind, Mode};
use super::flat::Flat;
use super::value::Value;
use crate::IntVar;

/// A clique is grown from at most this many neighbours, which bounds the work where there are few.
const MAX_CANDIDATES: usize = 512;

/// A start, which is a root, and a duration.
type Task = (u32, i64);

/// Replaces the cliques of three or more tasks. The `kept` variables must keep their values.
pub(super) fn gather(flat: &mut Flat, kept: impl Iterator<Item = Value>) {
    let mut pairs = pairs(flat, kept);
    let mut neighbours = BTreeMap::<Task, BTreeSet<Task>>::new();
    for &(a, b) in pairs.keys() {
        neighbours.entry(a).or_default().insert(b);
    }
    let mut is_replaced = vec![false; flat.calls.len()];
    for (&first, later) in &mut neighbours {
        while let Some(second) = later.pop_first() {
            let mut clique = vec![first];
            for &task in [second].iter().chain(&*later).take(MAX_CANDIDATES) {
                if clique.iter().all(|&member| pairs.contains_key(&(member, task))) {
                    clique.push(task);
                } else if task == second {
                    break;
                }
            }
            if clique.len() < 3 {
                continue;
            }
            let at = flat.calls[pairs[&(first, second)][0]].at;
            for (rank, &b) in clique.iter().enumerate() {
                let calls = clique[..rank].iter().filter_map(|&a| pairs.remove(&(a, b))).flatten();
                calls.for_each(|call| is_replaced[call] = true);
            }
            let (starts, durations): (Vec<_>, Vec<_>) =
                clique.iter().map(|task| (Value::IntVar(task.0), Value::Int(task.1))).unzip();
            let arguments = [flat.add_array(&starts), flat.add_array(&durations)];
            let builtin = Builtin { kind: Kind::Disjunctive, mode: Mode::Plain };
            let arguments = flat.add_array(&arguments);
            flat.calls.push(Call { builtin, consistency: None, arguments, at });
        }
    }
    let mut is_replaced = is_replaced.into_iter();
    for call in std::mem::take(&mut flat.calls) {
        match (is_replaced.next(), flat.array(call.arguments).last()) {
            (Some(true), Some(&truth)) if matches!(call.builtin.kind, Kind::Linear(_)) => {
                // Nothing names it any more, so the search need not.
                flat.variables.narrow(truth, (0, 0), call.at);
            }
            (Some(true), _) => {}
            _ => flat.calls.push(call),
        }
    }
}

/// Each pair of tasks, the lesser first, with the positions of its disjunction and its two orders.
fn pairs(flat: &Flat, kept: impl Iterator<Item = Value>) -> BTreeMap<(Task, Task), [usize; 3]> {
    let root = |value: Value| flat.variables.root_of(value).map(|root| root as usize);
    let mut uses = vec![(0_u8, usize::MAX); flat.variables.len() as usize];
    let others = kept.chain(flat.shown()).map(|value| (value, None));
    let scopes = (0..flat.calls.len())
        .flat_map(|at| flat.scope(flat.calls[at]).map(move |it| (it, Some(at))));
    for (root, at) in others.chain(scopes).filter_map(|(value, at)| Some((root(value)?, at))) {
        let is_order = at.is_some_and(|at| matches!(flat.calls[at].builtin.kind, Kind::Linear(_)));
        uses[root] =
            (uses[root].0.saturating_add(1), at.filter(|_| is_order).unwrap_or(uses[root].1));
    }
    // The task that a Boolean puts first, the start that it puts second, and where it does.
    let order = |truth: Value| {
        let (2, at) = uses[root(truth)?] else { return None };
        let call = *flat.calls.get(at)?;
        let (arguments, own) = flat.arguments(call);
        let is_free = own?.var() == truth.var() && flat.variables.range(truth) == (0, 1);
        let mut length: i128 = match call.builtin.kind {
            Kind::Linear(Comparison::Le) if is_free => 0,
            Kind::Linear(Comparison::Lt) if is_free => 1,
            _ => return None,
        };
        let mut ends = [None; 2];
        for (factor, value) in flat.terms(arguments) {
            let Some(view) = flat.variables.view_of(value) else {
                length = length.checked_add(i128::from(factor) * i128::from(value.constant()?))?;
                continue;
            };
            let suits =
                matches!(factor, 1 | -1) && view.sign == 1 && !flat.variables.is_unbounded(value);
            if !suits || ends[usize::from(factor < 0)].replace(view.root).is_some() {
                return None;
            }
            length = length.checked_add((factor * view.offset).into())?;
        }
        let length = i64::try_from(length).ok().filter(|it| (1..=IntVar::LIMIT).contains(it))?;
        Some(((ends[0]?, length), ends[1]?, at))
    };
    let pair = |(at, call): (usize, &Call)| {
        let (arguments, truth) = flat.arguments(*call);
        let is_required = truth.is_none_or(|truth| flat.variables.fixed(truth) == Some(1));
        let literals = match (call.builtin.kind, arguments) {
            (Kind::Clause, [positive, negative, ..]) if flat.array(*negative).is_empty() => {
                flat.array(*positive)
            }
            (Kind::Or, [array @ Value::Array(..), ..]) => flat.array(*array),
            (Kind::Or, _) => &arguments[..2],
            _ => return None,
        };
        let (&[p, q], true) = (literals, is_required) else { return None };
        let ((a, after_a, first), (b, after_b, second)) = (order(p)?, order(q)?);
        (after_a == b.0 && after_b == a.0 && a.0 != b.0)
            .then_some(((a.min(b), a.max(b)), [at, first, second]))
    };
    flat.calls.iter().enumerate().filter_map(pair).collect()
}
