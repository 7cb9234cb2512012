//! Difference constraints, `x + d ≤ y` under an optional condition, propagated as one graph.
//!
//! The nodes are the sides of variables, and each constraint is two edges: from `x` to `y`, and from
//! `-y` to `-x`. A bound that keeps rising in one node of the search is checked for a positive cycle.

use super::atoms::Atom;
use super::context::Context;
use super::creep::Consequences;
use super::domains::Fail;
use super::propagator::{Propagator, Status};
use super::reason::Reason;
use super::var::{IntVar, Literal};

/// A side is checked for a cycle when it has risen this often, and at each doubling.
const SUSPECT_RISES: u32 = 8;
/// The note of a failure on a cycle.
const CYCLE: usize = u32::MAX as usize;

#[derive(Clone, Copy)]
struct Edge {
    weight: i64,
    to: u32,
    condition: Atom,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Where its edges start.
    first: u32,
    /// The edge that last raised it, and how often one has since the backtrack numbered `since`.
    parent: u32,
    rises: u32,
    since: u64,
    is_queued: bool,
}

pub(super) struct Precedences {
    /// By side, and one more.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// For each edge, the side that it leaves, and its condition.
    origins: Vec<(u32, Option<Literal>)>,
    /// By tag: the sides with edges, and then the two edges of each conditional constraint.
    sides: Vec<u32>,
    pairs: Vec<[u32; 2]>,
    queue: Vec<u32>,
    cycle: Vec<u32>,
}

/// `x ≤ y`, and its condition.
pub(super) type Precedence = (IntVar, IntVar, Option<Literal>);

fn side(var: IntVar) -> u32 {
    (2 * var.index() + var.sign()) as u32
}

#[inline]
fn view(side: u32) -> IntVar {
    let var = IntVar::new(0, side as usize / 2);
    if side & 1 == 0 { var } else { -var }
}

impl Precedences {
    /// The graph of those precedences that are still open, if any is.
    pub fn new(mut all: Vec<Precedence>, context: &mut Context) -> Option<Self> {
        all.retain_mut(|(x, y, condition)| {
            let truth = context.applies(*condition);
            condition.take_if(|_| truth.is_some());
            truth != Some(false) && context.max(*x) > context.min(*y)
        });
        if all.is_empty() {
            return None;
        }
        let mut order: Vec<(u32, u32)> =
            (all.iter().flat_map(|&(x, y, _)| [side(x), side(-y)])).zip(0..).collect();
        order.sort_unstable();
        let mut nodes = vec![Node::default(); 2 * context.slots.len() + 1];
        let (mut edges, mut origins, mut pairs) = (Vec::new(), Vec::new(), vec![[0; 2]; all.len()]);
        for (place, &(from, number)) in (0..).zip(&order) {
            let (x, y, condition) = all[number as usize / 2];
            let atom = condition.map_or(Atom::TRUE, |literal| context.intern(literal.into()));
            let to = if number % 2 == 0 { side(y) } else { side(-x) };
            edges.push(Edge { weight: x.offset - y.offset, to, condition: atom });
            origins.push((from, condition));
            pairs[number as usize / 2][number as usize % 2] = place;
        }
        for (side, node) in (0..).zip(&mut nodes) {
            node.first = order.partition_point(|edge| edge.0 < side) as u32;
        }
        let mut sides: Vec<u32> = order.iter().map(|edge| edge.0).collect();
        sides.dedup();
        sides.iter().for_each(|&side| nodes[side as usize].is_queued = true);
        pairs.retain(|pair| origins[pair[0] as usize].1.is_some());
        let queue = topological(&sides, &nodes, &edges);
        Some(Self { nodes, edges, origins, queue, sides, pairs, cycle: Vec::new() })
    }

    /// The views and then the conditions that it must hear of, in the order of their tags.
    pub fn watched(&self) -> (Vec<IntVar>, Vec<Literal>) {
        let conditions = self.pairs.iter().filter_map(|pair| self.origins[pair[0] as usize].1);
        (self.sides.iter().map(|&side| view(side)).collect(), conditions.collect())
    }

    /// The mean number of edges that leave a view.
    pub fn degree(&self) -> u32 {
        (self.edges.len() / self.sides.len()) as u32
    }
}

/// Some sides in an order that follows the unconditional edges, but for cycles. One round then settles a chain.
fn topological(sides: &[u32], nodes: &[Node], edges: &[Edge]) -> Vec<u32> {
    let (mut is_open, mut order): (Vec<bool>, _) =
        (nodes.iter().map(|it| it.is_queued).collect(), Vec::new());
    let places = |side: u32| (side, nodes[side as usize].first..nodes[side as usize + 1].first);
    for &first in sides.iter().rev() {
        let mut path =
            Vec::from_iter(std::mem::take(&mut is_open[first as usize]).then(|| places(first)));
        while let Some((side, rest)) = path.last_mut() {
            let mut edges =
                rest.map(|place| edges[place as usize]).filter(|it| it.condition == Atom::TRUE);
            match edges.find(|edge| std::mem::take(&mut is_open[edge.to as usize])) {
                Some(edge) => path.push(places(edge.to)),
                None => {
                    order.push(*side);
                    path.pop();
                }
            }
        }
    }
    order.reverse();
    order
}

impl Precedences {
    #[inline(always)]
    fn follow(&mut self, place: u32, min: i64, context: &mut Context) -> Result<(), Fail> {
        let Edge { weight, to, condition } = self.edges[place as usize];
        let truth = context.atoms.truth(condition);
        if truth == Some(false) {
            return Ok(());
        }
        let (bound, bounds) = (min + weight, &context.slots[to as usize / 2].domain.bounds);
        if truth.is_none() && bound > -bounds[!to as usize & 1] {
            context.note(place as usize);
            context.enforce(context.atoms.fact(!condition).into())
        } else if truth.is_some() && bound > bounds[to as usize & 1] {
            self.raise(place, bound, context)
        } else {
            Ok(())
        }
    }

    fn raise(&mut self, place: u32, bound: i64, context: &mut Context) -> Result<(), Fail> {
        let to = self.edges[place as usize].to;
        context.note(place as usize);
        context.set_min(view(to), bound)?;
        let (node, now) = (&mut self.nodes[to as usize], context.trail.steps);
        node.rises = if node.since == now { node.rises.saturating_add(1) } else { 1 };
        (node.parent, node.since) = (place, now);
        if node.rises >= SUSPECT_RISES && node.rises.is_power_of_two() && self.is_on_cycle(to, now)
        {
            context.note(CYCLE);
            return Err(Fail);
        }
        Ok(())
    }

    /// Follows the edges that raised each side back from `start`, for a few steps for each of its rises.
    /// Those of this node of the search are still required, and a cycle of them may have any weight.
    fn is_on_cycle(&mut self, start: u32, now: u64) -> bool {
        let (mut side, mut weight) = (start, 0_i128);
        self.cycle.clear();
        for _ in 0..(8 * self.nodes[start as usize].rises as usize).min(self.sides.len()) {
            let Node { parent, since, rises, .. } = self.nodes[side as usize];
            if since != now || rises == 0 {
                break;
            }
            self.cycle.push(parent);
            weight += i128::from(self.edges[parent as usize].weight);
            side = self.origins[parent as usize].0;
            if side == start {
                return weight > 0;
            }
        }
        false
    }
}

impl Propagator for Precedences {
    fn notify(&mut self, tag: usize, context: &mut Context) -> Result<bool, Fail> {
        if let Some(&side) = self.sides.get(tag) {
            if !std::mem::replace(&mut self.nodes[side as usize].is_queued, true) {
                self.queue.push(side);
            }
            return Ok(true);
        }
        for place in self.pairs[tag - self.sides.len()] {
            self.follow(place, context.min(view(self.origins[place as usize].0)), context)?;
        }
        Ok(false)
    }

    /// One round of Bellman and Ford. The sides that it raises come back as notices.
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        let mut queue = std::mem::take(&mut self.queue);
        let mut result = Ok(());
        for side in queue.drain(..) {
            self.nodes[side as usize].is_queued = false;
            let mut places = self.nodes[side as usize].first..self.nodes[side as usize + 1].first;
            let min = context.min(view(side));
            result = result.and_then(|()| places.try_for_each(|it| self.follow(it, min, context)));
        }
        self.queue = queue;
        result.map(|()| Status::Fixpoint)
    }

    fn consequences(&self, all: &mut Consequences<'_>) {
        for (edge, &(from, condition)) in self.edges.iter().zip(&self.origins) {
            if all.applies(condition) == Some(true) {
                all.add_precedence(view(from), edge.weight, view(edge.to));
            }
        }
    }

    fn explain(&self, reason: &mut Reason<'_>) {
        if reason.note() == CYCLE {
            let conditions = self.cycle.iter().filter_map(|&place| self.origins[place as usize].1);
            return conditions.for_each(|condition| reason.add(condition));
        }
        let (edge, (from, condition)) = (self.edges[reason.note()], self.origins[reason.note()]);
        condition.into_iter().for_each(|condition| reason.add(condition));
        let mut from = view(from);
        from.offset = edge.weight;
        reason.add_above(from, view(edge.to));
    }
}
