//! Finding a solution that shares its clues with no other, by simulated annealing.
//!
//! A move changes a variable in which a rival differs, and keeps as many others as it can. The cost is the logarithm of the number of
//! solutions with the same clues. Where those are too many to count, what propagation leaves open stands in for the rest.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rustc_hash::FxHashMap;

use crate::budget::{BIT, Budget, log_size};
use crate::engine::{IntVar, Literal};
use crate::error::{Error, Stop};
use crate::explain::Inquiry;
use crate::model::Solution;
use crate::search::Search;

/// It gives up once it has tried this many sets of clues, or as many as have this many values.
const MAX_TRIES: usize = 1 << 18;
const MAX_VALUES: usize = 1 << 24;

pub(super) struct Walk {
    clues: Vec<IntVar>,
    /// The cost of each set of clues that is known to leave several solutions.
    tried: FxHashMap<Box<[i64]>, u64>,
    /// Whether the latest walk has met solutions, and none that its clues fix.
    pub has_only_rivals: bool,
}

/// A solution, as the values of the search's variables.
struct Place {
    values: Vec<i64>,
    /// In [`BIT`]s. It is 0 if no rival was found.
    cost: u64,
    /// The variables in which rivals differ, or may.
    doubtful: Vec<IntVar>,
}

/// The means of moving.
struct Mover<'a> {
    search: &'a mut Search,
    shown: &'a [IntVar],
    clues: &'a [IntVar],
    random: &'a mut Random,
    budget: &'a mut Budget,
}

impl Walk {
    pub fn new(clues: Vec<IntVar>) -> Self {
        Self { clues, tried: FxHashMap::default(), has_only_rivals: false }
    }

    /// Whether it has tried as many sets of clues as it may keep.
    fn is_full(&self) -> bool {
        self.tried.len() >= MAX_TRIES.min(MAX_VALUES / self.clues.len().max(1))
    }

    fn clues_of(&self, values: &[i64]) -> Box<[i64]> {
        self.clues.iter().map(|var| var.read(values)).collect()
    }

    fn literals<'a>(&'a self, clues: &'a [i64]) -> impl Iterator<Item = Literal> + 'a {
        self.clues.iter().zip(clues).map(|(var, &value)| var.eq(value))
    }

    /// A solution that its clues fix, at or near `start`, unless there is none.
    pub fn settle(
        &mut self,
        mut start: Solution,
        inquiry: &mut Inquiry<'_>,
    ) -> Result<Option<Solution>, Error> {
        let (shown, mut search) = (inquiry.shown(), None);
        loop {
            let (clues, known) = (self.clues_of(&start.values), self.tried.len());
            if !self.tried.contains_key(&clues) {
                inquiry.block(&start);
                if inquiry.rival(&Vec::from_iter(self.literals(&clues)))?.is_none() {
                    self.has_only_rivals = false;
                    return Ok(Some(start));
                }
                self.tried.insert(clues, u64::MAX);
            }
            self.has_only_rivals = true;
            if self.is_full() {
                return Err(Error::Stopped(Stop::GaveUp));
            }
            inquiry.oracle.block(None);
            let random = &mut inquiry.random;
            let found = inquiry.oracle.spend(|oracle, budget| {
                let search = match &mut search {
                    Some(search) => search,
                    None => search.insert(oracle.lister(budget)?),
                };
                let clues = &self.clues.clone();
                let found = self
                    .anneal(&start, &mut Mover { search, shown: &shown, clues, random, budget });
                Ok(found.map(|values| oracle.solution(values)))
            })?;
            let next = match found {
                Some(found) => Some(found),
                None if self.tried.len() > known => inquiry.random_solution()?,
                // Chance brings nothing new, so the clues that are left are looked for.
                None => {
                    let against = |clues| self.literals(clues).map(|literal| !literal).collect();
                    let nogoods: Vec<_> = self.tried.keys().map(|clues| against(clues)).collect();
                    inquiry.oracle.solve_without(&nogoods)?
                }
            };
            let Some(next) = next else { return Ok(None) };
            start = next;
        }
    }

    /// A solution for which no rival is found, unless the moves stop gaining first.
    fn anneal(&mut self, start: &Solution, mover: &mut Mover<'_>) -> Option<Vec<i64>> {
        let tuning = &mover.budget.tuning().explain;
        let values = mover.shown.iter().chain(mover.clues).map(|&var| var.eq(start.value(var)));
        let values = mover.complete(&Vec::from_iter(values))?;
        let mut place = mover.assess(values);
        let (mut least, mut stall) = (place.cost, 0);
        while stall < tuning.walk_patience * mover.shown.len() && mover.budget.burn(64) {
            stall += 1;
            let Some(values) = mover.step(&place) else { continue };
            let slack = -mover.random.random::<f64>().ln() * tuning.walk_temperature * BIT as f64;
            let (clues, most) = (self.clues_of(&values), place.cost.saturating_add(slack as u64));
            if self.tried.get(&clues).is_some_and(|&cost| cost > most) {
                continue;
            }
            let next = mover.assess(values);
            if next.cost == 0 && !self.tried.contains_key(&clues) {
                return Some(next.values);
            } else if next.cost == 0 || self.is_full() {
                continue;
            }
            self.tried.insert(clues, next.cost);
            if next.cost < least {
                (least, stall) = (next.cost, 0);
            }
            if next.cost <= most {
                place = next;
            }
        }
        None
    }
}

impl Mover<'_> {
    fn deadline(&self) -> u64 {
        self.budget.work() + self.budget.tuning().explain.support_work
    }

    /// A solution in which some literals hold, if one is soon found.
    fn complete(&mut self, literals: &[Literal]) -> Option<Vec<i64>> {
        self.search.enter([literals], self.budget);
        let is_found = self.search.next_until(self.deadline(), self.budget);
        is_found.then(|| self.search.domains().assignment().collect())
    }

    /// Looks for the rivals of a solution.
    fn assess(&mut self, values: Vec<i64>) -> Place {
        let clues: Vec<Literal> = self.clues.iter().map(|&var| var.eq(var.read(&values))).collect();
        self.search.enter([&clues], self.budget);
        let mut open = self.shown.to_vec();
        open.retain(|&var| !self.search.domains().is_fixed(var));
        let unknown: u64 = open.iter().map(|&var| log_size(self.search.domains().size(var))).sum();
        let (until, most) = (self.deadline(), self.budget.tuning().explain.walk_rivals);
        let (mut count, mut doubtful) = (0, Vec::new());
        while count < most && self.search.next_until(until, self.budget) {
            count += 1;
            let domains = self.search.domains();
            doubtful.extend(open.iter().filter(|&&var| domains.min(var) != var.read(&values)));
        }
        match self.search.is_done() || doubtful.is_empty() {
            true => Place { values, cost: log_size(count.max(1)), doubtful },
            false => Place { values, cost: log_size(most) + unknown, doubtful: open },
        }
    }

    /// A solution near another, if one is soon found.
    fn step(&mut self, from: &Place) -> Option<Vec<i64>> {
        let &changed = from.doubtful.choose(self.random).or(self.shown.choose(self.random))?;
        self.search.enter([&[changed.ne(changed.read(&from.values))]], self.budget).then_some(())?;
        let domains = self.search.domains();
        let value = domains.nth(changed, self.random.random_range(0..domains.size(changed)));
        let mut held = vec![changed.eq(value)];
        self.search.enter([&held], self.budget).then_some(())?;
        let mut others = self.shown.to_vec();
        others.shuffle(self.random);
        let engine = &mut self.search.engine;
        for old in others.into_iter().map(|var| var.eq(var.read(&from.values))) {
            if engine.context.truth(old).is_none() {
                let depth = engine.context.depth();
                engine.context.push_level();
                match engine.context.enforce(old).is_ok() && engine.propagate(self.budget).is_ok() {
                    true => held.push(old),
                    false => engine.context.backtrack(depth),
                }
            }
        }
        self.complete(&held)
    }
}
