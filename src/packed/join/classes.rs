//! The two classes of a table's pairs, and the lines that they cut in half.

use std::cmp::Reverse;

use crate::packed::lanes::{Lanes, Wide, bits};
use crate::packed::table::Table;

const WIDTH: usize = Wide::WIDTH;

/// A table whose lanes permute their values, and whose pairs fall into two classes that clash only where they
/// share a lane or a value.
pub(crate) struct Classes {
    pub(super) pairs: [Wide; 2],
    /// The lanes whose placements are gone through one by one, and those whose placements are bits.
    pub(super) outer: u32,
    pub(super) inner: u32,
    /// The values fall into *blocks*, so that a lane's values in one class lie in one block, and each block needs as many lanes
    /// as it has values. With a weight for each block: by class and lane, the weight of its block, and the sum that all must reach.
    pub(super) weights: [[u64; WIDTH]; 2],
    pub(super) balance: u64,
    /// By bit: what it adds to the slot of a set of values.
    pub(super) slots: [usize; WIDTH],
    /// By lane and bit.
    numbers: [[u16; WIDTH]; WIDTH],
    /// Every lane and then every value, as its pairs. A solution holds one pair of each line.
    lines: Vec<Wide>,
}

impl Classes {
    pub fn find(table: &Table) -> Option<Self> {
        let (lanes, allowed) = (table.lanes(), table.allowed());
        let values = allowed.union();
        (table.is_distinct() && values.count_ones() as usize == lanes).then_some(())?;
        let mut components = components(table);
        components.sort_by_key(|component| Reverse(component.count()));
        components.get(1)?;
        let mut pairs = [Wide::default(); 2];
        for component in components {
            let lighter = usize::from(pairs[1].count() < pairs[0].count());
            pairs[lighter] = pairs[lighter].or(&component);
        }

        let mut blocks: Vec<u32> = Vec::new();
        for half in pairs.iter().flat_map(|class| (0..lanes).map(|lane| class.get(lane))) {
            let merged = blocks.extract_if(.., |block| *block & half != 0).fold(half, |a, b| a | b);
            if merged != 0 {
                blocks.push(merged);
            }
        }
        let block = |values: u32| blocks.iter().position(|block| block & values != 0).unwrap_or(0);
        // Blocks that share a weight only let more sets of lanes through.
        let weight = |values: u32| 1_u64 << (block(values) % 10 * 6);
        let block_of_lane = |lane: usize| match pairs[0].get(lane) {
            0 => usize::from(block(pairs[1].get(lane)) == 0),
            half => block(half),
        };
        let mut order: Vec<usize> = (0..lanes).collect();
        order.sort_by_key(|&lane| block_of_lane(lane));
        let is_border = |&at: &usize| block_of_lane(order[at - 1]) != block_of_lane(order[at]);
        let near = (lanes.div_ceil(3).max(1)..lanes - lanes / 3)
            .filter(|&at| at.max(lanes - at) <= WIDTH / 2);
        let middle = near.filter(is_border).min_by_key(|at| (2 * at).abs_diff(lanes));
        let (inner, outer) = order.split_at(middle.unwrap_or(lanes / 2));

        // The inner lanes' values get the low bits. The gap keeps rows from competing for the processor's cache.
        let (mut slots, mut next) = ([0; WIDTH], 1);
        for (at, bit) in blocks.iter().flat_map(|&block| bits(block)).enumerate() {
            slots[bit] = next + if at == inner.len() { 16 } else { 0 };
            next = 2 * slots[bit];
        }
        let lane_line = |&lane: &usize| allowed.only(1 << lane);
        let in_turns = (0..lanes).flat_map(|at| inner.get(at).into_iter().chain(outer.get(at)));
        let lines =
            in_turns.map(lane_line).chain(bits(values).map(|bit| Wide::from_fn(|_| 1 << bit)));
        let mask = |lanes: &[usize]| lanes.iter().fold(0, |mask, lane| mask | 1 << lane);
        let ([outer, inner], mut numbers) = ([outer, inner].map(mask), [[0; WIDTH]; WIDTH]);
        for quarter in pairs.iter().flat_map(|class| [class.only(outer), class.only(inner)]) {
            quarter.pairs().zip(1..).for_each(|((lane, bit), number)| numbers[lane][bit] = number);
        }
        Some(Self {
            pairs,
            outer,
            inner,
            numbers,
            weights: pairs.map(|class| std::array::from_fn(|lane| weight(class.get(lane)))),
            balance: bits(values).map(|bit| weight(1 << bit)).sum(),
            slots,
            lines: lines.map(|line| line.and(allowed)).collect(),
        })
    }

    /// A pair's place, from 1, among those of its class in the outer lanes, or in the inner ones.
    pub(super) fn number(&self, lane: usize, bit: usize) -> u16 {
        self.numbers[lane][bit]
    }

    /// The place of a set of values in a tally. Those of disjoint sets add up.
    pub(super) fn slot(&self, values: u32) -> usize {
        bits(values).map(|bit| self.slots[bit]).sum()
    }

    /// The lines that have pairs of both classes within `masks`, as those two halves.
    pub(in crate::packed) fn open_lines(&self, masks: Wide) -> impl Iterator<Item = [Wide; 2]> {
        let halves =
            self.lines.iter().map(move |line| self.pairs.map(|it| it.and(line).and(&masks)));
        halves.filter(|halves| halves.iter().all(|half| half.union() != 0))
    }

    /// Each way to share out some lanes that `sides` allows: the weight of its blocks, and the first class's lanes.
    pub(super) fn shares(&self, lanes: u32, sides: &[Wide; 2]) -> Vec<(u64, u32)> {
        bits(lanes).fold(vec![(0, 0)], |shares, lane| {
            let classes = (0..2).filter(|&class| sides[class].get(lane) != 0);
            let step = |class: usize| (self.weights[class][lane], u32::from(class == 0) << lane);
            let longer = |(weight, bit)| shares.iter().map(move |it| (it.0 + weight, it.1 | bit));
            classes.map(step).flat_map(longer).collect()
        })
    }
}

/// The connected components of the clashes between pairs that share neither a lane nor a value.
fn components(table: &Table) -> Vec<Wide> {
    let (mut left, mut components) = (*table.allowed(), Vec::new());
    while let Some(first) = left.pairs().next() {
        let (mut component, mut reached) = (Wide::default(), vec![first]);
        while let Some((lane, bit)) = reached.pop() {
            if left.get(lane) >> bit & 1 == 1 {
                left.set(lane, left.get(lane) ^ 1 << bit);
                component.set(lane, component.get(lane) | 1 << bit);
                let clashes = |at| left.get(at) & !table.row(lane, bit).get(at) & !(1 << bit);
                reached
                    .extend(Wide::from_fn(|at| if at == lane { 0 } else { clashes(at) }).pairs());
            }
        }
        components.push(component);
    }
    components
}
