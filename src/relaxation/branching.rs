//! Branching on the program's solution.
//!
//! A fractional column is chosen by its *pseudo-costs*: how much the objective has risen, for each unit, when it was
//! pushed down or up. While those rest on few cases, a few pivots try each side (reliability branching). A dive
//! takes the column that is nearest to the integer above. A solution without a fraction is followed, value by value.

use super::lp::{EPSILON, Lp};
use super::program::{Bounds, Column};
use super::{Effort, Settings};
use crate::engine::{Domains, Literal};
use crate::parts::Part;
use crate::tuning;

/// A column of fewer values than this is as good to branch on as a flag.
const NARROW: i64 = 16;

/// The rises of the objective for each unit that a column was pushed down, and up: their sum and their number.
#[derive(Clone, Copy, Default)]
struct PseudoCosts([(f64, f64); 2]);

impl PseudoCosts {
    fn mean(self, side: usize) -> Option<f64> {
        let (sum, count) = self.0[side];
        (count > 0.0).then(|| sum / count)
    }

    fn add(&mut self, side: usize, rise: f64) {
        self.0[side] = (self.0[side].0 + rise, self.0[side].1 + 1.0);
    }
}

/// A column that lies between `below` and the next integer.
#[derive(Clone, Copy)]
struct Candidate {
    column: u32,
    below: i64,
    /// How far each side is, and how much the objective is expected to rise there.
    distances: [f64; 2],
    rises: [f64; 2],
}

impl Candidate {
    fn score(&self) -> f64 {
        let [down, up] = [0, 1].map(|side| self.rises[side] + 1e-3 * self.distances[side]);
        down * up
    }
}

/// A branch on the way to the current node.
struct Fork {
    depth: usize,
    candidate: Candidate,
    level: f64,
    is_observed: [bool; 2],
}

pub(super) struct Brancher {
    costs: Vec<PseudoCosts>,
    overall: PseudoCosts,
    forks: Vec<Fork>,
    /// The next decisions, last first.
    decisions: Vec<Literal>,
    effort: Effort,
    /// The work that trials may take, if they are in use.
    credit: Option<isize>,
}

impl Brancher {
    pub fn new(columns: usize, settings: Settings, tuning: &tuning::Relaxation) -> Self {
        Self {
            costs: vec![PseudoCosts::default(); columns],
            overall: PseudoCosts::default(),
            forks: Vec::new(),
            decisions: Vec::new(),
            effort: settings.effort,
            credit: settings.parts.has(Part::Trials).then_some(tuning.trial_work as isize),
        }
    }

    /// Hears of the relaxation's work, of which trials may take up to half.
    pub fn earn(&mut self, work: usize) {
        self.credit = self.credit.map(|credit| credit.saturating_add_unsigned(work / 2));
    }

    /// At a new node, whether it still follows a solution, and so needs no other. `is_child` says that only a decision lies between.
    pub fn follows(&mut self, is_child: bool, domains: &Domains) -> bool {
        while self.decisions.pop_if(|&mut it| domains.truth(it) == Some(true)).is_some() {}
        if !is_child || self.decisions.last().is_some_and(|&it| domains.truth(it).is_some()) {
            self.decisions.clear();
        }
        !self.decisions.is_empty()
    }

    pub fn take_decision(&mut self) -> Option<Literal> {
        self.decisions.pop()
    }

    /// Learns from the level of a node, if it is the first on a side of the last fork.
    pub fn observe(&mut self, lp: &Lp, depth: usize) {
        while self.forks.pop_if(|fork| fork.depth > depth).is_some() {}
        let Some(fork) = self.forks.last_mut() else { return };
        let (candidate, rise) = (fork.candidate, lp.level() - fork.level);
        let [min, max] = lp.bounds[candidate.column as usize];
        let side = usize::from(min > candidate.below);
        if (side == 1 || max <= candidate.below)
            && !std::mem::replace(&mut fork.is_observed[side], true)
        {
            self.record(candidate, side, rise);
        }
    }

    fn record(&mut self, candidate: Candidate, side: usize, rise: f64) {
        let rise = rise.max(0.0) / candidate.distances[side];
        self.costs[candidate.column as usize].add(side, rise);
        self.overall.add(side, rise);
    }

    fn candidate(&self, column: u32, lp: &Lp, domains: &Domains) -> Option<Candidate> {
        let (value, [min, max]) = (lp.values[column as usize], lp.bounds[column as usize]);
        let is_whole = lp.fraction(column) <= EPSILON;
        let value = match lp.columns[column as usize] {
            Column::Hidden => return None,
            // A value in a hole is as bad as a fraction.
            Column::Value(var) if is_whole && !domains.contains(var, lp.nearest(column)) => {
                value + 0.5
            }
            _ if is_whole => return None,
            _ => value,
        };
        let below = Some(value as i64).filter(|below| (min..max).contains(below))?;
        let distances =
            [value - below as f64, (below + 1) as f64 - value].map(|it| it.max(EPSILON));
        let mean = |side| self.costs[column as usize].mean(side).or(self.overall.mean(side));
        let rises = [0, 1].map(|side| mean(side).unwrap_or(1.0) * distances[side]);
        Some(Candidate { column, below, distances, rises })
    }

    /// Makes the next decisions from the program's solution.
    pub fn choose(&mut self, lp: &mut Lp, domains: &Domains, depth: usize) {
        self.decisions.clear();
        if self.effort == Effort::Bound {
            return;
        }
        let mut candidates: Vec<Candidate> =
            lp.open.iter().filter_map(|&column| self.candidate(column, lp, domains)).collect();
        lp.work += 4 * lp.open.len() + 64 * candidates.len();
        // Wide columns mostly follow the flags.
        if candidates.iter().any(|it| lp.is_flag(it.column)) {
            let width = |[min, max]: Bounds| max - min;
            candidates.retain(|it| width(lp.root[it.column as usize]) < NARROW);
        }
        candidates.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let best = match self.effort {
            Effort::Dive => {
                candidates.into_iter().min_by(|a, b| a.distances[1].total_cmp(&b.distances[1]))
            }
            _ => self.best_of(candidates, lp, domains),
        };
        let Some(best) = best else { return self.follow(lp) };
        // A side that fails is learnt from at once. Otherwise up decides more than down.
        let is_up = match best.rises {
            [f64::INFINITY, _] => false,
            [_, f64::INFINITY] => true,
            _ => best.distances[1] < 0.7,
        };
        let high = lp.columns[best.column as usize].at_least(best.below + 1);
        self.decisions.extend(high.map(|high| if is_up { high } else { !high }));
        self.forks.pop_if(|fork| fork.depth == depth);
        self.forks.push(Fork {
            depth,
            candidate: best,
            level: lp.level(),
            is_observed: [false; 2],
        });
    }

    /// The best of the candidates, which are in order of their scores. A side that fails in a trial ends the choice.
    fn best_of(
        &mut self,
        candidates: Vec<Candidate>,
        lp: &mut Lp,
        domains: &Domains,
    ) -> Option<Candidate> {
        let (tuning, start) = (lp.tuning, lp.simplex.work_done());
        let credit = self.credit.filter(|_| lp.objective.is_some()).unwrap_or(0);
        let until = start + tuning.trial_work.min(credit.max(0) as usize);
        let (mut best, mut in_vain): (Option<Candidate>, _) = (None, 0);
        for mut candidate in candidates {
            let PseudoCosts([(_, downs), (_, ups)]) = self.costs[candidate.column as usize];
            if downs.min(ups) < tuning.reliable && lp.simplex.work_done() < until {
                self.try_sides(&mut candidate, lp, domains);
            }
            if best.is_none_or(|best| candidate.score() > best.score()) {
                (best, in_vain) = (Some(candidate), 0);
            } else {
                in_vain += 1;
            }
            if candidate.score() == f64::INFINITY || in_vain >= tuning.lookahead {
                break;
            }
        }
        self.credit =
            self.credit.map(|it| it.saturating_sub_unsigned(lp.simplex.work_done() - start));
        best
    }

    fn try_sides(&mut self, candidate: &mut Candidate, lp: &mut Lp, domains: &Domains) {
        let [min, max] = lp.bounds[candidate.column as usize];
        for (side, bounds) in [(1, [candidate.below + 1, max]), (0, [min, candidate.below])] {
            let (rise, fails) = lp.try_bounds(candidate.column, bounds, domains);
            self.record(*candidate, side, rise);
            candidate.rises[side] = if fails { f64::INFINITY } else { rise.max(0.0) };
            if fails {
                break;
            }
        }
    }

    /// Decides each open column as the solution has it, and first those that are above their minimum.
    fn follow(&mut self, lp: &Lp) {
        for is_raised in [false, true] {
            for &column in &lp.open {
                let ([min, max], value) = (lp.bounds[column as usize], lp.nearest(column));
                if min < max && (value > min) == is_raised {
                    self.decisions.extend(lp.columns[column as usize].equal_to(value));
                }
            }
        }
    }
}
