//! For each variable and value, how many disequalities that value would break.

use rand::Rng;

use super::set::Set;
use crate::engine::{Domains, IntVar};

/// The most pairs of variables, and of cells in the table.
const MAX_SIZE: usize = 1 << 23;
const MAX_SPAN: i64 = 1 << 10;
/// Added to the count of a value that is out of the domain.
const ABSENT: i32 = 1 << 28;

#[derive(Clone, Default)]
struct Line {
    /// Its first cell, its number of cells, and the value of the first.
    start: usize,
    span: usize,
    min: i64,
    /// The cell of its value, from the first.
    now: usize,
    is_decision: bool,
}

/// The variable `index` may not be `shift` cells further along its line than the one that has this neighbour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Neighbour {
    index: u32,
    shift: i32,
}

#[derive(Default)]
pub(super) struct Clashes {
    lines: Vec<Line>,
    neighbours: Vec<Vec<Neighbour>>,
    pairs: usize,
    counts: Vec<i32>,
    /// For each cell, the step until which it is tabu.
    tabu: Vec<u64>,
    clashing: Set,
    /// The broken pairs, and the fewest that there have been.
    pub total: i64,
    fewest: i64,
    pub cost: usize,
}

impl Clashes {
    pub fn new(count: usize) -> Self {
        let (lines, neighbours) = (vec![Line::default(); count], vec![Vec::new(); count]);
        Self { lines, neighbours, clashing: Set::new(count), ..Self::default() }
    }

    /// Requires `vars` to differ, if they are narrow and of one sign, and the fixed ones cannot clash. Returns whether so.
    pub fn add(&mut self, vars: &[IntVar], root: &Domains) -> bool {
        let mut taken: Vec<i64> = vars.iter().filter_map(|&var| root.value(var)).collect();
        taken.sort_unstable();
        let vars: Vec<IntVar> = vars.iter().copied().filter(|&var| !root.is_fixed(var)).collect();
        let fits = |&var: &IntVar| {
            root.max(var) - root.min(var) < MAX_SPAN && var.sign() == vars[0].sign()
        };
        let mut indices: Vec<usize> = vars.iter().map(|var| var.index()).collect();
        indices.sort_unstable();
        let is_full =
            self.pairs + vars.len() * vars.len() > MAX_SIZE || self.counts.len() > MAX_SIZE;
        if is_full || !vars.iter().all(fits) || indices.windows(2).any(|pair| pair[0] == pair[1]) {
            return false;
        }
        // A user's propagator need not have removed the values that are taken.
        let may_clash = |&var: &IntVar| {
            let above = &taken[taken.partition_point(|&value| value < root.min(var))..];
            above
                .iter()
                .take_while(|&&value| value <= root.max(var))
                .any(|&value| root.contains(var, value))
        };
        if !taken.is_sorted_by(|a, b| a < b) || vars.iter().any(may_clash) {
            return false;
        }
        self.pairs += vars.len() * vars.len();
        for var in vars.iter().map(|var| var.base()) {
            if self.lines[var.index()].span == 0 {
                let (start, span) =
                    (self.counts.len(), (root.max(var) - root.min(var) + 1) as usize);
                self.lines[var.index()] =
                    Line { start, span, min: root.min(var), ..Line::default() };
                self.counts.resize(start + span, 0);
            }
        }
        let first = |var: IntVar| root.min(if var.sign() == 0 { var } else { -var });
        for (&x, &y) in vars.iter().flat_map(|x| vars.iter().map(move |y| (x, y))) {
            let shift = first(x) - first(y);
            if x != y && shift.abs() < MAX_SPAN {
                self.neighbours[x.index()]
                    .push(Neighbour { index: y.index() as u32, shift: shift as i32 });
            }
        }
        true
    }

    /// Counts each pair once, with every variable at its minimum.
    pub fn link(&mut self, is_decision: impl Fn(usize) -> bool) {
        self.tabu = vec![0; self.counts.len()];
        for index in 0..self.lines.len() {
            self.lines[index].is_decision = is_decision(index);
            self.neighbours[index].sort_unstable();
            self.neighbours[index].dedup();
            for &Neighbour { index, shift } in &self.neighbours[index] {
                let line = &self.lines[index as usize];
                if (shift as usize) < line.span {
                    self.counts[line.start + shift as usize] += 1;
                }
            }
        }
        for (index, line) in self.lines.iter().enumerate().filter(|(_, line)| line.span > 0) {
            self.total += i64::from(self.counts[line.start]);
            self.clashing.put(index as u32, self.counts[line.start] > 0);
        }
        self.total /= 2;
    }

    /// Rules out the values that have left the domains, and forgets the record.
    pub fn restrict(&mut self, domains: &Domains) {
        for (index, line) in self.lines.iter().enumerate() {
            for (count, value) in self.counts[line.start..][..line.span].iter_mut().zip(line.min..)
            {
                *count |= if domains.contains(IntVar::new(0, index), value) { 0 } else { ABSENT };
            }
        }
        (self.fewest, self.cost) = (i64::MAX, self.cost + 4 * self.counts.len());
    }

    pub fn clashing(&self) -> &[u32] {
        &self.clashing.members
    }

    pub fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        self.neighbours[index].iter().map(|neighbour| neighbour.index as usize)
    }

    /// What a move would add to the total.
    #[inline]
    pub fn change(&self, index: usize, value: i64) -> i64 {
        let line = &self.lines[index];
        let count = |cell: usize| i64::from(self.counts[line.start + cell] & !ABSENT);
        if line.span == 0 { 0 } else { count((value - line.min) as usize) - count(line.now) }
    }

    #[inline]
    pub fn assign(&mut self, index: usize, value: i64) {
        if self.lines[index].span == 0 {
            return;
        }
        self.total += self.change(index, value);
        let line = &mut self.lines[index];
        let new = (value - line.min) as usize;
        let old = std::mem::replace(&mut line.now, new);
        self.clashing.put(index as u32, self.counts[line.start + new] & !ABSENT > 0);
        self.cost += 4 * self.neighbours[index].len();
        for &Neighbour { index, shift } in &self.neighbours[index] {
            let line = &self.lines[index as usize];
            let counts = &mut self.counts[line.start..][..line.span];
            let [old, new] = [old, new].map(|cell| cell.wrapping_add_signed(shift as isize));
            counts.get_mut(old).into_iter().for_each(|count| *count -= 1);
            counts.get_mut(new).into_iter().for_each(|count| *count += 1);
            if (line.now == old) | (line.now == new) {
                self.clashing.put(index, counts[line.now] & !ABSENT > 0);
            }
        }
    }

    pub fn forbid(&mut self, index: usize, value: i64, until: u64) {
        let line = &self.lines[index];
        if line.span > 0 {
            self.tabu[line.start + (value - line.min) as usize] = until;
        }
    }

    /// The best move of a decision that clashes. One that is tabu may be taken if it `aspires` and sets a record.
    pub fn best_move(
        &mut self,
        step: u64,
        aspires: bool,
        random: &mut impl Rng,
    ) -> Option<(usize, i64)> {
        self.fewest = self.fewest.min(self.total);
        let (mut least, mut ties, mut best) = (ABSENT / 2, 0_u32, None);
        for &index in &self.clashing.members {
            let line = &self.lines[index as usize];
            let counts = &self.counts[line.start..][..line.span];
            let own = counts[line.now] & !ABSENT;
            self.cost += 8 + line.span;
            if line.is_decision {
                for (cell, &count) in counts.iter().enumerate() {
                    if count - own > least || cell == line.now {
                        continue;
                    }
                    let change = count - own;
                    if self.tabu[line.start + cell] <= step
                        || aspires && self.total + i64::from(change) < self.fewest
                    {
                        (ties, least) = (if change < least { 1 } else { ties + 1 }, change);
                        if ties == 1 || random.random_range(0..ties) == 0 {
                            best = Some((index as usize, line.min + cell as i64));
                        }
                    }
                }
            }
        }
        best
    }
}
