//! A file's variables: their domains, and a union-find that merges those tied by `x = ±y + c`.
//!
//! Each class has one *root*, its first variable. The others are views of it.

use std::collections::HashMap;
use std::rc::Rc;

use super::items::{Set, Value};

/// A least and a greatest value.
pub(super) type Range = (i128, i128);

/// A bound that is not there. Its negative is the lower one.
pub(super) const INFINITY: i128 = i128::MAX;
/// The largest magnitude of a variable's value.
pub(super) const LIMIT: i128 = 1 << 60;
/// Two roots whose values lie further apart than this are not merged.
const MAX_SHIFT: i128 = 1 << 31;

/// `sign * root + offset`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct View {
    pub root: usize,
    pub sign: i8,
    pub offset: i64,
}

impl View {
    /// The same view, when its root is `parent`.
    fn through(self, parent: Self) -> Self {
        let offset = self.offset + i64::from(self.sign) * parent.offset;
        Self { root: parent.root, sign: self.sign * parent.sign, offset }
    }

    /// The view's range when its root has this one.
    fn image(self, (min, max): Range) -> Range {
        let (min, max) = if self.sign < 0 { (-max, -min) } else { (min, max) };
        let shift = |bound: i128| match bound.abs() {
            INFINITY => bound,
            _ => bound.saturating_add(self.offset.into()).clamp(1 - INFINITY, INFINITY - 1),
        };
        (shift(min), shift(max))
    }

    /// The root's range when the view has this one.
    fn preimage(self, range: Range) -> Range {
        Self { offset: -i64::from(self.sign) * self.offset, ..self }.image(range)
    }
}

#[derive(Default)]
pub(super) struct Variables {
    parents: Vec<View>,
    /// Only those of roots mean anything.
    ranges: Vec<Range>,
    /// The variables that are confined to a set with gaps.
    gapped: Vec<(usize, Rc<Set>)>,
}

impl Variables {
    /// A variable with no bounds.
    pub fn add(&mut self) -> Value {
        let root = self.parents.len();
        self.parents.push(View { root, sign: 1, offset: 0 });
        self.ranges.push((-INFINITY, INFINITY));
        Value::Variable(root)
    }

    /// In the order of their declarations.
    pub fn roots(&self) -> impl Iterator<Item = usize> {
        (0..self.parents.len()).filter(|&variable| self.parents[variable].root == variable)
    }

    /// A variable as a view of its root. Anything else has none.
    pub fn view(&self, value: &Value) -> Option<View> {
        let mut view = self.parents[value.variable()?];
        while self.parents[view.root].root != view.root {
            view = view.through(self.parents[view.root]);
        }
        Some(view)
    }

    /// Halves the path from a variable to its root. This only saves time.
    fn shorten(&mut self, value: &Value) {
        let Some(mut variable) = value.variable() else { return };
        while self.parents[variable].root != variable {
            let parent = self.parents[variable];
            self.parents[variable] = parent.through(self.parents[parent.root]);
            variable = self.parents[variable].root;
        }
    }

    /// Makes each variable's parent its root. This only saves time.
    pub fn compress(&mut self) {
        for variable in 0..self.parents.len() {
            let parent = self.parents[variable];
            self.parents[variable] = parent.through(self.parents[parent.root]);
        }
    }

    /// The known bounds of a variable or a constant.
    pub fn range(&self, value: &Value) -> Range {
        let constant = i128::from(value.constant().unwrap_or(0));
        self.view(value).map_or((constant, constant), |view| view.image(self.ranges[view.root]))
    }

    /// The value of a constant, or of a variable that has only one.
    pub fn fixed(&self, value: &Value) -> Option<i128> {
        let (min, max) = self.range(value);
        (min == max).then_some(min)
    }

    pub fn is_unbounded(&self, value: &Value) -> bool {
        let (min, max) = self.range(value);
        min == -INFINITY || max == INFINITY
    }

    /// Keeps a value within a range, unless that leaves it none. Says whether a bound moved.
    pub fn narrow(&mut self, value: &Value, range: Range) -> bool {
        self.shorten(value);
        let known = self.range(value);
        let is_empty = range.0.max(known.0) > range.1.min(known.1);
        let Some(view) = self.view(value).filter(|_| !is_empty) else { return false };
        let (min, max) = view.preimage(range);
        let bounds = &mut self.ranges[view.root];
        let before = *bounds;
        if min >= -LIMIT {
            bounds.0 = bounds.0.max(min.min(LIMIT));
        }
        if max <= LIMIT {
            bounds.1 = bounds.1.min(max.max(-LIMIT));
        }
        *bounds != before
    }

    /// Keeps a value within a set.
    pub fn confine(&mut self, value: &Value, set: &Rc<Set>) {
        self.narrow(value, hull(set));
        if let Some(variable) = value.variable()
            && set.runs.len() > 1
        {
            self.gapped.push((variable, Rc::clone(set)));
        }
    }

    /// Records `x = sign * y + offset`, and says whether that could be done without a constraint.
    pub fn merge(&mut self, x: &Value, sign: i8, y: &Value, offset: i64) -> bool {
        self.shorten(x);
        self.shorten(y);
        let (Some(left), Some(right)) = (self.view(x), self.view(y)) else {
            if i128::from(offset).abs() > LIMIT {
                return false;
            }
            let view = View { root: 0, sign, offset };
            self.narrow(x, view.image(self.range(y)));
            self.narrow(y, view.preimage(self.range(x)));
            return true;
        };
        // The relation between the roots is `left = sign * right + shift`.
        let moved = i128::from(offset) + i128::from(i64::from(sign) * right.offset - left.offset);
        let (sign, shift) = (left.sign * sign * right.sign, i128::from(left.sign) * moved);
        if left.root == right.root || shift.abs() > MAX_SHIFT {
            return false;
        }
        let (child, root, offset) = if left.root > right.root {
            (left.root, right.root, shift as i64)
        } else {
            (right.root, left.root, -i64::from(sign) * shift as i64)
        };
        self.parents[child] = View { root, sign, offset };
        self.narrow(&Value::Variable(child), self.ranges[child]);
        true
    }

    /// Every value of each root that was confined to a set with gaps. The file listed them, so they are few.
    pub fn listed_domains(&self) -> HashMap<usize, Vec<i128>> {
        let mut domains = HashMap::<usize, Vec<i128>>::new();
        for (variable, set) in &self.gapped {
            let Some(view) = self.view(&Value::Variable(*variable)) else { continue };
            if let Some(values) = domains.get_mut(&view.root) {
                values.retain(|&value| contains(set, view.image((value, value)).0));
                continue;
            }
            let (min, max) = self.ranges[view.root];
            let values = set.runs.iter().flat_map(|&(first, last)| {
                let (first, last) = view.preimage((first.into(), last.into()));
                first.max(min)..=last.min(max)
            });
            domains.insert(view.root, values.collect());
        }
        domains
    }
}

/// The least and the greatest member of a set. The extremes of `i64` stand for infinity.
pub(super) fn hull(set: &Set) -> Range {
    let min = set.runs.first().map_or(1, |&(first, _)| first);
    let max = set.runs.last().map_or(0, |&(_, last)| last);
    (
        if min == i64::MIN { -INFINITY } else { min.into() },
        if max == i64::MAX { INFINITY } else { max.into() },
    )
}

fn contains(set: &Set, value: i128) -> bool {
    let reaching = set.runs.partition_point(|&(_, last)| i128::from(last) < value);
    set.runs.get(reaching).is_some_and(|&(first, _)| i128::from(first) <= value)
}
