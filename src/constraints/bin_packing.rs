//! Items of given weights go into bins, and each bin has a load (Shaw's rules, without those on subset sums).

use std::cmp::Reverse;

use super::body::Linear;
use super::{Builtin, Relation, Scope, Substitution, Sum, Values, all_of, collect};
use crate::engine::{
    Context, Domains, Event, Fail, IntVar, Op, Priority, Propagator, Reason, Reversible, Setup,
    Status,
};
use crate::error::Error;

/// With more pairs of an item and a bin than this, there are too many to state one by one.
const MAX_DECOMPOSED: usize = 1 << 18;

/// Requires each item, given as `(bin, weight)`, to be in one of the bins, counting from 0, and each bin's load to be
/// the weight of its items. A bin's capacity is the greatest value of its load. No weight is negative.
///
/// ```
/// # use ferz::{Model, Solver, bin_packing};
/// let mut model = Model::new();
/// let (bins, loads) = (model.int_vars(4, 0..2), model.int_vars(2, 0..=10));
/// model.post(bin_packing(bins.iter().copied().zip([7, 6, 4, 3]), &loads));
/// assert_eq!(Solver::new(&model).count()?.complete()?, 2);
/// # Ok::<(), ferz::Error>(())
/// ```
pub fn bin_packing(
    items: impl IntoIterator<Item = (IntVar, i64)>,
    loads: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Relation {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_by_key(|&(_, weight)| Reverse(weight));
    Relation::new(BinPacking { items, loads: collect(loads) })
}

#[derive(Clone)]
pub(crate) struct BinPacking {
    /// Each item's bin and weight, the heaviest first.
    pub items: Vec<(IntVar, i64)>,
    pub loads: Vec<IntVar>,
}

impl BinPacking {
    /// The weight of all items.
    pub fn total(&self) -> i128 {
        self.items.iter().map(|&(_, weight)| i128::from(weight)).sum()
    }

    /// By bin, the weight of the items that are known to be in it. `None` if one is outside them all.
    fn packed(&self, bin_of: impl Fn(IntVar) -> Option<i64>) -> Option<Vec<i128>> {
        let mut packed = vec![0; self.loads.len()];
        for &(item, weight) in &self.items {
            if let Some(bin) = bin_of(item) {
                *packed.get_mut(usize::try_from(bin).ok()?)? += i128::from(weight);
            }
        }
        Some(packed)
    }
}

impl Builtin for BinPacking {
    fn scope(&self) -> Scope<'_> {
        self.items.iter().map(|&(item, _)| item).chain(self.loads.iter().copied()).collect()
    }

    fn substitute(&mut self, by: &dyn Substitution) {
        self.items.iter_mut().for_each(|(item, _)| *item = by.var(*item));
        by.vars(&mut self.loads);
    }

    fn holds(&self, value: Values<'_>) -> bool {
        let loads = self.loads.iter().map(|&load| i128::from(value(load)));
        self.packed(|item| Some(value(item))).is_some_and(|packed| loads.eq(packed))
    }

    fn mistake(&self) -> Option<Error> {
        match self.items.last() {
            Some(&(_, weight @ ..0)) => Some(Error::Invalid(format!(
                "an item of a bin packing weighs {weight}, but no weight may be negative"
            ))),
            _ => (self.total() > IntVar::LIMIT.into()).then_some(Error::OutOfRange),
        }
    }

    /// The weight that each bin has so far.
    fn residue(&self, domains: &Domains, residue: &mut Vec<i64>) -> bool {
        let packed = self.packed(|item| domains.value(item)).unwrap_or_default();
        let rest =
            |(&load, packed): (&IntVar, i128)| packed as i64 - domains.value(load).unwrap_or(0);
        residue.extend(self.loads.iter().zip(packed).map(rest));
        self.scope().iter().any(|&var| !domains.is_fixed(var))
    }

    fn decomposition(&self) -> Option<Relation> {
        if self.items.len().saturating_mul(self.loads.len()) > MAX_DECOMPOSED {
            return None;
        }
        let count = self.loads.len() as i64;
        let within = self.items.iter().flat_map(|(item, _)| [item.ge(0), item.lt(count)]);
        let is_loaded = |(bin, &load): (i64, &IntVar)| {
            let share = |&(item, weight): &(IntVar, i64)| Sum::from(item.eq(bin)) * weight;
            self.items.iter().map(share).sum::<Sum>().eq(load)
        };
        Some(all_of(within) & all_of((0..).zip(&self.loads).map(is_loaded)))
    }

    fn post(&self, setup: &mut Setup) -> Result<(), Fail> {
        let (count, total) = (self.loads.len(), self.total());
        for &(item, _) in &self.items {
            setup.set_min(item, 0)?;
            setup.set_max(item, count as i64 - 1)?;
        }
        for &load in &self.loads {
            setup.set_min(load, 0)?;
            setup.set_max(load, total as i64)?;
        }
        Linear::new(self.loads.iter().map(|&load| (1, load)).collect(), -total, Op::Eq)
            .post(setup)?;
        let items: Vec<_> = self.items.iter().copied().filter(|&(_, weight)| weight > 0).collect();
        let (vars, cost) =
            (Vec::from_iter(items.iter().map(|&(item, _)| item)), items.len() + count);
        let packer = Packer {
            items,
            loads: self.loads.clone(),
            total: total as i64,
            barred: (0..count).map(|_| setup.reversible(0)).collect(),
            packed: vec![0; count],
            open: Vec::new(),
        };
        (setup.add(packer, Priority::Medium))
            .on(Event::Domain, &vars)
            .on(Event::Bounds, &self.loads)
            .costs(24 * cost as u32, 0, vars.len() as u32);
        Ok(())
    }
}

/// A load lies between the weight that its bin has and the weight that it can get. An item that would overfill a bin
/// stays out, and one that the bin cannot do without goes in.
struct Packer {
    items: Vec<(IntVar, i64)>,
    loads: Vec<IntVar>,
    total: i64,
    /// By bin, how many of the heaviest items are known to be in it or out of it.
    barred: Vec<Reversible>,
    /// Scratch: by bin, the weight in it; and the positions of the items that are in none yet.
    packed: Vec<i64>,
    open: Vec<usize>,
}

/// A note is twice the bin, plus this if the bin cannot be filled, and not if it overflows.
const UNDERFILLED: usize = 1;

impl Packer {
    fn keep_out(&self, bin: usize, context: &mut Context) -> Result<(), Fail> {
        context.note(2 * bin);
        context.set_min(self.loads[bin], self.packed[bin])?;
        let room = context.max(self.loads[bin]) - self.packed[bin];
        let mut barred = context.get(self.barred[bin]) as usize;
        while let Some(&(item, _)) = self.items.get(barred).filter(|&&(_, weight)| weight > room) {
            if self.open.binary_search(&barred).is_ok() {
                context.remove(item, bin as i64)?;
            }
            barred += 1;
            context.set(self.barred[bin], barred as i64);
        }
        Ok(())
    }

    fn take_in(&self, bin: usize, context: &mut Context) -> Result<(), Fail> {
        let (load, barred) = (self.loads[bin], context.get(self.barred[bin]) as usize);
        let open = &self.open[self.open.partition_point(|&at| at < barred)..];
        let open = open.iter().map(|&at| self.items[at]);
        let heaviest = open.clone().next().map_or(0, |(_, weight)| weight);
        // With this much to choose from, it needs no one item, and can reach any load.
        let plenty = context.max(load).max(context.min(load) + heaviest);
        let mut possible = self.packed[bin];
        for (_, weight) in open.clone().filter(|&(item, _)| context.contains(item, bin as i64)) {
            possible += weight;
            if possible >= plenty {
                return Ok(());
            }
        }
        context.note(2 * bin + UNDERFILLED);
        context.set_max(load, possible)?;
        let spare = possible - context.min(load);
        for (item, _) in open.take_while(|&(_, weight)| weight > spare) {
            if context.contains(item, bin as i64) {
                context.fix(item, bin as i64)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Packer {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        self.packed.fill(0);
        self.open.clear();
        for (at, &(item, weight)) in self.items.iter().enumerate() {
            match context.value(item) {
                Some(bin) => self.packed[bin as usize] += weight,
                None => self.open.push(at),
            }
        }
        for bin in 0..self.loads.len() {
            self.take_in(bin, context)?;
            self.keep_out(bin, context)?;
        }
        Ok(if self.open.is_empty() { Status::Entailed } else { Status::Again })
    }

    /// The heaviest items that are in a bin, or out of it, until they leave its load no value.
    fn explain(&self, reason: &mut Reason<'_>) {
        let (bin, is_underfilled) = (reason.note() / 2, reason.note() % 2 == UNDERFILLED);
        let (load, bin) = (self.loads[bin], bin as i64);
        let most = if is_underfilled { self.total - reason.min(load) } else { reason.max(load) };
        let placement = |item: IntVar| if is_underfilled { item.ne(bin) } else { item.eq(bin) };
        let free = self.items.iter().filter(|&&(item, _)| reason.is_free(placement(item)));
        let mut weight: i64 = free.map(|&(_, weight)| weight).sum();
        for &(item, own) in &self.items {
            let literal = placement(item);
            if reason.is_free(literal) {
                reason.add(literal);
            } else if weight <= most && reason.holds(literal) {
                reason.add(literal);
                weight += own;
            }
        }
        if weight <= most {
            return reason.add_all();
        }
        reason.add(if is_underfilled { load.gt(self.total - weight) } else { load.lt(weight) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::harness::{Strength, check};
    use crate::{Model, Solver};

    #[test]
    fn each_load_is_the_weight_of_its_items() {
        check(Strength::Checked, |case| {
            let (count, bins) = (case.int(0..=4) as usize, case.int(0..=3));
            let weights: Vec<i64> = (0..count).map(|_| case.int(0..=3)).collect();
            let mut vars: Vec<_> = (0..count).map(|_| case.var_in(-1..=bins)).collect();
            vars.extend(Vec::from_iter((0..bins).map(|_| case.var_in(-1..=5))));
            let items = vars.iter().copied().zip(weights.clone());
            case.post(bin_packing(items, &vars[count..]), &vars, move |values| {
                let (items, loads) = values.split_at(count);
                let load = |bin| {
                    (0..count).filter(|&at| items[at] == bin).map(|at| weights[at]).sum::<i64>()
                };
                items.iter().all(|bin| (0..bins).contains(bin))
                    && (0..bins).map(load).eq(loads.to_vec())
            });
        });
    }

    #[test]
    fn a_negative_or_huge_weight_is_refused() {
        for (weight, message) in [(-2, "weighs -2"), (i64::MAX, "2^60")] {
            let mut model = Model::new();
            let (bin, load) = (model.int_var(0..1), model.int_var(..));
            model.post(bin_packing([(bin, weight), (bin, 3)], [load]));
            let error = Solver::new(&model).solve().unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
