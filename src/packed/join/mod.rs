//! Counting permutations by joining halves.
//!
//! Where the pairs fall into two [`classes`], a solution is a placement in each, on complementary lanes and values.
//! So for each way to share out the lanes, each class's placements are tallied by their set of values, and the tallies of
//! complementary sets are multiplied. Not even those placements are visited: a class's lanes are cut in two
//! again, and the tally is a product of bit matrices, by a [`sieve`].

mod classes;
mod placements;
mod sieve;

use std::rc::Rc;

use rand::Rng;
use rustc_hash::FxHashMap;

pub(crate) use self::classes::Classes;
use self::placements::{Key, Placements};
use self::sieve::{Counts, Sieve};
use super::batch::Cpu;
use super::lanes::{Lanes, Wide};
use super::sweep::{Goal, Sweeper};
use super::table::Table;
use crate::budget::Budget;
use crate::engine::Domains;

/// More placements are not kept: by then, using them takes far longer than listing them again.
const MAX_KEPT: usize = 1 << 26;
/// The most placements in a list, since no limit interrupts its making.
const MAX_PLACEMENTS: usize = 1 << 22;
/// The bytes that a placement takes while it is listed, and the work of that.
const PLACEMENT_BYTES: usize = 160;
const PLACEMENT_COST: f64 = 24.0;

/// One thread's joins of a table.
pub(crate) struct Join<'a> {
    table: &'a Table,
    classes: &'a Classes,
    cpu: Cpu,
    /// The bytes that one list or sieve may take. Four are in use at once, and as much again may be kept.
    room: usize,
    /// By slot, the placements of one class. It is all 0 between two joins.
    tally: Vec<u32>,
    lists: FxHashMap<Key, Option<Rc<Placements>>>,
    sieves: [FxHashMap<Key, Option<Rc<Sieve>>>; 2],
    kept: usize,
    counts: Counts,
    /// For what takes too much memory to join.
    sweeper: Sweeper,
}

impl Classes {
    /// The bytes of the tally. A slot of two sets that overlap is written too, though only with 0.
    pub fn tally_bytes(&self) -> usize {
        self.slot(u32::MAX).saturating_mul(2 * size_of::<u32>())
    }

    /// The placements of those of `lanes` that are in the `group`, in one class.
    fn key(&self, sides: &[Wide; 2], class: usize, group: u32, lanes: u32) -> Key {
        let elsewhere = sides[1 - class].union() | sides[class].only(!group).union();
        Key { masks: sides[class].only(lanes & group), needed: sides[class].union() & !elsewhere }
    }

    /// Estimates the work of a join from random ways to share out the lanes. `None` if it would not fit in `memory`.
    pub fn estimate(&self, table: &Table, memory: usize, random: &mut impl Rng) -> Option<f64> {
        const SAMPLES: usize = 64;
        let room = memory.checked_sub(self.tally_bytes())? / 8;
        let mut total = 0.0;
        for _ in 0..SAMPLES {
            // Few ways are balanced, so the tries until one is say how many there are.
            let (mut tries, mut first) = (0.0, None);
            let open = (0..table.lanes()).map(|lane| self.pairs.map(|class| class.get(lane) != 0));
            while first.is_none() && tries < 256.0 {
                let choose =
                    |[first, second]: [bool; 2]| usize::from(!first || second && random.random());
                let classes = open.clone().map(choose).enumerate();
                let (weight, lanes) = classes.fold((0, 0), |(weight, lanes), (lane, class)| {
                    (weight + self.weights[class][lane], lanes | u32::from(class == 0) << lane)
                });
                (tries, first) = (tries + 1.0, (weight == self.balance).then_some(lanes));
            }
            let first = first?;
            let mut cost = 256.0;
            for (class, lanes) in [(0, first), (1, !first)] {
                let [outer, inner] = [self.outer, self.inner].map(|group| {
                    let masks = self.pairs[class].only(lanes & group);
                    let len = (0..2).map(|_| table.dive(masks, random).1).sum::<f64>() / 2.0;
                    [len, len.min(binomial(masks.union().count_ones(), masks.occupied()))]
                });
                let longest = outer[0].max(inner[0]);
                (longest <= 16.0 * MAX_PLACEMENTS.min(room / PLACEMENT_BYTES) as f64)
                    .then_some(())?;
                cost +=
                    Sieve::estimate(outer, inner) + (outer[0] + inner[0]) * PLACEMENT_COST / 4.0;
            }
            total += cost / tries;
        }
        let ways =
            self.open_lines(*table.allowed()).take_while(|it| it[0].or(&it[1]).occupied() == 1);
        Some(total / SAMPLES as f64 * (1_u64 << ways.count().min(table.lanes())) as f64 / 2.0)
    }
}

fn binomial(from: u32, chosen: usize) -> f64 {
    (0..chosen)
        .fold(1.0, |ways, at| ways * (f64::from(from) - at as f64).max(0.0) / (at + 1) as f64)
}

impl<'a> Join<'a> {
    /// `None` if not even the tally fits in `memory`.
    pub fn new(table: &'a Table, classes: &'a Classes, memory: usize) -> Option<Self> {
        Self::on(Cpu::best(), table, classes, memory)
    }

    pub(super) fn on(
        cpu: Cpu,
        table: &'a Table,
        classes: &'a Classes,
        memory: usize,
    ) -> Option<Self> {
        Some(Self {
            table,
            classes,
            cpu,
            room: memory.checked_sub(classes.tally_bytes())? / 8,
            tally: vec![0; classes.tally_bytes() / size_of::<u32>() + 1],
            lists: FxHashMap::default(),
            sieves: Default::default(),
            kept: 0,
            counts: Vec::new(),
            sweeper: Sweeper::new(cpu),
        })
    }

    /// The solutions within `domains`, or if it is stopped, some.
    pub fn count(&mut self, domains: &Domains, budget: &mut Budget) -> u128 {
        let (table, classes) = (self.table, self.classes);
        let has_values = |masks: &Wide| masks.union().count_ones() as usize >= table.lanes();
        let Some(masks) = table.masks(domains).filter(has_values) else { return 0 };
        let sides = classes.pairs.map(|class| class.and(&masks));
        let [mut outers, mut inners] =
            [classes.outer, classes.inner].map(|it| classes.shares(it, &sides));
        outers.sort_unstable();
        // Even shares hold the most solutions, which a stopped count should have.
        inners.sort_by_key(|it| (2 * it.1.count_ones()).abs_diff(classes.inner.count_ones()));
        // No permutation of 32 things overflows it.
        let mut total = 0;
        for (weight, inner) in inners {
            let wanted = classes.balance.wrapping_sub(weight);
            let matching = &outers[outers.partition_point(|it| it.0 < wanted)..];
            for first in matching.iter().take_while(|it| it.0 == wanted).map(|it| it.1 | inner) {
                if !budget.burn(256) {
                    return total;
                }
                budget.stats.nodes += 1;
                let own = |lane: usize| sides[usize::from(first >> lane & 1 == 0)].get(lane);
                total += self.join(&sides, first, budget).unwrap_or_else(|| {
                    let (frame, masks, mut tally) = (table.frame(&[]), Wide::from_fn(own), [0]);
                    let _ = self.sweeper.search(&frame, masks, Goal::Tally(&mut tally), budget);
                    tally[0]
                });
            }
        }
        total
    }

    /// The solutions in which the `first` lanes take the first class. `None` if that needs too much memory.
    fn join(&mut self, sides: &[Wide; 2], first: u32, budget: &mut Budget) -> Option<u128> {
        if self.kept > MAX_KEPT.min(4 * self.room) {
            (self.lists, self.sieves, self.kept) = Default::default();
        }
        let (classes, mut halves) = (self.classes, Vec::new());
        for (class, lanes) in [(0, first), (1, !first)] {
            let key = |group| classes.key(sides, class, group, lanes);
            let (list, sieve) = (
                self.list(key(classes.outer), budget)?,
                self.sieve(class, key(classes.inner), budget)?,
            );
            if list.len == 0 || sieve.largest == 0 {
                budget.stats.failures += 1;
                return Some(0);
            }
            // No slot of the tally then overflows.
            u32::try_from(list.len as u64 * sieve.largest as u64).ok()?;
            halves.push((list, sieve));
        }
        let (tally, counts) = (&mut self.tally[..], &mut self.counts);
        let (mut total, all) = (0, classes.slot(sides[0].or(&sides[1]).union()));
        for (class, (list, sieve)) in halves.iter().enumerate() {
            for (base, numbers) in list.by_set() {
                if !budget.pay(sieve.cost(numbers.len() / list.width), 1) {
                    break;
                }
                let counts = &mut *counts;
                let counts = self.cpu.run(
                    #[inline(always)]
                    move || sieve.sift(numbers, list.width, counts),
                );
                let found = sieve.slots.iter().zip(counts);
                if class == 0 {
                    found.for_each(|(slot, count)| tally[base + slot] += count);
                } else {
                    // Sets that overlap have no complement, and count nothing.
                    let partners = |slot| *tally.get(all.wrapping_sub(base + slot)).unwrap_or(&0);
                    let products =
                        found.map(|(slot, &count)| u64::from(count) * u64::from(partners(slot)));
                    total += products.map(u128::from).sum::<u128>();
                }
            }
        }
        let (list, sieve) = &halves[0];
        for &(base, _) in &list.sets {
            sieve.slots.iter().for_each(|slot| tally[base + slot] = 0);
        }
        Some(total)
    }

    fn placements(&self, key: &Key, budget: &mut Budget) -> Option<Placements> {
        let most = MAX_PLACEMENTS.min(self.room / PLACEMENT_BYTES);
        let list = Placements::new(self.table, self.classes, key, most);
        budget.pay(list.as_ref().map_or(most, |list| list.len), PLACEMENT_COST as u64);
        list
    }

    fn list(&mut self, key: Key, budget: &mut Budget) -> Option<Rc<Placements>> {
        if let Some(known) = self.lists.get(&key) {
            return known.clone();
        }
        let list = self.placements(&key, budget).map(Rc::new);
        self.kept += 2 * size_of::<Key>() + list.as_ref().map_or(0, |list| list.bytes());
        self.lists.entry(key).or_insert(list).clone()
    }

    fn sieve(&mut self, class: usize, key: Key, budget: &mut Budget) -> Option<Rc<Sieve>> {
        if let Some(known) = self.sieves[class].get(&key) {
            return known.clone();
        }
        let sift = |list| Sieve::new(self.table, self.classes, class, &list, self.room);
        let sieve = self.placements(&key, budget).and_then(sift).map(Rc::new);
        self.kept += 2 * size_of::<Key>() + sieve.as_ref().map_or(0, |sieve| sieve.bytes());
        self.sieves[class].entry(key).or_insert(sieve).clone()
    }
}
