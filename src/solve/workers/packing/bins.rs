//! Local search on the items of bins. No bin overflows, and some items are left over.
//!
//! A step empties a few bins, and fills each again as tightly as it can (the minimum bin slack of Fleszar and Hindi).
//! It is kept if less is left over, or if the room is gathered in fewer bins, where it can take an item at last.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use rand::Rng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Packer, Step};
use crate::budget::Budget;
use crate::constraints::body::BinPacking;
use crate::engine::{IntVar, Literal};
use crate::solve::workers::completion::Completion;

/// It keeps a bit for each pair of an item and a bin, up to this many.
const MAX_PAIRS: usize = 1 << 26;

#[derive(Clone, Copy)]
struct Item {
    var: IntVar,
    weight: i64,
    /// Whether only one bin may take it.
    is_bound: bool,
}

#[derive(Clone)]
struct Bin {
    load: IntVar,
    items: Vec<usize>,
    /// Its capacity, less the weight of its items.
    room: i64,
}

pub(super) struct Bins {
    /// The heaviest first. Propagation places those of no weight.
    items: Vec<Item>,
    bins: Vec<Bin>,
    leftovers: Vec<usize>,
    /// By item and then bin, whether it may go there.
    allowed: FixedBitSet,
    /// The bins that may take something in this run, and the largest capacity.
    open: Vec<usize>,
    capacity: i64,
    /// The least weight left over in this run, and the steps since that.
    least_left: i64,
    stall: u64,
    random: Xoshiro256PlusPlus,
}

impl Bins {
    pub fn suit(packing: &BinPacking) -> bool {
        packing.items.len() > 2
            && packing.items.len().saturating_mul(packing.loads.len()) <= MAX_PAIRS
    }

    pub fn new(packing: &BinPacking, random: Xoshiro256PlusPlus) -> Self {
        let weighty = packing.items.iter().filter(|&&(_, weight)| weight > 0);
        let items: Vec<Item> =
            weighty.map(|&(var, weight)| Item { var, weight, is_bound: false }).collect();
        Self {
            leftovers: (0..items.len()).collect(),
            allowed: FixedBitSet::with_capacity(items.len() * packing.loads.len()),
            items,
            bins: packing
                .loads
                .iter()
                .map(|&load| Bin { load, items: Vec::new(), room: 0 })
                .collect(),
            open: Vec::new(),
            capacity: 0,
            least_left: i64::MAX,
            stall: 0,
            random,
        }
    }

    #[inline]
    fn allows(&self, item: usize, bin: usize) -> bool {
        self.allowed.contains(item * self.bins.len() + bin)
    }

    fn weight_of(&self, items: &[usize]) -> i64 {
        items.iter().map(|&item| self.items[item].weight).sum()
    }

    /// Where the objective pays for each bin in use, the capacities depend on which are. So bins stay in use,
    /// the fullest first or at random, until propagation closes the rest.
    fn keep_bins(&mut self, completion: &mut Completion, is_fresh: bool, budget: &mut Budget) {
        let mut order: Vec<usize> = (0..self.bins.len()).collect();
        order.shuffle(&mut self.random);
        if !is_fresh {
            order.sort_by_cached_key(|&bin| Reverse(self.weight_of(&self.bins[bin].items)));
        }
        for bin in order {
            if let Some(&item) = self.bins[bin].items.iter().min() {
                completion.suppose(self.items[item].var.eq(bin as i64), budget);
            }
        }
    }

    /// Takes the items that fill a bin best out of `free`. The first that fits is one of them.
    fn fill(&self, at: usize, bin: &mut Bin, free: &mut Vec<usize>, budget: &mut Budget) {
        let weight = |place: usize| self.items[free[place]].weight;
        let most_reads = budget.tuning().packing.subset_reads + 4 * free.len();
        let (mut taken, mut best): (Vec<usize>, Vec<usize>) = (Vec::new(), Vec::new());
        let (mut room, mut next, mut reads) = (bin.room, 0, 0);
        while reads < most_reads && bin.room > 0 {
            for (place, &item) in free.iter().enumerate().skip(next) {
                if weight(place) <= room && self.allows(item, at) {
                    taken.push(place);
                    room -= weight(place);
                }
            }
            reads += 1 + free.len() - next;
            if room < bin.room {
                bin.room = room;
                best.clone_from(&taken);
            }
            let Some(last) = taken.pop().filter(|_| !taken.is_empty()) else { break };
            (room, next) = (room + weight(last), last + 1);
        }
        budget.pay(reads + 32, 3);
        bin.items.extend(best.iter().map(|&place| free[place]));
        let (mut places, mut best) = (0.., best.into_iter().peekable());
        free.retain(|_| places.next().is_some_and(|place| best.next_if_eq(&place).is_none()));
    }

    /// A few open bins. Every other one is the roomiest of several.
    fn choose_bins(&mut self, most: u32) -> Vec<usize> {
        let mut chosen = Vec::new();
        for turn in 0..self.random.random_range(2..=most) {
            let draws = 0..if turn % 2 == 0 { 5 } else { 1 };
            let drawn = draws
                .map(|_| self.open[self.random.random_range(0..self.open.len() as u32) as usize]);
            let bin = drawn.max_by_key(|&bin| self.bins[bin].room);
            chosen.extend(bin.filter(|bin| !chosen.contains(bin)));
        }
        chosen
    }

    fn repack(&mut self, budget: &mut Budget) {
        let tuning = &budget.tuning().packing;
        let chosen = self.choose_bins(tuning.bins);
        let staying = self.leftovers.partial_shuffle(&mut self.random, tuning.leftovers).1.len();
        let mut free = self.leftovers[staying..].to_vec();
        let mut gain = self.weight_of(&free) as f64;
        let mut bins: Vec<Bin> = chosen.iter().map(|&at| self.bins[at].clone()).collect();
        for bin in &mut bins {
            let count = free.len();
            free.extend(bin.items.extract_if(.., |&mut item| !self.items[item].is_bound));
            bin.room += self.weight_of(&free[count..]);
        }
        // Heavy items mostly go first.
        let mut rank =
            |item: usize| i128::from(self.items[item].weight) * self.random.random_range(256..384);
        free.sort_by_cached_key(|&item| Reverse(rank(item)));
        budget.pay(free.len() + 8, 40);
        for (&at, bin) in chosen.iter().zip(&mut bins) {
            self.fill(at, bin, &mut free, budget);
        }
        // An item in a bin is worth more than the room that it takes.
        gain = (gain - self.weight_of(&free) as f64) * 3.0 * self.capacity as f64;
        for (&at, bin) in chosen.iter().zip(&bins) {
            gain += (bin.room - self.bins[at].room) as f64 * (bin.room + self.bins[at].room) as f64;
        }
        if gain >= 0.0 {
            self.leftovers.splice(staying.., free);
            chosen.into_iter().zip(bins).for_each(|(at, bin)| self.bins[at] = bin);
        }
    }

    /// The packing as it is; and for a model that breaks the symmetry of its bins, with those in use renamed
    /// by falling load, and by their first item.
    fn plans(&self) -> Vec<Vec<Literal>> {
        let items = |bin: usize| self.bins[bin].items.iter().map(|&item| self.items[item].var);
        let used: Vec<usize> = (0..self.bins.len()).filter(|&bin| items(bin).len() > 0).collect();
        let (mut by_load, mut by_item) = (used.clone(), used.clone());
        by_load.sort_by_cached_key(|&bin| Reverse(self.weight_of(&self.bins[bin].items)));
        by_item.sort_by_cached_key(|&bin| items(bin).map(IntVar::index).min());
        let plan = |order: &Vec<usize>| {
            let renamed = order.iter().zip(&used);
            renamed
                .flat_map(|(&bin, &name)| items(bin).map(move |var| var.eq(name as i64)))
                .collect()
        };
        [&used, &by_load, &by_item].map(plan).into()
    }
}

impl Packer for Bins {
    /// Items stay where they are, if they may. Each other goes to the first bin that has room.
    fn start(&mut self, completion: &mut Completion, is_fresh: bool, budget: &mut Budget) {
        let (domains, count) = (completion.domains(), self.bins.len());
        self.allowed.clear();
        for (at, item) in self.items.iter_mut().enumerate() {
            item.is_bound = domains.is_fixed(item.var);
            for (first, last) in domains.runs(item.var) {
                self.allowed
                    .insert_range(at * count + first as usize..at * count + last as usize + 1);
            }
        }
        self.keep_bins(completion, is_fresh, budget);
        let mut homes: Vec<(usize, Option<usize>)> =
            self.leftovers.drain(..).map(|it| (it, None)).collect();
        for (at, bin) in self.bins.iter_mut().enumerate() {
            homes.extend(bin.items.drain(..).map(|item| (item, Some(at))));
            bin.room = completion.domains().max(bin.load);
        }
        self.open = (0..count).filter(|&bin| self.bins[bin].room > 0).collect();
        self.capacity = self.bins.iter().map(|bin| bin.room).max().unwrap_or(0);
        let is_closed = |home: Option<usize>| home.is_none_or(|bin| self.bins[bin].room == 0);
        homes.sort_unstable_by_key(|&(item, home)| {
            (!self.items[item].is_bound, is_closed(home), item)
        });
        for (item, home) in homes {
            let weight = self.items[item].weight;
            let fits = |&bin: &usize| weight <= self.bins[bin].room && self.allows(item, bin);
            match home.into_iter().chain(0..count).find(fits) {
                Some(bin) => {
                    self.bins[bin].items.push(item);
                    self.bins[bin].room -= weight;
                }
                None => self.leftovers.push(item),
            }
        }
        budget.pay(self.items.len(), 64 + count as u64 / 8);
        (self.least_left, self.stall) = (i64::MAX, 0);
    }

    fn step(&mut self, budget: &mut Budget) -> Step {
        let left = self.weight_of(&self.leftovers);
        self.stall = if left < self.least_left { 0 } else { self.stall + 1 };
        self.least_left = self.least_left.min(left);
        budget.pay(self.leftovers.len(), 1);
        if left == 0 {
            Step::Packed(self.plans())
        } else if self.open.is_empty()
            || self.stall > budget.tuning().packing.bin_patience * self.items.len() as u64
        {
            Step::Stalled
        } else {
            self.repack(budget);
            Step::Going
        }
    }
}
