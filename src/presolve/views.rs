//! Merges the variables that are tied by `x = ±y + c`, by union-find. The first of each class stays,
//! so a listing keeps its order, and the others become views of it.

use super::aliases::{Equality, MAX_SHIFT};
use super::rewrite::{Rewrite, Undo};
use crate::engine::IntVar;
use crate::model::Views;

pub(super) fn merge(rewrite: &mut Rewrite<'_, '_>) {
    rewrite.set_aliases_aside(|law| Equality::of(law).is_some());
    let equalities = std::mem::take(&mut rewrite.aliases.equalities);
    if equalities.is_empty() {
        return;
    }
    let is_irreplaceable = rewrite.irreplaceable();
    let model = rewrite.model.to_mut();
    let mut classes = Classes { parents: model.vars().collect() };
    for equality in equalities {
        let [x, y] = equality.views.map(|var| classes.find(var));
        let (kept, replaced) = if x.index() < y.index() { (x, y) } else { (y, x) };
        let (index, view) = (replaced.index(), replaced.inverse().of(kept));
        let may_merge = index != kept.index()
            && !is_irreplaceable[index]
            && view.apply(0).unsigned_abs() <= MAX_SHIFT;
        if may_merge && model.restrict(view, &model.domain(index)) {
            model.retire(index);
            classes.parents[index] = view;
            rewrite.undo.push(Undo::View { index, view });
        } else if x != y {
            model.statements.push(equality.statement().into());
        }
    }
    let mut roots = classes.parents;
    // A parent comes before its children, so it is already a view of its root.
    for index in 0..roots.len() {
        roots[index] = roots[index].of(roots[roots[index].index()]);
    }
    let root = |index: usize| Some(roots[index]).filter(|root| root.index() != index);
    model.substitute(&Views(root), |var| root(var.index()).is_some());
    for tie in &mut rewrite.aliases.ties {
        tie.substitute(&Views(root));
    }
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
