//! Bounds for a variable that an operation names more than once.
//!
//! Narrowing takes its occurrences to be independent, so it can stall, or creep a value at a time.
//! On a thin slice of the domain they nearly agree, so slices are refuted from each end.

use super::operations::Operation;
use super::span::Span;
use super::{Narrowing, narrow};
use crate::engine::{Context, Domains, Fail, IntVar, Propagator, Status};

/// The slices tried from each end in one run.
const TRIES: usize = 64;

pub(super) struct Shaving<O> {
    pub operation: Narrowing<O>,
    pub repeated: IntVar,
}

impl<O: Operation> Shaving<O> {
    /// Whether no solution has `end`, a view of the repeated variable, within `slice`.
    fn refutes(&self, end: IntVar, slice: Span, domains: &Domains) -> bool {
        let spans = self.operation.0.map(|var| {
            if var.index() != end.index() {
                return Span::of(var, domains);
            }
            let [a, b] = [slice.min, slice.max].map(|value| var.apply(end.unapply(value)));
            Span::new(a.min(b), a.max(b))
        });
        let results = self.far_results(spans[0]);
        results.is_some_and(|(a, b)| spans[2].within(a.min(b), a.max(b)).is_none())
            || narrow::<O>(spans).is_none()
    }

    /// The results at the ends of `span`, if `x` is divided by `±x + c` and lies beyond `±2c`.
    /// The quotient is constant there, which narrowing sees only on slices thinner than `c`.
    fn far_results(&self, span: Span) -> Option<(i64, i64)> {
        let [x, y, _] = self.operation.0;
        if !O::DIVIDES || x.index() != y.index() {
            return None;
        }
        let divisor = |value| y.apply(x.unapply(value));
        let near = divisor(0).abs().saturating_mul(2);
        let result = |value| O::apply(value, divisor(value));
        let is_far = span.min > near || span.max < -near;
        result(span.min).zip(result(span.max)).filter(|_| is_far)
    }
}

impl<O: Operation> Propagator for Shaving<O> {
    fn propagate(&mut self, context: &mut Context) -> Result<Status, Fail> {
        for end in [self.repeated, -self.repeated] {
            let (Span { mut min, max }, mut width) = (Span::of(end, context), 1);
            for _ in 0..TRIES {
                if width == 0 || min > max {
                    break;
                }
                let last = max.min(min + width - 1);
                if self.refutes(end, Span::new(min, last), context) {
                    (min, width) = (last + 1, 2 * (last + 1 - min));
                } else {
                    width /= 2;
                }
            }
            context.set_min(end, min)?;
        }
        Ok(Status::Again)
    }
}
