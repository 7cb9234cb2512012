//! A tour as a linked list, which knows its cost and by how much it breaks the windows.
//!
//! Where a value misses a window, it jumps to the nearest end, and the jump counts as *excess* (the time warp of
//! Nagata, Bräysy and Dullaert). Each stop keeps the values that the tour so far allows, and those that suit the
//! rest of it best. So the excess of an insertion takes constant time, and a change is felt only up to the next reset.

use super::interval::Interval;
use super::network::{Network, Tie};
use crate::engine::{IntVar, Literal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Link {
    next: u32,
    previous: u32,
}

/// One dimension at one stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Label {
    /// The earliest arrival and the departures that the stops before allow, and the excess that arises here.
    earliest: i64,
    departure: Interval,
    excess: i64,
    /// The arrivals from which the stops after have the least excess.
    welcome: Interval,
}

#[derive(Clone)]
pub(super) struct Tour {
    /// A stop that is left out links to itself.
    links: Vec<Link>,
    labels: Vec<Label>,
    /// The cost of the arcs, loops included.
    pub cost: i64,
    /// By dimension: the jumps, and what the last [`Self::assess`] has found the ties to add.
    jumps: Vec<i64>,
    strains: Vec<i64>,
    /// The cost of the arcs and of the earliest times, as of then.
    pub value: i64,
    /// The stops that have changed since the last [`Self::agree`], and for each stop, whether it is one.
    changed: Vec<u32>,
    is_changed: Vec<bool>,
    /// The work that is not yet paid for.
    pub work: usize,
}

impl Tour {
    /// The tour in which each stop has this successor.
    pub fn new(successors: &[usize], network: &Network) -> Self {
        let count = network.len();
        let mut tour = Self {
            links: (0..count as u32).map(|stop| Link { next: stop, previous: stop }).collect(),
            labels: vec![Label::default(); network.windows.len()],
            cost: (0..count).map(|stop| network.cost(stop, stop)).sum(),
            jumps: vec![0; network.dimensions],
            strains: vec![0; network.dimensions],
            value: 0,
            changed: Vec::new(),
            is_changed: vec![false; count],
            work: 16 * count,
        };
        for (label, windows) in tour.labels.iter_mut().zip(&network.windows) {
            (label.departure, label.welcome) = (windows.departure, windows.arrival);
        }
        let arcs = successors.iter().copied().enumerate().filter(|(from, to)| from != to);
        tour.relink(&Vec::from_iter(arcs), network);
        tour.assess(network);
        tour
    }

    #[inline]
    pub fn next(&self, stop: usize) -> usize {
        self.links[stop].next as usize
    }

    #[inline]
    pub fn previous(&self, stop: usize) -> usize {
        self.links[stop].previous as usize
    }

    /// Whether a stop is visited, and is not the only one.
    #[inline]
    pub fn visits(&self, stop: usize) -> bool {
        self.next(stop) != stop
    }

    pub fn successors(&self) -> Vec<usize> {
        (0..self.links.len()).map(|stop| self.next(stop)).collect()
    }

    /// Whether it keeps every window and tie, and takes no forbidden arc.
    pub fn is_feasible(&self, network: &Network) -> bool {
        self.forbidden_arcs(network) == 0 && self.excesses().all(|excess| excess == 0)
    }

    pub fn forbidden_arcs(&self, network: &Network) -> i64 {
        (self.cost + network.forbidden / 2) / network.forbidden
    }

    /// By dimension.
    pub fn excesses(&self) -> impl Iterator<Item = i64> {
        self.jumps.iter().zip(&self.strains).map(|(jumps, strain)| jumps + strain)
    }

    pub fn total_jumps(&self) -> i64 {
        self.jumps.iter().sum()
    }

    /// Reads what depends on the earliest arrivals, once a move is made.
    pub fn assess(&mut self, network: &Network) {
        self.strains.fill(0);
        for stop in 0..if network.has_ties() { network.len() } else { 0 } {
            for tie in network.ties.get(stop as u32).iter().filter(|tie| tie.other < stop) {
                let own = self.labels[network.place(stop, tie.dimension)].earliest;
                self.strains[tie.dimension] +=
                    if self.visits(stop) { self.strain(own, tie, network) } else { 0 };
                self.work += 8;
            }
        }
        let mut value = self.cost;
        for cost in &network.timed_costs {
            let visited = cost.sources.iter().filter(|it| self.visits(it.0 / network.dimensions));
            let most = visited.map(|&(place, shift)| self.labels[place].earliest + shift).max();
            value = value.saturating_add(cost.weight.saturating_mul(most.unwrap_or(0).max(0)));
            self.work += 4 * cost.sources.len();
        }
        self.value = value;
    }

    /// How far an arrival is from keeping a tie.
    #[inline]
    fn strain(&self, arrival: i64, tie: &Tie, network: &Network) -> i64 {
        let gap = self.labels[network.place(tie.other, tie.dimension)].earliest - arrival;
        if self.visits(tie.other) {
            Interval { low: gap, high: gap }.excess(tie.difference)
        } else {
            0
        }
    }

    /// The excess that a stop would add to one dimension, if it came right after `before`. Of ties, it counts only its own.
    #[inline]
    pub fn added_excess(
        &self,
        stop: usize,
        before: usize,
        dimension: usize,
        network: &Network,
    ) -> i64 {
        let after = self.next(before);
        let from = self.labels[network.place(before, dimension)].departure;
        let welcome = self.labels[network.place(after, dimension)].welcome;
        let label = arrive(from + network.step(before, stop, dimension), stop, dimension, network);
        let ties = network.ties.get(stop as u32).iter().filter(|tie| tie.dimension == dimension);
        let strain: i64 = ties.map(|tie| self.strain(label.earliest, tie, network)).sum();
        strain
            + label.excess
            + (label.departure + network.step(stop, after, dimension)).excess(welcome)
            - (from + network.step(before, after, dimension)).excess(welcome)
    }

    /// The literals that give each variable of arrival its least value along the tour.
    pub fn arrivals(&self, network: &Network) -> Vec<Literal> {
        let arrival = |(place, label): (usize, &Label)| {
            let index =
                network.vars[place][0].filter(|_| self.visits(place / network.dimensions))?;
            Some(IntVar::new(0, index).eq(label.earliest.max(label.welcome.low)))
        };
        self.labels.iter().enumerate().filter_map(arrival).collect()
    }

    pub fn insert(&mut self, stop: usize, before: usize, network: &Network) {
        self.relink(&[(before, stop), (stop, self.next(before))], network);
    }

    /// Gives stops new successors. The result must be one cycle through the origin, and loops.
    pub fn relink(&mut self, arcs: &[(usize, usize)], network: &Network) {
        for &(from, to) in arcs {
            self.cost += network.cost(from, to) - network.cost(from, self.next(from));
            (self.links[from].next, self.links[to].previous) = (to as u32, from as u32);
            self.note(from);
            self.note(to);
        }
        self.work += 12 * arcs.len();
        for dimension in 0..network.dimensions {
            for &(_, to) in arcs {
                self.pass_forward(to, dimension, network);
            }
            for &(from, _) in arcs.iter().rev() {
                self.pass_backward(from, dimension, network);
            }
        }
    }

    /// Updates the labels from a stop on, as far as they change.
    fn pass_forward(&mut self, mut stop: usize, dimension: usize, network: &Network) {
        loop {
            let (before, place) = (self.previous(stop), network.place(stop, dimension));
            let from = self.labels[network.place(before, dimension)].departure;
            let reached = from + network.step(before, stop, dimension);
            let arrived = arrive(reached, stop, dimension, network);
            let old = self.labels[place];
            let new = if self.visits(stop) { arrived } else { Label { excess: 0, ..old } };
            self.labels[place] = Label { welcome: old.welcome, ..new };
            self.jumps[dimension] += new.excess - old.excess;
            self.note(stop);
            self.work += 8;
            if new.departure == old.departure {
                return;
            }
            stop = self.next(stop);
        }
    }

    fn pass_backward(&mut self, mut stop: usize, dimension: usize, network: &Network) {
        while self.visits(stop) {
            let (after, place) = (self.next(stop), network.place(stop, dimension));
            let (windows, to) =
                (&network.windows[place], self.labels[network.place(after, dimension)].welcome);
            let departure = (to - network.step(stop, after, dimension)).within(windows.departure);
            let welcome = (departure - windows.stay).within(windows.arrival);
            self.work += 8;
            if std::mem::replace(&mut self.labels[place].welcome, welcome) == welcome {
                return;
            }
            self.note(stop);
            stop = self.previous(stop);
        }
    }

    #[inline]
    fn note(&mut self, stop: usize) {
        if !std::mem::replace(&mut self.is_changed[stop], true) {
            self.changed.push(stop as u32);
        }
    }

    /// Whether it takes other arcs than the tour that it last agreed with.
    pub fn differs_from(&self, kept: &Self) -> bool {
        self.changed.iter().any(|&stop| self.links[stop as usize] != kept.links[stop as usize])
    }

    /// Makes it equal to the tour that it last agreed with: by copying its changes there, or by taking them back.
    pub fn agree(&mut self, kept: &mut Self, keeps_changes: bool) {
        let (mut changed, dimensions) = (std::mem::take(&mut self.changed), self.jumps.len());
        changed.iter().for_each(|&stop| self.is_changed[stop as usize] = false);
        self.work += changed.len() * (3 + 3 * dimensions);
        let (from, to) = if keeps_changes { (&*self, kept) } else { (&*kept, &mut *self) };
        for stop in changed.drain(..).map(|stop| stop as usize) {
            let places = stop * dimensions..(stop + 1) * dimensions;
            to.links[stop] = from.links[stop];
            to.labels[places.clone()].copy_from_slice(&from.labels[places]);
        }
        (to.cost, to.value) = (from.cost, from.value);
        to.jumps.copy_from_slice(&from.jumps);
        to.strains.copy_from_slice(&from.strains);
        self.changed = changed;
    }
}

/// The label of a stop that is reached with these values, but for its welcome.
#[inline]
fn arrive(reached: Interval, stop: usize, dimension: usize, network: &Network) -> Label {
    let windows = &network.windows[network.place(stop, dimension)];
    let arrival = reached.within(windows.arrival);
    let stayed = arrival + windows.stay;
    Label {
        earliest: arrival.low,
        departure: stayed.within(windows.departure),
        excess: reached.excess(windows.arrival) + stayed.excess(windows.departure),
        welcome: windows.arrival,
    }
}
