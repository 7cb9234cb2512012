//! Depth-first search of a cover. It takes the last option of any item at once, and branches on an item with the fewest.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Cover, LANES, Node, Plane};
use crate::budget::Budget;
use crate::engine::Literal;
use crate::packed::batch::Cpu;

pub(crate) struct Descent {
    cover: Arc<Cover>,
    cpu: Cpu,
    /// The node of each choice, end to end, and then the one in hand.
    nodes: Vec<Plane>,
    /// Each item that is branched on, with the bits still to try.
    choices: Vec<(usize, u32)>,
    /// Whether the first node is yet to be looked at.
    is_fresh: bool,
    /// By item, how often it was left without an option.
    weights: Vec<u32>,
    /// Those that the path to the node in hand has given.
    values: Vec<i64>,
}

/// What a node comes to.
enum Verdict {
    /// This item has no option.
    Failed(usize),
    Solved,
    /// This item is the one to branch on.
    Open(usize),
}

impl Descent {
    pub(in crate::packed) fn on(cpu: Cpu, cover: Arc<Cover>) -> Self {
        let (values, weights) = (cover.values.clone(), vec![0; cover.items.len()]);
        let (nodes, choices) = (Vec::new(), Vec::new());
        Self { cover, cpu, nodes, choices, is_fresh: false, weights, values }
    }

    /// A search for the solutions in which some literals hold.
    pub fn assuming(cover: Arc<Cover>, literals: &[Literal]) -> Self {
        let mut descent = Self::on(Cpu::best(), cover);
        let Self { cover, cpu, values, .. } = &mut descent;
        let root = cpu.run(
            #[inline(always)]
            || cover.node_assuming(literals, values),
        );
        descent.start(root);
        descent
    }

    pub(in crate::packed) fn cover(&self) -> &Arc<Cover> {
        &self.cover
    }

    /// Starts over from a node. Its order does not depend on any earlier search.
    pub(in crate::packed) fn start(&mut self, root: Option<Node>) {
        self.is_fresh = root.is_some();
        self.nodes = root.unwrap_or_default();
        self.choices.clear();
        self.weights.fill(0);
    }

    /// Removes from a node what the last options of its items rule out. They are left to be taken again.
    pub(in crate::packed) fn narrow(&mut self, node: &mut Node) {
        let Self { cover, cpu, weights, values, .. } = self;
        let mut settled = node.clone();
        cpu.run(
            #[inline(always)]
            || settle(cover, &mut settled, weights, values),
        );
        for (own, group) in node.chunks_mut(cover.height).zip(settled.chunks(cover.height)) {
            own[1..].copy_from_slice(&group[1..]);
        }
    }

    pub fn is_exhausted(&self) -> bool {
        !self.is_fresh && self.choices.is_empty()
    }

    /// The values of all variables in the next solution. `None` if it is exhausted or stopped, or once the budget has counted `until`.
    pub fn next(&mut self, until: u64, budget: &mut Budget) -> Option<&[i64]> {
        let is_found = self.cpu.run(
            #[inline(always)]
            || self.advance(until, budget),
        );
        is_found.then_some(&self.values)
    }

    #[inline(always)]
    fn advance(&mut self, until: u64, budget: &mut Budget) -> bool {
        let Self { cover, nodes, choices, is_fresh, weights, values, .. } = self;
        let len = cover.root.as_ref().map_or(0, Vec::len);
        while budget.lasts(until) {
            let start = choices.len() * len;
            if let Some((item, lane)) = choices.last_mut() {
                nodes.truncate(start);
                nodes.extend_from_within(start - len..);
                cover.take(cover.option(*item, *lane), &mut nodes[start..], values);
                *lane &= *lane - 1;
            } else if !std::mem::take(is_fresh) {
                return false;
            }
            budget.stats.nodes += 1;
            budget.pay(len, 12);
            let node = &mut nodes[start..];
            let verdict = settle(cover, node, weights, values);
            match verdict {
                Verdict::Open(item) => choices.push((item, cover.lane(node, item))),
                Verdict::Failed(item) => {
                    weights[item] = weights[item].saturating_add(1);
                    budget.fail();
                }
                Verdict::Solved => {}
            }
            while choices.pop_if(|choice| choice.1 == 0).is_some() {}
            if matches!(verdict, Verdict::Solved) {
                return true;
            }
        }
        false
    }
}

/// The lanes of a group that have at least one option, two, and three.
#[inline(always)]
fn tally(group: &[Plane]) -> [Plane; 3] {
    let [mut one, mut two, mut three] = [Plane::default(); 3];
    for &plane in &group[1..] {
        (one, two, three) = (one | plane, two | one & plane, three | two & plane);
    }
    [one, two, three]
}

/// Takes every option that is the last of an item, until none is.
#[inline(always)]
fn settle(cover: &Cover, node: &mut [Plane], weights: &[u32], values: &mut [i64]) -> Verdict {
    let (height, groups) = (cover.height, node.len() / cover.height);
    // The group in hand, and how many in a row have had nothing to take.
    let (mut group, mut quiet) = (0, 0);
    while quiet < groups {
        let [one, two, _] = tally(&node[group * height..][..height]);
        if !(!one).is_empty() {
            return Verdict::Failed(group * LANES + (!one).lanes().next().unwrap_or(0));
        }
        quiet += 1;
        for word in 0..4 {
            while let last @ 1.. = node[group * height].0[word] & !two.0[word] {
                let item = group * LANES + 64 * word + last.trailing_zeros() as usize;
                match cover.lane(node, item) {
                    0 => return Verdict::Failed(item),
                    lane => cover.take(cover.option(item, lane), node, values),
                }
                quiet = 0;
            }
        }
        group = if group + 1 == groups { 0 } else { group + 1 };
    }
    choose(cover, node, weights).map_or(Verdict::Solved, Verdict::Open)
}

/// Of the open items with the fewest options, the first that has failed most.
#[inline(always)]
fn choose(cover: &Cover, node: &[Plane], weights: &[u32]) -> Option<usize> {
    let groups = || node.chunks_exact(cover.height).enumerate();
    let (mut best, mut least) = (None, 0);
    for (at, group) in groups() {
        let [.., three] = tally(group);
        for item in (group[0] & !three).lanes().map(|lane| at * LANES + lane) {
            if weights[item] >= least {
                (best, least) = (Some(item), weights[item].saturating_add(1));
            }
        }
    }
    let items =
        |(at, group): (usize, &[Plane])| group[0].lanes().map(move |lane| at * LANES + lane);
    let key = |&item: &usize| (cover.lane(node, item).count_ones(), Reverse(weights[item]));
    best.or_else(|| groups().flat_map(items).min_by_key(key))
}
