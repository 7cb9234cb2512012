//! Model rotation (Belov and Marques-Silva, 2011), which finds many needed rules of a clash from one solution.
//!
//! An assignment that breaks only one statement shows that this is needed. Changing one of its variables
//! so that it holds often breaks exactly one other, and so on.

use std::sync::Arc;

use super::oracle::Oracle;
use crate::constraints::Statement;
use crate::engine::{IntVar, Literal};
use crate::lists::Lists;
use crate::model::Model;

/// Each value of a variable is tried if its bounds are no further apart than this.
const FEW_VALUES: i64 = 16;
/// The walk may read the statements this many times over, and each one that it reaches as often as the next.
const READINGS: usize = 8;
const READINGS_OF_EACH: usize = 512;

/// Positions among `kept`, which clash with `extra`, that an assignment near the oracle's last solution breaks alone.
pub(super) fn needed_near_last(
    oracle: &Oracle<'_>,
    kept: &[usize],
    extra: &[Literal],
) -> Vec<usize> {
    let (positions, statements): (Vec<_>, Vec<_>) =
        oracle.statements(kept, extra).into_iter().unzip();
    let mut scopes = Lists::default();
    for statement in &statements {
        let mut scope = Vec::from_iter(statement.scope().iter().map(|var| var.index() as u32));
        scope.sort_unstable();
        scope.dedup();
        scopes.push(scope);
    }
    let values = Vec::from_iter(oracle.last.iter().map(|literal| literal.value));
    let (uses, reads) =
        (scopes.transposed(values.len()), READINGS * scopes.total() + READINGS_OF_EACH);
    let mut walk = Walk { model: oracle.laws(), statements, scopes, uses, values, reads };
    walk.run().into_iter().filter_map(|at| positions[at as usize]).collect()
}

struct Walk<'a> {
    model: &'a Model,
    statements: Vec<Arc<Statement>>,
    scopes: Lists,
    uses: Lists,
    values: Vec<i64>,
    /// How many more variables it may read.
    reads: usize,
}

/// The index of a variable, and a value for it.
type Move = (u32, i64);

impl Walk<'_> {
    /// The statements that it has seen broken alone.
    fn run(&mut self) -> Vec<u32> {
        let all = Vec::from_iter(0..self.statements.len() as u32);
        let Some(first) = self.only_broken(&all) else { return Vec::new() };
        let (mut found, mut is_found) = (vec![first], vec![false; all.len()]);
        is_found[first as usize] = true;
        // For each statement on the way: the moves that mend it, and the one that takes the walk back.
        let mut path = vec![(self.mends(first), None)];
        while let Some((moves, back)) = path.last_mut().filter(|_| self.reads > 0) {
            let Some(forth) = moves.pop() else {
                back.map(|back| self.make(back));
                path.pop();
                continue;
            };
            let (back, uses) = (self.make(forth), self.uses.get(forth.0).to_vec());
            match self.only_broken(&uses).filter(|&next| !is_found[next as usize]) {
                Some(next) => {
                    is_found[next as usize] = true;
                    found.push(next);
                    self.reads += READINGS_OF_EACH * self.scopes.get(next).len().min(4);
                    path.push((self.mends(next), Some(back)));
                }
                None => _ = self.make(back),
            }
        }
        found
    }

    /// Gives the move that undoes it.
    fn make(&mut self, (index, value): Move) -> Move {
        (index, std::mem::replace(&mut self.values[index as usize], value))
    }

    fn holds(&mut self, at: u32) -> bool {
        self.reads = self.reads.saturating_sub(self.scopes.get(at).len());
        self.statements[at as usize].holds_in(&self.values)
    }

    fn only_broken(&mut self, among: &[u32]) -> Option<u32> {
        let mut broken = among.iter().copied().filter(|&at| !self.holds(at));
        broken.next().filter(|_| broken.next().is_none())
    }

    /// Moves that make a statement hold.
    fn mends(&mut self, at: u32) -> Vec<Move> {
        let (model, mut moves) = (self.model, Vec::new());
        for index in self.scopes.get(at).to_vec() {
            let (min, max) = model.bounds(IntVar::new(0, index as usize));
            let now = self.values[index as usize];
            let mut mends = |value: i64| {
                let back = self.make((index, value));
                let holds = self.reads > 0 && self.holds(at);
                self.make(back);
                holds
            };
            let values = match max - min {
                ..=FEW_VALUES => Vec::from_iter((min..=max).filter(|&value| mends(value))),
                _ => {
                    [min, max].into_iter().filter_map(|end| nearest(now, end, &mut mends)).collect()
                }
            };
            let allowed = values.into_iter().filter(|&value| model.allows(index as usize, value));
            moves.extend(allowed.map(|value| (index, value)));
        }
        moves
    }
}

/// A value that is accepted, from `from`, which is not, up or down to `end`. It is the nearest if all beyond that are accepted.
fn nearest(mut from: i64, end: i64, mut accepts: impl FnMut(i64) -> bool) -> Option<i64> {
    let mut step = 1;
    let mut to = loop {
        let next = from + (end - from).clamp(-step, step);
        match next {
            _ if next == from => return None,
            _ if accepts(next) => break next,
            _ => (from, step) = (next, 2 * step),
        }
    };
    while from.abs_diff(to) > 1 {
        let middle = from.midpoint(to);
        if accepts(middle) { to = middle } else { from = middle }
    }
    Some(to)
}
