//! Finding the [`Network`] of a model by its structure.
//!
//! A [`Probe`] tells what each arc implies. The variables that arcs link to each other form a dimension. None of this
//! depends on how the model is worded: successors or predecessors, elements or implications, `=` or `≥`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::interval::Interval;
use super::network::{Network, Stop, Tie, TimedCost, Windows};
use super::owners::{Link, Owners};
use super::prices::{Price, Pricer, Prices};
use super::probe::Probe;
use super::sums::Differences;
use crate::budget::Budget;
use crate::disjoint_sets::DisjointSets;
use crate::engine::{Domains, IntVar};
use crate::lists::Lists;
use crate::model::Model;
use crate::solve::workers::decisions::results;

/// With this limit the cost of a tour fits 64 bits.
const MAX_STOPS: usize = 1 << 12;
/// Further dimensions are left out, as are those that would take the table of steps past this many entries.
const MAX_DIMENSIONS: usize = 8;
const MAX_STEPS: usize = 1 << 25;
/// The variables and dimensions are found from about this many arcs into each stop, and as many out of it.
const SAMPLES: usize = 8;
/// A stop keeps at most this many ties to earlier stops.
const MAX_TIES: usize = 8;

/// By stop, the indices of the variables of arrival and departure.
type Dimension = Vec<[Option<usize>; 2]>;

struct Reader<'a> {
    root: &'a Domains,
    stops: Vec<Stop>,
    probe: Probe<'a>,
    differences: Differences,
    /// By variable, whether some arc fixes it.
    follows_arcs: Vec<bool>,
}

/// The network of the first circuit of those with the most open successors.
/// `None` if its size or its costs do not suit, or the budget has stopped.
pub(super) fn read(model: &Model, root: &Domains, budget: &mut Budget) -> Option<Network> {
    let open = |next: &[IntVar]| next.iter().filter(|&&var| !root.is_fixed(var)).count();
    let circuits = model.statements.iter().filter_map(|statement| statement.successors());
    let stops = stops(circuits.rev().max_by_key(|next| open(next))?, root);
    let count = stops.len();
    if !(3..=MAX_STOPS).contains(&count) {
        return None;
    }
    let (probe, differences) = (Probe::new(model, root), Differences::new(model, root));
    let follows_arcs = vec![false; model.vars().len()];
    let mut reader = Reader { root, stops, probe, differences, follows_arcs };
    let sample = reader.sample();
    let owners = reader.find_owners(&sample, &results(model));
    let mut dimensions = reader.find_dimensions(&sample, &owners);
    let pricer = Pricer::new(model, root);
    let (objective, mut budgets) = (pricer.objective(), pricer.budgets(&reader.follows_arcs));
    let room = MAX_DIMENSIONS.min(MAX_STEPS / count / count);
    dimensions.truncate(room);
    budgets.truncate(room - dimensions.len());
    let mut network = reader.outline(&dimensions, budgets.len(), objective.constant)?;
    reader.add_arcs(&owners, &objective, &budgets, &mut network, budget)?;
    reader.add_ties_and_timed_costs(&objective, &mut network);
    Some(network)
}

/// The paths of fixed arcs, in the order of their first nodes. A node that is left out for good is on none.
fn stops(next: &[IntVar], root: &Domains) -> Vec<Stop> {
    let follow = |&node: &usize| root.value(next[node]).map(|to| to as usize);
    let mut is_entered = vec![false; next.len()];
    (0..next.len()).filter_map(|node| follow(&node)).for_each(|node| is_entered[node] = true);
    let stop = |first| {
        let last = std::iter::successors(Some(first), follow).take(next.len()).last();
        Stop { first, successor: next[last.unwrap_or(first)] }
    };
    (0..next.len()).filter(|&node| !is_entered[node]).map(stop).collect()
}

impl Reader<'_> {
    fn has_arc(&self, [tail, head]: [usize; 2]) -> bool {
        self.root.contains(self.stops[tail].successor, self.stops[head].first as i64)
    }

    /// Probes an arc, and returns whether it may be taken.
    fn take(&mut self, [tail, head]: [usize; 2]) -> bool {
        self.probe.take(self.stops[tail].successor, self.stops[head].first as i64).is_ok()
    }

    fn sample(&self) -> Vec<[usize; 2]> {
        let mut sample = Vec::new();
        for stop in 0..self.stops.len() {
            let others = || (stop + 1..self.stops.len()).chain(0..stop);
            let leaving = others().map(|other| [stop, other]);
            let entering = others().map(|other| [other, stop]);
            for mut arcs in [Vec::from_iter(leaving), Vec::from_iter(entering)] {
                arcs.retain(|&arc| self.has_arc(arc));
                sample.extend(arcs.iter().step_by(1 + arcs.len() / (SAMPLES + 1)));
            }
        }
        sample
    }

    fn find_owners(&mut self, sample: &[[usize; 2]], is_result: &[bool]) -> Owners {
        let mut sightings = FxHashMap::<usize, Vec<[u32; 2]>>::default();
        for &arc in sample {
            if self.take(arc) {
                self.probe.assigned.iter().for_each(|&index| self.follows_arcs[index] = true);
                let ties = self.probe.sums.iter().filter(|sum| sum.terms.len() > 1);
                for &(_, index) in ties.flat_map(|sum| &sum.terms) {
                    sightings.entry(index).or_default().push(arc.map(|stop| stop as u32));
                }
            }
        }
        let is_passing = |index: usize| is_result[index] && !self.differences.name(index);
        Owners::new(is_result.len(), sightings, is_passing)
    }

    /// Those that at least two stops pass on, the longest first.
    fn find_dimensions(&mut self, sample: &[[usize; 2]], owners: &Owners) -> Vec<Dimension> {
        let mut sets = DisjointSets::new(self.follows_arcs.len());
        let (mut uses, mut lone_uses, mut links) = (Vec::new(), Vec::new(), Vec::new());
        for &arc @ [tail, head] in sample {
            if self.take(arc) {
                owners.find_links(arc, &mut self.probe, self.root, &mut links);
            }
            for Link { from, to, .. } in links.drain(..) {
                match (from, to) {
                    (Some(from), Some(to)) => {
                        sets.join(from, to);
                        uses.extend([(to, head, 0), (from, tail, 1)]);
                    }
                    // A stop that can only come first in a route has its arrival from constants alone.
                    (None, Some(to)) => lone_uses.push((to, head, 0)),
                    _ => {}
                }
            }
        }
        let mut by_set = BTreeMap::<usize, FxHashMap<usize, [Option<usize>; 2]>>::new();
        for (index, stop, side) in uses {
            by_set.entry(sets.find(index)).or_default().entry(stop).or_default()[side]
                .get_or_insert(index);
        }
        for (index, stop, side) in lone_uses {
            if let Some(sides) = by_set.get_mut(&sets.find(index)).and_then(|it| it.get_mut(&stop))
            {
                sides[side].get_or_insert(index);
            }
        }
        let mut found = Vec::from_iter(by_set.into_values());
        found.retain(|sides| sides.values().filter(|sides| !sides.contains(&None)).count() > 1);
        found.sort_by_key(|sides| Reverse(sides.len()));
        let by_stop = |sides: &FxHashMap<_, _>| {
            (0..self.stops.len())
                .map(|stop| sides.get(&stop).copied().unwrap_or_default())
                .collect()
        };
        found.iter().take(MAX_DIMENSIONS).map(by_stop).collect()
    }

    /// The network without its arcs, ties and timed costs. A budget is a dimension that only the origin resets.
    fn outline(&self, dimensions: &[Dimension], budgets: usize, constant: i128) -> Option<Network> {
        let (count, mut vars, mut windows) = (self.stops.len(), Vec::new(), Vec::new());
        let mut is_arrival = vec![false; self.follows_arcs.len()];
        dimensions
            .iter()
            .flatten()
            .filter_map(|sides| sides[0])
            .for_each(|index| is_arrival[index] = true);
        let any = Interval { low: -IntVar::LIMIT, high: IntVar::LIMIT };
        for stop in 0..count {
            for sides @ [arrival, departure] in dimensions.iter().map(|dimension| dimension[stop]) {
                let stay = arrival.zip(departure).and_then(|(from, to)| match from == to {
                    true => Some(Interval::ZERO),
                    false => self.differences.around(from, |index| is_arrival[index]).remove(&to),
                });
                let stay = stay.filter(|stay| !stay.is_empty()).unwrap_or(Interval::ANY);
                let [arrival, departure] = sides.map(|side| Interval::of(side, self.root));
                windows.push(Windows { arrival, stay, departure });
                vars.push(sides);
            }
            windows.extend(vec![
                Windows { arrival: any, stay: Interval::ZERO, departure: any };
                budgets
            ]);
            vars.extend(vec![[None; 2]; budgets]);
        }
        let width = dimensions.len() + budgets;
        let resets = |&stop: &usize| {
            windows[stop * width..][..width].iter().filter(|it| it.resets()).count()
        };
        let origin =
            (0..count).rev().filter(|&stop| !self.has_arc([stop; 2])).max_by_key(resets)?;
        windows[origin * width..][..width]
            .iter_mut()
            .for_each(|windows| windows.stay = Interval::ANY);
        Some(Network {
            stops: self.stops.clone(),
            origin,
            costs: Vec::with_capacity(count * count),
            forbidden: 0,
            constant,
            timed_costs: Vec::new(),
            dimensions: width,
            carried: dimensions.len(),
            windows,
            vars,
            steps: vec![Interval::ANY; count * count * width],
            ties: Lists::default(),
        })
    }

    /// Probes every arc.
    fn add_arcs(
        &mut self,
        owners: &Owners,
        objective: &Prices,
        budgets: &[Prices],
        network: &mut Network,
        budget: &mut Budget,
    ) -> Option<()> {
        let (count, mut links) = (network.len(), Vec::new());
        // A budget counts each stop as left out, and an arc from it as the difference.
        let mut spent: Vec<i128> = budgets.iter().map(|prices| prices.constant).collect();
        for tail in 0..count {
            let is_optional = self.has_arc([tail; 2]) && self.take([tail; 2]);
            let absence =
                |prices: &Prices| if is_optional { prices.of_arc(&self.probe) } else { Some(0) };
            let absences: Vec<i64> = budgets.iter().map(absence).collect::<Option<_>>()?;
            for head in 0..count {
                let mut is_allowed = self.has_arc([tail, head]) && self.take([tail, head]);
                if is_allowed && tail != head && network.carried > 0 {
                    owners.find_links([tail, head], &mut self.probe, self.root, &mut links);
                    is_allowed = self.set_steps([tail, head], &links, network);
                    links.clear();
                }
                network.costs.push(if is_allowed {
                    objective.of_arc(&self.probe)?
                } else {
                    i64::MAX
                });
                let first = network.arc(tail, head) * network.dimensions + network.carried;
                for (at, (prices, absence)) in budgets.iter().zip(&absences).enumerate() {
                    let low = if is_allowed { prices.of_arc(&self.probe)? - absence } else { 0 };
                    network.steps[first + at] = Interval { low, high: low };
                }
            }
            spent
                .iter_mut()
                .zip(absences)
                .for_each(|(spent, more)| *spent = spent.saturating_add(more.into()));
            if !budget.pay(std::mem::take(&mut self.probe.cost) + 16 * count, 1) {
                return None;
            }
        }
        for (dimension, spent) in (network.carried..).zip(spent) {
            let place = network.place(network.origin, dimension);
            let windows = &mut network.windows[place];
            let most = Interval::between(i128::MIN, spent.saturating_neg());
            (windows.arrival, windows.departure) = (most.within(windows.arrival), Interval::ZERO);
        }
        let allowed = network.costs.iter().filter(|&&cost| cost < i64::MAX);
        let forbidden = (2 * allowed.map(|cost| cost.abs()).max()? + 1) * count as i64;
        network.costs.iter_mut().for_each(|cost| *cost = forbidden.min(*cost));
        network.forbidden = forbidden;
        Some(())
    }

    /// Narrows the steps of an arc by its links. Returns whether they leave any.
    fn set_steps(&self, [tail, head]: [usize; 2], links: &[Link], network: &mut Network) -> bool {
        for dimension in 0..network.carried {
            let [_, departure] = network.vars[network.place(tail, dimension)];
            let [arrival, _] = network.vars[network.place(head, dimension)];
            let is_shared = departure.is_some() && departure == arrival;
            let mut step = if is_shared { Interval::ZERO } else { Interval::ANY };
            for &Link { from, to, difference } in links {
                let Interval { low, high } = match (from, to) {
                    _ if (from, to) == (departure, arrival) => difference,
                    (None, _) if to == arrival => difference - Interval::of(departure, self.root),
                    (_, None) if from == departure => difference + Interval::of(arrival, self.root),
                    _ => continue,
                };
                step = step.intersection(Interval::between(low.into(), high.into()));
            }
            if step.is_empty() {
                return false;
            }
            let at = network.arc(tail, head) * network.dimensions + dimension;
            network.steps[at] = step;
        }
        true
    }

    /// Adds what the model says of arrivals apart from the arcs.
    fn add_ties_and_timed_costs(&self, objective: &Prices, network: &mut Network) {
        let mut places = FxHashMap::<usize, Vec<usize>>::default();
        for (place, &[arrival, _]) in network.vars.iter().enumerate() {
            arrival.into_iter().for_each(|index| places.entry(index).or_default().push(place));
        }
        // The places around a variable, in order, each with what its arrival may be less that variable.
        let around = |index: usize| {
            let found = self.differences.around(index, |other| places.contains_key(&other));
            let known = found
                .iter()
                .filter_map(|(other, &difference)| Some((places.get(other)?, difference)));
            let known = known
                .flat_map(|(places, difference)| places.iter().map(move |&it| (it, difference)));
            BTreeMap::from_iter(known)
        };
        let mut ties = Vec::new();
        for (own, &[arrival, _]) in network.vars.iter().enumerate() {
            let binds = |&(other, difference): &(usize, Interval)| {
                let possible = network.windows[other].arrival - network.windows[own].arrival;
                other < own
                    && (own - other).is_multiple_of(network.dimensions)
                    && possible.intersection(difference) != possible
            };
            for (other, difference) in
                arrival.into_iter().flat_map(around).filter(binds).take(MAX_TIES)
            {
                let ([own, other], dimension) = (
                    [own, other].map(|place| place / network.dimensions),
                    own % network.dimensions,
                );
                ties.push((own, Tie { other, dimension, difference }));
                ties.push((other, Tie { other: own, dimension, difference: -difference }));
            }
        }
        network.ties = Lists::grouped(network.len(), ties.iter().copied());
        let prices =
            BTreeMap::from_iter(objective.by_var.iter().filter(|it| !self.follows_arcs[*it.0]));
        for (&index, &Price { weight, rest }) in prices {
            let source = |(place, difference): (usize, Interval)| {
                (difference.high < Interval::ANY.high).then(|| (place, -difference.high - rest))
            };
            let sources: Vec<_> = around(index).into_iter().filter_map(source).collect();
            if let Ok(weight @ 1..) = i64::try_from(weight)
                && !sources.is_empty()
            {
                network.timed_costs.push(TimedCost { weight, sources });
            }
        }
    }
}
