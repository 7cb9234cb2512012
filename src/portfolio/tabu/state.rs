//! A value for each variable, and what that breaks, kept up to date move by move.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::clashes::Clashes;
use super::followers::{self, Follower};
use super::nearest;
use crate::budget::Budget;
use crate::engine::{Domains, IntVar, Literal, Op};
use crate::model::{Constraint, Model, Shape};
use crate::portfolio::rows::{Row, Term, Test, Writer};

/// The violation of a clause, and the most of anything. With the largest weight, no sum of them overflows.
const UNIT: i64 = 16;
const MAX_VIOLATION: i64 = 1 << 18;
const MAX_WEIGHT: i64 = 1 << 14;

pub(super) enum Kind {
    /// With its mean factor.
    Row {
        terms: Vec<(Term, i64)>,
        op: Op,
        scale: f32,
    },
    Maximum {
        result: IntVar,
        candidates: Vec<IntVar>,
    },
    Other(Arc<dyn Constraint>),
}

/// A row or a constraint.
pub(super) struct Node {
    pub kind: Kind,
    /// The indices of its open variables.
    pub scope: Vec<u32>,
    /// The position of the follower that it sets, and in a row, its factor.
    pub owner: Option<(u32, i64)>,
    /// A row's sum less its limit, the largest candidate, or a constraint's violations.
    level: i64,
    /// Whether the level is yet to be read again. A row's never is: each change adds to it.
    is_stale: bool,
    violation: i64,
    weight: i64,
}

impl Node {
    fn new(kind: Kind, scope: impl Iterator<Item = usize>, level: i64) -> Self {
        let mut scope: Vec<u32> = scope.map(|index| index as u32).collect();
        scope.sort_unstable();
        scope.dedup();
        Self { kind, scope, owner: None, level, is_stale: false, violation: 0, weight: 1 }
    }

    fn of_row(Row { terms, op, limit }: Row) -> Self {
        let scale =
            terms.iter().map(|it| it.1.abs() as f32).sum::<f32>() / terms.len().max(1) as f32;
        let scope: Vec<usize> = terms.iter().map(|it| it.0.index).collect();
        Self::new(
            Kind::Row { terms, op, scale: UNIT as f32 / scale.max(1.0) },
            scope.into_iter(),
            -limit,
        )
    }

    /// The factor of a variable's value in a row.
    pub fn factor_of(&self, index: usize) -> i64 {
        let Kind::Row { terms, .. } = &self.kind else { return 0 };
        let at = terms.binary_search_by_key(&Term { index, test: Test::None }, |it| it.0);
        at.map_or(0, |at| terms[at].1)
    }
}

/// A variable's part in a node. Those of a variable are in order of their tests.
#[derive(Clone, Copy)]
struct Use {
    test: Test,
    node: u32,
    factor: i64,
}

pub(super) struct State {
    pub values: Vec<i64>,
    pub clashes: Clashes,
    clash_weight: i64,
    /// The weighted violations of the nodes.
    pub penalty: i64,
    nodes: Vec<Node>,
    uses: Vec<Vec<Use>>,
    broken: Set,
    followers: Vec<Follower>,
    /// For each variable, its position among the followers.
    places: Vec<Option<u32>>,
    /// The followers whose nodes have changed, and the other nodes that have.
    due: BinaryHeap<Reverse<u32>>,
    dirty: Vec<u32>,
    /// The variables that only stand for a test, and are not kept up to date.
    aliases: Vec<(usize, Literal)>,
    scope: Vec<i64>,
    cost: usize,
}

impl State {
    pub fn new(
        model: &Model,
        root: &Domains,
        values: Vec<i64>,
        budget: &mut Budget,
    ) -> Option<Self> {
        let (mut writer, mut nodes) = (Writer::new(model, root), Vec::new());
        let (mut clashes, mut is_read) = (Clashes::new(values.len()), vec![false; values.len()]);
        for constraint in model.constraints() {
            let (vars, shape) = (constraint.vars(), constraint.shape());
            budget.pay(4 + vars.len(), 128).then_some(())?;
            let is_tabled = match shape {
                Shape::AllDifferent => clashes.add(vars, root),
                Shape::Linear {
                    factors: [1, -1] | [-1, 1],
                    constant: 0,
                    op: Op::Ne,
                    condition: None,
                    ..
                } => clashes.add(vars, root),
                _ => false,
            };
            if !is_tabled && writer.restate(&**constraint) {
                nodes.extend(writer.rows.drain(..).map(Node::of_row));
                continue;
            }
            writer.rows.clear();
            vars.iter().for_each(|var| is_read[var.index()] = true);
            let kind = match shape {
                _ if is_tabled => continue,
                Shape::Maximum(candidates) => Kind::Maximum { result: vars[0], candidates },
                _ => Kind::Other(constraint.clone()),
            };
            let open = vars.iter().filter(|&&var| !root.is_fixed(var)).map(|var| var.index());
            nodes.push(Node::new(kind, open, 0));
        }
        model.objective.iter().for_each(|var| is_read[var.index()] = true);
        let mut aliases: Vec<_> =
            writer.aliases.iter().map(|(&index, &test)| (index, test)).collect();
        aliases.sort_unstable_by_key(|alias| alias.0);
        aliases.extract_if(.., |it| is_read[it.0]).for_each(|alias| writer.define(alias.0));
        nodes.extend(writer.rows.drain(..).map(Node::of_row));
        let followers = followers::find(model, &mut nodes, root);
        let (mut places, mut uses) = (vec![None; values.len()], vec![Vec::new(); values.len()]);
        (0..).zip(&followers).for_each(|(at, follower)| places[follower.index] = Some(at));
        for (node, own) in (0..).zip(&mut nodes) {
            if let Kind::Row { terms, .. } = &own.kind {
                for &(Term { index, test }, factor) in terms {
                    own.level += factor * test.of(values[index]);
                    uses[index].push(Use { test, node, factor });
                }
            } else {
                let unit = Use { test: Test::None, node, factor: 0 };
                own.scope.iter().for_each(|&index| uses[index as usize].push(unit));
            }
        }
        uses.iter_mut().for_each(|uses| uses.sort_by_key(|it| it.test));
        clashes.link(|index| places[index].is_none());
        values.iter().enumerate().for_each(|(index, &value)| clashes.assign(index, value));
        let (broken, (due, dirty, scope)) = (Set::new(nodes.len()), Default::default());
        let (clash_weight, penalty, cost) = (1, 0, 0);
        let mut state = Self {
            values,
            clashes,
            clash_weight,
            penalty,
            nodes,
            uses,
            broken,
            followers,
            places,
            due,
            dirty,
            aliases,
            scope,
            cost,
        };
        state.refresh(root);
        Some(state)
    }

    /// Moves to other values. One that has left its domain is replaced at random.
    pub fn reset(&mut self, values: &[i64], domains: &Domains, random: &mut impl Rng) {
        for (index, &value) in values.iter().enumerate() {
            let var = IntVar::new(0, index);
            let is_few = !domains.contains(var, value) && domains.size(var) <= 64;
            let rank = is_few.then(|| random.random_range(0..domains.size(var)));
            self.set(
                index,
                rank.map_or_else(|| nearest(var, value, domains), |it| domains.nth(var, it)),
            );
        }
        self.refresh(domains);
    }

    /// Reads every node afresh, and halves its extra weight.
    fn refresh(&mut self, domains: &Domains) {
        self.clashes.restrict(domains);
        for node in &mut self.nodes {
            (node.violation, node.weight) = (0, node.weight / 2 + 1);
            node.is_stale = !matches!(node.kind, Kind::Row { .. });
        }
        (self.penalty, self.clash_weight) = (0, self.clash_weight / 2 + 1);
        self.cost += 8 * self.values.len();
        self.due.extend((0..self.followers.len() as u32).map(Reverse));
        self.dirty.extend(0..self.nodes.len() as u32);
        self.broken = Set::new(self.nodes.len());
        self.settle(domains);
    }

    pub fn broken(&self) -> &[u32] {
        &self.broken.members
    }

    pub fn is_decision(&self, index: usize) -> bool {
        self.places.get(index) == Some(&None)
    }

    pub fn take_cost(&mut self) -> usize {
        std::mem::take(&mut self.cost) + std::mem::take(&mut self.clashes.cost)
    }

    pub fn solution(&self, domains: &Domains) -> Vec<i64> {
        let mut values = self.values.clone();
        for &(index, test) in &self.aliases {
            let (var, holds) = (IntVar::new(0, index), test.holds_in(&self.values));
            values[index] = if holds { domains.max(var) } else { domains.min(var) };
        }
        values
    }

    pub fn assign(&mut self, index: usize, value: i64, domains: &Domains) {
        self.set(index, value);
        self.settle(domains);
    }

    /// What a move would add to the weighted violations, and whether it would leave none.
    pub fn weigh(&mut self, moves: &[(usize, i64)], domains: &Domains) -> (i64, bool) {
        let total = |it: &Self| it.penalty + UNIT * it.clash_weight * it.clashes.total;
        let (before, mut old) = (total(self), [0; 2]);
        for (&(index, value), old) in moves.iter().zip(&mut old) {
            *old = self.values[index];
            self.set(index, value);
        }
        self.settle(domains);
        let after = total(self);
        moves.iter().zip(old).for_each(|(&(index, _), old)| self.set(index, old));
        self.settle(domains);
        (after - before, after == 0)
    }

    /// Adds weight to the broken node at this position, or past the last, to clashes.
    pub fn stress(&mut self, at: usize) {
        match self.broken.members.get(at).map(|&id| &mut self.nodes[id as usize]) {
            Some(node) if node.weight < MAX_WEIGHT => {
                node.weight += 1;
                self.penalty += node.violation;
            }
            Some(_) => {}
            None => self.clash_weight = MAX_WEIGHT.min(self.clash_weight + 1),
        }
    }

    /// A variable of a node, if possible one that can help, and a test whose other outcome would.
    pub fn culprit(&mut self, id: u32, random: &mut impl Rng) -> (usize, Option<Test>) {
        self.cost += 32;
        let node = &self.nodes[id as usize];
        let Kind::Row { terms, .. } = &node.kind else {
            let is_top = |index: &&u32| match &node.kind {
                Kind::Maximum { .. } => self.values[**index as usize].abs() == node.level.abs(),
                _ => true,
            };
            let mut tries = std::iter::from_fn(|| node.scope.choose(random)).take(16);
            let index = tries.find(is_top).or(node.scope.first());
            return (index.map_or(usize::MAX, |&index| index as usize), None);
        };
        let helps = |&&(Term { index, test }, factor): &&(Term, i64)| {
            test == Test::None
                || (test.of(self.values[index]) == 1) == ((factor > 0) == (node.level > 0))
        };
        let helpful = std::iter::from_fn(|| terms.choose(random)).take(4).find(helps);
        match helpful.or_else(|| terms.choose(random)) {
            Some(&(Term { index, test: Test::None }, factor)) => {
                let shift = (node.level.abs() - 1) / factor.abs() + 1;
                (
                    index,
                    Some(Test::Is(
                        self.values[index] - shift * node.level.signum() * factor.signum(),
                    )),
                )
            }
            Some(&(term, _)) => (term.index, Some(term.test)),
            None => (usize::MAX, None),
        }
    }

    /// The variable itself if it is a decision, or else one that it follows.
    pub fn source(
        &mut self,
        mut index: usize,
        mut wish: Option<Test>,
        random: &mut impl Rng,
    ) -> (usize, Option<Test>) {
        for _ in 0..64 {
            let Some(&Some(place)) = self.places.get(index) else { break };
            let Some(&node) = self.followers[place as usize].nodes.choose(random) else { break };
            (index, wish) = self.culprit(node, random);
        }
        (index, wish)
    }

    /// A variable with this value that must differ from the one at `index`.
    pub fn holder(&self, index: usize, value: i64) -> Option<usize> {
        self.clashes.neighbours(index).find(|&other| self.values[other] == value)
    }

    #[inline]
    fn set(&mut self, index: usize, value: i64) {
        let old = std::mem::replace(&mut self.values[index], value);
        if old == value {
            return;
        }
        self.clashes.assign(index, value);
        let (uses, own) = (&self.uses[index], self.places[index]);
        // Of many tests for one value, only those of the old and the new change.
        let run = |from: Test, to: Test| {
            &uses[uses.partition_point(|it| it.test < from)
                ..uses.partition_point(|it| it.test <= to)]
        };
        let runs = match uses.len() {
            ..=8 => [&uses[..], &[], &[], &[]],
            _ => [
                run(Test::None, Test::None),
                run(Test::Is(old), Test::Is(old)),
                run(Test::Is(value), Test::Is(value)),
                run(Test::AtMost(old.min(value)), Test::AtMost(old.max(value) - 1)),
            ],
        };
        for &Use { test, node: id, factor } in runs.into_iter().flatten() {
            let node = &mut self.nodes[id as usize];
            self.cost += 12;
            match &node.kind {
                Kind::Row { .. } => node.level += factor * test.of(value) - factor * test.of(old),
                _ => node.is_stale = true,
            }
            match node.owner.map(|owner| owner.0) {
                owner if owner.is_some() && owner == own => {}
                Some(owner) => self.due.push(Reverse(owner)),
                None => self.dirty.push(id),
            }
        }
    }

    /// Brings the followers and the violations up to date.
    fn settle(&mut self, domains: &Domains) {
        while let Some(Reverse(place)) = self.due.pop() {
            if self.due.peek() == Some(&Reverse(place)) {
                continue;
            }
            let Follower { index, prefers_max, .. } = self.followers[place as usize];
            let (mut min, mut max) = (i64::MIN, i64::MAX);
            for at in 0..self.followers[place as usize].nodes.len() {
                let id = self.followers[place as usize].nodes[at];
                let (low, high) = self.allowed(id, index, domains);
                (min, max) = (min.max(low), max.min(high));
                self.dirty.push(id);
            }
            let wish = if prefers_max { max } else { min };
            self.cost += 32;
            self.set(index, nearest(IntVar::new(0, index), wish, domains));
        }
        while let Some(id) = self.dirty.pop() {
            let (violation, node) =
                (self.violation(id).min(MAX_VIOLATION), &mut self.nodes[id as usize]);
            if violation != node.violation {
                self.penalty +=
                    node.weight * (violation - std::mem::replace(&mut node.violation, violation));
                self.broken.put(id, violation > 0);
            }
        }
    }

    /// The least and the greatest value of its follower that satisfy a node.
    fn allowed(&mut self, id: u32, index: usize, domains: &Domains) -> (i64, i64) {
        let (node, var) = (&self.nodes[id as usize], IntVar::new(0, index));
        let only = |result: IntVar, value: Option<i64>| match value {
            Some(value) => <(i64, i64)>::from(
                [result.unapply(value.clamp(-4 * IntVar::LIMIT, 4 * IntVar::LIMIT)); 2],
            ),
            None => (i64::MIN, i64::MAX),
        };
        let constraint = match &node.kind {
            Kind::Row { op, .. } => {
                let factor = node.owner.map_or(1, |owner| owner.1);
                let steps = (-node.level).div_euclid(factor.abs());
                let edge = self.values[index] + steps * factor.signum();
                return match (op, factor > 0) {
                    (Op::Eq, _) => (edge, edge),
                    (_, true) => (i64::MIN, edge),
                    (_, false) => (edge, i64::MAX),
                };
            }
            &Kind::Maximum { result, .. } => {
                self.reread(id);
                return only(result, Some(self.nodes[id as usize].level));
            }
            Kind::Other(constraint) => constraint,
        };
        let (vars, scope) = (constraint.vars(), &mut self.scope);
        self.cost += 32 + 4 * vars.len();
        let mut read =
            |raw: i64| {
                scope.clear();
                scope.extend(vars.iter().map(|it| {
                    if it.index() == index { it.apply(raw) } else { it.read(&self.values) }
                }));
            };
        read(domains.min(var));
        match constraint.shape() {
            Shape::Lookup(array) if vars[1].index() == index => {
                only(vars[1], usize::try_from(scope[0]).ok().and_then(|at| array.get(at).copied()))
            }
            Shape::Function(at, function) if vars[at].index() == index => {
                only(vars[at], function(scope))
            }
            _ => {
                let min = domains.min(var) + i64::from(!constraint.holds(scope));
                (scope.iter_mut().zip(vars).filter(|it| it.1.index() == index))
                    .for_each(|(value, it)| *value = it.apply(domains.max(var)));
                (min, domains.max(var) - i64::from(!constraint.holds(scope)))
            }
        }
    }

    /// Reads a stale level, once for any number of changes.
    fn reread(&mut self, id: u32) {
        let node = &mut self.nodes[id as usize];
        match &node.kind {
            Kind::Maximum { candidates, .. } if node.is_stale => {
                self.cost += candidates.len();
                node.level = largest(candidates, &self.values);
            }
            Kind::Other(constraint) if node.is_stale => {
                self.cost += 32 + 8 * constraint.vars().len();
                self.scope.clear();
                self.scope.extend(constraint.vars().iter().map(|var| var.read(&self.values)));
                node.level = constraint.violations(&self.scope).min(MAX_VIOLATION as u64) as i64;
            }
            _ => {}
        }
        node.is_stale = false;
    }

    #[inline]
    fn violation(&mut self, id: u32) -> i64 {
        if self.nodes[id as usize].is_stale {
            self.reread(id);
        }
        let node = &self.nodes[id as usize];
        let graded = |distance: i64, scale: f32| {
            if distance > 0 {
                (UNIT / 2).saturating_add((distance as f32 * scale / 2.0) as i64)
            } else {
                0
            }
        };
        match &node.kind {
            Kind::Row { op: Op::Ne, .. } => UNIT * i64::from(node.level == 0),
            Kind::Row { op: Op::Eq, scale, .. } => graded(node.level.abs(), *scale),
            Kind::Row { scale, .. } => graded(node.level, *scale),
            Kind::Maximum { result, .. } => graded(
                node.level.saturating_sub(result.read(&self.values)).saturating_abs(),
                UNIT as f32,
            ),
            Kind::Other(_) => graded(node.level, UNIT as f32),
        }
    }
}

fn largest(vars: &[IntVar], values: &[i64]) -> i64 {
    vars.iter().fold(i64::MIN, |most, var| most.max(var.read(values)))
}

/// Some of the numbers below a limit, with constant time to add or remove one.
#[derive(Default)]
pub(super) struct Set {
    pub members: Vec<u32>,
    /// For each number, its place plus one.
    places: Vec<u32>,
}

impl Set {
    pub fn new(limit: usize) -> Self {
        Self { members: Vec::new(), places: vec![0; limit] }
    }

    #[inline]
    pub fn put(&mut self, number: u32, is_member: bool) {
        let place = self.places[number as usize];
        if is_member && place == 0 {
            self.members.push(number);
            self.places[number as usize] = self.members.len() as u32;
        } else if !is_member && place > 0 {
            self.members.swap_remove(place as usize - 1);
            if let Some(&moved) = self.members.get(place as usize - 1) {
                self.places[moved as usize] = place;
            }
            self.places[number as usize] = 0;
        }
    }
}
