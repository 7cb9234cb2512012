//! The variables that are still to be filled in.

use rustc_hash::FxHashSet;

use crate::engine::{IntVar, Literal, Op};
use crate::model::Solution;

pub(super) struct Blanks {
    /// The views that were blank at first, one for each variable.
    views: Vec<IntVar>,
    /// By variable, the position of its view while it is blank.
    positions: Vec<Option<u32>>,
    /// By variable, whether it is known to differ between solutions.
    is_free: Vec<bool>,
    /// The underlying variables' values in those other solutions, where they differ.
    possible: FxHashSet<(usize, i64)>,
    left: usize,
}

impl Blanks {
    /// The `shown` variables, among `count`, that no clue gives a value.
    pub fn new(shown: &[IntVar], clues: impl Iterator<Item = Literal>, count: usize) -> Self {
        let mut is_taken = vec![false; count];
        for clue in clues.filter(|clue| clue.op == Op::Eq) {
            is_taken[clue.var.index()] = true;
        }
        let (mut views, mut positions) = (Vec::new(), vec![None; count]);
        for &var in shown {
            if !std::mem::replace(&mut is_taken[var.index()], true) {
                positions[var.index()] = Some(views.len() as u32);
                views.push(var);
            }
        }
        Self {
            left: views.len(),
            views,
            positions,
            is_free: vec![false; count],
            possible: FxHashSet::default(),
        }
    }

    pub fn has(&self, index: usize) -> bool {
        self.positions[index].is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.left == 0
    }

    pub fn vars(&self) -> impl Iterator<Item = IntVar> + '_ {
        self.views.iter().copied().filter(|var| self.has(var.index()))
    }

    /// Takes a variable out, and gives the view of it that is shown.
    pub fn fill(&mut self, var: IntVar) -> IntVar {
        let Some(position) = self.positions[var.index()].take() else { return var };
        self.left -= 1;
        self.views[position as usize]
    }

    pub fn is_free(&self, index: usize) -> bool {
        self.is_free[index]
    }

    pub fn has_free(&self) -> bool {
        !self.possible.is_empty()
    }

    /// Whether an underlying variable is known to have a value in one of those solutions.
    pub fn may_be(&self, var: IntVar, value: i64) -> bool {
        self.possible.contains(&(var.index(), value))
    }

    pub fn free_where_differing(&mut self, one: &Solution, other: &Solution) {
        for &var in &self.views {
            if one.value(var) != other.value(var) {
                self.is_free[var.index()] = true;
                self.possible.insert((var.index(), other.value(var.base())));
            }
        }
    }
}
