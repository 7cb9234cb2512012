//! Which variables local search moves, and which follow from them.
//!
//! Variables become known one by one, the model's decisions first. A dependent is set by the nodes in
//! which it is the last to become known, so no definition is circular.

use super::node::{Kind, Node};
use crate::engine::{Domains, IntVar, Op};
use crate::model::Model;
use crate::rows::Costs;
use crate::rows::{Test, is_flag};
use crate::solve::workers::decisions::decisions;

pub(super) struct Dependent {
    pub index: usize,
    pub nodes: Vec<u32>,
    /// Whether it takes the greatest value that they allow, which suits more of the other rows and the objective.
    pub prefers_max: bool,
}

/// The dependents, each after those that it depends on. It tells each node which is its own.
pub(super) fn find(model: &Model, nodes: &mut [Node], root: &Domains) -> Vec<Dependent> {
    let count = model.vars().len();
    let (mut nodes_on, mut unknown) = (vec![Vec::new(); count], Vec::new());
    for (id, node) in (0..).zip(&*nodes) {
        node.scope.iter().for_each(|&index| nodes_on[index as usize].push(id));
        unknown.push(node.scope.len());
    }
    // A cost is best kept low, so it follows the rows that push it up.
    let mut may_follow: Vec<bool> = model.vars().map(|var| is_flag(var, root)).collect();
    let mut cost_pulls = vec![0; count];
    for (_, var) in model.objective.iter().flat_map(|&objective| Costs::new(model, objective).terms)
    {
        (may_follow[var.index()], cost_pulls[var.index()]) = (true, 1 - 2 * var.sign() as i64);
    }
    let (mut is_known, mut dependents) = (vec![false; count], Vec::new());
    let mut decisions = decisions(model, |var| !root.is_fixed(var)).into_iter().map(IntVar::index);
    // The variables that an equation or a function is ready to define, and then all the rest. A total that is
    // declared before its terms must wait for them. One that several equations give is no total.
    let (mut definitions, mut rest) = (vec![0; count], Vec::from_iter(0..count));
    model
        .statements
        .iter()
        .filter_map(|statement| statement.defines())
        .for_each(|var| definitions[var.index()] += 1);
    rest.sort_by_key(|&index| definitions[index] == 1 && !is_flag(model.var(index), root));
    let (mut ready, mut rest) = (Vec::new(), rest.into_iter());
    loop {
        let (index, follows) = match decisions.next() {
            Some(index) => (index, false),
            None => match ready.pop() {
                Some(index) => (index, true),
                None => match rest.next() {
                    Some(index) => (index, may_follow[index]),
                    None => return dependents,
                },
            },
        };
        if std::mem::replace(&mut is_known[index], true) {
            continue;
        }
        let (mut own, mut pull) = (Vec::new(), cost_pulls[index]);
        for &id in &nodes_on[index] {
            let (node, left) = (&mut nodes[id as usize], &mut unknown[id as usize]);
            *left -= 1;
            if *left == 0 && follows && can_set(node, index, root) {
                node.owner = Some((dependents.len() as u32, node.factor_of(index)));
                own.push(id);
            } else if matches!(node.kind, Kind::Row { op: Op::Le, .. }) {
                pull += node.factor_of(index).signum();
            }
            let is_function = !matches!(node.kind, Kind::Row { op: Op::Le | Op::Ne, .. });
            if *left == 1 && is_function {
                let last =
                    node.scope.iter().map(|&other| other as usize).find(|&other| !is_known[other]);
                ready.extend(last.filter(|&last| can_set(node, last, root)));
            }
        }
        if !own.is_empty() {
            dependents.push(Dependent { index, nodes: own, prefers_max: pull < 0 });
        }
    }
}

/// Whether a node can tell which values of a variable satisfy it.
fn can_set(node: &Node, index: usize, root: &Domains) -> bool {
    match &node.kind {
        Kind::Row { terms, op, .. } => {
            *op != Op::Ne
                && terms.iter().all(|(term, _)| term.index != index || term.test == Test::None)
        }
        Kind::Maximum { result, candidates } => {
            result.index() == index && candidates.iter().all(|var| var.index() != index)
        }
        Kind::Other(statement) => {
            let result = statement.unconditional().and_then(|body| body.result());
            is_flag(IntVar::new(0, index), root)
                || result.is_some_and(|result| {
                    result.index() == index && statement.scope().names_once(result)
                })
        }
    }
}
