//! Finds the resources that a model states pair by pair, as `x + a ≤ y ∨ y + b ≤ x`.
//!
//! Each clique of such pairs becomes one disjunctive constraint, which also sees what pairs cannot.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::rewrite::{Rewrite, Undo};
use crate::constraints::{Body, Statement, disjunctive};
use crate::engine::{IntVar, Literal, Op};
use crate::model::Model;

/// A clique is grown from at most this many neighbours, which bounds the work where there are few.
const MAX_CANDIDATES: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Activity {
    /// The index of the variable at which it starts.
    start: usize,
    duration: i64,
}

/// A flag that, if it is true, makes an activity end before another starts.
#[derive(Clone, Copy)]
struct Order {
    indicator: IntVar,
    first: Activity,
    /// The index of the other's start.
    next: usize,
    /// The position of the statement that says so.
    at: usize,
}

/// Two orders, and the position of the clause that requires one of them.
struct Disjunction {
    orders: [Order; 2],
    at: usize,
}

/// Replaces the cliques of three or more activities.
pub(super) fn gather(rewrite: &mut Rewrite<'_, '_>) {
    let mut pairs = pairs(rewrite);
    let mut neighbours = BTreeMap::<Activity, BTreeSet<Activity>>::new();
    for &(a, b) in pairs.keys() {
        neighbours.entry(a).or_default().insert(b);
    }
    let mut replaced = Vec::new();
    for (&first, later) in &mut neighbours {
        while let Some(second) = later.pop_first() {
            let mut clique = vec![first];
            for &activity in [second].iter().chain(&*later).take(MAX_CANDIDATES) {
                if clique.iter().all(|&member| pairs.contains_key(&(member, activity))) {
                    clique.push(activity);
                } else if activity == second {
                    break;
                }
            }
            if clique.len() < 3 {
                continue;
            }
            let origin = rewrite.model.statements[pairs[&(first, second)].at].origin;
            for (rank, &b) in clique.iter().enumerate() {
                replaced.extend(clique[..rank].iter().filter_map(|&a| pairs.remove(&(a, b))));
            }
            post_resource(&clique, origin, rewrite.model.to_mut());
        }
    }
    let mut removed = Vec::new();
    for Disjunction { orders, at } in replaced {
        for Order { indicator, at, .. } in orders {
            rewrite
                .undo
                .push(Undo::Truth { indicator, statement: rewrite.model.statements[at].clone() });
            rewrite.model.to_mut().retire(indicator.index());
            removed.push(at);
        }
        removed.push(at);
    }
    rewrite.remove(removed);
}

fn post_resource(clique: &[Activity], origin: u32, model: &mut Model) {
    let tasks = clique
        .iter()
        .map(|activity| (model.var(activity.start), model.constant(activity.duration)));
    let resource = disjunctive(tasks).statement;
    model.statements.push(Statement { origin, ..resource }.into());
}

/// Each pair of activities, the lesser first, that must not overlap by way of flags that serve nothing else.
fn pairs(rewrite: &Rewrite<'_, '_>) -> BTreeMap<(Activity, Activity), Disjunction> {
    let model = &*rewrite.model;
    let orders = rewrite.laws().filter_map(|(at, law)| order(at, law, model));
    let orders: FxHashMap<IntVar, Order> = orders.map(|order| (order.indicator, order)).collect();
    let order_of = |literal: Literal| orders.get(&model.indicator(literal)?).copied();
    let disjunction = |(at, law): (usize, &Arc<Statement>)| {
        let Body::AtLeast(clause) = law.unconditional()? else { return None };
        let (1, &[p, q]) = (clause.count, &clause.literals[..]) else { return None };
        let (a, b) = (order_of(p)?, order_of(q)?);
        let is_mutual = a.next == b.first.start && b.next == a.first.start && a.next != b.next;
        is_mutual.then_some(Disjunction { orders: [a, b], at })
    };
    let disjunctions: Vec<Disjunction> = if orders.is_empty() {
        Vec::new()
    } else {
        rewrite.laws().filter_map(disjunction).collect()
    };
    if disjunctions.is_empty() {
        return BTreeMap::new();
    }
    let (is_observed, mut uses) = (rewrite.observed(), vec![0_u8; model.vars().len()]);
    for statement in &model.statements {
        statement
            .scope()
            .iter()
            .for_each(|var| uses[var.index()] = uses[var.index()].saturating_add(1));
    }
    let is_private =
        |order: &Order| uses[order.indicator.index()] == 2 && !is_observed[order.indicator.index()];
    let keyed = |disjunction: Disjunction| {
        let [a, b] = disjunction.orders.map(|order| order.first);
        ((a.min(b), a.max(b)), disjunction)
    };
    disjunctions
        .into_iter()
        .filter(|disjunction| disjunction.orders.iter().all(is_private))
        .map(keyed)
        .collect()
}

/// The statement at a position as an order, if it is `x + d ≤ y` under a flag, with a positive `d`.
fn order(at: usize, statement: &Statement, model: &Model) -> Option<Order> {
    let (Body::Linear(linear), Some(condition)) = (&statement.body, statement.condition) else {
        return None;
    };
    let &[(a @ (1 | -1), x), (b @ (1 | -1), y)] = &linear.terms[..] else { return None };
    let sign = match linear.op {
        Op::Le => 1,
        Op::Ge => -1,
        Op::Eq | Op::Ne => return None,
    };
    // Now `x + y + sign·constant ≤ 0`.
    let [x, y] = [(a, x), (b, y)].map(|(factor, var)| if factor == sign { var } else { -var });
    let (first, next) = match (x.sign(), y.sign()) {
        (0, 1) => (x, y),
        (1, 0) => (y, x),
        _ => return None,
    };
    let duration =
        linear.constant.checked_mul(sign.into())?.checked_add((x.apply(0) + y.apply(0)).into())?;
    let duration =
        i64::try_from(duration).ok().filter(|duration| (1..=IntVar::LIMIT).contains(duration))?;
    let indicator = model.indicator(condition.literal)?;
    let is_bounded = !model.is_unbounded(x) && !model.is_unbounded(y);
    is_bounded.then_some(Order {
        indicator,
        first: Activity { start: first.index(), duration },
        next: next.index(),
        at,
    })
}
