//! The stated domain of each variable: its bounds, and the runs of values that are missing between them.

use super::Model;
use crate::engine::{IntVar, Literal, Op};
use crate::runs::{self, Run};

/// The least and the greatest value of an integer, either of which may be infinite.
pub(crate) type Range = (i128, i128);

/// The upper end of a [`Range`] that has none. Its negative is the lower one.
pub(crate) const INFINITY: i128 = i128::MAX;

impl Model {
    /// The minimum and maximum of a view. An unbounded variable is cut at the limit of the range,
    /// so infer only from [`Self::range`].
    #[inline]
    pub(crate) fn bounds(&self, var: IntVar) -> (i64, i64) {
        let (min, max) = self.bounds[var.index()];
        let (a, b) = (var.apply(min), var.apply(max));
        (a.min(b), a.max(b))
    }

    /// Like [`Self::bounds`], but the bound of an [unbounded](Self::unbounded) variable is infinite.
    pub(crate) fn range(&self, var: IntVar) -> Range {
        let (min, max) = self.bounds(var);
        let [lacks_min, lacks_max] = self.lacks_bounds(var);
        (
            if lacks_min { -INFINITY } else { min.into() },
            if lacks_max { INFINITY } else { max.into() },
        )
    }

    pub(crate) fn is_unbounded(&self, var: IntVar) -> bool {
        self.lacks_bounds(var) != [false; 2]
    }

    /// Whether a view has no minimum, and whether it has no maximum.
    fn lacks_bounds(&self, var: IntVar) -> [bool; 2] {
        let (min, max) = self.bounds[var.index()];
        let at_limit = [min == -IntVar::LIMIT, max == IntVar::LIMIT];
        if at_limit == [false; 2] || self.unbounded.binary_search(&var.index()).is_err() {
            return [false; 2];
        }
        [at_limit[var.sign()], at_limit[1 - var.sign()]]
    }

    /// The value of a view that has only one.
    #[inline]
    pub(crate) fn value(&self, var: IntVar) -> Option<i64> {
        let (min, max) = self.bounds[var.index()];
        (min == max && !self.is_unbounded(var)).then(|| var.apply(min))
    }

    /// Whether a variable has just two values, next to each other, as a Boolean does.
    #[inline]
    pub(crate) fn is_flag(&self, var: IntVar) -> bool {
        let (min, max) = self.bounds[var.index()];
        max - min == 1 && !self.is_unbounded(var)
    }

    /// The truth of a literal, if its variable's bounds settle it.
    pub(crate) fn truth(&self, literal: Literal) -> Option<bool> {
        let (min, max) = self.range(literal.var);
        let holds_at = |end: i128| literal.op.holds(end, literal.value.into());
        let is_inside = min < literal.value.into() && max > literal.value.into();
        let has_exception = is_inside && matches!(literal.op, Op::Eq | Op::Ne);
        (holds_at(min) == holds_at(max) && !has_exception).then(|| holds_at(min))
    }

    /// For an undecided literal on a [flag](Self::is_flag), the view of that flag that is 1 when it is true, and else 0.
    pub(crate) fn indicator(&self, literal: Literal) -> Option<IntVar> {
        let flag = literal.var.base();
        if !self.is_flag(flag) || self.truth(literal).is_some() {
            return None;
        }
        let (min, max) = self.bounds(flag);
        Some(if literal.accepts(literal.var.apply(max)) { flag - min } else { max - flag })
    }

    /// Whether a value is in the domain of the variable at `index`.
    pub(crate) fn allows(&self, index: usize, value: i64) -> bool {
        let (min, max) = self.bounds[index];
        min <= value && value <= max && self.gap_at(index, value).is_none()
    }

    /// The runs of missing values inside the bounds of the variable at `index`.
    pub(crate) fn gaps(&self, index: usize) -> &[Run] {
        self.gaps.get(&index).map_or(&[], Vec::as_slice)
    }

    /// The one of those runs that holds `value`.
    pub(crate) fn gap_at(&self, index: usize, value: i64) -> Option<Run> {
        let gaps = self.gaps(index);
        let reaching = gaps.get(gaps.partition_point(|&(_, last)| last < value));
        reaching.copied().filter(|&(first, _)| first <= value)
    }

    /// Whether no domain is empty.
    pub(crate) fn has_values(&self) -> bool {
        !self.has_empty_domain
    }

    /// The first and the last value of the variable at `index`, as a [`Run`] has them.
    fn hull(&self, index: usize) -> Run {
        let (min, max) = self.bounds[index];
        let [lacks_min, lacks_max] = self.lacks_bounds(self.var(index));
        (if lacks_min { i64::MIN } else { min }, if lacks_max { i64::MAX } else { max })
    }

    /// The values of the variable at `index`.
    pub(crate) fn domain(&self, index: usize) -> Vec<Run> {
        match self.gaps(index) {
            [] => vec![self.hull(index)],
            gaps => runs::intersection(&[self.hull(index)], &runs::complement(gaps)),
        }
    }

    /// Leaves a view only its values in a set. It does nothing, and returns false, if that would give an
    /// unbounded variable a bound or a gap past the range of variables.
    pub(crate) fn restrict(&mut self, var: IntVar, set: &[Run]) -> bool {
        let index = var.index();
        let (min, max) = self.hull(index);
        let left = match (set, self.gaps(index)) {
            (&[run], []) => {
                let (first, last) = preimage(var, run);
                let common = (first.max(min), last.min(max));
                return self.set_domain(
                    index,
                    if common.0 <= common.1 { std::slice::from_ref(&common) } else { &[] },
                );
            }
            _ => {
                let raw = runs::merged(set.iter().map(|&run| preimage(var, run)).collect());
                runs::intersection(&self.domain(index), &raw)
            }
        };
        self.set_domain(index, &left)
    }

    fn set_domain(&mut self, index: usize, domain: &[Run]) -> bool {
        let (Some(&(min, _)), Some(&(_, max))) = (domain.first(), domain.last()) else {
            self.has_empty_domain = true;
            return true;
        };
        let in_range = |end: i64| end.unsigned_abs() <= IntVar::LIMIT as u64;
        let fits = |&(first, last): &Run| {
            (in_range(first) || first == i64::MIN) && (in_range(last) || last == i64::MAX)
        };
        if !domain.iter().all(fits) {
            return false;
        }
        self.bounds[index] = (min.max(-IntVar::LIMIT), max.min(IntVar::LIMIT));
        let gaps: Vec<Run> = domain.windows(2).map(|pair| (pair[0].1 + 1, pair[1].0 - 1)).collect();
        if gaps.is_empty() {
            self.gaps.remove(&index);
        } else {
            self.gaps.insert(index, gaps);
        }
        true
    }

    /// Says that the model has no solution.
    pub(crate) fn refute(&mut self) {
        self.has_empty_domain = true;
    }
}

/// The values of a view's variable for which the view lies in a run. Ends far past the range stay far past it.
fn preimage(var: IntVar, (first, last): Run) -> Run {
    let raw = |end: i64| match end {
        i64::MIN | i64::MAX if var.sign() == 0 => end,
        i64::MIN | i64::MAX => !end,
        _ => var.unapply(end.clamp(-4 * IntVar::LIMIT, 4 * IntVar::LIMIT)),
    };
    if var.sign() == 0 { (raw(first), raw(last)) } else { (raw(last), raw(first)) }
}
