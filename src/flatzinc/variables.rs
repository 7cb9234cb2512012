//! A file's variables: their domains, and a union-find that merges those tied by `x = ±y + c`.
//!
//! Each class has one *root*, its first variable. The others are views of it.

use rustc_hash::FxHashMap;

use super::value::{Runs, Value};
use crate::IntVar;

/// A bound that is not there. Its negative is the lower one.
pub(super) const INFINITY: i128 = i128::MAX;
const LIMIT: i128 = IntVar::LIMIT as i128;
/// The largest shift that one merge adds. A chain of 2^28 of them stays within a view's range.
const MAX_SHIFT: i128 = 1 << 31;

/// `sign * root + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct View {
    pub root: u32,
    pub sign: i8,
    pub offset: i64,
}

impl View {
    /// The same view, when its root is `parent`.
    fn through(self, parent: Self) -> Self {
        Self {
            root: parent.root,
            sign: self.sign * parent.sign,
            offset: self.offset + i64::from(self.sign) * parent.offset,
        }
    }

    /// The view's range when its root has this one.
    fn image(self, (min, max): (i128, i128)) -> (i128, i128) {
        let (min, max) = if self.sign < 0 { (-max, -min) } else { (min, max) };
        let shift = |bound: i128| match bound.abs() {
            INFINITY => bound,
            _ => bound.saturating_add(self.offset.into()).clamp(1 - INFINITY, INFINITY - 1),
        };
        (shift(min), shift(max))
    }

    /// The root's range when the view has this one.
    fn preimage(self, range: (i128, i128)) -> (i128, i128) {
        let offset = -i64::from(self.sign) * self.offset;
        Self { offset, ..self }.image(range)
    }
}

#[derive(Clone)]
struct Variable {
    parent: View,
    /// Of a root: its least value, and the least value of its negative. `i64::MIN` if unknown.
    floors: [i64; 2],
}

#[derive(Clone, Default)]
pub(super) struct Variables {
    all: Vec<Variable>,
    /// Variables confined to a set with gaps, and that set's position.
    gapped: Vec<(u32, u32)>,
    /// For a root and a side that has no bound in range, where the file gives one past the range.
    excess: FxHashMap<(u32, usize), usize>,
    /// Whether some domain is empty.
    pub is_unsatisfiable: bool,
}

impl Variables {
    pub fn len(&self) -> u32 {
        self.all.len() as u32
    }

    /// A variable with no bounds.
    pub fn add(&mut self) -> u32 {
        let root = self.len();
        self.all
            .push(Variable { parent: View { root, sign: 1, offset: 0 }, floors: [i64::MIN; 2] });
        root
    }

    /// A variable as a view of its root. After [`Self::compress`] it takes one step.
    #[inline]
    pub fn view(&self, var: u32) -> View {
        let mut view = self.all[var as usize].parent;
        while self.all[view.root as usize].parent.root != view.root {
            view = view.through(self.all[view.root as usize].parent);
        }
        view
    }

    /// `None` for anything but a variable.
    pub fn view_of(&self, value: Value) -> Option<View> {
        value.var().map(|var| self.view(var))
    }

    pub fn root_of(&self, value: Value) -> Option<u32> {
        self.view_of(value).map(|view| view.root)
    }

    /// Halves the path from a variable to its root.
    fn shorten(&mut self, value: Value) {
        let Some(mut var) = value.var() else { return };
        while self.all[var as usize].parent.root != var {
            let parent = self.all[var as usize].parent;
            let view = parent.through(self.all[parent.root as usize].parent);
            self.all[var as usize].parent = view;
            var = view.root;
        }
    }

    pub fn compress(&mut self) {
        for var in 0..self.len() {
            self.all[var as usize].parent = self.view(var);
        }
    }

    /// The known bounds of a variable or a constant.
    pub fn range(&self, value: Value) -> (i128, i128) {
        let Some(view) = self.view_of(value) else {
            let constant = value.constant().unwrap_or(0).into();
            return (constant, constant);
        };
        let [min, negated_max] = self.all[view.root as usize].floors.map(|floor| match floor {
            i64::MIN => -INFINITY,
            _ => floor.into(),
        });
        view.image((min, -negated_max))
    }

    /// The value of a constant, or of a variable that has only one.
    pub fn fixed(&self, value: Value) -> Option<i64> {
        let (min, max) = self.range(value);
        (min == max).then_some(min as i64)
    }

    pub fn is_unbounded(&self, value: Value) -> bool {
        let (min, max) = self.range(value);
        min == -INFINITY || max == INFINITY
    }

    /// Keeps `value` within a range, for a reason at byte `at`. Says whether a bound moved.
    pub fn narrow(&mut self, value: Value, range: (i128, i128), at: usize) -> bool {
        self.shorten(value);
        let known = self.range(value);
        if range.0.max(known.0) > range.1.min(known.1) {
            self.is_unsatisfiable = true;
            return false;
        }
        let Some(view) = self.view_of(value) else {
            return false;
        };
        let (min, max) = view.preimage(range);
        let floors = &mut self.all[view.root as usize].floors;
        let before = *floors;
        for (side, floor) in [min, -max].into_iter().enumerate() {
            if floor.abs() <= LIMIT {
                floors[side] = floors[side].max(floor as i64);
            } else if floor > 0 {
                // Every value is past the range, so only a bound on the far side can settle it.
                floors[side] = IntVar::LIMIT;
                self.excess.insert((view.root, 2 + side), at);
            } else if floor != -INFINITY && floors[side] == i64::MIN {
                self.excess.entry((view.root, side)).or_insert(at);
            }
        }
        *floors != before
    }

    /// Keeps `value` within the set at position `set`.
    pub fn confine(&mut self, value: Value, set: u32, sets: &[Runs], at: usize) {
        let runs = &sets[set as usize];
        self.narrow(value, hull(runs), at);
        match (value.var(), value.constant()) {
            (Some(var), _) if runs.len() > 1 => self.gapped.push((var, set)),
            (_, Some(constant)) => self.is_unsatisfiable |= !contains(runs, constant.into()),
            _ => {}
        }
    }

    /// Records `x = sign * y + offset`, if that can be done without a constraint.
    pub fn merge(&mut self, x: Value, sign: i8, y: Value, offset: i64, at: usize) -> bool {
        self.shorten(x);
        self.shorten(y);
        let (Some(left), Some(right)) = (self.view_of(x), self.view_of(y)) else {
            let view = View { root: 0, sign, offset };
            let is_small = i128::from(offset).abs() <= LIMIT;
            if is_small {
                self.narrow(x, view.image(self.range(y)), at);
                self.narrow(y, view.preimage(self.range(x)), at);
            }
            return is_small;
        };
        // The relation between the roots is `left = sign * right + shift`.
        let moved = i128::from(offset) + i128::from(i64::from(sign) * right.offset - left.offset);
        let (sign, shift) = (left.sign * sign * right.sign, i128::from(left.sign) * moved);
        if left.root == right.root || shift.abs() > MAX_SHIFT {
            return false;
        }
        let (child, root, offset) = match left.root > right.root {
            true => (left.root, right.root, shift as i64),
            false => (right.root, left.root, -i64::from(sign) * shift as i64),
        };
        let range = self.range(Value::IntVar(child));
        self.all[child as usize].parent = View { root, sign, offset };
        self.narrow(Value::IntVar(child), range, at);
        true
    }

    /// The first place that lets a variable take a value past the range, or makes it.
    pub fn first_excess(&self) -> Option<usize> {
        let stands = |&(var, side): &(u32, usize)| {
            let (min, max) = self.range(Value::IntVar(var));
            [min < -LIMIT, max > LIMIT, true, true][side]
        };
        let standing = self.excess.iter().filter(|(key, _)| stands(key));
        standing.map(|(_, &at)| at).min()
    }

    /// Every value of each root whose domain has gaps. The file listed them, so they are few.
    pub fn listed_domains(&self, sets: &[Runs]) -> FxHashMap<u32, Vec<i64>> {
        let mut domains = FxHashMap::<u32, Vec<i64>>::default();
        for &(var, set) in &self.gapped {
            let (view, runs) = (self.view(var), &sets[set as usize]);
            let (min, max) = self.range(Value::IntVar(view.root));
            let allows = |&raw: &i64| contains(runs, view.image((raw.into(), raw.into())).0);
            let raws = runs.iter().flat_map(|&(first, last)| {
                let (first, last) = view.preimage((first.into(), last.into()));
                (first.max(min)..=last.min(max)).map(|raw| raw as i64)
            });
            domains
                .entry(view.root)
                .and_modify(|values| values.retain(allows))
                .or_insert_with(|| raws.collect());
        }
        domains
    }
}

/// The least and the greatest member of a set.
pub(super) fn hull(runs: &[(i64, i64)]) -> (i128, i128) {
    let (min, max) = (runs.first().map_or(1, |run| run.0), runs.last().map_or(0, |run| run.1));
    (
        if min == i64::MIN { -INFINITY } else { min.into() },
        if max == i64::MAX { INFINITY } else { max.into() },
    )
}

fn contains(runs: &[(i64, i64)], value: i128) -> bool {
    let reaching = runs.partition_point(|run| i128::from(run.1) < value);
    runs.get(reaching).is_some_and(|run| i128::from(run.0) <= value)
}
