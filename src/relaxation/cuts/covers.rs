//! Lifted cover cuts: not all of some items fit a knapsack, and each other item takes the place of as many as it can.
//!
//! The order of lifting is that of Gu, Nemhauser and Savelsbergh (1998).

use super::implications::Flag;
use super::{for_a_while, offer};
use crate::relaxation::lp::{EPSILON, Lp};
use crate::relaxation::program::Row;

/// The factors of a cut add up to no more than this, which bounds the table of weights.
const MAX_TOTAL: usize = 1 << 12;
/// A cut with greater factors comes from rounding, and is no knapsack of the model.
const MAX_CUT_WEIGHT: i64 = 10_000;

#[derive(Clone, Copy)]
struct Item {
    flag: Flag,
    weight: i64,
    truth: f64,
}

pub(super) fn separate(lp: &mut Lp, cuts: &mut Vec<Row>) {
    for_a_while(0..lp.active.len(), lp, |at, lp| {
        let row = &lp.active[at].row;
        let largest = row.terms.iter().map(|term| term.1.abs()).max().unwrap_or(0);
        lp.sum.work += row.terms.len();
        if largest == 1
            || row.terms.len() < 3
            || row.slack(&lp.values) >= largest as f64
            || lp.active[at].is_cut && largest > MAX_CUT_WEIGHT
        {
            return;
        }
        for sign in [1, -1].into_iter().take(1 + usize::from(row.is_equation)) {
            let (items, capacity) = knapsack(&lp.active[at].row, sign, lp);
            let orders: [fn(&Item) -> f64; 2] =
                [|item| -item.truth, |item| (1.0 - item.truth) / item.weight as f64];
            for order in orders {
                lp.sum.work += 16 * items.len();
                if let Some((terms, limit)) = lifted_cover(items.clone(), capacity, order) {
                    lp.sum.work += terms.len() * terms.iter().map(|it| it.1).sum::<usize>() / 4;
                    terms.into_iter().for_each(|(flag, factor)| flag.add(factor as i128, lp));
                    lp.sum.limit += limit as i128;
                    offer(lp, cuts);
                }
            }
        }
    });
}

/// The flags of a row as items, and the capacity that its other columns leave at their best.
fn knapsack(row: &Row, sign: i64, lp: &Lp) -> (Vec<Item>, i64) {
    let (mut items, mut capacity) = (Vec::new(), sign * row.limit);
    for (column, factor) in row.terms.iter().map(|&(column, factor)| (column, sign * factor)) {
        capacity -= factor * lp.root[column as usize][usize::from(factor < 0)];
        if lp.is_flag(column) {
            let flag = Flag { column, is_high: factor > 0 };
            items.push(Item { flag, weight: factor.abs(), truth: flag.truth(lp) });
        }
    }
    (items, capacity)
}

/// The terms and the limit of a cut. The cover is filled in this `order`, after the items that are wholly in.
fn lifted_cover(
    mut items: Vec<Item>,
    mut capacity: i64,
    order: fn(&Item) -> f64,
) -> Option<(Vec<(Flag, usize)>, usize)> {
    let packed: Vec<Item> = items.extract_if(.., |item| item.truth > 1.0 - EPSILON).collect();
    let mut idle: Vec<Item> = items.extract_if(.., |item| item.truth < EPSILON).collect();
    capacity -= packed.iter().map(|item| item.weight).sum::<i64>();
    items.sort_by(|a, b| order(a).total_cmp(&order(b)).then(b.weight.cmp(&a.weight)));
    let mut weight = 0;
    let last = items.iter().position(|item| {
        weight += item.weight;
        weight > capacity
    });
    let mut cover: Vec<Item> = items.drain(..=last.filter(|_| capacity >= 0)?).collect();
    cover.sort_by(|a, b| a.truth.total_cmp(&b.truth));
    items.extend(cover.extract_if(.., |item| {
        let is_spare = weight - item.weight > capacity;
        weight -= if is_spare { item.weight } else { 0 };
        is_spare
    }));
    items.sort_by(|a, b| b.truth.total_cmp(&a.truth));
    let mut cut = Lifting { terms: Vec::new(), limit: cover.len() - 1, weights: vec![0], capacity };
    cover.iter().try_for_each(|item| cut.add(item, 1))?;
    let too_heavy: Vec<Item> = items.extract_if(.., |item| item.weight > capacity).collect();
    items.iter().for_each(|item| cut.lift_up(item));
    packed.iter().try_for_each(|item| cut.lift_down(item))?;
    idle.sort_by_key(|item| -item.weight);
    too_heavy.iter().chain(&idle).for_each(|item| cut.lift_up(item));
    Some((cut.terms, cut.limit))
}

/// An inequality that holds for the items that it has taken, within a capacity.
struct Lifting {
    terms: Vec<(Flag, usize)>,
    limit: usize,
    /// For each number, the least weight of items whose factors add up to that or more.
    weights: Vec<i64>,
    capacity: i64,
}

impl Lifting {
    /// The most that the left side can be within a capacity, which is not negative.
    fn most(&self, capacity: i64) -> usize {
        self.weights.partition_point(|&weight| weight <= capacity) - 1
    }

    /// `None` if the factors would grow too large.
    fn add(&mut self, item: &Item, factor: usize) -> Option<()> {
        let total = Some(self.weights.len() + factor).filter(|&total| total <= MAX_TOTAL)?;
        if factor > 0 {
            self.terms.push((item.flag, factor));
            self.weights.resize(total, i64::MAX);
            for sum in (1..total).rev() {
                let with_item =
                    self.weights[sum.saturating_sub(factor)].saturating_add(item.weight);
                self.weights[sum] = self.weights[sum].min(with_item);
            }
        }
        Some(())
    }

    /// Takes an item that was left out, unless there is no room for its factor.
    fn lift_up(&mut self, item: &Item) {
        let rest = self.capacity - item.weight;
        self.add(item, if rest < 0 { self.limit + 1 } else { self.limit - self.most(rest) });
    }

    /// Takes an item that was packed.
    fn lift_down(&mut self, item: &Item) -> Option<()> {
        self.capacity += item.weight;
        let factor = self.most(self.capacity).saturating_sub(self.limit);
        self.limit += factor;
        self.add(item, factor)
    }
}
