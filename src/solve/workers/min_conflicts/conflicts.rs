//! An assignment, and how far it is from a solution, kept up to date move by move.
//!
//! An all-different counts the variables on each value, so a move costs it constant time.
//! Any other constraint is asked again for its violations.

use std::sync::Arc;

use super::Local;
use super::moves::Moves;
use crate::constraints::Statement;
use crate::engine::{IntVar, Op};
use crate::lists::Lists;
use crate::model::Model;

/// An all-different gets a counter for each value if it has at most this many for each variable.
const MAX_SPARSENESS: i64 = 64;

/// The range of an all-different's values, if it is one, and can have a counter for each.
pub(super) fn counted_range(model: &Model, statement: &Statement) -> Option<(i64, i64)> {
    let vars = statement.as_all_different()?;
    let (min, max) =
        vars.iter().map(|&var| model.bounds(var)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    (max - min < MAX_SPARSENESS * vars.len() as i64).then_some((min, max))
}

/// A variable's place in an all-different: its raw value `v` is counted at `origin + sign * v`.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
struct Place {
    origin: i64,
    sign: i32,
}

impl Place {
    #[inline]
    fn counter(self, raw: i64) -> usize {
        (self.origin + i64::from(self.sign) * raw) as usize
    }
}

pub(super) struct Conflicts {
    pub values: Vec<i64>,
    /// The sum of all violations. It is 0 at a solution.
    pub total: u128,
    counters: Vec<u32>,
    places: Lists<Place>,
    /// The other constraints, and for each variable those that it is in.
    others: Vec<Other>,
    others_on: Lists<u32>,
}

/// A constraint that has no counters.
struct Other {
    statement: Arc<Statement>,
    /// The work of asking it.
    cost: usize,
    violations: u64,
}

impl Other {
    fn new(statement: Arc<Statement>) -> Self {
        Self { cost: statement.scope().len(), statement, violations: 0 }
    }
}

impl Conflicts {
    /// No variable is placed yet.
    pub fn new(local: &Local<'_>, moves: &Moves<'_>) -> Self {
        let (model, count) = (local.model, local.values.len());
        let (mut counted, mut others, mut counters) = (Vec::new(), Vec::new(), 0);
        for (statement, _) in
            model.statements.iter().zip(&moves.is_kept).filter(|(_, is_kept)| !**is_kept)
        {
            match statement.as_all_different().zip(counted_range(model, statement)) {
                Some((vars, (min, max))) => {
                    counted.push((vars, counters - min));
                    counters += max - min + 1;
                }
                None => others.push(Other::new(statement.clone())),
            }
        }
        // An assumed value is frozen, and is checked with the solution.
        let assumed = local.assumptions.iter().filter(|literal| literal.op != Op::Eq);
        others.extend(assumed.map(|&literal| Other::new(Arc::new(literal.into()))));
        let place = |var: &IntVar, shift| Place {
            origin: shift + var.apply(0),
            sign: 1 - 2 * var.sign() as i32,
        };
        let places = counted.iter().flat_map(|&(vars, shift)| {
            vars.iter().map(move |var| (var.index(), place(var, shift)))
        });
        let mut on = Vec::new();
        for (other, id) in others.iter().zip(0..) {
            on.extend(other.statement.scope().iter().map(|var| (var.index(), id)));
        }
        Self {
            values: local.values.clone(),
            total: 0,
            counters: vec![0; counters as usize],
            places: Lists::grouped(count, places),
            others_on: Lists::grouped(count, on.iter().copied()),
            others,
        }
    }

    /// How many placed variables this value would clash with in all-differents.
    #[inline]
    pub fn clashes(&self, index: usize, raw: i64) -> u64 {
        self.places
            .get(index as u32)
            .iter()
            .map(|place| u64::from(self.counters[place.counter(raw)]))
            .sum()
    }

    /// Counts a variable that is not counted, at this value. Returns whether it clashes.
    #[inline]
    pub fn place(&mut self, index: usize, raw: i64) -> bool {
        let before = self.total;
        self.values[index] = raw;
        for place in self.places.get(index as u32) {
            let counter = &mut self.counters[place.counter(raw)];
            self.total += u128::from(*counter > 0);
            *counter += 1;
        }
        self.total > before
    }

    /// Once every variable is placed, asks the other constraints for the first time.
    pub fn ask_all(&mut self) {
        (0..self.others.len()).for_each(|id| self.ask(id));
    }

    /// Moves a variable, and returns the work that it took.
    pub fn assign(&mut self, index: usize, raw: i64) -> usize {
        for place in self.places.get(index as u32) {
            let counter = &mut self.counters[place.counter(self.values[index])];
            *counter -= 1;
            self.total -= u128::from(*counter > 0);
        }
        self.place(index, raw);
        let mut work = self.places.get(index as u32).len();
        for at in 0..self.others_on.get(index as u32).len() {
            let id = self.others_on.get(index as u32)[at] as usize;
            self.ask(id);
            work += self.others[id].cost;
        }
        work
    }

    fn ask(&mut self, id: usize) {
        let other = &mut self.others[id];
        self.total -= u128::from(other.violations);
        other.violations = other.statement.violations(&|var| var.read(&self.values));
        self.total += u128::from(other.violations);
    }

    pub fn is_in_conflict(&self, index: usize) -> bool {
        self.places
            .get(index as u32)
            .iter()
            .any(|place| self.counters[place.counter(self.values[index])] > 1)
            || self.violated(index).next().is_some()
    }

    /// The variables of each violated constraint on a variable, other than all-differents.
    pub fn violated_on(&self, index: usize) -> Vec<IntVar> {
        let mut vars = Vec::new();
        for other in self.violated(index) {
            vars.extend_from_slice(&other.statement.scope());
        }
        vars
    }

    fn violated(&self, index: usize) -> impl Iterator<Item = &Other> {
        let on = self.others_on.get(index as u32).iter().map(|&id| &self.others[id as usize]);
        on.filter(|other| other.violations > 0)
    }
}
