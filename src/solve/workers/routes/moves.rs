//! The changes to a tour. Each keeps it one cycle.
//!
//! The main one takes out a few strings of stops near each other, and puts each stop back where it adds least
//! (the SISR of Christiaens and Vanden Berghe). The other joins two near stops by an arc: in one route it turns
//! the stretch between them around (2-opt), and otherwise it exchanges the tails of their routes (2-opt*).

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::geography::Geography;
use super::network::{Network, Tie};
use super::tour::Tour;
use crate::tuning;

pub(super) struct Mover {
    pub network: Network,
    pub geography: Geography,
    /// By dimension, the price of a unit of excess.
    pub penalties: Vec<f64>,
    pub random: Xoshiro256PlusPlus,
    tuning: &'static tuning::Routes,
    /// The stops that are to be put back.
    removed: Vec<usize>,
    /// By stop, the last ruin that took a string from near it in its route.
    ruined_at: Vec<u64>,
    ruins: u64,
    arcs: Vec<(usize, usize)>,
}

impl Mover {
    pub fn new(
        network: Network,
        random: Xoshiro256PlusPlus,
        tuning: &'static tuning::Routes,
    ) -> Self {
        let geography = Geography::new(&network, tuning.neighbours);
        Self {
            penalties: geography
                .unit_steps
                .iter()
                .map(|step| 16.0 * geography.unit / step)
                .collect(),
            ruined_at: vec![0; network.len()],
            network,
            geography,
            random,
            tuning,
            removed: Vec::new(),
            ruins: 0,
            arcs: Vec::new(),
        }
    }

    /// How much worse a tour is than another, with the price of its excess. Nothing makes up for a forbidden arc.
    pub fn rise(&self, tour: &Tour, kept: &Tour) -> f64 {
        let more = tour.forbidden_arcs(&self.network) - kept.forbidden_arcs(&self.network);
        if more != 0 {
            return more as f64 * f64::INFINITY;
        }
        let excesses = self.penalties.iter().zip(tour.excesses().zip(kept.excesses()));
        let penalty: f64 = excesses.map(|(price, (new, old))| price * (new - old) as f64).sum();
        tour.value.saturating_sub(kept.value) as f64 + penalty
    }

    /// A first tour: the depots, and then the customers one by one.
    pub fn construct(&mut self) -> Tour {
        let (network, depots) = (&self.network, &self.geography.depots);
        let mut tour = Tour::new(&Vec::from_iter(0..network.len()), network);
        let mut visited = vec![network.origin];
        for &depot in depots.iter().filter(|&&depot| depot != network.origin) {
            let detour = |before| self.detour(depot, before, &tour);
            let best = visited.iter().rev().min_by(|&&a, &&b| detour(a).total_cmp(&detour(b)));
            tour.insert(depot, *best.unwrap_or(&network.origin), network);
            tour.work += 8 * visited.len();
            visited.push(depot);
        }
        self.removed.clone_from(&self.geography.customers);
        self.recreate(&mut tour, true);
        tour
    }

    pub fn ruin_and_recreate(&mut self, tour: &mut Tour) {
        let before = tour.total_jumps();
        self.ruin(tour);
        self.remove_partners(tour);
        let has_upset = tour.total_jumps() > before;
        self.recreate(tour, has_upset || self.network.has_ties());
    }

    fn ruin(&mut self, tour: &mut Tour) {
        let Some(&seed) = self.geography.customers.choose(&mut self.random) else { return };
        let routes = self.geography.depots.len().min(self.geography.customers.len());
        let longest =
            self.tuning.string.min(self.geography.customers.len().div_ceil(routes).max(4));
        let most = (4 * self.tuning.removed / (1 + longest)).max(2) - 1;
        let mut strings = self.random.random_range(1..=most as u32);
        self.ruins += 1;
        for rank in 0..=self.geography.near.get(seed as u32).len() {
            let near = self.geography.near.get(seed as u32);
            let stop = rank.checked_sub(1).map_or(seed, |at| near[at] as usize);
            if self.ruined_at[stop] == self.ruins {
                continue;
            } else if tour.visits(stop) {
                self.remove_string(stop, longest, tour);
            } else {
                self.removed.push(stop);
                self.ruined_at[stop] = self.ruins;
                if self.random.random_ratio(2, 3) {
                    continue;
                }
            }
            strings -= 1;
            if strings == 0 {
                break;
            }
        }
    }

    /// Takes out a string that holds `stop`. Now and then it spares some stops in the middle.
    fn remove_string(&mut self, stop: usize, longest: usize, tour: &mut Tour) {
        let is_customer = |stop: &usize| !self.geography.is_depot[*stop];
        let backward = std::iter::successors(Some(stop), |&it| Some(tour.previous(it)));
        let (behind, first) =
            backward.take(longest).take_while(is_customer).enumerate().last().unwrap_or((0, stop));
        let forward = std::iter::successors(Some(first), |&it| Some(tour.next(it)));
        let stretch: smallvec::SmallVec<[usize; 32]> =
            forward.take(behind + longest).take_while(is_customer).collect();
        stretch.iter().for_each(|&stop| self.ruined_at[stop] = self.ruins);
        let mut draw =
            |low: usize, high: usize| self.random.random_range(low as u32..=high as u32) as usize;
        let length = draw(1, longest.min(stretch.len()));
        let spared =
            if length > 1 && draw(0, 1) == 0 { draw(0, stretch.len() - length) } else { 0 };
        let whole = length + spared;
        let start = draw((behind + 1).saturating_sub(whole), behind.min(stretch.len() - whole));
        let cut = start + draw(1, (length - 1).max(1));
        for string in [&stretch[start..cut], &stretch[cut + spared..start + whole]] {
            self.remove(string, tour);
        }
        tour.work += 60 + 6 * stretch.len();
    }

    fn remove(&mut self, string: &[usize], tour: &mut Tour) {
        let (Some(&first), Some(&last)) = (string.first(), string.last()) else { return };
        self.arcs.clear();
        self.arcs.extend(string.iter().map(|&stop| (stop, stop)));
        self.arcs.push((tour.previous(first), tour.next(last)));
        tour.relink(&self.arcs, &self.network);
        self.removed.extend(string);
    }

    /// Takes out a stop that each removed one is tied to, since neither can go far alone.
    fn remove_partners(&mut self, tour: &mut Tour) {
        for at in 0..self.removed.len() {
            if let Some(&Tie { other, .. }) =
                self.network.ties.get(self.removed[at] as u32).choose(&mut self.random)
                && tour.visits(other)
                && !self.geography.is_depot[other]
            {
                self.remove(&[other], tour);
            }
        }
    }

    /// Puts the removed stops back, in one of a few orders. It `is_careful` where a stop may lessen the excess.
    fn recreate(&mut self, tour: &mut Tour, is_careful: bool) {
        let mut removed = std::mem::take(&mut self.removed);
        let (network, geography) = (&self.network, &self.geography);
        let distance = |stop: usize| geography.lengths[network.arc(network.origin, stop)];
        removed.shuffle(&mut self.random);
        match self.random.random_range(0..11) {
            0..4 => {}
            4..8 => removed.sort_by(|&a, &b| geography.bulks[b].total_cmp(&geography.bulks[a])),
            8..10 => removed.sort_by(|&a, &b| distance(b).total_cmp(&distance(a))),
            _ => removed.sort_by(|&a, &b| distance(a).total_cmp(&distance(b))),
        }
        if network.has_ties() {
            pair_up(&mut removed, network);
        }
        // Two stops may be worth a trip that neither is by itself.
        let is_eager = self.random.random_ratio(1, 4);
        for stop in removed.drain(..) {
            let (before, price) = self.best_place(stop, tour, is_careful);
            let absence = self.geography.lengths[self.network.arc(stop, stop)];
            if price <= absence || is_eager || !self.network.is_optional(stop) {
                tour.insert(stop, before, &self.network);
            }
        }
        self.removed = removed;
        tour.assess(&self.network);
    }

    #[inline]
    fn detour(&self, stop: usize, before: usize, tour: &Tour) -> f64 {
        let length = |from, to| self.geography.lengths[self.network.arc(from, to)];
        let after = tour.next(before);
        length(before, stop) + length(stop, after) - length(before, after)
    }

    /// The stop after which another adds least, and what it adds. It looks beside the nearest, its partners and the depots,
    /// and further only while none of those places keeps the windows. It overlooks a few at random.
    fn best_place(&mut self, stop: usize, tour: &mut Tour, is_careful: bool) -> (usize, f64) {
        let mut blinks: u64 = self.random.random();
        let (mut best, mut least, mut fits) = (self.network.origin, f64::INFINITY, false);
        let mut work = 40;
        let mut consider = |before: usize| {
            let mut price = self.detour(stop, before, tour);
            work += 4;
            if price < least || is_careful {
                let detour = price;
                for (dimension, penalty) in self.penalties.iter().enumerate() {
                    let excess = tour.added_excess(stop, before, dimension, &self.network);
                    price += penalty * excess as f64;
                    work += 10;
                }
                blinks = blinks.rotate_right(7);
                if price < least && (!blinks.is_multiple_of(64) || least == f64::INFINITY) {
                    (best, least, fits) = (before, price, price <= detour);
                }
            }
            fits
        };
        let near = self.geography.near.get(stop as u32).iter().map(|&other| other as usize);
        for (rank, other) in near.filter(|&other| tour.visits(other)).enumerate() {
            consider(other);
            if consider(tour.previous(other)) && rank + 1 >= self.tuning.places {
                break;
            }
        }
        for tie in self.network.ties.get(stop as u32).iter().filter(|tie| tour.visits(tie.other)) {
            let onward = std::iter::successors(Some(tie.other), |&it| Some(tour.next(it)));
            for before in
                onward.take_while(|&it| !self.geography.is_depot[it]).take(self.tuning.places)
            {
                consider(before);
            }
        }
        for &depot in &self.geography.depots {
            consider(depot);
            consider(tour.previous(depot));
        }
        tour.work += work;
        (best, least)
    }

    /// Draws two near stops, and puts an arc between them, unless the arcs at the cuts alone add more than `margin`.
    /// Returns whether it has.
    pub fn join(&mut self, tour: &mut Tour, margin: f64) -> bool {
        tour.work += 30;
        let Some(&from) = self.geography.customers.choose(&mut self.random) else { return false };
        let near = self.geography.near.get(from as u32);
        let to = near[..near.len().min(self.tuning.places)].choose(&mut self.random);
        let Some(to) = to.map(|&to| to as usize) else { return false };
        if !tour.visits(from) || !tour.visits(to) || tour.next(from) == to {
            return false;
        }
        let length = |from, to| self.geography.lengths[self.network.arc(from, to)];
        let (after, before, beyond) = (tour.next(from), tour.previous(to), tour.next(to));
        let joined = length(from, to) - length(from, after);
        let may_turn = joined + length(after, beyond) - length(to, beyond) <= margin;
        let may_exchange = self.geography.depots.len() > 1
            && joined + length(before, after) - length(before, to) <= margin;
        if !may_turn && !may_exchange {
            return false;
        }
        let ends = [self.last_of_route(from, to, tour), self.last_of_route(to, from, tour)];
        self.arcs.clear();
        match ends {
            [end, _] if end == to && may_turn => self.turn(from, to, tour),
            [_, end] if end == from && may_turn => self.turn(to, from, tour),
            [one, other] if one != to && other != from && may_exchange => {
                let depots = [tour.next(one), tour.next(other)];
                self.arcs.extend([(from, to), (other, depots[0])]);
                if one == from {
                    self.arcs.push((before, depots[1]));
                } else {
                    self.arcs.extend([(before, after), (one, depots[1])]);
                }
            }
            _ => return false,
        }
        tour.relink(&self.arcs, &self.network);
        tour.assess(&self.network);
        true
    }

    /// The last customer of a route from `stop` on, or `goal` if that comes first.
    fn last_of_route(&self, mut stop: usize, goal: usize, tour: &mut Tour) -> usize {
        while stop != goal && !self.geography.is_depot[tour.next(stop)] {
            (stop, tour.work) = (tour.next(stop), tour.work + 2);
        }
        stop
    }

    /// Lists the arcs that turn around the stops after `before`, up to `last`.
    fn turn(&mut self, before: usize, last: usize, tour: &Tour) {
        let (mut from, mut to) = (before, last);
        while to != before {
            self.arcs.push((from, to));
            (from, to) = (to, tour.previous(to));
        }
        self.arcs.push((from, tour.next(last)));
    }
}

/// Brings stops that are tied next to each other, the one that must come earlier first.
fn pair_up(stops: &mut [usize], network: &Network) {
    for at in 0..stops.len() {
        let ties = network.ties.get(stops[at] as u32);
        let is_tied = |&stop: &usize| ties.iter().any(|tie| tie.other == stop);
        let Some(later) = stops[at + 1..].iter().position(is_tied) else { continue };
        stops.swap(at + 1, at + 1 + later);
        let is_earlier = |tie: &Tie| {
            tie.other == stops[at + 1] && tie.difference.high <= 0 && tie.difference.low < 0
        };
        if ties.iter().any(is_earlier) {
            stops.swap(at, at + 1);
        }
    }
}
