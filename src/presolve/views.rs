//! Merges the variables that are tied by `x = ±y + c`, by union-find. The first of each class stays,
//! so a listing keeps its order, and the others become views of it.

use super::rewrite::{Rewrite, Undo};
use crate::constraints::{Body, Statement};
use crate::engine::{IntVar, Op};
use crate::model::Views;

/// The largest shift that one merge adds. A chain of 2^26 of them stays within a view's range.
const MAX_SHIFT: u64 = 1 << 31;

pub(super) fn merge(rewrite: &mut Rewrite<'_, '_>) {
    let equations: Vec<usize> =
        rewrite.laws().filter(|(_, law)| equal_views(law).is_some()).map(|(at, _)| at).collect();
    if equations.is_empty() {
        return;
    }
    let is_irreplaceable = rewrite.irreplaceable();
    let mut classes = Classes { parents: rewrite.model.vars().collect() };
    let mut merged = Vec::new();
    for at in equations {
        let Some(views) = equal_views(&rewrite.model.statements[at]) else { continue };
        let [x, y] = views.map(|var| classes.find(var));
        let (kept, replaced) = if x.index() < y.index() { (x, y) } else { (y, x) };
        let (index, view) = (replaced.index(), replaced.inverse().of(kept));
        let is_near = view.apply(0).unsigned_abs() <= MAX_SHIFT;
        if index == kept.index() || is_irreplaceable[index] || !is_near {
            continue;
        }
        let model = rewrite.model.to_mut();
        if model.restrict(view, &model.domain(index)) {
            model.retire(index);
            classes.parents[index] = view;
            rewrite.undo.push(Undo::View { index, view });
            merged.push(at);
        }
    }
    if merged.is_empty() {
        return;
    }
    rewrite.remove(merged);
    let mut roots = classes.parents;
    // A parent comes before its children, so it is already a view of its root.
    for index in 0..roots.len() {
        roots[index] = roots[index].of(roots[roots[index].index()]);
    }
    let root = |index: usize| Some(roots[index]).filter(|root| root.index() != index);
    rewrite.model.to_mut().substitute(&Views(root), |var| root(var.index()).is_some());
}

/// The two views that a statement makes equal, if that is all that it says.
fn equal_views(statement: &Statement) -> Option<[IntVar; 2]> {
    let Body::Linear(linear) = statement.unconditional()? else { return None };
    let (&[(a @ (1 | -1), x), (b @ (1 | -1), y)], Op::Eq) = (&linear.terms[..], linear.op) else {
        return None;
    };
    let [x, y] = [(a, x), (-b, y)].map(|(sign, var)| if sign == 1 { var } else { -var });
    // The offsets are gathered on one side, where they must be small.
    let shift = linear.constant.checked_add(i128::from(x.apply(0) - y.apply(0)))?;
    let shift = i64::try_from(shift).ok().filter(|shift| shift.unsigned_abs() <= MAX_SHIFT)?;
    Some([x - x.apply(0) + shift, y - y.apply(0)])
}

struct Classes {
    /// Each variable as a view of an earlier one in its class, or of itself if it is the first.
    parents: Vec<IntVar>,
}

impl Classes {
    /// A view in terms of the first variable of its class. It halves the path there.
    fn find(&mut self, mut var: IntVar) -> IntVar {
        loop {
            let parent = self.parents[var.index()];
            if parent.index() == var.index() {
                return var;
            }
            let grandparent = parent.of(self.parents[parent.index()]);
            self.parents[var.index()] = grandparent;
            var = var.of(grandparent);
        }
    }
}
