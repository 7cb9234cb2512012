//! Bounds reasoning on two views, which may be views of one variable.

use crate::engine::{Context, Fail, IntVar};

/// Prunes the bounds for `x + gap ≤ y`, where `gap` is 0 or 1.
///
/// On one variable it solves the inequality, which bounds would approach one value at a time.
#[inline]
pub(super) fn precede(context: &mut Context, x: IntVar, gap: i64, y: IntVar) -> Result<(), Fail> {
    if x.index() != y.index() {
        context.set_max(x, context.max(y) - gap)?;
        context.set_min(y, context.min(x) + gap)
    } else if x.sign() != y.sign() {
        context.set_max(x, (x.apply(0) + y.apply(0) - gap).div_euclid(2))
    } else if x.apply(0) + gap <= y.apply(0) {
        Ok(())
    } else {
        Err(Fail)
    }
}
