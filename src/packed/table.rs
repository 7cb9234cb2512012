//! Compiles a model into rows of masks, and translates between its values and their bits.
//!
//! A variable's *place* is its position among the unfixed variables. Its *lane* is its position
//! when those with the most clashes come first, since the search breaks ties by lane.

use std::array::from_fn;
use std::cmp::Reverse;

use rand::Rng;

use super::clashes::{Candidates, Clash, Pair};
use super::frame::{Choice, Frame};
use super::lanes::{Lanes, Wide, bits};
use crate::engine::{Domains, IntVar, Literal};
use crate::model::Model;

const WIDTH: usize = Wide::WIDTH;
/// The most values that compiling may pass to `holds`, since no time limit can interrupt it.
const MAX_WORK: usize = 1 << 25;

/// Which pairs of values clash, for the variables that are unfixed at the root.
pub(crate) struct Table {
    /// By place.
    columns: Vec<Column>,
    /// The place of each lane.
    places: [u8; WIDTH],
    /// At `lane * WIDTH + bit`, what every lane may still hold beside that pair.
    rows: Vec<Wide>,
    /// The root values that no constraint rules out on their own.
    allowed: Wide,
    /// False if the fixed variables break a constraint.
    satisfiable: bool,
    /// Whether no two lanes can take the same bit.
    distinct: bool,
    /// A root value of every variable of the model.
    root: Vec<i64>,
}

/// An unfixed variable.
struct Column {
    var: IntVar,
    lane: usize,
    /// The value of each bit, ascending. Some may be outside the variable's domain.
    values: Vec<i64>,
}

impl Table {
    /// Compiles `model` within `root`, or says why it does not fit.
    pub fn compile(model: &Model, root: &Domains) -> Result<Self, String> {
        let count = model.vars().filter(|&var| !root.is_fixed(var)).count();
        if count > WIDTH {
            return Err(format!("it has {count} unfixed variables, and the limit is {WIDTH}"));
        }
        let candidates = Candidates::within(model, root)?;
        candidates.check_fit(model, MAX_WORK)?;
        let unfixed = Vec::from_iter(candidates.unfixed().map(|index| model.var(index)));

        // One numbering for all variables, where it fits, lets the search recognise a permutation.
        let mut union: Vec<i64> = unfixed.iter().flat_map(|&var| root.values(var)).collect();
        union.sort_unstable();
        union.dedup();
        let mut table = Self {
            columns: Vec::new(),
            places: from_fn(|lane| lane as u8),
            rows: Vec::new(),
            allowed: Wide::default(),
            satisfiable: true,
            distinct: false,
            root: candidates.least(),
        };
        for (lane, &var) in unfixed.iter().enumerate() {
            let shared = union.len() <= WIDTH;
            let values = if shared { union.clone() } else { root.values(var).collect() };
            let column = Column { var, lane, values };
            table.allowed.set(lane, column.mask(root));
            table.columns.push(column);
        }
        for pair in 0..unfixed.len() * WIDTH {
            table.rows.push(table.allowed);
            table.rows[pair].set(pair / WIDTH, 1 << (pair % WIDTH));
        }

        candidates.compare_all(model, &mut |clash| table.add(clash));
        candidates.try_others(model, &mut |clash| table.add(clash));
        table.sort_lanes();
        let distinct = table.allowed.pairs().all(|(lane, bit)| {
            let others = (0..table.lanes()).filter(|&other| other != lane);
            let row = table.row(lane, bit).and(&table.allowed);
            others.fold(0, |all, other| all | row.get(other)) >> bit & 1 == 0
        });
        Ok(Self { distinct, ..table })
    }

    /// The unfixed variables, in the order in which the search breaks ties.
    pub fn tie_order(&self) -> Vec<IntVar> {
        let places = &self.places[..self.columns.len()];
        places.iter().map(|&place| self.columns[usize::from(place)].var).collect()
    }

    /// Whether a permutation of (variable index, value) pairs maps clashing pairs to clashing
    /// pairs. Two values of one variable clash.
    pub fn is_invariant(&self, image: impl Fn(usize, i64) -> (usize, i64)) -> bool {
        let mut images = vec![(0, 0); self.rows.len()];
        for (lane, bit) in self.allowed.pairs() {
            let column = &self.columns[usize::from(self.places[lane])];
            let (index, value) = image(column.var.index(), column.values[bit]);
            match self.pair(index, value) {
                Some(pair) => images[lane * WIDTH + bit] = pair,
                None => return false,
            }
        }
        self.allowed.pairs().all(|(lane, bit)| {
            let (to_lane, to_bit) = images[lane * WIDTH + bit];
            let (row, mapped) = (self.row(lane, bit), self.row(to_lane, to_bit));
            (0..self.lanes()).all(|other| {
                bits(self.allowed.get(other) & !row.get(other)).all(|clash| {
                    let (lane, bit) = images[other * WIDTH + clash];
                    mapped.get(lane) >> bit & 1 == 0
                })
            })
        })
    }

    pub(super) fn lanes(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn allowed(&self) -> &Wide {
        &self.allowed
    }

    pub(super) fn is_distinct(&self) -> bool {
        self.distinct
    }

    /// That each of some pairs is taken.
    pub(super) fn literals(&self, pairs: Wide) -> Vec<Literal> {
        let literal = |(lane, bit): (usize, usize)| {
            let column = &self.columns[usize::from(self.places[lane])];
            column.var.eq(column.values[bit])
        };
        pairs.pairs().map(literal).collect()
    }

    /// Estimates the nodes and the solutions of the lanes that have values in `masks`, from one random path (Knuth, 1975).
    pub(super) fn dive(&self, mut masks: Wide, random: &mut impl Rng) -> (f64, f64) {
        let mut open =
            (0..self.lanes()).filter(|&it| masks.get(it) != 0).fold(0, |all, it| all | 1 << it);
        let (mut nodes, mut paths) = (0.0, 1.0);
        while let Some(lane) = bits(open).min_by_key(|&lane| masks.get(lane).count_ones()) {
            let size = masks.get(lane).count_ones();
            paths *= f64::from(size);
            nodes += paths;
            let rank = random.random_range(0..size.max(1));
            let Some(bit) = bits(masks.get(lane)).nth(rank as usize) else { break };
            (masks, open) = (masks.and(self.row(lane, bit)), open ^ 1 << lane);
        }
        (nodes, paths)
    }

    /// Estimates the work of a sweep and the solutions, from one random path.
    pub fn estimate(&self, random: &mut impl Rng) -> (f64, f64) {
        let (nodes, solutions) = self.dive(self.allowed, random);
        // The last lane's values are counted at once.
        (4.0 * (nodes - solutions), solutions)
    }

    pub(super) fn lane(&self, place: usize) -> usize {
        self.columns[place].lane
    }

    pub(super) fn row(&self, lane: usize, bit: usize) -> &Wide {
        &self.rows[lane * WIDTH + bit]
    }

    /// The allowed values within `domains`, unless the fixed variables already fail.
    pub(super) fn masks(&self, domains: &Domains) -> Option<Wide> {
        let mut masks = Wide::default();
        for column in &self.columns {
            masks.set(column.lane, column.mask(domains));
        }
        self.satisfiable.then(|| masks.and(&self.allowed))
    }

    /// The whole table, for a search that tallies the `marked` pairs.
    pub(super) fn frame(&self, marked: &[(usize, i64)]) -> Frame<'_, Wide> {
        let mut marks = Wide::default();
        for (lane, bit) in marked.iter().filter_map(|&(index, value)| self.pair(index, value)) {
            marks.set(lane, marks.get(lane) | 1 << bit);
        }
        let is_fixed_to = |&&(index, value): &&(usize, i64)| {
            self.column(index).is_none() && self.root[index] == value
        };
        Frame {
            rows: &self.rows,
            lanes: self.lanes(),
            distinct: self.distinct,
            marks,
            marked: marked.iter().filter(is_fixed_to).count(),
            settled: Choice::default(),
            places: self.places,
            origins: [from_fn(|bit| bit as u8); WIDTH],
        }
    }

    /// A value for each variable, for [`Self::decode`] to complete.
    pub(super) fn blank_solution(&self) -> Vec<i64> {
        self.root.clone()
    }

    pub(super) fn decode(&self, choice: &Choice, solution: &mut [i64]) {
        for (column, &bit) in self.columns.iter().zip(choice) {
            solution[column.var.index()] = column.values[usize::from(bit)];
        }
    }

    fn column(&self, index: usize) -> Option<&Column> {
        let place = self.columns.binary_search_by_key(&index, |column| column.var.index());
        Some(&self.columns[place.ok()?])
    }

    /// The lane and bit of an allowed value of an unfixed variable.
    fn pair(&self, index: usize, value: i64) -> Option<(usize, usize)> {
        let column = self.column(index)?;
        let bit = column.values.binary_search(&value).ok()?;
        (self.allowed.get(column.lane) >> bit & 1 == 1).then_some((column.lane, bit))
    }

    fn add(&mut self, clash: Clash<'_>) {
        match clash {
            Clash::Together(pairs) => self.forbid(pairs),
            Clash::AtMostOne(rivals) | Clash::ExactlyOne(rivals) => {
                for (at, &pair) in rivals.iter().enumerate() {
                    let others = rivals[..at].iter().filter(|other| other.0 != pair.0);
                    others.for_each(|&other| self.forbid(&[other, pair]));
                }
            }
        }
    }

    /// Rules out taking all of some pairs together: none, one, or two in different lanes.
    fn forbid(&mut self, pairs: &[Pair]) {
        let remove = |masks: &mut Wide, (lane, bit): (usize, usize)| {
            masks.set(lane, masks.get(lane) & !(1 << bit));
        };
        let locate = |at: usize| pairs.get(at).and_then(|&(index, value)| self.pair(index, value));
        match (pairs.len(), locate(0), locate(1)) {
            (0, ..) => self.satisfiable = false,
            (1, Some(pair), _) => remove(&mut self.allowed, pair),
            (_, Some(a), Some(b)) => {
                remove(&mut self.rows[a.0 * WIDTH + a.1], b);
                remove(&mut self.rows[b.0 * WIDTH + b.1], a);
            }
            // One of them is ruled out by itself.
            _ => {}
        }
    }

    /// Moves the variables with the most clashes to the first lanes.
    fn sort_lanes(&mut self) {
        let lanes = self.lanes();
        let mut clashes = [0; WIDTH];
        for (lane, bit) in self.allowed.pairs() {
            let lost = |other| self.allowed.get(other) & !self.row(lane, bit).get(other);
            let others = (0..lanes).filter(|&other| other != lane);
            clashes[lane] += others.map(|other| lost(other).count_ones()).sum::<u32>();
        }
        self.places[..lanes].sort_by_key(|&place| Reverse(clashes[usize::from(place)]));

        let places = self.places.map(usize::from);
        let sorted = |by_place: &Wide| {
            let mut by_lane = Wide::default();
            (0..lanes).for_each(|lane| by_lane.set(lane, by_place.get(places[lane])));
            by_lane
        };
        let row = |pair: usize| sorted(self.row(places[pair / WIDTH], pair % WIDTH));
        self.rows = (0..self.rows.len()).map(row).collect();
        self.allowed = sorted(&self.allowed);
        (0..lanes).for_each(|lane| self.columns[places[lane]].lane = lane);
    }
}

impl Column {
    fn mask(&self, domains: &Domains) -> u32 {
        let has = |&value: &i64| u32::from(domains.contains(self.var, value));
        self.values.iter().rev().fold(0, |mask, value| mask << 1 | has(value))
    }
}
