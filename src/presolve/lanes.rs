//! Rectangles that can move along only one axis, as flights at counters or blocks in memory do, are pairs that must
//! not overlap. As such they become resources, whose bounds are stronger than those on area.

use super::flatten::post_flat;
use super::rewrite::Rewrite;
use crate::constraints::body::Diffn;
use crate::constraints::{Body, Relation, Task};
use crate::model::Model;

/// Past this many rectangles, their pairs are too many to state.
const MAX_RECTANGLES: usize = 300;

pub(super) fn separate(rewrite: &mut Rewrite<'_, '_>) {
    let (mut replaced, mut pairs) = (Vec::new(), Vec::new());
    for (at, law) in rewrite.laws() {
        if let Some(Body::Diffn(diffn)) = law.unconditional()
            && let Some(apart) = (0..2).find_map(|axis| separations(diffn, axis, &rewrite.model))
        {
            replaced.push(at);
            pairs.extend(apart);
        }
    }
    // If the model has no room for a pair, the rectangles stay.
    if pairs.into_iter().all(|pair| post_flat(pair, rewrite.model.to_mut()).is_ok()) {
        rewrite.remove(replaced);
    }
}

/// If the sizes are fixed, and so are the positions along an axis: for each two that meet there, that they are apart along the other.
fn separations(diffn: &Diffn, fixed: usize, model: &Model) -> Option<Vec<Relation>> {
    if diffn.axes != 2 || diffn.count > MAX_RECTANGLES {
        return None;
    }
    let size = |side: Task| model.value(side.duration).filter(|&size| size > 0);
    let mut rectangles = Vec::new();
    for sides in (0..diffn.count).map(|at| diffn.sides_of(at)) {
        let (start, free) = (model.value(sides[fixed].start)?, sides[1 - fixed]);
        rectangles.push((start..start + size(sides[fixed])?, free.start, size(free)?));
    }
    let mut apart = Vec::new();
    for (at, (span, a, a_size)) in rectangles.iter().enumerate() {
        for (other, b, b_size) in &rectangles[..at] {
            if span.start < other.end && other.start < span.end {
                apart.push((*b - *a).ge(*a_size) | (*a - *b).ge(*b_size));
            }
        }
    }
    Some(apart)
}
