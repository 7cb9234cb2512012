//! A routing problem: stops, the arcs between them, and the loads and times that follow the arcs.
//!
//! The tour of any solution keeps the windows of the dimensions that the model has variables for, so a proof may rest on those.
//! The rest only guides a search.

use super::interval::Interval;
use crate::engine::{Domains, IntVar, Literal};
use crate::lists::Lists;

/// A load, a time or a vehicle's number at one stop. Each such *dimension* has a value on arrival and one on leaving.
#[derive(Clone, Copy)]
pub(super) struct Windows {
    pub arrival: Interval,
    /// What the value on leaving may be, less that on arrival.
    pub stay: Interval,
    pub departure: Interval,
}

impl Windows {
    /// Whether the value starts afresh here, as a load does at a depot.
    pub fn resets(&self) -> bool {
        self.stay == Interval::ANY
    }
}

/// A term of the objective that grows with values at stops, such as a makespan or a lateness.
pub(super) struct TimedCost {
    pub weight: i64,
    /// It is the greatest of 0, and of these values on arrival plus their shifts. A value is named by its [place](Network::place).
    pub sources: Vec<(usize, i64)>,
}

/// What another stop's arrival may be less a stop's own, as a delivery follows its pickup in the same vehicle.
#[derive(Clone, Copy, Default)]
pub(super) struct Tie {
    pub other: usize,
    pub dimension: usize,
    pub difference: Interval,
}

/// Nodes that fixed arcs join are one stop: its first node, and the successor variable of its last.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub first: usize,
    pub successor: IntVar,
}

pub(super) struct Network {
    pub stops: Vec<Stop>,
    /// The stop at which tours begin. It is always visited, and every dimension resets there.
    pub origin: usize,
    /// By [arc](Self::arc), its cost. The loop of a stop is the cost of leaving that out.
    pub costs: Vec<i64>,
    /// The cost of an arc that no solution takes, which is more than any tour without one differs from another.
    pub forbidden: i64,
    /// The objective of a tour that costs nothing.
    pub constant: i128,
    pub timed_costs: Vec<TimedCost>,
    /// The number of dimensions, and of those that have variables. The others are budgets for sums over the arcs.
    pub dimensions: usize,
    pub carried: usize,
    /// By [place](Self::place), the windows, and the indices of the variables of arrival and departure.
    pub windows: Vec<Windows>,
    pub vars: Vec<[Option<usize>; 2]>,
    /// By arc and then dimension: what the arrival may be, less the departure before it.
    pub steps: Vec<Interval>,
    /// By stop. Each is listed at both of its stops.
    pub ties: Lists<Tie>,
}

impl Network {
    pub fn len(&self) -> usize {
        self.stops.len()
    }

    #[inline]
    pub fn arc(&self, from: usize, to: usize) -> usize {
        from * self.stops.len() + to
    }

    #[inline]
    pub fn place(&self, stop: usize, dimension: usize) -> usize {
        stop * self.dimensions + dimension
    }

    #[inline]
    pub fn cost(&self, from: usize, to: usize) -> i64 {
        self.costs[self.arc(from, to)]
    }

    #[inline]
    pub fn step(&self, from: usize, to: usize, dimension: usize) -> Interval {
        self.steps[self.arc(from, to) * self.dimensions + dimension]
    }

    pub fn allows(&self, from: usize, to: usize) -> bool {
        self.cost(from, to) < self.forbidden
    }

    pub fn has_ties(&self) -> bool {
        self.ties.total() > 0
    }

    pub fn is_optional(&self, stop: usize) -> bool {
        self.allows(stop, stop)
    }

    /// Whether a route ends here, and the next begins. A customer whose load is known resets that too, but less than a depot does.
    pub fn is_depot(&self, stop: usize) -> bool {
        let resets = |stop| {
            (0..self.carried).filter(|&it| self.windows[self.place(stop, it)].resets()).count()
        };
        stop == self.origin || !self.is_optional(stop) && resets(stop) >= resets(self.origin).max(1)
    }

    /// The literal that takes an arc.
    pub fn literal(&self, from: usize, to: usize) -> Literal {
        self.stops[from].successor.eq(self.stops[to].first as i64)
    }

    /// For each stop, the next one in a solution.
    pub fn successors_in(&self, values: &[i64]) -> Vec<usize> {
        let position = |node| self.stops.partition_point(|stop| (stop.first as i64) < node);
        self.stops.iter().map(|stop| position(stop.successor.read(values))).collect()
    }

    /// Whether the objective is one greatest arrival, such as a makespan.
    pub fn has_deadline(&self) -> bool {
        matches!(&self.timed_costs[..], [cost] if cost.sources.len() > 1)
    }

    /// Makes the arrivals that such an objective reads as early as they are in a better solution.
    pub fn set_deadline(&mut self, better: &Domains) {
        for &(place, _) in self.timed_costs.iter().flat_map(|cost| &cost.sources) {
            let window = &mut self.windows[place].arrival;
            window.high = Interval::of(self.vars[place][0], better).within(*window).high;
        }
    }

    /// Whether some dimension cannot return to its value around any tour, as when the goods outweigh all vehicles.
    pub fn is_overloaded(&self) -> bool {
        let cases = [(1, false), (1, true), (-1, false), (-1, true)];
        let exceeds = |dimension| {
            cases
                .iter()
                .any(|&(sign, is_backward)| self.least_gain(dimension, sign, is_backward) > 0)
        };
        (0..self.carried).any(exceeds)
    }

    /// A bound on what a dimension, times `sign`, gains around a tour, which must be 0.
    /// Each stop is left once and entered once, so the least of each row and then of each column can be taken out.
    fn least_gain(&self, dimension: usize, sign: i64, is_backward: bool) -> i128 {
        let least = |range: Interval| i128::from(if sign == 1 { range.low } else { -range.high });
        let gain = |row: usize, column: usize| {
            let (from, to) = if is_backward { (column, row) } else { (row, column) };
            let [before, after] = [from, to].map(|stop| self.windows[self.place(stop, dimension)]);
            let step =
                self.step(from, to, dimension).intersection(after.arrival - before.departure);
            let stay = after.stay.intersection(after.departure - after.arrival);
            self.allows(from, to).then(|| if from == to { 0 } else { least(step) + least(stay) })
        };
        let all = || 0..self.len();
        let row_minimum = |row| all().filter_map(|column| gain(row, column)).min().unwrap_or(0);
        let rows: Vec<i128> = all().map(row_minimum).collect();
        let column_minimum = |column| {
            all().filter_map(|row| Some(gain(row, column)? - rows[row])).min().unwrap_or(0)
        };
        rows.iter().sum::<i128>() + all().map(column_minimum).sum::<i128>()
    }
}
